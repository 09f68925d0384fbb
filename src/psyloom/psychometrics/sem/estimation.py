"""Fit a model to one or more groups, and say why if that cannot be done."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

import numpy as np
from scipy import linalg

from psyloom.arrays import Floats
from psyloom.errors import FitError
from psyloom.prose import counted
from psyloom.psychometrics.sem.diagnosis import failure, is_determined, unidentified
from psyloom.psychometrics.sem.fit import Fit
from psyloom.psychometrics.sem.implied import COVARIANCE
from psyloom.psychometrics.sem.likelihood import NormalSample
from psyloom.psychometrics.sem.markers import has_weak_marker, markers_of, with_markers, without_markers
from psyloom.psychometrics.sem.model import Model
from psyloom.psychometrics.sem.parameters import improprieties
from psyloom.psychometrics.sem.samples import Samples
from psyloom.psychometrics.sem.starts import general_factors, starting_orders, starting_values

_MOST_STEPS, _FEW_STEPS = 250, 40
_MOST_TO_RESTART = 400  # free parameters
_LAST_GAIN = 1e-8  # in chi-square, so the estimates are within 0.0001 standard errors of the optimum


def estimate(model: Model, samples: Samples, start: Floats | None = None) -> Fit:
    """`start` has a value for each parameter. Raises FitError, with the cause."""
    blank = Fit.at(model, samples, model.fixed)
    if blank.df < 0:
        raise FitError(
            f"The model is not identified: it has {counted(model.n_free, 'free parameter')}, and the data "
            f"give only {samples.n_moments:,} statistics. {next(map(unidentified, _starts(blank, None)), '')}"
        )
    attempts: list[tuple[bool, Fit]] = []
    solutions: list[Fit] = []
    # A general factor can settle on one cluster of items or on another, each a local optimum.
    tries_all = start is None and bool(general_factors(model)) and model.n_free <= _MOST_TO_RESTART
    for fit in islice(_starts(blank, start), None if tries_all else 2):
        ways: list[Callable[[Fit, int], tuple[Fit, bool]]] = [_minimise]
        ways += [_minimise_without_markers] * bool(markers_of(model))
        steps = _FEW_STEPS if tries_all and (attempts or solutions) else _MOST_STEPS
        for way in reversed(ways) if has_weak_marker(fit) else ways:
            # From a given start, slow progress means a weak marker, which the next way takes in its stride.
            found, has_converged = way(
                fit, _FEW_STEPS if start is not None and way is not ways[-1] else steps
            )
            if has_converged and is_determined(found):
                solutions.append(found)
                break
            if not attempts and not solutions and (cause := unidentified(fit)):
                raise FitError(f"The model is not identified. {cause}")
            attempts.append((has_converged, found))
        if solutions and not tries_all:
            break
    if solutions:
        return min(
            solutions, key=lambda one: (tries_all and bool(improprieties(one)), round(one.chi_square, 3))
        )
    if not attempts:
        raise FitError(
            "The fixed values of the model imply covariances that no data can have. Look for a variance "
            "that is fixed at 0 or below, or a covariance or path that is fixed too high."
        )
    raise FitError(failure(*min(attempts, key=lambda attempt: attempt[1].chi_square)))


def _starts(blank: Fit, given: Floats | None) -> Iterator[Fit]:
    model = blank.model
    guesses = (_guessed(blank, order) for order in starting_orders(model))
    for values in chain([] if given is None else [given], guesses):
        for _ in range(10):  # covariances that start too high can imply a matrix that is not one
            fit = replace(blank, values=model.values(model.estimates(values)))
            if np.isfinite(fit.chi_square):
                yield fit
                break
            values = values.copy()
            for layout in blank.layouts:
                kind, i, j = layout.cells
                values[layout.rows] *= np.where(kind == COVARIANCE, np.where(i == j, 1.2, 0.7), 1)


def _guessed(blank: Fit, order: Sequence[str]) -> Floats:
    values: Floats = np.empty(len(blank.model.parameters))
    means: Floats
    cuts: Floats
    for layout, sample in zip(blank.layouts, blank.samples.groups, strict=True):
        if isinstance(sample, NormalSample):
            means, cuts = sample.saturated.means, np.empty(0)
        else:
            means, cuts = np.nanmean(sample.values, axis=0), sample.statistics.estimates
            means[layout.ordinal] = 0
        values[layout.rows] = starting_values(layout, sample.covariance, means, cuts, order)
    return values


def _minimise(fit: Fit, steps: int, strictness: float = 1.0) -> tuple[Fit, bool]:
    """Fisher scoring. The last steps correct it as in L-BFGS, since it is slow where a model fits badly."""
    model, history = fit.model, deque[tuple[Floats, Floats]](maxlen=12)
    estimates, damping = model.estimates(fit.values), 1e-11
    least = 1e-9 * fit.descent[1].diagonal() + 1e-100  # by parameter, since their units differ
    for _ in range(steps):
        gradient, curvature = fit.descent
        if not np.isfinite(curvature).all():
            break
        ridge = np.diag(damping * np.maximum(curvature.diagonal(), least))
        try:
            factor = linalg.cho_factor(curvature + ridge, check_finite=False)
        except linalg.LinAlgError:
            damping *= 1000
            continue
        step = -_corrected(gradient, history, factor)
        gain = -gradient @ step
        if gain * strictness < _LAST_GAIN + 1e-13 * fit.chi_square and damping < 1e-6:
            return fit, True
        for length in 0.4 ** np.arange(8):
            trial = replace(fit, values=model.values(estimates + length * step))
            # The slack is the rounding error of a chi-square that sums over many people.
            if trial.chi_square <= fit.chi_square - 1e-4 * length * gain + 1e-13 * fit.samples.n:
                break
        else:
            damping = damping if history else max(damping * 1000, 1e-4)
            history.clear()
            if damping > 1e6:
                break
            continue
        change = trial.descent[0] - gradient
        if length < 0.1:
            history.clear()
        elif change @ step > 0:
            history.append((length * step, change))
        damping = min(damping * 100, 1.0) if length < 0.1 else max(damping / 100, 1e-11)
        fit, estimates = trial, model.estimates(trial.values)
    return fit, False


def _minimise_without_markers(start: Fit, steps: int) -> tuple[Fit, bool]:
    model, (free, has_converged) = start.model, _minimise(without_markers(start), steps)
    if has_converged:  # a weak marker magnifies what is left of the gradient, which spoils the information
        free = _minimise(free, _FEW_STEPS, strictness=1e8)[0]
    fit = replace(start, values=model.values(model.estimates(with_markers(model, free))))
    if not np.isfinite(fit.chi_square):
        return start, False
    return _minimise(fit, steps) if has_converged else (fit, False)


def _corrected(
    gradient: Floats, history: Sequence[tuple[Floats, Floats]], factor: tuple[Floats, bool]
) -> Floats:
    shares = []
    for step, change in reversed(history):
        shares.append(step @ gradient / (step @ change))
        gradient = gradient - shares[-1] * change
    found = linalg.cho_solve(factor, gradient, check_finite=False)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        found += step * (share - change @ found / (step @ change))
    return np.asarray(found)
