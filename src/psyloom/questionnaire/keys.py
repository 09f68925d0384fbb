"""Decide which items of a factor are reversed, from the declared keys and from the data."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.psychometrics import keyed_loadings

# An item must oppose the rest of its factor by this many standard errors. Flipping every item that
# happens to be negative would raise the alpha of pure noise.
_CLEAR_Z = 2.0


class Keys(NamedTuple):
    reversed: pd.Series  # by item
    loadings: pd.Series
    turned: list[str]  # subscales that run against the factor as a whole
    disputed: list[str]  # items whose declared key the data contradict


def find_keys(
    correlations: pd.DataFrame, n: float, items: pd.DataFrame, orientation: pd.Series | None
) -> Keys:
    """`items` has the factor's declared reverse and subscale. `orientation` stands in for absent keys.

    Declared keys hold within their subscale. A factor may join subscales that point opposite ways, such as
    anxiety and calm, so a whole subscale may be turned round.
    """
    declared, subscales = items["reverse"], items["subscale"].fillna("")
    loadings = keyed_loadings(correlations, declared if declared.notna().any() else orientation)
    signs, matrix = np.sign(loadings).to_numpy(), correlations.to_numpy()
    with_rest = signs * (matrix @ signs) - 1
    rest_variance = np.maximum(signs @ matrix @ signs - 2 * with_rest - 1, 1e-9)
    is_clear = pd.Series(with_rest / np.sqrt(rest_variance) * np.sqrt(n) > _CLEAR_Z, index=items.index)
    found = (loadings < 0) & is_clear

    disagrees = (declared != (loadings < 0))[is_clear].dropna().astype(bool)
    shares = disagrees.groupby(subscales).mean()
    turned = [name for name in shares.index[shares > 0.5] if name and subscales.nunique() > 1]
    keys = (declared ^ subscales.isin(turned)).fillna(found).astype(bool)
    return Keys(keys, loadings, turned, list(items.index[(keys != (loadings < 0)) & is_clear]))
