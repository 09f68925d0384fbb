"""The options of `psyloom distress train`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from psyloom.distress._score.options import MOST_GROUPS, WORDS
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath

if TYPE_CHECKING:
    import pandas as pd

    from psyloom.language.associations import AssociationNetwork


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions):
    about = About(
        "distress train",
        "psyloom.distress.train",
        "Train a distress model",
        "Learn to predict your own questionnaire scores from recalled words or texts, with cross-validation.",
        family="Recalled words",
        layout="records",
    )

    data: Annotated[
        "FilePath | pd.DataFrame",
        Option(
            "Your data",
            "CSV, Excel, SPSS, R or another table, with each person's emotion words or texts, and scores.",
            kinds.FILE,
        ),
    ]
    _: KW_ONLY
    sheet: shared.Sheet = None
    words: Annotated[Sequence[str], WORDS] = ()
    text: Annotated[Sequence[str], Option("Columns of free text", "Give words or text.", kinds.COLUMNS)] = ()
    label: Annotated[
        Sequence[str], Option("Scores to predict", "Such as the total of the PHQ-9.", kinds.COLUMNS)
    ]
    group: Annotated[
        str | None,
        shared.group(MOST_GROUPS, "The accuracy is also given within each of up to {} groups.", "no groups"),
    ] = None
    by: shared.By = None
    method: Annotated[
        Literal["perceptron", "tree", "lstm", "ridge", "lasso"] | None,
        Option(
            "Model to save",
            empty="the best",
            labels=("Perceptron", "Decision tree", "LSTM", "Ridge regression", "Lasso"),
            is_advanced=True,
        ),
    ] = None
    folds: Annotated[int, Option("Folds of the cross-validation", least=2, is_advanced=True)] = 4
    repeats: Annotated[
        int, Option("Repeats of the cross-validation", "The paper has 10.", least=1, is_advanced=True)
    ] = 5
    associations: Annotated[
        "AssociationNetwork | FilePath | None",
        Option(
            "Free associations",
            "Small World of Words or USF norms, or a table of cue, response and count.",
            kinds.FILE,
            empty="a network that psyloom builds",
            is_advanced=True,
        ),
    ] = None
    keep_words: shared.KeepWords = ()
    hide_words: shared.HideWords = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.words and not self.text:
            raise SettingError(
                f"Say what to learn from: {option('words')} for recalled emotion words, or {option('text')} "
                "for free text."
            )
        if self.words and self.text:
            raise SettingError(
                f"A model learns from {option('words')} or from {option('text')}. To use both, name all the "
                f"columns with {option('text')}."
            )
        for name in ("method", "folds", "repeats", "associations") if self.text else ():
            if getattr(self, name) != getattr(Options, name):
                raise SettingError(
                    f"{option(name)} is for models of recalled words. Leave it out with {option('text')}."
                )
