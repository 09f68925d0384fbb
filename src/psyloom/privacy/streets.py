"""Find the names of streets, as English writes them."""

from collections.abc import Iterator

from psyloom.privacy.passage import DETERMINERS, NOTHING, Passage
from psyloom.privacy.placeholders import ADDRESS
from psyloom.privacy.vocabulary import word_set

_STREETS = word_set("street road avenue lane boulevard crescent terrace st rd ave blvd ln")
# These more often mean something else, so they need "on" before them, a house number or capitals.
_PLACES = word_set("drive close square gardens grove mews parkway")
_VAGUE = word_set("way court place circle highway row dr")  # and these one of the last two
_HOUSES = word_set("house cottage lodge farm")  # and these capitals
KINDS_OF_STREET = _STREETS | _PLACES | _VAGUE | _HOUSES

_LEADS = word_set("at on onto in off along down near into from is address")
_MEASURES = word_set(
    "second sec minute min hour hr day night week month year yr mile km block foot feet lane way step time"
)
_LONGEST_NAME = 3


def streets_in(passage: Passage) -> Iterator[range]:
    """The places of each street's words, with its house number."""
    for place, word in enumerate(passage.words):
        first = _start(passage, place) if word.form in KINDS_OF_STREET else None
        if first is not None and not passage.kept.issuperset(range(first, place)):
            yield range(first, place + 1)


def _start(passage: Passage, place: int) -> int | None:
    kind, first = passage.words[place], place
    while place - first < _LONGEST_NAME and _can_name(passage, first):
        first -= 1
    name, lead = passage.words[first:place], passage.before(first)
    if not name:
        return None
    is_numbered = lead.form == ADDRESS or (lead.form[:1].isdecimal() and len(lead.form) < 6)
    if is_numbered and kind.form not in _HOUSES:
        return first - 1
    if passage.is_in_a_phrase(place) and len(name) == 1:
        return None
    capitals = next(
        (at for at in range(first, place) if all(word.has_capital for word in passage.words[at:place])), None
    )
    if capitals is not None and (passage.is_cased or len(passage.words) <= _LONGEST_NAME + 1):
        is_marked = passage.words[place - 1].is_marked or kind.has_capital
        is_street = kind.form in _STREETS or (kind.is_marked and lead.form not in DETERMINERS)
        if is_marked and is_street and not (kind.form in ("st", "dr") and _precedes_a_name(passage, place)):
            return capitals
    # A street that is no name would have an article: "on the main road".
    known, following = passage.known, passage.after(place)
    is_head = following is NOTHING or following.form in known.grammar or following.form in known.finite_verbs
    if lead.form in _LEADS:
        is_a_name = kind.form in _STREETS or (kind.form in _PLACES and is_head and lead.form != "is")
    else:
        is_bare = lead.form not in DETERMINERS and not lead.is_possessive and len(name) < _LONGEST_NAME
        is_a_name = kind.form in _STREETS and len(kind.form) > 2 and is_head and is_bare
    return first if is_a_name else None


def _precedes_a_name(passage: Passage, place: int) -> bool:
    """St and Dr are then Saint and Doctor."""
    return any(word.has_capital and word.form != "i" for word in passage.words[place + 1 : place + 2])


def _can_name(passage: Passage, place: int) -> bool:
    word = passage.before(place)
    is_ordinal = word.form[:1].isdecimal() and word.form.endswith(("st", "nd", "rd", "th"))
    is_other = word.form in passage.known.grammar or word.form.removesuffix("s") in _MEASURES
    return is_ordinal or (
        word.form.isalpha()
        and len(word.form) > 1
        and not is_other
        and word.form not in passage.known.finite_verbs
        and word.form not in _LEADS
    )
