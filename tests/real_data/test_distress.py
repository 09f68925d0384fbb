"""The distress scorer on Kjell's participants, Dreaddit and real recalls."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from psyloom import distress
from psyloom.distress.builtin.features import Answer, feature_table
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.distress.builtin.ridge import MIXES, ScaleModel, held_out_accuracy
from psyloom.distress.entries import entries_of
from psyloom.language import load_encoder
from psyloom.learning import grouped_folds
from psyloom.readers.lexicons.associations import read_associations


@pytest.fixture(scope="module")
def kjell(data_folder):
    words, texts = (
        pd.read_csv(data_folder / "text" / f"kjell_dep_wor_{name}", keep_default_na=False)
        for name in ("words.csv", "texts.csv.gz")
    )
    answers = [
        answer
        for listed, written in zip(
            words[["Depword", "Worword"]].to_numpy(), texts[["Deptext", "Wortext"]].to_numpy(), strict=True
        )
        for answer in (
            *(Answer.of_list(entries_of(cell, is_list=True)) for cell in listed),
            *map(Answer.of_text, written),
        )
    ]
    return feature_table(answers, load_encoder(), built_in_scorer().writer).reshape(500, 2, 2, -1), words[
        ["PHQ9tot", "GAD7tot"]
    ].to_numpy(float)


@pytest.fixture(scope="module")
def lessons():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "scripts")
        return import_module("build_scorer").lessons_for(built_in_scorer().writer)


def test_held_out_accuracy_and_coverage(kjell, lessons):
    table = held_out_accuracy(*kjell, lessons, repeats=2, seed=1).set_index(["answers", "scale"])
    assert table.at[("both word lists", "PHQ-9"), "r"] >= 0.67
    assert table.at[("both texts", "PHQ-9"), "r"] >= 0.60
    assert table["coverage"].between(0.87, 0.93).all()


def test_shuffled_labels_give_nothing(kjell, lessons):
    """One shuffle's r has an SD of about .05, so the mean is over twelve, fitted side by side."""
    X, y = kjell
    shuffled = np.column_stack([np.random.default_rng(seed).permutation(y[:, 0]) for seed in range(12)])
    per_fold = []
    for fold in grouped_folds(np.arange(len(y)), folds=5):
        model = ScaleModel(highest=(27,) * 12).fit(X[fold.train], shuffled[fold.train], lessons)
        for name, used in MIXES.items():
            predicted = pd.DataFrame(
                model.predict(np.where(np.reshape(used, (2, 2, 1)), X[fold.test], np.nan))
            )
            varying = predicted.loc[:, predicted.std() > 1e-9]  # the others have an r of 0
            per_fold.append((name, varying.corrwith(pd.DataFrame(shuffled[fold.test])).sum() / 12))
    means = pd.DataFrame(per_fold).groupby(0)[1].mean()
    assert means.abs().max() < 0.05, means


def test_the_shipped_model_is_the_one_that_this_code_fits(kjell, lessons):
    X, y = kjell
    np.testing.assert_allclose(
        built_in_scorer().totals.predict(X), ScaleModel().fit(X, y, lessons).predict(X), atol=0.01
    )


def test_real_answers_are_scored(data_folder):
    for column in ("Depword", "Worword"):
        assert (
            distress.score(data_folder / "text/kjell_dep_wor_words.csv", words=column).summary[
                "share_abstained"
            ]
            <= 0.05
        )
    posts = pd.read_csv(data_folder / "text/dreaddit-test.csv.gz")
    scores = distress.score(posts, text="text", points=True).scores
    assert max(scores["stress"].isna().mean(), scores["stress"][:250].isna().mean()) <= 0.05
    assert ((scores["stress"] > 0.5) == posts["label"]).mean() > 0.72
    assert (scores["use"] == "ranking only").mean() > 0.85


def test_real_recalls_score_end_to_end(data_folder):
    ratings = data_folder / "text/Ratings_Warriner_et_al.csv.gz"
    result = distress.score(data_folder / "text/ert_recalls_long.csv", words="lemma", lexicon=ratings)
    assert result.statuses.to_dict() == {"scored": 196}
    assert result.circumplex.query("dimension == 'valence'")["d"].max() < -1


def test_training_on_usf_associations(data_folder):
    folder = data_folder / "text/usf_associations"
    assert len(read_associations(folder)) > 72_000
    result = distress.train(
        data_folder / "text/kjell_dep_wor_words.csv",
        words=["Depword", "Worword"],
        label="PHQ9tot",
        associations=folder,
        repeats=1,
    )
    assert result.summary["labels"]["PHQ9tot"]["r"] > 0.6
