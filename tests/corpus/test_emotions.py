import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from psyloom.corpus.network.rates import compare_groups, emotion_rates, lexicon_null
from psyloom.errors import DataError
from psyloom.language.lexicons.emotions import EMOTIONS, EmotionLexicon, nrc_emotions, opposites, unpack
from psyloom.progress import silent
from psyloom.readers.lexicons.emotions import read_emotions


def simulate_tallies(generator, lengths, rate=0.03):
    """Texts differ in how emotional they are, as real ones do."""
    counts = generator.poisson(
        lengths[:, None] * rate * generator.gamma(2, 0.5, (len(lengths), len(EMOTIONS)))
    )
    return pd.DataFrame(counts, columns=EMOTIONS).assign(n_words=lengths, n_emotion_words=counts.sum(axis=1))


def p_values(tallies, groups, units=None):
    units = pd.Series(range(len(groups)) if units is None else units)
    return compare_groups(tallies, pd.Series(groups), units, permutations=199, seed=0, progress=silent)["p"]


@pytest.mark.parametrize(
    ("use", "emotions"),
    [
        (("happy", "happier", "ADJ"), {"joy", "trust", "anticipation"}),
        (("sad", "sad", "ADJ"), {"sadness"}),
        (("scared", "scared", "ADJ"), {"fear"}),
        (("scare", "scared", "VERB"), {"fear"}),
        (("feel", "feeling", "VERB"), set()),
        (("careless", "careless", "ADJ"), set()),
        (("critical", "critical", "ADJ"), set()),
    ],
)
def test_a_word_has_its_own_emotions_and_no_relatives(use, emotions):
    lexicon = nrc_emotions()
    assert set(np.array(EMOTIONS)[unpack([lexicon.entries.get(lexicon.entry(*use), 0)])[0]]) == emotions


def test_nothing_is_added_to_a_users_lexicon():
    assert EmotionLexicon.of("own", {"sadness": ["sadness"]}).entry("sad", "sad", "ADJ") == ""


@given(st.integers(0, 255))
def test_opposites_lie_across_the_wheel(bits):
    assert (unpack(opposites(np.array([bits]))) == np.roll(unpack([bits]), 4)).all()


def test_intervals_cover_the_true_rate():
    generator, covered = np.random.default_rng(0), []
    for _ in range(150):
        rates = emotion_rates(
            simulate_tallies(generator, generator.integers(10, 150, 60)), pd.Series(range(60))
        )
        covered += list((rates["low"] <= 3) & (rates["high"] >= 3))
    assert 0.925 < np.mean(covered) < 0.97


def test_copies_by_one_writer_do_not_narrow_an_interval():
    tallies = simulate_tallies(np.random.default_rng(0), np.full(20, 50))
    once = emotion_rates(tallies, pd.Series(range(20)))
    thrice = emotion_rates(pd.concat([tallies] * 3, ignore_index=True), pd.Series(list(range(20)) * 3))
    pd.testing.assert_frame_equal(
        thrice[["per_100_words", "low", "high"]], once[["per_100_words", "low", "high"]]
    )


def test_groups_that_differ_only_in_length_and_size_are_not_told_apart():
    generator, groups = np.random.default_rng(1), ["long"] * 40 + ["short"] * 160
    p = [p_values(simulate_tallies(generator, np.repeat([200, 25], [40, 160])), groups) for _ in range(50)]
    assert 0.02 < (np.array(p) <= 0.05).mean() < 0.09


def test_a_writer_in_both_groups_is_compared_with_herself():
    before = simulate_tallies(np.random.default_rng(2), np.full(20, 1_000), rate=0.1)
    tallies = pd.concat([before, before.assign(fear=before["fear"] + 3)], ignore_index=True)
    groups, fear = ["before"] * 20 + ["after"] * 20, EMOTIONS.index("fear")
    assert p_values(tallies, groups)[fear] > 0.5
    assert p_values(tallies, groups, list(range(20)) * 2).tolist() == [
        0.005 if place == fear else 1 for place in range(8)
    ]


def test_the_lexicon_null_is_the_limit_of_drawing_from_the_lexicon():
    lexicon = EmotionLexicon.of(
        "own", {f"w{n}": ["joy" if n < 30 else "fear"] for n in range(100)} | {"plain": []}
    )
    used = [f"w{n}" for n in (*range(8), 0, 0, 50, 51)]
    table = lexicon_null(
        pd.DataFrame({"entry": used, "emotions": [lexicon.entries[word] for word in used]}), lexicon
    )
    joy = table.set_index("emotion").loc["joy"]
    drawn = (np.random.default_rng(0).integers(100, size=(50_000, 10)) < 30).sum(axis=1)
    assert (joy["n_distinct"], joy["count"], joy["base_rate"]) == (10, 8, 0.3)
    assert joy["z"] == pytest.approx((8 - drawn.mean()) / drawn.std(), abs=0.03)
    assert joy["p"] == pytest.approx(2 * stats.binomtest(8, 10, 0.3, alternative="greater").pvalue)
    assert joy["p_hypergeometric"] == pytest.approx(
        2 * stats.fisher_exact([[8, 2], [22, 68]], "greater").pvalue
    )


@pytest.mark.parametrize(
    "content",
    [
        "joy\tjoy\t1\njoy\tfear\t0\njoy\tpositive\t1\nnull\tfear\t1\nnull\tanger\t1\ntable\tjoy\t0\n",
        "Word;Emotion;Association\r\nJoy;Joy;1\r\nnull;fear;1,0\r\nnull;anger;1\r\ntable;joy;0\r\n",
        "My lexicon\n\nword,joy,fear,anger,positive\n"
        "joy,1,0,0,1\nnull,0,1,1,0\ntable,0,0,0,0\nTotal,1,1,1,1\n",
    ],
)
def test_a_lexicon_is_read_in_any_layout(content, tmp_path):
    (tmp_path / "own.txt").write_bytes(content.encode())
    assert read_emotions(tmp_path / "own.txt", EMOTIONS) == {
        "joy": {"joy"},
        "null": {"fear", "anger"},
        "table": set(),
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("calm\t0.9\nwar\t0.1\n", "no lexicon of emotions"),
        ("war\tfear\t0.94\ngift\tjoy\t0.7\n", "intensities"),
    ],
)
def test_another_kind_of_lexicon_is_refused(content, message, tmp_path):
    (tmp_path / "own.txt").write_text(content)
    with pytest.raises(DataError, match=message):
        read_emotions(tmp_path / "own.txt", EMOTIONS)
