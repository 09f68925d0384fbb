"""Figures of held-out predictions."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from psyloom.learning.text.methods import BASELINES, MEAN, TITLES, UNION
from psyloom.prose import coefficient, shortened
from psyloom.report.plot.canvas import panels
from psyloom.report.plot.strips import draw_dots, draw_strips
from psyloom.report.plot.style import FAINT, MUTED, POSITIVE, print_style

_TITLE = {"fontsize": 8, "fontweight": "bold"}
_MOST_STEPS = 12  # of a rating whose dots are spread out


@print_style()
def draw_predictions(
    predictions: pd.DataFrame,
    scores: pd.DataFrame,
    values: Mapping[str, tuple[str, str]],
    ax: Axes | None = None,
) -> Figure:
    """`scores` has a line for each outcome, and `values` the labels of those that have two."""
    canvas, grid = panels(
        len(scores), ax, columns=2 if len(scores) < 3 else 3, height=215 if len(scores) < 3 else 165
    )
    for axes, (_, line) in zip(grid, scores.iterrows(), strict=True):
        rows, name = predictions[predictions["outcome"] == line["outcome"]], shortened(line["outcome"], 18)
        if labels := values.get(line["outcome"]):
            sides = {
                label: rows.loc[rows["observed"] == code, "predicted"] for code, label in enumerate(labels)
            }
            draw_strips(axes, sides, means=line["n_people"] == line["n_texts"])
            axes.set(
                xlabel="Observed", ylabel=f"Probability of {shortened(labels[1], 16)}", ylim=(-0.02, 1.02)
            )
            axes.set_title(f"{name}, AUC = {coefficient(line.get('auc', np.nan))}", _TITLE)
            continue
        steps, ends = np.unique(rows["observed"]), rows["observed"].agg(["min", "max"])
        room = 0.25 * np.diff(steps).min() if 1 < len(steps) <= _MOST_STEPS else 0
        jitter = np.random.default_rng(0).uniform(-room, room, len(rows))
        axes.plot(ends, ends, color=FAINT, lw=1, zorder=0)
        draw_dots(axes, rows["predicted"], rows["observed"] + jitter, POSITIVE)
        axes.set(xlabel="Predicted", ylabel="Observed")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, integer=bool((steps % 1 == 0).all())))
        axes.set_title(f"{name}, r = {coefficient(line['r'])}", _TITLE)
    return canvas.figure


@print_style()
def draw_distributions(bins: pd.DataFrame, means: Mapping[str, float], ax: Axes | None = None) -> Figure:
    canvas, grid = panels(len(means), ax, height=140)
    for axes, (outcome, rows) in zip(grid, bins.groupby("outcome", sort=False), strict=True):
        axes.bar(
            rows["from"],
            rows["texts"],
            rows["to"] - rows["from"],
            align="edge",
            color=POSITIVE,
            ec="white",
            lw=0.4,
        )
        axes.axvline(means[str(outcome)], color=MUTED, lw=1, ls="--")
        axes.set(xlabel=f"Predicted {shortened(str(outcome), 20)}", ylabel="Texts")
        axes.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    return canvas.figure


@print_style()
def draw_validation(validation: pd.DataFrame, ax: Axes | None = None) -> Figure:
    table = validation[validation["method"] != MEAN]
    count, height = table["outcome"].nunique(), 13 * table["method"].nunique() + 55
    canvas, grid = panels(count, ax, columns=min(count, 3), height=height)
    for place, (outcome, rows) in enumerate(table.groupby("outcome", sort=False)):
        axes, heights = grid[place], -np.arange(len(rows))
        colours = [MUTED if method in BASELINES else POSITIVE for method in rows["method"]]
        fills = [
            own if UNION in method else "white" for own, method in zip(colours, rows["method"], strict=True)
        ]
        axes.axvline(0, color=FAINT, lw=1, zorder=0)
        axes.hlines(heights, rows["r_low"], rows["r_high"], colors=colours, lw=1.2)
        axes.scatter(rows["r"], heights, 20, fills, edgecolors=colours, zorder=3)
        axes.set_yticks(heights, [TITLES[method] * (place % 3 == 0) for method in rows["method"]])
        axes.tick_params(axis="y", length=0)
        axes.set(
            xlabel="Held-out r", xlim=(min(table["r_low"].min(), 0) - 0.05, 1), ylim=(0.4 - len(rows), 0.6)
        )
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        axes.set_title(shortened(str(outcome), 22), _TITLE)
    return canvas.figure
