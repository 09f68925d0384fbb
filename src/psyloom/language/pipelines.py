"""Load a spaCy pipeline: a folder that the user names, an installed one, or one from the cache."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from psyloom.doors import option
from psyloom.downloads import cached_model, fetch_model
from psyloom.errors import ModelUnavailableError
from psyloom.language.rules import languages
from psyloom.progress import Progress, silent

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline


# A pipeline takes 250 MB, so it is kept only for as long as a caller holds on to it.
_IN_USE: "WeakValueDictionary[str, Pipeline]" = WeakValueDictionary()
# The spellings of all words with a vector take half of the time of loading. Other pipelines may need them.
_UNUSED_IN_OWN = ["senter", "strings"]


def model_status(name: str) -> str:
    """'installed', 'cached' or 'not fetched'."""
    if name.isidentifier() and find_spec(name):
        return "installed"
    return "cached" if cached_model(name).is_dir() else "not fetched"


def load_pipeline(name: str, *, progress: Progress = silent) -> "Pipeline":
    """`name` is a pipeline's name or its folder. A pipeline that is absent is fetched, and announced."""
    return _load(locate_pipeline(name, progress=progress))


def locate_pipeline(name: str, *, progress: Progress = silent) -> str:
    """What spaCy can load: the name of an installed pipeline, or a folder."""
    if Path(name).is_dir() or model_status(name) == "installed":
        return name
    return str(fetch_model(name, progress=progress))


def _is_own(source: str) -> bool:
    own = (language.pipeline for language in languages().values() if language.has_own_rules)
    return source in {place for name in own for place in (name, str(cached_model(name)))}


def _load(source: str) -> "Pipeline":
    import spacy
    from thinc.api import use_ops

    if (pipeline := _IN_USE.get(source)) is not None:  # in one step, since it may be collected at any time
        return pipeline
    try:
        with use_ops("numpy", use_blis=False):  # NumPy's products are more than twice as fast as its own
            pipeline = spacy.load(source, exclude=["ner", *_UNUSED_IN_OWN * _is_own(source)])
    except (OSError, ValueError, ImportError) as reason:
        raise ModelUnavailableError(
            f"The spaCy pipeline at {source} cannot be loaded: {reason} If the folder is in psyloom's cache "
            "and is damaged, delete it, and it will be fetched again."
        ) from reason
    if "parser" not in pipeline.pipe_names:
        raise ModelUnavailableError(
            f"The spaCy pipeline at {source} has no dependency parser. "
            f"Name one that has with {option('pipeline')}."
        )
    _IN_USE[source] = pipeline
    return pipeline
