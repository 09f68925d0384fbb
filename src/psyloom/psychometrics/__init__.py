"""Responses in, structure out. Nothing here knows about words."""

from psyloom.psychometrics.bootstrap import BootstrapEGA, BootstrapType, bootstrap_ega
from psyloom.psychometrics.correlation import Correlation, correlate
from psyloom.psychometrics.exploration import EGA, ega
from psyloom.psychometrics.scales import Reliability, keyed_loadings, reliability

__all__ = [
    "EGA",
    "BootstrapEGA",
    "BootstrapType",
    "Correlation",
    "Reliability",
    "bootstrap_ega",
    "correlate",
    "ega",
    "keyed_loadings",
    "reliability",
]
