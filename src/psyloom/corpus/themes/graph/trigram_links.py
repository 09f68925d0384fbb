"""The paper's edges: a trigram with a target word joins two of its words, and the third is the label."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from psyloom.corpus.themes.ngrams import Phrase, PhraseCounts
from psyloom.corpus.themes.words import Word, tone

_PARTICIPLES = ("VBG", "VBN")


class Link(NamedTuple):
    source: Word
    label: Word
    target: Word


class Pooled(NamedTuple):
    """The trigrams that join two words. The defaults are for words that none joins."""

    source: str
    target: str
    label: str = ""
    label_posts: int = 0
    label_people: int = 0
    trigram_posts: int = 0
    trigram_people: int = 0
    trigrams: int = 0
    tone: float = float("nan")
    labels: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    phrase_posts: tuple[int, ...] = ()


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


def trigram_links(
    counts: PhraseCounts, targets: Collection[str], min_posts: int
) -> dict[frozenset[str], Pooled]:
    """By the two words that they join."""
    pooled: dict[frozenset[str], dict[Phrase, Link]] = defaultdict(dict)
    for phrase, uses in counts.trigrams.items():
        places = [place for place, label in enumerate(phrase) if label in targets]
        if not places or min(map(counts.support_of, phrase)) < min_posts:
            continue
        if any(word.is_vague and word.label not in targets for word in uses.words):
            continue
        for link in filter(None, (link_of(uses.words, place, targets) for place in places)):
            pooled[frozenset((link.source.label, link.target.label))].setdefault(phrase, link)
    return {pair: _pool(links, counts, min_posts) for pair, links in pooled.items()}


def _pool(links: Mapping[Phrase, Link], counts: PhraseCounts, min_posts: int) -> Pooled:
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
    every = set().union(*ways.values())
    users = labelled[way[0], labels[0]]
    label, users = (labels[0], users) if counts.support(users) >= min_posts else ("", set())
    sizes = len(users), counts.support(users), len(every), counts.support(every), len(phrases)
    return Pooled(*way, label, *sizes, mean_tone, labels, spelt, n_posts)
