"""Draw the network of items, for the sample and for each group, and its stability and centrality."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from psyloom.prose import coefficient, shortened
from psyloom.psychometrics.choices import Model
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.network import Group, draw_network, lay_out_by_edges, line_key
from psyloom.report.plot.style import (
    DISTINCT_COLOURS,
    FAINT,
    INK,
    MUTED,
    NEGATIVE,
    PAGE_WIDTH,
    POSITIVE,
    group_colour,
    print_style,
    text_width,
    tint,
)

MOST_EDGES_DRAWN = 3_000

_NO_FACTOR = 0
_KEY_HEIGHT, _PANEL_HEIGHT = 24.0, 62.0
_NARROWEST = 400.0
_STRONG = 0.25
_SPACING, _KEY_LINE = (9.0, 9.0), 12.0
_MOST_ITEMS_SIDE_BY_SIDE = 30

MOST_ITEMS_IN_CENTRALITY = 60

_MARKERS = "os^Dv"


@print_style()
def draw_item_network(
    edges: pd.DataFrame,
    factors: pd.Series,
    model: Model,
    *,
    titles: Mapping[int, str] | None = None,
    stability: pd.Series | None = None,
    cutoff: float | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Items that have a `stability` are shown again below the network, against a line at `cutoff`."""
    nodes, groups = _nodes(factors, titles)
    strongest = _strongest(edges)
    lines = _lines(edges, strongest)
    layout = lay_out_by_edges(nodes, lines, _SPACING, PAGE_WIDTH)
    width = max(layout.width, _NARROWEST)
    key_height = _key_height(groups, width)
    items = pd.DataFrame({"factor": factors, "stability": np.nan if stability is None else stability})
    items = items.dropna(subset="stability").sort_values(
        ["factor", "stability"], ascending=[True, False], kind="stable"
    )
    rows = math.ceil(len(items) / ((width - 50) // 7.8))
    row_height = _PANEL_HEIGHT + 22 + max(text_width(label, 6.5) for label in nodes["label"])
    foot = rows * row_height
    canvas = Canvas(width, foot + key_height + layout.height, ax)
    corner = (width - layout.width) / 2, foot + key_height
    draw_network(canvas, corner, layout, nodes, lines, groups, alone=not rows)
    _factor_key(canvas, foot + _KEY_HEIGHT, groups)
    if len(edges):
        _key(canvas, foot + _KEY_HEIGHT / 2, model, strongest)
    for row, places in enumerate(np.array_split(np.arange(len(items)), rows) if rows else ()):
        axes = canvas.axes_at(42, foot - row * row_height - _PANEL_HEIGHT - 12, width - 50, _PANEL_HEIGHT)
        _stability_panel(axes, items.iloc[places], items["stability"].min(), cutoff)
    return canvas.figure


@print_style()
def draw_group_networks(
    edges: pd.DataFrame,
    factors: pd.Series,
    model: Model,
    panels: Sequence[tuple[str, pd.DataFrame, pd.Series]],
    *,
    titles: Mapping[int, str] | None = None,
    ax: Axes | None = None,
) -> Figure:
    """Places come from the whole sample. A panel is a group's heading, edges and factors."""
    nodes, groups = _nodes(factors, titles)
    columns = 2 if len(nodes) <= _MOST_ITEMS_SIDE_BY_SIDE or len(panels) > 3 else 1
    layout = lay_out_by_edges(
        nodes,
        _lines(edges, 1.0),
        _SPACING,
        PAGE_WIDTH / 2 - 10 if len(nodes) <= _MOST_ITEMS_SIDE_BY_SIDE else PAGE_WIDTH,
    )
    strongest = max(_strongest(own_edges) for _, own_edges, _ in panels)
    rows, panel_height = math.ceil(len(panels) / columns), layout.height + 24
    width = max(columns * (layout.width + 10), _NARROWEST)
    key_height = _key_height(groups, width)
    canvas = Canvas(width, rows * panel_height + key_height, ax)
    for place, (heading, own_edges, own_factors) in enumerate(panels):
        row, column = divmod(place, columns)
        left = width * (column + 0.5) / columns - layout.width / 2
        corner = left, key_height + (rows - 1 - row) * panel_height
        own = nodes.assign(outline=own_factors.fillna(_NO_FACTOR).map(group_colour))
        axes = draw_network(canvas, corner, layout, own, _lines(own_edges, strongest), groups)
        axes.set_title(heading, size=9.5, weight="bold", pad=4)
    _factor_key(canvas, _KEY_HEIGHT, groups)
    if len(edges):
        _key(canvas, _KEY_HEIGHT / 2, model, strongest)
    return canvas.figure


def _nodes(factors: pd.Series, titles: Mapping[int, str] | None) -> tuple[pd.DataFrame, dict[int, Group]]:
    membership = factors.fillna(_NO_FACTOR).astype(int)
    nodes = pd.DataFrame({"group": membership, "outline": membership.map(group_colour), "colour": INK})
    nodes["label"] = [shortened(str(item), 20) for item in nodes.index]
    if factors.nunique() > DISTINCT_COLOURS:
        nodes["label"] += [f" · F{factor}" * bool(factor) for factor in membership]
    nodes["size"] = 7.0 if len(nodes) <= 60 else 6.0
    titles = {**(titles or {}), _NO_FACTOR: "No factor"}
    return nodes, {
        factor: Group(titles.get(factor, f"F{factor}"), group_colour(factor)) for factor in set(membership)
    }


def _key_columns(groups: Mapping[int, Group], width: float) -> tuple[int, float]:
    column = max(text_width(group.title, 7.5) for group in groups.values()) + 26
    return min(max(int(width // column), 1), len(groups)), column


def _key_height(groups: Mapping[int, Group], width: float) -> float:
    """Of both keys. One colour needs none."""
    return _KEY_HEIGHT + _KEY_LINE * math.ceil(len(groups) / _key_columns(groups, width)[0]) * (
        len(groups) > 1
    )


def _factor_key(canvas: Canvas, bottom: float, groups: Mapping[int, Group]) -> None:
    if len(groups) < 2:
        return
    (columns, column), height = (
        _key_columns(groups, canvas.width),
        _key_height(groups, canvas.width) - _KEY_HEIGHT,
    )
    axes = canvas.axes_at((canvas.width - columns * column) / 2, bottom, columns * column, height)
    axes.set(xlim=(0, columns * column), ylim=(height, 0))
    axes.set_axis_off()
    for place, factor in enumerate(sorted(groups, key=lambda factor: factor or math.inf)):
        (title, colour), x, y = groups[factor], place % columns * column, (place // columns + 0.5) * _KEY_LINE
        axes.add_patch(
            FancyBboxPatch((x + 5, y - 1), 8, 2, "round,pad=2.5", fc=tint(colour, 0.3), ec=colour, lw=0.8)
        )
        axes.text(x + 20, y, title, size=7.5, va="center")


def _strongest(edges: pd.DataFrame) -> float:
    """Weak edges stay thin, even where none is stronger."""
    return max([_STRONG, *edges["weight"].abs().nlargest(1)])


def _lines(edges: pd.DataFrame, strongest: float) -> pd.DataFrame:
    """The weakest first, so that strong edges lie on top."""
    drawn = edges.head(MOST_EDGES_DRAWN).iloc[::-1].rename(columns={"item_a": "a", "item_b": "b"})
    share, is_negative = drawn["weight"].abs() / strongest, drawn["weight"] < 0
    colours = np.where(is_negative, NEGATIVE, POSITIVE)
    return drawn.assign(
        colour=colours, width=_width(share), opacity=np.clip(0.1 + 1.1 * share, 0, 0.85), dashed=is_negative
    )


def _width(share: Any) -> Any:
    return 0.2 + 3.4 * share


def _key(canvas: Canvas, height: float, model: Model, strongest: float) -> None:
    quantity = "Partial correlation" if model == "glasso" else "Correlation"
    entries = [(f"{quantity} {coefficient(strongest)}", POSITIVE, _width(1.0), False)]
    entries += [
        (coefficient(strongest / 4), POSITIVE, _width(0.25), False),
        (coefficient(-strongest / 4), NEGATIVE, _width(0.25), True),
    ]
    line_key(canvas, height, entries, 3)


def _stability_panel(axes: Axes, items: pd.DataFrame, lowest: float, cutoff: float | None) -> None:
    places = np.arange(len(items))
    floor = 0.5 if lowest > 0.55 else 0.0
    colours = [group_colour(factor) for factor in items["factor"]]
    axes.vlines(places, floor, items["stability"], colors=FAINT, lw=0.6)
    if cutoff is not None:
        axes.axhline(cutoff, color=MUTED, lw=0.6, ls=(0, (3, 2)))
    axes.scatter(places, items["stability"], c=colours, s=17, zorder=3, clip_on=False)
    axes.set_xticks(places, [shortened(str(item), 20) for item in items.index], rotation=90, size=6.5)
    ticks = np.arange(floor, 1.01, 0.25)
    axes.set_yticks(ticks, [coefficient(tick) for tick in ticks], size=7)
    axes.set(xlim=(-0.7, len(items) - 0.3), ylim=(floor, 1.0), ylabel="Item stability")
    axes.tick_params(length=2)
    for factor, own in pd.Series(places).groupby(items["factor"].to_numpy()):
        if len(own) > 1:
            font: dict[str, Any] = {"ha": "center", "size": 6.5, "weight": "bold"}
            axes.annotate(f"F{factor}", (own.mean(), 1), (0, 5), textcoords="offset points", **font)


def measure_name(measure: str) -> str:
    return measure.replace("_", " ").capitalize()


@print_style()
def draw_centrality(
    measures: pd.DataFrame, factors: pd.Series, cs: pd.Series | None = None, ax: Axes | None = None
) -> Figure:
    """One panel for each of the `measures`, headed by its CS coefficient where there is one."""
    table = measures.nlargest(MOST_ITEMS_IN_CENTRALITY, "strength")
    factors = factors[table.index].fillna(0)
    names = [
        shortened(str(item), 20) + (f"  F{factor}" if factor else "") for item, factor in factors.items()
    ]
    left, height = max(text_width(name, 7) for name in names) + 10, 9.5 * len(table)
    canvas = Canvas(PAGE_WIDTH, height + 56, ax)
    width = (PAGE_WIDTH - left) / table.shape[1]
    colours = [group_colour(factor) for factor in factors]
    for place, (measure, values) in enumerate(table.items()):
        axes, rows = canvas.axes_at(left + place * width, 22, width - 22, height), np.arange(len(table))
        axes.scatter(values, rows, c=colours, s=13, zorder=3, clip_on=False)
        axes.set_yticks(rows, names if not place else [""] * len(rows), size=7)
        axes.grid(axis="y", color=FAINT, lw=0.4)
        axes.set_ylim(len(table) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        axes.tick_params(axis="x", labelsize=6.5)
        axes.xaxis.set_major_locator(MaxNLocator(2, steps=[1, 2, 4, 5], min_n_ticks=2))
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:.3g}".replace("-", "−"))
        stability = f"\nCS = {coefficient(cs[measure])}" if cs is not None and measure in cs else ""
        axes.set_title(measure_name(measure) + stability, size=8)
    return canvas.figure


@print_style()
def draw_accuracy(edges: pd.DataFrame, levels: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """The edges with their bootstrap intervals, beside the `levels` of the case-dropping bootstrap."""
    edges = edges.sort_values("weight", ascending=False)
    canvas = Canvas(PAGE_WIDTH, 235, ax)
    axes, places = canvas.axes_at(46, 36, 195, 178), np.arange(1, len(edges) + 1)
    width, is_dense = max(0.6, min(3, 195 / len(edges))), len(edges) > 2_000
    axes.vlines(places, edges["lower"], edges["upper"], color=FAINT, lw=width, rasterized=is_dense)
    axes.plot(places, edges["weight"], ".-" if len(edges) < 60 else "-", color=POSITIVE, lw=1, ms=3)
    axes.axhline(0, color=MUTED, lw=0.5)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlabel="Edges, from highest to lowest", ylabel="Weight, with 95% interval")
    axes.set_title("Edges", size=9, weight="bold")

    axes = canvas.axes_at(298, 36, 195, 178)
    _case_dropping_panel(axes, levels)
    axes.set_title("Centrality", size=9, weight="bold")
    return canvas.figure


@print_style()
def draw_case_dropping(levels: pd.DataFrame, ax: Axes | None = None) -> Figure:
    canvas = Canvas(360, 235, ax)
    _case_dropping_panel(canvas.main_axes_at(46, 36, 298, 190), levels)
    return canvas.figure


def _case_dropping_panel(axes: Axes, levels: pd.DataFrame) -> None:
    for place, (measure, own) in enumerate(levels.groupby("measure", sort=False)):
        style: dict[str, Any] = {"color": group_colour(place + 1), "marker": _MARKERS[place], "ms": 3}
        axes.plot(own["dropped"], own["mean_correlation"], label=measure_name(measure), lw=0.9, **style)
    axes.set(xlabel="People dropped", ylabel="Mean correlation with the whole sample", xlim=(0, 0.8))
    axes.set_ylim(min(axes.get_ylim()[0] - 0.3, 0.4), 1.02)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if axes.lines:
        axes.legend(loc="lower left", fontsize=7, labelspacing=0.25)
