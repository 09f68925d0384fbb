"""The options of `psyloom questionnaire`, some of which `inspect`, `wording` and `confirm` share."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath
from psyloom.prose import listed
from psyloom.psychometrics.choices import BootstrapType, Correlation, Extraction, Model, Rotation

if TYPE_CHECKING:
    import pandas as pd

    from psyloom.readers import Survey
    from psyloom.readers.items.constructs import ConstructSource
    from psyloom.readers.items.files import ItemSource
    from psyloom.report.result import Result

MOST_GROUPS = 8

Test = Literal["permutation", "signed-rank"]

_CORRELATIONS = ("Polychoric up to 7 categories", "Pearson", "Spearman", "Polychoric")


@dataclass(frozen=True, kw_only=True, eq=False)
class WordOptions(shared.EncoderOptions):
    """For the analysis of the wording, with or without responses."""

    language: shared.Language = None
    pipeline: shared.Pipeline = None
    lexicon: Annotated[FilePath | Mapping[str, float] | None, shared.VALENCE] = None
    names: Annotated[
        "FilePath | pd.DataFrame | None",
        Option(
            "Names",
            "An edited copy of tables/names.csv, to rename or merge factors and communities.",
            kinds.NAMES,
        ),
    ] = None
    constructs: Annotated[
        "ConstructSource | None",
        Option(
            "Definitions of the constructs",
            "A table (construct, facet, definition, rival), to see what the items cover.",
            kinds.FILE,
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.constructs is not None and not self.encoder:
            raise SettingError(
                f"{option('constructs')} are read by the sentence encoder, so leave out "
                f"{option('encoder', False)}."
            )


@dataclass(frozen=True, eq=False)
class SurveyOptions(shared.StudyOptions, shared.ShowingOptions):
    """For reading and scoring a questionnaire's responses."""

    responses: Annotated[
        "Survey | pd.DataFrame | FilePath",
        Option(
            "Responses",
            "CSV, Excel, SPSS, Stata, R or another table, as it was exported.",
            kinds.FILE,
        ),
    ]
    items: Annotated[
        "ItemSource | None",
        Option(
            "Wording of the items",
            "If the responses lack it: a table (item, text, subscale, domain, reverse), a codebook or a "
            "REDCap dictionary.",
            kinds.FILE,
        ),
    ] = None
    _: KW_ONLY
    sheet: shared.Sheet = None
    group: Annotated[str | None, shared.group(MOST_GROUPS)] = None
    columns: Annotated[
        str | Sequence[str] | None,
        Option(
            "Items", "Names, patterns or ranges: Q1,Q3 or 'Q*' or Q1:Q20.", kinds.ITEMS, empty="recognised"
        ),
    ] = None
    covariates: shared.Covariates = ()
    outcome: shared.Outcome = ()
    structure_occasion: Annotated[
        str | None,
        Option(
            "Occasion for the structure",
            "Where people have several rows, the factors come from one row for each.",
            empty="each person's first",
            is_advanced=True,
        ),
    ] = None
    scale: Annotated[
        tuple[float, float] | None,
        Option(
            "Lowest and highest answer",
            "Such as 1:5. Anything outside becomes missing.",
            kinds.RANGE,
            is_advanced=True,
        ),
    ] = None
    order: Annotated[
        Sequence[str],
        Option(
            "Order of worded answers",
            "From low to high, such as 'Never < Often < Always'.",
            kinds.LINES,
            is_advanced=True,
        ),
    ] = ()
    min_answered: Annotated[
        float,
        Option(
            "Share of items needed for a score",
            "Whoever answered fewer of a scale's items has no score on it.",
            least=0,
            most=1,
            is_advanced=True,
        ),
    ] = 0.8
    keep_careless: Annotated[
        bool,
        Option(
            "Keep careless and copied rows",
            "Otherwise plain cases of straight-lining and of duplicated rows are set aside.",
            is_advanced=True,
        ),
    ] = False


@dataclass(frozen=True, kw_only=True, eq=False)
class Options(SurveyOptions, WordOptions):
    about = About(
        "questionnaire",
        "psyloom.questionnaire.analyse",
        "Analyse a questionnaire",
        "Factors, reliability, the network of the items' words, and semantic loadings.",
        family="Questionnaires",
        layout="survey",
    )

    factors: Annotated[
        Literal["auto", "ega", "efa", "subscales"],
        Option(
            "Factors to use",
            "Scores and semantic loadings use these. With auto, only what the evidence supports is scored.",
            labels=(
                "Those that the evidence supports",
                "From exploratory graph analysis",
                "From exploratory factor analysis",
                "The subscales that I give",
            ),
            is_advanced=True,
        ),
    ] = "auto"
    holdout: Annotated[
        bool,
        Option(
            "Confirm on half of the people",
            "The factors are found in one random half, and tested in the other.",
        ),
    ] = False
    bootstrap: Annotated[
        int,
        Option(
            "Bootstrap draws",
            "Resamples that show how stable the factors and the network are. 0 skips them. The test of "
            "centrality uses at least 100.",
            least=0,
            is_advanced=True,
        ),
    ] = 500
    bootstrap_type: Annotated[
        BootstrapType,
        Option(
            "Kind of bootstrap",
            "Resampling draws people. Parametric draws come from a normal distribution, and overstate "
            "stability.",
            is_advanced=True,
        ),
    ] = "resampling"
    correlation: Annotated[
        Correlation, Option("Correlations for the network", labels=_CORRELATIONS, is_advanced=True)
    ] = "auto"
    network: Annotated[
        Model, Option("Estimator of the network", labels=("Graphical lasso", "TMFG"), is_advanced=True)
    ] = "glasso"
    gamma: Annotated[
        float | None,
        Option(
            "Sparseness of the network (EBIC gamma)",
            "It is the hyperparameter of the extended BIC. Higher values keep fewer edges.",
            empty="0.5, lowered if an item has no edge",
            least=0,
            is_advanced=True,
        ),
    ] = None
    n_factors: Annotated[
        int | None, Option("Number of EFA factors", empty="by parallel analysis", least=1, is_advanced=True)
    ] = None
    rotation: Annotated[Rotation, Option("EFA rotation", is_advanced=True)] = "geomin"
    extraction: Annotated[
        Extraction,
        Option(
            "EFA extraction",
            "Maximum likelihood or principal axes.",
            labels=("Maximum likelihood", "Principal axes"),
            is_advanced=True,
        ),
    ] = "ml"
    efa_correlation: Annotated[
        Correlation, Option("Correlations for the EFA", labels=_CORRELATIONS, is_advanced=True)
    ] = "pearson"
    test: Annotated[
        Test,
        Option(
            "Test of semantic loadings",
            "The signed-rank test is the paper's. It misleads, and is for replication only.",
            is_advanced=True,
        ),
    ] = "permutation"
    permutations: Annotated[
        int,
        Option(
            "Permutations of the wording",
            "For the tests of whether wording goes with the answers.",
            least=99,
            is_advanced=True,
        ),
    ] = 9_999
    group_permutations: Annotated[
        int,
        Option(
            "Permutations between groups or occasions",
            "Each refits every network. A test that is plainly not significant stops sooner.",
            least=19,
            is_advanced=True,
        ),
    ] = 999
    reuse: Annotated[
        "FilePath | Result | None",
        Option(
            "An earlier run",
            "Its result or its folder. Bootstraps and permutations that would come out the same are taken "
            "from it.",
            is_recorded=False,
        ),
    ] = None

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"reuse": None}

    def shortcut(self) -> str:
        names = ["bootstrap"] * bool(self.bootstrap) + ["group_permutations"] * bool(
            self.group or self.occasion
        )
        return f"For a quicker first look, lower {listed(map(option, names), last='or')}." if names else ""
