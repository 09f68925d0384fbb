"""How the form was chosen and tested, for a manuscript."""

from collections.abc import Sequence

import pandas as pd

from psyloom.prose import coefficient, listed
from psyloom.questionnaire._shorten.criterion import MISFIT_WEIGHT, OVERLAP_COST
from psyloom.questionnaire._shorten.halves import Halves
from psyloom.questionnaire._shorten.lengths import ENOUGH_FOR_A_FACTOR, Wishes
from psyloom.questionnaire._shorten.loadings import CAUTIOUS, OVERLAP_IF_ALIKE, SHARP
from psyloom.questionnaire._shorten.meaning import Meaning
from psyloom.questionnaire._shorten.subscales import Subscales
from psyloom.report.references import Citations


def of_design(halves: Halves, subscales: Subscales, wishes: Wishes, cite: Citations) -> str:
    text = (
        "The respondents were split at random. The items were chosen in one half "
        f"(n = {len(halves.choosing.responses):,}), and the short form was tested in the other "
        f"(n = {len(halves.held.responses):,})."
    )
    if structure := subscales.structure:
        found = structure.supported.methods if len(subscales.full) > 1 else "the items' one common dimension"
        text += (
            " No subscales were declared, so the structure was judged in the choosing half, by parallel "
            f"analysis ({cite('horn1965')}) and exploratory graph analysis (EGA; {cite('golino2017')}). The "
            f"form was built on {found}."
        )
    for items, where in ((wishes.include, "into"), (wishes.exclude, "out of")):
        if named := [item for item in halves.choosing.items.index if item in items]:
            text += f" We forced {listed(named, most=40)} {where} the form."
    if len(subscales.full) > 1:
        text += (
            " The subscales shared the items as nearly as possible in proportion to their sizes, with "
            f"{ENOUGH_FOR_A_FACTOR} or more each where that could be done."
        )
    if subscales.reverse:
        text += " Each scale kept its share of reverse-keyed items as nearly as possible."
        if halves.choosing.items.loc[subscales.reverse, "reverse"].isna().any():
            text += " Keys that were not declared were found from the correlations in the choosing half."
    return text


def of_criterion(
    meaning: Meaning, outcomes: Sequence[str], is_adjusted: bool, is_exhaustive: bool, cite: Citations
) -> str:
    merits = ["precision", *["breadth of meaning"] * bool(meaning.encoder)]
    if outcomes:
        adjusted = ", adjusted for the covariates" * is_adjusted
        merits.append(
            f"{'average ' * (len(outcomes) > 1)}absolute correlation with {listed(outcomes)}{adjusted}"
        )
    text = (
        f"A form was scored by {'the sum of ' * (len(merits) > 1)}its {listed(merits)}, averaged over its "
        f"scales, less {MISFIT_WEIGHT} times its misfit. Precision was the mean of standardised alpha and of "
        "the share of the sum's variance that the full scale's common factor explains, with loadings from a "
        "fit that gave little weight to pairs of items with large positive residuals."
    )
    alike = ""
    if encoder := meaning.encoder:
        text += (
            " Breadth was the mean, over all of a scale's items, of the cosine with the nearest kept item, "
            f"in the sentence encoder {encoder.card.title} ({cite(encoder.card.citation)})."
        )
        alike = (
            f", or {coefficient(OVERLAP_IF_ALIKE)} where the wordings had a cosine of at least "
            f"{coefficient(encoder.thresholds.alike)}"
        )
    text += (
        " Misfit was the mean squared residual correlation of the kept items under the full form's model, "
        "allowing for sampling error and for the short model's degrees of freedom. To keep paraphrases out, "
        f"a scale lost {coefficient(OVERLAP_COST)} for each kept pair with a significant residual "
        f"correlation of at least {coefficient(CAUTIOUS.overlap)} ({coefficient(SHARP.overlap)} if the "
        f"factor fitted all the other pairs){alike}."
    )
    if is_exhaustive:
        return (
            f"{text} Every allowed set of a scale's items was tried, one scale at a time, until none changed."
        )
    return f"{text} Items were exchanged, one scale at a time, until no exchange improved the score."


def of_testing(quality: pd.DataFrame, cite: Citations) -> str:
    text = (
        "In the held-out half, Cronbach's alpha and McDonald's omega (from one maximum-likelihood factor of "
        "the Pearson correlations) were computed for both forms, with 95% intervals that do not assume "
        "normal answers."
    )
    if (quality["n_items"] == 2).any():
        text += f" For two items, the Spearman–Brown coefficient stood in for omega ({cite('eisinga2013')})."
    return (
        f"{text} The short scores came from the same answers as the full ones, which inflates their "
        f"correlation ({cite('smith2000')}). So it was also given with Levy's correction, which subtracts "
        "the short sum's error variance, as alpha estimates it, from the covariance of the two sums."
    )
