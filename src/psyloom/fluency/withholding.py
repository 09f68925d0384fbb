"""Apply the rule on showing text to one category's responses. It changes no score."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from psyloom.fluency.categories import Category, key_of
from psyloom.fluency.dictionary import Dictionary
from psyloom.privacy import FEWEST_PEOPLE, FULL_DATE, HIDDEN, Privacy, Use, pieces_of, tally_uses
from psyloom.prose import counted

Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True, repr=False)
class Withholding:
    shown_words: frozenset[str]
    shown_entries: frozenset[str]
    masked_entries: dict[str, str]  # those with a name or a contact detail, which no table holds
    masked_words: dict[str, str]

    def notes(self, category: str, words: pd.DataFrame) -> list[str]:
        private = int(words["word"].isin(self.masked_words).sum())
        rare = int((~words["word"].isin(self.shown_words)).sum()) - private
        notes = []
        if private:
            notes.append(
                f"In {category}, {counted(private, 'response')} looked like a name or a contact "
                "detail. These are scored, but hidden in every file. To show a word, "
                "name it with --keep-words."
            )
        if rare:
            notes.append(
                f"In {category}, the report leaves out {counted(rare, 'response')} that no dictionary has and "
                f"fewer than {FEWEST_PEOPLE} people gave, or that may be a name. tables/words.csv has them."
            )
        return notes

    def apply(self, tables: Tables) -> Tables:
        """The tables of this category, without names and contact details."""

        def masked(table: pd.DataFrame) -> pd.DataFrame:
            changes: dict[str, Callable[[str], str]] = {
                "entry": lambda entry: self.masked_entries.get(entry, entry),
                "word": lambda words: "; ".join(self.masked_words.get(one, one) for one in words.split("; ")),
            }
            return table.assign(**{name: table[name].map(changes[name]) for name in changes if name in table})

        return {name: masked(table) for name, table in tables.items()} if self.masked_entries else tables


def withhold(entries: pd.DataFrame, words: pd.DataFrame, category: Category, privacy: Privacy) -> Withholding:
    """`entries` has cell, entry and id. `words` has entry, word and id, and comes from cleaning them."""
    if category.language != "en":
        privacy = replace(privacy, is_word=Dictionary(category.language).is_common)

    def is_member(text: str) -> bool:  # a robin is a bird here
        return key_of(text) in category.members and privacy.hide_chosen(text) == text

    members = {text for text in {*entries["entry"].unique(), *words["word"].unique()} if is_member(text)}
    others = entries[~entries["entry"].isin(members)].drop_duplicates(["cell", "entry", "id"])
    hidden = _hidden_pieces(others, privacy, members)
    masked_entries = {
        entry: masked if (masked := privacy.mask(entry).text) != entry else HIDDEN for entry in hidden
    }
    said = words[~words["word"].isin(members)].drop_duplicates(["entry", "word", "id"])
    private = {
        word
        for entry, word in said[["entry", "word"]].to_numpy()
        if privacy.hide_chosen(word) != word
        or (entry in hidden and (key_of(word) == key_of(entry) or hidden[entry] & pieces_of(word).keys()))
    }
    masked_entries |= {
        entry: HIDDEN for entry in said.loc[said["word"].isin(private), "entry"] if entry not in hidden
    }

    # A response stands alone, so only a capital that the others lack makes it look like a name.
    capitals_tell = entries["entry"].str.islower().mean() > 0.5
    uses = {
        entry: {
            form: use or (Use.BARE if capitals_tell and not entry.islower() else Use.AS_A_WORD)
            for form, use in privacy.mask(entry).uses.items()
        }
        for entry in others["entry"].unique()
    }
    shown = privacy.judge(tally_uses(others["entry"].map(uses.__getitem__), others["id"]))

    def may_show(table: pd.DataFrame, column: str) -> set[str]:
        people = table["id"].groupby(table[column].map(key_of)).nunique()
        return {text for text in table[column].unique() if shown.shows_whole(text, people[key_of(text)])}

    return Withholding(
        frozenset(members | may_show(said, "word") - private),
        frozenset(members | may_show(others, "entry") - masked_entries.keys()),
        masked_entries,
        {word: f"<hidden {number}>" for number, word in enumerate(sorted(private), 1)},
    )


def _hidden_pieces(entries: pd.DataFrame, privacy: Privacy, members: set[str]) -> dict[str, set[str]]:
    """What is hidden of each entry that has any such part. Its cell counts too: "Dr. Hill" is two entries."""
    found: dict[str, set[str]] = {}
    for cell, own in entries.groupby("cell", sort=False)["entry"]:
        in_cell = privacy.hidden_pieces(cell).union(*map(pieces_of, FULL_DATE.findall(cell)))
        for entry in own:
            pieces = (in_cell & pieces_of(entry).keys()) | privacy.hidden_pieces(entry)
            # Where only spaces part a list, a robin beside a fox is no Robin Fox.
            if pieces - members or (pieces and len(entry.split()) <= len(pieces) + 2):
                found.setdefault(entry, set()).update(pieces)
    return found
