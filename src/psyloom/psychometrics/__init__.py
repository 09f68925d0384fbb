"""Responses in, structure out. Nothing here knows about words."""

from psyloom.psychometrics.adequacy import Adequacy, ParallelAnalysis, parallel_analysis, sampling_adequacy
from psyloom.psychometrics.bootstrap import BootstrapEGA, BootstrapType, bootstrap_ega
from psyloom.psychometrics.centralities import CentralityStability, centrality, centrality_stability
from psyloom.psychometrics.comparison import GroupComparison, compare_groups
from psyloom.psychometrics.correlation import Correlation, correlate
from psyloom.psychometrics.entropy import tefi
from psyloom.psychometrics.exploration import EGA, Model, ega
from psyloom.psychometrics.factor_analysis import EFA, Extraction, efa
from psyloom.psychometrics.item_loadings import network_loadings
from psyloom.psychometrics.redundancy import Redundancy, redundant_items
from psyloom.psychometrics.rotation import Rotation
from psyloom.psychometrics.scales import Reliability, keyed_loadings, reliability

__all__ = [
    "EFA",
    "EGA",
    "Adequacy",
    "BootstrapEGA",
    "BootstrapType",
    "CentralityStability",
    "Correlation",
    "Extraction",
    "GroupComparison",
    "Model",
    "ParallelAnalysis",
    "Redundancy",
    "Reliability",
    "Rotation",
    "bootstrap_ega",
    "centrality",
    "centrality_stability",
    "compare_groups",
    "correlate",
    "efa",
    "ega",
    "keyed_loadings",
    "network_loadings",
    "parallel_analysis",
    "redundant_items",
    "reliability",
    "sampling_adequacy",
    "tefi",
]
