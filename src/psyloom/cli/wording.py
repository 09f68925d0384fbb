"""psyloom wording"""

from pathlib import Path
from typing import Annotated

from typer import Argument

from psyloom.cli import options
from psyloom.cli.terminal import print_summary, progress_display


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
    from psyloom.report.folder import check_output

    check_output(out, [path for path in (items, names, lexicon) if path])
    with progress_display(quiet) as progress:
        review = review_wording(
            items,
            language=language,
            pipeline=pipeline,
            lexicon=lexicon,
            names=names,
            encoder=encoder,
            seed=seed,
            progress=progress,
        )
        report = review.save(out, progress=progress)
    if not quiet:
        print_summary(review.findings, review.notes, report)
