"""Find straight lines and copies. Either must be far commoner than the other people's answers predict."""

import math

import numpy as np
import pandas as pd
from scipy.stats import norm, poisson

from psyloom.arrays import Flags, Floats, Integers, thinned
from psyloom.psychometrics.sample.matrices import pairwise_moments
from psyloom.psychometrics.sample.screening import FEWEST_ANSWERS
from psyloom.stats import benjamini_hochberg

FEWEST_IN_A_LINE = 5

_OPPOSED, _FEWEST_OPPOSED = -0.2, 2
_LEVEL = 0.01
_RARE = 0.05  # other rows that are expected to match
_FLOOR = 0.9  # of the items
_NEIGHBOURS, _MOST_COMPARED, _SOME_PATTERNS = 30, 10_000, 200
_FEWEST_PATTERNS_OF_A_PASTED_FILE = 20
_GAP = -1


def straight_lines(answers: pd.DataFrame) -> Flags:
    """The rows that give one answer throughout."""
    values = answers.to_numpy()
    is_flat = np.fmin.reduce(values, axis=1) == np.fmax.reduce(values, axis=1)
    return is_flat & ((~np.isnan(values)).sum(axis=1) >= FEWEST_IN_A_LINE)


def careless_rows(answers: pd.DataFrame, is_straight: Flags) -> Flags:
    """The straight lines of a scale that is keyed both ways. On any other they may be a true floor."""
    values, is_careless = answers.to_numpy(), np.zeros(len(answers), dtype=bool)
    if not is_straight.any() or not _is_keyed_both_ways(values[~is_straight]):
        return is_careless
    given, distinct = np.fmax.reduce(values, axis=1), np.unique(values[~np.isnan(values)])
    codes = np.where(np.isnan(values), _GAP, np.searchsorted(distinct, values))[~is_straight]
    modes = np.array([np.bincount(column[column != _GAP]).argmax() for column in codes.T])
    for answer in np.unique(given[is_straight]):
        code, own = np.searchsorted(distinct, answer), is_straight & (given == answer)
        is_floor = code in (0, len(distinct) - 1) and (modes == code).mean() >= _FLOOR
        expected = _expected_matches(np.full((1, values.shape[1]), code), codes)[0]
        is_careless |= own & (not is_floor and own.sum() > 2 * expected)
    return is_careless


def copied_rows(answers: pd.DataFrame) -> Flags:
    """The later rows of each set of copies. A short scale's rows often match by chance, and stay."""
    codes = np.column_stack([pd.factorize(column)[0] for _, column in answers.items()])
    pattern = pd.factorize(pd.util.hash_pandas_object(answers, index=False))[0]
    counts, earlier = np.bincount(pattern), pd.Series(pattern).groupby(pattern).cumcount().to_numpy()
    kept = counts // np.gcd.reduce(counts) if len(counts) >= _FEWEST_PATTERNS_OF_A_PASTED_FILE else counts
    patterns = codes[earlier == 0]
    repeated = np.flatnonzero(kept > 1)
    if len(repeated) > _SOME_PATTERNS:
        some = thinned(repeated, _SOME_PATTERNS)
        if (_expected_matches(patterns[some], codes) < _RARE).mean() < 0.5:  # too short a scale to tell
            repeated = repeated[:0]
    expected, p = _expected_matches(patterns[repeated], codes), np.ones(len(counts))
    p[repeated] = np.where(expected < _RARE, poisson.sf(kept[repeated] - 2, expected), 1)
    return earlier >= np.where(benjamini_hochberg(p) < _LEVEL, 1, kept)[pattern]


def _is_keyed_both_ways(values: Floats) -> bool:
    if len(values) < FEWEST_ANSWERS:
        return False
    moments, pairs = pairwise_moments(values), np.triu_indices(values.shape[1], 1)
    correlations, n = np.nan_to_num(moments.pearson[pairs]), moments.n[pairs]
    beyond_chance = np.tanh(norm.ppf(_LEVEL / math.comb(values.shape[1], 2)) / np.sqrt((n - 3).clip(min=1)))
    return bool((correlations <= np.minimum(_OPPOSED, beyond_chance)).sum() >= _FEWEST_OPPOSED)


def _expected_matches(patterns: Integers, rows: Integers) -> Floats:
    """How many rows would equal each pattern by chance, judged by the nearest rows that do not.

    Among those the items are taken to be independent, which allows for correlations and floors alike.
    """
    some = thinned(rows, _MOST_COMPARED).astype(np.int32)
    expected = np.zeros(len(patterns))
    for place, pattern in enumerate(patterns):
        same = some[:, pattern != _GAP] == pattern[pattern != _GAP]
        misses = same.shape[1] - same.sum(axis=1)
        if len(others := misses[misses > 0]):
            near = same[(misses > 0) & (misses <= np.sort(others)[:_NEIGHBOURS].max())]
            shares = (near.sum(axis=0) + 0.5) / (len(near) + 1)
            expected[place] = len(near) * len(rows) / len(some) * shares.prod()
    return expected
