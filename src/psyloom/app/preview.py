"""What was read, as plain data that goes from the reading process to the page."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from psyloom.app.forms import Typed
from psyloom.options import Option
from psyloom.prose import shortened

_LONGEST_LEVEL, _MOST_PLACES = 80, 10


@dataclass(frozen=True)
class Item:
    name: str  # by which ticks and edits follow it into another file
    key: str  # as an option and an item table name it, which may be by its position
    position: int
    found: dict[str, str]  # text, subscale, reverse and short_name, before the user's edits
    is_found: bool  # whether psyloom would tick it
    is_ticked: bool
    remark: str = ""


@dataclass(frozen=True)
class Group:
    key: str  # COLUMN=VALUE
    value: str
    rows: int
    is_ticked: bool
    label: str


@dataclass(frozen=True)
class Reply:
    """A way to settle a question, as its message spells it."""

    text: str
    values: dict[str, Typed]


def replies_to(message: str, replies: Iterable[Reply]) -> list[Reply]:
    found = (reply for reply in replies if reply.text in message)
    return sorted(found, key=lambda reply: message.index(reply.text))


@dataclass(frozen=True)
class ItemBlock:
    title: str
    about: str
    items: list[Item]
    is_scale: bool = True

    @property
    def n_ticked(self) -> int:
        return sum(item.is_ticked for item in self.items)


@dataclass(frozen=True)
class Column:
    key: str  # as an option names it
    name: str
    label: str
    levels: tuple[str, ...]  # its values, if there are only a few
    prose: int  # how much of it the first rows hold
    is_id: bool = False  # by its header
    is_joined: bool = False  # it is in the table of people
    is_doubtful: bool = False  # whether it exists depends on how the file is split


@dataclass
class Preview:
    sheets: list[str] = field(default_factory=list)
    languages: dict[str, str] = field(default_factory=dict)
    columns: list[Column] = field(default_factory=list)
    blocks: list[ItemBlock] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    sample: list[list[str]] = field(default_factory=list)  # headings, then a few rows
    notes: list[str] = field(default_factory=list)
    problem: str = ""  # what has to be settled before a run
    digest: str = ""  # of the columns
    groups: list[Group] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict)  # from low to high, by the item's column
    suggested: dict[str, Typed] = field(default_factory=dict)
    recognised: dict[str, str] = field(default_factory=dict)  # by field, the column that psyloom takes
    unlisted: dict[str, list[str]] = field(default_factory=dict)  # by field, such as a reopened run's w1:w10
    replies: list[Reply] = field(default_factory=list)

    @property
    def items(self) -> list[Item]:
        return sorted((item for block in self.blocks for item in block.items), key=lambda item: item.position)

    def options(self, control: Option, values: dict[str, Typed]) -> dict[str, dict[str, str]]:
        """What a control offers. By heading, which may be empty: the labels by value."""
        groups = {"": dict(control.choices)}
        every = {column.key: column.label for column in self.columns}
        own = {column.key: column.label for column in self.columns if not column.is_joined}
        few = [column for column in self.columns if len(column.levels) > 1]
        if control.kind.source == "sheets" and len(self.sheets) > 1:
            groups = {"": {name: name for name in self.sheets}}
        elif control.kind.source == "languages":
            groups = {"": self.languages}
        elif control.kind.source in ("columns", "texts"):
            groups = {"": every if control.name in ("covariates", "outcome", "label") else own}
        elif control.kind.source == "ids":
            pairs = {
                f"{place.key},{number.key}": f"{number.key}, counted anew in each {place.key}"
                for number in self.columns
                for place in few[:_MOST_PLACES]
                if number.is_id and place is not number and {place.key, number.key} <= own.keys()
            }
            groups = {"": own, "IDs that start again": pairs}
        elif control.kind.source == "groups":
            scales = (block.items for block in self.blocks if block.is_scale)
            items = {self.columns[item.position - 1].key for block in scales for item in block}
            likely = {column.key: column.label for column in few if column.key not in items}
            others = {key: label for key, label in every.items() if key not in likely}
            groups = {"Columns with a few values": likely, "Other columns": others}
        elif control.kind.source == "conditions":
            groups = {
                column.label: {f"{column.key}={level}": shortened(level, 40) for level in column.levels}
                for column in few
                if max(map(len, column.levels)) <= _LONGEST_LEVEL
            }
        elif control.kind.source == "classes":
            chosen = (column for column in few if column.key == values.get("label"))
            groups = {"": {level: level for column in chosen for level in column.levels}}
        groups["As you gave them"] = {entry: entry for entry in self.unlisted.get(control.name, ())}
        return {heading: labels for heading, labels in groups.items() if labels}
