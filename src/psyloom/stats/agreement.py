"""Agreement between two groupings, or two similarity matrices, of the same things."""

import igraph
import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from psyloom.arrays import Floats, Vectors
from psyloom.stats.significance import permutation_p


def purity(found: pd.Series, declared: pd.Series) -> float:
    """Give the share of things that are in their found group's commonest declared class.

    Parameters
    ----------
    found
        Each thing's found group. One with none counts as misplaced.
    declared
        Each thing's declared class. One with none is left out.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.stats import purity
    >>> purity(pd.Series([1, 1, 2, 2]), pd.Series(["a", "a", "a", "b"]))
    0.75
    """
    known = declared.dropna()
    if known.empty:
        return float("nan")
    pairs = pd.DataFrame({"found": found.reindex(known.index), "declared": known}).dropna()
    return float(pairs.value_counts().groupby(level="found").max().sum() / len(known))


def adjusted_rand(first: pd.Series, second: pd.Series) -> float:
    """Give the adjusted Rand index: 1 for equal groupings, and about 0 by chance.

    Things that either grouping leaves out are ignored.

    Parameters
    ----------
    first
        Each thing's group.
    second
        Each thing's group in the other grouping, matched by the index.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.stats import adjusted_rand
    >>> adjusted_rand(pd.Series([1, 1, 2, 2]), pd.Series(["b", "b", "a", "a"]))
    1.0
    """
    both = pd.concat([first, second], axis=1).dropna()
    codes = [pd.factorize(column)[0].tolist() for _, column in both.items()]
    if both.empty or codes[0] == codes[1]:
        return float("nan") if both.empty else 1.0
    return float(igraph.compare_communities(*codes, method="adjusted_rand"))


def match_labels(labels: pd.Series, target: pd.Series) -> pd.Series:
    """Find for each label the target label that it shares most with. No target label is used twice.

    Things that either grouping leaves out are ignored.

    Parameters
    ----------
    labels
        Each thing's group.
    target
        Each thing's group in the grouping to be matched.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.stats import match_labels
    >>> match_labels(pd.Series([1, 1, 2, 2]), pd.Series([7, 7, 5, 5])).to_dict()
    {1: 7, 2: 5}
    """
    both = labels.notna() & target.notna()
    shared = pd.crosstab(labels[both], target[both])
    rows, columns = linear_sum_assignment(shared.to_numpy(), maximize=True)
    overlaps = shared.to_numpy()[rows, columns] > 0
    return pd.Series(shared.columns[columns[overlaps]], index=shared.index[rows[overlaps]])


def mantel(first: Vectors, second: Vectors, *, permutations: int, seed: int) -> tuple[float, float]:
    """Correlate two similarity matrices over their pairs, and give r and its one-sided p (Mantel's test).

    Pairs share things, so it is the things that are permuted.

    Parameters
    ----------
    first
        A symmetric matrix. Its diagonal is ignored.
    second
        Another, of the same things in the same order.
    permutations
        The number of permutations.
    seed
        The seed of the random draws.

    Examples
    --------
    >>> import numpy as np
    >>> from psyloom.stats import mantel
    >>> similarity = np.corrcoef(np.random.default_rng(0).normal(size=(8, 20)))
    >>> r, p = mantel(similarity, 2 * similarity, permutations=99, seed=0)
    >>> round(r, 2)
    1.0
    """
    observed, shuffled = mantel_draws(first, second, permutations, seed)
    return observed, float("nan") if np.isnan(observed) else float(permutation_p(observed, shuffled))


def mantel_draws(first: Floats, second: Floats, permutations: int, seed: int) -> tuple[float, Floats]:
    """The correlation, and that of each permutation. One seed gives the same orders for any matrices."""
    off_diagonal = ~np.eye(len(first), dtype=bool)
    moved, fixed = (
        np.where(off_diagonal, matrix - matrix[off_diagonal].mean(), 0.0) for matrix in (first, second)
    )
    scale = np.linalg.norm(moved) * np.linalg.norm(fixed)
    if scale < 1e-9:
        return float("nan"), np.full(permutations, np.nan)
    rng = np.random.default_rng(seed)
    orders = (rng.permutation(len(first)) for _ in range(permutations))
    shuffled = np.array([np.vdot(moved.take(order, 0).take(order, 1), fixed) for order in orders])
    return float(np.vdot(moved, fixed) / scale), shuffled / scale
