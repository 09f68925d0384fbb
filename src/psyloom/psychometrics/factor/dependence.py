"""Local dependence: whether two items correlate beyond what their factor explains."""

import math

import numpy as np
import pandas as pd
from scipy.stats import norm

from psyloom.arrays import Floats
from psyloom.psychometrics.sample.matrices import pairwise_moments

LEAST_RESIDUAL = 0.2

_LEVEL = 0.01
_FEWEST_OTHERS = 2
_HIGHEST_COMMUNALITY = 0.98
_KINDS = {"residual": float, "p": float, "dependent": bool}


def local_dependence(
    pairs: pd.DataFrame, responses: pd.DataFrame, correlations: pd.DataFrame, factors: pd.Series
) -> pd.DataFrame:
    """For each of `pairs`, its `residual` correlation, its one-sided `p`, and whether it is `dependent`.

    What the factor explains is judged from its other items, since a model of all would bend to fit the pair.
    So the residual is empty where there are not two others. Items in no factor count as one group.
    """
    if pairs.empty:  # which spares a pass over the answers
        return pd.DataFrame(columns=list(_KINDS), index=pairs.index).astype(_KINDS)
    groups, lines = factors.fillna(0), []
    level = _LEVEL / math.comb(len(factors), 2)  # the pairs were picked from all for their overlap
    values = responses.to_numpy(float).T
    pearson = pairwise_moments(values.T).pearson
    standard = values - np.nanmean(values, axis=1, keepdims=True)
    standard /= np.nanstd(values, axis=1, ddof=1, keepdims=True)
    for pair in pairs[["item_a", "item_b"]].to_numpy().tolist():
        others = [
            own.drop(pair, errors="ignore")
            for own in (groups.index[groups == one] for one in groups[pair].unique())
        ]
        others = [own for own in others if len(own) >= _FEWEST_OTHERS]
        if not others:
            lines.append((np.nan, np.nan, False))
            continue
        order = [*pair, *(item for own in others for item in own)]
        sizes, matrix = [len(own) for own in others], correlations.loc[order, order].to_numpy()
        residual, sign, at = (
            _residual(matrix, sizes)[0],
            np.sign(matrix[0, 1]),
            responses.columns.get_indexer(order),
        )
        p = norm.sf(_z(standard[at].T, pearson[np.ix_(at, at)], sizes) * sign)
        lines.append((residual, p, residual * sign >= LEAST_RESIDUAL and p < level))
    return pd.DataFrame(lines, pairs.index, list(_KINDS)).astype(_KINDS)


def _residual(matrix: Floats, sizes: list[int]) -> tuple[float, Floats]:
    """The pair comes first. Also gives its regression on the factors, as weights of the other items."""
    others, ends = matrix[2:, 2:], np.cumsum(sizes)
    weights, common = np.zeros((len(others), len(sizes))), others.copy()
    for factor, own in enumerate(map(slice, ends - sizes, ends)):
        signs = np.sign(np.linalg.eigh(others[own, own])[1][:, -1])
        weights[own, factor] = signs / len(signs)
        np.fill_diagonal(common[own, own], _communalities(others[own, own] * np.outer(signs, signs)))
    with_factors = matrix[:2, 2:] @ weights
    slopes = with_factors @ np.linalg.pinv(weights.T @ common @ weights)
    implied = slopes @ with_factors.T
    unique = 1 - implied.diagonal().clip(0, _HIGHEST_COMMUNALITY)
    return float(np.clip((matrix[0, 1] - implied[0, 1]) / np.sqrt(unique.prod()), -1, 1)), slopes @ weights.T


def _communalities(block: Floats) -> Floats:
    """Spearman's, from the triads. Two items are taken to load alike."""
    off = block - np.eye(len(block))
    if len(block) == 2:
        return np.abs(off).sum(axis=0)
    sums = off.sum(axis=0)
    rest = np.maximum(off.sum() - 2 * sums, 1e-9)
    return ((sums**2 - (off**2).sum(axis=0)) / rest).clip(0, _HIGHEST_COMMUNALITY)


def _z(standard: Floats, matrix: Floats, sizes: list[int]) -> float:
    """Of the residual of the Pearson correlations, with a standard error that allows for floors."""
    _, weights = _residual(matrix, sizes)
    left = standard[:, :2] - np.nan_to_num(standard[:, 2:]) @ weights.T
    left = left[~np.isnan(left).any(axis=1)]
    return float((matrix[0, 1] - weights[0] @ matrix[2:, 1]) * np.sqrt(len(left)) / left.prod(axis=1).std())
