"""What belongs to a model besides its weights: its names, its citation, and which cosines count as high."""

from typing import NamedTuple

from psyloom.downloads import ENGLISH_ENCODER, MULTILINGUAL_ENCODER

QUANTISED_ENCODER = "all-MiniLM-L6-v2-int8"  # made from the English one, on the user's machine
ENGLISH_ENCODERS = (ENGLISH_ENCODER, QUANTISED_ENCODER)


class Thresholds(NamedTuple):
    """Cosines, which mean something only for the model that they were set for.

    Attributes
    ----------
    alike
        From here on, two items are alike in wording.
    clearly_nearer
        How much nearer another factor must be before an item's wording points to it.
    names_a_concept
        Below this the nearest concept is not near, and no name is better than a wrong one.
    nearly_as_good
        How much worse than the first choice of a name the second may be.
    """

    alike: float
    clearly_nearer: float
    names_a_concept: float
    nearly_as_good: float

    def rescaled(self, cosine: float) -> float:
        """The cosine that stands for this one of the default encoder."""
        return 1 - (1 - cosine) * (1 - self.alike) / (1 - DEFAULT_THRESHOLDS.alike)


class Card(NamedTuple):
    title: str  # as a methods paragraph names the model
    citation: str = "reimers2019"  # a key of the bibliography
    thresholds: Thresholds | None = None
    other_names: tuple[str, ...] = ()


DEFAULT_THRESHOLDS = Thresholds(alike=0.7, clearly_nearer=0.05, names_a_concept=0.47, nearly_as_good=0.06)

_CARDS = {
    ENGLISH_ENCODER: Card(
        "all-MiniLM-L6-v2",
        thresholds=DEFAULT_THRESHOLDS,
        other_names=("sentence-transformers/all-MiniLM-L6-v2", "minilm", "full-precision"),
    ),
    QUANTISED_ENCODER: Card(
        "8-bit quantised all-MiniLM-L6-v2", thresholds=DEFAULT_THRESHOLDS, other_names=("8-bit",)
    ),
    MULTILINGUAL_ENCODER: Card("paraphrase-multilingual-MiniLM-L12-v2", thresholds=DEFAULT_THRESHOLDS),
}

# Statements like questionnaire items, no two of them on one subject.
UNRELATED = (
    "I wake up several times during the night.",
    "My manager listens to my suggestions.",
    "I enjoy meeting new people at parties.",
    "Prices in this shop are fair.",
    "I pray when things are difficult.",
    "Maths lessons bore me.",
    "I keep my desk tidy.",
    "Politicians cannot be trusted.",
    "I have pain in my lower back.",
    "My partner and I share the housework.",
    "I check my phone as soon as it buzzes.",
    "Recycling is worth the effort.",
    "I lose my temper in traffic.",
    "Music often moves me to tears.",
    "I eat vegetables every day.",
    "I am proud of what I have achieved.",
)
UNRELATED_COSINE = 0.127  # their mean under the default model


def registered_name(name: str) -> str | None:
    """The full name of one of psyloom's own encoders, by any of its names."""
    for full, card in _CARDS.items():
        if name.lower() in map(str.lower, (full, card.title, *card.other_names)):
            return full
    return None


def card_of(name: str) -> Card:
    """The card of the encoder with this full name. Any other model is cited through its library."""
    return _CARDS.get(name) or Card(name.removeprefix("sentence-transformers/"))


def rescaled_thresholds(unrelated_cosine: float) -> Thresholds:
    """The default's thresholds, at the same places on the way from unrelated to identical sentences."""
    stretch, own = (1 - unrelated_cosine) / (1 - UNRELATED_COSINE), DEFAULT_THRESHOLDS
    return Thresholds(
        alike=round(1 - stretch * (1 - own.alike), 2),  # reports print two decimals
        clearly_nearer=stretch * own.clearly_nearer,
        names_a_concept=1 - stretch * (1 - own.names_a_concept),
        nearly_as_good=stretch * own.nearly_as_good,
    )
