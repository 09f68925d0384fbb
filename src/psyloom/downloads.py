"""The cache of language models. Nothing else in psyloom uses the network."""

import asyncio
import os
import re
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from platformdirs import user_cache_path

from psyloom.errors import ModelUnavailableError, SettingError
from psyloom.progress import Progress, silent

# spaCy's pipelines are not on PyPI, and many research networks block GitHub, where spaCy keeps them.
_CHANNEL = "conda-forge"
_PIPELINE_SERIES = "3.8"
_TIMEOUT_SECONDS = 900


def cache_folder() -> Path:
    return Path(os.environ.get("PSYLOOM_CACHE") or user_cache_path("psyloom"))


def cached_pipeline(name: str) -> Path:
    """Where the spaCy pipeline `name` is kept. The folder exists only if it is complete."""
    if not re.fullmatch(r"[a-z]{2,3}(_[a-z]+){3}", name):
        raise SettingError(
            f"{name!r} is neither a folder nor the name of a spaCy pipeline, such as en_core_web_md. "
            "`psyloom models` lists the names."
        )
    return cache_folder() / "pipelines" / f"{name}-{_PIPELINE_SERIES}"


def fetch_pipeline(name: str, *, progress: Progress = silent) -> Path:
    """Download a spaCy pipeline into the cache unless it is there, checking its SHA-256."""
    from rattler.exceptions import ExtractError, GatewayError, IoError

    target = cached_pipeline(name)
    if target.is_dir():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Unpacking beside the target and renaming means that a broken download leaves nothing.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".fetching-") as scratch:
            # A notebook already runs an event loop, so this one gets a thread of its own.
            pool = ThreadPoolExecutor(1)
            try:
                unpacked = pool.submit(asyncio.run, _download(name, Path(scratch), progress)).result()
            finally:
                pool.shutdown(wait=False)
            unpacked.rename(target)
    except (ExtractError, GatewayError, IoError, OSError) as reason:
        if not target.is_dir():  # another process may have finished the same download
            raise ModelUnavailableError(
                f"The spaCy pipeline {name} is not on this machine and could not be fetched "
                f"({str(reason).splitlines()[0]}). With a network, run `psyloom models fetch {name}`. For a "
                f"machine that has none, run it elsewhere and copy that cache folder to {cache_folder()}."
            ) from reason
    return target


async def _download(name: str, scratch: Path, progress: Progress) -> Path:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    client = Client(timeout=_TIMEOUT_SECONDS)
    gateway = Gateway(cache_dir=scratch / "index", client=client)
    wanted = f"spacy-model-{name} {_PIPELINE_SERIES}.*"
    found = await gateway.query([_CHANNEL], ["noarch"], [wanted], recursive=False)
    records = [record for source in found for record in source if record.sha256]
    if not records:
        raise ModelUnavailableError(
            f"{_CHANNEL} has no spaCy {_PIPELINE_SERIES} pipeline named {name}. Check the name against "
            "`psyloom models`, or install the pipeline yourself and name it with --pipeline."
        )
    record = max(records, key=lambda record: (record.version, record.build_number))
    size = f"{(record.size or 0) / 1e6:.0f} MB"
    progress(f"Fetching the spaCy pipeline {name} {record.version} ({size}) from {_CHANNEL}, once", 0, 0)
    await download_and_extract(client, record.url, scratch / "package", record.sha256)
    return next((scratch / "package").rglob("config.cfg")).parent
