"""Agreement between two groupings of the same things."""

import pandas as pd


def purity(found: pd.Series, declared: pd.Series) -> float:
    """The share of things that are in their found group's commonest declared class.

    Things with no declared class are left out. One with no found group counts as misplaced.
    """
    known = declared.dropna()
    if known.empty:
        return float("nan")
    pairs = pd.DataFrame({"found": found.reindex(known.index), "declared": known}).dropna()
    return float(pairs.value_counts().groupby(level="found").max().sum() / len(known))
