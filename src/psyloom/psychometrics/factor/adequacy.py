"""Before a factor analysis: whether the items are worth factoring."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import chi2

from psyloom.psychometrics.sample.matrices import standardise


class Adequacy(NamedTuple):
    """Whether the items share enough to be worth factoring.

    Attributes
    ----------
    kmo
        The Kaiser-Meyer-Olkin measure of all items.
    kmo_by_item
        The same measure for each item.
    bartlett_chi_square
        The statistic of Bartlett's test that no items correlate.
    bartlett_df
        Its degrees of freedom.
    bartlett_p
        Its p-value.

    Examples
    --------
    >>> from psyloom.psychometrics import sampling_adequacy
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> complete = responses.dropna()
    >>> adequacy = sampling_adequacy(complete.corr(), len(complete))
    >>> weakest = adequacy.kmo_by_item.nsmallest(3)
    """

    kmo: float
    kmo_by_item: pd.Series
    bartlett_chi_square: float
    bartlett_df: int
    bartlett_p: float


def sampling_adequacy(correlations: pd.DataFrame, n: int) -> Adequacy:
    """Compute the Kaiser-Meyer-Olkin measure and Bartlett's test of sphericity.

    Parameters
    ----------
    correlations
        The correlations, item by item.
    n
        The number of people behind the correlations.

    Examples
    --------
    >>> from psyloom.psychometrics import sampling_adequacy
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> complete = responses.dropna()
    >>> adequacy = sampling_adequacy(complete.corr(), len(complete))
    >>> adequacy.bartlett_df
    276
    """
    matrix, items = correlations.to_numpy(), len(correlations)
    shared = (matrix**2).sum(axis=0) - 1
    partial = (standardise(np.linalg.inv(matrix)) ** 2).sum(axis=0) - 1
    statistic = -(n - 1 - (2 * items + 5) / 6) * np.linalg.slogdet(matrix)[1]
    df = items * (items - 1) // 2
    by_item = pd.Series(shared / (shared + partial), index=correlations.index, name="kmo")
    return Adequacy(shared.sum() / (shared + partial).sum(), by_item, statistic, df, chi2.sf(statistic, df))
