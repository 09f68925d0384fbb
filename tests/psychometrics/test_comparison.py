import numpy as np
import pandas as pd
from pandas.testing import assert_frame_equal
from planted import answers, factor_correlations

from psyloom.psychometrics import compare_groups, ega

BASE = factor_correlations((4, 4))


def stacked(*matrices, people=600):
    parts = [answers(matrix, people, seed=seed) for seed, matrix in enumerate(matrices)]
    return ega(pd.concat(parts, ignore_index=True)), pd.Series(np.repeat(list("abc")[: len(parts)], people))


def with_edge():
    changed = BASE.copy()
    changed[0, 4] = changed[4, 0] = 0.55
    return changed


def test_random_splits_are_significant_about_one_time_in_twenty():
    fit, rng = ega(answers(BASE, 300)), np.random.default_rng(0)
    results = [
        compare_groups(fit, pd.Series(rng.random(300) < 0.35), permutations=39, seed=seed)
        for seed in range(120)
    ]
    overall = np.array([result.tests.loc[result.tests["overall"], "p"] for result in results])
    assert 0.01 <= (overall <= 0.05).mean() <= 0.1
    assert 0.43 <= overall.mean() <= 0.6
    assert np.mean([result.edges["p_adjusted"].min() <= 0.05 for result in results]) <= 0.1


def test_a_planted_edge_is_found_and_no_p_is_zero():
    result = compare_groups(*stacked(BASE, with_edge()), permutations=199)
    assert result.tests["overall"].tolist() == [True, True, False, False, False]
    assert result.tests["p"].iloc[0] == 1 / 200
    top = result.edges.sort_values("difference").iloc[0]
    assert (top["item_a"], top["item_b"], top["p_adjusted"]) == ("Q1", "Q5", 1 / 200)


def test_an_item_that_loads_less_in_one_group_is_found():
    weaker = BASE.copy()
    weaker[2, :] = weaker[:, 2] = BASE[2] * 0.3
    weaker[2, 2] = 1
    result = compare_groups(*stacked(BASE, weaker), permutations=199)
    assert result.tests["p"].iloc[1] < 0.05
    assert result.loadings.sort_values("difference").iloc[-1][["item", "p_adjusted"]].tolist() == [
        "Q3",
        1 / 200,
    ]


def test_three_groups_get_an_overall_test_and_then_pairs_at_any_number_of_jobs():
    fit, groups = stacked(BASE, BASE, with_edge())
    one, two = (compare_groups(fit, groups, permutations=199, jobs=jobs).tests for jobs in (1, 2))
    assert_frame_equal(one, two, check_exact=True)
    networks = one[one["test"] == one["test"].iloc[0]]
    assert networks["group_a"].tolist() == ["all groups", "a", "a", "b"]
    assert (networks["p_adjusted"] < 0.05).tolist() == [True, False, True, True]


def test_more_missing_answers_in_one_group_are_no_difference():
    groups, p = pd.Series([0] * 200 + [1] * 200), []
    for seed in range(40):
        responses = answers(BASE, 400, seed=seed)
        is_lost = (np.random.default_rng(seed).random(responses.shape) < 0.35) & (groups == 1).to_numpy()[
            :, None
        ]
        result = compare_groups(ega(responses.mask(is_lost)), groups, permutations=19, seed=seed)
        p.append(result.tests["p"].iloc[0])
    assert np.mean(np.array(p) <= 0.05) <= 0.1
    assert "little power" in result.notes[0]


def test_small_groups_do_not_hide_a_difference_between_the_large_ones():
    fit, groups = stacked(BASE, with_edge(), people=900)
    groups[:40], groups[40:80] = "c", "d"
    tests = compare_groups(fit, groups, permutations=99).tests
    assert tests.loc[tests["overall"], "p"].iloc[0] < 0.05
