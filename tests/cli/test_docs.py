"""The docs' examples run, and the options and links that they name exist."""

import re
import runpy
import shlex
from pathlib import Path

import docx
import nbformat
import pytest
from typer.main import get_command

import psyloom
from psyloom.catalogue import ANALYSES
from psyloom.cli import app, main
from psyloom.options import declared

ROOT = Path(__file__).parents[2]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
TASKS = sorted((ROOT / "docs/tasks").glob("*.md"))
BLOCK = re.compile(r"```(\w+)\n(.*?)```", re.DOTALL)
EXAMPLES = {
    f"{page.parent.name}-{page.stem}-{number}": code
    for page, text in PAGES.items()
    for number, (kind, code) in enumerate(BLOCK.findall(text))
    if kind == "python" and page not in TASKS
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


def sentences_of(text):
    return re.split(r"(?<=\.) (?=[A-Z])", " ".join(text.split()))


@pytest.mark.parametrize("page", TASKS, ids=lambda page: page.stem)
@pytest.mark.usefixtures("without_drawing")
def test_a_worked_example_runs_and_writes_what_it_quotes(page, monkeypatch):
    monkeypatch.setattr("psyloom.parallel.available_cores", lambda: 1)
    for kind, code in BLOCK.findall(PAGES[page]):
        if kind == "python":
            exec(code, {})
        elif kind == "sh":
            with pytest.raises(SystemExit) as ended:
                main(shlex.split(code)[1:])
            assert not ended.value.code
        else:
            assert any(path.read_text("utf-8").startswith(code) for path in Path().glob("*.csv"))
    written = set()
    for path in Path().glob("*/tables.docx"):
        paragraphs = [paragraph.text for paragraph in docx.Document(str(path)).paragraphs]
        written.update(*map(sentences_of, [*paragraphs, *psyloom.load(path.parent).findings]))
    quoted = sentences_of(" ".join(re.findall(r"^>(.*)", PAGES[page], re.MULTILINE)))
    assert [sentence for sentence in quoted if sentence not in written] == []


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
