"""psyloom corpus"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from psyloom.cli import corpus_themes, options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.progress import Progress

app = Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Posts and open answers: classes, themes and word networks.",
)

File = Annotated[Path, Argument(help="A table, JSON Lines, or a folder of text files or Parquet parts.")]
Text = Annotated[str | None, Option(metavar="COL", help="The column of texts.  [default: text]")]
Writer = Annotated[
    str | None,
    Option(
        "--by", metavar="COL", help="Rows with the same value here are one writer's, for intervals and tests."
    ),
]


@app.command()
def classify(
    file: File,
    label: Annotated[str, Option(metavar="COL", help="The column of classes.")],
    text: Text = None,
    by: options.By = None,
    id: options.Id = None,
    where: options.Where = None,
    sheet: options.Sheet = None,
    out: options.Out = Path("psyloom-corpus-classify"),
    positive: Annotated[
        str | None, Option(metavar="CLASS", help="The class whose precision, recall and F1 are reported.")
    ] = None,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The model to save: bag-of-words, tfidf, bigrams, tfidf-linear, embeddings or "
            "combined.  [default: the best]",
        ),
    ] = None,
    no_compare: Annotated[
        bool, Option("--no-compare", help="Test only the method that --method names.")
    ] = False,
    encoder: Annotated[bool, Option(help="Include the two methods that need the sentence encoder.")] = True,
    quotes: options.Quotes = False,
    keep_words: options.KeepWords = None,
    hide_words: options.HideWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Compare classifiers on labelled texts, and save the best."""
    from psyloom import corpus

    def run(progress: Progress) -> Reportable:
        return corpus.classify(
            file,
            label=label,
            text=text,
            by=by,
            id=id,
            where=where or (),
            sheet=sheet,
            positive=positive,
            method=method,
            compare=not no_compare,
            encoder=encoder,
            quotes=quotes,
            keep_words=keep_words or (),
            hide_words=hide_words or (),
            seed=seed,
            jobs=options.jobs_or_default(jobs),
            progress=progress,
        )

    run_and_report("corpus classify", run, out, (file,), quiet, cluster, jobs)


@app.command()
def predict(
    file: File,
    model: Annotated[Path, Option(metavar="DIR", help="The folder that `corpus classify` wrote.")],
    text: Text = None,
    id: options.Id = None,
    label: Annotated[
        str | None, Option(metavar="COL", help="Test the predictions against this column.")
    ] = None,
    by: Writer = None,
    where: options.Where = None,
    sheet: options.Sheet = None,
    out: options.Out = Path("psyloom-corpus-predict"),
    keep_words: options.KeepWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Give new texts their classes, with a saved model."""
    from psyloom import corpus
    from psyloom.learning.model_files import model_files
    from psyloom.report.folder import parts_folder

    def run(progress: Progress) -> Reportable:
        with parts_folder(out) as parts:
            return corpus.predict(
                file,
                model,
                text=text,
                id=id,
                label=label,
                by=by,
                where=where or (),
                sheet=sheet,
                keep_words=keep_words or (),
                parts=parts,
                seed=seed,
                jobs=options.jobs_or_default(jobs),
                progress=progress,
            )

    run_and_report("corpus predict", run, out, (file, *model_files(model)), quiet, cluster, jobs)


app.command()(corpus_themes.themes)


@app.command()
def network(
    file: File,
    text: Text = None,
    id: options.Id = None,
    group: options.Group = None,
    by: Writer = None,
    where: options.Where = None,
    sheet: options.Sheet = None,
    out: options.Out = Path("psyloom-corpus-network"),
    target: Annotated[
        list[str] | None, Option(metavar="WORDS", help="Show the frames of these words: anxiety,sleep.")
    ] = None,
    path: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Show the shortest paths between two words. May be repeated."),
    ] = None,
    min_posts: Annotated[
        int | None,
        Option(metavar="N", help="Texts that a word or link needs.  [default: 2, or 1 below 30 texts]"),
    ] = None,
    max_distance: Annotated[
        int, Option(metavar="N", help="Link words this many steps apart in a parse tree.")
    ] = 3,
    no_synonyms: Annotated[bool, Option("--no-synonyms", help="Leave out WordNet's synonym links.")] = False,
    hypernyms: Annotated[
        bool, Option("--hypernyms", help="Link each word to its broader term, too.")
    ] = False,
    negation: Annotated[
        Literal["drop", "opposite", "ignore"], Option(help="What a negated emotion word counts for.")
    ] = "drop",
    null: Annotated[
        Literal["none", "lexicon"], Option(help="With lexicon, add EmoAtlas's z-scores of the emotions.")
    ] = "none",
    permutations: Annotated[int, Option(metavar="N", help="Shuffles for the comparison of groups.")] = 4_999,
    emotions: Annotated[
        Path | None, Option(metavar="FILE", help="Your own lexicon of emotions, in place of NRC's.")
    ] = None,
    lexicon: options.Lexicon = None,
    pipeline: options.Pipeline = None,
    quotes: options.Quotes = False,
    keep_words: options.KeepWords = None,
    hide_words: options.HideWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Build the word network of a corpus, with its emotions."""
    from psyloom import corpus
    from psyloom.report.folder import parts_folder

    def run(progress: Progress) -> Reportable:
        with parts_folder(out) as parts:
            return corpus.word_network(
                file,
                text=text,
                id=id,
                group=group,
                by=by,
                where=where or (),
                sheet=sheet,
                targets=[word for words in target or () for word in _words(words)],
                paths=[_words(pair) for pair in path or ()],
                min_posts=min_posts,
                max_distance=max_distance,
                synonyms=not no_synonyms,
                hypernyms=hypernyms,
                negation=negation,
                null=null,
                permutations=permutations,
                emotions=emotions,
                lexicon=lexicon,
                pipeline=pipeline,
                parts=parts,
                quotes=quotes,
                keep_words=keep_words or (),
                hide_words=hide_words or (),
                seed=seed,
                jobs=options.jobs_or_default(jobs),
                progress=progress,
            )

    run_and_report("corpus network", run, out, (file, emotions, lexicon), quiet, cluster, jobs)


def _words(typed: str) -> list[str]:
    return [word for word in typed.replace(";", ",").split(",") if word.strip()] or [typed]
