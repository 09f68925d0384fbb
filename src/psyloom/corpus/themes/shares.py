"""Compare how much of their writing people give to each theme, and relate that to the outcomes."""

from dataclasses import replace
from typing import Any

import pandas as pd

from psyloom.corpus.posts.writers import compare_texts, has_comparison
from psyloom.notes import Note
from psyloom.prose import shortened
from psyloom.readers.study.study import Study
from psyloom.report.associations import Related
from psyloom.report.component import Component
from psyloom.stats import relate_measures

_NOUN = "theme share"


def analyse_shares(
    shares: pd.DataFrame, tree: pd.DataFrame, study: Study, seed: int
) -> tuple[list[Component], list[Note]]:
    """Each kind of test is adjusted over the themes of both levels, and a claim over the kinds too."""
    has_outcomes = not study.outcomes.columns.empty
    if (tested := _distinct(tree)).empty:
        lacking = "There are no themes whose shares could be"
        notes = [Note("groups_not_compared", f"{lacking} compared by group or occasion.", "warning")]
        notes *= has_comparison(study)
        return [], notes + [
            Note("unused_outcomes", f"{lacking} related to outcomes.", "warning")
        ] * has_outcomes
    keys = "theme_" + tested["theme"].str[1:]
    measures = 100 * shares[list(tested["theme"])].set_axis(list(keys), axis=1)
    labels = dict(zip(keys, map(_label, tested.itertuples()), strict=True))
    compared, notes = compare_texts(measures, study, labels, _NOUN, seed)
    compared = compared and replace(compared, other_families=int(has_outcomes))
    components = [compared.component()] if compared else []
    if not has_outcomes:
        return components, notes
    who, outcomes, covariates = (
        one.loc[shares.index] for one in (study.table, study.outcomes, study.covariates)
    )
    # Shares sum to 1, so no model could hold them all.
    found = relate_measures(measures, outcomes, who, covariates, together=[])
    firsts, families = ~who["person"].duplicated(), compared.families if compared else 1
    related = Related(found, labels, outcomes[firsts], not firsts.all(), families, _NOUN)
    component = related.component("associations", 0, 0)
    component = replace(component, tables={"associations": component.tables["associations"]})
    return [*components, component], [note for note in notes if note.code != "unused_covariates"]


def _distinct(tree: pd.DataFrame) -> pd.DataFrame:
    """Of two broad themes one tells all, and an only fine theme is its broad one."""
    broad = tree.index[tree["parent"].isna()]
    has_siblings = tree["parent"].notna() & tree["parent"].duplicated(keep=False)
    return tree[tree.index.isin(broad if len(broad) > 2 else broad[:-1]) | has_siblings]


def _label(theme: Any) -> str:
    name = shortened(", ".join(theme.name.split(", ")[:2]), 60)
    doubt = {
        "unstable": "; unstable",
        "borderline": "; possibly unstable",
        "": "; merged, of unknown stability",
    }
    return f"the percentage of words on {theme.theme} ({name}{doubt.get(theme.verdict, '')})"
