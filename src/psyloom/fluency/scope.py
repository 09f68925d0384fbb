"""A result's tables, cut down to one category and space, as its figures and sections need them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from psyloom.fluency.measures import COUNT
from psyloom.fluency.trees import correlation


@dataclass(frozen=True, repr=False)
class Scope:
    tables: Mapping[str, pd.DataFrame]
    category: str
    space: str
    suffix: str  # of its figures' names
    is_first_space: bool
    groups: list[str]  # of the whole result, so that each keeps its colour
    chosen_people: Mapping[str, str]  # whose paths the user asked for, and what the map calls them

    def __getitem__(self, name: str) -> pd.DataFrame:
        """Empty if there is no such table."""
        table = self.tables.get(name, pd.DataFrame())
        for column, value in (("category", self.category), ("space", self.space)):
            if column in table:
                table = table[table[column] == value]
        return table

    def by_group(self, name: str) -> dict[str, pd.DataFrame]:
        table = self[name]
        return {str(group): rows for group, rows in table.groupby("group", sort=False)} if len(table) else {}

    @property
    def r_distance_words(self) -> float:
        pairs = self["person_means"][["distance", COUNT]].dropna().to_numpy(dtype=float)
        return correlation(pairs[:, 0], pairs[:, 1]) if len(pairs) > 2 else np.nan
