"""How well held-out predictions match the truth. Intervals are by the jackknife over people."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from psyloom.arrays import Integers, Vectors
from psyloom.learning.text.methods import MEAN
from psyloom.stats.regression import area_under_curve
from psyloom.stats.significance import ALPHA

FEWEST_FOR_A_SCORE = 10  # people


class HeldOut(NamedTuple):
    predicted: Vectors
    # The share of the predictions' variance that is the luck of training. In cross-validation two alike texts
    # each predict the other, so that luck counts twice in the variance of r.
    noise: float = 0.0


class Rows(NamedTuple):
    """Whose each text is, and when it was written."""

    units: Integers
    people: Integers
    occasions: Vectors  # texts by the columns of a design

    def only(self, chosen: Any) -> "Rows":
        return Rows(*(own[chosen] for own in self))


class _Jackknife(NamedTuple):
    value: float
    se: float
    df: int

    def ends(self, inflation: float = 1.0) -> Vectors:
        """The value, and the ends of its 95% interval."""
        return self.value + np.array([0, -1, 1]) * stats.t.isf(ALPHA / 2, self.df) * self.se * inflation


def accuracy_table(
    y: Vectors, held_out: Mapping[str, HeldOut], rows: Rows, is_logistic: bool
) -> pd.DataFrame:
    lines, unexplained = [], ((y - held_out[MEAN].predicted) ** 2).mean()
    for method, own in held_out.items():
        scores = scores_of(y, own, rows, is_logistic, has_r=method != MEAN)
        lines.append({"method": method} | scores | {"r_squared": 1 - scores["rmse"] ** 2 / unexplained})
    return pd.DataFrame(lines, columns=list(lines[-1]))


def scores_of(
    y: Vectors,
    held_out: HeldOut,
    rows: Rows,
    is_logistic: bool,
    *,
    has_r: bool = True,
    with_bias: bool = False,
) -> dict[str, Any]:
    (units, people, occasions), predicted, inflation = rows, held_out.predicted, np.sqrt(1 + held_out.noise)
    line: dict[str, Any] = {"n_texts": len(y), "n_people": len(np.unique(people))}
    line |= _named("r", _correlation(y, predicted, units, inflation) if has_r else np.full(3, np.nan))
    error = _jackknife(lambda mean: np.log(mean[0] + 1e-300) / 2, [(y - predicted) ** 2], units)
    line |= _named("rmse", np.exp(error.ends().clip(max=700)))
    if with_bias:
        line |= _named("bias", _jackknife(lambda mean: mean[0], [predicted - y], units).ends())
    if is_logistic and has_r and np.ptp(y):
        line |= _named("auc", np.array(area_under_curve(y, predicted, units)))
    if line["n_people"] < len(y) and has_r:
        every = pd.DataFrame(np.column_stack([y, predicted, occasions]))
        means = every.groupby(people).mean()
        changes, when = np.hsplit((every - means.loc[people].to_numpy()).to_numpy(), [2])
        # Where everyone is worse at one wave, and writes so, that alone would pass for tracking change.
        changes = (changes - when @ np.linalg.lstsq(when, changes)[0]).round(10)
        for name, table, whose in (
            ("r_between", means.to_numpy(), means.index),
            ("r_within", changes, people),
        ):
            line |= _named(name, _correlation(table[:, 0], table[:, 1], np.asarray(whose), inflation))
    return line


def gain_of(y: Vectors, mean: Vectors, baseline: Vectors, full: Vectors, units: Integers) -> dict[str, float]:
    """In held-out R squared, which is 0 for the mean."""
    errors = [(y - predicted) ** 2 for predicted in (mean, baseline, full)]
    added = _jackknife(lambda means: (means[1] - means[2]) / means[0], errors, units)
    before, after = (1 - own.mean() / errors[0].mean() for own in errors[1:])
    t = added.value / added.se if added.se > 1e-12 else 0.0
    line = {"r_squared_baseline": before, "r_squared": after}
    line |= dict(zip(("added", "low", "high"), added.ends(), strict=True))
    return line | {"t": t, "df": added.df, "p": 2 * stats.t.sf(abs(t), added.df)}


def accuracy_by_group(table: pd.DataFrame, noise: float, rows: Rows) -> pd.DataFrame:
    """Of the one model, which learnt from all groups. `bias` is how far it predicts too high."""
    lines = []
    for group, places in table.groupby("group").indices.items() if "group" in table else ():
        (y, predicted), own = table[["observed", "predicted"]].to_numpy()[places].T, rows.only(places)
        line = {"group": group, "n_texts": len(places), "n_people": len(np.unique(own.people))}
        if len(np.unique(own.units)) >= FEWEST_FOR_A_SCORE:
            line |= scores_of(y, HeldOut(predicted, noise), own, False, with_bias=True)
        lines.append(line)
    return pd.DataFrame(lines)


def _correlation(y: Vectors, x: Vectors, units: Integers, inflation: float) -> Vectors:
    if not (np.ptp(y) > 0 and np.ptp(x) > 0):
        return np.full(3, np.nan)

    def fisher(means: Vectors) -> Vectors:
        variances = np.maximum((means[2] - means[0] ** 2) * (means[3] - means[1] ** 2), 1e-300)
        return np.arctanh(((means[4] - means[0] * means[1]) / np.sqrt(variances)).clip(-0.999999, 0.999999))

    y, x = ((one - one.mean()) / one.std() for one in (y, x))
    return np.tanh(_jackknife(fisher, [y, x, y**2, x**2, x * y], units).ends(inflation))


def _jackknife(statistic: Callable[[Vectors], Any], values: list[Vectors], units: Integers) -> _Jackknife:
    """`statistic` is a function of the means of `values`."""
    whose = pd.factorize(units)[0]
    sums, sizes = np.array([np.bincount(whose, own) for own in values]), np.bincount(whose)
    totals = sums.sum(axis=1)
    without = statistic((totals[:, None] - sums) / (len(whose) - sizes))
    return _Jackknife(
        float(statistic(totals / len(whose))), without.std() * np.sqrt(len(sizes) - 1), len(sizes) - 1
    )


def _named(name: str, ends: Vectors) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), map(float, ends), strict=True))
