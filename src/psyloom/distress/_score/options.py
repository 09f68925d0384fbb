"""The options of `psyloom distress score`."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath

if TYPE_CHECKING:
    import pandas as pd

    from psyloom.distress.dasentimental.model import TrainedModel
    from psyloom.learning.text.model import TextModel

MOST_GROUPS = 20

WORDS = Option(
    "Columns of emotion words",
    "A list in a cell, a column per word (w1:w10), or a row per word.",
    kinds.COLUMNS,
)


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions, shared.ShowingOptions):
    about = About(
        "distress score",
        "psyloom.distress.score",
        "Score distress",
        "Depression, anxiety and stress from recalled emotion words or free text. For research, not "
        "diagnosis.",
        family="Recalled words",
        layout="records",
    )

    data: Annotated["FilePath | pd.DataFrame", shared.CORPUS]
    _: KW_ONLY
    sheet: shared.Sheet = None
    words: Annotated[Sequence[str], WORDS] = ()
    text: Annotated[
        Sequence[str], Option("Columns of free text", "Give words, text or both.", kinds.COLUMNS)
    ] = ()
    group: Annotated[str | None, shared.group(MOST_GROUPS)] = None
    covariates: shared.Covariates = ()
    model: Annotated[
        "TrainedModel | TextModel | FilePath | None",
        Option("Your own model", "", kinds.MODEL, empty="the built-in scorer", made_by=("distress train",)),
    ] = None
    points: Annotated[
        bool,
        Option(
            "The prompts were the training study's, so give points",
            "It asked for five words, or a short text, on one's depression and on one's worry.",
        ),
    ] = False
    calibrate: Annotated[
        Mapping[str, str] | Sequence[str],
        Option(
            "Measured totals, for points",
            "A column of PHQ-9 or GAD-7 totals that at least 20 people have, as in depression=phq9 or "
            "anxiety=gad7.",
            kinds.LINES,
            empty="standard scores only",
        ),
    ] = ()
    lexicon: Annotated[
        FilePath | None,
        Option(
            "Valence and arousal ratings",
            "NRC VAD or Warriner's, for the paper's check of high against low scorers.",
            kinds.FILE,
            is_advanced=True,
        ),
    ] = None
    cut: Annotated[
        Mapping[str, float] | Sequence[str] | float,
        Option(
            "Where high scorers start",
            "For the check of valence and arousal, such as depression_z=0.5, or with points depression=10. A "
            "bare number applies to every score whose range holds it, but never to a standard score.",
            kinds.LINES,
            empty="the median",
            is_advanced=True,
        ),
    ] = ()
    parts: shared.Parts = None
