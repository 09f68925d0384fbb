"""Turn one response, as it was written, into the word that was meant."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from psyloom.fluency.cleaning.categories import Category, is_kind_of, key_of
from psyloom.fluency.cleaning.dictionary import Dictionary, sound_of

FILLER, SECOND_NAME = "filler", "second name"

_FILLERS = frozenset(
    {"x", "xx", "xxx", "na", "none", "um", "umm", "uh", "uhm", "er", "erm", "hm", "hmm", "ehm", "idk", "boh"}
    | {"dontknow", "idontknow", "noresponse", "noanswer", "nonso", "blank", "empty", "etc"}
)
_CLEARLY_COMMONER = 3


class Reading(NamedTuple):
    word: str
    is_member: bool
    change: str = ""
    head: str = ""  # the member whose subcategories it has, if it is not one itself


class Speller:
    """`counts` says how often each entry was written. They decide between corrections that are as near."""

    def __init__(self, category: Category, dictionary: Dictionary, counts: Mapping[str, int]) -> None:
        self.category, self.dictionary = category, dictionary
        self._said: Counter[str] = Counter()
        for entry, count in counts.items():
            self._said[self._member_key(key_of(entry)) or key_of(entry)] += count
        if category.members:
            attested = {key for key in self._said if key in category.members}
            usual = category.core if category.has_written_list else ()
            self._likely = sorted({*usual, *attested})
        else:
            self._likely = sorted(key for key, count in self._said.items() if count > 1 and key in dictionary)
        self._likely_sounds = [sound_of(key) for key in self._likely]
        self._all_members = sorted({*category.members, *category.second_names})

    def as_given(self, word: str) -> Reading:
        """With no repair. A compound still has its head's subcategories."""
        key, tokens = key_of(word), word.lower().split()
        if key in self.category.members:
            return Reading(self.category.members[key], True)
        compound = None if len(tokens) < 2 or self._noun(key) else self._compound(tokens)
        return Reading(" ".join(tokens), bool(compound), head=compound.head if compound else "")

    def _member_key(self, key: str) -> str | None:
        category = self.category
        is_known = key in category.members or key in category.second_names
        if category.has_written_list and key in category.core:
            return key
        singulars = self.dictionary.singulars(key)
        known = (one for one in singulars if one in category.members or one in category.second_names)
        return next(known, key if is_known else None)

    def known(self, text: str) -> Reading | None:
        key, category = key_of(text), self.category
        if (found := self._member_key(key)) is None:
            return None
        first = category.second_names.get(found, found)
        change = SECOND_NAME if first != found else "plural" if found != key else ""
        return Reading(category.members[first], True, change)

    def phrase(self, tokens: list[str]) -> Reading:
        text = " ".join(tokens)
        key = key_of(text)
        if found := self.known(text):
            return found._replace(change=found.change or "extra words")
        if len(tokens) > 1 and self.dictionary.language == "it":  # both words are plural: orsi polari
            for head in self.dictionary.singulars(tokens[0]):
                if found := self.known(head + "".join(tokens[1:])):
                    return found._replace(change="plural")
        if noun := self._noun(key):  # a teddy bear is no bear
            return noun
        is_real = all(token in self.dictionary for token in tokens)
        compound = self._compound(tokens) if len(tokens) > 1 or not is_real else None
        slip = None if is_real else self._corrected(key, most_edits=1)
        if slip and compound and self._is_other_kind(compound, slip):
            return compound
        if found := slip or self._without_class(compound.word.split() if compound else tokens) or compound:
            return found
        found = None if is_real else self._mended(tokens) or self._corrected(key) or self._two_words(text)
        if found and len(tokens) > len(found.word.split()) and not self.category.has_written_list:
            found = None  # lo mein is no lemon
        return found or Reading(text, False)

    def _is_other_kind(self, compound: Reading, slip: Reading) -> bool:
        """A blobfish is no blowfish, though a doormouse is a dormouse."""
        sounds = map(sound_of, self._names_of(slip))
        return self.category.has_written_list and sound_of(key_of(compound.word)) not in sounds

    def _names_of(self, reading: Reading) -> list[str]:
        first = key_of(reading.word)
        return [first, *(key for key, one in self.category.second_names.items() if one == first)]

    def _without_class(self, tokens: list[str]) -> Reading | None:
        """A labrador dog is a labrador."""
        name, wider = self.known(" ".join(tokens[:-1])), self.known(tokens[-1])
        if name and wider and is_kind_of(self.category, name.word, wider.word):
            return name._replace(change=SECOND_NAME)
        return None

    def _mended(self, tokens: list[str]) -> Reading | None:
        """With the slip in the first of two members: a "labradoor dog" is no labradoodle."""
        first = self._corrected(key_of(tokens[0])) if len(tokens) == 2 and self.known(tokens[1]) else None
        if first is None or not first.is_member or self._is_real(tokens[0]):
            return None
        mended = [*first.word.split(), tokens[1]]
        found = self.known(" ".join(mended)) or self._without_class(mended)
        return found and found._replace(change="typo")

    def _two_words(self, word: str) -> Reading | None:
        """With no members to go by, kitchentowel still needs its space to have a vector."""
        if self.category.members:
            return None
        splits = [(word[:at], word[at:]) for at in range(4, min(len(word) - 3, 20))]
        real = [split for split in splits if all(part in self.dictionary for part in split)]
        return Reading(" ".join(real[0]), False) if len(real) == 1 else None

    def _noun(self, key: str) -> Reading | None:
        """A real word outside the category, in the singular."""
        own = self.dictionary.spelling(key)
        for singular in self.dictionary.singulars(key):
            spelled = self.dictionary.spelling(singular)
            if spelled and (self._said[singular] if own else len(singular) > 2):
                return Reading(spelled, False, "plural")
        return Reading(own, False) if own else None

    def _compound(self, tokens: list[str]) -> Reading | None:
        """A member with a real word that narrows it: chocolate lab, redpepper."""
        if self.category.is_closed or not self.category.members:
            return None
        if len(tokens) == 1:
            word = tokens[0]
            splits = [[word[:at], word[at:]] for at in range(3, len(word) - 2) if len(word) < 30]
            found = (self._compound(split) for split in splits if self._is_real(split[0]))
            return next(filter(None, found), None)
        head_first = self.dictionary.language != "en"
        head, rest = (tokens[0], tokens[1:]) if head_first else (tokens[-1], tokens[:-1])
        member = self._member_key(key_of(head))
        is_narrowed = all(map(self._is_real, rest)) and len(rest) < 4
        is_narrowed &= rest[-1] not in self.dictionary.function_words
        is_narrowed &= head_first or rest[0] not in self.dictionary.function_words
        if member is None or not is_narrowed:
            return None
        first = self.category.second_names.get(member, member)
        is_usual = first in self.category.core or all(map(self.known, rest))  # rhesus macaque
        if self.category.has_written_list and not is_usual:
            return None
        name = self.category.members[member]
        rest = [self.dictionary.spelling(token) or token for token in rest]
        change = "plural" if member != key_of(head) else ""
        return Reading(" ".join([name, *rest] if head_first else [*rest, name]), True, change, first)

    def _is_real(self, word: str) -> bool:
        return word in self.dictionary or self.dictionary.spelling(word) is not None

    def _corrected(self, key: str, most_edits: int = 3) -> Reading | None:
        """The one member that a non-word is a slip for. In doubt, none."""
        if len(key) < 3 or len(key) > 40 or (not self.category.members and len(key) < 5):
            return None
        allowed = min(
            1 if len(key) < 6 or not self.category.members else 2 if len(key) < 11 else 3, most_edits
        )
        costs: dict[str, float] = {}
        for form in [key, *self.dictionary.singulars(key)[:1]]:
            sound = sound_of(form)
            near = process.extract(
                form, self._likely, scorer=OSA.distance, score_cutoff=allowed + 1, limit=None
            )
            for target, edits, place in near:
                sounds_alike = self._likely_sounds[place] == sound and len(form) > 3
                is_near = edits <= allowed and (edits <= 1 or target[0] == form[0])
                if is_near or (sounds_alike and most_edits > 1 and self.category.members):
                    costs[target] = min(edits - 0.5 * sounds_alike, costs.get(target, 9))
        # A rare member that nobody wrote needs a closer match.
        is_own_word = self.category.has_written_list and self.dictionary.is_attested(key)
        if not costs and len(key) > 5 and not is_own_word:
            cutoff = max(allowed - 1, 1)
            rare = process.extract(
                key, self._all_members, scorer=OSA.distance, score_cutoff=cutoff, limit=None
            )
            costs = {target: edits for target, edits, _ in rare if target[0] == key[0]}
        if not costs or self.dictionary.has_everyday_word_within(key, int(min(costs.values()) - 0.25)):
            return None
        weight = {target: (self._said[target] + 0.5) / 30**cost for target, cost in costs.items()}
        best, *others = sorted(weight, key=lambda target: (-weight[target], target))
        found = self.known(best) or self._noun(best) or Reading(best, False)
        rivals = (
            other for other in others if (self.known(other) or Reading(other, False)).word != found.word
        )
        if any(weight[rival] * _CLEARLY_COMMONER > weight[best] for rival in rivals):
            return None
        is_usual = any(_is_a_usual_slip(key, name) for name in (best, *self._names_of(found)))
        # WordNet alone lacks many members, so there the letters must be the same: mochi is no mocha.
        is_usual &= self.category.has_written_list or set(key.removesuffix("s")) == set(best)
        if self.dictionary.is_attested(key) and not is_usual:
            return None
        return found._replace(change="typo")


def _is_a_usual_slip(form: str, target: str) -> bool:
    """What else many people write is a rare word of its own: a bichon is no bison."""
    form, target = form.removesuffix("s"), target.removesuffix("s")
    is_one_edit = form[0] == target[0] and OSA.distance(form, target) <= 1
    return is_one_edit or sound_of(form) == sound_of(target) or sorted(form) == sorted(target)


def is_filler(entry: str) -> bool:
    key = key_of(entry)
    return not key or key.isdecimal() or key in _FILLERS
