"""What the report says about the fine themes, and about every theme's share and stability."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from psyloom.corpus.themes.clusters import consensus, nesting
from psyloom.corpus.themes.clusters.findings import has_repeats
from psyloom.corpus.themes.clusters.stability import STABLE
from psyloom.corpus.themes.levels.figures import draw_tree
from psyloom.corpus.themes.levels.words import UNNAMED
from psyloom.corpus.themes.model import ThemeModel
from psyloom.doors import option
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, percent, shortened
from psyloom.report.columns import percentage, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, number, view
from psyloom.report.references import Citations

_FEWEST_NAMED, _MOST_NAMED = 4, 6
_STABILITY = (
    "Stability is the overlap (Jaccard) between the theme as two separate halves of the people find it, from "
    "0 to 1: in the posts that a broad theme leads, and in the sentences of a fine one."
)


def describe(model: ThemeModel, is_saved: bool, tables: Tables, cite: Citations) -> Iterator[Chapter]:
    if len(model.found) == 1:
        return
    tree, origin = tables["theme_tree"], " It is that of the texts that the themes were found in." * is_saved
    caption = (
        f"{_STABILITY}{origin} A line is its 99% Monte Carlo interval, and a mark is filled if all of that "
        f"lies above {coefficient(STABLE)}."
    )
    title = "Broad themes, and the fine themes in them" if "fine_themes" in tables else "The themes"
    figure = FigureView("theme_tree", title, caption, partial(draw_tree, tree))
    columns = [Column("theme", "Theme"), Column("name", "Name"), percentage("share", "Mean share")]
    columns += [number("posts", "Posts with it"), *[number("people", "People")] * has_repeats(tree)]
    columns += [share("stability", "Stability"), Column("verdict", "Verdict")]
    note = (
        "A text's share of a theme is the share of its words that are in sentences of the theme. "
        f"{_STABILITY}{origin} Borderline: within Monte Carlo error of {coefficient(STABLE)}."
        + " It is not estimated for merged themes."
        * bool(tree["stability"].isna().any())
    )
    table = view(
        "Shares and stability", "theme_tree", tree, columns, most=200, note=note, for_manuscript=True
    )
    text = (
        "A text may hold several themes. The names are suggestions: type your own into a copy of "
        f"tables/names.csv, and give it to {option('names')}. Themes that get one name are merged. "
        f"{option('model')} applies these themes to new texts."
    )
    findings = [] if is_saved else _about_fine_themes(model, tree)
    if model.moved:
        change = f"Merging fine themes changed the broad ones. {_moves(model)} Check the broad themes' names."
        findings.insert(0, Note("fine_themes_moved", change, "warning"))
    yield Chapter(
        findings,
        [Section("Shares and stability", [text], [figure], [table])],
        [_methods(model, is_saved, cite)],
        -1,
    )


def _moves(model: ThemeModel) -> str:
    moves = listed(f"{theme} now counts for {now}" for theme, now in model.moved.items())
    return f"A merged theme lies where its first part did, so {moves}."


def _about_fine_themes(model: ThemeModel, tree: pd.DataFrame) -> list[Note]:
    fine = tree.dropna(subset=["parent", "stability"])
    if model.hierarchy.broad is not None:  # an undivided broad theme is no further evidence
        fine = fine[
            fine["theme"].isin(model.found.loc[model.found["parent"].duplicated(keep=False), "theme"])
        ]
    if fine.empty:
        return []
    counts = fine["verdict"].value_counts()
    doubts = listed(
        f"{counts[verdict]} {'is' if counts[verdict] == 1 else 'are'} {verdict} ({why} {coefficient(STABLE)})"
        for verdict, why in (("unstable", "stability below"), ("borderline", "within Monte Carlo error of"))
        if verdict in counts
    )
    merged = " that were not merged" * bool(tree.dropna(subset="parent")["stability"].isna().any())
    themes = f"{counted(len(fine), 'fine theme')}{merged}"
    fine = fine.sort_values("stability", ascending=False, kind="stable")
    fine = fine.sort_values("name", key=lambda names: names == UNNAMED, kind="stable")
    stable = fine[fine["verdict"] == "stable"]
    recur = f"recur{'s' * (len(stable) == 1)} in separate halves of the people"
    if stable.empty:
        code = "fine_themes_borderline" if "borderline" in counts else "fine_themes_unstable"
        text = f"No fine theme clearly recurs in separate halves of the people. Of {themes}, {doubts}."
    elif doubts:
        others = f"The other {len(stable)}" if len(stable) > 1 else "The other one"
        code, text = "fine_themes", f"Of {themes}, {doubts}. {others} {recur}: {_named(stable)}."
    else:
        code, text = "fine_themes", f"The {themes} {recur}: {_named(stable)}."
    if len(next_best := fine.drop(stable.index).head(max(_FEWEST_NAMED - len(stable), 0))):
        text += f" The {'next ' * bool(len(stable))}steadiest: {_named(next_best)}."
    return [Note(code, text, "warning" if doubts else "info")]


def _named(themes: pd.DataFrame) -> str:
    named = [
        f"{theme.theme} {shortened(theme.name, 60)} ({'mean share ' * (not place)}{percent(theme.share)}, "
        f"{'stability ' * (not place)}{coefficient(theme.stability)})"
        for place, theme in enumerate(themes.head(_MOST_NAMED).itertuples())
    ]
    rest = len(themes) - len(named)
    return "; ".join(named) + f"; and {rest} more" * bool(rest)


def _methods(model: ThemeModel, is_saved: bool, cite: Citations) -> str:
    found, text = model.found, ""
    if found["parent"].notna().any():
        is_nested = model.hierarchy.broad is not None
        text = (
            f"Fine themes {'had been' if is_saved else 'were'} found among at most "
            f"{nesting.MOST_SENTENCES:,} sentences{', within each broad theme' * is_nested}, on their first "
            f"{consensus.DIMENSIONS} principal components. Spherical k-means was run "
            f"{nesting.ROUNDS * consensus.RUNS_A_ROUND} times, each time from a random start and on about "
            f"{percent(consensus.RESAMPLED)} of the people, and sentences that the runs kept together "
            f"formed a theme (see {cite('fred2005')}). Their number was the one that gave the largest "
            "sum, over its themes, of the overlap between halves of the people beyond chance, less "
            f"{coefficient(nesting.WORTH_A_THEME)} for each theme. "
        )
        text += "Fine themes were grouped into broad ones by how alike their texts were. " * (not is_nested)
    text += "Each sentence was given one theme"
    text += ", in the light of its whole text" * (model.hierarchy.broad is not None)
    text += (
        ", and a text's share of a theme was the share of its words in such sentences. For stability, the "
        f"people {'of the earlier run had been' if is_saved else 'were'} halved at random "
        f"{model.halvings} times, and each half was analysed anew with the same "
        "numbers of themes. A theme's stability was the mean Jaccard overlap between its best matches in "
        f"the two halves, or their overlap with it where that was lower (see {cite('hennig2007')})."
    )
    if model.names:
        merges = model.merged.groupby(model.merged, sort=False).groups.values()
        joined = [listed(codes, most=40) for codes in merges if len(codes) > 1]
        text += " We gave themes names of our own" + f", and merged {'; '.join(joined)}" * bool(joined) + "."
        text += f" {_moves(model)}" * bool(model.moved)
    return text
