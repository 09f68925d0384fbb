import pickle

import numpy as np
import pytest

from psyloom.corpus import TextClassifier, simulate_posts
from psyloom.downloads import built_once
from psyloom.errors import SettingError
from psyloom.language.encoders import load_encoder, load_encoder_for_posts, load_same_encoder

TEXTS = [*simulate_posts(12)["text"], "", "sad", "glad", "?!", "I cannot sleep. " * 120]


def test_its_vectors_are_nearly_those_of_full_precision():
    cosines = (load_encoder_for_posts().encode(TEXTS) * load_encoder().encode(TEXTS)).sum(axis=1)
    assert 0.99 < cosines.min() <= cosines.max() < 0.99999


def test_a_vector_depends_on_no_other_text():
    encoder, alike = load_encoder_for_posts(), ["I am sad.", "I am glad.", "Rent is due.", "We won it!"]
    alone = np.vstack([encoder.encode([text]) for text in alike + TEXTS])
    np.testing.assert_array_equal(encoder.encode(alike + TEXTS, jobs=2), alone)


def test_each_precision_is_an_encoder_of_its_own():
    quick, full = load_encoder_for_posts(), load_encoder_for_posts(encoder_model="all-MiniLM-L6-v2")
    assert full is load_encoder()
    assert pickle.loads(pickle.dumps(quick)) is load_same_encoder(quick.identity) is quick
    with pytest.raises(SettingError, match="8-bit quantised"):
        load_same_encoder(quick.identity, encoder_model="all-MiniLM-L6-v2")
    with pytest.raises(SettingError, match="reads only English"):
        load_encoder_for_posts("de", encoder_model=quick.name)


@pytest.mark.parametrize("name", [None, "all-MiniLM-L6-v2"])
def test_a_saved_model_keeps_its_precision(name, tmp_path):
    posts = simulate_posts(40)
    model = TextClassifier("combined", encoder_model=name).fit(posts["text"], posts["label"])
    model.save(tmp_path)
    loaded = TextClassifier.load(tmp_path)
    assert loaded.own_encoder() is load_encoder_for_posts(encoder_model=name)
    np.testing.assert_array_equal(loaded.predict_proba(TEXTS[:5]), model.predict_proba(TEXTS[:5]))


def test_what_was_built_is_kept_unless_it_is_damaged(tmp_path, monkeypatch):
    monkeypatch.setenv("PSYLOOM_CACHE", str(tmp_path))
    assert built_once("thing", lambda: b"first") == built_once("thing", lambda: b"second") == b"first"
    (path := tmp_path / "built/thing").write_bytes(path.read_bytes().replace(b"first", b"fyrst"))
    assert built_once("thing", lambda: b"third") == b"third"
