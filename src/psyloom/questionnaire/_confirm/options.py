"""The options of `psyloom confirm`."""

from dataclasses import dataclass
from typing import Annotated

from psyloom.options import About, Option, kinds
from psyloom.options.shared import FilePath
from psyloom.psychometrics.choices import Estimator
from psyloom.questionnaire.options import SurveyOptions


@dataclass(frozen=True, kw_only=True, eq=False)
class Options(SurveyOptions):
    about = About(
        "confirm",
        "psyloom.questionnaire.confirm",
        "Confirm a questionnaire's model",
        "Confirmatory factor analysis, rival models, measurement invariance, reliability and validity.",
        family="Questionnaires",
        layout="survey",
    )

    model: Annotated[
        FilePath | None,
        Option(
            "Model",
            "A text file in lavaan's syntax, or the folder or zip of an earlier analysis of this "
            "questionnaire.",
            kinds.FILE,
            empty="the declared subscales, or else one factor",
        ),
    ] = None
    estimator: Annotated[
        Estimator | None,
        Option(
            "Estimator",
            "WLSMV takes the answers to be ordinal, and MLR and ML take them to be continuous.",
            labels=("WLSMV", "Robust maximum likelihood", "Maximum likelihood"),
            empty="WLSMV up to 7 categories, and else MLR",
        ),
    ] = None
    listwise: Annotated[
        bool,
        Option(
            "Fit only complete rows",
            "This is listwise deletion, as lavaan does by default. Otherwise every answer is used.",
            is_advanced=True,
        ),
    ] = False
