"""Parallel analysis: how many dimensions the answers have beyond what chance gives answers like these."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtr

from psyloom.arrays import Floats, thinned
from psyloom.parallel import DEFAULT_SEED
from psyloom.progress import Progress, silent
from psyloom.psychometrics.choices import Correlation
from psyloom.psychometrics.resampling import run_draws
from psyloom.psychometrics.sample.correlation import Correlator
from psyloom.psychometrics.sample.matrices import pairwise_moments
from psyloom.psychometrics.sample.screening import screen
from psyloom.readers import Survey
from psyloom.stats import ALPHA, permutation_p
from psyloom.stats.significance import MONTE_CARLO_SES, is_borderline

MOST_ROWS = 2_000
"""Of a larger sample, so many rows are shuffled or simulated."""

_DRAWS, _DRAWS_IN_DOUBT, _DRAWS_AT_FIRST = 200, 2_000, 20
_FAR = 8.0  # SDs of the draws
_HIGHEST_COMMUNALITY, _ROUNDS = 0.95, 25


class ParallelAnalysis(NamedTuple):
    """The number of factors that parallel analysis suggests, and the eigenvalues behind it.

    Attributes
    ----------
    n_factors
        The number of leading components that beat chance.
    eigenvalues
        For each `component`, the `observed` eigenvalue and the 95th percentile of `chance`.
    p
        The share of shuffles whose first eigenvalue is as large as the observed one.
    draws
        The number of shuffles.
    plausible
        The fewest and the most components that another seed might keep.

    Examples
    --------
    >>> from psyloom.psychometrics import parallel_analysis
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> figure = parallel_analysis(responses).plot()
    """

    n_factors: int
    eigenvalues: pd.DataFrame
    p: float
    draws: int
    plausible: tuple[int, int]

    def plot(self, ax: Axes | None = None) -> Figure:
        """Draw the scree plot: the leading eigenvalues against those of chance.

        Parameters
        ----------
        ax
            The axes to draw on. By default the plot gets a figure of its own.
        """
        from psyloom.psychometrics.factor.figures import draw_scree

        return draw_scree(self.eigenvalues, ax)


class Excess(NamedTuple):
    """An eigenvalue against those of samples with one factor fewer."""

    observed: float
    chance: float  # the 95th percentile
    p: float
    draws: int


def parallel_analysis(
    responses: pd.DataFrame | Survey,
    *,
    correlation: Correlation = "pearson",
    seed: int = DEFAULT_SEED,
    jobs: int = 1,
    progress: Progress = silent,
) -> ParallelAnalysis:
    """Keep the leading components whose eigenvalues beat the 95th percentile of chance (Glorfeld, 1995).

    Correlations are pairwise. Chance is the answers shuffled within each item (Buja and Eyuboglu, 1992), so
    it has the same floors and as many missing answers.

    Parameters
    ----------
    responses
        One row for each person and one numeric column for each item, or a `Survey`.
    correlation
        "auto", "pearson", "spearman" or "polychoric", as in `correlate`.
    seed
        The seed of the random draws.
    jobs
        The number of cores to use. It changes no result.
    progress
        Called with the name of the step, the count done and the total.

    Examples
    --------
    >>> from psyloom.psychometrics import parallel_analysis
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate(300)
    >>> parallel_analysis(responses).n_factors
    4
    """
    checked = screen(responses)
    observed = _spectrum(Correlator(checked, correlation).estimate().matrix)
    # A sparse table's polychoric correlation does not shrink with the root of n, so those take every row.
    values = thinned(checked.values, MOST_ROWS) if correlation == "pearson" else checked.values
    shrinkage, shuffle = np.sqrt(len(values) / len(checked.values)), _shuffler(values)

    def draw(rng: np.random.Generator) -> Floats:
        if correlation == "pearson":
            return 1 + (_spectrum(_pearson(shuffle(rng))) - 1) * shrinkage
        return _spectrum(Correlator(replace(checked, values=shuffle(rng)), correlation).estimate().matrix)

    def spectra(draws: int) -> Floats:
        return np.array(
            run_draws(draw, draws, seed=seed, jobs=jobs, step="Parallel analysis", progress=progress)[0]
        )

    chance = spectra(_DRAWS)
    if _is_near(observed[0], chance[:, 0]):
        chance = spectra(_DRAWS_IN_DOUBT)
    error = MONTE_CARLO_SES * np.sqrt(ALPHA * (1 - ALPHA) / len(chance))
    limits = np.quantile(chance, 1 - ALPHA + np.array([error, 0, -error]), axis=0)
    fewest, count, most = np.cumprod(observed > limits, axis=1).sum(axis=1).tolist()
    table = pd.DataFrame(
        {"component": np.arange(1, len(observed) + 1), "observed": observed, "chance": limits[1]}
    )
    return ParallelAnalysis(
        count, table, float(permutation_p(observed[0], chance[:, 0])), len(chance), (fewest, most)
    )


def excess_of(component: int, responses: pd.DataFrame, *, seed: int, jobs: int, progress: Progress) -> Excess:
    """Revised parallel analysis (Green and colleagues, 2012) of one `component` from the second on.

    Shuffles miss a factor that correlates highly with the others, and take items with like floors for one.
    Here chance has the earlier factors, and each item's own distribution and missing answers.
    """
    checked = screen(responses)
    order = _canonical_order(checked.values)
    values = checked.values[:, order] * (signs := _canonical_signs(checked.values)[order])
    latent = Correlator(checked, "auto").estimate().matrix[np.ix_(order, order)] * np.outer(signs, signs)
    loadings, values = _common_factors(latent, component - 1), thinned(values, MOST_ROWS)
    unique = np.sqrt(1 - (loadings**2).sum(axis=1))
    is_missing, ordered = np.isnan(values), np.sort(values, axis=0)
    counts = (~is_missing).sum(axis=0)

    def draw(rng: np.random.Generator) -> float:
        normal = rng.standard_normal((len(values), component - 1)) @ loadings.T
        normal += rng.standard_normal(values.shape) * unique
        places = (ndtr(normal) * counts).astype(np.int64).clip(max=np.maximum(counts - 1, 0))
        answers = np.where(is_missing, np.nan, np.take_along_axis(ordered, places, axis=0))
        return _spectrum(_pearson(answers))[component - 1]

    observed = _spectrum(_pearson(values))[component - 1]
    for draws in (_DRAWS_AT_FIRST, _DRAWS, _DRAWS_IN_DOUBT):
        step = "Revised parallel analysis"
        chance = np.array(run_draws(draw, draws, seed=seed, jobs=jobs, step=step, progress=progress)[0])
        if (is_far := observed > chance.mean() + _FAR * chance.std()) or (
            draws == _DRAWS and not _is_near(observed, chance)
        ):
            break
    p = 0.0 if is_far else float(permutation_p(observed, chance))
    return Excess(float(observed), float(np.quantile(chance, 1 - ALPHA)), p, len(chance))


def is_in_doubt(test: ParallelAnalysis | Excess, level: float) -> bool:
    """Whether another seed might put its p on the other side of `level`. Clear cases stop early."""
    return test.draws > _DRAWS and bool(is_borderline(test.p, test.draws, level=level))


def _is_near(observed: float, chance: Floats) -> bool:
    """Whether more draws might move p across .05 or .01."""
    return bool(np.quantile(chance, 0.85) < observed < chance.max() + 2 * chance.std())


def _shuffler(values: Floats) -> Callable[[np.random.Generator], Floats]:
    """Answers change places within their item, and gaps stay where they are."""
    by_item = np.ascontiguousarray(values[:, _canonical_order(values)].T)
    answered = ~np.isnan(by_item)
    answers = [column[given] for column, given in zip(by_item, answered, strict=True)]

    def shuffle(rng: np.random.Generator) -> Floats:
        shuffled = by_item.copy()
        shuffled[answered] = np.concatenate([rng.permutation(column) for column in answers])
        return shuffled.T

    return shuffle


def _canonical_order(values: Floats) -> np.ndarray:
    """So that the order of the columns has no say in the draws."""
    return np.argsort(np.abs(_pearson(values)).sum(axis=0), kind="stable")


def _canonical_signs(values: Floats) -> Floats:
    """So that it makes no difference whether the file holds an item reversed."""
    first = values[(~np.isnan(values)).argmax(axis=0), np.arange(values.shape[1])]
    first_other = (np.nan_to_num(values - first) != 0).argmax(axis=0)
    return np.sign(values[first_other, np.arange(values.shape[1])] - first)


def _common_factors(correlations: Floats, n_factors: int) -> Floats:
    """Some rounds of principal axes, which need neither an inverse nor convergence."""
    reduced = correlations.copy()
    for _ in range(_ROUNDS):
        values, vectors = np.linalg.eigh(reduced)
        loadings = vectors[:, -n_factors:] * np.sqrt(values[-n_factors:].clip(min=0))
        loadings /= np.sqrt(((loadings**2).sum(axis=1, keepdims=True) / _HIGHEST_COMMUNALITY).clip(min=1))
        np.fill_diagonal(reduced, (loadings**2).sum(axis=1))
    return loadings * np.where(loadings[-1] < 0, -1, 1)


def _pearson(values: Floats) -> Floats:
    """An item that happens to be constant in a draw correlates with nothing."""
    matrix = np.nan_to_num(pairwise_moments(values).pearson)
    np.fill_diagonal(matrix, 1.0)
    return matrix


def _spectrum(matrix: Floats) -> Floats:
    return np.linalg.eigvalsh(matrix)[::-1]
