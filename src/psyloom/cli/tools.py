"""The commands that analyse nothing: `app`, `models` and `doctor`."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from psyloom.cli.flags import Jobs
from psyloom.cli.terminal import jobs_or_default, progress_display

models = typer.Typer(rich_markup_mode=None)


def app(
    port: Annotated[
        int,
        typer.Option(
            metavar="N", help="The port on this computer.  [default: a free one]", show_default=False
        ),
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    jobs: Jobs = None,
) -> None:
    """Open a page in your browser that runs every analysis, with no commands to type."""
    from psyloom.app.server import serve

    def announce(address: str) -> None:
        print(f"psyloom is running on this computer only, at\n\n  {address}\n")
        print("Keep this window open. To stop, choose Quit in the page or press Ctrl-C.", flush=True)

    serve(port=port, opens_browser=not no_browser, jobs=jobs_or_default(jobs), announce=announce)
    with suppress(OSError):  # the terminal may be gone
        print("psyloom has stopped, and deleted its temporary copies of your files.", flush=True)


def doctor() -> None:
    """Print versions, models and a self-check, for a bug report."""
    from psyloom.doctor import describe

    print("Checking. The first time, this compiles for about 20 seconds.", file=sys.stderr, flush=True)
    text, is_well = describe()
    print(text)
    raise typer.Exit(0 if is_well else 1)


@models.callback(invoke_without_command=True)
def _list_models(context: typer.Context) -> None:
    """List the language models, or fetch them ahead for a machine with no network."""
    if context.invoked_subcommand:
        return
    from psyloom.downloads import cache_folder
    from psyloom.language import list_models

    for model in list_models().itertuples():
        print(f"{model.status:<13}{model.use:<26}{model.model}")
    print(f"\nCache: {cache_folder()} (set PSYLOOM_CACHE to move it)")
    print("`psyloom models fetch` gets what English needs. For others, add names or language codes.")


@models.command()
def fetch(
    names: Annotated[
        list[str] | None, typer.Argument(help="Model names, or language codes such as de.  [default: en]")
    ] = None,
) -> None:
    """Download models into the cache."""
    from psyloom.language import fetch_models

    with progress_display(quiet=False) as progress:
        for name, folder in fetch_models(names or ["en"], progress=progress).items():
            print(f"{name}: {folder}")
