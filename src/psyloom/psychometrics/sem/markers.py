"""Go from factors that are scaled by a marker item to factors with a fixed variance, and back.

To change the sign of a weak marker, the other loadings would have to pass through infinity.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from psyloom.arrays import Floats
from psyloom.psychometrics.sem.fit import Fit
from psyloom.psychometrics.sem.implied import COVARIANCE, CUT, PATH
from psyloom.psychometrics.sem.model import Model
from psyloom.psychometrics.sem.syntax import LOADS

_WEAK = 0.3

InGroup = tuple[str, int]  # a factor and its group


def standardised_loading(fit: Fit, row: int) -> float:
    """Without its sign."""
    one, place = fit.model.parameters[row], fit.model.place
    variances = fit.implied[one.group].all_covariances.diagonal()
    return float(abs(fit.values[row] ** 2 * variances[place[one.lhs]] / variances[place[one.rhs]]) ** 0.5)


def has_weak_marker(fit: Fit) -> bool:
    return any(standardised_loading(fit, row) < _WEAK for row in markers_of(fit.model))


def without_markers(fit: Fit) -> Fit:
    """The same point, with the markers free and their factors' variances fixed."""
    parameters, leaders, fixed = list(fit.model.parameters), _leaders(fit.model), set()
    for marker, variance in markers_of(fit.model).items():
        leader = leaders[parameters[marker].lhs, parameters[marker].group]
        parameters[marker] = parameters[marker]._replace(value=None, label=f"marker of {leader}")
        if leader not in fixed:
            parameters[variance] = parameters[variance]._replace(value=fit.values[variance])
            fixed.add(leader)
    return Fit.at(replace(fit.model, parameters=tuple(parameters)), fit.samples, fit.values)


def with_markers(model: Model, free: Fit) -> Floats:
    """The values of a fit without markers, rescaled for the model that has them."""
    leaders, units = _leaders(model), {}
    for row in markers_of(model):
        one = model.parameters[row]
        units[leaders[one.lhs, one.group]] = free.values[row] / model.fixed[row] or 1.0
    return rescaled(free, {factor: units.get(leader, 1.0) for factor, leader in leaders.items()})


def rescaled(fit: Fit, by: Mapping[InGroup, float]) -> Floats:
    """Values that imply the same, with each of these factors multiplied by its number."""
    values, units = fit.values.copy(), np.ones((len(fit.layouts), len(fit.model.place)))
    for (factor, group), unit in by.items():
        units[group, fit.model.place[factor]] = unit
    for layout, own in zip(fit.layouts, units, strict=True):
        kind, i, j = layout.cells
        power = np.select([kind == PATH, kind == COVARIANCE], [-1, 1], 0)
        values[layout.rows] *= own[i] * own[np.where(kind == CUT, 0, j)] ** power
    return values


def _leaders(model: Model) -> dict[InGroup, InGroup]:
    """Factors with equal loadings share one unit. For each factor, the first of those."""
    leaders, owners = dict[InGroup, InGroup](), dict[str, InGroup]()
    for one in model.parameters:
        if one.op == LOADS:
            leader = leaders.setdefault(factor := (one.lhs, one.group), factor)
            if one.label:
                leaders[factor] = owners.setdefault(one.label, leader)
    return leaders


def markers_of(model: Model) -> dict[int, int]:
    """The row of each marker, with that of its factor's variance where that is free."""
    variances = {
        (one.lhs, one.group): row
        for row, one in enumerate(model.parameters)
        if one.is_variance and one.value is None and not one.label
    }
    return {
        row: variances.pop((one.lhs, one.group))
        for row, one in enumerate(model.parameters)
        if one.op == LOADS and one.value and not one.label and (one.lhs, one.group) in variances
    }
