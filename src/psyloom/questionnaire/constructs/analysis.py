"""Set a questionnaire or a draft against the user's definitions."""

from functools import partial

import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.questionnaire.constructs.loadings import ConstructLoadings, construct_loadings
from psyloom.questionnaire.constructs.report import describe
from psyloom.questionnaire.options import WordOptions
from psyloom.questionnaire.presentation import absent
from psyloom.questionnaire.words.communities import Words
from psyloom.readers import read_constructs
from psyloom.readers.items.drafts import FEWEST_WORDED_ITEMS
from psyloom.report.component import Component


def definitions_of(options: WordOptions, texts: pd.Series) -> pd.DataFrame | None:
    if options.constructs is None:
        return None
    if texts.count() < FEWEST_WORDED_ITEMS:
        raise DataError(
            f"{option('constructs')} are compared with the items' wording, and there is none. Give it with "
            f"{option('items')}."
        )
    return read_constructs(options.constructs)


def analyse_constructs(
    definitions: pd.DataFrame | None, words: Words | None, items: pd.DataFrame, scales: pd.DataFrame
) -> tuple[ConstructLoadings | None, Component]:
    """`items` has each one's text, subscale and factor. The factor stands in for a subscale that it lacks."""
    if definitions is None or words is None or words.encoder is None or words.vectors is None:
        return absent()
    names = scales["name"].fillna(pd.Series(scales.index.map("F{}".format), scales.index))
    groups = items["subscale"].astype("str").fillna(items["factor"].map(names).astype("str"))
    found, texts = construct_loadings(words.vectors, definitions, words.encoder, groups), items["text"]
    long = (
        found.loadings.rename_axis(index="item", columns="construct").stack().rename("loading").reset_index()
    )
    long["is_own"], long["is_rival"] = (
        long["item"].map(found.intended) == long["construct"],
        long["construct"].isin(found.rivals),
    )
    by_factor = long.groupby([long["item"].map(items["factor"]).rename("factor"), "construct"], sort=False)
    tables = {
        "construct_loadings": long.join(texts, on="item"),
        "factor_constructs": by_factor.agg(loading=("loading", "mean"), is_rival=("is_rival", "any"))
        .reset_index()
        .sort_values("factor", kind="stable"),
        "facet_loadings": found.by_item,
        "facet_coverage": found.facets,
        "construct_strays": found.strays.join(texts, on="item"),
    }
    summary = {
        "n_uncovered_facets": int((found.facets["n_items"] == 0).sum()),
        "n_construct_strays": len(found.strays),
    }
    return found, Component(tables, partial(describe, found, texts, groups, scales), summary=summary)
