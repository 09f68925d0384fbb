"""Mantel's test of whether two similarity matrices of the same things agree."""

import numpy as np
from numpy.typing import NDArray

from psyloom.stats.significance import permutation_p


def mantel(
    first: NDArray[np.float64], second: NDArray[np.float64], *, permutations: int, seed: int
) -> tuple[float, float]:
    """The correlation over pairs, and its one-sided p. Pairs share things, so the things are shuffled."""
    off_diagonal = ~np.eye(len(first), dtype=bool)
    centred = [
        np.where(off_diagonal, matrix - matrix[off_diagonal].mean(), 0.0) for matrix in (first, second)
    ]
    scale = np.linalg.norm(centred[0]) * np.linalg.norm(centred[1])
    if scale < 1e-9:
        return float("nan"), float("nan")
    rng = np.random.default_rng(seed)
    orders = (rng.permutation(len(first)) for _ in range(permutations))
    shuffled = np.array([np.vdot(centred[0][order][:, order], centred[1]) for order in orders]) / scale
    observed = float(np.vdot(*centred) / scale)
    return observed, float(permutation_p(observed, shuffled))
