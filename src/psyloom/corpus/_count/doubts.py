"""What may make the scores mislead: the wrong dictionary, the wrong language, or too few words."""

import pandas as pd

from psyloom.doors import option
from psyloom.language.detection import is_in_another_language
from psyloom.language.dictionaries import Dictionary
from psyloom.language.english import is_foreign
from psyloom.language.rules import Language, languages
from psyloom.notes import Note
from psyloom.prose import counted, listed, shortened
from psyloom.readers.lexicons.liwc import WordDictionary

_SHORT = 20  # words
_RARE = 0.05  # of the texts
_FEWEST_ENTRIES, _MOST_ENTRIES = 20, 200  # to tell a dictionary's language by


def doubts_about(
    dictionary: Dictionary, categories: pd.DataFrame, median_words: float, language: Language
) -> list[Note]:
    """They lead the findings."""
    doubts, has_a_match = [], set(categories.loc[categories["n_texts"] > 0, "category"])
    if not has_a_match and dictionary.is_built_in:
        text = (
            f"No word is in the built-in lists, so every score is 0. Check that {option('text')} names the "
            "texts."
        )
        doubts.append(Note("nothing_matched", text, "warning"))
    for part in () if dictionary.is_built_in else dictionary.parts:
        if has_a_match.isdisjoint(part.categories):
            text = (
                f"No entry of {part.name} occurs in the texts, so its scores say nothing. Check that it is "
                f"for their language, which seems to be {language.name}, and that its stems end in *."
            )
            doubts.append(Note("nothing_matched", text, "warning"))
        elif language.code in languages() and _is_in_another_language(part, language.code):
            text = (
                f"The texts seem to be in {language.name}, and the entries of {part.name} in another "
                "language. If so, its matches are accidents of spelling, and its scores mean nothing."
            )
            doubts.append(Note("dictionary_in_another_language", text, "warning"))
    if has_a_match and median_words < _SHORT:
        text = (
            f"The texts are short: the median is {median_words:g} word{'s' * (median_words != 1)}, where one "
            f"match moves a rate by {100 / median_words:.0f} per 100 words. The score of a single text "
            "says little."
        )
        doubts.append(Note("short_texts", text, "warning"))
    return doubts


def notes_on(categories: pd.DataFrame, totals: dict[str, int]) -> list[Note]:
    notes, shares = (
        [],
        categories.set_index("category")["share_of_texts"].rename(lambda name: shortened(name, 30)),
    )
    if shares.any() and len(absent := shares.index[shares == 0]):
        text = f"No text has a word of {counted(len(absent), 'category', 'categories')}: {listed(absent)}."
        notes.append(Note("categories_without_matches", text))
    if len(rare := shares.index[(shares > 0) & (shares < _RARE)]):
        text = (
            f"Fewer than {_RARE:.0%} of the texts have a word of {listed(rare, last='or')}. A few texts can "
            "decide a result on such a category."
        )
        notes.append(Note("rare_categories", text))
    if count := totals["n_not_english"]:
        text = (
            f"Among mostly English texts, {count:,} seemed to be in another language. They were scored all "
            "the same, and an English dictionary finds little in them."
        )
        notes.append(Note("other_languages_scored", text, "warning"))
    if count := totals["n_by_characters"]:
        text = (
            f"In {counted(count, 'text')} with no spaces between words, each character counted as a word, "
            "and an entry could match inside a longer word. For rates per 100 true words, put spaces "
            "between the words first, as a segmenter such as jieba does."
        )
        notes.append(Note("counted_by_characters", text, "warning"))
    return notes


def _is_in_another_language(part: WordDictionary, code: str) -> bool:
    """By its whole words, since a stem belongs to no language."""
    words = [entry for entry in part.entries if entry.isalpha()]
    if len(words) < _FEWEST_ENTRIES:
        return False
    sample = " ".join(words[:: -(-len(words) // _MOST_ENTRIES)])
    return is_foreign(sample) if code == "en" else is_in_another_language(sample, code)
