"""The estimator of `corpus relate`, on numbers."""

import numpy as np
import pytest
from scipy.sparse import random_array
from sklearn.linear_model import Ridge

from psyloom.learning.text.accuracy import HeldOut, Rows, scores_of
from psyloom.learning.text.calibration import Link, Margins
from psyloom.learning.text.nesting import FOLDS, stratified_folds, tune
from psyloom.learning.text.ridge import PENALTIES, Design, ridge_paths


@pytest.fixture
def problem():
    rng = np.random.default_rng(0)
    dense = (rng.normal(size=(120, 30)) / np.sqrt(30)).astype(np.float32)
    sparse = random_array((120, 200), density=0.02, rng=rng, dtype=np.float32).tocsr()
    return Design([dense, sparse], [0.7, 0.3]), 4 * dense[:, 0] + rng.normal(size=120) + 10


def test_every_penalty_and_training_set_agrees_with_scikit_learn(problem):
    design, y = problem
    trains = np.arange(120)[:, None] % 4 != np.arange(3)
    X = np.hstack([design.blocks[0] * np.sqrt(0.7), design.blocks[1].toarray() * np.sqrt(0.3)])
    for penalty, found in zip(PENALTIES, ridge_paths(design, y, trains).predicted, strict=True):
        for train, own in zip(trains.T, found.T, strict=True):
            expected = Ridge(penalty).fit(X[train], y[train]).predict(X)
            np.testing.assert_allclose(own + y[train].mean(), expected, atol=0.01)


def test_a_folds_own_outcomes_have_no_part_in_its_predictions(problem):
    design, y = problem
    folds = stratified_folds(y, np.arange(120), 0)
    first, second = (tune(design, one, folds).nested for one in (y, np.where(folds == 3, -50 * y, y)))
    np.testing.assert_allclose(first[3], second[3], atol=1e-5)
    assert not np.allclose(first[4], second[4], atol=0.1)


def test_a_person_is_in_one_fold_and_a_row_without_outcome_in_none():
    people, y = np.repeat(np.arange(50), 3), np.random.default_rng(0).normal(size=150)
    y[0] = np.nan
    folds = stratified_folds(y, people, 0).reshape(50, 3)
    assert folds[0, 0] == -1
    assert (folds[1:] == folds[1:, :1]).all()
    assert np.bincount(folds[:, 1]).tolist() == [5] * FOLDS


def test_intervals_hold_nine_in_ten_near_the_floor_and_far_from_it():
    rng = np.random.default_rng(0)
    predicted = rng.uniform(1, 10, 6_000)
    y, gaps = predicted * rng.gamma(4, 1 / 4, 6_000), np.zeros(6_000)
    margins = Margins.fit(predicted[:1_000], gaps[:1_000], y[:1_000])
    low, high = margins(predicted, gaps, Link.fit(y, y, False))
    inside = ((low <= y) & (y <= high))[1_000:]
    for part in (predicted[1_000:] < 3, predicted[1_000:] > 8):
        assert inside[part].mean() == pytest.approx(0.9, abs=0.035)


def test_copies_of_a_persons_row_do_not_narrow_the_intervals():
    rng, people = np.random.default_rng(0), np.arange(100)
    y = rng.normal(size=100)
    predicted = y / 2 + rng.normal(size=100)
    rows = Rows(people, people, np.empty((100, 0)))
    once = scores_of(y, HeldOut(predicted), rows, False)
    copied = scores_of(y.repeat(5), HeldOut(predicted.repeat(5)), rows.only(people.repeat(5)), False)
    assert once["r"] == pytest.approx(np.corrcoef(y, predicted)[0, 1])
    assert once["rmse"] == pytest.approx(np.sqrt(np.mean((y - predicted) ** 2)))
    for key in ("r_low", "r_high", "rmse_low", "rmse_high"):
        assert copied[key] == pytest.approx(once[key])
