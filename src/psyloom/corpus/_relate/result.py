"""The result of relating language to outcomes."""

from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.corpus._relate.options import Options
from psyloom.corpus.posts.account import Account
from psyloom.learning.text.model import TextModel
from psyloom.learning.text.result import TextResult

__all__ = ["Relation", "TextModel"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Relation(TextResult):
    """What `relate` gives.

    Attributes
    ----------
    model
        Fitted to all rows. Pass it to `predict`.
    adjusted_for
        The covariates, in words.
    account
        What became of the rows.

    Examples
    --------
    >>> from psyloom.corpus import relate, simulate_posts
    >>> result = relate(simulate_posts(120), outcome="label", no_id=True, encoder=False)
    >>> list(result.associations)[:6]
    ['outcome', 'kind', 'feature', 'effect', 'low', 'high']
    """

    options: Options
    account: Account

    @property
    def associations(self) -> pd.DataFrame:
        """A row for each outcome, level and feature that was tested, the strongest first."""
        return self.tables["associations"]

    def plot_features(self, ax: Axes | None = None) -> Figure:
        """Draw the strongest features of the first outcome. `figures` has those of the others."""
        return self.plot("features", ax)

    def plot_word_map(self, ax: Axes | None = None) -> Figure:
        """Draw the words along the first outcome."""
        return self.plot("word_map", ax)
