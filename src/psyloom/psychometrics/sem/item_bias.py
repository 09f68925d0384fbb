"""Which items are answered differently by people with the same factors, and by how much."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr, ndtri

from psyloom.arrays import Floats, Integers
from psyloom.psychometrics.sem.constraints import Design, Step
from psyloom.psychometrics.sem.fit import Fit
from psyloom.psychometrics.sem.markers import markers_of, without_markers
from psyloom.psychometrics.sem.model import INTERCEPT, THRESHOLD
from psyloom.psychometrics.sem.modification import Releases, releases
from psyloom.psychometrics.sem.syntax import COVARIES, LOADS

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)
_GRID = np.array(np.meshgrid(_NODES, _NODES)).reshape(2, -1)
_MASS = np.outer(_WEIGHTS, _WEIGHTS).ravel() / (2 * np.pi)
# A further parameter is freed only on clear evidence. With many people that is always there, so it must also
# add this share to the item's statistic.
_CLEAR, _LEAST_GAIN = 0.01, 0.25
_POWER = 0.8


class Bias(NamedTuple):
    """Between two groups or occasions, for people with the factors of the second."""

    effect: float  # dMACS: the root mean square of the difference in expected answers, in their SD
    points: float  # the mean of that difference, second minus first
    first: int
    second: int


class ItemTest(NamedTuple):
    chi_square: float
    df: int
    step: Step  # the first that the item fails
    df_error: float

    @property
    def p(self) -> float:
        """As Hotelling's, since the statistic's covariance is estimated. That matters for a small group."""
        left = self.df_error - self.df + 1
        return (
            float(fdtrc(self.df, left, self.chi_square * left / (self.df * self.df_error)))
            if self.df
            else np.nan
        )


@dataclass(frozen=True, eq=False)
class Items:
    """The items of a model with equal intercepts, but for those that are `freed`."""

    design: Design
    fit: Fit
    freed: Mapping[str, Step]
    categories: Mapping[str, Floats]
    spreads: Mapping[str, Floats]  # by item, each copy's number of answers and their variance

    @cached_property
    def _rows(self) -> dict[str, dict[Step, list[int]]]:
        """What could differ. An intercept and a residual variance stand for the first two thresholds."""
        design, found = self.design, {}
        for item in design.base.observed:
            count = design.base.thresholds.get(item, 0)
            parts = {
                Step.INTERCEPTS: [(item, INTERCEPT, "")],
                Step.LOADINGS: [(factor, LOADS, item) for factor in design.factors_of[item] if count != 1],
                Step.THRESHOLDS: [(item, THRESHOLD, f"t{number + 1}") for number in range(2, count)],
            }
            if item not in self.freed:
                later = range(1, design.copies)
                found[item] = {
                    step: [design.row(copy, *key) for copy in later for key in keys]
                    for step, keys in parts.items()
                }
        return found

    @cached_property
    def _asked(self) -> Integers:
        return np.array(
            sorted(row for parts in self._rows.values() for rows in parts.values() for row in rows)
        )

    @cached_property
    def _releases(self) -> Releases:
        return releases(self.fit, self._asked)

    def _places(self, item: str, step: Step = Step.THRESHOLDS) -> Integers:
        return np.searchsorted(
            self._asked, [row for own, rows in self._rows[item].items() if own >= step for row in rows]
        )

    @cached_property
    def tests(self) -> dict[str, ItemTest]:
        """A score test of each item that is still held equal."""
        found = {}
        for item in self._rows:
            shares = 1 / self.spreads[item][0]
            test = ItemTest(0.0, 0, Step.INTERCEPTS, shares.sum() ** 2 / (shares**3).sum())  # Satterthwaite's
            for step in self._rows[item]:
                statistic, df = self._releases.test(self._places(item, step))
                gain = statistic - test.chi_square
                is_further = (
                    df > test.df
                    and gain > _LEAST_GAIN * test.chi_square
                    and chdtrc(df - test.df, gain) < _CLEAR
                )
                test = ItemTest(statistic, df, step if is_further else test.step, test.df_error)
            found[item] = test
        return found

    def biases(self, item: str) -> list[Bias]:
        """For every pair. For an item that is held equal, those that freeing it is expected to show."""
        if item in self.freed:
            return self._biases(item, self.fit)
        # Freeing a marker rescales its whole factor, which the one linear step below cannot follow.
        is_marker = any(
            self.fit.model.parameters[row].rhs == self.design.name(item, 0) for row in self._markers
        )
        fit, found = self._unmarked if is_marker else (self.fit, self._releases)
        places = self._places(item)
        own, others = found.changes(places)
        values = fit.model.values(fit.model.estimates(fit.values) + others)
        values[self._asked[places]] += own
        return self._biases(item, replace(fit, values=values))

    @cached_property
    def _markers(self) -> list[int]:
        return list(markers_of(self.fit.model))

    @cached_property
    def _unmarked(self) -> tuple[Fit, Releases]:
        return (fit := without_markers(self.fit)), releases(fit, self._asked)

    def detectable(self, level: float) -> float:
        """The shift of a typical item that these samples would usually show at `level`, as an effect."""
        effects = []
        for item, parts in self._rows.items():
            places = self._places(item, Step.INTERCEPTS)
            errors = self._releases.errors(places)
            if np.isfinite(errors).all():
                values, worst = self.fit.values.copy(), int(errors.argmax())
                values[parts[Step.INTERCEPTS][worst]] += errors[worst] * (
                    ndtri(1 - level / 2) + ndtri(_POWER)
                )
                moved, pair = replace(self.fit, values=values), (0, worst + 1)
                shift = self._bias(item, moved, *pair).points - self._bias(item, self.fit, *pair).points
                effects.append(abs(shift) / self._sd(item, *pair))
        return float(np.median(effects)) if effects else np.nan

    def _biases(self, item: str, fit: Fit) -> list[Bias]:
        return [self._bias(item, fit, *pair) for pair in combinations(range(self.design.copies), 2)]

    def _sd(self, item: str, first: int, second: int) -> float:
        counts, variances = self.spreads[item][:, [first, second]]
        return float(np.sqrt(np.average(variances, weights=counts - 1)))

    def _bias(self, item: str, fit: Fit, first: int, second: int) -> Bias:
        design, factors = self.design, self.design.factors_of[item]
        implied, place = fit.implied[design.group(second)], fit.model.place
        at = [place[design.name(factor, second)] for factor in factors]
        loadings = np.array(
            [[fit.values[design.row(copy, one, LOADS, item)] for one in factors] for copy in (first, second)]
        )
        # What the factors add to the item under the two sets of loadings is bivariate normal.
        sizes, directions = np.linalg.eigh(loadings @ implied.all_covariances[np.ix_(at, at)] @ loadings.T)
        added = (loadings @ implied.all_means[at])[:, None] + directions * np.sqrt(
            np.maximum(sizes, 0)
        ) @ _GRID
        difference = self._expected(item, fit, second, added[1]) - self._expected(item, fit, first, added[0])
        effect = np.sqrt(difference**2 @ _MASS) / self._sd(item, first, second)
        return Bias(float(effect), float(difference @ _MASS), first, second)

    def _expected(self, item: str, fit: Fit, copy: int, added: Floats) -> Floats:
        design = self.design
        latent = fit.values[design.row(copy, item, INTERCEPT)] + added
        if item not in self.categories:
            return latent
        answers = self.categories[item]
        cuts = fit.values[design.row(copy, item, THRESHOLD, "t1") :][: len(answers) - 1]
        sd = np.sqrt(max(fit.values[design.row(copy, item, COVARIES, item)], 1e-3))
        return answers[0] + np.diff(answers) @ ndtr((latent - cuts[:, None]) / sd)


def largest(biases: Sequence[Bias]) -> Bias:
    return max(biases, key=lambda bias: bias.effect)
