"""Work through a corpus of any size in batches, with finished batches kept on disk."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from psyloom.corpus.posts.account import Account
from psyloom.corpus.posts.reading import Data, single_text, study_of, text_place
from psyloom.language.cleaning import USED, Cleaned, language_of, privacy_for
from psyloom.options import declared
from psyloom.options.shared import StudyOptions
from psyloom.parallel.batches import batches
from psyloom.parallel.parts import Parts, Tables, map_in_parts
from psyloom.privacy import Privacy
from psyloom.progress import Progress, silent
from psyloom.prose import listed
from psyloom.readers.study.design import Design
from psyloom.readers.study.study import leading_columns, typists
from psyloom.readers.tables.files import FilePath
from psyloom.readers.tables.streams import RecordStream
from psyloom.runs.inputs import as_input

FOUND = "found"  # the table in which a batch counts what cleaning found

_ROWS_A_BLOCK = 10_000


class PostStream:
    """The study of a corpus, from one pass over it, and its texts in batches.

    Without a `language`, a second pass detects it. `privacy` is then the rule for that language.
    `others` names further columns of texts, which a batch has as text_2, text_3 and so on.
    """

    def __init__(
        self,
        data: Data,
        text: str | None,
        sheet: str | None,
        design: Design,
        privacy: Privacy,
        *,
        label: str | None = None,
        usual: str = "text",
        others: Sequence[str] = (),
        language: str | None = "en",
        progress: Progress = silent,
    ) -> None:
        self._stream = RecordStream(
            single_text(data, text) or data, texts=[text or usual, *others], sheet=sheet, rows=_ROWS_A_BLOCK
        )
        self._text = text_place(self._stream.first, text, usual)
        self._others = [self._stream.first.place(name, "text") for name in others]
        self._design = design
        self.study = study_of(self._stream.blocks(), [self._text, *self._others], design, privacy, label)
        self.language = language_of(language, self.texts())
        self.privacy = privacy_for(privacy, self.language.code, progress)
        self._origin = {"text": self._text, "sheet": sheet, "label": label, **privacy.origin}
        self._origin |= {"language": self.language.code} | ({"others": self._others} if others else {})

    def texts(self) -> Iterator[str]:
        for records, _ in self.study.batches(self._stream):
            yield from records.texts(self._text)

    def _batches(self, characters: int, beside: pd.DataFrame) -> Iterator[pd.DataFrame]:
        done = 0
        for records, who in self.study.batches(self._stream):
            texts = records.texts(self._text)
            block = leading_columns(who).join(beside.iloc[done : done + len(who)].reset_index(drop=True))
            block = block.assign(text=pd.Series(texts, dtype=object), typist=typists(who, texts))
            for number, place in enumerate(self._others, 2):
                block[f"text_{number}"] = pd.Series(records.texts(place), dtype=object)
            done += len(who)
            for rows in batches(texts, characters):
                yield block.iloc[rows].reset_index(drop=True)

    def map(
        self,
        task: Callable[[pd.DataFrame], Tables],
        beside: pd.DataFrame,
        characters: int,
        folder: FilePath | None,
        origin: Mapping[str, Any],
        *,
        jobs: int,
        processes: bool,
        step: str,
        progress: Progress,
    ) -> Parts:
        """A batch has the `leading_columns`, those of `beside`, text and typist. No other reaches a worker.

        `beside` has the rows of the study's table. `origin` is, by keyword, all that the results depend on
        but for the input and how it is read.
        """
        design = vars(self._design)
        if (people := self._design.people) is not None:
            design = design | {"people": as_input(declared(StudyOptions)["people"], people)}
        return map_in_parts(
            task,
            self._batches(characters, beside),
            folder=folder,
            origin=lambda: {"input": self._stream.checksum(), **design, **self._origin, **origin},
            jobs=jobs,
            processes=processes,
            step=step,
            n_rows=len(self.study.table),
            progress=progress,
        )

    def account(self, parts: Parts, table: str) -> tuple[Account, pd.Index]:
        """With the usable rows of the study's table. `table` has each row's status after cleaning."""
        statuses: Counter[str] = Counter()
        found: Counter[str] = Counter()
        marks = []
        for rows, kinds in zip(parts.each(table, ["status"]), parts.each(FOUND), strict=True):
            statuses.update(rows["status"].value_counts().to_dict())
            found.update(dict(kinds.itertuples(index=False)))
            marks.append((rows["status"] == USED).to_numpy())
        stream, study, used = self._stream, self.study, pd.Index(np.flatnonzero(np.concatenate(marks)))
        column = listed(stream.first.names[place] for place in (self._text, *self._others))
        on_people = study.methods(used, "text")
        notes = tuple(stream.notes)
        return Account(stream.source, column, statuses, found, notes, study, on_people, self.language), used


def found_table(cleaned: Iterable[Cleaned]) -> pd.DataFrame:
    found = Counter(kind for one in cleaned for kind in one.found)
    return pd.DataFrame(list(found.items()), columns=["kind", "n_texts"])
