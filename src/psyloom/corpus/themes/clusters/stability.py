"""How far a theme is found again by two halves of the people, which share nobody."""

import numpy as np

from psyloom.arrays import Vectors
from psyloom.corpus.themes.hierarchy import Labels

STABLE = 0.5  # from here, two findings of a theme have more in common than not


def overlaps(first: Labels, second: Labels, count: int = 0) -> Vectors:
    """Jaccard's, between each label of the first, or each of `count`, and each of the second."""
    shape = max(first.max() + 1, count), second.max() + 1
    shared = np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)
    return shared / np.maximum(shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared, 1)


def beyond_chance(first: Labels, second: Labels) -> Vectors:
    """Each cluster's best overlap, from 0 for clusters of these sizes at random to 1."""
    ours, theirs = np.bincount(first)[:, None] / len(first), np.bincount(second) / len(second)
    chance = ours * theirs / np.maximum(ours + theirs - ours * theirs, 1e-9)
    return ((overlaps(first, second) - chance) / np.maximum(1 - chance, 1e-9)).max(axis=1)


def found_twice(labels: Labels, first: Labels, second: Labels, count: int) -> Vectors:
    """For each theme, the overlap between its best matches in the two halves.

    A half shares people with the whole, so its overlap with the theme itself would flatter. That only caps
    the answer, for a theme that the halves both miss.
    """
    ours, theirs = (overlaps(labels, half, count) for half in (first, second))
    between = overlaps(first, second)[ours.argmax(axis=1), theirs.argmax(axis=1)]
    return np.minimum(between, (ours.max(axis=1) + theirs.max(axis=1)) / 2)
