"""The docs' examples run, and the options and links that they name exist."""

import re
from pathlib import Path

import pytest
from typer.main import get_command

from psyloom.cli import app

ROOT = Path(__file__).parents[2]
PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
EXAMPLES = [code for text in PAGES.values() for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert names.get("result", names.get("fit")) is not None


def test_options_are_documented_and_real():
    options = {
        name
        for command in get_command(app).commands.values()
        for option in command.params
        for name in option.opts + option.secondary_opts
    }
    real = {name for name in options if name.startswith("--")} | {"--help"}
    named = set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", " ".join(PAGES.values())))
    assert named - {"--exclude-editable"} == real - {"--encoder"}


def test_links_lead_somewhere():
    links = [
        page.parent / target
        for page, text in PAGES.items()
        for target in re.findall(r"\]\((?!http)([^)#]+)", text)
    ]
    assert [link for link in links if not link.exists()] == []
