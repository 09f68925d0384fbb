"""A study's page: naming and keeping it, opening it again, and comparing two of its runs."""

from typing import Annotated

from fastapi import Body, FastAPI, Query
from fastapi.responses import Response

from psyloom.app import differences, keeping
from psyloom.app.pages import Pages
from psyloom.app.routes.answers import as_json, as_title, find
from psyloom.app.workspace import Workspace


def add(app: FastAPI, pages: Pages, workspace: Workspace) -> None:
    @app.post("/kept/open")
    def open_kept(folder: Annotated[str, Body()]) -> Response:
        return as_json(go=pages.url(f"/studies/{workspace.open_kept(folder).id}"))

    @app.post("/kept/forget")
    def forget(folder: Annotated[str, Body()]) -> Response:
        keeping.forget(folder)
        return as_json(go=pages.url("/"))

    @app.get("/studies/{key}")
    def show(key: str) -> Response:
        study = find(workspace.studies, key)
        return pages.page("study.html", study=study, folder=keeping.suggested_folder(study.heading))

    @app.post("/studies/{key}/title")
    def rename(key: str, title: Annotated[str, Body()] = "") -> Response:
        study = find(workspace.studies, key)
        study.title = as_title(title) or study.title
        keeping.save(study)
        return as_json(trouble=study.trouble)

    @app.post("/studies/{key}/keep")
    def keep(key: str, folder: Annotated[str, Body()] = "") -> Response:
        workspace.keep(find(workspace.studies, key), folder)
        return as_json(go=pages.url(f"/studies/{key}"))

    @app.get("/compare")
    def compare(first: Annotated[str, Query()], second: Annotated[str, Query()]) -> Response:
        one, other = (find(workspace.runs, key) for key in (first, second))
        return pages.page(
            "compare.html",
            study=one.study,
            runs=(one, other),
            choices=differences.of_choices(one, other),
            numbers=differences.of_numbers(one, other),
            factors=differences.of_factors(one, other),
        )
