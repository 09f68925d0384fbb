from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pandas.testing import assert_frame_equal

from psyloom.errors import DataError
from psyloom.language import word_network
from psyloom.questionnaire import semantic_loadings


def loadings_for(result, factors, **options):
    return semantic_loadings(result.words.network, result.words.membership, factors, **options)


def test_jaccard_by_hand():
    network = word_network({"a": "I am happy.", "b": "Happiness fades.", "c": "Dogs bark."}, language="en")
    communities = pd.Series({"I": 1, "happy": 1, "happiness": 2, "fade": 2, "dog": 2, "bark": 2})
    table = semantic_loadings(network, communities, pd.Series({"a": 1, "b": 2, "c": 2})).table
    assert table["loading"].tolist() == [2 / 2, 1 / 5, 1 / 5, 4 / 4]
    assert table["shared_words"].tolist()[1:3] == [("happy",), ("happiness",)]


def test_each_planted_topic_loads_on_its_factor(demo_result):
    significant = demo_result.loadings.significant
    assert sorted(significant["factor"].unique()) == [1, 2, 3, 4]
    assert significant["p"].min() == pytest.approx(1 / 134_596)  # six of 24 items, in one way
    assert "night" in significant.set_index("factor").at[1, "shared_words"]


def test_the_cells_p_counts_every_assignment(demo_result):
    items = ["S1", "S2", "S3", "S5", "W1", "W2", "W6", "C1"]
    tables = [
        loadings_for(
            demo_result, pd.Series([2 - (item in own) for item in items], items), permutations=1
        ).table
        for own in combinations(items, 3)
    ]
    counts, p = (np.array([table[column] for table in tables]) for column in ("items", "p"))
    assert p == pytest.approx((counts[None] >= counts[:, None]).mean(axis=1))
    assert tables[0]["expected_items"].to_numpy() == pytest.approx(counts.mean(axis=0))


def test_random_factors_fire_one_time_in_twenty_but_not_with_the_papers_test(demo_result):
    factors, rng = demo_result.factors.membership, np.random.default_rng(0)
    permuted = [pd.Series(rng.permutation(factors.to_numpy()), index=factors.index) for _ in range(300)]
    tables = [loadings_for(demo_result, one, permutations=1).table for one in permuted]
    assert (pd.concat(tables)["p"] < 0.05).mean() <= 0.05
    assert 0.01 <= np.mean([table["significant"].any() for table in tables]) <= 0.06
    papers = pd.concat(
        [loadings_for(demo_result, one, test="signed-rank").table["p"] for one in permuted[:10]]
    )
    assert (papers < 0.05).mean() > 0.3


def test_few_permutations_change_no_verdict(demo_result):
    few = loadings_for(demo_result, demo_result.factors.membership, permutations=9, seed=5).table
    assert_frame_equal(few[["p", "p_adjusted"]], demo_result.loadings.table[["p", "p_adjusted"]])


def test_a_loading_spans_the_near_best_partitions():
    texts = {"a": "Dogs bark.", "b": "Cats purr.", "c": "Rain falls."}
    network, factors = word_network(texts, language="en"), pd.Series({"a": 1, "b": 2, "c": 2})
    best = pd.Series({"dog": 1, "bark": 1, "cat": 2, "purr": 2, "rain": 2, "fall": 2})
    other = best.mask(best.index == "purr", 1)
    table = semantic_loadings(
        network, best, factors, near_best=pd.concat([best] * 9 + [other] * 9, axis=1)
    ).table
    assert table.loc[0, ["loading", "low", "high"]].tolist() == pytest.approx([1, 2 / 3, 1])
    assert table.loc[1, ["loading", "low", "high"]].tolist() == pytest.approx([0, 0, 1 / 6])


def test_the_order_of_the_items_does_not_matter(demo_result):
    factors = demo_result.factors.membership
    turned = loadings_for(demo_result, factors.iloc[::-1], near_best=demo_result.words.louvain.near_best)
    assert_frame_equal(turned.table, demo_result.loadings.table)


@pytest.mark.parametrize(
    ("factors", "why"),
    [
        (dict.fromkeys(["S1", "S2", "W1", "W2"], 1), "one factor"),
        ({"S1": 1, "S2": 1, "S3": 1, "W1": 2, "W2": 2, "W3": 2}, "too few distinct ways"),
        ({"S1": 1, "S2": 1, "S3": 1, "S4": 1, "S5": 2, "S6": 2}, "adjusted p"),
    ],
)
def test_no_test_is_possible(demo_result, factors, why):
    loadings = loadings_for(demo_result, pd.Series(factors))
    assert why in loadings.untestable_reason
    assert loadings.obstacle == loadings.untestable_reason
    assert loadings.table["significant"].isna().all()
    assert loadings.table["loading"].notna().all()


def test_the_results_of_the_steps_draw_on_given_axes(demo_result):
    by_name = loadings_for(demo_result, demo_result.survey.items["subscale"], permutations=99)
    for step, label in ((demo_result.loadings, "F4"), (by_name, "Sleep")):
        ax = Figure().subplots()
        assert step.plot(ax) is ax.figure
        assert {label, "C1"} <= {text.get_text() for text in ax.texts}
        assert len(ax.patches) == len(step.table)
    ax = Figure().subplots()
    assert demo_result.overlap.plot(ax) is ax.figure
    assert sum(len(points.get_offsets()) for points in ax.collections) == 24 * 23 / 2
    with pytest.raises(DataError, match="no item with wording is in a factor"):
        loadings_for(demo_result, pd.Series({"absent": 1})).plot()
