"""Test the model's invariance across the study's groups, and across its occasions."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from psyloom.errors import DataError, FitError
from psyloom.notes import Note
from psyloom.progress import Progress
from psyloom.prose import counted, listed
from psyloom.psychometrics import CFA, Invariance, measurement_invariance
from psyloom.psychometrics.sem.constraints import measurement_part
from psyloom.psychometrics.sem.syntax import observed_in
from psyloom.questionnaire.confirmatory.models import Specification
from psyloom.questionnaire.invariance.findings import Across
from psyloom.questionnaire.invariance.report import describe
from psyloom.readers import Survey
from psyloom.report.component import Component, Tables

FEWEST_PEOPLE = 50
MOST_OCCASIONS, MOST_REPEATED_ITEMS = 6, 130


def analyse_invariance(
    survey: Survey, who: pd.DataFrame, specification: Specification, declared: CFA, progress: Progress
) -> list[Across]:
    """`who` is the study's table, with only the groups that may be compared."""
    answers, found = specification.answers(survey), []
    statements = measurement_part(specification.statements)
    items = observed_in(statements)
    options: dict[str, Any] = {
        "estimator": declared.estimator,
        "listwise": declared.prepared.samples.is_listwise,
    }
    usable = who[
        answers[items].notna().all(axis=1) if options["listwise"] else answers[items].notna().any(axis=1)
    ]
    for role, rows, notes in _designs(survey, usable, len(items)):
        across = Across(role, survey.study.columns[role], None, tuple(notes))
        if rows is not None:
            progress(f"Testing invariance across {role}s", 0, 0)
            people = rows["person"] if role == "occasion" else None
            try:
                result = measurement_invariance(
                    answers.loc[rows.index], statements, rows[role], people=people, **options
                )
                own = (_after_reversing(note) if specification.flipped else note for note in result.notes)
                across = replace(across, result=_as_scored(result, specification), notes=(*notes, *own))
            except (DataError, FitError) as problem:
                across = replace(across, problem=str(problem), notes=())
        else:
            across = replace(across, problem=notes[-1], notes=())
        found.append(across)
    return found


def _after_reversing(note: Note) -> Note:
    if note.code != "categories_merged":
        return note
    return Note(
        note.code, f"{note} For a reverse-scored item, these are the codes after reversing.", note.level
    )


def _as_scored(result: Invariance, specification: Specification) -> Invariance:
    """An item's points are those of its answers as given, and a bias is that of a score as it is reported."""
    items, means = result.items, result.means
    points = items["points"].mask(items["item"].isin(specification.flipped), -items["points"])
    ways = {factor: -1.0 if factor in specification.turned else 1.0 for factor in specification.scales}
    bias = means["score_bias"] * means["factor"].map(ways).astype(float)
    return replace(result, items=items.assign(points=points), means=means.assign(score_bias=bias))


def _designs(
    survey: Survey, who: pd.DataFrame, items: int
) -> Iterator[tuple[str, pd.DataFrame | None, list[Note]]]:
    """The rows for each comparison. Where there are none, the last note says why."""
    if "group" in who:
        rows = who[survey.is_fitted[who.index]].dropna(subset="group")
        yield "group", *_large_enough(rows, "group", max(FEWEST_PEOPLE, items + 1))
    if "occasion" in who and who["person"].duplicated().any():
        rows = who.dropna(subset="occasion")
        repeats = rows.duplicated(["person", "occasion"])
        text = (
            "Of several rows that a person has on one occasion, the first was used. That leaves out "
            f"{counted(int(repeats.sum()), 'row')}."
        )
        kept, notes = _large_enough(rows[~repeats], "occasion", max(FEWEST_PEOPLE, items + 1))
        notes = [Note("repeats_within_occasion", text, "warning")] * bool(repeats.any()) + notes
        yield ("occasion", None, notes) if kept is None else ("occasion", *_few_enough(kept, items, notes))


def _large_enough(rows: pd.DataFrame, role: str, fewest: int) -> tuple[pd.DataFrame | None, list[Note]]:
    sizes = rows[role].value_counts(sort=False).loc[lambda counts: counts > 0]
    small = listed(f"“{label}” (n = {size:,})" for label, size in sizes[sizes < fewest].items())
    if (sizes >= fewest).sum() < 2:
        return None, [
            Note(
                "too_few_people",
                f"It needs two {role}s of at least {fewest} people{f', unlike {small}' * bool(small)}.",
            )
        ]
    text = f"The test of invariance needed {fewest} people in each {role}, and so left out {small}."
    return rows[rows[role].isin(sizes.index[sizes >= fewest])], [
        Note(f"small_{role}s_left_out", text, "warning")
    ] * bool(small)


def _few_enough(rows: pd.DataFrame, items: int, notes: list[Note]) -> tuple[pd.DataFrame | None, list[Note]]:
    """Every item counts once on each occasion, and one model holds them all."""
    came = pd.crosstab(rows["person"], rows["occasion"])
    joint, labels = came.T @ came, list(came.columns[came.any()])
    most = min(MOST_OCCASIONS, MOST_REPEATED_ITEMS // items, (rows["person"].nunique() - 1) // items)
    if most < 2:
        text = (
            f"On two occasions the model has {2 * items} items. It needs more people than that, and can "
            f"have at most {MOST_REPEATED_ITEMS}."
        )
        return None, [Note("too_many_items", text)]
    kept: list[str] = []
    for label in sorted(labels, key=lambda one: -joint.at[one, one]):
        if len(kept) < most and (joint.loc[label, kept] >= FEWEST_PEOPLE).all():
            kept.append(label)
    if len(kept) < 2:
        return None, [
            Note("too_few_people", f"It needs {FEWEST_PEOPLE} people who answered on two occasions.")
        ]
    text = (
        f"One model can hold {most} occasions of these items, and each two need {FEWEST_PEOPLE} people in "
        f"common. Of the {len(labels)}, the best attended were used: "
        f"{listed(label for label in labels if label in kept)}."
    )
    return rows[rows["occasion"].isin(kept)], notes + [Note("occasions_left_out", text, "warning")] * (
        len(kept) < len(labels)
    )


def invariance_component(
    tests: list[Across], survey: Survey, specification: Specification, model: Tables, families: int
) -> Component:
    """`model` has the declared model's tables, and `families` counts the report's kinds of test."""
    tests = [replace(one, fits_poorly=model["fit"].at[0, "verdict"] == "poor") for one in tests]
    results, tables = {one.role: one.result for one in tests if one.result}, {}
    if results:
        for name, part in (
            ("invariance", "steps"),
            ("group_fit", "alone"),
            ("invariance_items", "items"),
            ("latent_means", "means"),
        ):
            tables[name] = pd.concat(
                [getattr(one, part).assign(across=role) for role, one in results.items()], ignore_index=True
            )
        steps = (one.parameters.assign(across=role) for role, one in results.items())
        tables["parameters"] = pd.concat([model["parameters"].assign(across=""), *steps], ignore_index=True)
        tables["invariance_items"]["text"] = tables["invariance_items"]["item"].map(survey.items["text"])
        tables["group_scores"] = pd.concat(
            [_scores(survey, specification, role) for role in results], ignore_index=True
        )
    notes = [note for one in tests for note in one.notes]
    if results and len(measurement_part(specification.statements)) < len(specification.statements):
        text = (
            "Invariance was tested on the items' own factors, which were left to correlate, without higher "
            "factors or regressions."
        )
        notes.append(Note("measurement_part", text))
    return Component(tables, partial(describe, tests, specification, families), notes)


def _scores(survey: Survey, specification: Specification, role: str) -> pd.DataFrame:
    who = (
        survey.study.table[survey.is_fitted]
        if role == "group"
        else survey.study.table.drop_duplicates(["person", "occasion"])
    )
    parts = [
        scale.scores[who.index]
        .groupby(who[role].rename("group"), observed=True)
        .agg(n="count", mean="mean", sd="std")
        .assign(factor=factor, score=scale.key)
        for factor, scale in specification.scales.items()
    ]
    table = pd.concat(parts).reset_index().astype({"group": "str"}).assign(across=role)
    return table.loc[table["n"] >= FEWEST_PEOPLE, ["factor", "score", "group", "n", "mean", "sd", "across"]]
