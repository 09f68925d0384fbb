"""The commands that run an analysis: one for each in the catalogue, `demo` and `repeat`."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated, Any

import typer

from psyloom.catalogue import ANALYSES, demo_of
from psyloom.cli.flags import Cluster, Jobs, Out, Quiet, flags_of, taking
from psyloom.cli.terminal import jobs_or_default, print_list, print_notes, progress_display
from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.options import BaseOptions, declared
from psyloom.prose import listed

_DEMOS = {options.about.key: options for options in ANALYSES.values()}
_DEMOS |= {"distress": ANALYSES["distress score"], "corpus": ANALYSES["corpus themes"]}
_MAIN = ANALYSES["questionnaire"]
_PERMUTATIONS = replace(
    declared(ANALYSES["fluency"])["permutations"], help="Fewer are quicker.", empty="the analysis's own"
)


def command_for(options: type[BaseOptions]) -> Any:
    def command(
        values: dict[str, Any],
        out: Out = Path(options.about.out),
        jobs: Jobs = None,
        cluster: Cluster = None,
        quiet: Quiet = False,
    ) -> None:
        options(**values)  # a slip is refused before the analysis is loaded
        earlier = {"reuse": out} if "reuse" in declared(options) else {}
        _run(options, resolve_name(options.about.function), values | earlier, out, jobs, quiet, cluster)

    command.__doc__ = options.about.summary
    return taking(flags_of(options), declared(options))(command)


@taking(flags_of(_MAIN, ["bootstrap", "encoder", "seed"]) | {"permutations": _PERMUTATIONS}, declared(_MAIN))
def demo(
    values: dict[str, Any],
    analysis: Annotated[
        str, typer.Argument(help=f"One of {listed(_DEMOS, most=20, last='or')}.")
    ] = "questionnaire",
    out: Out = Path("psyloom-demo"),
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """Run an analysis on built-in simulated data."""
    if analysis not in _DEMOS:
        raise SettingError(f"There is no demo of {analysis!r}. Choose {listed(_DEMOS, most=20, last='or')}.")
    options = _DEMOS[analysis]
    if foreign := [option(name, value) for name, value in values.items() if name not in declared(options)]:
        raise SettingError(
            f"`psyloom {options.about.command}` has no such option as {listed(foreign)}. Leave that out."
        )
    _run(options, demo_of(options).run, values, out, jobs, quiet, is_demo=True)


def repeat(
    folder: Annotated[Path, typer.Argument(help="The results of the run, as a folder or as the page's zip.")],
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            help="Its input files, or folders that hold them, unless they are here or beside the results. "
            "Also a withheld option, such as --hide-words."
        ),
    ] = None,
    out: Out = Path("psyloom-repeat"),
    jobs: Jobs = None,
    cluster: Cluster = None,
    quiet: Quiet = False,
) -> None:
    """Run an analysis again from its results.json, and say whether the tables are the same."""
    from psyloom.repeating import analysis_of, arguments_of, differences, function_of
    from psyloom.report.saved import load

    saved = load(folder)
    options = analysis_of(saved)
    if out.resolve() == (folder if folder.is_dir() else folder.parent).resolve():
        raise SettingError(
            f"{out} holds the results that are to be repeated. Choose another {option('out')}."
        )
    flags = {
        name: replace(one, is_required=False, is_positional=False) for name, one in flags_of(options).items()
    }

    @taking(flags, declared(options))
    def again(values: dict[str, Any], files: Annotated[list[str] | None, typer.Argument()] = None) -> None:
        with arguments_of(saved, folder, files or (), values) as arguments:
            _run(options, function_of(saved), arguments, out, jobs, quiet, cluster, is_demo=saved.is_demo)

    # Which flags there are is known only now.
    parser = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    parser.command()(again)
    try:
        parser(inputs or [], prog_name=f"psyloom repeat {folder}")
    except SystemExit as end:
        if end.code:
            raise
    if problem := differences(saved, load(out).checksums):
        raise DataError(f"{problem} The new results are in {out}.")
    if not quiet:
        print(f"All {len(saved.checksums)} tables are the same as the first run's, byte for byte.")
        if absent := listed(name for name in saved.checksums if name not in saved.tables):
            print(f"{folder} lacks {absent}. The hashes in its results.json stood in for them.")


def _run(
    options: type[BaseOptions],
    function: Callable[..., Any],
    values: Mapping[str, Any],
    out: Path,
    jobs: int | None,
    quiet: bool,
    cluster: str | None = None,
    *,
    is_demo: bool = False,
) -> None:
    """Check that `out` can be written, run the analysis, save it, and print its findings."""
    from psyloom.parallel import use_cluster
    from psyloom.report.folder import check_output, parts_folder
    from psyloom.report.manifest import DEMO
    from psyloom.report.plot.printing import printers
    from psyloom.runs.inputs import files_of

    check_output(out, files_of(options, values), command=DEMO if is_demo else options.about.command)
    jobs = jobs_or_default(jobs)
    with progress_display(quiet) as progress, printers(jobs):
        with ExitStack() as stack:
            extras: dict[str, Any] = {"jobs": jobs, "progress": progress}
            stack.enter_context(use_cluster(cluster, jobs=jobs))
            if "parts" in declared(options) and not is_demo:
                extras["parts"] = stack.enter_context(parts_folder(out))
            result = function(**values, **extras)
        report = result.save(out, progress=progress)
    if not quiet:
        print_list(result.findings)
        print_notes(result.notes)
        print(f"\nReport: {report}")
