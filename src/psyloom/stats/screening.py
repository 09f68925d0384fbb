"""Test thousands of features against one outcome, given covariates, where most features are rare.

A t-test of a rare word against a skewed outcome is wrong by orders of magnitude in the far tail, and that is
where an adjustment for so many tests looks. So p comes from the outcome's own distribution, by a saddlepoint.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats
from scipy.sparse import csc_array, csr_array

from psyloom.arrays import Vectors
from psyloom.stats.regression import basis_of, beyond
from psyloom.stats.significance import Z

COLUMNS = ["effect", "low", "high", "p"]
SPARE_PEOPLE = 15  # beyond the covariates

_DETERMINED = 0.02  # of an outcome's variance. With less left, what the splines miss would be all there is
_CELLS_AT_ONCE = 1_000_000
_CLOSER_LOOK = 1.28  # the z past which the normal curve is not trusted
_LEAST_VARIANCE = 0.1  # as a share of the mean
_ROWS_A_STRATUM, _MOST_STRATA, _MOST_VALUES = 50, 5, 2_000
_GRID, _GRID_END, _GRID_POINTS = 0.05, 7.5, 1_501  # t = _GRID sinh(u), for evenly spaced u
_STEPS = 8


class Untestable(NamedTuple):
    reason: str  # "too few people", "no variation" or "determined"


def between_people(features: Any, y: Vectors, design: Vectors, people: Any) -> pd.DataFrame | Untestable:
    """Each feature's partial correlation with `y`, over people's means. `features` may be sparse."""
    averaging, sizes = _averaging(people)
    y, basis = averaging @ y, basis_of(averaging @ design)
    left, df = beyond(y, basis), len(y) - basis.shape[1]
    if obstacle := _obstacle(y, left, df):
        return obstacle
    fitted, leverage = y - left, np.minimum((basis**2).sum(axis=1), 0.99)
    # The spread may follow the covariates, the outcome's level, and the number of rows behind a mean.
    squares, about = left**2 / (1 - leverage), basis_of(np.column_stack([basis, fitted**2, 1 / sizes]))
    variances = np.maximum(squares - beyond(squares, about), _LEAST_VARIANCE * squares.mean())
    noise, lines = _Noise(left, fitted, variances, left @ left / df), []
    for block in _blocks(averaging @ features):
        x, varies = _unit_residuals(block, basis)
        r = x.T @ left / np.linalg.norm(left)
        own = (left / np.linalg.norm(left))[:, None]
        influence = (x * own - r / 2 * (x**2 + own**2)) / (1 - leverage)[:, None]
        se = np.maximum(np.linalg.norm(influence, axis=0) / _left_of(r), (df - 2) ** -0.5)
        lines.append(_lines(r, se, noise.p(x), varies))
    return pd.DataFrame(np.vstack(lines), columns=COLUMNS)


def within_people(features: Any, y: Vectors, design: Vectors, people: Any) -> pd.DataFrame | Untestable:
    """The same over each person's distances from their own means. Give only people with several rows.

    A person's rows may follow each other in any way, so a test over people must agree with the one over rows.
    """
    averaging, sizes = _averaging(people)
    summing, whose = averaging.sign(), pd.factorize(people)[0]

    def centred(values: Vectors) -> Vectors:
        return values - (averaging @ values)[whose]

    changes, moving = centred(y), centred(design)
    basis = basis_of(moving[:, moving.std(axis=0) > 1e-9 * np.abs(design).max(axis=0, initial=0)])
    left, df = beyond(changes, basis), len(y) - len(sizes) - basis.shape[1] + 1
    n_changing = int((summing @ np.abs(changes) > 1e-9 * np.abs(y).max()).sum())
    if not n_changing:
        return Untestable("no variation")
    if obstacle := _obstacle(changes, left, min(df, n_changing)):
        return obstacle
    # Half each person's own spread, which few rows tell badly, and half everyone's.
    pooled = left @ left / df
    variances = ((summing @ left**2 / (sizes - 1))[whose] + pooled) / 2
    noise, lines = _Noise(left, (averaging @ y)[whose], variances, pooled), []
    for block in _blocks(features):
        x, varies = _unit_residuals(centred(block), basis)
        own = left / np.linalg.norm(left)
        r, shares = x.T @ own, summing @ x**2
        scores = (summing @ (x * own[:, None]) - r * shares) / np.sqrt(np.maximum(1 - shares, 0.01))
        se = np.maximum(np.linalg.norm(scores, axis=0), 1e-12)
        # A word that few people use rests on those few.
        behind = np.maximum(1 / np.maximum((shares**2).sum(axis=0), 1e-12) - 1, 1)
        p = np.maximum(noise.p(x), 2 * stats.t.sf(np.abs(r) / se, behind))
        lines.append(_lines(r, np.maximum(se / _left_of(r), (df - 2) ** -0.5), p, varies))
    return pd.DataFrame(np.vstack(lines), columns=COLUMNS)


def _averaging(people: Any) -> tuple[csr_array, Vectors]:
    whose = pd.factorize(people)[0]
    sizes = np.bincount(whose).astype(float)
    return csr_array((1 / sizes[whose], (whose, np.arange(len(whose))))), sizes


def _obstacle(y: Vectors, left: Vectors, df: int) -> Untestable | None:
    if df < SPARE_PEOPLE:
        return Untestable("too few people")
    if y.std() <= 1e-9 * np.abs(y).max():
        return Untestable("no variation")
    return Untestable("determined") if left.var() < _DETERMINED * y.var() else None


def _blocks(features: Any) -> Iterator[Vectors]:
    columns, step = csc_array(features), max(_CELLS_AT_ONCE // features.shape[0], 1)
    for start in range(0, columns.shape[1], step):
        yield columns[:, start : start + step].toarray()


def _unit_residuals(block: Vectors, basis: Vectors) -> tuple[Vectors, Any]:
    x = beyond(block, basis)
    sizes = np.linalg.norm(x, axis=0)
    varies = sizes > 1e-6 * np.linalg.norm(block, axis=0) + 1e-10
    return x / np.where(varies, sizes, np.inf), varies


def _left_of(r: Vectors) -> Vectors:
    return np.maximum(1 - r**2, 1e-9)


def _lines(r: Vectors, se: Vectors, p: Vectors, varies: Any) -> Vectors:
    """`se` is that of Fisher's z. It is widened so that the interval says no more than p does."""
    z, deviate = np.arctanh(r.clip(-1 + 1e-12, 1 - 1e-12)), -special.ndtri(p / 2)
    se = np.maximum(se, np.abs(z) / np.maximum(deviate, 1))
    return np.where(
        varies[:, None], np.column_stack([r, np.tanh(z - Z * se), np.tanh(z + Z * se), p]), np.nan
    )


class _Noise:
    """The outcome's residuals, as they would fall if no feature mattered."""

    def __init__(self, left: Vectors, levels: Vectors, variances: Vectors, pooled: float) -> None:
        """Rows of like `levels` share a shape: near a floor, the residuals are more skewed."""
        self.left, self.spreads, self.pooled = left, np.sqrt(variances), pooled
        count = min(max(len(left) // _ROWS_A_STRATUM, 1), _MOST_STRATA)
        self.strata = np.empty(len(left), dtype=np.intp)
        self.strata[np.argsort(levels.round(9), kind="stable")] = np.arange(len(left)) * count // len(left)
        self.tables = np.hstack([_cumulants(left[self.strata == one]) for one in range(count)])

    def p(self, x: Vectors) -> Vectors:
        """Two-sided, for columns of length 1. It is never smaller than the normal curve's."""
        weights = x * self.spreads[:, None]
        spread = np.linalg.norm(weights, axis=0)
        z = x.T @ self.left / np.maximum(spread, np.sqrt(self.pooled))
        p = 2 * special.ndtr(-np.abs(z))
        if (far := np.abs(z) > _CLOSER_LOOK).any():
            tail = self._tail(weights[:, far] / spread[far] * np.sign(z[far]), np.abs(z[far]))
            p[far] = np.maximum(p[far], 2 * tail).clip(max=1)
        return p

    def _tail(self, weights: Vectors, z: Vectors) -> Vectors:
        """The chance that the weighted sum reaches z, by Barndorff-Nielsen's formula."""
        t, below, above, squares = z.copy(), np.zeros(len(z)), np.full(len(z), np.inf), weights**2
        for _ in range(_STEPS):
            first, second = self._at(t * weights, (1, 2))
            miss, slope = (weights * first).sum(axis=0) - z, (squares * second).sum(axis=0)
            below, above = np.where(miss < 0, t, below), np.where(miss < 0, above, t)
            newton = t - miss / np.maximum(slope, 1e-12)
            is_safe = (below <= newton) & (newton <= np.minimum(above, 4 * t))
            t = np.where(is_safe, newton, np.minimum((below + above) / 2, 4 * t))
        cumulant, second = self._at(t * weights, (0, 2))
        w = np.sqrt(2 * np.maximum(t * z - cumulant.sum(axis=0), 1e-6))
        v = t * np.sqrt(np.maximum((squares * second).sum(axis=0), 1e-12))
        # Chernoff's bound holds where the formula fails, at the very end of what can occur.
        return np.minimum(special.ndtr(-(w + np.log(v / w) / w)), np.exp(-(w**2) / 2))

    def _at(self, t: Vectors, orders: tuple[int, ...]) -> list[Vectors]:
        place = (np.arcsinh(t / _GRID) / _GRID_END + 1) * (_GRID_POINTS - 1) / 2
        lower = place.astype(np.intp).clip(0, _GRID_POINTS - 2)
        share, lower = place - lower, lower + self.strata[:, None] * _GRID_POINTS
        return [table[lower] + share * np.diff(table)[lower] for table in self.tables[list(orders)]]


def _cumulants(values: Vectors) -> Vectors:
    """The cumulant generating function of standardised values, and its two derivatives, on the grid."""
    values = np.sort(values - values.mean()) / max(values.std(), 1e-300)
    # The middle of many values is summarised. The ends, which make the tails, are kept as they are.
    sizes = np.ones(len(values))
    if len(values) > _MOST_VALUES:
        ends = np.arange(_MOST_VALUES // 4)
        middle = np.linspace(len(ends), len(values) - len(ends), _MOST_VALUES // 2, endpoint=False)
        starts = np.concatenate([ends, middle.astype(int), len(values) - len(ends) + ends])
        sizes = np.diff(starts, append=len(values)).astype(float)
        values = np.add.reduceat(values, starts) / sizes
    t = _GRID * np.sinh(np.linspace(-_GRID_END, _GRID_END, _GRID_POINTS))
    logs = np.outer(t, values) + np.log(sizes / sizes.sum())
    cumulant = special.logsumexp(logs, axis=1)
    tilted = np.exp(logs - cumulant[:, None])
    mean = tilted @ values
    return np.array([cumulant, mean, (tilted @ values**2 - mean**2).clip(min=0)])
