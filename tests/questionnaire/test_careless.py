"""Which rows are set aside as careless or copied, and which stay."""

import numpy as np
import pandas as pd
import pytest
from claims.questionnaire import answers, floor, structure

from psyloom.errors import DataError
from psyloom.psychometrics import ega
from psyloom.questionnaire import analyse
from psyloom.questionnaire.careless.rows import careless_rows, copied_rows, straight_lines


def sample(sizes=(6, 6, 6), people=400, *shares, seed=0, loading=0.7, **faults):
    rng = np.random.default_rng(seed)
    return answers(structure(sizes, rng, loading=loading), people, rng, *shares, **faults)


def with_lines(responses, count=60):
    responses.iloc[:count] = np.resize([1.0, 2, 3, 4, 5], (count, 1)) * np.ones(responses.shape[1])
    return responses


def test_straight_lines_go_and_the_result_is_that_without_them():
    responses = with_lines(sample(keyed=True))
    result, clean = analyse(responses, bootstrap=0), analyse(responses[60:], bootstrap=0)
    pd.testing.assert_frame_equal(result.tables["factors"], clean.tables["factors"])
    assert len(result.factors.reverse) == 6
    assert result.tables["rows"].to_numpy().tolist() == [["analysed", 340], ["one answer throughout", 60]]
    assert result.tables["scores"]["row"].tolist() == list(range(61, 401))
    assert result.findings[1].code == "careless_rows"
    assert "With them, " in result.findings[1]
    assert ega(responses).n == 400


def test_keep_careless_keeps_all():
    result = analyse(with_lines(sample(keyed=True)), keep_careless=True, bootstrap=0)
    assert result.summary["n_respondents"] == 400
    assert "careless_kept" in [note.code for note in result.notes]


def test_a_row_that_changes_nothing_is_a_note_and_no_finding():
    result = analyse(with_lines(sample(keyed=True), 1), bootstrap=0)
    assert [note for note in result.notes if "much the same" in note]
    assert "careless_rows" not in [finding.code for finding in result.document.all_findings]


@pytest.mark.parametrize("share", [0.5, 0.8, 0.95])
@pytest.mark.parametrize("sizes", [(5,), (9,), (7, 7, 7)])
def test_a_floor_is_neither_careless_nor_copied(share, sizes):
    responses = sample(sizes, 2_000, floor(share), loading=0.8)
    is_straight = straight_lines(responses)
    assert is_straight.sum() > 5
    assert not careless_rows(responses, is_straight).any()
    assert not copied_rows(responses[~is_straight]).any()


@pytest.mark.parametrize("people", [100, 1_000, 20_000])
@pytest.mark.parametrize("items", [6, 10, 16])
def test_rows_that_match_by_chance_stay(people, items):
    responses = sample((items,), people, (0.15, 0.45, 0.8), loading=0.8, keyed=True, missing=0.005)
    assert not copied_rows(responses).any()


@pytest.mark.parametrize("items", [6, 24])
def test_a_file_that_was_pasted_again_counts_once(items):
    once = sample((items,), 150)
    is_copy = copied_rows(pd.concat([once] * 3, ignore_index=True).sample(frac=1, random_state=0))
    assert (~is_copy).sum() == 150


def test_copies_give_noise_no_structure():
    responses = answers(np.eye(20), 100, np.random.default_rng(1))
    result = analyse(pd.concat([responses, *[responses[:70]] * 4], ignore_index=True), bootstrap=0)
    assert (result.summary["structure"], result.summary["n_copied"]) == ("none", 280)
    assert result.tables["scores"]["row"].tolist() == list(range(1, 101))
    assert "parallel analysis would give" in result.findings[1]


def test_the_same_answers_on_another_occasion_are_no_copy():
    first = sample(people=150, keyed=True).assign(id=range(1, 151), wave=1)
    later = with_lines(first.iloc[:, :-2].copy(), 3).assign(id=range(1, 151), wave=2)
    summary = analyse(pd.concat([first, later], ignore_index=True), bootstrap=0).summary
    assert [summary[key] for key in ("n_copied", "n_careless", "n_respondents", "n_rows")] == [0, 3, 150, 297]


def test_too_few_real_rows_are_refused_with_the_cause():
    with pytest.raises(DataError, match=r"only 25 respondents are left.*keep_careless"):
        analyse(pd.concat([sample(people=25)] * 4, ignore_index=True))
