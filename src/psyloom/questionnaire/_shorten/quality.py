"""How good a form is among people who had no say in it."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd

from psyloom.errors import DataError
from psyloom.psychometrics import reliability_intervals
from psyloom.psychometrics.sample.screening import FEWEST_ANSWERS, key_signs
from psyloom.questionnaire._shorten.meaning import Meaning
from psyloom.questionnaire._shorten.subscales import Subscales
from psyloom.questionnaire.scales.records import score_scale
from psyloom.readers import Survey
from psyloom.stats.regression import Estimate, basis_of, partial_correlation

Items = Mapping[str, tuple[str, ...]]  # by subscale

UNKNOWN = Estimate(np.nan, np.nan, np.nan)


class Judge:
    """Of one set of people. It remembers its figures, since forms of many lengths share most subscales."""

    def __init__(self, people: Survey, subscales: Subscales, meaning: Meaning, min_answered: float) -> None:
        self.people, self.subscales, self.meaning = people, subscales, meaning
        self.min_answered = min_answered
        self._figures, self._full_scores = cache(self._measure), cache(self.scores)

    def scores(self, items: Sequence[str]) -> pd.Series:
        """One for each person, indexed as the study's table is."""
        scale = score_scale(
            self.people, "", "", items, self.subscales.reverse, min_answered=self.min_answered
        )
        return scale.scores[self.people.is_fitted]

    def of_form(self, form: Items) -> pd.DataFrame:
        return pd.DataFrame([self._figures(name, items) for name, items in form.items()])

    def beside_full(self, form: Items) -> pd.DataFrame:
        """The table `short_form_quality`."""
        full = self.of_form({name: one.items for name, one in self.subscales.full.items()})
        shared = full.filter(regex="^(n_|alpha|omega)")
        names = {name: name.replace("alpha", "alpha_full").replace("omega", "omega_full") for name in shared}
        names |= {name: f"{name}_full" for name in shared if name.startswith("n_")}
        return self.of_form(form).join(shared.rename(columns=names))

    def _measure(self, name: str, items: tuple[str, ...]) -> dict[str, object]:
        scale = self.subscales.full[name]
        reverse = [item for item in items if item in scale.reverse]
        alpha, omega = _reliability(self.people.responses[list(items)], reverse)
        both = pd.concat([self.scores(items), self._full_scores(scale.items)], axis=1).dropna().to_numpy()
        r, corrected = correlation(*both.T), np.nan
        if not np.isnan(r.value) and alpha.value > 0:
            # Levy's: the errors of the kept items are in both sums, and are taken out of the covariance.
            short_sd, full_sd = both.std(axis=0) * [len(items), len(scale.items)]
            corrected = r.value - (1 - alpha.value) * short_sd / full_sd
        return {
            "factor": name,
            "breadth": self.meaning.breadth(name, items),
            **with_ends("r_with_full", r),
            "r_corrected": corrected,
            **with_ends("alpha", alpha),
            **with_ends("omega", omega),
            "breadth_at_random": _breadth_at_random(self.meaning.cosines.get(name), len(items)),
            "n": len(both),
            "n_items": len(items),
            "n_reversed": len(reverse),
        }


def with_ends(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), map(float, estimate), strict=True))


def correlation(first: np.ndarray, second: np.ndarray) -> Estimate:
    if len(first) < FEWEST_ANSWERS or not (np.ptp(first) and np.ptp(second)):
        return UNKNOWN
    return partial_correlation(first, second, basis_of(np.empty((len(first), 0))))


def _reliability(answers: pd.DataFrame, reverse: Sequence[str]) -> tuple[Estimate, Estimate]:
    """Two items identify a factor only if they load alike. Omega is then Spearman and Brown's coefficient."""
    with suppress(DataError):  # in a small group, an item may not vary
        if answers.count().min() >= FEWEST_ANSWERS:
            alpha, omega = (
                Estimate(*row) for row in reliability_intervals(answers, reverse=reverse).to_numpy()
            )
            if answers.shape[1] == 2:
                r = correlation(*(answers.dropna() * key_signs(answers.columns, reverse)).to_numpy().T)
                omega = Estimate(*(2 * one / (1 + one) for one in np.clip(r, 0, 1)))
            return alpha, omega
    return UNKNOWN, UNKNOWN


def _breadth_at_random(cosines: pd.DataFrame | None, count: int) -> float:
    """The mean of all forms of this length: an item's next nearest counts if no nearer one is kept."""
    if cosines is None:
        return np.nan
    items = len(cosines)
    chances = [math.comb(items - rank, count - 1) / math.comb(items, count) for rank in range(1, items + 1)]
    return float((-np.sort(-cosines.to_numpy()) @ chances).mean())
