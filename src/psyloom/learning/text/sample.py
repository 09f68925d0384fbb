"""The rows that a model learns from: their cleaned texts, outcomes and covariates, and whose they are."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from psyloom.arrays import Integers, Vectors
from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.language.cleaning import USED, Cleaned, clean_all, language_of, privacy_for
from psyloom.language.rules import Language
from psyloom.learning.folds import independent_units, merge_groups
from psyloom.notes import Note
from psyloom.privacy import Privacy, Shown, tally_uses
from psyloom.progress import Progress
from psyloom.prose import counted, listed, shortened
from psyloom.readers.study.study import WORDS_OF_A_COPY, Study, typists
from psyloom.readers.tables.records import Records
from psyloom.stats.smoothing import curved_design

FEWEST_TEXTS, FEWEST_PEOPLE, MOST_OUTCOMES, MOST_COLUMNS = 30, 20, 20, 12
NO_OUTCOME, NO_COVARIATE = "no outcome", "no covariate"

_FEWEST_OF_A_VALUE = 10  # people
_FEWEST_DIFFERENT_TEXTS = 10
_MOST_OCCASIONS, _PEOPLE_AN_OCCASION = 12, 6  # more are taken as a trend
_PEOPLE_A_COVARIATE = 3


@dataclass(frozen=True, repr=False)
class Sample:
    """`statuses` has every row of the study's table. The other tables have those in use, under its index."""

    study: Study
    statuses: pd.Series
    found: Mapping[str, int]  # how many rows held each of `cleaning.FOUND`
    texts: pd.DataFrame  # cleaned, and empty where there was none to analyse
    sizes: pd.DataFrame  # of each column's text as it was written, in words and in characters
    outcomes: pd.DataFrame  # as numbers, and two values as 0 and 1
    values: Mapping[str, tuple[str, str]]  # of each outcome that has two, the high one last
    covariates: pd.DataFrame  # with the occasion
    units: Integers  # a number for each person, and one for all who share a long text
    shown: Shown
    language: Language
    notes: tuple[Note, ...]

    @cached_property
    def who(self) -> pd.DataFrame:
        return self.study.table.loc[self.texts.index]

    @cached_property
    def people(self) -> Integers:
        return pd.factorize(self.who["person"])[0]

    @property
    def has_repeats(self) -> bool:
        return not self.who["person"].is_unique

    def baseline(self, *, length: bool = True, covariates: bool = True, curved: bool = True) -> Vectors:
        """Columns for what the language is not to be credited with."""
        parts = [np.log1p(self.sizes)] * length + [self.covariates] * covariates
        table = pd.concat(parts, axis=1, ignore_index=True)
        design = curved_design(table, int(self.units.max() + 1) * curved)
        return np.column_stack([design, self.sizes]) if length and curved else design

    @property
    def adjusted_for(self) -> str:
        """As it stands in a sentence."""
        names = [shortened(str(name), 30) for name in self.study.covariates]
        # Not by its column, since each person's dates count as their first, second and so on.
        names += ["the occasion"] * (len(names) < self.covariates.shape[1])
        return listed([*names, "text length"], most=5)


def read_sample(
    records: Records,
    places: Sequence[int],
    study: Study,
    outcomes: pd.DataFrame,
    keyword: str,
    privacy: Privacy,
    language: str | None,
    progress: Progress,
    jobs: int = 1,
) -> Sample:
    """`records` and `outcomes` have the rows of the study's table. `keyword` is the outcomes' option."""
    for name, count, most in (
        (keyword, outcomes.shape[1], MOST_OUTCOMES),
        ("text", len(places), MOST_COLUMNS),
    ):
        if not 0 < count <= most:
            raise SettingError(f"Name from 1 to {most} columns with {option(name)}. It names {count}.")
    written = pd.DataFrame(dict(enumerate(map(records.texts, places))), dtype=object)
    own = language_of(language, written.to_numpy().ravel())
    privacy = privacy_for(privacy, own.code, progress)
    cleaned = clean_all(written.to_numpy().ravel().tolist(), privacy, own.code, jobs, progress)
    rows = [cleaned[start : start + len(places)] for start in range(0, len(cleaned), len(places))]
    whose = typists(study.table, written.agg(" ".join, axis=1)).repeat(len(places))
    shown = privacy.judge(tally_uses((one.uses for row in rows for one in row), whose))
    texts = pd.DataFrame([[one.text for one in row] for row in rows], dtype=object)
    texts = texts.set_axis([str(records.names[place]) for place in places], axis=1)

    statuses, covariates = (
        pd.Series(map(status_of, rows), dtype="str"),
        study.covariates.join(_occasions(study)),
    )
    _check_texts(texts, statuses, own)
    notes = _about_gaps(texts[statuses == USED])
    for status, is_lacking, what in (
        (NO_OUTCOME, outcomes.isna().all(axis=1), listed(outcomes, most=4, last="or")),
        (
            NO_COVARIATE,
            covariates.isna().any(axis=1),
            listed(covariates.columns[covariates.isna().any()], last="or"),
        ),
    ):
        if (is_lacking := is_lacking & (statuses == USED)).any():
            statuses[is_lacking] = status
            text = f"{counted(int(is_lacking.sum()), 'row')} with a text had no {what}, and played no part."
            notes.append(Note(status.replace(" ", "_"), text, "warning"))
    used = statuses == USED
    texts, written, covariates = (
        texts[used],
        written[used].where(texts[used].to_numpy() != "", ""),
        covariates[used],
    )
    people = study.table.loc[used, "person"]
    units = _units(texts, people, notes) if len(texts) else np.empty(0, dtype=np.intp)
    numbers, values = _as_numbers(outcomes[used])
    for name, column in numbers.items():
        _check_outcome(column, values.get(str(name)), units, covariates, keyword)
    sizes = pd.concat([written.map(lambda text: len(text.split())), written.map(len)], axis=1).astype(float)
    found = Counter(kind for row in rows for kind in {kind for one in row for kind in one.found})
    return Sample(
        study, statuses, found, texts, sizes, numbers, values, covariates, units, shown, own, tuple(notes)
    )


def status_of(row: Sequence[Cleaned]) -> str:
    """A row is used if any of its texts is. Otherwise the first reason that says more than "empty" holds."""
    statuses = [one.status for one in row]
    return USED if USED in statuses else next((one for one in statuses if one != "empty"), statuses[0])


def occasion_design(study: Study, used: pd.Index) -> Vectors:
    """For these rows of the study's table. A row without an occasion has zeros."""
    known = _occasions(study).loc[used].dropna()
    return (
        pd.DataFrame(curved_design(known, study.n_people), known.index)
        .reindex(used, fill_value=0)
        .to_numpy(float)
    )


def _occasions(study: Study) -> pd.DataFrame:
    """One column, or none. Language and outcome may both drift with time."""
    if "occasion" not in study.table or (occasions := study.table["occasion"]).nunique() < 2:
        return study.table[[]]
    if occasions.nunique() > min(_MOST_OCCASIONS, study.n_people // _PEOPLE_AN_OCCASION):
        occasions = occasions.cat.codes.where(occasions.notna())
    return occasions.to_frame(study.columns["occasion"])


def _check_texts(texts: pd.DataFrame, statuses: pd.Series, language: Language) -> None:
    advice = f"Check that {option('text')} names columns of what people wrote."
    if (count := int((statuses == USED).sum())) < FEWEST_TEXTS:
        others = statuses[statuses != USED].value_counts()
        reasons = listed(f"{rows:,} {status}" for status, rows in others.items())
        raise DataError(
            f"Relating language to an outcome needs at least {FEWEST_TEXTS} {language.name} texts, and "
            f"{listed(texts)} gave {count:,}" + f" (left out: {reasons})" * bool(reasons) + f". {advice}"
        )
    for name, column in texts.items():
        if (count := column[column != ""].str.casefold().nunique()) < _FEWEST_DIFFERENT_TEXTS:
            raise DataError(
                f"{name} holds only {counted(count, f'different {language.name} text')}, and a column needs "
                f"{_FEWEST_DIFFERENT_TEXTS}. {advice} A column of a few labels belongs in "
                f"{option('covariates')}."
            )


def _about_gaps(texts: pd.DataFrame) -> list[Note]:
    gaps = [
        f"{count:,} in {shortened(str(name), 40)}" for name, count in (texts == "").sum().items() if count
    ]
    text = f"Some rows had no text to analyse in one column, and were used with their others: {listed(gaps)}."
    return [Note("some_texts_missing", text)] if gaps else []


def _units(texts: pd.DataFrame, people: pd.Series, notes: list[Note]) -> Integers:
    """A copy of a long text is no second witness."""
    units = merge_groups(people)
    for _, column in texts.items():
        wording = column.map(lambda text: " ".join(re.findall(r"\w+", text.casefold())))
        long = wording.where(wording.str.count(" ") + 1 >= WORDS_OF_A_COPY)
        units = independent_units(pd.Series(units), long.reset_index(drop=True))
    if merged := people.nunique() - len(np.unique(units)):
        text = (
            f"{counted(merged, 'person', 'people')} gave a copy of someone else's text. Those who share a "
            "text count as one person, so no model was tested on a copy of what it learnt."
        )
        notes.append(Note("repeated_texts", text))
    return units


def _as_numbers(outcomes: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, tuple[str, str]]]:
    numbers, values = {}, {}
    for name, cells in outcomes.items():
        if isinstance(cells.dtype, pd.CategoricalDtype):
            low, high = map(str, cells.cat.categories)
            values[str(name)], cells = (low, high), cells.cat.codes.where(cells.notna())
        numbers[str(name)] = cells.astype(float)
    return pd.DataFrame(numbers, outcomes.index), values


def _check_outcome(
    y: pd.Series, values: tuple[str, str] | None, units: Integers, covariates: pd.DataFrame, keyword: str
) -> None:
    name, people = shortened(str(y.name), 40), pd.Series(units, y.index)[y.notna()]
    if (count := people.nunique()) < FEWEST_PEOPLE or len(people) < FEWEST_TEXTS:
        raise DataError(
            f"Only {counted(len(people), 'text')} from {counted(count, 'person', 'people')} came with {name}"
            + " and every covariate" * bool(covariates.shape[1])
            + f". Relating them needs at least {FEWEST_TEXTS} texts from {FEWEST_PEOPLE} people. "
            + f"If each row is another person, add {option('no_id', True)}. " * (count < len(people))
            + "With so few, describe the texts with dictionary counts."
        )
    if y.nunique() < 2:
        raise DataError(
            f"Everyone with a text has the same {name}, so nothing can be related to it. Leave it out of "
            f"{option(keyword)}."
        )
    commonest = y.mode()[0]
    if (others := people[y.dropna() != commonest].nunique()) < _FEWEST_OF_A_VALUE:
        usual = shortened(values[int(commonest)], 30) if values else f"{commonest:g}"
        raise DataError(
            f"{name} is {usual} for all but {counted(others, 'person', 'people')} with a text, and at least "
            f"{_FEWEST_OF_A_VALUE} must differ. Add data, or leave it out of {option(keyword)}."
        )
    if (width := curved_design(covariates, 0).shape[1]) * _PEOPLE_A_COVARIATE > count:
        raise DataError(
            f"The covariates take {width} columns, with one for each label, which is too many for the "
            f"{count} people with {name}. Name fewer with {option('covariates')}, or merge rare labels."
        )
