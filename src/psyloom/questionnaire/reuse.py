"""Keep the results of resampling, so that a run which changes only names or presentation need not draw again.

Each is stored under a hash of all that it depends on. So what is reused is what would have been drawn.
"""

import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

import psyloom
from psyloom.doors import option
from psyloom.notes import Note
from psyloom.psychometrics import EGA
from psyloom.questionnaire.options import Options

DRAWS_FILE = "draws.json"

_DIGITS = 24  # of a hash
_DAMAGE = (OSError, ValueError, LookupError, TypeError, AttributeError)

Outcome = TypeVar("Outcome")


class Draws:
    """Those of this run, with the earlier runs' to fall back on."""

    def __init__(self, options: Options) -> None:
        self.kept: dict[str, Any] = {}
        self._earlier: dict[str, Any] = {}
        self._options = options
        names = Path(options.names).parent.parent if isinstance(options.names, str | PathLike) else None
        for source in (names, options.reuse):
            is_folder = isinstance(source, str | PathLike)
            self._earlier |= _read(source) if is_folder else getattr(source, "draws", {})

    def has_any(self, fit: EGA) -> bool:
        return self._basis(fit) in {key[:_DIGITS] for key in self._earlier}

    def of(
        self,
        kind: Callable[..., Outcome],
        fit: EGA,
        draw: Callable[[], Outcome],
        *depends_on: Any,
        **refitted: Callable[[], Any],
    ) -> Outcome:
        """`kind` is the dataclass that `draw` gives. The fields that are `refitted` hold people's answers."""
        key = self._basis(fit) + _digest(kind.__name__, *depends_on)
        with suppress(*_DAMAGE):
            stored = {name: _decoded(value) for name, value in self._earlier[key].items()}
            outcome = kind(**stored, **{name: make() for name, make in refitted.items()})
            self._options.progress("Reusing the draws of the earlier run", len(self.kept) + 1, -1)
            self.kept[key] = self._earlier[key]
            return outcome
        drawn: Any = draw()
        self.kept[key] = {
            one.name: _encoded(getattr(drawn, one.name)) for one in fields(drawn) if one.name not in refitted
        }
        return drawn

    def _basis(self, fit: EGA) -> str:
        given = fit.estimator
        settings = (
            given.correlator.method,
            given.model,
            given.gamma,
            given.smallest_penalty,
            self._options.seed,
        )
        door = option("correlation")  # the notes on failed draws name an option as the door spells it
        return _digest(_edition(), settings, door, fit.factors, given.correlator.responses.values)


def write_draws(folder: Path, kept: Mapping[str, Any]) -> None:
    if kept:
        (folder / DRAWS_FILE).write_text(json.dumps(kept, default=np.generic.item), "ascii")


def _read(folder: Any) -> dict[str, Any]:
    """What is absent or damaged is simply drawn again."""
    with suppress(*_DAMAGE):
        return dict(json.loads(Path(folder, DRAWS_FILE).read_bytes()))
    return {}


@cache
def _edition() -> str:
    """Of the code that draws, which may change while the version number does not."""
    root = Path(psyloom.__file__).parent
    files = sorted(
        path for part in ("psychometrics", "stats", "parallel") for path in (root / part).rglob("*.py")
    )
    return _digest(np.__version__, *(np.frombuffer(path.read_bytes(), np.uint8) for path in files))


def _digest(*parts: Any) -> str:
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame | pd.Series):
            frame = pd.DataFrame(part)
            digest.update(
                repr(
                    [
                        (name, getattr(kind, "categories", pd.Index([])).tolist())
                        for name, kind in frame.dtypes.items()
                    ]
                ).encode()
            )
            part = pd.util.hash_pandas_object(frame).to_numpy()
        digest.update(
            np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else repr(part).encode()
        )
    return digest.hexdigest()[:_DIGITS]


def _encoded(value: Any) -> tuple[str, Any]:
    if isinstance(value, pd.DataFrame):
        columns = [_column(column) for _, column in value.items()]
        return "frame", [_column(value.index), _column(value.columns), columns]
    if isinstance(value, pd.Series):
        return "series", [_column(value.index), _column(value)]
    if isinstance(value, tuple):
        return "notes", [(note.code, str(note), note.level) for note in value]
    return "plain", value


def _column(values: pd.Series | pd.Index) -> dict[str, Any]:
    return {"name": values.name, "dtype": str(values.dtype), "data": values.tolist()}


def _decoded(stored: tuple[str, Any]) -> Any:
    kind, value = stored
    if kind == "frame":
        index, labels, columns = value
        frame = pd.DataFrame({place: _series(column) for place, column in enumerate(columns)})
        return frame.set_axis(pd.Index(_series(index))).set_axis(pd.Index(_series(labels)), axis=1)
    if kind == "series":
        return _series(value[1]).set_axis(pd.Index(_series(value[0])))
    return tuple(Note(*note) for note in value) if kind == "notes" else value


def _series(column: Mapping[str, Any]) -> pd.Series:
    return pd.Series(column["data"], dtype=column["dtype"], name=column["name"])
