"""The start page, files on their way in, and quitting."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass

from fastapi import FastAPI, HTTPException, Request
from fastapi.responses import PlainTextResponse, Response
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.requests import ClientDisconnect

from psyloom.app.archives import holds_results
from psyloom.app.choices import Upload
from psyloom.app.file_names import refuse_other_than_data, safe_name
from psyloom.app.forms import forms
from psyloom.app.guard import is_same_secret
from psyloom.app.keeping import STUDY, kept_studies
from psyloom.app.pages import Pages
from psyloom.app.routes.answers import as_json, find
from psyloom.app.workspace import Workspace
from psyloom.errors import PsyloomError


@dataclass
class Access:
    token: str
    ticket: str | None  # opens the page once, since other users can see the browser's command line


def add(app: FastAPI, pages: Pages, workspace: Workspace, access: Access, stop: Callable[[], None]) -> None:
    @app.exception_handler(AnyHTTPException)
    def explain(request: Request, problem: AnyHTTPException) -> Response:
        """In plain text, since a page would show its token to a request that had none."""
        return PlainTextResponse(
            "There is nothing at this address. Open the one that psyloom printed when it started.",
            problem.status_code,
        )

    @app.exception_handler(PsyloomError)
    def refuse(request: Request, problem: PsyloomError) -> Response:
        return PlainTextResponse(str(problem).encode(errors="replace"), 400)

    @app.get("/open/{ticket}")
    async def open_once(ticket: str) -> Response:
        if not access.ticket or not is_same_secret(ticket, access.ticket):
            raise HTTPException(403)
        access.ticket = None
        return pages.redirect("/")

    @app.get("/")
    def start(files: str = "") -> Response:
        chosen, studies = workspace.batches.get(files, {}), list(workspace.studies.values())
        homes = {str(study.home) for study in studies}
        return pages.page(
            "start.html",
            analyses=[form.about for form in forms().values()],
            batch=files if chosen else "",
            uploads=[workspace.uploads[key] for key in chosen],
            studies=[study for study in reversed(studies) if study.runs or study.unfinished or study.home],
            kept={folder: title for folder, title in reversed(kept_studies().items()) if folder not in homes},
        )

    @app.post("/uploads")
    async def upload(request: Request, name: str, batch: str = "") -> dict[str, str]:
        """A file of a dropped folder has its path in that folder as its `name`."""
        label, digest = safe_name(name), hashlib.sha256()
        if "/" not in name:
            refuse_other_than_data(label)
        path = workspace.new_folder() / label
        try:
            with path.open("wb") as stream:
                async for chunk in request.stream():
                    stream.write(chunk)
                    digest.update(chunk)
        except (ClientDisconnect, OSError) as reason:
            shutil.rmtree(path.parent, ignore_errors=True)
            raise PsyloomError(
                f"{label} could not be copied. Free some disk space, and try again."
            ) from reason
        key = workspace.add_upload(Upload(path, label, digest.hexdigest()))
        workspace.batches.setdefault(batch or key, {})[key] = name
        return {"id": key}

    @app.post("/drops")
    def take(batch: str, study: str = "", results: bool = False) -> Response:
        """Results are opened. Anything else is data, unless `results` were asked for."""
        files = {name: workspace.uploads[key].path for key, name in find(workspace.batches, batch).items()}
        if any(name.split("/")[1:] == [STUDY] for name in files):
            raise PsyloomError(
                "That folder is a study that you kept. A browser does not say where a folder is, so type its "
                "path under “Open a study's folder”."
            )
        if not (results or holds_results(files)):
            return as_json(go=pages.url("/", files=batch))
        run = workspace.open_results(files, find(workspace.studies, study) if study else None)
        return as_json(go=pages.url(f"/runs/{run.id}"))

    @app.get("/quit")
    def ask_to_quit() -> Response:
        return pages.page("quit.html", is_closed=False)

    @app.post("/quit")
    def quit_now() -> Response:
        stop()
        return pages.page("quit.html", is_closed=True)
