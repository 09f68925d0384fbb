"""Unique variable analysis (Christensen, Garrido and Golino, 2023): items that say the same thing."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from psyloom.arrays import strongest_pairs

REDUNDANT_OVERLAP = 0.25
NOTABLE_OVERLAP = 0.20


@dataclass(frozen=True)
class Redundancy:
    """The items that a unique variable analysis (UVA) finds redundant.

    Attributes
    ----------
    overlap
        The weighted topological overlap, item by item.
    pairs
        Every pair with an `overlap` from .20 up, whether it is `redundant`, and which to `remove`.
    remove
        The items that UVA would drop.

    Examples
    --------
    >>> from psyloom.psychometrics import ega, redundant_items
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> found = redundant_items(ega(responses).network)
    >>> shorter = responses.drop(columns=list(found.remove))
    """

    overlap: pd.DataFrame = field(repr=False)
    pairs: pd.DataFrame
    remove: tuple[str, ...]


def redundant_items(
    network: pd.DataFrame, *, cutoff: float = REDUNDANT_OVERLAP, dependent: pd.DataFrame | None = None
) -> Redundancy:
    """Find items that say the same thing, by unique variable analysis (UVA).

    Parameters
    ----------
    network
        The edge weights, item by item, such as `EGA.network`.
    cutoff
        The weighted topological overlap from which a pair is redundant.
    dependent
        Item by item, whether a pair correlates beyond its factor. Only those pairs are then redundant.
        Without it, high loadings alone can give such an overlap, as in EGAnet.

    Examples
    --------
    >>> from psyloom.psychometrics import ega, redundant_items
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> pairs = redundant_items(ega(responses).network, cutoff=0.2).pairs
    """
    weights, items = network.to_numpy(), network.index
    strength = np.abs(weights).sum(axis=0)
    overlap = (weights @ weights + weights) / (np.minimum.outer(strength, strength) + 1 - np.abs(weights))
    np.fill_diagonal(overlap, 0.0)
    size = np.abs(overlap)
    counted = size if dependent is None else size * dependent.loc[items, items].to_numpy()
    remove = items[sorted(_to_remove(counted, cutoff))]
    pairs = strongest_pairs(items, size, size >= min(cutoff, NOTABLE_OVERLAP), "overlap")
    pairs["redundant"] = (
        counted[items.get_indexer(pairs["item_a"]), items.get_indexer(pairs["item_b"])] >= cutoff
    )
    pairs["remove"] = [
        tuple(item for item in (pair.item_a, pair.item_b) if pair.redundant and item in remove)
        for pair in pairs.itertuples()
    ]
    return Redundancy(pd.DataFrame(overlap, index=items, columns=items), pairs, tuple(remove))


def _to_remove(size: np.ndarray, cutoff: float) -> set[int]:
    """Group each item with its redundant partners, the most entangled first, and keep one per group."""
    flagged = np.where(size >= cutoff, size, 0.0)
    removed: set[int] = set()
    for item in np.lexsort((-flagged.sum(axis=0), -np.count_nonzero(flagged, axis=0))).tolist():
        group = [item, *np.flatnonzero(flagged[item]).tolist()]
        if len(group) < 2:
            continue
        flagged[item] = flagged[:, item] = 0.0
        if len(group) == 2:  # the one that overlaps less with everything else
            kept = np.delete(size[group], group, axis=1).max(axis=1).argmin()
        else:
            kept = size[np.ix_(group, group)].sum(axis=1).argmax()
        removed |= set(group) - {group[kept]}
    return removed
