"""Each category's commonest matches, as far as the privacy rule lets a report show them.

Counting hides no names, which would take most of its time. The rule then reads only some texts that hold
these matches.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd

from psyloom.corpus._count.counting import MATCHES, witnesses_of
from psyloom.doors import option
from psyloom.language.cleaning import tidy
from psyloom.language.counting import same_words, tokenise
from psyloom.language.dictionaries import Dictionary
from psyloom.language.rules import Language
from psyloom.notes import Note
from psyloom.parallel.parts import Parts
from psyloom.privacy import Privacy, tally_uses
from psyloom.privacy.lexicon import Kind
from psyloom.privacy.passage import forms_in
from psyloom.prose import counted

MOST_MATCHES = 10


@dataclass(frozen=True)
class _NoWords:
    """A `Lexicon` for any language, with nothing to download: every word must earn its place."""

    code: str
    capitalises_nouns: bool

    def kind(self, form: str) -> Kind:
        return Kind.WORD if form.isdecimal() or form.startswith("<") else Kind.UNKNOWN


def privacy_in(language: Language, privacy: Privacy) -> Privacy:
    if language.code == "en":
        return privacy
    return replace(privacy, lexicon=_NoWords(language.code, language.capitalises_nouns))


def commonest_matches(
    rows: Parts, texts: Iterable[str], dictionary: Dictionary, privacy: Privacy, language: str
) -> tuple[pd.DataFrame, list[Note]]:
    """`texts` are the corpus's, as they were written."""
    table = _commonest(rows, dictionary)
    witnesses = witnesses_of(rows, set(table["match"]))
    by_place = dict(iter(witnesses.groupby("place")))
    seen, settled, uses, typists = set[str](), set[str](), [], []
    for place, text in enumerate(islice(texts, max(by_place, default=-1) + 1)):
        if place not in by_place or settled.issuperset(by_place[place]["match"]):
            continue
        masked = privacy.mask_names(tidy(text, privacy, language).text)
        tokens = tokenise([masked.text])
        left = set(dictionary.match_table(tokens, dictionary.score(tokens))["match"])
        seen |= left
        # An ordinary word needs one use that is no name. A doubtful one needs all its witnesses.
        settled |= {match for match in left if masked.uses.keys().isdisjoint(forms_in(match))}
        uses.append(masked.uses)
        typists.append(by_place[place]["typist"].iloc[0])
    shown = privacy.judge(tally_uses(uses, typists))
    # In another language, the user's dictionary is the only one at hand.
    is_shown = [
        match in seen and (match in shown or (language != "en" and same_words(match, entry)))
        for match, entry in zip(table["match"], table.pop("entry"), strict=True)
    ]
    kept, notes = table.loc[is_shown].reset_index(drop=True), []
    if hidden := table["match"].nunique() - kept["match"].nunique():
        text = (
            f"Counted but not shown: {counted(hidden, 'match', 'matches')} among the commonest, as possible "
            "names, words that too few people used, or words that you hid. To show a word of your study, "
            f"name it with {option('keep_words')}."
        )
        notes.append(Note("matches_hidden", text))
    return kept, notes


def _commonest(rows: Parts, dictionary: Dictionary) -> pd.DataFrame:
    added: list[pd.DataFrame] = []
    for part in rows.each(MATCHES):
        added = [pd.concat([*added, part]).groupby(["part", "entry", "match"], as_index=False).sum()]
    entries = [list(part.entries) for part in dictionary.parts]
    lines = [
        (category, match, entries[part][entry], n, n_words)
        for part, entry, match, n, n_words in added[0].itertuples(index=False)
        for category in dictionary.categories_of(part, entry)
    ]
    types = {"category": "str", "match": "str", "entry": "str", "n": int, "n_words": int}
    table = pd.DataFrame(lines, columns=list(types)).astype(types)
    table["share"] = table["n_words"] / table.groupby("category")["n_words"].transform("sum")
    table["order"] = pd.Index(dictionary.categories).get_indexer(table["category"])
    table = table.sort_values(["order", "n", "match"], ascending=[True, False, True])
    return table.drop(columns=["order", "n_words"]).groupby("category").head(MOST_MATCHES)
