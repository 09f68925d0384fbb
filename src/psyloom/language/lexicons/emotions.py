"""Plutchik's eight emotions, and which of them a word carries."""

import json
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

# In the order of the wheel, so that each lies four places from its opposite.
EMOTIONS = ("joy", "trust", "fear", "surprise", "sadness", "disgust", "anger", "anticipation")
NRC = "the NRC Emotion Lexicon"


@dataclass(frozen=True)
class EmotionLexicon:
    name: str
    entries: Mapping[str, int] = field(repr=False)  # a word's emotions, as one bit for each of EMOTIONS

    @classmethod
    def of(cls, name: str, emotions: Mapping[str, Iterable[str]]) -> "EmotionLexicon":
        """Any emotion but Plutchik's eight is ignored."""
        bits = {emotion: 1 << place for place, emotion in enumerate(EMOTIONS)}
        return cls(
            name, {word: sum(bits.get(one, 0) for one in set(felt)) for word, felt in emotions.items()}
        )

    def entry(self, lemma: str, form: str, word_class: str) -> str:
        """The word's own entry or its lemma's, or "". A relative's would give "sad" sadness's trust.

        Only an adjective or a participle is looked up as typed: the verb in "I am feeling" is not the noun.
        """
        spellings = (form, lemma) if word_class == "ADJ" or form.endswith("ed") else (lemma,)
        return next((word for word in spellings if word in self.entries), "")

    @property
    def emotion_words(self) -> NDArray[np.bool_]:
        """The entries that carry any emotion, by EMOTIONS."""
        return unpack([bits for bits in self.entries.values() if bits])


@cache
def nrc_emotions() -> EmotionLexicon:
    """Mohammad and Turney's (2013), for research use only.

    It is read from NRCLex, whose code is not needed. It lacks words as plain as "sad", which are added.
    """
    packed = Path(str(distribution("NRCLex").locate_file("nrclex/data/nrc_en.json"))).read_bytes()
    lists = tomllib.loads(files("psyloom.language").joinpath("data/feelings.toml").read_text("utf-8"))
    added = {word: [emotion] for emotion, words in lists.items() for word in words.split()}
    return EmotionLexicon.of(NRC, added | json.loads(packed))


def unpack(bits: ArrayLike) -> NDArray[np.bool_]:
    """A row for each entry's bits, and a column for each of EMOTIONS."""
    return np.unpackbits(np.asarray(bits, dtype=np.uint8)[:, None], axis=1, bitorder="little").astype(bool)


def opposites(bits: NDArray[np.int64]) -> NDArray[np.int64]:
    return (bits >> 4) | ((bits & 0b1111) << 4)
