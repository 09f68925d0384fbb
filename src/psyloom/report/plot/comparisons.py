"""Draw people's means by group, and the course of a measure over occasions."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.stats import t

from psyloom.prose import shortened
from psyloom.report.plot.canvas import panels
from psyloom.report.plot.strips import draw_strips, name_the_places
from psyloom.report.plot.style import group_colour, print_style

MOST_PANELS, MOST_LINES = 24, 100
FEWEST_IN_A_MEAN = 3

_MOST_NAMED_OCCASIONS = 8
_MARKERS = "osD^v"


def _titled(axes: Axes, label: str) -> None:
    axes.set_title(textwrap.fill(shortened(label, 80), 30), size=7.5, loc="left")
    axes.tick_params(axis="y", labelsize=7)


@print_style()
def draw_by_group(
    cells: pd.DataFrame, labels: Mapping[str, str], sources: Mapping[str, str], ax: Axes | None = None
) -> Figure:
    """`cells` are a `Comparison`'s, `labels` name the measures, and `sources` the file's columns by role."""
    every = cells.groupby(["person", "group"]).mean().groupby("group", observed=False)
    by_group = {str(group): people for group, people in every}
    names = list(labels)[:MOST_PANELS]
    columns = 3 if len(by_group) <= 5 else 2 if len(by_group) <= 9 else 1
    canvas, grid = panels(len(names), ax, columns=columns, height=165)
    for axes, name in zip(grid, names, strict=True):
        known = {group: people[name].dropna() for group, people in by_group.items()}
        draw_strips(
            axes,
            {
                group: values[: None if len(values) >= FEWEST_IN_A_MEAN else 0]
                for group, values in known.items()
            },
        )
        axes.set_xlabel(shortened(sources["group"], 30), size=7.5)
        _titled(axes, labels[name])
    return canvas.figure


@print_style()
def draw_over_occasions(
    cells: pd.DataFrame, labels: Mapping[str, str], sources: Mapping[str, str], ax: Axes | None = None
) -> Figure:
    keys = cells.index.to_frame(index=False)
    occasions = keys["occasion"].cat.remove_unused_categories()
    groups = keys["group"] if "group" in keys else pd.Series("", keys.index, dtype="category")
    times = pd.to_numeric(occasions.cat.categories.to_series(), errors="coerce").to_numpy(float)
    is_long = len(times) > _MOST_NAMED_OCCASIONS
    is_timed = is_long and not np.isnan(times).any()
    times = times if is_timed else np.arange(len(times), dtype=float)
    points = pd.DataFrame(
        {"person": keys["person"], "group": groups, "x": np.append(times, np.nan)[occasions.cat.codes]}
    )
    names, count = list(labels)[:MOST_PANELS], len(groups.cat.categories)
    canvas, grid = panels(len(names), ax, columns=2 if is_long else 3, height=175)
    looks: list[dict[str, Any]] = [
        {
            "color": group_colour(at + 1),
            "marker": _MARKERS[at % len(_MARKERS)],
            "ms": 2.5 if is_long else 3.5,
            "lw": 1.1,
        }
        for at in range(count)
    ]
    for axes, name in zip(grid, names, strict=True):
        known = points.assign(y=cells[name].to_numpy()).dropna().sort_values("x")
        for at, (_, rows) in enumerate(known.groupby("group", observed=False)):
            if known["person"].nunique() <= MOST_LINES:
                lines = [own[["x", "y"]].to_numpy() for _, own in rows.groupby("person")]
                axes.add_collection(
                    LineCollection(lines, colors=group_colour(at + 1), lw=0.4, alpha=0.16, zorder=1)
                )
            means = rows.groupby("x")["y"].agg(["mean", "sem", "size"]).query(f"size >= {FEWEST_IN_A_MEAN}")
            shift = (at - (count - 1) / 2) * min(0.08, 0.4 / count) * np.diff(times).min()
            margins = t.ppf(0.975, means["size"] - 1) * means["sem"]
            axes.errorbar(means.index + shift, means["mean"], margins, elinewidth=0.8, zorder=3, **looks[at])
        if len(known) and (
            margin := 0.08 * np.ptp(known["y"])
        ):  # the interval of a few people may be far wider
            low, high = axes.get_ylim()
            axes.set_ylim(max(low, known["y"].min() - margin), min(high, known["y"].max() + margin))
        axes.set_xlabel(shortened(sources["occasion"], 30), size=7.5)
        if not is_timed:
            name_the_places(
                axes, list(occasions.cat.categories), every=-(-len(times) // _MOST_NAMED_OCCASIONS)
            )
        axes.tick_params(axis="x", labelsize=7)
        _titled(axes, labels[name])
    if count > 1:
        shown = [shortened(str(group), 24) for group in groups.cat.categories]
        canvas.key_below(
            [Line2D([], [], **look) for look in looks],
            labels=shown,
            title=shortened(sources["group"], 30),
            title_fontsize=7.5,
            ncols=min(count, 4 if len(names) > 1 else 2),
        )
    return canvas.figure
