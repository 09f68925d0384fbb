"""Latent Dirichlet allocation by batch variational Bayes (Blei, Ng and Jordan, 2003).

It gives scikit-learn's topics, but updates all documents at once. Its loop over them is ten times slower.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

from psyloom.arrays import Vectors

PASSES, STEPS_A_DOCUMENT = 10, 20

_SETTLED = 1e-3  # the mean change in a document's topics
_START = 100.0, 0.01  # the shape and scale of the gamma distribution of starting values


def fit_lda(counts: csr_array, topics: int, state: int) -> Vectors:
    """Topics by words: the expected counts, with the prior. `counts` is documents by words."""
    random, prior = np.random.RandomState(state), 1 / topics
    words = random.gamma(*_START, (topics, counts.shape[1]))
    for _ in range(PASSES):
        of_words = _typical(words).T
        mixtures = random.gamma(*_START, (counts.shape[0], topics))
        rows, own = np.arange(len(mixtures)), counts
        for _ in range(STEPS_A_DOCUMENT):
            typical = _typical(mixtures[rows])
            updated = prior + typical * (_surprise(own, typical, of_words) @ of_words)
            is_moving = np.abs(updated - mixtures[rows]).mean(axis=1) >= _SETTLED
            mixtures[rows] = updated
            if not is_moving.all():
                rows, own = rows[is_moving], own[is_moving]
        typical = _typical(mixtures)
        words = prior + (of_words * (_surprise(counts, typical, of_words).T @ typical)).T
    return words


def _typical(dirichlets: Vectors) -> Vectors:
    """The geometric means of each row's Dirichlet distribution."""
    return np.exp(digamma(dirichlets) - digamma(dirichlets.sum(axis=1, keepdims=True)))


def _surprise(counts: csr_array, mixtures: Vectors, of_words: Vectors) -> csr_array:
    """Each count over the weight that its document's topics give its word."""
    by_count = np.repeat(mixtures, np.diff(counts.indptr), axis=0), of_words.take(counts.indices, axis=0)
    weights = np.einsum("ct,ct->c", *by_count) + np.finfo(float).eps
    return csr_array((counts.data / weights, counts.indices, counts.indptr), shape=counts.shape)
