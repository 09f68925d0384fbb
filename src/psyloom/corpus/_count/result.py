"""The result of counting words."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.corpus._count.options import Options
from psyloom.corpus.posts.account import Account
from psyloom.language.dictionaries import Dictionary
from psyloom.notes import Note
from psyloom.parallel.parts import Parts
from psyloom.report.result import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Counts(Result):
    """What `count` gives. `tables` also has the tests of any groups, occasions and outcomes.

    Attributes
    ----------
    rows
        `counts` in batches, for a corpus that does not fit in memory.
    categories
        For each category: the texts and the words that it matched, and the mean and SD of its score.
    matches
        Each category's ten commonest matches, less those that a report may not show.
    totals
        How many texts and words there are, and how many of those words are in any category.
    doubts
        The notes that say why the scores may mislead.
    dictionary
        What was counted. Its `rates` scores further texts.
    account
        What became of the rows.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.corpus import count
    >>> result = count(pd.DataFrame({"text": ["I worry, and the worries grow."]}))
    >>> result.matches.query("category == 'anxiety'")["match"].tolist()
    ['worries', 'worry']
    """

    options: Options
    rows: Parts
    categories: pd.DataFrame
    matches: pd.DataFrame
    totals: Mapping[str, float]
    doubts: tuple[Note, ...]
    dictionary: Dictionary
    account: Account

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Every row: id, row, status, n_words, and each category's score, which is empty without a text."""
        return self.rows.whole()

    @property
    def long_tables(self) -> dict[str, Parts]:
        return {"counts": self.rows}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        rows = self.account.study.account(self.account.statuses)
        return {"categories": self.categories, "matches": self.matches, **super().tables, "rows": rows}

    @property
    def summary(self) -> dict[str, Any]:
        return {**self.account.summary, **self.totals, "n_categories": len(self.categories)}

    def plot_coverage(self, ax: Axes | None = None) -> Figure:
        """Draw each category's share of the texts and of the words."""
        return self.plot("coverage", ax)
