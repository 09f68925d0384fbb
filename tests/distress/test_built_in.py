"""The scorer that needs no training."""

import tomllib
from dataclasses import replace
from functools import partialmethod
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom import distress
from psyloom.distress.builtin.model import FOLDER, NAMES, built_in_scorer
from psyloom.distress.responses import Response
from psyloom.distress.scorer import word_effects
from psyloom.errors import DataError, SettingError
from psyloom.notes import Note
from psyloom.parallel.parts import Parts

EXAMPLES = {
    name: text.strip().splitlines()
    for name, text in tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8")).items()
}
SCORES = list(NAMES)
STANDARD = ["depression_z", "anxiety_z", "stress"]
IN_POINTS = replace(built_in_scorer(), has_training_prompts=True)


def of_texts(texts):
    return IN_POINTS.score([Response(texts=(text,)) for text in texts])


def of_lists(lists):
    return IN_POINTS.score([Response(lists=(tuple(words),)) for words in lists])


def test_negation_turns_a_score_around():
    worse, better = (
        of_texts(side)[SCORES]
        for side in zip(*(pair.split(" | ") for pair in EXAMPLES["pairs"]), strict=True)
    )
    in_order = worse > better
    assert in_order.iloc[:2].all(axis=None)
    assert (in_order.mean() >= 0.9).all()


def test_it_abstains_on_emotionless_text_and_not_on_short_emotional_text():
    assert (of_texts(EXAMPLES["emotionless"])["status"] == "no_emotion").mean() >= 0.9
    abstained = np.array(EXAMPLES["emotional"])[of_texts(EXAMPLES["emotional"])["status"] != "scored"]
    assert set(abstained) <= {"Over the moon."}  # an idiom, and a known miss
    assert of_lists([["fork", "gun", "sweet", "thursday", "free"]])["status"].tolist() == ["no_emotion"]


def test_a_status_says_why_there_is_no_score():
    foreign = [
        "Ich bin sehr traurig und habe Angst.",
        "Estoy muy triste y cansada",
        "我很难过",
        "Мне грустно",
    ]
    scores = of_texts(["", " ?! ", "12345", *foreign, "sad"])
    assert scores["status"].tolist() == ["empty"] * 3 + ["not_english"] * 4 + ["scored"]
    assert scores[SCORES].iloc[:-1].isna().all(axis=None)


@given(
    st.lists(st.sampled_from(EXAMPLES["emotional"]), min_size=1, max_size=3),
    st.sampled_from(["", " ", "\n", ". "]),
    st.integers(2, 40),
)
def test_repeating_a_text_does_not_move_its_score(sentences, joiner, times):
    text = " ".join(sentences)
    once, repeated = of_texts([text, joiner.join([text] * times)])[SCORES].to_numpy()
    np.testing.assert_allclose(repeated, once, atol=1e-6)


@pytest.mark.parametrize("stop", [". ", " "], ids=["sentences", "no punctuation"])
def test_the_end_of_a_long_text_counts(stop):
    start = stop.join(f"on day {day} of the trip we walked to another village" for day in range(40)) + stop
    endings = [
        stop.join(f"after {day} days I feel {mood}" for day in range(30)) for mood in ("hopeless", "happy")
    ]
    sad, glad = of_texts([start + ending for ending in endings])["depression"]
    assert sad > glad + 3


def test_a_score_does_not_depend_on_other_rows_or_on_typing():
    texts = ["I don't feel well. Nothing is fun.", *EXAMPLES["emotional"]]
    alone = of_texts(["I DON’T FEEL WELL.\n\nNothing  is fun", "I dont feel well. Nothing is fun."])
    assert (alone[SCORES] == of_texts(texts)[SCORES].iloc[0]).all(axis=None)


def test_the_words_of_a_list_account_for_its_score():
    row = Response((("hopeless", "calm", "miserable", "happy"),))
    scores, words = IN_POINTS.score_and_explain([row])
    effects = word_effects(words, "depression").set_index("word")["effect"]
    assert effects[["hopeless", "miserable"]].min() > 0 > effects[["calm", "happy"]].max()
    assert scores.at[0, "depression"] - IN_POINTS.scales[0].training_mean == pytest.approx(
        effects.sum(), abs=0.03
    )
    assert scores.at[0, "depression_words"] == "; ".join(f"{w} ({e:+.2f})" for w, e in effects.items())
    assert "not enjoy (+" in of_texts(["I do not enjoy my days with Margaret"]).at[0, "depression_words"]


def test_scores_stay_on_their_scales_and_one_answer_has_a_wider_interval_than_four():
    mixed = (
        "Some days are hard, some are fine. I feel tired and a little worried in the mornings, and by the "
        "evening I am usually calm enough to enjoy a meal with my family."
    )
    middling = Response((("tired", "okay", "worried", "calm", "sad"),) * 2, (mixed,) * 2)
    rows = [
        Response(texts=middling.texts[:1]),
        middling,
        Response((("joyful", "happy"),)),
        Response((("suicidal",),)),
    ]
    scores = IN_POINTS.score(rows)
    for name, highest in (("depression", 27), ("anxiety", 21)):
        ends = scores[[f"{name}_low", name, f"{name}_high"]].assign(top=highest)
        assert (np.diff(ends, prepend=0) >= 0).all()
        assert np.ptp(ends.iloc[0, :3]) > np.ptp(ends.iloc[1, :3])


def test_input_unlike_the_prompts_is_for_ranking_only():
    five = ["sad", "tired", "worried", "lonely", "calm"]
    lists = of_lists([five, five[:1], [*five, "angry", "bored", "happy", "proud", "afraid"]])
    assert lists["use"].tolist() == ["scale", "ranking only", "ranking only"]
    assert set(lists["stress_use"]) == set(of_texts(["I am sad."])["use"]) == {"ranking only"}


def test_every_layout_of_word_lists_gives_the_same_scores(tmp_path):
    people = distress.simulate(6)
    lists = people["words"].str.split(", ")
    long = (
        people[["id"]]
        .assign(word=lists)
        .explode("word")
        .assign(order=lambda rows: rows.groupby("id").cumcount())
    )
    layouts = [
        (people.assign(words=lists.str.join(" ").str.upper()), "words"),
        (pd.DataFrame(lists.tolist()).add_prefix("w"), "w0:w4"),
        (pd.DataFrame(lists.tolist()).add_prefix("w"), [f"w{place}" for place in range(5)]),
        (long.rename(columns={"id": "Participant"}).sort_values("order", kind="stable"), "word"),
    ]
    expected = distress.score(people, words="words").scores.drop(columns=["id", "row"])
    for frame, words in layouts:
        frame.to_csv(tmp_path / "lists.csv", sep=";", index=False)
        pd.testing.assert_frame_equal(
            distress.score(tmp_path / "lists.csv", words=words).scores.drop(columns=["id", "row"]), expected
        )


def test_unclear_files_and_options_are_refused():
    long = pd.DataFrame({"id": [1] * 4, "position": [1, 2, 1, 2], "word": ["sad", "low", "calm", "glad"]})
    with pytest.raises(DataError, match="position starts again"):
        distress.score(long, words="word")
    assert len(distress.score(long.assign(wave=[1, 1, 2, 2]), words="word").scores) == 2
    with pytest.raises(SettingError, match="`words=` for recalled"):
        distress.score(long)
    with pytest.raises(SettingError, match="stress from 0 to 1"):
        distress.score(long, words="word", cut={"stress": 4})


@pytest.mark.parametrize("name", ["time", "Date", "redcap_event_name"])
def test_a_persons_occasions_are_scored_apart(name):
    long = pd.DataFrame(
        {"pid": 1, name: ["pre", "pre", "post", "post"], "word": ["sad", "hopeless", "happy", "calm"]}
    )
    scores = distress.score(long, words="word").scores.set_index("occasion")["depression_z"]
    assert scores["pre"] > scores["post"] + 1
    assert len(distress.score(long.assign(**{name: [1.2, 2.5, 3.1, 4.8]}), words="word").scores) == 1
    twice = pd.concat([long] * 2).sort_values(name).replace({"pre": "A", "post": "B"})
    with pytest.raises(DataError, match="version changes within one ID"):
        distress.score(twice.rename(columns={name: "version"}), words="word")


def test_groups_of_single_words_are_not_people():
    rows = pd.DataFrame({"diagnosis": ["a"] * 10 + ["b"] * 10, "mood": ["sad", "calm"] * 10})
    assert len(distress.score(rows, words="mood", group="diagnosis").scores) == 20


def test_a_persons_rows_count_once_whether_or_not_the_id_is_named():
    rows = pd.DataFrame(
        {"participant": [1, 1, 1, 2, 2, 2], "arm": list("aaabbb"), "text": "My stepfather scares me."}
    )
    result = distress.score(rows, text="text", group="arm")
    assert result.comparisons["n_a"].tolist() == [1, 1, 1]
    assert result.words.empty
    assert "participant" not in result.scores
    crossed = distress.score(rows.assign(arm=list("ababab")), text="text", group="arm")
    assert crossed.comparisons[["test", "n_a"]].to_numpy().tolist() == [["paired", 2]] * 3


def test_non_answers_and_two_word_entries_change_nothing():
    one = pd.DataFrame({"words": ["sad, not happy, low energy, lonely"], "text": "I cry every day."})
    padded = pd.DataFrame(
        [
            [
                "sad",
                "not happy",
                "low energy",
                "lonely",
                "N/A",
                "I cry every day.",
                "Prefer not to say",
                "Platform 4.",
            ]
        ],
        columns=["w1", "w2", "w3", "w4", "w5", "t1", "t2", "t3"],
    )
    expected = distress.score(one, words="words", text="text").scores[STANDARD]
    pd.testing.assert_frame_equal(distress.score(padded, words="w*", text="t*").scores[STANDARD], expected)


@pytest.mark.parametrize(
    "text",
    [
        'I do not feel "happy"',
        "I do not, honestly, feel happy",
        "I don&#39;t feel happy",
        "I do not\nfeel happy",
        "I donâ€™t feel haaappy",
    ],
)
def test_negation_survives_typing(text):
    scores = of_texts([text, "I feel happy"])
    assert "not happy (" in scores.at[0, "depression_words"]
    assert scores.at[0, "depression"] > scores.at[1, "depression"] + 3


def test_groups_and_the_circumplex_count_each_person_once(tmp_path):
    people = distress.simulate(80)
    norms = {
        "sad": (0.1, 0.3),
        "anxious": (0.2, 0.9),
        "happy": (0.9, 0.6),
        "calm": (0.8, 0.1),
        "tired": (0.3, 0.2),
    }
    (tmp_path / "vad.txt").write_text("".join(f"{word}\t{v}\t{a}\t0.5\n" for word, (v, a) in norms.items()))
    options = {"words": "words", "id": "id", "group": "group", "lexicon": tmp_path / "vad.txt", "cut": 10}
    options["points"] = True
    once, twice = distress.score(people, **options), distress.score(pd.concat([people, people]), **options)
    pd.testing.assert_frame_equal(once.comparisons, twice.comparisons)
    assert once.comparisons.iloc[0][["group_a", "n_a"]].tolist() == ["clinic", 40]
    assert once.comparisons["effect"].min() > 0.5
    valence = once.circumplex.set_index(["score", "dimension"]).loc["depression", "valence"]
    assert valence["cut"] == 10
    assert valence["median_high"] < valence["median_low"]
    two = distress.score(
        pd.DataFrame({"w": ["sad, anxious", "not happy, calm"]}), words="w", lexicon=options["lexicon"]
    )
    np.testing.assert_allclose(two.scores[["valence", "arousal"]], [[-0.7, 0.2], [0.6, -0.8]])


def test_the_table_of_words_describes_the_sampled_rows_also_from_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(Parts, "sample", partialmethod(Parts.sample, most=120))
    people = distress.simulate(300)
    people.loc[250:, "words"] = ""  # a whole batch with no word to name
    result = distress.score(people, words="words", parts=tmp_path / "parts")
    pd.testing.assert_frame_equal(result.words, distress.score(people, words="words").words)
    assert result.notes[-1].code == "sampled_rows"
    assert len(result.words) == 45
    for score, word, n_people, effect in result.words.itertuples(index=False):
        shown = result.sample[f"{score}_words"].str.extract(rf"\b{word} \((.*?)\)")[0].dropna().astype(float)
        assert (n_people, effect) == (len(shown), pytest.approx(shown.mean()))


def test_a_file_with_nothing_to_score_still_has_a_report(tmp_path):
    result = distress.score(
        pd.DataFrame({"text": ["Мне грустно", "12"], "arm": "a"}), text="text", group="arm"
    )
    assert [(finding.code, finding.level) for finding in result.findings] == [("rows_scored", "warning")]
    assert list(result.figures) == ["stress_calibration"]
    assert (result.settings.encoder_model, result.settings.encoder_revision) == built_in_scorer().encoder
    assert result.save(tmp_path / "out").exists()


def test_a_file_name_that_the_locale_cannot_decode_reaches_the_report(tmp_path):
    name = "étude.csv".encode().decode("ascii", "surrogateescape")
    result = replace(
        distress.score(distress.simulate(2), words="words"), source=name, notes=(Note("name", name),)
    )
    assert "étude.csv" in result.save(tmp_path / "out").read_text("utf-8")


def test_the_scorer_ships_numbers_and_no_words():
    with np.load(FOLDER / "arrays.npz") as arrays:
        assert {array.dtype.kind for array in arrays.values()} == {"f"}
