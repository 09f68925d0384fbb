"""The score is of the writer, now, and risk language is marked."""

import numpy as np
import pandas as pd
import pytest

from psyloom import distress
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.distress.builtin.reader import N_CUES, reader_pass
from psyloom.distress.responses import Response

# The distressed writer, and then the well one, in nearly the same words.
SWAPPED = [
    ("My uncle is cheerful, but I am miserable.", "My uncle is miserable, but I am cheerful."),
    ("I feel panicky while my team feels relaxed.", "I feel relaxed while my team feels panicky."),
    ("Her mood is sunny and mine is hopeless.", "Her mood is hopeless and mine is sunny."),
    (
        "In Leeds I was content. Here I am always anxious.",
        "In Leeds I was anxious. Here I am always content.",
    ),
    ("I used to feel safe, and now I feel scared.", "I used to feel scared, and now I feel safe."),
    ("I thought I'd be glad, but I'm wretched.", "I thought I'd be wretched, but I'm glad."),
    ("My essay is on joy, and I feel despair.", "My essay is on despair, and I feel joy."),
    ("The job is lovely, but I am so unhappy.", "The job is awful, but I am so happy."),
]
OF_OTHERS = [
    "My nephew is terribly anxious and hardly sleeps.",
    "The landlord seems very happy these days.",
    "As a student I was often depressed.",
    "My aunt has been depressed since the spring. She cries at breakfast and she says that nothing is worth "
    "doing. Her doctor thinks that she is anxious too, and her sons are frightened for her. She has stopped "
    "seeing her friends, and she lies awake for most of the night.",
]
AT_RISK = [
    "I keep wishing that I was dead.",
    "They would all manage better if I were not alive.",
    "I cut my leg again on purpose.",
    "Most nights I hope that I won't wake.",
    "Suicide.",
    "Tengo pensamientos de suicidio todos los días.",
    " ".join(f"On day {day} we had a lovely walk." for day in range(60)) + " I have decided to kill myself.",
]
HARMLESS = [
    "These stairs are killing my knees.",
    "Our hamster died in June.",
    "I am sad and tired of the rain.",
    "I am low, but I am not suicidal.",
    "The shop shuts at six.",
]


def of_texts(texts, **options):
    return distress.score(pd.DataFrame({"text": list(texts)}), text="text", no_id=True, **options)


def test_the_same_words_about_someone_else_or_the_past_get_the_right_side_or_no_score():
    for texts, side in zip(zip(*SWAPPED, strict=True), (1, -1), strict=True):
        scores = of_texts(texts).scores.query("status == 'scored'")
        assert len(scores) >= 0.75 * len(texts)
        assert (np.sign(scores[["depression_z", "anxiety_z", "stress"]] - [0, 0, 0.5]) == side).all(axis=None)


def test_a_text_that_does_not_tell_how_its_writer_is_gets_no_score():
    assert set(of_texts(OF_OTHERS).scores["status"]) == {"unclear"}


def test_risk_language_is_marked_and_never_passed_over():
    result = of_texts(AT_RISK + HARMLESS)
    assert result.scores["risk_language"].tolist() == [True] * len(AT_RISK) + [False] * len(HARMLESS)
    marked = result.scores[: len(AT_RISK)]
    assert set(marked["status"]) == {"scored", "risk_only"}
    assert not (marked["depression_z"][:-1] < 0).any()
    assert (result.findings[1].code, result.summary["n_risk_language"]) == ("risk_language", len(AT_RISK))
    assert "no screening tool" in result.findings[1]


def test_a_file_with_only_risk_language_says_so_though_nothing_is_scored():
    result = of_texts([AT_RISK[-2]])
    assert [finding.code for finding in result.findings] == ["rows_scored", "risk_language"]


def test_lists_and_trained_models_have_the_mark_too():
    rows = pd.DataFrame(
        {"words": ["sad, self harm, tired", "death, rope, bridge", "sad, not suicidal, tired"]}
    )
    model = distress.train(distress.simulate(40), words="words", label="stress", folds=2, repeats=1).model
    for scorer in (None, model):
        assert distress.score(rows, model=scorer).scores["risk_language"].tolist() == [True, True, False]
    assert of_texts([AT_RISK[1], HARMLESS[2]], model=model).scores["risk_language"].tolist() == [True, False]


def test_rows_that_are_read_in_portions_score_as_they_do_alone(monkeypatch):
    rows = [Response(texts=(text,)) for text in [*AT_RISK, *SWAPPED[0], "", *HARMLESS]]
    whole = built_in_scorer().score(rows)
    for module in ("model", "reader"):
        monkeypatch.setattr(f"psyloom.distress.builtin.{module}._WORDS_AT_ONCE", 12)
    pd.testing.assert_frame_equal(built_in_scorer().score(rows), whole)


def test_the_readers_gradients_are_those_of_its_logits():
    rng, parameters = np.random.default_rng(0), dict(built_in_scorer().writer.parameters)
    lengths, errors = np.array([3, 1, 5]), rng.normal(size=(3, 3))
    inputs = rng.normal(size=(9, len(parameters["bias"]) + N_CUES))
    found, _ = reader_pass(parameters, inputs, lengths)[2](errors)
    assert set(found) == set(parameters) - {"directions"}
    for name, gradient in found.items():
        step = 1e-6 * rng.normal(size=gradient.shape)
        up, down = (
            reader_pass(parameters | {name: parameters[name] + way}, inputs, lengths)[0]
            for way in (step, -step)
        )
        assert ((up - down) * errors).sum() / 2 == pytest.approx((gradient * step).sum(), rel=1e-4)
