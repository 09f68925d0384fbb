"""Nested cross-validation. A fold's penalties and weights are chosen by predicting the other folds."""

from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import nnls

from psyloom.arrays import Vectors
from psyloom.learning.text.ridge import Design, ridge_paths

FOLDS = 10

_CELLS_AT_ONCE = 300_000  # rows times training sets

Folds = NDArray[np.intp]  # for each row, from 0, and -1 for one without the outcome


class Tuned(NamedTuple):
    """One design, with its penalty chosen anew for each fold, and once more for all rows."""

    # Folds by rows, as distances from the training mean. Line f holds what a model without fold f says of
    # fold f, and what models without that fold and one more say of each other fold.
    nested: Vectors
    held_out: Vectors  # each row from the model that lacks only its fold, at the penalty for all rows
    duals: Vectors  # of the model of all rows


def stratified_folds(y: Vectors, units: NDArray[np.intp], seed: int) -> Folds:
    """Units with neighbouring outcomes are dealt to different folds, so that the folds' means are alike."""
    generator, means = np.random.default_rng(seed), pd.Series(y).groupby(units).mean().dropna()
    ranked = means.iloc[generator.permutation(len(means))].sort_values(kind="stable").index
    rounds = np.tile(np.arange(FOLDS), (-(-len(ranked) // FOLDS), 1))
    dealt = pd.Series(generator.permuted(rounds, axis=1).ravel()[: len(ranked)], ranked)
    return np.where(np.isnan(y), -1, dealt.reindex(units, fill_value=-1))


def tune(design: Design, y: Vectors, folds: Folds) -> Tuned:
    """The model that lacks two folds serves as an inner model of both."""
    pairs = [*combinations_with_replacement(range(FOLDS), 2), (FOLDS, FOLDS)]  # the last lacks nothing
    nested, size = None, max(_CELLS_AT_ONCE // len(y), 1)
    for start in range(0, len(pairs), size):
        some = pairs[start : start + size]
        trains = np.column_stack([(folds >= 0) & ~np.isin(folds, pair) for pair in some])
        paths = ridge_paths(design, y, trains)
        nested = np.zeros((len(paths.duals), FOLDS, len(y))) if nested is None else nested
        for place, pair in enumerate(some):
            for outer, inner in {pair, pair[::-1]} - {(FOLDS, FOLDS)}:
                nested[:, outer, folds == inner] = paths.predicted[:, folds == inner, place]
    assert nested is not None
    errors = [
        ((nested[:, fold, train] - (y[train] - y[train].mean())) ** 2).sum(axis=1)
        for fold, train in enumerate(training_rows(folds))
    ]
    known, outer_only = folds >= 0, nested[:, folds, np.arange(len(y))]
    best = ((outer_only[:, known] - (y[known] - y[known].mean())) ** 2).sum(axis=1).argmin()
    chosen = nested[np.argmin(errors, axis=1), np.arange(FOLDS)]
    return Tuned(chosen, outer_only[best], paths.duals[best, :, -1])


def training_rows(folds: Folds) -> list[NDArray[np.bool_]]:
    return [(folds >= 0) & (folds != fold) for fold in range(FOLDS)]


def stacking_weights(predictions: Vectors, y: Vectors) -> Vectors:
    """`predictions` are models by rows, and held out. A model that does not help gets 0."""
    return nnls(predictions.T, y - y.mean(), maxiter=100 * len(predictions))[0]
