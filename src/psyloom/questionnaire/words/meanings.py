"""What the items mean, as vectors: the encoder's, or without one, those of the word network."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from psyloom.language.encoders.registry import UNRELATED_COSINE
from psyloom.language.tokens import normalise
from psyloom.questionnaire.words.communities import Words

RELATED = 0.5
"""Under the default encoder, two items with a lower cosine are not taken for paraphrases."""

_RELATED_IN_WORDS = 0.35
_WEIGHT_OF_COMMUNITIES = 0.5


@dataclass(frozen=True, eq=False)
class Meanings:
    words: Words
    texts: pd.Series = field(repr=False)  # by item, where it has one

    @cached_property
    def vectors(self) -> pd.DataFrame:
        """Of unit length, for the items that have any."""
        return self._of_words(self._mentions) if self.words.vectors is None else self.words.vectors

    @property
    def related(self) -> float:
        return self.words.thresholds.rescaled(RELATED) if self.words.encoder else _RELATED_IN_WORDS

    @property
    def unrelated(self) -> float:
        return self.words.thresholds.rescaled(UNRELATED_COSINE) if self.words.encoder else 0.0

    @property
    def source(self) -> str:
        """As in "cosines between ..."."""
        if encoder := self.words.encoder:
            return f"the items' sentence vectors ({encoder.card.title})"
        return "the items' word stems and word communities, weighted by their rarity"

    @cached_property
    def negated(self) -> pd.Series:
        """By item, whether it has a negated word."""
        uses = self.words.network.mentions
        is_negated = uses["word"].map(self.words.network.words["negated"]).groupby(uses["item"]).any()
        return is_negated.reindex(self.texts.index, fill_value=False).astype(bool)

    @cached_property
    def themes(self) -> pd.Series:
        """By item, the community that holds most of its words, with rare words counting more."""
        uses = self._mentions
        weights = uses["weight"].groupby([uses["item"], uses["word"].map(self.words.membership)]).sum()
        main = weights.sort_values(ascending=False, kind="stable").groupby(level=0).head(1)
        return pd.Series(dict(main.index.tolist()), dtype="Int64").reindex(self.texts.index)

    def sentence(self, item: str) -> str:
        return normalise(self.texts[item], self.words.network.language)

    def without(self, pattern: re.Pattern[str], items: pd.Index) -> pd.DataFrame:
        """The vectors, with `pattern` struck out of these items."""
        left = [" ".join(pattern.sub(" ", self.sentence(item)).split()) or "." for item in items]
        if encoder := self.words.encoder:
            vectors = self.vectors.copy()
            vectors.loc[items] = encoder.encode(left)
            return vectors
        uses = self._mentions
        is_own = uses["item"].isin(items)
        everywhere = uses[is_own].groupby("word")["item"].nunique() == len(items)
        return self._of_words(uses[~(is_own & uses["word"].isin(everywhere.index[everywhere]))])

    def carrying_words(self, own: pd.Index, others: pd.Index, most: int) -> tuple[str, ...]:
        """Those that many of the `own` items use and few others do, and that lie near their meaning."""
        uses, network = self._mentions, self.words.network
        uses = uses[~uses["word"].isin(network.language.light_words)]
        counts = uses.loc[uses["item"].isin(own), "word"].value_counts().sort_index()
        weights = counts**2 / network.words["n_items"][counts.index] if len(others) else counts.astype(float)
        if (encoder := self.words.encoder) and len(counts):
            direction = self.vectors.loc[own].mean() - (self.vectors.loc[others].mean() if len(others) else 0)
            weights *= np.maximum(encoder.encode(list(counts.index)) @ direction.to_numpy(), 0) ** 2
        ranked = weights[weights > 0].sort_values(ascending=False, kind="stable").index
        stems = network.words["stem"][ranked].str.removeprefix(f"{network.language.not_word} ")
        return tuple(ranked[~stems.duplicated()][:most])

    @cached_property
    def _mentions(self) -> pd.DataFrame:
        """Without pronouns, and with each word's weight."""
        words, uses = self.words.network.words, self.words.network.mentions
        uses = uses[uses["word"].map(words["word_class"]) != "PRON"]
        return uses.assign(
            weight=np.log((len(self.texts) + 1) / uses["word"].map(words["n_items"]).astype(float))
        )

    def _of_words(self, uses: pd.DataFrame) -> pd.DataFrame:
        stems, communities = (
            _unit(uses["weight"].groupby([uses["item"], uses["word"].map(key)]).sum().unstack(fill_value=0.0))
            for key in (self.words.network.words["stem"], self.words.membership)
        )
        joined = pd.concat([stems, _WEIGHT_OF_COMMUNITIES * communities], axis=1, ignore_index=True)
        return _unit(joined.fillna(0).loc[self.texts.index.intersection(stems.index, sort=False)])


def _unit(vectors: pd.DataFrame) -> pd.DataFrame:
    return vectors.div(np.linalg.norm(vectors.to_numpy(float), axis=1), axis=0)
