"""The paper's knowledge graph: each trigram with a target word is a labelled edge between two words."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import igraph
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.corpus.themes.graph.figures import draw_graph
from psyloom.corpus.themes.ngrams import Phrase, PhraseCounts, as_counted, support_column
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.words import VAGUE, Word, tone
from psyloom.errors import DataError

_COLUMNS = [
    "source",
    "target",
    "label",
    "label_posts",
    "label_people",
    "posts",
    "people",
    "trigrams",
    "tone",
    "labels",
    "phrases",
    "phrase_posts",
]
_EDGES_A_TARGET, _EDGES_A_PAGE = 14, 30
_PARTICIPLES = ("VBG", "VBN")


class Link(NamedTuple):
    source: Word
    label: Word
    target: Word


@dataclass(frozen=True)
class KnowledgeGraph:
    """What `build_knowledge_graph` gives.

    Attributes
    ----------
    nodes
        Each word, whether it is a target, and the number of posts and people that use it.
    edges
        Each link with its support and its tone, the best supported first. Its label has a support of its
        own, and is empty unless that is enough.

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
        """Draw the best-supported links of each target, on `ax` or on a figure of its own."""
        if self.edges.empty:
            raise DataError("The knowledge graph has no links, so there is nothing to draw.")
        return draw_graph(leading_edges(self), ax)


def leading_edges(graph: KnowledgeGraph) -> dict[str, pd.DataFrame]:
    """By target, as many as a page has room for."""
    most = min(_EDGES_A_TARGET, _EDGES_A_PAGE // len(graph.targets))
    return {target: graph.around(target).head(most) for target in graph.targets}


def link_of(words: Sequence[Word], place: int, targets: Collection[str] = ()) -> Link | None:
    """The edge that a trigram gives the target at `place`. It points the way that the words are read.

    The other node is another target, a noun or the sentence's root, and the third word labels the edge.
    Where both words could be the node, an adjective, adverb or participle goes on the edge, or else the
    middle word does.
    """
    candidates = [
        at
        for at, word in enumerate(words)
        if at != place and (word.label in targets or word.kind == "N" or word.is_root)
    ]
    if not candidates:
        return None

    def claim(at: int) -> tuple[int, ...]:
        word = words[at]
        describes = word.kind in "JR" or word.tag in _PARTICIPLES
        return word.label in targets, not describes, abs(at - place), word.kind == "N", at

    node = max(candidates, key=claim)
    first, last = sorted((place, node))
    return Link(words[first], words[3 - place - node], words[last])


def build_knowledge_graph(
    counts: PhraseCounts, targets: Sequence[str], *, min_posts: int = Options.min_posts
) -> KnowledgeGraph:
    """Pool the trigrams that join the same two words. Each has a target, and its third word is the label.

    Parameters
    ----------
    counts
        What `count_phrases` gives.
    targets
        Words in their dictionary form, in lower case.
    min_posts
        The support that an edge needs, and each of its words.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import build_knowledge_graph, count_phrases, runs_of
    >>> posts = runs_of(parse_posts(["Loud noise causes severe anxiety."] * 2), 2)
    >>> graph = build_knowledge_graph(count_phrases(posts), ["anxiety"])
    >>> graph.edges[["source", "label", "target"]].to_numpy().tolist()
    [['cause', 'severe', 'anxiety']]
    """
    pooled: dict[frozenset[str], dict[Phrase, Link]] = defaultdict(dict)
    for phrase, uses in counts.trigrams.items():
        places = [place for place, label in enumerate(phrase) if label in targets]
        if not places or min(map(counts.support_of, phrase)) < min_posts:
            continue
        if any(word.lemma in VAGUE and word.label not in targets for word in uses.words):
            continue
        for link in filter(None, (link_of(uses.words, place, targets) for place in places)):
            pooled[frozenset((link.source.label, link.target.label))].setdefault(phrase, link)
    pools = [_pool(links, counts, min_posts) for links in pooled.values()]
    edges = pd.DataFrame(pools, columns=[*_COLUMNS, "tie_break"])
    edges = edges[edges["people"] >= min_posts].sort_values(
        ["people", "tie_break", "source", "target"], ascending=[False, False, True, True], ignore_index=True
    )
    linked = dict.fromkeys(edges[["source", "target"]].to_numpy().ravel())
    words = dict.fromkeys([*(target for target in targets if target in linked), *linked])
    rows = [(word, word in targets, counts.posts_with(word), counts.support_of(word)) for word in words]
    nodes = pd.DataFrame(rows, columns=["word", "is_target", "posts", "people"]).astype({"is_target": bool})
    return KnowledgeGraph(as_counted(nodes, counts.people), as_counted(edges[_COLUMNS], counts.people))


def _pool(links: Mapping[Phrase, Link], counts: PhraseCounts, min_posts: int) -> tuple[object, ...]:
    """An edge points the way that most of its support does. Its label counts those who used it that way.

    "Reduces" and "causes" join the same two words, so a label must not borrow the edge's support.
    """
    posts = {phrase: counts.trigrams[phrase].posts for phrase in links}
    ways: dict[tuple[str, str], set[int]] = defaultdict(set)
    labelled: dict[tuple[str, str], set[int]] = defaultdict(set)
    for phrase, link in sorted(links.items()):
        ways[link.source.label, link.target.label] |= posts[phrase]
        labelled[link.source.label, link.label.label] |= posts[phrase]
    way = max(ways, key=lambda option: counts.support(ways[option]))

    def merit(phrase: Phrase) -> tuple[int, ...]:
        source, label, _ = links[phrase]
        glue = counts.glue(phrase)
        # As in the paper, a noun is a label only for want of another.
        users = counts.support(labelled[source.label, label.label])
        fit = (source.label == way[0], users >= min_posts, label.kind != "N", users, not label.negator)
        return *fit, counts.support(posts[phrase]), glue, counts.support_of(label.label)

    phrases = sorted(sorted(links), key=merit, reverse=True)
    labels = tuple(dict.fromkeys(links[phrase].label.label for phrase in phrases))
    n_posts = tuple(len(posts[phrase]) for phrase in phrases)
    support = [counts.support(posts[phrase]) for phrase in phrases]
    mean_tone = fmean([tone(counts.trigrams[phrase].words) for phrase in phrases], support)
    spelt = tuple(" ".join(phrase) for phrase in phrases)
    every, glue = set().union(*ways.values()), max(map(counts.glue, phrases))
    users = labelled[way[0], labels[0]]
    label = (
        (labels[0], len(users), counts.support(users)) if counts.support(users) >= min_posts else ("", 0, 0)
    )
    rarer_word = min(map(counts.support_of, way))
    return (
        *way,
        *label,
        len(every),
        counts.support(every),
        len(phrases),
        mean_tone,
        labels,
        spelt,
        n_posts,
        (glue, rarer_word),
    )
