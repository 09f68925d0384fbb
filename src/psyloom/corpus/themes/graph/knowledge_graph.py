"""The knowledge graph: what each target word is said with, by how many people, and with which labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import igraph
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.corpus.themes.graph.figures import draw_graph
from psyloom.corpus.themes.graph.neighbours import against_chance, neighbourhoods
from psyloom.corpus.themes.graph.trigram_links import Pooled, trigram_links
from psyloom.corpus.themes.ngrams import PhraseCounts, as_counted, support_column
from psyloom.corpus.themes.options import Options
from psyloom.errors import DataError
from psyloom.stats.significance import ALPHA

_COLUMNS = [
    "source",
    "target",
    "label",
    "label_posts",
    "label_people",
    "posts",
    "people",
    "expected",
    "p",
    "p_adjusted",
    "above_chance",
    "trigram_posts",
    "trigram_people",
    "trigrams",
    "tone",
    "labels",
    "phrases",
    "phrase_posts",
]
_EDGES_A_TARGET, _EDGES_A_PAGE = 18, 40


@dataclass(frozen=True)
class KnowledgeGraph:
    """What `build_knowledge_graph` gives.

    Attributes
    ----------
    nodes
        Each word, whether it is a target, and the number of posts and people that use it.
    edges
        Each link with its support, the best supported first. `expected` is the support that chance would
        give, and `above_chance` marks the links that clearly have more. The label, the tone and
        `trigram_posts` come from the trigrams that join the two words. A label has a support of its own, and
        is empty unless that is enough.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import build_knowledge_graph, count_phrases, runs_of
    >>> posts = runs_of(parse_posts(["Loud noise causes severe anxiety."] * 2), 2)
    >>> graph = build_knowledge_graph(count_phrases(posts), ["anxiety"])
    >>> graph.targets
    ['anxiety']
    >>> figure = graph.plot()
    """

    nodes: pd.DataFrame
    edges: pd.DataFrame

    @property
    def targets(self) -> list[str]:
        """Those that have an edge."""
        return list(self.nodes.loc[self.nodes["is_target"], "word"])

    def around(self, word: str) -> pd.DataFrame:
        """Its edges, with the word at their other end."""
        edges = self.edges[(self.edges["source"] == word) | (self.edges["target"] == word)]
        return edges.assign(neighbour=edges["source"].where(edges["source"] != word, edges["target"]))

    def to_igraph(self) -> igraph.Graph:
        """A directed graph, whose weights are the links' support."""
        lists = {name: ["; ".join(entries) for entries in self.edges[name]] for name in ("labels", "phrases")}
        edges = self.edges.drop(columns="phrase_posts").assign(
            **lists, weight=self.edges[support_column(self.edges)]
        )
        nodes = self.nodes.assign(label=self.nodes["word"])
        return igraph.Graph.DataFrame(edges, directed=True, vertices=nodes, use_vids=False)

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the leading links of each target, on `ax` or on a figure of its own."""
        if self.edges.empty:
            raise DataError("The knowledge graph has no links, so there is nothing to draw.")
        return draw_graph(leading_edges(self), ax)


def leading_edges(graph: KnowledgeGraph) -> dict[str, pd.DataFrame]:
    """By target, as many as a page has room for: those above chance, and then the furthest from it."""
    most = min(_EDGES_A_TARGET, _EDGES_A_PAGE // len(graph.targets))

    def leading(edges: pd.DataFrame) -> pd.DataFrame:
        support = edges[support_column(edges)]
        lead = support.where(edges["above_chance"], support - edges["expected"])
        chosen = edges.assign(lead=lead).sort_values(["above_chance", "lead"], ascending=False).head(most)
        return edges[edges.index.isin(chosen.index)].sort_values(
            "above_chance", ascending=False, kind="stable"
        )

    return {target: leading(graph.around(target)) for target in graph.targets}


def build_knowledge_graph(
    counts: PhraseCounts, targets: Sequence[str], *, min_posts: int = Options.min_posts
) -> KnowledgeGraph:
    """Link each target to the words that share a clause with it, and test each link against chance.

    The paper's edges, which join two words of a trigram and have the third as their label, are among these.

    Parameters
    ----------
    counts
        What `count_phrases` gives.
    targets
        Words in their dictionary form, in lower case but for German nouns.
    min_posts
        The support that an edge needs, and its label.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import build_knowledge_graph, count_phrases, runs_of
    >>> posts = runs_of(parse_posts(["Loud noise causes severe anxiety."] * 2), 2)
    >>> graph = build_knowledge_graph(count_phrases(posts), ["anxiety"])
    >>> graph.edges.query("label != ''")[["source", "label", "target"]].to_numpy().tolist()
    [['cause', 'severe', 'anxiety']]
    >>> sorted(graph.around("anxiety")["neighbour"])
    ['cause', 'loud', 'noise', 'severe']
    """
    found = neighbourhoods(counts, targets)
    tests, pooled = against_chance(counts, found), trigram_links(counts, targets, min_posts)
    rows = []
    for target, own in found.items():
        for word, posts in own.words.items():
            if (support := counts.support(posts)) < min_posts:
                continue
            before, after = (counts.support(side.get(word, set())) for side in (own.before, own.after))
            way = (word, target) if (before, target) > (after, word) else (target, word)
            link = pooled.get(frozenset(way), Pooled(*way))
            if not link.label:  # a label is true of one direction only
                link = link._replace(source=way[0], target=way[1])
            rows.append((*link, len(posts), support, *tests.loc[target, word]))
    edges = pd.DataFrame(rows, columns=[*Pooled._fields, "posts", "people", *tests.columns])
    order = {"people": False, "p_adjusted": True, "expected": True, "source": True, "target": True}
    edges = edges.sort_values(list(order), ascending=list(order.values()))
    edges = edges.drop_duplicates(["source", "target"], ignore_index=True)  # two targets share their link
    edges = edges.assign(above_chance=edges["p_adjusted"] < ALPHA)
    linked = dict.fromkeys(edges[["source", "target"]].to_numpy().ravel())
    words = dict.fromkeys([*(target for target in targets if target in linked), *linked])
    sizes = [(word, word in targets, counts.posts_with(word), counts.support_of(word)) for word in words]
    nodes = pd.DataFrame(sizes, columns=["word", "is_target", "posts", "people"]).astype({"is_target": bool})
    return KnowledgeGraph(as_counted(nodes, counts.people), as_counted(edges[_COLUMNS], counts.people))
