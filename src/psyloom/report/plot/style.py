"""One look for all figures: made for print, and safe for colour-blind readers."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import matplotlib.style
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

PRINT_DPI = 300
POINTS_PER_INCH = 72
PAGE_WIDTH = 7.0 * POINTS_PER_INCH

# Mostly Okabe and Ito's colours.
POSITIVE, NEGATIVE, MIXED, GREEN = "#0072B2", "#C8500A", "#B5579A", "#009E73"
INK, MUTED, FAINT = "#1d2329", "#5d6873", "#c9cfd5"
_GROUP_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#6B4C9A", "#D55E00", "#8C7A1E", "#56B4E9")

DISTINCT_COLOURS = len(_GROUP_COLOURS)
_FONT = "DejaVu Sans"  # ships with matplotlib, so layouts are the same on every machine
_STYLE = {
    "font.family": "sans-serif",
    "font.sans-serif": [_FONT, "Verdana", "Arial"],
    "font.size": 8,
    "text.color": INK,
    "text.parse_math": False,  # users' dollar signs stay dollar signs
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.fontsize": 7.5,
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "psyloom",
}


@contextmanager
def print_style() -> Iterator[None]:
    """Also a decorator. The user's own matplotlib settings are neither used nor changed."""
    with matplotlib.style.context(["default", _STYLE]):
        yield


def text_width(text: str, size: float, *, bold: bool = False) -> float:
    """Of the longest line, in points."""
    return size * max(_width_in_ems(line, bold) for line in text.split("\n"))


@lru_cache(maxsize=10_000)
def _width_in_ems(line: str, bold: bool) -> float:
    font = FontProperties(family=[_FONT], size=1, weight="bold" if bold else "normal")
    with warnings.catch_warnings(action="ignore"):  # about missing glyphs
        return text_to_path.get_text_width_height_descent(line, font, False)[0]


def group_colour(number: int) -> str:
    """Colours repeat after eight groups, so a colour must never be a group's only label."""
    return _GROUP_COLOURS[(number - 1) % len(_GROUP_COLOURS)] if number > 0 else MUTED


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return red, green, blue
