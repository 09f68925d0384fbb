"""The chosen form in each group of the held-out people."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from psyloom.doors import command
from psyloom.notes import Note
from psyloom.prose import interval, listed
from psyloom.psychometrics.sample.screening import FEWEST_ANSWERS
from psyloom.questionnaire._shorten.findings import RELIABLE
from psyloom.questionnaire._shorten.quality import Items, Judge
from psyloom.questionnaire._shorten.views import quality_view
from psyloom.questionnaire.presentation import GROUPS, Rank, absent
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Section
from psyloom.report.references import Citations


def groups_component(judge: Judge, form: Items, who: pd.DataFrame) -> Component:
    """`who` is the whole study's table, with the groups that are in use."""
    if "group" not in who:
        return absent()[1]
    held, parts, small = judge.people, [], []
    for group in who["group"].cat.categories:
        is_in = (held.study.table["group"] == group).to_numpy()
        if (is_in & held.is_fitted).sum() < FEWEST_ANSWERS:
            small.append(group)
        else:
            own = Judge(
                held.without(~is_in, "in another group"), judge.subscales, judge.meaning, judge.min_answered
            )
            parts.append(own.beside_full(form).assign(group=str(group)))
    which = f"the group{'s' * (len(small) > 1)} {listed(small)}"
    text = f"The form was not checked in {which}, since that needs {FEWEST_ANSWERS} held-out people."
    notes = [Note("small_groups", text, "warning")] * bool(small)
    if not parts:
        return absent(*notes)[1]
    table = pd.concat(parts, ignore_index=True)
    table = table[["group", *table.columns.drop(["group", "breadth", "breadth_at_random"])]]
    describe = partial(
        _describe, held.study.columns["group"], judge.subscales.labels, judge.subscales.headings
    )
    return Component({"short_form_groups": table}, describe, notes)


def _describe(
    column: str, labels: Mapping[str, str], headings: Mapping[str, str], tables: Tables, cite: Citations
) -> list[Chapter]:
    table, findings = tables["short_form_groups"], []
    if table["omega"].notna().any():
        row = table.loc[table["omega"].idxmin()]
        text = (
            f"Within the held-out groups of {column}, the short form's lowest omega was "
            f"{interval(*row[['omega', 'omega_low', 'omega_high']], named=True)}, for "
            f"{labels[row['factor']]} in the group {row['group']} (n = {row['n']:,}). Measurement invariance "
            "was not tested."
        )
        findings.append(
            Note("short_form_groups", text, "warning" if round(row["omega"], 2) < RELIABLE else "info")
        )
    section = Section(
        "Groups",
        [f"{command('confirm')} tests whether the short form measures the same in each group."],
        tables=[quality_view("The short form in each held-out group", "short_form_groups", table, headings)],
    )
    methods = f"The short form was also checked in each held-out group of {column}."
    return [Chapter(findings, [section], [methods], GROUPS, Rank.NETWORKS)]
