"""The features of texts: those that each text has by itself, and what a method makes of them."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack
from sklearn.preprocessing import normalize

from psyloom.corpus.classification.algorithms import Method
from psyloom.corpus.posts.reading import encode_batch
from psyloom.downloads import EncoderId
from psyloom.language.cleaning import EMOJI
from psyloom.language.encoders import Encoder
from psyloom.language.english import split_sentences
from psyloom.language.lexicons.valence import english_valence
from psyloom.privacy import PLACEHOLDER, Shown

Numbers = NDArray[np.float64]

FEWEST_TEXTS_A_TERM = 2
KEY_BIGRAMS = 2_000

_MOST_TERMS = 50_000
_TONE_WEIGHT = 0.1  # beside a TF-IDF vector and a sentence vector, each of length 1
_TONE_LIMIT = 4.0  # standard deviations, so that one odd score cannot outvote the rest of a text
_VADER_SCORES = 5  # the first columns of `Features.tone`

# Only words and emoji are captured. Anything else leaves "", across which no bigram reaches.
_TOKEN = re.compile(
    rf"{PLACEHOLDER.pattern}|([^\W\d_]+(?:'[^\W\d_]+)?(?!\w)|{EMOJI.pattern})|\w+|[^\w\s-]|\n"
)
_LONGEST_FOR_VADER = 80  # words. Its time grows with the square of a text's length.
_STYLE_WORDS = [
    words.split()
    for words in (
        "i me my myself mine i'm i've i'll i'd im ive",
        "you your yours you're you've",
        "we us our we're we've",
        "he she him her his he's she's",
        "not no never nothing cannot don't can't didn't doesn't isn't wasn't won't couldn't haven't dont "
        "cant",
        "was were had did didn't wasn't",
        "am is are do i'm im it's don't",
    )
]


@dataclass(frozen=True)
class Features:
    """No other text and no label plays a part in them, so folds can share them."""

    terms: pd.Index  # words and bigrams, sorted
    counts: csr_array  # texts by terms
    lengths: Numbers  # in words
    tone: Numbers  # VADER's scores and rates of style; no columns unless a method needs them
    vectors: Numbers  # likewise
    encoder: EncoderId | None  # which made the vectors

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, rows: NDArray[np.intp]) -> "Features":
        by_text = self.counts[rows], self.lengths[rows], self.tone[rows], self.vectors[rows]
        return Features(self.terms, *by_text, self.encoder)

    def without_withheld(self, shown: Shown) -> "Features":
        """A model then holds no word that its report may not show."""
        words = {word: word in shown for word in self.terms if " " not in word}
        kept = np.array([all(map(words.get, term.split())) for term in self.terms], dtype=bool)
        terms = self.terms[kept]
        # pandas fills its table at the first look-up, which threads must not share.
        terms.get_indexer(terms[:1])
        return replace(self, terms=terms, counts=self.counts[:, kept].sorted_indices())

    def counts_of(self, terms: pd.Index) -> csr_array:
        if terms is self.terms:
            return self.counts
        places = self.terms.get_indexer(terms)
        known = np.flatnonzero(places >= 0)
        chooser = csr_array(
            (np.ones(len(known)), (places[known], known)), shape=(len(self.terms), len(terms))
        )
        return (self.counts @ chooser).sorted_indices()


class FeatureMap(NamedTuple):
    """It is learnt from the training texts alone. An array that the method has no use for is empty."""

    terms: pd.Index
    idf: Numbers
    bigram_weights: Numbers  # terms by 3: positive PMI, and that of the negative and of the positive bigrams
    tone_means: Numbers
    tone_scales: Numbers
    centre: Numbers  # of the sentence vectors

    @classmethod
    def fit(cls, method: Method, features: Features) -> "FeatureMap":
        texts_with = np.bincount(features.counts.indices, minlength=len(features.terms))
        kept = np.flatnonzero((texts_with >= FEWEST_TEXTS_A_TERM) & (method.terms != "none"))
        is_bigram = np.array([" " in term for term in features.terms[kept]], dtype=bool)
        if method.terms == "words":
            kept = kept[~is_bigram]
        elif method.terms == "words and key bigrams":
            bigrams = kept[is_bigram]
            support = texts_with[bigrams] * _positive_pmi(features, bigrams)
            best = np.argsort(-support, kind="stable")[: min(KEY_BIGRAMS, np.count_nonzero(support))]
            kept = np.union1d(kept[~is_bigram], bigrams[best])
        kept = np.sort(kept[np.argsort(-texts_with[kept], kind="stable")[:_MOST_TERMS]])

        terms, weights = features.terms[kept], np.empty((len(kept), 0))
        if method.terms == "words and key bigrams":
            rated = english_valence()
            valence = np.array([sum(rated.get(word, 0.0) for word in term.split()) for term in terms])
            by_tone = np.column_stack([np.ones(len(kept)), (-valence).clip(min=0), valence.clip(min=0)])
            weights = _positive_pmi(features, kept)[:, None] * by_tone
        tone = features.tone[:, : {"none": 0, "vader": _VADER_SCORES, "vader and style": None}[method.tone]]
        spread = tone.std(axis=0)
        return cls(
            terms,
            np.log((1 + len(features)) / (1 + texts_with[kept])) + 1 if method.tfidf else np.empty(0),
            weights,
            tone.mean(axis=0),
            np.where(spread > 1e-9, spread, np.inf),
            features.vectors.mean(axis=0) if method.vectors else np.empty(0),
        )

    @property
    def width(self) -> int:
        """At least 1: with no term in two texts, a learner still needs a column."""
        columns = len(self.terms) + self.bigram_weights.shape[1] + len(self.tone_means) + len(self.centre)
        return max(columns, 1)

    def transform(self, features: Features) -> Any:
        """Sparse, so that a text's score is summed alike in a batch of any size."""
        counts = weighted = features.counts_of(self.terms)
        if len(self.idf):
            weighted = counts.copy()
            weighted.data = (1 + np.log(counts.data)) * self.idf[counts.indices]
            weighted = normalize(weighted)
        tone = (features.tone[:, : len(self.tone_means)] - self.tone_means) / self.tone_scales
        dense = np.hstack(
            [
                counts @ self.bigram_weights / np.maximum(features.lengths, 1)[:, None],
                _TONE_WEIGHT * tone.clip(-_TONE_LIMIT, _TONE_LIMIT),
                features.vectors[:, : len(self.centre)] - self.centre,
            ]
        )
        matrix = hstack([weighted, csr_array(dense)], format="csr")
        matrix.resize(len(features), self.width)
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        return matrix


def extract_features(
    texts: Sequence[str],
    methods: Iterable[Method],
    terms: pd.Index | None = None,
    encoder: Encoder | None = None,
    encode: Callable[[Sequence[str], Encoder], Numbers] = encode_batch,
) -> Features:
    """Those of cleaned `texts` that `methods` need. Given the `terms` of a fitted model, count only those.

    Methods that read sentence vectors need an `encoder`.
    """
    methods, nothing = list(methods), np.empty((len(texts), 0))
    with_bigrams = any("bigrams" in method.terms for method in methods)
    needs_tone = any(method.tone != "none" for method in methods)
    return Features(
        *_count_terms(texts, terms, with_bigrams),
        np.array([_tone(text) for text in texts]) if needs_tone else nothing,
        encode(texts, encoder) if encoder else nothing,
        encoder.identity if encoder else None,
    )


def _count_terms(
    texts: Sequence[str], terms: pd.Index | None, with_bigrams: bool
) -> tuple[pd.Index, csr_array, Numbers]:
    seen: defaultdict[str, int] = defaultdict(lambda: len(seen))
    known = {} if terms is None else dict(zip(terms.tolist(), range(len(terms)), strict=True))
    places, ends, lengths = array("i"), [0], []
    for text in texts:
        tokens = _TOKEN.findall(text.lower())
        found = list(filter(None, tokens))
        lengths.append(len(found))
        if with_bigrams:
            found += [f"{first} {second}" for first, second in pairwise(tokens) if first and second]
        places.extend(map(seen.__getitem__, found) if terms is None else map(known.get, found, repeat(-1)))
        ends.append(len(places))
    columns = np.asarray(places)
    if terms is None:
        ranks, terms = pd.factorize(pd.Index(list(seen), dtype=object), sort=True)
        columns = ranks[columns]
    rows, is_known = np.repeat(np.arange(len(texts)), np.diff(ends)), columns >= 0
    cells = (rows[is_known].astype(np.int32), columns[is_known].astype(np.int32))
    counts = csr_array((np.ones(is_known.sum()), cells), shape=(len(texts), len(terms)))
    return terms, counts, np.array(lengths, dtype=float)


def _tone(text: str) -> list[float]:
    """VADER is applied to sentences: over a whole text its score drifts to -1 or 1 with length alone."""
    pieces = [
        words[start : start + _LONGEST_FOR_VADER]
        for words in map(str.split, split_sentences(text) or [text or "."])
        for start in range(0, len(words), _LONGEST_FOR_VADER)
    ]
    scores = [_vader().polarity_scores(" ".join(piece)) for piece in pieces]
    table = np.array([(score["neg"], score["pos"], score["compound"]) for score in scores])
    means = np.average(table, axis=0, weights=[len(piece) for piece in pieces])
    vader = [*means, table[:, 2].min(), table[:, 2].max()]

    words = Counter(filter(None, _TOKEN.findall(text.lower())))
    length, valence = words.total() + 1, english_valence()
    rated = np.array([(valence[word], count) for word, count in words.items() if word in valence] + [(0, 0)])
    sums = [sum(words[word] for word in kind) for kind in _STYLE_WORDS]
    sums += [text.count("?"), *(rated[:, 1] @ (sign * rated[:, 0]).clip(min=0) for sign in (-1, 1))]
    return [*vader, *np.sqrt(np.array(sums) / length), rated[:, 0].min(), rated[:, 0].max()]


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return SentimentIntensityAnalyzer()


def _positive_pmi(features: Features, places: Any) -> Numbers:
    """max(0, log2 of P(a b) / (P(a) P(b))) for each bigram among `places`, and 0 for a single word."""
    shares = features.counts.sum(axis=0) / max(features.lengths.sum(), 1)
    parts = [term.partition(" ") for term in features.terms[places]]
    first, second = (features.terms.get_indexer([part[side] for part in parts]) for side in (0, 2))
    pmi, is_bigram = np.zeros(len(places)), second >= 0
    pmi[is_bigram] = np.log2(
        shares[places[is_bigram]] / (shares[first[is_bigram]] * shares[second[is_bigram]])
    )
    return pmi.clip(min=0)
