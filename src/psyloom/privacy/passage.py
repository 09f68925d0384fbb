"""A text as a row of words, with what their spelling and neighbours say. It needs no parser."""

import re
from collections.abc import Callable, Collection
from itertools import pairwise
from typing import NamedTuple

from psyloom.privacy.placeholders import PLACEHOLDER
from psyloom.privacy.vocabulary import vocabulary, word_set

# The group is the word without its 's or 'll. A word such as don't has none, since it is never a name.
WORD = re.compile(
    rf"{PLACEHOLDER.pattern}|[^\W_]+'[tT]\b|((?:[oOdD]'(?=[^\W\d_]{{3}}))?[^\W_]+)(?:'(?i:s|ll|d|ve|re|m)\b)?"
)
DETERMINERS = word_set(
    "a an one the my your his our their its this these those some any no every each another more much"
)
TITLES = word_set("dr mr mrs ms mx miss prof professor")

_CONDITIONS = ("disease", "syndrome", "palsy", "lymphoma")
_INSTRUMENTS = ("inventory", "scale", "questionnaire", "test", "task")
_STORMS = ("hurricane", "storm", "typhoon", "cyclone")
_HAVING = word_set("have has had got my")
_SENTENCE_END = re.compile(r"[.!?:\n\"(]")
_TITLE_CASE = 0.7  # with more of its words capitalised than this, a text's capitals say nothing


class Word(NamedTuple):
    form: str  # in lower case, without its 's
    start: int = 0
    end: int = 0
    has_capital: bool = False
    is_upper: bool = False
    is_marked: bool = False  # by a capital that neither the sentence's start nor the writer's habit explains
    is_possessive: bool = False
    gap: str = "."  # what stands before it


NOTHING = Word("")


class Passage:
    """`is_word` knows further words, such as another language's."""

    def __init__(self, text: str, kept: Collection[str], is_word: Callable[[str], bool] | None) -> None:
        self.text, self.known, self._is_word = text, vocabulary(), is_word
        matches = list(WORD.finditer(text))
        letters = [match[0][0].isupper() for match in matches if match[0][0].isalpha() and match[0] != "I"]
        self.is_cased = sum(letters) <= _TITLE_CASE * len(letters) and len(letters) > 2
        self.words: list[Word] = []
        end = 0
        for match in matches:
            typed = match[1] or match[0]
            gap = text[end : match.start()] if self.words else "."
            is_upper = typed.isupper() and len(typed) > 1
            is_marked = typed[0].isupper() and self.is_cased and not _SENTENCE_END.search(gap)
            start, end, is_possessive = match.start(), match.end(), match[0][len(typed) :].lower() == "'s"
            self.words.append(
                Word(
                    typed.lower(),
                    start,
                    start + len(typed),
                    typed[0].isupper(),
                    is_upper,
                    is_marked,
                    is_possessive,
                    gap,
                )
            )
        self.suspects = [  # the other words are ordinary, and stand in an ordinary way
            place
            for place, word in enumerate(self.words)
            if word.form not in self.known.words
            or word.form in self.known.given
            or (word.has_capital and word.form not in self.known.grammar)
            or self.words[place - 1].form in TITLES
        ]
        self.kept = {place for phrase in kept for place in self._places_of(phrase)}

    def before(self, place: int, steps: int = 1) -> Word:
        """The word so many steps back, if only spaces lie between."""
        if place < steps or any(word.gap != " " for word in self.words[place - steps + 1 : place + 1]):
            return NOTHING
        return self.words[place - steps]

    def after(self, place: int) -> Word:
        is_next = place + 1 < len(self.words) and self.words[place + 1].gap == " "
        return self.words[place + 1] if is_next else NOTHING

    def is_word(self, form: str) -> bool:
        return self.known.has(form) or bool(self._is_word and self._is_word(form))

    def is_name(self, form: str) -> bool:
        return (form in self.known.names or form[1:2] == "'") and not self.is_word(form)

    def is_strange(self, form: str) -> bool:
        return form.isalpha() and not (self.is_word(form) or form in self.known.terms or self.is_name(form))

    def could_be_a_name(self, form: str) -> bool:
        return form in self.known.listed or self.is_name(form) or self.is_strange(form)

    def is_in_a_phrase(self, place: int) -> bool:
        """Of the dictionary, such as San Francisco or Addison's disease."""
        for first, last in (
            (place - 1, place),
            (place, place + 1),
            (place - 2, place),
            (place - 1, place + 1),
        ):
            if first >= 0 and last < len(self.words):
                span = self.text[self.words[first].start : self.words[last].end]
                if span.lower() in self.known.phrases:
                    return True
        return False

    def is_branded(self, place: int) -> bool:
        """Whether it is spelt as no name is: CAMHS, ChatGPT."""
        word = self.words[place]
        typed = self.text[word.start : word.end]
        if word.is_upper:
            return self.is_strange(word.form) and (len(typed) < 5 or sum(map(typed.count, "AEIOUY")) < 2)
        return bool(re.match(r"(?!Ma?c).{2,}[a-z][A-Z]", typed))

    def names_a_thing(self, place: int) -> bool:
        """As in Ehlers-Danlos syndrome, Hurricane Katrina and "I have Cushing's", but not Sarah's disease."""
        first, following = self.words[place], self.after(place)
        if self.before(place).form in _STORMS:
            return True
        if first.is_possessive and (first.form in self.known.eponyms or self.is_strange(first.form)):
            is_had = self.before(place).form in _HAVING or self.before(place, 2).form == "diagnosed"
            stands_alone = following is NOTHING or following.form in self.known.grammar
            if (is_had and stands_alone) or (
                first.form in self.known.eponyms and following.form in self.known.finite_verbs
            ):
                return True
        for word, following in pairwise(self.words[place : place + 4]):
            if following.gap not in (" ", "-") or (word.is_possessive and self.is_name(word.form)):
                return False
            if following.form in _CONDITIONS or (following.form in _INSTRUMENTS and following.has_capital):
                return True
            if self.is_word(following.form) and not following.has_capital:
                return False
        return False

    def _places_of(self, phrase: str) -> list[int]:
        forms = forms_in(phrase)
        starts = (place for place, word in enumerate(self.words) if [word.form] == forms[:1])
        found = (at for at in starts if [word.form for word in self.words[at : at + len(forms)]] == forms)
        return [place for start in found for place in range(start, start + len(forms))]


def forms_in(text: str) -> list[str]:
    """In lower case, without placeholders, and without the words that end in n't."""
    return [form for form in WORD.findall(text.lower()) if form]
