"""Runs: following one, its report and names, its zip, and what may come after it."""

import shutil
from typing import Annotated

from fastapi import Body, FastAPI, HTTPException
from fastapi.responses import FileResponse, RedirectResponse, Response
from starlette.background import BackgroundTask

from psyloom.app import keeping, onward
from psyloom.app.archives import pack
from psyloom.app.changing import Changes, awaits_names, change_names, names_of, turned_in
from psyloom.app.forms import forms
from psyloom.app.guard import is_same_secret
from psyloom.app.outcome import Outcome
from psyloom.app.pages import Pages
from psyloom.app.routes.answers import as_json, as_title, find
from psyloom.app.studies import Run
from psyloom.app.workspace import Workspace
from psyloom.errors import PsyloomError

# Without allow-same-origin, a report is a stranger to the page, also in a tab of its own. One from a zip may
# hold anything, so it may load nothing.
_REPORT_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data:; connect-src 'none'; form-action 'none'; frame-ancestors 'self'"
)


def _finished(run: Run) -> Outcome:
    if run.state != "done" or not run.outcome:
        raise HTTPException(404)
    if not run.outcome.report.is_file():
        raise PsyloomError(f"The report of run {run.number} is no longer in {run.outcome.folder}.")
    return run.outcome


def add(app: FastAPI, pages: Pages, workspace: Workspace) -> None:
    @app.get("/runs/{key}")
    def show(key: str, wants_names: bool = False) -> Response:
        run = find(workspace.runs, key)
        if run.state == "running":
            return pages.page("running.html", run=run, study=run.study)
        if run.state != "done" and run.draft:
            return pages.redirect(f"/drafts/{run.draft.id}")
        usual, others = onward.usual_steps(run), onward.other_steps(run)
        return pages.page(
            "result.html", run=run, study=run.study, usual=usual, others=others, wants_names=wants_names
        )

    @app.get("/runs/{key}/progress")
    def progress(key: str) -> Response:
        run = find(workspace.runs, key)
        if run.state != "running" and not workspace.is_closed:  # or the page would leave for a dead address
            return as_json(go=pages.url(f"/runs/{key}"))
        return as_json(html=pages.part("steps.html", run=run))

    @app.post("/runs/{key}/cancel")
    def cancel(key: str) -> Response:
        workspace.cancel(find(workspace.runs, key))
        return pages.redirect(f"/runs/{key}")

    @app.post("/runs/{key}/reopen")
    def reopen(key: str) -> Response:
        run = find(workspace.runs, key)
        return pages.redirect(f"/drafts/{run.study.reopen(run).id}")

    @app.post("/runs/{key}/next")
    def go_on(key: str, analysis: str, new_data: bool = False) -> Response:
        run, form = find(workspace.runs, key), find(forms(), analysis)
        if (new_data or onward.takes_results(run, form)) and awaits_names(run):
            return RedirectResponse(pages.url(f"/runs/{key}", wants_names=1) + "#rename", 303)
        with run.study.lock:
            draft = onward.draft_after(run, form, has_new_data=new_data)
            run.study.take_in([run.model], workspace.uploads)
            keeping.save(run.study)
        return pages.redirect(f"/drafts/{draft.id}")

    @app.post("/runs/{key}/title")
    def name(key: str, title: Annotated[str, Body()] = "") -> Response:
        run = find(workspace.runs, key)
        run.record.name = as_title(title)
        keeping.save(run.study)
        return as_json(trouble=run.study.trouble)

    @app.post("/runs/{key}/names")
    def rename(key: str, changes: Annotated[Changes | None, Body()] = None, run: bool = False) -> Response:
        named, changes = find(workspace.runs, key), changes or Changes()
        with named.study.lock:
            is_behind = changes.stamp not in ("", ascii(names_of(named)))
            change_names(named, changes)
            keeping.save(named.study)
        if run and not is_behind:
            reading = workspace.read(draft := named.study.reopen(named))
            if reading and reading.can_run:
                return as_json(go=pages.url(f"/runs/{workspace.start(draft, reading).id}"))
            return as_json(go=pages.url(f"/drafts/{draft.id}"))
        html = pages.part(
            "names.html",
            run=named,
            study=named.study,
            names=(names := names_of(named)),
            turned=turned_in(named),
        )
        return as_json(html=html, stamp=ascii(names), is_behind=is_behind, trouble=named.study.trouble)

    @app.get("/runs/{key}/download")
    def download(key: str) -> Response:
        run, folder = find(workspace.runs, key), workspace.new_folder()
        pack(_finished(run).folder, run.record, folder / "results.zip")
        run.was_downloaded = True
        return FileResponse(
            folder / "results.zip",
            media_type="application/zip",
            filename=f"{run.record.form.about.out}-{run.number}.zip",
            background=BackgroundTask(shutil.rmtree, folder, ignore_errors=True),
        )

    @app.get("/reports/{key}")
    def report(key: str) -> Response:
        """A report's script can read its own address, so that holds a key for this report and no token."""
        runs = [run for run in workspace.runs.values() if is_same_secret(key, run.report_key)]
        if not runs:
            raise HTTPException(403)
        return FileResponse(
            _finished(runs[0]).report,
            media_type="text/html",
            headers={"Content-Security-Policy": _REPORT_POLICY},
        )
