"""Agreement between two groupings of the same things."""

import igraph
import pandas as pd
from scipy.optimize import linear_sum_assignment


def purity(found: pd.Series, declared: pd.Series) -> float:
    """The share of things that are in their found group's commonest declared class.

    Things with no declared class are left out. One with no found group counts as misplaced.
    """
    known = declared.dropna()
    if known.empty:
        return float("nan")
    pairs = pd.DataFrame({"found": found.reindex(known.index), "declared": known}).dropna()
    return float(pairs.value_counts().groupby(level="found").max().sum() / len(known))


def adjusted_rand(first: pd.Series, second: pd.Series) -> float:
    """1 for equal groupings, and about 0 by chance. Things that either leaves out are ignored."""
    both = pd.concat([first, second], axis=1).dropna()
    codes = [pd.factorize(column)[0].tolist() for _, column in both.items()]
    if both.empty or codes[0] == codes[1]:
        return float("nan") if both.empty else 1.0
    return float(igraph.compare_communities(*codes, method="adjusted_rand"))


def match_labels(labels: pd.Series, target: pd.Series) -> pd.Series:
    """For each label, the target label that it shares most with. No target label is used twice.

    Things that either leaves out are ignored.
    """
    both = labels.notna() & target.notna()
    shared = pd.crosstab(labels[both], target[both])
    rows, columns = linear_sum_assignment(shared.to_numpy(), maximize=True)
    overlaps = shared.to_numpy()[rows, columns] > 0
    return pd.Series(shared.columns[columns[overlaps]], index=shared.index[rows[overlaps]])
