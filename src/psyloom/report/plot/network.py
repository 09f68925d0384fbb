"""Draw a network whose nodes are labels, gathered in titled bubbles or placed by their edges."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Circle

from psyloom.report.plot.bubbles import Layout, bubble_layout
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.springs import spring_layout
from psyloom.report.plot.style import INK, text_width, tint

_TITLE_SIZE = 8.0
_BUBBLE_TINT = 0.07


class Group(NamedTuple):
    title: str
    colour: str


def lay_out(
    nodes: pd.DataFrame, edges: pd.DataFrame, groups: Mapping[int, Group], spacing: tuple[float, float]
) -> Layout:
    """`nodes` has label, size and group. `edges` has a, b (from the nodes' index) and weight."""
    titles = {
        group: text_width(groups[group].title, _TITLE_SIZE, bold=True)
        for group in sorted(set(nodes["group"]))
    }
    weights = edges["weight"].abs().to_numpy(dtype=float)
    return bubble_layout(_boxes(nodes) + spacing, list(nodes["group"]), _ends(nodes, edges), weights, titles)


def lay_out_by_edges(
    nodes: pd.DataFrame, edges: pd.DataFrame, spacing: tuple[float, float], widest: float
) -> Layout:
    """As `lay_out`, with no bubbles. The nodes' groups have no say."""
    return spring_layout(
        _boxes(nodes) + spacing, _ends(nodes, edges), edges["weight"].abs().to_numpy(dtype=float), widest
    )


def _boxes(nodes: pd.DataFrame) -> np.ndarray:
    labels = zip(nodes["label"], nodes["size"], strict=True)
    return np.array([(max(text_width(label, size), size), size) for label, size in labels])


def draw_network(
    canvas: Canvas,
    corner: tuple[float, float],
    layout: Layout,
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    groups: Mapping[int, Group],
    *,
    alone: bool = False,
) -> Axes:
    """`nodes` also has colour, and outline if each label is to be a pill. `edges` also has colour, width,
    opacity and dashed. A network that is `alone` is the one panel of its plot."""
    axes = (canvas.main_axes_at if alone else canvas.axes_at)(*corner, layout.width, layout.height)
    axes.set(xlim=(0, layout.width), ylim=(0, layout.height))
    axes.set_axis_off()
    for group, (centre, radius) in layout.bubbles.items():
        title, colour = groups[group]
        fill, rim = tint(colour, _BUBBLE_TINT), tint(colour, 0.45)
        axes.add_patch(Circle(tuple(centre), radius, facecolor=fill, edgecolor=rim, lw=0.7))
        plate = _plate("pad=0.28", "white", tint(colour, 0.7), 0.7)
        _label(axes, centre[0], centre[1] + radius, title, _TITLE_SIZE, INK, plate, weight="bold")
    if len(edges):
        lines = LineCollection(
            list(layout.positions[_ends(nodes, edges)]),
            colors=list(edges["colour"]),
            linewidths=list(edges["width"]),
            linestyles=[(0, (2.5, 1.5)) if dashed else "solid" for dashed in edges["dashed"]],
            alpha=edges["opacity"].to_numpy(),
            zorder=2,
        )
        axes.add_collection(lines, autolim=False)
    for node, (x, y) in zip(nodes.to_dict("records"), layout.positions, strict=True):
        if outline := node.get("outline"):
            # Corners that are rounder than a narrow label is wide would cross each other.
            rounding = min(0.7, 0.3 + text_width(node["label"], node["size"]) / node["size"] / 2)
            plate = _plate(f"pad=0.3,rounding_size={rounding:.2f}", tint(outline, 0.3), outline, 0.8)
        else:
            plate = _plate("pad=0.14", tint(groups[node["group"]].colour, _BUBBLE_TINT))
        _label(axes, x, y, node["label"], node["size"], node["colour"], plate)
    return axes


def line_key(
    canvas: Canvas, height: float, entries: Sequence[tuple[str, str, float, bool]], columns: int
) -> None:
    """A legend of lines (label, colour, width, dashed), centred `height` points above the figure's foot."""
    lines = [
        Line2D([], [], label=label, color=colour, lw=width, ls=(0, (2.5, 1.5)) if dashed else "solid")
        for label, colour, width, dashed in entries
    ]
    canvas.key_at(
        0.5, height / canvas.height, lines, loc="center", ncols=columns, columnspacing=1.4, handlelength=1.9
    )


def _plate(shape: str, fill: Any, rim: Any = None, rim_width: float = 0) -> dict[str, Any]:
    return {"boxstyle": f"round,{shape}", "facecolor": fill, "edgecolor": rim, "lw": rim_width}


def _label(
    axes: Axes, x: float, y: float, text: str, size: float, colour: str, plate: dict[str, Any], **font: Any
) -> None:
    axes.text(x, y, text, size=size, color=colour, ha="center", va="center", bbox=plate, zorder=3, **font)


def _ends(nodes: pd.DataFrame, edges: pd.DataFrame) -> np.ndarray:
    return np.column_stack([nodes.index.get_indexer(edges["a"]), nodes.index.get_indexer(edges["b"])])
