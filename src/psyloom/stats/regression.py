"""What some measures say of an outcome, given covariates. Each row is one person."""

from typing import NamedTuple

import numpy as np
from scipy import optimize, special, stats

from psyloom.arrays import Integers, Vectors
from psyloom.stats.contrasts import regressed, varying
from psyloom.stats.significance import ALPHA, Z

_ROUNDING = 1e-10
_STEPS, _SETTLED = 60, 1e-10
_SEPARATED = 1e3  # the standard error of a logit for one SD, which grows without end if nothing overlaps
_NEARLY_NORMAL = 1e4  # a noncentral chi-square


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Slope(NamedTuple):
    b: float
    se: float
    df: float  # infinite for a z-test

    @property
    def p(self) -> float:
        return float(2 * stats.t.sf(abs(self.b / self.se), self.df))

    @property
    def interval(self) -> Vectors:
        return self.b + np.array([-1, 1]) * stats.t.isf(ALPHA / 2, self.df) * self.se


class Gain(NamedTuple):
    """What the measures explain beyond the covariates."""

    before: float
    added: Estimate
    statistic: float  # F, or chi-square if there is no `df_error`
    df: int
    df_error: float
    p: float


def basis_of(covariates: Vectors) -> Vectors:
    """Orthonormal columns that span the covariates and a constant."""
    columns = np.column_stack([np.ones(len(covariates)), stats.zscore(varying(covariates))])
    directions, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, sizes > _ROUNDING * sizes[0]]


def beyond(values: Vectors, basis: Vectors) -> Vectors:
    return values - basis @ (basis.T @ values)


def is_determined(values: Vectors, basis: Vectors) -> bool:
    return bool(beyond(values, basis).std() <= 1e-7 * values.std() or not varying(values[:, None]).size)


def partial_correlation(y: Vectors, x: Vectors, basis: Vectors) -> Estimate:
    """Its interval is Fisher's, widened where people's influence on r is larger than normal theory says."""
    y, x = (stats.zscore(beyond(one, basis)) for one in (y, x))
    r, n = float(np.clip((x * y).mean(), -1, 1)), len(y)
    if abs(r) > 1 - _ROUNDING:
        return Estimate(r, np.nan, np.nan)
    leverage = np.minimum((basis**2).sum(axis=1) + x**2 / n, 0.99)
    influence = (x * y - r / 2 * (x**2 + y**2)) / (1 - r**2) / (1 - leverage)
    se = max(np.linalg.norm(influence) / n, (n - 2 - basis.shape[1]) ** -0.5)
    return Estimate(r, *np.tanh(np.arctanh(r) + np.array([-Z, Z]) * se))


def area_under_curve(y: Vectors, x: Vectors, people: Integers | None = None) -> Estimate:
    """The chance that a 1 has the higher x, with DeLong's interval on the logit scale.

    `people` numbers the rows' people, where some have several.
    """
    ranks, cases = stats.rankdata(x), y == 1
    above, below = ((ranks[side] - stats.rankdata(x[side])) / (~side).sum() for side in (cases, ~cases))
    area = float(above.mean())
    if not 0 < area < 1:
        return Estimate(area, np.nan, np.nan)
    influence = np.empty(len(y))
    for side, shares in ((cases, above), (~cases, -below)):
        influence[side] = (shares - shares.mean()) / np.sqrt(len(shares) * max(len(shares) - 1, 1))
    se = np.linalg.norm(influence if people is None else np.bincount(people, influence)) / (area * (1 - area))
    return Estimate(area, *special.expit(special.logit(area) + np.array([-Z, Z]) * se))


def linear_slope(y: Vectors, x: Vectors, basis: Vectors) -> Slope | None:
    """None if the fit is perfect. With skewed data, either standard error alone is too often too small."""
    fit = regressed(y, stats.zscore(x), basis, float(y.std()))
    return fit and Slope(fit.difference / x.std(), max(fit.se, fit.pooled_se) / x.std(), fit.df)


def logistic_slope(y: Vectors, x: Vectors, basis: Vectors) -> Slope | None:
    """None if the two values do not overlap, so that there is no finite estimate."""
    design = np.column_stack([basis, beyond(x, basis) / x.std()])
    coefficients, likelihoods = _logistic(y, design)
    weights = np.sqrt(np.exp(likelihoods) * -np.expm1(likelihoods))[:, None] * design
    own = weights[:, -1] - weights[:, :-1] @ np.linalg.lstsq(weights[:, :-1], weights[:, -1])[0]
    if (precision := np.linalg.norm(own)) * _SEPARATED < 1:
        return None
    return Slope(coefficients[-1] / x.std(), float(1 / precision / x.std()), np.inf)


def linear_gain(y: Vectors, measures: Vectors, basis: Vectors) -> Gain:
    """In R squared. F is the smaller of the classical one and Wald's with HC3 errors."""
    y, own = stats.zscore(y), _added_directions(measures, basis)
    before, n, df = beyond(y, basis), len(y), own.shape[1]
    after, slopes, df_error = beyond(before, own), own.T @ before, n - basis.shape[1] - df
    added, left = float(slopes @ slopes / n), np.maximum(1 - (basis**2).sum(1) - (own**2).sum(1), _ROUNDING)
    if after.std() < 1e-7:
        return Gain(1 - before.var(), Estimate(added, np.nan, np.nan), np.nan, df, df_error, np.nan)
    unexplained = after @ after / df_error
    robust = slopes @ np.linalg.pinv((own.T * (after / left) ** 2) @ own, hermitian=True) @ slopes
    f = float(min(robust, n * added / unexplained) / df)
    normal = (unexplained + added - 2 * added * unexplained - added**2) / df_error
    estimate = _with_interval(added, (before**2 - after**2 - added * y**2) / np.sqrt(left), df, normal)
    return Gain(1 - before.var(), estimate, f, df, df_error, float(stats.f.sf(f, df, df_error)))


def logistic_gain(y: Vectors, measures: Vectors, basis: Vectors) -> Gain:
    """In McFadden's R squared, with the likelihood ratio test."""
    own = _added_directions(measures, basis)
    designs = (np.ones((len(y), 1)), basis, np.column_stack([basis, own]))
    null, before, after = (-_logistic(y, design)[1] for design in designs)
    added, df = max(float((before - after).sum() / null.sum()), 0.0), own.shape[1]
    estimate = _with_interval(added, (before - after - added * null) / null.mean(), df, 1 / (2 * null.sum()))
    statistic = 2 * added * null.sum()
    return Gain(1 - before.sum() / null.sum(), estimate, statistic, df, np.nan, stats.chi2.sf(statistic, df))


def _added_directions(measures: Vectors, basis: Vectors) -> Vectors:
    directions, sizes, _ = np.linalg.svd(beyond(stats.zscore(varying(measures)), basis), full_matrices=False)
    return directions[:, sizes > 1e-7 * np.sqrt(len(measures))]


def _with_interval(added: float, influence: Vectors, df: int, by_model: float) -> Estimate:
    """A share of variance is a scaled noncentral chi-square.

    The scale is the one `by_model`, or that from people's influence on the share if that is larger.
    """
    if added < _ROUNDING:
        return Estimate(added, np.nan, np.nan)
    scale = max(influence.var() / len(influence) / (4 * added), by_model)
    observed = added / scale

    def noncentrality(below: float) -> float:
        if observed > _NEARLY_NORMAL:
            return float((np.sqrt(observed - df) - special.ndtri(below)) ** 2)
        if special.chdtr(df, observed) <= below:
            return 0.0
        return optimize.brentq(
            lambda shift: special.chndtr(observed, df, shift) - below, 0, 2 * observed + 50
        )

    low, high = (scale * noncentrality(below) for below in (1 - ALPHA / 2, ALPHA / 2))
    return Estimate(added, min(low, added), min(max(high, added), 1.0))


def _logistic(y: Vectors, design: Vectors) -> tuple[Vectors, Vectors]:
    """The coefficients, and each person's log-likelihood. That settles even where a coefficient does not."""
    signed = (2 * y - 1)[:, None] * design
    coefficients, likelihoods = np.zeros(design.shape[1]), np.full(len(y), -np.log(2))
    for _ in range(_STEPS):
        misses = -np.expm1(likelihoods)
        step = np.linalg.lstsq((signed.T * (misses * (1 - misses))) @ signed, signed.T @ misses)[0]
        while (gain := (special.log_expit(signed @ (coefficients + step)) - likelihoods).sum()) < -_SETTLED:
            step /= 2
        coefficients += step
        likelihoods = special.log_expit(signed @ coefficients)
        if gain < _SETTLED:
            break
    return coefficients, likelihoods
