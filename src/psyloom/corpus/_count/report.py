"""The report on counting words."""

from functools import partial

import pandas as pd

from psyloom.corpus._count.figures import MOST_BARS, draw_coverage
from psyloom.corpus._count.result import Counts
from psyloom.corpus.posts.account import rows_section
from psyloom.notes import Note
from psyloom.prose import counted, listed, percent, shortened
from psyloom.report.columns import decimal, percentage
from psyloom.report.component import Chapter, Component, Tables, compose
from psyloom.report.document import Column, Document, FigureView, Section, number, view
from psyloom.report.references import Citations, software

_MOST_NAMED, _MATCHES_IN_A_CELL = 3, 6
_SCORES = {
    "words": "A category's score was the number of its words per 100 words of the text.",
    "weights": (
        "For a weighted category, the weights of the matched words were summed per 100 words of the text, "
        "and also averaged over the matched words."
    ),
    "model": (
        "For a lexicon with an intercept, the score was the intercept plus each term's weight times its "
        "count per word of the text, and terms could overlap."
    ),
}
_MODEL_WRITTEN = (
    "The built-in lists were written by a language model. They are not LIWC's, and their scores cannot be "
    "set against LIWC's norms."
)


def report(result: Counts) -> Document:
    account, totals = result.account, result.totals
    size = counted(len(result.categories), "category", "categories")
    facts = account.facts(result.source) | {
        "Words": f"{totals['n_words']:,}, with a median of {totals['median_words']:,g} in a text",
        "Dictionary": f"{result.dictionary.name}: {size}",
    }
    subtitle = f"{result.source}: {counted(account.n_texts, 'text')}"
    own = Component({}, partial(_describe, result))
    return compose([own, *result.components], "Words by category", subtitle, facts, result.notes)


def _describe(result: Counts, tables: Tables, cite: Citations) -> list[Chapter]:
    coverage = _coverage(result)
    closing = [Note("model_written_lists", _MODEL_WRITTEN)] * result.dictionary.is_built_in
    closing.append(Note("row_results", "Each text's scores are in tables/counts.csv."))
    return [
        Chapter(result.doubts, results=[]),
        Chapter([coverage], [_section(result)], [_methods(result, cite)], 1, 2, [coverage]),
        Chapter(closing, [rows_section(result.tables["rows"])], place=3, results=[]),
    ]


def _coverage(result: Counts) -> Note:
    totals, categories = result.totals, result.categories
    n_words = int(totals["n_words"])
    text = (
        f"Of {counted(n_words, 'word')} in {counted(result.account.n_texts, 'text')}, "
        f"{totals['n_matched']:,} ({percent(totals['n_matched'] / n_words)}) matched an entry."
    )
    commonest = categories[categories["n_words"] > 0].nlargest(_MOST_NAMED, "n_words")
    if len(commonest) > 1:
        named = listed(
            f"{shortened(one.category, 40)} ({100 * one.share_of_words:.2f})"
            for one in commonest.itertuples()
        )
        text += f" Per 100 words, the commonest categories were {named}."
    return Note("coverage", text)


def _section(result: Counts) -> Section:
    categories, matches = result.categories, result.matches
    cells = matches["match"] + matches["share"].map(lambda share: f" ({percent(share)})").astype("str")
    commonest = cells.groupby(matches["category"]).agg(lambda own: ", ".join(own.head(_MATCHES_IN_A_CELL)))
    name = Column("category", "Category", partial(shortened, width=60))
    source = [Column("dictionary", "Dictionary")] * (categories["dictionary"].nunique() > 1)
    columns = [
        name,
        *source,
        percentage("share_of_texts", "Texts with a match"),
        number("share_of_words", "Share of all words", "{:.2%}".format),
        decimal("mean", "M"),
        decimal("sd", "SD"),
    ]
    note = f"M and SD are those of the texts' scores. {_scores(categories)}"
    table = view("Coverage and scores", "categories", categories, columns, note=note, for_manuscript=True)
    found = categories.assign(commonest=categories["category"].map(commonest)).dropna(subset="commonest")
    words = view(
        "Commonest matches",
        "matches",
        found,
        [name, Column("commonest", "Matches, with their share of the category's words")],
    )
    caption = "A word may be in several categories."
    if len(categories) > MOST_BARS:
        caption += f" These are the {MOST_BARS} of {len(categories):,} categories that the most texts have."
    figure = FigureView("coverage", "What each category covers", caption, partial(draw_coverage, categories))
    text = (
        "A count knows nothing of context: “not worried” and “she is worried” count as “worried” does. "
        "Before you interpret a category, check that its commonest matches mean what its name says."
    )
    return Section("What was counted", [text], [figure], [table, *[words] * bool(len(found))])


def _scores(categories: pd.DataFrame) -> str:
    return " ".join(text for kind, text in _SCORES.items() if categories["kind"].eq(kind).any())


def _methods(result: Counts, cite: Citations) -> str:
    dictionary, kinds = result.dictionary, set(result.categories["kind"])
    left_out = "empty and non-English texts" if dictionary.is_built_in else "empty texts"
    sentences = [
        software(result.options.seed),
        f"Markup was removed, {left_out} were left out, and each link or contact detail counted as one word "
        "of no category.",
        f"Words were counted by category ({cite('tausczik2010')}), with "
        f"{counted(len(result.categories), 'category', 'categories')} from {dictionary.name}.",
        "Those lists were written by a language model, and are not a validated instrument."
        * dictionary.is_built_in,
        "Where entries overlapped, the longest took its words, and a phrase counted once for each of them."
        * (kinds != {"model"}),
        _scores(result.categories),
        "In texts without spaces between words, each character counted as a word."
        * bool(result.totals["n_by_characters"]),
        result.account.on_people,
    ]
    return " ".join(filter(None, sentences))
