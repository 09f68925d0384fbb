"""The groupings of the items that the features offer: the choice of one, and all side by side."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.psychometrics import BootstrapEGA, tefi
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.renaming import Renaming
from psyloom.readers import Survey
from psyloom.stats import adjusted_rand, match_labels, purity


@dataclass(frozen=True, eq=False)
class Solution:
    """A grouping of the items, with the words that the report uses if it is chosen."""

    key: str  # the value of the option `factors`
    name: str
    factors: pd.Series = field(repr=False)  # by item
    finding: str  # it may use {items}, {factors} and {subscales}
    methods: str  # follows "Further analyses used"
    is_estimated: bool = True
    stability: pd.Series | None = field(default=None, repr=False)  # by item
    bootstrap: BootstrapEGA | None = field(default=None, repr=False)  # of these very factors
    orientation: pd.Series | None = field(default=None, repr=False)  # by item, True for reversed


@dataclass(frozen=True)
class Choice:
    solutions: tuple[Solution, ...]
    chosen: Solution
    used: Solution  # the chosen one, or what the user merged it into
    given_names: pd.Series


@dataclass(frozen=True)
class Solutions:
    summary: pd.DataFrame  # solution, used, n_factors, purity, tefi, agreement, differing_items
    items: pd.DataFrame = field(repr=False)  # each item's factor in each solution, and whether they differ


def numbered_subscales(subscales: pd.Series) -> pd.Series:
    """Numbered from 1 by their first item."""
    numbers = pd.Series(pd.factorize(subscales)[0] + 1, index=subscales.index, name="factor", dtype="Int64")
    return numbers.mask(numbers == 0)


def declared_solution(survey: Survey, options: Options) -> Solution | None:
    if (subscales := survey.items["subscale"]).notna().any():
        words = "The {items} items are analysed in {subscales}", "the declared subscales"
        return Solution(
            "subscales", "Declared subscales", numbered_subscales(subscales), *words, is_estimated=False
        )
    if options.factors == "subscales":
        raise DataError(
            f"{option('factors', 'subscales')} needs an item table with a subscale column. Give one with "
            f"{option('items')}."
        )
    return None


def choose_solution(
    offered: Iterable[Solution | None], supported: Solution, renaming: Renaming, options: Options
) -> Choice:
    solutions = {solution.key: solution for solution in offered if solution}
    key = supported.key if options.factors == "auto" else options.factors
    used = chosen = solutions.setdefault(key, supported)
    membership, given_names = renaming.apply("factor", chosen.factors)
    if membership.nunique() < chosen.factors.nunique():
        used = solutions["merged"] = replace(chosen, key="merged", name="As merged", factors=membership)
    return Choice(tuple(solutions.values()), chosen, used, given_names)


def compare_solutions(choice: Choice, correlations: pd.DataFrame, subscales: pd.Series) -> Solutions:
    """An item differs if, after matching each solution's factors to those in use, it is in another one."""
    rows, target = [], choice.used.factors
    items = pd.DataFrame({one.key: one.factors for one in choice.solutions}).assign(differs=False)
    for solution in choice.solutions:
        membership = solution.factors
        matched = membership.map(match_labels(membership, target))
        differs = matched.astype("Int64").fillna(0).where(membership.notna(), -1) != target.fillna(-1)
        items["differs"] |= differs.astype(bool)
        about = solution.name, solution is choice.used, membership.nunique()
        fit = purity(membership, subscales), tefi(correlations, membership), adjusted_rand(membership, target)
        rows.append((*about, *fit, tuple(membership.index[differs])))
    if "subscales" in items:
        items["subscales"] = subscales
    columns = ["solution", "used", "n_factors", "purity", "tefi", "agreement", "differing_items"]
    return Solutions(pd.DataFrame(rows, columns=columns), items)
