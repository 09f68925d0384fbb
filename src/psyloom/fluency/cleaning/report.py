"""What the report says about cleaning."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from psyloom.doors import option
from psyloom.fluency.cleaning.categories import Category
from psyloom.fluency.cleaning.letters import INFLECTION, NAME, NON_WORD, NUMBER, OTHER_LETTER, PLURALS
from psyloom.fluency.cleaning.withholding import Withholding, shown_rows
from psyloom.fluency.options import Options
from psyloom.fluency.scope import place_of, task_in_words
from psyloom.language.rules import get_language
from psyloom.notes import Note
from psyloom.privacy import FEWEST_PEOPLE
from psyloom.prose import counted, listed, shortened
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, Section, number, view
from psyloom.report.references import Citations, software


def describe(
    categories: Mapping[str, Category],
    withholdings: Mapping[str, Withholding],
    options: Options,
    tables: Tables,
    cite: Citations,
) -> list[Chapter]:
    return [
        Chapter(methods=[_methods(categories, options, cite)], place=-1),
        *(Chapter([note], place=place_of(note)) for note in _about_rule_breaks(categories, tables)),
        Chapter(sections=[_section(tables, withholdings)], place=float("inf")),
    ]


def _about_rule_breaks(categories: Mapping[str, Category], tables: Tables) -> list[Note]:
    if (breaks := tables.get("rule_breaks")) is None:
        return []
    tasks = [name for name, category in categories.items() if category.letter]
    names = listed(map(task_in_words, tasks))
    responses = counted(int(tables["words"]["category"].isin(tasks).sum()), "response")
    if breaks.empty:
        return [Note("no_rule_breaks", f"Of {responses} in {names}, none broke a rule of the task.")]
    kinds = listed(
        f"{PLURALS[str(rule)]} ({count:,})" for rule, count in breaks["rule"].value_counts().items()
    )
    text = (
        f"Of {responses} in {names}, {len(breaks):,} broke a rule and did not count as correct: "
        f"{kinds}. tables/rule_breaks.csv lists them."
    )
    return [Note("rule_breaks", text)]


def _methods(categories: Mapping[str, Category], options: Options, cite: Citations) -> str:
    text = software(options.seed)
    if options.clean and not all(category.letter for category in categories.values()):
        text += (
            " Letter case, plurals, compounds and synonyms were made uniform, and fillers were "
            "removed. An entry that was no dictionary word was corrected if one word of the category was "
            "clearly nearest."
        )
    if tasks := [category for category in categories.values() if category.letter]:
        language = tasks[0].language
        rules = [OTHER_LETTER, *[NAME] * (not get_language(language).capitalises_nouns), NON_WORD, NUMBER]
        kinds = [PLURALS[rule] for rule in rules]
        kinds += {"en": [PLURALS[INFLECTION]], "it": ["plurals of an earlier word"]}.get(language, [])
        text += (
            f" In {listed(task_in_words(task.name) for task in tasks)}, no spelling was corrected. Rule "
            f"breaks were scored as intrusions: {listed(kinds)}."
        )
    if options.corrections is not None:
        text += " The authors' own table of corrections took precedence."
    for name, category in categories.items():
        if category.members:
            source = "the authors' own list" if category.is_closed else category.source
            source += f" ({cite('miller1995')})" if source.endswith("WordNet") else ""
            text += f" Intrusions in {name} were judged by {source}."
        if category.scheme:
            scheme = "the authors' scheme" if category.has_own_scheme else "psyloom's LLM-generated scheme"
            text += (
                f" Static and fluid clusters and switches ({cite('troyer1997')}) were scored as in SNAFU "
                f"({cite('zemla2020')}), with {scheme}."
            )
    return text


def _section(tables: Tables, withholdings: Mapping[str, Withholding]) -> Section:
    corrections, shown = tables["corrections"], shown_rows(tables["corrections"], withholdings)
    totals = corrections.groupby("change")["count"].sum().sort_values(ascending=False)
    done = listed((f"{kind} {count:,}" for kind, count in totals.items()), most=12)
    text = [
        (f"Entries by what was done: {done}. " if done else "")
        + "To change any, edit word or fill in in_category (yes or no) in a copy of tables/corrections.csv, "
        f"and pass it back with {option('corrections')}. An empty word drops the entry."
    ]
    if left_out := len(corrections) - len(shown):
        text.append(
            f"The tables below leave out {counted(left_out, 'entry', 'entries')} that might identify "
            f"someone: names, contact details, and what no dictionary has and fewer than {FEWEST_PEOPLE} "
            f"people typed. tables/corrections.csv has the rare ones, and {option('quotes', True)} shows "
            "them here."
        )
    category = [Column("category", "Category")] if len(withholdings) > 1 else []
    short = partial(shortened, width=40)
    entry, word = Column("entry", "Written", short), Column("word", "Read as", short)
    count, ordered = number("count", "Times"), shown.sort_values("count", ascending=False, kind="stable")
    changed = ordered[~ordered["change"].isin(["intrusion", "letter case", "spacing", *PLURALS])]
    folded = partial(view, folded=True)
    columns = [*category, entry, word, Column("change", "Why"), count]
    views = [
        folded("Corrections", "corrections", changed, columns),
        folded("Intrusions", "corrections", ordered[ordered["is_intrusion"]], [*category, entry, count]),
    ]
    if len(breaks := tables.get("rule_breaks", pd.DataFrame())):
        tally = breaks.groupby(["category", "rule"], as_index=False).agg(
            count=("id", "size"), people=("id", "nunique")
        )
        columns = [*category, Column("rule", "Rule break"), count, number("people", "People")]
        views.insert(0, view("Rule breaks", "rule_breaks", tally, columns))
    if "no_vector" in tables:
        columns = [*category, Column("space", "Space"), Column("word", "Word", short), count]
        lacking = shown_rows(tables["no_vector"], withholdings)
        views.append(folded("Words with no vector", "no_vector", lacking, columns))
    return Section("Cleaning", text, tables=views)
