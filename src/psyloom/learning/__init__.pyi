from .folds import Fold, bootstrap_interval, checked_targets, grouped_folds, merge_groups
from .model_files import SavedModel, fingerprint, read_model, write_model
from .predictors import Forest, LinearProbabilities

__all__ = [
    "Fold",
    "Forest",
    "LinearProbabilities",
    "SavedModel",
    "bootstrap_interval",
    "checked_targets",
    "fingerprint",
    "grouped_folds",
    "merge_groups",
    "read_model",
    "write_model",
]
