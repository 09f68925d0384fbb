"""Draw what each length costs."""

import textwrap
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator

from psyloom.prose import coefficient
from psyloom.questionnaire.presentation import short_label
from psyloom.report.plot.canvas import panels
from psyloom.report.plot.style import (
    DISTINCT_COLOURS,
    FAINT,
    INK,
    MUTED,
    group_colour,
    print_style,
    text_width,
)

_MEASURES = {
    "omega": "Omega",
    "r_with_full": "Correlation with the full scale",
    "breadth": "Breadth of meaning",
}
_MARKERS = "os^Dv<>P"  # so that the subscales can be told apart without colour
_LONGEST_LABEL, _LABEL_LINE = 96, 48  # characters
_KEY_SIZE, _KEY_GAP, _KEY_ROW, _HEIGHT = 7.5, 40, 12, 200  # points


@print_style()
def draw_curve(curve: pd.DataFrame, ax: Axes | None = None) -> Figure:
    """`curve` has length, is_chosen, factor, omega, r_with_full and breadth."""
    measures = [name for name in _MEASURES if curve[name].notna().any()]
    chosen = curve.loc[curve["is_chosen"], "length"].iloc[0]
    names = curve["factor"].unique()
    height = _HEIGHT + _KEY_ROW * sum(_label(name).count("\n") + 1 for name in names[:DISTINCT_COLOURS]) / 2
    canvas, axes = panels(len(measures), ax, columns=max(len(measures), 2), height=height)
    keys = []
    for panel, measure in zip(axes, measures, strict=True):
        keys = _lines(
            panel,
            curve.pivot(index="length", columns="factor", values=measure)[names],
            chosen,
        )
        keys.append(
            panel.axvline(
                chosen, color=MUTED, linewidth=0.8, linestyle=(0, (3, 2)), label=f"Chosen: {chosen} items"
            )
        )
        panel.set(xlabel="Items in the form", ylabel=_MEASURES[measure])
        panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        _tick_shares(panel)
    widest = max(text_width(str(key.get_label()), _KEY_SIZE) for key in keys) + _KEY_GAP
    canvas.key_below(keys, ncols=max(min(len(keys), int(canvas.width // widest)), 1))
    return canvas.figure


def _lines(panel: Axes, values: pd.DataFrame, chosen: int) -> list[Line2D]:
    """`values` has a column for each subscale. Gives the lines for the key."""
    if values.shape[1] > DISTINCT_COLOURS:
        each, *_ = panel.plot(values.index, values.to_numpy(), color=FAINT, linewidth=0.6, label="A subscale")
        return [each, *panel.plot(values.median(axis=1), color=INK, linewidth=1.4, label="Their median")]
    lines = []
    for place, (name, own) in enumerate(values.items()):
        style: dict[str, Any] = {
            "color": group_colour(place + 1),
            "marker": _MARKERS[place],
            "markersize": 4.5,
        }
        label = _label(str(name))
        lines += panel.plot(
            own, linewidth=1.2, markevery=list(own.index == chosen), label=label, zorder=3, **style
        )
    return lines if len(lines) > 1 else []


def _label(name: str) -> str:
    return textwrap.fill(short_label(name, _LONGEST_LABEL), _LABEL_LINE)


def _tick_shares(panel: Axes) -> None:
    """The ticks fall on hundredths, and none lies above 1."""
    low, high = panel.get_ylim()
    panel.set_ylim(min(low, high - 0.06), min(high, 1 + 0.03 * max(high - low, 0.06)))
    panel.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    panel.yaxis.set_major_formatter(FuncFormatter(lambda value, _: coefficient(value)))
