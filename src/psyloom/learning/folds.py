"""The rows of a training set: their targets, and folds and resamples that keep related rows together."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold
from sklearn.utils.validation import assert_all_finite, column_or_1d

from psyloom.arrays import Floats
from psyloom.doors import option
from psyloom.errors import DataError, check_at_least

Rows = NDArray[np.intp]

_LARGEST_SHARE = 0.1


class Fold(NamedTuple):
    """The rows to train on and to test on, and the repeat that they belong to."""

    repeat: int
    train: Rows
    test: Rows


def checked_targets(y: ArrayLike, rows: int, dtype: type | None = None) -> NDArray[Any]:
    """One target for each of the `rows`, checked as scikit-learn's estimators check theirs."""
    targets = column_or_1d(y, dtype=dtype, warn=True)
    assert_all_finite(targets, input_name="y")
    if len(targets) != rows:
        raise DataError(f"X has {rows} rows and y has {len(targets)}. Give one label for each row.")
    return targets


def merge_groups(*keys: Sequence[Any] | pd.Series) -> Rows:
    """Number the rows, so that those that share any key, even through others, share a number.

    A missing key joins nothing.
    """
    count = len(keys[0])
    starts, ends = [], []
    for key in keys:
        codes, _ = pd.factorize(pd.Series(list(key), dtype=object))
        rows = np.flatnonzero(codes >= 0)
        _, first = np.unique(codes[rows], return_index=True)
        starts.append(rows)
        ends.append(rows[first][codes[rows]])
    start, end = np.concatenate(starts), np.concatenate(ends)
    links = coo_array((np.ones(len(start)), (start, end)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def independent_units(people: pd.Series, texts: pd.Series) -> np.ndarray:
    """One number for the rows of a person, and for people who share a text. `texts` has a key for each.

    A common answer, such as "fine", would chain most of a study's diarists together. Then each stands alone.
    """
    units = merge_groups(texts, people)
    sets = people.groupby(units).agg(["size", "nunique"])
    is_chain = (
        (sets["nunique"] > 1)
        & (sets["size"] > sets["nunique"])
        & (sets["size"] > _LARGEST_SHARE * len(units))
    )
    return merge_groups(people) if is_chain.any() else units


def grouped_folds(
    groups: ArrayLike, *, folds: int, repeats: int = 1, seed: int = 0, classes: ArrayLike | None = None
) -> list[Fold]:
    """Each repeat tests every row once. With `classes`, every fold gets about the same mix of them."""
    check_at_least("folds", folds, 2)
    check_at_least("repeats", repeats, 1)
    check_at_least("seed", seed, 0)
    members = np.asarray(groups)
    if (distinct := len(np.unique(members))) < folds:
        raise DataError(
            f"{folds} folds need at least {folds} independent rows or {option('by')} groups, and there are "
            f"{distinct}. Use more data, or another {option('by')} column."
        )
    splitter = GroupKFold if classes is None else StratifiedGroupKFold
    states = np.random.SeedSequence(seed).generate_state(repeats)
    return [
        Fold(repeat, train, test)
        for repeat, state in enumerate(states)
        for train, test in splitter(folds, shuffle=True, random_state=state).split(members, classes, members)
    ]


def bootstrap_interval(
    measure: Callable[[Rows], ArrayLike], groups: ArrayLike, *, draws: int = 1_000, seed: int = 0
) -> Floats:
    """The 95% percentile interval, low then high. `measure` gets row numbers; whole groups are resampled."""
    codes, names = pd.factorize(np.asarray(groups))
    generator, rows = np.random.default_rng(seed), np.arange(len(codes))
    values = []
    for _ in range(draws):
        times = np.bincount(generator.integers(len(names), size=len(names)), minlength=len(names))
        values.append(measure(np.repeat(rows, times[codes])))
    table = np.asarray(values, dtype=float)
    ends = pd.DataFrame(table.reshape(draws, -1)).quantile([0.025, 0.975])  # skips undefined draws quietly
    return ends.to_numpy().reshape(2, *table.shape[1:])
