"""Fetch a spaCy pipeline or a sentence encoder once, and check that it is the right one.

Of an encoder that a user names, only the data is taken, and never the code.
"""

import asyncio
import hashlib
import json
import os
import re
import shutil
import tempfile
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from http import HTTPStatus
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple
from urllib.error import HTTPError

from psyloom.doors import is_in_page
from psyloom.downloads.cache import about_unwritable, cache_folder
from psyloom.downloads.transfer import NetworkError, Transfer
from psyloom.errors import ModelUnavailableError, SettingError
from psyloom.progress import Progress, silent

_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}")
# The model's own files, and those of its numbered modules, such as 1_Pooling.
_DATA_FILE = re.compile(r"(\d+_\w+/)?\w[\w.-]*\.(json|txt|model|codes|safetensors)", re.ASCII)
# The hub answers alike for a model that is private and one that does not exist.
_ABSENT = (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)


class EncoderId(NamedTuple):
    """What a saved model records of its encoder."""

    name: str
    revision: str

    @property
    def settings(self) -> dict[str, str]:
        """As results.json gives it."""
        return {"encoder_model": self.name, "encoder_revision": self.revision}


_ENCODERS = tomllib.loads(files("psyloom.downloads").joinpath("encoders.toml").read_text("utf-8"))
ENGLISH_ENCODER: str = _ENCODERS.pop("english")
MULTILINGUAL_ENCODER: str = _ENCODERS.pop("multilingual")
FORMAT_1_ENCODER = EncoderId(*_ENCODERS.pop("format_1"))

# spaCy's pipelines are not on PyPI, and many research networks block GitHub, where spaCy keeps them.
_CHANNEL = "conda-forge"
_PIPELINE_SERIES = "3.8"


def pinned_encoder(name: str) -> EncoderId | None:
    """The identity of one of psyloom's own encoders, by its full name."""
    return EncoderId(name, _ENCODERS[name]["revision"]) if name in _ENCODERS else None


def cached_model(name: str) -> Path:
    """Where a spaCy pipeline or a sentence encoder is kept. The folder appears only when it is complete."""
    if name in _ENCODERS:
        return cache_folder() / "encoders" / name.replace("/", "--")
    if not re.fullmatch(r"[a-z]{2,3}(_[a-z]+){3}", name):
        raise SettingError(
            f"{name!r} is neither a folder nor the name of a model, such as en_core_web_md. "
            "`psyloom models` lists the names."
        )
    return cache_folder() / "pipelines" / f"{name}-{_PIPELINE_SERIES}"


def _how_to_fetch(name: str) -> str:
    if is_in_page():
        return (
            "It is needed only once. Connect this computer to the internet, and choose Run again. If it must "
            "stay offline, run the analysis on another computer, and copy psyloom's cache folder from there "
            f"to {cache_folder()}."
        )
    return (
        f"With a network, run `psyloom models fetch {name}`. For a machine that has none, run it elsewhere "
        f"and copy that cache folder to {cache_folder()}."
    )


def fetch_model(name: str, *, progress: Progress = silent) -> Path:
    """Return a model's folder in the cache. One that is absent, or an encoder that differs, is downloaded."""
    target = cached_model(name)
    if _is_right(name, target):
        return target
    state = "in the cache has a wrong SHA-256 checksum," if target.is_dir() else "is not on this machine"
    try:
        _download(name, target, progress)
    except NetworkError as cause:
        raise ModelUnavailableError(
            f"The model {name} {state} and could not be fetched ({cause}). {_how_to_fetch(name)}"
        ) from cause
    except OSError as reason:
        if not _is_right(name, target):  # another process may have finished the same download
            raise ModelUnavailableError(
                f"The model {name} {state} and cannot be stored. {about_unwritable(reason)}"
            ) from reason
    return target


@contextmanager
def _staging(folder: Path) -> Iterator[tuple[Transfer, Path]]:
    """Unpacking beside the target and renaming means that a broken download leaves nothing."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".fetching-", ignore_cleanup_errors=True) as made:
        yield Transfer(), Path(made)


def _download(name: str, target: Path, progress: Progress) -> None:
    with _staging(target.parent) as (transfer, scratch):
        if pinned := _ENCODERS.get(name):
            size = pinned["megabytes"]
            transfer.size = size * 10**6
            progress(f"Fetching the sentence encoder {name} ({size} MB) from huggingface.co, once", 0, 0)
            work = partial(_download_files, name, pinned["revision"], pinned["files"], scratch, transfer)
            folder = transfer.run(work, progress)
        else:
            progress(f"Fetching the spaCy pipeline {name} from {_CHANNEL}, once", 0, 0)
            package = transfer.run(lambda: _download_package(name, scratch, transfer), progress)
            folder = _unpacked(package)
        progress("Its SHA-256 checksum is right", 0, 0)
        if not _is_right(name, target):
            shutil.rmtree(target, ignore_errors=True)
            folder.rename(target)


def _hub_address() -> str:
    return os.environ.get("HF_ENDPOINT", "https://huggingface.co").rstrip("/")


def _download_files(
    name: str, revision: str, checksums: Mapping[str, str | None], scratch: Path, transfer: Transfer
) -> Path:
    for file, checksum in checksums.items():
        transfer.download(f"{_hub_address()}/{name}/resolve/{revision}/{file}", scratch / "model" / file)
        if checksum:
            _compare(scratch / "model" / file, checksum)
    return scratch / "model"


def _download_package(name: str, scratch: Path, transfer: Transfer) -> Path:
    from rattler import Channel, ChannelConfig, Gateway, RepoDataRecord
    from rattler.exceptions import GatewayError

    # Its default root is the current folder, whose name it may be unable to encode.
    channel = Channel(_CHANNEL, ChannelConfig(root_dir=scratch.resolve().anchor))

    def look_up() -> list[RepoDataRecord]:
        transfer.reach(f"{channel.base_url}noarch/repodata.json.zst")  # rattler's errors hide their cause
        wanted = f"spacy-model-{name} {_PIPELINE_SERIES}.*"
        try:
            gateway = Gateway(cache_dir=scratch / "index")
            found = asyncio.run(gateway.query([channel], ["noarch"], [wanted], recursive=False))
        except (GatewayError, UnicodeError) as reason:
            raise NetworkError(str(reason).partition("\n")[0][:160]) from reason
        return [record for source in found for record in source if record.sha256]

    if not (records := transfer.retrying(look_up)):
        raise ModelUnavailableError(
            f"{_CHANNEL} has no spaCy {_PIPELINE_SERIES} pipeline named {name}. Check the name against "
            f"`psyloom models`, or install the pipeline yourself: python -m spacy download {name}"
        )
    record = max(records, key=lambda record: (record.version, record.build_number))
    transfer.size = record.size or 0
    transfer.download(record.url, package := scratch / record.file_name)
    _compare(package, (record.sha256 or b"").hex())
    return package


def _unpacked(package: Path) -> Path:
    from rattler.exceptions import ExtractError, IoError
    from rattler.package_streaming import extract, extract_tar_bz2

    try:
        (extract if package.suffix == ".conda" else extract_tar_bz2)(package, package.with_name("package"))
    except (ExtractError, IoError) as reason:  # the checksum was right, so the disk is at fault
        raise OSError(0, str(reason)) from reason
    return next(package.with_name("package").rglob("config.cfg")).parent


def _compare(path: Path, checksum: str) -> None:
    if file_checksum(path) != checksum:
        raise NetworkError(f"the SHA-256 checksum of {path.name} is wrong")


def _is_right(name: str, folder: Path) -> bool:
    pinned = _ENCODERS[name]["files"] if name in _ENCODERS else {}
    return folder.is_dir() and all(
        (folder / file).is_file() and file_checksum(folder / file) == checksum
        for file, checksum in pinned.items()
    )


def file_checksum(path: Path) -> str:
    """The SHA-256, which is worked out again only when the file has changed."""
    status = path.stat()
    return _hash(path, status.st_size, status.st_mtime_ns)


@lru_cache(maxsize=32)
def _hash(path: Path, *_edition: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def fetch_from_hub(name: str, commit: str | None, progress: Progress) -> Path:
    """The model's folder in the cache, which is named after its commit.

    Without a `commit`, a copy in the cache serves, so that a model does not change between two runs.
    """
    if not _NAME.fullmatch(name) or not (commit is None or _COMMIT.fullmatch(commit)):
        raise _no_such_model(name)
    home = cache_folder() / "encoders/named" / name.replace("/", "--")
    if copies := list(home.glob(commit or "[0-9a-f]*")):
        return min(copies, key=lambda copy: copy.stat().st_mtime_ns)
    try:
        return _download_named(name, commit, home, progress)
    except NetworkError as failure:
        if isinstance(failure.__cause__, HTTPError) and failure.__cause__.code in _ABSENT:
            raise _no_such_model(name if commit is None else f"{name} at revision {commit}") from failure
        raise ModelUnavailableError(
            f"The model {name} is not on this machine and could not be fetched ({failure}). Check its name. "
            f"{_how_to_fetch(name)}"
        ) from failure
    except OSError as reason:
        raise ModelUnavailableError(
            f"The model {name} cannot be stored. {about_unwritable(reason)}"
        ) from reason


def _download_named(name: str, commit: str | None, home: Path, progress: Progress) -> Path:
    with _staging(home.parent) as (transfer, scratch):
        progress(f"Fetching the sentence encoder {name} from huggingface.co, once", 0, 0)

        def work() -> tuple[str, Path]:
            found, checksums = _list_files(name, commit, scratch, transfer)
            return found, _download_files(name, found, checksums, scratch, transfer)

        found, folder = transfer.run(work, progress)
        home.mkdir(exist_ok=True)
        if not (home / found).is_dir():  # another process may have finished the same download
            folder.rename(home / found)
        return home / found


def _list_files(
    name: str, commit: str | None, scratch: Path, transfer: Transfer
) -> tuple[str, dict[str, str | None]]:
    """The commit, and the files to fetch, with the SHA-256 of those for which the hub gives one."""
    answer = scratch / "listing.json"
    transfer.download(f"{_hub_address()}/api/models/{name}/revision/{commit or 'main'}?blobs=true", answer)
    try:
        listing = json.loads(answer.read_bytes())
        files = [file for file in listing["siblings"] if _DATA_FILE.fullmatch(file["rfilename"])]
        checksums = {file["rfilename"]: file.get("lfs", {}).get("sha256") for file in files}
        if not _COMMIT.fullmatch(listing["sha"]) or commit not in (None, listing["sha"]):
            raise NetworkError("the hub answered with another revision")
    except (ValueError, LookupError, TypeError) as reason:
        raise NetworkError("the hub's answer is no list of files") from reason
    if "modules.json" not in checksums or not any(file.endswith(".safetensors") for file in checksums):
        raise SettingError(
            f"{name} is not a sentence-transformers model with safetensors weights. Name one that is, or "
            "save it as one with sentence-transformers, and name that folder."
        )
    transfer.size = sum(file.get("size", 0) for file in files)
    return listing["sha"], checksums


def _no_such_model(name: str) -> SettingError:
    return SettingError(
        f"There is no sentence encoder {name}, neither as a folder nor as a public model on huggingface.co. "
        "Name a sentence-transformers model, such as all-mpnet-base-v2, or its folder."
    )
