"""Paraphrases, the verdict on each item, and the figure that joins them."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from claims.meanings import WORDING, questionnaire
from pandas.testing import assert_frame_equal
from planted import answers, factor_correlations

from psyloom.errors import DataError
from psyloom.psychometrics.factor.multiple_group import common_factors
from psyloom.questionnaire import analyse, confirm, wording_residuals

QUICK = {"bootstrap": 0, "permutations": 999}


@pytest.fixture(scope="module")
def data():
    return questionnaire(np.random.default_rng(0), paraphrases=2, is_misfiled=True, people=2_000)


@pytest.fixture(scope="module")
def result(data):
    return analyse(**data, **QUICK)


def verdicts(result):
    return result.tables["item_verdicts"].set_index("item")


def test_the_multiple_group_method_recovers_a_true_model():
    loadings, factor = np.array([0.8, 0.7, 0.5, 0.6, -0.7, 0.4, 0.75]), np.array([1, 1, 1, 2, 2, 2, 2])
    matrix = np.outer(loadings, loadings) * np.where(factor[:, None] == factor, 1, 0.3)
    np.fill_diagonal(matrix, 1)
    found = common_factors(pd.DataFrame(matrix), pd.Series(factor), reverse=[4])
    assert found.structure.to_numpy()[range(7), factor - 1] == pytest.approx(np.abs(loadings), abs=1e-4)
    assert found.correlations.at[1, 2] == pytest.approx(0.3, abs=1e-4)
    assert found.residuals.abs().max(axis=None) < 1e-4


def test_planted_paraphrases_are_listed_with_their_lines(result):
    pairs = result.tables["wording_residuals"].query("paraphrase")
    assert sorted(pairs["model_line"]) == ["Q1 ~~ Q4", "Q10 ~~ Q8"]
    assert pairs["residual"].tolist() == pytest.approx([0.3, 0.3], abs=0.07)
    assert result.summary["wording_residuals"]["p"] < 0.01


def test_the_reliability_without_paraphrase_is_the_true_one():
    matrix = factor_correlations([7], loading=0.6)
    matrix[0, 3] = matrix[3, 0] = 0.36 + 0.5 * 0.64
    texts = [*WORDING["Thrift"][:3], "Each month I save a part of my money.", *WORDING["Thrift"][4:]]
    responses = answers(matrix, 20_000, categories=None)
    found = analyse(responses, dict(zip(responses, texts, strict=True)), **QUICK)
    (row,), truth = found.tables["paraphrase_reliability"].itertuples(), (7 * 0.6) ** 2 / matrix.sum()
    assert [row.alpha_without, row.omega_without] == pytest.approx([truth] * 2, abs=0.005)
    assert row.alpha - row.alpha_without == pytest.approx(7 / 6 * 0.64 / matrix.sum(), abs=0.003)


def test_confirm_reads_the_model_with_the_paraphrases(data, result, tmp_path):
    model = result.save(tmp_path / "out").parent / "models/with_paraphrases.lav"
    fitted = confirm(data["responses"], model=model)
    assert "F1_Thrift" in model.read_text()
    assert fitted.model.fit["cfi"] > 0.995
    covariances = fitted.model.parameters.query("op == '~~' and lhs != rhs and lhs.str.startswith('Q')")
    assert covariances["std"].tolist() == pytest.approx([0.3, 0.3], abs=0.07)


def test_dealt_wording_explains_true_residuals_one_time_in_twenty(data, result):
    rng, vectors, known = (
        np.random.default_rng(0),
        result.words.vectors,
        {"correlations": result.ega.correlations},
    )
    tests = [
        wording_residuals(
            data["responses"].head(300),
            vectors.set_axis(rng.permutation(vectors.index)),
            result.factors.membership,
            permutations=99,
            seed=seed,
            **known,
        )
        for seed in range(200)
    ]
    assert 0.01 <= np.mean([test.p < 0.05 for test in tests]) <= 0.07
    assert all(test.p < 0.05 for test in tests if (test.pairs["p_adjusted"] < 0.05).any())


def test_reversing_or_reordering_items_changes_no_evidence(data, result):
    responses, given = data["responses"], (result.words.vectors, result.factors.membership)
    turned = responses.assign(Q1=6 - responses["Q1"]).iloc[:, ::-1]
    first, second = (wording_residuals(one, *given, permutations=99) for one in (responses, turned))
    assert (first.r, first.p) == pytest.approx((second.r, second.p), abs=1e-4)
    assert first.pairs["residual"].abs().tolist() == pytest.approx(
        second.pairs["residual"].abs().tolist(), abs=1e-4
    )
    with pytest.raises(DataError, match="needs 5 items"):
        wording_residuals(responses.iloc[:, :4], *given)


def test_each_planted_fault_gets_its_verdict_and_no_other_item_does(result):
    table = verdicts(result)
    assert table.index[table["verdict"] == "review"].tolist() == ["Q2"]
    assert "filed under Exercise, but its answers go with Thrift" in table.at["Q2", "reason"]
    reworded = table[table["verdict"] == "reword"]
    assert {frozenset(pair) for pair in reworded["redundant_with"].items()} == {
        frozenset(("Q1", "Q4")),
        frozenset(("Q8", "Q10")),
    }
    assert len(reworded) == 2
    assert set(result.tables["redundant_pairs"]["remove"].explode().dropna()) <= set(reworded.index)


def test_bias_noise_and_stray_wording_are_each_named():
    rng = np.random.default_rng(1)
    data = questionnaire(rng, people=1_200)
    responses, items = data["responses"].assign(site=["a", "b"] * 600), data["items"]
    responses["Q3"] = (responses["Q3"] + (responses["site"] == "b")).clip(upper=5)
    responses["Q9"] = rng.permutation(responses["Q9"])
    items.loc[14, "text"] = "I save money by watching what I spend."
    table = verdicts(
        analyse(responses, items, group="site", factors="subscales", group_permutations=19, **QUICK)
    )
    flagged = table[table["verdict"] != "keep"]
    assert flagged["faults"].to_dict() == {"Q3": ("biased",), "Q9": ("weak",), "Q15": ("stray",)}
    assert flagged["verdict"].tolist() == ["review", "review", "reword"]


def test_a_loading_beyond_one_is_left_empty():
    matrix = pd.DataFrame([[1, 0.3, 0.3], [0.3, 1, 0.05], [0.3, 0.05, 1]])
    assert common_factors(matrix, pd.Series([1, 1, 1])).structure[1].isna().tolist() == [True, False, False]


def test_a_total_stands_in_where_no_grouping_holds(data, monkeypatch):
    monkeypatch.setattr("psyloom.questionnaire.structure.verdict._Evidence.holds", lambda *_: False)
    general = np.random.default_rng(0).integers(0, 3, (len(data["responses"]), 1)) * np.tile(
        [1] * 4 + [-1] * 3, 3
    )
    found = analyse(data["responses"] + general, data["items"][["item", "text"]], **QUICK)
    assert (found.summary["n_factors"], "total" in found.tables["scores"]) == (0, True)
    assert verdicts(found)["loading"].gt(0.3).all()
    assert verdicts(found)["factor"].isna().all()
    assert any(
        "in the total" in one for one in found.document.all_findings if one.code.startswith("paraphrases")
    )


def test_items_are_judged_without_wording_too(data, result):
    table = verdicts(analyse(data["responses"], **QUICK))
    assert table["meaning_own"].isna().all()
    assert_frame_equal(table[["loading"]], verdicts(result)[["loading"]])


def test_every_link_of_the_figure_names_a_part_that_is_drawn(result, tmp_path):
    page = result.save(tmp_path / "out").read_text("utf-8")
    links, drawn = (
        json.loads(re.search("data-links='(.*?)'", page)[1]),
        re.findall(r'<g id="(linked-[^"]*)"', page),
    )
    assert sorted({part for parts in links.values() for part in parts}) == sorted(drawn)
    assert sum(bool(re.fullmatch(r"linked-item-\d+", part)) for part in links["linked-factor-1"]) == 7
    assert sum(part.startswith("linked-to-filed_under") for part in drawn) == 1
    assert "www.w3.org" not in page
