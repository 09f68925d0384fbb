"""The graphical lasso for one penalty, by block coordinate descent (Friedman, Hastie and Tibshirani, 2008).

The diagonal is not penalised, so the fitted covariance keeps the unit diagonal of the correlations.
Row j of `slopes` holds the lasso regression of item j on the others.
"""

import math

import numpy as np

from psyloom.arrays import Floats
from psyloom.psychometrics.kernels.compiling import kernel

_MOST_SWEEPS = 5_000
_MOST_PASSES = 1_000
_MULTIPLIER, _HALF = np.uint64(6364136223846793005), np.uint64(32)  # Knuth's linear congruential generator
# Sums may be reordered so that they vectorise. NaN and infinity keep their meaning.
_VECTORISE = {"reassoc", "contract", "nsz"}


@kernel()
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
    change, violation, check_below, care = np.inf, np.inf, tolerance, 0.15
    for _ in range(_MOST_SWEEPS):
        last_change = change
        # Solving each regression far more exactly than the covariance is known would be wasted.
        change = _sweep(correlations, penalty, care * min(change, 0.01) + 1e-15, covariance, slopes, fitted)
        if change > 0.7 * last_change:  # the regressions' own error may be what keeps it moving
            care = max(0.5 * care, 1e-3)
        if not math.isfinite(change):
            return np.inf
        if change < check_below:
            _fill_precision(covariance, slopes, precision)
            violation = _violation(correlations, penalty, covariance, precision, fitted)
            if violation < tolerance:
                break
            check_below = max(change * tolerance / violation, 0.2 * change, 1e-13)
    return violation


@kernel(fastmath=_VECTORISE)
def _sweep(
    correlations: Floats, penalty: float, tolerance: float, covariance: Floats, slopes: Floats, fitted: Floats
) -> float:
    items = len(correlations)
    change, state = 0.0, np.uint64(1)
    active = np.empty(items + 1, dtype=np.uint64)
    for item in range(items):
        count = 0
        for other in range(items):
            fitted[other], active[count] = 0.0, other
            count += slopes[item, other] != 0.0
        for entry in range(count):
            _add_row(fitted, slopes[item, active[entry]], covariance, active[entry])
        for _ in range(_MOST_PASSES):
            if _count_entering(correlations, slopes, fitted, item, penalty):
                count = 0
                for other in range(items):
                    active[count] = other
                    is_pulled = abs(correlations[item, other] - fitted[other]) > penalty
                    count += (other != item) & ((slopes[item, other] != 0.0) | is_pulled)
            largest_step = 0.0
            # In a fixed order, descent is some ten times slower where all items correlate. So it is shuffled.
            for left in range(count, 0, -1):
                state = state * _MULTIPLIER + np.uint64(1)
                place = ((state >> _HALF) * np.uint64(left)) >> _HALF
                chosen, active[place] = active[place], active[left - 1]
                active[left - 1] = chosen
                slope = slopes[item, chosen]
                pull = correlations[item, chosen] - fitted[chosen] + slope
                shrunk = math.copysign(max(abs(pull) - penalty, 0.0), pull)
                slopes[item, chosen] = shrunk
                largest_step = max(largest_step, abs(shrunk - slope))
                _add_row(fitted, shrunk - slope, covariance, chosen)
            if largest_step < tolerance:
                break
        fitted[item] = 1.0
        for k in range(items):
            fitted[k], covariance[item, k] = fitted[k] - covariance[item, k], fitted[k]
        change = max(change, _largest(fitted))
        for k in range(items):
            covariance[k, item] = covariance[item, k]
    return change


@kernel(fastmath=_VECTORISE, forceinline=True)
def _add_row(target: Floats, factor: float, matrix: Floats, row: int) -> None:
    for k in range(len(target)):
        target[k] += factor * matrix[row, k]


@kernel(forceinline=True)
def _count_entering(correlations: Floats, slopes: Floats, fitted: Floats, item: int, penalty: float) -> int:
    """Counting can be vectorised, and listing them cannot."""
    count = 0
    for other in range(len(fitted)):
        is_pulled = abs(correlations[item, other] - fitted[other]) > penalty
        count += is_pulled & (slopes[item, other] == 0.0) & (other != item)
    return count


@kernel(fastmath=True, forceinline=True)
def _largest(values: Floats) -> float:
    largest = 0.0
    for k in range(len(values)):
        size = abs(values[k])
        largest = size if size > largest else largest
    return largest


@kernel(fastmath=_VECTORISE)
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


@kernel(fastmath=_VECTORISE)
def _violation(
    correlations: Floats, penalty: float, covariance: Floats, precision: Floats, breaches: Floats
) -> float:
    """The largest breach of the optimality (KKT) conditions.

    The covariance must be the inverse of the precision. It must differ from the correlation by exactly
    the penalty where there is an edge, and by no more than that where there is none.
    """
    items = len(correlations)
    worst, linked = 0.0, np.empty(items + 1, dtype=np.uint64)
    for item in range(items):
        for k in range(items):
            weight, gap = precision[item, k], covariance[item, k] - correlations[item, k]
            allowed = max(-penalty, min(penalty, gap)) if weight == 0.0 else math.copysign(penalty, weight)
            breaches[k] = gap - allowed
        breaches[item], count = 0.0, 0
        worst = max(worst, _largest(breaches))
        for k in range(items):
            breaches[k], linked[count] = 0.0, k
            count += precision[item, k] != 0.0
        for entry in range(count):
            _add_row(breaches, precision[item, linked[entry]], covariance, linked[entry])
        breaches[item] -= 1.0
        worst = max(worst, _largest(breaches))
    return worst


@kernel(fastmath=_VECTORISE)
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
