"""The network of words, the heat map of semantic loadings, and wording against responses."""

import textwrap
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from psyloom.language import WordNetwork
from psyloom.prose import coefficient, shortened
from psyloom.questionnaire.presentation import labels
from psyloom.report.document import Draw
from psyloom.report.plot.canvas import Canvas
from psyloom.report.plot.network import Group, draw_network, lay_out, line_key
from psyloom.report.plot.style import GREEN, INK, MIXED, MUTED, NEGATIVE, POSITIVE, print_style, text_width

MOST_WORDS_DRAWN = 180

_UNLINKED = 0
_KEY_HEIGHT = 34.0
_WORD_COLOURS = {"positive": POSITIVE, "negative": NEGATIVE}
_LINK_COLOURS = {
    "Syntactic link": "#7b858f",
    "between positive words": POSITIVE,
    "between negative words": NEGATIVE,
    "positive with negative": MIXED,
    "Synonyms": GREEN,
}
_PLAIN, _BOTH_POSITIVE, _BOTH_NEGATIVE, _CONTRAST, _SYNONYM = _LINK_COLOURS
_ROW, _FOOT = 27.0, 46.0
_MOST_WITH_LEVEL_HEADINGS = 6


@print_style()
def draw_word_network(
    network: WordNetwork, membership: pd.Series, communities: pd.DataFrame, ax: Axes | None = None
) -> Figure:
    nodes = _nodes(network.words.assign(group=membership.fillna(_UNLINKED).astype(int)), communities)
    edges = _edges(network.links, nodes)
    titles = labels("C", communities, 32) | {_UNLINKED: "Unlinked"}
    groups = {community: Group(title, MUTED) for community, title in titles.items()}
    layout = lay_out(nodes, edges, groups, (7.0, 7.5) if len(nodes) > 60 else (13.0, 14.0))
    width = max(layout.width, 400)
    canvas = Canvas(width, layout.height + _KEY_HEIGHT, ax)
    draw_network(canvas, ((width - layout.width) / 2, _KEY_HEIGHT), layout, nodes, edges, groups, alone=True)
    drawn = [kind for kind in _LINK_COLOURS if kind in set(edges["kind"])]
    if kinds := [(kind, _LINK_COLOURS[kind], 1.2, kind == _SYNONYM) for kind in drawn]:
        line_key(canvas, _KEY_HEIGHT / 2, kinds, 3)
    return canvas.figure


def _nodes(nodes: pd.DataFrame, communities: pd.DataFrame) -> pd.DataFrame:
    """In a large network, each community keeps its share of the room for its main words."""
    top_words = [word for members in communities["words"] for word in members[:3]]
    degrees = nodes.groupby("group")["degree"]
    rank = degrees.rank(method="first", ascending=False).mask(nodes.index.isin(top_words), 0)
    nodes = nodes.loc[(rank / degrees.transform("size")).nsmallest(MOST_WORDS_DRAWN).index].sort_index()
    closeness = nodes["closeness"]
    low, high = closeness.quantile(0.05), closeness.max()
    nodes["size"] = 6.5 + 10 * ((closeness - low) / max(high - low, 0.35)).clip(lower=0) ** 1.3
    nodes["label"] = [shortened(word, 24) for word in nodes.index]
    # A lone "I" would pass for a line.
    nodes["outline"] = np.where(nodes.index == closeness.idxmax(), MUTED, "")
    return nodes.assign(colour=[_WORD_COLOURS.get(tone, INK) for tone in nodes["tone"]])


def _edges(links: pd.DataFrame, nodes: pd.DataFrame) -> pd.DataFrame:
    edges = links[links["word_a"].isin(nodes.index) & links["word_b"].isin(nodes.index)]
    edges = edges.rename(columns={"word_a": "a", "word_b": "b"})
    first, second = nodes.loc[edges["a"]], nodes.loc[edges["b"]]
    kinds = {("positive",) * 2: _BOTH_POSITIVE, ("negative",) * 2: _BOTH_NEGATIVE}
    kinds |= dict.fromkeys([("positive", "negative"), ("negative", "positive")], _CONTRAST)
    edges["kind"] = [
        _SYNONYM if synonym else kinds.get((one, other), _PLAIN)
        for synonym, one, other in zip(edges["synonym"], first["tone"], second["tone"], strict=True)
    ]
    is_inside, is_plain = first["group"].to_numpy() == second["group"].to_numpy(), edges["kind"] == _PLAIN
    edges = edges.assign(weight=1.0, colour=edges["kind"].map(_LINK_COLOURS), dashed=edges["synonym"])
    edges["width"] = np.where(is_plain, np.where(is_inside, 0.5, 0.35), 0.9)
    edges["opacity"] = np.where(is_plain, np.where(is_inside, 0.5, 0.22), np.where(is_inside, 0.8, 0.55))
    return edges.sort_values("width", kind="stable")


def heat_map(panels: Mapping[str, pd.DataFrame], communities: pd.DataFrame, scales: pd.DataFrame) -> Draw:
    """`draw_loadings` with the names of a whole analysis. A name is never shown without its words."""
    details = communities["top_words"].where(communities["name"].notna(), "")
    rows = {number: (label, details[number]) for number, label in labels("C", communities, 34).items()}
    return partial(
        draw_loadings,
        panels,
        rows,
        labels("F", scales, 40 if len(scales) <= _MOST_WITH_LEVEL_HEADINGS else 26),
    )


@print_style()
def draw_loadings(
    panels: Mapping[str, pd.DataFrame],
    rows: Mapping[Any, tuple[str, str]],
    factor_labels: Mapping[Any, str],
    ax: Axes | None = None,
) -> Figure:
    """`panels` has tables of loadings by their titles, and `rows` each community's label and words."""
    everything = pd.concat(panels)
    factors = sorted(everything["factor"].unique())
    headings = [factor_labels.get(factor, f"F{factor} (new)") for factor in factors]
    if is_level := len(factors) <= _MOST_WITH_LEVEL_HEADINGS:
        wrap = partial(textwrap.fill, width=13, max_lines=6, placeholder="…", break_long_words=False)
        headings = [wrap(text) for text in headings]
        column = max(64.0, *(text_width(text, 8) + 8 for text in headings))
        top = 10.0 + 10 * max(text.count("\n") + 1 for text in headings)
    else:
        headings = [shortened(text, 48) for text in headings]
        column, top = 31.0, 10 + max(text_width(text, 8) for text in headings)
    top += 16 if len(panels) > 1 else 0
    names = [(label, shortened(words, 44)) for label, words in rows.values()]
    left = 14 + max(max(text_width(label, 8), text_width(words, 7)) for label, words in names)
    width, height = column * len(factors), _ROW * len(names)
    canvas = Canvas(left + max(width, 150) + 8, len(panels) * (height + top) + _FOOT, ax)
    darkest = max(everything["loading"].max(), 0.1)
    scale = ScalarMappable(Normalize(0, darkest), colormaps["Blues"])

    axes_at = canvas.main_axes_at if len(panels) == 1 else canvas.axes_at
    for place, (title, table) in enumerate(panels.items()):
        axes = axes_at(left, _FOOT + (len(panels) - 1 - place) * (height + top), width, height)
        axes.set(xlim=(0, width), ylim=(height, 0))
        axes.set_axis_off()
        if title:
            axes.text(-left + 6, -top + 18, title, size=9.5, weight="bold")
        for at, heading in enumerate(headings):
            axes.text(
                (at + 0.5) * column, -4, heading, ha="center", va="bottom", rotation=0 if is_level else 90
            )
        for at, (label, words) in enumerate(names):
            middle = (at + 0.5) * _ROW
            axes.text(-6, middle - 4.5 if words else middle, label, ha="right", va="center")
            axes.text(-6, middle + 5.5, words, ha="right", va="center", size=7, color=MUTED)
        for cell in table.to_dict("records"):
            x, y = factors.index(cell["factor"]) * column, list(rows).index(cell["community"]) * _ROW
            marks, colour = _stars(cell), "white" if cell["loading"] > 0.62 * darkest else INK
            look: dict[str, Any] = {"facecolor": scale.to_rgba(cell["loading"]), "lw": 1.3 if marks else 0}
            axes.add_patch(Rectangle((x + 1, y + 1), column - 2, _ROW - 2, edgecolor=INK, **look))
            write = partial(axes.text, x + column / 2, ha="center", va="center", color=colour)
            size, weight = 8.5 if is_level else 6.5, "bold" if marks else "normal"
            write(y + 10, coefficient(cell["loading"]) + marks, size=size, weight=weight)
            write(y + 20, f"({coefficient(cell['expected'])})", size=6)
    bar = canvas.figure.colorbar(
        scale, canvas.axes_at(left + max(width - 130, 10) / 2, 29, 130, 6), orientation="horizontal"
    )
    bar.locator = MaxNLocator(5, steps=[1, 2, 5, 10])  # two decimals cannot show steps of .025
    bar.ax.xaxis.set_major_formatter(lambda value, _: coefficient(value))
    bar.ax.tick_params(labelsize=7)
    bar.set_label("Semantic loading (chance level)", labelpad=2)
    bar.outline.set_visible(False)
    return canvas.figure


def _stars(row: Mapping[str, float]) -> str:
    """By the adjusted p, and only where a test was possible."""
    if pd.isna(row["significant"]) or not row["significant"]:
        return ""
    return "*" * sum(row["p_adjusted"] < level for level in (0.05, 0.01, 0.001))


def draw_trend(axes: Axes, similarity: pd.Series, values: pd.Series) -> None:
    """The least-squares line, unless all pairs are equally alike."""
    ends = np.array([similarity.min(), similarity.max()])
    if np.ptp(ends) > 1e-6:
        axes.plot(ends, np.polyval(np.polyfit(similarity, values, 1), ends), color=INK, lw=0.9)


@print_style()
def draw_overlap(pairs: pd.DataFrame, ax: Axes | None = None) -> Figure:
    canvas = Canvas(400, 300, ax)
    axes = canvas.main_axes_at(46, 58, 344, 234)
    styles = {
        "neither": (MUTED, "."),
        "both": (NEGATIVE, "o"),
        "wording only": (GREEN, "s"),
        "responses only": (MIXED, "^"),
    }
    similarity, size = pairs["similarity"], pairs["correlation"].abs()
    for kind, (colour, marker) in styles.items():
        if (chosen := pairs["alike_in"] == kind).any():
            alpha, label = (0.35, "Other pairs") if kind == "neither" else (0.95, f"Alike in {kind}")
            look: dict[str, Any] = {"s": 16, "alpha": alpha, "lw": 0, "rasterized": chosen.sum() > 2_000}
            axes.scatter(similarity[chosen], size[chosen], c=colour, marker=marker, label=label, **look)
    draw_trend(axes, similarity, size)
    axes.set(xlabel="Similarity of the wording (cosine)", ylabel="Size of the correlation between answers")
    axes.set_ylim(bottom=0)
    handles, _ = axes.get_legend_handles_labels()
    canvas.key_at(
        0.5, 0, handles, loc="lower center", ncols=4, columnspacing=0.6, handletextpad=0.1, fontsize=7
    )
    return canvas.figure
