"""How many responses one entry holds. Where the file parts its responses, an entry is one if it can be."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

from psyloom.fluency.cleaning.categories import is_kind_of, key_of
from psyloom.fluency.cleaning.spelling import Reading, Speller, is_filler
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.readers.cells import folded

SPLIT, KEPT_WHOLE = "split", "kept whole"

_ASIDE = re.compile(r"\((.*?)(?:\)|$)|\[(.*?)\]|(?<=\S)\s+[x×]\d$")
_JOINED = re.compile(r"\s*[&+]\s*")
_LONGEST_NAME = 4  # words


def tokens_of(entry: str) -> list[str]:
    """Its words in lower case, without numbers and what stands in brackets."""
    tokens = folded(_ASIDE.sub(" ", entry)).split() or folded(entry).split()
    written = re.findall(r"[^\W_]+", re.sub(r"['’]", "", entry.lower()))
    accented = {folded(token): token for token in written}
    return [accented.get(token, token) for token in tokens if not token.isdecimal()] or written


class Splitter:
    """`lists` hold the file's entries. They show whether its people say "whale shark" or "whale, shark"."""

    def __init__(self, speller: Speller, lists: Iterable[Iterable[str]]) -> None:
        self._speller, self._category, self._lists = speller, speller.category, lists
        self._function_words = speller.dictionary.function_words

    def read(self, entry: str, *, is_spaced: bool = False) -> list[Reading]:
        """No reading for a filler. `is_spaced` says that only spaces part the responses of this list."""
        if is_filler(entry):
            return []
        if found := self._speller.known(entry) or self._narrowed_by_aside(entry):
            return [found]
        tokens = tokens_of(entry)
        whole = self._speller.phrase(tokens)
        if len(tokens) == 1 or (whole.is_member and not whole.head and not is_spaced):
            return [whole]
        parts = self._segment(tokens)
        members = [part for part in parts if part.is_member]
        if len(parts) == 1 and members:
            return [parts[0]._replace(change=parts[0].change or ("" if whole.head else "extra words"))]
        if not self._category.members:
            is_list = len(parts) > (1 if is_spaced else 3)
        elif len(members) < max(2, len(parts) / 2):
            is_list = False
        else:
            # Dishes and brands are made of any words, as cream of mushroom soup is.
            is_list = is_spaced or (
                self._category.has_written_list and not self._may_be_a_name(entry, tokens, members)
            )
        if is_list:
            return [part._replace(change=SPLIT) for part in parts]
        return [whole._replace(change=whole.change or KEPT_WHOLE) if len(members) > 1 else whole]

    def _may_be_a_name(self, entry: str, tokens: list[str], members: list[Reading]) -> bool:
        """As elephant shrew and bull mastiff dog are, but not "cats dogs" or "hen and duck"."""
        narrower = [
            one for one, wider in pairwise(members) if is_kind_of(self._category, one.word, wider.word)
        ]
        is_plural = members[0].change == "plural" and self._category.language == "en"
        has_joint = any(
            self._speller.known(before) and joint in self._function_words
            for before, joint in pairwise(tokens[:-1])
        )
        return len(members) - len(narrower[:1]) < 3 and not (is_plural or has_joint or _JOINED.search(entry))

    def _narrowed_by_aside(self, entry: str) -> Reading | None:
        """Bear (polar) and bear (black) are two animals."""
        aside = " ".join(filter(None, found.groups())) if (found := _ASIDE.search(entry)) else ""
        words = folded(aside).split()
        if not words or not (head := self._speller.known(" ".join(tokens_of(entry)))):
            return None
        if (other := self._speller.known(aside)) and other.word != head.word:
            is_kind = is_kind_of(self._category, other.word, head.word)
            if is_kind or is_kind_of(self._category, head.word, other.word):
                return (other if is_kind else head)._replace(change="extra words")
        name = self._ordered(words, head.word.split())
        if self._speller.known(" ".join(name)) or all(map(self._narrows, words)):
            whole = self._speller.phrase(name)
            return whole._replace(change="extra words") if whole.is_member else None
        return None

    def _ordered(self, narrowing: list[str], head: list[str]) -> list[str]:
        return [*narrowing, *head] if self._category.language == "en" else [*head, *narrowing]

    def _segment(self, tokens: list[str]) -> list[Reading]:
        """Longest names first."""
        parts, at = [], 0
        while at < len(tokens):
            sizes = range(min(_LONGEST_NAME, len(tokens) - at), 1, -1)
            size = next((size for size in sizes if self._is_one_name(tokens[at : at + size])), 1)
            part = self._speller.phrase(tokens[at : at + size])
            if part.is_member or not (tokens[at] in self._function_words or is_filler(tokens[at])):
                parts.append(part)
            at += size
        return parts

    def _is_one_name(self, tokens: list[str]) -> bool:
        """Of words that follow each other in a row of responses."""
        text, category, known = " ".join(tokens), self._category, self._speller.known
        if not category.members:
            return " " in (self._speller.dictionary.spelling(key_of(text)) or "")
        if (whole := known(text)) is None:
            return self._is_narrowed(tokens) or self._is_misspelt_name(tokens)
        alone = [part.word for token in tokens if (part := known(token))]
        if len(alone) < len(tokens) or alone[0] == whole.word:  # guinea pig, koala bear
            return True
        if " " not in category.members.get(key_of(text), whole.word):  # "cat fish" is a cat and a fish
            return False
        if not category.has_written_list or not category.core.issuperset(map(key_of, alone)):
            return True
        if (as_one := self._uses[key_of(text),]) != (as_two := self._uses[tuple(map(key_of, tokens))]):
            return as_one > as_two
        # People name kin in a row, so a rare "tiger cat" is two. An obscure "kangaroo bear" is no koala.
        first, last = (category.scheme.get(key_of(word), frozenset()) for word in (alone[0], alone[-1]))
        meanings = wordnet().senses(text, "NOUN")
        is_usual = not meanings or any(wordnet().names(sense)[0].lower() == text for sense in meanings)
        return key_of(whole.word) in category.core or (is_usual and not first & last)

    def _is_misspelt_name(self, tokens: list[str]) -> bool:
        """As "polor bear" is."""
        speller = self._speller
        if len(tokens) > 2 or all(token in speller.dictionary for token in tokens):
            return False
        whole, alone = speller.phrase(tokens), [speller.phrase([token]) for token in tokens]
        is_name = whole.change == "typo" and whole.is_member and len(whole.word.split()) == 2
        return (
            is_name
            and not self._category.core.issuperset(key_of(part.word) for part in alone)
            and whole.word not in (one.word for one in alone)
        )

    def _is_narrowed(self, tokens: list[str]) -> bool:
        """As in "snow fox" and "giant elephant shrew", which no list has."""
        is_head_last = self._category.language == "en"
        word, rest = (tokens[0], tokens[1:]) if is_head_last else (tokens[-1], tokens[:-1])
        if not self._narrows(word):
            return False
        is_name = bool(self._speller.known(rest[0])) if len(rest) == 1 else self._is_one_name(rest)
        return is_name and self._speller.phrase(tokens).is_member

    def _narrows(self, word: str) -> bool:
        endings = "aeio" * (self._category.language == "it")  # rosso, rossa
        is_modifier = any(form in self._modifiers for form in (word, *(word[:-1] + end for end in endings)))
        member = self._speller.known(word)
        return is_modifier and not (member and key_of(member.word) in self._category.core)

    @cached_property
    def _modifiers(self) -> set[str]:
        """The words that narrow the names of members: snow, red, giant."""
        names = (folded(name).split() for name in self._category.members.values())
        is_head_last = self._category.language == "en"
        uses = Counter(word for name in names for word in (name[:-1] if is_head_last else name[1:]))
        return {word for word, count in uses.items() if count > is_head_last} - self._function_words

    @cached_property
    def _uses(self) -> Counter[tuple[str, ...]]:
        """Of each entry, and of each two in a row."""
        uses: Counter[tuple[str, ...]] = Counter()
        for entries in self._lists:
            keys = list(map(key_of, entries))
            uses.update([*zip(keys, strict=True), *pairwise(keys)])
        return uses
