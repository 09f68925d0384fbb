"""The findings on the wording, in plain words."""

import math

import pandas as pd

from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, p_statement, percent
from psyloom.questionnaire.presentation import SUGGESTED, labels
from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.loadings import SemanticLoadings
from psyloom.questionnaire.words.overlap import WordingOverlap
from psyloom.stats.significance import ALPHA, is_borderline

# It is a second test of the wording, beside the semantic loadings.
_LEVEL_OF_OVERLAP = 0.01
_FEWEST_BEST_RUNS = 5


def about_words(words: Words) -> list[Note]:
    if len(words.communities):
        return []
    text = f"The wording has {counted(len(words.network.words), 'content word')}, and no two are linked, so"
    return [Note("no_communities", f"{text} there are no communities.")]


def about_loadings(words: Words, loadings: SemanticLoadings, scales: pd.DataFrame) -> Note:
    table, reason, significant = loadings.table, loadings.untestable_reason, loadings.significant
    if table.empty:
        return Note("no_loadings", f"There are no semantic loadings, and no test is possible: {reason}.")
    if reason:
        text = f"No test is possible for the semantic loadings, because {reason}. They describe the overlap, "
        return Note("loadings_untestable", f"{text}and say nothing about chance.", "warning")
    tested, caveat = int(table["p"].count()), ""
    if significant.empty and table["p"].min() <= 1 / (loadings.permutations + 1):
        text = f"{loadings.permutations:,} permutations are too few to test {tested} semantic loadings."
        return Note("too_few_permutations", f"{text} Raise {option('permutations')}.", "warning")
    if untested := listed(f"F{factor}" for factor in table.loc[table["p"].isna(), "factor"].unique()):
        caveat = f" No test is possible for {untested}, with too few ways to assign the items."
    if is_signed_rank := loadings.test == "signed-rank":
        caveat += " This is the paper's signed-rank test, which also fires for random factors."
    near = table[is_borderline(table["p"], loadings.permutations, table["p_adjusted"])]
    if mark := "_borderline" * bool(len(near) and not is_signed_rank):
        caveat = (
            f" {counted(len(near), 'loading is', 'loadings are')} borderline, and may fall the other way at "
            f"another seed.{caveat}"
        )
    elif words.louvain.share_best * words.louvain.runs < _FEWEST_BEST_RUNS:
        mark = "_borderline"
        caveat = f" This is borderline, since the words can be grouped almost as well in other ways.{caveat}"
    if significant.empty:
        nearest = table.nsmallest(1, "p")
        text = (
            f"None of the {tested} semantic loadings is clearly above chance after adjustment. The nearest "
            f"is {_cells(nearest, words, scales)} (adjusted {p_statement(nearest['p_adjusted'].iloc[0])})."
        )
        return Note(f"loadings_at_chance{mark}", text + caveat)
    text = (
        f"{len(significant)} of the {tested} semantic loadings {'is' if len(significant) == 1 else 'are'} "
        f"above chance: {_cells(significant, words, scales)}."
    )
    return Note(f"loadings_above_chance{mark}", text + caveat, "warning" if is_signed_rank else "info")


def _cells(table: pd.DataFrame, words: Words, scales: pd.DataFrame) -> str:
    communities, factors = labels("C", words.communities, 60), labels("F", scales, 60)
    # A suggested name is never shown without the words behind it.
    for number, top_words in words.communities.dropna(subset=["name", "top_words"])["top_words"].items():
        label = communities[number]
        communities[number] = (
            f"{label[:-1]}: {top_words})" if label.endswith(SUGGESTED) else f"{label} ({top_words})"
        )
    described = [
        f"{communities[cell.community]} on {factors[cell.factor]}, {coefficient(cell.loading)} against "
        f"{coefficient(cell.expected)} by chance"
        for cell in table.head(4).itertuples()
    ]
    return "; ".join(described) + (f"; and {len(table) - 4} more" if len(table) > 4 else "")


def about_overlap(overlap: WordingOverlap) -> list[Note]:
    if math.isnan(overlap.correlation):
        return []
    statistics = f"r = {coefficient(overlap.correlation)}, {p_statement(overlap.p)}"
    mark = "_borderline" * bool(is_borderline(overlap.p, overlap.permutations, level=_LEVEL_OF_OVERLAP))
    statistics += ", which is borderline" * bool(mark)
    if overlap.p >= ALPHA or overlap.correlation <= 0:
        text = f"Items that are worded alike do not correlate clearly more than others ({statistics})."
        return [Note(f"no_wording_overlap{mark}", text)]
    if overlap.p >= _LEVEL_OF_OVERLAP:
        text = f"There is only weak evidence that items that are worded alike correlate more ({statistics})."
        return [Note(f"wording_overlap_unclear{mark}", text)]
    text = (
        f"Wording alone accounts for {percent(overlap.correlation**2)} of the variation in how strongly "
        f"items correlate ({statistics}). That can be validity, or an artefact of similar phrasing."
    )
    return [Note(f"wording_overlap{mark}", text)]
