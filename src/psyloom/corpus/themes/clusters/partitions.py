"""k-means without random starts, so that the same posts always give the same clusters."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances

from psyloom.corpus.themes.hierarchy import Labels

Points = NDArray[np.float32]

FEWEST_IN_A_THEME = 5

_MOST_IN_A_TREE = 2_500  # a tree needs every pair of posts


def partitions(points: Points, ks: Sequence[int]) -> dict[int, KMeans]:
    """A fit for each k. It starts from Ward's tree or the average-linkage one, whichever ends more distinct.

    From Ward's alone, k-means would rather cut a large theme in two than part two small ones.
    """
    step = -(-len(points) // _MOST_IN_A_TREE)
    some = points[::step]
    distances = euclidean_distances(some)
    trees = [linkage(squareform(distances, checks=False), method) for method in ("ward", "average")]

    def fit(tree: NDArray[np.float64], k: int) -> KMeans:
        branches = fcluster(tree, k, "maxclust")
        start = np.array([some[branches == branch].mean(axis=0) for branch in np.unique(branches)])
        return KMeans(len(start), init=start, n_init=1).fit(points)

    def merit(fitted: KMeans) -> tuple[int, bool, float]:
        is_large = bool(np.bincount(fitted.labels_).min() >= FEWEST_IN_A_THEME)
        return fitted.n_clusters, is_large, _silhouette(distances, fitted.labels_[::step])

    return {k: max((fit(tree, k) for tree in trees), key=merit) for k in ks}


def _silhouette(distances: Points, labels: Labels) -> float:
    """scikit-learn's, as one product of matrices. It is needed hundreds of times."""
    members = labels[:, None] == np.unique(labels)
    others = members.sum(axis=0) - members
    means = distances @ members.astype(distances.dtype) / np.maximum(others, 1)
    own, nearest = means[members], np.where(members, means.max(), means).min(axis=1)
    widths = (nearest - own) / np.maximum(np.maximum(own, nearest), 1e-9)
    return float(widths[others[members] > 0].sum() / len(labels))
