"""Write everything that an analysis hands over into its output folder."""

from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from psyloom.progress import Progress, silent
from psyloom.report.document import Document
from psyloom.report.folder import staged_output
from psyloom.report.page import render_page
from psyloom.report.writing import write_figure, write_results, write_table


def publish(
    out: str | PathLike[str],
    document: Document,
    *,
    tables: Mapping[str, pd.DataFrame],
    figures: Mapping[str, Callable[[], Figure]],
    settings: Mapping[str, Any],
    summary: Mapping[str, Any],
    inputs: Iterable[Path] = (),
    progress: Progress = silent,
) -> Path:
    """Return the path of the report."""
    with staged_output(out, inputs) as folder:
        svgs = {}
        for done, (name, draw) in enumerate(figures.items(), 1):
            svgs[name] = write_figure(folder / "figures", name, draw())
            progress("Drawing figures", done, len(figures))
        for name, table in tables.items():
            write_table(folder / "tables" / f"{name}.csv", table)
        write_results(folder / "results.json", settings, document.notes, summary)
        (folder / "report.html").write_bytes(render_page(document, svgs).encode())
    return Path(out) / "report.html"
