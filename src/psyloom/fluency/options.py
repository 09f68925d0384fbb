"""The options of `psyloom fluency`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath

if TYPE_CHECKING:
    import pandas as pd

    from psyloom.language.vectors import WordVectors
    from psyloom.readers.lists.categories import Source

MOST_GROUPS, MOST_CLUSTERS, MOST_PATHS = 12, 60, 4
NO_SPACE = "none"

Metric = Literal["cosine", "euclidean"]
Centroids = Literal["own", "shared"]
Method = Literal["correlation", "random-walk", "community", "pathfinder", "u-invite"]
NetworkTest = Literal["permutation", "bootstrap"]

ENGLISH_NAMES = "english-names"


def _column(label: str, help: str = "", flag: str = "") -> Option:
    return Option(label, help, kinds.COLUMN, empty="recognised", flag=flag, is_advanced=True)


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions, shared.ShowingOptions):
    about = About(
        "fluency",
        "psyloom.fluency.analyse",
        "Score verbal fluency",
        "Counts, clusters, timing and networks from lists such as “name all the animals you can” or “words "
        "that start with F”, compared between groups.",
        family="Recalled words",
        layout="lists",
    )

    data: Annotated[
        "FilePath | pd.DataFrame",
        Option(
            "Word lists",
            "A row per word, a column per word, a list per cell, or a column per person.",
            kinds.FILE,
        ),
    ]
    _: KW_ONLY
    sheet: shared.Sheet = None
    group: Annotated[str | None, shared.group(MOST_GROUPS)] = None
    category: Annotated[
        Sequence[str],
        Option(
            "Category",
            "What people were asked for, such as animals, or which of the file's categories to analyse.",
            kinds.WORDS,
            empty="recognised",
        ),
    ] = ()
    covariates: Annotated[
        Sequence[str],
        Option(
            "Covariates",
            "Numbers or labels to adjust for, beside word count.",
            kinds.COLUMNS,
            empty="word count only",
        ),
    ] = ()
    outcome: shared.Outcome = ()
    network: Annotated[
        Method | None,
        Option(
            "Semantic network",
            "How to estimate a network of the words for each group.",
            empty="none",
            labels=("Correlation (TMFG)", "Naive random walk", "Community network", "Pathfinder", "U-INVITE"),
        ),
    ] = None
    network_test: Annotated[
        NetworkTest,
        Option(
            "Test of the networks",
            "The t-test over bootstrap draws is for replication only, since it finds differences between "
            "random groups.",
            labels=("Permute people", "t-test over bootstrap draws"),
            is_advanced=True,
        ),
    ] = "permutation"
    layout: Annotated[
        Literal["long", "wide", "cell", "columns"] | None,
        Option(
            "Layout of the file",
            empty="recognised",
            labels=("A row per word", "A column per word", "A list per cell", "A column per person"),
            is_advanced=True,
        ),
    ] = None
    words: Annotated[
        str | None,
        Option(
            "Columns of words",
            "A name, a pattern ('w*') or a range (w1:w40).",
            empty="recognised",
            is_advanced=True,
        ),
    ] = None
    category_column: Annotated[str | None, _column("Column of categories")] = None
    list_column: Annotated[
        str | None,
        _column("Column that tells a person's lists apart", "Lists of one occasion are averaged.", "--list"),
    ] = None
    position: Annotated[
        str | None,
        _column(
            "Column of the words' order",
            "Without one, a running time is used, or else the order of the rows.",
        ),
    ] = None
    time: Annotated[
        str | None, _column("Column of the words' times", "Running times, or times since the word before.")
    ] = None
    time_unit: Annotated[
        Literal["s", "ms"] | None,
        Option("Unit of the times", empty="recognised", labels=("Seconds", "Milliseconds"), is_advanced=True),
    ] = None
    language: shared.Language = None
    clean: Annotated[
        bool, Option("Correct plurals, synonyms and typos", flag="--as-written", is_advanced=True)
    ] = True
    drop_intrusions: Annotated[bool, Option("Leave intrusions out of counts and paths", is_advanced=True)] = (
        False
    )
    vectors: Annotated[
        "FilePath | WordVectors | Sequence[FilePath | WordVectors]",
        Option(
            "Word vectors",
            "A spaCy pipeline, a word2vec or fastText file, 'encoder', 'english-names' or 'none'.",
            kinds.RESOURCES,
            empty="the language's large pipeline",
            choices={
                "encoder": "The sentence encoder",
                ENGLISH_NAMES: "For Italian animals, those of their English names",
                NO_SPACE: "None: standard scores only",
            },
            is_advanced=True,
        ),
    ] = ()
    encoder_model: shared.EncoderModel = None
    metric: Annotated[
        Metric,
        Option(
            "Distance",
            "How the distance between two words' vectors is measured, for jumps, density, distance and "
            "farness.",
            is_advanced=True,
        ),
    ] = "cosine"
    letter_chains: Annotated[
        bool, Option("Build semantic trees, chains and networks for letter tasks too", is_advanced=True)
    ] = False
    n_clusters: Annotated[
        int | None,
        Option("Number of clusters", empty="the elbow", least=2, most=MOST_CLUSTERS, is_advanced=True),
    ] = None
    clusterings: Annotated[
        int,
        Option(
            "Runs of k-means",
            "Scores and tests are averaged over this many clusterings of the words. The paper uses 1.",
            least=1,
            most=1000,
            is_advanced=True,
        ),
    ] = 50
    centroids: Annotated[
        Centroids,
        Option(
            "Centroids of the trees",
            "A cluster's centre comes from each group's own words, or from all groups' as in the paper.",
            is_advanced=True,
        ),
    ] = "own"
    # Without any, a chain may have no single steady state.
    teleportation: Annotated[
        float, Option("Share of random moves in a chain", between=(0, 1), is_advanced=True)
    ] = 0.15
    rise: Annotated[
        float,
        Option(
            "Rise in SDs that starts a cluster",
            "It sets the delta method, which finds switches from changes in the similarity of successive "
            "words.",
            least=0,
            is_advanced=True,
        ),
    ] = 0.5
    fall: Annotated[
        float,
        Option(
            "Fall in SDs that ends a cluster",
            "It sets the delta method, which finds switches from changes in the similarity of successive "
            "words.",
            least=0,
            is_advanced=True,
        ),
    ] = 0.5
    permutations: Annotated[
        int | None,
        Option(
            "Permutations",
            "For the tests of trees, chains and networks. 0 skips them.",
            empty="as many as a test needs",
            least=0,
            is_advanced=True,
        ),
    ] = None
    paths: Annotated[
        Sequence[str],
        Option(
            "Whose paths the map shows",
            f"Up to {MOST_PATHS} IDs, such as 12,40.",
            kinds.WORDS,
            empty="a typical list of each group",
            is_advanced=True,
        ),
    ] = ()
    members: Annotated[
        "Source | Sequence[Source]",
        Option(
            "Members of the category",
            "Your own list of the words that count as correct.",
            kinds.FILES,
            is_advanced=True,
        ),
    ] = ()
    scheme: Annotated[
        "Source | Sequence[Source]",
        Option(
            "Subcategories", "A SNAFU scheme: rows of subcategory and word.", kinds.FILES, is_advanced=True
        ),
    ] = ()
    corrections: Annotated[
        "Source | None",
        Option(
            "Corrections",
            "An edited tables/corrections.csv, or a SNAFU spelling file.",
            kinds.FILE,
            is_advanced=True,
        ),
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.network_test != "permutation" and self.network is None:
            raise SettingError(
                f"{option('network_test')} has no use without {option('network')}. Give both, or neither."
            )

    def shortcut(self) -> str:
        fewer = (
            f"give {option('permutations', 199)}"
            if self.permutations is None
            else f"lower {option('permutations')}"
        )
        return (
            f"For a quicker first look, {fewer}."
            if self.group and self.permutations != 0
            else super().shortcut()
        )
