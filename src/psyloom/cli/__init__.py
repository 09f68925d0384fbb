"""The command line. The analyses' commands are made from their options.

Commands import the library inside their bodies, so that `--help` answers at once.
"""

import sys
from functools import partial
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from psyloom.catalogue import ANALYSES
from psyloom.cli import analyses, inspect, tools
from psyloom.cli.flags import spell
from psyloom.doors import through
from psyloom.errors import PsyloomError
from psyloom.startup import keep_workers_off_the_users_files, spare_the_collector
from psyloom.version import __version__

BAD_INPUT = 2

_FAMILIES = {
    "distress": "Depression, anxiety and stress from words or text.",
    "corpus": "Classes, themes and word networks of posts.",
}
_OTHERS: dict[str, tuple[Any, str]] = {
    "inspect": (inspect.inspect, "Show what a survey file holds."),
    "repeat": (analyses.repeat, "Run an analysis again, on the same inputs."),
    "demo": (analyses.demo, "Run an analysis on simulated data."),
    "app": (tools.app, "Use psyloom from a page in your browser."),
    "doctor": (tools.doctor, "Versions and a self-check, for a bug report."),
}


class _InOrder(TyperGroup):
    def list_commands(self, context: Any) -> list[str]:
        return [*dict.fromkeys(command.split()[0] for command in ANALYSES), *_OTHERS, "models"]


app = typer.Typer(
    cls=_InOrder,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_groups = {
    name: typer.Typer(help=line, no_args_is_help=True, rich_markup_mode=None)
    for name, line in _FAMILIES.items()
}
for name, group in _groups.items():
    app.add_typer(group, name=name)
for options in ANALYSES.values():
    family, _, name = options.about.command.rpartition(" ")
    _groups.get(family, app).command(name, short_help=f"{options.about.title}.")(
        analyses.command_for(options)
    )
for name, (command, line) in _OTHERS.items():
    app.command(name, short_help=line, context_settings={"ignore_unknown_options": name == "repeat"})(command)
app.add_typer(tools.models, name="models", short_help="List the language models, or fetch them ahead.")


def _show_version(is_asked_for: bool) -> None:
    if is_asked_for:
        print(f"psyloom {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Join what people say with how they score. To see what that gives, run: psyloom demo"""


def main(arguments: list[str] | None = None) -> None:
    spare_the_collector()
    if arguments is None:  # the process is psyloom's own
        keep_workers_off_the_users_files()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a Windows code page has no minus sign
            stream.reconfigure(errors="replace")
    try:
        with through(partial(spell, {})):
            app(arguments, prog_name="psyloom")
    except PsyloomError as problem:
        print(f"Error: {problem}", file=sys.stderr)
        sys.exit(BAD_INPUT)
