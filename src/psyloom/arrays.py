"""The types of the arrays that numerical code passes around, and two small things to do with them."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Vectors = NDArray[np.float64]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def strongest_pairs(items: pd.Index, values: Floats, kept: Flags, name: str) -> pd.DataFrame:
    """item_a, item_b and their value under `name`, for the `kept` pairs, the largest in size first."""
    first, second = np.nonzero(np.triu(kept, 1))
    pairs = pd.DataFrame({"item_a": items[first], "item_b": items[second], name: values[first, second]})
    return pairs.sort_values(name, key=abs, ascending=False, kind="stable", ignore_index=True)


def thinned(rows: NDArray[Any], most: int) -> NDArray[Any]:
    """At most so many rows, evenly spaced, so that no seed chooses them."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).astype(np.int64)]
