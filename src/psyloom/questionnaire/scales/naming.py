"""Name each factor after its declared subscale, or after its wording."""

import numpy as np
import pandas as pd

from psyloom.language import WordNetwork
from psyloom.questionnaire.presentation import SUGGESTED, UNCHECKED
from psyloom.questionnaire.renaming import Renaming, names_table
from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.concepts import ScoredWording, name_scores, side_of

_TOP_WORDS = 3
_MOSTLY = 0.7  # of a factor's items
_NEARLY_BALANCED = 0.4  # of the items at the low end


def name_factors(
    membership: pd.Series,
    subscales: pd.Series,
    words: Words | None,
    given: pd.Series | None = None,
    *,
    raises: pd.Series | None = None,
    is_keyed: pd.Series | None = None,
) -> pd.DataFrame:
    """By factor: name, suggested_name and top_words. All describe the high end.

    `raises` says for each item whether agreeing raises its factor's score, if that is known, and `is_keyed`
    whether the user said so. A factor takes the name that the user has `given` it, or else that of the
    declared subscale that it mostly is, with a detail if another factor is that too, or a mark if it could
    otherwise pass for the whole subscale.
    """
    factors = pd.Index(sorted(membership.dropna().unique()), name="factor")
    table = pd.DataFrame(None, factors, ["name", "suggested_name", "top_words"], dtype="str")
    raises = pd.Series(True, membership.index) if raises is None else raises
    undirected, raises = membership[raises.isna()], raises.fillna(True).astype(bool)
    members = {factor: raises[(membership == factor).fillna(False)] for factor in factors}
    if words:
        low_only = [factor for factor, own in members.items() if not own.any()]
        top_words = _distinctive_words(words.network, membership.where(raises | membership.isin(low_only)))
        table["top_words"] = top_words.astype("str")
        table.loc[low_only, "top_words"] = "low on " + table.loc[low_only, "top_words"]
    if words and words.encoder:
        worded = {factor: one for factor, own in members.items() if (one := _wording(own, words))}
        table["suggested_name"] = name_scores(list(worded.values()), words.encoder).set_axis(list(worded))
        table.loc[factors.isin(undirected), "suggested_name"] = None
    table["name"] = table["suggested_name"] + SUGGESTED
    mostly = main_subscales(membership, subscales)
    for factor, subscale in mostly.items():
        own, name = members[factor], subscale
        details = table.loc[factor, ["name", "top_words"]].dropna()
        details = details[details.str.removesuffix(SUGGESTED).str.casefold() != subscale.casefold()]
        if is_keyed is not None and not is_keyed[own.index].any() and _is_doubtful(subscale, own, words):
            name += UNCHECKED
        elif (mostly == subscale).sum() > 1 and not details.empty:
            name += f": {details.iloc[0]}"
        elif (is_its := subscales[own.index] == subscale).mean() < _MOSTLY:
            name += " (mixed)"
        elif 2 * is_its.sum() <= (subscales == subscale).sum():
            name += " (part)"
        table.at[factor, "name"] = name
    if given is not None:
        table["name"] = given.reindex(factors).fillna(table["name"])
    return table


def main_subscales(membership: pd.Series, subscales: pd.Series) -> pd.Series:
    """By factor, the declared subscale that most of its items are from, if there is one."""
    shares = subscales.groupby(membership).value_counts(normalize=True, dropna=False)
    return shares[shares > 0.5].reset_index(level=1).iloc[:, 0].dropna().astype("str")


def side_of_name(name: str, raises: pd.Series, words: Words | None) -> int:
    """1 if the wording puts what `name` stands for at the high end, -1 if at the low end, or else 0."""
    wording = _wording(raises, words) if words else None
    return side_of(name, wording, words.encoder) if wording and words and words.encoder else 0


def _is_doubtful(name: str, raises: pd.Series, words: Words | None) -> bool:
    """Most items usually point the way of their scale's name, which says little if nearly half do not."""
    side = side_of_name(name, raises, words)
    return side < 0 or (side == 0 and (~raises).mean() >= _NEARLY_BALANCED)


def _wording(raises: pd.Series, words: Words) -> ScoredWording | None:
    if words.vectors is None or (items := raises.index.intersection(words.vectors.index)).empty:
        return None
    mentions = words.network.mentions
    valence = mentions["word"].map(words.network.words["valence"]).groupby(mentions["item"]).sum()
    vectors = words.vectors.loc[items].to_numpy()
    return ScoredWording(vectors, valence.reindex(items).to_numpy(float), np.where(raises[items], 1.0, -1.0))


def names_to_edit(
    unmerged: pd.Series, scales: pd.DataFrame, words: Words | None, renaming: Renaming
) -> pd.DataFrame:
    """The table names.csv, of the factors and then the communities."""
    parts = [names_table("factor", unmerged, scales["name"], renaming)]
    if words:
        parts.append(names_table("community", words.louvain.membership, words.communities["name"], renaming))
    return pd.concat(parts, ignore_index=True)


def _distinctive_words(network: WordNetwork, membership: pd.Series) -> pd.Series:
    """For each factor, the words that most of its items use and few others do."""
    words = network.words[network.words["word_class"] != "PRON"].drop(
        list(network.language.light_words), errors="ignore"
    )
    uses = network.mentions[network.mentions["word"].isin(words.index)]
    counts = uses.assign(factor=uses["item"].map(membership)).dropna()
    if counts.empty:
        return pd.Series(dtype="str")
    counts = counts.groupby(["factor", "word"]).size().rename("count").reset_index()
    counts["distinctive"] = counts["count"] ** 3 / counts["word"].map(words["n_items"]) ** 2
    counts["strength"] = counts["word"].map(words["valence"]).abs()
    ranked = counts.sort_values(["distinctive", "strength"], ascending=False, kind="stable")
    return ranked.groupby("factor")["word"].agg(lambda chosen: ", ".join(chosen[:_TOP_WORDS]))
