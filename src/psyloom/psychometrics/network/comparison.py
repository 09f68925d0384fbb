"""Permutation tests of whether groups share a network, and whether items load alike in it."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd

from psyloom.arrays import Floats, Integers
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.parallel import DEFAULT_SEED
from psyloom.progress import Progress, silent
from psyloom.psychometrics.network.contrasts import (
    Contrast,
    Refitter,
    Side,
    Tally,
    contrast,
    evidence_of,
    over_pairs,
)
from psyloom.psychometrics.network.ega import EGA
from psyloom.psychometrics.network.floors import floor_notes
from psyloom.psychometrics.network.permuting import Permuter, Trial

_COMPLETENESS_BANDS = (0.3, 0.5, 0.7, 0.85)


@dataclass(frozen=True)
class GroupComparison:
    """Permutation tests between groups. Differences are the first group's value minus the second's.

    Attributes
    ----------
    tests
        For each `test` and pair of groups: whether it is an `overall` test, its `statistic`, the value
        `expected` by chance, `p`, `p_adjusted`, and the `permutations` that it took.
    edges
        The difference in each edge that either group has, with `p` and `p_adjusted`.
    loadings
        The same for each item's network loading on its own factor.
    permutations
        The most permutations that a comparison could take.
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

    Of three or more groups, pairs are tested only if an overall test is significant. A comparison stops early
    once it is plainly not significant.

    This is no test of measurement invariance. Networks come from correlations, so an item whose thresholds
    or intercept differ between the groups goes unseen.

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
        The most permutations for one comparison, at least 19.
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
    notes: list[Note] = []
    permute, estimator = Permuter(permutations, seed, jobs, progress, notes), fit.estimator
    codes, labels = pd.factorize(groups, sort=True)
    if len(groups) != estimator.people or len(labels) < 2:
        raise DataError(
            "A comparison needs one group label for each row of the responses, and two or more groups."
        )
    refit = Refitter(fit, factors, reverse)
    rows = [np.flatnonzero(codes == code) for code in range(len(labels))]
    observed = [refit(estimator, part) for part in rows]
    notes += floor_notes((estimator.correlator.responses.values[part] for part in rows), "group")
    if np.ptp([estimator.completeness[part].mean() for part in rows]) > 0.1:
        text = (
            "The groups differ much in how many answers are missing. Only people who are about as complete "
            "were shuffled with each other, so the tests between groups may have little power."
        )
        notes.append(Note("unequal_missingness", text, "warning"))

    def shuffled(parts: list[Integers], rng: np.random.Generator) -> list[Side]:
        return [refit(estimator, part) for part in _permuted(parts, estimator.completeness, rng)]

    def of_pair(parts: list[Integers], rng: np.random.Generator) -> Contrast:
        return contrast(*shuffled(parts, rng))

    def of_all(rng: np.random.Generator) -> Floats:
        return _overall(shuffled(rows, rng))

    tally, pairs = Tally("group", refit.factors), list(combinations(range(len(labels)), 2))
    trials = [
        Trial(contrast(observed[a], observed[b]), partial(of_pair, [rows[a], rows[b]]), Contrast.evidence)
        for a, b in pairs
    ]
    if len(pairs) == 1:
        permute(trials, f"Comparing {labels[0]} with {labels[1]}")
    else:
        permute([overall := Trial(_overall(observed), of_all, evidence_of)], "Comparing all groups")
        tally.add_overall(overall.observed, overall.null)
        if tally.is_any_overall_significant:
            permute(trials, "Comparing pairs of groups")
    for (a, b), trial in zip(pairs, trials, strict=True):
        tally.add_pair((labels[a], labels[b]), observed[a], observed[b], trial.null)
    return GroupComparison(*tally.tables(), permutations, tuple(notes))


def _overall(sides: list[Side]) -> Floats:
    return over_pairs(list(combinations(sides, 2)))


def _permuted(rows: list[Integers], completeness: Floats, rng: np.random.Generator) -> list[Integers]:
    """People change groups only with others who are about as complete.

    Otherwise a group with more missing answers would differ from its permutations by its noise alone.
    """
    pool = np.concatenate(rows)
    strata = np.digitize(completeness[pool], _COMPLETENESS_BANDS)
    permuted = np.empty_like(pool)
    permuted[np.argsort(strata, kind="stable")] = pool[np.argsort(strata + rng.random(len(pool)))]
    return np.split(permuted, np.cumsum([len(part) for part in rows])[:-1])
