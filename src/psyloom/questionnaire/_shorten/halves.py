"""One half of the people chooses the items, and the other tests them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from psyloom.arrays import Flags
from psyloom.doors import option, renamed
from psyloom.errors import DataError
from psyloom.psychometrics.sample.screening import fewest_people, screen
from psyloom.questionnaire.holdout.analysis import HELD_OUT, random_half
from psyloom.readers import Survey
from psyloom.readers.study.study import leading_columns

CHOOSING, NEITHER = "choosing", "neither"
FEWEST_IN_A_HALF = 50


@dataclass(frozen=True, eq=False)
class Halves:
    choosing: Survey
    held: Survey
    table: pd.DataFrame  # each row's half


def split(survey: Survey, seed: int) -> Halves:
    people, items = survey.responses.shape
    if people < 2 * (fewest := max(FEWEST_IN_A_HALF, fewest_people(items))):
        raise DataError(
            f"A short form is chosen on one half of the people and tested on the other. With {items} items "
            f"each half needs {fewest} people, and there are {people:,} in all. Collect more answers"
            + f", or shorten one part at a time with {option('columns')}" * (fewest > FEWEST_IN_A_HALF)
            + "."
        )
    who, is_held = survey.study.table["person"], random_half(survey, seed)
    # Someone who missed the chosen occasion has no row to give either half.
    is_choosing = who.isin(who[survey.is_fitted]).to_numpy() & ~is_held
    sides = np.select([is_choosing, is_held], [CHOOSING, HELD_OUT], NEITHER)
    with renamed(responses="columns"):
        screen(survey)
        return Halves(
            _half(survey, is_choosing, "half of the people that chooses the items"),
            _half(survey, is_held, "held-out half of the people"),
            leading_columns(survey.study.table).assign(half=sides),
        )


def _half(survey: Survey, rows: Flags, name: str) -> Survey:
    half = survey.without(~rows, "in the other half")
    try:
        screen(half)
    except DataError as problem:
        raise DataError(f"The {name} cannot be analysed. {problem}") from None
    return half
