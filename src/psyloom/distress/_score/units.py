"""Whether the built-in scores are also given in points, and on what grounds."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from psyloom.distress._score.options import Options
from psyloom.distress.builtin.calibration import Calibration
from psyloom.distress.builtin.model import QUESTIONNAIRES, BuiltInScorer
from psyloom.distress.labels import measured_scores
from psyloom.distress.responses import Response, Responses
from psyloom.doors import command, option
from psyloom.errors import DataError, SettingError
from psyloom.options.declaration import several
from psyloom.parallel import stream_map
from psyloom.prose import counted

FEWEST_CALIBRATING = 20  # people

_HINTS = {"depression": ("phq", "dep"), "anxiety": ("gad", "anx")}  # in the name of a column of totals


def columns_of_totals(options: Options) -> dict[str, str]:
    """For each score that is to be calibrated, the column of its measured totals."""
    asked, columns = options.calibrate, {}
    entries = [f"{name}={asked[name]}" for name in asked] if isinstance(asked, Mapping) else several(asked)
    if options.model is not None and (entries or options.points):
        raise SettingError(
            f"{option('calibrate' if entries else 'points')} is for the built-in scorer. A trained model "
            "gives its scores in the units of its labels."
        )
    if entries and options.points:
        raise SettingError(
            f"{option('points')} takes the level from the training sample, and {option('calibrate')} from "
            "your own totals. Give one of them."
        )
    for entry in map(str, entries):
        name, _, column = (part.strip() for part in entry.partition("="))
        fitting = [score for score, hints in _HINTS.items() if any(hint in name.casefold() for hint in hints)]
        if len(fitting) != 1 or fitting[0] in columns:
            raise SettingError(
                f"{option('calibrate')} needs depression=COLUMN for totals of the PHQ-9, anxiety=COLUMN for "
                f"those of the GAD-7, or one of each, but it is {entry!r}."
            )
        columns[fitting[0]] = column or name
    return columns


def calibrated(
    scorer: BuiltInScorer, responses: Responses, columns: Mapping[str, str], options: Options
) -> BuiltInScorer:
    """The rows with totals are scored beforehand, so that every batch is written with its points."""
    study = responses.study
    found = measured_scores(study.further["calibrate"], options.missing, "calibrate")
    if len(found) != len(columns):
        raise SettingError(f"{option('calibrate')} needs one column of its own for each score.")
    totals = pd.DataFrame(np.transpose(found), study.table.index, list(columns))
    for name, column in columns.items():
        _check_totals(totals[name], column, name)
        _check_enough(study.table["person"][totals[name].notna()], column)
    has_total = totals.notna().any(axis=1).to_numpy()

    def batches() -> Iterator[list[Response]]:
        start = 0
        for rows, _ in responses.batches():
            if chosen := list(compress(rows, has_total[start : (start := start + len(rows))])):
                yield chosen

    options.progress("Scoring the rows with totals", 0, 0)
    scores = pd.concat(stream_map(scorer.score, batches(), jobs=options.jobs))
    scores, lines = scores.set_axis(totals.index[has_total]), {}
    for name, column in columns.items():
        rows = pd.concat([scores[f"{name}_z"], totals[name], study.table["person"]], axis=1).dropna()
        _check_enough(rows["person"], f"both a score and {column}")
        lines[name] = Calibration.fit(rows[f"{name}_z"], rows[name], rows["person"], QUESTIONNAIRES[name][1])
    return replace(scorer, calibrations=lines)


def _check_enough(people: pd.Series, had: str) -> None:
    if (count := people.nunique()) < FEWEST_CALIBRATING:
        raise DataError(
            f"Only {counted(count, 'person', 'people')} had {had}, and {option('calibrate')} needs at least "
            f"{FEWEST_CALIBRATING}. Measure more, or leave it out."
        )


def _check_totals(totals: pd.Series, column: str, name: str) -> None:
    title, highest = QUESTIONNAIRES[name]
    if len(outside := totals[(totals < 0) | (totals > highest)]):
        raise DataError(
            f"Totals of the {title} run from 0 to {highest}, but {column} is outside that in "
            f"{counted(len(outside), 'row')}, as with {outside.iloc[0]:g}. If that means no answer, name it "
            f"with {option('missing')}. For another questionnaire, use {command('distress train')}."
        )
