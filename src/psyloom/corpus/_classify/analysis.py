"""Compare the methods under cross-validation, and train the chosen one on every text."""

from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from psyloom.corpus._classify.options import Options
from psyloom.corpus._classify.phrases import distinctive_phrases
from psyloom.corpus._classify.report import report
from psyloom.corpus._classify.result import Classification
from psyloom.corpus._classify.training_set import (
    FOLDS,
    TrainingSet,
    choose_positive,
    refuse_a_rating,
    training_set,
)
from psyloom.corpus.classification.algorithms import BASELINE, METHODS
from psyloom.corpus.classification.chance import CROSS_VALIDATED, LEVEL, chance_p
from psyloom.corpus.classification.estimator import TextClassifier
from psyloom.corpus.classification.features import Features, Numbers, extract_features
from psyloom.corpus.classification.measures import Codes, class_table, confusion_table, measure_methods
from psyloom.corpus.posts.reading import encode_posts, labels_of, read_corpus
from psyloom.language.encoders import load_encoder_for_posts
from psyloom.learning import Fold, grouped_folds
from psyloom.notes import Note
from psyloom.parallel import ordered_map
from psyloom.privacy import Privacy, Shown, token_of
from psyloom.prose import counted
from psyloom.readers.study.design import Design
from psyloom.readers.study.study import Study
from psyloom.runs import analysis

_EXAMPLES = 3
_GROUP_SCORES = ["accuracy", "accuracy_low", "accuracy_high"]


@analysis(Options, report)
def classify(options: Options) -> Classification:
    """Learn the classes in the column `label` from the texts, and test each method by cross-validation.

    A person's rows stay in one fold. The result's model is `method`, or else the one with the highest F1.

    Examples
    --------
    >>> from psyloom.corpus import classify, simulate_posts
    >>> result = classify(simulate_posts(60), label="label", method="tfidf-linear", compare=False)
    >>> result.model.predict(["I dread the overdue rent."]).tolist()
    ['stress']
    """
    privacy = Privacy.of(options.keep_words, options.hide_words, options.quotes)
    design = Design.of(options)
    posts = read_corpus(
        options.data,
        options.text,
        options.sheet,
        design,
        privacy,
        options.progress,
        options.label,
        jobs=options.jobs,
    )
    labels = labels_of(posts.study, design)
    if not options.as_classes:
        refuse_a_rating(labels[posts.used])
    known, study = training_set(posts, labels), posts.study
    rows, classes, actual = known.rows, known.classes, known.actual
    named = None if options.positive is None else str(options.positive)
    stand_in = named and known.hidden.get(token_of(named.strip()))
    positive = choose_positive(known.table.loc[rows, "label"], classes, stand_in or named)

    features = _features(posts.table.loc[rows, "text"].tolist(), options).without_withheld(posts.shown)
    probabilities, fold_of = _cross_validate(features, known, options)
    predicted = {name: shares.argmax(axis=1) for name, shares in probabilities.items()}
    validation = measure_methods(actual, predicted, classes, positive, known.units, options.seed)
    validation["p_chance"] = [
        chance_p(actual, codes, known.units, CROSS_VALIDATED) for codes in predicted.values()
    ]
    scores = validation.set_index("method")
    chosen = options.method or scores.loc[options.tested_methods, "f1"].idxmax()

    model = TextClassifier(chosen, encoder_model=options.encoder_model, seed=options.seed, jobs=options.jobs)
    model.fit(features, actual)
    model.classes_ = np.array(classes)
    used = {"text": posts.column, "label": known.column, "positive": positive}
    model.about_ |= used | {"keep_words": list(privacy.keep), "hidden_classes": known.hidden}
    model.about_["validation"] = scores.loc[chosen, ["accuracy", "f1", "f1_low", "f1_high"]].to_dict()
    model.about_["above_chance"] = bool(scores.at[chosen, "p_chance"] < LEVEL)
    predictions = known.table.assign(
        fold=fold_of.astype("Int64"),
        predicted=pd.Series(model.classes_[predicted[chosen]], index=rows),
        probability=pd.Series(probabilities[chosen].max(axis=1), index=rows),
    )
    confusions = {name: confusion_table(actual, codes, classes) for name, codes in predicted.items()}
    firsts, examples = np.flatnonzero(~known.copies.duplicated()), None
    who = study.table.loc[rows]
    if options.quotes:
        examples = _examples(predictions.join(posts.table["text"]).loc[rows[firsts]], posts.shown)
    return Classification(
        options=options,
        source=posts.account.source,
        notes=(*posts.notes, *known.notes, *_about_groups(who, study)),
        found=used | study.found | {"folds": FOLDS} | (features.encoder.settings if features.encoder else {}),
        masked={**study.masked, "positive": stand_in or options.positive},
        validation=validation.assign(saved=validation["method"] == chosen),
        confusion=pd.concat(confusions, names=["method"]).reset_index(level=0).reset_index(drop=True),
        classes=class_table(actual, predicted[chosen], classes),
        phrases=distinctive_phrases(
            features[firsts], actual[firsts], classes, who["person"].to_numpy()[firsts]
        ),
        groups=_by_group(who, known, predicted[chosen], positive, options.seed) if "group" in who else None,
        predictions=predictions,
        examples=examples,
        model=model,
        encoder=features.encoder,
        positive=positive,
        n_units=known.units.nunique(),
        on_people=study.methods(rows, "labelled text"),
        account=posts.account,
    )


def _features(texts: list[str], options: Options) -> Features:
    encoder = None
    if options.needs_encoder:
        encoder = load_encoder_for_posts(encoder_model=options.encoder_model, progress=options.progress)
    encode = partial(encode_posts, jobs=options.jobs, progress=options.progress)
    return extract_features(texts, [METHODS[name] for name in options.tested_methods], None, encoder, encode)


def _cross_validate(
    features: Features, known: TrainingSet, options: Options
) -> tuple[dict[str, Numbers], pd.Series]:
    """Each method's probabilities for each text, from the model that did not see it, and each row's fold."""
    actual, copies, names = known.actual, known.copies.to_numpy(), options.tested_methods
    every_fold = grouped_folds(known.units, folds=FOLDS, seed=options.seed, classes=actual)
    folds = [fold for fold in every_fold if len(fold.test)]

    def held_out(trial: tuple[str, Fold]) -> tuple[Codes, Numbers]:
        name, (_, train, test) = trial
        train = train[~np.isin(copies[train], copies[test])]
        model = TextClassifier(name, seed=options.seed).fit(features[train], actual[train])
        return model.classes_, model.predict_proba(features[test])

    trials = list(product(names, folds))
    outcomes = ordered_map(held_out, trials, step="Cross-validating", **options.pick("jobs", "progress"))
    probabilities = {BASELINE: np.tile(np.bincount(actual) / len(actual), (len(actual), 1))}
    probabilities |= {name: np.zeros((len(actual), len(known.classes))) for name in names}
    for (name, fold), (classes, shares) in zip(trials, outcomes, strict=True):
        probabilities[name][np.ix_(fold.test, classes)] = shares
    numbers = (pd.Series(number, index=known.rows[fold.test]) for number, fold in enumerate(folds, 1))
    return probabilities, pd.concat(numbers)


def _by_group(
    who: pd.DataFrame, known: TrainingSet, predicted: Codes, positive: str | None, seed: int
) -> pd.DataFrame:
    """The saved method's held-out scores. `baseline` is the share of the group's commonest class."""
    lines = []
    for group, rows in who.groupby("group").indices.items():
        actual, units = known.actual[rows], known.units.iloc[rows]
        scores = measure_methods(actual, {"": predicted[rows]}, known.classes, positive, units, seed).iloc[0]
        sizes = (len(rows), who["person"].iloc[rows].nunique())
        lines.append((group, *sizes, *scores[_GROUP_SCORES], np.bincount(actual).max() / len(rows)))
    return pd.DataFrame(lines, columns=["group", "n_texts", "n_people", *_GROUP_SCORES, "baseline"])


def _about_groups(who: pd.DataFrame, study: Study) -> list[Note]:
    if "group" not in who or not (count := who["group"].isna().sum()):
        return []
    text = f"{counted(count, 'text')} fell into none of the groups, and counted only for the whole corpus."
    return [Note("no_group", text, "warning")]


def _examples(predictions: pd.DataFrame, shown: Shown) -> pd.DataFrame:
    """The texts of each class that the model was surest of, rightly and wrongly."""
    marked = predictions.assign(correct=predictions["label"] == predictions["predicted"])
    ranked = marked.sort_values(["label", "correct", "probability"], ascending=[True, False, False])
    examples = ranked.groupby(["label", "correct"]).head(_EXAMPLES)
    return examples[["id", "row", "label", "predicted", "probability"]].assign(
        text=examples["text"].map(shown.quote)
    )
