"""Fit the network of the items and bootstrap it, and offer its dimensions as a solution."""

from functools import partial
from typing import Any

import pandas as pd

from psyloom.doors import renamed
from psyloom.psychometrics import EGA, BootstrapEGA, bootstrap_ega, ega
from psyloom.psychometrics.kernels.ebic import is_compiled
from psyloom.questionnaire.network.report import describe_network
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.presentation import matrix_table
from psyloom.questionnaire.reuse import Draws
from psyloom.questionnaire.scales.solutions import Solution
from psyloom.report.component import Component

FORM = "The {items} items form {factors}"

_ON_ITS_FACTORS = ("unconnected_items", "unassigned_items", "empty_network")


def fit_network(responses: pd.DataFrame, options: Options) -> EGA:
    """The same way for the whole sample and for each group."""
    if not is_compiled():
        options.progress("Compiling the numerical kernels, once (about 15 seconds)", 0, 0)
    with renamed(model="network", responses="columns"):
        return ega(responses, correlation=options.correlation, model=options.network, gamma=options.gamma)


def ega_solution(fit: EGA, bootstrap: BootstrapEGA | None) -> Solution:
    return Solution("ega", "EGA", fit.factors, FORM, "the EGA dimensions", bootstrap=bootstrap)


def bootstrap_network(fit: EGA, draws: Draws, options: Options) -> BootstrapEGA | None:
    if not options.bootstrap:
        return None
    settings = options.pick("bootstrap_type", "seed", "jobs", "progress")
    draw = partial(bootstrap_ega, fit, draws=options.bootstrap, **settings)
    with renamed(draws="bootstrap"):
        return draws.of(BootstrapEGA, fit, draw, options.bootstrap, options.bootstrap_type, ega=lambda: fit)


def analyse_network(fit: EGA, draws: Draws, options: Options) -> tuple[BootstrapEGA | None, Component]:
    tables = {"correlations_used": matrix_table(fit.correlations), "edges": fit.edges}
    notes, summary = fit.notes, {"network": _summary(fit)}
    if options.factors != "ega":  # they speak of EGA's own factors
        notes = tuple(note for note in notes if note.code not in _ON_ITS_FACTORS)
    if bootstrap := bootstrap_network(fit, draws, options):
        tables["edges"], counts = bootstrap.edges, bootstrap.frequencies
        if bootstrap.is_summarised:
            tables |= {"factor_counts": counts, "item_allocation": bootstrap.allocation.reset_index()}
        shares = dict(zip(counts["n_factors"], counts["share"], strict=True))
        summary["bootstrap"] = {"draws": bootstrap.draws, "failures": bootstrap.failures, "n_factors": shares}
        notes += bootstrap.notes
    return bootstrap, Component(tables, partial(describe_network, fit, bootstrap), notes, summary)


def _summary(fit: EGA) -> dict[str, Any]:
    summary = {"model": fit.model, "correlation": fit.correlation, "n": fit.n, "edges": len(fit.edges)}
    penalty = ("gamma", "penalty", "grid_position", "ebic", "violation") if fit.lasso else ()
    summary |= {"repaired": fit.repaired} | {name: getattr(fit.lasso, name) for name in penalty}
    return summary | {"n_factors": fit.n_factors, "unidimensional": fit.unidimensional}
