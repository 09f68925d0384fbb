"""Tell a language's words from people's names, by the table of word vectors in its pipeline.

The table lists spellings by frequency, so it says how often each has a capital. That is not enough for German
nouns, so a regression on the vectors also says how like a name each is. Nothing is parsed, and nothing that
comes from a pipeline is shipped: their licences differ.
"""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from psyloom.language.rules import get_language
from psyloom.language.vector_tables import vector_table
from psyloom.privacy.lexicon import Kind, cues_of
from psyloom.privacy.vocabulary import vocabulary

_COMMONEST = 150_000  # rarer spellings are often slips
_EVERYDAY = 10_000
_NEIGHBOURS = 12
_PLURALS = ("e", "n", "en", "er", "ern", "innen")
_UMLAUTS = str.maketrans("aou", "äöü")


@dataclass(frozen=True)
class WordKinds:
    """A `privacy.lexicon.Lexicon`. It is small to send to a worker, which reads the table itself."""

    code: str

    @property
    def capitalises_nouns(self) -> bool:
        return get_language(self.code).capitalises_nouns

    def kind(self, form: str) -> Kind:
        return _kind(self.code, form)


@lru_cache(maxsize=200_000)
def _kind(code: str, form: str) -> Kind:
    form = form.rpartition("'")[2]  # d'ansia, D'Angelo
    if not form or form.isdecimal() or form.startswith("<") or any(form in cue for cue in cues_of(code)):
        return Kind.WORD
    return _spellings(code).kind(form) if get_language(code).has_own_rules else Kind.UNKNOWN


class _Spellings:
    def __init__(self, code: str) -> None:
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import normalize
        from spacy.strings import StringStore
        from spacy.util import get_lang_class

        language, known = get_language(code), vocabulary()
        self._has_nouns, self._grammar = language.capitalises_nouns, get_lang_class(code).Defaults.stop_words
        table, rows = vector_table(language.pipeline)
        self._hashes = StringStore()
        keys = np.fromiter(rows, np.uint64, len(rows))
        self._ranks = np.argsort(keys)
        self._keys, self._rows = keys[self._ranks], np.fromiter(rows.values(), np.int32, len(rows))
        is_name = np.zeros(len(table), dtype=bool)  # the commonest spellings have a row each
        for name in known.names - known.foreign - known.places:
            rank = self._rank(name.title())
            if rank < len(table) and self._rank(name) > 8 * rank:
                is_name[self._rows[int(rank)]] = True
        vectors = normalize(table)
        # The list of names also has nouns and places, but their neighbours are no names.
        nearest = np.argpartition(-vectors[is_name] @ vectors.T, _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
        is_name[np.flatnonzero(is_name)] = is_name[nearest].mean(axis=1) >= 0.5
        model = LogisticRegression(C=10, class_weight={True: 3}, max_iter=300).fit(vectors, is_name)
        self._likeness = model.predict_proba(vectors)[:, 1]

    def kind(self, form: str) -> Kind:
        known = vocabulary()
        small, capital = self._rank(form), self._rank(form.title())
        if (form in self._grammar and small < capital) or len(form) < 3:  # the Italian list has Sara
            return Kind.WORD
        is_listed = form in known.names or form in known.listed
        if min(small, capital, self._rank(form.upper())) > _COMMONEST:
            if form in known.names:
                return Kind.NAME
            return Kind.WORD if self._is_rare_word(form) else Kind.UNKNOWN
        likeness = self._like_a_name(capital)
        is_a_place = capital < small and (form in known.proper or form in known.places)
        if likeness < (0.1 if is_listed and not is_a_place else 0.5):
            is_proper = is_a_place or (not self._has_nouns and capital < min(small / 2, _EVERYDAY))
            return Kind.SELDOM_A_NAME if is_listed and not is_proper else Kind.WORD
        if small < capital:
            return Kind.SELDOM_A_NAME
        if small < 4 * capital and small < _COMMONEST / 5:
            return Kind.OFTEN_A_NAME
        if self._has_nouns and self._has_plural(form, capital):
            return Kind.OFTEN_A_NAME if likeness > 0.5 else Kind.SELDOM_A_NAME
        return Kind.NAME

    def _is_rare_word(self, form: str) -> bool:
        small, capital, known = self._rank(form), self._rank(form.title()), vocabulary()
        if small < capital or (form in known.words and form not in known.listed):  # covid is in any language
            return True
        return self._has_nouns and capital < np.inf and self._like_a_name(capital) < 0.02

    def _has_plural(self, noun: str, rank: float) -> bool:
        stems = {
            noun,
            *(noun[:at] + noun[at].translate(_UMLAUTS) + noun[at + 1 :] for at in range(len(noun))),
        }
        plurals = {stem + ending for stem in stems for ending in ("", *_PLURALS)} - {noun}
        ranks = (self._rank(plural.title()) for plural in plurals)
        return any(own < 20 * rank and self._like_a_name(own) < 0.1 for own in ranks)

    def _like_a_name(self, rank: float) -> float:
        return 0.0 if rank == np.inf else float(self._likeness[self._rows[int(rank)]])

    def _rank(self, spelling: str) -> float:
        key = np.uint64(self._hashes[spelling])
        place = min(int(self._keys.searchsorted(key)), len(self._keys) - 1)
        return float(self._ranks[place]) if self._keys[place] == key else np.inf


_spellings = cache(_Spellings)
