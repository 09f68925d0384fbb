"""Treat a group of items as a scale: which items are reverse-keyed, and how reliable their sum is."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.arrays import Floats
from psyloom.errors import DataError, FitError
from psyloom.psychometrics.factor.extraction import maximum_likelihood
from psyloom.psychometrics.sample.matrices import nearest_correlations, needs_repair, pairwise_moments
from psyloom.psychometrics.sample.screening import as_frame, key_signs
from psyloom.readers import Survey


class Reliability(NamedTuple):
    """How reliable the sum of a scale's items is.

    Attributes
    ----------
    alpha
        Cronbach's alpha, from the covariances.
    omega
        McDonald's omega total. It is NaN for two items, which cannot identify a factor, or if the model does
        not converge.

    Examples
    --------
    >>> from psyloom.psychometrics import reliability
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> scale = responses.filter(like="W")
    >>> alpha, omega = reliability(scale)
    """

    alpha: float
    omega: float


def keyed_loadings(correlations: pd.DataFrame, declared: pd.Series | None = None) -> pd.Series:
    """Each item's loading on the scale's first component. A negative one marks a reverse-keyed item.

    Data cannot say which end of a scale is the high one. It is the end that agrees with most of the
    `declared` keys (True for reversed), or else that of most items, or else that of the item whose name sorts
    first, which does not depend on the order of the columns.

    Parameters
    ----------
    correlations
        The correlations of one scale's items.
    declared
        For the items whose key is known, True if reversed.

    Examples
    --------
    >>> from psyloom.psychometrics import keyed_loadings
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> scale = responses.filter(like="W")
    >>> loadings = keyed_loadings(scale.corr())
    >>> reverse = list(loadings.index[loadings < 0])
    """
    values, vectors = np.linalg.eigh(correlations.to_numpy())
    loadings = pd.Series(vectors[:, -1] * np.sqrt(values[-1]), index=correlations.index)
    signs = np.sign(loadings)
    known = pd.Series(dtype=bool) if declared is None else declared.reindex(loadings.index).dropna()
    agreement = (signs[known.index] * np.where(known.astype(bool), -1, 1)).sum()
    return loadings * np.sign(agreement or signs.sum() or signs[min(signs.index, key=str)])


def item_rest(correlations: pd.DataFrame, signs: Floats) -> pd.Series:
    """Each item's correlation with the sum of the others, after all were multiplied by `signs`."""
    matrix = correlations.to_numpy()
    with_rest = signs * (matrix @ signs) - 1
    rest_variance = np.maximum(signs @ matrix @ signs - 2 * with_rest - 1, 1e-9)
    return pd.Series(with_rest / np.sqrt(rest_variance), index=correlations.index)


def reliability(responses: pd.DataFrame | Survey, *, reverse: Collection[str] = ()) -> Reliability:
    """Compute Cronbach's alpha (raw) and McDonald's omega total of one scale.

    Both use pairwise deletion. Omega comes from one maximum-likelihood factor of the Pearson correlations.

    Parameters
    ----------
    responses
        One row for each person and one numeric column for each of the scale's items, or a `Survey`.
    reverse
        The items to flip first. The keys that a `Survey` declares are not applied unless listed here.

    Examples
    --------
    >>> from psyloom.psychometrics import keyed_loadings, reliability
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> scale = responses.filter(like="W")
    >>> loadings = keyed_loadings(scale.corr())
    >>> reliability(scale, reverse=list(loadings.index[loadings < 0])).alpha > 0.7
    True
    """
    responses = as_frame(responses)
    signs = key_signs(responses.columns, reverse)
    items = responses.shape[1]
    moments = pairwise_moments(responses.to_numpy(dtype=float, na_value=np.nan))
    if items < 2 or np.isnan(moments.pearson).any():
        raise DataError("Reliability needs two or more items that vary among the people who answered them.")
    flip = np.outer(signs, signs)
    covariance = moments.covariance * flip
    alpha = items / (items - 1) * (1 - np.trace(covariance) / covariance.sum())
    return Reliability(float(alpha), _omega(moments.pearson * flip))


def _omega(correlations: Floats) -> float:
    if len(correlations) < 3:
        return float("nan")
    if needs_repair(correlations):
        correlations = nearest_correlations(correlations)
    try:
        loadings, uniqueness = maximum_likelihood(correlations, 1)
    except FitError:
        return float("nan")
    common = loadings.sum() ** 2
    return float(common / (common + uniqueness.sum()))
