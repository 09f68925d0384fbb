"""The figures of a questionnaire's report. They draw what was computed, and compute nothing."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from psyloom.questionnaire.figures import correlogram, diagnostics, heat_map, item_network, word_network

if TYPE_CHECKING:
    from psyloom.questionnaire.result import QuestionnaireResult


def available_figures(result: "QuestionnaireResult") -> dict[str, Callable[["QuestionnaireResult"], Figure]]:
    has_loadings = result.loadings is not None and not result.loadings.table.empty
    candidates = {
        "correlations": (correlogram.draw, True),
        "item_network": (item_network.draw, True),
        "word_network": (word_network.draw, result.words and len(result.words.network.words)),
        "semantic_loadings": (heat_map.draw, has_loadings),
        "wording_overlap": (diagnostics.draw_overlap, result.overlap),
        "parallel_analysis": (diagnostics.draw_scree, result.efa and result.efa.parallel),
        "centrality": (diagnostics.draw_centrality, result.follow_ups),
        "network_accuracy": (
            diagnostics.draw_accuracy,
            result.follow_ups and result.bootstrap and result.bootstrap.is_summarised,
        ),
        "group_networks": (item_network.draw_groups, result.groups),
        "group_semantic_loadings": (
            heat_map.draw_groups,
            result.groups and len(result.tables.get("group_semantic_loadings", ())),
        ),
    }
    return {name: draw for name, (draw, is_possible) in candidates.items() if is_possible}
