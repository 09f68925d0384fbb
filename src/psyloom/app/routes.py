"""The server's addresses. A request names uploads, forms and runs by ID, never by path."""

import json
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, TypeVar

from fastapi import Body, FastAPI, HTTPException, Query, Request
from fastapi.responses import FileResponse, PlainTextResponse, RedirectResponse, Response
from starlette.exceptions import HTTPException as AnyHTTPException
from starlette.requests import ClientDisconnect

from psyloom.app.file_names import safe_name
from psyloom.app.forms import Choices, Upload, forms
from psyloom.app.guard import Guard, is_same_secret
from psyloom.app.outcome import Outcome
from psyloom.app.pages import Pages
from psyloom.app.workspace import Draft, Run, Workspace
from psyloom.errors import PsyloomError

# Without allow-same-origin, a report is a stranger to the page, also in a tab of its own.
_REPORT_POLICY = "sandbox allow-scripts; connect-src 'none'; form-action 'none'; frame-ancestors 'self'"

Key = TypeVar("Key")
Entry = TypeVar("Entry")


@dataclass
class Access:
    token: str
    ticket: str | None  # opens the page once, since other users can see the browser's command line


def build_app(workspace: Workspace, access: Access, stop: Callable[[], None]) -> Guard:
    # FastAPI would hand requests and errors to any OpenTelemetry exporter that the machine has set up.
    app = FastAPI(
        openapi_url=None,
        redirect_slashes=False,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    pages = Pages(workspace, access.token)
    _add_session(app, pages, workspace, access, stop)
    _add_drafts(app, pages, workspace)
    _add_runs(app, pages, workspace)
    return Guard(app, access.token)


def _find(entries: Mapping[Key, Entry], key: Key) -> Entry:
    if key not in entries:
        raise HTTPException(404)
    return entries[key]


def _finished(run: Run) -> Outcome:
    if run.state != "done" or not run.outcome:
        raise HTTPException(404)
    return run.outcome


def _add_session(
    app: FastAPI, pages: Pages, workspace: Workspace, access: Access, stop: Callable[[], None]
) -> None:
    @app.exception_handler(AnyHTTPException)
    def explain(request: Request, problem: AnyHTTPException) -> Response:
        """In plain text, since a page would show its token to a request that had none."""
        return PlainTextResponse(
            "There is nothing at this address. Open the one that psyloom printed when it started.",
            problem.status_code,
        )

    @app.exception_handler(PsyloomError)
    def refuse(request: Request, problem: PsyloomError) -> Response:
        return PlainTextResponse(str(problem), 400)

    @app.get("/open/{ticket}")
    async def open_once(ticket: str) -> Response:
        if not access.ticket or not is_same_secret(ticket, access.ticket):
            raise HTTPException(403)
        access.ticket = None
        return RedirectResponse(pages.url("/"), 303)

    @app.get("/")
    def start(files: Annotated[str, Query()] = "") -> Response:
        chosen = workspace.batches.get(files, [])
        return pages.page(
            "start.html",
            analyses=[form.about for form in forms().values()],
            batch=files if chosen else "",
            uploads=[workspace.uploads[key] for key in chosen],
        )

    @app.post("/uploads")
    async def upload(request: Request, name: str, batch: str = "", pasted: bool = False) -> dict[str, str]:
        name = safe_name(name)
        path = workspace.new_folder() / name
        try:
            with path.open("wb") as stream:
                async for chunk in request.stream():
                    stream.write(chunk)
        except (ClientDisconnect, OSError) as reason:
            shutil.rmtree(path.parent, ignore_errors=True)
            raise PsyloomError(
                f"{name} could not be copied. Free some disk space, and try again."
            ) from reason
        key = workspace.add_upload(Upload(path, name, is_pasted=pasted))
        workspace.batches.setdefault(batch or key, []).append(key)
        return {"id": key}

    @app.get("/quit")
    def ask_to_quit() -> Response:
        return pages.page("quit.html", is_closed=False)

    @app.post("/quit")
    def quit_now() -> Response:
        stop()
        return pages.page("quit.html", is_closed=True)


def _add_drafts(app: FastAPI, pages: Pages, workspace: Workspace) -> None:
    @app.post("/drafts")
    def create(analysis: str, files: str = "", model: str = "", demo: bool = False) -> Response:
        choices = Choices({"data": list(workspace.batches.get(files, []))})
        if model:
            choices.values["model"] = [model]
        draft = workspace.add_draft(Draft(_find(forms(), analysis), choices, wants_demo=demo))
        return RedirectResponse(pages.url(f"/drafts/{draft.id}"), 303)

    @app.get("/drafts/{key}")
    def show(key: str) -> Response:
        draft = _find(workspace.drafts, key)
        if run := workspace.running(draft):
            return RedirectResponse(pages.url(f"/runs/{run.number}"), 303)
        return pages.page("draft.html", draft=draft)

    @app.post("/drafts/{key}")
    def change(key: str, changes: Annotated[Choices | None, Body()] = None, run: bool = False) -> Response:
        draft = _find(workspace.drafts, key)
        workspace.read(draft, changes)
        if run and draft.seen and draft.seen.facts and not draft.seen.problem:
            return _as_json(go=pages.url(f"/runs/{workspace.start(draft).number}"))
        items = {"ticked": draft.choices.ticked, "edits": draft.choices.edits}
        return _as_json(html=pages.part("form.html", draft=draft), items=items)


def _as_json(**content: object) -> Response:
    """In ASCII, which can hold even half of a character from a damaged file."""
    return Response(json.dumps(content), media_type="application/json")


def _add_runs(app: FastAPI, pages: Pages, workspace: Workspace) -> None:
    @app.get("/runs/{number}")
    def show(number: int) -> Response:
        run = _find(workspace.runs, number)
        if run.state in ("failed", "cancelled"):
            return RedirectResponse(pages.url(f"/drafts/{run.draft.id}"), 303)
        if run.state == "running":
            return pages.page("running.html", run=run)
        uses = [
            other.about
            for other in forms().values()
            if "model" in other.fields and run.order.form.about.command in other.fields["model"].made_by
        ]
        return pages.page("result.html", run=run, uses_of_model=uses)

    @app.get("/runs/{number}/progress")
    def progress(number: int) -> Response:
        run = _find(workspace.runs, number)
        if run.state != "running" and not workspace.is_closed:  # or the page would leave for a dead address
            return _as_json(go=pages.url(f"/runs/{number}"))
        return _as_json(html=pages.part("steps.html", run=run))

    @app.post("/runs/{number}/cancel")
    def cancel(number: int) -> Response:
        workspace.cancel(_find(workspace.runs, number))
        return RedirectResponse(pages.url(f"/runs/{number}"), 303)

    @app.post("/runs/{number}/reopen")
    def reopen(number: int) -> Response:
        return RedirectResponse(
            pages.url(f"/drafts/{workspace.reopen(_find(workspace.runs, number)).id}"), 303
        )

    @app.post("/runs/{number}/names")
    def rename(number: int, names: list[str]) -> Response:
        run = _find(workspace.runs, number)
        rows = [nameable.row for nameable in _finished(run).names]
        if len(names) != len(rows):
            raise PsyloomError("These names are for another run. Reload the page.")
        named = [
            row | {"name": " ".join(name.replace("\0", "").split())}
            for row, name in zip(rows, names, strict=True)
        ]
        return _as_json(go=pages.url(f"/runs/{workspace.start(workspace.reopen(run), named).number}"))

    @app.get("/runs/{number}/download")
    def download(number: int) -> Response:
        run = _find(workspace.runs, number)
        archive, run.was_downloaded = _finished(run).archive, True
        return FileResponse(
            archive, media_type="application/zip", filename=f"{run.order.form.about.out}-{number}.zip"
        )

    @app.get("/reports/{key}")
    def report(key: str) -> Response:
        """A report's script can read its own address, so that holds a key for this report and no token."""
        runs = [run for run in list(workspace.runs.values()) if is_same_secret(key, run.report_key)]
        if not runs:
            raise HTTPException(403)
        return FileResponse(
            _finished(runs[0]).report,
            media_type="text/html",
            headers={"Content-Security-Policy": _REPORT_POLICY},
        )
