"""Keys set every direction, and a name describes the high end of its score."""

import numpy as np
import pandas as pd
import pytest
from claims.questionnaire import answers, structure
from hypothesis import given, settings
from hypothesis import strategies as st

from psyloom.questionnaire import analyse

RNG = np.random.default_rng(0)
RESPONSES = answers(structure([5, 5], RNG), 300, RNG, keyed=True).assign(arm=["a", "b"] * 150)
ITEMS = pd.DataFrame(
    {"item": RESPONSES.columns[:10], "subscale": list("aaaaabbbbb"), "reverse": np.arange(10) % 3 == 2}
)
QUICK = {"group": "arm", "bootstrap": 10, "group_permutations": 19, "keep_careless": True, "jobs": 1}
SAME = "scores comparisons group_tests centrality centrality_stability parallel_analysis efa_fit solutions"
SAME_BUT_FOR_SIGNS = "network_loadings edges group_loading_differences redundant_pairs"

WORTH = [
    "I am satisfied with myself.",
    "I have many good qualities.",
    "I respect myself as a person of worth.",
    "I feel that I am a failure.",
    "I think that I am no good.",
    "I feel useless.",
    "I have little to be proud of.",
]
VIGOUR = ["I feel full of energy.", "I feel strong and vigorous.", "I feel alive.", "I am energetic all day."]


@pytest.fixture(scope="module")
def as_given():
    return analyse(RESPONSES, ITEMS, **QUICK)


@settings(max_examples=4, deadline=None, derandomize=True)
@given(st.sets(st.sampled_from(list(ITEMS["item"])), min_size=1))
def test_reversing_items_and_their_keys_changes_only_signs(as_given, turned):
    responses = RESPONSES.assign(**{item: 6 - RESPONSES[item] for item in turned})
    other = analyse(responses, ITEMS.assign(reverse=ITEMS["reverse"] ^ ITEMS["item"].isin(turned)), **QUICK)
    for name in (SAME + " " + SAME_BUT_FOR_SIGNS).split():
        one, two = (
            result.tables[name].select_dtypes("number").drop(columns=["lower", "upper"], errors="ignore")
            for result in (as_given, other)
        )
        if name in SAME_BUT_FOR_SIGNS.split():
            one, two = one.abs(), two.abs()
        pd.testing.assert_frame_equal(one, two, atol=1e-5, obj=name)


def scale(texts, signs, seed=0):
    """One trait, on which each item loads with its sign."""
    rng = np.random.default_rng(seed)
    trait = rng.standard_normal(400)
    latent = 0.75 * np.outer(trait, signs) + 0.66 * rng.standard_normal((400, len(signs)))
    names = [f"Q{number}" for number in range(1, len(signs) + 1)]
    return (
        trait,
        pd.DataFrame(np.digitize(latent, [-1, 0, 1]) + 1, columns=names),
        pd.DataFrame({"item": names, "text": texts}),
    )


def direction(result, trait):
    return np.sign(
        result.tables["scores"]["factor_1"].corr(pd.Series(trait[result.tables["scores"]["row"] - 1]))
    )


@pytest.mark.parametrize(("side", "name"), [(1, "Self-esteem"), (-1, "Worthlessness")])
def test_a_suggested_name_follows_the_keys_and_is_marked(side, name):
    signs = np.array([1, 1, 1, -1, -1, -1, -1])
    trait, responses, items = scale(WORTH, signs)
    result = analyse(responses, items.assign(reverse=signs * side < 0), bootstrap=0, permutations=99)
    assert direction(result, trait) == side
    assert result.scales.loc[1, ["name", "suggested_name"]].tolist() == [f"{name} (suggested)", name]
    assert set(result.tables["factors"]["factor_name"]) == {f"{name} (suggested)"}
    assert "suggested" in result.findings[0]
    assert result.words.communities["name"].dropna().str.endswith("(suggested)").all()


def test_a_declared_name_without_keys_sets_the_direction_or_is_marked():
    trait, responses, items = scale(WORTH, [1, 1, 1, -1, -1, -1, -1])
    result = analyse(responses, items.assign(subscale="Self-esteem"), bootstrap=0, permutations=99)
    assert (direction(result, trait), result.scales.at[1, "name"]) == (1, "Self-esteem")
    result = analyse(responses, items.assign(subscale="RSE"), bootstrap=0, permutations=99)
    assert result.scales.at[1, "name"] == "RSE (direction unchecked)"
    assert "high means endorsing" in result.findings[0]


def test_vigour_is_never_fatigue_unless_the_keys_make_it_so():
    _, responses, items = scale(VIGOUR, [1] * 4)
    assert (
        analyse(responses, items, bootstrap=0, permutations=99).scales.at[1, "suggested_name"] == "Vitality"
    )
    turned = analyse(responses, items.assign(reverse=True), bootstrap=0, permutations=99)
    assert turned.scales["name"].isna().all()
    assert "F1 low on" in turned.findings[0]
    assert "high means rejecting “I" in turned.findings[0]


@pytest.mark.parametrize(
    "values",
    ["1 = yes; 2 = no", "1 = strongly agree; 2 = strongly disagree", "1 = just about always; 2 = never"],
)
def test_where_1_is_yes_a_high_code_is_not_endorsing(values):
    trait, responses, items = scale(VIGOUR, [1] * 4)
    responses, items = (responses <= 2) + 1, items.assign(values=values)
    result = analyse(responses, items, bootstrap=0, permutations=99)
    assert (direction(result, trait), result.scales.at[1, "suggested_name"]) == (1, "Vitality")
    as_coded = analyse(responses, items.assign(reverse=False), bootstrap=0, permutations=99)
    assert direction(as_coded, trait) == -1
    assert f"high means answering “{values.rpartition('= ')[2]}” to “I" in as_coded.findings[0]
    assert "endorsing" not in " ".join(as_coded.findings)


def test_where_the_labels_give_no_direction_the_answer_is_quoted_and_no_name_suggested():
    _, responses, items = scale(VIGOUR, [1] * 4)
    result = analyse(
        (responses > 2) + 1, items.assign(values="1 = morning; 2 = evening"), bootstrap=0, permutations=99
    )
    assert result.scales["name"].isna().all()
    assert "high means answering “evening” to" in result.findings[0]
