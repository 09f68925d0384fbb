"""Figures of the themes: their words, their map, and the indices of their number."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter

from psyloom.corpus.themes.clusters.indices import INDICES
from psyloom.corpus.themes.ngrams import support_column, supporters
from psyloom.prose import shortened
from psyloom.report.plot.canvas import Canvas, panels
from psyloom.report.plot.style import INK, MUTED, PAGE_WIDTH, POSITIVE, group_colour, print_style

_WORDS_DRAWN = 10
_TITLE: dict[str, Any] = {"size": 8.5, "weight": "bold", "loc": "left"}
_MARKERS = "os^Dv"  # colours repeat after eight themes


@print_style()
def draw_words(words: pd.DataFrame, themes: pd.DataFrame, ax: Axes | None = None) -> Figure:
    canvas, grid = panels(len(themes), ax, columns=2 if len(themes) in (2, 4) else 3, height=140)
    for axes, theme in zip(grid, themes.itertuples(), strict=True):
        own = words[words["cluster"] == theme.cluster].head(_WORDS_DRAWN)
        places = np.arange(len(own))
        axes.barh(places, own["share"], 0.72, color=group_colour(theme.cluster), alpha=0.8)
        if len(own):
            axes.plot(own["share_elsewhere"], places, "|", color=INK, markersize=7, clip_on=False)
        else:
            axes.text(0.5, 0.5, "No word sets it apart", ha="center", transform=axes.transAxes)
        axes.set_yticks(places, [shortened(word, 16) for word in own["word"]])
        axes.set(xlim=(0, min(words["share"].max() * 1.05, 1)), ylim=(_WORDS_DRAWN - 0.4, -0.6))
        size = supporters(getattr(theme, support_column(words)), words)
        axes.set_title(f"T{theme.cluster}: {size}", **_TITLE)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.tick_params(axis="y", length=0)
    return canvas.figure


@print_style()
def draw_map(dots: pd.DataFrame, names: Mapping[int, str], ax: Axes | None = None) -> Figure:
    height = max(250, 12 * len(names) + 20)
    canvas = Canvas(PAGE_WIDTH, height, ax)
    axes = canvas.main_axes_at(16, 16, 290, height - 22)
    size, key = min(max(9_000 / len(dots), 2.5), 16), []
    for cluster, own in dots.groupby("cluster"):
        colour, marker = group_colour(cluster), _MARKERS[(cluster - 1) // 8]
        axes.scatter(
            own["x"], own["y"], size, colour, marker=marker, alpha=0.6, lw=0, rasterized=len(dots) > 2_000
        )
        key.append(Line2D([], [], color=colour, marker=marker, ls="", markersize=5, label=names[cluster]))
    axes.set(xticks=[], yticks=[], xlabel="First component", ylabel="Second component")
    canvas.key_at(0.61, 0.5, key, loc="center left", handletextpad=0.1)
    return canvas.figure


@print_style()
def draw_indices(
    indices: pd.DataFrame, votes: Mapping[str, int], k: int | None, ax: Axes | None = None
) -> Figure:
    canvas, grid = panels(len(INDICES), ax, height=112)
    for axes, (name, title) in zip(grid, INDICES.items(), strict=True):
        if k is not None:
            axes.axvline(k, color=MUTED, lw=0.7, ls="--")
        axes.plot(indices[name], "o-", color=POSITIVE, lw=0.9, markersize=3, markerfacecolor="white")
        if name in votes:
            axes.plot(
                votes[name], indices.at[votes[name], name], "o", color=POSITIVE, markersize=6.5, clip_on=False
            )
        axes.set_title(title, **_TITLE)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(4))
    label = canvas.figure.supxlabel if ax is None else grid[-2].set_xlabel  # the figure may be the user's
    label("Number of clusters", size=8)
    return canvas.figure


def theme_labels(themes: pd.DataFrame) -> dict[int, str]:
    return {theme.cluster: shortened(f"T{theme.cluster} {theme.name}", 40) for theme in themes.itertuples()}
