"""Texts as the vectors of their sentences, so that a corpus is encoded once for every use."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from psyloom.arrays import Vectors
from psyloom.language.cleaning import EMOJI
from psyloom.language.encoders.encoder import Encoder
from psyloom.language.english import split_sentences
from psyloom.language.rules import get_language
from psyloom.parallel.batches import map_batches
from psyloom.privacy import NAME, PLACEHOLDER, USER
from psyloom.progress import Progress, silent


class Sentences(NamedTuple):
    vectors: NDArray[np.float32]  # of length 1, for each distinct sentence
    weights: csr_array  # texts by those sentences: the share of the text's words that each holds

    def take(self, rows: NDArray[np.intp]) -> "Sentences":
        return self._replace(weights=self.weights[rows])

    def of_texts(self) -> Vectors:
        """A unit vector for each text, and zeros for an empty one."""
        return normalize(self.weights @ self.vectors)


def encode_sentences(
    texts: Sequence[str],
    encoder: Encoder,
    *,
    language: str = "en",
    jobs: int = 1,
    progress: Progress = silent,
) -> Sentences:
    """`texts` are cleaned, and `language` is their code. What a text gets does not depend on the others."""
    split = [sentences_of(text, language) for text in texts]
    every = [sentence for own in split for sentence in own]
    distinct = sorted(dict.fromkeys(every), key=len)  # the encoder is faster on texts of one length
    task = partial(_encoded, encoder=encoder)
    parts = map_batches(task, distinct, jobs=jobs, processes=False, step="Encoding", progress=progress)
    vectors = np.concatenate([np.empty((0, encoder.dimensions), np.float32), *(part for _, part in parts)])
    places = pd.Index(distinct, dtype=object).get_indexer(pd.Index(every, dtype=object))
    sizes = np.array([sentence.count(" ") + 1.0 for sentence in every])
    counts = [len(own) for own in split]
    totals = np.bincount(owners := np.repeat(np.arange(len(texts)), counts), sizes, len(texts))
    cells = (sizes / totals[owners], places, np.cumsum([0, *counts]))  # in the order of the text
    return Sentences(vectors, csr_array(cells, shape=(len(texts), len(distinct))))


def sentences_of(text: str, language: str = "en") -> list[str]:
    """Those of a cleaned text, as they are encoded."""
    plain = readable(text, language).strip()
    return split_sentences(plain) or [plain] * bool(plain)


def readable(text: str, language: str = "en") -> str:
    """Left as they are, the placeholders would make the texts that have one alike. Emoji are unknown."""
    someone = get_language(language).someone
    return EMOJI.sub("", PLACEHOLDER.sub(lambda match: someone if match[0] in (NAME, USER) else "", text))


def _encoded(sentences: Sequence[str], encoder: Encoder) -> NDArray[np.float32]:
    return encoder.encode(sentences).astype(np.float32)
