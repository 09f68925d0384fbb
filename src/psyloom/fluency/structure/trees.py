"""A group's hierarchy of clusters, and how far two hierarchies agree."""

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

from psyloom.fluency.clusters import Matrix
from psyloom.fluency.scope import correlation
from psyloom.stats import permutation_p


def build_tree(centroids: Matrix, visited: NDArray[np.bool_]) -> Matrix:
    """Complete linkage, in SciPy's form. An unvisited cluster is twice the largest distance away.

    Parameters
    ----------
    centroids
        A row for each cluster.
    visited
        Whether the group visited each.

    Examples
    --------
    >>> from psyloom import fluency
    >>> import numpy as np
    >>> tree = fluency.build_tree(np.array([[0.0], [1.0], [5.0], [9.0]]), np.ones(4, dtype=bool))
    >>> tree[:, 2].tolist()
    [1.0, 4.0, 9.0]
    """
    distances = squareform(pdist(centroids))
    is_known = np.outer(visited, visited)
    distances[~is_known] = 2 * (distances[is_known].max(initial=0) or 1)
    return linkage(squareform(distances, checks=False), "complete")


def bakers_gamma(first: Matrix, second: Matrix) -> float:
    """The rank correlation, over pairs of leaves, of the level at which the pair joins in each tree.

    Joins at one height share a rank, so that the arbitrary order of unvisited clusters does not count.

    Parameters
    ----------
    first, second
        Trees of the same clusters, from `build_tree`.

    Examples
    --------
    >>> from psyloom import fluency
    >>> import numpy as np
    >>> tree = fluency.build_tree(np.array([[0.0], [1.0], [5.0], [9.0]]), np.ones(4, dtype=bool))
    >>> round(fluency.bakers_gamma(tree, tree), 6)
    1.0
    """
    return correlation(_levels(first), _levels(second))


def gamma_null(first: Matrix, second: Matrix, *, shuffles: int = 999, seed: int = 0) -> dict[str, float]:
    """The paper's null: gamma when one tree's leaves are shuffled. Its 95% range, and a one-sided p.

    Parameters
    ----------
    first, second
        Trees of the same clusters, from `build_tree`.
    shuffles
        How many permutations of the leaves.
    seed
        For those.

    Examples
    --------
    >>> from psyloom import fluency
    >>> import numpy as np
    >>> tree = fluency.build_tree(np.array([[0.0], [1.0], [5.0], [9.0]]), np.ones(4, dtype=bool))
    >>> null = fluency.gamma_null(tree, tree, shuffles=99)
    """
    gamma = bakers_gamma(first, second)
    if np.isnan(gamma) or not shuffles:
        return {"gamma": gamma} | dict.fromkeys(["null_mean", "null_low", "null_high", "p"], np.nan)
    fixed, moved = _levels(first), squareform(_levels(second))
    rows, columns = np.triu_indices(len(moved), 1)
    orders = np.random.default_rng(seed).permuted(np.tile(np.arange(len(moved)), (shuffles, 1)), axis=1)
    null = np.array([correlation(fixed, moved[order[rows], order[columns]]) for order in orders])
    low, high = np.quantile(null, [0.025, 0.975])
    p = float(permutation_p(gamma, null))
    return {"gamma": gamma, "null_mean": null.mean(), "null_low": low, "null_high": high, "p": p}


def _levels(tree: Matrix) -> Matrix:
    """The rank of the height at which each pair of leaves joins."""
    return rankdata(cophenet(tree))
