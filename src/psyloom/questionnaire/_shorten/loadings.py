"""Quick factor models of the full form, which the search needs before any item is chosen."""

import math
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

from psyloom.arrays import Flags, Floats, Integers
from psyloom.stats import ALPHA

OVERLAP_IF_ALIKE = 0.1  # a residual correlation

_STEPS, _HIGHEST, _TINY = 60, 0.98, 1e-9
_SUSPECT = 0.05  # the weight of a pair that may be paraphrases
_UNEVEN = 0.2
_LARGEST_CLUSTER, _MOST_CELLS = 5, 500_000
_FEWEST_TO_TELL = 5  # among four items, one pair's residual cannot be told from the other pair's
_NOISE = 1.15  # a residual's standard error over that of a correlation, since the loadings are estimated too
_FEWEST_DF = 4  # with fewer, the other pairs would fit whatever was set apart
_NEGLIGIBLE = 0.03  # a residual


class Reading(NamedTuple):
    """Both are residual correlations."""

    half_weight: float  # of a pair that counts half in the fit
    overlap: float  # from which a pair overlaps, whatever its wording


SHARP, CAUTIOUS = Reading(0.1, 0.15), Reading(0.2, 0.25)


class Factor(NamedTuple):
    loadings: Floats
    residuals: Floats  # as correlations
    overlaps: Flags  # the pairs that say one thing twice


def common_factor(correlations: Floats, n: Floats, is_alike: Flags) -> Factor:
    """One factor of a scale's keyed items, and the pairs that share more than it.

    The sharp reading holds if the factor then fits all the other pairs. If not, the scale has facets, and
    that reading would take one of them for the factor and the rest for paraphrases.
    """
    errors = _NOISE / np.sqrt(n)
    for reading in (SHARP, CAUTIOUS):
        loadings = _robust(correlations, is_alike, reading.half_weight)
        residuals = _residuals(correlations, loadings)
        overlaps = _overlapping(residuals, errors, is_alike, reading.overlap)
        others = np.triu(~overlaps, 1)
        df, allowed = others.sum() - len(loadings), 2 * errors**2 + _NEGLIGIBLE**2
        if df >= _FEWEST_DF and (residuals**2 / allowed)[others].sum() <= df:
            break
    return Factor(loadings, residuals, overlaps)


def _robust(correlations: Floats, is_alike: Flags, reach: float) -> Floats:
    """Loadings by least squares, in which pairs that share more than the factor count little.

    An ordinary factor bends towards a cluster of paraphrases until they seem to be its best items, with
    no residual to show for it. So the fit also starts from each cluster that might be one, and the best wins.
    """
    apart = 1 - np.eye(len(correlations))
    trust = apart * np.where(is_alike, _SUSPECT, 1)
    at_first = trust * np.where(_clusters(correlations), _SUSPECT, 1)
    loadings = _start(correlations, at_first)
    for _ in range(_STEPS):
        loadings = _improved(loadings, correlations, at_first, apart)
    for _ in range(_STEPS):
        excess = _residuals(correlations, loadings).clip(0) / reach
        loadings = _improved(loadings, correlations, trust / (1 + np.square(excess**2)), apart)
    left = _residuals(correlations, loadings)
    losses = np.where(left > 0, reach**2 * np.arctan((left / reach) ** 2), left**2)
    # Either half of a scale could be the cluster. The reading with the more even loadings is the likelier.
    uneven = _UNEVEN * len(apart) * np.abs(loadings).var(axis=1)
    best = loadings[((trust * losses).sum(axis=(1, 2)) / 2 + uneven).round(8).argmin()]
    return best if best.sum() >= 0 else -best


def _clusters(correlations: Floats) -> Flags:
    """For each start, the pairs that it doubts: none, or those among an item and its closest others."""
    items = len(correlations)
    ranks = np.argsort(np.argsort(-correlations, axis=1, kind="stable"), axis=1)
    sizes = range(2, min(_LARGEST_CLUSTER, items // 2) + 1)
    members = np.unique(np.concatenate([ranks < 0, *(ranks < size for size in sizes)]), axis=0)
    some, counts = members[1:], members[1:].sum(axis=1)
    closeness = (((some @ correlations) * some).sum(axis=1) - counts) / (counts * (counts - 1))
    tried = members[[0, *(1 + np.argsort(-closeness, kind="stable")[: _MOST_CELLS // items**2])]]
    return tried[:, :, None] & tried[:, None, :]


def _residuals(correlations: Floats, loadings: Floats) -> Floats:
    """`loadings` may have a row for each of several fits."""
    left = (correlations - _products(loadings)) / _products(np.sqrt(1 - loadings**2))
    return left.clip(-1, 1) * (1 - np.eye(len(correlations)))


def _overlapping(residuals: Floats, errors: Floats, is_alike: Flags, least: float) -> Flags:
    """Alike wording picks a pair beforehand, so less evidence will do for it."""
    z, items = residuals / errors, len(residuals)
    is_plain = (residuals >= least) & (z > norm.isf(ALPHA / math.comb(items, 2))) & (items >= _FEWEST_TO_TELL)
    return is_plain | (is_alike & (residuals >= OVERLAP_IF_ALIKE) & (z > norm.isf(ALPHA)))


def squared_misfit(correlations: Floats, n: Floats, factors: Integers) -> Floats:
    """Each pair's squared residual under correlated factors, less what chance would give a small sample."""
    apart, members = 1 - np.eye(len(factors)), np.eye(factors.max() + 1)[factors]
    loadings = _start(correlations, apart * (members @ members.T))
    for _ in range(_STEPS):
        pattern = members * loadings[:, None]
        sizes = (pattern**2).sum(axis=0) + _TINY
        between = (pattern.T @ correlations @ pattern / np.outer(sizes, sizes)).clip(-1, 1)
        np.fill_diagonal(between, 1.0)
        related = between[np.ix_(factors, factors)]
        loadings = _improved(loadings, correlations, apart, related)
    left = np.abs(correlations - related * np.outer(loadings, loadings))
    return apart * (left - (1 - correlations**2) / np.sqrt(n)).clip(0) ** 2


def _products(values: Floats) -> Floats:
    return values[..., :, None] * values[..., None, :]


def _start(correlations: Floats, weights: Floats) -> Floats:
    return np.sqrt((weights * np.abs(correlations)).sum(axis=-1) / weights.sum(axis=-1)).clip(max=_HIGHEST)


def _improved(loadings: Floats, correlations: Floats, weights: Floats, related: Floats) -> Floats:
    """Half a step to each item's best loading, given the others'. A whole step would swing to and fro."""
    others = related * loadings[..., None, :]
    best = (weights * others * correlations).sum(axis=-1) / ((weights * others**2).sum(axis=-1) + _TINY)
    return ((loadings + best) / 2).clip(-_HIGHEST, _HIGHEST)
