"""What a reader must know about the model behind the scores."""

from functools import partial

from psyloom.distress._score.figures import draw_stress_calibration
from psyloom.distress._score.result import DistressScores
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.distress.dasentimental.text_mapping import SIMILAR_ENOUGH
from psyloom.distress.text_scorer import TextScorer
from psyloom.language.encoders import card_of
from psyloom.learning.text.report import applied_method
from psyloom.prose import coefficient, listed, percent, spanned
from psyloom.report.columns import decimal, percentage, share
from psyloom.report.document import Column, FigureView, Section, number, view
from psyloom.report.references import Citations


def built_in_card(result: DistressScores) -> Section:
    about, (depression, anxiety) = result.scorer.about, built_in_scorer().totals.means_
    accuracy = result.tables["model_accuracy"]
    stress, lists = about["stress"], accuracy.iloc[0]
    text = [
        f"Data. Depression and anxiety were fitted to the PHQ-9 and GAD-7 totals of {about['n_people']} "
        "people, collected by Kjell's lab. This is a distressed sample: its mean PHQ-9 is "
        f"{depression:.1f} (SD {about['sd'][0]:.1f}), and its mean GAD-7 "
        f"{anxiety:.1f} (SD {about['sd'][1]:.1f}). A standard score is 0 at that mean, and its "
        f"unit is the SD of that sample's own scores. Stress was fitted to {about['n_posts']:,} Reddit posts "
        f"that crowd workers labelled (Dreaddit), {percent(about['stress_rate'])} of them as stress. It is "
        "how likely readers are to see stress in a text, and not how stressed its writer is.",
        "Prompts. The prompts named depression and worry, and each was answered with five words and with a "
        "short text. A level is known only for those prompts, or from totals that you measured. Otherwise "
        "scores.csv says “ranking only”: compare such rows with others that answer the same prompt. The "
        "table below is for the training sample, in points.",
        "The two scales can hardly be told apart. The real totals correlate "
        f"{coefficient(about['r_totals'])}, and their predictions from both word lists "
        f"{coefficient(lists['r_between'])}. The predicted gap between them correlates "
        f"{coefficient(lists['r_difference'])} with the real gap. Do not read a difference between "
        "someone's two scores.",
        f"Stress. On {stress['n']} held-out posts the AUC is {coefficient(stress['auc'])} and F1 "
        f"{coefficient(stress['f1'])}. It has never been checked on word lists.",
        "Limits. English only. The score is meant for the writer, now, and a text that leaves that unclear "
        "gets none. Some are still misread, sarcasm most often. Accuracy was not tested by age, gender, "
        "dialect or diagnosis, nor for change over time. A row with no score, a low one or no mark of risk "
        "language does not show that someone is safe.",
    ]
    columns = [
        Column("answers", "Answers"),
        Column("scale", "Scale"),
        share("r", "r"),
        decimal("rmse", "RMSE", 1),
        percentage("coverage", "Inside the 90% interval"),
        decimal("width", "Its width", 1),
    ]
    note = (
        "Five repeats of ten-fold cross-validation in the training sample, with all tuning inside the folds."
    )
    figure = FigureView(
        "stress_calibration",
        "Calibration of the stress probability",
        "Dreaddit's test posts, in tenths by predicted probability. On the diagonal, a probability means "
        "what it says.",
        partial(draw_stress_calibration, result),
    )
    table = view("Accuracy on held-out people", "model_accuracy", accuracy, columns, note=note)
    return Section("Model card", text, [figure], [table])


def trained_card(result: DistressScores) -> Section:
    scorer = result.scorer
    kind, unlike = "recalls", "Texts, lists of another length, and lists"
    if isinstance(scorer, TextScorer):
        kind, unlike = "texts", "Rows that lack a text, much shorter or longer texts, and texts"
    fewest, most = scorer.model.about["n_words"] if isinstance(scorer, TextScorer) else scorer.about["sizes"]
    text = [
        f"This model was trained on {kind} of {spanned((fewest, most), '{:,.0f}'.format, '')} words, "
        f"and its accuracy was measured on those alone. {unlike} of mostly "
        "unknown words are marked “ranking only” in scores.csv: compare such rows with each other, and "
        "trust neither their level nor their interval. The report of its training says more."
    ]
    columns = [
        Column("label", "Score"),
        Column("method", "Model"),
        number("n", "Training rows"),
        share("r", "Held-out r"),
        share("r2", "R²"),
        decimal("rmse", "RMSE"),
        decimal("margin", "90% interval, ±"),
    ]
    table = view("Accuracy in cross-validation", "model_accuracy", result.tables["model_accuracy"], columns)
    return Section("Model card", text, tables=[table])


def built_in_method(result: DistressScores, cite: Citations) -> str:
    encoder = card_of(built_in_scorer().encoder.name)
    return (
        f"Each word of a list, and each sentence of a text, was embedded with {encoder.title} "
        f"({cite(encoder.citation)}). The mean embedding and the balance of positive and negative words in "
        f"VADER ({cite('hutto2014')}), reversed under negation, entered psyloom's built-in models, for a "
        "text with a recurrent network's reading of how its writer is now. That network learnt mostly from "
        f"LLM-generated passages. The models were ridge regressions for PHQ-9 ({cite('kroenke2001')}) and "
        f"GAD-7 ({cite('spitzer2006')}) totals, fitted to data from Kjell's lab (see {cite('gu2025')}) that "
        f"come with the R package topics ({cite('ackermann2024')}), and a logistic regression for the "
        f"stress label of Dreaddit ({cite('turcan2019')}). Depression and anxiety were standardised against "
        f"the training sample.{_about_points(result)}"
    )


def _about_points(result: DistressScores) -> str:
    if result.options.points:
        return " They are given in points, since our prompts were those of the training study."
    table = result.calibration
    if not (names := listed(table["score"][table["used"].astype(bool)])):
        return ""
    return (
        f" For {names}, a linear regression on the totals that we measured turned them into points, with 90% "
        "intervals from leaving out one person at a time."
    )


def trained_method(result: DistressScores, cite: Citations) -> str:
    if isinstance(result.scorer, TextScorer):
        return applied_method(result.scorer.model, cite)
    return (
        "Scores came from a model that was trained on recalled words as in DASentimental "
        f"({cite('fatima2021')}). A text's content words were mapped to the model's vocabulary at a "
        f"cosine of {coefficient(SIMILAR_ENOUGH, 1)} or more, never to a word of the opposite valence, and "
        f"negated words through their antonyms in WordNet ({cite('miller1995')})."
    )
