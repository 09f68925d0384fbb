"""The rule for the values of a column: the labels of groups and classes, and IDs."""

import re
from collections.abc import Collection, Iterable, Mapping

from psyloom.privacy.contacts import FULL_DATE, hide_contacts
from psyloom.privacy.names import follows_a_title, is_full_name
from psyloom.privacy.passage import forms_in
from psyloom.privacy.placeholders import HIDDEN
from psyloom.privacy.rule import FEWEST_PEOPLE, Privacy, Shown
from psyloom.privacy.streets import streets_in
from psyloom.privacy.vocabulary import vocabulary
from psyloom.prose import counted

_HEADER = re.compile(
    r"(?:\w+ )?(?:(?:first|last|full|sur|fore|user|given|family|nick) ?name|e ?mail(?: address)?"
    r"|(?:tele)?phone(?: number)?|address|date of birth|birth ?(?:date|day)|dob)"
    r"|(?:(?:your|participant|patient|subject|child) )?(?:name|nome|nombre|nom)"
)
_MOSTLY = 0.75
_IDS_LOOKED_AT = 500


def stand_ins(
    people: Mapping[str, int], column: str, privacy: Privacy, noun: str = "group"
) -> dict[str, str]:
    """For each label that may not be shown, one such as "hidden group 1". `people` gave each label.

    They are numbered in alphabetical order, which whoever has the data can retrace.
    """
    lone = [label for label in people if _is_a_lone_name(label, column, privacy)]
    # Donna and Mann may be sexes, and Florence a site. Only their column can tell.
    are_names = len(lone) >= _MOSTLY * len(people) and (len(lone) > 1 or _is_about_people(column))
    hidden = []
    for label, count in people.items():
        if label.lower() not in privacy.keep and (
            is_private(label, privacy)
            or (are_names and label in lone)
            or (count < FEWEST_PEOPLE and not _is_shown_when_rare(label, privacy))
        ):
            hidden.append(label)
    return {
        label: f"hidden {noun} {number}" for number, label in enumerate(sorted(hidden, key=str.casefold), 1)
    }


def label_notes(hidden: Mapping[str, str], column: str) -> list[str]:
    if not hidden:
        return []
    return [
        f"In {column}, a number stands for each label that might identify someone, in the labels' "
        f"alphabetical order ({counted(len(hidden), 'label')}). To show one, name it with --keep-words."
    ]


def shown_conditions(conditions: Iterable[str], privacy: Privacy) -> tuple[str, ...]:
    """Each COL=VALUE as the report and results.json give it."""

    def shown(condition: str) -> str:
        column, _, value = condition.partition("=")
        is_hidden = stand_ins({value.strip(): FEWEST_PEOPLE}, column, privacy) or _is_about_people(
            column, roles=False
        )
        return f"{column}={HIDDEN}" if is_hidden else condition

    return tuple(map(shown, conditions))


def holds_identities(column: str, values: Collection[str]) -> bool:
    """Whether a column of IDs gives people's names or contact details, and not codes."""
    if _is_about_people(column, roles=False):
        return True
    known, privacy = vocabulary(), Privacy()
    distinct = [_spaced(value.removesuffix(".txt")) for value in list(dict.fromkeys(values))[:_IDS_LOOKED_AT]]
    if any(re.search(r"\w@\w|^\+\d", value) for value in distinct):
        return True
    # In pat01 and pat02 the letters tell nobody apart.
    spelt = {" ".join(re.findall(r"[^\W\d_]{3,}", value.lower())) for value in distinct}
    names = [
        words for words in spelt if any(word in known.names or word in known.given for word in words.split())
    ]
    worded = [value for value in distinct if re.fullmatch(r"[^\W\d_]{4,}(?:[ ,'-]+[^\W\d_]+)*", value)]
    others = [
        value
        for value in distinct
        if FULL_DATE.search(value) or (" " in value and is_private(value, privacy))
    ]
    return 4 * max(len(names), len(worded) // 2, len(others)) > len(distinct) or (
        any(" " in words for words in names) and len(names) > 1
    )


def is_private(label: str, privacy: Privacy) -> bool:
    """Whether it plainly holds a contact detail, a full name or a word that the user hides."""
    is_a_code = re.fullmatch(r"[1-9]\d*(?: ?[–-] ?\d+)?", label)
    if privacy.hide_chosen(label) != label or (
        not is_a_code and hide_contacts(label, is_label=True) != label
    ):
        return True
    passage = privacy.passage(_spaced(label))
    places = [place for place in range(len(passage.words)) if place not in passage.kept]
    return any(streets_in(passage)) or any(
        is_full_name(passage, at) or follows_a_title(passage, at) for at in places
    )


def _is_shown_when_rare(label: str, privacy: Privacy) -> bool:
    spaced = _spaced(re.sub(r"(?<=\D)(?=\d)|(?<=\d)(?=\D)", " ", label))
    masked, uses = privacy.mask(spaced)
    shown = Shown(privacy, frozenset(uses if privacy.quotes else ()))
    return masked == spaced and shown.shows_whole(spaced, 1)


def _is_a_lone_name(label: str, column: str, privacy: Privacy) -> bool:
    known, passage = vocabulary(), privacy.passage("")
    forms = [form for form in forms_in(_spaced(label)) if len(form) > 1]
    if _is_about_people(column):
        return any(
            passage.is_name(form) or passage.is_strange(form) or form in known.listed for form in forms
        )
    return any(passage.is_name(form) and form not in known.places for form in forms)


def _is_about_people(column: str, *, roles: bool = True) -> bool:
    words = " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).lower()))
    return bool(_HEADER.fullmatch(words)) or (roles and words.removesuffix(" name") in vocabulary().roles)


def _spaced(label: str) -> str:
    return " ".join(re.sub(r"_|(?<=\w)\.(?=[^\W\d])(?![a-z]{2,3}$)", " ", label).split())
