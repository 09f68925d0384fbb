"""The facts of “What was read”, from the readers that the analyses use."""

from collections.abc import Mapping
from types import SimpleNamespace

import pandas as pd

from psyloom.app.calls import Call
from psyloom.app.choices import Order
from psyloom.app.preflight import check_groups, check_words
from psyloom.app.preview import Preview
from psyloom.doors import option, renamed
from psyloom.errors import DataError, SettingError
from psyloom.privacy import Privacy
from psyloom.prose import listed, shortened
from psyloom.readers import Study, Survey, read_records, read_survey, read_wording
from psyloom.readers.lists.reading import read_lists
from psyloom.readers.study.design import Content, Design
from psyloom.readers.study.reading import read_study

_ROWS_SHOWN = 4
_COLUMNS_SHOWN, _CELLS_SHOWN = 3, 6
_MOST_ANSWERS = 11


def summarise(order: Order, call: Call, seen: Preview) -> None:
    {"survey": _survey, "wording": _wording, "lists": _lists, "records": _records}[order.form.about.layout](
        order, call, seen
    )


def _survey(order: Order, call: Call, seen: Preview) -> None:
    with renamed(id_column="id"):
        survey = call.read_by(read_survey, id_column=order.value("id"))
    if order.path("items") and call.options["items"] != order.files["items"][0].path.name:
        unedited = call.read_by(read_survey, id_column=order.value("id"), items=order.path("items"))
        _refuse_other_answers(survey, unedited, order)
    ranges = survey.items[["lowest", "highest"]].drop_duplicates().itertuples(index=False)
    seen.facts = {
        "People": f"{survey.study.n_people:,}",
        **survey.study.facts,
        "Items": f"{len(survey.items):,}",
        "Missing answers": f"{survey.n_missing:,}",
        "Answers": listed((f"{low:g} to {high:g}" for low, high in ranges), most=3),
        "Worded items": f"{survey.items['text'].count():,}",
    }
    seen.answers = {survey.items.at[item, "column"]: _in_order(own) for item, own in survey.answers.items()}
    seen.sample = _first_rows(survey)
    _about_study(order, survey.study, seen)
    seen.notes += survey.notes
    if survey.items["text"].isna().all() and "language" in order.form.fields:  # it analyses the wording
        seen.notes.insert(
            0,
            "The items have no wording. You will get factors, but no word network. Type the wording beside "
            "the items, or add a file with it.",
        )


def _in_order(answers: Mapping[float, str]) -> str:
    shown = [f"{code:g} {shortened(label, 30)}".strip() for code, label in answers.items()]
    return " < ".join(shown if len(shown) <= _MOST_ANSWERS else [*shown[:2], "…", shown[-1]])


def _first_rows(survey: Survey) -> list[list[str]]:
    who = survey.study.table.filter(["id", "occasion", "group"]).head(_ROWS_SHOWN).astype(object)
    answers = survey.every_row.iloc[:_ROWS_SHOWN, : _CELLS_SHOWN - who.shape[1]]
    headings = [*({"id": "ID"}.get(name, name.capitalize()) for name in who), *answers]
    rows = zip(who.fillna("–").to_numpy(), answers.to_numpy(), strict=True)
    cells = ([*map(str, own), *("–" if pd.isna(one) else f"{one:g}" for one in said)] for own, said in rows)
    return [[shortened(cell, 12) for cell in row] for row in (headings, *cells)]


def _refuse_other_answers(edited: Survey, original: Survey, order: Order) -> None:
    """An edit to the wording must never change a number."""
    has_same_groups = edited.groups is None or edited.groups.equals(original.groups)
    if not (edited.every_row.equals(original.every_row) and has_same_groups):
        name = order.files["items"][0].label
        raise DataError(
            f"{name} codes the answers in a way that would be lost with edits made here. Choose “Clear my "
            f"edits to these items”, edit {name} itself, and give it again."
        )


def _wording(order: Order, call: Call, seen: Preview) -> None:
    table, notes = read_wording(call.data)
    seen.notes += notes
    seen.facts = {"Items": f"{len(table):,}", "Subscales": _sizes(table["subscale"]) or "None"}


def _lists(order: Order, call: Call, seen: Preview) -> None:
    read = call.read_by(read_lists)
    seen.facts = {
        "People": f"{read.lists['id'].nunique():,}",
        "Lists": f"{len(read.lists):,}",
        "Words": f"{len(read.entries):,}",
        "Layout": order.form.fields["layout"].choices[read.layout],
    }
    if read.columns:
        seen.facts["Columns used"] = "; ".join(f"{role}: {name}" for role, name in read.columns.items())
    _about_study(order, read.study, seen)
    first = read.entries[read.entries["row"] < _ROWS_SHOWN].groupby("row")["entry"].agg(", ".join)
    seen.sample = [
        ["ID", "List as written"],
        *([read.lists.at[row, "id"], shortened(words, 70)] for row, words in first.items()),
    ]
    seen.notes += read.notes


def _records(order: Order, call: Call, seen: Preview) -> None:
    def columns(*names: str) -> list[str]:
        values = (call.options.get(name, []) for name in names)
        return [column for value in values for column in (value if isinstance(value, list) else [value])]

    said = columns("words", "text")
    if not said:
        raise SettingError(f"Still to choose: {option('words')}, {option('text')}, or both.")
    records = read_records(call.data, texts=said, sheet=call.options.get("sheet"))
    check_words(records, columns("words"), columns("missing"))
    places = [place for name in said for place in records.places(name, "text")]
    privacy = Privacy.of(columns("keep_words"), columns("hide_words"), "quotes" in call.options)
    design, labels = Design.of(SimpleNamespace(**call.options)), {"label": columns("label")}
    study = read_study([records], design, Content(places), privacy, labels)
    records = records.only(study.chosen)
    n_empty = sum(not any(row) for row in zip(*map(records.texts, places), strict=True))
    seen.facts = {"Rows": f"{len(records):,}", "Empty rows": f"{n_empty:,}", **study.facts}
    _about_study(order, study, seen)
    if isinstance(call.options.get("label"), str):
        seen.facts["Classes"] = _sizes(study.further["label"].labels(0, "label", design.missing))
    top = records.take(slice(_ROWS_SHOWN))
    shown = list(dict.fromkeys(said + [name for name in columns("label") if name in records.names]))[
        :_COLUMNS_SHOWN
    ]
    rows = zip(*(top.texts(column) for column in shown), strict=True)
    seen.sample = [[shortened(cell, 140 // (len(shown) + 1)) for cell in row] for row in (shown, *rows)]
    seen.notes += [*records.notes, *study.notes]


def _about_study(order: Order, study: Study, seen: Preview) -> None:
    who, used = study.table, study.columns
    if "group" in who:
        seen.facts["Groups"] = _sizes(who.drop_duplicates(["person", "group"])["group"])
        check_groups(order.form, study)
    found = {"id": used.get("id"), "by": used.get("person"), "occasion": used.get("occasion")}
    seen.recognised = {
        name: f"Recognised: {shortened(own, 40)}" if own else "None found" for name, own in found.items()
    }


def _sizes(labels: pd.Series) -> str:
    return listed(
        (f"{shortened(str(label), 30)} ({count:,})" for label, count in labels.value_counts().items()), most=6
    )
