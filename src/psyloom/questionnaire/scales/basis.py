"""The scales within which single items are judged."""

from dataclasses import dataclass, field

import pandas as pd

from psyloom.questionnaire.presentation import sentence_labels
from psyloom.questionnaire.scales.records import Scale
from psyloom.questionnaire.scales.scoring import Factors


@dataclass(frozen=True, eq=False)
class Basis:
    """The factors in use, or where there are none, a total as the factor 1."""

    membership: pd.Series = field(repr=False)  # by item
    reverse: tuple[str, ...]
    names: dict[int, str]  # as they stand in a sentence
    is_total: bool


def basis_of(factors: Factors, total: Scale | None) -> Basis:
    membership = factors.membership
    if len(factors.scales) or total is None:
        return Basis(membership, tuple(factors.reverse), sentence_labels(factors.scales), is_total=False)
    return Basis(
        membership.mask(membership.index.isin(total.items), 1), total.reverse, {1: total.label}, is_total=True
    )
