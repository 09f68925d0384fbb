"""Find people's names in a language other than English, by its lexicon, its capitals and a few cues."""

from itertools import takewhile

from psyloom.privacy.lexicon import WORDS, Kind, Lexicon, cues_of
from psyloom.privacy.passage import NOTHING, Passage
from psyloom.privacy.tally import Use
from psyloom.privacy.vocabulary import vocabulary

_LONGEST_NAME = 5  # words


class NameFinder:
    def __init__(self, passage: Passage, lexicon: Lexicon) -> None:
        self._passage, self._words, self._cues = passage, passage.words, cues_of(lexicon.code)
        self._kinds = [lexicon.kind(word.form) for word in passage.words]
        self._titles = self._cues.titles | self._cues.short_titles
        self._capitals_tell = not lexicon.capitalises_nouns

    def names(self) -> set[int]:
        """The places of the words that are names."""
        words, kinds = self._words, self._kinds
        found = {place for place in range(len(words)) if self._is_name(place)}
        # Once Rosa has been a person, she stays one.
        forms = {words[place].form for place in found if kinds[place] is not Kind.WORD}
        found |= {place for place, word in enumerate(words) if word.form in forms and self._is_bare(place)}
        for place in sorted(found):
            found |= self._rest_of_the_name(place)
        return {place for place in found - self._passage.kept if not self._names_a_thing(place)}

    def uses(self, names: set[int]) -> dict[str, int]:
        """For `tally_uses`."""
        uses: dict[str, int] = {}
        for place, (word, kind) in enumerate(zip(self._words, self._kinds, strict=True)):
            if kind not in (Kind.WORD, Kind.SELDOM_A_NAME) and word.form.isalnum():
                use = Use.AS_A_NAME if place in names else self._use(place)
                uses[word.form] = uses.get(word.form, 0) | use
        return uses

    def _use(self, place: int) -> Use:
        word = self._words[place]
        # Whoever uses capitals would have given a name one.
        is_small = not word.has_capital and not self._passage.text.islower()
        is_word = is_small or self._is_determined(place) or self._kinds[place] is Kind.NAME
        return Use.AS_A_WORD if is_word or self._passage.is_branded(place) else Use.BARE

    def _is_name(self, place: int) -> bool:
        word, kind = self._words[place], self._kinds[place]
        if kind is Kind.NAME or self._follows_a_title(place):
            return True
        if kind is Kind.WORD or not word.form.isalpha() or self._passage.is_branded(place):
            return False
        if self._is_introduced(place):
            return word.is_marked or (kind is not Kind.SELDOM_A_NAME and self._passage.text.islower())
        if not self._is_bare(place):
            return False
        if kind is not Kind.UNKNOWN and self._acts_as_a_person(place):
            return True
        if not word.has_capital:
            return False
        if word.is_marked and not word.is_upper and self._capitals_tell:
            return True
        if kind is Kind.UNKNOWN:  # otherwise its uses in the whole study decide: it may be a drug
            return word.form in vocabulary().names
        return kind is Kind.OFTEN_A_NAME and self._passage.is_cased and not word.is_upper

    def _acts_as_a_person(self, place: int) -> bool:
        """As in "con rosa" and "Dolores me dijo", where no capital tells."""
        passage, word = self._passage, self._words[place]
        if self._kinds[place] is Kind.OFTEN_A_NAME and passage.before(place).form in self._cues.company:
            return True
        later = takewhile(lambda other: other.gap == " ", self._words[place + 1 : place + 4])
        saying = self._cues.saying
        verbs = (one.form for one in later if len(one.form) > 2 or one.form in saying)  # after any pronouns
        return word.gap != " " and next(verbs, "") in saying

    def _follows_a_title(self, place: int) -> bool:
        word, title = self._words[place], self._words[place - 1]
        if not place or title.form not in self._titles or word.form in self._titles:
            return False
        if word.gap != " " and not (title.form in self._cues.short_titles and word.gap in (". ", ".")):
            return False
        if self._kinds[place] is not Kind.WORD:
            return word.has_capital or (self._passage.text.islower() and word.form.isalpha())
        # In German, "meine Frau Angst hat" names nobody.
        is_a_noun = not self._capitals_tell and self._is_determined(place - 1)
        return word.has_capital and self._passage.is_cased and not is_a_noun

    def _is_introduced(self, place: int) -> bool:
        lead, word = self._words[place - 1], self._words[place]
        if not place or not (word.gap == " " or (word.gap == ", " and self._capitals_tell)):
            return False
        if not self._capitals_tell and self._kinds[place] is Kind.SELDOM_A_NAME:  # "gibt meinem Sohn Kraft"
            return False
        return lead.form in self._cues.roles or lead.form in self._cues.naming

    def _is_determined(self, place: int) -> bool:
        """By an article, which in German may stand before an adjective."""
        lead, word = self._words[place - 1] if place else NOTHING, self._words[place]
        if word.gap in (" ", "'") and (lead.form in self._cues.determiners or lead.form.isdecimal()):
            return True
        is_described = not self._capitals_tell and not lead.has_capital and word.has_capital
        return is_described and self._passage.before(place, 2).form in self._cues.determiners

    def _is_bare(self, place: int) -> bool:
        has_the_case = self._words[place].has_capital or self._passage.text.islower()
        return has_the_case and not self._is_determined(place)

    def _rest_of_the_name(self, place: int) -> set[int]:
        """Initials, and the words on either side that nothing else explains."""
        words, found, waiting = self._words, set[int](), set[int]()
        for at in range(place + 1, min(place + _LONGEST_NAME, len(words))):
            word = words[at]
            if word.gap not in (" ", "-") and not (word.gap == ". " and len(words[at - 1].form) == 1):
                break
            is_initial = len(word.form) == 1 and word.has_capital and self._passage.is_cased
            if is_initial or self._belongs(at, place):
                found |= {at, *waiting}
            elif word.form in self._cues.particles:
                waiting.add(at)
            else:
                break
        is_joined = place and words[place].gap in (" ", "-")
        if is_joined and self._kinds[place - 1] is not Kind.WORD and self._belongs(place - 1, place):
            found.add(place - 1)
        return found

    def _belongs(self, place: int, place_of_the_name: int) -> bool:
        word, kind = self._words[place], self._kinds[place]
        if not word.form.replace("'", "").isalpha() or word.form in self._titles | self._cues.roles:
            return False
        if word.has_capital != self._words[place_of_the_name].has_capital:
            return False
        if word.has_capital and not word.is_upper:
            return kind is not Kind.WORD or (word.is_marked and self._capitals_tell)
        return kind not in WORDS or kind is Kind.OFTEN_A_NAME

    def _names_a_thing(self, place: int) -> bool:
        """As in "Morbus Crohn", "síndrome de Asperger" and "Asperger-Syndrom"."""
        lead, cues = self._passage.before(place), self._cues
        if lead.form in cues.particles:
            is_known = vocabulary().has(form := self._words[place].form) or form in vocabulary().eponyms
            return self._passage.before(place, 2).form in cues.eponymous and (
                is_known or self._kinds[place] is Kind.UNKNOWN
            )
        following = self._words[place + 1] if place + 1 < len(self._words) else NOTHING
        return lead.form == "morbus" or (following.gap == "-" and following.form in cues.eponymous)
