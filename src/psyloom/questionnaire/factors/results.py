"""The structure and the keys, as a manuscript reports them. Every doubt of the findings is here too."""

import pandas as pd

from psyloom.prose import counted, in_series, listed, percent, spanned
from psyloom.psychometrics import EGA
from psyloom.questionnaire.domains.analysis import Domains
from psyloom.questionnaire.domains.report import TOTAL
from psyloom.questionnaire.factors.findings import domains_lead, doubt_of_count
from psyloom.questionnaire.presentation import labels
from psyloom.questionnaire.scales.scoring import Factors
from psyloom.questionnaire.scales.solutions import Solution
from psyloom.questionnaire.structure.findings import about_doubt, suggested
from psyloom.questionnaire.structure.verdict import Structure

_MOST_NAMED, _MOST_QUOTED = 10, 5


def structure_results(
    factors: Factors, chosen: Solution, fit: EGA, structure: Structure, domains: Domains
) -> str:
    scales, is_supported = factors.scales, chosen is structure.supported
    sentences = [
        about_doubt(structure, len(factors.items)),
        f"Parallel analysis suggested {suggested(structure)}, and EGA gave "
        f"{counted(fit.n_factors, 'factor')}.",
    ]
    if structure.verdict == "one":
        share = percent(structure.parallel.eigenvalues.at[0, "observed"] / len(fit.factors))
        sentences.append(
            f"The evidence supported one factor, and the first component held {share} of the variance."
        )
    if structure.is_borderline:
        sentences.append("The verdict on the structure was within Monte Carlo error of its threshold.")
    if len(scales):
        kind = counted(len(scales), "factor" if chosen.is_estimated else "declared subscale")
        sentences.append(f"The items were scored as {kind}{_named('F', scales)}.")
        if len(alone := factors.items.index[factors.membership.isna()]):
            sentences.append(f"No factor held {listed(alone, last='or')}.")
    if is_supported and structure.verdict in ("one", "several"):
        sentences.append(doubt_of_count(structure, fit, domains_lead(domains))[0])
    elif structure.verdict == "several" and chosen.key == "ega":
        sentences.append("These factors did not hold up, and may not replicate.")
    if len(broad := domains.scales.drop(TOTAL, errors="ignore")):
        kind = counted(len(broad), "declared domain" if domains.are_declared else "broad domain")
        sentences.append(
            f"Above them, scores were computed for {kind}{_named('D', broad.set_index('domain'))}."
        )
    if TOTAL in domains.scales.index:
        common = percent(domains.scales.at[TOTAL, "common"])
        sentences.append(
            f"{'A' if len(scales) else 'Only a'} total was scored ({common} of its variance was common to "
            "its parts)."
        )
    elif scales.empty and broad.empty:
        sentences.append("No scale was scored.")
    return " ".join(filter(None, sentences))


def _named(prefix: str, scales: pd.DataFrame) -> str:
    if len(scales) > _MOST_NAMED:
        return f" of {spanned(scales['n_items'], str, '')} items"
    names = labels(prefix, scales, 60).items()
    return ": " + in_series(
        f"{label}, with {counted(scales.at[one, 'n_items'], 'item')}" for one, label in names
    )


def keying_results(factors: Factors, domains: Domains) -> str:
    """Which way a score points decides the sign of all that follows."""
    scales = factors.scales.rename(index="F{}".format)
    if scales.empty and TOTAL in domains.scales.index:
        scales = domains.scales.loc[[TOTAL]].rename(index={TOTAL: "the total"})
    if scales.empty:
        return ""
    reverse = [item for own in scales["reversed"] for item in own]
    broader = {
        "the total" if key == TOTAL else f"D{scale['domain']}": scale["reversed"]
        for key, scale in domains.scales.iterrows()
        if set(scale["reversed"]) != set(reverse).intersection(domains.items[key])
    }
    text = "No item was reverse-keyed."
    if reverse:
        text = (
            f"The reverse-keyed {'items were' if len(reverse) > 1 else 'item was'} "
            f"{listed(reverse, most=30)}."
        )
    if broader:
        each = (f"in {name}, {listed(own, most=30) or 'none'}" for name, own in broader.items())
        text = (
            f"Within the factors, {text[0].lower()}{text[1:]} The items that were reversed in broader "
            f"scores were, {in_series(each)}."
        )
    if any(note.code == "keys_turned" for note in factors.notes):
        text += (
            " Where a subscale's items ran against the factor that they joined, their declared keys were "
            "turned round."
        )
    if any(note.code == "keys_disputed" for note in factors.notes):
        text += " Some items correlated negatively with the rest of their factor under the declared keys."
    if 0 < len(high := scales["high_means"].dropna()) <= _MOST_QUOTED:
        text += f" A high score meant, {in_series(f'for {name}, {means}' for name, means in high.items())}."
    return text
