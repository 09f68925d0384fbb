"""The verdict on the structure, and what is scored under it."""

import numpy as np
import pandas as pd
import pytest
from claims.questionnaire import NESTED, answers, floor, structure
from planted import partition

from psyloom.errors import SettingError
from psyloom.psychometrics import ega, hierarchical_ega
from psyloom.questionnaire import analyse


def sample(sizes, people=500, shares=None, between=0.3, loading=0.7, seed=0, **faults):
    rng = np.random.default_rng(seed)
    return answers(
        structure(sizes, rng, between, loading), people, rng, *([shares] if shares else []), **faults
    )


def noise(seed=0):
    return answers(np.eye(24), 1_000, np.random.default_rng(seed), floor(0.8))


def scored(result):
    return list(result.tables["scores"].columns.drop(["id", "row"]))


def table_of(responses, **columns):
    return pd.DataFrame({"item": responses.columns, **columns})


@pytest.mark.parametrize("bootstrap", [0, 50])
def test_noise_with_a_floor_has_no_structure_though_ega_finds_one(bootstrap):
    result = analyse(noise(), bootstrap=bootstrap)
    assert result.ega.n_factors > 2
    assert (result.summary["structure"], result.summary["n_factors"], scored(result)) == ("none", 0, [])
    assert result.tables["factors"][["factor", "domain"]].isna().all(axis=None)
    assert [finding.code for finding in result.findings] == ["no_factors", "no_wording"]
    assert "centrality" not in result.tables


def test_whoever_asks_for_egas_factors_gets_them_after_the_doubt():
    result = analyse(noise(), bootstrap=0, factors="ega")
    assert result.factors.membership.equals(ega(noise()).factors)
    assert result.summary["structure"] == "none"
    assert result.findings[0].startswith("The 24 items form no factors")
    assert "only because you chose them" in result.findings[0]


@pytest.mark.parametrize("bootstrap", [0, 50])
def test_one_factor_with_a_floor_is_one_and_its_own_total(bootstrap):
    result = analyse(sample([18], 200, floor(0.8), loading=0.6), bootstrap=bootstrap)
    assert result.ega.n_factors > 1
    assert (result.summary["structure"], scored(result)) == ("one", ["factor_1", "total"])
    assert result.tables["scores"]["total"].equals(result.tables["scores"]["factor_1"])
    assert "bad_fit" not in [finding.code for finding in result.findings]


def test_an_unrelated_item_is_not_scored_with_the_one_factor():
    responses = sample([8]).assign(Q9=np.random.default_rng(5).integers(1, 6, 500))
    result = analyse(responses, bootstrap=0)
    assert result.factors.membership.isna().tolist() == [False] * 8 + [True]


def test_a_lone_pair_is_unclear_and_only_declared_subscales_are_scored():
    correlations = np.eye(8)
    correlations[0, 1] = correlations[1, 0] = 0.6
    responses = answers(correlations, 600, np.random.default_rng(0))
    result = analyse(responses, bootstrap=0)
    assert (result.summary["structure"], scored(result)) == ("unclear", [])
    result = analyse(responses, table_of(responses, subscale=list("aaaabbbb")), bootstrap=0)
    assert (result.summary["structure"], scored(result)) == ("unclear", ["factor_1", "factor_2"])
    assert result.findings[0].startswith("The structure of the 8 items is unclear")
    assert result.scales["name"].tolist() == ["a", "b"]


def test_items_on_a_continuum_get_only_a_total():
    steps = np.abs(np.subtract.outer(range(18), range(18)))
    circle = np.where(steps == 0, 1, 0.33 + 0.12 * np.cos(2 * np.pi * steps / 18))
    result = analyse(answers(circle, 500, np.random.default_rng(0)), bootstrap=100)
    assert (result.summary["structure"], scored(result)) == ("unclear", ["total"])
    assert "Only a total is scored" in result.findings[0]


def test_two_domains_come_first_and_are_scored():
    responses = sample([4] * 6, between=NESTED, missing=0)
    result = analyse(responses, bootstrap=0)
    assert result.findings[0].startswith("The 24 items form 2 broad domains")
    assert result.tables["factors"]["domain"].tolist() == [1] * 12 + [2] * 12
    assert scored(result) == [*(f"factor_{number}" for number in range(1, 7)), "domain_1", "domain_2"]
    assert result.tables["scores"]["domain_2"].tolist() == pytest.approx(responses.iloc[:, 12:].mean(axis=1))


@pytest.mark.parametrize(("between", "has_total"), [(0.2, False), (0.6, True)])
def test_a_total_needs_factors_that_share_much(between, has_total):
    result = analyse(sample([6] * 3, between=between), bootstrap=0)
    assert scored(result) == ["factor_1", "factor_2", "factor_3", *["total"] * has_total]


@pytest.mark.parametrize("headers", [("subscale", "domain"), ("facet", "Scale"), ("facet", "domain")])
@pytest.mark.parametrize("factors", ["auto", "subscales"])
def test_an_item_table_may_hold_both_levels(headers, factors):
    responses = sample([4] * 6, between=NESTED)
    levels = np.repeat(list("abcdef"), 4), np.repeat(["Inner", "Outer"], 12)
    result = analyse(
        responses,
        table_of(responses, **dict(zip(headers, levels, strict=True))),
        factors=factors,
        bootstrap=0,
    )
    assert result.scales["name"].tolist() == list("abcdef")
    assert result.tables["domains"]["name"].tolist() == ["Inner", "Outer"]
    assert result.findings[0].startswith("The 24 items are in 2 declared domains: D1 Inner")


def test_the_hierarchy_does_not_depend_on_the_order_of_the_columns():
    responses = sample([4] * 6, between=NESTED)
    first, second = hierarchical_ega(responses), hierarchical_ega(responses.iloc[:, ::-1])
    assert (partition(first.facets), partition(first.domains)) == (
        partition(second.facets),
        partition(second.domains),
    )


def test_a_bad_fit_is_a_finding():
    responses = sample([6] * 3)
    codes = [
        [one.code for one in analyse(responses, factors="efa", n_factors=count, bootstrap=0).findings]
        for count in (1, 3)
    ]
    assert codes[0][1] == "bad_fit"
    assert "bad_fit" not in codes[1]


@pytest.mark.parametrize("residual", [0, 0.12])
def test_redundancy_needs_more_than_high_loadings(residual):
    loadings = np.array([0.9, 0.88, 0.7, 0.6, 0.5, 0.45])
    correlations = np.where(np.eye(6), 1, np.outer(loadings, loadings))
    correlations[0, 1] = correlations[1, 0] = correlations[0, 1] + residual
    result = analyse(answers(correlations, 3_000, np.random.default_rng(0)), bootstrap=0)
    pairs = result.tables["redundant_pairs"]
    assert pairs.loc[0, ["item_a", "item_b"]].tolist() == ["Q1", "Q2"]
    assert pairs.at[0, "overlap"] > 0.25
    assert pairs["redundant"].sum() == len(result.follow_ups.redundancy.remove) == bool(residual)


@pytest.mark.parametrize(("share", "lost"), [(0.8, 7), (0.5, 2), (1, 11), (0, 0)])
def test_the_people_who_lose_a_score_are_counted(share, lost):
    responses = sample([6] * 2, missing=0)
    responses.iloc[:2, :5] = responses.iloc[2:7, :2] = responses.iloc[7:11, :1] = np.nan
    result = analyse(responses, min_answered=share, bootstrap=0)
    assert result.tables["scores"]["factor_1"].isna().sum() == result.scales.at[1, "n_unscored"] == lost
    assert [note.split()[0] for note in result.notes if note.code == "scores_lost"] == [str(lost)] * bool(
        lost
    )


def test_a_count_is_no_share_of_the_items():
    with pytest.raises(SettingError, match="min_answered"):
        analyse(sample([6]), min_answered=5)


def test_a_small_sample_is_the_first_thing_said():
    finding = analyse(sample([8], 50), bootstrap=0).findings[0]
    assert finding.startswith("The number of factors is uncertain: 50 people are few.")
