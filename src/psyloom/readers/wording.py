"""Strip from item wording what is not the item: markup, numbering, scale prefixes and shared stems."""

import html
import re
from collections import Counter
from collections.abc import Sequence

import ftfy
import ftfy.fixes

from psyloom.readers.cells import folded

# Only formatting tags go. Anything else in angle brackets is the user's text.
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|su[bp]|small|big|mark|o:p)(?:\s[^<>]*)?>", re.I)
_BLOCK_TAG = re.compile(
    r"</?(?:br|p|div|h\d|hr|li|[ou]l|center|img|table|t[rdh]|tbody)"
    r"(?:\s[^<>]*)?/?>",
    re.I,
)
_STYLE_OR_PIPED_TEXT = re.compile(r"<style[^<>]*>[^<>]*</style>|<!--[^<>]*-->|\$\{[^{}]*\}", re.I)
_LABEL = r"(?:(?i:item|question|frage|pregunta|domanda|nr\.?|no\.)\s?|[A-Za-z][A-Za-z_]{0,11}-?)?\d{1,3}"
_NUMBERING = re.compile(
    rf"[(\[]{_LABEL}[a-z]?[)\]]\s*"  # (1) or [Q1]
    rf"|#?{_LABEL}(?:[._ ]\d{{1,3}})*[a-zA-Z]?(?:\s*[.):](?!\d)|\s+[-–—]\s|\s+(?=[A-Z¿]))\s*"  # 1) or Q1.
    r"|[a-z][.)]\s+|[-–•*]\s+"
)
_SCALE_PREFIX = re.compile(r"[A-Z][A-Z0-9_-]{1,11}(?:\s*:|\s+[-–—]\s)\s*")
_KEY_MARK = re.compile(
    r"\s*(?:[(\[](?:r|rev\.?|reversed?|reverse[- ]\w+"
    r"|invertiert|inverso|[-–+*])[)\]]|\*)$",
    re.I,
)
_LEADING_KEY_MARK = re.compile(r"[(\[](?:R|[-–+])[)\]]\s*")
_BRACKETED_ITEM = re.compile(r"([^\[\]]*)\[([^\[\]]+)\]")
_STEM_END = re.compile(r"(?:\s[-–—]|[:?…!]|(?<!\.\w)\.)(?=\s)|(?:…|\.\.\.)(?=\w)")
_QUALTRICS_ENDING = re.compile(r"\s-\s(?:Selected Choice|\d+)$")


def clean_wording(texts: Sequence[str], names: Sequence[str]) -> list[str]:
    """The items' own words. Empty for a label that only repeats its column's name or number."""
    plain = [plain_text(text) for text in texts]
    bare = [_without_numbering(text) for text in plain]
    bare = [_without_numbering(text) for text in _without_stems(bare)]
    prefixes = Counter(match[0] for text in bare if (match := _SCALE_PREFIX.match(text)))
    cleaned = []
    for text, name in zip(bare, names, strict=True):
        if (match := _SCALE_PREFIX.match(text)) and prefixes[match[0]] > 1:
            text = _without_numbering(text[match.end() :])
        if re.search(r"\d", name):
            text = re.sub(rf"^{re.escape(name)}\b[\s.:)-]*", "", text, flags=re.IGNORECASE)
        text = _KEY_MARK.sub("", text).lstrip(".… ")
        is_label_only = re.fullmatch(rf"(?:[A-Z][\w-]* )?{_LABEL}\w?|[\d\s.?-]*|[A-Z]{{2,}} \d+", text)
        cleaned.append("" if is_label_only else text)
    return cleaned


def plain_text(text: str) -> str:
    """Without HTML, entities, or the garbling that comes from decoding with the wrong code page."""
    text = html.unescape(html.unescape(ftfy.fixes.remove_terminal_escapes(ftfy.fix_encoding(text))))
    text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", _STYLE_OR_PIPED_TEXT.sub(" ", text)))
    text = "".join(letter if letter.isprintable() else " " for letter in re.sub("[\u00ad\u200b]", "", text))
    return _QUALTRICS_ENDING.sub("", " ".join(text.replace("**", "").split()))


def shared_stem(text: str) -> str:
    """The question in "question [item]" or "question - item", folded. Empty if there is none."""
    match = _BRACKETED_ITEM.fullmatch(text)
    return folded(match[1] if match else text.partition(" - ")[0] if " - " in text else "")


def _without_numbering(text: str) -> str:
    for pattern in (_NUMBERING, _LEADING_KEY_MARK):
        if match := pattern.match(text):
            text = text[match.end() :]
    return text


def _without_stems(texts: list[str]) -> list[str]:
    """Remove what several items share up to a dash, a colon or the end of a sentence."""
    texts = [_KEY_MARK.sub("", text) for text in texts]
    bracketed = [_BRACKETED_ITEM.fullmatch(text) for text in texts]
    questions = Counter(match[1] for match in bracketed if match)
    texts = [
        match[2].strip() if match and (questions[match[1]] > 1 or not match[1]) else text
        for text, match in zip(texts, bracketed, strict=True)
    ]
    starts = [[text[: end.end()] for end in _STEM_END.finditer(text[:5_000])] for text in texts]
    # Counting distinct texts keeps an item that was asked twice from being its own stem.
    shared = Counter(start for own in dict(zip(texts, starts, strict=True)).values() for start in own)
    stems = [max((start for start in own if shared[start] > 1), key=len, default="") for own in starts]
    return [text.removeprefix(stem).lstrip() for text, stem in zip(texts, stems, strict=True)]
