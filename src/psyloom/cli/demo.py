"""psyloom demo"""

from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument

from psyloom.cli import options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.progress import Progress


def demo(
    analysis: Annotated[
        Literal["questionnaire", "wording", "distress", "fluency", "corpus"],
        Argument(help="The analysis to show."),
    ] = "questionnaire",
    out: options.Out = Path("psyloom-demo"),
    bootstrap: options.Bootstrap = 500,
    encoder: options.Encoder = True,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Run an analysis on built-in simulated data."""

    def run(progress: Progress) -> Reportable:
        common: dict[str, Any] = {"seed": seed, "jobs": options.jobs_or_default(jobs), "progress": progress}
        if analysis in ("questionnaire", "wording"):
            from psyloom.questionnaire import run_demo

            return run_demo(
                wording_only=analysis == "wording", bootstrap=bootstrap, encoder=encoder, **common
            )
        return import_module(f"psyloom.{analysis}").run_demo(**common)

    run_and_report("demo", run, out, (), quiet)
