"""Prepare text for the parser, and say which of its tokens are words of a network."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from psyloom.language.rules import Language

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc, Token

_CONTENT_CLASSES = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
_UNRELATED = 0.15  # as a cosine
APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´`", "'"))
_QUOTES = re.compile(r'["“”„«»]')
# decaído(a), critico/a, Mitarbeiter*innen, thing(s)
_OPTIONAL_ENDING = re.compile(
    r"(?<=\w\w)(\((?:[aeios]|as|os|es|in|innen)\)|/(?:[aeio]|as|os)\b|[*:/]-?in(?:nen)?\b)"
)
_SENTENCE_START = re.compile(r"(^\W*|(?<!\.\w)(?<!\betc)[.!?] )(\w)")
_HYPHENATED = re.compile(r"[^\W\d]+(?:-[^\W\d]+)+")


def parse(
    texts: Iterable[str], language: Language, pipeline: "Pipeline", batch_size: int | None = None
) -> Iterator["Doc"]:
    """One document per text, so that no tree spans two. Hyphenated words become one token."""
    for doc in pipeline.pipe((normalise(text, language) for text in texts), batch_size=batch_size):
        with doc.retokenize() as retokenizer:
            for match in _HYPHENATED.finditer(doc.text):
                span = doc.char_span(*match.span())
                if span is not None and len(span) > 1:
                    ending = span[-1].lemma_ if span[-1].pos_ == "NOUN" else span[-1].text
                    retokenizer.merge(span, attrs={"LEMMA": span[:-1].text + ending})
        yield doc


def normalise(text: str, language: Language) -> str:
    """Remove differences of typing that would change the parse: quotes, spacing, case, the full stop."""
    text = unicodedata.normalize("NFC", text).translate(APOSTROPHES)
    text = " ".join(_QUOTES.sub("", text).replace("—", " — ").replace("…", " ").split())
    if text.isupper() or not language.capitalises_nouns:
        text = text.lower()
    text = _OPTIONAL_ENDING.sub("", text)
    if language.code == "en":
        text = re.sub(r"\bi\b(?!\.e)", "I", text)
    text = _SENTENCE_START.sub(lambda match: match[1] + match[2].upper(), text)
    return text if text.endswith((".", "?", "!", "。")) else text.rstrip(" ,;:") + "."


def lemma(token: "Token") -> str:
    """In lower case, without the pronouns that Spanish and Italian attach to a verb."""
    return (token.lemma_.split() or [token.text])[0].lower()


def pronoun(token: "Token", language: Language) -> str | None:
    """The one node that all forms of a personal pronoun fold into."""
    if not language.has_own_rules:
        is_personal = token.pos_ == "PRON" and "Prs" in token.morph.get("PronType", [])
        return lemma(token) if is_personal else None
    # The class matters for German "sein" and English "mine".
    return language.pronouns.get(token.lower_) if token.pos_ not in ("AUX", "VERB", "NOUN") else None


def is_negator(token: "Token", language: Language) -> bool:
    if not language.has_own_rules:
        marked = token.morph.get("Polarity", []) + token.morph.get("PronType", [])
        is_function_word = token.pos_ not in ("VERB", "ADJ", "NOUN")
        return token.lower_ == language.not_word or ("Neg" in marked and is_function_word)
    return token.lower_ in language.negators or token.lower_ in language.negative_pronouns


def is_content(token: "Token", language: Language, *, with_digits: bool = False) -> bool:
    """`with_digits` admits words such as covid-19. In an item, they would be codes or amounts."""
    if token.lower_ in language.always_kept:
        return token.dep_ != "prep" or not token.n_rights  # "down the road" is no mood
    word = lemma(token)
    if token.pos_ not in _CONTENT_CLASSES or is_negator(token, language):
        return False
    has_digits = not with_digits and any(map(str.isdigit, word))
    if not any(map(str.isalpha, word)) or has_digits or (len(word) == 1 and word.isascii()):
        return False
    if not language.has_own_rules:
        return not token.is_stop
    if token.lower_ == "longer" and token.i and is_negator(token.nbor(-1), language):
        return False
    return language.stop_words.isdisjoint((word, token.lower_, f"{word}_{token.pos_}"))


def _has_wrong_lemma(token: "Token") -> bool:
    """Trained lemmatisers sometimes invent a word. English has one that follows rules, and does not."""
    entry = token.vocab[(token.lemma_.split() or [token.text])[0]]
    if token.lang_ == "en" or not token.has_vector or entry.lower_ == token.lower_:
        return False
    if not entry.has_vector:
        return True
    is_unrelated = entry.vector @ token.vector < _UNRELATED * entry.vector_norm * token.vector_norm
    return bool(is_unrelated and entry.lower_[:2] != token.lower_[:2])


def label(token: "Token", language: Language) -> str:
    """The lemma as it is shown. A German verb gets its separated particle back."""
    particle = "".join(child.lower_ for child in token.children if child.dep_ == "svp")
    word = particle + (token.lower_ if _has_wrong_lemma(token) else lemma(token))
    return word.capitalize() if language.capitalises_nouns and token.pos_ in ("NOUN", "PROPN") else word
