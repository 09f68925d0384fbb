"""What each length costs."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from psyloom.arrays import thinned
from psyloom.questionnaire._shorten.figures import draw_curve
from psyloom.questionnaire._shorten.options import Options
from psyloom.questionnaire._shorten.quality import Judge
from psyloom.questionnaire._shorten.search import Search
from psyloom.questionnaire.presentation import FACTORS
from psyloom.report.columns import flag, share
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import FigureView, Section, number, view
from psyloom.report.plot.style import DISTINCT_COLOURS
from psyloom.report.references import Citations

_MOST_LENGTHS, _MOST_IF_LONG, _LONG_SUBSCALE = 120, 30, 50
_MEASURES = ["omega", "alpha", "r_with_full", "breadth"]


def curve_component(
    search: Search, shares: Mapping[int, Mapping[str, int]], judge: Judge, options: Options
) -> Component:
    """Each length has the very form that `keep` would give for it."""
    is_long = max(len(one.items) for one in search.subscales.full.values()) > _LONG_SUBSCALE
    some = thinned(np.array(list(shares)), _MOST_IF_LONG if is_long else _MOST_LENGTHS)
    lengths, parts = sorted({options.keep, *some.tolist()}), []
    for done, length in enumerate(lengths, 1):
        form = search.items_of(search.form(shares[length]))
        parts.append(judge.of_form(form).assign(length=length, items=list(form.values())))
        options.progress("Trying other lengths", done, len(lengths))
    table = pd.concat(parts, ignore_index=True)[["length", "factor", "n_items", *_MEASURES, "items"]]
    table.insert(1, "is_chosen", table["length"] == options.keep)
    return Component({"short_form_curve": table}, partial(_describe, search.subscales.headings))


def _describe(headings: Mapping[str, str], tables: Tables, cite: Citations) -> list[Chapter]:
    table = tables["short_form_curve"]
    caption = (
        "For each length, a form was chosen on one half of the people. Omega and the correlation come from "
        "the other half. The dashed line marks the length that was asked for."
    )
    if len(headings) > DISTINCT_COLOURS:
        caption += " Each grey line is a subscale, and tables/short_form_curve.csv names them."
    draw = partial(draw_curve, table.assign(factor=table["factor"].map(headings)))
    advice = (
        "If you choose another length from this curve, the held-out people have had a small say in the form, "
        "and its figures may be slightly too good."
    )
    by_length = table.groupby(["length", "is_chosen"])
    shown = by_length[_MEASURES].median().assign(lowest=by_length["omega"].min()).reset_index()
    columns = [
        number("length", "Items"),
        flag("is_chosen", "Chosen"),
        share("omega", "ω"),
        *[share("lowest", "Lowest ω")] * (len(headings) > 1),
        share("r_with_full", "r with the full scale", 3),
        share("breadth", "Breadth"),
    ]
    note = "All but the lowest ω are medians over the subscales." * (len(headings) > 1)
    section = Section(
        "What each length costs",
        [advice],
        [FigureView("short_form_curve", "What each length costs", caption, draw)],
        [view("The forms of other lengths", "short_form_curve", shown, columns, note=note, folded=True)],
    )
    return [Chapter(sections=[section], place=FACTORS + 3, results=[])]
