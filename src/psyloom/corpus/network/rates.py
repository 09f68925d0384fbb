"""Emotion words per 100 words: intervals, tests between groups, and EmoAtlas's test against the lexicon."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from psyloom.corpus.posts.writers import FEWEST_FOR_AN_INTERVAL
from psyloom.language.lexicons.emotions import EMOTIONS, EmotionLexicon, unpack
from psyloom.parallel import seeded_map
from psyloom.progress import Progress
from psyloom.stats import holm, permutation_p

Numbers = NDArray[np.float64]

FEWEST_EMOTION_WORDS = 6
MOST_UNITS_TESTED = 100_000  # each permutation takes time in proportion
SCORED, TOO_LITTLE = "scored", "too little text"

_NONE_SEEN = -np.log(0.025)  # the upper end of a Poisson mean's interval when the count is 0


def emotion_rates(tallies: pd.DataFrame, units: pd.Series) -> pd.DataFrame:
    """A row for each emotion. `tallies` has a row for each text, and `units` says which are one writer's.

    The interval is that of a ratio of two sums over independent units, on the log scale.
    """
    sums = tallies.groupby(units).sum()
    counts, lengths = sums[list(EMOTIONS)].to_numpy(float), sums["n_words"].to_numpy(float)
    totals, words, size = counts.sum(axis=0), lengths.sum(), len(sums)
    is_enough = sums["n_emotion_words"].sum() >= FEWEST_EMOTION_WORDS
    rate, low, high = np.full((3, len(EMOTIONS)), np.nan)
    if is_enough:
        rate = totals / words
    if is_enough and size >= FEWEST_FOR_AN_INTERVAL:
        squares = ((counts - lengths[:, None] * rate) ** 2).sum(axis=0) * size / (size - 1)
        factor = np.exp(stats.t.ppf(0.975, size - 1) * np.sqrt(squares) / np.maximum(totals, 1))
        low, high = rate / factor, np.where(totals > 0, rate * factor, _NONE_SEEN / words).clip(max=1)
    return pd.DataFrame(
        {
            "emotion": EMOTIONS,
            "status": SCORED if is_enough else TOO_LITTLE,
            "count": totals.astype(int),
            "per_100_words": 100 * rate,
            "low": 100 * low,
            "high": 100 * high,
            "n_texts": len(tallies),
            "n_people": size,
            "n_words": int(words),
            "n_emotion_words": sums["n_emotion_words"].sum(),
        }
    )


def compare_groups(
    tallies: pd.DataFrame,
    groups: pd.Series,
    units: pd.Series,
    *,
    permutations: int,
    seed: int,
    progress: Progress,
) -> pd.DataFrame:
    """Test each emotion's rate by shuffling the groups' labels.

    A unit's texts move together. A unit with texts in several groups has its labels shuffled among its own.
    With more than two groups the test is of any difference, and the highest and lowest group are named.
    """
    totals = tallies.groupby(groups).sum()
    names, rates = totals.index, 100 * totals[list(EMOTIONS)].to_numpy(float) / totals[["n_words"]].to_numpy()
    if len(distinct := units.unique()) > MOST_UNITS_TESTED:
        chosen = np.random.default_rng(seed).choice(distinct, MOST_UNITS_TESTED, replace=False)
        tallies = tallies[units.isin(chosen)]
    cells = tallies.groupby([units.rename("unit"), groups.rename("group")]).sum()
    codes = names.get_indexer(cells.index.get_level_values("group"))
    unit = cells.index.get_level_values("unit")
    strata = np.where(unit.duplicated(keep=False), pd.factorize(unit)[0] + 1, 0)
    order = np.argsort(strata, kind="stable")
    cells, codes, strata = cells.iloc[order], codes[order], strata[order]
    counts, lengths = cells[list(EMOTIONS)].to_numpy(float), cells["n_words"].to_numpy(float)
    excess = counts - lengths[:, None] * counts.sum(axis=0) / lengths.sum()
    columns = np.column_stack([lengths, excess, excess**2])

    def statistic(labels: NDArray[np.intp]) -> Numbers:
        """Studentised, so that a group of long texts beside one of short texts is no false difference."""
        by_group = (labels == np.arange(len(names))[:, None]) @ columns
        words, sums, squares = np.split(by_group, [1, 1 + len(EMOTIONS)], axis=1)
        share = words / words.sum()
        variance = (1 - share) ** 2 * squares + share**2 * (squares.sum(axis=0) - squares)
        return (sums**2 / np.maximum(variance, 1e-9)).sum(axis=0).round(8)

    def shuffle(generator: np.random.Generator) -> Numbers:
        return statistic(codes[np.argsort(strata + generator.random(len(codes)))])

    shuffled = seeded_map(shuffle, permutations, seed=seed, step="Comparing the groups", progress=progress)
    p = permutation_p(statistic(codes), np.array(shuffled))
    ranked, each = np.argsort(-rates, axis=0, kind="stable"), np.arange(len(EMOTIONS))
    first, second = (0 * each, 0 * each + 1) if len(names) == 2 else (ranked[0], ranked[-1])
    return pd.DataFrame(
        {
            "emotion": EMOTIONS,
            "n_groups": len(names),
            "group_a": names[first],
            "group_b": names[second],
            "rate_a": rates[first, each],
            "rate_b": rates[second, each],
            "difference": rates[first, each] - rates[second, each],
            "p": p,
        }
    )


def lexicon_null(emotion_words: pd.DataFrame, lexicon: EmotionLexicon) -> pd.DataFrame:
    """Distinct emotion words against as many drawn at random from the lexicon.

    EmoAtlas simulates draws with replacement, so `z` and `p` are binomial. Distinct words are really drawn
    without, which gives `p_hypergeometric`.
    """
    felt = unpack(emotion_words.groupby("entry")["emotions"].agg(np.bitwise_or.reduce))
    listed = lexicon.emotion_words
    drawn, count, base = len(felt), felt.sum(axis=0), listed.mean(axis=0)
    is_tested = (drawn >= FEWEST_EMOTION_WORDS) & (base > 0) & (base < 1)
    spread = np.sqrt(np.where(is_tested, drawn * base * (1 - base), np.nan))

    def two_sided(null: stats.rv_discrete) -> Numbers:
        return np.where(is_tested, (2 * np.minimum(null.cdf(count), null.sf(count - 1))).clip(max=1), np.nan)

    p = two_sided(stats.binom(drawn, base))
    return pd.DataFrame(
        {
            "emotion": EMOTIONS,
            "status": SCORED if drawn >= FEWEST_EMOTION_WORDS else TOO_LITTLE,
            "n_distinct": drawn,
            "count": count,
            "base_rate": base,
            "expected": drawn * base,
            "z": (count - drawn * base) / spread,
            "p": p,
            "p_adjusted": holm(p),
            "p_hypergeometric": two_sided(stats.hypergeom(len(listed), listed.sum(axis=0), drawn)),
        }
    )
