"""The options of `psyloom shorten`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath
from psyloom.questionnaire.options import MOST_GROUPS, SurveyOptions

if TYPE_CHECKING:
    import pandas as pd

FEWEST_KEPT = 2  # of each subscale


@dataclass(frozen=True, kw_only=True, eq=False)
class _StudyOptions(SurveyOptions):
    """These have another use here. They stand apart so that the length comes first in the page."""

    outcome: Annotated[
        Sequence[str],
        Option(
            "Outcomes",
            "Numbers, or two labels. The choice favours forms that correlate with them.",
            kinds.COLUMNS,
            empty="none",
        ),
    ] = ()
    covariates: Annotated[
        Sequence[str],
        Option(
            "Covariates", "Numbers or labels that the outcomes are adjusted for.", kinds.COLUMNS, empty="none"
        ),
    ] = ()
    group: Annotated[
        str | None,
        shared.group(
            MOST_GROUPS,
            "The form is checked in each of up to {} groups. They do not affect the choice.",
            "check no groups",
        ),
    ] = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Options(_StudyOptions, shared.EncoderOptions):
    about = About(
        "shorten",
        "psyloom.questionnaire.shorten",
        "Build a short form",
        "Choose the items that keep precision, fit and breadth of meaning, and test them on other people.",
        family="Questionnaires",
        layout="survey",
    )

    keep: Annotated[
        int,
        Option(
            "Number of items to keep",
            "They are shared among the subscales in proportion to their sizes.",
            least=FEWEST_KEPT,
        ),
    ]
    include: Annotated[
        Sequence[str],
        Option("Items that must stay", "Such as Q1,Q7. They count among those kept.", kinds.WORDS),
    ] = ()
    exclude: Annotated[
        Sequence[str],
        Option("Items that must go", "Such as Q2,Q9. They still count in the full form.", kinds.WORDS),
    ] = ()
    names: Annotated[
        "FilePath | pd.DataFrame | None",
        Option(
            "Names",
            "The tables/names.csv of an earlier analysis, with your names for its factors.",
            kinds.NAMES,
        ),
    ] = None
    language: shared.Language = None
