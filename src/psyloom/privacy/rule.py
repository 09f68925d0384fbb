"""The rule, in two steps.

`Privacy.mask` takes out of one text whatever it uses as a name or a contact detail. `Privacy.judge` then
looks at the whole study, and shows what is left if it is in the dictionary or three people typed it.
"""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psyloom.doors import option
from psyloom.notes import Note
from psyloom.privacy.contacts import hide_contacts
from psyloom.privacy.lexicon import WORDS, Kind, Lexicon
from psyloom.privacy.names import names_in
from psyloom.privacy.other_languages import NameFinder
from psyloom.privacy.passage import TITLES, WORD, Passage, forms_in
from psyloom.privacy.placeholders import ADDRESS, HIDDEN, NAME, PLACEHOLDER
from psyloom.privacy.streets import KINDS_OF_STREET, streets_in
from psyloom.privacy.tally import uses_in
from psyloom.privacy.vocabulary import vocabulary
from psyloom.prose import counted

FEWEST_PEOPLE = 3

Words = str | Sequence[str]

_APOSTROPHES = str.maketrans("’‘ʼ", "'''")
_SEVERAL_NAMES = re.compile(rf"{NAME}(?:(?:[ -]|\. ){NAME})+")
_CUES = TITLES | KINDS_OF_STREET
_MOST_DIGITS = 3  # a longer number may be a year, a postcode or a part of a phone number


class Masked(NamedTuple):
    text: str  # with placeholders
    uses: dict[str, int]  # for `tally_uses`


@dataclass(frozen=True)
class Privacy:
    """The user's choices.

    `is_word` knows further words beside the English ones, for lists. With a `lexicon`, texts are read as its
    language and not as English.
    """

    keep: tuple[str, ...] = ()
    hide: tuple[str, ...] = field(default=(), repr=False)
    quotes: bool = False
    is_word: Callable[[str], bool] | None = field(default=None, repr=False)
    lexicon: Lexicon | None = field(default=None, repr=False)

    @classmethod
    def of(cls, keep_words: Words = (), hide_words: Words = (), quotes: bool = False) -> "Privacy":
        """Each entry may list several words or phrases, with commas. Hiding goes before keeping."""
        hide = _entries(hide_words)
        return cls(tuple(entry for entry in _entries(keep_words) if entry not in hide), hide, quotes)

    @property
    def settings(self) -> dict[str, Any]:
        """For results.json, which must not give the hidden words away."""
        return {"keep_words": list(self.keep), "n_hide_words": len(self.hide), "quotes": self.quotes}

    @property
    def origin(self) -> dict[str, Any]:
        """By keyword, for telling whether unfinished parts were made with the same choices."""
        hidden = hashlib.sha256(repr(self.hide).encode()).hexdigest()
        return {"keep_words": self.keep, "hide_words": hidden, "quotes": self.quotes}

    def mask(self, text: str, *, is_list: bool = False) -> Masked:
        """A text with nothing to hide comes back as it was. `is_list` is for words that only spaces part."""
        plain = text if text.isascii() else text.translate(_APOSTROPHES)
        masked, uses = self.mask_names(self.mask_contacts(plain), is_list=is_list)
        return Masked(text if masked == plain else masked, uses)

    def mask_contacts(self, text: str) -> str:
        """The first half of `mask`."""
        return hide_contacts(text, self.keep, language=self.lexicon.code if self.lexicon else "en")

    def mask_names(self, text: str, *, is_list: bool = False) -> Masked:
        """The second half of `mask`, for a caller that has markup to remove in between."""
        text = self.hide_chosen(text)
        if self.lexicon:
            finder = NameFinder(passage := self.passage(text), self.lexicon)
            names = finder.names()
            return Masked(_replaced(passage, names, ()), finder.uses(names))
        if not _needs_a_look(text):
            return Masked(text, {})
        passage = self.passage(text)
        names = names_in(passage, is_list=is_list)
        return Masked(_replaced(passage, names, streets_in(passage)), uses_in(passage, names))

    def hidden_pieces(self, text: str, *, is_list: bool = False) -> set[str]:
        """The `pieces_of` a text of which `mask` takes out at least one use."""
        masked = self.mask(text, is_list=is_list).text
        return set() if masked is text else set(pieces_of(text) - pieces_of(PLACEHOLDER.sub(" ", masked)))

    def judge(self, tally: pd.DataFrame | None = None) -> "Shown":
        """`tally` is from `tally_uses`. Without one, only the dictionary counts."""
        if tally is None or tally.empty:
            return Shown(self)
        votes = tally.assign(as_a_word=tally["as_a_word"] & ~tally["as_a_name"]).groupby("word")
        people, as_a_word, as_a_name = votes.size(), votes["as_a_word"].sum(), votes["as_a_name"].sum()
        is_term, is_listed, is_given = np.array([self._known_as(word) for word in people.index]).T
        # A string that nobody knows is taken for a name, until enough people have used it as a word.
        is_word = (as_a_word > as_a_name) & (6 * as_a_word >= people)
        is_word = is_word.mask(is_term, 2 * as_a_name < people).mask(is_listed, as_a_word > 0)
        # Where Grace is mostly a person, the uses that tell nothing are hers too.
        is_word = is_word.mask(is_given, (as_a_name <= as_a_word) | (3 * as_a_name < people))
        is_common = (people >= FEWEST_PEOPLE) | is_listed | is_given
        is_left = (as_a_name < people) & ~is_listed & ~is_given & ~people.index.isin(self.kept_forms)
        return Shown(
            self,
            words=frozenset(people.index[is_word & (is_common | self.quotes)]),
            typed=frozenset(people.index),
            names=frozenset(people.index[is_given & ~is_word]),
            n_rare=int((is_left & ~is_common & ~(is_word & self.quotes)).sum()),
            n_doubtful=int((is_left & is_common & ~is_word).sum()),
        )

    def _known_as(self, word: str) -> tuple[bool, bool, bool]:
        """Whether it is a term that no dictionary has, a name, and a word that is often a name."""
        if self.lexicon:
            return False, self.lexicon.kind(word) is Kind.NAME, self.lexicon.kind(word) is Kind.OFTEN_A_NAME
        known = vocabulary()
        return word in known.terms, word in known.names, word in known.given

    def passage(self, text: str) -> Passage:
        return Passage(text, self.keep, self.is_word)

    def hide_chosen(self, text: str) -> str:
        return self._chosen.sub(HIDDEN, text) if self.hide else text

    def hides(self, text: str) -> bool:
        """Whether the user chose to hide any part of it."""
        return self.hide_chosen(text) != text

    def keeps(self, text: str) -> bool:
        """Whether the user chose to show it whole."""
        return " ".join(text.lower().split()) in self.keep

    @cached_property
    def kept_forms(self) -> frozenset[str]:
        return frozenset(form for entry in self.keep for form in forms_in(entry))

    @cached_property
    def _chosen(self) -> re.Pattern[str]:
        phrases = (
            r"[\W_]+".join(map(re.escape, entry.split())) for entry in sorted(self.hide, key=len)[::-1]
        )
        return re.compile(rf"(?<![^\W_]|<)(?:{'|'.join(phrases)})(?:e?s)?(?![^\W_])", re.IGNORECASE)


DEFAULT_PRIVACY = Privacy()


@dataclass(frozen=True, repr=False)
class Shown:
    """The verdict on a study's words. It is for what comes from texts that `mask` has seen."""

    privacy: Privacy
    words: frozenset[str] = frozenset()  # beyond the dictionary
    names: frozenset[str] = frozenset()  # in the dictionary, but mostly people in this study
    typed: frozenset[str] = frozenset()  # all that were judged
    n_rare: int = 0
    n_doubtful: int = 0  # common enough, but used only where a name could stand

    def __contains__(self, text: str) -> bool:
        """Whether each of its words may be shown."""
        return all(map(self._shows, forms_in(text))) and not self.privacy.hides(text)

    def withholds(self, word: str) -> bool:
        """Whether the study has this word, or the user hides it, and it may not be shown."""
        return word not in self and (not self.typed.isdisjoint(forms_in(word)) or self.privacy.hides(word))

    def shows_word(self, lemma: str, form: str) -> bool:
        """A parser may cut a word otherwise, or make up a lemma, so either is enough."""
        return not self.privacy.hides(lemma) and (form in self or (lemma in self and lemma not in self.words))

    def shows_whole(self, text: str, people: int) -> bool:
        """For a response or a label, which is shown as one piece. `people` typed it so."""
        forms, known = forms_in(text), vocabulary()
        if self.privacy.keeps(text) or people >= FEWEST_PEOPLE or self.privacy.quotes:
            return text in self
        words = [
            form for form in forms if len(form) > 1 and not (form.isdecimal() and len(form) <= _MOST_DIGITS)
        ]
        could_be_a_name = len(words) > 1 and known.listed.issuperset(words)
        is_entry = (len(words) <= 2 and len(forms) <= 3 and not could_be_a_name) or " ".join(
            forms
        ) in known.phrases
        return is_entry and not any(map(str.isdecimal, words)) and text in self

    def quote(self, text: str) -> str:
        """A masked text, without the words that the whole study shows may be names."""

        def replace(match: re.Match[str]) -> str:
            return (
                match[0]
                if not match[1] or self._shows(match[1].lower())
                else NAME + match[0][len(match[1]) :]
            )

        return _SEVERAL_NAMES.sub(NAME, WORD.sub(replace, text))

    @property
    def notes(self) -> list[Note]:
        notes = []
        if self.n_rare:
            text = (
                f"Not shown: {counted(self.n_rare, 'word')} that no dictionary has and fewer than "
                f"{FEWEST_PEOPLE} people typed."
            )
            notes.append(Note("rare_words_hidden", text))
        if self.n_doubtful:
            text = (
                f"Not shown: {counted(self.n_doubtful, 'word')} that {FEWEST_PEOPLE} or more people "
                "typed, but as one would type a name. If you miss a word of your study, name it with "
                f"{option('keep_words')}."
            )
            notes.append(Note("possible_names_hidden", text))
        return notes

    def _shows(self, form: str) -> bool:
        privacy = self.privacy
        is_entry = privacy.lexicon.kind(form) in WORDS if privacy.lexicon else vocabulary().has(form)
        return (
            (is_entry and form not in self.names)
            or form in self.words
            or form in privacy.kept_forms
            or form.isdecimal()
            or bool(privacy.is_word and privacy.is_word(form))
        )


def pieces_of(text: str) -> Counter[str]:
    """Its runs of letters and of digits, in lower case."""
    return Counter(re.findall(r"[^\W\d_]+|\d+", text.lower()))


def token_of(text: str) -> str:
    """Finds a hidden text again when it is given, without spelling it."""
    return hashlib.sha256(text.casefold().encode(errors="replace")).hexdigest()[:6]


def _entries(given: Words) -> tuple[str, ...]:
    entries = [given] if isinstance(given, str) else given
    parts = (part for entry in entries for part in re.split(r"[,;\n]", entry.translate(_APOSTROPHES).lower()))
    return tuple(sorted({" ".join(part.split()) for part in parts if any(map(str.isalnum, part))}))


def _needs_a_look(text: str) -> bool:
    """Most texts have only words that are never part of a name."""
    known, typed = vocabulary(), set(WORD.findall(text))
    forms = {word.lower() for word in typed if word and not word.isdecimal()}
    return not (
        known.words.issuperset(forms)
        and known.given.isdisjoint(forms)
        and _CUES.isdisjoint(forms)
        and known.listed.isdisjoint(word.lower() for word in typed if word[:1].isupper())
    )


def _replaced(passage: Passage, names: set[int], streets: Iterable[range]) -> str:
    words = passage.words
    spans = {place: (words[place].start, words[place].end, NAME) for place in names}
    for street in streets:
        starts = [spans.pop(place)[0] for place in street if place in spans]
        spans[street[-1]] = (
            min(words[street[0]].start, *starts, len(passage.text)),
            words[street[-1]].end,
            ADDRESS,
        )
    pieces, done = [], 0
    for start, end, placeholder in sorted(spans.values()):
        pieces += [passage.text[done:start], placeholder]
        done = end
    return _SEVERAL_NAMES.sub(NAME, "".join([*pieces, passage.text[done:]]))
