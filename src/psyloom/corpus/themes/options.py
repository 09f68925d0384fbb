"""The options of `psyloom corpus themes`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from psyloom.corpus.options import Group, check_single_words
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath

if TYPE_CHECKING:
    import pandas as pd

    from psyloom.corpus.posts.reading import Data
    from psyloom.corpus.themes.model import ThemeModel

FEWEST_POSTS, MOST_CLUSTERS, MOST_TARGETS = 20, 40, 6
DEFAULT_TARGETS = ("anxiety", "fear")

Ranking = Literal["support", "pmi"]
ClustersBy = Literal["evidence", "vote"]


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions, shared.ShowingOptions):
    about = About(
        "corpus themes",
        "psyloom.corpus.find_themes",
        "Find themes",
        "Broad and fine themes, their phrases and stressors, and a knowledge graph.",
        family="Posts and open answers",
        layout="records",
    )

    data: Annotated["Data", shared.CORPUS]
    _: KW_ONLY
    sheet: shared.Sheet = None
    text: shared.Text = None
    group: Group = None
    covariates: shared.Covariates = ()
    outcome: Annotated[
        Sequence[str],
        Option(
            "Outcomes",
            "Numbers, or two labels, to relate the themes' shares to.",
            kinds.COLUMNS,
            empty="none",
        ),
    ] = ()
    by: shared.By = None
    names: Annotated[
        "FilePath | pd.DataFrame | None",
        Option("Names", "An edited copy of tables/names.csv, to rename or merge themes.", kinds.NAMES),
    ] = None
    model: Annotated[
        "ThemeModel | FilePath | None",
        Option("Saved themes", "", kinds.MODEL, empty="find new themes", made_by=("corpus themes",)),
    ] = None
    language: shared.Language = None
    targets: Annotated[
        Sequence[str],
        Option(
            "Centres of the knowledge graph",
            f"Up to {MOST_TARGETS} single words, in any inflection.",
            kinds.WORDS,
            empty=",".join(DEFAULT_TARGETS),
            flag="--target",
        ),
    ] = ()
    n_clusters: Annotated[
        int | None,
        Option(
            "Number of clusters",
            "At most one for every five texts.",
            empty="as many as are supported",
            least=2,
            most=MOST_CLUSTERS,
            is_advanced=True,
        ),
    ] = None
    clusters_by: Annotated[
        ClustersBy,
        Option(
            "How their number is chosen",
            "By the evidence for each number, or by a vote of indices as in the paper, which always finds "
            "some.",
            labels=("By the evidence", "By a vote of indices"),
            is_advanced=True,
        ),
    ] = "evidence"
    keep_non_answers: Annotated[
        bool,
        Option("Keep non-answers", "Texts such as No comment are otherwise set aside.", is_advanced=True),
    ] = False
    min_posts: Annotated[
        int,
        Option(
            "People that a phrase or link needs",
            "It counts texts if fewer than three people wrote them. The paper's rule is 1.",
            least=1,
            is_advanced=True,
        ),
    ] = 2
    keywords: Annotated[
        int, Option("Keywords from each topic", "They are nouns and verbs.", least=1, is_advanced=True)
    ] = 15
    rank: Annotated[
        Ranking,
        Option(
            "Ranking of phrases",
            "PMI (pointwise mutual information) says how much more often words occur together than by "
            "chance. The paper ranks by it alone.",
            labels=("Texts times PMI", "PMI alone"),
            is_advanced=True,
        ),
    ] = "support"
    sample: Annotated[
        int,
        Option(
            "Most texts to fit on",
            "Themes are found in a random sample of this size, and all texts are then assigned to them.",
            least=FEWEST_POSTS,
            is_advanced=True,
        ),
    ] = 5_000
    dictionary: Annotated[
        FilePath | None,
        Option(
            "Stressor words", "A LIWC .dic file.", kinds.FILE, empty="the built-in words", is_advanced=True
        ),
    ] = None
    encoder_model: shared.EncoderModel = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.model is not None and (self.n_clusters or self.clusters_by == "vote"):
            asked = option("n_clusters" if self.n_clusters else "clusters_by")
            raise SettingError(
                f"{asked} has no use with {option('model')}, whose themes are fixed. Leave one out."
            )
        targets, name = tuple(dict.fromkeys(target.lower() for target in self.targets)), option("targets")
        check_single_words("targets", targets)
        if len(targets) > MOST_TARGETS:
            raise SettingError(
                f"A graph has at most {MOST_TARGETS} targets, and {name} names {len(targets)}."
            )
        object.__setattr__(self, "targets", targets)
