"""A grouping of items as scales: their keys, their reliability, and each person's scores."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psyloom.doors import is_in_page, option
from psyloom.notes import Note
from psyloom.prose import listed, shortened
from psyloom.psychometrics import keyed_loadings, reliability
from psyloom.psychometrics.factor.reliability import item_rest
from psyloom.questionnaire.options import SurveyOptions
from psyloom.questionnaire.scales.naming import main_subscales, name_factors, side_of_name
from psyloom.questionnaire.scales.records import score_scale
from psyloom.questionnaire.scales.solutions import Solutions
from psyloom.questionnaire.words.communities import Words
from psyloom.readers import Survey
from psyloom.readers.study.study import leading_columns

_AT_AN_END = 3
_WORDS_AT_AN_END, _LONGEST_ANSWER = 12, 50
# An item must oppose the rest of its factor by this many standard errors. Flipping every item that
# happens to be negative would raise the alpha of pure noise.
_CLEAR_Z = 2.0


@dataclass(frozen=True)
class Factors:
    items: pd.DataFrame = field(repr=False)  # by item: factor, domain, stability, reversed, subscale, text
    scales: pd.DataFrame = field(repr=False)  # by factor: name, alpha, omega, high_end and more
    purity: float  # against the declared subscales; NaN without them
    solutions: Solutions = field(repr=False)
    spearman: pd.DataFrame = field(repr=False)
    notes: tuple[Note, ...]

    @property
    def membership(self) -> pd.Series:
        return self.items["factor"]

    @property
    def reverse(self) -> list[str]:
        return list(self.items.index[self.items["reversed"].fillna(False)])


def scale_scores(
    survey: Survey,
    factors: pd.Series,
    reverse: Collection[str] = (),
    *,
    min_answered: float = SurveyOptions.min_answered,
) -> pd.DataFrame:
    """For every row, the mean answer, with the items in `reverse` flipped.

    Parameters
    ----------
    survey
        The responses, from `read_survey`.
    factors
        Each item's factor, by item. An item with none is left out.
    reverse
        The reverse-keyed items.
    min_answered
        The share of a factor's items that must be answered for a score.

    Examples
    --------
    >>> from psyloom.questionnaire import scale_scores, simulate
    >>> from psyloom.readers import read_survey
    >>> survey = read_survey(*simulate(100))
    >>> list(scale_scores(survey, survey.items["subscale"], reverse=["S3", "W5"]))
    ['id', 'row', 'factor_Company', 'factor_Drive', 'factor_Sleep', 'factor_Worry']
    """
    scores = _means(survey, factors, reverse, min_answered)
    return leading_columns(survey.study.table).join(scores.add_prefix("factor_"))


class Scales(NamedTuple):
    keys: pd.Series  # by item: whether it is reversed
    table: pd.DataFrame  # by factor
    scores: pd.DataFrame  # a column for each factor, by its number
    notes: list[Note]


@dataclass(frozen=True)
class Scoring:
    """What it takes to make scales of any grouping of the items."""

    survey: Survey
    pearson: pd.DataFrame
    words: Words | None
    options: SurveyOptions

    def scales(
        self,
        membership: pd.Series,
        declared: pd.Series,
        label: Callable[[int], str],
        *,
        orientation: pd.Series | None = None,
        given_names: pd.Series | None = None,
    ) -> Scales:
        """`declared` has the names that the item table gives this level, and `label` says "F1" for 1."""
        items, keys = (
            self.survey.items.fillna({"descending": False}).astype({"descending": bool}),
            pd.Series(pd.NA, index=membership.index, dtype="boolean"),
        )
        names, rows, notes, disputed, mixed, guessed = (
            main_subscales(membership, declared),
            [],
            [],
            [],
            [],
            [],
        )
        for factor, members in membership.groupby(membership).groups.items():
            own = items.loc[members]
            is_reversed, loadings, turned, doubts = self._keys(own, orientation, names.get(factor))
            keys[members] = is_reversed
            disputed += doubts
            if turned:
                text = (
                    f"In {label(factor)}, the items of {listed(turned)} run against the rest, so their "
                    "declared keys were all turned round for its reliability and scores."
                )
                notes.append(Note("keys_turned", text, "warning"))
            if (
                orientation is not None
                and (np.sign(loadings) * np.where(orientation[members], -1, 1)).sum() < 0
            ):
                text = (
                    f"{label(factor)}'s scores follow the declared keys, and so run opposite to its EFA "
                    "loadings and factor correlations, which are signed to a positive sum."
                )
                notes.append(Note("scores_oppose_loadings", text, "warning"))
            raises = is_reversed == own["descending"]
            if not raises.all() and own["reverse"].isna().all():
                guessed.append(label(factor))
            if len(own[["lowest", "highest"]].drop_duplicates()) > 1:
                mixed.append(label(factor))
            reverse, answers = tuple(members[is_reversed]), self.survey.responses[members]
            alpha, omega = reliability(answers, reverse=reverse) if len(members) > 1 else (np.nan, np.nan)
            high, low = (tuple(loadings[side].abs().nlargest(_AT_AN_END).index) for side in (raises, ~raises))
            rows.append(
                (
                    factor,
                    len(members),
                    alpha,
                    omega,
                    high,
                    items.at[high[0], "text"] if high else None,
                    low,
                    reverse,
                )
            )
        columns = [
            "factor",
            "n_items",
            "alpha",
            "omega",
            "high_end",
            "high_end_text",
            "low_end",
            "reversed",
        ]
        table = pd.DataFrame(rows, columns=columns).set_index("factor")
        scores = _means(self.survey, membership, keys.index[keys.fillna(False)], self.options.min_answered)
        table["n_unscored"] = scores.isna().sum()
        table["high_means"] = [self._high_means(scale, keys) for scale in table.itertuples()]
        known = {"raises": keys == self.survey.items["descending"], "is_keyed": items["reverse"].notna()}
        table = name_factors(membership, declared, self.words, given_names, **known).join(table)
        return Scales(keys, table, scores, notes + _doubts(guessed, disputed, mixed))

    def _high_means(self, scale: Any, keys: pd.Series) -> str | None:
        """What those with a high score answer to its most telling item. A label says it best."""
        items = self.survey.items
        for end, verb in ((scale.high_end, "endorsing"), (scale.low_end, "rejecting")):
            if end and pd.notna(text := items.at[end[0], "text"]):
                answer = items.at[end[0], "lowest_label" if keys[end[0]] else "highest_label"]
                how = verb if pd.isna(answer) else f"answering “{shortened(answer, _LONGEST_ANSWER)}” to"
                return f"{how} “{_abridged(text).rstrip('.')}”"
        return None

    def _keys(self, own: pd.DataFrame, orientation: pd.Series | None, name: str | None) -> "_Keys":
        """Without declared keys the high end is where most items are agreed with, or where its name is."""
        correlations, n = self.pearson.loc[own.index, own.index], self.survey.responses[own.index].count()
        found = _find_keys(correlations, n, own, own["descending"] if orientation is None else orientation)
        raises = found.reversed == own["descending"]
        is_free = name and orientation is None and own["reverse"].isna().all() and not raises.all()
        if name and is_free and side_of_name(name, raises, self.words) < 0:
            return found._replace(reversed=~found.reversed, loadings=-found.loadings)
        return found


def _abridged(text: str) -> str:
    """A grid's items share their opening, so the end must stay."""
    words = text.split()
    return (
        text
        if len(words) <= 2 * _WORDS_AT_AN_END
        else " ".join([*words[:_WORDS_AT_AN_END], "…", *words[-_WORDS_AT_AN_END:]])
    )


def _means(survey: Survey, factors: pd.Series, reverse: Collection[str], min_answered: float) -> pd.DataFrame:
    scores, assigned = pd.DataFrame(index=survey.study.table.index), factors.dropna()
    for factor, members in assigned.groupby(assigned):
        scores[factor] = score_scale(survey, "", "", members.index, reverse, min_answered=min_answered).scores
    return scores


def _doubts(guessed: list[str], disputed: list[str], mixed: list[str]) -> list[Note]:
    notes = []
    if guessed:
        text = (
            f"The reverse keys of {listed(guessed)} were found from the data, which cannot say which end is "
            "the high one. The table “What a high score means” shows the end that was taken. To set "
            f"another, mark the reversed items in {'the form' if is_in_page() else option('items')}."
        )
        notes.append(Note("keys_from_data", text))
    if disputed:
        text = (
            f"The declared key of {listed(disputed)} disagrees with the data: as declared, each correlates "
            "negatively with the rest of its factor. The declared keys were used for reliability and scores. "
            "Check that every reversed item is marked so. If the file already holds reversed answers, mark "
            "none."
        )
        notes.append(Note("keys_disputed", text, "warning"))
    if mixed:
        text = "the items are on different response scales, so mean scores weigh them unequally."
        notes.append(Note("mixed_scales", f"{listed(mixed)}: {text}", "warning"))
    return notes


class _Keys(NamedTuple):
    reversed: pd.Series  # by item
    loadings: pd.Series
    turned: list[str]  # subscales that run against the factor as a whole
    disputed: list[str]  # items whose declared key the data contradict


def _find_keys(
    correlations: pd.DataFrame, n: pd.Series, items: pd.DataFrame, orientation: pd.Series
) -> _Keys:
    """`items` has the factor's declared reverse and subscale. `orientation` stands in for absent keys.

    Declared keys hold within their subscale. A factor may join subscales that point opposite ways, such as
    anxiety and calm, so a whole subscale may be turned round.
    """
    declared, subscales = items["reverse"], items["subscale"].fillna("")
    loadings = keyed_loadings(correlations, declared if declared.notna().any() else orientation)
    is_clear = item_rest(correlations, np.sign(loadings).to_numpy()) * np.sqrt(n) > _CLEAR_Z
    found = (loadings < 0).where(is_clear, items["descending"])

    disagrees = (declared != (loadings < 0))[is_clear].dropna().astype(bool)
    shares = disagrees.groupby(subscales).mean()
    turned = [name for name in shares.index[shares > 0.5] if name and subscales.nunique() > 1]
    keys = (declared ^ subscales.isin(turned)).fillna(found).astype(bool)
    return _Keys(keys, loadings, turned, list(items.index[(keys != (loadings < 0)) & is_clear]))
