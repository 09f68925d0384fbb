"""The chosen form: its tables, and its chapters of the report."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from psyloom.doors import option
from psyloom.questionnaire._shorten import findings, methods, views
from psyloom.questionnaire._shorten.halves import Halves
from psyloom.questionnaire._shorten.lengths import Wishes
from psyloom.questionnaire._shorten.meaning import Meaning
from psyloom.questionnaire._shorten.quality import Judge
from psyloom.questionnaire._shorten.reasons import item_table, overlap_table
from psyloom.questionnaire._shorten.search import Form, Search
from psyloom.questionnaire._shorten.subscales import Subscales
from psyloom.questionnaire.presentation import DETAIL, FACTORS, SAMPLE, Rank
from psyloom.questionnaire.scales.records import score_scale, scores_of
from psyloom.readers import Survey
from psyloom.readers.study.study import leading_columns
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Section
from psyloom.report.references import Citations


@dataclass(frozen=True, eq=False)
class _Setting:
    halves: Halves
    subscales: Subscales
    wishes: Wishes
    meaning: Meaning
    is_exhaustive: bool


def form_component(survey: Survey, halves: Halves, search: Search, form: Form, judge: Judge) -> Component:
    subscales, kept, items = search.subscales, search.items_of(form), item_table(survey, search, form)
    scales = [
        score_scale(survey, one.key, one.label, kept[name], one.reverse, min_answered=judge.min_answered)
        for name, one in subscales.full.items()
    ]
    keys = [(one.key, one.heading, one.items, one.reverse, subscales.meanings.get(one.key)) for one in scales]
    tables = {
        "short_form": items,
        "short_form_quality": judge.beside_full(kept),
        "short_form_items": _to_read_back(survey, items),
        "overlapping_pairs": overlap_table(search, form),
        "scales": pd.DataFrame(keys, columns=["score", "name", "items", "reversed", "high_means"]),
        "scores": leading_columns(survey.study.table).join(scores_of(scales)),
        "halves": halves.table,
    }
    summary = {
        "n_kept": int(items["kept"].sum()),
        "kept": items.loc[items["kept"], "item"].tolist(),
        "n_choosing": len(halves.choosing.responses),
        "n_held_out": len(halves.held.responses),
    }
    is_exhaustive = all(search.task(name, len(own)).is_exhaustive for name, own in kept.items())
    setting = _Setting(halves, subscales, search.wishes, judge.meaning, is_exhaustive)
    return Component(tables, partial(_describe, setting), [*subscales.notes, *judge.meaning.notes], summary)


def _to_read_back(survey: Survey, items: pd.DataFrame) -> pd.DataFrame:
    """An item table. It takes a codebook's place, so it also holds the codes that meant no answer."""
    kept, gaps = (
        items[items["kept"]].set_index("item"),
        survey.recoded[survey.recoded["becomes"] == "missing"],
    )
    codes = gaps[gaps["value"].astype("str").str.fullmatch(r"-?\d+")]
    keys = kept["reversed"].fillna(survey.items["reverse"])
    table = kept[["text"]].assign(
        subscale=kept["factor"],
        domain=survey.items["domain"],
        reverse=keys.astype(object).map({True: "yes", False: "no"}),
        missing=codes.groupby("item")["value"].agg("; ".join),
    )
    # A new sample's file has other columns, so col19 would be another item there.
    columns, names = survey.items["column"], survey.items.index.to_series()
    headers = columns.mask(columns.duplicated(keep=False), names)
    table["short_name"] = names.mask((names == headers) | names.str.fullmatch(r"col\d+"))
    empty = [name for name in ("domain", "missing", "short_name") if table[name].isna().all()]
    return table.drop(columns=empty).astype("str").rename(index=headers).reset_index()


def _describe(setting: _Setting, tables: Tables, cite: Citations) -> list[Chapter]:
    subscales, study, items = setting.subscales, setting.halves.choosing.study, tables["short_form"]
    headings, table = subscales.headings, tables["short_form_quality"]
    quality = table.assign(label=table["factor"].map(subscales.labels))
    use = (
        f"The file tables/short_form_items.csv is the form as an item table, for {option('items')} in other "
        "analyses. Half of these people chose it, so a fresh test needs new people, who ideally answer only "
        "the short form. Another split may choose other items that do about as well."
    )
    how = [
        methods.of_design(setting.halves, subscales, setting.wishes, cite),
        methods.of_criterion(
            setting.meaning,
            list(study.outcomes),
            not study.covariates.columns.empty,
            setting.is_exhaustive,
            cite,
        ),
        methods.of_testing(quality, cite),
    ]
    precision = [*findings.about_reliability(quality), *findings.about_overlaps(tables["overlapping_pairs"])]
    agreement, breadth = findings.about_agreement(quality), findings.about_breadth(quality)
    scores = "Each row's mean answers on the short form are in tables/scores.csv."
    return [
        Chapter(methods=how, place=SAMPLE + 1),
        Chapter(
            [findings.about_form(items, quality, subscales, setting.halves)],
            [Section("The short form", [use], tables=[views.kept_view(items, headings)])],
            place=FACTORS,
            rank=Rank.STRUCTURE,
        ),
        Chapter(
            [*precision, *agreement],
            [
                Section(
                    "What it keeps",
                    tables=[
                        views.quality_view(
                            "The short form beside the full one", "short_form_quality", table, headings
                        )
                    ],
                )
            ],
            place=FACTORS + 1,
            rank=Rank.RELIABILITY,
            results=[" ".join(precision), " ".join([*agreement, breadth])],
        ),
        Chapter([breadth], rank=Rank.SEMANTIC_LOADINGS, results=[]),
        Chapter(
            sections=[
                Section("The reasons", tables=views.reason_views(tables, headings)),
                Section("Scores", [scores], tables=[views.ends_view(tables["scales"])]),
            ],
            place=DETAIL,
        ),
    ]
