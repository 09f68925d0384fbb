"""Compare the scores by group and occasion, and relate them to outcomes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from psyloom.corpus._count.counting import MEAN_WEIGHT
from psyloom.corpus.posts.writers import compare_texts, has_comparison
from psyloom.notes import Note
from psyloom.parallel.parts import MOST_ROWS_DESCRIBED, Parts
from psyloom.prose import shortened
from psyloom.readers.study.study import Study
from psyloom.readers.study.traits import PULLED_IN
from psyloom.report.associations import Related
from psyloom.report.comparisons import Compared
from psyloom.report.component import Component
from psyloom.report.plot.comparisons import MOST_PANELS
from psyloom.stats import relate_measures

_PLACE, _RANK = 2, 1  # their sections follow the coverage, and their findings precede it


def study_components(
    rows: Parts, categories: pd.DataFrame, used: pd.Index, study: Study, seed: int
) -> tuple[list[Component], list[Note]]:
    """`used` are the rows of the study's table that were scored. A category without matches is not tested."""
    has_outcomes = not study.outcomes.columns.empty
    if not has_outcomes and not has_comparison(study):
        return [], []
    if not (labels := _labels(categories[categories["n_texts"] > 0])):
        return [], [
            Note("nothing_to_test", "No word matched, so nothing was compared or related.", "warning")
        ]
    scores, notes = _scores(rows, list(labels), used, study, seed)
    compared, on_comparison = compare_texts(scores, study, labels, "score", seed)
    components, families = [], 0
    if compared:
        families = compared.families
        compared, on_figures = _fitted_to_the_page(replace(compared, other_families=int(has_outcomes)))
        components.append(compared.component(_PLACE, rank=_RANK))
        notes += on_figures
    if has_outcomes:
        components.append(_related(scores, labels, study, families + 1))
    return components, notes + [
        note for note in on_comparison if not (has_outcomes and note.code == "unused_covariates")
    ]


def _labels(categories: pd.DataFrame) -> dict[str, str]:
    labels = {}
    for category, kind in zip(categories["category"], categories["kind"], strict=True):
        score = {"words": "rate of", "weights": "weighted rate of", "model": "score for"}[kind]
        labels[category] = f"the {score} {shortened(category, 40)}"
        if kind == "weights":
            labels[MEAN_WEIGHT.format(category)] = f"the mean weight of {shortened(category, 40)}"
    return labels


def _scores(
    rows: Parts, names: list[str], used: pd.Index, study: Study, seed: int
) -> tuple[pd.DataFrame, list[Note]]:
    """Under their index in the study's table."""
    people, notes = study.table.loc[used, "person"], []
    if people.nunique() > MOST_ROWS_DESCRIBED:
        used = used[
            people.isin(np.random.default_rng(seed).choice(people.unique(), MOST_ROWS_DESCRIBED, False))
        ]
        notes.append(Note("sampled_people", f"The tests rest on a random {MOST_ROWS_DESCRIBED:,} people."))
    pieces, start = [], 0
    for part in rows.each(columns=names):
        own = used[slice(*used.searchsorted([start, start + len(part)]))]
        pieces.append(part.iloc[own - start].set_axis(own))
        start += len(part)
    return pd.concat(pieces), notes


def _fitted_to_the_page(compared: Compared) -> tuple[Compared, list[Note]]:
    """The figures draw the first labels only."""
    if len(labels := compared.labels) <= MOST_PANELS:
        return compared, []
    tests = pd.concat([compared.comparison.groups, compared.comparison.changes])
    drawn = set(tests.groupby("measure")["p"].min().reindex(labels).fillna(1).nsmallest(MOST_PANELS).index)
    text = (
        f"The figures of groups and occasions show the {MOST_PANELS} scores with the smallest p-values. The "
        f"tables have all {len(labels):,}."
    )
    ordered = {name: labels[name] for name in sorted(labels, key=lambda name: name not in drawn)}
    return replace(compared, labels=ordered), [Note("some_scores_drawn", text)]


def _related(scores: pd.DataFrame, labels: dict[str, str], study: Study, families: int) -> Component:
    outcomes, who, covariates = (
        table.loc[scores.index] for table in (study.outcomes, study.table, study.covariates)
    )
    # Categories overlap and hold one another, so a model of all together would say little.
    found = relate_measures(scores, outcomes, who, covariates, together=[])
    people = who["person"]
    related = Related(found, labels, outcomes[~people.duplicated()], not people.is_unique, families)
    doubts = [note for note in study.notes if note.code == PULLED_IN]
    component = related.component("outcomes", _PLACE, _RANK, doubts=doubts)
    return replace(component, tables={"outcomes": component.tables["outcomes"]}, notes=())
