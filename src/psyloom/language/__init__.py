"""Text in, networks of words out. Nothing here knows about responses."""

from psyloom.language.communities import WordCommunities, word_communities
from psyloom.language.detection import detect_language
from psyloom.language.network import WordNetwork, word_network
from psyloom.language.rules import Language, get_language, languages

__all__ = [
    "Language",
    "WordCommunities",
    "WordNetwork",
    "detect_language",
    "get_language",
    "languages",
    "word_communities",
    "word_network",
]
