"""The options of the main analysis."""

from dataclasses import dataclass
from typing import Literal, get_args

import pandas as pd

from psyloom.errors import check_at_least, check_choice
from psyloom.parallel import DEFAULT_SEED
from psyloom.psychometrics import EGA, BootstrapType, Correlation, Extraction, Model, Rotation, ega
from psyloom.questionnaire.loadings import DEALINGS, Test

FactorMethod = Literal["ega", "efa", "subscales"]


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each has the command-line option of the same name."""

    factors: FactorMethod = "ega"
    correlation: Correlation = "auto"
    network: Model = "glasso"
    gamma: float | None = None
    bootstrap: int = 500
    bootstrap_type: BootstrapType = "resampling"
    n_factors: int | None = None
    extraction: Extraction = "ml"
    rotation: Rotation = "geomin"
    efa_correlation: Correlation = "pearson"
    language: str | None = None
    pipeline: str | None = None
    encoder: bool = True
    test: Test = "permutation"
    permutations: int = DEALINGS
    group_permutations: int = 999
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        """Checked now, so that a slip is not found after the bootstrap."""
        choices = {
            "factors": FactorMethod,
            "correlation": Correlation,
            "network": Model,
            "bootstrap_type": BootstrapType,
            "extraction": Extraction,
            "rotation": Rotation,
            "efa_correlation": Correlation,
            "test": Test,
        }
        for name, allowed in choices.items():
            check_choice(f"--{name.replace('_', '-')}", getattr(self, name), get_args(allowed))
        minima = {
            "gamma": 0,
            "bootstrap": 0,
            "n_factors": 1,
            "permutations": 99,
            "group_permutations": 19,
            "seed": 0,
        }
        for name, minimum in minima.items():
            if getattr(self, name) is not None:
                check_at_least(f"--{name.replace('_', '-')}", getattr(self, name), minimum)

    def fit_network(self, responses: pd.DataFrame) -> EGA:
        """The same way for the whole sample and for each group."""
        return ega(responses, correlation=self.correlation, model=self.network, gamma=self.gamma)
