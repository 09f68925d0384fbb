"""Count the phrases of a corpus, and judge them by their parts of speech."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations, pairwise

import pandas as pd

from psyloom.corpus.themes.words import Runs, Word
from psyloom.prose import counted

Phrase = tuple[str, ...]
People = Sequence[int] | None  # a number for each post's writer. Without them, every post stands alone.

# N is a noun, V a verb, J an adjective and R an adverb. The paper lists the first line and ends with "etc.",
# its printed examples add the second, and the third holds the noun phrases that they imply.
PATTERNS = (*("NVN", "NVJ", "JVN", "JVJ", "NJN"), *("VJN", "NNN", "NRJ"), *("JNN", "JJN", "VNN"))
# The same phrases where the verb comes last, and where an adjective follows its noun.
_OTHER_ORDERS = {"de": ("NNV", "JNV", "NJV")} | dict.fromkeys(("es", "it"), ("NNJ", "VNJ", "NJJ", "NJV"))

_COPIES = ((5, 4), (8, 30))  # the fewest trigrams that copies share, and the most posts that may have each


@dataclass(slots=True)
class Uses:
    posts: set[int] = field(default_factory=set)
    forms: Counter[tuple[Word, ...]] = field(default_factory=Counter)

    @property
    def words(self) -> tuple[Word, ...]:
        """As the phrase was most often typed and tagged."""
        return min(self.forms, key=lambda form: (-self.forms[form], form))


@dataclass(frozen=True)
class PhraseCounts:
    """The phrases of a whole corpus, as `count_phrases` gives them. Posts are known by their place in it.

    Attributes
    ----------
    words, bigrams, trigrams
        Each phrase, as a tuple of words, with the posts that use it and the forms that it has there. The
        trigrams are only those that fit a pattern.
    people
        Whose each post is, if support counts people.
    posts
        The runs that were counted.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import count_phrases, runs_of
    >>> posts = runs_of(parse_posts(["Loud noise causes severe anxiety."] * 2), 2)
    >>> count_phrases(posts).posts_with("anxiety")
    2
    """

    words: Mapping[Phrase, Uses]
    bigrams: Mapping[Phrase, Uses]
    trigrams: Mapping[Phrase, Uses]
    people: People = None
    posts: Sequence[Runs] = field(default=(), repr=False)

    def writer_of(self, post: int) -> int:
        """A number for the person, or for the post if each stands alone."""
        return post if self.people is None else self.people[post]

    def support(self, posts: Set[int]) -> int:
        """The number of people who wrote these posts, or of the posts if each stands alone."""
        return len(posts if self.people is None else {self.people[post] for post in posts})

    def support_of(self, word: str) -> int:
        """That of the posts that use the word."""
        return self._word_support.get(word, 0)

    def posts_with(self, word: str) -> int:
        """The number of posts that use the word."""
        return len(self.words.get((word,), Uses()).posts)

    def glue(self, trigram: Phrase) -> int:
        """The support of the rarer of its two bigrams."""
        return min(self.support(self.bigrams[pair].posts) for pair in pairwise(trigram))

    def ppmi(self, phrase: Phrase) -> float:
        """Positive pointwise mutual information, in bits. Each probability is a count over all words."""
        together = (self.bigrams if len(phrase) == 2 else self.trigrams)[phrase].forms.total() / self._total
        apart = math.prod(self.words[word,].forms.total() / self._total for word in phrase)
        return max(math.log2(together / apart), 0.0)

    @cached_property
    def _word_support(self) -> dict[str, int]:
        return {word: self.support(uses.posts) for (word,), uses in self.words.items()}

    @cached_property
    def _total(self) -> int:
        return sum(uses.forms.total() for uses in self.words.values())


def as_counted(table: pd.DataFrame, people: People) -> pd.DataFrame:
    """Where every post stands alone, the counts of people would only repeat those of posts."""
    return table.drop(columns=table.filter(like="people").columns) if people is None else table


def support_column(table: pd.DataFrame) -> str:
    return "people" if "people" in table else "posts"


def supporters(count: int, table: pd.DataFrame) -> str:
    """As "2 people" or "2 posts", by what the table's support counts."""
    return counted(count, "person", "people") if "people" in table else counted(count, "post")


def count_phrases(posts: Sequence[Runs], people: People = None) -> PhraseCounts:
    """Count the words, the bigrams, and the trigrams that fit a part-of-speech pattern.

    Parameters
    ----------
    posts
        What `runs_of` gives.
    people
        A number for each post's writer. Support then counts people, and tables get a column for them.

    Examples
    --------
    >>> from psyloom.corpus.posts import parse_posts
    >>> from psyloom.corpus.themes import count_phrases, runs_of
    >>> posts = runs_of(parse_posts(["Loud noise causes severe anxiety."] * 2), 2)
    >>> ("severe", "anxiety") in count_phrases(posts).bigrams
    True
    """
    trigrams = {
        phrase: uses
        for phrase, uses in _count(posts, 3).items()
        if len(set(phrase)) == 3 and pattern_of(uses.words)
    }
    return PhraseCounts(_count(posts, 1), _count(posts, 2), trigrams, people, posts)


def pattern_of(words: Sequence[Word]) -> str | None:
    """The name of the pattern that a trigram fits, if it passes the paper's filters."""
    kinds = "".join(word.kind for word in words)
    if any(word.tag == "MD" for word in words) or set(kinds) <= {"J", "R"}:
        return None
    fits = kinds in PATTERNS or kinds in _OTHER_ORDERS.get(words[0].language, ())
    return kinds if fits else "ROOT" if words[1].is_root else None


def near_copies(posts: Sequence[Runs]) -> set[int]:
    """Posts of which an earlier one is an edited copy, as when someone writes to two forums.

    Two such posts share half the trigrams of the shorter. Trigrams that many posts have may be a saying, so
    it takes more of those, as when one answer is sent in under many IDs.
    """
    trigrams = [sorted(uses.posts) for uses in _count(posts, 3).values()]
    sizes = Counter(number for users in trigrams for number in users)
    return {
        later
        for fewest, most in _COPIES
        for (earlier, later), count in Counter(
            pair for users in trigrams if len(users) <= most for pair in combinations(users, 2)
        ).items()
        if count >= max(fewest, min(sizes[earlier], sizes[later]) / 2)
    }


def _count(posts: Sequence[Runs], length: int) -> dict[Phrase, Uses]:
    found: dict[Phrase, Uses] = defaultdict(Uses)
    for number, post in enumerate(posts):
        for run in post:
            for start in range(len(run) - length + 1):
                words = tuple(run[start : start + length])
                uses = found[tuple(word.label for word in words)]
                uses.posts.add(number)
                uses.forms[words] += 1
    return dict(found)
