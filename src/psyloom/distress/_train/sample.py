"""Read the rows that a model learns from: their words, their labels, and whose they are."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, filterfalse

import numpy as np
import pandas as pd

from psyloom.distress._score.people import check_groups
from psyloom.distress._train.options import Options
from psyloom.distress.labels import measured_scores
from psyloom.distress.responses import ROWS_A_BATCH, Layout, Response, Responses
from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.learning import merge_groups
from psyloom.notes import Note
from psyloom.privacy import Privacy
from psyloom.prose import counted
from psyloom.readers import Records, Study
from psyloom.readers.missing import is_customary_missing_code
from psyloom.readers.study.design import Design
from psyloom.readers.tables.streams import RecordStream

FEWEST_PEOPLE = 30
MOST_LABELS = 20
MOST_WORDS_IN_A_LIST = 100

_FEWEST_IN_A_FOLD = 5
# scores.csv has these columns beside those of the labels.
_TAKEN = """id row occasion group status use risk_language n_words recognised n_not_in_network n_unreachable
valence arousal"""


@dataclass(frozen=True, repr=False)
class Sample:
    """The rows that have both words and a label."""

    recalls: Sequence[Sequence[Sequence[str]]]
    labels: pd.DataFrame
    study: Study  # of the same rows
    people: np.ndarray  # rows that share a number stay in one fold
    source: str
    layout: str
    notes: list[Note]


def read_sample(options: Options) -> Sample:
    stream = RecordStream(options.data, texts=options.words, sheet=options.sheet, rows=ROWS_A_BATCH)
    privacy = Privacy.of(options.keep_words, options.hide_words)
    layout = Layout.find(stream.first, options.words, (), options.missing, privacy)
    responses = Responses.read(stream, layout, Design.of(options), {"label": options.label})
    study = responses.study
    check_groups(study)
    labels, about_labels = read_labels(study.further["label"], options.missing, study.unit)
    recalls, about_hidden = _without_private([row for rows, _ in responses.batches() for row in rows])
    notes = [*stream.notes, *study.notes, *about_hidden, *about_labels]
    has_words = np.array([bool(lists) for lists in recalls])
    used = has_words & labels.notna().any(axis=1).to_numpy()
    for rows, reason in ((~has_words, "words"), (~used[has_words], "label")):
        if rows.any():
            text = f"{counted(int(rows.sum()), study.unit)} with no {reason} took no part."
            notes.append(Note(f"no_{reason}", text, "warning"))
            study = study.without(rows, f"no {reason}")
    recalls, labels = list(compress(recalls, used)), labels[used].reset_index(drop=True)
    # Whatever else is named, an ID that repeats would leak from fold to fold.
    people = merge_groups(*(study.table[key] for key in ("person", *["id"] * bool(options.by))))
    _check_enough(recalls, labels, people, options.folds)
    return Sample(recalls, labels, study, people, stream.source, responses.described, notes)


def _without_private(rows: Sequence[Response]) -> tuple[list[list[tuple[str, ...]]], list[Note]]:
    """A model keeps its words, and a name is no recalled emotion."""
    recalls = [
        [kept for entries in row.lists if (kept := tuple(filterfalse(row.is_private, entries)))]
        for row in rows
    ]
    count = sum(row.is_private(entry) for row in rows for entries in row.lists for entry in entries)
    text = f"Names and other hidden words took no part: {counted(count, 'entry', 'entries')}."
    return recalls, [Note("hidden_words_left_out", text, "warning")] if count else []


def read_labels(records: Records, missing: Sequence[object], unit: str) -> tuple[pd.DataFrame, list[Note]]:
    if not 0 < len(records.names) <= MOST_LABELS:
        raise SettingError(
            f"Name from 1 to {MOST_LABELS} columns of scores to predict with {option('label')}."
        )
    taken = _TAKEN.split() + [f"{name}_{end}" for name in records.names for end in ("low", "high", "words")]
    labels, notes = {}, []
    found = measured_scores(records, missing, "label")
    for place, (name, values) in enumerate(zip(records.names, found, strict=True)):
        _refuse_codes(values)
        if blank := int(values.isna().sum()):
            text = f"{name} is missing in {counted(blank, unit)}, which its model does without."
            notes.append(Note("no_label", text, "warning"))
        labels[f"{name}_{place + 1}" if name in taken or name in labels else name] = values
    return pd.DataFrame(labels), notes


def _refuse_codes(values: pd.Series) -> None:
    """A 99 among scores from 0 to 21 is no score, and would distort every figure."""
    is_code = values.map(is_customary_missing_code).astype(bool)
    others = values[~is_code].dropna()
    span = others.max() - others.min()
    is_far = (values > others.max() + span) | (values < min(others.min() - span / 4, 0))
    far = values[is_code & is_far]
    if len(far) and span > 0:
        codes = sorted(map(int, far.unique()))
        raise DataError(
            f"{values.name} runs from {others.min():g} to {others.max():g}, but is "
            f"{','.join(map(str, codes))} in {counted(len(far), 'row')}. If that means no answer, add "
            f"{option('missing', codes)}. If it is a real score, rescale the column."
        )


def _check_enough(
    recalls: Sequence[Sequence[Sequence[str]]], labels: pd.DataFrame, people: np.ndarray, folds: int
) -> None:
    fewest = max(FEWEST_PEOPLE, _FEWEST_IN_A_FOLD * folds)
    for name, values in labels.items():
        if (count := len(set(people[values.notna()]))) < fewest:
            raise DataError(
                f"Only {counted(count, 'person', 'people')} or {option('by')} groups gave both words and "
                f"{name}. Training in {folds} folds needs at least {fewest}. With so few, score them with "
                "the built-in scorer, which needs no training."
            )
        if values.nunique() < 2:
            raise DataError(
                f"Everyone has the same {name}, so there is nothing to predict. Name another column with "
                f"{option('label')}."
            )
    if (longest := max(len(entries) for lists in recalls for entries in lists)) > MOST_WORDS_IN_A_LIST:
        raise DataError(
            f"One list has {longest:,} words, and the limit is {MOST_WORDS_IN_A_LIST}. {option('words')} "
            "needs recalled words, not prose. If the file has a row for each word, name the person's column "
            f"with {option('id')}."
        )
