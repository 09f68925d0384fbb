"""A code at the end of a scale is judged by evidence."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from planted import answers
from spss_files import with_value_labels

from psyloom.errors import DataError
from psyloom.readers import read_survey

AGREEMENT = dict(enumerate(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], 1))


def scale(seed=0, shift=0.0, categories=5, is_keyed=True):
    latent = answers(people=300, categories=None, seed=seed) + np.linspace(-0.3, 0.3, 15)
    latent.iloc[:, ::3] *= -1 if is_keyed else 1
    return (latent + shift).apply(np.digitize, bins=np.linspace(-1.2, 1.2, categories - 1)) + 1.0


def skipped(share, seed=0, is_clustered=False):
    rng = np.random.default_rng(seed + 1_000)
    return rng.random((300, 15)) < share * (rng.gamma(0.3, 1 / 0.3, (300, 1)) if is_clustered else 1)


@given(st.integers(0, 99), st.sampled_from([0, 6]), st.floats(0.01, 0.1), st.booleans(), st.booleans())
def test_a_code_for_no_answer_beside_the_scale_is_asked_about(seed, code, share, is_clustered, is_keyed):
    frame = scale(seed, is_keyed=is_keyed).mask(skipped(share, seed, is_clustered), code)
    with pytest.raises(DataError, match=rf"`missing=\[{code}\]`"):
        read_survey(frame)


@given(st.integers(0, 99), st.floats(0, 1.8), st.booleans())
def test_a_true_end_is_kept_however_rare(seed, shift, is_keyed):
    for frame in (scale(seed, shift, is_keyed=is_keyed) - 1, scale(seed, -shift, 6, is_keyed)):
        assert_array_equal(read_survey(frame).responses, frame)


def test_people_who_favour_both_ends_do_not_discredit_them():
    latent = answers(people=600, categories=None) * np.random.default_rng(1).lognormal(0, 0.7, (600, 1))
    frame = latent.apply(np.digitize, bins=np.linspace(-2, 2, 5))
    assert_array_equal(read_survey(frame).responses, frame)


def test_zeros_of_people_who_never_began_are_asked_about():
    frame = scale(is_keyed=False)
    frame.iloc[:40] = 0
    with pytest.raises(DataError, match=r"`missing=\[0\]`"):
        read_survey(frame)


@pytest.mark.parametrize("labels", [AGREEMENT, {1: "Yak", 5: "Wolf"}])
@pytest.mark.parametrize("code", [0, 6, 9])
@pytest.mark.parametrize("share", [0, 0.05])
def test_an_unknown_label_beside_a_whole_scale_is_no_answer(tmp_path, labels, code, share):
    survey = read_survey(
        with_value_labels(tmp_path, scale().mask(skipped(share), code), labels | {code: "Ez dakit"})
    )
    assert_array_equal(survey.responses, scale().mask(skipped(share)))
    assert survey.items[["lowest", "highest"]].drop_duplicates().values.tolist() == [[1, 5]]


def test_among_unknown_labels_a_refusal_is_asked_about_by_its_label(tmp_path):
    labels = dict(enumerate(["Yak", "Zebra", "Vole", "Xerus", "Wolf", "Ez dakit"], 1))
    path = with_value_labels(tmp_path, scale().mask(skipped(0.05), 6), labels)
    with pytest.raises(DataError, match=r"6 \('Ez dakit'\)"):
        read_survey(path)
    for missing in (6, "ez dakit"):
        survey = read_survey(path, missing=[missing])
        assert (survey.n_missing, survey.items["highest"].max()) == (skipped(0.05).sum(), 5)


def test_an_unknown_label_that_behaves_as_the_top_is_the_top(tmp_path):
    frame = scale(categories=6)
    assert_array_equal(
        read_survey(with_value_labels(tmp_path, frame, AGREEMENT | {6: "With all my heart"})).responses, frame
    )


def test_a_ceiling_in_a_small_sample_survives_a_few_careless_people():
    rows = ["33333333"] * 4 + ["44444444"] * 9 + ["55555555"] * 7 + ["11111111", "22322232"]
    rows += ["34433443", "43344334", "44434444", "33343333", "44443443", "34444344"] * 2
    rows += ["55333343", "53332433", "33553334", "35433255", "55433335", "43333552"]
    frame = pd.DataFrame([[int(code) for code in row] for row in rows]).add_prefix("Q")
    survey = read_survey(frame)
    assert_array_equal(survey.responses, frame)
    assert not survey.notes


@pytest.mark.parametrize("people", [15, 30, 60])
@pytest.mark.parametrize("categories", [5, 7, 10])
def test_categories_that_a_small_sample_skips_are_no_gaps(people, categories):
    for seed in range(10):
        frame = scale(seed, 1.0, categories, is_keyed=False).head(people)
        assert_array_equal(read_survey(frame, columns="Q*").responses, frame)
