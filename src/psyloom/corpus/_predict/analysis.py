"""Apply a saved model to new texts."""

from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from psyloom.corpus._predict.options import Options
from psyloom.corpus._predict.report import report
from psyloom.corpus._predict.result import Prediction, ScorePrediction
from psyloom.corpus._predict.scores import predict_scores
from psyloom.corpus.classification.algorithms import method_name
from psyloom.corpus.classification.chance import chance_p
from psyloom.corpus.classification.estimator import CLASSIFY, TextClassifier
from psyloom.corpus.classification.features import extract_features
from psyloom.corpus.classification.measures import confusion_table, measure_methods
from psyloom.corpus.posts.reading import labels_of
from psyloom.corpus.posts.streaming import FOUND, PostStream, found_table
from psyloom.corpus.posts.writers import compare_texts, has_comparison
from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.language.cleaning import USED, clean
from psyloom.learning.folds import independent_units
from psyloom.learning.model_files import read_any_model
from psyloom.learning.text.model import RELATE, TextModel
from psyloom.notes import Note
from psyloom.parallel.batches import PARSER_BATCH
from psyloom.parallel.parts import ROWS, Parts, Tables, discarding_on_refusal
from psyloom.privacy import Privacy, label_notes, token_of
from psyloom.prose import counted, listed, percent, shortened
from psyloom.readers.study.design import Design
from psyloom.readers.study.study import Study
from psyloom.readers.study.traits import hidden_labels
from psyloom.report.comparisons import Compared
from psyloom.runs import analysis

_BATCH = 1_000_000  # characters, for a model without the encoder
_UNFAMILIAR = 0.7  # of a text's words, the share that the model must know to be on home ground
_COPIES = "copies"  # the table with a hash of each text, for the intervals of a test


@analysis(Options, report)
def predict(options: Options) -> Prediction | ScorePrediction:
    """Give each text a class or a score. `model` is that of `classify` or `relate`, or the folder with it.

    With `label`, the predictions are also tested against that column, with intervals over people.
    The classes' probabilities, or the scores, are compared by `group` and occasion.

    Examples
    --------
    >>> from psyloom.corpus import TextClassifier, predict, simulate_posts
    >>> known = simulate_posts(60)
    >>> model = TextClassifier("tfidf-linear").fit(known["text"], known["label"])
    >>> list(predict(simulate_posts(10, seed=1), model).predictions)
    ['id', 'row', 'status', 'predicted', 'probability', 'p_calm', 'p_stress', 'known_words']
    """
    model: Any = options.model
    if isinstance(model, str | PathLike):
        model = read_any_model(model, {CLASSIFY: TextClassifier.restore, RELATE: TextModel.restore})
    return (
        predict_scores(model, options) if isinstance(model, TextModel) else _predict_classes(model, options)
    )


def _predict_classes(model: TextClassifier, options: Options) -> Prediction:
    privacy, label = Privacy.of([*model.privacy.keep, *options.keep_words]), options.label
    model = model.with_hidden_classes(privacy).with_encoder(options.encoder_model, options.progress)
    design, usual = Design.of(options), model.about_.get("text", "text")
    text = next(iter(options.text), None)
    if len(options.text) > 1:
        raise SettingError(f"A classifier reads one column, and {option('text')} names {len(options.text)}.")
    stream = PostStream(options.data, text, options.sheet, design, privacy, label=label, usual=usual)
    study = stream.study
    beside, notes = study.table[[]], list[Note]()
    if label is not None:
        labels, notes = _shown_labels(labels_of(study, design), study, model, privacy)
        beside = labels.to_frame("label")
    # The encoder's threads share one copy of it. The rest is Python's own work, which needs processes.
    has_encoder = model.recipe.vectors
    size, origin = PARSER_BATCH if has_encoder else _BATCH, {"model": model.checksum()}
    task, run = partial(predict_batch, model=model), options.pick("jobs", "progress")
    rows = stream.map(
        task, beside, size, options.parts, origin, processes=not has_encoder, step="Predicting", **run
    )
    account, used = stream.account(rows, ROWS)
    with discarding_on_refusal(options.parts):
        account.require(1, "Predicting")
        scores, confusion, on_test = (
            (None, None, []) if label is None else _test(rows, label, study, model, options.seed)
        )
        compared, on_comparison = _compare(rows, used, study, model, options.seed)
    found = {"method": model.method, "text": account.column, "keep_words": list(privacy.keep)}
    return Prediction(
        options=options,
        source=account.source,
        notes=(*account.notes, *notes, *on_test, *on_comparison, *_familiarity(rows)),
        found=found | study.found | (model.encoder_.settings if model.encoder_ else {}),
        masked=study.masked,
        rows=rows,
        classes=_class_table(rows, model),
        validation=scores,
        confusion=confusion,
        compared=compared,
        model=model,
        account=account,
    )


def predict_batch(batch: pd.DataFrame, model: TextClassifier) -> Tables:
    """For a batch of a `PostStream`. A text's row does not depend on the other texts."""
    privacy = model.privacy
    cleaned = [clean(text, privacy) for text in batch["text"]]
    used = [row for row, one in enumerate(cleaned) if one.status == USED]
    classes, terms = model.classes_.astype(str), model.features_.terms
    shares, known = np.full((len(batch), len(classes)), np.nan), np.full(len(batch), np.nan)
    if used:
        features = extract_features(
            [cleaned[row].text for row in used], [model.recipe], terms, model.own_encoder()
        )
        shares[used] = model.predict_proba(features)
        if len(terms):
            is_word = np.array([" " not in term for term in terms.tolist()], dtype=float)
            known[used] = features.counts @ is_word / np.maximum(features.lengths, 1)
    rows = batch.drop(columns=["text", "typist"]).assign(
        status=[one.status for one in cleaned],
        predicted=pd.Series(classes[shares[used].argmax(axis=1)], index=used, dtype="str"),
        probability=shares.max(axis=1),
        **{f"p_{name}": shares[:, place] for place, name in enumerate(classes)},
        known_words=known,
    )
    tables = {ROWS: rows, FOUND: found_table(cleaned)}
    if "label" in batch:
        tables[_COPIES] = pd.util.hash_pandas_object(batch["text"], index=False).to_frame("text")
    return tables


def _shown_labels(
    labels: pd.Series, study: Study, model: TextClassifier, privacy: Privacy
) -> tuple[pd.Series, list[Note]]:
    """The model's classes stay as they are, and its stand-ins go before new ones."""
    classes = {name.casefold() for name in model.classes_.astype(str)}
    own, new = (
        model.about_.get("hidden_classes", {}),
        hidden_labels(labels, study.table["typist"], privacy, "label"),
    )
    others = (label for label in labels.dropna().unique() if label.casefold() not in classes)
    hidden = {label: stand_in for label in others if (stand_in := own.get(token_of(label), new.get(label)))}
    return labels.map(hidden).astype("str").fillna(labels), label_notes(hidden, str(labels.name))


def _compare(
    rows: Parts, used: pd.Index, study: Study, model: TextClassifier, seed: int
) -> tuple[Compared | None, list[Note]]:
    if not has_comparison(study):
        return None, []
    classes = model.classes_.astype(str).tolist()
    if len(classes) == 2:  # the other's probability is what is left
        classes = [model.about_.get("positive") or classes[1]]
    labels = {f"p_{name}": f"the probability of the class {shortened(name, 26)}" for name in classes}
    shares = pd.concat(rows.each(columns=list(labels)), ignore_index=True).loc[used]
    return compare_texts(shares, study, labels, "probability estimate", seed)


def _class_table(rows: Parts, model: TextClassifier) -> pd.DataFrame:
    by_part = (
        part.groupby("predicted")["probability"].agg(["size", "sum"])
        for part in rows.each(columns=["predicted", "probability"])
    )
    sums = pd.concat(by_part).groupby(level=0).sum().reindex(model.classes_.astype(str), fill_value=0)
    trained = np.array(model.about_["class_sizes"])
    columns = {
        "n": sums["size"],
        "share": sums["size"] / sums["size"].sum(),
        "mean_probability": sums["sum"] / sums["size"],
        "share_in_training": trained / trained.sum(),
    }
    return pd.DataFrame(columns).rename_axis("class").reset_index()


def _test(
    rows: Parts, label: str, study: Study, model: TextClassifier, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame, list[Note]]:
    """The scores, the confusion matrix, and notes on the rows that could not be tested."""
    table = pd.concat(rows.each(columns=["label", "predicted"]), ignore_index=True).dropna(subset="predicted")
    classes, labels = model.classes_.astype(str).tolist(), table["label"]
    codes = {name.casefold(): code for code, name in enumerate(classes)}
    actual = labels.str.casefold().map(codes).dropna().astype(int)
    strange = labels.drop(actual.index).dropna()
    shown = listed(shortened(name, 30) for name in strange.value_counts().index)
    if actual.empty:
        raise DataError(
            f"The model's classes are {listed(classes)}, and {label} holds {shown or 'nothing'}. Spell the "
            f"labels as in the training file, or leave out {option('label')}."
        )
    notes = []
    if len(strange):
        text = (
            f"The test leaves out {counted(len(strange), 'text')} with a label that the model lacks: {shown}."
        )
        notes.append(Note("unknown_labels", text, "warning"))
    if count := labels.isna().sum():
        notes.append(
            Note("no_label", f"The test leaves out {counted(count, 'text')} with no label.", "warning")
        )
    texts = pd.concat(rows.each(_COPIES), ignore_index=True).loc[actual.index, "text"]
    predicted = pd.Index(classes).get_indexer(table.loc[actual.index, "predicted"])
    positive = model.about_.get("positive", classes[1] if len(classes) == 2 else None)
    units = independent_units(study.table.loc[actual.index, "person"], texts)
    by_method = {method_name(model.method): predicted}
    scores = measure_methods(actual.to_numpy(), by_method, classes, positive, units, seed)
    scores = scores.drop(columns=scores.filter(like="f1_gap").columns).assign(
        p_chance=chance_p(actual.to_numpy(), predicted, units), positive=positive, n=len(actual)
    )
    return scores, confusion_table(actual.to_numpy(), predicted, classes), notes


def _familiarity(rows: Parts) -> list[Note]:
    shares = (part["known_words"] for part in rows.each(columns=["known_words"]))
    total, count, strangers = np.sum(
        [(known.sum(), known.count(), known.eq(0).sum()) for known in shares], axis=0
    )
    notes = []
    if total < _UNFAMILIAR * count:
        text = (
            f"The model knows only {percent(total / count)} of the words of an average text here. On texts "
            "unlike those that it learnt from, it is less accurate than its validation says."
        )
        notes.append(Note("unfamiliar_texts", text, "warning"))
    if strangers:
        text = f"The model knows no word of {counted(int(strangers), 'text')}. Their known_words is 0."
        notes.append(Note("no_known_words", text, "warning"))
    return notes
