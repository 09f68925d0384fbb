"""The paper's results on its own data."""

import numpy as np
import pandas as pd
import pytest
from planted import partition

from psyloom.psychometrics import efa
from psyloom.questionnaire import analyse, semantic_loadings
from psyloom.stats import purity

PAPERS_FACTORS = [
    [31, 42, 24, 16, 5, 3, 10, 26, 13, 37, 38, 21, 34, 17],
    [14, 35, 32, 29, 27, 6, 1, 11, 18, 39, 22, 8],
    [19, 2, 23, 7, 41, 4, 25, 15],
    [12, 33, 9, 40, 30, 20, 36, 28],
]


@pytest.fixture(scope="module")
def dass(data_folder):
    folder = data_folder / "questionnaires/dass42"
    return analyse(folder / "dass42.csv.gz", folder / "items.csv")


def test_factors(dass):
    assert partition(dass.factors.membership) == {
        frozenset(f"Q{n}A" for n in factor) for factor in PAPERS_FACTORS
    }
    assert dass.factors.purity == 40 / 42
    least = dass.factors.items["stability"].nsmallest(2)
    assert least.to_dict() == pytest.approx({"Q8A": 0.95, "Q22A": 0.95}, abs=0.04)


def test_words(dass):
    closeness = dass.words.network.words["closeness"]
    assert (closeness.idxmax(), closeness.max()) == ("I", pytest.approx(0.76, abs=0.05))
    assert 7 <= len(dass.words.communities) <= 10
    assert 2 <= len(dass.loadings.significant) <= 5


def test_randomly_dealt_wording_fires_about_one_time_in_twenty(dass):
    factors, rng = dass.factors.membership, np.random.default_rng(0)
    dealt = (pd.Series(rng.permutation(factors.to_numpy()), index=factors.index) for _ in range(200))
    tables = [
        semantic_loadings(dass.words.network, dass.words.membership, one, permutations=1).table
        for one in dealt
    ]
    assert (pd.concat(tables)["p"] < 0.05).mean() <= 0.05
    assert 0.01 <= np.mean([table["significant"].any() for table in tables]) <= 0.06


def test_three_factor_efa(dass):
    model = efa(dass.survey.responses, n_factors=3)
    assert [round(model.fit[name]) for name in ("aic", "bic")] == [3942530, 3943948]
    assert [round(model.fit[name], 3) for name in ("cfi", "rmsea")] == [0.927, 0.052]
    assert model.variance["sum_of_squares"].round(3).tolist() == [8.873, 7.685, 5.502]
    assert round(purity(model.factors, dass.survey.items["subscale"]), 2) == 0.88
