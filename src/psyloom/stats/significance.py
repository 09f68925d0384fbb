"""Permutation p-values and their adjustment."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom, false_discovery_control, norm, rankdata, sem

from psyloom.arrays import Floats, Integers, Vectors

ALPHA = 0.05
"""The level below which a p-value is called significant."""

Z = float(norm.isf(ALPHA / 2))  # standard errors to each end of an interval

# A shuffle that reproduces the observed value must count, however it was rounded.
_TIE = 1e-12

MONTE_CARLO_SES = 2.58
"""Within so many standard errors of a threshold, another seed may give another verdict."""


def permutation_p(observed: ArrayLike, shuffled: Floats) -> Floats:
    """Give the one-sided p-value (b + 1) / (B + 1), where b of B permutations reach the observed value.

    Parameters
    ----------
    observed
        The statistic, or an array of statistics.
    shuffled
        The same for each permutation, along the first axis.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.stats import permutation_p
    >>> float(permutation_p(2.5, np.array([1.0, 2.0, 3.0])))
    0.5
    """
    as_large = (shuffled >= np.asarray(observed) - _TIE).sum(axis=0)
    return (as_large + 1) / (len(shuffled) + 1)


def is_plainly_above(observed: Floats, shuffled: Floats, level: float) -> bool:
    """Whether more permutations would leave every p-value above `level`, in all but one case of 1,000.

    A test that stops here is not significant, and one that goes on is the usual one. So no error rate rises.
    """
    as_large = (shuffled >= observed - _TIE).sum(axis=0)
    return bool((as_large > binom.isf(0.001, len(shuffled), level))[~np.isnan(observed)].all())


def is_borderline(
    p: ArrayLike, permutations: ArrayLike, adjusted: ArrayLike | None = None, level: float = ALPHA
) -> np.ndarray:
    """Whether another seed could put a p-value, or any share of draws, on the other side of `level`.

    Its 99% Monte Carlo interval is stretched by the factor that the adjustment gave it.
    """
    raw = np.asarray(p, dtype=float)
    factor = 1.0 if adjusted is None else np.asarray(adjusted, dtype=float) / raw
    needed = np.minimum(level / factor, 1)
    return np.abs(raw - needed) <= MONTE_CARLO_SES * np.sqrt(needed * (1 - needed) / np.asarray(permutations))


def is_close_call(margins: Floats) -> bool:
    """Whether other draws could change that every mean margin reaches 0. `margins` is draws by criteria."""
    if len(margins) < 2:
        return False
    means, errors = margins.mean(axis=0), MONTE_CARLO_SES * sem(margins)
    return bool((means + errors >= 0).all() and (means - errors < 0).any())


def benjamini_hochberg(p: ArrayLike) -> Floats:
    """Adjust p-values for the false discovery rate. Missing ones stay missing, and do not count.

    Parameters
    ----------
    p
        The p-values, in an array of any shape.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.stats import benjamini_hochberg
    >>> benjamini_hochberg([0.01, 0.04, np.nan]).round(2).tolist()
    [0.02, 0.04, nan]
    """
    adjusted = np.array(p, dtype=float)
    tested = ~np.isnan(adjusted)
    if tested.any():
        adjusted[tested] = false_discovery_control(adjusted[tested])
    return adjusted


def fdr_by_family(p: Vectors, families: Integers) -> Vectors:
    """Benjamini and Bogomolov's adjustment: within each family, and stricter if few families find any.

    Twenty categories are then neither drowned by five thousand words, nor let through on their strength.
    """
    within = np.full(len(p), np.nan)
    members = [families == family for family in np.unique(families[~np.isnan(p)])]
    for own in members:
        within[own] = benjamini_hochberg(p[own])
    levels = np.sort(benjamini_hochberg([np.nanmin(within[own]) for own in members]))
    bounds = np.maximum(levels, np.outer(within, len(members) / np.arange(1, len(members) + 1)))
    return bounds.min(axis=1, initial=1)


def two_stage_fdr(p: Floats) -> Floats:
    """Benjamini, Krieger and Yekutieli's adjustment, which gains power where most effects are real.

    No p is made smaller than it was, so that each single claim also keeps its level.
    """
    first = benjamini_hochberg(p) * (1 + ALPHA)
    tested = max(int((~np.isnan(p)).sum()), 1)
    null_share = max(tested - int((first < ALPHA).sum()), 1) / tested
    return np.maximum(first * null_share, p).clip(max=1)


def discrete_fdr(p: Floats, tails: Floats, masses: Floats) -> Floats:
    """Heyse's adjustment, in which a test counts only as far as it can give so small a p.

    `tails` has every p that each test can give, and `masses` how often it gives that by chance.
    """
    own, order = p.ravel(), np.argsort(tails, axis=None)
    reached = np.searchsorted(tails.ravel()[order], own * (1 + 1e-9), side="right")
    expected = np.append(0, masses.ravel()[order].cumsum())[reached]
    adjusted, falling = expected / rankdata(own, "max"), np.argsort(-own)
    adjusted[falling] = np.minimum.accumulate(adjusted[falling])
    return np.maximum(adjusted, own).clip(max=1).reshape(p.shape)


def smallest_p(observed: Floats, shuffled: Floats) -> float:
    """One test of several statistics: their smallest p, against the smallest that each permutation has."""
    every = np.vstack([observed, shuffled]).round(10)
    smallest = rankdata(-every, "max", axis=0).min(axis=1)
    return float(permutation_p(-smallest[0], -smallest[1:]))


def holm(p: ArrayLike) -> Vectors:
    """Adjust p-values for the family-wise error rate. Missing ones stay missing, and do not count.

    Parameters
    ----------
    p
        The p-values, in an array of any shape.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.stats import holm
    >>> holm([0.01, 0.04, np.nan]).round(2).tolist()
    [0.02, 0.04, nan]
    """
    adjusted = np.array(p, dtype=float)
    cells = adjusted.reshape(-1)
    order = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
    cells[order] = np.maximum.accumulate(cells[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return cells.reshape(adjusted.shape)


def max_statistic_p(observed: Floats, shuffled: Floats) -> Floats:
    """Give family-wise p-values: each observed value against the largest value of each permutation.

    Parameters
    ----------
    observed
        One statistic for each test.
    shuffled
        The statistics, permutations by tests.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.stats import max_statistic_p
    >>> shuffled = np.array([[1.0, 2.0], [3.0, 0.0], [0.5, 1.0]])
    >>> max_statistic_p(np.array([4.0, 1.5]), shuffled).tolist()
    [0.25, 0.75]
    """
    return permutation_p(observed, shuffled.max(axis=1, keepdims=True, initial=-np.inf))
