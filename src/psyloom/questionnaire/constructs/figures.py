"""The items' loadings on the constructs."""

from collections.abc import Collection

import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Rectangle

from psyloom.prose import coefficient, shortened
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import INK, NEGATIVE, print_style, text_width

MOST_CELLS = 1_500

_ROW, _COLUMN, _FOOT, _SIZE = 10.5, 26.0, 24.0, 6.5


@print_style()
def draw_constructs(
    loadings: pd.DataFrame,
    intended: pd.Series,
    strays: pd.DataFrame,
    rivals: Collection[str],
    ax: Axes | None = None,
) -> Figure:
    """The index of `loadings` labels the rows. In a large table only the strays get one."""
    nearer, places = strays.set_index("item")["nearer_to"], {name: at for at, name in enumerate(loadings)}
    items = intended.map(places).sort_values(kind="stable").index
    if loadings.size > MOST_CELLS and len(nearer):
        items = items[items.isin(nearer.index)]
    items = items[: max(MOST_CELLS // len(places), 1)]
    headings = [shortened(name, 30) + " (rival)" * (name in rivals) for name in loadings]
    labels = [shortened(str(item), 70) for item in items]
    left, top = (
        10 + max(text_width(one, _SIZE) for one in labels),
        12 + max(text_width(one, 7.5) for one in headings),
    )
    width, height = _COLUMN * len(places), _ROW * len(items)
    canvas = Canvas(max(left + width + 8, 260), height + top + _FOOT, ax)
    axes = canvas.main_axes_at(left, _FOOT, width, height)
    axes.set(xlim=(0, len(places)), ylim=(len(items), 0))
    axes.set_axis_off()
    values, darkest = loadings.loc[items].to_numpy(), max(loadings.to_numpy().max(), 0.1)
    axes.pcolormesh(values, cmap=colormaps["Blues"], vmin=0, vmax=darkest, edgecolors="white", lw=0.5)
    for at, heading in enumerate(headings):
        axes.text(at + 0.5, -0.4, heading, ha="center", va="bottom", rotation=90, size=7.5)
    for row, (item, label) in enumerate(zip(items, labels, strict=True)):
        axes.text(-0.15, row + 0.5, label, ha="right", va="center", size=_SIZE)
        for at, value in enumerate(values[row]):
            colour = "white" if value > 0.62 * darkest else INK
            axes.text(
                at + 0.5, row + 0.55, coefficient(value), ha="center", va="center", size=6, color=colour
            )
        for name, colour, rim in ((intended[item], INK, 0.6), (nearer.get(item), NEGATIVE, 1.6)):
            if name in places:
                axes.add_patch(
                    Rectangle((places[name], row), 1, 1, fill=False, edgecolor=colour, lw=rim, clip_on=False)
                )
    key = [Patch(fill=False, edgecolor=INK, lw=0.6, label="Its own construct")]
    key += [Patch(fill=False, edgecolor=NEGATIVE, lw=1.6, label="Clearly nearer")] * bool(len(nearer))
    canvas.key_at(0.5, 0, key, loc="lower center", ncols=2)
    return canvas.figure
