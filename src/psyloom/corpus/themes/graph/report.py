"""What the report says about the knowledge graph."""

from collections.abc import Iterator
from typing import Any

from psyloom.corpus.themes.graph.figures import edge_colour, edge_label
from psyloom.corpus.themes.graph.knowledge_graph import KnowledgeGraph, leading_edges
from psyloom.corpus.themes.ngrams import support_column, supporters
from psyloom.notes import Note
from psyloom.prose import counted, listed
from psyloom.report.columns import share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, GraphView, Section, number, view
from psyloom.report.interactive_graph import graph_view
from psyloom.report.references import Citations

_MOST_EDGES_IN_THE_PAGE = 120
_PHRASES_SHOWN = 4


def describe(graph: KnowledgeGraph, min_posts: int, tables: Tables, cite: Citations) -> Iterator[Chapter]:
    if graph.targets:
        named = listed((f"“{word}”" for word in graph.targets), last="or")
        methods = (
            f"In the knowledge graph, every trigram with {named} that fitted a pattern gave a directed edge "
            "to or from a noun or root word, labelled by its third word. Trigrams that joined the same two "
            f"words were pooled. An edge needed {supporters(min_posts, graph.edges)}, and so did its label."
        )
        findings = [Note("target_links", _about(graph, target)) for target in graph.targets]
        yield Chapter(findings, [_section(graph)], [methods])


def _about(graph: KnowledgeGraph, target: str) -> str:
    edges = graph.around(target)
    support = edges.set_index("neighbour")[support_column(edges)]
    if (repeated := support[support > 1].head(5)).empty:
        return f"“{target}” is linked to {counted(len(edges), 'word')}, each by only {supporters(1, edges)}."
    named = listed(f"{word} ({supporters(count, edges)})" for word, count in repeated.items())
    return f"Trigrams link “{target}” most often to {named}."


def _section(graph: KnowledgeGraph) -> Section:
    text = (
        "An arrow joins a target word to a noun or main verb that shares a trigram with it, and carries "
        "the trigram's third word. It points the way the words are read, and does not claim a cause."
    )
    figure = FigureView(
        "knowledge_graph",
        "The best-supported links of each target word",
        "Words that mostly come before the target are on the left, and words that follow it on the right. "
        f"Below a line are the {support_column(graph.edges)} with any trigram that joins the two words. "
        "Above it is a label with those who used it, if enough did. One trigram is quoted, with its posts. "
        "Orange marks a negative tone, and grey any other.",
        graph.plot,
    )
    columns = [Column("source", "From"), Column("label", "Label (its users)"), Column("target", "To")]
    columns += [
        number("posts", "Posts with the link"),
        number("people", "People"),
        share("tone", "Tone"),
        Column("phrases", "Typical trigrams"),
    ]
    typical = ["; ".join(phrases[:_PHRASES_SHOWN]) for phrases in graph.edges["phrases"]]
    title, edges = (
        "Links, the best supported first",
        graph.edges.assign(
            phrases=typical, label=[edge_label(edge, 40) for edge in graph.edges.itertuples()]
        ),
    )
    table = view(title, "graph_edges", edges, columns, most=40, folded=True, for_manuscript=True)
    return Section("Knowledge graph", [text], [figure], [table], graphs=[_explorer(graph)])


def _explorer(graph: KnowledgeGraph) -> GraphView:
    # A common target must not crowd out a rare one, so what the print figure shows comes first.
    printed = sorted({row for edges in leading_edges(graph).values() for row in edges.index})
    order = [*printed, *graph.edges.index.difference(printed)][:_MOST_EDGES_IN_THE_PAGE]
    edges = graph.edges.loc[order]
    nodes = graph.nodes[graph.nodes["word"].isin({*edges["source"], *edges["target"]})].set_index("word")
    tips = [
        f"{word}\nin {counted(posts, 'post')}, with {counted(len(graph.around(word)), 'link')}"
        for word, posts in nodes["posts"].items()
    ]
    nodes = nodes.assign(is_prominent=nodes["is_target"], tip=tips)
    drawn = edges[["source", "target"]].assign(
        label=[edge_label(edge, 24) for edge in edges.itertuples()],
        weight=edges[support_column(edges)],
        colour=edges["tone"].map(edge_colour),
        words=edges["labels"].map(" ".join),
        tip=[_tip(edge) for edge in edges.itertuples()],
    )
    caption = "Point at a word or a link for its counts. The slider adds less-supported links."
    if left_out := len(graph.edges) - len(edges):
        caption += f" {counted(left_out, 'weaker link')} can be found in the files only."
    title, first = "Explore the graph", len(printed)
    return graph_view("knowledge_graph", title, caption, (nodes, drawn), directed=True, shown_at_first=first)


def _tip(edge: Any) -> str:
    phrases = [f"{phrase} ({posts:,})" for phrase, posts in zip(edge.phrases, edge.phrase_posts, strict=True)]
    more = [f"and {len(phrases) - _PHRASES_SHOWN} more"] if len(phrases) > _PHRASES_SHOWN else []
    heading = f"{edge.source} → {edge.target}: {counted(edge.posts, 'post')}"
    heading += f" by {counted(edge.people, 'person', 'people')}" if hasattr(edge, "people") else ""
    return "\n".join([heading, *phrases[:_PHRASES_SHOWN], *more])
