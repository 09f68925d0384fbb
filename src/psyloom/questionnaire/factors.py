"""Describe a grouping of items as scales: their keys, reliability and stability."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from psyloom.prose import listed
from psyloom.psychometrics import keyed_loadings, reliability
from psyloom.readers import Survey
from psyloom.stats import purity

_AT_HIGH_END = 3
# An item that loads less than this has no key worth arguing about.
_CLEAR_LOADING = 0.2


@dataclass(frozen=True)
class Factors:
    items: pd.DataFrame = field(repr=False)  # by item: factor, stability, reversed, subscale, text
    scales: pd.DataFrame = field(repr=False)  # by factor: name, alpha, omega, high_end and more
    purity: float  # against the declared subscales; NaN without them
    notes: tuple[str, ...]

    @property
    def membership(self) -> pd.Series:
        return self.items["factor"]


def describe_factors(
    survey: Survey,
    correlations: pd.DataFrame,
    membership: pd.Series,
    stability: pd.Series | None,
    orientation: pd.Series | None = None,
) -> Factors:
    """`orientation` (True for reversed) says which end is high where the user declared no keys."""
    declared = survey.items["reverse"]
    items = pd.DataFrame({"factor": membership, "stability": np.nan if stability is None else stability})
    items["reversed"] = pd.Series(pd.NA, index=items.index, dtype="boolean")
    rows, disputed, mixed = [], [], []
    for factor, members in items.groupby("factor").groups.items():
        own = declared[members]
        loadings = keyed_loadings(
            correlations.loc[members, members], own if own.notna().any() else orientation
        )
        found = loadings < 0
        is_reversed = own.fillna(found).astype(bool)
        items.loc[members, "reversed"] = is_reversed
        disputed += list(members[(is_reversed != found) & (loadings.abs() > _CLEAR_LOADING)])
        if len(survey.items.loc[members, ["lowest", "highest"]].drop_duplicates()) > 1:
            mixed.append(f"F{factor}")
        reverse = tuple(members[is_reversed])
        alpha, omega = (
            reliability(survey.responses[members], reverse=reverse) if len(members) > 1 else (np.nan, np.nan)
        )
        high_end = tuple(loadings[~is_reversed].abs().nlargest(_AT_HIGH_END).index)
        example = survey.items.at[high_end[0], "text"] if high_end else None
        rows.append((factor, len(members), alpha, omega, high_end, example, reverse))
    scales = pd.DataFrame(
        rows, columns=["factor", "n_items", "alpha", "omega", "high_end", "high_end_text", "reversed"]
    )

    notes = []
    if disputed:
        notes.append(
            f"The declared key of {listed(disputed)} disagrees with the data: as declared, each correlates "
            "negatively with the rest of its factor. The declared keys were used for reliability and scores. "
            "If the file already holds reversed answers, remove the reverse column from the item table."
        )
    if mixed:
        notes.append(
            f"{listed(mixed)}: the items are on different response scales, so mean scores weigh them "
            "unequally."
        )
    items = items.join(survey.items[["subscale", "text"]])
    return Factors(
        items, scales.set_index("factor"), purity(membership, survey.items["subscale"]), tuple(notes)
    )
