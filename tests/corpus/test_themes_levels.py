"""Broad and fine themes on planted vectors: their shares, their stability, merging and saving."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from psyloom.corpus.themes import ThemeModel
from psyloom.corpus.themes.clusters.stability import beyond_chance, found_twice
from psyloom.corpus.themes.fitting import find_hierarchy, fit_themes
from psyloom.corpus.themes.levels.analysis import judged
from psyloom.corpus.themes.levels.words import _name, _names, _places
from psyloom.corpus.themes.words import Word
from psyloom.downloads import EncoderId
from psyloom.language.encoders.sentences import Sentences

WIDTH, LENGTH = 60, 4


class Planted(SimpleNamespace):
    __hash__ = object.__hash__


ENCODER = Planted(dimensions=WIDTH, identity=EncoderId("planted", "1"))
AXES = np.eye(WIDTH)
NESTED = 1.3 * AXES[:3].repeat(3, axis=0) + AXES[3:12]  # three broad themes of three fine ones


def written(centres, themes, noise=0.1, seed=0):
    """`themes` is texts by sentences."""
    vectors = centres[themes.ravel()] + np.random.default_rng(seed).normal(0, noise, (themes.size, WIDTH))
    cells = np.full(themes.size, 1 / LENGTH), np.arange(themes.size), np.arange(0, themes.size + 1, LENGTH)
    return Sentences(normalize(vectors).astype(np.float32), csr_array(cells))


@pytest.fixture(scope="module")
def nested():
    truth = 3 * np.repeat([0, 1, 2], [60, 50, 40])[:, None]
    truth = truth + np.random.default_rng(0).integers(3, size=(150, LENGTH))
    sentences = written(NESTED, truth)
    return truth, sentences, fit_themes(sentences, np.arange(150), encoder=ENCODER, seed=0)


def test_planted_fine_themes_are_found_inside_their_broad_ones(nested):
    truth, sentences, model = nested
    reading = model.read(sentences)
    assert list(model.table["theme"]) == ["T1", "T2", "T3", *(f"T{a}.{b}" for a in "123" for b in "123")]
    assert adjusted_rand_score(truth.ravel(), reading.labels) > 0.98
    assert list(reading.leading) == list(truth[:, 0] // 3 + 1)
    assert set(judged(model)["verdict"]) == {"stable"}


def test_a_text_holds_several_themes_whatever_texts_come_with_it(nested):
    *_, model = nested
    texts = written(NESTED, np.array([[0, 0, 1, 3], [6, 7, 3, 3], [0, 3, 6, 6]]), seed=1)
    shares = model.shares(texts)
    assert_allclose(shares[["T1", "T2", "T3"]].loc[[0, 2]], [[0.75, 0.25, 0], [0.25, 0.25, 0.5]])
    assert_allclose(shares.filter(like=".").T.groupby(lambda code: code[:2]).sum().T, shares.iloc[:, :3])
    assert_allclose(shares.sum(axis=1), 2)
    assert all(model.shares(texts.take(np.array([row]))).iloc[0].equals(shares.loc[row]) for row in range(3))
    empty = texts._replace(weights=csr_array((2, texts.weights.shape[1])))
    assert not model.shares(empty).to_numpy().any()


def test_the_theme_of_the_whole_text_always_leads(nested):
    *_, model = nested
    texts = written(NESTED, np.random.default_rng(2).integers(9, size=(200, LENGTH)), noise=0.3)
    broad, shares = model.hierarchy.broad, model.shares(texts).iloc[:, :3].to_numpy()
    points = normalize(texts.of_texts() - broad.text_mean)
    nearest = np.linalg.norm(points[:, None] - broad.centres, axis=2).argmin(axis=1)
    assert list(shares.argmax(axis=1)) == list(nearest)
    assert (np.sort(shares)[:, -1] > np.sort(shares)[:, -2]).all()


def test_texts_that_mix_their_subjects_get_fine_themes_that_hold_at_another_seed():
    truth = np.random.default_rng(0).integers(8, size=(90, LENGTH))
    sentences = written(AXES[:8] + AXES[8], truth)
    first, second = (
        find_hierarchy(sentences, range(90), ENCODER, "", p_subjects=0, seed=at) for at in (0, 1)
    )
    reading = first.model.read(sentences)
    assert first.clusters.structure == "unclear"
    assert adjusted_rand_score(truth.ravel(), reading.labels) > 0.98
    assert list(reading.leading) == list(first.clusters.labels)
    assert second.model.shares(sentences).equals(reading.shares)
    assert not second.model.table["stability"].equals(first.model.table["stability"])


def test_noise_has_no_stable_theme_and_without_subjects_no_theme():
    sentences = written(np.zeros((1, WIDTH)), np.zeros((80, LENGTH), int))
    themes = judged(fit_themes(sentences, range(80), encoder=ENCODER, seed=0))
    assert set(themes.loc[themes["level"] == "fine", "verdict"]) == {"unstable"}
    alone = find_hierarchy(sentences, range(80), ENCODER, "", p_subjects=0.5).model
    assert list(alone.table["theme"]) == ["T1"]


def test_one_writers_habit_is_no_theme():
    truth = np.random.default_rng(0).integers(6, size=(100, LENGTH))
    truth[:30, 0], people = 6, np.maximum(np.arange(100), 29)
    sentences = written(AXES[:7], truth)
    shares = fit_themes(sentences, people, encoder=ENCODER, seed=0).shares(sentences)
    assert (shares > 0).groupby(people).any().sum().min() >= 5


def test_stability_is_the_overlap_of_the_halves_unless_both_miss_the_theme():
    themes, first, second = np.repeat([0, 1], 4), np.repeat([0, 1], [3, 5]), np.repeat([1, 0], [5, 3])
    assert_allclose(found_twice(themes, first, second, 2), 3 / 5)
    assert_allclose(found_twice(np.repeat([0, 1], [6, 2]), *np.zeros((2, 8), int), 2), [6 / 8, 2 / 8])
    assert_allclose(beyond_chance(themes, np.tile([0, 1], 4)), 0, atol=1e-12)


def test_one_name_merges_themes_of_a_level_and_a_saved_model_keeps_it(nested, tmp_path):
    _, sentences, model = nested
    before = model.shares(sentences)
    merged = replace(model, names={"T1": "Life", "T3": "life", "T1.1": "Life", "T2.2": "LIFE"})
    table, after = merged.table.set_index("theme"), merged.shares(sentences)
    assert {"T3", "T2.2"} == set(before) - set(after)
    assert list(table.loc[["T1.1", "T3.1"], "parent"]) == ["T1", "T1"]
    assert list(table.index[table["stability"].isna()]) == ["T1", "T2", "T1.1"]
    assert_allclose(after["T1.1"], before["T1.1"] + before["T2.2"])
    assert_allclose(after["T1"], before["T1"] + before["T3"] + before["T2.2"])
    assert (model.moved, merged.moved) == ({}, {"T2.2": "T1"})
    loaded = ThemeModel.load(merged.save(tmp_path / "model"))
    pd.testing.assert_frame_equal(loaded.table, merged.table)
    assert loaded.shares(sentences).equals(after)


def test_a_run_of_words_goes_to_its_own_sentence():
    runs = [[Word(word, word, "NN") for word in run.split()] for run in ("sleep", "rent high", "sleep")]
    assert _places(runs, ["I sleep.", "Rent is high.", "I don't sleep."]) == [0, 1, 2]


def test_a_name_has_no_second_form_of_a_word():
    assert _name(["depression", "depressed", "not depressed", "mood"]) == "depression, not depressed, mood"
    assert _name(["worried", "shop", "worry", "shopping"]) == "worried, shop"


def test_rare_words_name_no_theme_and_a_group_is_named_after_its_fine_themes():
    rows = [(1, "class", 0.2), (2, "tax", 0.5), (3, "home", 0.3), (3, "stay", 0.2), (4, "food", 0.4)]
    words = pd.DataFrame(
        [*rows, (5, "surreal", 0.03), (6, "guy", 0.12)], columns=["cluster", "word", "share"]
    )
    assert _names(words, None).to_dict() == {1: "class", 2: "tax", 3: "home, stay", 4: "food"}
    assert _names(words, np.array([0, 0, 1])).to_dict() == {1: "home, food, stay", 3: "home, stay", 4: "food"}
