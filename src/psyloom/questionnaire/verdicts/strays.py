"""Items that belong elsewhere, by their answers or by their wording."""

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind

from psyloom.psychometrics.factor.multiple_group import common_factors, found_signs
from psyloom.stats import ALPHA

FEWEST_ITEMS = 3

_LEAST_GAP, _CLEAR_Z, _LEAST_LOADING = 0.05, 2.33, 0.3


def misfiled_items(pearson: pd.DataFrame, subscales: pd.Series, answers: pd.Series) -> pd.DataFrame:
    """The items that correlate clearly more with another subscale's factor than with the rest of their own.

    The table has that `subscale`, and both correlations as `own` and `other`. `answers` counts each item's.
    """
    large = subscales[subscales.map(subscales.value_counts()) >= FEWEST_ITEMS]
    rows = {}
    if large.nunique() > 1:
        signs = found_signs(pearson, large)
        structure = common_factors(pearson, subscales[signs.index], signs.index[signs < 0]).structure
        weights = pd.get_dummies(subscales[signs.index], dtype=float).mul(signs, axis=0)
        among = pearson.loc[signs.index, signs.index]
        for item, name in subscales[signs.index].items():
            sizes = structure.loc[item].abs().fillna({name: 1}).fillna(0)
            if (other := sizes.idxmax()) == name or sizes[other] < max(
                sizes[name] + _LEAST_GAP, _LEAST_LOADING
            ):
                continue
            # Each size is the item's covariance with a weighted sum, so their gap is that with one contrast.
            sums = weights[[other, name]].mul(weights.index != item, axis=0)
            contrast = sums @ (np.array([1, -1]) * sizes[[other, name]] / (among[item] @ sums))
            gap = sizes[other] - sizes[name]
            if gap * np.sqrt(answers[item]) > _CLEAR_Z * np.sqrt(contrast @ among @ contrast - gap**2):
                rows[item] = other, sizes[name], sizes[other]
    return pd.DataFrame.from_dict(rows, orient="index", columns=["subscale", "own", "other"])


def parted_items(factors: pd.Series, subscales: pd.Series) -> pd.Series:
    """For an item that sits among another subscale's items, the factor that holds most of its own subscale.

    A subscale may divide into factors, and subscales may merge. Neither parts an item from its own.
    """
    placed = pd.DataFrame({"factor": factors, "subscale": subscales}).dropna()
    homes = placed.groupby("subscale")["factor"].transform(lambda own: own.mode().min())
    fellows = placed.groupby(["factor", "subscale"])["factor"].transform("size")
    is_outnumbered = fellows < fellows.groupby(placed["factor"]).transform("max")
    return homes[is_outnumbered & (homes != placed["factor"])].astype("Int64").reindex(factors.index)


def fit_of_meaning(vectors: pd.DataFrame, factors: pd.Series, clearly_nearer: float | None) -> pd.DataFrame:
    """By item: the mean cosine with the rest of its `own` factor, and with the `nearest` `other` one.

    It `points` there if the gap is large, and clear beside the spread of those cosines.
    """
    factors = factors.reindex(vectors.index).dropna()
    cosines = vectors.loc[factors.index] @ vectors.loc[factors.index].T
    members, rows = factors.groupby(factors).groups, {}
    rivals = [one for one, own in members.items() if len(own) >= FEWEST_ITEMS]
    means = cosines.groupby(factors).mean().loc[rivals]
    for item, factor in factors.items():
        own, others = cosines.loc[members[factor].drop(item), item], means[item].drop(factor, errors="ignore")
        nearest, points = others.idxmax() if len(others) else None, False
        if clearly_nearer and len(own) > 1 and others.max() - own.mean() > clearly_nearer:
            test = ttest_ind(cosines.loc[members[nearest], item], own, alternative="greater")
            points = bool(test.pvalue * len(others) < ALPHA)
        rows[item] = own.mean(), others.max(), nearest, points
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["own", "other", "nearest", "points"])
    return table.astype({"own": float, "other": float, "nearest": "Int64", "points": bool})
