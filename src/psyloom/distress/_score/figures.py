"""The figures of a scoring report."""

import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from psyloom.distress._score.result import DistressScores
from psyloom.distress.scorer import Scale
from psyloom.prose import coefficient, shortened
from psyloom.report.plot.canvas import panels
from psyloom.report.plot.strips import draw_dots
from psyloom.report.plot.style import FAINT, INK, MUTED, NEGATIVE, POSITIVE, print_style, tint


def _label(result: DistressScores, scale: Scale) -> str:
    unit = f" ({scale.unit})" if result.is_built_in else ""  # a trained model's unit is its label
    return textwrap.fill(shortened(scale.name, 30) + unit, 30)


@print_style()
def draw_distributions(result: DistressScores, ax: Axes | None = None) -> Figure:
    canvas, grid = panels(len(result.scorer.scales), ax)
    table = result.tables["distributions"]
    for axes, scale in zip(grid, result.scorer.scales, strict=True):
        bins = table[table["score"] == scale.name]
        widths, colour = bins["to"] - bins["from"], tint(POSITIVE, 0.7)
        axes.bar(bins["from"], bins["rows"], widths, align="edge", color=colour, ec="white", lw=0.4)
        axes.axvline(scale.training_mean, color=INK, lw=0.9, ls="--")
        axes.set_title(f"Training mean {scale.written(scale.training_mean)}", fontsize=7, color=MUTED)
        axes.set(xlabel=_label(result, scale), xlim=(scale.lowest, scale.highest))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    grid[0].set_ylabel("Rows")
    return canvas.figure


@print_style()
def draw_correlations(result: DistressScores, ax: Axes | None = None) -> Figure:
    pairs = result.correlations.head(9)
    scales = {scale.name: scale for scale in result.scorer.scales}
    canvas, grid = panels(len(pairs), ax, height=170)
    for axes, pair in zip(grid, pairs.itertuples(), strict=True):
        draw_dots(axes, result.people[pair.score_a], result.people[pair.score_b], POSITIVE)
        axes.set(xlabel=_label(result, scales[pair.score_a]), ylabel=_label(result, scales[pair.score_b]))
        axes.set_title(f"r = {coefficient(pair.r)}", fontsize=8)
    return canvas.figure


@print_style()
def draw_words(result: DistressScores, ax: Axes | None = None) -> Figure:
    by_score = result.words.groupby("score", sort=False)
    canvas, grid = panels(by_score.ngroups, ax, height=55 + 10.5 * by_score.size().max())
    for axes, (name, table) in zip(grid, by_score, strict=True):
        table = table.sort_values("effect")
        labels = [f"{shortened(row.word, 18)} ({row.people:,})" for row in table.itertuples()]
        colours = [NEGATIVE if effect > 0 else POSITIVE for effect in table["effect"]]
        axes.barh(range(len(table)), table["effect"], 0.7, color=colours, tick_label=labels)
        axes.axvline(0, color=MUTED, lw=0.6)
        axes.tick_params(axis="y", length=0, labelsize=7)
        axes.spines["left"].set_visible(False)
        axes.xaxis.set_major_locator(MaxNLocator(3))
        scale = next(scale for scale in result.scorer.scales if scale.name == name)
        axes.set_xlabel("Log odds" if scale.is_probability else "SDs" if scale.is_standard else "Points")
        axes.set_title(shortened(str(name), 24), fontsize=8, fontweight="bold")
    return canvas.figure


@print_style()
def draw_circumplex(result: DistressScores, ax: Axes | None = None) -> Figure:
    by_score, people = result.tables["circumplex"].groupby("score", sort=False), result.people
    canvas, grid = panels(by_score.ngroups, ax, height=195)
    for axes, (name, table) in zip(grid, by_score, strict=True):
        cut = table["cut"].iloc[0]
        for side, rows, colour, marker, words in (
            ("low", people[name] <= cut, POSITIVE, "o", "up to"),
            ("high", people[name] > cut, NEGATIVE, "^", "above"),
        ):
            draw_dots(axes, people["valence"][rows], people["arousal"][rows], colour, marker)
            label = f"{words} {cut:.3g}"
            axes.plot(*table[f"median_{side}"], marker, color=colour, mec=INK, ms=8, mew=1, label=label)
        axes.legend(
            loc="upper center", bbox_to_anchor=(0.5, 1.13), ncols=2, handletextpad=0, columnspacing=0.8
        )
        axes.set_title(shortened(str(name), 24), fontsize=8, fontweight="bold", pad=20)
        axes.set_xlabel("Valence")
    grid[0].set_ylabel("Arousal")
    return canvas.figure


@print_style()
def draw_stress_calibration(result: DistressScores, ax: Axes | None = None) -> Figure:
    canvas, (axes,) = panels(1, ax, height=210)
    curve = result.tables["stress_calibration"]
    axes.plot([0, 1], [0, 1], color=FAINT, lw=1)
    axes.plot(curve["predicted"], curve["observed"], "o-", color=POSITIVE, ms=4, lw=1, clip_on=False)
    axes.set(xlabel="Predicted probability", ylabel="Share labelled as stress", xlim=(0, 1), ylim=(0, 1))
    return canvas.figure
