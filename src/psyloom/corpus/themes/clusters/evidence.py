"""What a division of posts must show before its clusters are called themes. k-means divides anything."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from psyloom.arrays import Vectors
from psyloom.corpus.posts.writers import FEWEST_FOR_AN_INTERVAL
from psyloom.corpus.themes.clusters.partitions import FEWEST_IN_A_THEME, Points, partitions
from psyloom.corpus.themes.clusters.stability import overlaps
from psyloom.corpus.themes.hierarchy import Labels
from psyloom.stats.significance import is_close_call

RECURRING = 0.7  # the agreement between halves of the people, and each cluster's overlap with theirs
APART = 5.0  # in SDs. Cutting one bell-shaped cloud in two gives 2.7, and a flat one 3.5.

_RELATED = 0.3  # the cosine that themes with a gap between them may have, as work and study do


class Recurrence(NamedTuple):
    """How well halves of the people give a division again."""

    draws: Vectors  # a row for each halving: the adjusted Rand index, then each cluster's Jaccard overlap

    @property
    def agreement(self) -> float:
        return float(self.draws[:, 0].mean())

    @property
    def steadiness(self) -> Vectors:
        return self.draws[:, 1:].mean(axis=0)

    def reaches(self, level: float = RECURRING) -> bool:
        return bool((self.draws.mean(axis=0) >= level).all())

    @property
    def is_borderline(self) -> bool:
        """Whether other halvings could put it on the other side of `RECURRING`."""
        return is_close_call(self.draws - RECURRING)


def numbered_people(people: ArrayLike) -> Labels:
    """From 0. A few writers cannot be halved, so their posts stand alone, and describe no one else."""
    distinct, numbers = np.unique(people, return_inverse=True)
    return numbers if len(distinct) >= FEWEST_FOR_AN_INTERVAL else np.arange(len(numbers))


def halving(
    points: Points, people: Labels, divisions: Mapping[int, Labels], generator: np.random.Generator
) -> dict[int, Vectors]:
    """For each division, a row of `Recurrence.draws`. Each half's centres label all the posts."""
    is_first = generator.permutation(people.max() + 1)[people] % 2 == 0
    halves = [partitions(points[half], list(divisions)) for half in (is_first, ~is_first)]
    rows = {}
    for k, labels in divisions.items():
        found = [half[k].predict(points) for half in halves]
        best = np.mean([overlaps(labels, one)[np.unique(labels)].max(axis=1) for one in found], axis=0)
        rows[k] = np.array([adjusted_rand_score(*found), *best])
    return rows


def too_small(labels: Labels, people: Labels, n_people: int | None = None) -> list[int]:
    """The clusters that have too few posts or people. In a study of under ten people, half of them do."""
    needed = min(FEWEST_IN_A_THEME, ((n_people or people.max() + 1) + 1) // 2)
    members = {int(label): people[labels == label] for label in np.unique(labels)}
    return [label for label, own in members.items() if len(own) < FEWEST_IN_A_THEME or len(set(own)) < needed]


def are_unlike(vectors: Vectors, labels: Labels, *, has_last_gap: bool) -> bool:
    """Whether no two clusters are parts of one theme, which are more alike than two posts at random.

    Beside one large theme all small ones look alike, so it is also enough that the centres are evenly spread:
    seen from their middle, k centres at equal distances have a cosine of -1 / (k - 1). `has_last_gap` says
    that these clusters are apart and one more would not be, so that they may be a little alike.
    """
    centres = np.array([vectors[labels == label].mean(axis=0) for label in np.unique(labels)])
    allowed = _RELATED if has_last_gap else 0

    def closest(middle: Vectors) -> float:
        directions = normalize(centres - middle)
        return float((directions @ directions.T)[np.triu_indices(len(centres), 1)].max())

    return closest(vectors.mean(axis=0)) <= allowed or closest(centres.mean(axis=0)) <= -0.5 / (
        len(centres) - 1
    )


def are_apart(points: Points, labels: Labels) -> bool:
    """Whether there is a gap between every two clusters, on the line through their centres."""

    def places(own: Points, other: Points) -> Vectors:
        # With its own post in it, a centre would make any small cluster look apart.
        centres, far = (own.sum(axis=0) - own) / max(len(own) - 1, 1), other.mean(axis=0)
        return ((own - (centres + far) / 2) * normalize(centres - far)).sum(axis=1)

    clusters = [points[labels == label] for label in np.unique(labels)]
    pairs = ((places(first, second), places(second, first)) for first, second in combinations(clusters, 2))
    return all(a.mean() + b.mean() >= APART * np.sqrt((a.var() + b.var()) / 2) for a, b in pairs)
