"""Tell which language some texts are written in."""

import pickle
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from psyloom.doors import option
from psyloom.downloads import built_once
from psyloom.errors import DataError
from psyloom.language.rules import Language, get_language, languages, offered_languages

# The identifier's names for languages that spaCy names otherwise, or that it often takes for a neighbour.
_ALIASES = {"no": "nb", "nn": "nb", "bs": "hr"}
# Lists of single words say little. Another language must be this much likelier than one with own rules.
_LOG_ODDS_FOR_OTHERS = 15.0
_SAMPLE = 2_000  # characters of one text
_FEWEST_LETTERS = 12  # the identifier knows nothing of a word or two
_LETTER = re.compile(r"[^\W\d_]")


def choose_language(name: str | None, texts: Iterable[str]) -> Language:
    """The named language, or else that of `texts`."""
    return get_language(name) if name else detect_language(texts)


def detect_language(texts: Iterable[str]) -> Language:
    """Tell the language of some texts, taken together.

    Parameters
    ----------
    texts
        Items, sentences or single words. The first 20,000 characters in sorted order are read.

    Examples
    --------
    >>> from psyloom.language import detect_language
    >>> detect_language(["Ich fühle mich oft müde.", "Ich schlafe schlecht."]).name
    'German'
    """
    code = likeliest_language(" ".join(sorted(texts))[:20_000], load_identifier())
    if code not in languages():
        raise DataError(
            f"The wording seems to be in the language {code!r}, for which spaCy has no pipeline. Give an "
            f"English translation with {option('texts')}, or set {option('language')} to one of "
            f"{', '.join(offered_languages())}."
        )
    return languages()[code]


def likeliest_language(text: str, identifier: Any) -> str:
    """Its code. spaCy may have no pipeline for it."""
    scores = dict(identifier.rank(text.lower()))
    best = max(scores, key=scores.__getitem__)
    best_known = max(
        (code for code, known in languages().items() if known.has_own_rules), key=scores.__getitem__
    )
    return (
        _ALIASES.get(best, best) if scores[best] - scores[best_known] > _LOG_ODDS_FOR_OTHERS else best_known
    )


def is_in_another_language(text: str, code: str) -> bool:
    """Whether it is clearly not in this one. `english.is_foreign` knows more of English."""
    sample = text[:_SAMPLE].lower()
    if len(_LETTER.findall(sample)) < _FEWEST_LETTERS and sample.isascii():
        return False
    scores = kept_identifier().rank(sample)  # the likeliest first
    own = next(score for name, score in scores if _ALIASES.get(name, name) == code or name == code)
    return bool(scores[0][1] - own > _LOG_ODDS_FOR_OTHERS)


@cache
def kept_identifier() -> Any:
    """For those who ask about one text at a time."""
    return load_identifier()


def load_identifier() -> Any:
    """Not cached, since it takes 70 MB."""
    from py3langid import __version__
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    name = f"py3langid-{__version__}-{np.__version__}"  # unpacking its own file takes ten times as long
    return pickle.loads(
        built_once(name, lambda: pickle.dumps(LanguageIdentifier.from_model_file(MODEL_FILE)))
    )
