"""Give each sentence its fine theme, inside a broad one. No text's answer depends on another's."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from psyloom.arrays import Floats, Vectors
from psyloom.language.encoders.sentences import Sentences

Labels = NDArray[np.intp]

CONTEXT = 0.3  # the weight of its text beside a sentence. It decides for those with no subject of their own.

_DOUBLINGS, _TIE = 8, 1e-9


class Division(NamedTuple):
    """A sentence goes to the cluster with the highest score, which is linear in its vector."""

    directions: Vectors
    offsets: Vectors

    def scores(self, vectors: Floats) -> Vectors:
        return vectors @ self.directions.T + self.offsets


class Broad(NamedTuple):
    """Clusters of whole texts."""

    text_mean: Vectors
    sentence_mean: Vectors
    centres: Vectors

    def of_sentences(self, sentences: Sentences) -> Labels:
        """The text's weight is doubled until the cluster of the text holds most of its words."""
        owners, weights = owners_of(sentences), sentences.weights
        texts = closeness(sentences.of_texts(), self.text_mean, self.centres)
        own = closeness(sentences.vectors, self.sentence_mean, self.centres)[weights.indices]
        nearest, context = texts.argmax(axis=1), np.full(len(texts), CONTEXT)
        is_nearest = nearest[:, None] == np.arange(len(self.centres))
        for _ in range(_DOUBLINGS):
            labels = (own + (context[:, None] * texts)[owners]).argmax(axis=1)
            shares = shares_of(weights, labels, len(self.centres))
            trails = shares[is_nearest] <= np.where(is_nearest, 0, shares).max(axis=1) + _TIE
            context[trails] *= 2
        return np.where(trails[owners], nearest[owners], labels)


class Hierarchy(NamedTuple):
    """Themes count from 0. Without `broad`, the broad themes are no more than groups of the fine ones."""

    fine: Division
    parents: Labels  # of the fine themes, in rising order
    broad: Broad | None

    def of_sentences(self, sentences: Sentences) -> Labels:
        """The fine theme of each sentence, in the order of the texts."""
        scores = self.fine.scores(sentences.vectors)[sentences.weights.indices]
        if self.broad is not None:
            scores[self.broad.of_sentences(sentences)[:, None] != self.parents] = -np.inf
        return scores.argmax(axis=1)

    def leading(self, sentences: Sentences, labels: Labels) -> Labels:
        """Each text's broad theme with most of its words, given the `labels` of its sentences."""
        return shares_of(sentences.weights, self.parents[labels], self.parents.max() + 1).argmax(axis=1)


def closeness(vectors: Floats, mean: Vectors, centres: Vectors) -> Vectors:
    """Rows by centres. The highest is the nearest, after the vectors are centred and scaled to length 1."""
    return unit(vectors - mean) @ centres.T - (centres**2).sum(axis=1) / 2


def unit(rows: NDArray[Any]) -> NDArray[Any]:
    """Scaled to length 1. Unlike scikit-learn's, it takes no rows at all, or a stack of tables."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)


def owners_of(sentences: Sentences) -> Labels:
    """The text of each sentence."""
    return np.repeat(np.arange(sentences.weights.shape[0]), np.diff(sentences.weights.indptr))


def shares_of(weights: csr_array, labels: Labels, count: int) -> Vectors:
    """Texts by themes: the share of the words that are in sentences with each label."""
    return csr_array((weights.data, labels, weights.indptr), shape=(weights.shape[0], count)).toarray()
