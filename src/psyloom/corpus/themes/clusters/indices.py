"""Indices of how well each number of clusters fits, and their vote."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.spatial.distance import squareform
from sklearn.metrics import davies_bouldin_score, euclidean_distances, silhouette_score

from psyloom.corpus.themes.hierarchy import Labels

INDICES = {
    "silhouette": "Silhouette",
    "point_biserial": "Point-biserial",
    "davies_bouldin": "Davies–Bouldin",
    "krzanowski_lai": "Krzanowski–Lai",
    "elbow": "Elbow",
    "agreement": "Agreement of halves",
}
REPRODUCIBLE = 0.9  # the agreement at which a solution may have that index's vote

_MOST_PAIRED = 3_000  # two indices need every pair of posts


def cluster_indices(points: NDArray[np.float32], solutions: Mapping[int, Labels], seed: int) -> pd.DataFrame:
    """A row for each k but the last, which serves as a neighbour. The k are consecutive, from 2."""
    ks = list(solutions)[:-1]
    within = pd.Series({1: _within(points, np.zeros(len(points), int))})
    within = pd.concat([within, pd.Series({k: _within(points, labels) for k, labels in solutions.items()})])
    fall = -(within * within.index.to_numpy() ** (2 / points.shape[1])).diff()
    paired = np.sort(np.random.default_rng(seed).permutation(len(points))[:_MOST_PAIRED])
    distances = euclidean_distances(points[paired])
    pairs = squareform(distances, checks=False)
    table = pd.DataFrame(index=pd.Index(ks, name="k"))
    for k in ks:
        labels = solutions[k][paired]
        is_apart = squareform(labels[:, None] != labels, checks=False)
        table.loc[k, "silhouette"] = silhouette_score(distances, labels, metric="precomputed")
        table.loc[k, "point_biserial"] = np.corrcoef(pairs, is_apart)[0, 1]
        table.loc[k, "davies_bouldin"] = davies_bouldin_score(points, solutions[k])
    table["krzanowski_lai"] = (fall / fall.shift(-1)).abs()
    # How far the curve of the sum of squares sags below the straight line between its ends.
    left = (within - within.iloc[-1]) / (within[1] - within.iloc[-1])
    table["elbow"] = np.linspace(1, 0, len(within)) - left
    table["within_ss"] = within
    return table.astype(float)


def vote(indices: pd.DataFrame) -> tuple[int, dict[str, int]]:
    """The k with most votes, and each index's choice. A tie goes to the k that the indices rank higher."""
    merits = indices[list(INDICES)].assign(davies_bouldin=-indices["davies_bouldin"])
    # Few clusters agree trivially, so this index votes for the most clusters that still do.
    merits["agreement"] = indices.index.to_series().where(indices["agreement"] >= REPRODUCIBLE)
    votes = {name: int(k) for name, k in merits.dropna(axis=1, how="all").idxmax().items()}
    counts = pd.Series(votes).value_counts()
    ranks = merits.rank(ascending=False, na_option="bottom").mean(axis=1)
    return int(ranks[sorted(counts.index[counts == counts.max()])].idxmin()), votes


def _within(points: NDArray[np.float32], labels: Labels) -> float:
    members = (points[labels == label].astype(float) for label in np.unique(labels))
    return float(sum(((group - group.mean(axis=0)) ** 2).sum() for group in members))
