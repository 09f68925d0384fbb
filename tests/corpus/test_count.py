"""`corpus count` from file to report. tests/language/test_dictionaries.py has the matching itself."""

import numpy as np
import pandas as pd
import pytest

from psyloom.cli import main
from psyloom.corpus import count, simulate_posts
from psyloom.errors import DataError, OutputError

DIC = "%\n1\tworry\n2\tid\n3\tunused\n%\nworr*\t1\npanic attack*\t1\ni\t2\nzebra\t3\n"
GERMAN = [
    "Ich habe große Angst vor der Prüfung und bin müde.",
    "Meine Ängste werden schlimmer, und ich schlafe nicht.",
    "Heute war ein guter Tag mit Frau Angstmann.",
    "Diese Ängste sind jetzt endlich weg.",
    "Die Ängste kommen immer in der Nacht.",
]


@pytest.fixture
def run(tmp_path):
    def run(texts, dictionary=None, **options):
        if dictionary:
            options["dictionary"] = tmp_path / "own.txt"
            options["dictionary"].write_text(dictionary, "utf-8")
        return count(pd.DataFrame({"text": texts}) if isinstance(texts, list) else texts, **options)

    return run


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("psyloom.corpus._count.analysis._BATCH", 4_000)


def codes(notes):
    return [note.code for note in notes]


def test_every_row_and_every_word_is_accounted_for(run, monkeypatch):
    monkeypatch.setattr("psyloom.language.pipelines._load", None)
    texts = [
        "I <b>worry</b>, and I had **panic attacks** at work.",
        "[deleted]",
        "See https://example.org/i-worry-a-lot or worry",
        "All is well",
        "!!!",
    ]
    result = run(pd.DataFrame({"who": list("abcde"), "text": texts, "secret": 1}), DIC, id="who")
    expected = pd.DataFrame(
        {
            "id": list("abcde"),
            "row": [1, 2, 3, 4, 5],
            "status": ["used", "empty", "used", "used", "no words"],
            "n_words": [9, 0, 4, 3, 0],
            "worry": [300 / 9, np.nan, 25, 0, np.nan],
            "id_own": [200 / 9, np.nan, 0, 0, np.nan],
            "unused": [0, np.nan, 0, 0, np.nan],
        }
    )
    pd.testing.assert_frame_equal(result.counts, expected, check_dtype=False)
    coverage = result.categories[["n_texts", "share_of_texts", "n_words", "share_of_words"]]
    np.testing.assert_allclose(coverage, [[2, 2 / 3, 4, 4 / 16], [1, 1 / 3, 2, 2 / 16], [0, 0, 0, 0]])
    assert result.matches.to_numpy().tolist() == [
        ["worry", "worry", 2, 0.5],
        ["worry", "panic attacks", 1, 0.5],
        ["id_own", "i", 2, 1.0],
    ]
    assert codes(result.findings)[:2] == ["short_texts", "coverage"]
    assert "Of 16 words in 3 texts, 6 (38%) matched" in result.findings[1]
    assert {"categories_renamed", "categories_without_matches"} <= set(codes(result.notes))


def test_weights_give_a_rate_and_a_mean(run):
    counts = run(["A good day and a bad day too", "A day"], "word,tone\ngood,3\nbad,-1\n").counts
    np.testing.assert_array_equal(counts[["tone", "tone_mean_weight"]], [[25, 1], [0, np.nan]])


def test_names_and_rare_words_are_counted_but_not_shown(run, tmp_path):
    texts = [
        "I told Sarah that I hope for rain.",
        "Dr Hopewell saw my sarbazine rash.",
        "It is sardonic, Grace said.",
    ]
    dictionary = "sar*\nhope*\ngrace\nrain\n"
    result = run(texts, dictionary, hide_words="rain")
    assert result.totals["n_matched"] == 7
    assert set(result.matches["match"]) == {"hope", "sardonic"}
    result.save(tmp_path / "out")
    written = b"".join(file.read_bytes().lower() for file in (tmp_path / "out").rglob("*.[cjh]*"))
    assert b"sardonic" in written
    assert not [word for word in (b"sarah", b"hopewell", b"sarbazine") if word in written]
    assert "sarbazine" in set(run(texts, dictionary, keep_words="sarbazine").matches["match"])


@pytest.mark.parametrize(("people", "is_shown"), [("aaaa", False), ("aabc", True)])
def test_an_unknown_word_needs_three_people(run, people, is_shown):
    table = pd.DataFrame(
        {"who": list(people), "text": [f"I took my zorbex on day {day}." for day in range(4)]}
    )
    assert len(run(table, "zorb*\n", id="who").matches) == is_shown


def test_another_language_needs_its_own_dictionary_and_no_model(run, monkeypatch):
    monkeypatch.setattr("psyloom.language.cleaning.locate_pipeline", None)
    with pytest.raises(DataError, match="lists are English, and the texts seem to be in German"):
        run(GERMAN)
    result = run(GERMAN, "angst*\nängst*\nmüde\n")
    np.testing.assert_allclose(result.counts["own"], [20, 12.5, 12.5, 100 / 6, 100 / 7])
    assert result.matches["match"].tolist() == ["ängste", "angst", "müde"]
    assert run(["I am sad today.", "We are all fine.", GERMAN[0]]).counts["status"].iloc[2] == "not English"


@pytest.mark.parametrize(
    ("texts", "dictionary", "language", "rates"),
    [
        (
            ["Bugün çok üzgünüm ve hiç uyuyamıyorum.", "İşim yüzünden çok kaygılıyım."],
            "üzgün*\nişim\n",
            "tr",
            [100 / 6, 25],
        ),
        (["我今天很难过，睡不着觉。", "工作压力很大，我很焦虑。"], "难过\n焦虑*\n压力\n", "zh", [20, 40]),
    ],
)
def test_languages_without_a_pipeline_or_without_spaces(run, texts, dictionary, language, rates):
    result = run(texts, dictionary)
    assert result.settings.language == language
    np.testing.assert_allclose(result.counts["own"], rates)
    assert ("counted_by_characters" in codes(result.notes)) == (language == "zh")


def test_the_wrong_dictionary_leads_the_findings(run):
    english = "worried afraid nervous lonely tired angry ashamed hopeless guilty unhappy frightened crying "
    english += "weeping sorrow grief empty useless worthless fight anger"
    assert run(GERMAN, english.replace(" ", "\n")).findings[0].code == "nothing_matched"
    result = run(GERMAN, f"{english} war die".replace(" ", "\n"))
    assert result.findings[0].code == "dictionary_in_another_language"
    assert "dictionary_in_another_language" not in codes(
        run(["I am tired."], english.replace(" ", "\n")).notes
    )
    with pytest.raises(DataError, match=r"Counting needs at least 1 text, .* 2 empty"):
        run(["", "n/a"], DIC)


def test_groups_and_outcomes_are_tested_on_people():
    posts = simulate_posts(450, sentences=6)
    posts["fear"] = (posts["group"] == "students") + np.random.default_rng(0).normal(0, 0.3, 150).repeat(3)
    result = count(posts, id="author", group="group", outcome="fear")
    groups, outcomes = (result.tables[name].set_index("measure") for name in ("comparisons", "outcomes"))
    assert set(groups.query("p_adjusted < 0.05").index) == {"anger", "anxiety"}
    means = result.counts.groupby("id")["anger"].mean().sort_index(key=lambda ids: ids.astype(int))
    assert outcomes.at["anger", "n"] == 150
    assert outcomes.at["anger", "r"] == pytest.approx(np.corrcoef(means, posts["fear"][::3])[0, 1])
    assert "law" not in groups.index
    assert codes(result.findings)[:2] == ["groups_differ", "outcomes_related"]


def test_batches_and_resuming_change_nothing(run, tmp_path, request):
    posts = simulate_posts(60)
    whole = run(posts, DIC + "rent\t3\n")
    request.getfixturevalue("small_batches")
    for _ in range(2):
        parts = run(posts, DIC + "rent\t3\n", parts=tmp_path / "parts")
        pd.testing.assert_frame_equal(parts.counts, whole.counts)
        for name, table in whole.tables.items():
            pd.testing.assert_frame_equal(parts.tables[name], table)
    assert len(list(parts.rows)) > 2
    np.testing.assert_allclose(parts.categories["sd"], whole.counts.iloc[:, 4:].std())
    with pytest.raises(OutputError, match="differs in its `dictionary=`"):
        run(posts, DIC, parts=tmp_path / "parts")


def test_the_command_takes_several_dictionaries(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"answer": ["I worry a lot"]}).to_csv("texts.csv", index=False)
    (tmp_path / "a.dic").write_text(DIC)
    (tmp_path / "b.dicx").write_text("DicTerm,worry\na lot,X\n")
    command = "corpus count texts.csv --text answer --dictionary a.dic --dictionary b.dicx --out out"
    with pytest.raises(SystemExit, match="0"):
        main(command.split())
    assert pd.read_csv("out/tables/counts.csv")[["worry_a", "worry_b"]].to_numpy().tolist() == [[25, 50]]
