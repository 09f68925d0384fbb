"""Whether the direction of the items' wording shapes the answers, within a factor or between two."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.psychometrics.factor.multiple_group import CommonFactors
from psyloom.stats import ALPHA, permutation_p

LEAST_LOADING = 0.3

_FEWEST_OF_A_KIND = 3
_ONE_TRAIT = 0.5  # two factors that correlate less are hardly two ends of one
_PURE = 0.85
_SAME_SUBJECT = 0.6  # of the way from unrelated items to a factor's own


class KeyingEffect(NamedTuple):
    loading: float  # of a further factor on the reversed items, in `factors` if there are any
    p: float
    factors: tuple[int, ...]  # in which it is large and clear


def keying_effect(
    residuals: pd.DataFrame,
    factors: pd.Series,
    raises: pd.Series,
    paraphrases: list[list[str]],
    permutations: int,
    seed: int,
) -> KeyingEffect | None:
    """Whether items that point the same way share what the factors leave. `raises` is each one's direction.

    Any subset of real items shares something, so the keys are tested against others dealt within the factors.
    Paraphrases are left out, since one pair of them could pass for an effect of keying.
    """
    own = factors.dropna().sort_index()
    keys = raises[own.index].astype(float)
    centred = (keys - keys.groupby(own).transform("mean")).to_numpy()
    rarer = np.minimum(keys.groupby(own).sum(), (1 - keys).groupby(own).sum())
    if rarer.sum() < _FEWEST_OF_A_KIND:
        return None
    counts, rng = (
        pd.DataFrame(1 - np.eye(len(residuals)), residuals.index, residuals.index),
        np.random.default_rng(seed),
    )
    for first, second in paraphrases:
        counts.at[first, second] = counts.at[second, first] = 0
    left, pairs = (one.loc[own.index, own.index].to_numpy() for one in (residuals * counts, counts))
    dealt, places = np.tile(centred, (permutations, 1)), own.groupby(own).indices
    for at in places.values():
        dealt[:, at] = rng.permuted(dealt[:, at], axis=1)
    shares, weights = centred * (left @ centred), centred**2 * (pairs @ centred**2)
    p = float(permutation_p(shares.sum(), np.einsum("di,di->d", dealt @ left, dealt)))

    def loading(at: np.ndarray | slice) -> float:
        return float(np.sqrt(max(shares[at].sum(), 0) / max(weights[at].sum(), 1e-9)))

    is_clear = p < ALPHA and loading(slice(None)) >= LEAST_LOADING
    found = tuple(int(factor) for factor, at in places.items() if is_clear and loading(at) >= LEAST_LOADING)
    found = (
        tuple(factor for factor in found if rarer[factor] > 1) or found
    )  # one item says little of its factor
    return KeyingEffect(loading(np.flatnonzero(own.isin(found)) if found else slice(None)), p, found)


class Opposite(NamedTuple):
    factor: int
    correlation: float  # of agreeing with the one and agreeing with the other
    within: float  # mean cosines
    between: float


def opposites(
    common: CommonFactors, factors: pd.Series, raises: pd.Series, vectors: pd.DataFrame, unrelated: float
) -> dict[int, Opposite]:
    """The factors that say much the same as another one, but the other way round."""
    share, found = raises.astype(float).groupby(factors).mean(), dict[int, Opposite]()
    worded = factors.reindex(vectors.index)
    sizes, means = worded.value_counts(), vectors.groupby(worded).mean()
    pure = [
        one
        for one in common.correlations.index
        if sizes.get(one, 0) >= _FEWEST_OF_A_KIND and max(share[one], 1 - share[one]) >= _PURE
    ]
    ways = np.sign(share[pure] - 0.5)
    agreeing = common.correlations.loc[pure, pure] * np.outer(ways, ways)
    for one in pure:
        within = (sizes[one] * means.loc[one] @ means.loc[one] - 1) / (sizes[one] - 1)
        for other, correlation in agreeing[one].sort_values().items():
            between = means.loc[one] @ means.loc[other]
            if correlation <= -_ONE_TRAIT and between - unrelated >= _SAME_SUBJECT * abs(within - unrelated):
                found.setdefault(int(one), Opposite(int(other), correlation, within, between))
    return found
