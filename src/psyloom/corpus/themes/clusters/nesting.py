"""Fit fine themes to the sentences, inside the broad themes or beneath groups of their own."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.preprocessing import normalize

from psyloom.corpus.themes.clusters.consensus import Consensus
from psyloom.corpus.themes.clusters.evidence import too_small
from psyloom.corpus.themes.clusters.partitions import Points
from psyloom.corpus.themes.clusters.stability import beyond_chance
from psyloom.corpus.themes.hierarchy import Broad, Division, Hierarchy, Labels, owners_of, shares_of
from psyloom.language.encoders.sentences import Sentences

FEWEST_FINE, MOST_FINE, SENTENCES_A_THEME = 6, 24, 30
WORTH_A_THEME = 0.25  # the overlap between halves, beyond chance, at which a theme adds more than it blurs
ALIKE = 0.1  # the mean cosine at which fine themes share a broad one
ROUNDS, MOST_SENTENCES = 4, 10_000

_NUMBERS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20)
_HALVINGS = 3


class Corpus(NamedTuple):
    """The texts that themes are fitted on."""

    sentences: Sentences
    people: Labels  # of the texts
    fitted: Labels  # the places of the sentences that count, among all in the order of the texts

    def part(self, places: Labels) -> tuple[Points, Labels]:
        """The vectors of the sentences at these places, and their writers."""
        vectors = self.sentences.vectors[self.sentences.weights.indices[places]]
        return vectors, self.people[owners_of(self.sentences)[places]]

    def of_texts(self, is_kept: np.ndarray) -> "Corpus":
        return self._replace(fitted=self.fitted[is_kept[owners_of(self.sentences)[self.fitted]]])


class Size(NamedTuple):
    most: int  # the largest number of fine themes that was tried
    chosen: int


def choose_sizes(corpus: Corpus, broad: Broad | None, generator: np.random.Generator) -> list[Size]:
    """For each broad theme, or for all the sentences, how many fine themes there are."""
    parts, fewest = _parts(corpus, broad), 1 if broad else FEWEST_FINE
    return [_size(*corpus.part(part), fewest, max(MOST_FINE // len(parts), 3), generator) for part in parts]


def _size(vectors: Points, people: Labels, fewest: int, limit: int, generator: np.random.Generator) -> Size:
    """The number whose themes, added up, recur best in two halves of the people."""
    most = min(limit, len(vectors) // SENTENCES_A_THEME, int(np.sqrt(len(vectors)) / 2))
    numbers = [k for k in _NUMBERS if min(fewest, max(most, 3)) <= k <= most]
    writers = np.unique(people, return_inverse=True)[1]
    if not numbers or writers.max() < 1:
        return Size(most, 1)
    worth = np.zeros(len(numbers))
    for _ in range(_HALVINGS):
        is_first = generator.permutation(writers.max() + 1)[writers] % 2 == 0
        halves = [Consensus(vectors[own], writers[own], most, 1, generator) for own in (is_first, ~is_first)]
        for place, k in enumerate(numbers):
            first, second = (half.division(k).scores(vectors).argmax(axis=1) for half in halves)
            overlaps = np.append(beyond_chance(first, second), beyond_chance(second, first))
            worth[place] += (overlaps - WORTH_A_THEME).sum()
    return Size(most, numbers[worth.argmax()] if worth.max() > 0 or fewest > 1 else 1)


def _parts(corpus: Corpus, broad: Broad | None) -> list[Labels]:
    if broad is None:
        return [corpus.fitted]
    labels = broad.of_sentences(corpus.sentences)[corpus.fitted]
    return [corpus.fitted[labels == label] for label in range(len(broad.centres))]


def divide(
    corpus: Corpus, broad: Broad | None, sizes: Sequence[Size], rounds: int, generator: np.random.Generator
) -> Hierarchy:
    """The fine themes of each broad one, the largest first. Without `broad` they are still ungrouped."""
    parts = zip(_parts(corpus, broad), sizes, strict=True)
    found = [_division(*corpus.part(part), corpus, size, rounds, generator) for part, size in parts]
    parents = np.repeat(np.arange(len(found)), [len(one.offsets) for one in found])
    return Hierarchy(Division(*map(np.concatenate, zip(*found, strict=True))), parents, broad)


def _division(
    vectors: Points, people: Labels, corpus: Corpus, size: Size, rounds: int, generator: np.random.Generator
) -> Division:
    if size.chosen == 1 or len(vectors) < 2 * size.most:
        return Division(np.zeros((1, vectors.shape[1])), np.zeros(1))
    division = Consensus(vectors, people, size.most, rounds, generator).division(size.chosen)
    scores, kept = division.scores(vectors), np.arange(len(division.offsets))
    while True:  # what a few people wrote is no theme, so its sentences go to the next nearest
        labels = scores[:, kept].argmax(axis=1)
        counts = np.bincount(labels, minlength=len(kept))
        small = [*np.flatnonzero(counts == 0), *too_small(labels, people, corpus.people.max() + 1)]
        if not small or len(kept) == 1:
            order = kept[np.argsort(-counts, kind="stable")]
            return Division(division.directions[order], division.offsets[order])
        kept = np.delete(kept, min(small, key=counts.__getitem__))


def grouped(corpus: Corpus, hierarchy: Hierarchy, k: int | None = None) -> Hierarchy:
    """Fine themes share a broad one if the texts that hold them are alike. The largest comes first."""
    if (count := len(hierarchy.parents)) < 2:
        return hierarchy
    texts, labels = corpus.sentences.of_texts(), hierarchy.of_sentences(corpus.sentences)
    rows = np.unique(owners_of(corpus.sentences)[corpus.fitted])
    shares = shares_of(corpus.sentences.weights, labels, count)[rows]
    tree = linkage(normalize(shares.T @ (texts[rows] - texts[rows].mean(axis=0))), "average", "cosine")
    k = k or max(min(fcluster(tree, 1 - ALIKE, "distance").max(), 2 * count // 3), 2)
    groups = fcluster(tree, k, "maxclust") - 1
    led = (shares @ (groups[:, None] == np.arange(groups.max() + 1))).argmax(axis=1)
    ranks = np.argsort(np.argsort(-np.bincount(led, minlength=groups.max() + 1), kind="stable"))
    order = np.argsort(ranks[groups], kind="stable")
    return Hierarchy(Division(*(part[order] for part in hierarchy.fine)), ranks[groups][order], None)
