"""Join lines into rows. A cell in quotation marks may span lines, but a stray mark must swallow none."""

import importlib.util
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import multimode
from typing import Any, NamedTuple

from psyloom import limits
from psyloom.errors import DataError
from psyloom.readers.cells import is_blank

_LINES_TO_JUDGE = 20
_ROWS_FOR_SHAPE = 100
_SHORT = 30
_DIGITS = re.compile(r"\d+")
_INSIDE = r'[^"]*+(?:""[^"]*+)*+'
_CLOSING = re.compile(f'{_INSIDE}"')


def _own_csv_parser() -> Any:
    """The parser behind `csv`, loaded afresh. A copy has its own limit on cells, so the process's stays."""
    spec: Any = importlib.util.find_spec("_csv")
    parser = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(2**31 - 1)
    return parser


_CSV = _own_csv_parser()


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The cells of each row."""
    return _CSV.reader(lines, delimiter=separator, skipinitialspace=True)


class RowShape(NamedTuple):
    """What tells a row of the table from a line of someone's text."""

    width: int
    numbered: tuple[int, ...]  # the columns whose cells hold digits: numbers, dates and codes
    usual: frozenset[tuple[int, str]]  # each column's short cells, with 9 for each run of digits

    @classmethod
    def of(cls, rows: Sequence[list[str]]) -> "RowShape":
        width = max(multimode(len(row) for row in rows), default=0)
        rows = [row for row in rows[1:_ROWS_FOR_SHAPE] if len(row) == width]
        forms = [{_form(cell) for cell in set(column)} - {""} for column in zip(*rows, strict=True)]
        numbered = [place for place, own in enumerate(forms) if own and all("9" in form for form in own)]
        usual = {(place, form) for place, own in enumerate(forms) for form in own if len(form) <= _SHORT}
        return cls(width, tuple(numbered), frozenset(usual))

    def fits(self, cells: list[str]) -> bool:
        if len(cells) != self.width:
            return False
        forms = [form for place in self.numbered if (form := _form(cells[place]))]
        return sum("9" in form for form in forms) >= 0.8 * len(forms)

    def usual_cells(self, cells: list[str], start: int = 0) -> int:
        return sum((place, _form(cell)) in self.usual for place, cell in enumerate(cells) if place >= start)


def _form(cell: str) -> str:
    return "" if is_blank(cell) else _DIGITS.sub("9", cell[: 2 * _SHORT])


def _to_judge(lines: list[str]) -> list[str]:
    return list(islice(filter(str.strip, lines), _LINES_TO_JUDGE))


class _Patterns(NamedTuple):
    unclosed: re.Pattern[str]  # cells up to a quotation mark that its line does not close
    improper: re.Pattern[str]  # cells up to one whose quotation marks do not end with it
    cell_end: re.Pattern[str]

    @classmethod
    def of(cls, separator: str) -> "_Patterns":
        mark = re.escape(separator)
        plain, quoted, end = f'(?!")[^{mark}]*+', f'"{_INSIDE}"', rf" *(?:[{mark}\r\n]|\Z)"
        return cls(
            re.compile(rf'(?: *+(?:{quoted}[^{mark}]*+|{plain}){mark})*+ *+(?="{_INSIDE}\Z)'),
            re.compile(rf'(?: *+(?:{quoted} *?|{plain}){mark})*+ *+(?=")(?!{quoted}{end})'),
            re.compile(end),
        )


class Rows:
    """Batches of rows as they are written, but with proper marks around a cell that has a stray one."""

    def __init__(self, batches: Iterable[list[str]], separator: str, shape: RowShape, source: str) -> None:
        self._batches, self._separator, self._shape, self._source = iter(batches), separator, shape, source
        self._unclosed, self._improper, self._cell_end = _Patterns.of(separator)
        self._waiting: deque[str] = deque()
        self.repaired: list[int] = []

    def __iter__(self) -> Iterator[list[str]]:
        count = 0
        while lines := list(self._waiting) or next(self._batches, []):
            self._waiting.clear()
            rows = self._joined(lines, count) if '"' in "".join(lines) else lines
            count += len(rows)
            yield rows

    def _joined(self, lines: list[str], before: int) -> list[str]:
        self._waiting.extend(lines)
        rows: list[str] = []
        while self._waiting and len(rows) < len(lines):
            line = self._waiting.popleft()
            is_whole = '"' not in line or self._is_all_quoted(line)
            rows.append(line if is_whole else self._completed(line, before + len(rows) + 1))
        return rows

    def _is_all_quoted(self, line: str) -> bool:
        """Many programs quote every cell, and counting is much quicker than matching each."""
        line = line.rstrip("\r\n")
        inner, between = line[1:-1], f'"{self._separator}"'
        return len(line) > 1 and line[0] == line[-1] == '"' and inner.count('"') == 2 * inner.count(between)

    def _completed(self, row: str, number: int) -> str:
        if not (opening := self._improper.match(row)):
            return row
        # A stray mark may also meet a later one in its own row, and swallow the cells between them.
        is_short = not self._unclosed.match(row) and len(self._cells(row)) < self._shape.width
        if is_short and self._is_row(literal := self._taken_literally(row, opening.end())):
            self.repaired.append(number)
            return literal
        start = 0
        while opening := self._unclosed.match(row, start):
            at = opening.end()
            more, end = self._up_to_closing(len(row) - at)
            is_proper = end is not None and bool(self._cell_end.match(more[-1], end))
            if not is_proper or self._holds_rows(row, at, more, end):
                lines = _to_judge(more)
                fitting = sum(self._shape.fits(self._cells(line)) for line in lines)
                literal = self._taken_literally(row, at)
                if lines and fitting >= 0.8 * len(lines) and self._is_row(literal):
                    self._waiting.extendleft(reversed(more))
                    self.repaired.append(number)
                    return literal
                # What is left is a text of several lines, whose own quotation marks were not doubled.
                if end is None or is_proper or fitting or '"' not in more[-1][end:]:
                    raise self._unclosed_error(number, sum(map(len, [row, *more])))
            row += "".join(more)
            start = row.find(self._separator, len(row) - len(more[-1]) + (end or 0)) + 1
            if not start:
                break
        return row

    def _up_to_closing(self, size: int) -> tuple[list[str], int | None]:
        """The lines up to the next quotation mark, and where it ends in the last of them."""
        more = []
        while size <= limits.MAX_TEXT_CHARACTERS:
            self._waiting.extend(() if self._waiting else next(self._batches, ()))
            if not self._waiting:
                break
            more.append(line := self._waiting.popleft())
            if closing := _CLOSING.match(line):
                return more, closing.end()
            size += len(line)
        return more, None

    def _taken_literally(self, row: str, at: int) -> str:
        body = row.rstrip("\r\n")
        cell, separator, rest = body[at:].partition(self._separator)
        quoted = cell.replace('"', '""')
        return f'{body[:at]}"{quoted}"{separator}{rest}{row[len(body) :]}'

    def _holds_rows(self, row: str, at: int, more: list[str], end: int | None) -> bool:
        """Whether a properly quoted cell is rows of the table, between two marks that met by chance.

        A text may well have the right number of commas on a line, but hardly the table's cells between them.
        """
        shape, lines = self._shape, _to_judge(more)
        if shape.width == 1 or lines[0].count(self._separator) < shape.width - 1:
            return False
        fitting = [line for line in lines if shape.fits(self._cells(line))]
        if len(fitting) < 0.8 * len(lines):
            return False
        # What stands outside the marks would be cells in either reading.
        usual = sum(
            shape.usual_cells(self._cells(line[:end] if line is more[-1] else line)) for line in fitting
        )
        if shape.fits(first := self._cells(self._taken_literally(row, at))):
            return usual + shape.usual_cells(first, len(self._cells(row[:at]))) >= 3
        return len(fitting) > 2 and usual >= len(fitting) + 2

    def _is_row(self, literal: str) -> bool:
        return not self._unclosed.match(literal) and self._shape.fits(self._cells(literal))

    def _cells(self, line: str) -> list[str]:
        if opening := self._unclosed.match(line):
            line = self._taken_literally(line, opening.end())
        return next(split([line], self._separator))

    def _unclosed_error(self, number: int, size: int) -> DataError:
        if size > limits.MAX_TEXT_CHARACTERS:
            return too_long_error(number, self._source)
        return DataError(
            f"{self._source} has an unclosed quotation mark in row {number:,}, which would swallow the rows "
            "after it. Close or delete the mark. If the file was cut short, export it again."
        )


def too_long_error(number: int, source: str) -> DataError:
    return DataError(
        f"A cell in row {number:,} of {source} is longer than the limit of {limits.MAX_TEXT_CHARACTERS:,} "
        "characters. Look for an unclosed quotation mark, or shorten the text."
    )


def escapes_with_backslash(sample: str, separator: str) -> bool:
    """R's write.table and Spark put a backslash before a quotation mark, where others double the mark."""
    mark = re.escape(separator)
    broken = re.compile(rf'(?:^|{mark})"{_INSIDE}"(?:([^{mark}\r\n])|)', re.MULTILINE)

    def faults(text: str) -> int:
        return sum(map(bool, broken.findall(text)))

    return '\\"' in sample and faults(sample.replace('\\"', '""')) < faults(sample) / 2
