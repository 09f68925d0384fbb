"""Read a corpus into memory, clean its texts, and encode them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from psyloom.arrays import Vectors
from psyloom.corpus.posts.account import Account
from psyloom.corpus.posts.tokens import parse_posts
from psyloom.corpus.posts.writers import check_groups
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.language import cleaning
from psyloom.language.cleaning import USED, clean_all, language_of, privacy_for
from psyloom.language.encoders import Encoder
from psyloom.language.rules import Language
from psyloom.notes import Note
from psyloom.parallel.batches import map_batches
from psyloom.privacy import DEFAULT_PRIVACY, Privacy, Shown, tally_uses
from psyloom.progress import Progress, silent
from psyloom.prose import listed
from psyloom.readers.study.design import Content, Design
from psyloom.readers.study.reading import read_study
from psyloom.readers.study.study import Study, leading_columns, typists
from psyloom.readers.tables.files import FilePath, read_text
from psyloom.readers.tables.records import Records, read_records
from psyloom.readers.tables.table import Table

__all__ = ["Data", "Posts", "encode_posts", "parse_posts", "read_posts"]

Data: TypeAlias = FilePath | pd.DataFrame | Records

_MOST_WORDS_IN_A_HEADER = 2
_TEXT_HEADER = re.compile(rb'(?i)(?:^|[\t,;|"\xbf\xfe])text(?:[\t,;|"\r\n]|$)')


@dataclass(frozen=True, repr=False)
class Posts:
    """The cleaned texts that `read_posts` gives, with the status of every row.

    Attributes
    ----------
    records
        The rows as they were read, with their other columns.
    column
        The name of the column of texts.
    table
        Every row, indexed from 0: id, row, the occasion and group if there are any, status, and the cleaned
        text, which is empty unless the row is used.
    found
        How many rows held markup, emoji, names and each kind of contact detail.
    study
        Whose each row is, on which occasion and in which group.
    shown
        Which of the texts' words a report may show.
    language
        The language that the texts were read in.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.corpus import read_posts
    >>> read_posts(pd.DataFrame({"text": ["I cannot sleep.", "[deleted]"]})).table["status"].tolist()
    ['used', 'empty']
    """

    records: Records
    column: str
    table: pd.DataFrame
    found: Mapping[str, int]
    study: Study
    shown: Shown
    language: Language

    @property
    def people(self) -> pd.Series:
        """For each row, a number for its writer, as far as the file tells."""
        return self.study.table["person"]

    @cached_property
    def used(self) -> pd.Index:
        """The rows with a text to analyse."""
        return self.table.index[self.table["status"] == USED]

    @cached_property
    def texts(self) -> list[str]:
        """The cleaned texts of the rows in `used`."""
        return self.table.loc[self.used, "text"].tolist()

    @property
    def inputs(self) -> tuple[Path, ...]:
        return self.records.inputs

    @cached_property
    def account(self) -> Account:
        """What became of the rows."""
        statuses = self.table["status"].value_counts().to_dict()
        source, notes, on_people = (
            self.records.source,
            self.records.notes,
            self.study.methods(self.used, "text"),
        )
        return Account(source, self.column, statuses, self.found, notes, self.study, on_people, self.language)

    @property
    def notes(self) -> tuple[Note, ...]:
        return (*self.account.notes, *self.shown.notes)

    @property
    def facts(self) -> dict[str, str]:
        return self.account.facts(self.account.source)

    @property
    def summary(self) -> dict[str, object]:
        return self.account.summary

    def require(self, fewest: int, purpose: str) -> None:
        """Refuse a corpus with fewer usable texts than `purpose`, such as "Finding themes", needs."""
        self.account.require(fewest, purpose)


def read_posts(
    data: Data,
    *,
    text: str | None = None,
    id: str | None = None,
    where: Sequence[str] = (),
    sheet: str | None = None,
    by: str | None = None,
    no_id: bool = False,
    occasion: str | None = None,
    group: str | None = None,
    people: FilePath | pd.DataFrame | None = None,
    missing: Sequence[str | float] = (),
    language: str | None = "en",
    privacy: Privacy = DEFAULT_PRIVACY,
    progress: Progress = silent,
) -> Posts:
    """Read a corpus, and clean each text: remove its markup, and hide names and contact details.

    Parameters
    ----------
    data
        A table, JSON Lines, a folder of text files or a data frame.
    text
        The column of texts. One that is called text, or is the only one, need not be named.
    id
        The column of IDs. Rows that share one are one person's. It is recognised if it is not named.
    where
        Conditions such as "label=1", which choose the rows.
    sheet
        The sheet of an Excel workbook.
    by
        The column that tells the writers apart, if `id` does not. A rare word is shown only if three of them
        used it.
    no_id
        Whether every row is another person, whatever the columns show.
    occasion, group
        The column of the wave, session or day, and that of the groups.
    people
        A second table, joined by the ID.
    missing
        Further codes for no answer among the groups.
    language
        The code or name of the texts' language, or None to detect it. Texts in another one are set aside.
    privacy
        The words to show and to hide, as `psyloom.privacy.Privacy.of` gives them.
    progress
        Called with the step, the work done and the total.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.corpus import read_posts
    >>> read_posts(pd.DataFrame({"text": ["I **cannot** sleep.", "[deleted]"]})).texts
    ['I cannot sleep.']
    """
    design = Design(id, no_id, by, occasion, group, where=where, people=people, missing=missing)
    return read_corpus(data, text, sheet, design, privacy, progress, language=language)


def read_corpus(
    data: Data,
    text: str | None,
    sheet: str | None,
    design: Design,
    privacy: Privacy,
    progress: Progress,
    label: str | None = None,
    language: str | None = "en",
    jobs: int = 1,
) -> Posts:
    records = read_records(single_text(data, text) or data, texts=[text or "text"], sheet=sheet)
    place = text_place(records, text)
    study = study_of([records], [place], design, privacy, label)
    records = records.only(study.chosen)
    written = records.texts(place)
    own = language_of(language, written)
    privacy = privacy_for(privacy, own.code, progress)
    cleaned = clean_all(written, privacy, own.code, jobs, progress)
    table = leading_columns(study.table).assign(
        status=[one.status for one in cleaned], text=[one.text for one in cleaned]
    )
    found = Counter(kind for one in cleaned for kind in one.found)
    shown = privacy.judge(tally_uses((one.uses for one in cleaned), typists(study.table, written)))
    return Posts(records, records.names[place], table, found, study, shown, own)


def study_of(
    blocks: Iterable[Records], texts: Sequence[int], design: Design, privacy: Privacy, label: str | None
) -> Study:
    """`texts` are the places of the texts. `labels_of` then gives the column that `label` names."""
    study = read_study(blocks, design, Content(texts), privacy, {} if label is None else {"label": [label]})
    if label is not None and len(names := study.further["label"].names) > 1:
        raise SettingError(f"{option('label')} takes one column, but it names {listed(names)}.")
    check_groups(study.table, study)
    return study


def labels_of(study: Study, design: Design) -> pd.Series:
    return study.further["label"].labels(0, "label", design.missing)


def single_text(data: Data, text: str | None) -> Records | None:
    """A .txt file is one text, as it would be in a folder, unless `text` or its first line names a column."""
    if text is not None or not isinstance(data, str | Path):
        return None
    if (path := Path(data)).suffix.lower() != ".txt" or not path.is_file():
        return None
    with path.open("rb") as stream:
        if _TEXT_HEADER.search(stream.readline(10_000).replace(b"\0", b"")):
            return None
    note = Note(
        "read_as_one_text",
        f"{path.name} was read as one text. If it is a table, name its column of texts with "
        f"{option('text')}.",
    )
    table = Table.from_frame(pd.DataFrame({"text": [read_text(path)]}, index=[1]), path.name)
    return Records(replace(table, notes=(note,)), (path,))


def text_place(records: Records, text: str | None, usual: str = "text") -> int:
    """A column called `usual` or text, or the only one, need not be named."""
    if text is not None:
        return records.place(text, "text")
    names = [str(name).casefold() for name in records.names]
    places = [names.index(name) for name in (usual.casefold(), "text") if name in names]
    if not places and len(names) == 1 and len(names[0].split()) > _MOST_WORDS_IN_A_HEADER:
        raise SettingError(
            f"The first row of {records.source} may be a text and no header. Put a row with the word text "
            f"above it, or name the column with {option('text')}."
        )
    if len(names) > 1 and not places:
        raise SettingError(
            f"Name the column of texts with {option('text')}. {records.source} has "
            f"{listed(records.names, most=15)}."
        )
    return places[0] if places else 0


def text_places(records: Records, texts: Sequence[str], usual: str = "text") -> list[int]:
    """Each entry may stand for several columns."""
    places = (place for wanted in texts for place in records.places(wanted, "text"))
    return list(dict.fromkeys(places)) or [text_place(records, None, usual)]


def encode_posts(
    texts: Sequence[str], encoder: Encoder, *, jobs: int = 1, progress: Progress = silent
) -> Vectors:
    """A unit vector for each cleaned text, however long. A repeated text is encoded once."""
    distinct = sorted(dict.fromkeys(texts), key=len)  # the encoder is faster on texts of one length
    parts = map_batches(
        partial(encode_batch, encoder=encoder),
        distinct,
        jobs=jobs,
        processes=False,
        step="Encoding",
        progress=progress,
    )
    vectors = np.concatenate([np.empty((0, encoder.dimensions)), *(part for _, part in parts)])
    return vectors[pd.Index(distinct, dtype=object).get_indexer(pd.Index(texts, dtype=object))]


def encode_batch(texts: Sequence[str], encoder: Encoder) -> Vectors:
    readable = [cleaning.EMOJI.sub("", text) for text in texts]  # the default encoder knows none
    return encoder.encode(readable)
