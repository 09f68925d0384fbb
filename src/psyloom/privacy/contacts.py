"""Find links, e-mail addresses, user names, phone numbers, postcodes and dates of birth by their form."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from psyloom.privacy.placeholders import ADDRESS, BIRTH, EMAIL, LINK, NAME, PHONE, USER
from psyloom.privacy.vocabulary import vocabulary

_TOP_DOMAINS = "com|org|net|edu|gov|io|info|co\\.uk|org\\.uk|ac\\.uk|nhs\\.uk"
# These also start sentences whose space was left out ("so sad.Me too"), so they count only in lower case.
_OTHER_DOMAINS = "de|fr|nl|es|ch|eu|uk|ca|au|nz|ie|co|me|ly|tv|gg|app|blog|online|site|xyz|biz"
_DOMAINS = f"(?:{_TOP_DOMAINS}|{_OTHER_DOMAINS})"
_MAIL_HOSTS = "gmail|googlemail|hotmail|outlook|yahoo|icloud|aol|protonmail|gmx"
_AT, _DOT = r"(?: at | ?[\[(]at[\])] ?)", r"(?: dot | ?[\[(]dot[\])] ?)"
_MAILBOX = rf"(?<![\w.+-])[\w.+-]+(?:{_DOT}[\w+-]+){{0,3}}"
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DIGIT = re.compile(r"\d")
_DAY, _YEAR = r"\d\d?(?:st|nd|rd|th)?", r"(?:,? '?\d\d(?:\d\d)?)"
_NUMERIC_DATE = r"\d{4}[/.–-]\d\d?[/.–-]\d\d?|\d\d?[/.–-]\d\d?[/.–-]\d\d(?:\d\d)?"
_WORDED_DAY = rf"(?:{_DAY}(?: of)?[ -]?{_MONTH}\.?|{_MONTH}\.? (?:the )?{_DAY})"
FULL_DATE = re.compile(rf"(?<!\w)(?:{_NUMERIC_DATE}|{_WORDED_DAY}[,-]? ?\d{{4}})\b", re.IGNORECASE)
_BAND = r"\d+(?:00|01)(?: ?[–-] ?)\d+(?:00|99)(?![\d-])"  # of income
_YEARS = r"(?:19|20)\d\d ?[–-] ?(?:19|20)\d\d\b"


class _Rule(NamedTuple):
    cue: Callable[[str], object]  # a quick test of the text in lower case
    pattern: re.Pattern[str]  # what its group `before` matches stays
    placeholder: str
    needs_a_digit: bool  # most texts have none, and are spared these cues


def _rule(cue: str, pattern: str, placeholder: str) -> _Rule:
    return _Rule(
        re.compile(cue).search,
        re.compile(pattern, re.IGNORECASE),
        placeholder,
        r"\d" in cue and "|" not in cue,
    )


_SPELT_OUT = r"dot\W|at[\])]|" + _MAIL_HOSTS
# Repeats are bounded, or start at a word's edge only, so that time grows with the text and no faster.
_CERTAIN = (
    _rule(r"[<\[]", r"[<\[](?:url|link)[>\]]", LINK),  # corpora that were anonymised before
    _rule(r"[<\[]", r"[<\[](?:user ?name|user)[>\]]", USER),
    _rule(r"[<\[]", r"[<\[](?:name|person|redacted|location)[>\]]", NAME),
    _rule(r"[<\[]", r"[<\[](?:number|phone)[>\]]", PHONE),
    _rule(r"[<\[]", r"[<\[]e-?mail[>\]]", EMAIL),
    _rule("@", r"(?<![\w.+-])(?:mailto:|[od]')?[\w.+-]+@[\w-]+(?:\.[\w-]+)*", EMAIL),
    _rule("@", rf"(?<![\w.+-])[\w.+-]+(?: @ ?|@ )(?:[\w-]{{1,63}}\.){{1,5}}(?:{_TOP_DOMAINS})\b", EMAIL),
    _rule(_SPELT_OUT, rf"{_MAILBOX}{_AT}(?:[\w-]{{1,63}}{_DOT}){{1,4}}{_DOMAINS}\b", EMAIL),
    _rule(_SPELT_OUT, rf"{_MAILBOX}(?: ?[\[(]at[\])] ?[\w-]+| at (?:{_MAIL_HOSTS}))(?:\.\w+)+", EMAIL),
    _rule("://", r"\b(?:https?|ftp)://[^\s<>]*[^\s<>.,;:!?)\"'*]", LINK),
    _rule(
        r"born|birth|dob|d\.o\.b|bday|b-day",
        rf"(?P<before>\b(?:born|birth(?:day|date)?|d\.?o\.?b|b-?day)\b[^\d\n]{{0,20}}?)"
        rf"(?<!\w)(?:{_NUMERIC_DATE}|{_WORDED_DAY}{_YEAR}?|{_MONTH}\.? (?:of )?\d{{4}}|\d\d?/\d\d?)\b",
        BIRTH,
    ),
    _rule(
        r"\d\d",
        rf"(?<![\w$£€])(?<!\d[.,/–-])(?!(?:{_NUMERIC_DATE})\b(?![.–-]\d)|{_YEARS}|{_BAND})"
        r"\+?\(?\d(?:[ ().‐-―-]{0,2}\d| [–-] \d){6,14}\b",
        PHONE,
    ),
    # Postcodes of Britain, Canada and the US, and any that is called one.
    _rule(
        r"[a-z]\d", r"\b[a-z]{1,2}\d[a-z\d]? ?\d(?!(?-i:st|nd|rd|th|hr|lb)\b)[abd-hjlnp-uw-z]{2}\b", ADDRESS
    ),
    _rule(r"[a-z]\d[a-z]", r"\b[a-z]\d[a-z] ?\d[a-z]\d\b", ADDRESS),
    _rule(r"\d{5}", r"\b(?-i:[A-Z]{2}),? \d{5}(?:-\d{4})?\b", ADDRESS),
    _rule(
        "zip|post",
        r"(?P<before>\b(?:zip|post(?:al)?) ?code(?: is|:)? )(?:[a-z]{1,2}\d\w{0,2}|\d{3,6})\b",
        ADDRESS,
    ),
    _rule(r"\d", r"\b(?:p\.? ?o\.? box|apt\.?|flat|apartment) #?\d{1,5}[a-z]?(?=,|$)", ADDRESS),
    _rule(
        r"\d", r"\b\d{1,5} [nsew]\b\.?(?= (?-i:[A-Z])[a-z])", ADDRESS
    ),  # the start of 12 N. Willow Boulevard
    # Streets as other languages write them. English ones need their context: see `streets`.
    _rule(
        r"\d", r"(?<!\w)[^\W\d_]{3,40}(?:stra(?:ß|ss)e|str\.|weg|platz|gasse|straat) \d{1,4}[a-z]?\b", ADDRESS
    ),
    _rule(
        r"\d",
        r"\b(?:(?-i:Via)|viale|piazza|corso|calle|avenida)(?: [^\W\d_]{1,30}){1,3},? \d{1,4}\b"
        r"|\b\d{1,4},? rue(?: [^\W\d_]{1,30}){1,3}",
        ADDRESS,
    ),
)
# These would be codes in a label, such as high_anxiety or wave2020, and count only in what people wrote.
_LIKELY = (
    _rule("u/", r"(?<![\w/])/?u/[\w-]+", USER),
    _rule("r/", r"(?<![\w/])/?r/\w+/?", LINK),
    _rule(
        "/",
        r"(?<![\w.-])(?:[\w-]{1,63}\.){1,5}(?:[a-z]{2,3}|online|blog|site|info)/[^\s<>]*[^\s<>.,;:!?)\"'*]",
        LINK,
    ),
    _rule("@", r"(?<!\w)@\w+(?:\.\w+)*", USER),
    _rule(
        "snap|insta|discord|tiktok|twitter|name|handle|tag",
        r"(?P<before>\b(?:snap(?:chat)?|insta(?:gram)?|discord|tiktok|twitter|user ?name|handle|gamertag)"
        r"(?: is|:) )\w{4,}(?:\.\w+)*",
        USER,
    ),
    _rule(r"#\d", r"(?<!\w)\w+#\d{4}\b", USER),
    _rule(
        rf"\.{_DOMAINS}\b|www\.",
        rf"(?<![\w.-])(?:www\.[^\s<>]*\w|(?:[\w-]{{1,63}}\.){{1,5}}(?:{_TOP_DOMAINS}|(?-i:{_OTHER_DOMAINS}))\b)",
        LINK,
    ),
    _rule("_", r"(?<![^\W_])[^\W_]+_+[^\W_](?:\w*[^\W_])?", USER),
    _rule(r"[a-z]\d\d", r"(?<!\w)(?!covid)[^\W\d_]{4,}\d{2,4}\b", USER),  # nightowl98
)


_NAMED = r"(?-i:[A-ZÀ-Ý])[^\W\d_]{1,30}"
_HOUSE = r"(?:,? (?:n[.º°o]{0,2} ?|nr\.? ?|número |numero )?\d{1,4}[a-z]?\b)"
_GERMAN_STREET = r"(?:stra(?:ß|ss)e|str\b\.?|allee|gasse)"


def _births(cue: str, months: str) -> _Rule:
    day = rf"\d\d?[.º°]? ?(?:de )?(?:{months})(?:,? (?:del? )?\d{{4}})?"
    date = rf"(?:{_NUMERIC_DATE}|{day}|(?:{months}) (?:del? )?\d{{4}}|\d\d?[./]\d\d?)"
    return _rule(cue, rf"(?P<before>\b(?:{cue})\b[^\d\n]{{0,20}}?)(?<!\w){date}\b", BIRTH)


def _streets(kinds: str, particles: str) -> _Rule:
    """Where the kind comes first. Capitals or a house number tell a street from "in the street"."""
    named = rf"(?: (?:{particles})){{0,2}} (?:[^\W\d_]{{1,4}}')?{_NAMED}"
    return _rule(kinds, rf"(?<!\w)(?:{kinds})(?:{named}){{1,3}}{_HOUSE}?", ADDRESS)


_GERMAN_MONTHS = "januar|februar|märz|april|mai|juni|juli|august|september|oktober|november|dezember"
_POSTCODE = _rule(
    r"\d{4}",
    rf"(?P<before>\b(?:plz|postleitzahl|c\.?p\.?|código postal|cap)(?: ist| es| è|:)? )\d{{4,5}}\b"
    rf"|(?:(?<=[>,] )|(?<=\bin ))\d{{5}}(?= (?!euro){_NAMED})",
    ADDRESS,
)
# They come before the others, which would leave a part of a street or take a date for a phone number.
_OWN = {
    "de": (
        _births("geboren|geb|geburtstag|geburtsdatum", _GERMAN_MONTHS),
        _rule(
            "geboren",
            rf"(?<!\w)(?:{_NUMERIC_DATE}|\d\d?\. ?(?:{_GERMAN_MONTHS})(?: \d{{4}})?)(?=(?: in \w+)? geboren)",
            BIRTH,
        ),
        _rule(
            "str|allee|gasse|platz|weg|ring|damm",
            rf"(?<![\w-])(?:(?:[^\W\d_]{{1,30}}-){{1,3}}{_GERMAN_STREET}"
            rf"|(?:{_NAMED}-){{2,3}}(?:platz|weg|ring|damm)"
            rf"|(?!(?:ein|mein|dies)er ){_NAMED}er {_GERMAN_STREET}"
            rf"|(?!sackgasse|einbahn)[^\W\d_]{{3,40}}{_GERMAN_STREET})(?!\w){_HOUSE}?",
            ADDRESS,
        ),
        _rule(r"\d", rf"\b(?-i:Am|An der|Auf dem|Auf der) {_NAMED} \d{{1,3}}[a-z]?(?=,|\.?$| in )", ADDRESS),
        _POSTCODE,
    ),
    "es": (
        _births(
            "nací|naci|nació|nacid[oa]|nacimiento|cumpleaños",
            "enero|febrero|marzo|abril|mayo|junio|julio|agosto|sep?tiembre|octubre|noviembre|diciembre",
        ),
        _streets(r"calle|c/|avenida|avda\.?|av\.|plaza|paseo", "de|del|la|las|los"),
        _rule(r"c/|avda", r"(?<!\w)(?:c/|avda\.?)(?: ?[^\W\d_]{1,30}\b){1,3},? \d{1,4}\b", ADDRESS),
        _POSTCODE,
    ),
    "it": (
        _births(
            "nat[oa]|nascita|compleanno",
            "gennaio|febbraio|marzo|aprile|maggio|giugno|luglio|agosto|settembre|ottobre|novembre|dicembre",
        ),
        _streets("viale|via|piazzale|piazza|corso(?! di)|vicolo|largo", "di|del|della|dei|delle|degli"),
        _rule("via ", r"(?P<before>\bin )via(?! d)(?: [^\W\d_]{1,30}){1,3},? \d{1,4}\b", ADDRESS),
        _rule(r"\.it\b", r"(?<![\w.@/-])(?:[\w-]{1,63}\.){1,5}(?-i:it)\b(?!/)", LINK),
        _POSTCODE,
    ),
}


def hide_contacts(
    text: str, kept: Collection[str] = (), *, is_label: bool = False, language: str = "en"
) -> str:
    """Put a placeholder in the place of each, unless it is one of `kept`, which are in lower case."""
    lower, has_a_digit, asked, is_cued = text.lower(), _DIGIT.search(text), None, False
    rules = _CERTAIN if is_label else (*_OWN.get(language, ()), *_CERTAIN, *_LIKELY)
    for cue, pattern, placeholder, needs_a_digit in rules:
        if cue != asked:  # neighbours often share one
            asked, is_cued = cue, bool((has_a_digit or not needs_a_digit) and cue(lower))
        if is_cued:

            def replace(match: re.Match[str], placeholder: str = placeholder) -> str:
                before = match.groupdict().get("before") or ""
                found = match[0][len(before) :].lower()
                return match[0] if found in kept or found in vocabulary().words else before + placeholder

            text = pattern.sub(replace, text)
    return text
