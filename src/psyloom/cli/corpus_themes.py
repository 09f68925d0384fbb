"""psyloom corpus themes"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from psyloom.cli import options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.progress import Progress


def themes(
    file: Annotated[Path, Argument(help="A table, JSON Lines, or a folder of text files or Parquet parts.")],
    text: Annotated[str | None, Option(metavar="COL", help="The column of texts.  [default: text]")] = None,
    id: options.Id = None,
    where: options.Where = None,
    sheet: options.Sheet = None,
    out: options.Out = Path("psyloom-corpus-themes"),
    n_clusters: Annotated[
        int | None, Option(metavar="K", help="The number of clusters.  [default: by a vote]")
    ] = None,
    target: Annotated[
        list[str] | None,
        Option(metavar="WORDS", help="The centres of the knowledge graph.  [default: anxiety,fear]"),
    ] = None,
    min_posts: Annotated[
        int, Option(metavar="N", help="Posts that a bigram or a link needs. The paper's rule is 1.")
    ] = 2,
    keywords: Annotated[int, Option(metavar="M", help="Nouns and verbs to take from each topic.")] = 15,
    rank: Annotated[
        Literal["support", "pmi"],
        Option(help="Rank phrases by posts times PMI, or by PMI alone as the paper does."),
    ] = "support",
    dictionary: Annotated[
        Path | None, Option(metavar="FILE", help="A LIWC .dic file, in place of the built-in stressor words.")
    ] = None,
    sample: Annotated[
        int, Option(metavar="N", help="Fit on at most this many posts, then assign them all.")
    ] = 5_000,
    quotes: options.Quotes = False,
    keep_words: options.KeepWords = None,
    hide_words: options.HideWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Find the themes of posts, their phrases and stressors, and a knowledge graph."""
    from psyloom.corpus.themes import find_themes

    def run(progress: Progress) -> Reportable:
        return find_themes(
            file,
            text=text,
            id=id,
            where=where or (),
            sheet=sheet,
            n_clusters=n_clusters,
            targets=target or (),
            min_posts=min_posts,
            keywords=keywords,
            rank=rank,
            dictionary=dictionary,
            sample=sample,
            quotes=quotes,
            keep_words=keep_words or (),
            hide_words=hide_words or (),
            seed=seed,
            jobs=options.jobs_or_default(jobs),
            progress=progress,
        )

    run_and_report("corpus themes", run, out, (file, dictionary), quiet, cluster, jobs)
