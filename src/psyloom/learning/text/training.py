"""Cross-validate each family of features and their union, and fit the union to all rows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from psyloom.arrays import Vectors
from psyloom.language.dictionaries import Dictionary
from psyloom.language.encoders import Encoder
from psyloom.learning.text.accuracy import HeldOut, Rows, accuracy_by_group, accuracy_table, gain_of
from psyloom.learning.text.calibration import Link, Margins
from psyloom.learning.text.features import FAMILIES, FeatureMap, Reading
from psyloom.learning.text.methods import BOTH, COVARIATES, FULL, LENGTH, MEAN, UNION
from psyloom.learning.text.model import Blocks, Predictor, TextModel, blocks_of, familiarity, gaps_of
from psyloom.learning.text.nesting import (
    Folds,
    Tuned,
    stacking_weights,
    stratified_folds,
    training_rows,
    tune,
)
from psyloom.learning.text.ridge import Design
from psyloom.learning.text.sample import Sample, occasion_design
from psyloom.options import BaseOptions
from psyloom.parallel import ordered_map
from psyloom.readers.study.study import leading_columns
from psyloom.stats import holm
from psyloom.stats.contrasts import varying
from psyloom.stats.significance import ALPHA

_BASELINE_WEIGHT = 3.0  # beside the language, so that the penalty takes little from the covariates
_SMALLEST_GAIN = 0.005  # in R squared. Less would be printed as .00

Recipe = tuple[tuple[tuple[int, str], float], ...]  # blocks by their keys, each with its weight


class Training(NamedTuple):
    model: TextModel
    validation: pd.DataFrame  # for each outcome and method
    gains: pd.DataFrame  # for each outcome, what the language adds to the baseline
    predictions: pd.DataFrame  # held out, for each outcome and row
    groups: pd.DataFrame | None


def read_texts(
    sample: Sample, dictionary: Dictionary | None, encoder: Encoder | None, options: BaseOptions
) -> list[Reading]:
    code, run = sample.language.code, options.pick("jobs", "progress")
    return [Reading.of(texts.tolist(), code, dictionary, encoder, **run) for _, texts in sample.texts.items()]


def train(
    sample: Sample,
    readings: Sequence[Reading],
    dictionary: Dictionary | None,
    encoder: Encoder | None,
    options: BaseOptions,
) -> Training:
    code, seed = sample.language.code, options.seed
    with threadpool_limits(limits=1):  # sums are then rounded alike on any number of cores
        maps = [FeatureMap.fit(one, sample.units, sample.shown, code, encoder, seed) for one in readings]
        blocks = {**blocks_of(maps, readings), **_baselines(sample)}
        methods, gaps = _methods(blocks, len(maps)), gaps_of(readings)
        recipes = list(dict.fromkeys(recipe for own in methods.values() for recipe in own))
        outcomes = {str(name): y.to_numpy() for name, y in sample.outcomes.items()}
        folds = {name: stratified_folds(y, sample.units, seed) for name, y in outcomes.items()}
        trials = [(name, recipe) for name in outcomes for recipe in recipes]
        fits = ordered_map(
            lambda trial: tune(_design(trial[1], blocks), outcomes[trial[0]], folds[trial[0]]),
            trials,
            step="Cross-validating",
            **options.pick("jobs", "progress"),
        )
        tuned, predictors, tables = dict(zip(trials, fits, strict=True)), {}, {}
        for name, y in outcomes.items():
            own = {method: [tuned[name, recipe] for recipe in methods[method]] for method in methods}
            is_logistic = name in sample.values
            held_out = {method: _held_out(own[method], y, folds[name], is_logistic) for method in methods}
            union = dict(zip(methods[UNION], own[UNION], strict=True))
            predictors[name] = _predictor(union, blocks, y, held_out[UNION].predicted, gaps, is_logistic)
            tables[name] = _tables(sample, y, folds[name], held_out, gaps, predictors[name])
    validation, gains, predictions, groups = (
        pd.concat(parts, keys=list(tables), names=["outcome"]).reset_index(level=0).reset_index(drop=True)
        for parts in zip(*tables.values(), strict=True)
    )
    gains["p_adjusted"] = holm(gains["p"])
    gains["is_clear"] = (gains["added"] >= _SMALLEST_GAIN) & (gains["p_adjusted"] < ALPHA)
    about = _about(sample, validation, gains, *familiarity(maps, readings))
    identity, columns = encoder.identity if encoder else None, tuple(sample.texts)
    model = TextModel(columns, code, identity, about, maps, dictionary, predictors)
    leading = [name for name in ("id", "row", "occasion", "group") if name in predictions]
    predictions = predictions[[*leading, *predictions.columns.difference(leading, sort=False)]]
    return Training(model, validation, gains, predictions, groups if len(groups) else None)


def _baselines(sample: Sample) -> Blocks:
    """Under the place -1, each as a line, and with curves."""
    choices = {LENGTH: {"covariates": False}, COVARIATES: {"length": False}, BOTH: {}}
    blocks = {}
    for name, choice in choices.items() if sample.covariates.size else [(LENGTH, {})]:
        for is_curved in (False, True):
            if (columns := varying(sample.baseline(curved=is_curved, **choice))).size:
                scaled = (columns - columns.mean(axis=0)) / columns.std(axis=0) / np.sqrt(columns.shape[1])
                blocks[-1, f"{name}{' curved' * is_curved}"] = scaled.astype(np.float32)
    return blocks


def _methods(blocks: Blocks, n_columns: int) -> dict[str, list[Recipe]]:
    """Each method is a stack of ridge regressions."""

    def of_language(places: Sequence[int], families: Sequence[str]) -> Recipe:
        keys = [(place, family) for place in places for family in families if (place, family) in blocks]
        total = sum(FAMILIES[family] for _, family in keys)
        return tuple((key, FAMILIES[key[1]] / total) for key in keys)

    def of_baseline(name: str) -> list[Recipe]:
        return [((key, 1.0),) for key in ((-1, name), (-1, f"{name} curved")) if key in blocks]

    places, families = range(n_columns), list(FAMILIES)
    methods = {MEAN: [], LENGTH: of_baseline(LENGTH)}
    if has_covariates := (-1, COVARIATES) in blocks:
        methods |= {name: of_baseline(name) for name in (COVARIATES, BOTH)}
    alone = {family: recipe for family in families if (recipe := of_language(places, [family]))}
    methods |= {family: [recipe] for family, recipe in alone.items() if family != LENGTH}
    together = of_language(places, families)
    by_column = [of_language([place], families) for place in places]
    methods[UNION] = [recipe for recipe in dict.fromkeys([together, *by_column, *alone.values()]) if recipe]
    if has_covariates:
        beside = (*together, ((-1, BOTH), _BASELINE_WEIGHT))
        methods[FULL] = [beside, *methods[BOTH], *methods[UNION]]
    return methods


def _design(recipe: Recipe, blocks: Blocks) -> Design:
    return Design([blocks[key] for key, _ in recipe], [weight for _, weight in recipe])


def _held_out(fits: Sequence[Tuned], y: Vectors, folds: Folds, is_logistic: bool) -> HeldOut:
    predicted, inner = np.full(len(y), np.nan), []
    for fold, train in enumerate(training_rows(folds)):
        own = np.reshape([fit.nested[fold] for fit in fits], (len(fits), len(y)))
        raw = (stacking_weights(own[:, train], y[train]) if len(fits) > 1 else np.ones(len(fits))) @ own
        predicted[folds == fold] = Link.fit(raw[train], y[train], is_logistic)(raw[folds == fold])
        inner.append(np.where(train, raw, np.nan))
    # By the jackknife, the part of the predictions that other training data would change.
    varied = np.array(inner)[:, folds >= 0]
    noise = (len(inner) - 2) * np.nanvar(varied, axis=0).mean()
    return HeldOut(predicted, min(noise / max(np.nanvar(varied), 1e-300), 1))


def _predictor(
    union: Mapping[Recipe, Tuned],
    blocks: Blocks,
    y: Vectors,
    held_out: Vectors,
    gaps: Vectors,
    is_logistic: bool,
) -> Predictor:
    known = ~np.isnan(y)
    own = np.array([fit.held_out[known] for fit in union.values()])
    weights, coefficients = stacking_weights(own, y[known]), dict[tuple[int, str], Any]()
    for (recipe, fit), weight in zip(union.items(), weights, strict=True):
        parts = _design(recipe, blocks).coefficients(weight * fit.duals)
        for (key, _), part in zip(recipe, parts, strict=True):
            coefficients[key] = coefficients.get(key, 0) + part
    margins = None if is_logistic else Margins.fit(held_out[known], gaps[known], y[known])
    uncentred = Predictor(coefficients, 0.0, Link.fit(weights @ own, y[known], is_logistic), margins)
    return uncentred._replace(offset=-float(uncentred.raw(blocks)[known].mean()))


def _tables(
    sample: Sample,
    y: Vectors,
    folds: Folds,
    held_out: Mapping[str, HeldOut],
    gaps: Vectors,
    predictor: Predictor,
) -> tuple[pd.DataFrame, ...]:
    known, predicted = folds >= 0, held_out[UNION].predicted
    ends = np.full((2, len(y)), np.nan)
    for train in training_rows(folds) if predictor.margins else ():
        test, link = known & ~train, Link.fit(y[train], y[train], False)
        ends[:, test] = Margins.fit(predicted[train], gaps[train], y[train])(
            predicted[test], gaps[test], link
        )
    rows = leading_columns(sample.who).assign(fold=folds + 1, observed=y, predicted=predicted)
    rows = rows.assign(low=ends[0], high=ends[1])[known]
    own = {method: one._replace(predicted=one.predicted[known]) for method, one in held_out.items()}
    whose = Rows(sample.units, sample.people, occasion_design(sample.study, sample.texts.index)).only(known)
    is_logistic = predictor.margins is None
    validation = accuracy_table(y[known], own, whose, is_logistic)
    if not is_logistic:
        coverage = rows["observed"].between(rows["low"], rows["high"]).mean()
        validation["coverage"] = np.where(validation["method"] == UNION, coverage, np.nan)
    baseline, full = (BOTH, FULL) if FULL in own else (LENGTH, UNION)
    errors = validation.set_index("method")["rmse"]
    if errors[baseline] >= errors[MEAN]:  # the language gets no credit for mending an overfitted baseline
        baseline = MEAN
    gain = gain_of(y[known], own[MEAN].predicted, own[baseline].predicted, own[full].predicted, whose.units)
    groups = accuracy_by_group(rows, own[UNION].noise, whose)
    return validation, pd.DataFrame([{"baseline": baseline} | gain]), rows, groups


def _about(
    sample: Sample, validation: pd.DataFrame, gains: pd.DataFrame, lengths: Vectors, known_words: Vectors
) -> dict[str, Any]:
    union = validation[validation["method"] == UNION].set_index("outcome")
    scores = union[["n_texts", "n_people", "r", "r_low", "r_high", "rmse"]].to_dict("index")
    outcomes = {
        gain.outcome: scores[gain.outcome]
        | {
            "values": sample.values.get(gain.outcome),
            "mean": sample.outcomes[gain.outcome].mean(),
            "beats_baseline": bool(gain.is_clear),
        }
        for gain in gains.itertuples()
    }
    return {
        "outcomes": outcomes,
        "adjusted_for": sample.adjusted_for,
        "keep_words": list(sample.shown.privacy.keep),
        "n_words": np.quantile(lengths, [0.025, 0.975], method="nearest").tolist(),
        "known_words": float(known_words.mean()),
    }
