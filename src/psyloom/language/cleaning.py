"""Make one post fit to analyse: no markup, and a placeholder for whatever could identify a person."""

import heapq
import html
import re
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from types import MappingProxyType
from typing import NamedTuple

import ftfy

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.language.detection import is_in_another_language, kept_identifier, likeliest_language
from psyloom.language.english import is_foreign
from psyloom.language.pipelines import locate_pipeline
from psyloom.language.rules import Language, get_language, languages
from psyloom.language.word_kinds import WordKinds
from psyloom.notes import Note
from psyloom.parallel.batches import map_batches
from psyloom.privacy import DEFAULT_PRIVACY, KINDS, LINK, PLACEHOLDER, Privacy
from psyloom.progress import Progress, silent
from psyloom.prose import counted, listed

_FEWEST_FOR_PROCESSES = 4_000_000  # characters. Fewer are cleaned before another process has started

USED, EMPTY, SPREADSHEET_ERROR, NO_WORDS, NOT_ENGLISH = STATUSES = (
    "used",
    "empty",
    "spreadsheet error",
    "no words",
    "not English",
)
OTHER_LANGUAGE = "other language"  # in the place of NOT_ENGLISH, in a corpus that is not English itself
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
# Forms that include every gender, which would pass for user names and e-mail addresses.
_INCLUSIVE = {
    "de": (_rule("_*:", r"(?<=\w\w)[_*:](?=in(?:nen)?\b)", ""),),
    "es": (_rule("@", r"(?<=[^\W\d_]{2})@(?=s?(?:[\s,;:!?]|\.?$|\.\s))", "o"),),
}
_TEXTS_READ, _CHARACTERS_READ = 400, 1_000  # to tell a corpus's language
_NO_LANGUAGE = "zxx"
_FEWEST_WORDS, _ANSWERS_POOLED = 3, 8
# A line that goes on in lower case was wrapped. Any other line break ends a sentence.
_WRAPPED = re.compile(r"(?<=[\w,;])[ \t]?\n[ \t]?(?=[a-z]|I\b)")


class Cleaned(NamedTuple):
    status: str  # one of STATUSES
    text: str  # empty unless the status is "used"; a line break ends a sentence
    found: tuple[str, ...] = ()  # which of FOUND it held
    uses: Mapping[str, int] = MappingProxyType({})  # for `tally_uses`


def clean(text: str, privacy: Privacy = DEFAULT_PRIVACY, language: str = "en") -> Cleaned:
    """`language` is the code of the corpus's. Emoji stay in the text, for the models that can read them."""
    if language != "en" and privacy.lexicon is None:
        privacy = privacy_for(privacy, language)
    if (tidied := tidy(text, privacy, language)).status != USED:
        return tidied
    if (status := _status(PLACEHOLDER.sub(" ", tidied.text), language)) != USED:
        return Cleaned(status, "", tidied.found)
    text, uses = privacy.mask_names(tidied.text)
    return _cleaned(text, tidied.found)._replace(uses=uses)


def tidy(text: str, privacy: Privacy = DEFAULT_PRIVACY, language: str = "en") -> Cleaned:
    """The quick half of `clean`. It leaves names in, and sets no text aside for its language."""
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
    marked = privacy.mask_contacts(_apply(_INCLUSIVE.get(language, ()), text))
    text = _apply(_MARKDOWN, marked)
    has_markup |= text != marked
    text = _apply(_LEFTOVERS, text)
    if "\n" in text:
        text = _WRAPPED.sub(" ", text)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))

    found = [kind for kind, is_there in (("markup", has_markup), ("emoji", has_emoji)) if is_there]
    return _cleaned(text, found)


def _cleaned(text: str, found: Iterable[str]) -> Cleaned:
    """`found` is what the text held, beside what its placeholders show."""
    hidden = (kind for placeholder, kind in KINDS.items() if placeholder in text) if "<" in text else ()
    kinds = tuple(dict.fromkeys([*found, *hidden]))
    has_words = _LETTER.search(PLACEHOLDER.sub(" ", text))
    return Cleaned(USED, text, kinds) if has_words else Cleaned(NO_WORDS, "", kinds)


def privacy_for(privacy: Privacy, language: str | Language, progress: Progress = silent) -> Privacy:
    """The same choices, for texts in this language. Its pipeline is fetched before any worker asks for it."""
    own = get_language(language) if isinstance(language, str) else language
    if own.code == "en":
        return privacy
    if own.has_own_rules:
        locate_pipeline(own.pipeline, progress=progress)
    return replace(privacy, lexicon=WordKinds(own.code))


def language_of(name: str | None, texts: Iterable[str]) -> Language:
    """The named language, or else that of a corpus."""
    if name:
        return get_language(name)
    if (code := language_code_of(texts)) not in languages():
        raise DataError(
            f"The texts seem to be in the language {code!r}, which psyloom cannot read. If they are in "
            f"another, name it with {option('language')}. Otherwise translate them first."
        )
    return get_language(code)


def language_code_of(texts: Iterable[str]) -> str:
    """English, unless more texts are clearly in another language. spaCy may have no pipeline for that.

    The texts are as they were written. The sample that is read does not depend on their order.
    """
    starts = (text[:_CHARACTERS_READ] for text in texts if text.strip())
    sample: list[str] = []
    while block := list(islice(starts, 100 * _TEXTS_READ)):  # a repeated text counts once
        sample = heapq.nsmallest(_TEXTS_READ, {*sample, *block}, key=_shuffled)
    plain = (PLACEHOLDER.sub(" ", DEFAULT_PRIVACY.mask_contacts(_apply(_TAGS, text))) for text in sample)
    worded = [text for text in plain if _LETTER.search(text) and not _NO_ANSWER.fullmatch(text.strip())]
    # A word or two has no language, but several such answers have.
    short = [text for text in worded if len(text.split()) < _FEWEST_WORDS]
    pools = [short[start : start + _ANSWERS_POOLED] for start in range(0, len(short), _ANSWERS_POOLED)]
    votes = {" ".join(pool): len(pool) for pool in pools}
    votes |= {text: 1 for text in worded if len(text.split()) >= _FEWEST_WORDS}
    foreign = [text for text in votes if is_foreign(text)]
    n_english = len(worded) - sum(votes[text] for text in foreign)
    if 2 * n_english >= len(worded):
        return "en"
    code = likeliest_language(" ".join(foreign), kept_identifier())
    n_own = sum(votes[text] for text in foreign if not is_in_another_language(text, code))
    return "en" if n_own <= n_english or code == _NO_LANGUAGE else code


def _shuffled(text: str) -> tuple[int, str]:
    return zlib.crc32(text.encode(errors="replace")), text


def _status(words: str, language: str) -> str:
    if language == "en":
        return NOT_ENGLISH if is_foreign(words) else USED
    return OTHER_LANGUAGE if is_in_another_language(words, language) else USED


def _apply(rules: tuple[_Rule, ...], text: str) -> str:
    for cues, pattern, replacement in rules:
        for cue in cues:
            if cue in text:
                text = pattern.sub(replacement, text)
                break
    return text


def about_found(found: Mapping[str, int]) -> Iterator[Note]:
    """`found` says how many rows held each of `FOUND`."""
    texts = {kind: counted(found[kind], "text") for kind in FOUND if found.get(kind)}
    if markup := texts.pop("markup", None):
        yield Note("markup_removed", f"Markup was removed from {markup}.")
    if emoji := texts.pop("emoji", None):
        yield Note("emoji_found", f"Emoji were found in {emoji}. They never become phrases or nodes.")
    if hidden := listed(f"{kind} in {count}" for kind, count in texts.items()):
        yield Note("details_hidden", f"Hidden before the analysis: {hidden}.")


def clean_all(
    texts: Sequence[str], privacy: Privacy, language: str, jobs: int, progress: Progress
) -> list[Cleaned]:
    jobs = jobs if sum(map(len, texts)) >= _FEWEST_FOR_PROCESSES else 1
    task = partial(_clean_batch, privacy=privacy, language=language)
    parts = map_batches(task, texts, jobs=jobs, step="Cleaning the texts", progress=progress)
    return [one for _, part in parts for one in part]


def _clean_batch(texts: Sequence[str], privacy: Privacy, language: str) -> list[Cleaned]:
    return [clean(text, privacy, language) for text in texts]
