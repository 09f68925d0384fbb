from . import posts as posts
from . import simulation as simulation
from . import themes as themes
from ._classify.analysis import classify
from ._classify.result import Classification
from ._count.analysis import count
from ._count.result import Counts
from ._predict.analysis import predict
from ._predict.result import Prediction, ScorePrediction
from ._relate.analysis import relate
from ._relate.result import Relation, TextModel
from .classification.estimator import TextClassifier
from .network.analysis import word_network
from .network.result import CorpusNetwork
from .posts.reading import Posts, read_posts
from .simulation import simulate_posts
from .themes import Themes, find_themes
from .themes.demo import run_demo

__all__ = [
    "Classification",
    "CorpusNetwork",
    "Counts",
    "Posts",
    "Prediction",
    "Relation",
    "ScorePrediction",
    "TextClassifier",
    "TextModel",
    "Themes",
    "classify",
    "count",
    "find_themes",
    "predict",
    "read_posts",
    "relate",
    "run_demo",
    "simulate_posts",
    "word_network",
]
