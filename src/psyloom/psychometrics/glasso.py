"""The graphical lasso for one penalty, by block coordinate descent (Friedman, Hastie and Tibshirani, 2008).

The diagonal is not penalised, so the fitted covariance keeps the unit diagonal of the correlations.
Row j of `slopes` holds the lasso regression of item j on the others.
"""

import math

import numpy as np
from numba import njit

from psyloom.psychometrics.arrays import Floats

_MOST_SWEEPS = 5_000
_MOST_PASSES = 1_000
# Sums may be reordered so that they vectorise. NaN and infinity keep their meaning.
_VECTORISE = {"reassoc", "contract", "nsz"}


@njit(cache=True, nogil=True, error_model="numpy")
def solve(
    correlations: Floats,
    penalty: float,
    tolerance: float,
    covariance: Floats,
    slopes: Floats,
    precision: Floats,
) -> float:
    """Improve `covariance` and `slopes` in place until optimal, fill `precision`, and return the violation.

    The starting covariance must be positive definite and within `penalty` of the correlations.
    """
    fitted = np.empty(len(correlations))
    change, violation = 0.01, np.inf
    for _ in range(_MOST_SWEEPS):
        # Solving each regression far more exactly than the covariance is known would be wasted.
        change = _sweep(correlations, penalty, 0.3 * min(change, 0.01) + 1e-15, covariance, slopes, fitted)
        if not math.isfinite(change):
            return np.inf
        if change < tolerance:
            _fill_precision(covariance, slopes, precision)
            violation = _violation(correlations, penalty, covariance, precision, fitted)
            if violation < tolerance:
                break
    return violation


@njit(cache=True, nogil=True, fastmath=_VECTORISE, error_model="numpy")
def _sweep(
    correlations: Floats, penalty: float, tolerance: float, covariance: Floats, slopes: Floats, fitted: Floats
) -> float:
    items = len(correlations)
    change = 0.0
    for item in range(items):
        for k in range(items):
            fitted[k] = 0.0
        for other in range(items):
            slope = slopes[item, other]
            if slope != 0.0:
                for k in range(items):
                    fitted[k] += slope * covariance[other, k]
        for _ in range(_MOST_PASSES):
            largest_step = 0.0
            for other in range(items):
                slope = slopes[item, other]
                pull = correlations[item, other] - fitted[other] + slope
                if other == item or (slope == 0.0 and abs(pull) <= penalty):
                    continue
                shrunk = math.copysign(max(abs(pull) - penalty, 0.0), pull)
                step = shrunk - slope
                slopes[item, other] = shrunk
                largest_step = max(largest_step, abs(step))
                for k in range(items):
                    fitted[k] += step * covariance[other, k]
            if largest_step < tolerance:
                break
        fitted[item] = 1.0
        for k in range(items):
            change = max(change, abs(fitted[k] - covariance[item, k]))
            covariance[item, k] = covariance[k, item] = fitted[k]
    return change


@njit(cache=True, nogil=True, fastmath=_VECTORISE, error_model="numpy")
def _fill_precision(covariance: Floats, slopes: Floats, precision: Floats) -> None:
    items = len(covariance)
    for item in range(items):
        explained = 0.0
        for k in range(items):
            explained += slopes[item, k] * covariance[item, k]
        precision[item, item] = 1 / (1 - explained)
        for other in range(item):
            one, two = slopes[item, other], slopes[other, item]
            mean = -(one * precision[item, item] + two * precision[other, other]) / 2
            precision[item, other] = precision[other, item] = mean if one != 0.0 and two != 0.0 else 0.0


@njit(cache=True, nogil=True, fastmath=_VECTORISE, error_model="numpy")
def _violation(
    correlations: Floats, penalty: float, covariance: Floats, precision: Floats, product: Floats
) -> float:
    """The largest breach of the optimality (KKT) conditions.

    The covariance must be the inverse of the precision. It must differ from the correlation by exactly
    the penalty where there is an edge, and by no more than that where there is none.
    """
    items = len(correlations)
    worst = 0.0
    for item in range(items):
        for k in range(items):
            product[k] = 0.0
        product[item] = -1.0
        for other in range(items):
            weight = precision[item, other]
            gap = covariance[item, other] - correlations[item, other]
            if weight == 0.0:
                worst = max(worst, abs(gap) - penalty)
                continue
            if other != item:
                worst = max(worst, abs(gap - math.copysign(penalty, weight)))
            for k in range(items):
                product[k] += weight * covariance[other, k]
        for k in range(items):
            worst = max(worst, abs(product[k]))
    return worst


@njit(cache=True, nogil=True, fastmath=_VECTORISE, error_model="numpy")
def log_determinant(matrix: Floats) -> float:
    """By Cholesky's method. NaN if the matrix is not positive definite."""
    items = len(matrix)
    root = np.empty((items, items))
    total = 0.0
    for column in range(items):
        scale = 1.0
        for row in range(column, items):
            rest = matrix[column, row]
            for k in range(column):
                rest -= root[row, k] * root[column, k]
            if row == column:
                if not rest > 0.0:
                    return np.nan
                total += math.log(rest)
                scale = 1 / math.sqrt(rest)
            root[row, column] = rest * scale
    return total
