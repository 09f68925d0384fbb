"""Give posts their themes and stressor. No post depends on another, so any worker may take any batch."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.arrays import Vectors
from psyloom.corpus.posts.reading import Posts, encode_batch
from psyloom.corpus.themes.clusters.kmeans import Centroids
from psyloom.corpus.themes.fitting import he_or_she
from psyloom.corpus.themes.model import ThemeModel, without_direction
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.stressors.model import load_stressor_model
from psyloom.language.encoders import Encoder, load_encoder_for_posts, load_same_encoder
from psyloom.language.encoders.sentences import Sentences, encode_sentences, sentences_of
from psyloom.parallel.batches import batches, map_batches

_STRESSOR = {"stressor": "str", "probability": float, "confident": "boolean"}


class Embedded(NamedTuple):
    vectors: Vectors  # a unit vector for each post
    stressors: pd.DataFrame  # stressor, probability, confident


class Assigned(NamedTuple):
    posts: pd.DataFrame  # every row
    shares: pd.DataFrame  # the used rows by the themes
    n_far: int  # of those rows, from their broad theme


def assign_rows(
    posts: Posts,
    fitted: pd.Series,
    sentences: Sentences,
    model: ThemeModel,
    encoder: Encoder,
    options: Options,
) -> Assigned:
    """`sentences` are those of the `fitted` texts. The others are encoded batch by batch."""
    known, distinct = list(fitted), pd.Index(fitted).unique()
    task = partial(_assigned, model=model, encoder=encoder)
    parts = [task(known[rows], sentences.take(np.arange(rows.start, rows.stop))) for rows in batches(known)]
    parts = [pd.concat(parts)[~fitted.duplicated().to_numpy()]]
    others = pd.Index(posts.texts, dtype="str").difference(distinct, sort=False)
    # The encoder releases the interpreter lock, and threads share one copy of it.
    in_batches = partial(map_batches, jobs=options.jobs, progress=options.progress, processes=False)
    parts += [part for _, part in in_batches(task, list(others), step="Assigning the other posts")]
    rows = distinct.append(others).get_indexer(posts.table["text"])  # -1 for a row without a text
    labelled = pd.concat(parts, ignore_index=True).reindex(rows).reset_index(drop=True)
    table = posts.table.drop(columns=["status", "text"]).join(labelled[["cluster", *_STRESSOR]])
    table = table.assign(status=posts.table["status"], fitted=table.index.isin(fitted.index))
    used = labelled.loc[posts.used]
    return Assigned(table, used[list(model.table["theme"])], int(used["is_far"].sum()))


def _assigned(
    texts: Sequence[str], sentences: Sentences | None = None, *, model: ThemeModel, encoder: Encoder
) -> pd.DataFrame:
    sentences = sentences or encode_sentences(texts, encoder, language=model.language)
    reading = model.read(sentences)
    table = _labelled(reading.leading, _stressors(texts, sentences, encoder, model.language))
    return table.assign(is_far=reading.is_far).join(reading.shares)


def _labelled(clusters: np.ndarray, stressors: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"cluster": clusters}, dtype="Int64").join(stressors)


def _stressors(texts: Sequence[str], sentences: Sentences, encoder: Encoder, language: str) -> pd.DataFrame:
    """The classifier reads only English, and only with the encoder that it was fitted on."""
    if language != "en":
        return pd.DataFrame(index=range(len(texts)), columns=list(_STRESSOR)).astype(_STRESSOR)
    model = load_stressor_model()
    if (own := model.own_encoder(encoder)) is not encoder:
        sentences = encode_sentences(texts, encoder := own)
    vectors = sentences.vectors[sentences.weights.indices].astype(float)
    by_post = np.split(vectors, sentences.weights.indptr[1:-1])
    return model.label(list(map(sentences_of, texts)), by_post, partial(encode_batch, encoder=encoder))


def _encoded(texts: Sequence[str], encoder: Encoder, language: str) -> tuple[Sentences, pd.DataFrame]:
    texts = [text if sentences_of(text, language) else "." for text in texts]  # every post needs a vector
    sentences = encode_sentences(texts, encoder, language=language)
    stressors = _stressors(texts, sentences, encoder, language)
    return without_direction(sentences, he_or_she(encoder, language)), stressors


def read_meanings(texts: Sequence[str], *, encoder_model: str | None = None) -> Embedded:
    """Give each post a vector, which is the mean of its sentences' weighted by length, and a stressor.

    Parameters
    ----------
    texts
        Cleaned English posts.
    encoder_model
        The sentence encoder of the vectors, by its name on the hub or its folder. Stressors always come
        from the encoder that their coefficients were fitted on.

    Examples
    --------
    >>> from psyloom.corpus.themes import read_meanings
    >>> read_meanings(["My boss gives me too much work."]).stressors["stressor"].tolist()
    ['Work']
    """
    sentences, stressors = _encoded(texts, load_encoder_for_posts(encoder_model=encoder_model), "en")
    return Embedded(sentences.of_texts(), stressors)


def assign_posts(
    texts: Sequence[str], centroids: Centroids, *, encoder_model: str | None = None
) -> pd.DataFrame:
    """Give new posts their cluster, their stressor, its probability, and whether that is confident.

    The clusters are those before any merging. For merged themes and for shares, give `find_themes` a `model`.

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
        encoder = load_encoder_for_posts(encoder_model=encoder_model)
    else:
        encoder = load_same_encoder(centroids.encoder, encoder_model=encoder_model)
    sentences, stressors = _encoded(texts, encoder, centroids.language)
    if (hierarchy := centroids.hierarchy) is None:
        return _labelled(centroids.assign(sentences.of_texts()), stressors)
    return _labelled(hierarchy.leading(sentences, hierarchy.of_sentences(sentences)) + 1, stressors)
