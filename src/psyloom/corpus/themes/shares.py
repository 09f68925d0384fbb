"""Compare how much of their writing people give to each theme, by group and occasion."""

import pandas as pd

from psyloom.corpus.posts.writers import compare_texts, has_comparison
from psyloom.notes import Note
from psyloom.readers.study.study import Study
from psyloom.report.component import Component


def compare_shares(
    posts: pd.DataFrame, themes: pd.DataFrame, study: Study, seed: int
) -> tuple[list[Component], list[Note]]:
    """A post counts 100 for its own theme, so a person's mean is the percentage of their posts there."""
    if len(themes) == 1:
        text = "There are no themes whose shares could be compared by group or occasion."
        return [], [Note("groups_not_compared", text, "warning")] * has_comparison(study)
    clusters = posts["cluster"].dropna()
    tested = list(themes.head(1 if len(themes) == 2 else len(themes)).itertuples())  # of two, one tells all
    shares = pd.DataFrame({f"theme_{one.cluster}": 100.0 * (clusters == one.cluster) for one in tested})
    names = {one.cluster: ", ".join(one.name.split(", ")[:2]) for one in tested}
    labels = {f"theme_{at}": f"the percentage of posts in T{at} ({name})" for at, name in names.items()}
    compared, notes = compare_texts(shares, study, labels, "theme share", seed)
    return [compared.component()] if compared else [], notes
