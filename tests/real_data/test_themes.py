"""Themes of Dreaddit's stress posts, and the stressor classifier on SAD."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from psyloom.corpus.posts.reading import encode_posts
from psyloom.corpus.themes import find_themes, load_stressor_model
from psyloom.language import load_encoder


def test_the_shipped_classifier_is_the_scripts_and_reaches_its_accuracy(data_folder):
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/build_stressors.py"))
    data, model = pd.read_csv(data_folder / "text/sad_stressors.csv.gz"), load_stressor_model()
    vectors, labels = (
        encode_posts(list(data["sentence"]), load_encoder()),
        data["top_label"].to_numpy(dtype=object),
    )
    measured = script["cross_validate"](vectors, labels, data["is_stressor"].to_numpy(dtype=bool))
    assert measured["accuracy"] >= 0.71
    assert measured == pytest.approx(model.measured, abs=0.01)
    assert model.names == tuple(sorted(set(labels)))
    refitted = script["classifier"]().fit(vectors, labels)
    assert np.abs(refitted.predict_proba(vectors) - model.linear.predict_proba(vectors)).mean() < 0.002


def test_turmoil_seldom_hides_a_held_out_stressor(data_folder):
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/themes.py"))
    measured = script["turmoil"](pd.read_csv(data_folder / "text/sad_stressors.csv.gz"))
    assert (measured.loc[["one joined sentence", "between two of turmoil"], "turmoil"] < 0.2).all()
    assert measured.at["three of turmoil", "right"] > 0.7
    assert measured.at["as written", "right"] > 0.73


def test_stress_posts_fall_into_their_forums_and_anxiety_has_sensible_links(data_folder):
    posts = pd.read_csv(data_folder / "text/dreaddit-test.csv.gz")
    result = find_themes(posts, where=["label=1"])
    forums = posts.loc[posts["label"] == 1, "subreddit"].to_numpy()
    by_forum = pd.crosstab(forums, result.posts["cluster"], normalize="index").loc[
        ["anxiety", "relationships", "assistance"]
    ]
    assert by_forum.idxmax(axis=1).is_unique
    assert by_forum.max(axis=1).min() > 0.5
    assert "anxiety" in result.themes.set_index("cluster").at[by_forum.loc["anxiety"].idxmax(), "name"]
    assert result.clusters.is_weak
    assert result.clusters.k == 3
    links = result.graph.around("anxiety").set_index("neighbour")
    assert {"depression", "attack"} <= set(links["trigram_people"].nlargest(5).index)
    assert list(links.loc[["depression", "feel"], "above_chance"]) == [True, False]
