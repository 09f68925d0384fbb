"""The folder for what is fetched, compiled or built once. It never holds users' data."""

import logging
import os
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The folder that PSYLOOM_CACHE names, or else the system's place for caches."""
    return Path(os.environ.get("PSYLOOM_CACHE") or user_cache_path("psyloom"))


def keep_in_cache(path: Path, content: bytes) -> None:
    """Write a file whole. If the cache refuses it, the run goes on, and the user learns why it is slow."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            Path(scratch, path.name).write_bytes(content)
            Path(scratch, path.name).replace(path)
    except OSError as reason:
        _say_once(f"{about_unwritable(reason)} Until then, every run repeats work that it could have kept.")


def built_once(name: str, build: Callable[[], bytes]) -> bytes:
    """What `build` gave in an earlier run, unless that is damaged. `name` holds all that it depends on."""
    path = cache_folder() / "built" / name
    with suppress(OSError), path.open("rb", buffering=0) as stream:
        checksum, content = stream.read(4), stream.read()
        if content and checksum == zlib.crc32(content).to_bytes(4):
            return content
    content = build()
    keep_in_cache(path, zlib.crc32(content).to_bytes(4) + content)
    return content


def about_unwritable(reason: OSError) -> str:
    return (
        f"The cache folder {cache_folder()} is read-only or full ({reason.strerror}). Make it writable, or "
        "set the environment variable PSYLOOM_CACHE to another folder."
    )


@cache
def _say_once(message: str) -> None:
    logging.getLogger("psyloom").warning(message)
