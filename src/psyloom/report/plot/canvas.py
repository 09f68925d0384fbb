"""What a plot is drawn on (a figure of its own, or axes that the user gave)."""

import io
from typing import Any, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.transforms import Affine2D, Bbox, BboxTransform, ScaledTranslation, blended_transform_factory

from psyloom.report.plot.style import PAGE_WIDTH, POINTS_PER_INCH, print_style


class _PrintFigure(Figure):
    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        with print_style():
            self.savefig(image, format="png", dpi=130)
        return image.getvalue()


class Canvas:
    """It is laid out in points, so that labels can be measured and kept apart."""

    def __init__(self, width: float, height: float, ax: Axes | None = None) -> None:
        inches = width / POINTS_PER_INCH, height / POINTS_PER_INCH
        # The size as the figure holds it, to the last bit: an SVG's IDs are hashes of the axes' places.
        self.width, self.height, self._ax = inches[0] * POINTS_PER_INCH, inches[1] * POINTS_PER_INCH, ax
        self._main: Bbox | None = None  # the part of the canvas that `ax` stands for, if not all of it
        if ax is None:
            self.figure: Figure = _PrintFigure(figsize=inches)
        else:
            self.figure = cast(Figure, ax.get_figure(root=True))

    def main_axes_at(self, left: float, bottom: float, width: float, height: float) -> Axes:
        """The one panel of a plot, which is the user's `ax` itself. Ask for it before any key or bar."""
        if self._ax is None:
            return self.axes_at(left, bottom, width, height)
        self._main = Bbox.from_bounds(*self._share(left, bottom, width, height))
        return self._ax

    def axes_at(self, left: float, bottom: float, width: float, height: float) -> Axes:
        box = self._share(left, bottom, width, height)
        if self._ax is None:
            return self.figure.add_axes(box)
        if self._main is None:
            self._ax.set_axis_off()
            return self._ax.inset_axes(box)
        # A bar keeps its height and its gap in points, however the user's axes stretch the panel.
        start, end = Bbox.from_bounds(*box).transformed(self._to_ax).intervalx.clip(0, 1)
        points = Affine2D().scale(1 / POINTS_PER_INCH) + self.figure.dpi_scale_trans
        from_foot = ScaledTranslation(0, 0, cast(Any, self._ax.transAxes))
        where = blended_transform_factory(self._ax.transAxes, points + from_foot)
        return self._ax.inset_axes(
            (start, bottom - self._main.y0 * self.height, end - start, height), transform=where
        )

    def grid(self, count: int, across: int) -> list[Axes]:
        rows = -(-count // across)
        if self._ax is None:
            self.figure.set_layout_engine("constrained")
            return [self.figure.add_subplot(rows, across, place + 1) for place in range(count)]
        if count == 1:
            return [self._ax]
        self._ax.set_axis_off()
        if (spec := self._ax.get_subplotspec()) is not None:
            cells: Any = spec.subgridspec(rows, across)
        else:
            cells = GridSpec(rows, across, None, *self._ax.get_position().extents)
        return [self._ax.figure.add_subplot(cells[place]) for place in range(count)]

    def key_at(self, x: float, y: float, handles: list[Any], **style: Any) -> None:
        """`x` and `y` are shares of the canvas."""
        if self._ax is None:
            self.figure.legend(handles=handles, bbox_to_anchor=(x, y), **style)
        else:
            self._ax.legend(handles=handles, bbox_to_anchor=tuple(self._to_ax.transform((x, y))), **style)

    def key_below(self, handles: list[Any], **style: Any) -> None:
        """Of a `grid`."""
        if self._ax is None:
            self.figure.legend(handles=handles, loc="outside lower center", **style)
        else:  # the gap is in font sizes, and leaves room for the axis's labels
            self._ax.legend(
                handles=handles, loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=4.5, **style
            )

    @property
    def _to_ax(self) -> BboxTransform:
        return BboxTransform(Bbox.unit() if self._main is None else self._main, Bbox.unit())

    def _share(
        self, left: float, bottom: float, width: float, height: float
    ) -> tuple[float, float, float, float]:
        return left / self.width, bottom / self.height, width / self.width, height / self.height


def panels(
    count: int, ax: Axes | None = None, *, columns: int = 3, height: float = 150
) -> tuple[Canvas, list[Axes]]:
    """A grid of `count` plots, each `height` points high, no wider than the page."""
    across = min(count, columns)
    canvas = Canvas(PAGE_WIDTH * max(across / columns, 0.5), -(-count // across) * height, ax)
    return canvas, canvas.grid(count, across)
