"""Questionnaires with planted paraphrases, keying factors and misfiled items. The wording is invented."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from claims.questionnaire import Data, analyse, answers, claim, floor, structure
from claims.trial import Trial

# In each subscale the last three items are reverse-keyed.
WORDING = {
    "Thrift": [
        "I put some money aside every month.",
        "I compare prices before I buy anything.",
        "I keep track of my spending.",
        "I stick to a weekly budget.",
        "I buy things on impulse.",
        "My wages are gone long before payday.",
        "I run up debts on my credit card.",
    ],
    "Exercise": [
        "I go running several times a week.",
        "Sport is an important part of my life.",
        "I take the stairs instead of the lift.",
        "I feel good after a hard workout.",
        "I spend most weekends on the sofa.",
        "I find excuses to skip the gym.",
        "Physical effort puts me off.",
    ],
    "Cooking": [
        "I enjoy trying new recipes.",
        "I prepare my dinner from fresh ingredients.",
        "I bake my own bread.",
        "Friends praise the dishes that I serve.",
        "I live on ready meals.",
        "Time in the kitchen feels wasted to me.",
        "I order a takeaway when I am hungry.",
    ],
}
# The place of an item, the place of the one that is reworded to repeat it, and its new wording.
PARAPHRASES = [
    (0, 3, "Each month I save a part of my money."),
    (7, 9, "I go for a run a few times each week."),
]


def questionnaire(
    rng: np.random.Generator,
    *,
    subscales: int = 3,
    paraphrases: int = 0,
    keying: float = 0.0,
    is_misfiled: bool = False,
    is_dealt: bool = False,
    people: int = 500,
    **scale: Any,
) -> Data:
    """Paraphrases' errors correlate .3, and `keying` is a further factor's loading on the reversed items."""
    names = list(WORDING)[:subscales]
    items = pd.DataFrame(
        [(name, text) for name in names for text in WORDING[name]], columns=["subscale", "text"]
    )
    is_reversed, correlations = items.index % 7 >= 4, structure([7] * subscales, rng, between=0.4)
    correlations += keying**2 * np.outer(is_reversed, is_reversed) * (1 - np.eye(len(items)))
    for first, second, text in PARAPHRASES[:paraphrases]:
        shared = 0.3 * (1 - correlations[first, second])  # as if the two loaded alike
        correlations[first, second] = correlations[second, first] = correlations[first, second] + shared
        items.loc[second, "text"] = text
    responses = answers(correlations, people, rng, **scale)
    responses.loc[:, is_reversed] = responses.max().max() + 1 - responses.loc[:, is_reversed]
    if is_misfiled:
        items.loc[1, "subscale"] = names[1]
    if is_dealt:
        items["text"] = rng.permutation(items["text"])
    return {"responses": responses, "items": items.assign(item=responses.columns)}


def finds_pairs(count: int) -> Callable[[Any], bool]:
    planted = {frozenset((f"Q{first + 1}", f"Q{second + 1}")) for first, second, _ in PARAPHRASES[:count]}
    return lambda result: (
        planted <= set(map(frozenset, result.residuals.paraphrases[["item_a", "item_b"]].to_numpy()))
    )


def misfiled(result: Any) -> list[str]:
    verdicts = result.tables["item_verdicts"]
    return list(verdicts.loc[verdicts["answers_point_to"].notna(), "item"])


def is_confounded(result: Any) -> bool:
    return bool(result.tables["factor_content"]["confounded_with"].count())


def has_flags(result: Any) -> bool:
    return bool((result.tables["item_verdicts"]["verdict"] != "keep").any())


MEANING = {"a factor has a meaning": claim("shared_meaning", "meaning_set_apart")}
RESIDUALS = {"wording explains residuals": claim("paraphrases", "wording_residuals")}
CONFOUNDED = {"a confound": is_confounded}
MISFILED = {"a misfiled item": lambda result: bool(misfiled(result))}
CLEAN = RESIDUALS | CONFOUNDED | MISFILED | {"any item is flagged": has_flags}
KEYING = {"the keying factor": claim("confounded_with_keying")}


def trial(name: str, false: Data, true: Data, samples: int = 50, **planted: Any) -> Trial:
    return Trial(name, analyse, partial(questionnaire, **planted), false, true, samples)


# Seven items make 21 pairs, so one pair alone can hardly give a p below .05.
AT_THE_LIMIT = trial(
    "One paraphrase in a scale of seven items, n = 500",
    CONFOUNDED,
    {"the pair": finds_pairs(1)},
    subscales=1,
    paraphrases=1,
)
TRIALS = [
    trial("Three sound subscales, n = 500", CLEAN, MEANING, 100),
    trial(
        "Three sound subscales, 60% floor, n = 200",
        RESIDUALS | CONFOUNDED | MISFILED,
        {},
        people=200,
        shares=floor(0.6),
    ),
    trial("One sound scale of seven items, n = 500", CLEAN, {}, subscales=1),
    trial("Two paraphrases, n = 500", CONFOUNDED | MISFILED, {"both pairs": finds_pairs(2)}, paraphrases=2),
    trial("One paraphrase, n = 500", CONFOUNDED | MISFILED, {"the pair": finds_pairs(1)}, paraphrases=1),
    AT_THE_LIMIT,
    trial("A keying factor in three subscales, n = 500", RESIDUALS | MISFILED, KEYING, keying=0.4),
    trial("A keying factor in a scale of seven items, n = 500", RESIDUALS, KEYING, subscales=1, keying=0.4),
    trial(
        "An item under the wrong subscale, n = 500",
        RESIDUALS | CONFOUNDED,
        {"that item alone": lambda result: misfiled(result) == ["Q2"]},
        is_misfiled=True,
    ),
    trial(
        "Two dependent pairs, with the wording dealt at random",
        MEANING | RESIDUALS | CONFOUNDED,
        {},
        100,
        paraphrases=2,
        is_dealt=True,
    ),
]
