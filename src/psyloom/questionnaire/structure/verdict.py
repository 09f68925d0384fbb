"""Weigh parallel analysis, EGA and its bootstrap. EGA alone finds factors in noise with a floor."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Literal

import numpy as np
import pandas as pd

from psyloom.psychometrics import EGA, Hierarchy, ParallelAnalysis, hierarchical_ega, keyed_loadings
from psyloom.psychometrics.factor.parallel import Excess, excess_of, is_in_doubt
from psyloom.psychometrics.factor.reliability import item_rest
from psyloom.psychometrics.network.boot_ega import STABLE
from psyloom.questionnaire.network.analysis import FORM, bootstrap_network, ega_solution, fit_network
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.reuse import Draws
from psyloom.questionnaire.scales.solutions import Solution
from psyloom.stats import ALPHA
from psyloom.stats.significance import is_close_call

Verdict = Literal["none", "one", "several", "unclear"]
Doubt = Literal["weak first", "weak second", "too few items", "no grouping"]

CLEAR = 0.01
"""A dimension counts from this p on. Between it and .05 the verdict is unclear."""
LEAST_STABILITY_OF_A_FACTOR = 0.5

_LEAST_ITEM_REST = 0.15, 0.3  # in a large sample, and in a small one
_FEWEST_IN_ONE_FACTOR = 3
_CLEAR_Z = 2.0


@dataclass(frozen=True)
class Structure:
    verdict: Verdict
    supported: Solution = field(repr=False)  # it may place no item
    parallel: ParallelAnalysis = field(repr=False)
    second: Excess | None  # the second dimension against samples with one factor
    hierarchy: Hierarchy | None = field(repr=False)  # unless there is at most one dimension
    doubt: Doubt | None  # why the verdict is unclear
    is_borderline: bool  # whether another seed might give another verdict


def judge_structure(
    responses: pd.DataFrame,
    pearson: pd.DataFrame,
    fit: EGA,
    found: Solution,
    parallel: ParallelAnalysis,
    declared: Solution | None,
    draws: Draws,
    options: Options,
) -> Structure:
    """`found` is the EGA's solution. Where the verdict is unclear, the `declared` subscales stand in."""
    evidence = _Evidence(responses, fit, found, parallel, draws, options)
    nothing = Solution(
        "auto", "Supported", found.factors.mask(found.factors.notna()), "", "", is_estimated=False
    )
    second = None

    def structure(verdict: Verdict, supported: Solution, doubt: Doubt | None = None) -> Structure:
        hierarchy = (
            evidence.hierarchy if verdict == "several" or doubt in ("weak second", "no grouping") else None
        )
        return Structure(verdict, supported, parallel, second, hierarchy, doubt, evidence.is_borderline)

    def unclear(doubt: Doubt) -> Structure:
        return structure("unclear", declared or nothing, doubt)

    if not evidence.is_below(parallel, ALPHA):
        return structure("none", nothing)
    if not evidence.is_below(parallel, CLEAR):
        return unclear("weak first")
    second = evidence.excess(2) if len(pearson) > _FEWEST_IN_ONE_FACTOR else None
    if second and max(fit.n_factors, parallel.n_factors) > 1:
        if evidence.is_below(second, CLEAR):
            solution = next(filter(evidence.holds, evidence.groupings()), None)
            return structure("several", solution) if solution else unclear("no grouping")
        if min(fit.n_factors, parallel.n_factors) > 1 and evidence.is_below(second, ALPHA):
            return unclear("weak second")
    single = _one_factor(pearson, responses.count())
    if single.count() < _FEWEST_IN_ONE_FACTOR:
        return unclear("too few items")
    if single.equals(found.factors):
        return structure("one", found)
    return structure("one", Solution("auto", "One factor", single, FORM, "the items' one common dimension"))


def _one_factor(pearson: pd.DataFrame, n: pd.Series) -> pd.Series:
    """An item that is unrelated to the rest would only blur their score."""
    with_rest = item_rest(pearson, np.sign(keyed_loadings(pearson)).to_numpy())
    belongs = with_rest >= (_CLEAR_Z / np.sqrt(n)).clip(*_LEAST_ITEM_REST)
    return pd.Series(1, pearson.index.rename("item"), "Int64", "factor").where(belongs)


class _Evidence:
    """Runs each test when it is first needed, and remembers whether one that had a say was a close call."""

    def __init__(
        self,
        responses: pd.DataFrame,
        fit: EGA,
        found: Solution,
        parallel: ParallelAnalysis,
        draws: Draws,
        options: Options,
    ) -> None:
        self._responses, self._fit, self._found, self._draws = responses, fit, found, draws
        self._parallel, self._options, self.is_borderline = parallel, options, False
        self.excess = cache(
            lambda component: excess_of(component, responses, **options.pick("seed", "jobs", "progress"))
        )

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return hierarchical_ega(self._fit)

    @cached_property
    def _on_pearson(self) -> EGA | None:
        if self._options.correlation != "auto" or self._fit.correlation == "pearson":
            return None
        return fit_network(self._responses, replace(self._options, correlation="pearson"))

    def is_below(self, test: ParallelAnalysis | Excess, level: float) -> bool:
        self.is_borderline |= is_in_doubt(test, level)
        return test.p < level

    def groupings(self) -> Iterator[Solution]:
        """EGA's, then one that sparse tables cannot disturb, and then the broad domains alone.

        The second goes first if it has the dimensions of parallel analysis, and EGA's has fewer.
        """
        fewest, most = self._parallel.plausible
        is_better = (
            self._fit.n_factors < fewest and self._on_pearson and fewest <= self._on_pearson.n_factors <= most
        )
        if not is_better:
            yield self._found
        if (fit := self._on_pearson) and self._are_real(fit.n_factors):
            solution = ega_solution(fit, bootstrap_network(fit, self._draws, self._options))
            methods = "the dimensions of an EGA of Pearson correlations"
            yield replace(solution, key="auto", name="EGA of Pearson correlations", methods=methods)
        if is_better:
            yield self._found
        domains = self.hierarchy.domains.rename("factor")
        if domains.nunique() <= self._parallel.n_factors:
            solution = Solution("auto", "Broad domains", domains, FORM, "the domains of a hierarchical EGA")
            stays = self._stays(solution)
            yield replace(solution, stability=None if stays is None else stays.mean().reindex(domains.index))

    def holds(self, solution: Solution) -> bool:
        if not self._are_real(solution.factors.nunique()):
            return False
        if (stays := self._stays(solution)) is None:
            return True
        by_factor = stays.T.groupby(solution.factors.dropna()).mean().T
        margins = np.column_stack([stays.mean(axis=1) - STABLE, by_factor - LEAST_STABILITY_OF_A_FACTOR])
        self.is_borderline |= is_close_call(margins)
        return bool((margins.mean(axis=0) >= 0).all())

    def _are_real(self, count: int) -> bool:
        """Whether there are at least so many dimensions."""
        return count > 1 and (
            count <= self._parallel.plausible[0] or self.is_below(self.excess(count), CLEAR)
        )

    def _stays(self, solution: Solution) -> pd.DataFrame | None:
        """Draws by items: whether each stayed in its factor."""
        own, bootstrap = solution.factors.dropna().astype(int), solution.bootstrap or self._found.bootstrap
        if bootstrap is None or not bootstrap.is_summarised:
            return None
        labels = bootstrap.memberships[own.index]
        if solution.bootstrap:
            return labels == own
        # A domain may divide in a draw. An item stays if most that it is then with are from its domain.
        same = own.to_numpy()[:, None] == own.to_numpy()
        together = ((draw[:, None] == draw) & (draw > 0) for draw in labels.to_numpy())
        stays = [(mates & same).sum(axis=0) - 1 > (mates & ~same).sum(axis=0) for mates in together]
        return pd.DataFrame(stays, columns=own.index)
