"""What a report is made of. Each analysis fills these in, and the page and the Word file show them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from psyloom.notes import Note

Format = Callable[[Any], str]
Draw = Callable[..., Figure]  # it takes `ax`
MOST_FINDINGS = 6
LINKED = "linked-"  # how the `gid` of every part of a linked figure begins


@dataclass(frozen=True)
class Column:
    key: str
    heading: str
    format: Format = str
    is_number: bool = False


@dataclass(frozen=True)
class TableView:
    """A table as people read it. `source` names the CSV file that holds all its rows and digits."""

    title: str
    source: str
    headings: list[str]
    numeric: list[bool]
    rows: list[list[str]]
    note: str = ""
    rows_left_out: int = 0
    folded: bool = False
    for_manuscript: bool = False


@dataclass(frozen=True)
class FigureView:
    name: str
    title: str
    caption: str
    draw: Draw
    # By the `gid` of each part that a reader can choose in the page, the parts that then light up.
    # Its label has the same `gid`, with "-text" after it.
    links: Mapping[str, Sequence[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class GraphView:
    """A graph that the page lets people search and zoom. `interactive_graph.graph_view` makes one."""

    name: str  # of its GraphML file
    title: str
    caption: str
    nodes: Sequence[Mapping[str, Any]]  # as vis-network takes them
    edges: Sequence[Mapping[str, Any]]
    shown_at_first: int  # of the edges


@dataclass(frozen=True)
class Section:
    title: str
    text: Sequence[str] = ()
    figures: Sequence[FigureView] = ()
    tables: Sequence[TableView] = ()
    folded: bool = False
    graphs: Sequence[GraphView] = ()


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    all_findings: Sequence[Note]  # the most useful first
    facts: Mapping[str, str]  # what was read
    notes: Sequence[Note]
    sections: Sequence[Section]
    methods: Sequence[str] = ()
    references: Sequence[str] = field(default=())
    results: Sequence[str] = ()  # paragraphs for a manuscript

    @property
    def findings(self) -> Sequence[Note]:
        """Those that open the report."""
        return self.all_findings[:MOST_FINDINGS]

    @property
    def further_findings(self) -> Sequence[Note]:
        return self.all_findings[MOST_FINDINGS:]


def manuscript_tables(sections: Sequence[Section]) -> list[TableView]:
    """In the order in which the Word file numbers them."""
    return [table for section in sections for table in section.tables if table.for_manuscript and table.rows]


def view(
    title: str,
    source: str,
    table: pd.DataFrame,
    columns: Sequence[Column],
    *,
    most: int = 300,
    **options: Any,
) -> TableView:
    """Format `table`. A column that it lacks, or that is empty throughout, is left out."""
    records = table.head(most).astype(object).to_dict("records")
    cells = {
        column: [_cell(record[column.key], column) for record in records]
        for column in columns
        if column.key in table
    }
    shown = [column for column in cells if any(cells[column])]
    rows = [list(row) for row in zip(*(cells[column] for column in shown), strict=True)]
    headings, numeric = [column.heading for column in shown], [column.is_number for column in shown]
    return TableView(
        title, source, headings, numeric, rows, rows_left_out=max(len(table) - most, 0), **options
    )


def number(key: str, heading: str, format: Format = "{:,}".format) -> Column:
    return Column(key, heading, format, is_number=True)


def _cell(value: Any, column: Column) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return "" if pd.isna(value) else column.format(value)
