"""Figure: the knowledge graph for print. Each target has a panel, whose arrows read left to right."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path

from psyloom.corpus.themes.ngrams import support_column
from psyloom.prose import counted, shortened
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import (
    FAINT,
    MUTED,
    PAGE_WIDTH,
    POSITIVE,
    print_style,
    text_width,
    tint,
)

_ROW, _MARGIN = 24.0, 9.0
_BEND, _TIP = 64.0, 164.0  # from the middle: where an edge turns level, and where it meets its word
_HEAD = 6.0


def edge_colour(edge: Any) -> str:
    return POSITIVE if edge.above_chance else MUTED


def edge_support(edge: Any) -> str:
    """As "7 people, 0.4 expected"."""
    own = counted(edge.people, "person", "people") if hasattr(edge, "people") else counted(edge.posts, "post")
    return f"{own}, {by_chance(edge.expected)} expected"


def by_chance(expected: float) -> str:
    return "<0.1" if expected < 0.1 else f"{expected:,.{int(expected < 10)}f}"


def edge_label(edge: Any, width: int) -> str:
    """With its own support, which may be less than the edge's."""
    users = getattr(edge, "label_people", edge.label_posts)
    return f"{shortened(edge.label, width)} ({users:,})" if edge.label else ""


@print_style()
def draw_graph(panels: Mapping[str, pd.DataFrame], ax: Axes | None = None) -> Figure:
    """`panels` has each target's edges."""
    rows = {target: (edges["source"] == target).value_counts().max() for target, edges in panels.items()}
    height = sum(count * _ROW + 2 * _MARGIN for count in rows.values())
    canvas = Canvas(PAGE_WIDTH, height, ax)
    axes = canvas.main_axes_at(0, 0, PAGE_WIDTH, height)
    axes.set(xlim=(-PAGE_WIDTH / 2, PAGE_WIDTH / 2), ylim=(height, 0))
    axes.set_axis_off()
    top, most = 0.0, max(edges[support_column(edges)].max() for edges in panels.values())
    for target, edges in panels.items():
        middle = top + _MARGIN + rows[target] * _ROW / 2 - 3
        if top:
            axes.axhline(top, 0.02, 0.98, color=FAINT, lw=0.6)
        size = min(11.0, 11 * 72 / text_width(target, 11, bold=True))
        _pill(
            axes,
            0,
            middle,
            target,
            "center",
            size=size,
            color="white",
            weight="bold",
            fill=POSITIVE,
            rim=POSITIVE,
        )
        rim = text_width(target, size, bold=True) / 2 + 0.4 * size
        for is_outgoing, side in edges.groupby(edges["source"] == target):
            for place, edge in enumerate(side.itertuples()):
                level = middle + (place - (len(side) - 1) / 2) * _ROW
                width = 1.0 + 2.3 * getattr(edge, support_column(edges)) / most
                _draw_edge(axes, edge, 1 if is_outgoing else -1, (rim, middle), level, width)
        top += rows[target] * _ROW + 2 * _MARGIN
    return canvas.figure


def _draw_edge(
    axes: Axes, edge: Any, side: int, hub: tuple[float, float], level: float, width: float
) -> None:
    """`side` is 1 on the right, where arrows leave the target, and -1 on the left, where they reach it."""
    (rim, middle), colour, is_firm = hub, edge_colour(edge), edge.above_chance
    start, end = (rim, _TIP - _HEAD) if side > 0 else (rim + _HEAD, _TIP)
    turn = (start + _BEND) / 2
    points = [(start, middle), (turn, middle), (turn, level), (_BEND, level), (end, level)]
    path = Path([(side * x, y) for x, y in points], [Path.MOVETO, *[Path.CURVE4] * 3, Path.LINETO])
    width, dashes = (width, "solid") if is_firm else (0.6, (0, (4, 3)))
    axes.add_patch(PathPatch(path, fill=False, edgecolor=colour, lw=width, ls=dashes, zorder=1 + is_firm))
    x, y, wing = *((end, level) if side > 0 else (-start, middle)), 2.2 + width / 2
    head = [(x, y - wing), (x + _HEAD, y), (x, y + wing)]
    axes.add_patch(Polygon(head, facecolor=colour, lw=0, zorder=1 + is_firm))
    midway, align = side * (_BEND + _TIP - _HEAD) / 2, "left" if side > 0 else "right"
    axes.text(midway, level - wing, edge_label(edge, 14), ha="center", size=7.5, style="italic")
    support = edge_support(edge)
    size = min(6.5, 6.5 * (_TIP - _BEND - 2 * _HEAD) / text_width(support, 6.5))
    axes.text(midway, level + 5.2 + wing, support, ha="center", size=size, color=MUTED)
    word, weight = shortened(edge.neighbour, 20), "bold" if is_firm else "normal"
    size = min(8.5, 8.5 * (PAGE_WIDTH / 2 - _TIP - 11) / text_width(word, 8.5, bold=is_firm))
    fill = tint(POSITIVE, 0.18) if is_firm else "white"
    _pill(axes, side * (_TIP + 4.5), level, word, align, size=size, weight=weight, fill=fill, rim=colour)


def _pill(axes: Axes, x: float, y: float, text: str, align: str, *, fill: Any, rim: str, **font: Any) -> None:
    plate = {"boxstyle": "round,pad=0.35,rounding_size=0.8", "fc": fill, "ec": rim, "lw": 0.7}
    axes.text(x, y, text, ha=align, va="center", bbox=plate, zorder=3, **font)
