"""Render a document as one HTML file that works offline."""

import base64
import hashlib
import re
from collections.abc import Mapping
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from psyloom.report.document import LINKED, Document
from psyloom.report.references import italic_runs
from psyloom.version import __version__


def render_page(document: Document, svgs: Mapping[str, bytes]) -> str:
    """Figures are embedded as images, so nothing in them can run. A linked one is part of the page, and
    matplotlib has escaped its text.

    A page with a graph or a linked figure may run one script, which its policy names by hash and which holds
    no user's text.
    """
    linked = {figure.name for section in document.sections for figure in section.figures if figure.links}
    images = {
        name: _inline(svg)
        if name in linked
        else f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
        for name, svg in svgs.items()
    }
    has_graph = any(section.graphs for section in document.sections)
    script = _graph_script() if has_graph else ""
    script += _templates().get_template("linked.js").render(prefix=LINKED) if linked else ""
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = _templates().get_template("page.html")
    return page.render(
        document=document,
        images=images,
        has_graph=has_graph,
        script=script,
        script_hash=script_hash,
        italic_runs=italic_runs,
        version=__version__,
    )


def render_summary(document: Document) -> str:
    """The opening of the report alone, for a notebook."""
    return _templates().get_template("summary.html").render(document=document)


def _inline(svg: bytes) -> str:
    """Without the file's heading, namespaces and metadata, or its rules for every element."""
    drawing = svg[svg.index(b"<svg") :].decode(errors="replace")
    opening, rest = drawing.split(">", 1)
    return (
        re.sub(r' xmlns\S*="[^"]*"', "", opening) + ">" + re.sub(r"(?s)<(metadata|style)\b.*?</\1>", "", rest)
    )


@cache
def _graph_script() -> str:
    """vis-network with its licence, and then our use of it. Importing pyvis would load IPython."""
    path = distribution("pyvis").locate_file("pyvis/lib/vis-9.1.2/vis-network.min.js")
    library = Path(str(path)).read_text("utf-8")
    # A browser's developer tools would ask for the source map.
    return library.partition("//# sourceMappingURL")[0] + _templates().get_template("graph.js").render()


@cache
def _templates() -> Environment:
    loader = PackageLoader("psyloom.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
