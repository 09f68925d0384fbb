"""Turn standard scores into points, by the totals that some of a study's people have."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from psyloom.arrays import Vectors
from psyloom.distress.builtin.ridge import COVERAGE
from psyloom.distress.contrasts import correlation
from psyloom.stats import ALPHA

_BEYOND = 0.5  # how far the line is trusted past the scores that it was fitted to, in their SDs


class Calibration(NamedTuple):
    """A straight line from z to points. Each person weighs the same, however many rows they have."""

    centre: float  # the mean z
    mean: float  # the mean total
    slope: float
    covariance: Vectors  # of the mean and the slope
    margin: float  # half the 90% interval
    span: tuple[float, float]  # of z
    agreement: dict[str, float]  # the `correlation` of people's scores and totals

    @classmethod
    def fit(cls, z: pd.Series, totals: pd.Series, people: pd.Series, highest: float) -> "Calibration":
        person = pd.factorize(people)[0]
        weights, y = 1 / np.bincount(person)[person], totals.to_numpy(float)
        centre = float(np.average(z, weights=weights))
        X = np.column_stack([np.ones(len(z)), z - centre])
        # What each person adds to the normal equations, so that leaving one out needs no new fit.
        squares, products = np.zeros((person.max() + 1, 2, 2)), np.zeros((person.max() + 1, 2, 1))
        np.add.at(squares, person, np.einsum("r,ri,rj->rij", weights, X, X))
        np.add.at(products, person, (X * (weights * y)[:, None])[..., None])
        mean, slope = (np.linalg.pinv(squares.sum(axis=0)) @ products.sum(axis=0)).ravel()
        without = (np.linalg.pinv(squares.sum(axis=0) - squares) @ (products.sum(axis=0) - products))[..., 0]
        errors, n = np.abs(y - (X * without[person]).sum(axis=1).clip(0, highest)), len(without)
        margin = np.quantile(errors, min(COVERAGE * (1 + 1 / n), 1), weights=weights, method="inverted_cdf")
        jackknife, beyond = (n - 1) * np.cov(without.T, bias=True), _BEYOND * z.std()
        agreement = correlation(z.groupby(person).mean(), totals.groupby(person).mean())
        span = (z.min() - beyond, z.max() + beyond)
        return cls(centre, mean, slope, jackknife, float(margin), span, agreement)

    @property
    def is_supported(self) -> bool:
        """Without a clear slope, everyone would get about the mean, in an order that is chance."""
        needed = stats.t.ppf(1 - ALPHA / 2, self.agreement["n"] - 2) * np.sqrt(self.covariance[1, 1])
        return bool(self.agreement["low"] > 0 and self.slope > needed)

    def points(self, z: float, highest: float) -> Vectors:
        """The score, and the low and high ends of its interval."""
        predicted = np.clip(self.mean + self.slope * (z - self.centre), 0, highest)
        return (predicted + np.array([0, -self.margin, self.margin])).clip(0, highest)

    def variance_at(self, points: float) -> float:
        """Of the line itself, where it gives these points."""
        at = np.array([1, (points - self.mean) / self.slope])
        return float(at @ self.covariance @ at)
