"""What the report says of the user's constructs."""

from collections.abc import Collection
from functools import partial

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, counted, in_series, listed
from psyloom.questionnaire.constructs.figures import MOST_CELLS, draw_constructs
from psyloom.questionnaire.constructs.loadings import ConstructLoadings
from psyloom.questionnaire.presentation import ITEM, TEXT, WORDS, Rank, labels
from psyloom.report.columns import flag, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations


def describe(
    found: ConstructLoadings,
    texts: pd.Series,
    groups: pd.Series,
    scales: pd.DataFrame,
    tables: Tables,
    cite: Citations,
) -> list[Chapter]:
    meant = groups.groupby(found.intended, sort=False).unique()
    text = [
        "A loading is the cosine between an item and your definition, as a language model reads them. It "
        "depends on how the definition is worded, and it cannot see whether an item is at the high or the "
        "low end. So it shows where to look, and does not replace the judgement of people who know the "
        "field."
    ]
    if len(meant):
        text.append(
            "The items were taken to be meant as follows: "
            f"{in_series(f'{listed(own)} for {name}' for name, own in meant.items())}."
        )
    label = {item: f"{item}  {texts[item]}" for item in found.loadings.index}
    draw = partial(
        draw_constructs,
        found.loadings.rename(index=label),
        found.intended.rename(label),
        found.strays.assign(item=found.strays["item"].map(label)),
        found.rivals,
    )
    caption = (
        "Each cell is the cosine of an item with the construct's nearest definition, its own or a facet's."
    )
    caption += " There are too many to draw all." * (found.loadings.size > MOST_CELLS)
    figure = FigureView("construct_loadings", "Loadings on your constructs", caption, draw)
    methods = (
        "The items were compared with written definitions of the constructs, by the cosine between their "
        "sentence vectors. A facet counted as covered if an item had a cosine of at least "
        f"{coefficient(found.least)} with it, and was nearer to no other facet. These "
        "comparisons were descriptive."
    )
    section = Section("Your constructs", text, [figure], _views(found, scales, tables))
    return [
        Chapter(
            [_finding(found, groups[found.intended.index][found.intended.isna()].dropna().unique())],
            [section],
            [methods],
            WORDS - 2.5,
            Rank.CONSTRUCTS,
        )
    ]


def _finding(found: ConstructLoadings, undefined: Collection[str]) -> Note:
    facets, strays = found.facets, found.strays
    kind = "facet" if facets["facet"].notna().any() else "construct"
    bare = facets[facets["n_items"] == 0]
    names = (
        f"{row.facet} ({row.construct})" if pd.notna(row.facet) else row.construct
        for row in bare.itertuples()
    )
    if len(bare):
        text = f"no item clearly covers {listed(names, most=5, last='or')}"
        text += (
            f", of the {counted(len(facets), kind)} that were defined." if len(facets) > len(bare) else "."
        )
    else:
        text = (
            f"{f'each of the {len(facets)} {kind}s' if len(facets) > 1 else f'the {kind}'} is covered by at "
            "least one item."
        )
    if len(strays):
        each = [
            f"{listed(own, most=4)} to {'the rival ' * (name in found.rivals)}{name}"
            for name, own in strays.sort_values("is_rival", ascending=False, kind="stable").groupby(
                "nearer_to", sort=False
            )["item"]
        ]
        shown = in_series(
            each[:4] + [f"others to {counted(len(each) - 4, 'further construct')}"] * (len(each) > 4)
        )
        text += (
            f" {counted(len(strays), 'item is', 'items are')} clearly nearer to another construct than to "
            f"{'their' if len(strays) > 1 else 'its'} own: {shown}."
        )
    elif found.loadings.shape[1] > 1 and not len(undefined):
        text += " No item is clearly nearer to another construct than to its own."
    if len(undefined):
        text += f" There was no definition for {listed(undefined, last='or')}."
    return Note(
        "constructs_flagged" if len(bare) or len(strays) or len(undefined) else "constructs_covered",
        f"By a language model's reading of the definitions, {text}",
    )


def _views(found: ConstructLoadings, scales: pd.DataFrame, tables: Tables) -> list[TableView]:
    shown, long = partial(view, for_manuscript=True), tables["factor_constructs"]
    keys = {name: f"construct_{place}" for place, name in enumerate(found.loadings)}
    wide = (
        long.pivot(index="factor", columns="construct", values="loading").rename(columns=keys).reset_index()
    )
    columns = [Column("factor", "Factor", labels("F", scales).__getitem__)]
    columns += [share(key, name + " (rival)" * (name in found.rivals)) for name, key in keys.items()]
    views = [
        shown(
            "Loadings of the factors on the constructs",
            "factor_constructs",
            wide,
            columns,
            note="The mean loading of each factor's items.",
        )
    ]

    columns = [Column("construct", "Construct"), Column("facet", "Facet"), number("n_items", "Items")]
    columns += [
        Column("items", "Covered by"),
        Column("nearest_item", "Nearest"),
        share("loading", "Its loading"),
    ]
    note = (
        f"An item covers a facet if it loads at least {coefficient(found.least)} on it, and more than on "
        "any other."
    )
    views.append(shown("Coverage of the definitions", "facet_coverage", found.facets, columns, note=note))

    columns = [
        ITEM,
        TEXT,
        Column("construct", "Meant for"),
        share("loading", "Loading"),
        Column("nearer_to", "Nearer to"),
    ]
    columns += [share("other_loading", "Its loading"), flag("is_rival", "Rival")]
    return [
        *views,
        shown(
            "Items that are nearer to another construct",
            "construct_strays",
            tables["construct_strays"],
            columns,
        ),
    ]
