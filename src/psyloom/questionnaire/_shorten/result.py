"""The result of shortening a questionnaire."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from psyloom.psychometrics import CFA
from psyloom.questionnaire._shorten.options import Options
from psyloom.readers import Survey
from psyloom.report.result import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ShortForm(Result):
    """What `shorten` gives.

    Attributes
    ----------
    survey
        The full form as it was read, less any careless and copied rows.
    models
        By "short form" and "full form", the models that could be fitted to the held-out people.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> result = questionnaire.shorten(*questionnaire.simulate(), keep=12, encoder=False)
    >>> len(result.kept), list(result.items)
    (12, ['item', 'text', 'subscale', 'reverse'])
    """

    options: Options
    survey: Survey
    models: Mapping[str, CFA]

    @property
    def kept(self) -> list[str]:
        """The names of the chosen items, in the questionnaire's order."""
        return self.items["item"].tolist()

    @property
    def items(self) -> pd.DataFrame:
        """The short form as an item table, which every analysis of a questionnaire takes as its `items`."""
        return self.tables["short_form_items"]

    @property
    def summary(self) -> dict[str, Any]:
        return super().summary | {"findings": self.findings}
