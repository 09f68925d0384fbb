"""The built-in classifier of stressors: a logistic regression on sentence vectors."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psyloom.arrays import Vectors
from psyloom.corpus.themes.words import plain_words
from psyloom.downloads import EncoderId
from psyloom.language.encoders import Encoder, is_same_model, load_same_encoder
from psyloom.language.english import FUNCTION_WORDS
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.language.rules import get_language
from psyloom.learning import LinearProbabilities, SavedModel, read_model
from psyloom.progress import Progress, silent

MODEL_FOLDER = Path(__file__).parents[1] / "data/stressor_model"
MODEL_KIND = "corpus themes"
OTHER = "Other"  # another stressor, or none
TURMOIL = "Emotional Turmoil"  # a state, which a text may describe at length beside its cause
CONFIDENT = 0.5  # likelier than all the other stressors together

# The probability at which a part of a post names its stressor. Feelings alone often sound like ill health.
_NAMED = {TURMOIL: np.inf, OTHER: np.inf, "Health, Fatigue, or Physical Pain": 0.7}
_SHORT = 2  # sentences
_JOINTS = re.compile(
    r"[,;:]|\s(?:and|but|because(?: of)?|since|when|after|about|over|from|due to|with|by|makes?|made)\s",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class StressorModel:
    names: tuple[str, ...]
    linear: LinearProbabilities
    measured: dict[str, Any]  # in cross-validation, on single sentences
    encoder: EncoderId  # the only one whose vectors it can read

    def probabilities(self, sentences: Vectors) -> Vectors:
        """Of each stressor for one post, from the unit vectors of its sentences.

        Each sentence is labelled first. Most of a post is narrative, so its sentences are then pooled by
        how surely they name a stressor. A post of one sentence keeps that sentence's probabilities.
        """
        names_one = 1 - self.linear.predict_proba(sentences)[:, self.names.index(OTHER)]
        pooled = np.average(sentences, axis=0, weights=names_one**2)
        return self.linear.predict_proba(pooled[None] / np.linalg.norm(pooled))[0]

    def own_encoder(self, at_hand: Encoder | None = None, progress: Progress = silent) -> Encoder:
        """The one that it was fitted with, for which the same in 8 bits may stand."""
        if at_hand and is_same_model(at_hand.identity, self.encoder):
            return at_hand
        return load_same_encoder(self.encoder, progress=progress)

    def label(
        self,
        posts: Sequence[Sequence[str]],
        vectors: Sequence[Vectors],
        encode: Callable[[list[str]], Vectors],
    ) -> pd.DataFrame:
        """For each post's sentences and their vectors: its stressor, the probability, and if that is high.

        A post of turmoil is read again, part by part. If a part names a stressor, that is the post's.
        """
        table = np.array([self.probabilities(own) for own in vectors]).reshape(-1, len(self.names))
        rows = np.flatnonzero(table.argmax(axis=1) == self.names.index(TURMOIL)).tolist()
        clauses = {row: _clauses(posts[row]) for row in rows}
        distinct = sorted({clause for own in clauses.values() for clause in own})
        encoded = dict(zip(distinct, encode(distinct) if distinct else (), strict=True))
        needed = np.array([_NAMED.get(name, CONFIDENT) for name in self.names])
        for row, own in clauses.items():
            parts = self.linear.predict_proba(np.array([*vectors[row], *map(encoded.get, own)]))
            if (leads := (parts - needed).max(axis=1)).max() >= 0:
                table[row] = parts[leads.argmax()]
        stressors = pd.array(np.array(self.names)[table.argmax(axis=1)], dtype="str")
        labels = pd.DataFrame({"stressor": stressors, "probability": table.max(axis=1)})
        return labels.assign(confident=(labels["probability"] >= CONFIDENT).astype("boolean"))


def _clauses(sentences: Sequence[str]) -> list[str]:
    """Those of a short answer. A longer post mentions friends and work in passing."""
    if len(sentences) > _SHORT:
        return []
    pieces = (piece.strip() for sentence in sentences for piece in _JOINTS.split(sentence))
    return [piece for piece in pieces if piece not in sentences and _has_a_noun(piece)]


def _has_a_noun(text: str) -> bool:
    """A bare feeling, such as "lonely all the time", names no cause."""
    words = set(re.findall(r"[a-z]+", text.lower())) - FUNCTION_WORDS - get_language("en").stop_words
    words.difference_update(plain_words("en").vague)
    return any(wordnet().base_forms(word, "NOUN") for word in words)


@cache
def load_stressor_model() -> StressorModel:
    """Load the built-in classifier of stressors, with its `names`, its `encoder` and its `measured` accuracy.

    Examples
    --------
    >>> from psyloom.corpus.themes import load_stressor_model
    >>> load_stressor_model().names[-1]
    'Work'
    """

    def build(saved: SavedModel) -> StressorModel:
        arrays = (saved.arrays[name].astype(float) for name in LinearProbabilities._fields)
        names, measured = tuple(saved.about["names"]), saved.about["measured"]
        return StressorModel(names, LinearProbabilities(*arrays), measured, saved.needed_encoder)

    return read_model(MODEL_FOLDER, MODEL_KIND, build)
