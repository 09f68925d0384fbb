"""Figures of the features that go with an outcome."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator, StrMethodFormatter

from psyloom.corpus._relate.associations import leading, significant
from psyloom.corpus._relate.features import CATEGORY, KINDS, PHRASE, THEME, WORD
from psyloom.prose import shortened
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.style import (
    FAINT,
    INK,
    MUTED,
    NEGATIVE,
    PAGE_WIDTH,
    POSITIVE,
    print_style,
    text_width,
)

_DRAWN = {WORD: 7, PHRASE: 4, THEME: 3, CATEGORY: 4}  # in each direction
_DRAWN_FOR_WANT = 4  # of each kind, where none is significant
_HEADINGS = {WORD: "Words", PHRASE: "Phrases", THEME: "Themes", CATEGORY: "Categories"}
_LINE, _SIZE = 10.5, 7.5
_FEWEST_LABELS, _MOST_LABELS, _MAP_HEIGHT = 16, 70, 330


@print_style()
def draw_features(effects: pd.DataFrame, axis: str, ax: Axes | None = None) -> Figure:
    """Of one outcome and level. `axis` says what the correlations are with."""
    shown = leading(effects, _DRAWN)
    is_found = not shown.empty
    shown = shown if is_found else effects.groupby("kind").head(_DRAWN_FOR_WANT)
    places, labels, headings = pd.Series(0.0, shown.index), dict[float, str](), dict[float, str]()
    for kind in (kind for kind in KINDS if kind in set(shown["kind"])):
        top = len(labels) + 1.4 * len(headings)
        headings[top] = _HEADINGS[kind]
        for step, line in enumerate(shown[shown["kind"] == kind].sort_values("effect")[::-1].itertuples(), 1):
            places[line.Index], labels[top + step] = top + step, shortened(line.feature, 42)
    left = max(text_width(label, _SIZE, bold=True) for label in (*labels.values(), *headings.values())) + 14
    height, width = (places.max() + 1.4) * _LINE, min(PAGE_WIDTH - left - 12, 300)
    canvas = Canvas(left + width + 12, height + 38, ax)
    axes = canvas.main_axes_at(left, 34, width, height)
    colours = np.where(shown["effect"] > 0, POSITIVE, NEGATIVE) if is_found else [MUTED] * len(shown)
    axes.axvline(0, color=FAINT, lw=1, zorder=0)
    axes.hlines(places, shown["low"], shown["high"], colors=list(colours), lw=1.2)
    axes.scatter(
        shown["effect"], places, 14, colours if is_found else "white", edgecolors=list(colours), zorder=3
    )
    axes.set_yticks([*labels, *headings], [*labels.values(), *headings.values()], fontsize=_SIZE)
    for heading in axes.get_yticklabels()[len(labels) :]:
        heading.set_fontweight("bold")
    reach = min(1.08 * shown[["low", "high"]].abs().to_numpy().max(), 1)
    axes.set(ylim=(places.max() + 0.7, -0.7), xlim=(-reach, reach), xlabel=axis)
    axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    return canvas.figure


@print_style()
def draw_word_map(words: pd.DataFrame, axis: str, ax: Axes | None = None) -> Figure:
    """Significant words, and at least the strongest few, are named if there is room beside their dots."""
    canvas, size = Canvas(PAGE_WIDTH, _MAP_HEIGHT + 54, ax), np.array([PAGE_WIDTH - 56, _MAP_HEIGHT])
    axes, found = canvas.main_axes_at(48, 34, *size), significant(words)
    reach = 1.3 * max(words["effect"].abs().max(), 0.01)
    low, high = words["n_users"].min() / 1.15, words["n_users"].max() * 1.2
    axes.set(
        yscale="log", xlim=(-reach, reach), ylim=(low, high), xlabel=axis, ylabel="People who used the word"
    )
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high > 4 * low else range(1, 10)))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.axvline(0, color=FAINT, lw=1, zorder=0)
    others = words.drop(found.index)
    axes.scatter(others["effect"], others["n_users"], 5, FAINT, lw=0, rasterized=len(others) > 1_500)
    colours = np.where(found["effect"] > 0, POSITIVE, NEGATIVE)
    axes.scatter(found["effect"], found["n_users"], 9, list(colours), lw=0)
    named = pd.concat([found, others.head(max(_FEWEST_LABELS - len(found), 0))])
    shares = [(named["effect"] / reach + 1) / 2, np.log(named["n_users"] / low) / np.log(high / low)]
    dots = np.column_stack(shares) * size
    taken = np.hstack([dots - 1.5, dots + 1.5])  # boxes, as left, bottom, right and top
    for dot, line in zip(dots[: 3 * _MOST_LABELS], named.itertuples(), strict=False):
        label = shortened(line.feature, 22)
        half, outward = np.array([text_width(label, _SIZE) / 2 + 1, 4.2]), np.sign(line.effect)
        for step in ((outward, 0), (0, 1), (0, -1), (-outward, 0)):
            offset = np.multiply(step, half + 2)
            box = np.concatenate([dot + offset - half, dot + offset + half])
            is_free = not ((box[:2] < taken[:, 2:]) & (box[2:] > taken[:, :2])).all(axis=1).any()
            if is_free and (box[:2] > 0).all() and (box[2:] < size).all() and len(axes.texts) < _MOST_LABELS:
                where = (line.effect, line.n_users)
                axes.annotate(
                    label,
                    where,
                    tuple(offset),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    size=_SIZE,
                    color=INK if line.Index in found.index else MUTED,
                    style="normal" if line.Index in found.index else "italic",
                )
                taken = np.vstack([taken, box])
                break
    key = {"Significant, negative": NEGATIVE, "Not significant": FAINT, "Significant, positive": POSITIVE}
    handles = [
        Line2D([], [], color=own, marker="o", ls="", markersize=4, label=name) for name, own in key.items()
    ]
    canvas.key_at(0.54, 1, handles, loc="upper center", ncols=3, handletextpad=0.1)
    return canvas.figure
