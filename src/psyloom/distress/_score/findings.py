"""What a report on scores says first."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from psyloom.distress._score.result import DistressScores
from psyloom.distress.builtin.model import QUESTIONNAIRES, built_in_scorer
from psyloom.distress.scorer import (
    BORDERLINE,
    NOT_ENGLISH,
    NOT_SHOWN,
    ON_SCALE,
    RANKING_ONLY,
    REASONS,
    SCORED,
    Scale,
)
from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, percent, signed
from psyloom.report.comparisons import Compared
from psyloom.stats import ALPHA

_AS_ONE = "depression with anxiety"


def findings(result: DistressScores) -> Iterator[Note]:
    n_scored = result.summary["n_scored"]
    yield Note("rows_scored", about_rows(result), "info" if n_scored else "warning")
    if result.n_marked:
        yield Note("risk_language", _about_risk(result), "warning")
    if not n_scored:
        return
    yield from _weak_models(result)
    yield from _calibrations(result)
    if result.compared:
        yield from (_as_one(result, result.compared) if result.is_built_in else result.compared).findings
    yield from _levels(result)
    if result.circumplex is not None:
        yield _about_circumplex(result, result.circumplex)
    yield Note(
        "not_a_diagnosis",
        "These scores are for research on groups. They are not a diagnosis of anyone, and psyloom is no "
        "screening tool.",
    )


def about_rows(result: DistressScores) -> str:
    total, others = result.parts.n_rows, result.statuses.drop(SCORED, errors="ignore")
    text = f"Scored: {result.summary['n_scored']:,} of {counted(total, result.study.unit)}."
    reasons = listed(f"{count:,} {REASONS[status]}" for status, count in others.items())
    if others.empty:
        return text
    return f"{text} No score was given to {percent(others.sum() / total)}: {reasons}."


def _about_risk(result: DistressScores) -> str:
    foreign = ", and nearly all that is not in English" * (NOT_ENGLISH in result.statuses)
    return (
        f"{counted(result.n_marked, result.study.unit)} may speak of wanting to die or of self-harm. A "
        "person should read what is marked in the column risk_language of tables/scores.csv. This is no "
        f"screening tool: it marks harmless text, and it misses some real risk{foreign}. The count is no "
        "estimate of how many people are at risk."
    )


def _as_one(result: DistressScores, compared: Compared) -> Compared:
    """Depression and anxiety are one piece of evidence. Each contrast is told by the clearer of the two,
    whose p-value is adjusted for both.
    """
    pair = {scale.name: scale for scale in result.scorer.scales if scale.subject in QUESTIONNAIRES}

    def clearer(tests: pd.DataFrame) -> pd.DataFrame:
        keys = list(tests.filter(regex="^(group_|occasion_|adjusted_for)"))
        both = tests[tests["measure"].isin(pair)].sort_values("p", kind="stable")
        return tests.drop(both.index[both.duplicated(keys)])

    labels = {name: f"{_AS_ONE} (by the column {name})" for name in pair}
    tests = compared.comparison
    kept = tests._replace(groups=clearer(tests.groups), changes=clearer(tests.changes))
    return replace(compared, comparison=kept, labels={**compared.labels, **labels})


def _weak_models(result: DistressScores) -> Iterator[Note]:
    trained = result.scorer.about.get("labels", {})
    if weak := listed(
        label for label, fit in trained.items() if fit.get("verdict") in (BORDERLINE, NOT_SHOWN)
    ):
        text = f"In its training, the model was not clearly better than chance for {weak}."
        yield Note("weak_model", f"{text} What follows may say nothing about that.", "warning")


def _calibrations(result: DistressScores) -> Iterator[Note]:
    if not len(table := result.calibration):
        return
    fits = {
        line.Index: f"r = {coefficient(line.r)} [{coefficient(line.low)}, {coefficient(line.high)}] with the "
        f"{QUESTIONNAIRES[line.score][0]} in {line.n:,} people"
        if pd.notna(line.r)
        else f"no variation in the {QUESTIONNAIRES[line.score][0]} or its score"
        for line in table.itertuples()
    }
    if len(failed := table[~table["used"]]):
        yield Note(
            "calibration_failed",
            f"There are no points for {listed(failed['score'])}, since the scores do not clearly follow your "
            f"totals: {listed(fits[at] for at in failed.index)}. They may not rank your people either.",
            "warning",
        )
    if len(used := table[table["used"]]):
        yield Note(
            "calibrated",
            f"The scores follow your totals: {listed(fits[at] for at in used.index)}. Nine in ten held-out "
            f"totals were within {listed(f'{margin:.1f}' for margin in used['margin'])} points.",
        )


def _levels(result: DistressScores) -> Iterator[Note]:
    """A level is given only for the rows that are on the scale, and never for standard scores."""
    scales, n_scored = {scale.name: scale for scale in result.scorer.scales}, result.summary["n_scored"]
    means = {line.score: _mean(scales[line.score], line, result) for line in result.levels.itertuples()}
    if both := [means.pop(name) for name in QUESTIONNAIRES if result.is_built_in and name in means]:
        grounds = (
            "That is the mean of the predicted points, which were calibrated on the rows with your totals."
            if len(result.calibration)
            else "This holds only if your prompts were the training study's, and it is drawn toward that "
            "distressed sample."
        )
        subject = (
            _AS_ONE
            if len(both) > 1
            else next(name for name in QUESTIONNAIRES if name in set(result.levels["score"]))
        )
        yield Note("mean_score", f"{subject.capitalize()}, {'; '.join(both)}. {grounds} {_alike()}")
    for name, text in means.items():
        yield (
            Note("mean_stress", f"{name.capitalize()}, {text}.")
            if result.is_built_in
            else Note("mean_score", f"Predicted {name}, {text}.")
        )
    has_points = not all(scale.is_standard or scale.is_probability for scale in scales.values())
    subjects = {"use": _AS_ONE if result.is_built_in else "every score", "stress_use": "stress"}
    unlike = listed(
        f"{counts[RANKING_ONLY]:,} ({percent(counts[RANKING_ONLY] / n_scored)}) for {subjects[column]}"
        for column, counts in result.uses.items()
        if RANKING_ONLY in counts and (has_points or column != "use")
    )
    text = f"Rows unlike those that set the scale are fit for ranking only, and have no level: {unlike}."
    if not has_points:
        yield Note(
            "ranking_only",
            "depression_z and anxiety_z rank rows that answer the same prompt, and say nothing of anyone's "
            f"level. {_alike()} For points, give some measured totals with {option('calibrate')}, or state "
            f"with {option('points')} that your prompts were the training study's."
            + f" {text}"
            * bool(unlike),
        )
    elif unlike:
        yield Note("ranking_only", text, "warning")


def _alike() -> str:
    lowest = min(built_in_scorer().about["accuracy"]["r_between"])
    return (
        f"The two scores correlate {coefficient(lowest)} or more in the training sample, so read them as one."
    )


def _mean(scale: Scale, line: Any, result: DistressScores) -> str:
    unit = scale.unit if result.is_built_in else "its own units"
    text = f"{'as the' if scale.is_probability else 'in'} {unit}"
    if RANKING_ONLY in result.uses[scale.use]:
        text += f", in the {counted(result.uses[scale.use][ON_SCALE], result.study.unit)} on the scale"
    text += f": mean {scale.written(line.mean)}"
    if line.n > 1:  # predictions vary less than people do, so their SD would mislead
        text += f" [{scale.written(line.low)}, {scale.written(line.high)}]"
    if scale.name in set(result.calibration["score"]):
        return text
    return f"{text}, against {scale.written(scale.training_mean)} in the training sample"


def _about_circumplex(result: DistressScores, table: pd.DataFrame) -> Note:
    clear = table[table["p_adjusted"] < ALPHA].sort_values("p", kind="stable")
    if clear.empty:
        text = "High and low scorers' words do not differ significantly in valence or arousal."
        return Note("circumplex_alike", text)
    subjects = {
        scale.name: _AS_ONE if result.is_built_in and scale.subject in QUESTIONNAIRES else scale.name
        for scale in result.scorer.scales
    }
    told = clear.assign(score=clear["score"].map(subjects)).drop_duplicates(["score", "dimension"])
    described = listed(
        f"{'higher' if line.d > 0 else 'lower'} {line.dimension} for {line.score} (d = {signed(line.d)} "
        f"[{signed(line.d_low)}, {signed(line.d_high)}])"
        for line in told.itertuples()
    )
    return Note(
        "circumplex",
        "Scores and ratings come from the same words, so this checks only their consistency: against low "
        f"scorers, high scorers' words have {described}.",
    )
