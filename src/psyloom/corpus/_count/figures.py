"""Draw how much of the corpus each category covers."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from psyloom.prose import shortened
from psyloom.report.plot.canvas import panels
from psyloom.report.plot.style import MUTED, POSITIVE, print_style

MOST_BARS = 40


@print_style()
def draw_coverage(categories: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """In the dictionary's order. Of many categories, those that the most texts have."""
    shown = categories.nlargest(MOST_BARS, "share_of_texts").sort_index()
    canvas, grid = panels(2, ax, columns=2, height=55 + 12.5 * len(shown))
    places = np.arange(len(shown))
    sides = {"share_of_texts": ("Texts with a match", 0), "share_of_words": ("Share of all words", 2)}
    for axes, (column, (title, digits)) in zip(grid, sides.items(), strict=True):
        shares, least = shown[column], 10.0 ** -(digits + 2)
        labels = [f"<{least:.{digits}%}" if 0 < share < least else f"{share:.{digits}%}" for share in shares]
        axes.bar_label(
            axes.barh(places, shares, 0.7, color=POSITIVE), labels, padding=2, size=6.5, color=MUTED
        )
        axes.set(xlabel=title, xlim=(0, 1.16 * (shares.max() or 1)), ylim=(len(shown) - 0.4, -0.6))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.locator_params(axis="x", nbins=5, steps=[1, 2, 2.5, 5, 10])
        axes.set_yticks(
            places, [shortened(name, 28) if axes is grid[0] else "" for name in shown["category"]]
        )
        axes.tick_params(axis="y", length=0)
    return canvas.figure
