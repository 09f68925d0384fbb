"""Draw a matrix of values from −1 to 1, such as correlations or loadings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from psyloom.prose import shortened
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import INK, PAGE_WIDTH, print_style, text_width

_SMALLEST_LABEL = 4.5


@print_style()
def draw_matrix(matrix: pd.DataFrame, groups: pd.Series, quantity: str, ax: Axes | None = None) -> Figure:
    """A symmetric matrix, ordered by `groups`, with a frame round each group."""
    codes, names = pd.factorize(groups)
    order = np.argsort(np.where(codes < 0, len(names), codes), kind="stable")
    items, count = [shortened(str(item), 20) for item in matrix.index[order]], len(matrix)
    titles = [shortened(name, 48) for name in names]
    right = max((text_width(title, 8) for title in titles), default=0) + 14
    side = min(PAGE_WIDTH - right - 40, 24.0 * count)
    size = min(7.5, side / count * 0.86)
    has_labels = size >= _SMALLEST_LABEL
    margin = max(text_width(item, size) for item in items) + 8 if has_labels else 8
    canvas = Canvas(margin + max(side, 150) + right, margin + side + 50, ax)
    axes = canvas.main_axes_at(margin, margin + 42, side, side)

    values = matrix.to_numpy()[np.ix_(order, order)]
    np.fill_diagonal(values, np.nan)
    shown = items if has_labels else []
    cells = draw_cells(axes, values, shown, shown, size, rotation=90)
    start, last_title = 0, -np.inf
    for title, members in zip(titles, np.bincount(codes[codes >= 0]), strict=True):
        axes.add_patch(
            Rectangle((start, start), members, members, fill=False, edgecolor=INK, lw=0.9, clip_on=False)
        )
        middle = start + members / 2
        if (middle - last_title) * side / count >= 9:
            ends = [start + 0.15, start + members - 0.15]
            axes.plot([count * (1 + 4 / side)] * 2, ends, color=INK, lw=0.8, clip_on=False)
            axes.text(count * (1 + 8 / side), middle, title, va="center", size=8)
            last_title = middle
        start += members
    axes.set(xlim=(0, count), ylim=(count, 0))
    bar = canvas.figure.colorbar(
        cells, canvas.axes_at(margin + max(side - 140, 0) / 2, 28, 140, 6), orientation="horizontal"
    )
    bar.set_ticks([-1, -0.5, 0, 0.5, 1], labels=["−1", "−.5", "0", ".5", "1"], size=7)
    bar.set_label(quantity, labelpad=2)
    bar.outline.set_visible(False)
    return canvas.figure


def draw_cells(
    axes: Axes,
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    size: float,
    rotation: float = 0,
) -> QuadMesh:
    """The first row is at the top, and each cell is one unit square. The labels are `size` points high."""
    # Vector cells stay sharp in print, but too many make the file huge.
    cells = axes.pcolormesh(
        values, cmap="RdBu", vmin=-1, vmax=1, rasterized=values.size > 3_600, edgecolors="face", lw=0.1
    )
    axes.set_ylim(len(values), 0)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=rotation, size=size)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows, size=size)
    axes.tick_params(length=0, pad=3)
    axes.spines[:].set_visible(False)
    return cells
