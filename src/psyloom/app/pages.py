"""Render the pages. Users' text goes through Jinja's escaping, and a page runs one script, named by hash."""

import base64
import hashlib
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from starlette.responses import HTMLResponse, RedirectResponse

from psyloom.app.differences import what_set_apart
from psyloom.app.guard import MOST_UPLOAD_BYTES, TOO_LARGE, UPLOAD_LIMIT
from psyloom.app.preview import replies_to
from psyloom.app.workspace import Workspace
from psyloom.prose import counted, shortened
from psyloom.version import __version__


def _clock(moment: float) -> str:
    with suppress(OverflowError, OSError, ValueError):  # a zip may say anything
        return time.strftime("%d %b %Y, %H:%M", time.localtime(moment)).lstrip("0")
    return ""


class Pages:
    def __init__(self, workspace: Workspace, token: str) -> None:
        self._token = token
        loader = ChoiceLoader([PackageLoader("psyloom.app"), PackageLoader("psyloom.report")])  # for page.css
        self._templates = Environment(
            loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        script = self._templates.get_template("app.js").render()
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        self._policy = (
            f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data:; "
            "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors "
            "'none'"
        )
        self._templates.globals |= {
            "workspace": workspace,
            "script": script,
            "url": self.url,
            "token": token,
            "counted": counted,
            "shortened": shortened,
            "what_set_apart": what_set_apart,
            "replies_to": replies_to,
            "clock": _clock,
            "now": time.time,
            "limit": {"bytes": MOST_UPLOAD_BYTES, "text": UPLOAD_LIMIT, "message": TOO_LARGE},
            "version": __version__,
        }

    def url(self, path: str, **query: object) -> str:
        return f"{path}?{urlencode({'token': self._token} | query, doseq=True)}"

    def redirect(self, path: str) -> RedirectResponse:
        return RedirectResponse(self.url(path), 303)

    def part(self, template: str, **context: Any) -> str:
        return self._templates.get_template(template).render(**context)

    def page(self, template: str, status: int = 200, **context: Any) -> HTMLResponse:
        content = self.part(template, **context).encode(errors="replace")
        return HTMLResponse(content, status, {"Content-Security-Policy": self._policy})
