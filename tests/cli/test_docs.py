"""The docs' examples run, and the options and links that they name exist."""

import re
import runpy
import shlex
from pathlib import Path

import nbformat
import pytest
from typer.main import get_command

from psyloom.catalogue import ANALYSES
from psyloom.cli import app, main
from psyloom.options import declared

ROOT = Path(__file__).parents[2]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
TUTORIAL = ROOT / "docs/tutorial.md"
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
EXAMPLES = {
    f"{page.stem}-{number}": code
    for page, text in PAGES.items()
    for number, (kind, code) in enumerate(BLOCK.findall(text))
    if kind == "python" and page != TUTORIAL
}
OTHER_PROGRAMS = {"--exclude-editable", "--nworkers", "--nthreads"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("code", EXAMPLES.values(), ids=EXAMPLES)
def test_an_example_runs(code):
    names = {}
    exec(code, names)
    assert names.get("result", names.get("fit")) is not None


def test_the_tutorial_runs_and_prints_what_it_shows(capsys):
    names = {}
    for kind, code in BLOCK.findall(PAGES[TUTORIAL]):
        if kind == "python":
            exec(code, names)
        elif kind == "sh":
            with pytest.raises(SystemExit, match="0"):
                main(shlex.split(code)[1:])
        else:
            assert " ".join(code.removesuffix("…\n").split()) in " ".join(capsys.readouterr().out.split())
    assert "My first factor" in Path("study/report.html").read_text("utf-8")


def test_the_notebook_runs():
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    nbformat.validate(notebook)
    names = {}
    exec("\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code"), names)
    assert all("<li>" in names[name]._repr_html_() for name in ("result", "scored", "lists", "network"))


def options_of(command):
    own = {name for option in command.params for name in option.opts + option.secondary_opts}
    return own.union(*map(options_of, getattr(command, "commands", {}).values()))


def test_options_are_documented_and_real():
    real = {name for name in options_of(get_command(app)) if name.startswith("--")} | {"--help"}
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", " ".join(PAGES.values()))) - OTHER_PROGRAMS
    assert named - real == set()
    switches = [
        one for options in ANALYSES.values() for one in declared(options).values() if one.default is True
    ]
    assert real - named - {f"--{one.name}" for one in switches} == set()  # what is on anyway needs no mention


def test_the_tables_of_options_are_those_that_the_declarations_give():
    """If not, run scripts/build_option_tables.py."""
    script = runpy.run_path(str(ROOT / "scripts/build_option_tables.py"))
    marked = [found[2] for text in PAGES.values() for found in script["MARKED"].finditer(text)]
    assert sorted(marked) == sorted(ANALYSES)
    assert [page.name for page, text in PAGES.items() if script["with_tables"](text) != text] == []


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page, text in PAGES.items()
        for target in re.findall(r"\]\((?!http)([^)#]+)", text)
    ]
    assert [link for link in links if not link.exists()] == []
