"""What the user says about the study, and what an analysis says about its own columns."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psyloom.options.declaration import several
from psyloom.readers.tables.files import FilePath
from psyloom.readers.tables.records import split_condition


@dataclass(frozen=True)
class Design:
    """The options of the study, by their keywords."""

    id: str | None = None
    no_id: bool = False
    by: str | None = None
    occasion: str | None = None
    group: str | None = None
    covariates: Sequence[str] = ()
    where: Sequence[str] = ()
    people: FilePath | pd.DataFrame | None = field(default=None, repr=False)
    missing: Sequence[str | float] = ()
    outcome: Sequence[str] = ()
    groups: Sequence[str] = ()
    group_name: str | None = None
    compares_groups: bool = True  # otherwise the group may be a covariate too

    def __post_init__(self) -> None:
        for name in ("covariates", "outcome", "where", "missing", "groups"):
            object.__setattr__(self, name, several(getattr(self, name)))

    @classmethod
    def of(cls, options: Any) -> "Design":
        """From an analysis's options, of which it takes those that there are."""
        return cls(
            **{one.name: getattr(options, one.name) for one in fields(cls) if hasattr(options, one.name)}
        )

    @property
    def columns(self) -> list[str]:
        """Every column that it names, as typed."""
        conditions = (split_condition(condition)[0] for condition in self.where)
        named = (self.id, self.by, self.occasion, self.group, *self.covariates, *self.outcome, *conditions)
        return [name for name in named if name]


class Content(NamedTuple):
    """What people gave. Rows of one person resemble each other in it."""

    places: Collection[int]  # of its columns, which hold texts unless there are `ratings`
    ratings: np.ndarray | None = None  # rows by items
    is_one_word_a_row: bool = False  # then some column almost surely says whose it is
    whose: Collection[int] = ()  # columns that the layout shows to mark people, whatever their headers
    when: Collection[int] = ()  # and those that it shows to tell a person's rows apart
    unit: str = "row"  # what to call a row, if it was made of several
