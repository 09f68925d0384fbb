"""A survey as it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psyloom.notes import Note
from psyloom.readers.study.study import Study


@dataclass(frozen=True)
class Survey:
    """Clean responses. Of the other columns only the names are kept, and what `study` holds.

    Attributes
    ----------
    responses
        People by items, as numbers, with one row for each person. The index holds the rows' numbers in the
        file.
    every_row
        The same with all of each person's rows.
    is_fitted
        Which of `every_row` are in `responses`.
    study
        Whose each of `every_row` is, on which occasion and in which group.
    items
        For each item: its column, text, subscale, domain, and reverse key, and its lowest and highest answer
        with their labels. `descending` is True for codes such as 1 = yes and 2 = no, and missing if unknown.
    excluded
        For each column that was left out: its name, its position and the reason.
    recoded
        For each value that was changed: the item, what it became, in how many cells, and the reason.
    ids
        Each person's `id`.
    groups
        Each person's group, or None.
    source
        The input's name, as messages give it.
    settings
        The options that the file was read with, without whatever might identify someone.
    notes
        What was skipped, changed or assumed in reading.
    inputs
        The files that were read.
    arguments
        The options in full, by the keywords of `questionnaire.analyse`. They include the words to hide.
    answers
        For each item, the codes that were given, from low to high, each with its label or "".

    Examples
    --------
    >>> from psyloom.questionnaire import simulate
    >>> from psyloom.readers import read_survey
    >>> responses, items = simulate(100)
    >>> survey = read_survey(responses, items)
    >>> list(survey.items.columns[:7])
    ['column', 'text', 'subscale', 'domain', 'reverse', 'lowest', 'highest']
    """

    responses: pd.DataFrame = field(repr=False)
    every_row: pd.DataFrame = field(repr=False)
    is_fitted: np.ndarray = field(repr=False)
    study: Study = field(repr=False)
    items: pd.DataFrame = field(repr=False)
    excluded: pd.DataFrame = field(repr=False)
    recoded: pd.DataFrame = field(repr=False)
    ids: pd.Series = field(repr=False)
    groups: pd.Series | None = field(repr=False)
    source: str
    settings: dict[str, Any]
    notes: tuple[Note, ...]
    inputs: tuple[Path, ...] = field(default=(), repr=False)
    arguments: Mapping[str, Any] = field(default_factory=dict, repr=False)
    answers: Mapping[str, Mapping[float, str]] = field(default_factory=dict, repr=False)
    # With their times of change. `dataclasses.replace` empties it, since no file gives an altered survey.
    _files: dict[str, tuple[Path, int]] = field(default_factory=dict, init=False, repr=False)

    @property
    def files(self) -> dict[str, Path]:
        """By keyword, the files that give this survey again. Empty if they have changed, or it had others."""
        files = {name: path for name, (path, _) in self._files.items()}
        return files if stamped(files) == self._files else {}

    def without(self, is_dropped: np.ndarray, reason: str) -> "Survey":
        """Set aside the rows of `every_row` that a mask marks."""
        if not is_dropped.any():
            return self
        kept = ~is_dropped[self.is_fitted]
        return replace(
            self,
            responses=self.responses[kept],
            every_row=self.every_row[~is_dropped],
            is_fitted=self.is_fitted[~is_dropped],
            study=self.study.without(is_dropped, reason),
            ids=self.ids[kept],
            groups=None if self.groups is None else self.groups[kept],
        )

    @property
    def masked(self) -> dict[str, tuple[Any, ...]]:
        """The options that may hold a name, without it."""
        return {name: tuple(self.settings[name]) for name in self.study.masked}

    @property
    def n_missing(self) -> int:
        """The number of empty cells in `responses`."""
        return int(self.responses.isna().to_numpy().sum())

    @property
    def counts(self) -> dict[str, int]:
        """What is analysed, after recoding."""
        fitted = {
            "n_respondents": len(self.responses),
            "n_items": len(self.items),
            "n_missing": self.n_missing,
        }
        return fitted | self.study.summary


def stamped(files: Mapping[str, Path]) -> dict[str, tuple[Path, int]]:
    return {name: (path, path.stat().st_mtime_ns) for name, path in files.items() if path.is_file()}
