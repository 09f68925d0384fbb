"""What the results of all analyses have in common: how they are shown, drawn and saved."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import igraph
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.options import BaseOptions
from psyloom.parallel.parts import Parts
from psyloom.privacy import HIDDEN, Privacy
from psyloom.progress import Progress, silent
from psyloom.prose import listed
from psyloom.report.component import Component, merged
from psyloom.report.document import Document, Draw
from psyloom.report.folder import staged_output
from psyloom.report.manifest import DEMO
from psyloom.report.page import render_page, render_summary
from psyloom.report.plot.printing import write_figures
from psyloom.report.records import Settings, write_results, write_tables
from psyloom.report.sharing import ROWS, write_sharing
from psyloom.report.word_file import write_word_file


@dataclass(frozen=True)
class Input:
    """A file or a table that a run read. It holds no path."""

    name: str
    sha256: str | None
    is_file: bool


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Result:
    """The members that the result of every analysis has.

    Attributes
    ----------
    options
        The arguments of the call.
    source
        The name of the data, as the report gives it.
    notes
        Every repair, dropped row and fallback. Each is a string with a `code` and a `level`.
    inputs
        The files that were read, which no output may replace.
    """

    options: BaseOptions
    source: str
    notes: tuple[Note, ...]
    components: tuple[Component, ...] = ()  # a small analysis has none, and gives its tables itself
    found: Mapping[str, Any] = field(default_factory=dict)  # what psyloom chose, to show among the settings
    masked: Mapping[str, Any] = field(default_factory=dict)  # options that may hold a name, without it

    # `runs.analysis` and `runs.Demo` set these.
    report: Callable[[Any], Document] | None = None
    given: Mapping[str, Any] = field(default_factory=dict)
    inputs: tuple[Path, ...] = ()
    is_demo: bool = False

    @property
    def command(self) -> str:
        """The command that gives such a result."""
        return self.options.about.command

    @property
    def tables(self) -> Mapping[str, pd.DataFrame]:
        """Data frames, by the names of their files."""
        return merged(component.tables for component in self.components)

    @property
    def long_tables(self) -> Mapping[str, Parts]:
        """Those with a row for each row of the input, which may not fit in memory. `tables` lacks them."""
        return {}

    @property
    def summary(self) -> dict[str, Any]:
        """The main numbers, as in results.json."""
        return merged(component.summary for component in self.components)

    @property
    def graphs(self) -> Mapping[str, igraph.Graph]:
        """Networks, by the names of their GraphML files."""
        return merged(component.graphs for component in self.components)

    @cached_property
    def document(self) -> Document:
        """What the report and the Word file are made from."""
        assert self.report, "A result comes from its analysis's public function."
        return self.report(self)

    @property
    def findings(self) -> list[Note]:
        """The sentences that open the report. Each is a string with a `code` and a `level`."""
        return list(self.document.findings)

    @property
    def figures(self) -> dict[str, Draw]:
        """Every figure that can be drawn, by the name of its file. Call one to draw it."""
        return {figure.name: figure.draw for section in self.document.sections for figure in section.figures}

    @property
    def recorded_settings(self) -> dict[str, Any]:
        """The options as they were given, without whatever might identify someone."""
        options = {**self.given, **self.masked}
        if hidden := options.get("hide_words"):
            privacy = Privacy.of(hide_words=hidden)
            kept = tuple(
                word for word in options["keep_words"] if not privacy.hides(word)
            )  # hiding goes first
            options |= {"keep_words": kept, "hide_words": (HIDDEN,) * len(hidden)}
        return options

    @property
    def settings(self) -> Settings:
        """Every option, with files by their names, and with what psyloom chose where it was left to."""
        named = {name: _named(value) for name, value in self.recorded_settings.items()}
        hidden = {"n_hide_words": len(named["hide_words"])} if "hide_words" in named else {}
        return Settings({**named, **hidden, **self.found})

    @property
    def personal_files(self) -> dict[str, str]:
        """The files of the output folder that hold data on single people, each with the reason."""
        names = [*self.long_tables, *(name for name, table in self.tables.items() if "id" in table)]
        return {f"tables/{name}.csv": ROWS for name in names}

    def write_attachments(self, folder: Path) -> None:
        """Write files of the analysis's own, such as a model, into the unfinished output folder."""
        for component in self.components:
            if component.attach:
                component.attach(folder)

    def plot(self, name: str, ax: Axes | None = None) -> Figure:
        """Draw one of `figures`, on `ax` or on a figure of its own."""
        if name not in self.figures:
            raise DataError(
                f"This result has no figure called {name!r}. It has "
                f"{listed(self.figures, most=60) or 'none'}. "
                "If one that you expect is not among them, the notes say why."
            )
        return self.figures[name](ax=ax)

    def save(self, out: str | PathLike[str], *, progress: Progress = silent) -> Path:
        """Write the report, figures and tables into the folder `out`, and return the report's path."""
        document, options = self.document, self.recorded_settings
        uses_parts = any(parts.is_stored for parts in self.long_tables.values())
        owner = DEMO if self.is_demo else self.command
        with staged_output(out, self.inputs, command=owner, uses_parts=uses_parts) as folder:
            finish_figures = write_figures(folder / "figures", self.figures, progress)
            tables = write_tables(folder / "tables", {**self.long_tables, **self.tables})
            for name, graph in self.graphs.items():
                (folder / "graphs").mkdir(exist_ok=True)
                with (folder / "graphs" / f"{name}.graphml").open("wb") as stream:
                    graph.write_graphml(stream)
            self.write_attachments(folder)
            write_word_file(folder / "tables.docx", document)
            withheld = [name for name, value in options.items() if value != self.given[name]]
            repeat = {"options": options, "withheld": withheld, "is_demo": self.is_demo}
            write_results(
                folder,
                self.command,
                self.settings,
                document.notes,
                self.summary,
                tables,
                document.findings,
                repeat,
            )
            # A file's name may hold bytes that the locale could not decode.
            page = render_page(document, finish_figures())
            (folder / "report.html").write_bytes(page.encode(errors="surrogateescape"))
            write_sharing(folder, self.personal_files, has_quotes=bool(options.get("quotes")))
        return Path(out) / "report.html"

    def __repr__(self) -> str:
        return "\n".join([type(self).__name__, *(f"- {finding}" for finding in self.findings)])

    def _repr_html_(self) -> str:
        return render_summary(self.document)


def _named(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_named(entry) for entry in value]
    return value.name if isinstance(value, Input) else value
