"""psyloom models"""

from typing import Annotated

import typer

from psyloom.cli.terminal import progress_display

app = typer.Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def models(context: typer.Context) -> None:
    """List the language models, or fetch them ahead for a machine with no network."""
    if context.invoked_subcommand:
        return
    from psyloom.downloads import cache_folder
    from psyloom.language import list_models

    for model in list_models().itertuples():
        print(f"{model.status:<13}{model.use:<26}{model.model}")
    print(f"\nCache: {cache_folder()} (set PSYLOOM_CACHE to move it)")
    print("`psyloom models fetch` gets what English needs. For others, add names or language codes.")


@app.command()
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
