"""The tables of emotions: for the corpus, each frame, each group and each text."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from psyloom.corpus.network.counts import EVERYONE, TALLIED, TALLIES, WHOLE, Counts, of_group, tally_column
from psyloom.corpus.network.options import Options
from psyloom.corpus.network.rates import (
    FEWEST_EMOTION_WORDS,
    MOST_UNITS_TESTED,
    TOO_LITTLE,
    compare_groups,
    emotion_rates,
    lexicon_null,
)
from psyloom.corpus.posts.writers import FEWEST_FOR_AN_INTERVAL
from psyloom.language.lexicons.emotions import EMOTIONS, EmotionLexicon
from psyloom.notes import Note
from psyloom.parallel.parts import Parts
from psyloom.prose import listed
from psyloom.stats.significance import holm, is_borderline

CORPUS = "(corpus)"  # as a scope; no word is spelt so

_WORDS_AN_EMOTION, _PERMUTATIONS_A_SCOPE = 25, 200


class Profiles(NamedTuple):
    rates: pd.DataFrame  # scope, group, emotion, status, count, per_100_words, low, high and the sizes
    comparisons: pd.DataFrame | None
    words: pd.DataFrame  # scope, emotion, word, n_texts, n_people, n_mentions
    lexicon_null: pd.DataFrame | None
    permutations: int
    notes: list[Note]


def emotion_profiles(
    parts: Parts,
    everyone: pd.DataFrame,
    counts: Counts,
    targets: Sequence[str],
    groups: Sequence[str],
    lexicon: EmotionLexicon,
    min_posts: int,
    options: Options,
) -> Profiles:
    """`everyone` is the study's table."""
    rates, comparisons, words, nulls, notes = {}, {}, {}, {}, []
    # With fewer, no p-value could stay below .05 when adjusted for the tests of all scopes.
    permutations = max(options.permutations, _PERMUTATIONS_A_SCOPE * (1 + len(targets)) - 1)
    compare = partial(compare_groups, permutations=permutations, seed=options.seed, progress=options.progress)
    for scope in (WHOLE, *targets):
        name = scope or CORPUS
        tallies = read_tallies(parts, scope)
        tallies = tallies[tallies["n_words"] > 0]
        who = everyone.reindex(tallies.index, columns=["person", "group"])
        words[name] = _commonest_words(
            counts.emotion_words[counts.emotion_words["scope"] == scope], min_posts
        )
        felt = counts.entries[counts.entries["scope"] == scope]
        comparable = []
        for group in (EVERYONE, *groups):
            is_in = (who["group"] == group) | (group == EVERYONE)
            rates[name, group] = emotion_rates(tallies[is_in], who.loc[is_in, "person"])
            if options.null == "lexicon":
                nulls[name, group] = lexicon_null(of_group(felt, group), lexicon)
            # Few emotion words in many texts is a finding, so only the number of people bars a group.
            if group != EVERYONE and who.loc[is_in, "person"].nunique() >= FEWEST_FOR_AN_INTERVAL:
                comparable.append(group)
        is_compared = who["group"].isin(comparable)
        where = f"in the frame of “{scope}”" if scope else "in the corpus"
        if len(comparable) > 1 and tallies.loc[is_compared, "n_emotion_words"].sum() >= FEWEST_EMOTION_WORDS:
            compared = who[is_compared]
            comparisons[name] = compare(
                tallies[is_compared], compared["group"].astype("str"), compared["person"]
            )
            if compared["person"].nunique() > MOST_UNITS_TESTED:
                tested = f"their test is of a random {MOST_UNITS_TESTED:,} people"
                notes.append(
                    Note("sampled_test", f"The groups' rates {where} are of all texts, and {tested}.")
                )
            if small := listed(group for group in groups if group not in comparable):
                text = f"With fewer than {FEWEST_FOR_AN_INTERVAL} people {where}, {small} took no part"
                notes.append(Note("small_group", f"{text} in the permutation test.", "warning"))
        elif groups:
            text = (
                f"There is {TOO_LITTLE} for a permutation test of the groups {where}. That needs two groups "
                f"of {FEWEST_FOR_AN_INTERVAL} people, and {FEWEST_EMOTION_WORDS} emotion words."
            )
            notes.append(Note("groups_not_compared", text, "warning"))
    tests = _stack(comparisons, ["scope"]) if comparisons else None
    if tests is not None:
        tests["p_adjusted"] = holm(tests["p"])
        tests["borderline"] = is_borderline(tests["p"], permutations, tests["p_adjusted"])
    return Profiles(
        _stack(rates, ["scope", "group"]),
        tests,
        _stack(words, ["scope"]),
        _stack(nulls, ["scope", "group"]) if nulls else None,
        permutations,
        notes,
    )


def read_tallies(parts: Parts, scope: str = WHOLE) -> pd.DataFrame:
    """For each row of the study's table, in about 45 bytes."""
    names = {tally_column(scope, tally): tally for tally in TALLIES}
    return pd.concat(parts.each(TALLIED, list(names)), ignore_index=True).rename(columns=names)


def _commonest_words(felt: pd.DataFrame, min_posts: int) -> pd.DataFrame:
    words = felt.loc[felt["support"] >= min_posts, ["word", "n_texts", "n_people", "n_mentions"]]
    by_emotion = {
        emotion: words[felt.loc[words.index, "emotion"] == emotion].nlargest(_WORDS_AN_EMOTION, "n_mentions")
        for emotion in EMOTIONS
    }
    return _stack(by_emotion, ["emotion"])


def _stack(tables: dict[Any, pd.DataFrame], keys: list[str]) -> pd.DataFrame:
    return pd.concat(tables, names=keys).reset_index(level=keys).reset_index(drop=True)
