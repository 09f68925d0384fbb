import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from planted import answers, factor_correlations, partition

from psyloom.errors import DataError, SettingError
from psyloom.questionnaire import analyse, review_wording, scale_scores
from psyloom.readers import read_survey

QUICK = {"bootstrap": 0, "encoder": False, "permutations": 999}


def test_the_demo_finds_what_was_planted(demo, demo_result):
    items = demo_result.factors.items
    assert partition(items["factor"]) == partition(demo[1].set_index("item")["subscale"])
    assert items.index[items["reversed"]].tolist() == ["S3", "W5", "C3", "C6", "D3", "D6"]
    assert demo_result.scales["name"].tolist() == ["Sleep", "Worry", "Company", "Drive"]
    assert demo_result.scales["suggested_name"].tolist()[:2] == ["Sleep problems", "Worry"]
    assert demo_result.scales["alpha"].min() > 0.75
    assert demo_result.solutions.summary["purity"].tolist() == [1, 1, 1]
    assert demo_result.overlap.p < 0.001


@pytest.mark.parametrize("method", ["efa", "subscales"])
def test_other_factors_feed_the_same_steps(demo, demo_result, method):
    result = analyse(*demo, factors=method, **QUICK)
    assert partition(result.factors.membership) == partition(demo_result.factors.membership)
    assert sorted(result.loadings.table["loading"]) == sorted(demo_result.loadings.table["loading"])


def test_the_items_that_differ_between_solutions_are_named(demo):
    responses, items = demo
    result = analyse(
        responses, items.assign(subscale=items["subscale"].mask(items["item"] == "S1", "Drive")), **QUICK
    )
    declared = result.solutions.summary.set_index("solution").loc["Declared subscales"]
    assert declared["differing_items"] == ("S1",)
    assert declared["tefi"] > result.solutions.summary["tefi"][0]
    assert result.factors.purity == 23 / 24


def test_declared_keys_override_the_data_and_a_conflict_is_noted(demo):
    responses, items = demo
    result = analyse(
        responses,
        items.assign(reverse=items["item"].isin(["S1", "S2", "S4", "S5", "S6", "W5", "C3", "C6", "D3"])),
        **QUICK,
    )
    assert result.scales.at[1, "high_end"] == ("S3",)
    assert any("declared key of D6 disagrees" in note for note in result.notes)


def test_scores_by_hand():
    responses = answers(factor_correlations((5,)), people=40).astype(float)
    responses.iloc[:3] = [[1, 2, 3, 4, 5], [1, 2, 3, 4, np.nan], [1, 2, 3, np.nan, np.nan]]
    survey = read_survey(responses.assign(code=[f"p{number}" for number in range(40)]), id_column="code")
    scores = scale_scores(survey, pd.Series(1, index=responses.columns), reverse=["Q1"])
    assert scores.head(3).fillna(-1).values.tolist() == [["p0", 1, 19 / 5], ["p1", 2, 14 / 4], ["p2", 3, -1]]


def test_a_reversed_item_gives_the_same_scores(demo, demo_result):
    responses, items = demo
    result = analyse(responses.assign(S1=6 - responses["S1"]), items, **QUICK)
    assert_frame_equal(result.tables["scores"], demo_result.tables["scores"])


def test_renaming_and_merging_recompute_the_loadings(demo, demo_result):
    names = demo_result.names.copy()
    is_first_two = names["number"] <= 2
    names["name"] = np.where(is_first_two, np.where(names["kind"] == "factor", "Unrest", "Both"), None)
    result = analyse(*demo, names=names, bootstrap=20, encoder=False)
    assert result.scales[["name", "n_items"]].values.tolist() == [
        ["Unrest", 12],
        ["Company", 6],
        ["Drive", 6],
    ]
    assert result.words.communities.at[1, "n_words"] == demo_result.words.communities["n_words"][:2].sum()
    assert len(result.loadings.table) == 3 * (len(demo_result.words.communities) - 1)
    assert result.factors.items.at["W6", "stability"] == 1
    assert result.solutions.summary.query("used")[["solution", "n_factors"]].values.tolist() == [
        ["As merged", 3]
    ]


def test_a_name_follows_its_items_and_never_goes_to_other_ones(demo, demo_result):
    (responses, items), names = demo, demo_result.names.query("kind == 'factor'")
    names = names.assign(name=["Nights", "Fears", None, "Zest"])
    kept = items[~items["item"].isin(["S1", "S2", "S3", "W6"])].iloc[::-1]
    result = analyse(
        responses[kept["item"]], kept.assign(short_name=kept["item"] + "x"), names=names, **QUICK
    )
    named = result.tables["factors"].groupby("factor_name")["column"].agg(lambda own: "".join(sorted(own)))
    assert (named["Fears"], named["Zest"], "Nights" in named) == ("W1W2W3W4W5", "D1D2D3D4D5D6", False)
    assert [note.code for note in result.notes if "“Nights”" in note] == ["names_unused"]


def test_names_without_all_members_need_the_same_number_and_members(demo, demo_result):
    names = (
        demo_result.names.head(2).drop(columns="all_members").assign(name=["A", "B"], members=["S1", "D1"])
    )
    assert analyse(*demo, names=names, **QUICK).scales["name"].tolist()[:2] == ["A", "Worry"]


def test_groups_are_fitted_and_those_that_cannot_be_are_named(demo):
    responses, items = demo
    frame = responses.assign(site=["north"] * 400 + ["South"] * 380 + ["east"] * 12 + [None] * 8)
    result = analyse(read_survey(frame, items, group="site"), group_permutations=39, **QUICK)
    assert result.summary["groups"] == {"South": 380, "north": 400}
    assert result.tables["groups"]["agreement"].min() > 0.85
    assert len(result.tables["group_semantic_loadings"]) == 2 * len(result.loadings.table)
    assert "Rows of 8 people fell into no group of site" in " ".join(result.notes)
    assert "east (n = 12)" in " ".join(result.notes)
    with pytest.raises(DataError, match="A comparison needs two"):
        analyse(read_survey(responses.assign(site=range(800)), group="site"), **QUICK)


def test_wording_against_responses_sorts_planted_pairs(demo):
    responses, items = demo
    noise = np.random.default_rng(0).choice([-1, 0, 0, 0, 1], len(responses))
    responses = responses.assign(
        S2=(responses["S1"] + noise).clip(1, 5), D2=(responses["D5"] + noise[::-1]).clip(1, 5)
    )
    texts = {"S2": "At night I lie awake in bed for hours.", "C1": "I finish the tasks that I begin at work."}
    result = analyse(
        responses, items.assign(text=items["item"].map(texts).fillna(items["text"])), bootstrap=0
    )
    kinds = result.overlap.pairs.set_index(["item_a", "item_b"])["alike_in"]
    assert [kinds["S1", "S2"], kinds["C1", "D1"], kinds["D2", "D5"]] == [
        "both",
        "wording only",
        "responses only",
    ]
    assert result.overlap.misplaced.set_index("item").at["C1", "points_to"] == 4


def test_the_english_encoder_is_not_used_for_german(monkeypatch):
    monkeypatch.setattr("psyloom.language.encoders.loading.find_spec", lambda name: None)
    texts = ["Ich schlafe schlecht.", "Ich bin oft müde.", "Ich habe keine Kraft."]
    result = analyse(
        answers(factor_correlations((3,))), dict(zip(["Q1", "Q2", "Q3"], texts, strict=True)), bootstrap=0
    )
    assert result.overlap is None
    assert any("multilingual" in note for note in result.notes)


def test_a_review_flags_items_and_predicts_the_planted_topics(demo):
    items = demo[1].set_index("item")
    items.loc["X1"] = ["Drive", "My desk is tidy and my boss is friendly."]
    items.loc["X2"] = ["Sleep", "I do not think that I never rest."]
    items.loc["X3"] = [
        "Company",
        "I lie awake in bed for many hours at night " + "because of the very loud street " * 2,
    ]
    review = review_wording(items)
    flags = review.items["flags"]
    assert [flags[item] for item in ("X1", "X2", "X3", "S1", "S4")] == [
        ("double-barrelled",),
        ("negated twice",),
        ("long",),
        (),
        ("negated",),
    ]
    assert ["S1", "X3"] in review.near_duplicates[["item_a", "item_b"]].values.tolist()
    assert "X3" in review.misplaced["item"].tolist()
    assert review.summary["purity"] > 0.8


def test_predicted_groups_are_not_tested_against_their_own_words(demo):
    review = review_wording(list(demo[1]["text"]))
    assert len(review.predicted) == 4
    assert review.loadings.table.empty


@pytest.mark.parametrize(
    "options", [{"bootstrap": -1}, {"factors": "pca"}, {"jobs": 0}, {"seed": -1}, {"language": "xx"}]
)
def test_bad_settings_are_refused(demo, options):
    with pytest.raises(SettingError):
        analyse(*demo, **options)


def test_opposite_subscales_in_one_factor_do_not_cancel():
    responses = answers(factor_correlations((9,)))
    responses[["Q6", "Q7", "Q8"]] = 6 - responses[["Q6", "Q7", "Q8"]]
    items = pd.DataFrame(
        {"item": responses.columns, "subscale": ["Anxiety"] * 5 + ["Calm"] * 4, "reverse": [0] * 8 + [1]}
    )
    result = analyse(responses, items, **QUICK)
    assert result.scales.at[1, "reversed"] == ("Q6", "Q7", "Q8")
    assert result.scales.at[1, "alpha"] > 0.85
    assert any("items of Calm run against" in note for note in result.notes)


def test_a_balanced_scale_points_one_way_in_any_order_of_columns():
    responses = answers(factor_correlations((6,)))
    responses[["Q4", "Q5", "Q6"]] = 6 - responses[["Q4", "Q5", "Q6"]]
    first, second = (
        analyse(frame, **QUICK).tables["scores"] for frame in (responses, responses.iloc[:, ::-1])
    )
    assert_frame_equal(first, second)


def test_keys_found_in_noise_do_not_make_it_reliable():
    items = pd.DataFrame(
        {"item": [f"Q{number}" for number in range(1, 61)], "subscale": np.repeat(list("abcdefghij"), 6)}
    )
    assert (
        analyse(answers(np.eye(60), people=100), items, factors="subscales", **QUICK).scales["alpha"].mean()
        < 0.1
    )


def test_a_three_item_scale_is_not_headlined_as_redundant():
    assert "redundant" not in " ".join(analyse(answers(factor_correlations((3,))), **QUICK).findings)
