"""Tell the columns that cannot be items: metadata, IDs, dates, timings, demographics, totals, checks."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import StrEnum
from itertools import groupby

import numpy as np

from psyloom.readers.answers import Answers
from psyloom.readers.cells import folded
from psyloom.readers.codes import MOST_CATEGORIES, is_rating


class Role(StrEnum):
    """Why a column stays out, in the report's words."""

    METADATA = "the survey tool's own record"
    IDENTIFIER = "an identifier"
    DATE = "a date or time"
    TIMING = "a timing"
    POSITION = "the position at which an item was shown"
    DEMOGRAPHIC = "a background question"
    TOTAL = "a total or score"
    ATTENTION = "an attention check"
    TEXT = "free text or unordered categories"
    EMPTY = "empty"
    CONSTANT = "the same for everyone"
    MEASURE = "a count, total or measure, not a rating"


def _words(text: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(text.split())})\b")


_METADATA = re.compile(
    r"status|ip ?address|progress|finished|recipient .*|external (data )?reference|location (lat|long)itude"
    r"|distribution channel|user language|q (recaptcha|relevant|ballot|total duration).*|collector id"
    r"|redcap .*|last ?page|start ?language|seed|consent.*"
    r"|.* complete|submit ?date|source|browser|screen ?size"
)
_IDENTIFIER = re.compile(
    r"(?:(?:response|respondent|participant|subject|record|person|user|case|prolific|worker|vp|sub) ?)?"
    r"(?:id|pid|code|number|no|nr)|participant|respondent|subject|case|lfdn|vpn?|codice|codigo|unnamed 0"
)
_TIMING = _words("time timer timing rt latency elapsed? duration seconds ms click submit dauer tiempo tempo")
_DEMOGRAPHIC = _words(
    """age sex gender female male edu educ education degree race ethnicity ethnic ethnoracial nationality
    country region state city urban income ses employ employed employment occupation marital married religion
    orientation language engnat native handedness children family.?size household group condition cond arm
    wave cohort site school grade semester year alter geschlecht bildung schulabschluss beruf familienstand
    einkommen land gruppe edad sexo genero educacion estudios escolaridad ecivil ocupacion pais ingresos grupo
    eta sesso genere istruzione scolarita professione reddito regione gruppo"""
)
_QUALIFIER = _words(
    """level status years? yrs cat category band range bracket size type identity code coded binary highest of
    birth first sexual political parents? mother father study current"""
)
_DEMOGRAPHIC_QUESTION = re.compile(
    r"\b(?:what is|whats|indicate|select|enter|specify|state|describes?) your (?:\w+ ){0,2}"
    r"(?:age|sex|gender|education|race|ethnicity|income|nationality|marital|employment|occupation|religion)\b"
    r"|how old are you|years old are you|which gender|(?:highest|your) (?:level of education|education level)"
    r"|wie alt (?:sind sie|bist du)|(?:ihr|dein|welchem|welches) geschlecht|hochste\w* \w*abschluss"
    r"|cuantos anos tienes?|cual es [st]u (?:edad|sexo|genero)|nivel de estudios|estado civil"
    r"|quanti anni hai?|qual e (?:il [st]uo|la [st]ua) (?:eta|sesso|genere)|titolo di studio|stato civile"
)
_TOTAL = _words(
    "total tot sum score mean avg average index summe gesamt mittelwert suma puntaje totale punteggio"
)
_ATTENTION_NAME = _words("att attn attention attcheck check catch imc bogus trap ac kontrolle aufmerksamkeit")
_ATTENTION_WORDING = re.compile(
    r"attention check|(?:if|that|show|ensure|sure) (?:you are|youre) (?:still )?(?:paying attention|reading)"
    r"|^(?:\w+ ){0,8}please (?:select|choose|tick|mark|click|answer) "
    r"(?:\w+ ){1,4}(?:for|to|on) this (?:item|question|one)"
    r"|^(?:please )?(?:select|choose|tick|mark) (?:\w+ ){0,3}(?:agree|disagree|never|always|\d)(?: \w+){0,4}$"
    r"|aufmerksamkeits(?:test|check|prufung)|kontrollfrage|bitte (?:wahlen|kreuzen) sie hier"
    r"|pregunta de control|control de atencion|si esta prestando atencion"
    r"|domanda di controllo|controllo (?:di |dell ?)attenzione|se stai prestando attenzione"
)
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|\d{1,2}:\d\d|\d{1,2}[ -][A-Za-z]{3,9}[ -]\d{2,4}")


def name_words(name: str) -> str:
    """'PHQ9Total' as 'phq 9 total'."""
    return folded(
        re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)", " ", name)
    )


def is_sentence(name: str) -> bool:
    """Whether a header is an item's wording rather than a variable's name."""
    return " " in name and not re.fullmatch(r"\S+ \[?\d+[a-z]?\]?", name)


def family(name: str) -> str | None:
    """What numbered names share: Q1 and Q17 give 'q'. None for a name without a number."""
    match = None if is_sentence(name) else re.match(r"(\D*)\d", name)
    return match and folded(match[1]).replace("qid", "q")


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name_words(name)))


def assign_roles(columns: Sequence[Answers]) -> dict[Answers, Role]:
    """The role of each column that is not a rating. The others are left out of the result."""
    patterns = defaultdict(list)
    for column in columns:
        patterns[re.sub(r"\d+", "#", column.name.lower())].append(column)
    roles = {}
    for pattern, siblings in patterns.items():
        is_series = len(siblings) >= 3 and "#" in pattern
        are_positions = is_series and _are_positions(siblings)
        # Q1E beside Q1A and Q1I: a further number recorded for each item.
        has_twin = is_series and any(other != pattern and other[:-1] == pattern[:-1] for other in patterns)
        for column in siblings:
            role = Role.POSITION if are_positions else _role(column, is_series)
            if role:
                roles[column] = Role.TIMING if role == Role.MEASURE and has_twin else role
    # Among ratings of "health", "income" and "school", on one scale, none is a background question.
    scales = [
        set(column.tally()) if roles.get(column) in (None, Role.DEMOGRAPHIC) else set() for column in columns
    ]
    for scale, run in groupby(zip(columns, scales, strict=True), key=lambda pair: pair[1]):
        members = [column for column, _ in run]
        ratings = [place for place, column in enumerate(members) if column not in roles]
        if ratings and 4 <= len(scale) <= MOST_CATEGORIES:
            for column in members[ratings[0] : ratings[-1]]:
                roles.pop(column, None)
    return roles


def _role(column: Answers, is_series: bool) -> Role | None:
    """In a numbered series such as score1, score2, score3, the name says nothing about the role."""
    name = "" if is_series else name_words(column.name.partition(" (")[0])
    is_short = not is_sentence(column.name) or len(name.split()) <= 3
    tally = column.tally()
    if _METADATA.fullmatch(name):
        return Role.METADATA
    if name and is_identifier(column.name):
        return Role.IDENTIFIER
    if _is_attention_check(column):
        return Role.ATTENTION
    if is_background_question("" if is_series else column.name, column.wording):
        return Role.DEMOGRAPHIC
    if len(column.values) and all(
        _DATE.match(str(value)) for value in column.values[:20] if str(value).strip()
    ):
        return Role.DATE if str(column.values[0]).strip() else Role.EMPTY
    labels = {folded(label) for label in column.labels.values()}
    if column.is_free_text or (column.is_mostly_labels() and len(labels) > MOST_CATEGORIES + 1):
        return Role.TEXT
    if not tally and not labels:
        return Role.EMPTY
    if not is_sentence(column.name) and _TOTAL.search(name):
        return Role.TOTAL
    if not is_rating(tally):
        return Role.TIMING if is_short and _TIMING.search(name_words(column.name)) else Role.MEASURE
    if re.search(r"\b(?:click count|first click|last click|page submit)\b", name_words(column.name)):
        return Role.TIMING
    if re.search(r"_DO(?:_|$)", column.name):  # Qualtrics' display order
        return Role.POSITION
    return Role.CONSTANT if len(tally) + len(labels) == 1 else None


def is_background_question(name: str, wording: str) -> bool:
    name = name_words(name.partition(" (")[0])  # "Age (in years)"
    words = [
        word for word in name.split() if not word.isdecimal() and word not in ("your", "demo", "dem", "t")
    ]
    # "age_group" and "marital_status" are background, but "group_support" is not.
    by_name = any(map(_DEMOGRAPHIC.fullmatch, words)) and all(
        _DEMOGRAPHIC.fullmatch(word) or _QUALIFIER.fullmatch(word) for word in words
    )
    label = folded(wording[:1_000])
    return by_name or bool(_DEMOGRAPHIC.fullmatch(label) or _DEMOGRAPHIC_QUESTION.search(label))


def _is_attention_check(column: Answers) -> bool:
    """Nearly everyone gives one answer to a check, which tells "att_1" from an item on attitudes."""
    own_words = folded(re.split(r" - |\[", column.wording)[-1])[:300]
    if not len(column.counts) or column.counts.max() < 0.5 * column.counts.sum():
        return "attention check" in own_words
    by_name = not is_sentence(column.name) and _ATTENTION_NAME.search(name_words(column.name))
    return bool(
        _ATTENTION_WORDING.search(own_words) or (by_name and column.counts.max() > 0.8 * column.counts.sum())
    )


def _are_positions(siblings: list[Answers]) -> bool:
    """Positions never repeat within a person. Nor do rankings, which cannot be factored either."""
    rows = np.column_stack([np.append(column.numbers, np.nan)[column.cells[:200]] for column in siblings])
    rows = np.sort(rows[~np.isnan(rows).any(axis=1)], axis=1)
    orders = Counter(map(tuple, rows.tolist()))
    return len(rows) >= 10 and len(orders) == 1 and bool((np.diff(rows[0]) == 1).all())
