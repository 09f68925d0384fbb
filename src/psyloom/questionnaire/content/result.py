"""What was found of the factors' content."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from psyloom.questionnaire.content.keying import KeyingEffect, Opposite
from psyloom.questionnaire.content.phrasing import Feature

SHARED, APART, NOT_SHOWN, UNTESTED = "shared", "set apart", "not shown", "untested"
OF_FORM = "form only"


class Marked(NamedTuple):
    """A feature that picks out a factor, whose items share no clear meaning beyond it."""

    feature: Feature
    inside: int  # items that have it
    users: int
    p: float  # of the shared meaning without it


@dataclass(frozen=True, eq=False)
class Content:
    table: pd.DataFrame = field(repr=False)  # by factor
    opposed: dict[int, Opposite]
    marked: dict[int, Marked]
    keying: KeyingEffect | None
    raises: pd.Series = field(repr=False)  # by item, whether agreeing raises its factor's score
    permutations: int
