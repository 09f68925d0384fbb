"""Write everything that an analysis hands over into its output folder."""

import gc
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Protocol

import igraph
import pandas as pd
from matplotlib.figure import Figure

from psyloom.errors import DataError
from psyloom.progress import Progress
from psyloom.report.document import Document
from psyloom.report.folder import staged_output
from psyloom.report.images import write_figure
from psyloom.report.page import render_page
from psyloom.report.records import write_results, write_table
from psyloom.report.word_file import write_word_file

Figures = Mapping[str, Callable[[], Figure]]


class Result(Protocol):
    """What every analysis's result offers."""

    @property
    def tables(self) -> Mapping[str, pd.DataFrame]: ...
    @property
    def figures(self) -> Figures: ...
    @property
    def summary(self) -> Mapping[str, Any]: ...
    @property
    def inputs(self) -> Iterable[Path]: ...


def draw_named(figures: Figures, name: str) -> Figure:
    if name not in figures:
        raise DataError(f"This result has nothing to draw as {name}. Its notes say why.")
    return figures[name]()


def publish(
    out: str | PathLike[str],
    document: Document,
    result: Result,
    graphs: Mapping[str, igraph.Graph],
    settings: Mapping[str, Any],
    progress: Progress,
) -> Path:
    """Return the path of the report."""
    with staged_output(out, result.inputs) as folder:
        svgs, figures = {}, result.figures
        for done, (name, draw) in enumerate(figures.items(), 1):
            svgs[name] = write_figure(folder / "figures", name, draw())
            gc.collect()  # a figure is full of cycles, and holds its 300 dpi canvas
            progress("Drawing figures", done, len(figures))
        for name, table in result.tables.items():
            write_table(folder / "tables" / f"{name}.csv", table)
        for name, graph in graphs.items():
            (folder / "graphs").mkdir(exist_ok=True)
            with (folder / "graphs" / f"{name}.graphml").open("wb") as stream:
                graph.write_graphml(stream)
        write_word_file(folder / "tables.docx", document)
        write_results(folder / "results.json", settings, document.notes, result.summary)
        (folder / "report.html").write_bytes(render_page(document, svgs).encode())
    return Path(out) / "report.html"
