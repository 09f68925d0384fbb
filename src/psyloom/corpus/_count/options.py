"""The options of `psyloom corpus count`."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psyloom.corpus.options import Group
from psyloom.options import About, shared

if TYPE_CHECKING:
    from psyloom.corpus.posts.reading import Data


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions):
    about = About(
        "corpus count",
        "psyloom.corpus.count",
        "Count words by category",
        "Score each text by a LIWC dictionary, a weighted lexicon, or built-in lists for English.",
        family="Posts and open answers",
        layout="records",
    )

    data: Annotated["Data", shared.CORPUS]
    _: KW_ONLY
    sheet: shared.Sheet = None
    text: shared.Text = None
    dictionary: shared.Dictionaries = ()
    group: Group = None
    outcome: shared.Outcome = ()
    covariates: shared.Covariates = ()
    language: shared.Language = None
    keep_words: shared.KeepWords = ()
    hide_words: shared.HideWords = ()
    parts: shared.Parts = None
