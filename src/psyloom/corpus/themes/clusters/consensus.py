"""Clusters of sentences that many runs of k-means agree on, each from its own start and sample of people."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from psyloom.corpus.themes.clusters.partitions import Points
from psyloom.corpus.themes.hierarchy import Division, Labels, unit

DIMENSIONS = 30
RESAMPLED = 0.8  # of the people, in each run

_SIZES, _RUNS_AT_ONCE = 4, 5
RUNS_A_ROUND = _SIZES * _RUNS_AT_ONCE
_STEPS, _POLISHING_STEPS = 8, 4


class Consensus:
    """The runs have from half to one and a half times `most` clusters, so one set serves each number."""

    def __init__(
        self, vectors: Points, people: Labels, most: int, rounds: int, generator: np.random.Generator
    ) -> None:
        sizes = np.bincount(people)
        # Nobody counts for more than two usual writers.
        self._weights = np.minimum(2 * np.median(sizes[sizes > 0]) / sizes[people], 1).astype(np.float32)
        self._mean = self._weights @ vectors / self._weights.sum()
        centred, width = unit(vectors - self._mean), vectors.shape[1]
        spread = centred * np.sqrt(self._weights)[:, None]
        self._axes = eigh(spread.T @ spread, subset_by_index=(max(width - DIMENSIONS, 0), width - 1))[1]
        self._points = unit(centred @ self._axes)
        runs = []
        for k in np.tile(np.geomspace(max(most / 2, 2), 1.5 * most, _SIZES).round().astype(int), rounds):
            weights = self._weights * (generator.random((_RUNS_AT_ONCE, len(sizes))) < RESAMPLED)[:, people]
            starts = np.argsort(-generator.random(weights.shape) * (weights > 0), axis=1)[:, :k]
            runs += list(_k_means(self._points, weights, self._points[starts], _STEPS))
        members = np.vstack(runs)
        self._members = members[members.any(axis=1)].astype(np.float32)  # every run's clusters by sentences
        clusters = unit(self._members * np.sqrt(self._weights))
        distances = np.sqrt(np.maximum(2 - 2 * clusters @ clusters.T, 0))
        self._tree = linkage(squareform(distances, checks=False), "ward")

    def division(self, k: int) -> Division:
        """At most `k` clusters of the sentences that the runs keep together."""
        branches = fcluster(self._tree, k, "maxclust")
        votes = (branches == np.unique(branches)[:, None]).astype(np.float32) @ self._members
        start = unit((votes == votes.max(axis=0)) * self._weights @ self._members.T)
        [members] = _k_means(self._members.T, self._weights[None], start[None], _POLISHING_STEPS)
        centres = unit(members[members.any(axis=1)] * self._weights @ self._points)
        directions = (centres @ self._axes.T).astype(float)
        return Division(directions, -directions @ self._mean)


def _k_means(points: Points, weights: Points, centres: Points, steps: int) -> np.ndarray:
    """By cosine, for several runs at once. It gives the members: runs by clusters by points."""
    runs, k, width = centres.shape
    for step in range(steps + 1):
        cosines = (centres.reshape(-1, width) @ points.T).reshape(runs, k, -1)
        members = cosines == cosines.max(axis=1, keepdims=True)
        if step < steps:
            centres = unit((members * weights[:, None]).reshape(runs * k, -1) @ points)
    return members & (members.cumsum(axis=1, dtype=np.int8) == 1)  # equal centres tie
