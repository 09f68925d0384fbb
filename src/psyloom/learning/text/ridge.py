"""Ridge regression for many training sets and penalties at once, in time that grows with the data."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from psyloom.arrays import Vectors

PENALTIES = 0.25 * 2.5 ** np.arange(10)  # for features whose variances sum to 1

_TOLERANCE = 1e-3  # of the residual. It moves a prediction by far less than the choice of a penalty does
_MOST_STEPS = 100


class Design(NamedTuple):
    """Blocks of columns, dense or sparse, for the same rows. Each has a weight, as a share of variance."""

    blocks: Sequence[Any]
    weights: Sequence[float]

    def coefficients(self, duals: Vectors) -> list[Any]:
        return [weight * (block.T @ duals) for block, weight in zip(self.blocks, self.weights, strict=True)]

    def kernel(self, duals: Vectors) -> Vectors:
        """X X' times `duals`, without the square matrix."""
        own = self.coefficients(duals.astype(np.float32))
        return np.sum([block @ part for block, part in zip(self.blocks, own, strict=True)], 0, dtype=float)


class Paths(NamedTuple):
    """Both are penalties by rows by training sets."""

    duals: Vectors  # 0 outside the training set
    predicted: Vectors  # for every row, less the training set's mean


def ridge_paths(design: Design, y: Vectors, trains: NDArray[np.bool_]) -> Paths:
    """`trains` is rows by training sets. Each model has an intercept that is not penalised.

    Conjugate gradients for the smallest penalty pass through the solutions for all larger ones.
    """
    shares = trains / trains.sum(axis=0)

    def centred(values: Vectors) -> Vectors:
        return values - (values * shares).sum(axis=0)

    def product(values: Vectors) -> Vectors:
        return trains * centred(design.kernel(values)) + PENALTIES[0] * values

    residual = trains * centred(np.nan_to_num(y)[:, None])
    shifts, ones = (PENALTIES - PENALTIES[0])[:, None], np.ones((len(PENALTIES), trains.shape[1]))
    duals, directions = np.zeros((len(PENALTIES), *trains.shape)), np.repeat(residual[None], len(shifts), 0)
    squares = (residual**2).sum(axis=0)
    enough, scale, ratio, step, turn = _TOLERANCE**2 * squares, ones, ones, ones[0], 0 * ones[0]
    for _ in range(_MOST_STEPS):
        if not (is_open := squares > enough).any():
            break
        image, last_step = product(directions[0]), step
        step = np.divide(squares, (directions[0] * image).sum(axis=0), out=ones[0].copy(), where=is_open)
        ratio = last_step / (step * turn * (1 - ratio) + last_step * (1 + shifts * step))
        # A larger penalty is settled sooner.
        busy = int(((scale**2 * squares > enough) & is_open).any(axis=1).sum())
        duals[:busy] += (is_open * step * ratio)[:busy, None] * directions[:busy]
        residual -= is_open * step * image
        before, squares, scale = squares, (residual**2).sum(axis=0), scale * ratio
        turn = np.divide(squares, before, out=0 * ones[0], where=is_open)
        directions[:busy] *= (turn * ratio**2)[:busy, None]
        directions[:busy] += scale[:busy, None] * residual
    return Paths(duals, np.array([centred(design.kernel(own)) for own in duals]))
