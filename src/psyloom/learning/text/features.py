"""The families of features of a column of texts. No outcome has a part in them, so folds can share them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from psyloom.arrays import Vectors
from psyloom.language.dictionaries import Dictionary
from psyloom.language.encoders import Encoder
from psyloom.language.encoders.sentences import Sentences, encode_sentences
from psyloom.language.terms import Counts, count_terms, terms_of
from psyloom.learning.text.tone import feeling_directions, valence_cues
from psyloom.privacy import FEWEST_PEOPLE, Shown
from psyloom.progress import Progress, silent

# Each family's share of the variance when they are fitted together.
FAMILIES = {
    "words": 0.45,
    "phrases": 0.65,
    "themes": 0.4,
    "categories": 0.08,
    "tone": 0.22,
    "meaning": 1.0,
    "length": 0.03,
}

_STANDARDISED = ("categories", "tone", "length")  # their columns are in different units
_FURTHEST = 4.0  # SDs, so that one odd score cannot outvote the rest of a text
_MOST_TERMS = 20_000  # of each kind
_SENTENCES_A_CLUSTER, _MOST_CLUSTERS, _MOST_CLUSTERED = 20, 100, 6_000
_UNRELATED = 0.1  # the cosine up to which a sentence has nothing of a cluster


@dataclass(frozen=True)
class Reading:
    """What each cleaned text has by itself. An empty text was not given."""

    words: Counts
    phrases: Counts
    rates: Vectors  # of the dictionary's categories
    cues: Vectors  # of valence, in English
    sentences: Sentences | None
    is_given: Any

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        language: str,
        dictionary: Dictionary | None,
        encoder: Encoder | None,
        jobs: int = 1,
        progress: Progress = silent,
    ) -> "Reading":
        words, phrases = count_terms(terms_of(text, language) for text in texts)
        nothing = np.empty((len(texts), 0))
        return cls(
            words,
            phrases,
            dictionary.rates(texts) if dictionary else nothing,
            valence_cues(words) if language == "en" else nothing,
            encode_sentences(texts, encoder, jobs=jobs, progress=progress) if encoder else None,
            np.array([bool(text) for text in texts]),
        )

    @cached_property
    def lengths(self) -> Vectors:
        return self.words.matrix.sum(axis=1)


class Scaling(NamedTuple):
    centre: Vectors  # empty for a sparse block, which is centred as it is used
    scale: Vectors


@dataclass(frozen=True)
class FeatureMap:
    """It turns a `Reading` into blocks, in each of which the variances sum to 1."""

    terms: dict[str, pd.Index]  # for words and for phrases
    idf: dict[str, Vectors]
    clusters: Vectors  # the sentences' mean, and then the direction of each cluster from it
    directions: Vectors  # of feelings, among the sentence vectors
    scalings: dict[str, Scaling]  # for the families that vary

    @classmethod
    def fit(
        cls, reading: Reading, people: Any, shown: Shown, language: str, encoder: Encoder | None, seed: int
    ) -> "FeatureMap":
        """The model keeps no word or phrase that its report could not show."""
        terms, idf = {}, {}
        for kind, counts in (("words", reading.words), ("phrases", reading.phrases)):
            common = counts.commonest(people, FEWEST_PEOPLE, _MOST_TERMS, shown)
            texts_with = np.bincount(common.matrix.indices, minlength=len(common.terms))
            terms[kind], idf[kind] = common.terms, np.log((1 + len(people)) / (1 + texts_with)) + 1
        clusters = np.empty((0, 0)) if reading.sentences is None else _clusters(reading.sentences, seed)
        has_feelings = encoder is not None and language == "en"
        directions = feeling_directions(encoder) if encoder and has_feelings else np.empty((0, 0))
        unscaled = cls(terms, idf, clusters, directions, {})
        found = {
            family: _scaling(block[reading.is_given], family in _STANDARDISED)
            for family, block in unscaled._raw(reading)
        }
        return replace(unscaled, scalings={family: one for family, one in found.items() if one})

    def transform(self, reading: Reading) -> dict[str, Any]:
        """A text that was not given has zeros."""
        blocks = {}
        for family, block in self._raw(reading):
            if family not in self.scalings:
                continue
            centre, scale = self.scalings[family]
            if issparse(block):
                blocks[family] = (block / scale[0]).astype(np.float32)
                continue
            scaled = (block - centre) / scale * reading.is_given[:, None]
            limit = _FURTHEST / np.sqrt(np.isfinite(scale).sum()) if family in _STANDARDISED else np.inf
            blocks[family] = scaled.clip(-limit, limit).astype(np.float32)
        return blocks

    def _raw(self, reading: Reading) -> Iterable[tuple[str, Any]]:
        for kind, counts in (("words", reading.words), ("phrases", reading.phrases)):
            if len(self.terms[kind]):
                weighted = counts.of(self.terms[kind])
                weighted.data = (1 + np.log(weighted.data)) * self.idf[kind][weighted.indices]
                yield kind, csr_array(normalize(weighted))
        tone = reading.cues
        if reading.sentences is not None:
            # A short sentence often says most: "I am fine."
            vectors, each = reading.sentences.vectors, reading.sentences.weights.sign()
            yield "meaning", (meaning := normalize(each @ vectors))
            if len(self.clusters):
                nearness = normalize(vectors - self.clusters[0]) @ self.clusters[1:].T
                yield "themes", normalize(each @ (nearness - _UNRELATED).clip(min=0))
            if len(self.directions):
                tone = np.hstack([tone, meaning @ self.directions.T])
        yield "tone", tone
        yield "categories", np.sign(reading.rates) * np.sqrt(np.abs(reading.rates))
        yield "length", np.log1p(reading.lengths)[:, None]

    def arrays(self) -> dict[str, Any]:
        """For a saved model. Terms are one run of bytes, since an array of strings pads each."""
        arrays: dict[str, Any] = {"clusters": self.clusters, "directions": self.directions}
        for kind, terms in self.terms.items():
            arrays[kind] = np.frombuffer("\n".join(terms).encode(), dtype=np.uint8)
            arrays[f"{kind}.idf"] = self.idf[kind]
        for family, (centre, scale) in self.scalings.items():
            arrays |= {f"{family}.centre": centre, f"{family}.scale": scale}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, Any]) -> "FeatureMap":
        kinds = ("words", "phrases")
        return cls(
            {kind: pd.Index(arrays[kind].tobytes().decode().splitlines(), dtype=object) for kind in kinds},
            {kind: arrays[f"{kind}.idf"] for kind in kinds},
            arrays["clusters"],
            arrays["directions"],
            {
                family: Scaling(arrays[f"{family}.centre"], arrays[f"{family}.scale"])
                for family in FAMILIES
                if f"{family}.scale" in arrays
            },
        )


def _scaling(block: Any, by_column: bool) -> Scaling | None:
    """None if nothing varies."""
    if not block.shape[0]:
        return None
    centre = block.mean(axis=0)
    variances = (block**2).mean(axis=0) - centre**2 if issparse(block) else block.var(axis=0)
    if not (varies := variances > 1e-10).any():
        return None
    if by_column:
        return Scaling(centre, np.where(varies, np.sqrt(variances * varies.sum()), np.inf))
    return Scaling(centre[: 0 if issparse(block) else None], np.sqrt([variances.sum()]))


def _clusters(sentences: Sentences, seed: int) -> Vectors:
    """They let the model learn what no direction of the text's mean vector holds."""
    drawn = np.random.default_rng(seed).permutation(len(sentences.vectors))[:_MOST_CLUSTERED]
    vectors = sentences.vectors[drawn]
    if (count := min(len(np.unique(vectors.round(4), axis=0)) // _SENTENCES_A_CLUSTER, _MOST_CLUSTERS)) < 2:
        return np.empty((0, 0))
    mean = vectors.mean(axis=0)
    state = int(np.random.SeedSequence(seed).generate_state(1)[0])
    fit = KMeans(count, n_init=1, max_iter=20, random_state=state).fit(normalize(vectors - mean))
    # The centre of a few sentences would all but give them away.
    centres = fit.cluster_centers_[np.bincount(fit.labels_, minlength=count) >= _SENTENCES_A_CLUSTER // 2]
    return np.vstack([mean, normalize(centres)]).astype(float)
