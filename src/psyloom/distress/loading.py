"""Open what `distress train` saved, whether it learnt from words or from texts."""

from psyloom.distress.dasentimental.model import KIND, TrainedModel, restore
from psyloom.learning import SavedModel, read_model
from psyloom.learning.text.model import TextModel
from psyloom.readers.tables.files import FilePath


def load_model(path: FilePath) -> TrainedModel | TextModel:
    """Open a model that `train` made. It is read as data, and no code in it is run.

    Parameters
    ----------
    path
        The output folder of `distress train`, or the folder `model` inside it.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from psyloom.distress import load_model, simulate, train
    >>> result = train(simulate(60), words="words", label="stress", method="ridge", folds=2, repeats=1)
    >>> with TemporaryDirectory() as folder:
    ...     list(load_model(result.model.save(folder)).regressors)
    ['stress']
    """
    return read_model(path, KIND, _restore)


def _restore(saved: SavedModel) -> TrainedModel | TextModel:
    return TextModel.restore(saved) if "columns" in saved.about else restore(saved)
