from ._score.analysis import score
from ._score.demo import run_demo, simulate
from ._score.result import DistressScores
from ._train.analysis import train
from ._train.result import DistressTraining, TextTraining
from .dasentimental.model import TrainedModel
from .dasentimental.regressor import AssociationNetwork, RecallRegressor, compare_networks, default_network
from .dasentimental.walks import fold
from .loading import load_model

__all__ = [
    "AssociationNetwork",
    "DistressScores",
    "DistressTraining",
    "RecallRegressor",
    "TextTraining",
    "TrainedModel",
    "compare_networks",
    "default_network",
    "fold",
    "load_model",
    "run_demo",
    "score",
    "simulate",
    "train",
]
