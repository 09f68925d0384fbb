"""The differences between two groups' trees and chains, in every clustering."""

import numpy as np
from numpy.typing import NDArray

from psyloom.psychometrics.kernels.compiling import kernel

Matrix = NDArray[np.float64]
Singles = NDArray[np.float32]
Numbers = NDArray[np.intp]


@kernel()
def solve_chain(counts: Matrix, teleportation: float) -> tuple[Matrix, Matrix, Matrix]:
    """The transitions, the steady state and the passage times."""
    size = len(counts)
    transitions, system = np.empty((size, size)), np.empty((size, size))
    for i in range(size):
        total = counts[i].sum()
        for j in range(size):
            share = counts[i, j] / total if total else 1 / size
            transitions[i, j] = (1 - teleportation) * share + teleportation / size
            system[i, j] = (i == j) - transitions[i, j] + 1
    # This inverse differs from the fundamental matrix only by a constant in each column.
    inverse = np.linalg.inv(system)
    steady, passage = inverse.sum(axis=0), system
    for i in range(size):
        for j in range(size):
            passage[i, j] = (inverse[j, j] - inverse[i, j]) / steady[j]
    return transitions, steady, passage


@kernel(fastmath=True)
def cluster_sums(said: Matrix, run: Numbers, points: Singles, size: int) -> Singles:
    sums = np.zeros((size, points.shape[1]), np.float32)
    for word in range(len(said)):
        if said[word]:
            weight, cluster = np.float32(said[word]), np.uint64(run[word])
            for axis in range(points.shape[1]):
                sums[cluster, axis] += weight * points[word, axis]
    return sums


@kernel(fastmath=True)
def _gaps(sums: Singles, counts: Matrix, visits: Matrix) -> Matrix:
    """Squared distances between centroids, since only their order counts. Unvisited ones are furthest."""
    size = len(visits)
    gaps = np.full((size, size), 16.0)
    for i in range(size):
        for j in range(i):
            if visits[i] and visits[j]:
                one, other, gap = np.float32(1 / counts[i]), np.float32(1 / counts[j]), np.float32(0)
                for axis in range(sums.shape[1]):
                    step = sums[i, axis] * one - sums[j, axis] * other
                    gap += step * step
                gaps[i, j] = gaps[j, i] = gap
    return gaps


@kernel()
def _levels(gaps: Matrix) -> Matrix:
    """For each pair of leaves, the centred rank of the height at which complete linkage joins it."""
    size = len(gaps)
    branch, heights, joined = np.arange(size), np.empty(size - 1), np.zeros(size - 1)
    step_of = np.empty(size * (size - 1) // 2, np.intp)
    for step in range(size - 1):
        heights[step], a, b = np.inf, 0, 0
        for i in range(size):
            if branch[i] == i:
                for j in range(i):
                    if gaps[i, j] < heights[step]:
                        heights[step], a, b = gaps[i, j], j, i
        for i in range(size):
            if branch[i] == a:
                for j in range(size):
                    if branch[j] == b:
                        step_of[max(i, j) * (max(i, j) - 1) // 2 + min(i, j)] = step
                        joined[step] += 1
        for i in range(size):
            branch[i] = a if branch[i] == b else branch[i]
            gaps[a, i] = gaps[i, a] = max(gaps[a, i], gaps[b, i])
            gaps[b, i] = gaps[i, b] = np.inf
    ranks = np.zeros(size - 1)
    for step in range(size - 1):
        for other in range(size - 1):
            ranks[step] += joined[other] * np.sign(heights[step] - heights[other])
    return ranks[step_of]


@kernel()
def _chi_square(first: Matrix, second: Matrix) -> float:
    total = 0.0
    for i in range(len(first)):
        a, b = first[i].sum(), second[i].sum()
        for j in range(len(first)):
            both = first[i, j] + second[i, j]
            if a * b * both > 0:
                total += (first[i, j] * b - second[i, j] * a) ** 2 / (a * b * both)
    return total


@kernel()
def _chain_gaps(moves: Matrix, visits: Matrix, teleportation: float) -> tuple[float, float]:
    """The distances between the steady states and between the passage times, over common states."""
    size = visits.shape[1]
    steady, passage = np.zeros(size), np.zeros((size, size))
    for group, sign in enumerate((1, -1)):
        states = np.flatnonzero(visits[group])
        counts = np.empty((len(states), len(states)))
        for i, start in enumerate(states):
            for j, end in enumerate(states):
                counts[i, j] = moves[group, start, end]
        _, shares, times = solve_chain(counts, teleportation)
        for i, start in enumerate(states):
            if visits[1 - group, start]:
                steady[start] += sign * shares[i]
                for j, end in enumerate(states):
                    passage[start, end] += sign * times[i, j] * (visits[1 - group, end] > 0)
    if np.count_nonzero(visits[0] * visits[1]) < 2:
        return np.nan, np.nan
    return np.sqrt((steady**2).sum()), np.sqrt((passage**2).sum())


@kernel()
def differences(
    said: Matrix,
    moved: Matrix,
    steps: Numbers,
    runs: Numbers,
    points: Singles,
    totals: Singles,
    are_shared: bool,
    teleportation: float,
) -> Matrix:
    """For each run: 1 - gamma, the chi-square of the moves out of each cluster, and the chains' distances.

    `said` and `moved` count words and `steps` between words, with a row for each group. `totals` are each
    run's `cluster_sums` over both groups, or with shared centroids over every word once.
    """
    found = np.empty((len(runs), 4))
    for place, run in enumerate(runs):
        size = run.max() + 1
        visits, moves, members = np.zeros((2, size)), np.zeros((2, size, size)), np.zeros(size)
        for word, cluster in enumerate(run):
            members[cluster] += 1
            for group in range(2):
                visits[group, cluster] += said[group, word]
        for step in range(len(steps)):
            start, end = np.uint64(run[np.uint64(steps[step, 0])]), np.uint64(run[np.uint64(steps[step, 1])])
            for group in range(2):
                moves[group, start, end] += moved[group, step]
        total = totals[place, :size]
        if are_shared:
            a, b = _gaps(total, members, visits[0]), _gaps(total, members, visits[1])
        else:
            own = cluster_sums(said[0], run, points, size)
            a, b = _gaps(own, visits[0], visits[0]), _gaps(total - own, visits[1], visits[1])
        first, second = _levels(a), _levels(b)
        found[place, 0] = 1 - (first * second).sum() / np.sqrt((first**2).sum() * (second**2).sum())
        found[place, 1] = _chi_square(moves[0], moves[1])
        found[place, 2], found[place, 3] = _chain_gaps(moves, visits, teleportation)
    return found
