"""What trained models share: folds, intervals, models as arrays, and the format of saved models."""

import lazy_loader

# Reading a saved model needs no scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
