"""psyloom wording"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from psyloom.cli import options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.progress import Progress


def wording(
    items: Annotated[
        Path, Argument(help="A table (item, text, subscale), a codebook, or one item on each line.")
    ],
    out: options.Out = Path("psyloom-wording"),
    language: options.Language = None,
    pipeline: options.Pipeline = None,
    lexicon: options.Lexicon = None,
    names: options.Names = None,
    encoder: options.Encoder = True,
    seed: options.Seed = 0,
    quiet: options.Quiet = False,
) -> None:
    """Review a draft scale before any data exists."""
    from psyloom.questionnaire import review_wording

    def run(progress: Progress) -> Reportable:
        return review_wording(
            items,
            language=language,
            pipeline=pipeline,
            lexicon=lexicon,
            names=names,
            encoder=encoder,
            seed=seed,
            progress=progress,
        )

    run_and_report("wording", run, out, (items, names, lexicon), quiet)
