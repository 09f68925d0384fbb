"""What each factor is about, and its confounds."""

import numpy as np
import pandas as pd
import pytest
from claims.meanings import WORDING, questionnaire
from claims.questionnaire import answers, structure
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from psyloom.questionnaire import analyse, factor_coherence
from psyloom.questionnaire.scales.naming import name_factors
from psyloom.stats import benjamini_hochberg
from psyloom.stats.significance import discrete_fdr, smallest_p, two_stage_fdr

QUICK = {"bootstrap": 0, "permutations": 999}
MIXED = ["I dislike long meetings", "I vote in every election", "I keep a diary", "I am afraid of spiders"]
MIXED += ["I like old films", "I water the plants"]


def clusters(sizes, strengths, seed=0):
    """A factor of strength 1 has one topic, and one of strength 0 has another for each item."""
    rng, factors = np.random.default_rng(seed), pd.Series(np.repeat(range(1, len(sizes) + 1), sizes))
    weights, topics = np.repeat(strengths, sizes)[:, None], rng.standard_normal((len(sizes), 60))
    own = weights * np.repeat(topics, sizes, axis=0) + (1 - weights) * rng.standard_normal((len(factors), 60))
    vectors = rng.standard_normal(60) + own + rng.standard_normal(own.shape)
    return pd.DataFrame(vectors / np.linalg.norm(vectors, axis=1, keepdims=True)), factors


def finding(result, code):
    (found,) = (one for one in result.document.all_findings if one.code.startswith(code))
    return found


def test_the_planted_topics_share_a_meaning_with_and_without_the_encoder(demo, demo_result):
    by_words = analyse(*demo, encoder=False, **QUICK)
    for result in (demo_result, by_words):
        table = result.tables["factor_content"].set_index("name")
        assert (table["verdict"] == "shared").all()
        assert table["confounded_with"].isna().all()
        assert "night" in table.at["Sleep", "words"]
    assert finding(by_words, "shared_meaning").startswith("Without a sentence encoder")


def test_dealt_meanings_are_found_one_time_in_twenty():
    vectors, factors = clusters([5, 6, 7], [1, 1, 1])
    rng = np.random.default_rng(0)
    tables = [
        factor_coherence(vectors, pd.Series(rng.permutation(factors)), permutations=299, seed=seed)
        for seed in range(300)
    ]
    assert 0.01 <= np.mean([(table["p_adjusted"] < 0.05).any() for table in tables]) <= 0.07
    assert 0.03 <= (pd.concat(tables)["p_alike"] < 0.05).mean() <= 0.07


@pytest.mark.parametrize("sizes", [[6, 6], [6, 6, 6]])
def test_a_mixed_factor_is_not_called_alike_for_differing_from_the_others(sizes):
    strengths = [1.0] * (len(sizes) - 1) + [0.0]
    tables = [factor_coherence(*clusters(sizes, strengths, seed), permutations=299) for seed in range(300)]
    assert np.mean([table["p_alike"].iloc[-1] < 0.05 for table in tables]) <= 0.05
    assert np.mean([table["p_alike"].iloc[0] < 0.05 for table in tables]) >= 0.9


def test_enough_permutations_are_drawn_for_a_test():
    vectors, factors = clusters([6] * 12, [1] + [0] * 11)
    assert factor_coherence(vectors, factors, permutations=19).at[1, "p_adjusted"] < 0.05


@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.randoms())
def test_coherence_ignores_the_order_and_tests_only_what_can_be_tested(sizes, random):
    vectors, factors = clusters(sizes, [1] * len(sizes))
    order = random.sample(range(len(factors)), len(factors))
    table = factor_coherence(vectors, factors, permutations=99)
    assert_frame_equal(table, factor_coherence(vectors.iloc[order], factors.iloc[order], permutations=99))
    assert table["p"][(table["n_items"] < 3) | (len(sizes) == 1)].isna().all()
    assert not (table["p_adjusted"] < table["p"]).any()


def test_the_adjustments_by_hand():
    p = np.array([0.001, 0.002, 0.045, 0.6])
    assert two_stage_fdr(p) == pytest.approx([0.0021, 0.0021, 0.045, 0.6])
    steps = np.tile(np.arange(1, 1_001) / 1_000, (4, 1))
    assert discrete_fdr(p, steps, np.full(steps.shape, 0.001)) == pytest.approx(benjamini_hochberg(p))
    # The second test can give no p below .5, so it costs the first nothing.
    tails, masses = np.array([[1, 0.04], [1, 0.5]]), np.array([[0.96, 0.04], [0.5, 0.5]])
    assert discrete_fdr(np.array([0.04, 1]), tails, masses) == pytest.approx([0.04, 1])
    assert smallest_p(np.array([9, 0]), np.array([[1, 9], [2, 3], [3, 2]])) == 0.5


def test_one_factor_is_described_and_not_tested():
    result = analyse(**questionnaire(np.random.default_rng(0), subscales=1), **QUICK)
    (row,) = result.tables["factor_content"].itertuples()
    assert (row.verdict, bool(np.isnan(row.p)), len(row.words)) == ("untested", True, 5)
    assert "was not tested" in finding(result, "content_untested")


@pytest.mark.parametrize("texts", [["I feel fine today."], ["It is so.", "I am.", "We do."]])
def test_wording_that_says_nothing_gives_no_claim(demo, texts):
    items = demo[1].assign(text=texts * (24 // len(texts)))
    result = analyse(demo[0], items, encoder=False, language="en", **QUICK)
    assert not {"shared_meaning", "paraphrases"} & {one.code for one in result.document.all_findings}
    assert (result.tables["item_verdicts"]["verdict"] == "keep").all()


def with_a_third_factor(texts):
    responses = answers(structure([7, 7, len(texts)], rng := np.random.default_rng(0), 0.2), 500, rng)
    items = dict(zip(responses, [*WORDING["Thrift"], *WORDING["Exercise"], *texts], strict=True))
    return analyse(responses, items, **QUICK)


@pytest.mark.parametrize(
    ("texts", "kind", "said"),
    [
        (
            [f"To be perfectly honest, {text}." for text in MIXED],
            "phrasing",
            "say “To be perfectly honest”",
        ),
        (
            [
                text.replace("I am", "I be").replace("I ", "I do not ").replace("do not be", "am not")
                for text in MIXED
            ],
            "negation",
            "are negated",
        ),
        ([f"To be perfectly honest, {text}" for text in WORDING["Cooking"]], None, ""),
    ],
)
def test_a_factor_of_form_is_flagged_unless_it_has_a_meaning_too(texts, kind, said):
    result = with_a_third_factor(texts)
    assert result.tables["factor_content"]["confounded_with"].dropna().to_dict() == (
        {2: kind} if kind else {}
    )
    if kind:
        assert said in finding(result, f"confounded_with_{kind}")
        assert "cannot tell" in finding(result, f"confounded_with_{kind}")
        assert result.tables["factor_content"].at[2, "verdict"] in ("form only", "not shown")


@pytest.mark.parametrize(("second", "is_flagged"), [("Thrift", True), ("Cooking", False)])
def test_opposite_factors_are_keying_only_on_one_subject(second, is_flagged):
    spender = [
        "I never put money aside.",
        "I spend my money as it comes.",
        "I overdraw my budget.",
        *WORDING["Thrift"][4:],
    ]
    saver = [*WORDING["Thrift"][:4], "I save before I spend.", "I pay my bills on time."]
    responses = answers(structure([6, 6], rng := np.random.default_rng(0), -0.65), 600, rng)
    texts = [*saver, *(spender if second == "Thrift" else WORDING["Cooking"][:6])]
    result = analyse(responses, dict(zip(responses, texts, strict=True)), **QUICK)
    assert (result.tables["factor_content"]["confounded_with"] == "keying").tolist() == [is_flagged] * 2
    results = " ".join(result.document.results)
    assert "Within the factors, no item was reverse-keyed" in results
    assert "broader scores were, in the total, Q" in results


def test_two_reversed_paraphrases_are_no_keying_factor():
    texts = [
        *WORDING["Thrift"][:5],
        "I buy things on a sudden impulse.",
        *WORDING["Exercise"][:5],
        "Sport bores me.",
    ]
    correlations = structure([6, 6], rng := np.random.default_rng(0))
    correlations[4, 5] = correlations[5, 4] = correlations[4, 5] + 0.4
    responses = answers(correlations, 1_000, rng)
    responses.iloc[:, [4, 5, 10, 11]] = 6 - responses.iloc[:, [4, 5, 10, 11]]
    result = analyse(responses, dict(zip(responses, texts, strict=True)), **QUICK)
    assert result.tables["wording_residuals"].at[0, "model_line"] == "Q5 ~~ Q6"
    assert result.tables["factor_content"]["confounded_with"].isna().all()


def test_a_factor_does_not_pass_for_a_subscale_that_it_is_not():
    factors, subscales = pd.Series([1] * 7 + [2] * 2 + [3] * 4), pd.Series(list("AAAABBBBBCCCC"))
    assert name_factors(factors, subscales, None)["name"].tolist() == ["A (mixed)", "B (part)", "C"]


def test_a_keying_factor_is_measured_whichever_way_the_answers_are_coded():
    data = questionnaire(np.random.default_rng(0), keying=0.4, people=3_000)
    for responses in (data["responses"], 6 - data["responses"]):
        text = finding(analyse(responses, data["items"], **QUICK), "confounded_with_keying")
        assert 0.35 <= float(text.partition("loadings of about ")[2][:3]) <= 0.45
