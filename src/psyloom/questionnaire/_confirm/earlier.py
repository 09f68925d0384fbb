"""The factors of an earlier analysis, and whether they came from the people who are now to confirm them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.doors import command, option
from psyloom.errors import DataError
from psyloom.notes import Note
from psyloom.prose import listed, percent
from psyloom.questionnaire.confirmatory.models import Specification, of_scales
from psyloom.questionnaire.confirmatory.scoring import Scorer
from psyloom.questionnaire.holdout.analysis import EXPLORED
from psyloom.questionnaire.scales.records import score_scale
from psyloom.readers import Survey
from psyloom.report.saved import SavedResult, load

_CLEAR_Z, _LEAST_SHARE = 3.5, 0.03
_RARE = 0.2  # coincidences, for a person to be known by their scores alone


@dataclass(frozen=True)
class Earlier:
    name: str
    items: pd.DataFrame  # by its column in the file: item, factor, factor_name, reversed, text
    saved: SavedResult

    @property
    def is_estimated(self) -> bool:
        solutions = self.saved.tables.get("solutions")
        return solutions is None or "Declared subscales" not in set(
            solutions.loc[solutions["used"], "solution"]
        )


def read_earlier(path: Path) -> Earlier:
    saved = load(path)
    name = path.parent.name if path.is_file() and path.suffix != ".zip" else path.resolve().name
    if saved.command != "questionnaire" or "factors" not in saved.tables:
        advice = (
            "Give its file models/declared.lav."
            if saved.command == "confirm"
            else "Give those of an analysis of a questionnaire, with their folder “tables”."
        )
        raise DataError(
            f"{name} holds results of {command(str(saved.command))}, and no factors to confirm. {advice}"
        )
    items = saved.tables["factors"].dropna(subset="factor").astype({"factor": int})
    if items.empty:
        raise DataError(f"The analysis in {name} found no factors, so there is no model to confirm.")
    columns = items["column"] if "column" in items and items["column"].is_unique else items["item"]
    return Earlier(
        name, items.assign(reversed=items["reversed"].eq(True)).set_index(columns.rename(None)), saved
    )


def shared_people(earlier: Earlier, survey: Survey, names: pd.Series) -> tuple[float, np.ndarray]:
    """The share of these people that the earlier analysis explored, and which rows seem to be theirs.

    `names` has the present name of each earlier item. A person is known by their scores, so a file may have
    been saved again, sorted or cut since. Scores also coincide by chance, which is allowed for.
    """
    nobody = np.zeros(len(survey.every_row), dtype=bool)
    if (before := earlier.saved.tables.get("scores")) is None:
        return np.nan, nobody
    reverse, now = names[earlier.items["reversed"]].tolist(), {}
    for number, own in names.groupby(earlier.items["factor"]):
        now[f"factor_{number}"] = score_scale(survey, "", "", own, reverse).scores
    if (halves := earlier.saved.tables.get("halves")) is not None:
        before = before[(halves["half"] == EXPLORED).to_numpy()]
    old, new = (
        pd.util.hash_pandas_object(table[list(now)].astype(float).round(6).fillna(-1e9), index=False)
        for table in (before, pd.DataFrame(now))
    )
    if np.array_equal(np.sort(old), np.sort(new)):
        return 1.0, ~nobody
    ids = before["id"].astype("str"), survey.study.table["id"].astype("str")
    is_known = pd.MultiIndex.from_arrays([ids[1], new]).isin(pd.MultiIndex.from_arrays([ids[0], old]))
    likely = new.map(old.value_counts(normalize=True)).fillna(0) * ids[1].map(ids[0].value_counts()).fillna(0)
    by_id = _beyond_chance(is_known.mean(), min(likely.mean(), 1.0), len(new))
    by_scores = _beyond_chance(
        new.isin(old).mean(), old.duplicated(keep=False).mean(), min(len(new), len(old))
    )
    if not by_id:
        is_known = (
            new.isin(old).to_numpy() if by_scores and old.duplicated(keep=False).mean() < _RARE else nobody
        )
    return max(by_id, by_scores), is_known


def _beyond_chance(found: float, chance: float, people: int) -> float:
    error = np.sqrt((2 * chance * (1 - chance) + 1 / people) / people)
    share = (found - chance) / (1 - chance) if found - chance > _CLEAR_Z * error else 0.0
    return float(share) if share >= _LEAST_SHARE else 0.0


def no_confirmation(earlier: Earlier, share: float) -> Note:
    whose = "these same people" if share > 0.95 else f"about {percent(share)} of these people"
    text = (
        f"This is no confirmation: the model in {earlier.name} was found in {whose}, so it fits them better "
        "than it would fit others. Test it on new people"
    )
    if "halves" in earlier.saved.tables:
        text += ", or read that run's test on its held-out half."
    else:
        text += (
            f", or run {command('questionnaire')} with {option('holdout', True)}, which explores on one half "
            "and confirms on the other."
        )
    return Note("no_confirmation", text, "warning")


def earlier_model(earlier: Earlier, names: pd.Series, scorer: Scorer) -> Specification:
    """With the keys and the names that its factors had, and what their high ends meant."""
    scoring, named, ends = scorer.scoring, [], dict[str, str]()
    before = earlier.saved.tables.get("scales", pd.DataFrame()).reindex(columns=["factor", "high_means"])
    meanings = before.dropna().set_index("factor")["high_means"]
    for number, own in earlier.items.set_axis(names).groupby("factor"):
        name = own["factor_name"].iloc[0] if "factor_name" in own else None
        label, reverse = f"F{number}" if pd.isna(name) else f"F{number} {name}", own.index[own["reversed"]]
        differs = (scoring.survey.items.loc[own.index, "reverse"] != own["reversed"]).fillna(False)
        if differs.all():  # the same model, with its other end as the high one
            reverse, meanings = own.index[~own["reversed"]], meanings.drop(number, errors="ignore")
            text = (
                f"The items that you marked as reversed make {label} run the other way than in "
                f"{earlier.name}. Your marks were used, so check that its name fits."
            )
            scorer.notes.append(Note("factor_turned", text, "warning"))
        elif differs.any():
            text = (
                f"For {listed(own.index[differs])}, your marks of reversed items differ from those of "
                f"{earlier.name}. That run's were used, since they belong to its model."
            )
            scorer.notes.append(Note("keys_of_earlier_run", text, "warning"))
        scale = score_scale(
            scoring.survey,
            f"factor_{number}",
            label,
            own.index,
            reverse,
            min_answered=scoring.options.min_answered,
        )
        named.append((f"F{number}", scale))
        if number in meanings:
            scorer.meanings[scale.key] = meanings[number]
            ends |= {f"F{number}": meanings[number]} if pd.isna(name) else {}
    return replace(of_scales(named, scoring.pearson), unnamed_ends=ends)
