"""The mean of a score, over the rows whose level means something."""

import numpy as np
import pandas as pd
from scipy import stats

from psyloom.distress.builtin.model import BuiltInScorer
from psyloom.distress.scorer import ON_SCALE, Scorer
from psyloom.stats import ALPHA

_MOST_ROWS = 0.8  # the mean of fewer would describe a chosen few, and not the file
_COLUMNS = ["score", "rows", "n", "mean", "sd", "low", "high"]


def levels_of(scored: pd.DataFrame, people: pd.Series, scorer: Scorer) -> pd.DataFrame:
    """A line for each score that has a level. `n` counts people, and the interval is the 95% one."""
    lines, calibrations = [], scorer.calibrations if isinstance(scorer, BuiltInScorer) else {}
    for scale in scorer.scales:
        is_on_scale = scored[scale.use] == ON_SCALE
        if scale.is_standard or scored.empty or is_on_scale.mean() < _MOST_ROWS:
            continue
        values = scored.loc[is_on_scale, scale.name].groupby(people).mean()
        mean, variance, df = values.mean(), values.var() / len(values), len(values) - 1
        if line := calibrations.get(scale.name):
            variance, df = variance + line.variance_at(mean), int(line.agreement["n"]) - 2
        margin = stats.t.ppf(1 - ALPHA / 2, df) * np.sqrt(variance)
        ends = np.clip([mean - margin, mean + margin], scale.lowest, scale.highest)
        lines.append((scale.name, int(is_on_scale.sum()), len(values), mean, values.std(), *ends))
    return pd.DataFrame(lines, columns=_COLUMNS)
