"""Describe a grouping of items as scales: their keys, reliability and stability."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from psyloom.prose import listed
from psyloom.psychometrics import EGA, reliability
from psyloom.questionnaire.keys import find_keys
from psyloom.readers import Survey
from psyloom.stats import purity

_AT_HIGH_END = 3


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
    fit: EGA,
    membership: pd.Series,
    stability: pd.Series | None,
    orientation: pd.Series | None = None,
) -> Factors:
    """`orientation` (True for reversed) says which end is high where the user declared no keys."""
    items = pd.DataFrame({"factor": membership, "stability": np.nan if stability is None else stability})
    items["reversed"] = pd.Series(pd.NA, index=items.index, dtype="boolean")
    rows, notes, disputed, mixed, guessed = [], [], [], [], []
    for factor, members in items.groupby("factor").groups.items():
        own = survey.items.loc[members]
        is_reversed, loadings, turned, doubts = find_keys(
            fit.correlations.loc[members, members], fit.n, own, orientation
        )
        items.loc[members, "reversed"] = is_reversed
        disputed += doubts
        if turned:
            notes.append(
                f"In F{factor}, the items of {listed(turned)} run against the rest, so their declared keys "
                "were all turned round for this factor's reliability and scores."
            )
        if orientation is not None and (np.sign(loadings) * np.where(orientation[members], -1, 1)).sum() < 0:
            notes.append(
                f"F{factor}'s scores follow the declared keys, and so run opposite to its EFA loadings and "
                "factor correlations, which are signed to a positive sum."
            )
        if is_reversed.any() and own["reverse"].isna().all():
            guessed.append(f"F{factor}")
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

    if guessed:
        notes.append(
            f"The reverse keys of {listed(guessed)} were found from the data, which cannot say which end is "
            "the high one. It was taken to be that of most items, whatever the factor's name suggests. "
            "Check the table “What a high score means”, and give a reverse column in --items to set the "
            "direction."
        )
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
