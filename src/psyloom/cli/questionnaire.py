"""psyloom questionnaire"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from psyloom.cli import options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.progress import Progress

_Correlation = Literal["auto", "polychoric", "pearson", "spearman"]


def questionnaire(
    responses: Annotated[Path, Argument(help="One row per person: CSV, TSV, Excel, SPSS, Stata or Parquet.")],
    items: options.Items = None,
    out: options.Out = Path("psyloom-questionnaire"),
    columns: options.Columns = None,
    sheet: options.Sheet = None,
    missing: options.Missing = None,
    scale: options.Scale = None,
    order: options.Order = None,
    id_column: Annotated[
        str | None, Option("--id", metavar="COL", help="The column of IDs to put beside the scores.")
    ] = None,
    group: Annotated[str | None, Option(metavar="COL", help="Compare the groups in this column.")] = None,
    factors: Annotated[Literal["ega", "efa", "subscales"], Option(help="Which factors to use.")] = "ega",
    bootstrap: options.Bootstrap = 500,
    bootstrap_type: Annotated[
        Literal["resampling", "parametric"], Option(help="Parametric draws overstate stability.")
    ] = "resampling",
    correlation: Annotated[
        _Correlation, Option(help="For the network. auto is polychoric up to 7 categories.")
    ] = "auto",
    network: Annotated[Literal["glasso", "tmfg"], Option(help="The network's estimator.")] = "glasso",
    gamma: Annotated[
        float | None, Option(help="The EBIC's gamma.  [default: 0.5, lowered if an item has no edge]")
    ] = None,
    n_factors: Annotated[
        int | None, Option(metavar="N", help="For the EFA.  [default: by parallel analysis]")
    ] = None,
    rotation: Annotated[
        Literal["geomin", "oblimin", "varimax", "promax"], Option(help="For the EFA.")
    ] = "geomin",
    extraction: Annotated[
        Literal["ml", "paf"], Option(help="For the EFA: maximum likelihood or principal axes.")
    ] = "ml",
    efa_correlation: Annotated[_Correlation, Option(help="For the EFA.")] = "pearson",
    test: Annotated[
        Literal["permutation", "signed-rank"],
        Option(help="For semantic loadings. signed-rank is the paper's, and misleads."),
    ] = "permutation",
    permutations: Annotated[
        int, Option(metavar="N", help="Dealings in the test of semantic loadings.")
    ] = 9_999,
    group_permutations: Annotated[
        int, Option(metavar="N", help="Shuffles in the tests between groups.")
    ] = 999,
    language: options.Language = None,
    pipeline: options.Pipeline = None,
    lexicon: options.Lexicon = None,
    names: options.Names = None,
    encoder: options.Encoder = True,
    quotes: options.Quotes = False,
    keep_words: options.KeepWords = None,
    hide_words: options.HideWords = None,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    quiet: options.Quiet = False,
) -> None:
    """Factors, the network of the items' words, and semantic loadings."""
    from psyloom.readers import read_survey

    reading = options.reading_options(columns, sheet, missing, scale, order)

    def run(progress: Progress) -> Reportable:
        progress(f"Reading {responses.name}", 0, 0)
        survey = read_survey(
            responses,
            items,
            id_column=id_column,
            group=group,
            quotes=quotes,
            keep_words=keep_words or (),
            hide_words=hide_words or (),
            **reading,
        )
        from psyloom.questionnaire import analyse  # slow to import, so a bad file is refused first

        return analyse(
            survey,
            names=names,
            lexicon=lexicon,
            jobs=options.jobs_or_default(jobs),
            progress=progress,
            factors=factors,
            bootstrap=bootstrap,
            bootstrap_type=bootstrap_type,
            correlation=correlation,
            network=network,
            gamma=gamma,
            n_factors=n_factors,
            rotation=rotation,
            extraction=extraction,
            efa_correlation=efa_correlation,
            test=test,
            permutations=permutations,
            group_permutations=group_permutations,
            language=language,
            pipeline=pipeline,
            encoder=encoder,
            seed=seed,
        )

    run_and_report("questionnaire", run, out, (responses, items, names, lexicon), quiet, cluster, jobs)
