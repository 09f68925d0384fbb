"""Compile the kernels once, and keep them in psyloom's cache, since the package's folder may be read-only."""

import gzip
import hashlib
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from psyloom.downloads import cache_folder, keep_in_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# A compiled kernel holds a copy of those that it calls, so a change in any of these files outdates them all.
_SOURCES = ("instructions", "crosstabs", "polychoric", "glasso", "ebic")
_EDITION = hashlib.sha256(b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in _SOURCES))


def kernel(**options: Any) -> Callable[[Function], Function]:
    """A kernel releases the interpreter lock, and divides by zero as NumPy does."""

    def decorate(function: Function) -> Any:
        compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
        compiled._cache = _CheckedCache(function)
        return compiled

    return decorate


class _CheckedCache(NullCache):
    """numba's own cache runs a damaged file, and does not read from a folder that it cannot write to."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__qualname__}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        try:
            reduced = pickle.loads(gzip.decompress(self._path(sig, target_context.codegen()).read_bytes()))
        except (OSError, EOFError, zlib.error):  # it is absent, or gzip's checksum is wrong
            return None
        return CompileResult._rebuild(target_context, *reduced)

    def save_overload(self, sig: Any, cres: Any) -> None:
        if not cres.library.has_dynamic_globals:  # addresses hold for one process only
            keep_in_cache(self._path(sig, cres.codegen), gzip.compress(dumps(cres._reduce()), 1))

    def _path(self, signature: Any, codegen: Any) -> Path:
        build = (
            self._name,
            signature,
            codegen.magic_tuple(),
            numba.__version__,
            sys.implementation.cache_tag,
        )
        key = hashlib.sha256(repr(build).encode()).hexdigest()[:24]
        return cache_folder() / "kernels" / _EDITION.hexdigest()[:12] / f"{key}.gz"
