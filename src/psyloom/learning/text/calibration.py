"""From a model's raw score to a prediction with an interval, or to a probability, by held-out errors."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from psyloom.arrays import Vectors

COVERAGE = 0.9

_NARROWEST = 0.3  # as a share of the mean error


class Link(NamedTuple):
    """A raw score is a distance from the mean."""

    intercept: float
    slope: float
    lowest: float
    highest: float
    is_logistic: bool

    @classmethod
    def fit(cls, raw: Vectors, y: Vectors, is_logistic: bool) -> "Link":
        if not is_logistic:
            return cls(y.mean(), 1.0, y.min(), y.max(), False)
        if (spread := raw.std()) > 1e-9:
            fit = LogisticRegression(solver="newton-cholesky").fit(raw[:, None] / spread, y)
            if fit.coef_[0, 0] > 0:
                return cls(fit.intercept_[0], fit.coef_[0, 0] / spread, 0.0, 1.0, True)
        return cls(y.mean(), 0.0, 0.0, 1.0, False)

    def __call__(self, raw: Vectors) -> Vectors:
        linear = self.intercept + self.slope * raw
        return expit(linear) if self.is_logistic else linear.clip(self.lowest, self.highest)


class Margins(NamedTuple):
    """Conformal intervals. They follow the prediction, since there is less room to be wrong near a floor."""

    spread: Vectors  # the mean error, from `_terms`
    ends: Vectors  # of the prediction's range, and then of the errors, in spreads
    narrowest: Vectors

    @classmethod
    def fit(cls, predicted: Vectors, gaps: Vectors, y: Vectors) -> "Margins":
        """`predicted` is held out. `gaps` is the share of each row's columns that have no text."""
        span, errors = np.array([predicted.min(), predicted.max()]), y - predicted
        terms, narrowest = _terms(predicted, gaps, span), max(_NARROWEST * np.abs(errors).mean(), 1e-12)
        spread = np.linalg.lstsq(terms, np.abs(errors), rcond=1e-6)[0].astype(float)
        # The error of a row must not narrow its own interval.
        leverage = np.minimum(np.einsum("ij,ji->i", terms, np.linalg.pinv(terms, rcond=1e-6)), 0.9)
        others = (terms @ spread - leverage * np.abs(errors)) / (1 - leverage)
        tails = [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2]
        ends = np.quantile(errors / others.clip(min=narrowest), tails, method="weibull")
        return cls(spread, np.array([span, [min(ends[0], 0), max(ends[1], 0)]]), np.array(narrowest))

    def __call__(self, predicted: Vectors, gaps: Vectors, link: Link) -> Vectors:
        """The low ends, and the high ones."""
        spread = (_terms(predicted, gaps, self.ends[0]) @ self.spread).clip(min=self.narrowest)
        return (predicted + np.outer(self.ends[1], spread)).clip(link.lowest, link.highest)


def _terms(predicted: Vectors, gaps: Vectors, span: Vectors) -> Vectors:
    place = ((predicted - span[0]) / max(span[1] - span[0], 1e-12)).clip(0, 1)
    return np.column_stack([place[:, None] ** np.arange(3), gaps])
