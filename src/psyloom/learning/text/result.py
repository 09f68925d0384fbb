"""What the results of both commands that train on text have."""

from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.learning.text.model import TextModel
from psyloom.report.result import Result

_HOLDS_A_DICTIONARY = "holds a copy of your dictionary, whose licence may forbid passing it on"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TextResult(Result):
    model: TextModel
    adjusted_for: str

    @property
    def validation(self) -> pd.DataFrame:
        """The held-out accuracy, by outcome and method. That of the saved model is `union`."""
        return self.tables["validation"]

    @property
    def predictions(self) -> pd.DataFrame:
        """Each row's held-out prediction of each outcome, with its 90% interval."""
        return self.tables["predictions"]

    @property
    def personal_files(self) -> dict[str, str]:
        is_users = self.model.dictionary is not None and not self.model.dictionary.is_built_in
        return super().personal_files | ({"model/arrays.npz": _HOLDS_A_DICTIONARY} if is_users else {})

    def plot_predictions(self, ax: Axes | None = None) -> Figure:
        """Draw the held-out predictions against what was observed."""
        return self.plot("predictions", ax)

    def plot_validation(self, ax: Axes | None = None) -> Figure:
        """Draw each family's held-out r, with its interval."""
        return self.plot("validation", ax)
