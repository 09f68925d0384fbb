"""psyloom fluency"""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from psyloom.cli import options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.progress import Progress


def _column(name: str, holds: str) -> Any:
    return Option(name, metavar="COL", help=f"The column of {holds}.  [default: recognised]")


def fluency(
    file: Annotated[Path, Argument(help="The word lists, in any of the usual layouts.")],
    out: options.Out = Path("psyloom-fluency"),
    group: options.Group = None,
    covariates: Annotated[
        list[str] | None, Option(metavar="COLS", help="Adjust for these too, beside word count: age,sex.")
    ] = None,
    category: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help="What people were asked for, or which of the file's categories to analyse."
        ),
    ] = None,
    language: Annotated[
        str | None,
        Option(metavar="CODE", help="The words' language.  [default: English or Italian, detected]"),
    ] = None,
    vectors: Annotated[
        list[str] | None,
        Option(
            metavar="SPACE",
            help="A spaCy pipeline, 'encoder', a word2vec or fastText file, or 'none'. May be repeated.  "
            "[default: the language's large pipeline]",
        ),
    ] = None,
    members: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Your own list of the category's members.")
    ] = None,
    scheme: Annotated[
        list[Path] | None, Option(metavar="FILE", help="A SNAFU scheme: rows of subcategory and word.")
    ] = None,
    corrections: Annotated[
        Path | None,
        Option(metavar="FILE", help="An edited tables/corrections.csv, or a SNAFU spelling file."),
    ] = None,
    as_written: Annotated[
        bool, Option("--as-written", help="Correct no plurals, second names or typos, but for --corrections.")
    ] = False,
    drop_intrusions: Annotated[
        bool, Option("--drop-intrusions", help="Leave intrusions out of the word count and the paths.")
    ] = False,
    layout: Annotated[
        Literal["long", "wide", "cell", "columns"] | None,
        Option(help="A row per word, a column per word, a list per cell, or a column per person."),
    ] = None,
    id: options.Id = None,
    words: Annotated[str | None, _column("--words", "words, or several: w1:w40 or 'w*'")] = None,
    category_column: Annotated[str | None, _column("--category-column", "categories")] = None,
    list_column: Annotated[str | None, _column("--list", "labels for one person's several lists")] = None,
    position: Annotated[str | None, _column("--position", "the words' order")] = None,
    time: Annotated[str | None, _column("--time", "the words' times")] = None,
    sheet: options.Sheet = None,
    metric: Annotated[
        Literal["cosine", "euclidean"], Option(help="For jumps, density, distance and farness.")
    ] = "cosine",
    n_clusters: Annotated[
        int | None, Option(metavar="K", help="The number of clusters.  [default: the elbow]")
    ] = None,
    centroids: Annotated[
        Literal["own", "shared"], Option(help="Build trees on each group's own words, or as the paper does.")
    ] = "own",
    teleportation: Annotated[float, Option(help="The share of a chain's moves that are random.")] = 0.15,
    rise: Annotated[float, Option(help="For delta switches: the rise in SDs that starts a cluster.")] = 0.5,
    fall: Annotated[float, Option(help="For delta switches: the fall in SDs that ends one.")] = 0.5,
    permutations: Annotated[
        int, Option(metavar="N", help="For the tests of trees and chains. 0 skips them.")
    ] = 999,
    paths: Annotated[
        list[str] | None, Option(metavar="IDS", help="Whose paths the map shows: 12,40.")
    ] = None,
    quotes: options.Quotes = False,
    keep_words: options.KeepWords = None,
    hide_words: options.HideWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Score verbal fluency lists, and compare how groups search their memory."""
    from psyloom.fluency import analyse

    def run(progress: Progress) -> Reportable:
        return analyse(
            file,
            group=group,
            covariates=covariates or (),
            category=category or (),
            language=language,
            vectors=vectors or (),
            members=members or (),
            scheme=scheme or (),
            corrections=corrections,
            layout=layout,
            id=id,
            words=words,
            category_column=category_column,
            list_column=list_column,
            position=position,
            time=time,
            sheet=sheet,
            clean=not as_written,
            drop_intrusions=drop_intrusions,
            metric=metric,
            n_clusters=n_clusters,
            centroids=centroids,
            teleportation=teleportation,
            rise=rise,
            fall=fall,
            permutations=permutations,
            paths=paths or (),
            quotes=quotes,
            keep_words=keep_words or (),
            hide_words=hide_words or (),
            seed=seed,
            jobs=options.jobs_or_default(jobs),
            progress=progress,
        )

    run_and_report(
        "fluency", run, out, (file, corrections, *(members or ()), *(scheme or ())), quiet, cluster, jobs
    )
