"""The report on applying a model."""

from functools import partial

from psyloom.corpus._predict.result import Prediction, ScorePrediction
from psyloom.corpus.classification.figures import draw_shares
from psyloom.corpus.classification.measures import DRAWS
from psyloom.corpus.classification.report import (
    FOR_RESEARCH,
    against_chance,
    confusion_view,
    describe_scores,
    scores_view,
    whose_scores,
)
from psyloom.corpus.posts.account import CLEANING, rows_section
from psyloom.language.encoders import card_of
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, percent, shortened
from psyloom.report.columns import percentage, share
from psyloom.report.component import compose
from psyloom.report.document import Column, Document, FigureView, Section, number, view
from psyloom.report.references import Citations, software


def report(result: Prediction | ScorePrediction) -> Document:
    if isinstance(result, ScorePrediction):
        facts = result.account.facts(result.source) | {"Model of": listed(result.model.predictors)}
        subtitle = f"{result.source}: {counted(result.account.n_texts, 'text')}"
        return compose(result.components, "Predicted scores", subtitle, facts, result.notes)
    model, validation, sections = result.model, result.validation, [_classes(result)]
    trained = f"trained on {counted(sum(model.about_['class_sizes']), 'text')}"
    methods = (
        f"{software(result.options.seed)} {CLEANING} Texts were classified by a model "
        f"({model.recipe.title}) {trained}. {result.account.on_people}"
    ).strip()
    cite = Citations()
    if model.encoder_:
        card = card_of(model.encoder_.name)
        methods += f" Its sentence embeddings came from {card.title} ({cite(card.citation)})."
    if validation is not None:
        scores = scores_view("Scores on these texts", validation, validation.at[0, "positive"])
        sections.append(
            Section("The test against true labels", [], [confusion_view(result.confusion)], [scores])
        )
        if validation["f1_low"].notna().all():
            units = " of people" if result.account.on_people else ""
            methods += (
                f" The model's scores have 95% percentile intervals from {DRAWS:,} bootstrap "
                f"resamples{units}."
            )
        methods += " Its balanced accuracy was tested against chance by a one-sided t test over people."
    if compared := result.compared:
        sections += compared.sections
        methods = f"{methods} {compared.methods(cite)}".strip()
    sections.append(rows_section(result.tables["rows"]))
    subtitle = f"{result.source}: {counted(result.account.n_texts, 'text')}"
    facts = result.account.facts(result.source) | {
        "Model": f"{model.method} ({model.recipe.title}), {trained}"
    }
    return Document(
        "Predicted classes",
        subtitle,
        _findings(result),
        facts,
        result.notes,
        sections,
        [methods],
        cite.references,
    )


def _findings(result: Prediction) -> list[Note]:
    ranked = result.classes.sort_values("n", ascending=False, kind="stable").to_dict("records")
    shares = listed(
        f"{row['n']:,} ({percent(row['share'])}) in the class {shortened(row['class'], 30)}" for row in ranked
    )
    found = [Note("class_shares", f"Of {counted(result.account.n_texts, 'text')}, the model puts {shares}.")]
    if result.validation is not None:
        scores = result.validation.iloc[0]
        text = (
            f"Against {counted(scores['n'], 'true label')}, {describe_scores(scores)}. "
            f"{whose_scores(scores['positive'])} This is a fair test only if the model was not "
            "trained on these texts."
        )
        found.append(Note("test_scores", text))
    for doubt in reversed(_doubts(result)):
        found.insert(0 if doubt.level == "warning" else len(found), doubt)
    if compared := result.compared:
        found += compared.findings
    if trained := result.model.about_.get("validation"):
        text = (
            f"When it was trained, its cross-validated F1 was {coefficient(trained['f1'])} and its accuracy "
            f"{percent(trained['accuracy'])}. On another kind of text, expect less."
        )
        found.append(Note("training_scores", text))
    return [*found, Note("row_results", "Each row's class and probabilities are in tables/predictions.csv.")]


def _doubts(result: Prediction) -> list[Note]:
    """Whether the predictions can be trusted at all."""
    found = [note for note in result.notes if note.code == "unfamiliar_texts"]
    tested, confusion = result.validation, result.confusion
    if tested is not None and confusion is not None and tested["p_chance"].notna().all():
        return [against_chance(tested.iloc[0], confusion.query("n > 0")["actual"].nunique())]
    if result.model.about_.get("above_chance") is False:
        text = (
            "When it was trained, the model was not clearly better than chance. Do not use its predictions."
        )
        found.append(Note("not_above_chance", text, "warning"))
    return found


def _classes(result: Prediction) -> Section:
    text = [f"Errors do not cancel, so these shares can differ from the true ones. {FOR_RESEARCH}"]
    if result.model.about_["weighted"]:
        text.append(
            "The training classes differed in size and were weighted equally. So the probabilities are "
            "those for equally common classes, and the model predicts a rare class more often than it "
            "occurs."
        )
    columns = [
        Column("class", "Class"),
        number("n", "Texts"),
        percentage("share", "Share"),
        share("mean_probability", "Mean probability"),
        percentage("share_in_training", "Share in training"),
    ]
    caption = "Each text is counted in its likeliest class."
    figure = FigureView("classes", "The share of each class", caption, partial(draw_shares, result.classes))
    table = view("Predicted classes", "classes", result.classes, columns, for_manuscript=True)
    return Section("Predicted classes", text, [figure], [table])
