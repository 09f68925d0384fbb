"""The result of analysing a questionnaire."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.psychometrics import CFA, EFA, EGA, BootstrapEGA, OccasionComparison
from psyloom.questionnaire.constructs.loadings import ConstructLoadings
from psyloom.questionnaire.domains.analysis import Domains
from psyloom.questionnaire.groups.fits import Groups
from psyloom.questionnaire.network.diagnostics import Diagnostics
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.paraphrases.residuals import WordingResiduals
from psyloom.questionnaire.reuse import write_draws
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.scales.solutions import Solutions
from psyloom.questionnaire.structure.verdict import Structure
from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.loadings import SemanticLoadings
from psyloom.questionnaire.words.overlap import WordingOverlap
from psyloom.readers import Survey
from psyloom.report.result import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class QuestionnaireResult(Result):
    """What `analyse` gives. A part is None where it was not run or not possible, and the notes say why.

    Attributes
    ----------
    survey
        The responses and the items, as they were read, less any careless and copied rows.
    ega, bootstrap
        The exploratory graph analysis, and its bootstrap.
    efa
        The exploratory factor analysis.
    cfa
        The confirmatory model of the declared subscales, or with `holdout` that of the factors in use.
    structure
        The `verdict`, which is "none", "one", "several" or "unclear", and the evidence for it.
    domains
        Each item's domain in `membership`, and in `scales` the domains or the total that were scored.
    factors
        Those in use: each item's factor in `membership`, and the tables `items` and `scales`.
    follow_ups
        The diagnostics of the network: `loadings`, `redundancy`, `centrality` and its `stability`.
    words
        The `network` of the wording, and its `communities`.
    loadings
        The semantic loadings.
    overlap
        Wording against responses. It needs the sentence encoder.
    residuals
        Wording against what the factors leave, with the `paraphrases`.
    constructs
        The loadings on the constructs that were defined.
    groups
        Each group's fit in `by_label`, and their `comparison`.
    occasions
        The paired tests between the occasions' networks.
    draws
        What a later run can take over, if it gets this result as `reuse`.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> result = questionnaire.analyse(questionnaire.simulate()[0], bootstrap=0)
    >>> result.ega.n_factors, result.words
    (4, None)
    >>> figure = result.plot_item_network()
    """

    options: Options
    survey: Survey
    ega: EGA
    bootstrap: BootstrapEGA | None
    efa: EFA | None
    cfa: CFA | None
    structure: Structure
    factors: Factors
    domains: Domains
    follow_ups: Diagnostics | None
    words: Words | None
    loadings: SemanticLoadings | None
    overlap: WordingOverlap | None
    residuals: WordingResiduals | None
    constructs: ConstructLoadings | None
    groups: Groups | None
    occasions: OccasionComparison | None
    draws: Mapping[str, Any]

    @property
    def summary(self) -> dict[str, Any]:
        return super().summary | {"findings": self.findings}

    @property
    def scales(self) -> pd.DataFrame:
        """By factor: its name, reliability and keys."""
        return self.factors.scales

    @property
    def solutions(self) -> Solutions:
        """The factors of each method, side by side."""
        return self.factors.solutions

    @property
    def spearman(self) -> pd.DataFrame:
        """The Spearman correlations of the answers as given."""
        return self.factors.spearman

    @property
    def names(self) -> pd.DataFrame:
        """Edit it, and pass it back as `names`."""
        return self.tables["names"]

    def write_attachments(self, folder: Path) -> None:
        super().write_attachments(folder)
        write_draws(folder, self.draws)

    def plot_correlations(self, ax: Axes | None = None) -> Figure:
        """This and its kin draw on `ax`, or on a figure of their own. `plot` draws any of `figures`."""
        return self.plot("correlations", ax)

    def plot_item_network(self, ax: Axes | None = None) -> Figure:
        return self.plot("item_network", ax)

    def plot_word_network(self, ax: Axes | None = None) -> Figure:
        return self.plot("word_network", ax)

    def plot_semantic_loadings(self, ax: Axes | None = None) -> Figure:
        return self.plot("semantic_loadings", ax)
