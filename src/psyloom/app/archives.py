"""A run's folder as a zip, and a zip or a dropped folder as a run's folder again."""

import io
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from psyloom.app.file_names import safe_name
from psyloom.app.record import RECORD, Record, as_json
from psyloom.errors import DataError
from psyloom.limits import MAX_FILE_BYTES

MOST_FILES = 5_000

_RESULTS = "results.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


def pack(folder: Path, record: Record, archive: Path) -> None:
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
        for path in sorted(folder.rglob("*")):
            is_own = path.is_file() and not path.is_symlink() and not path.name.startswith(".")
            if is_own and path != folder / RECORD:
                packed.write(
                    path, path.relative_to(folder), compresslevel=1 if path.suffix == ".png" else None
                )
        packed.writestr(RECORD, as_json(record))


def holds_results(files: Mapping[str, Path]) -> bool:
    """`files` were dropped together, and have the names that the browser gave."""
    if archive := _lone_zip(files):
        with _opened(archive) as packed:
            return _top(packed.namelist()) is not None
    return _top(files) is not None


def unpack(files: Mapping[str, Path], parent: Path) -> Path:
    """Returns the results' folder, which is in `parent` and is named as the user knows it."""
    if not (archive := _lone_zip(files)):
        name = safe_name(next(iter(files), "").partition("/")[0])
        return _written({own: partial(io.FileIO, path) for own, path in files.items()}, parent / name)
    with _opened(archive) as packed:
        members = [one for one in packed.infolist() if not one.is_dir()]
        # No member can give more bytes than it declares.
        if sum(one.file_size for one in members) > MAX_FILE_BYTES:
            raise DataError(
                f"{archive.name} is larger than the limit of {MAX_FILE_BYTES / 1024**3:g} GB when unpacked. "
                "To read its report, unpack it yourself and open report.html."
            )
        return _written({one.filename: partial(packed.open, one) for one in members}, parent / archive.name)


def _lone_zip(files: Mapping[str, Path]) -> Path | None:
    return next((path for path in files.values() if len(files) == 1 and path.suffix.lower() == ".zip"), None)


@contextmanager
def _opened(archive: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(archive) as packed:
            yield packed
    except DataError:
        raise
    except _DAMAGE as reason:
        raise DataError(
            f"{archive.name} is damaged, incomplete or locked by a password. Download or copy it again."
        ) from reason


def _parts(name: str) -> list[str]:
    return re.split(r"[/\\]", name)


def _top(names: Iterable[str]) -> list[str] | None:
    """The folder of results.json. Whoever zips a folder by hand puts it one level down."""
    found = [parts[:-1] for parts in map(_parts, names) if parts[-1] == _RESULTS and len(parts) <= 2]
    return min(found, key=len, default=None)


def _written(files: Mapping[str, Callable[[], IO[bytes]]], folder: Path) -> Path:
    if (top := _top(files)) is None:
        raise DataError(
            f"{folder.name} holds no results of psyloom: there is no {_RESULTS} in it. Give a zip that you "
            "downloaded here, or the whole folder of one run."
        )
    if len(files) > MOST_FILES:
        raise DataError(f"{folder.name} holds {len(files):,} files, and the limit is {MOST_FILES:,}.")
    if any(".." in parts or not parts[0] or ":" in parts[0] for parts in map(_parts, files)):
        raise DataError(f"{folder.name} names a file outside its own folder, so psyloom did not write it.")
    try:
        for name, source in files.items():
            parts = _parts(name)
            if parts[: len(top)] == top and not any(part.startswith((".", "__MACOSX")) for part in parts):
                target = folder.joinpath(*map(safe_name, parts[len(top) :]))
                target.parent.mkdir(parents=True, exist_ok=True)
                with source() as stream, target.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
    except OSError as reason:
        raise DataError(
            f"{folder.name} could not be unpacked ({reason.strerror}). It is damaged, or the disk is full."
        ) from reason
    return folder
