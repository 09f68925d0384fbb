"""Likeness of wording against the correlations that the factors leave."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import rankdata

from psyloom.arrays import Floats, strongest_pairs
from psyloom.errors import DataError, check_at_least
from psyloom.parallel import DEFAULT_SEED
from psyloom.psychometrics import correlate
from psyloom.psychometrics.factor.dependence import local_dependence
from psyloom.psychometrics.factor.multiple_group import common_factors, found_signs
from psyloom.psychometrics.sample.screening import as_frame
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.paraphrases.figures import draw_residuals
from psyloom.questionnaire.words.meanings import RELATED
from psyloom.readers import Survey
from psyloom.stats import ALPHA, benjamini_hochberg, permutation_p
from psyloom.stats.agreement import mantel_draws
from psyloom.stats.significance import smallest_p

LEAST_RESIDUAL = 0.15
FEWEST_ITEMS = 5  # fewer can be ordered in too few ways

_ABOVE_USUAL = 0.15  # a frame that all items have, such as "Do you often", raises every cosine
_LEAST_CORRELATION = 0.2
_NOISE = 2.0  # standard errors
_TIE_BREAK = 1e-3


@dataclass(frozen=True)
class WordingResiduals:
    """What `wording_residuals` gives.

    Attributes
    ----------
    r, p_of_r
        Over all pairs of items, the correlation of their cosine with their residual, and its Mantel test.
    p
        Of the test that wording explains residuals at all, either across all pairs or in a few large ones.
    permutations
        How many the tests drew.
    pairs
        The most alike pairs, as many as there are items: their `residual` correlation and `similarity`, the
        `p` of that residual alone, `p_adjusted` for the claim that the wording explains it, and `paraphrase`.
    points
        Every pair's `similarity` and `residual`, from which `r` comes.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom import language, questionnaire
    >>> responses, items = questionnaire.simulate()
    >>> vectors = pd.DataFrame(language.load_encoder().encode(list(items["text"])), index=items["item"])
    >>> found = questionnaire.wording_residuals(responses, vectors, items.set_index("item")["subscale"])
    >>> len(found.points)
    276
    >>> figure = found.plot()
    """

    r: float
    p_of_r: float
    p: float
    permutations: int
    pairs: pd.DataFrame = field(repr=False)
    points: pd.DataFrame = field(repr=False)

    @property
    def paraphrases(self) -> pd.DataFrame:
        """The pairs whose residual is large, clear and explained by their wording."""
        return self.pairs[self.pairs["paraphrase"]]

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw each pair's similarity against its residual.

        Parameters
        ----------
        ax
            The axes to draw on. By default the plot gets a figure of its own.
        """
        return draw_residuals(self.points, self.paraphrases, ax)


def wording_residuals(
    responses: pd.DataFrame | Survey,
    vectors: pd.DataFrame,
    factors: pd.Series,
    *,
    correlations: pd.DataFrame | None = None,
    related: float = RELATED,
    permutations: int = Options.permutations,
    seed: int = DEFAULT_SEED,
) -> WordingResiduals:
    """Test whether items that are worded alike correlate beyond their factors. It works with one factor.

    Parameters
    ----------
    responses
        One row for each person and one numeric column for each item, or a `Survey`.
    vectors
        A vector of unit length for each item.
    factors
        Each item's factor, by item.
    correlations
        Those of the answers, if they are known. By default they are polychoric where that applies.
    related
        The least cosine of a paraphrase. The default suits the default encoder.
    permutations
        How often the wording is dealt to the items at random.
    seed
        The same seed gives the same p-values.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom import language, questionnaire
    >>> responses, items = questionnaire.simulate()
    >>> vectors = pd.DataFrame(language.load_encoder().encode(list(items["text"])), index=items["item"])
    >>> subscales = items.set_index("item")["subscale"]
    >>> questionnaire.wording_residuals(responses, vectors, subscales).paraphrases.empty
    True
    """
    check_at_least("permutations", permutations, 1)
    answers = as_frame(responses)
    # Sorting makes the permutations independent of the order of the columns.
    items, factors = (
        answers.columns.intersection(vectors.index).sort_values(),
        factors.reindex(answers.columns),
    )
    if len(items) < FEWEST_ITEMS or not factors.dropna().duplicated().any():
        raise DataError(
            f"The test needs {FEWEST_ITEMS} items that have a vector, and a factor of two items or more."
        )
    correlations = correlate(answers) if correlations is None else correlations
    own = vectors.loc[items].to_numpy(float)
    cosines, left = (own @ own.T).round(12), _left_by(factors, correlations, items)
    answered = answers[items].count().to_numpy()
    large = np.maximum(left - _NOISE / np.sqrt(np.minimum.outer(answered, answered)), 0) ** 2
    large += _TIE_BREAK * left  # with one large residual, most dealings would tie
    r, chance = mantel_draws(cosines, left, permutations, seed)
    peak, chance_peaks = mantel_draws(_surprise(cosines), large, permutations, seed)
    p = smallest_p(np.nan_to_num([r, peak]), np.nan_to_num([chance, chance_peaks]).T)

    every = np.ones(cosines.shape, dtype=bool)
    points = strongest_pairs(items, cosines, every, "similarity")
    points["residual"] = left[items.get_indexer(points["item_a"]), items.get_indexer(points["item_b"])]
    pairs = (
        points[points["similarity"] >= max(related, points["similarity"].median() + _ABOVE_USUAL)]
        .head(len(items))
        .drop(columns="residual")
    )
    tested = local_dependence(
        pairs, answers, correlations, pd.Series(pd.factorize(factors)[0], factors.index)
    )
    at = (correlations.index.get_indexer(pairs[end]) for end in ("item_a", "item_b"))
    correlation = correlations.to_numpy()[tuple(at)]
    pairs.insert(2, "residual", tested["residual"])
    # A residual alone says nothing of wording, so no pair is surer than the test of all.
    pairs = pairs.assign(
        p_adjusted=np.maximum(benjamini_hochberg(tested["p"]), p), p=tested["p"], correlation=correlation
    )
    pairs["paraphrase"] = (pairs["p_adjusted"] < ALPHA) & (
        pairs["residual"] * np.sign(correlation) >= LEAST_RESIDUAL
    )
    pairs["paraphrase"] &= np.abs(correlation) >= _LEAST_CORRELATION
    pairs = pairs.sort_values(
        "residual", key=lambda values: -values * np.sign(correlation), kind="stable", ignore_index=True
    )
    p_of_r = float("nan") if np.isnan(r) else float(permutation_p(r, chance))
    return WordingResiduals(r, p_of_r, p, permutations, pairs, points)


def _left_by(factors: pd.Series, correlations: pd.DataFrame, items: pd.Index) -> Floats:
    """The correlations of the items' errors. They are positive where a pair is closer than the factors imply.

    An encoder finds an item and its opposite alike, so it is the size of a correlation that counts.
    """
    signs = found_signs(correlations, factors)
    common = common_factors(correlations, factors, signs.index[signs < 0])
    implied, residuals = (one.loc[items, items].to_numpy() for one in (common.implied, common.residuals))
    unique = 1 - implied.diagonal()
    return (residuals * np.sign(implied) / np.sqrt(np.outer(unique, unique))).clip(-1, 1)


def _surprise(cosines: Floats) -> Floats:
    """How rare it is to be so alike, so that the few paraphrases outweigh the many other pairs."""
    upper, surprise = np.triu_indices(len(cosines), 1), np.zeros(cosines.shape)
    surprise[upper] = -np.log(rankdata(-cosines[upper], "max") / len(upper[0]))
    return surprise + surprise.T
