"""A saved model is a folder of data, never code: model.json describes it, and arrays.npz has its numbers."""

import hashlib
import io
import json
import zipfile
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from psyloom import limits
from psyloom.doors import command, option
from psyloom.downloads import FORMAT_1_ENCODER, EncoderId
from psyloom.errors import DataError, OutputError, PsyloomError
from psyloom.version import __version__

MODEL_FORMAT = 2

_DESCRIPTION, _ARRAYS = "model.json", "arrays.npz"

Model = TypeVar("Model")


class SavedModel(NamedTuple):
    """The contents of a model's folder, in the present format."""

    about: dict[str, Any]
    arrays: dict[str, NDArray[Any]]
    encoder: EncoderId | None  # of the sentence vectors that it was fitted on

    @property
    def needed_encoder(self) -> EncoderId:
        """For a model that cannot do without one."""
        if self.encoder is None:
            raise ValueError("it names no encoder")
        return self.encoder


def write_model(
    folder: str | PathLike[str],
    kind: str,
    about: Mapping[str, Any],
    arrays: Mapping[str, ArrayLike],
    encoder: EncoderId | None = None,
) -> Path:
    """Return the folder. `kind` is the command that made the model. The same model gives the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, array in arrays.items():
            content = io.BytesIO()
            np.save(content, np.asarray(array), allow_pickle=False)
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED)
    plain = json.loads(json.dumps(about, default=lambda value: value.tolist()))
    plain["encoder"] = None if encoder is None else encoder._asdict()
    description = {"format": MODEL_FORMAT, "version": __version__, "kind": kind, "about": plain}
    description["sha256"] = _checksum(plain, packed.getvalue())
    target = Path(folder)
    _refuse_other_kind(target / _DESCRIPTION, kind)
    target.mkdir(parents=True, exist_ok=True)
    (target / _ARRAYS).write_bytes(packed.getvalue())
    (target / _DESCRIPTION).write_bytes(json.dumps(description, indent=1).encode() + b"\n")
    return target


def _refuse_other_kind(description: Path, kind: str) -> None:
    try:
        found = json.loads(description.read_bytes())["kind"] if description.exists() else kind
    except (ValueError, LookupError, TypeError):
        found = None
    if found != kind:
        raise OutputError(
            f"{description} is not a model from `psyloom {kind}`, and was kept. Choose another folder."
        )


def model_files(path: str | PathLike[str]) -> tuple[Path, Path]:
    """`path` is the model's folder, a file in it, or the output folder that holds it."""
    given = Path(path)
    folder = given.parent if given.name in (_DESCRIPTION, _ARRAYS) else given
    if not (folder / _DESCRIPTION).is_file() and (folder / "model").is_dir():
        folder /= "model"
    return folder / _DESCRIPTION, folder / _ARRAYS


def read_model(path: str | PathLike[str], kind: str, build: Callable[[SavedModel], Model]) -> Model:
    """Check the files, and hand their contents to `build`. Whatever that misses in them counts as damage."""
    return read_any_model(path, {kind: build})


def read_any_model(path: str | PathLike[str], builds: Mapping[str, Callable[[SavedModel], Model]]) -> Model:
    """For a command that takes the models of several others."""
    makers = " or ".join(map(command, builds))
    description_file, arrays_file = model_files(path)
    if not description_file.is_file():
        raise DataError(
            f"{path} is no saved model: there is no {_DESCRIPTION} in it. For {option('model')}, name the "
            f"folder that {makers} wrote."
        )
    try:
        description = json.loads(description_file.read_bytes())
        if description["format"] > MODEL_FORMAT:
            raise DataError(
                f"The model in {path} has format {description['format']}, from a newer psyloom, and this one "
                f"reads format {MODEL_FORMAT}. Upgrade psyloom."
            )
        if description["kind"] not in builds:
            raise DataError(
                f"The model in {path} was made by {command(description['kind'])}. This analysis needs one "
                f"from {makers}."
            )
        with zipfile.ZipFile(arrays_file) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.MAX_FILE_BYTES:
                raise ValueError("its arrays are larger than the limit for a file")
        if description["sha256"] != _checksum(description["about"], arrays_file.read_bytes()):
            raise ValueError("its checksum is wrong")
        about = description["about"] if description["format"] > 1 else _from_format_1(description)
        encoder = about.pop("encoder")
        with np.load(arrays_file, allow_pickle=False) as arrays:
            return builds[description["kind"]](
                SavedModel(about, dict(arrays), encoder and EncoderId(**encoder))
            )
    except PsyloomError:
        raise
    except (OSError, ValueError, LookupError, TypeError, zipfile.BadZipFile) as reason:
        raise DataError(
            f"The model in {path} is damaged or was edited ({str(reason)[:120]}). Copy both {_DESCRIPTION} "
            f"and {_ARRAYS} again, or train it again."
        ) from reason


def _from_format_1(description: dict[str, Any]) -> dict[str, Any]:
    """It recorded no encoder, since there was only one. These are the models that used it."""
    about = description["about"]
    is_shipped = description["kind"] in ("distress built-in", "corpus themes")
    has_encoder = is_shipped or about.get("method") in ("embeddings", "combined")
    return about | {"encoder": FORMAT_1_ENCODER._asdict() if has_encoder else None}


def fingerprint(*arrays: ArrayLike) -> str:
    """Tells one fitted model from another, so that a run does not resume with the wrong one."""
    return hashlib.sha256(b"".join(np.asarray(array).tobytes() for array in arrays)).hexdigest()


def _checksum(about: object, packed: bytes) -> str:
    """Of the contents, so that a change of line endings does no harm."""
    return hashlib.sha256(json.dumps(about, sort_keys=True).encode() + packed).hexdigest()
