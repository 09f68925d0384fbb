"""What the one fitted network says about single items: loadings, redundancy and centrality."""

from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from psyloom.doors import renamed
from psyloom.notes import Note
from psyloom.psychometrics import (
    EGA,
    CentralityStability,
    Redundancy,
    centrality,
    centrality_stability,
    network_loadings,
    redundant_items,
)
from psyloom.psychometrics.factor.dependence import local_dependence
from psyloom.psychometrics.kernels.ebic import select_network
from psyloom.psychometrics.network.centrality import FEWEST_CASE_DROPS
from psyloom.questionnaire.network.report import describe_diagnostics
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.presentation import absent, with_texts
from psyloom.questionnaire.reuse import Draws
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.readers import Survey
from psyloom.report.component import Component


@dataclass(frozen=True)
class Diagnostics:
    loadings: pd.DataFrame = field(repr=False)  # item by factor
    redundancy: Redundancy = field(repr=False)
    dependent_overlap: pd.DataFrame = field(repr=False)  # zero unless a pair correlates beyond its factor
    centrality: pd.DataFrame = field(repr=False)
    stability: CentralityStability | None
    notes: tuple[Note, ...]


def analyse_diagnostics(
    survey: Survey, fit: EGA, factors: Factors, is_noise: bool, draws: Draws, options: Options
) -> tuple[Diagnostics | None, Component]:
    if fit.edges.empty or (is_noise and factors.scales.empty):  # its edges are chance
        return absent()
    found = _diagnose(survey, fit, factors, draws, options)
    tables = {
        "network_loadings": found.loadings.stack()
        .rename("loading")
        .reset_index()
        .join(survey.items["text"], on="item"),
        "centrality": found.centrality.reset_index(),
        "redundant_pairs": with_texts(found.redundancy.pairs, survey.items["text"]),
    }
    if found.stability:
        tables["centrality_stability"] = found.stability.cs.dropna().reset_index()
        tables["case_dropping"] = found.stability.levels
    describe = partial(describe_diagnostics, found.centrality, found.stability, factors.membership)
    return found, Component(tables, describe, found.notes)


def _diagnose(survey: Survey, fit: EGA, factors: Factors, draws: Draws, options: Options) -> Diagnostics:
    membership, reverse, notes = factors.membership, factors.reverse, []
    loadings = network_loadings(fit.network, membership, reverse=reverse)
    measures = centrality(fit.network, membership, reverse=reverse)
    if measures["closeness"].isna().all():
        text = "The item network falls into unconnected pieces, so the items' closeness is undefined."
        notes.append(Note("closeness_undefined", text))
    lasso = fit.network
    if fit.model == "tmfg":
        weights = select_network(fit.correlations.to_numpy(), fit.n).weights
        lasso = pd.DataFrame(weights, lasso.index, lasso.columns)
        text = (
            "Redundant items were looked for in a graphical lasso network, for which their cut-off was set."
        )
        notes.append(Note("redundancy_from_lasso", text))
    # Without factors in use, EGA's are the best guess at what the items share.
    pairs, shared = redundant_items(lasso).pairs, membership if membership.count() else fit.factors
    tested = local_dependence(pairs, survey.responses, fit.correlations, shared)
    dependent = pd.DataFrame(False, lasso.index, lasso.columns)
    for pair in pairs[tested["dependent"]].itertuples():
        dependent.at[pair.item_a, pair.item_b] = dependent.at[pair.item_b, pair.item_a] = True
    redundancy, stability = redundant_items(lasso, dependent=dependent), None
    redundancy.pairs.insert(3, "residual", tested["residual"])
    if options.bootstrap:
        count, run = max(options.bootstrap, FEWEST_CASE_DROPS), options.pick("seed", "jobs", "progress")
        draw = partial(centrality_stability, fit, membership, reverse=reverse, draws=count, **run)
        with renamed(draws="bootstrap"):
            stability = draws.of(CentralityStability, fit, draw, count, membership, sorted(reverse))
        if stability.failed:
            text = "case-dropping subsamples could not be fitted, and count against stability."
            notes.append(Note("failed_subsamples", f"{stability.failed:,} of {count:,} {text}", "warning"))
    measures = measures.dropna(axis=1, how="all")
    return Diagnostics(
        loadings + 0.0, redundancy, redundancy.overlap * dependent, measures, stability, tuple(notes)
    )
