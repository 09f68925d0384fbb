"""Parse texts into a table with a compact row for each token, which marks the words of a network."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import pandas as pd

from psyloom.language.lexicons.wordnet import wordnet
from psyloom.language.negation import negated_tokens
from psyloom.language.rules import Language, is_content, lemma, pronoun

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc, Token

_COLUMNS = {
    "post": "int32",  # the text's position, from 0
    "sentence": "int32",  # within the post, from 0
    "form": "category",  # in lower case; empty if hidden
    "lemma": "category",  # in lower case, but for German nouns; empty if hidden
    "word_class": "category",  # NOUN, VERB, ADJ and so on
    "tag": "category",  # the pipeline's own: for English, Penn Treebank's
    "dep": "category",
    "head": "int32",  # rows from here to the token's head; 0 for a root
    "is_word": "bool",  # is not hidden and, in informal text, starts with a letter, as covid-19 does
    "is_content": "bool",  # a noun, verb, adjective or adverb that carries a topic
    "is_pronoun": "bool",  # a personal one, whose forms share one node
    "is_hidden": "bool",  # stands for a name, a link or an address
    "negated": "bool",
    "node": "category",  # its word in a network, such as "I" or "not sleep"; empty if it is none
}
_HEDGES = ("kind", "sort")  # "kind of sad" speaks of no kindness
_WORD = re.compile(r"[^\W\d_][^\W_]*(?:[-'][^\W_]+)*")
_UNRELATED = 0.15  # as a cosine
APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´`", "'"))
_QUOTES = re.compile(r'["“”„«»]')
# decaído(a), critico/a, Mitarbeiter*innen, thing(s)
_OPTIONAL_ENDING = re.compile(
    r"(?<=\w\w)(\((?:[aeios]|as|os|es|in|innen)\)|/(?:[aeio]|as|os)\b|[*:/]-?in(?:nen)?\b)"
)
_SENTENCE_START = re.compile(r"(^\W*|(?<!\.\w)(?<!\betc)[.!?] )(\w)")
_HYPHENATED = re.compile(r"[^\W\d]+(?:-[^\W\d]+)+(?:-?\d+)?")


def token_table(
    docs: Iterable[tuple[int, "Doc"]],
    language: Language,
    *,
    informal: bool = False,
    hides: Callable[[str], bool] | None = None,
) -> pd.DataFrame:
    """`docs` come with their text's position, and a long text may come as several.

    Items are edited, and posts are not. So in `informal` English, a word may hold digits (in an item that
    would be a code), emoticons and the hedge "kind of" are no words, and a plural that is tagged as a name is
    still made singular. `hides` knows the forms that only stand in for a name or a link.
    """
    rows: list[tuple[Any, ...]] = []
    for post, doc in docs:
        sentence = rows[-1][1] if rows and rows[-1][0] == post else -1
        negated = negated_tokens(doc, language)
        for token in doc:
            form, word_class, is_negated = token.lower_, token.pos_, token.i in negated
            sentence += bool(token.is_sent_start)
            is_hidden = hides is not None and hides(form)
            base = _informal_label(token) if informal and language.code == "en" else _label(token, language)
            if token.tag_ == "NNS" and language.code == "en":
                base = _likeliest_singular(form, base)
            if is_hidden:
                form = base = ""
            is_word = not is_hidden and (not informal or _is_word(form))
            content = (
                is_word
                and is_content(token, language, with_digits=informal)
                and not (informal and form in _HEDGES and _precedes_of(token))
            )
            node = person = pronoun(token, language) or ""
            # A negated light verb stays, or "I get nothing done" would lose its negation with it.
            if not person and (content or (is_word and is_negated and word_class == "VERB")):
                node = f"{language.not_word} {base}" if is_negated else base
            grammar = (word_class, token.tag_, token.dep_, token.head.i - token.i)
            marks = (is_word, content, bool(person), is_hidden, is_negated)
            rows.append((post, sentence, form, base, *grammar, *marks, node))
    columns = {  # one at a time, which takes less memory than a table of objects
        name: pd.Series([row[place] for row in rows], dtype="str" if kind == "category" else kind).astype(
            kind
        )
        for place, (name, kind) in enumerate(_COLUMNS.items())
    }
    return pd.DataFrame(columns)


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


def _has_wrong_lemma(token: "Token") -> bool:
    """Trained lemmatisers sometimes invent a word. English has one that follows rules, and does not."""
    entry = token.vocab[(token.lemma_.split() or [token.text])[0]]
    if token.lang_ == "en" or not token.has_vector or entry.lower_ == token.lower_:
        return False
    if not entry.has_vector:
        return True
    is_unrelated = entry.vector @ token.vector < _UNRELATED * entry.vector_norm * token.vector_norm
    return bool(is_unrelated and entry.lower_[:2] != token.lower_[:2])


def _label(token: "Token", language: Language) -> str:
    """The lemma as it is shown. A German verb gets its separated particle back."""
    particle = "".join(child.lower_ for child in token.children if child.dep_ == "svp")
    word = particle + (token.lower_ if _has_wrong_lemma(token) else lemma(token))
    return word.capitalize() if language.capitalises_nouns and token.pos_ in ("NOUN", "PROPN") else word


def _informal_label(token: "Token") -> str:
    base = lemma(token)
    return _singular(base) if base.endswith("s") and token.pos_ == "PROPN" else base


def _precedes_of(token: "Token") -> bool:
    return token.i + 1 < len(token.doc) and token.nbor().lower_ == "of"


@lru_cache(maxsize=100_000)
def _singular(noun: str) -> str:
    """The tagger takes some plurals for proper nouns, and then leaves them as they are."""
    return next(iter(wordnet().base_forms(noun, "NOUN")), noun)


@lru_cache(maxsize=100_000)
def _likeliest_singular(plural: str, singular: str) -> str:
    """Of two, the lemmatiser may take the one that nobody means: taxis for taxes."""
    forms = [form for form in wordnet().base_forms(plural, "NOUN") if form != plural]
    seen = [form for form in forms if any(meaning.seen for meaning in wordnet().meanings(form, "NOUN"))]
    return seen[0] if seen and singular in forms and singular not in seen else singular


@lru_cache(maxsize=100_000)
def _is_word(form: str) -> bool:
    return bool(_WORD.fullmatch(form.lstrip("'")))
