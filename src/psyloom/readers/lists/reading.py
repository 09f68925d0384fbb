"""Read verbal fluency lists, in any layout, into one form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError, SettingError, check_choice
from psyloom.notes import Note
from psyloom.privacy import DEFAULT_PRIVACY, Privacy
from psyloom.prose import counted, listed
from psyloom.readers.headers import name_words
from psyloom.readers.lists.entries import answered_entries, cells_of, gaps_among, without_gaps
from psyloom.readers.lists.gathering import gather
from psyloom.readers.lists.layouts import (
    GROUP_NAME,
    HEADER,
    LAYOUTS,
    Columns,
    blocks_of,
    places_named,
    recognise,
    transposed,
)
from psyloom.readers.lists.opening import open_list_table
from psyloom.readers.lists.spans import ends_of, spans_of
from psyloom.readers.lists.times import times_of
from psyloom.readers.lists.word_rows import with_person
from psyloom.readers.study.design import Content, Design
from psyloom.readers.study.names import Hint, hint_of
from psyloom.readers.study.reading import read_study
from psyloom.readers.study.study import ANALYSED, Study
from psyloom.readers.study.traits import shown_labels
from psyloom.readers.tables.files import FilePath
from psyloom.readers.tables.ledger import EMPTY
from psyloom.readers.tables.records import Records

MOST_ENTRIES_IN_A_LIST = 1_000

_KEYWORDS = {"category": "category_column", "list": "list_column"}  # other roles are their own keywords
_WIDE_GAP = re.compile(r" {2,}")


@dataclass(frozen=True)
class FluencyLists:
    # id, row, any occasion, group, category, list, block (of columns), typist; indexed from 0
    lists: pd.DataFrame = field(repr=False)
    # row (of `lists`), entry as written, cell, interval, elapsed, input_row; in order
    entries: pd.DataFrame = field(repr=False)
    covariates: pd.DataFrame = field(repr=False)  # a row for each list
    outcomes: pd.DataFrame = field(repr=False)  # likewise
    study: Study = field(repr=False)
    layout: str
    columns: dict[str, str]  # the column that was used for each role
    source: str
    notes: tuple[Note, ...]
    inputs: tuple[Path, ...]
    shared_rows: dict[str, int] | None = None  # the count of the file's rows, where each holds many people's


def read_lists(
    data: FilePath | pd.DataFrame,
    *,
    layout: str | None = None,
    id: str | None = None,
    no_id: bool = False,
    occasion: str | None = None,
    words: str | None = None,
    group: str | None = None,
    groups: Sequence[str] = (),
    group_name: str | None = None,
    category_column: str | None = None,
    list_column: str | None = None,
    position: str | None = None,
    time: str | None = None,
    covariates: Sequence[str] = (),
    outcome: Sequence[str] = (),
    where: Sequence[str] = (),
    people: FilePath | pd.DataFrame | None = None,
    missing: Sequence[str | float] = (),
    sheet: str | None = None,
    privacy: Privacy = DEFAULT_PRIVACY,
) -> FluencyLists:
    """Read verbal fluency lists, in any layout, into one form.

    Whatever is not named is recognised, but for the group and the covariates.

    Parameters
    ----------
    data
        A file or a data frame.
    layout
        "long" for a row per word, "wide" for a row per person and a column per word, "cell" for a whole
        list in one cell, or "columns" for a column per person.
    id
        The column that says whose list it is.
    no_id
        Whether every list is another person's.
    occasion
        The column of waves or sessions.
    words
        The column or columns of words, as names, a pattern or a range.
    group
        The column that puts people into groups.
    groups, group_name
        The groups to compare, each as VALUE or VALUE=LABEL, and a short name for their column.
    category_column
        The column that names the task, such as animals.
    list_column
        The column that tells a person's lists of one occasion apart.
    position, time
        With a row per word, the columns that give each word's order and time.
    covariates, outcome
        Further columns to keep for each list, such as age and a symptom score.
    where
        Conditions such as "site=Leeds", which choose rows.
    people
        A second table, joined by the ID, for groups, covariates, outcomes and conditions.
    missing
        Further codes for no answer.
    sheet
        The sheet to read, if the file is a workbook.
    privacy
        The rule on which labels may be shown.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.fluency import read_lists
    >>> data = pd.DataFrame({"id": ["a", "b"], "animals": ["dog, cat, cow", "lion, dog, ant"]})
    >>> read_lists(data).entries["entry"].tolist()
    ['dog', 'cat', 'cow', 'lion', 'dog', 'ant']
    """
    if layout is not None:
        check_choice("layout", layout, LAYOUTS)
    records = open_list_table(data, sheet)
    records = replace(records, table=records.table.without(records.table.frame.isna().all(axis=1), EMPTY))
    design = Design(
        id, no_id, None, occasion, group, covariates, where, people, missing, outcome, groups, group_name
    )
    named = {"category": category_column, "list": list_column, "position": position, "time": time}
    if id == HEADER and not places_named(records, [HEADER]):
        layout = "columns"
    columns = Columns(layout) if layout == "columns" else _recognised(records, design, layout, words, named)
    layout, shared_rows = columns.layout or "", None
    if layout == "columns":
        shared_rows = {ANALYSED: len(records), **records.table.set_aside}
        records, design = transposed(records, words), replace(design, id=id and "col1")
        columns = _recognised(records, replace(design, id="col1"), "wide", "word *", {})
    if layout != "long" and (position or time):
        raise SettingError(
            f"{option('position')} and {option('time')} are for one row per word, and {records.source} has "
            f"{LAYOUTS[layout]}. Leave them out, or set {option('layout', 'long')}."
        )
    if layout == "long" and len(columns.words) > 1:
        raise SettingError(f"With one row per word, {option('words')} must name one column.")

    read = _from_word_rows if layout == "long" else _from_person_rows
    study, records, columns, blocks, cells, notes = read(records, columns, design, privacy)
    owners, about_owners = _owners(study, records, columns, privacy)
    lists = pd.concat([owners.assign(block=name) for name in blocks], ignore_index=True)
    if layout == "columns":  # each column of the transposed table is named after its row
        rows = [int(records.names[place].split()[-1]) for place in columns.words]
        cells["input_row"] = np.tile(rows, len(owners))
    hints = [name for name in records.names if not group and GROUP_NAME.search(name_words(name))]
    notes += [
        Note("group_column_unused", f"No groups were compared. To compare them, add {option('group', name)}.")
        for name in hints[:1]
        if name != study.columns.get("occasion")
    ]
    return FluencyLists(
        lists,
        _split(cells, lists, design.missing, records.source),
        pd.concat([study.covariates] * len(blocks), ignore_index=True),
        pd.concat([study.outcomes] * len(blocks), ignore_index=True),
        study,
        layout,
        {} if layout == "columns" else _used(records, columns, study),
        records.source,
        (*records.notes, *study.notes, *about_owners, *notes),
        records.inputs,
        shared_rows,
    )


def _recognised(
    records: Records, design: Design, layout: str | None, words: str | None, named: dict[str, str | None]
) -> Columns:
    places = {role: records.place(name, _KEYWORDS.get(role, role)) for role, name in named.items() if name}
    given = replace(
        Columns.of(records, design, design.outcome),
        layout=layout,
        words=tuple(records.places(words, "words")) if words else (),
        is_category_named="category" in places,
        **places,  # type: ignore[arg-type]
    )
    if given.list is not None and given.list == given.occasion:
        raise SettingError(
            f"{option('list_column')} and {option('occasion')} both name {records.names[given.list]}. Lists "
            "are averaged and occasions are compared, so leave one out."
        )
    return recognise(records, given)


# The study and its rows, the columns, the names of each row's lists, the cells of all lists, and notes.
_Rows = tuple[Study, Records, Columns, list[str], pd.DataFrame, list[Note]]


def _from_word_rows(records: Records, columns: Columns, design: Design, privacy: Privacy) -> _Rows:
    records, columns = with_person(records, columns, are_lists=True)
    if not columns.person and any(
        1 < records.written(place).nunique() <= len(records) / 3
        for place, name in enumerate(records.names)
        if place not in columns.taken and hint_of(name) != Hint.TIME
    ):
        raise DataError(
            f"It is unclear which column says whose word each row is. Name it with {option('id')}."
        )
    study, records, words, columns = gather(records, columns, design, privacy, has_options=True)
    times, notes = pd.DataFrame(np.nan, words.index, ["interval", "elapsed"]), list[Note]()
    if columns.time is not None:
        is_ordered = columns.position is not None
        times, notes = times_of(words, records.names[columns.time], is_ordered=is_ordered)
    if not columns.person:
        study = replace(study, table=study.table.assign(id=1, person=0, typist=0))
        text = f"No ID column was found, so all words are one person's. Name one with {option('id')}."
        notes.append(Note("no_id_column", text))
    cells = {"row": words["list"], "entry": words["cell"], **times, "input_row": words["row"]}
    return study, records, columns, [name_words(records.names[columns.words[0]])], pd.DataFrame(cells), notes


def _from_person_rows(records: Records, columns: Columns, design: Design, privacy: Privacy) -> _Rows:
    def study_without(unfit: set[int]) -> Study:
        places = [*columns.words, *(at for at in (columns.category, columns.list, *unfit) if at is not None)]
        return read_study([records], design, Content(places, whose=columns.person), privacy)

    study = study_without(set())
    # The tables join on `id`, so a column that numbers a person's rows gives way to the person's own.
    if design.id is None and study.n_people < min(len(study.table), study.table["id"].nunique()):
        ids = {at for at, name in enumerate(records.names) if name == study.columns.get("id")}
        study = study if study.columns.get("id") == study.columns["person"] else study_without(ids)
    notes = []
    if "id" not in study.columns:
        text = f"No ID column was found, so people are numbered by row. Name one with {option('id')}."
        notes.append(Note("no_id_column", text))
    elif count := int((study.table["id"] == "row " + study.table["row"].astype("str")).sum()):
        text = f"{counted(count, 'row')} had no ID, and each counts as a person."
        notes.append(Note("rows_without_id", text, "warning"))
    records, blocks = records.only(study.chosen), blocks_of(columns.words, records.names)
    if columns.layout == "cell":
        spans = spans_of(columns.words, records.names)
        whole = (place for place in columns.words if not any(place in span for span in spans.values()))
        blocks = spans | {name_words(records.names[place]): [place] for place in whole}
        notes += [
            Note(
                "list_in_spans",
                f"{listed(records.names[place] for place in span)} were read as the parts of one list.",
            )
            for span in spans.values()
        ]
    elif min(map(len, blocks.values())) == 1:  # first, second, third
        blocks = {"": list(columns.words)}
    cells = []
    for number, places in enumerate(blocks.values()):
        grid = np.array([cells_of(records, place, design.missing) for place in places], dtype=object).T
        rows = np.repeat(np.arange(len(records)), len(places))
        block = {"row": rows + number * len(records), "entry": grid.ravel(), "interval": np.nan}
        block["elapsed"] = np.tile(ends_of(records.names[place] for place in places), len(records))
        cells.append(pd.DataFrame(block | {"input_row": records.numbering[rows]}))
    return study, records, columns, list(blocks), pd.concat(cells, ignore_index=True), notes


def _owners(
    study: Study, records: Records, columns: Columns, privacy: Privacy
) -> tuple[pd.DataFrame, list[Note]]:
    """Whose lists each row of the study holds. Every person has one `id`, which nobody else has."""
    who, notes = study.table, []
    firsts = who.groupby("person")[["id", "row"]].transform("first").astype("str")
    is_shared = who["person"].groupby(firsts["id"]).transform("nunique") > 1
    ids = firsts["id"].mask(is_shared, firsts["id"] + ", row " + firsts["row"])
    owners = who.filter(["id", "row", "occasion"]).assign(id=ids)
    owners["group"] = who["group"].astype("str") if "group" in who else pd.Series(dtype="str")
    for role, place in (("category", columns.category), ("list", columns.list)):
        owners[role] = pd.Series(dtype="str")
        if place is not None:
            # The names of tasks and lists are the researcher's, so a rare one tells nothing of a person.
            labels, rule = records.labels(place, _KEYWORDS[role]), replace(privacy, quotes=True)
            owners[role], about_labels = shown_labels(labels, who["typist"], rule, role)
            notes += about_labels
    turn = owners.groupby(list(owners.columns.drop(["row", "group"])), dropna=False).cumcount() + 1
    again = (" (" + turn.astype("str") + ")").where(turn > 1, "")
    owners["list"] = (owners["list"] + again).fillna(turn.astype("str"))
    return owners.assign(typist=who["typist"]), notes


def _split(cells: pd.DataFrame, lists: pd.DataFrame, missing: Sequence[object], source: str) -> pd.DataFrame:
    def entries_of(cell: str) -> list[str]:
        cell = cell.replace(" & ", " and ")
        return answered_entries(_WIDE_GAP.sub(",", cell) if len(_WIDE_GAP.findall(cell)) > 1 else cell)

    codes, distinct = pd.factorize(cells["entry"])
    parts = pd.Series([entries_of(cell) for cell in distinct], dtype=object)
    entries = (
        cells.assign(cell=cells["entry"], entry=parts.to_numpy()[codes])
        .explode("entry")
        .dropna(subset="entry")
    )
    entries["interval"] = entries["interval"].astype(float).mask(entries.index.duplicated())
    said = entries.groupby("row")["entry"].agg(list)
    gaps = gaps_among(said, missing)
    kept = {row: set(without_gaps(own, gaps)) for row, own in said.items()}
    entries = entries.loc[[entry in kept[row] for row, entry in entries[["row", "entry"]].to_numpy()]]
    if entries.empty:
        raise DataError(
            f"{source} holds no words. Check the file, or name the words' column with {option('words')}."
        )
    sizes = entries["row"].value_counts()
    if sizes.iloc[0] > MOST_ENTRIES_IN_A_LIST:
        raise DataError(
            f"The list of person {lists.at[sizes.index[0], 'id']} in {source} has {sizes.iloc[0]:,} "
            f"entries, and the limit is {MOST_ENTRIES_IN_A_LIST:,}. If it is several lists, name the "
            f"columns that tell them apart with {option('id')} and {option('list_column')}."
        )
    entries = entries[["row", "entry", "cell", "interval", "elapsed", "input_row"]]
    return entries.sort_values("row", kind="stable").reset_index(drop=True)


def _used(records: Records, columns: Columns, study: Study) -> dict[str, str]:
    first, last = (records.names[columns.words[end]] for end in (0, -1))
    roles = {role: getattr(columns, role) for role in ("category", "list", "position", "time")}
    words = (
        f"{first} to {last}" if len(columns.words) > 3 else listed(records.names[at] for at in columns.words)
    )
    own = {role: records.names[at] for role, at in roles.items() if at is not None} | {"words": words}
    return {role: name for role, name in study.columns.items() if role != "person"} | own
