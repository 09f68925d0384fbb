"""The cache, and the language models that are fetched into it."""

from psyloom.downloads.cache import built_once, cache_folder, keep_in_cache
from psyloom.downloads.models import (
    ENGLISH_ENCODER,
    FORMAT_1_ENCODER,
    MULTILINGUAL_ENCODER,
    EncoderId,
    cached_model,
    fetch_from_hub,
    fetch_model,
    file_checksum,
    pinned_encoder,
)

__all__ = [
    "ENGLISH_ENCODER",
    "FORMAT_1_ENCODER",
    "MULTILINGUAL_ENCODER",
    "EncoderId",
    "built_once",
    "cache_folder",
    "cached_model",
    "fetch_from_hub",
    "fetch_model",
    "file_checksum",
    "keep_in_cache",
    "pinned_encoder",
]
