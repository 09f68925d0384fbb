"""What each factor is about, and whether it follows the wording's form more than its meaning."""

from functools import partial

import numpy as np
import pandas as pd

from psyloom.psychometrics.factor.multiple_group import CommonFactors
from psyloom.questionnaire.content.coherence import enough_permutations, factor_coherence
from psyloom.questionnaire.content.keying import keying_effect, opposites
from psyloom.questionnaire.content.phrasing import coinciding, features_of
from psyloom.questionnaire.content.report import describe
from psyloom.questionnaire.content.result import APART, NOT_SHOWN, OF_FORM, SHARED, UNTESTED, Content, Marked
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.paraphrases.residuals import WordingResiduals
from psyloom.questionnaire.presentation import absent
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.readers import Survey
from psyloom.report.component import Component
from psyloom.stats import ALPHA

_MOST_WORDS, _MOST_THEMES = 5, 3
_COLUMNS = ["coherence", "expected", "p", "p_adjusted", "confounded_with", "verdict", "words", "themes"]
_COLUMNS += ["cosine", "cosine_other", "p_alike"]


def analyse_content(
    survey: Survey,
    meanings: Meanings | None,
    factors: Factors,
    common: CommonFactors,
    residuals: WordingResiduals | None,
    options: Options,
) -> tuple[Content | None, Component]:
    if meanings is None or (worded := factors.membership.reindex(meanings.vectors.index).dropna()).empty:
        return absent()
    permutations = enough_permutations(options.permutations, worded.nunique())
    test = partial(factor_coherence, factors=worded, permutations=permutations, seed=options.seed)
    table, members = test(meanings.vectors), worded.groupby(worded).groups
    is_apart = table["p_adjusted"] < ALPHA
    kinds = {UNTESTED: table["p"].isna(), SHARED: is_apart & (table["p_alike"] < ALPHA), APART: is_apart}
    table["verdict"] = np.select(list(kinds.values()), list(kinds), NOT_SHOWN)
    table["words"] = [
        meanings.carrying_words(members[one], worded.index.difference(members[one]), _MOST_WORDS)
        for one in table.index
    ]
    table["themes"] = [_main_themes(meanings.themes[worded.index], members[one]) for one in table.index]

    is_descending = survey.items["descending"].fillna(False)
    raises = (factors.items["reversed"].fillna(False) == is_descending).astype(bool)
    marked = {}
    for factor, feature in coinciding(features_of(meanings, survey.items["reverse"]), worded).items():
        users = worded.index[worded.index.isin(feature.items)]
        # Short phrases recur in items on one subject. One that makes them no more alike explains nothing.
        if feature.kind == "phrasing" and not table.at[factor, "p_alike"] < ALPHA:
            continue
        left = test(meanings.without(feature.pattern, users)) if feature.pattern else table
        if not (p := left["p_alike"].get(factor, np.nan)) < ALPHA:
            marked[factor] = Marked(feature, int((worded[users] == factor).sum()), len(users), p)
    opposed = opposites(common, factors.membership, raises, meanings.vectors, meanings.unrelated)
    marked = {factor: one for factor, one in marked.items() if factor not in opposed}
    table.loc[table.index.isin(marked) & is_apart, "verdict"] = OF_FORM
    paraphrases = residuals.paraphrases[["item_a", "item_b"]].to_numpy().tolist() if residuals else []
    keying = keying_effect(
        common.residuals, factors.membership, raises, paraphrases, permutations, options.seed
    )
    keyed = dict.fromkeys([*opposed, *(keying.factors if keying else ())], "keying")
    table["confounded_with"] = pd.Series(
        keyed | {one: mark.feature.kind for one, mark in marked.items()}, dtype="str"
    )

    table = table.reindex(factors.scales.index).fillna({"verdict": UNTESTED})
    table = table[_COLUMNS].assign(
        n_items=table["n_items"].fillna(0).astype(int), name=factors.scales["name"]
    )
    content = Content(table, opposed, marked, keying, raises, permutations)
    summary = {
        "n_factors_with_shared_meaning": int((table["verdict"] == SHARED).sum())
        if table["p"].count()
        else None
    }
    return content, Component(
        {"factor_content": table.reset_index()},
        partial(describe, content, meanings, factors),
        summary=summary,
    )


def _main_themes(themes: pd.Series, own: pd.Index) -> tuple[int, ...]:
    """A theme of one item is only that item, and one that is commoner elsewhere is not this factor's."""
    counts = themes[own].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    is_main = (counts > 1) & (counts * len(themes) >= themes.value_counts()[counts.index] * len(own))
    return tuple(int(one) for one in counts.index[is_main][:_MOST_THEMES])
