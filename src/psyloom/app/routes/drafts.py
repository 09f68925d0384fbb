"""Forms: beginning one, changing it, and running it."""

from typing import Annotated

from fastapi import Body, FastAPI
from fastapi.responses import Response

from psyloom.app import keeping
from psyloom.app.changing import Changes, change_draft
from psyloom.app.forms import forms
from psyloom.app.pages import Pages
from psyloom.app.routes.answers import as_json, find
from psyloom.app.workspace import Workspace


def add(app: FastAPI, pages: Pages, workspace: Workspace) -> None:
    @app.post("/drafts")
    def create(analysis: str, files: str = "", demo: bool = False) -> Response:
        draft = workspace.begin(find(forms(), analysis), list(workspace.batches.get(files, ())))
        draft.wants_demo = demo
        return pages.redirect(f"/drafts/{draft.id}")

    @app.get("/drafts/{key}")
    def show(key: str) -> Response:
        draft = find(workspace.drafts, key)
        if run := draft.study.running(draft):
            return pages.redirect(f"/runs/{run.id}")
        return pages.page("draft.html", draft=draft, study=draft.study)

    @app.post("/drafts/{key}")
    def change(key: str, changes: Annotated[Changes | None, Body()] = None, run: bool = False) -> Response:
        draft, changes = find(workspace.drafts, key), changes or Changes()
        with draft.study.lock:  # and before the reading, which may be slow
            is_behind = changes.stamp not in ("", draft.stamp)
            if run or changes != Changes(stamp=changes.stamp):
                draft.failure, draft.notice = None, ""
                change_draft(draft, changes, workspace.uploads)
                keeping.save(draft.study)
        reading = workspace.read(draft)
        if run and reading and reading.can_run and not is_behind:
            return as_json(go=pages.url(f"/runs/{workspace.start(draft, reading).id}"))
        html = pages.part("form.html", draft=draft, study=draft.study)
        return as_json(html=html, stamp=draft.stamp, is_behind=is_behind, trouble=draft.study.trouble)
