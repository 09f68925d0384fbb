"""psyloom distress"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from psyloom.cli import options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.errors import SettingError
from psyloom.progress import Progress

app = Typer(
    help="Depression, anxiety and stress from recalled words or text.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Words = Annotated[
    list[str] | None,
    Option(
        metavar="COL",
        help="Emotion words: a column of lists, columns as w1:w10, or one word a row. May be repeated.",
    ),
]


@app.command()
def score(
    file: Annotated[Path, Argument(help="A table, JSON Lines, or a folder of text files or Parquet parts.")],
    words: Words = None,
    text: Annotated[list[str] | None, Option(metavar="COL", help="Free text. May be repeated.")] = None,
    out: options.Out = Path("psyloom-distress-score"),
    id: options.Id = None,
    group: options.Group = None,
    model: Annotated[
        Path | None,
        Option(metavar="DIR", help="The output of `distress train`.  [default: the built-in scorer]"),
    ] = None,
    lexicon: Annotated[
        Path | None,
        Option(metavar="FILE", help="NRC VAD or Warriner's ratings, to check valence and arousal."),
    ] = None,
    cut: Annotated[
        list[str] | None,
        Option(metavar="SCORE=VALUE", help="Where high scorers start in that check.  [default: the median]"),
    ] = None,
    sheet: options.Sheet = None,
    quotes: options.Quotes = False,
    keep_words: options.KeepWords = None,
    hide_words: options.HideWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Score each row. It needs no labels."""
    from psyloom import distress
    from psyloom.learning.model_files import model_files
    from psyloom.report.folder import parts_folder

    def run(progress: Progress) -> Reportable:
        with parts_folder(out) as parts:
            return distress.score(
                file,
                words=words,
                text=text,
                id=id,
                group=group,
                model=model,
                lexicon=lexicon,
                cut=cut,
                sheet=sheet,
                parts=parts,
                quotes=quotes,
                keep_words=keep_words or (),
                hide_words=hide_words or (),
                seed=seed,
                jobs=options.jobs_or_default(jobs),
                progress=progress,
            )

    run_and_report(
        "distress score",
        run,
        out,
        (file, lexicon, *(model_files(model) if model else ())),
        quiet,
        cluster,
        jobs,
    )


@app.command()
def train(
    file: Annotated[Path, Argument(help="A table with recalled words and scores.")],
    words: Words = None,
    label: Annotated[
        list[str] | None, Option(metavar="COL", help="A score to predict. May be repeated.")
    ] = None,
    out: options.Out = Path("psyloom-distress-train"),
    id: options.Id = None,
    by: options.By = None,
    associations: Annotated[
        Path | None,
        Option(metavar="FILE", help="Small World of Words or USF norms.  [default: a network built here]"),
    ] = None,
    method: Annotated[
        Literal["perceptron", "tree", "lstm", "ridge", "lasso"] | None,
        Option(help="The model to save.  [default: the best]"),
    ] = None,
    missing: Annotated[
        list[str] | None, Option(metavar="CODES", help="Codes in the labels that mean no answer: -99,999.")
    ] = None,
    folds: Annotated[int, Option(metavar="N", help="Folds of the cross-validation.")] = 4,
    repeats: Annotated[int, Option(metavar="N", help="How often it is repeated.")] = 5,
    sheet: options.Sheet = None,
    keep_words: options.KeepWords = None,
    hide_words: options.HideWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Train the paper's models on your own words and scores."""
    from psyloom import distress

    try:
        codes = [float(code) for entry in missing or () for code in entry.split(",")]
    except ValueError as reason:
        raise SettingError(
            f"--missing needs numbers, as in --missing=-99,999, but it is {missing}."
        ) from reason

    def run(progress: Progress) -> Reportable:
        return distress.train(
            file,
            words=words or (),
            label=label or (),
            id=id,
            by=by,
            associations=associations,
            method=method,
            missing=codes,
            folds=folds,
            repeats=repeats,
            sheet=sheet,
            keep_words=keep_words or (),
            hide_words=hide_words or (),
            seed=seed,
            jobs=options.jobs_or_default(jobs),
            progress=progress,
        )

    run_and_report("distress train", run, out, (file, associations), quiet, cluster, jobs)
