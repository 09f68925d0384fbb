"""The report on training a classifier."""

from functools import partial

from psyloom.corpus._classify.figures import MOST_CLASSES_DRAWN, draw_phrases, draw_validation
from psyloom.corpus._classify.findings import findings
from psyloom.corpus._classify.phrases import FEWEST_PEOPLE_A_PHRASE
from psyloom.corpus._classify.result import Classification
from psyloom.corpus._classify.training_set import FOLDS
from psyloom.corpus.classification.algorithms import METHODS
from psyloom.corpus.classification.estimator import TREES
from psyloom.corpus.classification.features import FEWEST_TEXTS_A_TERM, KEY_BIGRAMS
from psyloom.corpus.classification.measures import DRAWS
from psyloom.corpus.classification.report import (
    FOR_RESEARCH,
    confusion_view,
    scores_view,
    whose_scores,
    with_interval,
)
from psyloom.corpus.posts.account import CLEANING, left_out_words, rows_section
from psyloom.language.encoders import card_of
from psyloom.prose import counted, listed, shortened
from psyloom.report.columns import P_ADJUSTED, decimal, percentage, share
from psyloom.report.document import Column, Document, FigureView, Section, number, view
from psyloom.report.references import Citations, software

_DESCRIPTIONS = {
    "bag-of-words": "a random forest on word counts",
    "tfidf": "a random forest on TF-IDF of words",
    "bigrams": f"a random forest on TF-IDF of words and of up to {KEY_BIGRAMS:,} bigrams with positive "
    "pointwise mutual information, with VADER scores ({vader_work})",
    "tfidf-linear": "a penalised logistic regression on TF-IDF of words and bigrams",
    "embeddings": "a random forest on {encoder} sentence embeddings ({encoder_work})",
    "combined": "a penalised logistic regression on {encoder} embeddings ({encoder_work}), TF-IDF of words "
    "and bigrams, VADER scores ({vader_work}) and rates of pronouns, negations and tense markers",
}


def report(result: Classification) -> Document:
    classes, cite = result.classes, Citations()
    sizes = listed(f"{shortened(name, 30)} ({size:,})" for name, size in result.summary["classes"].items())
    together = "each person's texts" if result.on_people else "repeated texts"
    facts = result.account.facts(result.source) | {
        "Classes": f"{result.settings['label']}: {sizes}",
        "Folds": f"{FOLDS}, from {result.n_units:,} independent sets of rows; {together} stay together",
    }
    sections = [_comparison(result), _errors(result), *([_phrases(result)] if len(result.phrases) else [])]
    sections.append(rows_section(result.tables["rows"]))
    subtitle = f"{result.source}: {counted(classes['n'].sum(), 'labelled text')}, {len(classes)} classes"
    found, methods = findings(result), [_methods(result, together, cite)]
    return Document(
        "Text classification", subtitle, found, facts, result.notes, sections, methods, cite.references
    )


def _comparison(result: Classification) -> Section:
    text = (
        f"Each text was predicted once, by a model trained on the other {FOLDS - 1} folds. Picking the "
        "best of several methods flatters its score a little. For a score free of that, test the saved "
        "model by predicting new texts whose true classes you know."
    )
    title = "Scores under cross-validation"
    caption = (
        "Lines are 95% intervals, and the saved method is orange. The baseline always answers the "
        "commonest class."
    )
    figure = FigureView("validation", title, caption, partial(draw_validation, result.validation))
    table = scores_view(title, result.validation, result.positive)
    return Section("The methods compared", [text], [figure], [table])


def _errors(result: Classification) -> Section:
    columns = [Column("class", "Class"), number("n", "Texts")]
    columns += [share("precision", "Precision"), share("recall", "Recall"), share("f1", "F1")]
    tables = [view("Scores by class", "classes", result.classes, columns, for_manuscript=True)]
    if (groups := result.groups) is not None:
        shown = groups.assign(accuracy=[with_interval(row, "accuracy") for row in groups.to_dict("records")])
        columns = [Column("group", "Group"), number("n_texts", "Texts"), number("n_people", "People")]
        columns += [number("accuracy", "Accuracy", str), share("baseline", "Commonest class")]
        note = (
            "Of held-out predictions, with 95% intervals in brackets. The last column is the accuracy of "
            "always answering the group's commonest class."
        )
        tables.append(view("Accuracy by group", "groups", shown, columns, note=note, for_manuscript=True))
    if result.examples is not None:
        columns = [Column("label", "Class"), Column("predicted", "Predicted")]
        columns += [share("probability", "Probability"), Column("text", "Text")]
        note = "Participants' own words, with names and links hidden. They may still identify their writers."
        title = "The surest predictions, right and wrong"
        tables.append(view(title, "examples", result.examples, columns, note=note))
    figure = confusion_view(result.confusion[result.confusion["method"] == result.model.method])
    return Section("Where the saved method errs", [FOR_RESEARCH], [figure], tables)


def _phrases(result: Classification) -> Section:
    columns = [
        Column("class", "Class"),
        Column("phrase", "Phrase"),
        number("n_texts", "Texts"),
        *([number("n_people", "People")] if result.on_people else []),
        percentage("share", "In the class"),
        percentage("share_elsewhere", "In the others"),
        decimal("odds_ratio", "Odds ratio", 1),
        P_ADJUSTED,
    ]
    caption = "Ranked by the lower end of the 95% interval of the odds ratio."
    if len(result.classes) > MOST_CLASSES_DRAWN:
        caption += f" The first {MOST_CLASSES_DRAWN} classes are drawn."
    text = (
        f"Words and bigrams that at least {FEWEST_PEOPLE_A_PHRASE} "
        f"{'people in' if result.on_people else 'different texts of'} a class use, and that the other "
        "classes use less. They describe all the labelled texts, and play no part in the scores. A phrase "
        "is telling only if its adjusted p is below .05."
    )
    note = "Fisher's exact test, adjusted for the false discovery rate. It takes the texts to be independent."
    if result.on_people:
        caption += " Each person has the same weight in a share."
        note = "In the shares and the test, each person counts once. Adjusted for the false discovery rate."
    title = "The phrases that tell each class from the others"
    figure = FigureView("phrases", title, caption, partial(draw_phrases, result.phrases))
    table = view("The phrases and their tests", "phrases", result.phrases, columns, note=note, folded=True)
    return Section("Telling phrases", [text], [figure], [table])


def _methods(result: Classification, together: str, cite: Citations) -> str:
    names, settings, blanks = result.options.tested_methods, result.settings, {}
    # A work is cited, and so listed among the references, only if a tested method rests on it.
    if any(METHODS[name].tone != "none" for name in names):
        blanks["vader_work"] = cite("hutto2014")
    if result.encoder:
        card = card_of(result.encoder.name)
        blanks |= {"encoder": card.title, "encoder_work": cite(card.citation)}
    described = "; ".join(_DESCRIPTIONS[name].format_map(blanks) for name in names)
    has_forest = any(METHODS[name].learner == "forest" for name in names)
    left_out = left_out_words("the vocabulary", settings["quotes"], settings["n_hide_words"])
    test, copies = "Fisher's exact test,", ""
    if result.on_people:
        copies = "Copies of a held-out text were not trained on, unless it was a short answer. "
        test = (
            "counting the people who were among their heaviest users or, for people with texts in several "
            "classes, who used them more than in their own other texts. We took the larger of that count's "
            "exact p-value and that of Fisher's test on the texts, which was corrected for the design "
            "effect. The p-values were"
        )
    return (
        f"{software(settings['seed'])} {CLEANING}{left_out} "
        + (f"{result.on_people} " if result.on_people else "")
        + f"We classified {result.classes['n'].sum():,} texts "
        f"with {counted(len(names), 'method')}: {described}. "
        + (f"Each forest ({cite('breiman2001')}) had {TREES} trees. " if has_forest else "")
        + ("The saved model weighted the classes equally. " if result.model.about_["weighted"] else "")
        + f"Methods were tested by stratified {FOLDS}-fold cross-validation, in which {together} "
        f"stayed in one fold. {copies}"
        f"The vocabulary (terms in at least {FEWEST_TEXTS_A_TERM} texts), all weights and the models were "
        "fitted on the training folds alone. Scores were computed on the pooled held-out predictions, with "
        f"95% percentile intervals from {DRAWS:,} bootstrap resamples of the sets of rows that were kept "
        f"together. {whose_scores(result.positive)} The balanced accuracy was tested against chance by a "
        "one-sided t test over those sets, with the variance doubled for cross-validation. "
        f"Phrases were compared between classes by {test} adjusted for the "
        f"false discovery rate ({cite('benjamini1995')})."
    )
