"""The result of reviewing a draft scale."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import igraph
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.questionnaire.constructs.loadings import ConstructLoadings
from psyloom.questionnaire.presentation import matrix_table, with_texts
from psyloom.questionnaire.wording.options import Options
from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.loadings import SemanticLoadings
from psyloom.questionnaire.words.tables import word_summary, word_tables
from psyloom.report.result import Result
from psyloom.stats import adjusted_rand, purity

UNNAMED = "A draft scale"  # the source, if it is no file


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class WordingReview(Result):
    """What `review_wording` gives. The parts that need the sentence encoder are None or empty without it.

    Attributes
    ----------
    items
        For each item: its text, subscale, factor, predicted group, flags and more.
    scales
        The intended subscales, or else the predicted groups.
    predicted
        The groups that the wording predicts.
    words
        The `network` of the wording, and its `communities`.
    loadings
        The semantic loadings on the intended subscales.
    similarity
        The cosines between the items' sentence vectors.
    near_duplicates
        The pairs of items that are most alike.
    misplaced
        The items that are worded more like another subscale than their own.
    constructs
        The loadings on the constructs that were defined.
    names
        Edit it, and pass it back as `names`.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> review = questionnaire.review_wording(questionnaire.simulate()[1], encoder=False)
    >>> review.scales["name"].tolist(), review.similarity
    (['Sleep', 'Worry', 'Company', 'Drive'], None)
    """

    options: Options
    items: pd.DataFrame
    scales: pd.DataFrame
    predicted: pd.DataFrame
    words: Words
    loadings: SemanticLoadings
    similarity: pd.DataFrame | None
    near_duplicates: pd.DataFrame | None
    misplaced: pd.DataFrame | None
    constructs: ConstructLoadings | None
    names: pd.DataFrame

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        texts = self.items["text"]
        tables = {"item_review": self.items.reset_index(), "names": self.names}
        tables |= word_tables(self.words, self.loadings, self.scales)
        if self.similarity is not None and self.near_duplicates is not None:
            tables["predicted_groups"] = self.predicted.rename_axis("group").reset_index()
            tables["similarity"] = matrix_table(self.similarity)
            tables["near_duplicates"] = with_texts(self.near_duplicates, texts)
        if self.misplaced is not None:
            tables["wording_misplaced"] = self.misplaced.join(texts, on="item")
        return tables | dict(super().tables)

    @property
    def summary(self) -> dict[str, Any]:
        predicted, intended = self.items["predicted"], self.items["subscale"]
        summary: dict[str, Any] = {"n_items": len(self.items), "n_predicted_groups": len(self.predicted)}
        summary["n_flagged"] = int(self.items["flags"].astype(bool).sum())
        if len(self.predicted):
            summary |= {
                "purity": purity(predicted, intended),
                "agreement": adjusted_rand(predicted, intended),
            }
        return summary | word_summary(self.words, self.loadings) | super().summary

    @property
    def graphs(self) -> dict[str, igraph.Graph]:
        return {"words": self.words.graph()}

    def plot_similarity(self, ax: Axes | None = None) -> Figure:
        """This and its kin draw on `ax`, or on a figure of their own."""
        return self.plot("similarity", ax)

    def plot_word_network(self, ax: Axes | None = None) -> Figure:
        return self.plot("word_network", ax)

    def plot_semantic_loadings(self, ax: Axes | None = None) -> Figure:
        return self.plot("semantic_loadings", ax)
