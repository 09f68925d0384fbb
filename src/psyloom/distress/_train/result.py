"""The result of training."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.distress._train.options import Options
from psyloom.distress.dasentimental.features import FINAL
from psyloom.distress.dasentimental.model import TrainedModel
from psyloom.learning.text.result import TextResult
from psyloom.readers import Study
from psyloom.report.result import Result
from psyloom.report.sharing import IN_A_MODEL

BAGS = ("binary bag", "weighted bag")


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DistressTraining(Result):
    """What `train` gives for recalled words.

    Attributes
    ----------
    study
        Whose each row that was used is.
    model
        Fitted to all rows. Pass it to `score`.
    validation
        The held-out accuracy, by label, method and feature set.
    predictions
        Each row's held-out prediction, in each repeat.
    group_accuracy
        The held-out accuracy within each group, if there are groups.
    positions
        The words' degree and closeness, by their position in the recall.
    walks
        Each row's coverage, entropy and distances.
    labels
        The scores that were predicted, in the order of `walks`.
    distances
        Each measure of the walk against each label.
    people
        For each of `walks`, a number that one person's rows share.
    layout
        What was read from which columns, in words.

    Examples
    --------
    >>> from psyloom import distress
    >>> result = distress.train(distress.simulate(60), words="words", label="stress", folds=2, repeats=1)
    >>> result.n_people, len(result.predictions)
    (60, 60)
    >>> figure = result.plot_predictions()
    """

    options: Options
    study: Study
    model: TrainedModel
    validation: pd.DataFrame
    predictions: pd.DataFrame
    group_accuracy: pd.DataFrame | None
    positions: pd.DataFrame
    walks: pd.DataFrame
    labels: pd.DataFrame
    distances: pd.DataFrame
    people: np.ndarray
    layout: str

    @property
    def n_people(self) -> int:
        """How many people gave the rows that were used."""
        return len(set(self.people))

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        order = {label: place for place, label in enumerate(self.labels)}
        table = self.validation.sort_values("label", key=lambda names: names.map(order), kind="stable")
        perceptron = table[table["method"] == "perceptron"].drop(columns="method")
        weights = self.model.features.position_weights
        by_position = pd.Series(weights, range(1, len(weights) + 1), name="weight")
        return {
            "validation": table[table["features"] == FINAL].drop(columns="features"),
            "bags": perceptron[perceptron["features"].isin(BAGS)],
            "ablations": perceptron[~perceptron["features"].isin(BAGS)],
            "predictions": self.predictions,
            "positions": self.positions.join(by_position, on="position"),
            "walks": pd.concat([self.walks, self.labels.add_prefix("label_")], axis=1),
            "distances": self.distances,
            **({} if self.group_accuracy is None else {"group_accuracy": self.group_accuracy}),
            "rows": self.study.account(),
        }

    @property
    def summary(self) -> dict[str, Any]:
        n_forms = len(self.model.features.vocabulary)
        counts = {"n_rows": len(self.walks), "n_people": self.n_people, "n_forms": n_forms}
        totals = self.walks[["n_words", "n_not_in_network", "n_unreachable"]].sum().to_dict()
        return counts | totals | {"labels": self.model.about["labels"]}

    @property
    def personal_files(self) -> dict[str, str]:
        return super().personal_files | dict.fromkeys(("model/model.json", "model/arrays.npz"), IN_A_MODEL)

    def write_attachments(self, folder: Path) -> None:
        self.model.save(folder / "model")

    def plot_predictions(self, ax: Axes | None = None) -> Figure:
        return self.plot("predictions", ax)

    def plot_positions(self, ax: Axes | None = None) -> Figure:
        return self.plot("positions", ax)

    def plot_distances(self, ax: Axes | None = None) -> Figure:
        return self.plot("distances", ax)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class TextTraining(TextResult):
    """What `train` gives for free text.

    Attributes
    ----------
    model
        Fitted to all rows. Pass it to `score`.
    adjusted_for
        What the language had to improve on, in words.
    study
        Whose each row is.
    on_people
        How many people the texts are from, as a sentence. It is empty if nobody wrote two.

    Examples
    --------
    >>> from psyloom import distress
    >>> result = distress.train("essays.csv", text="essay", label="phq9")  # doctest: +SKIP
    >>> result.validation  # doctest: +SKIP
    """

    options: Options
    study: Study
    on_people: str
