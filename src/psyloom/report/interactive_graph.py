"""Describe any network for the page, where vis-network draws it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import igraph
import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from psyloom.parallel.seeding import DEFAULT_SEED, seeded_igraph
from psyloom.report.document import GraphView
from psyloom.report.plot.style import MUTED, NEGATIVE, POSITIVE, group_colour, tint

_SPACING = 90  # pixels for a unit of igraph's layout


def graph_view(
    name: str,
    title: str,
    caption: str,
    network: igraph.Graph | tuple[pd.DataFrame, pd.DataFrame],
    *,
    directed: bool = False,
    shown_at_first: int | None = None,
) -> GraphView:
    """`network` is a graph, which knows whether it is directed, or its tables of nodes and edges.

    Nodes are indexed by name, and may have label, group, tip, is_prominent, and x and y in pixels, which
    fix their places. Edges have source and target, and may have label, weight, colour, is_dashed, tip, and
    further words by which a search finds them. Put the best edges first, since the slider adds them in order.
    """
    if isinstance(network, igraph.Graph):
        nodes, edges = network.get_vertex_dataframe(), network.get_edge_dataframe()
        nodes["label"] = nodes.get("label", nodes.get("name", nodes.index))
        directed = network.is_directed()
    else:
        nodes, edges = network
    ends = np.column_stack([nodes.index.get_indexer(edges[end]) for end in ("source", "target")])
    if (ends < 0).any():
        raise ValueError("An edge names a node that the table of nodes lacks.")
    drawn_nodes = _nodes(nodes, igraph.Graph(len(nodes), ends.tolist()))
    drawn_edges = _edges(edges, ends.tolist(), [node["label"] for node in drawn_nodes], directed)
    shown = len(edges) if shown_at_first is None else min(shown_at_first, len(edges))
    return GraphView(name, title, caption, drawn_nodes, drawn_edges, shown)


def _nodes(nodes: pd.DataFrame, graph: igraph.Graph) -> list[dict[str, Any]]:
    if is_fixed := {"x", "y"} <= set(nodes):
        places = nodes[["x", "y"]].to_numpy(float)
    else:  # the page starts from these, so it always arrives at the same layout
        with seeded_igraph(DEFAULT_SEED):
            places = _SPACING * np.array(graph.layout_fruchterman_reingold().coords)
    given = _given(nodes)
    groups = sorted({node["group"] for node in given if "group" in node})
    drawn = []
    for at, (name, node) in enumerate(zip(nodes.index, given, strict=True)):
        label, colour = str(node.get("label", name)), POSITIVE
        tip = label
        if "group" in node:
            colour, tip = group_colour(groups.index(node["group"]) + 1), f"{label} ({node['group']})"
        x, y = places[at].round().tolist()
        drawn.append(
            {"id": at, "label": label, "title": str(node.get("tip", tip)), "x": x, "y": y, "fixed": is_fixed}
            | _look(colour, is_prominent=bool(node.get("is_prominent")))
        )
    return drawn


def _look(colour: str, *, is_prominent: bool) -> dict[str, Any]:
    fill = {"border": colour, "background": colour if is_prominent else to_hex(tint(colour, 0.14))}
    look = {"color": {**fill, "hover": fill, "highlight": fill}}
    return {**look, "font": {"color": "#ffffff", "size": 20}} if is_prominent else look


def _edges(
    edges: pd.DataFrame, ends: list[list[int]], labels: list[str], directed: bool
) -> list[dict[str, Any]]:
    given = _given(edges)
    heaviest = max((abs(edge.get("weight", 0)) for edge in given), default=0) or 1
    joined = Counter(map(frozenset, ends))
    drawn = []
    for at, (edge, (source, target)) in enumerate(zip(given, ends, strict=True)):
        label, weight = str(edge.get("label", "")), edge.get("weight", 0)
        about = ", ".join(filter(None, [label, f"{round(weight, 3):g}" if weight else ""]))
        tip = f"{labels[source]} {'→' if directed else '–'} {labels[target]}{about and ': '}{about}"
        # The middle of a bending edge repels, which keeps labels apart, and edges with the same ends.
        bends = bool(label) or joined[frozenset((source, target))] > 1
        drawn.append(
            {
                "id": at,
                "from": source,
                "to": target,
                "label": label,
                "title": str(edge.get("tip", tip)),
                "words": f"{labels[source]} {labels[target]} {label} {edge.get('words', '')}",
                "width": round(1 + 3 * abs(weight) / heaviest, 1),
                "color": edge.get("colour", NEGATIVE if weight < 0 else MUTED),
                "dashes": bool(edge.get("is_dashed", weight < 0)),
                "arrows": {"to": {"enabled": directed, "scaleFactor": 0.6}},
                "smooth": {"enabled": bends, "type": "dynamic"},
            }
        )
    return drawn


def _given(table: pd.DataFrame) -> list[Mapping[str, Any]]:
    """The rows, each without its empty cells."""
    cells = zip(table.to_numpy(object), table.notna().to_numpy(bool), strict=True)
    return [dict(zip(table.columns[has], row[has], strict=True)) for row, has in cells]
