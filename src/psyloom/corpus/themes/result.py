"""The result of finding themes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.corpus.posts.account import Account
from psyloom.corpus.themes.clusters.description import Description
from psyloom.corpus.themes.clusters.kmeans import Clusters
from psyloom.corpus.themes.graph.knowledge_graph import KnowledgeGraph
from psyloom.corpus.themes.model import ThemeModel
from psyloom.corpus.themes.options import Options
from psyloom.report.result import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Themes(Result):
    """What `find_themes` gives.

    Attributes
    ----------
    reading
        Counts of what was read, left out and fitted.
    is_sampled
        Whether the corpus had more posts than `sample`.
    clusters
        The broad themes of the fitted posts before any merging, with their evidence. Saved themes have none.
    model
        The themes and their names, which `find_themes` applies to new texts.
    description
        Each cluster's distinctive words, topics and phrases.
    graph
        The knowledge graph.
    categories
        Those of the dictionary.

    Examples
    --------
    >>> from psyloom import corpus
    >>> result = corpus.find_themes("posts.csv")  # doctest: +SKIP
    >>> result.themes[["name", "share", "stressor"]]  # doctest: +SKIP
    >>> result.save("themes")  # doctest: +SKIP
    """

    options: Options
    account: Account
    reading: Mapping[str, Any]
    is_sampled: bool
    clusters: Clusters | None
    model: ThemeModel
    description: Description
    graph: KnowledgeGraph
    categories: tuple[str, ...]

    @property
    def summary(self) -> dict[str, Any]:
        return {**self.reading, **super().summary}

    @property
    def facts(self) -> dict[str, str]:
        """What was read, in words."""
        return self.account.facts(self.source)

    @property
    def posts(self) -> pd.DataFrame:
        """Every row: id, row, cluster, stressor, probability, confident, status and fitted."""
        return self.tables["posts"]

    @property
    def themes(self) -> pd.DataFrame:
        """A row for each broad theme. Its name is the user's, or is made of its most distinctive words."""
        return self.tables["themes"]

    @property
    def stressors(self) -> pd.DataFrame:
        """Shares of the confident posts, the commonest stressor first."""
        return self.tables["stressors"]

    @property
    def stressors_by_cluster(self) -> pd.DataFrame:
        """The same shares within each cluster."""
        return self.tables["stressors_by_cluster"]

    @property
    def dictionary_shares(self) -> pd.DataFrame:
        """The share of each cluster's trigrams with a word of each category."""
        return self.tables["dictionary_shares"]

    @property
    def finer(self) -> pd.DataFrame | None:
        """The fine themes, if there are any, each with its parent, share and stability."""
        return self.tables.get("fine_themes")

    @property
    def shares(self) -> pd.DataFrame:
        """Each text's share of each theme. A text's shares of one level sum to 1."""
        return self.tables["theme_shares"]

    @property
    def names(self) -> pd.DataFrame:
        """A row for each theme that was found. Fill in `name`, and give the table to `find_themes`."""
        return self.tables["names"]

    @property
    def examples(self) -> pd.DataFrame | None:
        """Each theme's most typical posts, only with `quotes`."""
        return self.tables.get("examples")

    def plot_themes(self, ax: Axes | None = None) -> Figure:
        """Draw each theme's distinctive words."""
        return self.plot("theme_words", ax)

    def plot_tree(self, ax: Axes | None = None) -> Figure:
        """Draw the broad and the fine themes, with their shares and stability."""
        return self.plot("theme_tree", ax)

    def plot_stressors(self, ax: Axes | None = None) -> Figure:
        """Draw the classifier's stressors by theme."""
        return self.plot("stressors_by_cluster", ax)

    def plot_knowledge_graph(self, ax: Axes | None = None) -> Figure:
        """Draw the best-supported links of each target."""
        return self.plot("knowledge_graph", ax)
