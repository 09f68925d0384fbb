"""Sentence encoders. Nothing outside this package knows which model is the default, or how wide it is."""

from psyloom.language.encoders.encoder import Encoder
from psyloom.language.encoders.loading import (
    find_encoder,
    is_same_model,
    load_encoder,
    load_encoder_for_posts,
    load_same_encoder,
)
from psyloom.language.encoders.registry import DEFAULT_THRESHOLDS, Thresholds, card_of, registered_name

__all__ = [
    "DEFAULT_THRESHOLDS",
    "Encoder",
    "Thresholds",
    "card_of",
    "find_encoder",
    "is_same_model",
    "load_encoder",
    "load_encoder_for_posts",
    "load_same_encoder",
    "registered_name",
]
