"""Apply a model of scores to a stream of texts, and test it where the truth is known."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from psyloom.corpus._predict.options import Options
from psyloom.corpus._predict.result import ScorePrediction
from psyloom.corpus._predict.scores_report import describe
from psyloom.corpus.posts.streaming import FOUND, PostStream, found_table
from psyloom.corpus.posts.writers import compare_texts, has_comparison
from psyloom.doors import option, renamed
from psyloom.errors import DataError, SettingError
from psyloom.language.cleaning import Cleaned
from psyloom.learning.text.accuracy import FEWEST_FOR_A_SCORE, HeldOut, Rows, scores_of
from psyloom.learning.text.methods import UNION
from psyloom.learning.text.model import TextModel
from psyloom.learning.text.report import two_values
from psyloom.learning.text.sample import occasion_design
from psyloom.notes import Note
from psyloom.parallel.batches import PARSER_BATCH
from psyloom.parallel.parts import MOST_ROWS_DESCRIBED, ROWS, Tables, discarding_on_refusal
from psyloom.prose import counted, listed, shortened
from psyloom.readers.study.design import Design
from psyloom.readers.study.study import Study
from psyloom.report.component import Component

_BINS = 20


def predict_scores(model: TextModel, options: Options) -> ScorePrediction:
    kept = [*model.about["keep_words"], *options.keep_words]
    model = replace(model, about=model.about | {"keep_words": kept})
    model = model.with_encoder(options.encoder_model, options.progress)
    first, *others = model.columns_for(options.text)
    design = replace(Design.of(options), outcome=[options.label] if options.label else [])
    with renamed(outcome="label"):
        stream = PostStream(
            options.data,
            first if options.text or others else None,
            options.sheet,
            design,
            model.privacy,
            usual=first,
            others=others,
            language=model.language,
        )
    study, truths = stream.study, _truths(stream.study, model)
    task, run = partial(predict_batch, model=model), options.pick("jobs", "progress")
    run |= {"processes": model.encoder is None, "step": "Predicting"}  # the encoder's threads share one copy
    rows = stream.map(task, study.table[[]], PARSER_BATCH, options.parts, {"model": model.checksum}, **run)
    account, used = stream.account(rows, ROWS)
    with discarding_on_refusal(options.parts):
        account.require(1, "Predicting")
        names = {outcome: model.names_of(outcome) for outcome in model.predictors}
        wanted = [*(name for own in names.values() for name in own), "familiar"]
        table = pd.concat(rows.each(columns=wanted), ignore_index=True).loc[used]
        predicted = pd.DataFrame({outcome: table[own[0]] for outcome, own in names.items()})
        tests = {name: _test(table[names[name]], y, study, model, name) for name, y in truths.items()}
        compared, notes = None, list[Note]()
        if has_comparison(study):
            labels = {outcome: f"predicted {shortened(outcome, 30)}" for outcome in names}
            compared, notes = compare_texts(predicted, study, labels, "prediction", options.seed)
    tables = {
        "descriptives": _descriptives(predicted, study, model),
        "distributions": _bins(predicted, model),
    }
    tables["rows"] = study.account(account.statuses)
    pairs = pd.DataFrame()
    if tests:
        tables["validation"] = pd.DataFrame([line for line, _ in tests.values()])
        pairs = pd.concat(pair for _, pair in tests.values())
        pairs = pairs.sample(min(len(pairs), MOST_ROWS_DESCRIBED), random_state=0)
    n_unfamiliar = int((~table["familiar"].astype(bool)).sum())
    summary = account.summary | {"n_unfamiliar": n_unfamiliar}
    own = partial(describe, model, account, pairs, n_unfamiliar, options.seed)
    return ScorePrediction(
        options=options,
        source=account.source,
        notes=(*account.notes, *notes),
        found={"text": [first, *others] if others else account.column, "keep_words": kept}
        | study.found
        | (model.encoder.settings if model.encoder else {}),
        masked=study.masked,
        components=(Component(tables, own, summary=summary), *([compared.component(1)] if compared else [])),
        rows=rows,
        model=model,
        account=account,
    )


def predict_batch(batch: pd.DataFrame, model: TextModel) -> Tables:
    """For a batch of a `PostStream`."""
    texts = batch.filter(regex=r"^text(_\d+)?$")
    cleaned = model.cleaned(texts.to_numpy(object))
    table = model.predict_cleaned(cleaned)
    table["familiar"] = model.is_familiar(table).astype("boolean").where(table["n_words"].notna())
    found = (Cleaned("", "", tuple({kind for one in row for kind in one.found})) for row in cleaned)
    return {ROWS: batch.drop(columns=[*texts, "typist"]).join(table), FOUND: found_table(found)}


def _truths(study: Study, model: TextModel) -> dict[str, pd.Series]:
    """By the model's outcomes. A model of one takes a column of any name."""
    own, truths = {name.casefold(): name for name in model.predictors}, {}
    for column, cells in study.outcomes.items():
        is_plain = len(own) == 1 and study.outcomes.shape[1] == 1
        if (name := next(iter(own.values())) if is_plain else own.get(str(column).casefold())) is None:
            raise SettingError(
                f"The model predicts {listed(model.predictors)}, and {option('label')} names {column}. Give "
                "the column the name of its outcome."
            )
        if values := two_values(model).get(name):
            codes = {value.casefold(): float(code) for code, value in enumerate(values)}
            numbers = cells.astype(object).map(lambda cell: str(cell).casefold()).map(codes)
        else:
            numbers = pd.to_numeric(cells.astype(object), errors="coerce")
        if len(strange := cells[numbers.isna()].dropna().unique()):
            raise DataError(
                f"The model predicts {name} as {listed(values, last='or') if values else 'a number'}, and "
                f"{column} holds {listed((shortened(str(one), 30) for one in strange), most=4)}. Code it as "
                f"in the training file, or leave out {option('label')}."
            )
        truths[name] = numbers.astype(float)
    return truths


def _test(
    predicted: pd.DataFrame, truth: pd.Series, study: Study, model: TextModel, name: str
) -> tuple[dict[str, object], pd.DataFrame]:
    """`predicted` has the prediction, and the ends of any interval."""
    y = truth[predicted.index].dropna()
    people, own = pd.factorize(study.table.loc[y.index, "person"])[0], predicted.loc[y.index].to_numpy().T
    if (count := len(np.unique(people))) < FEWEST_FOR_A_SCORE or y.nunique() < 2:
        raise DataError(
            f"A test needs {FEWEST_FOR_A_SCORE} people with a text, and {truth.name} must differ among "
            f"them. There are {counted(count, 'person', 'people')} with {counted(y.nunique(), 'value')}. "
            f"Leave out {option('label')}."
        )
    line: dict[str, object] = {"outcome": name, "method": UNION}
    rows = Rows(people, people, occasion_design(study, y.index))
    line |= scores_of(y.to_numpy(), HeldOut(own[0]), rows, len(own) == 1, with_bias=True)
    line["rmse_own_mean"] = y.std(ddof=0)
    line["rmse_training_mean"] = np.sqrt(((y - model.about["outcomes"][name]["mean"]) ** 2).mean())
    line |= {"coverage": y.between(*own[1:]).mean()} if len(own) > 1 else {}
    return line, pd.DataFrame({"outcome": name, "observed": y, "predicted": own[0]})


def _descriptives(predicted: pd.DataFrame, study: Study, model: TextModel) -> pd.DataFrame:
    """Of each person's mean."""
    means = predicted.groupby(study.table["person"]).mean()
    table = means.agg(["count", "mean", "std"]).T.set_axis(["n_people", "mean", "sd"], axis=1)
    trained = [model.about["outcomes"][name]["mean"] for name in predicted]
    return table.astype({"n_people": int}).assign(training_mean=trained).rename_axis("outcome").reset_index()


def _bins(predicted: pd.DataFrame, model: TextModel) -> pd.DataFrame:
    lines = []
    for name, predictor in model.predictors.items():
        ends = predictor.link.lowest, predictor.link.highest
        counts, edges = np.histogram(predicted[name].clip(*ends), _BINS, ends)
        lines += [(name, *each) for each in zip(edges[:-1], edges[1:], counts, strict=True)]
    return pd.DataFrame(lines, columns=["outcome", "from", "to", "texts"])
