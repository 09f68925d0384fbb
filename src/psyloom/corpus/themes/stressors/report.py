"""What the report says about stressors."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from psyloom.corpus.themes.clusters.figures import theme_labels
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.stressors.figures import FEWEST_FOR_A_SHARE, draw_shares
from psyloom.corpus.themes.stressors.model import CONFIDENT, OTHER, load_stressor_model
from psyloom.downloads import EncoderId
from psyloom.language.encoders import card_of, is_same_model
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, percent
from psyloom.report.columns import percentage
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, number, view
from psyloom.report.references import Citations

_CATEGORIES_DRAWN = 15


def describe(encoder: EncoderId, options: Options, tables: Tables, cite: Citations) -> Iterator[Chapter]:
    """`encoder` is that of the clusters."""
    model, shares = load_stressor_model(), tables["stressors"]
    accuracy, confident = percent(model.measured["accuracy"]), int(shares["posts"].sum())
    text = [
        "A classifier gives each post the likeliest of nine stressors. Shares count only the "
        f"{counted(confident, 'post')} whose stressor has a probability of {coefficient(CONFIDENT)} or "
        "more. “Emotional Turmoil” is for posts in which no sentence or clause names another stressor. "
        "“Other” includes having no stressor. The nine are everyday stressors: abuse, trauma and "
        "homelessness have no class of their own.",
        "Its accuracy was measured on single sentences, not on whole posts: "
        f"{accuracy} of unseen sentences with a stressor, and "
        f"{percent(model.measured['accuracy_confident'])} of the confident ones. It learnt from people who "
        "were asked what stressed them, so it can mistake a calm post's topic for a stressor. The labels are "
        "for research, not for diagnosis.",
    ]
    columns = [Column("stressor", "Stressor"), number("posts", "Posts"), percentage("share", "Share")]
    columns += [percentage("low", "95% from"), percentage("high", "to")]
    note = (
        "The intervals allow for the sampling of people and their posts, and not for the classifier's errors."
    )
    table = view(
        "Stressors of the confident posts", "stressors", shares, columns, note=note, for_manuscript=True
    )
    dictionary = Path(options.dictionary or "psyloom's LLM-generated stressor dictionary").name
    embeddings = "sentence" if is_same_model(encoder, model.encoder) else card_of(model.encoder.name).title
    methods = (
        f"The words of trigrams were looked up in {dictionary}. Each post was also given one of nine "
        f"stressors by a logistic regression on {embeddings} embeddings, fitted on the SAD corpus "
        f"({cite('mauriello2021')}). Sentences were weighted by how surely they named a stressor, and "
        "pooled. A post of emotional turmoil took any other stressor that one of its sentences or clauses "
        f"named. On single unseen sentences with a stressor, its cross-validated accuracy is {accuracy}. "
        "Shares count only the posts whose likeliest stressor had a probability of at least "
        f"{coefficient(CONFIDENT)}."
    )
    section = Section("Stressors", text, list(_figures(tables)), [table] if confident else [])
    yield Chapter([_finding(tables, confident, accuracy)], [section], [methods])


def describe_categories(dictionary: str, tables: Tables, cite: Citations) -> Iterator[Chapter]:
    sections = [Section("Dictionary", figures=figures)] if (figures := list(_figures(tables))) else []
    yield Chapter(sections=sections, methods=[f"The words of trigrams were looked up in {dictionary}."])


def _finding(tables: Tables, confident: int, accuracy: str) -> Note:
    total = tables["themes"]["posts"].sum()
    if confident < FEWEST_FOR_A_SHARE:
        text = f"Only {confident} of the {total:,} posts had a confident stressor, too few for shares."
        return Note("too_few_stressors", text)
    shares = tables["stressors"].set_index("stressor")
    if shares.at[OTHER, "share"] >= 0.5:
        text = (
            f"Most posts name none of the classifier's eight stressors: {percent(shares.at[OTHER, 'share'])} "
            f"of the {confident:,} that were labelled with confidence."
        )
        return Note("no_stressors", text)
    named = "; ".join(
        f"{row.Index}{' (another stressor, or none)' * (row.Index == OTHER)} {percent(row.share)}"
        + ("" if pd.isna(row.low) else f" (95% interval {percent(row.low)} to {percent(row.high)})")
        for row in shares.query("posts > 0").head(3).itertuples()
    )
    return Note(
        "stressors",
        f"By a classifier that is right for {accuracy} of single sentences, and that reads a post's topic "
        f"and not whether its writer is stressed, the {confident:,} posts ({percent(confident / total)}) "
        f"with a confident label include these stressors: {named}.",
    )


def _figures(tables: Tables) -> Iterator[FigureView]:
    def figure(name: str, way: str, caption: str, order: pd.Index, total: str) -> FigureView:
        shares = tables[name].pivot(index="cluster", columns=order.name, values="share")[list(order)]
        sizes = tables[name].groupby("cluster")[total].first()
        caption = f"Percentages of each theme's {caption} Rows with fewer than {FEWEST_FOR_A_SHARE} are grey."
        draw = partial(draw_shares, shares, sizes, theme_labels(tables["themes"]))
        return FigureView(name, f"Stressors by theme, from the {way}", caption, draw)

    if "stressors" in tables and tables["stressors"]["posts"].any():
        order = pd.Index(tables["stressors"]["stressor"])
        yield figure("stressors_by_cluster", "classifier", "confident posts (n).", order, "confident_posts")
    totals = tables["dictionary_shares"].groupby("category", sort=False)["trigrams"].sum()
    if totals.any():
        order = totals[totals > 0].sort_values(ascending=False, kind="stable").index[:_CATEGORIES_DRAWN]
        caption = (
            "trigrams (n) that have a word of the category. A trigram may count for several categories, or "
            "for none."
        )
        yield figure("dictionary_shares", "dictionary", caption, order, "all_trigrams")
