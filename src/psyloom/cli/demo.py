"""psyloom demo"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument

from psyloom.cli import options
from psyloom.cli.terminal import Reportable, run_and_report
from psyloom.progress import Progress

_SIMULATED = "These data are simulated: the questionnaire is invented, and no real person answered it."


def demo(
    analysis: Annotated[
        Literal["questionnaire", "wording"], Argument(help="The analysis to show.")
    ] = "questionnaire",
    out: options.Out = Path("psyloom-demo"),
    bootstrap: options.Bootstrap = 500,
    encoder: options.Encoder = True,
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    quiet: options.Quiet = False,
) -> None:
    """Run an analysis on built-in simulated data."""
    from psyloom.questionnaire import QuestionnaireResult, WordingReview, analyse, review_wording, simulate
    from psyloom.readers import read_survey

    def run(progress: Progress) -> Reportable:
        responses, items = simulate(seed=seed)
        result: QuestionnaireResult | WordingReview
        if analysis == "wording":
            result = review_wording(items, encoder=encoder, seed=seed, progress=progress)
        else:
            survey = replace(read_survey(responses, items), source="Simulated data")
            result = analyse(
                survey,
                bootstrap=bootstrap,
                encoder=encoder,
                seed=seed,
                jobs=options.jobs_or_default(jobs),
                progress=progress,
            )
        return replace(result, notes=(_SIMULATED, *result.notes))

    run_and_report(run, out, (), quiet)
