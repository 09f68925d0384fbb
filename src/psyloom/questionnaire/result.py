"""The result of analysing a questionnaire."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import igraph
import pandas as pd
from matplotlib.figure import Figure

from psyloom.psychometrics import EFA, EGA, BootstrapEGA
from psyloom.questionnaire.factors import Factors
from psyloom.questionnaire.figures import available_figures
from psyloom.questionnaire.follow_ups import FollowUps
from psyloom.questionnaire.groups import Groups
from psyloom.questionnaire.loadings import SemanticLoadings
from psyloom.questionnaire.overlap import WordingOverlap
from psyloom.questionnaire.reporting import build_document, findings
from psyloom.questionnaire.settings import Settings
from psyloom.questionnaire.solutions import Solutions
from psyloom.questionnaire.tables import all_tables, summarise
from psyloom.questionnaire.words import Words
from psyloom.readers import Survey
from psyloom.report.document import Document
from psyloom.report.result import Reported


@dataclass(frozen=True, repr=False)
class QuestionnaireResult(Reported):
    """A part is None where it was not run or not possible. The notes say why."""

    command = "questionnaire"

    survey: Survey
    ega: EGA
    bootstrap: BootstrapEGA | None
    efa: EFA | None
    factors: Factors  # those in use
    solutions: Solutions
    follow_ups: FollowUps | None
    words: Words | None
    loadings: SemanticLoadings | None
    overlap: WordingOverlap | None
    groups: Groups | None
    spearman: pd.DataFrame
    names: pd.DataFrame  # to edit and pass back as `names`
    settings: Settings
    notes: tuple[str, ...]
    inputs: tuple[Path, ...] = field(default=())

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by the name of its CSV file."""
        return all_tables(self)

    @property
    def scales(self) -> pd.DataFrame:
        """By factor: its name, reliability and keys."""
        return self.factors.scales

    @property
    def summary(self) -> dict[str, Any]:
        return summarise(self)

    @property
    def findings(self) -> list[str]:
        return findings(self)

    @property
    def figures(self) -> dict[str, Callable[[], Figure]]:
        """Every figure that can be drawn, by the name of its file. Call one to draw it."""
        return {name: partial(draw, self) for name, draw in available_figures(self).items()}

    @property
    def graphs(self) -> dict[str, igraph.Graph]:
        """The item network and the word network. Factor 0 is none."""
        items = igraph.Graph.Weighted_Adjacency(self.ega.network.to_numpy(), mode="undirected")
        items.vs["name"], items.vs["factor"] = (
            list(self.ega.network.index),
            self.factors.membership.fillna(0).tolist(),
        )
        return {"items": items} | ({"words": self.words.graph()} if self.words else {})

    def plot_correlations(self) -> Figure:
        return self.plot("correlations")

    def plot_item_network(self) -> Figure:
        return self.plot("item_network")

    def plot_word_network(self) -> Figure:
        return self.plot("word_network")

    def plot_semantic_loadings(self) -> Figure:
        return self.plot("semantic_loadings")

    @property
    def document(self) -> Document:
        return build_document(self)

    @property
    def recorded_settings(self) -> dict[str, Any]:
        return self.survey.settings | asdict(self.settings) | {"files": [path.name for path in self.inputs]}
