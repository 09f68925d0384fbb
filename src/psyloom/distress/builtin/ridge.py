"""Predict questionnaire totals from any mix of word lists and texts, and cross-validate the model."""

from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold

from psyloom.arrays import Vectors
from psyloom.distress.builtin.features import FOR_SCALES, TEXT
from psyloom.learning import grouped_folds

COVERAGE = 0.9
MOST_PROMPTS = 2  # of each kind; further ones improve a score, but its interval stays that of two

_PENALTIES = np.array([0.5, 1, 2, 4, 8])
_PEOPLE_FOR_LESSONS = (100, 25)  # the opposites and the passages weigh as much as this many people
_INNER_FOLDS = 10
_NARROWEST_SPREAD = 0.5  # in points

# Which answers are used: the two lists, then the two texts.
MIXES = {
    "both word lists": (1, 1, 0, 0),
    "words on depression": (1, 0, 0, 0),
    "words on worry": (0, 1, 0, 0),
    "both texts": (0, 0, 1, 1),
    "text on depression": (0, 0, 1, 0),
    "text on worry": (0, 0, 0, 1),
    "all four": (1, 1, 1, 1),
}


class Lessons(NamedTuple):
    """The features of model-written texts, which teach what real answers hold too few examples of."""

    opposites: Vectors  # of pairs that differ by a negation: all the worse sentences, then the better ones
    passages: Vectors  # in which other people, the past and the like point the wrong way
    sides: Vectors  # of the passages' writers: 1 for distressed, and -1 for well


class ScaleModel(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A ridge regression for lists and another for texts.

    `X` is people by kind (list, text) by prompt by feature, with NaN for an answer that was not given. One
    answer says less than two, so each mix of answers has its own slope and interval, from held-out
    predictions.
    """

    def __init__(self, highest: tuple[float, ...] = (27, 21), seed: int = 0) -> None:
        self.highest = highest
        self.seed = seed

    def fit(self, X: Vectors, y: Vectors, lessons: Lessons | None = None) -> "ScaleModel":
        """Everyone needs two answers of each kind. The `lessons` are for the model of texts."""
        X = X[..., FOR_SCALES]
        held_out = np.empty((*X.shape[:3], y.shape[1]))
        weights, centres = [], []
        for kind in range(2):
            answers, taught = X[:, kind], lessons if kind == TEXT else None
            trials = np.empty((len(y), MOST_PROMPTS, len(_PENALTIES), y.shape[1]))
            for train, test in KFold(_INNER_FOLDS, shuffle=True, random_state=self.seed).split(y):
                centred = answers[test] - answers[train].mean(axis=(0, 1))
                ridges = _ridges(answers[train], y[train], taught)
                trials[test] = np.tensordot(centred, ridges, 1) + y[train].mean(axis=0)
            best = ((trials.mean(axis=1) - y[:, None]) ** 2).sum(axis=(0, 2)).argmin()
            held_out[:, kind] = trials[:, :, best] - y.mean(axis=0)
            weights.append(_ridges(answers, y, taught)[:, best])
            centres.append(answers.mean(axis=(0, 1)))
        self.weights_, self.centres_, self.means_ = np.array(weights), np.array(centres), y.mean(axis=0)
        self._calibrate(held_out, y)
        return self

    def _calibrate(self, held_out: Vectors, y: Vectors) -> None:
        counts = range(MOST_PROMPTS + 1)
        self.slopes_ = np.zeros((len(counts), len(counts), 2, y.shape[1]))  # lists, texts, kind, scale
        self.spreads_ = np.zeros((len(counts), len(counts), y.shape[1], 3))  # half-width, as a parabola
        for mix in list(product(counts, counts))[1:]:
            choices = list(product(*(combinations(range(MOST_PROMPTS), count) for count in mix)))
            raw = np.concatenate([_means_of(held_out, choice) for choice in choices])
            for scale, truth in enumerate(np.tile(y, (len(choices), 1)).T):
                slopes = np.linalg.lstsq(raw[..., scale], truth - self.means_[scale])[0].clip(min=0)
                predicted = (self.means_[scale] + raw[..., scale] @ slopes).clip(0, self.highest[scale])
                errors = np.abs(truth - predicted)
                # Near the scale's floor there is less room to be wrong.
                powers = _powers(predicted / self.highest[scale])
                spread = np.linalg.lstsq(powers, errors)[0]
                stretch = np.quantile(errors / (powers @ spread).clip(min=_NARROWEST_SPREAD), COVERAGE)
                self.slopes_[*mix, :, scale], self.spreads_[*mix, scale] = slopes, stretch * spread

    def predict(self, X: Vectors) -> Vectors:
        counts = _counts(X)
        centred = np.nansum(X[..., FOR_SCALES] - self.centres_[:, None], axis=2)
        raw = np.einsum("pkf,kfs->pks", centred / np.maximum(counts, 1)[..., None], self.weights_)
        return (self.means_ + (raw * self.slopes_for(counts)).sum(axis=1)).clip(0, self.highest)

    def predict_interval(self, X: Vectors) -> tuple[Vectors, Vectors]:
        """The low and high ends of the 90% intervals."""
        predicted = self.predict(X)
        spreads = self.spreads_[*np.minimum(_counts(X), MOST_PROMPTS).T]
        margin = (_powers(predicted / self.highest) * spreads).sum(axis=-1).clip(min=2 * _NARROWEST_SPREAD)
        return (predicted - margin).clip(min=0), (predicted + margin).clip(max=self.highest)

    def slopes_for(self, counts: Any) -> Vectors:
        """`counts` ends in the numbers of lists and of texts."""
        return self.slopes_[*np.minimum(counts, MOST_PROMPTS).T]


def _means_of(held_out: Vectors, choice: tuple[tuple[int, ...], ...]) -> Vectors:
    """Over the chosen prompts of each kind, and 0 for a kind with none."""
    chosen = (held_out[:, kind, list(prompts)] for kind, prompts in enumerate(choice))
    return np.stack([each.sum(axis=1) / max(each.shape[1], 1) for each in chosen], 1)


def _counts(X: Vectors) -> Any:
    return (~np.isnan(X[..., 0])).sum(axis=2)


def _powers(shares: Vectors) -> Vectors:
    return shares[..., None] ** np.arange(3)


def _ridges(answers: Vectors, y: Vectors, lessons: Lessons | None) -> Vectors:
    """Features by penalties by scales.

    Fitted to single answers too, so that the prompt does not shift a score.
    """
    cases = np.concatenate([answers.mean(axis=1), *answers.transpose(1, 0, 2)])
    copies = len(cases) // len(y)
    centre = cases.mean(axis=0)
    cases, targets = cases - centre, np.tile(y - y.mean(axis=0), (copies, 1))
    weights = np.full(len(cases), 1 / copies)
    if lessons is not None:  # opposites should lie an SD apart, and a passage an SD from the mean
        worse, better = lessons.opposites[..., FOR_SCALES]
        cases = np.vstack([cases, worse - better, lessons.passages[:, FOR_SCALES] - centre])
        targets = np.vstack([targets, np.outer([*np.ones(len(worse)), *lessons.sides], y.std(axis=0))])
        sizes = np.array([len(worse), len(lessons.sides)])
        weights = np.append(weights, np.repeat(_PEOPLE_FOR_LESSONS / sizes, sizes))
    ridge = Ridge(alpha=np.repeat(_PENALTIES, y.shape[1]), fit_intercept=False)
    ridge.fit(cases, np.tile(targets, len(_PENALTIES)), weights)
    return ridge.coef_.T.reshape(-1, len(_PENALTIES), y.shape[1])


def held_out_accuracy(
    X: Vectors, y: Vectors, lessons: Lessons, *, repeats: int, seed: int = 0
) -> pd.DataFrame:
    """Repeated ten-fold cross-validation, with tuning and calibration inside the folds.

    `r_difference` says whether the scales are told apart: it relates the predicted to the real gap between
    them.
    """
    found = np.empty((len(MIXES), repeats, 3, *y.shape))  # the 3 are the prediction and its interval
    per_fold = []
    for fold in grouped_folds(np.arange(len(y)), folds=10, repeats=repeats, seed=seed):
        model = ScaleModel(seed=seed).fit(X[fold.train], y[fold.train], lessons)
        for place, used in enumerate(MIXES.values()):
            given = np.where(np.reshape(used, (2, 2, 1)), X[fold.test], np.nan)
            found[place, fold.repeat][:, fold.test] = model.predict(given), *model.predict_interval(given)
        per_fold.append([_correlations(each[fold.repeat, 0, fold.test], y[fold.test]) for each in found])
    gap = np.array([[1], [-1]]) / y.std(axis=0)[:, None]
    rows = []
    for name, trials, fold_r in zip(MIXES, found, np.mean(per_fold, axis=0), strict=True):
        predicted, low, high = trials.transpose(1, 0, 2, 3)
        measures = {
            "r": np.mean([_correlations(each, y) for each in predicted], axis=0),
            "r_per_fold": fold_r,
            "rmse": np.sqrt(((predicted - y) ** 2).mean(axis=(0, 1))),
            "coverage": ((low <= y) & (y <= high)).mean(axis=(0, 1)),
            "width": (high - low).mean(axis=(0, 1)),
        }
        apart = {
            "r_between": np.mean([np.corrcoef(each.T)[0, 1] for each in predicted]),
            "r_difference": np.mean([_correlations(each @ gap, y @ gap) for each in predicted]),
        }
        rows += [
            {"answers": name, "scale": scale} | {key: values[at] for key, values in measures.items()} | apart
            for at, scale in enumerate(("PHQ-9", "GAD-7"))
        ]
    return pd.DataFrame(rows)


def _correlations(predicted: Vectors, y: Vectors) -> list[float]:
    """A prediction that does not vary has no relation to the truth."""
    return [
        np.corrcoef(guess, truth)[0, 1] if np.ptp(guess) > 1e-9 else 0.0
        for guess, truth in zip(predicted.T, y.T, strict=True)
    ]
