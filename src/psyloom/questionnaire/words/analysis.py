"""Set the wording beside the factors and the responses."""

from functools import partial
from typing import Any

import pandas as pd

from psyloom.doors import is_in_page, option
from psyloom.notes import Note
from psyloom.prose import listed
from psyloom.psychometrics import EGA
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.presentation import absent, with_texts
from psyloom.questionnaire.renaming import Renaming
from psyloom.questionnaire.words.communities import Words, fit_words
from psyloom.questionnaire.words.loadings import SemanticLoadings, semantic_loadings
from psyloom.questionnaire.words.overlap import WordingOverlap, wording_overlap
from psyloom.questionnaire.words.report import describe_no_wording, describe_overlap, describe_words
from psyloom.questionnaire.words.tables import word_summary, word_tables
from psyloom.readers import Survey
from psyloom.readers.items.drafts import FEWEST_WORDED_ITEMS
from psyloom.report.component import Component

# Mantel's test permutes a whole matrix each time.
_MOST_CELLS_PERMUTED = 500_000_000


def words_of(survey: Survey, renaming: Renaming, options: Options) -> Words | None:
    texts = survey.items["text"]
    return fit_words(texts, renaming, options) if texts.count() >= FEWEST_WORDED_ITEMS else None


def loadings_on(factors: pd.Series, words: Words, options: Options) -> SemanticLoadings:
    test = options.pick("test", "permutations", "seed")
    return semantic_loadings(
        words.network, words.membership, factors, near_best=words.louvain.near_best, **test
    )


def mantel_permutations(items: int, options: Options) -> int:
    return min(options.permutations, max(_MOST_CELLS_PERMUTED // items**2, 999))


def analyse_words(
    survey: Survey, words: Words | None, factors: pd.Series, scales: pd.DataFrame, options: Options
) -> tuple[SemanticLoadings | None, Component]:
    if words is None:
        how = (
            "You can also type it in the form."
            if is_in_page()
            else "`psyloom inspect` writes one to fill in."
        )
        text = (
            "The items have no wording, so there is no word network and there are no semantic loadings. To "
            f"add them, give {option('items')} an item table with a text column. {how}"
        )
        return None, Component({}, describe_no_wording, [Note("no_wording", text)])
    loadings, notes = loadings_on(factors, words, options), [*words.notes]
    if len(unworded := survey.items.index[survey.items["text"].isna()]):
        text = "Such items count in the factors, but not in the semantic loadings."
        notes.insert(
            0, Note("items_without_wording", f"There is no wording for {listed(unworded)}. {text}", "warning")
        )
    tables, summary = word_tables(words, loadings, scales), word_summary(words, loadings)
    describe = partial(describe_words, words, loadings, scales)
    return loadings, Component(tables, describe, notes, summary, {"words": words.graph()})


def analyse_overlap(
    survey: Survey,
    words: Words | None,
    fit: EGA,
    topological: pd.DataFrame,
    factors: pd.Series,
    options: Options,
) -> tuple[WordingOverlap | None, Component]:
    if words is None or words.encoder is None or words.vectors is None:
        return absent()
    permutations = mantel_permutations(len(words.vectors), options)
    test: dict[str, Any] = {"thresholds": words.thresholds, "permutations": permutations}
    overlap = wording_overlap(
        words.vectors, fit.correlations, topological, factors, seed=options.seed, **test
    )
    texts, alike = survey.items["text"], overlap.pairs[overlap.pairs["alike_in"] != "neither"]
    alike = alike.sort_values(["alike_in", "similarity"], ascending=[True, False])
    tables = {
        "wording_pairs": overlap.pairs,
        "wording_alike": with_texts(alike, texts),
        "wording_misplaced": overlap.misplaced.join(texts, on="item"),
    }
    summary = {"wording_overlap": {"r": overlap.correlation, "p": overlap.p}}
    return overlap, Component(tables, partial(describe_overlap, overlap, words.encoder.card), summary=summary)
