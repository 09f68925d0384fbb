"""The result of finding themes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import igraph
import pandas as pd
from matplotlib.figure import Figure

from psyloom.corpus.themes import figures, graph_figure
from psyloom.corpus.themes.clusters import Clusters
from psyloom.corpus.themes.description import Description
from psyloom.corpus.themes.document import build_document
from psyloom.corpus.themes.findings import theme_findings
from psyloom.corpus.themes.knowledge_graph import KnowledgeGraph
from psyloom.corpus.themes.settings import ThemeSettings
from psyloom.corpus.themes.stressor_model import load_stressor_model, stressor_shares
from psyloom.corpus.themes.stressor_words import dictionary_shares
from psyloom.report.document import Document
from psyloom.report.result import Figures, Reported

_WORDS_IN_A_NAME = 4


@dataclass(frozen=True, repr=False)
class Themes(Reported):
    command = "corpus themes"

    posts: pd.DataFrame  # every row: id, cluster, stressor, probability, confident, status, fitted
    clusters: Clusters  # of the fitted posts
    description: Description
    finer: pd.DataFrame | None  # a division into more themes that seeds agree on too
    graph: KnowledgeGraph
    categories: tuple[str, ...]  # of the dictionary
    examples: pd.DataFrame | None  # whole posts, only if quotes were asked for
    is_sampled: bool
    facts: Mapping[str, str]
    reading: Mapping[str, Any]  # counts of what was read
    settings: ThemeSettings
    notes: tuple[str, ...]
    inputs: tuple[Path, ...]

    @cached_property
    def themes(self) -> pd.DataFrame:
        """A row for each cluster. Its name is made of its most telling words."""
        table = self.posts.groupby("cluster").size().to_frame("posts")
        words = self.description.words.groupby("cluster").head(_WORDS_IN_A_NAME)
        names = words.groupby("cluster")["word"].agg(", ".join).reindex(table.index).fillna("no telling word")
        commonest = self.stressors_by_cluster.query("posts > 0").groupby("cluster").first()
        coherence = self.description.coherence
        table = table.assign(
            share=table["posts"] / table["posts"].sum(),
            silhouette=pd.Series(self.clusters.silhouettes).groupby(self.clusters.labels).mean(),
            steadiness=self.clusters.steadiness,
            topics=coherence[coherence["chosen"]].set_index("cluster")["topics"],
            stressor=commonest["stressor"],
            stressor_share=commonest["share"],
        )
        return names.to_frame("name").join(table).reset_index()

    @cached_property
    def stressors(self) -> pd.DataFrame:
        """Shares of the confident posts, the commonest stressor first."""
        return stressor_shares(self.posts, load_stressor_model().names)

    @cached_property
    def stressors_by_cluster(self) -> pd.DataFrame:
        shares = partial(stressor_shares, names=load_stressor_model().names)
        return self.posts.groupby("cluster").apply(shares).reset_index(level=0).reset_index(drop=True)

    @cached_property
    def dictionary_shares(self) -> pd.DataFrame:
        return dictionary_shares(self.description.trigrams, self.categories, self.themes["cluster"])

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        description, clusters = self.description, self.clusters
        votes = [
            tuple(name for name, its in clusters.votes.items() if its == k) for k in clusters.indices.index
        ]
        x, y = clusters.positions.T
        tables = {
            "posts": self.posts,
            "themes": self.themes,
            "theme_words": description.words,
            "theme_map": self.posts.loc[self.posts["fitted"], ["id", "cluster"]].assign(x=x, y=y),
            "cluster_indices": clusters.indices.assign(
                votes=pd.Series(votes, clusters.indices.index)
            ).reset_index(),
            "keywords": description.keywords,
            "topic_coherence": description.coherence,
            "bigrams": description.bigrams.drop(columns="typed"),
            "trigrams": description.trigrams.drop(columns="typed"),
            "stressors": self.stressors,
            "stressors_by_cluster": self.stressors_by_cluster,
            "dictionary_shares": self.dictionary_shares,
            "graph_nodes": self.graph.nodes,
            "graph_edges": self.graph.edges,
        }
        optional = {"finer_themes": self.finer, "examples": self.examples}
        return tables | {name: table for name, table in optional.items() if table is not None}

    @property
    def figures(self) -> Figures:
        wanted = {
            "theme_words": (figures.draw_words, len(self.description.words)),
            "theme_map": (figures.draw_map, True),
            "cluster_indices": (figures.draw_indices, True),
            "stressors_by_cluster": (figures.draw_stressors, self.stressors["posts"].any()),
            "dictionary_shares": (figures.draw_dictionary, self.dictionary_shares["trigrams"].any()),
            "knowledge_graph": (graph_figure.draw, len(self.graph.edges)),
        }
        return {name: partial(draw, self) for name, (draw, has_data) in wanted.items() if has_data}

    @property
    def graphs(self) -> dict[str, igraph.Graph]:
        return {"knowledge_graph": self.graph.to_igraph()} if len(self.graph.edges) else {}

    @property
    def summary(self) -> dict[str, Any]:
        return {
            **self.reading,
            "n_clusters": self.clusters.k,
            "votes": self.clusters.votes,
            "silhouette": self.clusters.silhouette,
            "seed_agreement": self.clusters.agreement,
            "weak": self.clusters.is_weak,
            "unsteady": self.clusters.is_unsteady,
            "n_bigrams": len(self.description.bigrams),
            "n_trigrams": len(self.description.trigrams),
            "n_negative_trigrams": int(self.description.trigrams["negative"].sum()),
            "n_confident": int(self.stressors["posts"].sum()),
            "stressor_accuracy_on_sentences": load_stressor_model().measured["accuracy"],
            "graph_targets": self.graph.targets,
            "n_graph_nodes": len(self.graph.nodes),
            "n_graph_edges": len(self.graph.edges),
        }

    @property
    def findings(self) -> list[str]:
        return theme_findings(self)

    @property
    def document(self) -> Document:
        return build_document(self)

    def plot_themes(self) -> Figure:
        return self.plot("theme_words")

    def plot_stressors(self) -> Figure:
        return self.plot("stressors_by_cluster")

    def plot_knowledge_graph(self) -> Figure:
        return self.plot("knowledge_graph")
