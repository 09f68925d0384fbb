"""Network loadings: how strongly each item is tied to each factor (Christensen and colleagues, 2025)."""

from collections.abc import Collection
from typing import Literal, get_args

import numpy as np
import pandas as pd

from psyloom.arrays import Flags, Floats
from psyloom.errors import check_choice
from psyloom.psychometrics.sample.screening import key_signs

Formula = Literal["revised", "original"]


def network_loadings(
    network: pd.DataFrame,
    factors: pd.Series,
    *,
    reverse: Collection[str] | None = None,
    formula: Formula = "revised",
    standardised: bool = True,
) -> pd.DataFrame:
    """Say how strongly each item is tied to each factor, in a table of items by factors.

    Parameters
    ----------
    network
        The edge weights, item by item, such as `EGA.network`.
    factors
        Each item's factor. It is missing for an item in none.
    reverse
        The reverse-keyed items, which set the way that each factor points. By default they are found from
        the network.
    formula
        "revised" (Christensen and colleagues, 2025), or "original", which gives magnitudes and was EGAnet's
        default up to version 2.0.6.
    standardised
        Whether to scale each factor's loadings by their total.

    Examples
    --------
    >>> from psyloom.psychometrics import ega, network_loadings
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> fit = ega(responses)
    >>> network_loadings(fit.network, fit.factors).shape
    (24, 4)
    """
    check_choice("formula", formula, get_args(Formula))
    labels = sorted(factors.dropna().unique())
    members = membership_matrix(factors.reindex(network.index), labels)
    weights = network.to_numpy()
    if formula == "revised":
        signs = None if reverse is None else key_signs(network.index, reverse)
        loadings = revised_loadings(weights, members, standardised=standardised, signs=signs)
    else:
        loadings = np.abs(weights) @ members
        if standardised:
            loadings /= np.sqrt(np.maximum(loadings.sum(axis=0), 1e-300))
    return pd.DataFrame(loadings, index=network.index.rename("item"), columns=pd.Index(labels, name="factor"))


def membership_matrix(factors: pd.Series, labels: list[object]) -> Flags:
    members = [(factors == label).fillna(False).to_numpy(dtype=bool) for label in labels]
    return np.array(members, dtype=bool).reshape(len(labels), len(factors)).T


def revised_loadings(
    weights: Floats, members: Flags, *, standardised: bool = True, signs: Floats | None = None
) -> Floats:
    """Fixed `signs` keep a factor pointing one way when several networks are compared."""
    signs = _item_signs(weights, members) if signs is None else signs
    sizes = members.sum(axis=0)
    loadings = (weights * signs) @ members * np.where(members, sizes / np.maximum(sizes - 1, 1), 1)
    if not standardised:
        return loadings
    totals = (np.abs(loadings) * members).sum(axis=0)
    # A factor with no edge inside it has nothing to be standardised by.
    return loadings / np.where(totals > 0, totals, 1) ** (1 / np.log(2 * sizes))


def _item_signs(weights: Floats, members: Flags) -> Floats:
    """Reverse items one at a time until each agrees with the rest of its factor, as EGAnet does."""
    signs = np.ones(len(weights))
    for inside in members.T:
        block, own = weights[np.ix_(inside, inside)], np.ones(inside.sum())
        while (agreement := own * (block @ own)).min() < -1e-12:
            own[agreement.argmin()] *= -1
        signs[inside] = own if own.sum() >= 0 else -own
    return signs


def leading_signs(correlations: Floats, members: Flags) -> Floats:
    """By each factor's first component. Unlike `_item_signs`, they end alike however the items were coded."""
    signs = np.ones(len(correlations))
    for inside in members.T:
        own = np.where(np.linalg.eigh(correlations[np.ix_(inside, inside)])[1][:, -1] < 0, -1.0, 1.0)
        signs[inside] = own * np.sign(own.sum() or own[0])
    return signs
