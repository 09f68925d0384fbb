"""Permutation p-values and their adjustment."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import false_discovery_control

Numbers = NDArray[np.floating[Any]]

ALPHA = 0.05

# A shuffle that reproduces the observed value must count, however it was rounded.
_TIE = 1e-12


def permutation_p(observed: ArrayLike, shuffled: Numbers) -> Numbers:
    """One-sided (b + 1) / (B + 1), never 0. The first axis of `shuffled` runs over the B shuffles."""
    as_large = (shuffled >= np.asarray(observed) - _TIE).sum(axis=0)
    return (as_large + 1) / (len(shuffled) + 1)


def benjamini_hochberg(p: ArrayLike) -> Numbers:
    """Adjust over all cells that have a p-value. The others stay empty."""
    adjusted = np.array(p, dtype=float)
    tested = ~np.isnan(adjusted)
    if tested.any():
        adjusted[tested] = false_discovery_control(adjusted[tested])
    return adjusted


def max_statistic_p(observed: Numbers, shuffled: Numbers) -> Numbers:
    """Family-wise p-values: each observed value against the largest value of each shuffle."""
    return permutation_p(observed, shuffled.max(axis=1, keepdims=True, initial=-np.inf))
