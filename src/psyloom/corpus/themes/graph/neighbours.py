"""The words that share a clause with a target, and whether more people join them than chance would have."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from statistics import median

import numpy as np
import pandas as pd
from scipy import stats

from psyloom.corpus.themes.ngrams import PhraseCounts
from psyloom.stats.significance import discrete_fdr

REACH = 6  # content words. It matters only where people leave out punctuation.
FEWEST_TESTED = 3  # people

_MOST_WEIGHT = 2  # in a word's rate, nobody weighs more than so many usual users of the target


@dataclass
class Neighbourhood:
    """Of one target. Posts are known by their place in the corpus."""

    before: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))  # each word's posts
    after: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    sizes: Counter[int] = field(default_factory=Counter)  # each person's number of words near the target

    @property
    def words(self) -> dict[str, set[int]]:
        return {
            word: self.before.get(word, set()) | self.after.get(word, set())
            for word in self.before | self.after
        }


def neighbourhoods(counts: PhraseCounts, targets: Collection[str]) -> dict[str, Neighbourhood]:
    found: dict[str, Neighbourhood] = defaultdict(Neighbourhood)
    for post, runs in enumerate(counts.posts):
        for run in runs:
            labels, near = [word.label for word in run], defaultdict(set)
            for place, target in enumerate(labels):
                for at in _around(place, len(run)) if target in targets else ():
                    near[target].add(at)
                    if labels[at] != target and (labels[at] in targets or not run[at].is_vague):
                        (found[target].before if at < place else found[target].after)[labels[at]].add(post)
            for target, places in near.items():
                found[target].sizes[counts.writer_of(post)] += len(places)
    return dict(found)


def against_chance(counts: PhraseCounts, found: Mapping[str, Neighbourhood]) -> pd.DataFrame:
    """By target and word: expected, p and p_adjusted. The last two are empty for a link of too few people.

    By chance, each place near the target takes a word at the rate at which that word is anything's neighbour.
    That gives each person a probability of joining the two at least once. The count of people is referred to
    the binomial with their mean, whose tail is the heavier (Hoeffding, 1956).
    """
    exposure = _exposure(counts)
    totals = exposure.groupby("person")["times"].sum()
    tables, steps = {}, []
    for target, own in found.items():
        weights = (_MOST_WEIGHT * median(totals[list(own.sizes)]) / totals).clip(upper=1)
        rates = (exposure["times"] * exposure["person"].map(weights)).groupby(exposure["word"]).sum()
        rates = (rates / rates.sum()).drop(target)
        sizes, n = Counter(own.sizes.values()), len(own.sizes)
        chance = sum(people / n * (1 - (1 - rates) ** size) for size, people in sizes.items())
        seen = pd.Series({word: counts.support(posts) for word, posts in own.words.items()}, dtype=int)
        of_seen = pd.Series(chance, rates.index)[seen.index]
        p = pd.Series(stats.binom.sf(seen - 1, n, of_seen), seen.index).where(seen >= FEWEST_TESTED)
        tables[target] = pd.DataFrame({"expected": n * of_seen, "p": p})
        most = np.minimum([counts.support_of(word) for word in rates.index], n)
        steps.append(_possible(n, np.asarray(chance), most))
    if not tables:
        return pd.DataFrame(columns=["expected", "p", "p_adjusted"], dtype=float)
    table = pd.concat(tables)
    p = table["p"].dropna()  # among all the words that could have been linked, and not only those that were
    adjusted = discrete_fdr(p.to_numpy(), *np.concatenate(steps, axis=1))
    return table.assign(p_adjusted=pd.Series(adjusted, p.index))


def _around(place: int, length: int) -> Iterator[int]:
    return (at for at in range(max(place - REACH, 0), min(place + REACH + 1, length)) if at != place)


def _exposure(counts: PhraseCounts) -> pd.DataFrame:
    """How many times each word is a neighbour in each person's posts. A word in a long clause is so often."""
    times: Counter[tuple[int, str]] = Counter()
    for post, runs in enumerate(counts.posts):
        for run in runs:
            for place, word in enumerate(run if len(run) > 1 else ()):
                times[counts.writer_of(post), word.label] += min(place, REACH) + min(
                    len(run) - 1 - place, REACH
                )
    return pd.DataFrame([(*key, count) for key, count in times.items()], columns=["person", "word", "times"])


def _possible(n: int, chance: np.ndarray, most: np.ndarray) -> np.ndarray:
    """Two rows: each p that a word could get, and its probability. No word has more people than `most`."""
    lengths = np.maximum(most - FEWEST_TESTED + 1, 0).astype(int)
    words = np.repeat(np.arange(len(most)), lengths)
    people = np.arange(len(words)) - (np.cumsum(lengths) - lengths)[words] + FEWEST_TESTED
    tails = stats.binom.sf(people - 1, n, chance[words])
    return np.array([tails, np.where(people < most[words], stats.binom.pmf(people, n, chance[words]), tails)])
