"""Models that users saved with an earlier format give the scores that they gave then.

They were trained on simulated data. Never rebuild them: a new format gets a new folder, and a migration.
"""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from psyloom import corpus, distress
from psyloom.errors import SettingError
from psyloom.learning.model_files import MODEL_FORMAT

FOLDERS = [Path(__file__).with_name(f"format-{number}") for number in range(1, MODEL_FORMAT + 1)]
each_format = pytest.mark.parametrize("folder", FOLDERS)


@each_format
def test_a_stored_distress_model(folder):
    expected = pd.read_csv(folder / "distress.csv")
    scores = distress.score(expected[["words"]], words="words", model=folder / "distress").scores
    methods = ["perceptron", "tree", "lstm", "ridge"]
    np.testing.assert_allclose(scores[methods], expected[methods], atol=1e-5)


@pytest.mark.parametrize("method", ["bigrams", "combined"])
@each_format
def test_a_stored_classifier(folder, method):
    expected = pd.read_csv(folder / "corpus.csv")
    found = corpus.TextClassifier.load(folder / method).predict_proba(expected["text"])
    np.testing.assert_allclose(found[:, 1], expected[method], atol=1e-4)


@each_format
def test_a_stored_classifier_knows_its_encoder_and_refuses_another(folder, tmp_path):
    assert corpus.TextClassifier.load(folder / "bigrams").encoder_ is None
    model = corpus.TextClassifier.load(folder / "combined", encoder_model="all-MiniLM-L6-v2")
    assert model.encoder_ == ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
    with pytest.raises(SettingError, match=r"made with the sentence encoder all-MiniLM-L6-v2 .* no other"):
        corpus.TextClassifier.load(folder / "combined", encoder_model="all-MiniLM-L12-v2")
    again = model.save(tmp_path)
    assert corpus.TextClassifier.load(again).encoder_ == model.encoder_
    assert corpus.TextClassifier.load(again).checksum() == model.checksum()


@pytest.mark.parametrize("folder", FOLDERS[1:])
def test_a_stored_model_of_scores(folder):
    expected = pd.read_csv(folder / "relate.csv")
    found = corpus.TextModel.load(folder / "relate").predict(expected.pop("text"))
    np.testing.assert_allclose(found[expected.columns], expected, atol=1e-3)
