"""Permutation tests of whether groups share a network, and whether items load alike in them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import entr

from psyloom.arrays import Flags, Floats, Integers
from psyloom.errors import DataError, FitError, check_at_least
from psyloom.notes import Note
from psyloom.parallel import DEFAULT_SEED
from psyloom.progress import Progress, silent
from psyloom.psychometrics.network.ega import EGA, NetworkEstimator
from psyloom.psychometrics.network.loadings import leading_signs, membership_matrix, revised_loadings
from psyloom.psychometrics.resampling import failure_notes, run_draws
from psyloom.psychometrics.sample.screening import key_signs
from psyloom.stats import benjamini_hochberg, holm, max_statistic_p, permutation_p

ALL_GROUPS = "all groups"
# Values of the column `test`, to pick rows by.
NETWORK_TEST = "network similarity (Frobenius)"
LOADING_TEST = "loading difference (root mean square)"
JENSEN_SHANNON_TEST = "network similarity (Jensen-Shannon)"

# Each statistic's direction: whether a larger, a smaller or a more extreme value speaks for a difference.
_EVIDENCE = {
    NETWORK_TEST: np.negative,
    LOADING_TEST: np.positive,
    JENSEN_SHANNON_TEST: np.negative,
    "total strength difference": np.abs,
    "largest edge difference": np.positive,
}
_OVERALL = [NETWORK_TEST, LOADING_TEST]
_COMPLETENESS_BANDS = (0.3, 0.5, 0.7, 0.85)


@dataclass(frozen=True)
class GroupComparison:
    """Permutation tests between groups. Differences are the first group's value minus the second's.

    Attributes
    ----------
    tests
        For each `test` and pair of groups: whether it is an `overall` test, its `statistic`, the value
        `expected` by chance, `p` and `p_adjusted`.
    edges
        The difference in each edge that either group has, with `p` and `p_adjusted`.
    loadings
        The same for each item's network loading on its own factor.
    permutations
        The number of permutations for each comparison.
    notes
        What was changed or left out on the way, and what may mislead.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.psychometrics import compare_groups, ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> groups = pd.Series(["a", "b"] * 150)
    >>> comparison = compare_groups(ega(responses), groups, permutations=19)
    >>> differing = comparison.edges.query("p_adjusted < 0.05")
    """

    tests: pd.DataFrame
    edges: pd.DataFrame = field(repr=False)
    loadings: pd.DataFrame = field(repr=False)
    permutations: int
    notes: tuple[Note, ...]


class _GroupFit(NamedTuple):
    people: int
    weights: Floats
    keyed: Floats  # the weights after reversing
    loadings: Floats  # of each assigned item, on its own factor


class _Contrast(NamedTuple):
    statistics: Floats  # in the order of _EVIDENCE
    edges: Floats
    loadings: Floats


def compare_groups(
    fit: EGA,
    groups: pd.Series,
    factors: pd.Series | None = None,
    *,
    reverse: Collection[str] | None = None,
    permutations: int = 999,
    seed: int = DEFAULT_SEED,
    jobs: int = 1,
    progress: Progress = silent,
) -> GroupComparison:
    """Test whether groups share a network, by permuting people between them and refitting.

    Two overall tests come first, with Holm's adjustment: of the networks, and of the loadings. The others are
    adjusted by Benjamini-Hochberg, and single edges and items by the largest difference of each permutation
    (Westfall and Young, 1993), which keeps its power with few permutations.

    Parameters
    ----------
    fit
        The result of `ega` on all groups together.
    groups
        A label, or none, for each row that `fit` saw, in the same order.
    factors
        The factors whose loadings are compared. By default they are the fit's.
    reverse
        The reverse-keyed items. Loadings and the Jensen-Shannon statistic then follow these keys. Without
        them, the loadings' keys are found from the correlations.
    permutations
        The number of permutations, at least 19.
    seed
        The seed of the random draws.
    jobs
        The number of cores to use. It changes no result.
    progress
        Called with the name of the step, the count done and the total.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.psychometrics import compare_groups, ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> groups = pd.Series(["a", "b"] * 150)
    >>> comparison = compare_groups(ega(responses), groups, permutations=19)
    >>> len(comparison.tests.query("overall"))
    2
    """
    check_at_least("permutations", permutations, 19)
    estimator, items = fit.estimator, fit.network.index
    codes, labels = pd.factorize(groups, sort=True)
    if len(groups) != estimator.people or len(labels) < 2:
        raise DataError(
            "A comparison needs one group label for each row of the responses, and two or more groups."
        )
    factors = (fit.factors if factors is None else factors).reindex(items)
    members = membership_matrix(factors, sorted(factors.dropna().unique()))
    keys = key_signs(items, reverse or ())
    signs = leading_signs(fit.correlations.to_numpy(), members) if reverse is None else keys
    refit = partial(_fit, estimator, members, signs, np.outer(keys, keys))
    rows = [np.flatnonzero(codes == code) for code in range(len(labels))]
    observed = [refit(part) for part in rows]
    upper, notes = np.triu_indices(len(items), 1), []
    if np.ptp([estimator.completeness[part].mean() for part in rows]) > 0.1:
        text = (
            "The groups differ much in how many answers are missing. Only people who are about as complete "
            "were shuffled with each other, so the tests between groups may have little power."
        )
        notes.append(Note("unequal_missingness", text, "warning"))

    def null_of(chosen: tuple[int, ...], step: str) -> list[_Contrast]:
        def draw(rng: np.random.Generator) -> _Contrast:
            parts = _permuted([rows[group] for group in chosen], estimator.completeness, rng)
            return _contrast([refit(part) for part in parts])

        outcomes, failures = run_draws(draw, permutations, seed=seed, jobs=jobs, step=step, progress=progress)
        notes.extend(failure_notes(failures, permutations, "shuffle"))
        if len(outcomes) < permutations / 2:
            raise FitError(
                f"The groups cannot be compared, since most shuffles failed. {next(iter(failures))}"
            )
        return outcomes

    tests, edges, loadings = [], [], []
    if len(labels) > 2:
        overall = _tests(_contrast(observed), null_of(tuple(range(len(labels))), "Comparing all groups"))
        tests.append(
            overall[overall["test"].isin(_OVERALL)].assign(group_a=ALL_GROUPS, group_b=None, overall=True)
        )
    for first, second in combinations(range(len(labels)), 2):
        pair = {"group_a": labels[first], "group_b": labels[second]}
        contrast = _contrast([observed[first], observed[second]])
        null = null_of((first, second), f"Comparing {labels[first]} with {labels[second]}")
        table = _tests(contrast, null)
        tests.append(table.assign(**pair, overall=table["test"].isin(_OVERALL) & (len(labels) == 2)))
        by_edge = {"item_a": items[upper[0]], "item_b": items[upper[1]]}
        values = observed[first].weights[upper], observed[second].weights[upper]
        table = _differences(pair | by_edge, "weight", values, np.array([one.edges for one in null]))
        edges.append(table[(values[0] != 0) | (values[1] != 0)])
        assigned = members.any(axis=1)
        by_item = {"item": items[assigned], "factor": factors[assigned].to_numpy()}
        values = observed[first].loadings, observed[second].loadings
        loadings.append(
            _differences(pair | by_item, "loading", values, np.array([one.loadings for one in null]))
        )

    table = _adjusted(tests)
    return GroupComparison(table, _across_pairs(edges), _across_pairs(loadings), permutations, tuple(notes))


def _permuted(rows: list[Integers], completeness: Floats, rng: np.random.Generator) -> list[Integers]:
    """People change groups only with others who are about as complete.

    Otherwise a group with more missing answers would differ from its permutations by its noise alone.
    """
    pool = np.concatenate(rows)
    strata = np.digitize(completeness[pool], _COMPLETENESS_BANDS)
    permuted = np.empty_like(pool)
    permuted[np.argsort(strata, kind="stable")] = pool[np.argsort(strata + rng.random(len(pool)))]
    return np.split(permuted, np.cumsum([len(part) for part in rows])[:-1])


def _fit(
    estimator: NetworkEstimator, members: Flags, signs: Floats, flip: Floats, rows: Integers
) -> _GroupFit:
    weights = estimator.from_rows(rows).weights
    return _GroupFit(
        len(rows), weights, weights * flip, revised_loadings(weights, members, signs=signs)[members]
    )


def _contrast(fits: list[_GroupFit]) -> _Contrast:
    """The statistics are means over the pairs, weighted so that a small group's noise does not rule."""
    pairs = list(combinations(fits, 2))
    precision = [1 / (1 / first.people + 1 / second.people) for first, second in pairs]
    statistics = np.average([_statistics(*pair) for pair in pairs], axis=0, weights=precision)
    edges = (fits[0].weights - fits[1].weights)[np.triu_indices(len(fits[0].weights), 1)]
    return _Contrast(statistics, edges.astype(np.float32), fits[0].loadings - fits[1].loadings)


def _statistics(first: _GroupFit, second: _GroupFit) -> list[float]:
    difference, loading_difference = first.weights - second.weights, first.loadings - second.loadings
    return [
        1 / (1 + np.linalg.norm(difference) / np.sqrt(len(difference) / 2)),
        np.sqrt((loading_difference**2).mean()) if len(loading_difference) else np.nan,
        _jensen_shannon_similarity(first.keyed, second.keyed),
        np.abs(first.weights).sum() - np.abs(second.weights).sum(),
        np.abs(difference).max(),
    ]


def _jensen_shannon_similarity(first: Floats, second: Floats) -> float:
    def entropy(laplacian: Floats) -> float:
        return entr(np.maximum(np.linalg.eigvalsh(laplacian), 0)).sum() / np.log(2)

    one, two = (
        (np.diag(weights.sum(axis=0)) - weights) / (weights.sum() or 1) for weights in (first, second)
    )
    return 1 - np.sqrt(abs(entropy((one + two) / 2) - (entropy(one) + entropy(two)) / 2))


def _tests(observed: _Contrast, null: list[_Contrast]) -> pd.DataFrame:
    shuffled = np.array([one.statistics for one in null]).T
    rows = [
        (test, value, chance.mean(), float(permutation_p(evidence(value), evidence(chance))))
        for (test, evidence), value, chance in zip(
            _EVIDENCE.items(), observed.statistics, shuffled, strict=True
        )
    ]
    return pd.DataFrame(rows, columns=["test", "statistic", "expected", "p"])


def _differences(
    labels: dict[str, object], name: str, values: tuple[Floats, Floats], null: Floats
) -> pd.DataFrame:
    difference = values[0] - values[1]
    size, chance = np.abs(difference).astype(null.dtype), np.abs(null)
    columns = {f"{name}_a": values[0], f"{name}_b": values[1], "difference": difference}
    return pd.DataFrame(
        labels | columns | {"p": permutation_p(size, chance), "p_adjusted": max_statistic_p(size, chance)}
    )


def _adjusted(tests: list[pd.DataFrame]) -> pd.DataFrame:
    """The two overall tests are one family, and the others another."""
    table = pd.concat(tests, ignore_index=True).dropna(subset="statistic")
    table["p_adjusted"] = np.where(
        table["overall"],
        holm(table["p"].where(table["overall"])),
        benjamini_hochberg(table["p"].mask(table["overall"])),
    )
    return table[["test", "group_a", "group_b", "overall", "statistic", "expected", "p", "p_adjusted"]]


def _across_pairs(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Bonferroni's correction for the number of pairs of groups."""
    table = pd.concat(tables, ignore_index=True)
    table["p_adjusted"] = np.minimum(table["p_adjusted"] * len(tables), 1.0)
    return table.sort_values(["p_adjusted", "p"], kind="stable", ignore_index=True)
