"""A paired permutation test of whether the same people's network changes between occasions."""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psyloom.arrays import Flags, Floats, Integers
from psyloom.doors import option
from psyloom.errors import DataError, FitError
from psyloom.notes import Note
from psyloom.parallel import DEFAULT_SEED
from psyloom.progress import Progress, silent
from psyloom.prose import counted, listed, shortened
from psyloom.psychometrics.network.contrasts import (
    Contrast,
    Refitter,
    Side,
    Tally,
    contrast,
    evidence_of,
    over_pairs,
)
from psyloom.psychometrics.network.ega import EGA, NetworkEstimator, ega
from psyloom.psychometrics.network.floors import floor_notes
from psyloom.psychometrics.network.permuting import Permuter, Trial
from psyloom.psychometrics.sample.screening import fewest_people, screen
from psyloom.stats.comparisons import MOST_OCCASIONS_AGAINST_FIRST, pairs_of_occasions


@dataclass(frozen=True)
class OccasionComparison:
    """Paired permutation tests between occasions. Differences are the earlier value minus the later.

    Attributes
    ----------
    tests, edges, loadings, permutations, notes
        As in `GroupComparison`, with `occasion_a` and `occasion_b`. In `tests`, `n` counts the people.
    networks
        By occasion, the result of `ega` on the answers that had a part in any test.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.psychometrics import compare_occasions, ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> who = pd.DataFrame({"person": [*range(150)] * 2, "occasion": [1] * 150 + [2] * 150})
    >>> comparison = compare_occasions(ega(responses[:150]), responses, who, permutations=19)
    >>> figure = comparison.networks[2].plot()
    """

    tests: pd.DataFrame
    edges: pd.DataFrame = field(repr=False)
    loadings: pd.DataFrame = field(repr=False)
    permutations: int
    notes: tuple[Note, ...]
    networks: dict[Any, EGA] = field(repr=False)


class _Pair(NamedTuple):
    labels: tuple[Any, Any]
    answered: pd.DataFrame  # by person and item: whether on both occasions
    estimator: NetworkEstimator  # of these people's earlier rows, and then their later ones

    def rows(self, is_swapped: Flags) -> tuple[Integers, Integers]:
        count, swaps = len(self.answered), is_swapped[self.answered.index]
        return np.arange(count) + count * swaps, np.arange(count) + count * ~swaps


class _Draw(NamedTuple):
    overall: Floats
    pairs: list[Contrast]

    def evidence(self) -> Floats:
        return np.concatenate([evidence_of(self.overall), *map(Contrast.evidence, self.pairs)])


def compare_occasions(
    fit: EGA,
    responses: pd.DataFrame,
    who: pd.DataFrame,
    factors: pd.Series | None = None,
    *,
    reverse: Collection[str] | None = None,
    permutations: int = 999,
    most_edges: int | None = None,
    seed: int = DEFAULT_SEED,
    jobs: int = 1,
    progress: Progress = silent,
) -> OccasionComparison:
    """Test whether a network changes, by swapping each person's rows between occasions and refitting.

    Two occasions are compared on the answers that people gave on both. With up to 4 occasions every pair is
    compared, and with up to 8 each is compared with the first. More are refused. The tests and their
    adjustment are those of `compare_groups`, and like them are no test of measurement invariance.

    Parameters
    ----------
    fit
        The result of `ega` on one row for each person. It gives the items, the settings and the factors.
    responses
        All the rows, with a column for each item.
    who
        For the same rows, the `person` and the `occasion`. A categorical gives the occasions' order. Of a
        person's several rows on one occasion, the first is used.
    factors
        The factors whose loadings are compared. By default they are the fit's.
    reverse
        The reverse-keyed items, as in `compare_groups`.
    permutations
        The most permutations, at least 19. They stop early once no test can be significant.
    most_edges
        Refuse if the pairs of items times the pairs of occasions come to more. The time grows with that.
    seed
        The seed of the random draws.
    jobs
        The number of cores to use. It changes no result.
    progress
        Called with the name of the step, the count done and the total.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom.psychometrics import compare_occasions, ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> who = pd.DataFrame({"person": [*range(150)] * 2, "occasion": [1] * 150 + [2] * 150})
    >>> comparison = compare_occasions(ega(responses[:150]), responses, who, permutations=19)
    >>> comparison.tests.query("overall")["n"].tolist()
    [150, 150]
    """
    notes: list[Note] = []
    permute = Permuter(permutations, seed, jobs, progress, notes)
    waves = _waves(fit.network.index, responses, who, notes)
    pairs = _pairs(fit, waves, notes)
    if most_edges is not None and (count := len(pairs) * math.comb(len(fit.network), 2)) > most_edges:
        raise DataError(
            f"{len(fit.network):,} items in {counted(len(pairs), 'pair')} of occasions give {count:,} edges "
            f"to refit in every permutation, and the limit is {most_edges:,}. Choose fewer occasions or "
            "items, or call `psychometrics.compare_occasions` in Python, which has no such limit by default."
        )
    refit, people = Refitter(fit, factors, reverse), 1 + max(wave.index[-1] for wave in waves.values())

    def sides(pair: _Pair, is_swapped: Flags) -> tuple[Side, Side]:
        earlier, later = pair.rows(is_swapped)
        return refit(pair.estimator, earlier), refit(pair.estimator, later)

    def contrasted(each: list[tuple[Side, Side]]) -> _Draw:
        return _Draw(over_pairs(each), [contrast(*one) for one in each])

    def draw(rng: np.random.Generator) -> _Draw:
        # One coin serves all of a person's pairs. Shuffling their rows over three or more occasions would
        # assume that neighbouring occasions are no more alike than distant ones.
        is_swapped = rng.random(people) < 0.5
        return contrasted([sides(pair, is_swapped) for pair in pairs])

    observed = [sides(pair, np.zeros(people, bool)) for pair in pairs]
    trial, tally = Trial(contrasted(observed), draw, _Draw.evidence), Tally("occasion", refit.factors)
    permute([trial], "Comparing occasions")
    if len(pairs) > 1:
        tally.add_overall(trial.observed.overall, [one.overall for one in trial.null])
    for place, pair in enumerate(pairs):
        tally.add_pair(pair.labels, *observed[place], [one.pairs[place] for one in trial.null])
    tests, edges, loadings = tally.tables()
    sizes = {pair.labels: len(pair.answered) for pair in pairs}
    everyone = len(set().union(*(pair.answered.index for pair in pairs)))
    compared = zip(tests["occasion_a"], tests["occasion_b"], strict=True)
    tests.insert(3, "n", [sizes.get(labels, everyone) for labels in compared])

    networks = _networks(fit, waves, pairs)
    notes += floor_notes((one.estimator.correlator.responses.values for one in networks.values()), "occasion")
    return OccasionComparison(tests, edges, loadings, permutations, tuple(notes), networks)


def occasion_networks(fit: EGA, responses: pd.DataFrame, who: pd.DataFrame) -> dict[Any, EGA]:
    """The `networks` of `compare_occasions`, without its tests."""
    waves = _waves(fit.network.index, responses, who, [])
    return _networks(fit, waves, _pairs(fit, waves, []))


def _networks(fit: EGA, waves: dict[Any, pd.DataFrame], pairs: list[_Pair]) -> dict[Any, EGA]:
    networks = {}
    for label, wave in waves.items():
        if used := [pair.answered for pair in pairs if label in pair.labels]:
            networks[label] = _like(fit, _only(wave, pd.concat(used).groupby(level=0).any()))
    return networks


def _waves(
    items: pd.Index, responses: pd.DataFrame, who: pd.DataFrame, notes: list[Note]
) -> dict[Any, pd.DataFrame]:
    """The rows of each occasion that has enough people, indexed by a number for the person."""
    if len(who) != len(responses) or not {"person", "occasion"} <= set(who):
        raise DataError("A comparison needs the `person` and the `occasion` of each row of the responses.")
    if len(lacking := items.difference(responses.columns)):
        raise DataError(f"The responses lack {listed(lacking)}, which the network has.")
    keys = who[["person", "occasion"]].reset_index(drop=True).dropna()
    # People are numbered in sorted order, so that the order of the rows changes nothing.
    keys = keys.assign(person=pd.factorize(keys["person"], sort=True)[0])
    if count := keys.loc[keys.duplicated(), "person"].nunique():
        text = (
            f"{counted(count, 'person has', 'people have')} several rows on one occasion. Only the first "
            "was used to compare the occasions' networks."
        )
        notes.append(Note("several_rows_an_occasion", text, "warning"))
    keys = keys.drop_duplicates().sort_values("person")
    keys = keys[keys.duplicated("person", keep=False)]
    sizes, fewest = keys.groupby("occasion", observed=True).size(), fewest_people(len(items))
    if len(large := sizes.index[sizes >= fewest]) < 2:
        raise DataError(f"Too few people answered on the same two occasions: these items need {fewest:,}.")
    if len(large) > MOST_OCCASIONS_AGAINST_FIRST:
        raise DataError(
            f"There are {len(large):,} occasions, and the limit is {MOST_OCCASIONS_AGAINST_FIRST}, since "
            f"every permutation refits each one's network. Choose some with {option('where')}."
        )
    if len(small := sizes.drop(large)):
        named = listed(f"{shortened(str(label), 30)} (n = {size})" for label, size in small.items())
        text = f"Too few people who also came another time, so left out of the occasions' networks: {named}."
        notes.append(Note("occasions_too_small", text, "warning"))
    people = {label: keys.loc[keys["occasion"] == label, "person"] for label in large}
    return {label: responses.iloc[own.index][items].set_axis(own.to_numpy()) for label, own in people.items()}


def _pairs(fit: EGA, waves: dict[Any, pd.DataFrame], notes: list[Note]) -> list[_Pair]:
    """An answer needs its partner. Otherwise the occasion with more gaps would differ by its noise alone."""
    fewest = fewest_people(len(fit.network))
    pairs, reasons = [], []
    for labels in pairs_of_occasions(list(waves)):
        earlier, later = waves[labels[0]].align(waves[labels[1]], "inner", axis=0)
        answered = earlier.notna() & later.notna()
        answered = answered[answered.any(axis=1)]
        both = [_only(earlier, answered), _only(later, answered)]
        try:
            if len(answered) < fewest:
                raise DataError(f"Only {len(answered):,} of the {fewest:,} people needed gave both.")
            for one in both:
                screen(one)
            pairs.append(_Pair(labels, answered, _like(fit, pd.concat(both)).estimator))
        except (DataError, FitError) as reason:
            names = listed(shortened(str(label), 30) for label in labels)
            reasons.append(f"The networks of the occasions {names} cannot be compared. {reason}")
    if not pairs:
        raise DataError(reasons[0])
    notes += [Note("occasions_not_fitted", reason, "warning") for reason in reasons]
    return pairs


def _only(wave: pd.DataFrame, answered: pd.DataFrame) -> pd.DataFrame:
    return wave.loc[answered.index].where(answered)


def _like(fit: EGA, responses: pd.DataFrame) -> EGA:
    given = fit.estimator
    return ega(
        responses,
        correlation=given.correlator.method,
        model=given.model,
        gamma=given.gamma,
        smallest_penalty=given.smallest_penalty,
    )
