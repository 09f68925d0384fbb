"""The options of `psyloom corpus predict`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psyloom.corpus.options import Group
from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath

if TYPE_CHECKING:
    from psyloom.corpus.classification.estimator import TextClassifier
    from psyloom.corpus.posts.reading import Data
    from psyloom.learning.text.model import TextModel


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions):
    about = About(
        "corpus predict",
        "psyloom.corpus.predict",
        "Apply a model to new texts",
        "Give each text its class or its score, with a model that you trained before.",
        family="Posts and open answers",
        layout="records",
    )

    data: Annotated["Data", shared.CORPUS]
    model: Annotated[
        "TextClassifier | TextModel | FilePath",
        Option("Model", "", kinds.MODEL, made_by=("corpus classify", "corpus relate")),
    ]
    _: KW_ONLY
    sheet: shared.Sheet = None
    text: Annotated[
        Sequence[str],
        Option(
            "Columns of texts",
            "Name as many columns as the model was trained on.",
            kinds.TEXT_COLUMNS,
            empty="named as in training",
        ),
    ] = ()
    label: Annotated[
        str | None,
        Option(
            "Column of true classes or scores",
            "The predictions are tested against it.",
            kinds.GROUP_COLUMN,
            empty="no test",
        ),
    ] = None
    group: Group = None
    covariates: shared.Covariates = ()
    by: shared.By = None
    encoder_model: Annotated[
        str | None,
        Option(
            "Sentence encoder",
            "Where the one that the model was trained with is, if that was a folder. Any other is refused.",
            kinds.RESOURCE,
            empty="the model's own",
        ),
    ] = None
    keep_words: shared.KeepWords = ()
    parts: shared.Parts = None
