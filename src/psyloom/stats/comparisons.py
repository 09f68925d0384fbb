"""Compare any measures of rows by group, by occasion, and by group and occasion. People are the unit."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psyloom.arrays import Vectors
from psyloom.stats.contrasts import Contrast, between, within
from psyloom.stats.group_tests import kolmogorov_smirnov
from psyloom.stats.significance import holm

WELCH, PAIRED, TREND = "welch", "paired", "trend"
_MOST_OCCASIONS_IN_PAIRS, MOST_OCCASIONS_AGAINST_FIRST = 4, 8

_TEST = ["difference", "effect", "low", "high", "t", "df", "p", "p_adjusted", "is_pooled", "reason"]
_PAIR = ["group_a", "group_b", "adjusted_for", "n_a", "n_b"]
_GROUPS = ["measure", "test", *_PAIR, "mean_a", "mean_b", *_TEST]
_CHANGES = ["measure", "test", "occasion_a", "occasion_b", *_PAIR, "change_a", "change_b", *_TEST]
_FEW_PEOPLE, _FEW_EVENTS = 5, 10
_LOPSIDED = 0.1
_ROUNDS = 25

Line = dict[str, Any]


class Comparison(NamedTuple):
    """`cells` has each person's means, by group and occasion. Its index says whose they are."""

    groups: pd.DataFrame
    changes: pd.DataFrame
    cells: pd.DataFrame


def compare_measures(
    measures: pd.DataFrame,
    who: pd.DataFrame,
    covariates: pd.DataFrame | None = None,
    *,
    unadjusted: bool = True,
    distributions: bool = False,
) -> Comparison:
    """Test each measure between groups, between occasions, and for a change that differs between groups.

    A person's rows are averaged first. `groups` has a line for each measure and pair of groups, and `changes`
    one for each pair of occasions: for everyone, and then for each pair of groups. With covariates, every
    test is given twice, the second time with their names in `adjusted_for`. `p_adjusted` is Holm's, over the
    tests of one kind and adjustment.

    Parameters
    ----------
    measures
        A column of numbers for each measure.
    who
        For the same rows, the `person`, and the `group` and the `occasion` if there are any. A categorical
        gives their order.
    covariates
        For the same rows, numbers or labels to adjust for.
    unadjusted
        Whether to give the tests without the covariates too.
    distributions
        Whether to add the Kolmogorov-Smirnov test of independent groups, as `ks` and `ks_p`.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.stats import compare_measures
    >>> who = pd.DataFrame({"person": [1, 2, 3, 1, 2, 3], "occasion": [1, 1, 1, 2, 2, 2]})
    >>> scores = pd.DataFrame({"worry": [5, 7, 6, 4, 4, 4]})
    >>> compare_measures(scores, who).changes.at[0, "difference"].item()
    -2.0
    """
    who = who.filter(["person", "group", "occasion"]).reset_index(drop=True)
    who = who.astype(dict.fromkeys(who.columns[1:], "category"))
    measures = measures.astype(float).reset_index(drop=True)
    covariates = pd.DataFrame(index=who.index) if covariates is None else covariates.reset_index(drop=True)
    adjustments = {"": np.empty((len(who), 0))} if unadjusted else {}
    if len(covariates.columns):
        adjustments[", ".join(map(str, covariates))] = design_of(covariates)
    groups: list[Line] = []
    changes: list[Line] = []
    for adjusted_for, design in adjustments.items():
        for name, values in measures.items():
            cells = _cells(np.column_stack([values, design]), who)
            about = {"measure": name, "adjusted_for": adjusted_for}
            if "group" in who:
                groups += [about | line for line in _between_groups(cells, distributions)]
            if "occasion" in who:
                changes += [about | line for line in _over_occasions(cells)]
    means = measures.groupby([who[key] for key in who], dropna=False).mean()
    return Comparison(
        _table(groups, _GROUPS + ["ks", "ks_p"] * distributions), _table(changes, _CHANGES), means
    )


def design_of(covariates: pd.DataFrame) -> Vectors:
    """The covariates as numbers, with a label as a column for each of its values."""
    parts = [
        values.astype(float)
        if pd.api.types.is_numeric_dtype(values)
        else pd.get_dummies(values, dtype=float).mask(values.isna(), axis=0)
        for _, values in covariates.items()
    ]
    return np.column_stack([np.empty((len(covariates), 0)), *parts])


def _table(lines: list[Line], columns: list[str]) -> pd.DataFrame:
    labels = [name for name in columns if name.startswith(("group_", "occasion_"))]
    table = pd.DataFrame(lines, columns=columns).astype(
        {"p": float, "n_b": "Int64"} | dict.fromkeys(labels, "str")
    )
    families = table.groupby(["adjusted_for", table["group_a"].isna()])
    return table.assign(
        p_adjusted=families["p"].transform(holm).astype(float), is_pooled=table["is_pooled"].eq(True)
    )


def _cells(table: Vectors, who: pd.DataFrame) -> pd.DataFrame:
    """The measure in column 0, then the covariates, as means over the rows that lack nothing."""
    is_whole = np.isfinite(table).all(axis=1)
    cells = pd.DataFrame(table[is_whole], who.index[is_whole])
    return cells.groupby([who.loc[is_whole, key] for key in who], dropna=False).mean()


def _level(cells: pd.DataFrame, name: str) -> pd.Categorical:
    return pd.Categorical(cells.index.get_level_values(name))


def _between_groups(cells: pd.DataFrame, distributions: bool) -> Iterator[Line]:
    groups = _level(cells, "group")
    level = cells.copy()
    if "occasion" in cells.index.names and len(cells):
        level[0] -= occasion_effects(cells[0].to_numpy(), groups.codes, _level(cells, "occasion").codes)
    means, raw = (one.groupby(["person", "group"]).mean() for one in (level, cells[0]))
    marks = {label: _level(means, "group") == label for label in groups.categories}
    by_person, raw = means.droplevel("group"), raw.droplevel("group")
    sides = {label: (by_person[mark], raw[mark]) for label, mark in marks.items()}
    for a, b in combinations(groups.categories, 2):
        first, second = sides[a][0], sides[b][0]
        both = first.index.intersection(second.index)
        # Where few people are in both groups, the others are compared without them.
        is_paired = 2 * len(both) >= max(min(len(first), len(second)), 1)
        if len(both):
            first, second = (one.loc[both] if is_paired else one.drop(both) for one in (first, second))
        line: Line = {"test": PAIRED if is_paired else WELCH, "group_a": a, "group_b": b}
        for side, label, one in (("a", a, first), ("b", b, second)):
            line |= {f"n_{side}": len(one), f"mean_{side}": sides[label][1].reindex(one.index).mean()}
        if is_paired:
            sd = _pooled_sd(pd.DataFrame({"a": first[0], "b": second[0]}))
            yield line | _one_sample(_changes(second, first, means)[0], sd)
        else:
            one, other = first.to_numpy(), second.to_numpy()
            if distributions:
                test = kolmogorov_smirnov(one[:, 0], other[:, 0], one[:, 1:], other[:, 1:])
                line |= {"ks": test.statistic, "ks_p": test.p}
            yield line | _two_samples(one, other)


def occasion_effects(values: Vectors, groups: np.ndarray, occasions: np.ndarray) -> Vectors:
    """Fitted beside the groups', or a group that left early would differ by the mere passage of time."""
    effects = np.zeros(len(values))
    for _ in range(_ROUNDS):
        effects = _means_by(values - _means_by(values - effects, groups + 1), occasions + 1)
    return effects - effects.mean()


def _means_by(values: Vectors, codes: np.ndarray) -> Vectors:
    return (np.bincount(codes, values) / np.maximum(np.bincount(codes), 1))[codes]


def _changes(earlier: pd.DataFrame, later: pd.DataFrame, cells: pd.DataFrame) -> tuple[Vectors, Vectors]:
    """Each person's change in the measure and in the covariates that vary, and the level of the others."""
    varies = _varies_within_people(cells)
    return (later - earlier).to_numpy()[:, varies], earlier.to_numpy()[:, ~varies]


def _varies_within_people(cells: pd.DataFrame) -> np.ndarray:
    """Age hardly does, though it goes up between waves."""
    inside = (cells - cells.groupby("person").transform("mean")).var()
    return np.append(True, (inside > 0.1 * cells.var()).to_numpy()[1:])


def _over_occasions(cells: pd.DataFrame) -> Iterator[Line]:
    cells = cells[_level(cells, "occasion").notna()]
    occasions = _level(cells, "occasion").remove_unused_categories()
    names = list(occasions.categories)
    labels: Sequence[str] = []
    group_of = pd.Series(dtype="str")
    if "group" in cells.index.names:
        by_person = cells.index.to_frame(index=False).groupby("person")["group"]
        labels, group_of = _level(cells, "group").categories, by_person.first()[by_person.nunique() == 1]
    means = cells.groupby(["person", "occasion"]).mean()
    for line, ends, changes, levels in (_trends if len(names) > MOST_OCCASIONS_AGAINST_FIRST else _steps)(
        means, names
    ):
        if not len(ends):
            continue
        whole = {"n_a": len(ends), "change_a": changes[:, 0].mean()}
        if changes.shape[1] > 1 or not levels.shape[1]:  # a covariate that stays the same explains no change
            yield line | whole | _one_sample(changes, _pooled_sd(ends))
        groups = group_of.reindex(ends.index)
        for a, b in combinations(labels if len(group_of) else [], 2):
            marks = [(groups == label).to_numpy() for label in (a, b)]
            sides = [np.column_stack([changes, levels])[mark] for mark in marks]
            about: Line = {"group_a": a, "group_b": b, "n_a": len(sides[0]), "n_b": len(sides[1])}
            about |= {
                f"change_{side}": pd.Series(one[:, 0]).mean() for side, one in zip("ab", sides, strict=True)
            }
            yield line | about | _two_samples(sides[0], sides[1], _pooled_sd(*(ends[mark] for mark in marks)))


def _pooled_sd(*groups: pd.DataFrame) -> float:
    """Over the columns too. One occasion's SD alone may be near 0, as when all start at a floor."""
    df = sum(max(len(own) - 1, 0) for own in groups)
    return (
        float(np.sqrt(sum(((own - own.mean()) ** 2).sum().mean() for own in groups) / df)) if df else np.nan
    )


# What is compared, each person's earlier and later value, and `_changes`.
_Step = tuple[Line, pd.DataFrame, Vectors, Vectors]


def pairs_of_occasions(occasions: Sequence[Any]) -> list[tuple[Any, Any]]:
    """Every pair of a few occasions. Of more, each is set against the first."""
    if len(occasions) <= _MOST_OCCASIONS_IN_PAIRS:
        return list(combinations(occasions, 2))
    return [(occasions[0], later) for later in occasions[1:]]


def _steps(means: pd.DataFrame, names: list[str]) -> Iterator[_Step]:
    people = means.groupby("occasion").size()
    names = [name for name in names if people[name] > 1]  # a misspelt one must not become the first
    for a, b in pairs_of_occasions(names):
        earlier, later = means.xs(a, level="occasion").align(means.xs(b, level="occasion"), "inner", axis=0)
        ends = pd.DataFrame({"earlier": earlier[0], "later": later[0]})
        yield {"test": PAIRED, "occasion_a": a, "occasion_b": b}, ends, *_changes(earlier, later, means)


def _trends(means: pd.DataFrame, names: list[str]) -> Iterator[_Step]:
    """Each person's straight line, as the change over the time that a usual person took part."""
    times = pd.to_numeric(pd.Series(names, names), errors="coerce")
    times = times if times.notna().all() else pd.Series(range(len(names)), names)
    time = pd.Series(times[means.index.get_level_values("occasion")].to_numpy(float), means.index)
    spans = time.groupby("person").max() - time.groupby("person").min()
    if not (spans > 0).any():
        return
    end = times[times <= times.iloc[0] + spans[spans > 0].median()].idxmax()
    end = names[1] if end == names[0] else end
    span = times[end] - times.iloc[0]
    kept = spans.index[spans >= span / 3]  # a line through two neighbouring days says little about a month
    centred = time - time.groupby("person").transform("mean")
    slopes = (
        means.mul(centred, axis=0).groupby("person").sum().div((centred**2).groupby("person").sum(), axis=0)
    )
    level = means.groupby("person").mean().loc[kept]
    line = {"test": TREND, "occasion_a": names[0], "occasion_b": end}
    ends = means[0].groupby("person").agg(["first", "last"]).loc[kept]
    yield line, ends, *_changes(level, level + slopes.loc[kept] * span, means)


def _one_sample(changes: Vectors, sd: float) -> Line:
    if len(changes) < 2:
        return {"reason": "fewer than 2 people have both"}
    return _line(within(changes), sd, within(changes[:, :1]))


def _two_samples(first: Vectors, second: Vectors, sd: float | None = None) -> Line:
    if min(len(first), len(second)) < 2:
        return {"reason": "a group has fewer than 2 people with this measure"}
    fit = between(first, second)
    is_pooled = (
        fit is not None and fit.pooled_se > fit.se * 1.000001 and _is_sparse(first[:, 0], second[:, 0])
    )
    fit = fit._replace(se=fit.pooled_se) if fit and is_pooled else fit
    line = _line(fit, fit.sd if fit and sd is None else sd, fit or between(first[:, :1], second[:, :1]))
    return line | {"is_pooled": is_pooled}


def _is_sparse(first: Vectors, second: Vectors) -> bool:
    """Few people, or few off the floor or in a long tail, may by chance hardly vary. Welch's t then errs."""
    smaller, both = min(len(first), len(second)), np.concatenate([first, second])
    lump = np.unique(both.round(9), return_counts=True)[1].max() / len(both)
    # The error of Welch's t grows with the skew, times how much smaller one group is than the other.
    centred = np.concatenate([first - first.mean(), second - second.mean()])
    skew = (centred**3).mean() / (centred.std() or 1) ** 3
    is_lopsided = abs(skew * (len(first) ** -0.5 - len(second) ** -0.5)) > _LOPSIDED
    return smaller < _FEW_PEOPLE or is_lopsided or (lump >= 1 / 3 and smaller * (1 - lump) < _FEW_EVENTS)


def _line(fit: Contrast | None, sd: float | None, unadjusted: Contrast | None) -> Line:
    if fit is None:
        determined = (
            "what was adjusted for leaves nothing to compare, as it determines the group or the measure"
        )
        return {"reason": determined if unadjusted else "nothing varies within the groups"}
    effect = fit.in_sds(sd) if sd and sd > 0 else (np.nan,) * 3
    sizes = dict(zip(("effect", "low", "high"), effect, strict=True))
    return {"difference": fit.difference, **sizes, "t": fit.t, "df": fit.df, "p": fit.p, "reason": ""}
