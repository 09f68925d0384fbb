"""What the reports on training and on prediction both say."""

from functools import partial
from typing import Any

import pandas as pd

from psyloom.corpus.classification.algorithms import TITLES
from psyloom.corpus.classification.chance import LEVEL
from psyloom.corpus.classification.figures import draw_confusion
from psyloom.notes import Note
from psyloom.prose import coefficient, p_statement, percent
from psyloom.report.document import Column, FigureView, TableView, number, view

FOR_RESEARCH = "The classes are for research on groups of texts. They are no diagnosis of a person."
HEADINGS = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}


def with_interval(scores: Any, name: str) -> str:
    if pd.isna(scores[f"{name}_low"]):
        return coefficient(scores[name])
    value, low, high = (coefficient(scores[name + end]) for end in ("", "_low", "_high"))
    return f"{value} [{low}, {high}]"


def describe_scores(scores: Any) -> str:
    interval = "too few people for an interval"
    if pd.notna(scores["f1_low"]):
        interval = f"95% interval {coefficient(scores['f1_low'])} to {coefficient(scores['f1_high'])}"
    return (
        f"F1 is {coefficient(scores['f1'])} ({interval}), precision {coefficient(scores['precision'])}, "
        f"recall {coefficient(scores['recall'])} and accuracy {percent(scores['accuracy'])}"
    )


def against_chance(scores: Any, n_classes: int, is_unsure: bool = False) -> Note:
    p = scores["p_chance"]
    evidence = (
        f"its balanced accuracy is {with_interval(scores, 'balanced_accuracy')}, and guessing gives "
        f"{coefficient(1 / n_classes)} ({p_statement(p)}, against a level of {coefficient(LEVEL)})"
    )
    code, text = "above_chance", f"The model is better than chance: {evidence}."
    if not p < LEVEL:
        code = "not_above_chance"
        text = f"The model is not clearly better than chance: {evidence}. Do not use its predictions."
    if is_unsure:
        return Note(
            f"{code}_borderline", f"Borderline, so another seed may decide otherwise. {text}", "warning"
        )
    return Note(code, text, "info" if p < LEVEL else "warning")


def whose_scores(positive: str | None) -> str:
    if positive is None:
        return "Precision, recall and F1 are unweighted means over the classes."
    return f"Precision, recall and F1 are those of the class {positive}."


def confusion_view(confusion: pd.DataFrame) -> FigureView:
    caption = (
        "Each cell counts texts. Its shade is its share of the actual class, so a dark diagonal is good."
    )
    return FigureView(
        "confusion", "Actual against predicted classes", caption, partial(draw_confusion, confusion)
    )


def scores_view(title: str, validation: pd.DataFrame, positive: str | None) -> TableView:
    rows = validation.to_dict("records")
    table = validation.assign(**{name: [with_interval(row, name) for row in rows] for name in HEADINGS})
    columns = [
        Column("method", "Method", TITLES.__getitem__),
        *(number(name, heading, str) for name, heading in HEADINGS.items()),
    ]
    note = f"95% intervals are in brackets. {whose_scores(positive)}"
    return view(title, "validation", table, columns, note=note, for_manuscript=True)
