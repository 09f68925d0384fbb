"""The table of word vectors in a spaCy pipeline, read without loading the pipeline."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from psyloom.downloads import fetch_model
from psyloom.errors import ModelUnavailableError, SettingError
from psyloom.progress import Progress, silent


def vector_table(pipeline: str) -> tuple[NDArray[Any], dict[int, int]]:
    """A pipeline's vectors, and the row for each spelling's hash, the commonest first."""
    return open_table(pipeline, folder_of(pipeline, silent))


def folder_of(pipeline: str, progress: Progress) -> Path:
    if (installed := find_spec(pipeline)) and installed.origin:
        return Path(installed.origin).parent
    return fetch_model(pipeline, progress=progress)


def open_table(name: str, folder: Path) -> tuple[NDArray[Any], dict[int, int]]:
    """The table is mapped, not read, so that only the rows in use take memory."""
    import srsly

    vocabulary = next(
        (place for place in [folder / "vocab", *folder.glob("*/vocab")] if place.is_dir()), None
    )
    if vocabulary is None:
        raise SettingError(f"{folder} is not a spaCy pipeline's folder. Name one, or a file of vectors.")
    try:
        table = np.load(vocabulary / "vectors", mmap_mode="r")
        row_of_hash = srsly.read_msgpack(vocabulary / "key2row")
        mode = json.loads((vocabulary / "vectors.cfg").read_text("utf-8")).get("mode")
    except (OSError, ValueError, EOFError) as reason:
        raise ModelUnavailableError(
            f"The vectors in {vocabulary} are damaged. If the folder is in psyloom's cache, delete it, and "
            "it will be fetched again."
        ) from reason
    if mode == "floret" or not row_of_hash:
        raise SettingError(
            f"The spaCy pipeline {name} has no table of word vectors. Name one that has, such as "
            "en_core_web_lg, or a word2vec or fastText file."
        )
    return table, row_of_hash
