"""Refuse target words that no text uses, before the slow steps, and keep hidden ones out of the report."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from Stemmer import Stemmer

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.language.rules import get_language
from psyloom.notes import Note
from psyloom.privacy import HIDDEN, PLACEHOLDER, Shown
from psyloom.prose import listed

_WORD = re.compile(r"[^\W\d_][^\W_]*(?:-[^\W_]+)*")


def hidden_target_note() -> Note:
    text = "A word that you asked about is hidden as a name, as too rare, or by your choice."
    advice = f"To analyse it, name it with {option('keep_words')} and not with {option('hide_words')}."
    return Note("target_hidden", f"{text} {advice}", "warning")


def shown_targets(targets: Iterable[str], shown: Shown) -> tuple[str, ...]:
    return tuple(HIDDEN if shown.withholds(target) else target for target in targets)


def base_forms(word: str, language: str) -> list[str]:
    """What it shares with its inflections: WordNet's forms for English, and otherwise its stem."""
    if language == "en":
        return list(wordnet().base_forms(word))
    stemmer = get_language(language).stemmer
    return [Stemmer(stemmer).stemWord(word.lower())] if stemmer else []


def check_targets(targets: Sequence[str], texts: Iterable[str], language: str = "en") -> None:
    """`texts` are cleaned. They are read only as far as the first use of a target, in any form."""
    wanted = {form for target in targets for form in (target, *base_forms(target, language))}
    # The parser also knows the forms of words that WordNet lacks, such as "vaping".
    stems = tuple(target.removesuffix("e") for target in targets if not base_forms(target, language))
    counts: Counter[str] = Counter()
    for text in texts:
        whole = _WORD.findall(PLACEHOLDER.sub(" ", text).lower().replace("\u2010", "-"))
        words = {part for word in whole for part in (word, *word.split("-"))}
        new = (word for word in words if word not in counts)
        if any(
            word.startswith(stems) or wanted.intersection((word, *base_forms(word, language))) for word in new
        ):
            return
        counts.update(words)
    repeated = [word for word, count in counts.items() if count > 1]
    close = [match for target in targets for match in get_close_matches(target, repeated, 2, 0.75)]
    raise DataError(
        f"No text uses {listed(map(repr, targets), last='or')}, given with {option('targets')}. "
        + (f"Did you mean {listed(close, last='or')}?" if close else "Name a word that the texts use.")
        + f" If it was hidden as a name, add it to {option('keep_words')}."
    )
