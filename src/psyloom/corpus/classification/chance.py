"""Whether predictions are better than chance."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from psyloom.corpus.classification.measures import Codes
from psyloom.corpus.posts.writers import FEWEST_FOR_AN_INTERVAL

# Stricter than usual, since the model may be the best of six, and a report makes other claims too.
LEVEL = 0.01
# In cross-validation two alike texts each predict the other. Their luck counts twice, doubling the variance.
CROSS_VALIDATED = np.sqrt(2)


def chance_p(actual: Codes, predicted: Codes, units: ArrayLike, inflation: float = 1.0) -> float:
    """One-sided, for the balanced accuracy. The standard error is over `units`, times `inflation`."""
    classes = np.unique(actual)
    if (count := len(np.unique(units))) < FEWEST_FOR_AN_INTERVAL or len(classes) < 2:
        return np.nan
    is_actual, is_predicted = actual[:, None] == classes, predicted[:, None] == classes
    weights = is_actual / is_actual.sum(axis=0) - 1 / len(actual)
    calls = is_predicted - is_predicted.mean(axis=0)
    own = pd.Series((weights * calls).sum(axis=1)).groupby(np.asarray(units)).agg(["sum", "size"])
    excess = own["sum"].sum()
    over_units = ((own["sum"] - excess * own["size"] / len(actual)) ** 2).sum() * count / (count - 1)
    # A few people can agree by luck, and show no variance. So that of shuffling their labels is the least.
    labels, said = (pd.DataFrame(part).groupby(np.asarray(units)) for part in (weights, calls))
    totals, means = labels.sum().to_numpy(), said.mean().to_numpy()
    shuffled = ((totals.T @ totals) * (means.T @ means)).sum() / (count - 1)
    if not (variance := max(over_units, shuffled)):
        return 1.0
    return float(stats.t.sf(excess / (inflation * np.sqrt(variance)), count - 1))
