"""Each language's word lists, from data/languages.toml, and what they say of a parsed token."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from psyloom.errors import SettingError

if TYPE_CHECKING:
    from spacy.tokens import Token

_CONTENT_CLASSES = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}


@dataclass(frozen=True)
class Language:
    """A language's pipeline and word lists.

    One without lists of its own runs on general rules: the tagger's word classes alone.

    Attributes
    ----------
    code, name
        Its two-letter code and its English name.
    pipeline
        The name of its spaCy pipeline.
    can_be_fetched
        If not, users install the pipeline themselves.
    stemmer
        The name of its Snowball stemmer, if there is one.
    not_word
        What is written before a negated word.
    someone
        What stands for a hidden name when a text is encoded.
    negative_concord
        Whether two negators say no once.
    negates_next_word
        Whether a negator belongs to an adjective or adverb that follows it.
    capitalises_nouns
        Whether nouns are written with a capital.
    pronouns
        The node for each form of a personal pronoun.
    stop_words, always_kept
        Content words that carry no topic, and particles that do.
    negators, negative_pronouns, negative_predicates
        What negates: "not", "nothing" and "unable".
    negation_stoppers, light_words, any_words
        What ends a negation ("not only"), passes it on ("feel") and draws an object into it ("any").
    or_words, nor_words, and_words
        The conjunctions over which a negation may spread.

    Examples
    --------
    >>> from psyloom.language import get_language
    >>> get_language("de").not_word
    'nicht'
    """

    code: str
    name: str
    pipeline: str
    can_be_fetched: bool = True
    stemmer: str | None = None
    not_word: str = "not"
    someone: str = ""
    negative_concord: bool = True
    negates_next_word: bool = False
    capitalises_nouns: bool = False
    pronouns: Mapping[str, str] = field(default_factory=dict, repr=False)
    stop_words: frozenset[str] = field(default=frozenset(), repr=False)
    always_kept: frozenset[str] = field(default=frozenset(), repr=False)
    negators: frozenset[str] = field(default=frozenset(), repr=False)
    negative_pronouns: frozenset[str] = field(default=frozenset(), repr=False)
    negative_predicates: frozenset[str] = field(default=frozenset(), repr=False)
    negation_stoppers: frozenset[str] = field(default=frozenset(), repr=False)
    light_words: frozenset[str] = field(default=frozenset(), repr=False)
    any_words: frozenset[str] = field(default=frozenset(), repr=False)
    or_words: frozenset[str] = field(default=frozenset(), repr=False)
    nor_words: frozenset[str] = field(default=frozenset(), repr=False)
    and_words: frozenset[str] = field(default=frozenset(), repr=False)

    @property
    def has_own_rules(self) -> bool:
        return bool(self.negators)


@cache
def languages() -> dict[str, Language]:
    """Give every language with a spaCy pipeline, by its two-letter code.

    Examples
    --------
    >>> from psyloom.language import languages
    >>> languages()["es"].name
    'Spanish'
    """
    table = tomllib.loads(files("psyloom.language").joinpath("data/languages.toml").read_text("utf-8"))
    return {code: _build(code, entry) for code, entry in table.items()}


def offered_languages() -> dict[str, Language]:
    """Those whose pipeline psyloom can fetch, or finds installed."""
    return {code: one for code, one in languages().items() if one.can_be_fetched or find_spec(one.pipeline)}


def get_language(name: str) -> Language:
    """Look up a language.

    Parameters
    ----------
    name
        Its code or its English name, in any letter case. A region, as in "en-GB", is ignored.

    Examples
    --------
    >>> from psyloom.language import get_language
    >>> get_language("Italian").code
    'it'
    """
    wanted = name.strip().lower().replace("_", "-").split("-")[0]
    for language in languages().values():
        if wanted in (language.code, language.name.lower()):
            return language
    raise SettingError(
        f"There is no spaCy pipeline for the language {name!r}. "
        f"Choose one of {', '.join(offered_languages())}."
    )


def _build(code: str, entry: dict[str, Any]) -> Language:
    lists: dict[str, Any] = {name: frozenset(words.split()) for name, words in entry.pop("words", {}).items()}
    pronouns = {form: node for node, forms in entry.pop("pronouns", {}).items() for form in forms.split()}
    return Language(code=code, pronouns=pronouns, **entry, **lists)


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


def is_negator_token(token: "Token", language: Language) -> bool:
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
    if token.pos_ not in _CONTENT_CLASSES or is_negator_token(token, language):
        return False
    has_digits = not with_digits and any(map(str.isdigit, word))
    if not any(map(str.isalpha, word)) or has_digits or (len(word) == 1 and word.isascii()):
        return False
    if not language.has_own_rules:
        return not token.is_stop
    if token.lower_ == "longer" and token.i and is_negator_token(token.nbor(-1), language):
        return False
    return language.stop_words.isdisjoint((word, token.lower_, f"{word}_{token.pos_}"))
