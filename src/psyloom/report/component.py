"""A feature of a large analysis, as its folder hands it to the driver."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import igraph
import pandas as pd

from psyloom.notes import Note
from psyloom.report.document import Document, Section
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


@dataclass(frozen=True, repr=False, eq=False)
class Component:
    tables: Tables
    describe: Callable[[Tables, Citations], Iterable[Chapter]]  # it gets the tables of the whole result
    notes: Sequence[Note] = ()
    summary: Mapping[str, Any] = field(default_factory=dict)
    graphs: Mapping[str, igraph.Graph] = field(default_factory=dict)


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
    return Document(title, subtitle, findings, facts, notes, sections, methods, cite.references)
