"""Read what each person said: lists of recalled words, free texts, or both."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
import pandas as pd

from psyloom.distress.entries import are_sentences, entries_of
from psyloom.distress.sentences import repaired
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.privacy import DEFAULT_PRIVACY, Privacy, pieces_of
from psyloom.prose import counted, listed, shortened
from psyloom.readers import Study
from psyloom.readers.lists.entries import cells_of, gaps_among, is_refusal, split_entries, without_gaps
from psyloom.readers.lists.gathering import Gathered, gather
from psyloom.readers.lists.layouts import Columns
from psyloom.readers.lists.word_rows import with_person
from psyloom.readers.study.design import Content, Design
from psyloom.readers.study.reading import read_study
from psyloom.readers.tables.records import Records
from psyloom.readers.tables.streams import RecordStream

ROWS_A_BATCH = 250

_ROWS_LOOKED_AT = 2_000


class Response(NamedTuple):
    """One row of results: all that one person said on one occasion."""

    lists: tuple[tuple[str, ...], ...] = ()
    texts: tuple[str, ...] = ()
    private: frozenset[str] = frozenset()  # the words that it uses as a name or in a contact detail
    by_column: tuple[str, ...] = ()  # the texts, with "" for a column that has none

    def is_private(self, entry: str) -> bool:
        return bool(self.private) and not self.private.isdisjoint(pieces_of(entry))


@dataclass(frozen=True)
class Layout:
    """Which columns hold what. It is decided once, and then reads any batch of the file's rows."""

    prompts: list[list[int]]  # the columns of each list
    holds_lists: dict[int, bool]  # and not single words
    texts: list[int]
    missing: Sequence[object]
    privacy: Privacy
    gaps: frozenset[str] = frozenset()  # entries that stand for no word

    @classmethod
    def find(
        cls,
        records: Records,
        words: Sequence[str],
        text: Sequence[str],
        missing: Sequence[object] = (),
        privacy: Privacy = DEFAULT_PRIVACY,
    ) -> "Layout":
        """A column of lists is one prompt, and columns of single words are one list together."""
        if not words and not text:
            raise SettingError(
                f"Say what to read: {option('words')} for recalled emotion words, or {option('text')} for "
                f"free text. The columns of {records.source} are {listed(records.names)}."
            )
        texts = list(dict.fromkeys(place for name in text for place in records.places(name, "text")))
        asked = [records.places(name, "words") for name in dict.fromkeys(words)]
        places_asked = list(dict.fromkeys(place for places in asked for place in places))
        top = records.take(slice(_ROWS_LOOKED_AT))
        for place in places_asked:
            if are_sentences(cells_of(top, place, missing)):
                raise SettingError(
                    f"{shortened(records.names[place], 60)} holds sentences, and {option('words')} reads "
                    f"lists of emotion words, such as “sad, tired, calm”. Give it to {option('text')} "
                    "instead."
                )
        holds_lists = {
            place: _holds_lists(cells_of(top, place, missing), is_alone=len(places_asked) == 1)
            for place in places_asked
        }
        singles = [[place for place in places if not holds_lists[place]] for places in asked]
        prompts = [[place] for place in holds_lists if holds_lists[place]]
        prompts += [places for places in singles if len(places) > 1]
        if alone := [places[0] for places in singles if len(places) == 1]:
            prompts.append(alone)
        layout = cls(prompts, holds_lists, texts, missing, privacy)
        lists = (layout._entries(cells, places) for places in prompts for cells in layout._rows(top, places))
        return replace(layout, gaps=gaps_among(lists, missing))

    @property
    def may_be_long(self) -> bool:
        """Whether the file may have a row for each word, in which case it must be read whole."""
        return list(self.holds_lists.values()) == [False] and not self.texts

    def read(self, records: Records) -> list[Response]:
        """One for each row."""
        columns = [self._rows(records, places) for places in (*self.prompts, *([at] for at in self.texts))]
        return [self.response(row) for row in zip(*columns, strict=True)]

    def read_gathered(self, found: Gathered) -> list[Response]:
        """One for each list of a file with a row for each word."""
        lists = found.words.groupby("list")["cell"].agg(list)
        gaps = gaps_among((self._entries(cells, self.prompts[0]) for cells in lists), self.missing)
        layout = replace(self, gaps=gaps)
        return [layout.response([cells]) for cells in lists]

    def response(self, answers: Sequence[Sequence[str]]) -> Response:
        """From the cells of each list, and then the cell of each text."""
        lists, private = [], set()
        for cells, places in zip(answers, self.prompts, strict=False):
            lists.append(tuple(without_gaps(self._entries(cells, places), self.gaps)))
            for cell in cells:
                private |= self._private(cell, is_list=self.holds_lists[places[0]])
        by_column = tuple("" if is_refusal(text) else text for (text,) in answers[len(self.prompts) :])
        texts = tuple(filter(None, by_column))
        for text in texts:
            private |= self._private(text, is_list=False)
        return Response(tuple(filter(None, lists)), texts, frozenset(private), by_column)

    def _private(self, cell: str, *, is_list: bool) -> set[str]:
        """Where only spaces part a list, "hope love" is no one's name."""
        return self.privacy.hidden_pieces(repaired(cell), is_list=is_list and len(split_entries(cell)) == 1)

    def _rows(self, records: Records, places: Sequence[int]) -> Iterable[tuple[str, ...]]:
        return zip(*(cells_of(records, place, self.missing) for place in places), strict=True)

    def _entries(self, cells: Iterable[str], places: Sequence[int]) -> list[str]:
        return [entry for cell in cells for entry in entries_of(cell, is_list=self.holds_lists[places[0]])]

    def describe(self, records: Records) -> str:
        names = records.names
        described = [
            f"words in {names[places[0]]}" + (f" to {names[places[-1]]}" if len(places) > 1 else "")
            for places in self.prompts
        ]
        return listed(described + [f"text in {names[place]}" for place in self.texts])


@dataclass(frozen=True)
class Responses:
    """A study, and what was said in each of its rows."""

    study: Study
    described: str
    layout: Layout
    stream: RecordStream
    gathered: list[Response] | None = field(default=None, repr=False)  # if the file has a row for each word

    @classmethod
    def read(
        cls,
        stream: RecordStream,
        layout: Layout,
        design: Design,
        further: Mapping[str, Sequence[str]] = MappingProxyType({}),
    ) -> "Responses":
        if layout.may_be_long and not design.no_id:
            records = _whole(stream)
            named = Columns.of(records, design, [name for names in further.values() for name in names])
            records, columns = with_person(
                records, replace(named, words=(*layout.holds_lists,)), are_lists=False
            )
            if columns.person:
                found = gather(records, columns, design, layout.privacy, further, has_options=False)
                return cls(found.study, _described(found), layout, stream, layout.read_gathered(found))
        content = Content([*layout.holds_lists, *layout.texts])
        study = read_study(stream.blocks(), design, content, layout.privacy, further)
        return cls(study, layout.describe(stream.first), layout, stream)

    def batches(self) -> Iterator[tuple[list[Response], pd.DataFrame]]:
        """Each with its part of the study's table."""
        if self.gathered is None:
            yield from ((self.layout.read(records), who) for records, who in self.study.batches(self.stream))
            return
        for start in range(0, len(self.gathered), ROWS_A_BATCH):
            rows = slice(start, start + ROWS_A_BATCH)
            yield self.gathered[rows], self.study.table[rows].reset_index(drop=True)


def _described(found: Gathered) -> str:
    names, position = found.records.names, found.columns.position
    order = "" if position is None else f", ordered by {names[position]}"
    by = listed(names[place] for place in found.columns.keys)
    return f"one row for each word, by {by}{order} ({counted(len(found.records), 'list')})"


def _whole(stream: RecordStream) -> Records:
    tables = [block.table for block in stream.blocks()]
    set_aside = sum((Counter(table.set_aside) for table in tables), Counter[str]())
    frame = pd.concat([table.frame for table in tables])
    return replace(stream.first, table=replace(tables[0], frame=frame, set_aside=set_aside))


def _holds_lists(cells: Sequence[str], *, is_alone: bool) -> bool:
    """Beside other columns of words, two words in a cell are one entry: "low energy"."""
    sizes = [len(entries_of(cell, is_list=is_alone)) for cell in cells if cell]
    return bool(sizes and np.median(sizes) >= 2)
