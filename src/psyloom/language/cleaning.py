"""Make one post fit to analyse: no markup, and a placeholder for whatever could identify a person."""

import html
import re
import unicodedata
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import ftfy

from psyloom.language.english import is_foreign
from psyloom.privacy import DEFAULT_PRIVACY, KINDS, LINK, PLACEHOLDER, Privacy, hide_contacts

USED, EMPTY, SPREADSHEET_ERROR, NO_WORDS, NOT_ENGLISH = STATUSES = (
    "used",
    "empty",
    "spreadsheet error",
    "no words",
    "not English",
)
NON_ANSWER = "non-answer"  # a further status, which only themes give
EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u231a-\u23ff]")
FOUND = ("markup", "emoji", *KINDS.values())

_ERROR_VALUE = re.compile(
    r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!|NOME\?|NOM\?|¿NOMBRE\?|NAAM\?)|Err:5\d\d",
    re.IGNORECASE,
)
_NO_ANSWER = re.compile(r"\[(?:deleted|removed)(?: by \w+)?\]|n/?a\.?|null|nan|-?9[789]9?", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
_TYPOGRAPHY = {
    **dict.fromkeys(map(ord, "’‘ʼʻ´"), "'"),
    **dict.fromkeys(map(ord, "“”„"), '"'),
    **dict.fromkeys(map(ord, "\u2028\u2029\x85"), "\n"),
    **dict.fromkeys(map(ord, "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0f\ufe0e\xad\ufffd"), None),
    **dict.fromkeys(range(0x1F3FB, 0x1F400), None),  # the skin tones of emoji
}
_CONTROLS = re.compile(r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")

_BLOCK_TAGS = "p|br|div|li|ul|ol|h[1-6]|blockquote|tr|table|hr|pre|section|article|html|head|body|title"
_INLINE_TAGS = (
    "a|b|i|u|s|em|strong|span|font|img|code|sup|sub|small|del|strike|mark|td|th|tbody|thead|meta|o:p"
)
_ATTRIBUTES = r"(?:\s[^<>=]{1,40}=[^<>]{0,2000})?\s?/?>"


class _Rule(NamedTuple):
    cues: str  # the pattern is tried only on a text with one of these characters
    pattern: re.Pattern[str]
    replacement: str


def _rule(cues: str, pattern: str, replacement: str) -> _Rule:
    return _Rule(cues, re.compile(pattern, re.IGNORECASE | re.MULTILINE), replacement)


# Repeats are bounded, or start at a word's edge only, so that time grows with the text and no faster.
_TAGS = (
    _rule("<", r"<(script|style)\b[^<>]{0,500}>[^<]*</\1>|<!--[^<>]*-->|<!doctype[^<>]*>", " "),
    _rule("<", rf"</?(?:{_BLOCK_TAGS}){_ATTRIBUTES}", "\n\n"),
    _rule("<", rf"</?(?:td|th){_ATTRIBUTES}", " "),
    _rule("<", rf"</?(?:{_INLINE_TAGS}){_ATTRIBUTES}", ""),
    _rule("[", r"\[/?(?:b|i|u|url|quote|img|size|color|spoiler)(?:=[^\[\]]{0,500})?\]", ""),
    _rule("[", r"!?\[([^\[\]]{0,300})\]\([^\s()]{0,200}[./][^\s()]{1,2000}\)", rf"\1 {LINK}"),
    _rule("\\", r"\\(?=[^\w\s])|\\(?=_)", ""),
)
_MARKDOWN = (
    _rule(">#*-+•", r"^[ \t]*(?:(?:>+|#{1,6} |[*+•-] )[ \t]*)+", "\n"),
    _rule("*~`", r"\*+|~~|`{2,}|(?<!\w)`|`(?!\w)", ""),
    _rule("_", r"(?<!\w)_+|(?<!_)_+(?!\w)", ""),
)
_LEFTOVERS = (
    _rule("#", r"(?<!\w)#(?=[^\W\d_])", ""),
    _rule("`", "`", "'"),
)
# A line that goes on in lower case was wrapped. Any other line break ends a sentence.
_WRAPPED = re.compile(r"(?<=[\w,;])[ \t]?\n[ \t]?(?=[a-z]|I\b)")


class Cleaned(NamedTuple):
    status: str  # one of STATUSES
    text: str  # empty unless the status is "used"; a line break ends a sentence
    found: tuple[str, ...] = ()  # which of FOUND it held
    uses: Mapping[str, int] = MappingProxyType({})  # for `tally_uses`


def clean(text: str, privacy: Privacy = DEFAULT_PRIVACY) -> Cleaned:
    """Emoji stay in the text, for the models that can read them."""
    text = text.strip()
    if not text or _NO_ANSWER.fullmatch(text):
        return Cleaned(EMPTY, "")
    if _ERROR_VALUE.fullmatch(text):
        return Cleaned(SPREADSHEET_ERROR, "")
    written = _CONTROLS.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n").replace("_x000D_", ""))
    text = _apply(_TAGS, html.unescape(html.unescape(written)))  # Reddit's exports escape twice
    has_markup, has_emoji = text != written, False
    if not text.isascii():
        text = unicodedata.normalize("NFKC", ftfy.fix_encoding(text).translate(_TYPOGRAPHY))
        text, has_emoji = (spaced := EMOJI.sub(r" \g<0> ", text)), spaced != text
    marked = hide_contacts(text, privacy.keep)
    text = _apply(_MARKDOWN, marked)
    has_markup |= text != marked
    text = _apply(_LEFTOVERS, text)
    if "\n" in text:
        text = _WRAPPED.sub(" ", text)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))

    words = PLACEHOLDER.sub(" ", text)
    status = NO_WORDS if not _LETTER.search(words) else NOT_ENGLISH if is_foreign(words) else USED
    uses: dict[str, int] = {}
    if status == USED:
        text, uses = privacy.mask_names(text)
        if "<" in text and not _LETTER.search(PLACEHOLDER.sub("", text)):
            status = NO_WORDS
    found = [kind for kind, is_there in (("markup", has_markup), ("emoji", has_emoji)) if is_there]
    found += [kind for placeholder, kind in KINDS.items() if placeholder in text]
    return Cleaned(status, text if status == USED else "", tuple(found), uses)


def _apply(rules: tuple[_Rule, ...], text: str) -> str:
    for cues, pattern, replacement in rules:
        for cue in cues:
            if cue in text:
                text = pattern.sub(replacement, text)
                break
    return text
