"""Draw a measure by group, with every person shown."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.stats import sem, t

from psyloom.prose import shortened
from psyloom.report.plot.style import INK, POINTS_PER_INCH, group_colour, text_width

_LABEL_SIZE = 7
_MOST_VECTOR_DOTS = 1_500


def draw_dots(axes: Axes, x: ArrayLike, y: ArrayLike, colour: str, marker: str = "o") -> None:
    """The more there are, the smaller and fainter."""
    crowding = max(np.size(x) / 60, 1) ** -0.35
    axes.scatter(
        x,
        y,
        s=max(9 * crowding, 1),
        color=colour,
        marker=marker,
        alpha=max(0.65 * crowding**0.5, 0.15),
        linewidths=0,
        rasterized=np.size(x) > _MOST_VECTOR_DOTS,
    )


def draw_strips(axes: Axes, values_by_group: Mapping[str, ArrayLike], *, means: bool = True) -> None:
    """A strip of dots for each group, and beside it the mean with its 95% interval, if dots are people."""
    jitter = np.random.default_rng(0)
    for place, given in enumerate(values_by_group.values()):
        values = np.asarray(given, dtype=float)
        values = values[~np.isnan(values)]
        draw_dots(
            axes, place - 0.08 + jitter.uniform(-0.2, 0.2, len(values)), values, group_colour(place + 1)
        )
        if means and len(values) > 1:
            margin = t.ppf(0.975, len(values) - 1) * sem(values)
            axes.errorbar(place + 0.27, values.mean(), margin, fmt="o", color=INK, markersize=2.8, lw=0.9)
    name_the_places(axes, list(values_by_group))


def name_the_places(axes: Axes, labels: Sequence[str], every: int = 1) -> None:
    """Label 0, 1, 2 and so on along the foot: level where there is room, and else slanted."""
    count, names = len(labels), [shortened(str(name), 26) for name in labels[::every]]
    room = axes.bbox.width / axes.figure.dpi * POINTS_PER_INCH / max(len(names), 1) - 3
    wrapped = [textwrap.fill(name, max(int(room / 4.2), 4), break_long_words=False) for name in names]
    if all(text_width(name, _LABEL_SIZE) <= room for name in wrapped):
        axes.set_xticks(range(0, count, every), wrapped, fontsize=_LABEL_SIZE)
    else:
        slant = 40 if room > 14 else 90
        axes.set_xticks(
            range(0, count, every), names, fontsize=_LABEL_SIZE, rotation=slant, rotation_mode="xtick"
        )
    axes.set_xlim(-0.55, count - 0.45)
    axes.tick_params(axis="x", length=0)
