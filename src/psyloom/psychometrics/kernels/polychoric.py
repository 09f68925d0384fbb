"""Two-step maximum-likelihood polychoric correlations from cross-tabulations.

The bivariate normal distribution function is its value under independence plus the integral of the
density over the correlation (Plackett's identity). So each Newton step integrates only from the last
correlation to the next, which takes few quadrature nodes.
"""

import math
from typing import Any

import numpy as np
from scipy.special import ndtri

from psyloom.arrays import Flags, Floats
from psyloom.psychometrics.kernels.compiling import kernel
from psyloom.psychometrics.kernels.crosstabs import Tables

LARGEST_CORRELATION = 0.9999

# Newton's method doubles the correct digits, so a step this small leaves an error near its square.
_LAST_STEP = 1e-5
# Two curvatures give the third derivative, and with that a step may be larger for the same error.
_LAST_ERROR = _LAST_STEP**2
# Below this, a difference of distribution functions is rounding noise.
_SMALLEST_PROBABILITY = 1e-14

# The rows of `corners`, which has a column for each inner corner, at the thresholds h and k: the distribution
# function, its two derivatives, h k, and (h h + k k) / 2. Loops run over whole vectors of columns.
_BELOW, _DENSITY, _BEND, _PRODUCT, _SQUARES = range(5)
_LANES = 4

# Gauss-Legendre orders, and how long a stretch each integrates to about 1e-14, as a share of its
# distance from the singularity at a correlation of 1.
_ORDERS = np.array([2, 3, 4, 6, 8, 12])
_REACH = np.array([0.003, 0.025, 0.08, 0.28, 0.55, 1.2])
_NODES, _WEIGHTS = (
    np.array([np.pad(np.polynomial.legendre.leggauss(order)[part], (0, 12 - order)) for order in _ORDERS])
    for part in (0, 1)
)


def polychoric(tables: Tables, shares: Floats | None = None) -> tuple[Floats, Flags]:
    """The correlation of each table (NaN if a margin is constant), and which tables were corrected.

    A table in which nobody contradicts a perfect order has its maximum at -1 or 1 however few people
    it rests on. Half a person, spread over its empty cells, keeps the estimate inside.

    The thresholds come from each table's margins, or from `shares`: by pair, each item's cumulative shares.
    """
    if shares is None:
        shares = np.empty((len(tables), 2, tables.shape[1]))
        _cumulative_shares(tables, shares)
    shares = np.ascontiguousarray(shares)
    estimates, corrected = np.empty(len(tables)), np.zeros(len(tables), dtype=np.bool_)
    _fit_tables(tables, shares, ndtri(shares), estimates, corrected)
    return estimates, corrected


@kernel()
def _cumulative_shares(tables: Tables, shares: Floats) -> None:
    size = tables.shape[1]
    for pair in range(len(tables)):
        in_rows = in_columns = 0
        for a in range(size):
            for b in range(size):
                in_rows += tables[pair, a, b]
                in_columns += tables[pair, b, a]
            shares[pair, 0, a], shares[pair, 1, a] = in_rows, in_columns
        for a in range(size):
            shares[pair, 0, a] /= in_rows
            shares[pair, 1, a] /= in_rows


@kernel()
def _fit_tables(tables: Tables, shares: Floats, cuts: Floats, estimates: Floats, corrected: Flags) -> None:
    size = tables.shape[1]
    used = np.empty((2, size), dtype=np.int64)
    counts = np.empty((size, size))
    # At each corner of the cells: the distribution function and its first two derivatives.
    grid = np.zeros((3, size + 1, size + 1))
    corners = np.zeros((5, size * size + _LANES))
    for pair in range(len(tables)):
        n_rows = n_columns = 0
        for a in range(size):
            if shares[pair, 0, a] > (shares[pair, 0, a - 1] if a else 0.0):
                used[0, n_rows] = a
                n_rows += 1
            if shares[pair, 1, a] > (shares[pair, 1, a - 1] if a else 0.0):
                used[1, n_columns] = a
                n_columns += 1
        if n_rows < 2 or n_columns < 2:
            estimates[pair] = np.nan
            continue
        inner = 0
        for a in range(n_rows):
            for b in range(n_columns):
                counts[a, b] = tables[pair, used[0, a], used[1, b]]
                independent = shares[pair, 0, used[0, a]] * shares[pair, 1, used[1, b]]
                grid[0, a + 1, b + 1], grid[1, a + 1, b + 1], grid[2, a + 1, b + 1] = independent, 0.0, 0.0
                if a + 1 < n_rows and b + 1 < n_columns:
                    h, k = cuts[pair, 0, used[0, a]], cuts[pair, 1, used[1, b]]
                    corners[_BELOW, inner], corners[_PRODUCT, inner] = independent, h * k
                    corners[_SQUARES, inner] = (h * h + k * k) / 2
                    inner += 1
        corrected[pair] = _correct_perfect_order(counts, n_rows, n_columns)
        estimates[pair] = _maximise(counts, n_rows, n_columns, corners, grid)


@kernel()
def _correct_perfect_order(counts: Floats, n_rows: int, n_columns: int) -> bool:
    rising = falling = True
    highest, lowest, empty = 0, n_columns, 0
    for a in range(n_rows):
        first, last = n_columns, 0
        for b in range(n_columns):
            if counts[a, b]:
                first, last = min(first, b), b
            else:
                empty += 1
        if first < n_columns:
            rising, falling = rising and first >= highest, falling and last <= lowest
            highest, lowest = last, first
    if rising or falling:
        for a in range(n_rows):
            for b in range(n_columns):
                if not counts[a, b]:
                    counts[a, b] = 0.5 / empty
    return rising or falling


@kernel()
def _maximise(counts: Floats, n_rows: int, n_columns: int, corners: Floats, grid: Floats) -> float:
    """Newton's method on the score, with bisection whenever a step would leave the bracket."""
    low, high = -LARGEST_CORRELATION, LARGEST_CORRELATION
    angle, rho = 0.0, _starting_value(counts, n_rows, n_columns)
    count = ((n_rows - 1) * (n_columns - 1) + _LANES - 1) // _LANES * _LANES
    last_rho = last_curvature = np.nan
    for _ in range(100):
        next_angle = math.asin(rho)
        _integrate(angle, next_angle, corners, count)
        angle = next_angle
        _differentiate(rho, corners, count)
        for layer in range(3):
            for a in range(1, n_rows):
                for b in range(1, n_columns):
                    grid[layer, a, b] = corners[layer, np.uint64((a - 1) * (n_columns - 1) + b - 1)]
        score = curvature = 0.0
        impossible = False
        for a in range(n_rows):
            for b in range(n_columns):
                if counts[a, b]:
                    probability = _in_cell(grid, 0, a, b)
                    impossible |= probability < _SMALLEST_PROBABILITY
                    inverse = 1 / probability
                    slope = _in_cell(grid, 1, a, b) * inverse
                    score += counts[a, b] * slope
                    curvature += counts[a, b] * (_in_cell(grid, 2, a, b) * inverse - slope * slope)
        if impossible:  # an observed cell has no probability left: the maximum lies nearer to 0
            score, curvature = -rho, 0.0
        if score > 0:
            low = rho
        else:
            high = rho
        step = -score / curvature if curvature < 0 else np.inf
        if abs(step) < _LAST_STEP * (1 - abs(rho)):
            return rho + step
        if (
            step * step * max(abs(rho - last_rho), abs(step)) < _LAST_ERROR * (1 - abs(rho)) ** 3
            and last_curvature < 0
        ):
            return (
                rho + step - step * step * (curvature - last_curvature) / (2 * curvature * (rho - last_rho))
            )
        last_rho, last_curvature = rho, curvature
        if high - low < 1e-10:
            break
        rho = rho + step if low < rho + step < high else (low + high) / 2
    return rho


@kernel(inline="always")
def _in_cell(grid: Floats, layer: int, a: int, b: int) -> float:
    upper = grid[layer, a + 1, b + 1] - grid[layer, a + 1, b]
    return upper - grid[layer, a, b + 1] + grid[layer, a, b]


@kernel()
def _starting_value(counts: Floats, n_rows: int, n_columns: int) -> float:
    """The Pearson correlation of the codes, raised by about what coarse categories take from it."""
    n = x = y = xx = yy = xy = 0.0
    for a in range(n_rows):
        for b in range(n_columns):
            count = counts[a, b]
            n, x, y = n + count, x + count * a, y + count * b
            xx, yy, xy = xx + count * a * a, yy + count * b * b, xy + count * a * b
    pearson = (n * xy - x * y) / math.sqrt((n * xx - x * x) * (n * yy - y * y))
    return max(-0.95, min(0.95, pearson * (1 + (1 / n_rows**2 + 1 / n_columns**2) * 1.3 * (1 - pearson**2))))


@kernel(fastmath={"contract"})
def _integrate(start: float, end: float, corners: Floats, count: int) -> None:
    """Carry the distribution function from the correlation sin(start) to sin(end)."""
    while start != end:
        stop = end
        while abs(stop - start) > _REACH[-1] * (math.pi / 2 - max(abs(start), abs(stop))):
            stop = (start + stop) / 2
        rule = 0
        while abs(stop - start) > _REACH[rule] * (math.pi / 2 - max(abs(start), abs(stop))):
            rule += 1
        for node in range(_ORDERS[rule]):
            sine = math.sin((start + stop + (stop - start) * _NODES[rule, node]) / 2)
            weight = _WEIGHTS[rule, node] * (stop - start) / (4 * math.pi)
            scale = 1 / (1 - sine * sine)
            for at in range(count):
                corners[_BELOW, at] += weight * _decay(
                    (corners[_SQUARES, at] - corners[_PRODUCT, at] * sine) * scale
                )
        start = stop


@kernel(fastmath={"contract"})
def _differentiate(rho: float, corners: Floats, count: int) -> None:
    scale = 1 / (1 - rho * rho)
    peak = math.sqrt(scale) / (2 * math.pi)
    for at in range(count):
        product = corners[_PRODUCT, at]
        half_distance = (corners[_SQUARES, at] - product * rho) * scale
        density = peak * _decay(half_distance)
        corners[_DENSITY, at] = density
        corners[_BEND, at] = density * (rho + product - 2 * rho * half_distance) * scale


@kernel(fastmath={"contract"}, forceinline=True)
def _decay(x: float) -> Any:
    """exp(-x) for x >= 0, to the last digit or two.

    Unlike the C library's, a loop over it can be vectorised.
    """
    x = x if x < 700.0 else 700.0
    halvings: Any = np.int32(x * 1.4426950408889634 + 0.5)
    # ln 2 in two parts, so that the remainder keeps its digits.
    rest = halvings * 0.6931471803691238 - x + halvings * 1.9082149292705877e-10
    high = 1 / 362880 + rest * (1 / 3628800 + rest * (1 / 39916800 + rest * (1 / 479001600)))
    middle = 1 / 120 + rest * (1 / 720 + rest * (1 / 5040 + rest * (1 / 40320 + rest * high)))
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest * (1 / 24 + rest * middle))))
    return series * np.int64((1023 - halvings) << 52).view(np.float64)
