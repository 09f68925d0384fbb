"""The results of applying a classifier, and a model of scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.corpus._predict.options import Options
from psyloom.corpus.classification.estimator import TextClassifier
from psyloom.corpus.classification.measures import SUMMARY_SCORES
from psyloom.corpus.posts.account import Account
from psyloom.learning.text.model import TextModel
from psyloom.parallel.parts import Parts
from psyloom.report.comparisons import Compared
from psyloom.report.result import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Prediction(Result):
    """What `predict` gives for a classifier.

    Attributes
    ----------
    rows
        `predictions` in batches, for a corpus that does not fit in memory.
    classes
        For each class: n, share, mean_probability and share_in_training.
    validation, confusion
        The scores against the true labels, and the confusion matrix. Both are None without `label`.
    compared
        The probabilities by group and occasion, if there are any. `tables` has the tests.
    model
        The classifier that was applied.
    account
        What became of the rows.

    Examples
    --------
    >>> from psyloom.corpus import TextClassifier, predict, simulate_posts
    >>> known = simulate_posts(60)
    >>> model = TextClassifier("tfidf-linear").fit(known["text"], known["label"])
    >>> predict(simulate_posts(10, seed=1), model).classes["class"].tolist()
    ['calm', 'stress']
    """

    options: Options
    rows: Parts
    classes: pd.DataFrame
    validation: pd.DataFrame | None
    confusion: pd.DataFrame | None
    compared: Compared | None
    model: TextClassifier
    account: Account

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Every row: id, row, status, predicted, probability, p_CLASS for each class, and known_words."""
        return self.rows.whole()

    @property
    def long_tables(self) -> dict[str, Parts]:
        return {"predictions": self.rows}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        names = ("classes", "validation", "confusion")
        tables = {name: table for name in names if (table := getattr(self, name)) is not None}
        tests = self.compared.component().tables if self.compared else {}
        return {**tables, **tests, "rows": self.account.study.account(self.account.statuses)}

    @property
    def summary(self) -> dict[str, Any]:
        counts = dict(zip(self.classes["class"], self.classes["n"], strict=True))
        scores = {} if self.validation is None else self.validation.iloc[0][SUMMARY_SCORES].to_dict()
        return self.account.summary | {"method": self.model.method, "predicted": counts} | scores

    def plot_classes(self, ax: Axes | None = None) -> Figure:
        """Draw each class's share of these texts, and of the training texts."""
        return self.plot("classes", ax)

    def plot_confusion(self, ax: Axes | None = None) -> Figure:
        """Draw the confusion matrix, which needs `label`."""
        return self.plot("confusion", ax)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ScorePrediction(Result):
    """What `predict` gives for a model of `relate`.

    Attributes
    ----------
    rows
        `predictions` in batches, for a corpus that does not fit in memory.
    model
        The model that was applied.
    account
        What became of the rows.

    Examples
    --------
    >>> from psyloom.corpus import predict, relate, simulate_posts
    >>> model = relate(simulate_posts(120), outcome="label", no_id=True, encoder=False).model
    >>> list(predict(simulate_posts(10, seed=1), model).predictions)
    ['id', 'row', 'status', 'predicted', 'n_words', 'known_words', 'familiar']
    """

    options: Options
    rows: Parts
    model: TextModel
    account: Account

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """Every row: id, row, status, the prediction with its interval, and how familiar the text is."""
        return self.rows.whole()

    @property
    def long_tables(self) -> dict[str, Parts]:
        return {"predictions": self.rows}
