"""Load a spaCy pipeline: a folder that the user names, an installed one, or one from the cache."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from psyloom.doors import option
from psyloom.downloads import cached_model, fetch_model
from psyloom.errors import ModelUnavailableError
from psyloom.language.rules import get_language
from psyloom.progress import Progress, silent

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline


# A pipeline takes 250 MB, so it is kept only for as long as a caller holds on to it.
_IN_USE: "WeakValueDictionary[str, Pipeline]" = WeakValueDictionary()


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


def _unused(source: str) -> list[str]:
    """The list of all spellings takes half the time of loading, and only trained lemmatisers need it."""
    english = get_language("en").pipeline
    return ["ner", "senter", "strings"] if source in (english, str(cached_model(english))) else ["ner"]


def _load(source: str) -> "Pipeline":
    import spacy
    from thinc.api import use_ops

    if (pipeline := _IN_USE.get(source)) is not None:  # in one step, since it may be collected at any time
        return pipeline
    try:
        with use_ops("numpy", use_blis=False):  # NumPy's products are more than twice as fast as its own
            pipeline = spacy.load(source, exclude=_unused(source))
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
