"""Themes on the left, factors on the right, and between them the items that join the two."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path

from psyloom.prose import coefficient
from psyloom.questionnaire.overview.layout import EDGES, SIZE, Box, lay_out
from psyloom.report.document import LINKED
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import INK, MUTED, PAGE_WIDTH, group_colour, print_style, tint

_TOP, _FOOT = 20.0, 24.0
_STRAY: dict[str, Any] = {"facecolor": "#FFE14D", "edgecolor": INK, "lw": 0.7}
_STRAYS = {
    "worded_like": ("Worded like this factor", (0, (3, 1.5))),
    "filed_under": ("The rest of its declared subscale", (0, (1, 1.2))),
}


@dataclass(frozen=True, eq=False)
class ItemMap:
    """`items` has text, theme, factor, loading, is_reversed, is_stray, construct and those of `_STRAYS`."""

    items: pd.DataFrame = field(repr=False)  # from top to bottom
    themes: Mapping[int, str]  # their labels
    factors: Mapping[int, str]

    def links(self) -> dict[str, list[str]]:
        """For each part that can be chosen, the parts that light up with it."""
        lit = defaultdict[str, list[str]](list)
        for row, item in enumerate(self.items.to_dict("records")):
            ends = {key: item[key] for key in ("theme", "factor", *_STRAYS) if pd.notna(item[key])}
            boxes = [_id("theme" if key == "theme" else "factor", end) for key, end in ends.items()]
            parts = [_id(kind, row) for kind in ("item", "loading", *(f"to-{key}" for key in ends))]
            for chosen in (parts[0], *boxes):
                lit[chosen] += [*parts, *boxes, *(f"{one}-text" for one in (parts[0], *boxes))]
        return {chosen: list(dict.fromkeys(parts)) for chosen, parts in lit.items()}

    @print_style()
    def draw(self, ax: Axes | None = None) -> Figure:
        items = self.items
        boxes, height = lay_out(items.reset_index(), {"theme": self.themes, "factor": self.factors})
        canvas = Canvas(PAGE_WIDTH, height + _TOP + _FOOT, ax)
        axes = canvas.main_axes_at(0, _FOOT, PAGE_WIDTH, height + _TOP)
        axes.set(xlim=(0, PAGE_WIDTH), ylim=(height + 1, -_TOP))
        axes.set_axis_off()
        heading = partial(axes.text, y=-9, va="center", size=7.5, weight="bold")
        heading(EDGES["item"][1], s="Loading", ha="right")
        for kind, (left, _) in EDGES.items():
            heading(left, s=f"{kind.capitalize()}s")
        for kind in ("theme", "factor"):
            for key, box in boxes[kind].items():
                colour = group_colour(key) if kind == "factor" else MUTED
                _box(axes, kind, key, box, {"facecolor": tint(colour, 0.1), "edgecolor": colour, "lw": 0.8})
        for row, item in enumerate(items.itertuples()):
            _item(axes, row, item, boxes)
        handles: list[Any] = [Patch(label="Stray item", **_STRAY)] * bool(items["is_stray"].any())
        handles += [
            Line2D([], [], color=INK, lw=1, ls=dashes, label=label)
            for kind, (label, dashes) in _STRAYS.items()
            if items[kind].count()
        ]
        if handles:
            canvas.key_at(0.5, 0, handles, loc="lower center", ncols=3, fontsize=7)
        return canvas.figure


def _id(kind: str, key: object) -> str:
    return f"{LINKED}{kind}-{key}"


def _box(axes: Axes, kind: str, key: int, box: Box, look: Mapping[str, Any]) -> None:
    (left, right), name = EDGES[kind], _id(kind, key)
    axes.add_patch(
        Rectangle((left, box.middle - box.height / 2), right - left, box.height, gid=name, zorder=2.5, **look)
    )
    axes.text(left + 2.5, box.middle + 0.4, box.text, va="center", size=SIZE, gid=f"{name}-text")


def _item(axes: Axes, row: int, item: Any, boxes: Mapping[str, Mapping[int, Box]]) -> None:
    colour, (left, right), y = (
        group_colour(0 if pd.isna(item.factor) else item.factor),
        EDGES["item"],
        boxes["item"][row].middle,
    )
    _box(
        axes,
        "item",
        row,
        boxes["item"][row],
        _STRAY if item.is_stray else {"facecolor": tint(colour, 0.1), "lw": 0},
    )
    axes.text(
        right - 2,
        y + 0.4,
        coefficient(item.loading),
        ha="right",
        va="center",
        size=SIZE,
        gid=_id("loading", row),
    )
    if pd.notna(item.theme):
        start = EDGES["theme"][1], boxes["theme"][item.theme].middle
        _curve(axes, start, (left, y), edgecolor=colour, lw=0.7, alpha=0.7, gid=_id("to-theme", row))
    looks: dict[str, dict[str, Any]] = {
        kind: {"edgecolor": INK, "lw": 0.9, "ls": dashes, "zorder": 2}
        for kind, (_, dashes) in _STRAYS.items()
    }
    looks["factor"] = {"edgecolor": colour, "lw": 0.3 + 1.3 * np.nan_to_num(item.loading) ** 2, "alpha": 0.7}
    for kind, look in looks.items():
        if pd.notna(factor := getattr(item, kind)):
            end = EDGES["factor"][0], boxes["factor"][factor].middle
            _curve(axes, (right, y), end, gid=_id(f"to-{kind}", row), **look)


def _curve(axes: Axes, start: tuple[float, float], end: tuple[float, float], **look: Any) -> None:
    middle = (start[0] + end[0]) / 2
    path = Path([start, (middle, start[1]), (middle, end[1]), end], [Path.MOVETO, *[Path.CURVE4] * 3])
    axes.add_artist(PathPatch(path, fill=False, **look))
