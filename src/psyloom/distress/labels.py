"""Read the measured scores that a model is trained on, or calibrated to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from psyloom.readers import Records
from psyloom.readers.tables.labels import is_named_missing


def measured_scores(records: Records, missing: Sequence[object], keyword: str) -> list[pd.Series]:
    """One for each column, with NaN where a cell is blank or holds a code for no answer."""
    places = range(len(records.names))
    is_gap = [is_named_missing(records.written(place).fillna(""), missing) for place in places]
    table = replace(records.table, frame=records.table.frame.mask(np.transpose(is_gap)))
    return [replace(records, table=table).numbers(place, keyword) for place in places]
