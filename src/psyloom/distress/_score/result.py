"""The result of scoring."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.distress._score.options import Options
from psyloom.distress.builtin.model import BuiltInScorer
from psyloom.distress.scorer import ON_SCALE, RANKING_ONLY, REASONS, SCORED, Scorer
from psyloom.parallel.parts import Parts
from psyloom.readers import Study
from psyloom.report.comparisons import Compared
from psyloom.report.result import Result

_BINS = 21


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DistressScores(Result):
    """What `score` gives. `scores` is its main table.

    Attributes
    ----------
    study
        Whose each row is, on which occasion and in which group.
    parts
        The scores batch by batch, for an input that is too large for memory.
    sample
        The rows that the report describes: all, unless there are very many.
    people
        The means of each person's scored rows. Of very many people, a random sample.
    scorer
        The built-in scorer, or the `TrainedModel`.
    statuses
        How many rows were scored, and how many were not for each reason.
    uses
        How many rows are on the scale, and how many are for ranking only.
    n_marked
        How many rows are marked in `risk_language`.
    levels
        The mean of each score that has a level, with its 95% interval, over the rows on the scale.
    correlations
        Pearson's r between each two scores, over people.
    compared
        The tests that give `comparisons` and `changes`, if there are groups or occasions.
    circumplex
        The valence and arousal of high against low scorers, if there was a `lexicon`.
    words
        Those that moved the scores most.
    layout
        What was read from which columns, in words.

    Examples
    --------
    >>> from psyloom import distress
    >>> result = distress.score(distress.simulate(20), words="words", group="group")
    >>> result.comparisons["score"].tolist()
    ['depression_z', 'anxiety_z', 'stress']
    >>> figure = result.plot_groups()
    """

    options: Options
    study: Study
    parts: Parts
    sample: pd.DataFrame
    people: pd.DataFrame
    scorer: Scorer
    statuses: pd.Series
    uses: dict[str, pd.Series]
    n_marked: int
    levels: pd.DataFrame
    correlations: pd.DataFrame
    compared: Compared | None
    circumplex: pd.DataFrame | None
    words: pd.DataFrame
    layout: str

    @property
    def is_built_in(self) -> bool:
        """Whether the scores are the built-in scorer's."""
        return isinstance(self.scorer, BuiltInScorer)

    @property
    def scores(self) -> pd.DataFrame:
        """A row for each row of the input, in its order."""
        return self.sample if len(self.sample) == self.parts.n_rows else self.parts.whole()

    @property
    def comparisons(self) -> pd.DataFrame | None:
        """The tests between groups, if there are any."""
        return self.tables.get("comparisons")

    @property
    def changes(self) -> pd.DataFrame | None:
        """The tests between occasions, if there are any."""
        return self.tables.get("changes")

    @property
    def calibration(self) -> pd.DataFrame:
        """With `calibrate`, the line from each standard score to your totals, and how well they agree."""
        lines = self.scorer.calibrations if isinstance(self.scorer, BuiltInScorer) else {}
        rows = [
            {"score": name, "intercept": line.mean - line.slope * line.centre, "slope": line.slope}
            | {"margin": line.margin, "used": line.is_supported}
            | line.agreement
            for name, line in lines.items()
        ]
        columns = ["score", "n", "r", "low", "high", "intercept", "slope", "margin", "used"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def long_tables(self) -> dict[str, Parts]:
        return {"scores": self.parts}

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        scored, about = self.sample[self.sample["status"] == SCORED], self.scorer.about
        described, bins = [], []
        for scale in self.scorer.scales:
            values, ends = self.people[scale.name], (scale.lowest, scale.highest)
            row = {"score": scale.name, "unit": scale.unit, "n": len(values)}
            row |= {"mean": values.mean(), "sd": values.std()}
            row |= zip(("q1", "median", "q3"), values.quantile([0.25, 0.5, 0.75]), strict=True)
            use = ON_SCALE if scale.name in set(self.levels["score"]) else RANKING_ONLY
            described.append(row | {"training_mean": scale.training_mean, "use": use})
            counts, edges = np.histogram(scored[scale.name].clip(*ends), _BINS, ends)
            bins += [(scale.name, *each) for each in zip(edges[:-1], edges[1:], counts, strict=True)]
        statuses = self.statuses.rename_axis("status").reset_index(name="rows")
        phrases = {status: f"not scored, {reason}" for status, reason in REASONS.items()}
        tables = {
            "rows": self.study.account(self.statuses.rename(phrases).to_dict()),
            "statuses": statuses.assign(share=statuses["rows"] / self.parts.n_rows),
            "descriptives": pd.DataFrame(described),
            "levels": self.levels,
            "calibration": self.calibration,
            "distributions": pd.DataFrame(bins, columns=["score", "from", "to", "rows"]),
            "correlations": self.correlations,
            **(self.compared.component(key="score").tables if self.compared else {}),
            "circumplex": self.circumplex,
            "words": self.words,
        }
        if self.is_built_in:
            tables["model_accuracy"] = pd.DataFrame(about["accuracy"])
            tables["stress_calibration"] = pd.DataFrame(about["stress"]["calibration"])
        else:
            tables["model_accuracy"] = pd.DataFrame(about["labels"]).T.rename_axis("label").reset_index()
        return {name: table for name, table in tables.items() if table is not None and len(table)}

    @property
    def summary(self) -> dict[str, Any]:
        n_scored = int(self.statuses.get(SCORED, 0))
        return {
            **self.study.summary,
            "n_scored": n_scored,
            "share_abstained": 1 - n_scored / self.parts.n_rows,
            "n_risk_language": self.n_marked,
            "statuses": self.statuses.to_dict(),
            "scores": self.tables["descriptives"].set_index("score").to_dict("index"),
        }

    def plot_distributions(self, ax: Axes | None = None) -> Figure:
        return self.plot("distributions", ax)

    def plot_groups(self, ax: Axes | None = None) -> Figure:
        return self.plot("groups", ax)

    def plot_occasions(self, ax: Axes | None = None) -> Figure:
        return self.plot("occasions", ax)

    def plot_circumplex(self, ax: Axes | None = None) -> Figure:
        return self.plot("circumplex", ax)
