"""The result of a fluency analysis."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import igraph
import pandas as pd
from matplotlib.figure import Figure

from psyloom.fluency.categories import Category
from psyloom.fluency.comparisons import groups_in
from psyloom.fluency.figures import chains, groups, trees, word_map
from psyloom.fluency.measures import COUNT
from psyloom.fluency.reporting.document import build_document
from psyloom.fluency.reporting.findings import findings_of
from psyloom.fluency.scope import Scope
from psyloom.fluency.withholding import Withholding
from psyloom.privacy import HIDDEN
from psyloom.readers.cells import folded
from psyloom.report.document import Document
from psyloom.report.result import Figures, Reported
from psyloom.report.sharing import AS_TYPED

# Each figure, the table that it needs, and whether it is drawn for further spaces too.
_FIGURES = {
    "measures": (groups.draw_measures, "person_means", True),
    "effects": (groups.draw_effects, "comparisons", True),
    "word_count": (groups.draw_word_count, "elbow", False),
    "map": (word_map.draw, "map", False),
    "elbow": (trees.draw_elbow, "elbow", True),
    "dendrograms": (trees.draw_dendrograms, "trees", True),
    "tanglegrams": (trees.draw_tanglegrams, "tree_agreement", True),
    "chains": (chains.draw, "transitions", True),
}


@dataclass(frozen=True, repr=False)
class FluencyResult(Reported):
    """`all_tables` are named as their files are. One that cannot be made is absent, and a note says why."""

    command = "fluency"

    all_tables: Mapping[str, pd.DataFrame]
    categories: Mapping[str, Category]
    withholdings: Mapping[str, Withholding]  # by category: what its report may show
    settings: dict[str, Any]
    notes: tuple[str, ...]
    inputs: tuple[Path, ...]

    @property
    def tables(self) -> Mapping[str, pd.DataFrame]:
        return self.all_tables

    @property
    def people(self) -> pd.DataFrame:
        """A row for each person, category, list and space."""
        return self.tables["people"]

    @property
    def comparisons(self) -> pd.DataFrame:
        return self.tables["comparisons"]

    @property
    def words(self) -> pd.DataFrame:
        return self.tables["words"]

    @property
    def corrections(self) -> pd.DataFrame:
        """Edit it, and pass it back as `corrections`."""
        return self.tables["corrections"]

    @cached_property
    def scopes(self) -> list[Scope]:
        """Each category in each space."""
        pairs = self.tables["person_means"][["category", "space"]].drop_duplicates()
        order = groups_in(self.people)
        scopes: list[Scope] = []
        paths = self.settings["paths"]
        drawn = self.tables.get("map_paths", self.people)["id"].unique() if paths else []
        chosen = {person: str(place) if HIDDEN in paths else person for place, person in enumerate(drawn, 1)}
        for category, space in pairs.to_numpy():
            parts = [
                name
                for name, column in ((category, "category"), (space, "space"))
                if pairs[column].nunique() > 1
            ]
            suffix = re.sub(r"[^a-z0-9]+", "_", " ".join(["", *map(folded, parts)])).rstrip("_")[:80]
            if any(scope.suffix == suffix for scope in scopes):
                suffix += f"_{len(scopes) + 1}"
            is_first = all(scope.category != category for scope in scopes)
            scopes.append(Scope(self.tables, category, space, suffix, is_first, order, chosen))
        return scopes

    def shown(self, name: str) -> pd.DataFrame:
        """The rows of corrections or no_vector whose text the report may show."""

        def is_shown(row: dict[str, Any]) -> bool:
            own = self.withholdings[row["category"]]
            words = filter(None, row["word"].split("; "))
            return own.shown_words.issuperset(words) and (
                "entry" not in row or row["entry"] in own.shown_entries
            )

        table = self.tables[name]
        return table.loc[[is_shown(row) for row in table.to_dict("records")]]

    @property
    def personal_files(self) -> dict[str, str]:
        typed = {
            f"tables/{name}.csv": AS_TYPED for name in ("words", "corrections", "no_vector", "word_clusters")
        }
        return super().personal_files | typed

    @property
    def summary(self) -> dict[str, Any]:
        lists = self.people.drop_duplicates(["id", "category", "list"])
        return {
            "n_people": lists["id"].nunique(),
            "n_lists": len(lists),
            "n_responses": len(self.words),
            "n_different_words": self.words["word"].nunique(),
            "mean_words": lists.loc[lists[COUNT] > 0, COUNT].mean(),
            "groups": {
                group: lists.loc[lists["group"] == group, "id"].nunique() for group in groups_in(lists)
            },
            "spaces": [
                {
                    "category": scope.category,
                    "space": scope.space,
                    "n_clusters": len(scope["clusters"]),
                    "n_no_vector": len(scope["no_vector"]),
                    "r_distance_words": scope.r_distance_words,
                }
                for scope in self.scopes
            ],
        }

    @property
    def findings(self) -> list[str]:
        return findings_of(self)

    @property
    def document(self) -> Document:
        return build_document(self)

    @property
    def figures(self) -> Figures:
        """With several categories or spaces, a name ends in both: chains_animals_encoder."""
        return {
            name + scope.suffix: partial(draw, scope)
            for scope in self.scopes
            for name, (draw, table, in_every_space) in _FIGURES.items()
            if len(scope[table]) and (scope.is_first_space or in_every_space)
        }

    @property
    def graphs(self) -> dict[str, igraph.Graph]:
        graphs = {}
        for scope in self.scopes:
            for number, (group, states) in enumerate(scope.by_group("steady_states").items(), 1):
                moves = scope.by_group("transitions")[group].iloc[:, 3:]
                nodes = states[["cluster", "name", "steady_state"]].rename(columns={"name": "label"})
                graph = igraph.Graph.DataFrame(moves, directed=True, vertices=nodes, use_vids=False)
                graph["group"] = group
                graphs[f"chain{scope.suffix}_{number}"] = graph
        return graphs

    def plot_measures(self) -> Figure:
        """This and its kin draw the first category in the first space. `plot` draws any of `figures`."""
        return self._plot_first("measures")

    def plot_effects(self) -> Figure:
        return self._plot_first("effects")

    def plot_map(self) -> Figure:
        return self._plot_first("map")

    def plot_elbow(self) -> Figure:
        return self._plot_first("elbow")

    def plot_dendrograms(self) -> Figure:
        return self._plot_first("dendrograms")

    def plot_tanglegrams(self) -> Figure:
        return self._plot_first("tanglegrams")

    def plot_chains(self) -> Figure:
        return self._plot_first("chains")

    def _plot_first(self, name: str) -> Figure:
        return self.plot(name + self.scopes[0].suffix)
