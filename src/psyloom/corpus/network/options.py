"""The options of `psyloom corpus network`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from psyloom.corpus.options import Group, check_single_words
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath

if TYPE_CHECKING:
    from psyloom.corpus.posts.reading import Data

SMALL_CORPUS = 30  # with fewer texts, one text is enough for a word or a link

Negation = Literal["drop", "opposite", "ignore"]


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions, shared.ShowingOptions):
    about = About(
        "corpus network",
        "psyloom.corpus.word_network",
        "Map words and emotions",
        "The network of the texts' words, the company that a word keeps, and emotions by group.",
        family="Posts and open answers",
        layout="records",
    )

    data: Annotated["Data", shared.CORPUS]
    _: KW_ONLY
    sheet: shared.Sheet = None
    text: shared.Text = None
    group: Group = None
    covariates: shared.Covariates = ()
    by: shared.By = None
    targets: Annotated[
        Sequence[str],
        Option(
            "Words to look at closely",
            "Such as anxiety,sleep. Each gets its semantic frame: its neighbours, and the emotions around "
            "it.",
            kinds.WORDS,
            flag="--target",
        ),
    ] = ()
    paths: Annotated[
        Sequence[Sequence[str]],
        Option(
            "Shortest paths to show",
            "Between two words, such as work,sleep.",
            kinds.PAIRS,
            flag="--path",
            is_advanced=True,
        ),
    ] = ()
    min_posts: Annotated[
        int | None,
        Option(
            "People that a word or link needs",
            "It counts texts if fewer than three people wrote them.",
            empty=f"2, or 1 below {SMALL_CORPUS} texts",
            least=1,
            is_advanced=True,
        ),
    ] = None
    max_distance: Annotated[
        int,
        Option(
            "Most steps between linked words",
            "Steps are counted in the sentence's grammatical structure, and not word by word.",
            least=1,
            is_advanced=True,
        ),
    ] = 3
    synonyms: Annotated[bool, Option("Link synonyms", is_advanced=True)] = True
    hypernyms: Annotated[bool, Option("Link each word to its broader term", is_advanced=True)] = False
    negation: Annotated[
        Negation,
        Option(
            "Negated emotion words",
            "They are dropped, count for the opposite emotion, or count as if they were not negated.",
            labels=("Drop them", "Count the opposite emotion", "Ignore the negation"),
            is_advanced=True,
        ),
    ] = "drop"
    null: Annotated[
        Literal["none", "lexicon"],
        Option(
            "Null model of the emotions",
            "Choose the lexicon to add EmoAtlas's z-scores, which compare with words drawn from it at "
            "random.",
            is_advanced=True,
        ),
    ] = "none"
    # With fewer, no p-value could stay below .05 when adjusted for eight tests.
    permutations: Annotated[int, Option("Permutations between groups", least=199, is_advanced=True)] = 4_999
    emotions: Annotated[
        FilePath | None,
        Option(
            "Lexicon of emotions",
            "Your own: word, emotion and 0 or 1, or a column for each emotion.",
            kinds.FILE,
            empty="NRC's",
            is_advanced=True,
        ),
    ] = None
    lexicon: Annotated[FilePath | None, shared.VALENCE] = None
    pipeline: shared.Pipeline = None
    parts: shared.Parts = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_single_words("targets", self.targets, may_be_negated=True)
        object.__setattr__(self, "paths", tuple(map(tuple, self.paths)))
        if odd := [pair for pair in self.paths if len(pair) != 2]:
            raise SettingError(
                f"{option('paths')} needs two words, as in {option('paths', [('work', 'sleep')])}, but it is "
                f"{','.join(odd[0])!r}."
            )
        check_single_words("paths", (word for pair in self.paths for word in pair), may_be_negated=True)
