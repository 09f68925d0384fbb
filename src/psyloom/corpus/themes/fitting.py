"""From the vectors of sentences to broad themes with finer ones inside, each with its stability."""

from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from psyloom.arrays import Vectors, thinned
from psyloom.corpus.themes.clusters import nesting
from psyloom.corpus.themes.clusters.evidence import Recurrence, numbered_people, too_small
from psyloom.corpus.themes.clusters.kmeans import Centroids, Clusters, find_clusters
from psyloom.corpus.themes.clusters.nesting import Corpus, Size
from psyloom.corpus.themes.clusters.partitions import partitions
from psyloom.corpus.themes.clusters.stability import found_twice, overlaps
from psyloom.corpus.themes.clusters.subjects import LEVEL
from psyloom.corpus.themes.hierarchy import Broad, Hierarchy, Labels, closeness
from psyloom.corpus.themes.model import ThemeModel, without_direction
from psyloom.corpus.themes.options import ClustersBy, Options
from psyloom.language.encoders import Encoder
from psyloom.language.encoders.sentences import Sentences
from psyloom.parallel import ordered_map
from psyloom.progress import Progress, silent

_FEWEST_HALVINGS, _MOST_HALVINGS = 10, 30
_SENTENCES_HALVED, _SENTENCES_A_FIT = 70_000, 700  # the work for all halvings, and what any fit costs
_MOST_IN_A_HALF = 1_500  # texts
_FEWEST_FOR_THREADS = 1_000  # texts. With fewer, threads mostly wait for the interpreter lock
_FRAMES = (
    "{0} called me yesterday.",
    "I told {1} about it.",
    "It was {2} idea.",
    "{0} said that {0} would come.",
    "I have known {1} for years.",
    "I went to {2} place.",
)


class Fit(NamedTuple):
    model: ThemeModel
    clusters: Clusters  # the broad themes, with the evidence for their number


def fit_themes(
    sentences: Sentences, people: ArrayLike, *, encoder: Encoder, seed: int, language: str = ""
) -> ThemeModel:
    """Themes without names, as features of texts. That the texts have subjects is taken for granted.

    At least 20 texts must differ. With the `language` "en", "he" and "she" make no themes.
    """
    rows = thinned(np.flatnonzero(np.diff(sentences.weights.indptr)), Options.sample)
    writers = np.asarray(people)[rows]
    return find_hierarchy(sentences.take(rows), writers, encoder, language, p_subjects=0, seed=seed).model


def find_hierarchy(
    sentences: Sentences,
    people: ArrayLike,
    encoder: Encoder,
    language: str,
    *,
    p_subjects: float,
    n_clusters: int | None = None,
    clusters_by: ClustersBy = "evidence",
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = silent,
) -> Fit:
    """The `seed` draws the halves that judge the themes. The consensus has its own, so its themes stay."""
    ignored = he_or_she(encoder, language)
    jobs = jobs if sentences.weights.shape[0] >= _FEWEST_FOR_THREADS else 1
    sentences, writers = without_direction(sentences, ignored), numbered_people(people)
    texts, generator = sentences.of_texts(), np.random.default_rng(0)
    clusters = find_clusters(
        texts,
        k=n_clusters,
        clusters_by=clusters_by,
        people=writers.tolist(),
        p_subjects=p_subjects,
        seed=seed,
        jobs=jobs,
        progress=progress,
    )
    fitted = np.sort(generator.permutation(sentences.weights.nnz)[: nesting.MOST_SENTENCES])
    corpus, has_subjects = Corpus(sentences, writers, fitted), not p_subjects >= LEVEL
    sentence_mean = (sentences.weights.sum(axis=0) / len(texts)) @ sentences.vectors
    broad: Broad | None = Broad(clusters.centroids.mean, sentence_mean, clusters.centroids.centres)
    sizes = [Size(1, 1)] * clusters.k
    with threadpool_limits(limits=1):
        # Fine themes inside an arbitrary cut would be as unsteady as the cut.
        if has_subjects and clusters.structure != "clear" and not n_clusters and clusters_by == "evidence":
            if (whole := nesting.choose_sizes(corpus, None, generator))[0].chosen > 1:
                sizes, broad = whole, None
        elif has_subjects:
            sizes = nesting.choose_sizes(corpus, broad, generator)
        hierarchy = nesting.divide(corpus, broad, sizes, nesting.ROUNDS, generator)
        hierarchy = hierarchy if broad else nesting.grouped(corpus, hierarchy)
        labels = hierarchy.of_sentences(sentences)
        affordable = _SENTENCES_HALVED // (len(fitted) + _SENTENCES_A_FIT * len(sizes))
        is_divided = len(hierarchy.parents) > len(sizes)
        count = min(max(affordable * is_divided, _FEWEST_HALVINGS), _MOST_HALVINGS)
        draws = ordered_map(
            partial(_halving, corpus, texts, hierarchy, labels, sizes),
            np.random.default_rng([seed, 1]).spawn(count),
            jobs=jobs,
            step="Testing the themes in halves of the people",
            progress=progress,
        )
        recurrence, *stabilities = map(np.array, zip(*draws, strict=True))
        if broad is None:
            leading = hierarchy.leading(sentences, labels)
            clusters = _regrouped(clusters, texts, writers, hierarchy, leading, Recurrence(recurrence))
    clusters = replace(
        clusters, centroids=clusters.centroids._replace(encoder=encoder.identity, language=language)
    )
    model = ThemeModel.of(hierarchy, sentences, np.hstack(stabilities), ignored, encoder.identity, language)
    return Fit(model, clusters)


def _halving(
    corpus: Corpus,
    texts: Vectors,
    hierarchy: Hierarchy,
    labels: Labels,
    sizes: list[Size],
    generator: np.random.Generator,
) -> tuple[Vectors, Vectors, Vectors]:
    """A row of `Recurrence.draws`, and the stability of the broad and of the fine themes.

    Each half finds both levels anew, in the same numbers, and then labels everyone's sentences.
    """
    sentences, k = corpus.sentences, hierarchy.parents.max() + 1
    leading = hierarchy.leading(sentences, labels)
    is_first = generator.permutation(corpus.people.max() + 1)[corpus.people] % 2 == 0
    fine, broad = [], []
    for is_own in (is_first, ~is_first):
        half = corpus.of_texts(is_own)
        if hierarchy.broad is None:
            found = nesting.grouped(half, nesting.divide(half, None, sizes, 1, generator), k)
        else:
            points = normalize(thinned(texts[is_own], _MOST_IN_A_HALF) - hierarchy.broad.text_mean)
            centres = partitions(points.astype(np.float32), [k])[k].cluster_centers_.astype(float)
            nearest = closeness(texts, hierarchy.broad.text_mean, centres).argmax(axis=1)
            matched = [sizes[match] for match in overlaps(nearest, leading, len(centres)).argmax(axis=1)]
            found = nesting.divide(half, hierarchy.broad._replace(centres=centres), matched, 1, generator)
        fine.append(found.of_sentences(sentences))
        broad.append(found.leading(sentences, fine[-1]))
    steadiness = np.mean([overlaps(leading, one, k).max(axis=1) for one in broad], axis=0)
    return (
        np.array([adjusted_rand_score(*broad), *steadiness]),
        found_twice(leading, broad[0], broad[1], k),
        found_twice(labels, fine[0], fine[1], len(hierarchy.parents)),
    )


def _regrouped(
    clusters: Clusters,
    texts: Vectors,
    people: Labels,
    hierarchy: Hierarchy,
    leading: Labels,
    recurrence: Recurrence,
) -> Clusters:
    """With the groups of fine themes in place of clusters that the evidence did not support."""
    points = normalize(texts - clusters.centroids.mean)
    members = leading == np.arange(hierarchy.parents.max() + 1)[:, None]
    centres = members @ points / np.maximum(members.sum(axis=1, keepdims=True), 1)
    is_divided = len(set(leading)) > 1
    return replace(
        clusters,
        labels=leading + 1,
        centroids=Centroids(clusters.centroids.mean, centres, hierarchy=hierarchy),
        silhouettes=silhouette_samples(points, leading) if is_divided else np.zeros(len(points)),
        structure="unclear" if len(centres) > 1 else "none",
        agreement=recurrence.agreement,
        steadiness=recurrence.steadiness,
        small=tuple(too_small(leading + 1, people)),
    )


@lru_cache(maxsize=1)
def he_or_she(encoder: Encoder, language: str) -> Vectors:
    """The direction in which English pronouns move a vector. Left in, it splits a theme by gender."""
    if language != "en":
        return np.zeros(encoder.dimensions)
    he, she = (
        encoder.encode([frame.format(*pronouns) for frame in _FRAMES])
        for pronouns in (("he", "him", "his"), ("she", "her", "her"))
    )
    difference = (he - she).mean(axis=0)
    return difference / np.linalg.norm(difference)
