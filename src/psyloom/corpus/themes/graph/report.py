"""What the report says about the knowledge graph."""

from collections.abc import Iterator
from typing import Any

from psyloom.corpus.themes.graph.figures import by_chance, edge_colour, edge_label, edge_support
from psyloom.corpus.themes.graph.knowledge_graph import KnowledgeGraph, leading_edges
from psyloom.corpus.themes.graph.neighbours import FEWEST_TESTED, REACH
from psyloom.corpus.themes.ngrams import support_column, supporters
from psyloom.notes import Note
from psyloom.prose import counted, listed, p_value, percent
from psyloom.report.columns import share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, GraphView, Section, number, view
from psyloom.report.interactive_graph import graph_view
from psyloom.report.references import Citations
from psyloom.stats.significance import ALPHA

_MOST_EDGES_IN_THE_PAGE = 120
_PHRASES_SHOWN, _LINKS_NAMED = 4, 4


def describe(graph: KnowledgeGraph, min_posts: int, tables: Tables, cite: Citations) -> Iterator[Chapter]:
    if graph.targets:
        named, unit = listed(f"“{word}”" for word in graph.targets), support_column(graph.edges)
        methods = (
            f"In the knowledge graph, {named} {'was' if len(graph.targets) == 1 else 'were'} linked to each "
            f"lemma that stood in the same clause, at most {REACH} content words away, for at least "
            f"{supporters(min_posts, graph.edges)}. A link of {FEWEST_TESTED} or more {unit} was compared "
            f"with the number of {unit} expected from the word's rate in the whole corpus, by a one-sided "
            f"binomial test. The false discovery rate was held at {percent(ALPHA)} over all words that "
            f"could have been linked, by a procedure for discrete tests ({cite('heyse2011')}). Where "
            "trigrams that fitted a pattern joined the two words, their third word labelled the link, if "
            f"it had {supporters(min_posts, graph.edges)} too."
        )
        findings = [_about(graph, target) for target in graph.targets]
        yield Chapter(findings, [_section(graph)], [methods])


def _about(graph: KnowledgeGraph, target: str) -> Note:
    edges = graph.around(target)
    users = supporters(graph.nodes.set_index("word").at[target, support_column(edges)], edges)
    firm = edges[edges["above_chance"]]
    if firm.empty:
        text = (
            f"No word goes with “{target}” ({users}) clearly more often than chance would have it. Read its "
            f"{counted(len(edges), 'link')} in the graph as illustration only."
        )
        return Note("target_links_within_chance", text)
    named = [f"“{edge.neighbour}” ({edge_support(edge)})" for edge in firm.head(_LINKS_NAMED).itertuples()]
    named += [counted(len(firm) - len(named), "further word")] * (len(firm) > len(named))
    text = (
        f"“{target}” ({users}) shares a clause with {listed(named)} more often than chance would have it, at "
        f"a false discovery rate of {percent(ALPHA)}."
    )
    if rest := len(edges) - len(firm):
        text += f" Its {counted(rest, 'other link')} could be chance."
    return Note("target_links", text)


def _section(graph: KnowledgeGraph) -> Section:
    unit = support_column(graph.edges)
    text = (
        "An arrow joins a target to a word that is said in the same clause, in any inflection. It points the "
        "way the words are read, and does not claim a cause. Common words are near every target, so each "
        f"link's {unit} are set beside the number that chance would give. Among thousands of words, some "
        "rare ones also pair up two or three times by chance. A link that could be chance may still be real, "
        "since a small corpus can confirm only the strongest."
    )
    figure = FigureView(
        "knowledge_graph",
        "What each target word is said with",
        "Solid blue links are more than chance, and dashed ones could be chance. Words that mostly come "
        "before the target are on the left, and words that follow it on the right. Below a line are the "
        f"{unit} with both words in one clause, and the number expected by chance. Above it is the third "
        "word of a trigram that joins them, with its users, if enough used it.",
        graph.plot,
    )
    columns = [Column("source", "From"), Column("label", "Label (its users)"), Column("target", "To")]
    columns += [
        number("posts", "Posts with the link"),
        number("people", "People"),
        number("expected", "Expected by chance", by_chance),
        number("p_adjusted", "Adjusted p", p_value),
        *[share("tone", "Tone")] * bool(graph.edges["tone"].notna().any()),
        Column("phrases", "Typical trigrams"),
    ]
    edges = graph.edges.assign(
        phrases=["; ".join(phrases[:_PHRASES_SHOWN]) for phrases in graph.edges["phrases"]],
        label=[edge_label(edge, 40) for edge in graph.edges.itertuples()],
    ).sort_values("above_chance", ascending=False, kind="stable")
    title = "Links, those above chance first"
    note = f"A link of fewer than {FEWEST_TESTED} {unit} is not tested."
    table = view(title, "graph_edges", edges, columns, most=40, note=note, folded=True, for_manuscript=True)
    return Section("Knowledge graph", [text], [figure], [table], graphs=[_explorer(graph)])


def _explorer(graph: KnowledgeGraph) -> GraphView:
    # A common target must not crowd out a rare one, so what the print figure shows comes first.
    printed = sorted({row for edges in leading_edges(graph).values() for row in edges.index})
    others = graph.edges.drop(index=printed).sort_values("above_chance", ascending=False, kind="stable")
    order = [*printed, *others.index][:_MOST_EDGES_IN_THE_PAGE]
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
        colour=[edge_colour(edge) for edge in edges.itertuples()],
        is_dashed=~edges["above_chance"],
        words=edges["labels"].map(" ".join),
        tip=[_tip(edge) for edge in edges.itertuples()],
    )
    caption = (
        "Solid blue links are more than chance, and dashed ones could be chance. Point at a word or a link "
        "for its counts. The slider adds less-supported links."
    )
    if left_out := len(graph.edges) - len(edges):
        caption += f" {counted(left_out, 'weaker link')} can be found in the files only."
    title, first = "Explore the graph", len(printed)
    return graph_view("knowledge_graph", title, caption, (nodes, drawn), directed=True, shown_at_first=first)


def _tip(edge: Any) -> str:
    phrases = [f"{phrase} ({posts:,})" for phrase, posts in zip(edge.phrases, edge.phrase_posts, strict=True)]
    more = [f"and {len(phrases) - _PHRASES_SHOWN} more"] if len(phrases) > _PHRASES_SHOWN else []
    verdict = "more than chance" if edge.above_chance else "could be chance"
    heading = f"{edge.source} → {edge.target}: {edge_support(edge)} ({verdict})"
    return "\n".join([heading, *phrases[:_PHRASES_SHOWN], *more])
