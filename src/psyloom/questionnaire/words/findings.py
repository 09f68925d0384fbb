"""The findings on the wording, in plain words."""

import math

import pandas as pd

from psyloom.notes import Note
from psyloom.prose import coefficient, counted, p_statement, percent
from psyloom.questionnaire.presentation import SUGGESTED, labels
from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.loadings import SemanticLoadings
from psyloom.questionnaire.words.overlap import WordingOverlap
from psyloom.stats.significance import ALPHA, is_borderline

# It is a second test of the wording, beside the semantic loadings.
_LEVEL_OF_OVERLAP = 0.01
_USUALLY = 0.75  # of the near-best partitions
_MOST_CELLS = 3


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
    caveat, mark, is_signed_rank = "", "", loadings.test == "signed-rank"
    if is_signed_rank:
        caveat = " This is the paper's signed-rank test, which also fires for random factors."
    elif fragile := int((significant["holds"] < _USUALLY).sum()):
        mark, which = (
            "_borderline",
            "This is" if fragile == len(significant) else f"Of these, {counted(fragile, 'is', 'are')}",
        )
        caveat = f" {which} borderline, since the words can be grouped almost as well in ways that lose it."
    if significant.empty:
        nearest = table.nsmallest(1, "p")
        text = (
            f"None of the {len(table)} semantic loadings is clearly above chance after adjustment. The "
            f"nearest is {_cells(nearest, words, scales)}."
        )
        return Note("loadings_at_chance", text + caveat)
    claim = (
        "the loading is above chance"
        if is_signed_rank
        else "more of the factor's items use the community's words than chance gives"
    )
    text = (
        f"In {len(significant)} of the {len(table)} semantic loadings, {claim}: "
        f"{_cells(significant.sort_values('p', kind='stable'), words, scales)}."
    )
    return Note(f"loadings_above_chance{mark}", text + caveat, "warning" if is_signed_rank else "info")


def _cells(table: pd.DataFrame, words: Words, scales: pd.DataFrame) -> str:
    communities, factors = theme_labels(words), labels("F", scales, 60)
    described = [
        f"{communities[cell['community']]} on {factors[cell['factor']]}, {coefficient(cell['loading'])}, "
        f"with its words in {counted(cell['items'], 'item')} against {cell['expected_items']:.1f} by chance "
        f"(adjusted {p_statement(cell['p_adjusted'])})"
        for cell in table.head(_MOST_CELLS).to_dict("records")
    ]
    rest = len(table) - len(described)
    return "; ".join(described) + f"; and {rest} more" * bool(rest)


def theme_labels(words: Words) -> dict[int, str]:
    """For a sentence. A name is never shown without the words behind it."""
    communities = labels("C", words.communities, 60)
    for number, top_words in words.communities.dropna(subset=["name", "top_words"])["top_words"].items():
        label = communities[number]
        communities[number] = (
            f"{label[:-1]}: {top_words})" if label.endswith(SUGGESTED) else f"{label} ({top_words})"
        )
    return communities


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
