"""Common factors for a given grouping of the items, by the multiple-group method. It cannot fail to fit."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.psychometrics.factor.reliability import keyed_loadings
from psyloom.psychometrics.sample.matrices import standardise
from psyloom.psychometrics.sample.screening import key_signs

_HIGHEST_COMMUNALITY = 0.95
_MOST_STEPS = 200


class CommonFactors(NamedTuple):
    """All are of the items after reversing."""

    # An estimate beyond 1 is left empty. It comes from other items that hardly correlate.
    structure: pd.DataFrame  # items by factors: their correlations, with each item left out of its own factor
    correlations: pd.DataFrame  # of the factors
    implied: pd.DataFrame  # the items' correlations, with the communalities on the diagonal
    residuals: pd.DataFrame  # observed less implied, with 0 on the diagonal


def found_signs(correlations: pd.DataFrame, factors: pd.Series) -> pd.Series:
    """For each item in a factor, -1 if it runs against that factor's first component, and else 1."""
    members = factors.dropna().groupby(factors).groups.values()
    return np.sign(pd.concat([keyed_loadings(correlations.loc[own, own]) for own in members]))


def common_factors(
    correlations: pd.DataFrame, factors: pd.Series, reverse: Collection[str] = ()
) -> CommonFactors:
    """A factor is the common part of its items' sum. Every item may load on all. One alone has none."""
    items = correlations.index
    own = factors.reindex(items)
    members = pd.get_dummies(own.where(own.duplicated(keep=False)), dtype=float)
    weights, signs = members.to_numpy(), key_signs(items, reverse)
    common = correlations.to_numpy() * np.outer(signs, signs) - np.eye(len(items))
    communalities = np.abs(common).max(axis=0)
    for _ in range(_MOST_STEPS):
        np.fill_diagonal(common, communalities)
        with_sums = common @ weights
        of_sums = weights.T @ with_sums
        slopes = with_sums @ np.linalg.pinv(of_sums, hermitian=True)
        communalities = (slopes * with_sums).sum(axis=1).clip(0, _HIGHEST_COMMUNALITY)
        if np.abs(communalities - common.diagonal()).max() < 1e-6:
            break
    implied = slopes @ with_sums.T
    np.fill_diagonal(implied, common.diagonal())
    with_rest = with_sums - weights * common.diagonal()[:, None]
    of_rest = of_sums.diagonal() - weights * (with_sums + with_rest)
    structure = with_rest / np.sqrt(np.where(of_rest > 0, of_rest, np.nan))
    np.fill_diagonal(of_sums, np.maximum(of_sums.diagonal(), 1e-9))
    return CommonFactors(
        pd.DataFrame(np.where(np.abs(structure) < 1, structure, np.nan), items, members.columns),
        pd.DataFrame(standardise(of_sums).clip(-1, 1), members.columns, members.columns),
        pd.DataFrame(implied, items, items),
        pd.DataFrame(common - implied, items, items),
    )
