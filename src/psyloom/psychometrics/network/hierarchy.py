"""Hierarchical EGA (Jiménez and colleagues, 2025): narrow facets, and the broad domains above them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from psyloom.arrays import Floats, Integers
from psyloom.parallel import seeded_igraph
from psyloom.psychometrics.network.ega import EGA, UNASSIGNED, ega, find_dimensions, numbered, weighted_graph
from psyloom.psychometrics.network.loadings import leading_signs, revised_loadings
from psyloom.psychometrics.sample.matrices import pairwise_moments, standardise
from psyloom.readers import Survey

LOUVAIN_RUNS = 1_000

_FEWEST_FOR_A_NETWORK = 3


@dataclass(frozen=True)
class Hierarchy:
    """The two levels that a hierarchical EGA finds.

    Attributes
    ----------
    facets
        Each item's facet, numbered from 1. Facets are usually narrower than the factors of `ega`.
    domains
        Each item's domain, numbered from 1. It is missing where the item or its facet stands alone.

    Examples
    --------
    >>> from psyloom.psychometrics import hierarchical_ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate()
    >>> hierarchical_ega(responses).facets.nunique()
    4
    """

    facets: pd.Series = field(repr=False)
    domains: pd.Series = field(repr=False)


def hierarchical_ega(responses: pd.DataFrame | Survey | EGA) -> Hierarchy:
    """Find facets in the network of the items, and domains in the network of the facets' scores.

    The method is that of EGAnet's `hierEGA`. Each level is the commonest partition of 1,000 Louvain runs.

    Parameters
    ----------
    responses
        The responses, as for `ega`. For other settings than its defaults, pass a fitted `EGA`.

    Examples
    --------
    >>> from psyloom.psychometrics import hierarchical_ega
    >>> from psyloom.questionnaire import simulate
    >>> responses, items = simulate()
    >>> domains = hierarchical_ega(responses).domains
    """
    fit = responses if isinstance(responses, EGA) else ega(responses)
    weights = fit.network.to_numpy()
    facets = domains = numbered(_commonest_louvain(weights, level=0))
    if facets.max() >= _FEWEST_FOR_A_NETWORK:
        members = facets[:, None] == np.arange(1, facets.max() + 1)
        loadings = (
            revised_loadings(weights, members, signs=leading_signs(fit.correlations.to_numpy(), members))
            * members
        )
        # The scores are weighted sums of standardised answers, so missing answers cost no whole rows.
        pearson = pairwise_moments(fit.estimator.correlator.responses.values).pearson
        upper = fit.estimator.from_correlations(standardise(loadings.T @ pearson @ loadings), fit.n)
        found, _ = find_dimensions(upper.correlations, upper.weights, partial(_commonest_louvain, level=-1))
        domains = np.append(UNASSIGNED, found)[facets]
    elif facets.max():
        domains = facets.clip(max=1)
    levels = (
        pd.Series(one, fit.factors.index, "Int64", name)
        for one, name in ((facets, "facet"), (domains, "domain"))
    )
    return Hierarchy(*(level.mask(level == UNASSIGNED) for level in levels))


def _commonest_louvain(weights: Floats, level: int) -> Integers:
    """Level 0 is before Louvain's method merges any communities. Neither seed nor column order has a say."""
    if not weights.any():
        return np.arange(len(weights))
    order = np.argsort(np.abs(weights).sum(axis=0), kind="stable")
    graph, sizes = weighted_graph(weights[np.ix_(order, order)])
    graph.es["weight"] = sizes.tolist()
    with seeded_igraph(0):
        runs = [graph.community_multilevel("weight", return_levels=True)[level] for _ in range(LOUVAIN_RUNS)]
    counts = Counter(tuple(pd.factorize(np.array(run.membership))[0].tolist()) for run in runs)
    return np.array(counts.most_common(1)[0][0])[np.argsort(order)]
