"""The one routine that compares measures by group and occasion."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from psyloom.report.comparisons import Compared
from psyloom.report.references import Citations
from psyloom.stats import compare_measures


def trial(people=30, occasions=2, measures=1, seed=0, kept=1.0):
    """Null data, in which people differ a lot. `kept` is the share of rows that are not lost."""
    generator = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), occasions)
    who = pd.DataFrame({"person": person, "group": np.where(person % 3, "b", "a")})
    who["occasion"] = pd.Categorical(
        np.tile(np.arange(occasions), people).astype(str), map(str, range(occasions))
    )
    values = 1.5 * generator.normal(size=(people, measures))[person] + generator.normal(
        size=(len(who), measures)
    )
    is_kept = generator.random(len(who)) < kept
    return pd.DataFrame(values).add_prefix("m")[is_kept], who[is_kept]


def test_the_tests_are_welchs_and_the_paired_one():
    scores, who = trial()
    wide, is_a = scores["m0"].to_numpy().reshape(-1, 2), np.arange(30) % 3 == 0
    means, changes = wide.mean(axis=1), wide[:, 1] - wide[:, 0]
    found = compare_measures(scores, who)
    assert found.groups["p"].item() == pytest.approx(
        stats.ttest_ind(means[is_a], means[~is_a], equal_var=False).pvalue
    )
    expected = [
        stats.ttest_rel(*wide.T[::-1]),
        stats.ttest_ind(changes[is_a], changes[~is_a], equal_var=False),
    ]
    assert found.changes["t"].tolist() == pytest.approx([test.statistic for test in expected])
    assert found.changes["p"].tolist() == pytest.approx([test.pvalue for test in expected])
    assert found.changes.at[0, "effect"] == pytest.approx(
        changes.mean() / np.sqrt(wide.var(axis=0, ddof=1).mean())
    )


def test_a_rise_from_a_floor_is_as_large_as_the_fall_back_to_it():
    scores, who = trial()
    is_later = who["occasion"] == "1"
    scores["m0"] = np.where(is_later, 30 + 20 * scores["m0"], scores["m0"] / 100)
    rise = compare_measures(scores, who).changes
    fall = compare_measures(
        scores, who.assign(occasion=who["occasion"].cat.reorder_categories(["1", "0"]))
    ).changes
    assert 0.5 < rise.at[0, "effect"] < 2
    assert rise["effect"].tolist() == pytest.approx((-fall["effect"]).tolist())
    assert rise.at[1, "effect"] * scores["m0"][is_later].std() / np.sqrt(2) == pytest.approx(
        rise.at[1, "difference"], rel=0.05
    )


def test_groups_of_the_same_people_are_paired():
    scores, who = trial()
    found = compare_measures(scores, who.assign(group=who["occasion"]).drop(columns="occasion")).groups
    assert found["test"].item() == "paired"
    assert found["p"].item() == pytest.approx(
        stats.ttest_rel(*scores["m0"].to_numpy().reshape(-1, 2).T).pvalue
    )


@pytest.mark.parametrize("occasions", [2, 30])
def test_null_data_are_significant_one_time_in_twenty(occasions):
    scores, who = trial(occasions=occasions, measures=300, kept=0.8)
    found = compare_measures(scores, who)
    is_overall = found.changes["group_a"].isna()
    for tests in (found.groups, found.changes[is_overall], found.changes[~is_overall]):
        assert 0.02 <= (tests["p"] < 0.05).mean() <= 0.085
        assert ((tests["p"] < 0.05) == (tests["low"] * tests["high"] > 0)).all()


def test_rare_events_in_a_small_group_give_no_false_differences():
    generator = np.random.default_rng(0)
    who = pd.DataFrame({"person": range(110), "group": ["few"] * 10 + ["many"] * 100})
    found = compare_measures(pd.DataFrame(generator.poisson(0.15, (110, 200))), who).groups
    assert (found["p"] < 0.05).mean() < 0.07


def test_a_group_that_leaves_early_does_not_differ_by_the_passage_of_time():
    scores, who = trial(300, 4)
    scores["m0"] += 2 * who["occasion"].astype(int)
    stays = (who["group"] == "b") | (who["occasion"].astype(int) < 2)
    assert abs(compare_measures(scores[stays], who[stays]).groups["difference"].item()) < 0.5


@pytest.mark.parametrize("occasions", [2, 20])
def test_a_planted_difference_in_change_is_found_and_said(occasions):
    scores, who = trial(90, occasions, 2)
    scores["m0"] += 2 * (who["group"] == "a") * who["occasion"].astype(int) / (occasions - 1)
    found = compare_measures(scores, who)
    assert found.changes.dropna(subset="group_a")["difference"].tolist() == pytest.approx([2, 0], abs=0.6)
    compared = Compared(found, {"m0": "worry", "m1": "sleep"}, {"group": "arm", "occasion": "wave"})
    finding = compared.change_findings[0]
    assert (finding.code, "worry changed by +" in finding, "sleep" in finding) == (
        "changes_differ",
        True,
        False,
    )
    assert f"from wave 0 to {occasions - 1}" in finding
    assert ("straight line" in compared.methods(Citations())) == (occasions == 20)


def test_covariates_explain_a_difference_and_a_change():
    scores, who = trial(200)
    generator = np.random.default_rng(1)
    age = generator.normal(size=200)[who["person"]] + 2 * (who["group"] == "a")
    length = generator.normal(size=400) + who["occasion"].astype(int)
    scores["m0"] += age + length
    found = compare_measures(scores, who, pd.DataFrame({"age": age, "length": length}))
    for tests in (found.groups, found.changes[found.changes["group_a"].isna()]):
        assert tests["adjusted_for"].tolist() == ["", "age, length"]
        assert (tests["p"] < 0.01).tolist() == [True, False]


def test_what_cannot_be_tested_says_why():
    scores, who = trial(3)
    found = compare_measures(scores.assign(empty=np.nan, same=1.0), who)
    assert found.groups["p"].isna().all()
    assert (found.groups["reason"] != "").all()
    assert compare_measures(scores.head(0), who.head(0)).changes.empty


def test_findings_say_whom_and_what_they_rest_on():
    scores, who = trial(90)
    who["group"] = who["group"].map({"a": "1", "b": "2"})
    scores["m0"] += 3 * (who["group"] == "1") + 2 * who["occasion"].astype(int)
    age = pd.DataFrame({"age": (who["person"] % 7).where(who["person"] < 45)})
    compared = Compared(
        compare_measures(scores, who, age), {"m0": "worry"}, {"group": "arm", "occasion": "wave"}
    )
    assert compared.group_findings[0].startswith(
        "By arm, given age and only where that is known, averaged over the occasions, worry is higher in "
        "arm 1 than in arm 2 (n = 15 and 30,"
    )
    assert compared.change_findings[1].startswith(
        "By wave, over all groups, worry rose"
    )  # age explains no change
    once = who["occasion"] == "0"
    compared = Compared(compare_measures(scores[once], who[once]), compared.labels, compared.columns)
    assert "occasions" not in compared.group_findings[0] + compared.methods(Citations())
