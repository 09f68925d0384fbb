"""The scales to shorten and their keys: as declared, or as the choosing half shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from psyloom.doors import option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import listed
from psyloom.psychometrics import parallel_analysis
from psyloom.questionnaire._shorten.options import FEWEST_KEPT, Options
from psyloom.questionnaire.confirmatory.scoring import Scorer
from psyloom.questionnaire.network.analysis import bootstrap_network, ega_solution, fit_network
from psyloom.questionnaire.options import Options as Exploring
from psyloom.questionnaire.renaming import read_names
from psyloom.questionnaire.reuse import Draws
from psyloom.questionnaire.scales.records import Scale
from psyloom.questionnaire.scales.scoring import Scoring
from psyloom.questionnaire.scales.solutions import numbered_subscales
from psyloom.questionnaire.structure.verdict import Structure, judge_structure
from psyloom.readers import Survey

_WHOLE = "Scale"


@dataclass(frozen=True, eq=False)
class Subscales:
    full: Mapping[str, Scale]  # by name
    meanings: Mapping[str, str]  # what a high score means, by the key of the score
    structure: Structure | None  # None where they were declared
    n_unplaced: int  # items
    notes: Sequence[Note]

    @property
    def membership(self) -> pd.Series:
        return pd.Series({item: name for name, one in self.full.items() for item in one.items}, dtype="str")

    @property
    def reverse(self) -> list[str]:
        return [item for one in self.full.values() for item in one.reverse]

    @property
    def labels(self) -> dict[str, str]:
        """As each stands in a sentence."""
        return {name: one.label for name, one in self.full.items()}

    @property
    def headings(self) -> dict[str, str]:
        return {name: one.heading for name, one in self.full.items()}

    @property
    def why_unplaced(self) -> str:
        return (
            "in no factor that the data support" if self.structure else "in no subscale of two items or more"
        )


def find_subscales(choosing: Survey, pearson: pd.DataFrame, options: Options) -> Subscales:
    names, structure = choosing.items["subscale"], None
    renaming, numbers = read_names(options.names, choosing.items["column"]), numbered_subscales(names)
    if names.isna().all():
        structure = _structure(choosing, pearson, options)
        numbers = structure.supported.factors.dropna()
        names = numbers.map(lambda number: f"F{number}" if numbers.nunique() > 1 else _WHOLE)
    given = renaming.names("factor", numbers)
    names = numbers.map(given).astype("str").fillna(names)
    names = names[names.map(names.value_counts()) >= FEWEST_KEPT].reindex(choosing.items.index).dropna()
    if names.empty:
        raise DataError(
            "Every subscale has one item, so none can be shortened. Correct the subscales in "
            f"{option('items')}."
        )
    scorer = Scorer(Scoring(choosing, pearson, None, options))
    scorer.notes.extend(renaming.notes(pd.DataFrame({"kind": "factor", "name": given}), ["factor"]))
    if structure and names.nunique() == 1 and given.empty:
        full = {names.iloc[0]: scorer.unnamed(names.index, "factor_1", "the scale")}
    else:
        full = dict(zip(names.unique(), scorer.scales(names, "factor_{}"), strict=True))
    others = choosing.items.index.difference(names.index, sort=False)
    subscales = Subscales(full, scorer.meanings, structure, len(others), scorer.notes)
    if len(others):
        text = (
            f"{listed(others)} {'was' if len(others) == 1 else 'were'} {subscales.why_unplaced}. Such an "
            f"item counts in no score of either form, and stays only if {option('include')} names it."
        )
        scorer.notes.append(Note("items_left_out", text, "warning"))
    return subscales


def _structure(choosing: Survey, pearson: pd.DataFrame, options: Options) -> Structure:
    """As `psyloom questionnaire` judges it, with that command's defaults."""
    running = options.pick("seed", "jobs", "progress")
    exploring = Exploring(choosing, **running)
    fit, draws = fit_network(choosing.responses, exploring), Draws(exploring)
    found, parallel = (
        ega_solution(fit, bootstrap_network(fit, draws, exploring)),
        parallel_analysis(choosing, **running),
    )
    structure = judge_structure(choosing.responses, pearson, fit, found, parallel, None, draws, exploring)
    if structure.supported.factors.isna().all():
        shown = "no common factor" if structure.verdict == "none" else "no clear structure"
        raise DataError(
            f"No subscales were declared, and the {len(choosing.responses):,} people who choose the items "
            f"show {shown}, so there is no scale to shorten. If you know the subscales, give "
            f"{option('items')} a table with a subscale column. Items that make one score all get the same "
            "subscale."
        )
    return structure
