"""English text without a parser: its sentences, and whether it is English at all."""

import re
from functools import lru_cache
from itertools import pairwise

from psyloom.language.detection import kept_identifier
from psyloom.language.lexicons.valence import english_valence
from psyloom.language.lexicons.wordnet import wordnet

_WORD = re.compile(r"[^\W\d_]+")
_DRAWN_OUT = re.compile(r"(.)\1\1+")
_LATIN_ENDS = "\u024f"
_SAMPLE = 2_000  # characters
_MOSTLY_ENGLISH = 0.7
_LOG_ODDS_AGAINST = 30  # the more words are English, the surer the identifier must be: "I am tierd"
_FEWEST_WORDS = 3  # the identifier calls "sad" foreign
# WordNet holds only nouns, verbs, adjectives and adverbs. The last few are what apostrophes leave.
_FUNCTION_WORD_LIST = """
am is be do go so no ok up as by oh hi u
a an the and or but if nor than that this these those because although though unless until while since
whether i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers
herself it its itself they them their theirs themselves who whom whose which what when where how of to for
from with without into onto upon at in on against among during toward towards would could should shall ought
cannot anything everything something anyone everyone anybody everybody else others dont cant didnt doesnt
isnt wasnt couldnt wouldnt im ive idk s t m d ll re ve don didn doesn isn wasn aren weren hasn hadn couldn
wouldn shouldn
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORD_LIST.split())
_TITLES = r"(?<!\bmr)(?<!\bmrs)(?<!\bms)(?<!\bdr)(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\b[ap]\.m)"
# People leave out the space after a full stop, and end a sentence with a line break alone.
_BREAK = re.compile(
    rf"(?i:{_TITLES}\.[\"'”’)]*)(?<=\S)\s+|[!?…][\"'”’)]*\s+|(?<=[a-z]{{2}})[.!?](?=[A-Z][a-z' ’])|[\r\n]"
)


def split_sentences(text: str) -> list[str]:
    """Each keeps its closing marks, and has single spaces. Pieces with no letter or digit are dropped."""
    ends = [0, *(match.end() for match in _BREAK.finditer(text)), len(text)]
    pieces = (" ".join(text[start:end].split()) for start, end in pairwise(ends))
    return [piece for piece in pieces if any(map(str.isalnum, piece))]


@lru_cache(maxsize=200_000)
def is_english_word(word: str) -> bool:
    """`word` is in lower case."""
    if (plain := _DRAWN_OUT.sub(r"\1", word)) != word:  # baaad
        return is_english_word(plain) or is_english_word(_DRAWN_OUT.sub(r"\1\1", word))
    return word in FUNCTION_WORDS or word in english_valence() or bool(wordnet().base_forms(word))


def is_foreign(text: str) -> bool:
    """Another script is foreign. In this one, few words must be English, and the identifier must agree."""
    sample = text[:_SAMPLE].lower()
    words = _WORD.findall(sample)
    others = () if sample.isascii() else [word for word in words if max(word) > _LATIN_ENDS]
    if others and 2 * sum(map(len, others)) > sum(map(len, words)):
        return True
    english = sum(map(_tells_of_english, words))
    if english >= _MOSTLY_ENGLISH * len(words) or len(words) < _FEWEST_WORDS:
        return False
    scores = dict(kept_identifier().rank(sample))
    return bool(max(scores.values()) - scores["en"] > _LOG_ODDS_AGAINST * (english / len(words)) ** 2)


@lru_cache(maxsize=200_000)
def _tells_of_english(word: str) -> bool:
    """WordNet knows most pairs of letters as an abbreviation, and other languages' articles with them."""
    return word in FUNCTION_WORDS or (len(word) > 2 and is_english_word(word))
