"""Estimate the rest of a run from a few timed draws, before the first of its long steps."""

import math
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

import numpy as np

from psyloom.errors import FitError
from psyloom.parallel.maps import workers
from psyloom.psychometrics import EGA
from psyloom.psychometrics.network.centrality import FEWEST_CASE_DROPS
from psyloom.psychometrics.network.ega import find_dimensions
from psyloom.psychometrics.network.permuting import FIRST_LOOK
from psyloom.questionnaire.occasions.analysis import MOST_EDGES
from psyloom.questionnaire.options import Options
from psyloom.readers import Survey
from psyloom.runs.forecast import forecast, seconds_for
from psyloom.stats.comparisons import MOST_OCCASIONS_AGAINST_FIRST, pairs_of_occasions

# The other steps, such as the EFA and the figures, take about as long as this many draws on one core.
_DRAWS_FOR_THE_REST = 150
_SECONDS_FOR_THE_REST = 7  # and one for each group
_BESIDE_THE_FIT = 1.4  # a permutation also shuffles, and sets two networks side by side


def estimate_duration(survey: Survey, fit: EGA, groups: Mapping[str, EGA], options: Options) -> None:
    rng, estimator = np.random.default_rng(0), fit.estimator

    def resample() -> None:
        with suppress(FitError):
            network = estimator.from_rows(rng.integers(estimator.people, size=estimator.people))
            find_dimensions(network.correlations, network.weights)

    def refit(size: int) -> None:
        with suppress(FitError):
            estimator.from_rows(rng.permutation(estimator.people)[:size])

    permutations, few = options.group_permutations, min(2 * FIRST_LOOK, options.group_permutations)
    draw, alike, unlike = seconds_for(resample), 0.0, 0.0
    if groups:
        size = sum(one.estimator.people for one in groups.values()) // len(groups)
        of_all = len(groups) * _BESIDE_THE_FIT * seconds_for(partial(refit, size))
        # Each group is refitted for the overall test, and beside every other group.
        alike, unlike = of_all * few, of_all * permutations * (len(groups) if len(groups) > 2 else 1)
    of_occasions = 2 * draw * _pairs_of_occasions(survey)
    draws = options.bootstrap and options.bootstrap + max(options.bootstrap, FEWEST_CASE_DROPS)
    cores = workers(options.jobs)
    sure = _SECONDS_FOR_THE_REST + len(groups) + draw * (_DRAWS_FOR_THE_REST + draws / cores)
    forecast().promise(
        sure + (alike + of_occasions * few) / cores,
        sure + (unlike + of_occasions * permutations) / cores,
        f"if the {'groups' if groups else 'occasions'} differ",
    )


def _pairs_of_occasions(survey: Survey) -> int:
    who = survey.study.table
    count = who["occasion"].nunique() if "occasion" in who else 0
    pairs = len(pairs_of_occasions(range(count)))
    is_refused = count > MOST_OCCASIONS_AGAINST_FIRST or pairs * math.comb(len(survey.items), 2) > MOST_EDGES
    return 0 if is_refused else pairs
