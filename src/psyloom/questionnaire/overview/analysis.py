"""The figure that joins the themes, the items and the factors."""

from functools import partial

import pandas as pd

from psyloom.prose import coefficient
from psyloom.questionnaire.content.result import APART, NOT_SHOWN, OF_FORM, SHARED, Content
from psyloom.questionnaire.overview.figures import ItemMap
from psyloom.questionnaire.presentation import FACTORS, SUGGESTED, absent, labels
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import FigureView, Section
from psyloom.report.references import Citations

_MOST_ITEMS, _WORDS_OF_A_THEME = 140, 5
_MEANING = {
    SHARED: "Shares a meaning",
    OF_FORM: "Alike only in form",
    APART: "Set apart in meaning",
    NOT_SHOWN: "Shared meaning not shown",
}


def overview_component(
    meanings: Meanings | None, content: Content | None, factors: Factors, verdicts: pd.DataFrame
) -> Component:
    if meanings is None or content is None:
        return absent()[1]
    return Component({}, partial(_describe, meanings, content, factors, verdicts))


def _describe(
    meanings: Meanings,
    content: Content,
    factors: Factors,
    verdicts: pd.DataFrame,
    tables: Tables,
    cite: Citations,
) -> list[Chapter]:
    items, communities = _items(meanings, content, verdicts), meanings.words.communities
    # A suggested name is a guess, which has no place in a figure for a paper.
    given = communities["name"].mask(communities["name"].str.endswith(SUGGESTED, na=False))
    themes = {
        one: f"C{one} "
        + f"{given[one]}\n" * bool(pd.notna(given[one]))
        + ", ".join(communities.at[one, "words"][:_WORDS_OF_A_THEME])
        for one in items["theme"].dropna().unique()
    }
    boxes = {}
    for one, label in labels("F", factors.scales, 60).items():
        alpha, about = factors.scales.at[one, "alpha"], content.table.loc[one]
        lines = [f"α = {coefficient(alpha)}" * bool(pd.notna(alpha)), _MEANING.get(about["verdict"], "")]
        lines.append(f"Confounded with {about['confounded_with']}" * bool(pd.notna(about["confounded_with"])))
        boxes[one] = "\n".join([label, *lines])
    drawn = ItemMap(items, themes, boxes)
    caption = (
        "Each item is joined to the community that holds most of its words, and to its factor. A stray "
        "item is in no factor, is answered like another subscale than its declared one, or is clearly "
        "worded like another factor."
    )
    caption += " An arrow names a construct whose definition it is nearer to." * bool(
        items["construct"].count()
    )
    caption += " (R) marks an item that is worded against its factor's score." * bool(
        items["is_reversed"].any()
    )
    if len(items) < len(verdicts):
        caption += (
            f" Of the {len(verdicts)} items, it shows {len(items)}: the strays first, and then those that "
            "load highest."
        )
    figure = FigureView(
        "item_map", "Items between their meanings and their factors", caption, drawn.draw, drawn.links()
    )
    return [Chapter(sections=[Section("Meanings and factors", figures=[figure])], place=FACTORS - 3)]


def _items(meanings: Meanings, content: Content, verdicts: pd.DataFrame) -> pd.DataFrame:
    factor = verdicts["factor"]
    is_misfiled = verdicts["answers_point_to"].notna()
    items = verdicts[["factor", "loading"]].assign(
        text=verdicts["text"].fillna(""),
        theme=meanings.themes,
        is_reversed=~content.raises & factor.notna(),
        worded_like=verdicts["wording_points_to"],
        filed_under=verdicts["subscale_is_in"],
        construct=verdicts["nearer_construct"],
    )
    items["is_stray"] = (
        factor.isna() | is_misfiled | items[["worded_like", "filed_under", "construct"]].notna().any(axis=1)
    )
    place = items["loading"].groupby(factor).rank(ascending=False, method="first").fillna(1)
    # Every factor keeps its best item, so that a stray always has one to point to.
    need = place.mask(items["is_stray"] & (place > 1), 1.5)
    items = items.loc[need.nsmallest(max(_MOST_ITEMS, factor.nunique())).index]
    # Within a factor, items follow the places of their themes, so that fewer lines cross.
    level = items["factor"].astype(float).groupby(items["theme"]).transform("mean")
    return items.assign(level=level, fall=-items["loading"]).sort_values(
        ["factor", "level", "theme", "fall"], kind="stable"
    )
