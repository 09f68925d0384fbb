"""The report on a draft scale."""

from collections.abc import Iterator
from functools import partial

from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed
from psyloom.questionnaire.presentation import ITEM, TEXT, WORDED_PAIR, labels, numbered
from psyloom.questionnaire.wording.item_checks import MOST_WORDS
from psyloom.questionnaire.wording.result import WordingReview
from psyloom.questionnaire.words.findings import about_loadings, about_words
from psyloom.questionnaire.words.report import misplaced_view, word_methods, word_sections
from psyloom.report.columns import share
from psyloom.report.document import Column, Document, FigureView, Section, TableView, number, view
from psyloom.report.plot.matrix import draw_matrix
from psyloom.report.references import Citations, software


def report(review: WordingReview) -> Document:
    words, items, cite = review.words, review.items, Citations()
    chapters = [chapter for one in review.components for chapter in one.describe(review.tables, cite)]
    sections = [section for chapter in chapters for section in chapter.sections]
    methods = f"{software(review.options.seed)} {word_methods(words, review.loadings, cite)}"
    if words.encoder:
        sections.append(_structure_section(review))
        card = words.encoder.card
        methods += (
            f" Items were embedded with {card.title} ({cite(card.citation)}), centred on their mean, and "
            f"grouped by the Louvain method ({cite('blondel2008')}) on their positive cosines."
        )
    views = _item_views(review)
    if any(table.rows for table in views):
        sections.append(Section("Single items", tables=views))
    sections += word_sections(words, review.loadings, review.scales, review.tables)
    is_declared = items["subscale"].notna().any()
    facts = {
        "Items": f"{len(items)}, from {items.index[0]} to {items.index[-1]}",
        "Language": f"{words.network.language.name} ({'as set' if review.options.language else 'detected'})",
        "Intended subscales": listed(labels("F", review.scales).values()) if is_declared else "none",
    }
    subtitle = f"{review.source}: {len(items)} items, no responses"
    found = [*(finding for chapter in chapters for finding in chapter.findings), *_findings(review)]
    methods = " ".join([methods, *(paragraph for chapter in chapters for paragraph in chapter.methods)])
    return Document(
        "Wording review", subtitle, found, facts, review.notes, sections, [methods], cite.references
    )


def _findings(review: WordingReview) -> Iterator[Note]:
    if len(predicted := review.predicted):
        groups = listed(
            f"{label} ({counted(len(predicted.at[group, 'items']), 'item')})"
            for group, label in labels("G", predicted, 60).items()
        )
        text = "Wording is only a rough guide to the factors, and none to their number."
        yield Note(
            "predicted_groups", f"{text} By their meaning, the items fall into these groups: {groups}."
        )
    if review.misplaced is not None and len(predicted):
        purity = coefficient(review.summary["purity"])
        text = f"Against the intended subscales, these groups have a purity of {purity}. "
        if strays := listed(review.misplaced["item"]):
            text += f"Worded more like another subscale than their own: {strays}."
        else:
            text += "No item is worded more like another subscale than its own."
        yield Note("purity_of_predicted_groups", text)
    if (pairs := review.near_duplicates) is not None:
        if named := listed((f"{pair.item_a} with {pair.item_b}" for pair in pairs.itertuples()), most=5):
            yield Note("near_duplicates", f"Near-duplicates, {counted(len(pairs), 'pair')}: {named}.")
        else:
            yield Note("no_near_duplicates", "No two items are near-duplicates.")
    flags = review.items["flags"].explode().dropna()
    if by_flag := flags.groupby(flags).groups.items():
        yield Note(
            "flagged_items", " ".join(f"{flag.capitalize()}: {listed(items)}." for flag, items in by_flag)
        )
    else:
        yield Note("no_flagged_items", "No item is double-barrelled, negated or long.")
    yield from about_words(review.words)
    if len(review.loadings.table):
        yield about_loadings(review.words, review.loadings, review.scales)


def _structure_section(review: WordingReview) -> Section:
    tables, shown = review.tables, partial(view, for_manuscript=True)
    title = "Groups that the wording predicts"
    columns = [numbered("group", "Group", "G"), Column("name", "Name")]
    columns += [Column("top_words", "Telling words"), Column("items", "Items")]
    views = [shown(title, "predicted_groups", tables["predicted_groups"], columns)]
    if review.misplaced is not None:
        views.append(misplaced_view(tables, "Items whose wording points to another subscale"))
    items = tables["item_review"].sort_values("predicted", kind="stable")
    columns = [ITEM, TEXT, Column("subscale", "Intended"), numbered("predicted", "Group", "G")]
    views.append(shown("Items by predicted group", "item_review", items, columns, most=1_000, folded=True))

    names = {group: f"G{group} {name}".strip() for group, name in review.predicted["name"].fillna("").items()}
    groups = review.items["predicted"].map(names)
    draw = partial(draw_matrix, review.similarity, groups, "Similarity of the wording (cosine)")
    caption = "Cosines between sentence vectors, ordered by predicted group."
    figure = FigureView("similarity", "Similarity of the items' wording", caption, draw)
    text = (
        "Wording always falls into several groups, also where the answers will form one factor, and it "
        "cannot see which way an item is keyed."
    )
    return Section("Predicted structure", [text], [figure], views)


def _item_views(review: WordingReview) -> list[TableView]:
    items = review.tables["item_review"]
    columns = [ITEM, TEXT, Column("flags", "Look at"), Column("joined", "Joins"), number("n_words", "Words")]
    note = (
        "Double-barrelled: the item joins two ideas that a person might judge differently; joined synonyms "
        f"are harmless. Negated items are misread more often. Long means more than {MOST_WORDS} words."
    )
    flagged = items[items["flags"].astype(bool)]
    views = [view("Items worth a second look", "item_review", flagged, columns, most=1_000, note=note)]
    if (pairs := review.tables.get("near_duplicates")) is not None:
        note = (
            f"Pairs whose sentence vectors have a cosine of {coefficient(review.words.thresholds.alike)} or "
            "more. An item and its opposite count as alike."
        )
        columns = [*WORDED_PAIR, share("similarity", "Cosine")]
        views.append(view("Near-duplicates", "near_duplicates", pairs, columns, note=note))
    return views
