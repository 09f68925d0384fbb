"""Find where a text uses words as a person's name.

A named-entity model would halve the speed of parsing, and it leans on capitals, which many people leave out.
"""

from psyloom.privacy.passage import DETERMINERS, NOTHING, TITLES, Passage, Word
from psyloom.privacy.vocabulary import word_set

_NAMING = word_set("named called name dear")
_PREPOSITIONS = word_set("with from about around without of")
_OBJECTS = DETERMINERS | word_set("me you him her it us them that up down out off")  # they follow a verb
_VERBS_TOO = word_set("will may hope drew rose")  # "my friend will"
_SUBJECTS = word_set("i we you they he she it")
_PLACING = word_set("in near across throughout outside")
_GOING = word_set("move moved moving go going went fly flew flying travel travelled traveled trip back")
_LEADS_TO_A_WORD = DETERMINERS | {"be", "being", "very", "quite", "too"}
_IDIOMS = word_set("in on by per as not will would can could should must")  # "on page", "can mark"
_LONGEST_NAME = 5  # words


def names_in(passage: Passage, *, is_list: bool = False) -> set[int]:
    """The places of the words that are names. In a list, neighbouring words say nothing of each other."""
    words, suspects = passage.words, passage.suspects
    found = {place for place in suspects if is_listed_name(passage, place)}
    if not is_list:
        found |= {place for place in suspects if _is_used_as_a_name(passage, place)}
        found |= {at for place in suspects if is_full_name(passage, place) for at in (place, place + 1)}
        # Once Mark has been a person, he stays one.
        forms = ({words[place].form for place in found} & passage.known.given) - _VERBS_TOO
        found |= {place for place in suspects if words[place].form in forms and is_bare(passage, place)}
        for place in sorted(found):
            found |= _rest_of_the_name(passage, place)
    return {place for place in found - passage.kept if not passage.names_a_thing(place)}


def is_full_name(passage: Passage, place: int) -> bool:
    """Whether this word and the next are a given and a family name."""
    known, first, second = passage.known, passage.words[place], passage.after(place)
    if not (passage.could_be_a_name(first.form) and passage.could_be_a_name(second.form)):
        return False
    if first.is_possessive or passage.is_in_a_phrase(place) or _is_a_verb(passage, place):
        return False
    is_given = passage.is_name(first.form) or first.form in known.given
    is_family = passage.is_name(second.form)
    if first.has_capital and second.has_capital and first.is_upper == second.is_upper:
        if is_given or is_family:
            return True
        if first.is_upper:
            return False
        return passage.is_strange(first.form) or (first.is_marked and second.form not in known.proper)
    is_uneven = first.has_capital and passage.is_cased  # "Sarah long ago"
    return (
        is_given and not is_uneven and is_bare(passage, place) and (is_family or second.form in known.family)
    )


def follows_a_title(passage: Passage, place: int) -> bool:
    word, title = passage.words[place], passage.words[place - 1]
    if not place or title.form not in TITLES or word.gap not in (" ", ". ", ".") or word.form in TITLES:
        return False
    is_a_noun = passage.before(place - 1).form in DETERMINERS or (title.is_upper and passage.is_cased)
    if is_a_noun or (title.form in ("miss", "ms", "professor") and not title.has_capital):
        return False
    if word.has_capital and passage.is_cased:
        return word.form not in passage.known.grammar
    return passage.could_be_a_name(word.form) and word.form not in _VERBS_TOO


def is_placed(passage: Passage, place: int) -> bool:
    lead = passage.before(place).form
    return lead in _PLACING or (lead in ("to", "from") and passage.before(place, 2).form in _GOING)


def is_listed_name(passage: Passage, place: int) -> bool:
    """Sarah is a name wherever she stands, unless she is plainly a place or a word."""
    known, word = passage.known, passage.words[place]
    if not passage.is_name(word.form):
        return False
    if word.form in known.places and is_placed(passage, place) and not word.is_possessive:
        return False
    if (
        word.form in known.also_words
        and not word.is_marked
        and passage.before(place).form in _LEADS_TO_A_WORD
    ):
        return False
    return not passage.is_in_a_phrase(place)


def _is_used_as_a_name(passage: Passage, place: int) -> bool:
    if follows_a_title(passage, place):
        return True
    known, word = passage.known, passage.words[place]
    is_given = word.form in known.given
    if passage.is_branded(place) or not passage.could_be_a_name(word.form) or passage.is_in_a_phrase(place):
        return False
    if _is_introduced(passage, place):
        return (is_given or word.is_marked or word.form not in known.words) and not _is_a_verb(passage, place)
    if not is_bare(passage, place) or passage.is_name(word.form):
        return False
    if passage.is_strange(word.form):  # otherwise its uses in the whole study decide: it may be a drug
        return word.is_possessive or passage.after(place).form in known.done_by_people
    if word.is_marked and word.form not in known.proper:
        if not word.is_upper:  # beside another capital, it may be part of a title: Burger King
            neighbours = (passage.before(place), passage.after(place))
            return is_given or not any(other.is_marked and other.form != "i" for other in neighbours)
        if is_given and word.form not in known.mostly_words:  # others are in capitals for emphasis
            return word.form not in _VERBS_TOO
    return is_given and not _is_a_verb(passage, place) and _acts_as_a_person(passage, place)


def _acts_as_a_person(passage: Passage, place: int) -> bool:
    """For a given name that is also a word, where no capital tells."""
    known, word = passage.known, passage.words[place]
    lead, following = passage.before(place), passage.after(place)
    if following.form in known.done_by_people or lead.form in known.done_to_people:
        return True
    if word.form in known.proper:
        return word.is_marked and word.form in known.places and not is_placed(passage, place)
    is_signed = word.has_capital and word.gap.rstrip().endswith(tuple("-–—~"))
    if word.is_possessive or is_signed or _is_joined_to_a_person(passage, place):
        return True
    if word.form in known.mostly_words:
        return word.has_capital and passage.is_cased and _takes_a_role(passage, place)
    # As a word, "mark" would need an article.
    ends_here = following is NOTHING or (following.form in known.grammar and following.form not in _OBJECTS)
    is_in_a_sentence = lead is not NOTHING or following is not NOTHING or _takes_a_role(passage, place)
    return following.form in known.finite_verbs or (
        ends_here and is_in_a_sentence and lead.form not in _IDIOMS and not _is_described(passage, place, 3)
    )


def _is_joined_to_a_person(passage: Passage, place: int) -> bool:
    """As in "Hope and I" and "me and Hope"."""
    after = (passage.after(place).form, passage.after(place + 1).form)
    before = (passage.before(place, 2).form, passage.before(place).form)
    return before == ("me", "and") or (after == ("and", "i") and passage.before(place) is NOTHING)


def _takes_a_role(passage: Passage, place: int) -> bool:
    """As in "Hope, my manager,"."""
    later = passage.words[place + 1 : place + 3]
    return (
        len(later) == 2
        and later[0].gap == ", "
        and later[0].form == "my"
        and later[1].form in passage.known.roles
    )


def _is_a_verb(passage: Passage, place: int) -> bool:
    """Whether "will" and its like are verbs here. No verb follows a preposition, or comes before another."""
    word, following = passage.words[place], passage.after(place)
    is_alone = following.form == "and" or (following is NOTHING and passage.before(place) is NOTHING)
    if word.form not in _VERBS_TOO or word.is_marked or word.is_possessive or is_alone:
        return False
    finite = passage.known.finite_verbs
    if following.form in finite or passage.is_name(following.form):
        return False
    if following.form not in passage.known.family:
        return True
    stands_as_a_noun = passage.before(place).form in _PREPOSITIONS or passage.after(place + 1).form in finite
    is_a_verb_next = any(following.form + ending in finite for ending in ("s", "ed"))
    return not stands_as_a_noun and (is_a_verb_next or word.form == "hope")


def _is_introduced(passage: Passage, place: int) -> bool:
    """As in "my tutor Grace", "my tutor, Grace" and "her name is Grace"."""
    word, lead = passage.words[place], passage.words[place - 1]
    if not place or lead.is_possessive or (word.gap != " " and not (word.gap == ", " and word.has_capital)):
        return False
    earlier = [passage.before(place - 1, steps).form for steps in (1, 2)]
    if lead.form in passage.known.roles:
        return word.is_marked or not DETERMINERS.isdisjoint(earlier) or "her" in earlier or place == 1
    return word.gap == " " and (lead.form in _NAMING or (lead.form in ("is", "was") and earlier[0] == "name"))


def is_bare(passage: Passage, place: int) -> bool:
    """Names have no article, and no "I" or "we" makes verbs of them."""
    lead = passage.before(place)
    if lead.form in DETERMINERS or lead.is_possessive or lead.form[:1].isdecimal():
        return False
    if passage.words[place].is_marked:
        return True
    return not _is_described(passage, place, 1) and lead.form not in _SUBJECTS and lead.form != "her"


def _is_described(passage: Passage, place: int, most: int) -> bool:
    """Whether at most so many adjectives or nouns part it from an article: "your credit card bill"."""
    known = passage.known
    for steps in range(1, most + 1):
        form = passage.before(place, steps).form
        if any(form in kind for kind in (known.grammar, known.finite_verbs, known.roles)):
            return False
        if passage.before(place, steps + 1).form in DETERMINERS:
            return True
    return False


def _rest_of_the_name(passage: Passage, place: int) -> set[int]:
    """Initials, and the words on either side that nothing else explains."""
    words, found = passage.words, set()
    for at in range(place + 1, min(place + _LONGEST_NAME, len(words))):
        word, previous = words[at], words[at - 1]
        is_joined = word.gap in (" ", "-") or (word.gap == ". " and len(previous.form) == 1)
        is_initial = len(word.form) == 1 and word.has_capital and word.form not in ("i", "a")
        is_double = word.gap == "-" and word.form.isalpha() and word.form not in passage.known.grammar
        if previous.is_possessive or not (
            is_joined and (is_initial or is_double or _belongs(passage, word, place))
        ):
            break
        found.add(at)
    lead = words[place - 1] if place and words[place].gap in (" ", "-") else NOTHING
    is_free = not lead.is_possessive and lead.form not in passage.known.roles
    if is_free and passage.could_be_a_name(lead.form) and _belongs(passage, lead, place):
        found.add(place - 1)
    return found


def _belongs(passage: Passage, word: Word, place_of_the_name: int) -> bool:
    known = passage.known
    if not word.form.isalpha() or word.form in known.grammar or word.form in TITLES:
        return False
    if passage.is_strange(word.form):
        return word.has_capital == passage.words[place_of_the_name].has_capital
    if word.has_capital and passage.is_cased:
        return word.form in known.listed or (word.is_marked and word.form not in known.proper)
    is_alike = word.has_capital == passage.words[place_of_the_name].has_capital
    is_a_particle = len(word.form) < 4 and word.form in known.listed
    is_usual = word.form in known.family or word.form in known.given
    return is_alike and (is_a_particle or is_usual) and word.form not in _VERBS_TOO
