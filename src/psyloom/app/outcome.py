"""What the page shows of a finished run, read from its folder."""

import csv
import json
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from psyloom.app.choices import Row
from psyloom.prose import shortened

REPEAT_COMMAND, REPEAT_SCRIPT = "repeat.txt", "repeat.py"

_WORDS_SHOWN, _ITEMS_SHOWN, _MOST_FINDINGS = 8, 3, 6
_DAMAGE = (OSError, ValueError, LookupError, TypeError, csv.Error)

csv.field_size_limit(min(sys.maxsize, 2**31 - 1))  # a row of names.csv lists all of a factor's items


@dataclass(frozen=True)
class Nameable:
    row: Row
    what: str  # such as "Factor 2"
    about: str
    called: str = ""  # in the report
    high_means: str = ""  # of a factor, whose name must fit that end


@dataclass(frozen=True)
class Outcome:
    folder: Path

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    @property
    def model(self) -> Path | None:
        return self.folder / "model" if (self.folder / "model").is_dir() else None

    @cached_property
    def results(self) -> dict[str, Any]:
        with suppress(*_DAMAGE):
            return dict(json.loads(self._text("results.json")))
        return {}

    @property
    def release(self) -> str:
        """Another one may have other defaults and methods."""
        is_earlier = self.results.get("format") == 1
        return f"psyloom {self.results.get('version')}" + " (an earlier release)" * is_earlier

    @cached_property
    def keys(self) -> dict[str, tuple[str, bool]]:
        """Each scored item's factor, and whether it was reversed, by its column."""
        rows = (row for row in self.table("factors") if row.get("factor") and row.get("column"))
        return {row["column"]: (row["factor"], row.get("reversed") == "True") for row in rows}

    @property
    def findings(self) -> list[str]:
        """Those that open the report. Format 1 kept none."""
        found = self.results.get("findings")
        return [*map(str, found[:_MOST_FINDINGS])] if isinstance(found, list) else []

    @cached_property
    def repeat(self) -> tuple[str, str, str]:
        """What to do, the command and the Python. They are empty if the page did not make this run."""
        instruction, _, command = self._text(REPEAT_COMMAND).partition("\n\n")
        return instruction, command.strip(), self._text(REPEAT_SCRIPT)

    @cached_property
    def names(self) -> list[Nameable]:
        with suppress(*_DAMAGE):
            return self._nameables()
        return []

    def table(self, name: str) -> list[Row]:
        with suppress(*_DAMAGE):
            rows = csv.DictReader(self._text(f"tables/{name}.csv").splitlines(keepends=True), restval="")
            return [{column: str(cell).removeprefix("'") for column, cell in row.items()} for row in rows]
        return []

    def _text(self, name: str) -> str:
        with suppress(OSError):
            return (self.folder / name).read_text("utf-8-sig", "replace")
        return ""

    def _nameables(self) -> list[Nameable]:
        """names.csv lists a group's first members. Its central words and its items' wording say more."""
        rows = [row | {"name": row["name"], "shown_as": row["shown_as"]} for row in self.table("names")]
        if not rows or "theme" in rows[0]:
            return [Nameable(row, f"Theme {row['theme']}", row["shown_as"]) for row in rows]
        words = sorted(self.table("words"), key=lambda word: -float(word["closeness"] or 0))
        community_of = {word["word"]: word["community"] for word in words}
        texts = {item["item"]: item["text"] for item in self.table("factors") or self.table("item_review")}

        def describe(row: Row) -> str:
            members = row["members"].split("; ")
            if row["kind"] == "community" and community_of.get(members[0]) == row["number"]:
                own = [word["word"] for word in words if word["community"] == row["number"]]
                return ", ".join(own[:_WORDS_SHOWN])
            if row["kind"] == "factor" and (worded := [texts[item] for item in members if texts.get(item)]):
                return " ".join(f"“{shortened(text, 60)}”" for text in worded[:_ITEMS_SHOWN])
            return ", ".join(members)

        scales = {
            one.get("factor") or one["group"]: one
            for one in self.table("scales") or self.table("predicted_groups")
        }

        def nameable(row: Row) -> Nameable:
            scale = scales.get(row["number"], {}) if row["kind"] == "factor" else {}
            called = row["shown_as"] or row["name"] or scale.get("top_words", "")
            what = f"{row['kind'].capitalize()} {row['number']}"
            return Nameable(row, what, describe(row), called, scale.get("high_means", ""))

        return [*map(nameable, rows)]
