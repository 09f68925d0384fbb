"""The figure of the broad themes with their fine ones, each with its share and its stability."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from psyloom.corpus.themes.clusters.stability import STABLE
from psyloom.prose import coefficient, shortened
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import FAINT, INK, MUTED, PAGE_WIDTH, group_colour, print_style, text_width
from psyloom.stats.significance import MONTE_CARLO_SES

_ROW, _GAP, _FOOT, _SIZE = 12.5, 5, 32, 8  # in points
_LABELS, _PANEL, _INDENT, _LONGEST = 250, 108, 16, 70


@print_style()
def draw_tree(tree: pd.DataFrame, ax: Axes | None = None) -> Figure:
    is_broad = tree["parent"].isna().to_numpy()
    places = np.cumsum(_ROW + _GAP * is_broad) - _GAP - _ROW / 2
    height = places[-1] + _ROW
    canvas = Canvas(PAGE_WIDTH, height + _FOOT + 4, ax)
    labels = canvas.axes_at(2, _FOOT, _LABELS, height)
    sizes, dots = (canvas.axes_at(_LABELS + 6 + at * (_PANEL + 22), _FOOT, _PANEL, height) for at in range(2))
    top = 0.0
    for theme, place, is_top in zip(tree.itertuples(), places, is_broad, strict=True):
        colour, left = (
            group_colour(int((theme.theme if is_top else theme.parent)[1:])),
            _INDENT * (not is_top),
        )
        if is_top:
            top = place + _ROW / 2
        else:
            labels.plot([5, 5, _INDENT - 3], [top, place, place], color=colour, lw=0.9)
        text = _fitted(f"{theme.theme}  {theme.name}", _LABELS - left - 4, bold=is_top)
        labels.text(left, place, text, size=_SIZE, va="center", weight="bold" if is_top else "normal")
        sizes.barh(place, theme.share, _ROW * 0.7, color=colour, alpha=1 if is_top else 0.55)
        if pd.isna(theme.stability):
            dots.text(0.03, place, "merged", size=_SIZE - 1, color=MUTED, va="center")
            continue
        ends = np.clip(theme.stability + MONTE_CARLO_SES * theme.se * np.array([-1, 1]), 0, 1)
        dots.plot(ends, [place, place], color=colour, lw=1, clip_on=False)
        fill = colour if theme.verdict == "stable" else "white"
        marker = "s" if is_top else "o"
        dots.plot(theme.stability, place, marker, color=colour, mfc=fill, markersize=4.5, clip_on=False)
    labels.set(xlim=(0, _LABELS), ylim=(height, 0))
    labels.set_axis_off()
    dots.axvline(STABLE, color=INK, lw=0.6, ls="--", zorder=0)
    ticks = np.linspace(0, 1, 5)
    dots.set_xticks(ticks, ["0", *map(coefficient, ticks[1:-1]), "1"])
    dots.set(xlim=(0, 1), xlabel="Stability")
    sizes.set(xlim=(0, None), xlabel="Mean share of a text")
    sizes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    sizes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for axes in (sizes, dots):
        axes.set(ylim=(height, 0), yticks=[])
        axes.spines["left"].set_color(FAINT)
    return canvas.figure


def _fitted(text: str, room: float, *, bold: bool) -> str:
    tries = (shortened(text, width) for width in range(_LONGEST, 8, -2))
    return next((one for one in tries if text_width(one, _SIZE, bold=bold) <= room), shortened(text, 8))
