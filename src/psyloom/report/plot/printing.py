"""Write figures as SVG and PNG files, side by side where processes stand ready for that."""

import gc
import io
import pickle
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, NamedTuple

import cloudpickle
from matplotlib.figure import Figure

from psyloom.parallel.maps import start_processes
from psyloom.progress import Progress
from psyloom.report.plot.style import PRINT_DPI, print_style

_MOST_PIXELS_A_SIDE = 7_000
_MOST_PIXELS_UNCOLLECTED = 30_000_000
_MOST_PRINTERS = 3  # one process that draws can keep no more busy
_WAITING = 2  # figures for each


class _Images(NamedTuple):
    svg: bytes
    png: bytes


class _Printers(NamedTuple):
    submit: Callable[[bytes], "Future[_Images]"]
    room: int


_PRINTERS: ContextVar[_Printers | None] = ContextVar("printers", default=None)


@contextmanager
def printers(jobs: int) -> Iterator[None]:
    """Around a whole run, so that they have loaded matplotlib by the time that there are figures."""
    with ExitStack() as stack:
        if (count := min(jobs - 1, _MOST_PRINTERS)) > 0:
            submit = start_processes(_print_pickled, count, stack)
            submit(cloudpickle.dumps(Figure(figsize=(1, 1))))  # processes start with their first work
            stack.callback(_PRINTERS.reset, _PRINTERS.set(_Printers(submit, _WAITING * count)))
        yield


def write_figures(
    folder: Path, figures: Mapping[str, Callable[[], Figure]], progress: Progress
) -> Callable[[], dict[str, bytes]]:
    """Returns a function that waits for the last of them, and gives the SVGs."""
    others, svgs, pixels = _PRINTERS.get(), dict.fromkeys(figures, b""), 0.0
    pending: dict[str, Future[_Images]] = {}

    def keep(name: str, images: _Images) -> None:
        folder.mkdir(exist_ok=True)
        (folder / f"{name}.png").write_bytes(images.png)
        (folder / f"{name}.svg").write_bytes(images.svg)
        svgs[name] = images.svg

    def finish() -> dict[str, bytes]:
        for name, future in pending.items():
            keep(name, future.result())
        return svgs

    for done, (name, draw) in enumerate(figures.items(), 1):
        figure = draw()
        if others and sum(not future.done() for future in pending.values()) < others.room:
            pending[name] = others.submit(cloudpickle.dumps(figure))
        else:
            keep(name, _print(figure))
            pixels += figure.get_size_inches().prod() * PRINT_DPI**2
        del figure
        if pixels > _MOST_PIXELS_UNCOLLECTED:  # a figure is full of cycles, and holds its pixels
            gc.collect()
            pixels = 0
        progress("Drawing figures", done, len(figures))
    return finish


def _print_pickled(figure: Any) -> _Images:
    gc.collect()
    gc.freeze()  # or each collection would walk through the libraries again
    return _print(pickle.loads(figure))


def _print(figure: Figure) -> _Images:
    """Neither image holds a date, so reruns give the same bytes."""
    svg, png = io.BytesIO(), io.BytesIO()
    dpi = min(PRINT_DPI, _MOST_PIXELS_A_SIDE / max(figure.get_size_inches()))
    with print_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the SVG uses the reader's fonts
        figure.savefig(svg, format="svg", metadata={"Date": None})
        figure.set_layout_engine(None)  # it is laid out now, and doing so again would draw it twice more
        figure.savefig(png, format="png", dpi=dpi, pil_kwargs={"compress_level": 2})
    return _Images(svg.getvalue(), png.getvalue())
