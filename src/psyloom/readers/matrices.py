"""Tell a correlation matrix from raw data."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from psyloom.errors import DataError


def refuse_correlation_matrix(values: NDArray[np.floating[Any]]) -> None:
    """Raise if `values` is a square table of correlations, whole or with one triangle left empty."""
    if values.shape[0] != values.shape[1] or len(values) < 2:
        return
    diagonal = values.diagonal()
    if not (np.isclose(diagonal, 1) | np.isnan(diagonal)).all() or (np.abs(values) > 1.001).any():
        return
    mirrored = np.isclose(values, values.T, atol=0.011) | np.isnan(values + values.T)
    if mirrored.all() and (values % 1 > 0).any():
        raise DataError(
            "These numbers form a correlation matrix, not responses. "
            "Give the raw answers, with one row per person and one column per item."
        )
