"""The server's addresses. A request names all but the folder of a kept study by ID, never by path."""

from collections.abc import Callable

from fastapi import FastAPI

from psyloom.app.guard import Guard
from psyloom.app.pages import Pages
from psyloom.app.routes import drafts, runs, start, studies
from psyloom.app.routes.start import Access
from psyloom.app.workspace import Workspace

__all__ = ["Access", "build_app"]


def build_app(workspace: Workspace, access: Access, stop: Callable[[], None]) -> Guard:
    # FastAPI would hand requests and errors to any OpenTelemetry exporter that the machine has set up.
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    pages = Pages(workspace, access.token)
    start.add(app, pages, workspace, access, stop)
    for part in (studies, drafts, runs):
        part.add(app, pages, workspace)
    return Guard(app, access.token)
