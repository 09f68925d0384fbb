"""What the report says of predicted scores."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from psyloom.corpus.posts.account import CLEANING, Account, rows_section
from psyloom.learning.text.calibration import COVERAGE
from psyloom.learning.text.figures import draw_distributions, draw_predictions
from psyloom.learning.text.model import TextModel
from psyloom.learning.text.report import (
    FOR_RESEARCH,
    OUTCOME,
    applied_method,
    by_level,
    described,
    in_units,
    scores_view,
    two_values,
)
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, interval, listed, percent, shortened
from psyloom.report.columns import decimal
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import FigureView, Section, number, view
from psyloom.report.references import Citations, software

_MANY = 0.2  # the share of unfamiliar texts that puts the whole run in doubt


def describe(
    model: TextModel,
    account: Account,
    pairs: pd.DataFrame,
    n_unfamiliar: int,
    seed: int,
    tables: Tables,
    cite: Citations,
) -> Iterator[Chapter]:
    """`pairs` has observed and predicted scores, if the truth was given."""
    trained, values, tested = model.about["outcomes"], two_values(model), tables.get("validation")
    means = {name: own["mean"] for name, own in trained.items()}
    caption = "The dashed line is the mean of the training sample."
    draw = partial(draw_distributions, tables["distributions"], means)
    columns = [OUTCOME, number("n_people", "People"), decimal("mean", "Mean"), decimal("sd", "SD")]
    columns.append(decimal("training_mean", "Training mean"))
    text = (
        "Predictions are drawn toward the training mean, so they vary less than true scores do. "
        f"{FOR_RESEARCH}"
    )
    figures = [FigureView("distributions", "The predictions", caption, draw)]
    sections = [
        Section(
            "Predicted scores",
            [text],
            figures,
            [view("Predicted scores", "descriptives", tables["descriptives"], columns)],
        )
    ]
    findings, methods = (
        list[Note](),
        f"{software(seed)} {CLEANING} {applied_method(model, cite)} {account.on_people}".strip(),
    )
    if n_unfamiliar:
        text = (
            f"In {n_unfamiliar:,} of {counted(account.n_texts, 'text')}, the length or the words were unlike "
            "those of the training texts. Trust neither the score nor the interval of such a text. The "
            "column familiar marks it."
        )
        findings.append(Note("unfamiliar_texts", text, "warning"))
    known = set() if tested is None else set(tested["outcome"])
    if weak := listed(
        name for name, own in trained.items() if not own["beats_baseline"] and name not in known
    ):
        text = (
            f"When it was trained, the model did not clearly improve on {model.about['adjusted_for']} in "
            f"predicting {weak}. Its predictions may say nothing more than those do."
        )
        findings.insert(0, Note("weak_model", text, "warning"))
    first = len(findings) if n_unfamiliar > _MANY * account.n_texts else int(bool(weak))
    results = []
    if tested is not None:
        has_occasions = "occasion" in account.study.table
        results = [
            _about_test(line, trained[line["outcome"]], has_occasions) for _, line in tested.iterrows()
        ]
        draw = partial(draw_predictions, pairs, tested, values)
        figure = FigureView("predictions", "Predicted against observed", "Each dot is a text.", draw)
        note = "95% confidence intervals are in brackets. Bias is how far the model predicts too high."
        table = scores_view(
            "Accuracy on these texts", "validation", tested, [OUTCOME], note=note, for_manuscript=True
        )
        sections.append(Section("The test against true scores", [], [figure], [table]))
        methods += " Confidence intervals are by the jackknife over people."
    results += [_about_level(line, trained[line["outcome"]]) for _, line in tables["descriptives"].iterrows()]
    yield Chapter([*findings[:first], *results, *findings[first:]], sections, [methods])
    yield Chapter(
        [Note("row_results", "Each row's prediction is in tables/predictions.csv.")],
        [rows_section(tables["rows"])],
        place=2,
    )


def _about_test(line: pd.Series, trained: dict[str, Any], has_occasions: bool) -> Note:
    name, is_clear = shortened(line["outcome"], 40), line["r_low"] > 0
    rivals = {"the training mean": line["rmse_training_mean"], "these texts' own mean": line["rmse_own_mean"]}
    text = (
        f"In {counted(line['n_texts'], 'text')} with a true {name}, the predictions "
        f"{'followed' if is_clear else 'did not clearly follow'} it, "
        f"{described(line, trained['values'], rivals)}." + by_level(line, has_occasions)
    )
    if not line["bias_low"] < 0 < line["bias_high"]:
        least, most = sorted(abs(line[end]) for end in ("bias_low", "bias_high"))
        size = interval(abs(line["bias"]), least, most, in_units(line["rmse"]), named=True)
        text += f" On average they were too {'high' if line['bias'] > 0 else 'low'} by {size}."
    if pd.notna(line.get("coverage")):
        text += f" The {percent(COVERAGE)} intervals held {percent(line['coverage'])} of the true values."
    if line["r_low"] > trained["r_high"]:
        doubt = (
            f"Do not report this accuracy if the model was trained on these people. Its held-out r was only "
            f"{coefficient(trained['r'])}, and a model does far better on texts that it has learnt."
        )
        return Note("test_too_good", f"{doubt} {text}", "warning")
    text += " This is a fair test only if the model was not trained on these people."
    return Note("test_scores", text) if is_clear else Note("not_above_chance", text, "warning")


def _about_level(line: pd.Series, trained: dict[str, Any]) -> Note:
    name, written = shortened(line["outcome"], 40), in_units(max(abs(line["training_mean"]), trained["rmse"]))
    if values := trained["values"]:
        name, written = f"probability of {name} = {shortened(values[1], 30)}", percent
    r = interval(*(trained[key] for key in ("r", "r_low", "r_high")), named=True)
    text = (
        f"For {counted(line['n_people'], 'person', 'people')}, the mean predicted {name} is "
        f"{written(line['mean'])}, against {written(line['training_mean'])} in the training sample. There, "
        f"the held-out r was {r}. On another kind of text, expect less."
    )
    return Note("mean_prediction", text)
