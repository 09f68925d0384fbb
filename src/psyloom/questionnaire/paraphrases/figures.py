"""Likeness of wording against what the factors leave."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from psyloom.questionnaire.words.figures import draw_trend
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import FAINT, MUTED, NEGATIVE, print_style


@print_style()
def draw_residuals(points: pd.DataFrame, paraphrases: pd.DataFrame, ax: Axes | None = None) -> Figure:
    canvas = Canvas(400, 280, ax)
    axes = canvas.main_axes_at(50, 52, 340, 220)
    marked = points.merge(paraphrases[["item_a", "item_b"]])
    axes.axhline(0, color=FAINT, lw=0.6, zorder=0)
    look: dict[str, Any] = {"s": 16, "lw": 0, "rasterized": len(points) > 2_000}
    axes.scatter(
        points["similarity"],
        points["residual"],
        c=MUTED,
        marker=".",
        alpha=0.4,
        label="Pairs of items",
        **look,
    )
    if len(marked):
        axes.scatter(marked["similarity"], marked["residual"], c=NEGATIVE, s=18, lw=0, label="Paraphrases")
    draw_trend(axes, points["similarity"], points["residual"])
    axes.set(xlabel="Similarity of the wording (cosine)", ylabel="Correlation that the factors leave")
    canvas.key_at(0.5, 0, axes.get_legend_handles_labels()[0], loc="lower center", ncols=2, handletextpad=0.1)
    return canvas.figure
