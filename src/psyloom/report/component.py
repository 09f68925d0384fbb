"""A feature of a large analysis, as its folder hands it to the driver."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import igraph
import pandas as pd

from psyloom.notes import Note
from psyloom.report.document import Document, Section, manuscript_tables
from psyloom.report.references import Citations

Tables = Mapping[str, pd.DataFrame]


@dataclass(frozen=True)
class Chapter:
    """Part of what a component says in the report."""

    findings: Sequence[Note] = ()
    sections: Sequence[Section] = ()
    methods: Sequence[str] = ()
    place: float = 0  # lower comes first; among equals, the driver's order holds
    rank: float | None = None  # the place of its findings, if it is another
    # For a manuscript, so with no option or advice. None leaves it to the findings, as they stand.
    results: Sequence[str] | None = None


@dataclass(frozen=True, repr=False, eq=False)
class Component:
    tables: Tables
    describe: Callable[[Tables, Citations], Iterable[Chapter]]  # it gets the tables of the whole result
    notes: Sequence[Note] = ()
    summary: Mapping[str, Any] = field(default_factory=dict)
    graphs: Mapping[str, igraph.Graph] = field(default_factory=dict)
    attach: Callable[[Path], None] | None = None  # writes files of its own into the output folder


def no_chapters(tables: Tables, cite: Citations) -> Iterable[Chapter]:
    """For tables that the analysis's own report describes."""
    return ()


def merged(parts: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {name: value for part in parts for name, value in part.items()}


def compose(
    components: Sequence[Component], title: str, subtitle: str, facts: dict[str, str], notes: Sequence[Note]
) -> Document:
    """The report of a large analysis: all its components' chapters, in order."""
    tables, cite = merged(component.tables for component in components), Citations()
    found = (chapter for component in components for chapter in component.describe(tables, cite))
    chapters = sorted(found, key=lambda chapter: chapter.place)
    ranked = sorted(chapters, key=lambda chapter: chapter.place if chapter.rank is None else chapter.rank)
    findings = [finding for chapter in ranked for finding in chapter.findings]
    sections = [section for chapter in chapters for section in chapter.sections]
    methods = [paragraph for chapter in chapters for paragraph in chapter.methods if paragraph]
    return Document(
        title, subtitle, findings, facts, notes, sections, methods, cite.references, _results(chapters)
    )


def _results(chapters: Sequence[Chapter]) -> list[str]:
    """Each chapter points to its tables. An analysis that writes nothing for a manuscript has no results."""
    if all(chapter.results is None for chapter in chapters):
        return []
    paragraphs, shown = list[str](), 0
    for chapter in chapters:
        own = [
            str(text) for text in (chapter.findings if chapter.results is None else chapter.results) if text
        ]
        first, shown = shown + 1, shown + len(manuscript_tables(chapter.sections))
        if own and first <= shown:
            numbers = f"s {first} {'and' if shown == first + 1 else 'to'}" * (first < shown)
            own[-1] += f" See Table{numbers} {shown}."
        paragraphs += ["In all, " * text[0].isdigit() + text for text in own]  # APA opens with no numeral
    return paragraphs
