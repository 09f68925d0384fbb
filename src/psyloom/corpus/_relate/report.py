"""The report on language and outcomes."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from psyloom.corpus._relate.associations import BETWEEN, leading, significant
from psyloom.corpus._relate.features import CATEGORY, KINDS, MOST_TERMS, PHRASE, THEME, WORD
from psyloom.corpus._relate.figures import draw_features, draw_word_map
from psyloom.corpus._relate.findings import about_features, untested
from psyloom.corpus._relate.result import Relation
from psyloom.corpus.posts.account import CLEANING, left_out_words, rows_section
from psyloom.learning.text.report import OUTCOME, two_values
from psyloom.prose import counted, listed, shortened
from psyloom.report.columns import P_ADJUSTED, share, with_intervals
from psyloom.report.component import Chapter, Component, Tables, compose
from psyloom.report.document import Column, Document, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations, software
from psyloom.stats.significance import ALPHA

_TABULATED = {WORD: 8, PHRASE: 4, THEME: 4, CATEGORY: 5}  # in each direction
_MOST_WITH_FIGURES = 8


def report(result: Relation) -> Document:
    outcomes, account = list(result.model.predictors), result.account
    facts = account.facts(result.source) | {"Outcomes": listed(outcomes), "Adjusted for": result.adjusted_for}
    facts |= {"Dictionary": result.model.dictionary.name} if result.model.dictionary else {}
    own = Component({}, partial(_describe, result))
    subtitle = f"{result.source}: {counted(account.n_texts, 'text')}"
    return compose([own, *result.components], "Language and outcomes", subtitle, facts, result.notes)


def _describe(result: Relation, tables: Tables, cite: Citations) -> Iterator[Chapter]:
    effects, tests, values = tables["associations"], tables["association_tests"], two_values(result.model)
    has_repeats, ranks = tests["level"].nunique() > 1, list(result.model.predictors)
    n_families, findings, figures = (
        effects.groupby(["outcome", "level", "kind"]).ngroups,
        [],
        list[list[FigureView]](),
    )
    for test in tests.itertuples():
        own = effects[(effects["outcome"] == test.outcome) & (effects["level"] == test.level)]
        if test.reason:
            finding = untested(test, result.adjusted_for, has_repeats, result.options.min_people)
        else:
            labels = values.get(test.outcome)
            finding = about_features(test, own, labels, result.adjusted_for, has_repeats, n_families)
            findings.append(finding)
            if not figures or (test.n_significant and len(figures) < _MOST_WITH_FIGURES):
                figures.append(_figures(test, own, labels, has_repeats, ranks.index(test.outcome)))
        is_minor = test.reason and finding.level == "info"
        yield Chapter(
            [finding], rank=ranks.index(test.outcome) + 0.5 + len(ranks) * bool(is_minor), results=()
        )
    text = (
        f"Each effect is a partial correlation, given {result.adjusted_for}. It says what goes together, "
        "and not what causes what. The strongest of so many features owe part of their size to luck, and "
        "their intervals do not allow for that choice, so expect smaller effects in a new sample."
    )
    section = Section(
        "What goes with it", [text], [one for own in figures for one in own], _views(effects, tests)
    )
    methods = [_about_the_texts(result), *[_about_the_tests(result, effects, cite)] * (not effects.empty)]
    yield Chapter(sections=[section] * (not effects.empty), methods=methods, place=1, results=findings)
    yield Chapter(sections=[rows_section(tables["rows"])], place=3, results=())


def _figures(
    test: Any, effects: pd.DataFrame, values: tuple[str, str] | None, has_repeats: bool, place: int
) -> list[FigureView]:
    name = shortened(test.outcome, 24) + (f" = {shortened(values[1], 16)}" if values else "")
    where = f", {test.level} people" * has_repeats
    axis = f"Partial r with {name}{where}"
    suffix = f"_{place + 1}" * bool(place) + "_within" * (test.level != BETWEEN)
    caption = (
        "The strongest significant features of each kind, with 95% confidence intervals. A phrase that only "
        "repeats a stronger word or phrase is left out."
        if test.n_significant
        else "No feature was significant. These are the strongest of each kind, as chance would give some."
    )
    figures = [
        FigureView(
            f"features{suffix}", f"Features and {name}{where}", caption, partial(draw_features, effects, axis)
        )
    ]
    if len(words := effects[effects["kind"] == WORD]):
        caption = (
            "Each dot is a word. Significant words are named where there is room, the strongest first. Any "
            "in grey italics are not significant, and may be chance."
        )
        title = f"A map of the words along {name}{where}"
        figures.append(FigureView(f"word_map{suffix}", title, caption, partial(draw_word_map, words, axis)))
    return figures


def _views(effects: pd.DataFrame, tests: pd.DataFrame) -> list[TableView]:
    if significant(effects).empty:
        return []
    columns = [
        *[OUTCOME] * (tests["outcome"].nunique() > 1),
        *[Column("level", "Level")] * (tests["level"].nunique() > 1),
    ]
    columns += [Column("kind", "Kind"), Column("feature", "Feature"), number("n_users", "People")]
    columns += [number("effect", "Partial r", str), P_ADJUSTED, share("stability", "Stability")]
    table = pd.concat(
        leading(rows, _TABULATED)
        .sort_values("effect", ascending=False)
        .sort_values("kind", key=lambda kinds: kinds.map(KINDS.index), kind="stable")
        for _, rows in effects.groupby(["outcome", "level"], sort=False)
    )
    note = "95% confidence intervals are in brackets. People are those who used the feature."
    if table["stability"].notna().any():
        note += " Stability is how well a theme recurs in other samples of the people."
    every = significant(effects)
    table, every = (one.assign(effect=with_intervals(one, "effect")) for one in (table, every))
    return [
        view(
            "The strongest features",
            "associations",
            table,
            columns,
            note=note,
            for_manuscript=True,
            folded=True,
        ),
        view("Significant features", "associations", every, columns, folded=True),
    ]


def _about_the_texts(result: Relation) -> str:
    options, account = result.options, result.account
    hidden = left_out_words("the features", options.quotes, len(options.hide_words))
    return f"{software(options.seed)} {CLEANING}{hidden} {account.on_people}".strip()


def _about_the_tests(result: Relation, effects: pd.DataFrame, cite: Citations) -> str:
    kinds, options, dictionary = set(effects["kind"]), result.options, result.model.dictionary
    measures = [
        "words and phrases of up to three words, as the square roots of their relative frequencies"
    ] * bool(kinds & {WORD, PHRASE})
    if THEME in kinds:
        origin = (
            "defined beforehand"
            if options.themes is not None
            else "found by clustering the sentences' embeddings, without the outcome"
        )
        measures.append(f"each text's share of themes that were {origin}")
    if dictionary and CATEGORY in kinds:
        source = "psyloom's LLM-generated word lists" if dictionary.is_built_in else dictionary.name
        measures.append(f"the categories of {source}")
    text = f"The features were {'; '.join(measures)}. A negated word was a feature of its own."
    text += f" The {counted(len(result.model.columns), 'column')} of text were pooled." * (
        len(result.model.columns) > 1
    )
    text += f" A feature was tested if at least {options.min_people} people used it"
    is_cut = effects.groupby(["outcome", "level", "kind"]).size().max() >= MOST_TERMS
    text += f", and of words and of phrases only the {MOST_TERMS:,} commonest." if is_cut else "."
    text += (
        f" Effects are partial correlations given {result.adjusted_for}. Length was measured in words and in "
        "characters, and numeric covariates entered as quadratic splines where there were enough people."
    )
    if result.account.on_people:
        text += " Between people, each person's means were correlated."
    if (effects["level"] != BETWEEN).any():
        text += (
            " Within people, their distances from those means were, and a feature had to pass a second "
            "test with standard errors clustered by person."
        )
    return text + (
        " So that rare words and skewed outcomes kept the error rate, p-values came from a saddlepoint "
        f"approximation to the residuals' own distribution, after {cite.narrative('bi2020')}, and were "
        f"never taken to be smaller than under normality. Of the {len(effects):,} tests, those of one outcome"
        + ", level"
        * (effects["level"].nunique() > 1)
        + f" and kind of feature formed a family. The false discovery rate "
        f"({cite('benjamini1995')}) was held at "
        f"{ALPHA:.0%} on average over the families with any finding ({cite('benjamini2014')})."
    )
