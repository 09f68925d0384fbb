from .analysis import find_themes
from .assignment import assign_posts, read_meanings
from .clusters.description import Description, describe_clusters, key_phrases
from .clusters.kmeans import Centroids, Clusters, find_clusters
from .clusters.topics import find_topics, telling_words
from .graph.knowledge_graph import KnowledgeGraph, build_knowledge_graph
from .model import ThemeModel
from .ngrams import PhraseCounts, count_phrases
from .result import Themes
from .stressors.analysis import dictionary_shares, stressor_dictionary, stressor_shares, with_categories
from .stressors.model import load_stressor_model
from .words import runs_of

__all__ = [
    "Centroids",
    "Clusters",
    "Description",
    "KnowledgeGraph",
    "PhraseCounts",
    "ThemeModel",
    "Themes",
    "assign_posts",
    "build_knowledge_graph",
    "count_phrases",
    "describe_clusters",
    "dictionary_shares",
    "find_clusters",
    "find_themes",
    "find_topics",
    "key_phrases",
    "load_stressor_model",
    "read_meanings",
    "runs_of",
    "stressor_dictionary",
    "stressor_shares",
    "telling_words",
    "with_categories",
]
