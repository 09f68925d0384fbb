"""Work through a long input in batches, and keep each batch's results on disk, so that a run can resume."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from filelock import FileLock, Timeout

from psyloom.doors import option
from psyloom.errors import DataError, OutputError, SettingError
from psyloom.parallel.maps import stream_map
from psyloom.progress import Progress, silent
from psyloom.prose import listed
from psyloom.version import __version__

Batch = TypeVar("Batch")
Tables = Mapping[str, pd.DataFrame]

ROWS = "rows"  # the table that has a row for each row of the input
MOST_ROWS_DESCRIBED = 100_000

_ORIGIN = "origin.json"
_BATCH_FOLDER = "batch-{:08}"
_NO_OPTIONS = ("version", "input", "model")  # the other keys of an origin are options' keywords


class Parts:
    """The tables that each batch gave, in order. Those on disk are read one at a time."""

    def __init__(self) -> None:
        self._parts: list[Tables | str] = []
        self.n_rows = 0

    def add(self, part: Tables | Path, n_rows: int) -> None:
        self._parts.append(str(part) if isinstance(part, Path) else part)
        self.n_rows += n_rows

    @property
    def is_stored(self) -> bool:
        return any(isinstance(part, str) for part in self._parts)

    def each(self, name: str = ROWS, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
        for part in self._parts:
            if isinstance(part, str):
                yield pd.read_parquet(Path(part, f"{name}.parquet"), columns=columns)
            else:
                yield part[name] if columns is None else part[name][list(columns)]

    def __iter__(self) -> Iterator[pd.DataFrame]:
        return self.each()

    def whole(self) -> pd.DataFrame:
        return pd.concat(self, ignore_index=True)

    def counts(self, column: str) -> pd.Series:
        """How often each value occurs in all the rows."""
        total = pd.Series(dtype=int)
        for part in self.each(columns=[column]):
            total = total.add(part[column].value_counts(), fill_value=0)
        return total.astype(int).sort_values(ascending=False, kind="stable")

    def sample(self, seed: int, most: int = MOST_ROWS_DESCRIBED, name: str = ROWS) -> pd.DataFrame:
        """All the rows, or a random sample of `most` where there are more, in their order."""
        if self.n_rows <= most:
            return pd.concat(self.each(name), ignore_index=True)
        chosen = np.sort(np.random.default_rng(seed).choice(self.n_rows, most, replace=False, shuffle=False))
        pieces, start = [], 0
        for part in self.each(name):
            low, high = np.searchsorted(chosen, [start, start + len(part)])
            pieces.append(part.iloc[chosen[low:high] - start])
            start += len(part)
            if len(pieces) > 100:  # a frame has an overhead of its own
                pieces = [pd.concat(pieces)]
        return pd.concat(pieces, ignore_index=True)


def map_in_parts(
    task: Callable[[Batch], Tables],
    batches: Iterable[Batch],
    *,
    folder: str | PathLike[str] | None = None,
    origin: Callable[[], Mapping[str, Any]] = dict,
    jobs: int = 1,
    processes: bool = False,
    step: str = "Working",
    n_rows: int = -1,
    progress: Progress = silent,
) -> Parts:
    """`task` gives each batch's tables, among them `ROWS`.

    With a `folder`, they go there and not into memory.

    Batches that an earlier run finished there are passed over. `origin` gives all that the results depend on:
    the checksums of the "input" and the "model", and each option's value by its keyword.
    """
    parts = Parts()

    def show() -> None:
        progress(step, parts.n_rows, n_rows)

    if folder is None:
        show()
        for tables in stream_map(task, batches, jobs=jobs, processes=processes):
            parts.add(tables, len(tables[ROWS]))
            show()
        return parts

    import pyarrow.parquet

    with _claimed(Path(folder), {"version": __version__, **origin()}) as store:
        done = 0
        while (finished := store / _BATCH_FOLDER.format(done)).is_dir():
            try:
                sizes = {
                    file.stem: pyarrow.parquet.read_metadata(file).num_rows for file in finished.iterdir()
                }
                parts.add(finished, sizes[ROWS])
            except (OSError, ValueError, KeyError):  # the machine went down before it reached the disk
                break
            done += 1
        if done:
            progress(f"Resuming after {parts.n_rows:,} finished rows", 0, 0)
        show()
        outcomes = stream_map(task, islice(batches, done, None), jobs=jobs, processes=processes)
        for number, tables in enumerate(outcomes, done):
            parts.add(_write(store, number, tables), len(tables[ROWS]))
            show()
    return parts


def has_finished_parts(folder: Path) -> bool:
    """Whether a run could resume there. Batches finish in order, so the first one tells."""
    return (folder / _BATCH_FOLDER.format(0)).exists()


@contextmanager
def discarding_on_refusal(folder: str | PathLike[str] | None) -> Iterator[None]:
    """After a refusal the input or an option must change, and finished parts would bar the next run."""
    try:
        yield
    except (DataError, SettingError):
        for batch in Path(folder).glob("batch-*") if folder else ():
            shutil.rmtree(batch)
        raise


def _write(store: Path, number: int, tables: Tables) -> Path:
    """A batch's folder gets its name only once it is whole."""
    unfinished, finished = store / "batch-unfinished", store / _BATCH_FOLDER.format(number)
    for stale in (unfinished, finished):
        shutil.rmtree(stale, ignore_errors=True)
    unfinished.mkdir()
    for name, table in tables.items():
        table.to_parquet(unfinished / f"{name}.parquet", index=False)
    return unfinished.rename(finished)


@contextmanager
def _claimed(store: Path, origin: Mapping[str, Any]) -> Iterator[Path]:
    wanted = json.loads(json.dumps(origin, default=str))
    try:
        if (
            store.is_dir()
            and not (store / _ORIGIN).exists()
            and any(file.name != ".lock" for file in store.iterdir())
        ):
            raise OutputError(f"{store} holds other files. Name a new folder for the unfinished parts.")
        store.mkdir(parents=True, exist_ok=True)
        with FileLock(store / ".lock").acquire(blocking=False):
            if has_finished_parts(store):
                _refuse_other_origin(store, wanted)
            else:
                (store / _ORIGIN).write_text(json.dumps(wanted), "utf-8")
            with discarding_on_refusal(store):
                yield store
    except Timeout as reason:
        raise OutputError(
            f"Another run is working in {store}. Wait for it, or choose another {option('parts')}."
        ) from reason
    except OSError as reason:
        raise OutputError(
            f"The unfinished parts cannot be written to {store}: {reason}. Free some space, and repeat the "
            "command to resume."
        ) from reason


def _refuse_other_origin(store: Path, wanted: Mapping[str, Any]) -> None:
    try:
        found = json.loads((store / _ORIGIN).read_bytes())
    except ValueError:
        found = {}
    if changed := [name for name in wanted | found if wanted.get(name) != found.get(name)]:
        causes = listed(name if name in _NO_OPTIONS else option(name) for name in changed)
        raise OutputError(
            f"{store} holds the finished parts of another run, which differs in its {causes}. Repeat that "
            f"run's command to finish it, choose another {option('parts')}, or delete that folder to start "
            "afresh."
        )
