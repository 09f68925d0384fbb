"""Clean a category's lists, and keep a record of every change."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.fluency.cleaning.categories import Category, key_of, known_name
from psyloom.fluency.cleaning.dictionary import Dictionary
from psyloom.fluency.cleaning.letters import LetterRules
from psyloom.fluency.cleaning.spelling import FILLER, Reading, Speller, is_filler
from psyloom.fluency.cleaning.splitting import Splitter
from psyloom.privacy import token_of
from psyloom.progress import Progress, silent
from psyloom.prose import shortened
from psyloom.readers.cells import folded
from psyloom.readers.lists.entries import split_entries
from psyloom.readers.lists.reading import MOST_ENTRIES_IN_A_LIST

BY_USER = "yours"
_HIDDEN_OPENING = "<hidden "


@dataclass(frozen=True, repr=False)
class Cleaned:
    words: (
        pd.DataFrame
    )  # row, position, entry, word, in_category (missing with no member list), interval, rule
    corrections: pd.DataFrame  # entry, word, change, count, is_intrusion, in_category
    scheme: dict[str, frozenset[str]]  # the subcategories of each word that has any


def clean_lists(
    entries: pd.DataFrame,
    category: Category,
    *,
    corrections: pd.DataFrame | None = None,
    automatic: bool = True,
    progress: Progress = silent,
) -> Cleaned:
    """Read each entry as the word that was meant, and keep a record of every change.

    Parameters
    ----------
    entries
        A table with the columns row and entry, as `read_lists` gives it.
    category
        What people were asked for.
    corrections
        Your own, from `read_corrections`. They go before the automatic ones.
    automatic
        Whether to correct plurals, synonyms and typos. In a letter task they never are.
    progress
        As in `analyse`.

    Examples
    --------
    >>> from psyloom import fluency
    >>> import pandas as pd
    >>> entries = pd.DataFrame({"row": [0, 0], "entry": ["Cats", "elefant"]})
    >>> fluency.clean_lists(entries, fluency.load_category()).words["word"].tolist()
    ['cat', 'elephant']
    """
    counts = entries["entry"].value_counts().sort_index()
    dictionary = Dictionary(category.language, progress)
    speller, rules = Speller(category, dictionary, counts.to_dict()), LetterRules(category, dictionary)
    lists = [own.tolist() for _, own in entries.groupby("row")["entry"]]
    reader = rules if category.letter else Splitter(speller, lists)
    is_no_word = rules.is_filler if category.letter else is_filler
    own = _own_corrections(corrections, category, counts.index)
    spaced = _spaced_lists(lists)
    corrected = {entry: own.get(entry) or own.get(key_of(entry)) for entry in counts.index}

    def read(entry: str) -> list[Reading]:
        if len(entry.split()) > MOST_ENTRIES_IN_A_LIST:
            raise DataError(
                f"The entry {shortened(entry, 40)!r} has more than {MOST_ENTRIES_IN_A_LIST:,} words, which "
                f"is the limit for a list. Check that {option('words')} names the right column."
            )
        if found := corrected[entry]:
            words, is_member = found
            given = [speller.as_given(word)._replace(change=BY_USER) for word in words]
            return given if is_member is None else [one._replace(is_member=is_member) for one in given]
        if automatic:
            return reader.read(entry, is_spaced=entry in spaced)
        return [] if is_no_word(entry) else [speller.as_given(entry)]

    readings = {entry: read(entry) for entry in counts.index}
    # One spelling and one verdict for each word, however it was written. The user's go first.
    final: dict[str, Reading] = {}
    for reading in sorted(
        (reading for found in readings.values() for reading in found),
        key=lambda one: (one.change != BY_USER, not one.is_member, -one.word.count(" "), one.word),
    ):
        final.setdefault(key_of(reading.word), reading)
    words_of = {entry: [final[key_of(one.word)].word for one in found] for entry, found in readings.items()}
    verdicts = {one.word: one.is_member if category.members else None for one in final.values()}

    words = entries.assign(word=entries["entry"].map(words_of)).explode("word").dropna(subset="word")
    if "interval" in words:
        words["interval"] = words["interval"].mask(words.index.duplicated())
    words = words.assign(
        position=words.groupby("row").cumcount().to_numpy() + 1,
        in_category=words["word"].map(verdicts).astype("boolean").array,
    ).reset_index(drop=True)
    broken: dict[str, str] = {}
    if category.letter:
        own_verdicts = {
            word: found[1]
            for entry, found in corrected.items()
            if found and found[1] is not None
            for word in words_of[entry]
        }
        words["rule"] = rules.broken(words, own_verdicts)
        words["in_category"] = (words["rule"] == "").astype("boolean")
        broken = dict(words.loc[words["rule"] != "", ["entry", "rule"]].to_numpy())
    wrong = set(words.loc[~words["in_category"].fillna(True), "entry"])
    scheme = {
        one.word: kinds
        for key, one in final.items()
        if one.is_member and (kinds := category.scheme.get(one.head or category.second_names.get(key, key)))
    }
    record = [
        _record(
            entry, words_of[entry], readings[entry], count, broken.get(entry, "intrusion" * (entry in wrong))
        )
        for entry, count in counts.items()
    ]
    table = pd.DataFrame(record, columns=["entry", "word", "change", "count", "is_intrusion"])
    # Empty but for the user's own verdicts. One that psyloom filled in would outlive an edit of the word.
    verdict_of = {entry: found[1] if found else None for entry, found in corrected.items()}
    table["in_category"] = table["entry"].map(verdict_of).map({True: "yes", False: "no"}).fillna("")
    table = table[table["change"] != ""].sort_values(
        ["change", "count"], ascending=[True, False], kind="stable"
    )
    return Cleaned(words, table.reset_index(drop=True), scheme)


def _spaced_lists(lists: list[list[str]]) -> set[str]:
    """The entries that are a whole list. Two words alone are one only where most lists are written so."""
    alone = [entries[0] for entries in lists if len(entries) == 1]
    is_the_rule = sum(" " in entry for entry in alone) >= len(lists) / 2
    return {entry for entry in alone if is_the_rule or len(entry.split()) > 3}


def stand_in(text: str) -> str:
    """For a hidden entry. It is the same in every run, so that a correction of it can be passed back."""
    return f"{_HIDDEN_OPENING}{token_of(key_of(text))}>"


def _record(
    entry: str, words: list[str], readings: list[Reading], count: int, fault: str
) -> tuple[str, str, str, int, bool]:
    """Intrusions are listed too, changed or not, since they are what a user may want to correct."""
    word = "; ".join(words)
    if not readings:
        change = FILLER if is_filler(entry) else BY_USER
    elif readings[0].change:
        change = readings[0].change
    elif key_of(word) != key_of(entry):
        change = "extra words"
    elif fault:
        change = fault
    else:
        change = "" if word == entry else "letter case" if word == entry.lower() else "spacing"
    return entry, word, change, count, bool(fault)


def _own_corrections(
    corrections: pd.DataFrame | None, category: Category, entries: Iterable[str]
) -> dict[str, tuple[list[str], bool | None]]:
    """By the entry as it is written, and for other ways to write it, by its key."""
    if corrections is None:
        return {}
    scope = corrections["category"].map(lambda label: known_name(label) or folded(label))
    rows = corrections[np.isin(scope, ["", folded(category.name)])]
    is_hidden = rows["entry"].str.startswith(_HIDDEN_OPENING)
    is_unedited = is_hidden & (rows["entry"] == rows["word"]) & rows["in_category"].isna()
    hidden = {stand_in(entry): entry for entry in entries}
    rows = rows[~is_unedited]
    rows = rows.assign(
        **{name: [hidden.get(text, text) for text in rows[name]] for name in ("entry", "word")}
    )
    exact = {
        entry: (split_entries(word), is_member)
        for entry, word, is_member in rows[["entry", "word", "in_category"]].to_numpy()
    }
    return {key_of(entry): found for entry, found in exact.items()} | exact
