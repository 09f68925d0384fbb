"""Read the wording of a draft scale, for which no responses exist yet."""

import re
from collections import Counter
from pathlib import Path

import pandas as pd

from psyloom import limits
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import counted, listed
from psyloom.readers.headers import family, is_background_question
from psyloom.readers.items.bare_columns import read_bare_columns
from psyloom.readers.items.entries import Entry
from psyloom.readers.items.files import ItemSource, NoNamesError, is_page, read_items
from psyloom.readers.items.wording import clean_wording
from psyloom.readers.tables.files import read_text
from psyloom.readers.tables.formats import file_format
from psyloom.readers.tables.table import Declared

FEWEST_WORDED_ITEMS = 3


def read_wording(items: ItemSource | list[str]) -> tuple[pd.DataFrame, list[Note]]:
    """Read the items of a draft scale, for which no responses exist yet.

    Parameters
    ----------
    items
        An item table, a codebook, a mapping from names to text, or a plain list of sentences, which is
        numbered from 1.

    Returns
    -------
    DataFrame
        Each item's text, subscale and reverse key.
    list
        The notes on lines that were left out.

    Examples
    --------
    >>> from psyloom.readers import read_wording
    >>> table, notes = read_wording(["1. I feel calm", "2. I sleep well", "3. I worry a lot"])
    >>> table["text"].tolist()
    ['I feel calm', 'I sleep well', 'I worry a lot']
    """
    entries, notes = _entries(items)
    limits.check_items(len(entries))
    names = [entry.name for entry in entries]
    texts = clean_wording([entry.declared.wording for entry in entries], names)
    source = Path(items).name if isinstance(items, str | Path) else "The item table"
    worded = sum(sum(map(str.isalpha, text)) > 1 for text in texts)
    if worded < FEWEST_WORDED_ITEMS:
        raise DataError(
            f"{source} has the wording of {counted(worded, 'item')}, and a review needs "
            f"{FEWEST_WORDED_ITEMS}. Give one item on each line, or a table with the columns item and text."
        )
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(f"{source} has more than one item named {listed(repeated)}. Give each its own name.")
    table = pd.DataFrame(
        {
            "text": pd.array(texts, dtype="str"),
            "subscale": pd.array([entry.subscale for entry in entries], dtype="str"),
            "reverse": pd.array([entry.reverse for entry in entries], dtype="boolean"),
        },
        index=pd.Index(names, name="item"),
    )
    if (is_empty := table["text"] == "").any():
        sentence = f"Left out for having no wording: {listed(table.index[is_empty])}."
        notes.append(Note("items_without_wording", sentence, "warning"))
    return table[~is_empty], notes


def _entries(items: ItemSource | list[str]) -> tuple[list[Entry], list[Note]]:
    if isinstance(items, list):
        return [Entry(str(number), Declared(text)) for number, text in enumerate(items, 1)], []
    lines = []
    if isinstance(items, str | Path) and not is_page(Path(items)) and file_format(Path(items)) == "text":
        lines = [line for line in read_text(Path(items)).splitlines() if line.strip()]
        lines = [line for line in lines if not line.startswith("```")]  # as copied from a chat
    if bare := read_bare_columns(lines):
        entries, notes = _entries(bare[0])
        return entries, bare[1] + notes
    lines = [line.strip(' "') for line in lines]
    try:
        item_file = read_items(items)
    except NoNamesError as unnamed:
        return _entries(lines or unnamed.lines)
    if item_file.is_exact:
        return list(item_file.entries), list(item_file.notes)
    entries = [
        entry for entry in item_file.entries if not is_background_question(entry.name, entry.declared.wording)
    ]
    if item_file.codebook:
        # With no columns to match, only a numbered series can be told from the codebook's other lines.
        series = Counter(family(entry.name) for entry in entries)
        entries = [
            entry for entry in entries if re.search(r"\d", entry.name) and series[family(entry.name)] > 2
        ]
        if not entries:
            return _entries(lines)
    skipped = [entry.name for entry in item_file.entries if entry not in entries]
    note = Note("item_lines_skipped", f"{counted(len(skipped), 'line')} named no item: {listed(skipped)}.")
    return entries, [*item_file.notes, *([note] if skipped else [])]
