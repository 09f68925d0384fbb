"""Render a document as one HTML file that works offline."""

import base64
from collections.abc import Mapping
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from psyloom.report.document import Document
from psyloom.version import __version__


def render_page(document: Document, svgs: Mapping[str, bytes]) -> str:
    """Figures are embedded as images, so nothing in them can run."""
    images = {
        name: f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}" for name, svg in svgs.items()
    }
    return (
        _templates().get_template("page.html").render(document=document, images=images, version=__version__)
    )


def render_summary(document: Document) -> str:
    """The opening of the report alone, for a notebook."""
    return _templates().get_template("summary.html").render(document=document)


@cache
def _templates() -> Environment:
    loader = PackageLoader("psyloom.report")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
