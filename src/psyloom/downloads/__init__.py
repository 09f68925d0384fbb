"""The cache, and the language models that are fetched into it."""

from psyloom.downloads.cache import cache_folder, keep_in_cache
from psyloom.downloads.models import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, cached_model, fetch_model

__all__ = [
    "ENGLISH_ENCODER",
    "MULTILINGUAL_ENCODER",
    "cache_folder",
    "cached_model",
    "fetch_model",
    "keep_in_cache",
]
