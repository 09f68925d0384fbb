"""The tables of both levels of themes: each one's size and stability, and each text's shares."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.corpus.themes.clusters.stability import STABLE
from psyloom.corpus.themes.levels.names import in_tree_order, names_table
from psyloom.corpus.themes.levels.report import describe
from psyloom.corpus.themes.model import FINE, ThemeModel
from psyloom.report.component import Component
from psyloom.stats.significance import MONTE_CARLO_SES


def tabulate_levels(
    model: ThemeModel,
    posts: pd.DataFrame,
    shares: pd.DataFrame,
    people: pd.Series,
    words: pd.DataFrame,
    *,
    is_saved: bool,
) -> Component:
    """`shares` has the used rows of `posts`, and `words` those of the fine themes that were found."""
    themes, people = judged(model), people[shares.index]
    held = shares > 0
    sizes = {"share": shares.mean(), "posts": held.sum(), "people": held.groupby(people).any().sum()}
    tree = in_tree_order(themes.join(pd.DataFrame(sizes), on="theme"))
    tree = tree[["theme", "level", "parent", "name", *sizes, "stability", "se", "verdict"]]
    tables = {"theme_tree": tree, "theme_shares": _long(posts, shares, themes), "names": names_table(model)}
    if (fine := tree[tree["level"] == FINE]).size:
        codes = model.found.dropna(subset="parent")["theme"].to_numpy()
        words = words.rename(columns={"cluster": "theme"}).assign(theme=codes[words["cluster"].astype(int)])
        tables |= {
            "fine_themes": fine.drop(columns="level").reset_index(drop=True),
            "fine_theme_words": words,
        }
    summary = {
        "n_fine_themes": len(fine),
        "n_stable_fine_themes": int((fine["verdict"] == "stable").sum()),
        "has_saved_themes": is_saved,
    }
    return Component(
        tables,
        partial(describe, model, is_saved),
        summary=summary,
        attach=partial(_write_model, model),
    )


def _write_model(model: ThemeModel, folder: Path) -> None:
    model.save(folder / "model")


def judged(model: ThemeModel) -> pd.DataFrame:
    """`model.table` with a verdict. It is borderline where other halves could put it on the other side."""
    table = model.table
    margin, error = table["stability"] - STABLE, MONTE_CARLO_SES * table["se"]
    verdicts = np.select(
        [margin >= error, margin < -error, margin.notna()], ["stable", "unstable", "borderline"], ""
    )
    return table.assign(verdict=pd.array(verdicts, dtype="str"))


def _long(posts: pd.DataFrame, shares: pd.DataFrame, themes: pd.DataFrame) -> pd.DataFrame:
    """Shares of 0 have their rows too, so that the mean of a theme's rows is right."""
    who = posts.filter(["row", "id", "occasion", "group"]).loc[shares.index.repeat(len(themes))]
    kinds = themes[["level", "theme"]].iloc[np.tile(np.arange(len(themes)), len(shares))]
    return (
        who.reset_index(drop=True).join(kinds.reset_index(drop=True)).assign(share=shares.to_numpy().ravel())
    )
