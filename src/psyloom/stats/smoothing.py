"""Covariates as columns that can follow a curve, so that adjusting for one leaves none of it behind."""

import numpy as np
import pandas as pd
from scipy.interpolate import BSpline

from psyloom.arrays import Vectors
from psyloom.stats.comparisons import design_of

_PEOPLE_FOR_KNOTS = (100, 300, 1_000, 3_000)  # each brings one more
_PEOPLE_A_COLUMN = 4


def curved_design(covariates: pd.DataFrame, n_people: int) -> Vectors:
    """`design_of`, with a quadratic spline for each column of numbers, if the people can carry those."""
    straight, inner = design_of(covariates), int(np.searchsorted(_PEOPLE_FOR_KNOTS, n_people, "right"))
    numbers = (values.to_numpy(float) for _, values in covariates.select_dtypes("number").items())
    curves = [_spline(values, inner) for values in numbers if len(np.unique(values)) > 2]
    curved = np.column_stack([straight, *curves])
    added = sum(curve.shape[1] - 2 for curve in curves)  # a spline holds a constant and a line
    return curved if (straight.shape[1] + added) * _PEOPLE_A_COLUMN <= n_people else straight


def _spline(values: Vectors, inner: int) -> Vectors:
    knots = np.unique(np.quantile(values, np.linspace(0, 1, inner + 2)))
    return BSpline.design_matrix(values, np.pad(knots, 2, "edge"), 2).toarray()
