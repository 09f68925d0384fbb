"""What a report says of how well the language predicts."""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import pandas as pd
from scipy import stats

from psyloom.language.encoders import card_of
from psyloom.learning.text.calibration import COVERAGE
from psyloom.learning.text.figures import draw_predictions, draw_validation
from psyloom.learning.text.methods import MEAN, TITLES, UNION
from psyloom.learning.text.model import TextModel
from psyloom.learning.text.nesting import FOLDS
from psyloom.learning.text.training import Training
from psyloom.notes import Note
from psyloom.privacy import FEWEST_PEOPLE
from psyloom.prose import coefficient, counted, interval, listed, p_statement, percent, shortened
from psyloom.report.columns import P_ADJUSTED, P, share, with_intervals
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Column, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations
from psyloom.stats.significance import ALPHA

OUTCOME = Column("outcome", "Outcome", partial(shortened, width=30))
FOR_RESEARCH = "Predictions are for research on groups, and never for decisions about a person."

_BY_THE_FOLDS = 0.6  # how far other folds can move the t of what the language adds
_WIDE = 0.5  # as a share of the outcome's range


def prediction_component(training: Training, adjusted_for: str) -> Component:
    """Each outcome's finding has the outcome's place among them as its rank."""
    model = training.model
    tables = {"validation": training.validation, "gains": training.gains, "predictions": training.predictions}
    tables |= {} if training.groups is None else {"group_accuracy": training.groups}
    scores = training.validation[training.validation["method"] == UNION].set_index("outcome")
    gains = training.gains.set_index("outcome")[["added", "p_adjusted", "is_clear"]]
    summary = {"outcomes": scores[["n_texts", "n_people", "r", "rmse"]].join(gains).to_dict("index")}
    describe = partial(_describe, model, adjusted_for)
    return Component(tables, describe, summary=summary, attach=partial(_attach, model))


def _attach(model: TextModel, folder: Any) -> None:
    model.save(folder / "model")


def two_values(model: TextModel) -> dict[str, tuple[str, str]]:
    return {name: own["values"] for name, own in model.about["outcomes"].items() if own["values"]}


def _describe(model: TextModel, adjusted_for: str, tables: Tables, cite: Citations) -> Iterator[Chapter]:
    validation, gains, values = tables["validation"], tables["gains"], two_values(model)
    lines, findings = validation.set_index(["outcome", "method"]), []
    for rank, (_, gain) in enumerate(gains.iterrows()):
        own = lines.loc[gain["outcome"]]
        levels = by_level(own.loc[UNION], "occasion" in tables["predictions"])
        findings.append(
            _finding(gain, own, values.get(gain["outcome"]), adjusted_for, levels, len(gains) > 1)
        )
        yield Chapter(findings[-1:], rank=rank, results=())
    text = [
        "Every prediction here was made by a model that had seen no text of that person. An r near or "
        "below 0 means that a family of features predicts nothing. On texts from another prompt or "
        f"population, expect less. {FOR_RESEARCH}",
        *_about_intervals(tables),
    ]
    scores = validation[validation["method"] == UNION]
    figures = [
        FigureView(
            "predictions",
            "Predicted against observed",
            "Each dot is a text, with its held-out prediction from all language."
            + " A perfect prediction would lie on the line, and the dots of a rating are spread a little."
            * (len(values) < len(gains)),
            partial(draw_predictions, tables["predictions"], scores, values),
        ),
        FigureView(
            "validation",
            "How well each family of features predicts",
            "Held-out correlations with 95% confidence intervals. Grey lines use nothing of what was "
            "written.",
            partial(draw_validation, validation),
        ),
    ]
    section = Section("How well the language predicts", text, figures, _views(tables, adjusted_for))
    yield Chapter(sections=[section], methods=[_methods(model, validation, cite)], place=2, results=findings)


def _finding(
    gain: pd.Series,
    lines: pd.DataFrame,
    values: tuple[str, str] | None,
    adjusted_for: str,
    levels: str,
    is_adjusted: bool,
) -> Note:
    name, scores = shortened(gain["outcome"], 40), lines.loc[UNION]
    test = f"{'adjusted ' * is_adjusted}{p_statement(gain['p_adjusted'])}"
    is_flat = coefficient(gain["low"]) == coefficient(gain["high"])  # a model that learnt nothing
    added = coefficient(gain["added"]) if is_flat else interval(*gain[["added", "low", "high"]], named=True)
    size = f"{added}, {test}"
    change = f"from {coefficient(gain['r_squared_baseline'])} to {coefficient(gain['r_squared'])}"
    has_baseline = gain["baseline"] != MEAN
    if gain["is_clear"]:
        code, accuracy = "language_predicts", described(scores, values, {"the mean": lines.at[MEAN, "rmse"]})
        text = f"The language predicted {name} in people whom the model had not seen, {accuracy}. " + (
            f"Added to {adjusted_for}, it raised the held-out R² {change}, ΔR² = {size}."
            if has_baseline
            else f"With {adjusted_for}, which alone did no better than the mean, the held-out R² was {size}."
        )
        text += levels
    else:
        code = "language_adds_nothing_clear"
        text = (
            f"The language did not clearly improve on {adjusted_for} in predicting {name}: the held-out R² "
            f"went {change}, ΔR² = {size}."
            if has_baseline
            else f"Neither the language nor {adjusted_for} predicted {name} clearly better than its mean "
            f"did: together, their held-out R² was {size}."
        )
        if scores["r_low"] > 0:
            text += f" The language alone had {estimate(scores, 'r', 'r')}."
    needed = stats.t.isf(ALPHA / 2 * (gain["p"] / gain["p_adjusted"] if gain["p"] else 1), gain["df"])
    if abs(gain["t"] - needed) < _BY_THE_FOLDS:
        return Note(
            f"{code}_borderline", f"Borderline, so other folds may decide otherwise. {text}", "warning"
        )
    return Note(code, text, "info" if gain["is_clear"] else "warning")


def described(scores: pd.Series, values: tuple[str, str] | None, rivals: Mapping[str, float]) -> str:
    """A line of `validation`, to stand in a sentence. `rivals` has the errors of other predictions."""
    if values:
        sides = " from ".join(shortened(value, 30) for value in values[::-1])
        return f"{estimate(scores, 'r', 'r')}, and told {sides} with {estimate(scores, 'auc', 'AUC')}"
    written = in_units(min(rivals.values()))
    return (
        f"{estimate(scores, 'r', 'r')}, with a root mean square error of {written(scores['rmse'])}, against "
        + listed(f"{written(error)} for {rival}" for rival, error in rivals.items())
    )


def by_level(scores: pd.Series, has_occasions: bool) -> str:
    """A sentence, after a space, where people wrote several times."""
    if pd.isna(scores.get("r_between")):
        return ""
    text = f" For people's means, {estimate(scores, 'r_between', 'r')}"
    if pd.notna(scores.get("r_within")):
        given = " given the occasion" * has_occasions
        text += f", and for change within people{given}, {estimate(scores, 'r_within', 'r')}"
    return text + "."


def estimate(scores: pd.Series, key: str, symbol: str) -> str:
    ends = (scores.get(name, math.nan) for name in (key, f"{key}_low", f"{key}_high"))
    return f"{symbol} = {interval(*ends, named=True)}"


def in_units(size: float) -> Callable[[float], str]:
    """Writes numbers with three digits at this size."""
    digits = max(2 - math.floor(math.log10(size)), 0) if size > 0 else 2
    return lambda value: f"{value:z,.{digits}f}".replace("-", "−")


def _about_intervals(tables: Tables) -> Iterator[str]:
    for outcome, rows in tables["predictions"].dropna(subset="low").groupby("outcome", sort=False):
        width, whole = (rows["high"] - rows["low"]).mean(), rows["observed"].max() - rows["observed"].min()
        inside, written = rows["observed"].between(rows["low"], rows["high"]).mean(), in_units(whole)
        yield (
            f"The {percent(COVERAGE)} prediction intervals of {shortened(str(outcome), 40)} held "
            f"{percent(inside)} of the true values. They were {written(width)} wide on average, in an "
            f"observed range of {written(whole)}"
            + (", so one says little about a single text." if width > _WIDE * whole else ".")
        )


def scores_view(
    title: str, source: str, table: pd.DataFrame, leading: list[Column], **options: Any
) -> TableView:
    """Of lines that `accuracy.scores_of` made."""
    shown = table.copy()
    for key in ("r", "auc", "r_between", "r_within"):
        if key in table:
            shown[key] = with_intervals(table, key, f"{key}_low", f"{key}_high")
    for key in {"rmse", "bias"} & set(table):
        shown[key] = pd.concat(
            with_intervals(rows, key, f"{key}_low", f"{key}_high", in_units(rows["rmse"].max()))
            for _, rows in table.groupby("outcome")
        )
    headings = {"r": "r", "rmse": "RMSE", "auc": "AUC", "r_between": "r between", "r_within": "r within"}
    columns = [
        *leading,
        *(number(key, heading, str) for key, heading in (headings | {"bias": "Bias"}).items()),
    ]
    return view(title, source, shown, columns, **options)


def _views(tables: Tables, adjusted_for: str) -> list[TableView]:
    validation, gains = tables["validation"], tables["gains"]
    note = "95% confidence intervals are in brackets. RMSE is the root mean square error."
    if "r_between" in validation:
        note += " r between is that of people's means, and r within that of their distances from those"
        note += ", given the occasion." if "occasion" in tables["predictions"] else "."
    leading = [OUTCOME, Column("method", "Predicted from", TITLES.__getitem__)]
    views = [
        scores_view("Held-out accuracy", "validation", validation, leading, note=note, for_manuscript=True)
    ]
    columns = [OUTCOME, share("r_squared_baseline", "R² without"), share("r_squared", "R² with")]
    columns += [number("added", "ΔR²", str), P, *[P_ADJUSTED] * (len(gains) > 1)]
    note = (
        f"Held-out R² from {adjusted_for}, without and with the language. Below 0, the mean predicts better."
        + " Where it did so without the language, the comparison is with the mean, whose R² is 0."
        * bool((gains["baseline"] == MEAN).any())
    )
    table = gains.assign(added=with_intervals(gains, "added"))
    views.append(view("What the language adds", "gains", table, columns, note=note, for_manuscript=True))
    if "group_accuracy" in tables and "r" in (groups := tables["group_accuracy"]):
        note = "One model learnt from all groups. Bias is how far it predicts too high in a group."
        leading = [OUTCOME, Column("group", "Group"), number("n_people", "People")]
        views.append(scores_view("Accuracy in each group", "group_accuracy", groups, leading, note=note))
    return views


def applied_method(model: TextModel, cite: Citations) -> str:
    """For the methods of a report that applies the model."""
    people = max(own["n_people"] for own in model.about["outcomes"].values())
    text = (
        "Scores came from ridge regressions that were trained on the texts of "
        f"{counted(people, 'person', 'people')}"
    )
    if not model.encoder:
        return f"{text}, with their words and phrases."
    card = card_of(model.encoder.name)
    return f"{text}, with their words, phrases and sentence embeddings ({card.title}; {cite(card.citation)})."


def _methods(model: TextModel, validation: pd.DataFrame, cite: Citations) -> str:
    used = set(validation["method"])
    terms = listed(kind for kind in ("words", "phrases") if kind in used)
    features = [f"the TF-IDF weights of {terms} that at least {FEWEST_PEOPLE} people used"] * bool(terms)
    features += ["dictionary categories"] * ("categories" in used)
    if model.encoder:
        card = card_of(model.encoder.name)
        features.append(f"the mean embedding of its sentences ({card.title}; {cite(card.citation)})")
        features += ["their closeness to k-means clusters of sentences"] * ("themes" in used)
    if "tone" in used:
        directions = " and LLM-generated directions of feeling among the embeddings" * bool(model.encoder)
        features.append(f"its tone (the VADER ratings of {cite.narrative('hutto2014')}{directions})")
    each = f" in each of the {counted(len(model.columns), 'column')}" * (len(model.columns) > 1)
    has_intervals = any(predictor.margins for predictor in model.predictors.values())
    return (
        f"For prediction, a text{each} was described by {listed([*features, 'its length'])}. No outcome had "
        "a part in making these features. Ridge regressions were fitted to each family of features and to "
        f"all together, and were combined with non-negative weights ({cite('breiman1996')}). Accuracy was "
        f"estimated by {FOLDS}-fold cross-validation over people, stratified by the outcome, with penalties "
        "and weights chosen by an inner cross-validation of the training folds. Confidence intervals are "
        "by the jackknife over people, and those of r were widened for the dependence between folds. What "
        "the language added was tested on the held-out squared errors of models with and without it"
        + (
            f", with the adjustment of {cite.narrative('holm1979')} over the outcomes."
            if len(model.predictors) > 1
            else "."
        )
        + " Prediction intervals were set from the held-out errors." * has_intervals
        + " Probabilities were calibrated by logistic regression." * bool(two_values(model))
    )
