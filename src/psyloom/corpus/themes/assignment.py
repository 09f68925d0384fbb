"""Give posts their cluster and stressor. No post depends on another, so any worker may take any batch."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from psyloom.arrays import Vectors
from psyloom.corpus.posts.reading import Posts, encode_batch
from psyloom.corpus.themes.clusters.evidence import numbered_people
from psyloom.corpus.themes.clusters.kmeans import Centroids, Clusters, find_clusters
from psyloom.corpus.themes.clusters.subjects import subjects_p
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.stressors.model import load_stressor_model
from psyloom.language.encoders import Encoder, load_encoder, load_same_encoder
from psyloom.language.english import split_sentences
from psyloom.parallel.batches import map_batches
from psyloom.privacy import NAME, PLACEHOLDER, USER

_FRAMES = (
    "{0} called me yesterday.",
    "I told {1} about it.",
    "It was {2} idea.",
    "{0} said that {0} would come.",
    "I have known {1} for years.",
    "I went to {2} place.",
)


class Embedded(NamedTuple):
    vectors: Vectors  # a unit vector for each post
    stressors: pd.DataFrame  # stressor, probability, confident


def cluster_posts(
    posts: Posts, fitted: pd.Series, encoder: Encoder, options: Options
) -> tuple[Clusters, pd.DataFrame]:
    """Fit clusters to the `fitted` texts, and give every row its own."""
    progress = options.progress
    codes, distinct = pd.factorize(fitted)
    # The encoder releases the interpreter lock, and threads share one copy of it.
    in_batches = partial(map_batches, jobs=options.jobs, progress=progress, processes=False)
    batches = in_batches(partial(_embed, encoder=encoder), list(distinct), step="Encoding")
    vectors, stressors = zip(*(batch for _, batch in batches), strict=True)
    embedded = Embedded(np.vstack(vectors), pd.concat(stressors, ignore_index=True))
    people = numbered_people(posts.people[fitted.index].tolist()).tolist()
    p = subjects_p(list(map(_readable, fitted)), people, partial(encode_batch, encoder=encoder))
    settings = options.pick("clusters_by", "seed", "progress")
    found = find_clusters(
        embedded.vectors[codes], k=options.n_clusters, people=people, p_subjects=p, **settings
    )
    found = replace(found, centroids=found.centroids._replace(encoder=encoder.identity))

    parts = [_assigned(embedded, found.centroids)]
    others = pd.Index(posts.texts, dtype="str").difference(distinct, sort=False)
    task = partial(assign_posts, centroids=found.centroids, encoder_model=options.encoder_model)
    parts += [part for _, part in in_batches(task, list(others), step="Assigning the other posts")]
    rows = distinct.append(others).get_indexer(posts.table["text"])  # -1 for a row without a text
    labelled = pd.concat(parts, ignore_index=True).reindex(rows).reset_index(drop=True)
    table = posts.table.drop(columns=["status", "text"]).join(labelled)
    return found, table.assign(status=posts.table["status"], fitted=table.index.isin(fitted.index))


def read_meanings(texts: Sequence[str], *, encoder_model: str | None = None) -> Embedded:
    """Give each post a vector, which is the mean of its sentences' weighted by length, and a stressor.

    Parameters
    ----------
    texts
        Cleaned posts.
    encoder_model
        The sentence encoder of the vectors, by its name on the hub or its folder. Stressors always come
        from the encoder that their coefficients were fitted on.

    Examples
    --------
    >>> from psyloom.corpus.themes import read_meanings
    >>> read_meanings(["My boss gives me too much work."]).stressors["stressor"].tolist()
    ['Work']
    """
    return _embed(texts, load_encoder(encoder_model=encoder_model))


def _embed(texts: Sequence[str], encoder: Encoder) -> Embedded:
    posts = [split_sentences(text) or [text] for text in map(_readable, texts)]
    codes, sentences = pd.factorize(pd.Series([one for post in posts for one in post], dtype=object))
    stressors, ends = load_stressor_model(), np.cumsum([len(post) for post in posts])[:-1]
    by_post = for_stressors = np.split(encode_batch(list(sentences), encoder)[codes], ends)
    theirs = encoder
    if encoder.identity != stressors.encoder:
        theirs = load_same_encoder(stressors.encoder)
        for_stressors = np.split(encode_batch(list(sentences), theirs)[codes], ends)
    means = [
        np.average(own, axis=0, weights=[sentence.count(" ") + 1 for sentence in post])
        for post, own in zip(posts, by_post, strict=True)
    ]
    gender = _he_or_she(encoder)
    neutral = [mean - (mean @ gender) * gender for mean in means]
    labels = stressors.label(posts, for_stressors, partial(encode_batch, encoder=theirs))
    return Embedded(normalize(np.array(neutral)), labels)


def _readable(text: str) -> str:
    """Left as they are, the placeholders would gather the posts that have one into a theme."""
    return PLACEHOLDER.sub(lambda match: "someone" if match[0] in (NAME, USER) else "", text)


@lru_cache(maxsize=1)
def _he_or_she(encoder: Encoder) -> Vectors:
    """The direction in which pronouns move a vector. Left in, it splits one theme into "he" and "she"."""
    he, she = (
        encode_batch([frame.format(*pronouns) for frame in _FRAMES], encoder)
        for pronouns in (("he", "him", "his"), ("she", "her", "her"))
    )
    difference = (he - she).mean(axis=0)
    return difference / np.linalg.norm(difference)


def assign_posts(
    texts: Sequence[str], centroids: Centroids, *, encoder_model: str | None = None
) -> pd.DataFrame:
    """Give new posts their cluster, their stressor, its probability, and whether that is confident.

    Parameters
    ----------
    texts
        One or more cleaned posts. A post's row does not depend on the others.
    centroids
        Those of `find_themes` or `find_clusters`.
    encoder_model
        The sentence encoder that the clusters were found with. The centroids of `find_themes` know theirs,
        unless it was a folder, and refuse another.

    Examples
    --------
    >>> from psyloom.corpus import simulate_posts
    >>> from psyloom.corpus.themes import assign_posts, find_clusters, read_meanings
    >>> clusters = find_clusters(read_meanings(list(simulate_posts(30)["text"])).vectors, k=2)
    >>> list(assign_posts(["I cannot pay the rent."], clusters.centroids).columns)
    ['cluster', 'stressor', 'probability', 'confident']
    """
    if centroids.encoder is None:
        return _assigned(read_meanings(texts, encoder_model=encoder_model), centroids)
    encoder = load_same_encoder(centroids.encoder, encoder_model=encoder_model)
    return _assigned(_embed(texts, encoder), centroids)


def _assigned(embedded: Embedded, centroids: Centroids) -> pd.DataFrame:
    clusters = pd.DataFrame({"cluster": centroids.assign(embedded.vectors)}, dtype="Int64")
    return clusters.join(embedded.stressors)
