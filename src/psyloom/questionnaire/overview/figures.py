"""Themes on the left, factors on the right, and between them the items that join the two."""

import textwrap
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch, Rectangle
from matplotlib.path import Path
from scipy.optimize import isotonic_regression

from psyloom.prose import coefficient, shortened
from psyloom.report.document import LINKED
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import INK, MUTED, PAGE_WIDTH, group_colour, print_style, text_width, tint

_THEMES, _ITEMS, _FACTORS = (2.0, 96.0), (146.0, 380.0), (408.0, PAGE_WIDTH - 2)  # left and right edges
_ROW, _GAP, _LINE, _TOP, _FOOT, _SIZE = 10.0, 6.0, 8.0, 20.0, 24.0, 6.5
_ROOM = 0.94  # small text is drawn a little wider than it measures
_STRAY: dict[str, Any] = {"facecolor": "#FFE14D", "edgecolor": INK, "lw": 0.7}
_STRAYS = {
    "worded_like": ("Worded like this factor", (0, (3, 1.5))),
    "filed_under": ("The rest of its declared subscale", (0, (1, 1.2))),
}


@dataclass(frozen=True, eq=False)
class ItemMap:
    """`items` has text, theme, factor, loading, is_reversed, is_stray, construct and those of `_STRAYS`."""

    items: pd.DataFrame = field(repr=False)  # from top to bottom
    themes: Mapping[int, tuple[str, str]]  # a title and a detail
    factors: Mapping[int, tuple[str, str]]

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
        factor = items["factor"].fillna(0)
        rows = _ROW * (np.arange(len(items)) + 0.5) + _GAP * (
            factor != factor.shift(fill_value=factor.iloc[0])
        ).cumsum().to_numpy(float)
        boxes = {
            kind: {key: _wrapped(*text) for key, text in texts.items()}
            for kind, texts in (("theme", self.themes), ("factor", self.factors))
        }
        height = max(
            rows[-1] + _ROW / 2, *(sum(_height(one) + 3 for one in own.values()) for own in boxes.values())
        )
        middles = pd.Series(
            (rows - _ROW / 2) * (height - _ROW) / max(rows[-1] - _ROW / 2, 1) + _ROW / 2, items.index
        )
        canvas = Canvas(PAGE_WIDTH, height + _TOP + _FOOT, ax)
        axes = canvas.main_axes_at(0, _FOOT, PAGE_WIDTH, height + _TOP)
        axes.set(xlim=(0, PAGE_WIDTH), ylim=(height + 1, -_TOP))
        axes.set_axis_off()
        for heading, x, side in (
            ("Themes", _THEMES[0], "left"),
            ("Items", _ITEMS[0], "left"),
            ("Loading", _ITEMS[1], "right"),
            ("Factors", _FACTORS[0], "left"),
        ):
            axes.text(x, -9, heading, ha=side, va="center", size=7.5, weight="bold")
        places = {}
        for kind, edges in (("theme", _THEMES), ("factor", _FACTORS)):
            places[kind] = _apart(
                middles.groupby(items[kind]).median(),
                {key: _height(one) for key, one in boxes[kind].items()},
                height,
            )
            for key, middle in places[kind].items():
                _box(
                    axes,
                    _id(kind, key),
                    boxes[kind][key],
                    edges,
                    middle,
                    group_colour(key) if kind == "factor" else MUTED,
                )
        for row, (item, y) in enumerate(zip(items.itertuples(), middles, strict=True)):
            _item(axes, row, item, y, places)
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


def _item(axes: Axes, row: int, item: Any, y: float, places: Mapping[str, Mapping[int, float]]) -> None:
    colour, (left, right) = group_colour(0 if pd.isna(item.factor) else item.factor), _ITEMS
    look: dict[str, Any] = _STRAY if item.is_stray else {"facecolor": tint(colour, 0.1), "lw": 0}
    axes.add_patch(
        Rectangle((left, y - _ROW / 2 + 0.5), right - left, _ROW - 1, gid=_id("item", row), **look)
    )
    text = f"{shortened(item.Index, 14)}{' (R)' * item.is_reversed}  {item.text}"
    arrow = f" → {shortened(item.construct, 18)}" if pd.notna(item.construct) else ""
    axes.text(
        left + 2,
        y + 0.4,
        _fitted(text, (right - left - 18) * _ROOM - text_width(f"{arrow} ", _SIZE)) + arrow,
        va="center",
        size=_SIZE,
        gid=_id("item", row) + "-text",
    )
    axes.text(
        right - 2,
        y + 0.4,
        coefficient(item.loading),
        ha="right",
        va="center",
        size=_SIZE,
        gid=_id("loading", row),
    )
    if pd.notna(item.theme):
        _curve(
            axes,
            (_THEMES[1], places["theme"][item.theme]),
            (left, y),
            edgecolor=colour,
            lw=0.7,
            alpha=0.7,
            gid=_id("to-theme", row),
        )
    if pd.notna(item.factor):
        width = 0.3 + 1.3 * np.nan_to_num(item.loading) ** 2
        _curve(
            axes,
            (right, y),
            (_FACTORS[0], places["factor"][item.factor]),
            edgecolor=colour,
            lw=width,
            alpha=0.7,
            gid=_id("to-factor", row),
        )
    for kind, (_, dashes) in _STRAYS.items():
        if pd.notna(other := getattr(item, kind)):
            _curve(
                axes,
                (right, y),
                (_FACTORS[0], places["factor"][other]),
                edgecolor=INK,
                lw=0.9,
                ls=dashes,
                zorder=3,
                gid=_id(f"to-{kind}", row),
            )


def _curve(axes: Axes, start: tuple[float, float], end: tuple[float, float], **look: Any) -> None:
    middle = (start[0] + end[0]) / 2
    path = Path([start, (middle, start[1]), (middle, end[1]), end], [Path.MOVETO, *[Path.CURVE4] * 3])
    axes.add_artist(PathPatch(path, fill=False, **look))


def _box(
    axes: Axes, name: str, lines: list[str], edges: tuple[float, float], middle: float, colour: str
) -> None:
    corner = edges[0], middle - _height(lines) / 2
    look: dict[str, Any] = {"facecolor": tint(colour, 0.1), "edgecolor": colour, "lw": 0.8}
    axes.add_patch(Rectangle(corner, edges[1] - edges[0], _height(lines), gid=name, zorder=4, **look))
    axes.text(
        edges[0] + 3,
        middle + 0.3,
        "\n".join(lines),
        va="center",
        size=_SIZE,
        linespacing=1.25,
        gid=f"{name}-text",
        zorder=5,
    )


def _wrapped(title: str, detail: str) -> list[str]:
    parts = [textwrap.wrap(part, 23, max_lines=3, placeholder="…") for part in (title, *detail.splitlines())]
    return [_fitted(line, (_THEMES[1] - _THEMES[0] - 3) * _ROOM) for part in parts for line in part]


def _height(lines: list[str]) -> float:
    return _LINE * len(lines) + 4


def _fitted(text: str, width: float) -> str:
    shown, length = shortened(text, 120), min(len(text), 120)
    while (excess := text_width(shown, _SIZE) / width) > 1:
        length = min(int(length / excess) + 2, length - 1)
        shown = shortened(text, length)
    return shown


def _apart(wanted: pd.Series, heights: Mapping[int, float], room: float) -> dict[int, float]:
    """The middles of boxes that do not overlap, each as near as can be to where it is wanted."""
    if wanted.empty:
        return {}
    wanted = wanted.sort_values(kind="stable")
    sizes = np.array([heights[key] + 3 for key in wanted.index])
    packed = sizes.cumsum() - sizes / 2
    slack = isotonic_regression(wanted.to_numpy(float) - packed).x.clip(0, max(room - sizes.sum(), 0))
    return dict(zip(wanted.index, packed + slack, strict=True))
