"""Fit the steps of invariance, and judge each against the one before."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from psyloom.arrays import Floats
from psyloom.errors import FitError
from psyloom.progress import Progress
from psyloom.psychometrics.sem.chi_square import Nested
from psyloom.psychometrics.sem.constraints import Design, Step
from psyloom.psychometrics.sem.copies import Copies
from psyloom.psychometrics.sem.estimation import estimate
from psyloom.psychometrics.sem.indices import Tested, baseline, fit_indices, judge_fit
from psyloom.psychometrics.sem.item_bias import Items
from psyloom.psychometrics.sem.markers import rescaled
from psyloom.psychometrics.sem.syntax import LOADS
from psyloom.stats.significance import ALPHA, holm

MOST_CFI_LOSS = 0.01  # Cheung and Rensvold (2002)
_SHOWN = ("chi_square", "df", "cfi", "tli", "rmsea", "rmsea_low", "rmsea_high", "srmr")
_TOO_ALIKE = (
    "The model did not converge. With two answers to each item, only items that differ in how often they are "
    "endorsed can set a factor's unit, and these hardly do."
)


class Ladder:
    """Fits each set of constraints once, starting from the last."""

    def __init__(self, design: Design, copies: Copies, progress: Progress) -> None:
        self.design, self._copies, self._samples, self._progress = design, copies, copies.samples, progress
        self._fits: dict[tuple[Step, ...], Tested] = {}
        self.null = baseline(copies.samples)

    def at(self, step: Step, freed: Mapping[str, Step]) -> Tested:
        levels = self.design.levels(step, freed)
        if levels not in self._fits:
            self._progress("Testing invariance", 0, 0)
            near = min(self._fits, key=lambda known: np.abs(np.subtract(known, levels)).sum(), default=None)
            try:
                start = None if near is None else self._start(near, levels)
                fit = estimate(self.design.model(levels), self._samples, start)
            except FitError as problem:
                is_binary = set(self._samples.thresholds.values()) == {1} and step == Step.INTERCEPTS
                cause = _TOO_ALIKE if is_binary and self._fits else problem
                raise FitError(f"At the step “{step.name.lower()}”: {cause}") from None
            self._fits[levels] = Tested(fit)
        return self._fits[levels]

    def _start(self, near: tuple[Step, ...], levels: tuple[Step, ...]) -> Floats:
        """A marker that fails in one copy inflates its other loadings, which must now equal the rest's."""
        design, fit, units = self.design, self._fits[near].fit, {}
        before, after = (dict(zip(design.base.observed, one, strict=True)) for one in (near, levels))
        for factor, items in design.base.indicators.items():
            if max(before[item] for item in items) < Step.LOADINGS <= max(after[item] for item in items):
                rows = [
                    [design.row(copy, factor, LOADS, one) for one in items] for copy in range(design.copies)
                ]
                loadings = fit.values[rows]
                soundest = min(loadings, key=np.linalg.norm)
                for copy, unit in enumerate(loadings @ soundest / (soundest @ soundest)):
                    units[design.name(factor, copy), design.group(copy)] = unit or 1.0
        return rescaled(fit, units)

    @cached_property
    def alone(self) -> pd.DataFrame:
        """The fit in each group or occasion by itself."""
        rows = []
        for label, samples in zip(self._copies.sizes, self._copies.apart(), strict=True):
            indices: dict[str, Any] = {"n": samples.n}
            with suppress(FitError):
                tested = Tested(estimate(self.design.base, samples))
                indices = fit_indices(tested, baseline(samples), with_robust=False)
                indices = {
                    "n": samples.n,
                    **_shown(indices),
                    "p": indices["p"],
                    "verdict": judge_fit(indices),
                }
            rows.append({"group": label, **indices})
        return pd.DataFrame(rows).reindex(columns=["group", "n", *_SHOWN, "p", "verdict"])

    def items(self, freed: Mapping[str, Step]) -> Items:
        fit = self.at(Step.INTERCEPTS, freed).fit.sandwiched
        return Items(self.design, fit, dict(freed), self._copies.categories, self._copies.spreads)

    def steps(self, freed: Mapping[str, Step], failed: set[Step]) -> list[tuple[dict[str, Any], Tested]]:
        """`failed` has the steps for which an item is flagged."""
        last, waiting = self.at(Step.CONFIGURAL, freed), []
        indices = fit_indices(last, self.null, with_robust=False)
        first = {"step": "configural", "level": Step.CONFIGURAL, **_shown(indices)}
        rows: list[tuple[dict[str, Any], Tested]] = [(first | {"holds": not _fits_some(self.alone)}, last)]
        is_blamed = []
        for step in list(Step)[1 if self._samples.thresholds else 2 :]:
            waiting.append(step)
            if (tested := self.at(step, freed)).fit.df <= last.fit.df:
                continue
            before, indices = indices, fit_indices(tested, self.null, with_robust=False)
            nested = Nested(tested.fit, last.fit)
            test = nested.test(tested.test, last.test)
            row: dict[str, Any] = {
                "step": " + ".join(one.name.lower() for one in waiting),
                "level": step,
                **_shown(indices),
            }
            row |= {
                "delta_chi_square": test.statistic,
                "delta_df": test.df,
                "p": test.p,
                "p_robust": nested.sandwich_test().p,
            }
            rows.append(
                (row | {f"delta_{name}": indices[name] - before[name] for name in ("cfi", "rmsea")}, tested)
            )
            is_blamed.append(not failed.isdisjoint(waiting))
            last, waiting = tested, []
        adjusted = holm(np.array([row["p_robust"] for row, _ in rows[1:]]))
        for (row, _), p_adjusted, has_item in zip(rows[1:], adjusted, is_blamed, strict=True):
            has_lost = p_adjusted < ALPHA and row["delta_cfi"] < -MOST_CFI_LOSS
            row |= {"p_adjusted": p_adjusted, "holds": not (row["p"] < ALPHA and (has_item or has_lost))}
        return rows


def _fits_some(alone: pd.DataFrame) -> bool:
    """Whether the model fits in one copy, and clearly not in another. Shared misfit is no difference."""
    poor, fitting = alone[alone["verdict"] == "poor"], alone[alone["verdict"].isin(["good", "acceptable"])]
    return bool(poor["rmsea_low"].max() > fitting["rmsea_high"].min())


def _shown(indices: Mapping[str, float]) -> dict[str, float]:
    return {name: indices[name] for name in _SHOWN} | {"model_p": indices["p"]}
