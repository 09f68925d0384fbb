from itertools import permutations

import igraph
import pandas as pd
import pytest
from matplotlib.figure import Figure

import psyloom
from psyloom import language
from psyloom.cli import main
from psyloom.corpus import simulate_posts, word_network
from psyloom.errors import DataError, SettingError
from psyloom.language.pipelines import load_pipeline
from psyloom.privacy import HIDDEN

POSTS = simulate_posts(150, sentences=3)
OPTIONS = {
    "group": "group",
    "by": "author",
    "targets": ["Anxiety"],
    "paths": [("boss", "rent")],
    "permutations": 999,
}


def network_of(*texts, **options):
    return word_network(pd.DataFrame({"text": texts}), **options)


def links_of(result):
    return {(link.word_a, link.word_b): link.n_texts for link in result.links.itertuples()}


@pytest.fixture(scope="module")
def result():
    return word_network(POSTS, null="lexicon", **OPTIONS)


@pytest.mark.parametrize("distance", [1, 3])
def test_links_are_those_of_the_questionnaire_network_weighted_by_texts(distance):
    texts = POSTS["text"][:25]
    expected = language.word_network(texts, language="en", max_distance=distance).links.query("syntactic")
    ours = links_of(network_of(*texts, synonyms=False, max_distance=distance))
    assert ours == {(link.word_a, link.word_b): len(link.items) for link in expected.itertuples()}


def test_a_link_counts_once_in_a_text_and_never_crosses_sentences():
    result = network_of("Dogs bark. Dogs bark. Cats sleep.", "The dog barked\nCats do not sleep")
    assert links_of(result) == {("bark", "dog"): 2, ("cat", "sleep"): 1, ("cat", "not sleep"): 1}
    assert result.words.loc["dog", ["n_texts", "n_mentions"]].tolist() == [2, 3]


def test_batches_and_the_order_of_texts_change_no_count(result, monkeypatch, tmp_path):
    monkeypatch.setattr("psyloom.corpus.network.counts.PARSER_BATCH", 5_000)
    monkeypatch.setattr("psyloom.corpus.network.adding._BATCHES_ADDED_AT_ONCE", 2)
    parted = word_network(POSTS[::-1], parts=tmp_path, **OPTIONS)
    assert len(list(parted.rows)) > 3
    for name in ("words", "links", "communities", "emotions", "frames", "paths", "groups"):
        pd.testing.assert_frame_equal(parted.tables[name], result.tables[name])


def test_planted_topics_form_communities():
    topics = [
        ["boss", "deadline", "office", "salary"],
        ["doctor", "pill", "clinic", "nurse"],
        ["exam", "essay", "tutor", "class"],
    ]
    texts = [
        f"I mentioned the {first} and the {second}."
        for topic in topics
        for first, second in permutations(topic, 2)
    ]
    community = network_of(*texts).words["community"]
    assert [community[topic].nunique() for topic in topics] == [1, 1, 1]
    assert community[[topic[0] for topic in topics]].is_unique
    assert pd.isna(community["I"])


def test_the_planted_difference_between_groups_is_found():
    result = word_network(
        simulate_posts(700), where=["label=stress"], group="group", by="author", permutations=999
    )
    tests = result.comparisons.set_index("emotion")
    assert (tests.loc[["anger", "fear"], "p_adjusted"] < 0.05).all()
    assert tests.at["anger", "difference"] < 0 < tests.at["fear", "difference"]
    assert (tests.loc[["joy", "trust"], "p_adjusted"] > 0.05).all()


def test_a_frame_has_the_neighbours_and_their_emotions_alone():
    texts = ["Exams cause panic and terror. Holidays bring joy."] * 4 + ["Holidays bring joy."]
    result = network_of(*texts, targets=["Exams", "zebra"])
    assert result.targets == ("exam",)
    assert result.frame_of("exam")["n_texts"].to_dict() == {"cause": 4, "panic": 4, "terror": 4}
    assert result.emotions_of("exam").loc[["fear", "joy"], "count"].tolist() == [8, 0]
    assert result.emotions_of().at["joy", "count"] == 10
    assert any("“zebra” is not a word" in note for note in result.notes)


def test_paths_avoid_pronouns_and_rank_by_their_weakest_link():
    texts = ["Debt causes worry."] * 2 + ["Worry ruins sleep."] * 3
    texts += ["Debt brings noise.", "Noise spoils sleep.", "I fear debt.", "I love sleep.", "Owls hunt mice."]
    result = network_of(*texts, paths=[("debt", "sleep"), ("debt", "owls")], synonyms=False)
    assert result.paths["path"].tolist() == [("debt", "worry", "sleep"), ("debt", "noise", "sleep")]
    assert result.paths["n_texts"].tolist() == [(2, 3), (1, 1)]
    assert any(finding.startswith("No path joins “debt” and “owl”") for finding in result.findings)


def test_wordnet_links_are_optional_and_add_no_words():
    texts = [
        "The doctor smiled.",
        "The physician frowned.",
        "The surgeon left.",
        "The patient may die.",
        "They go.",
    ]
    plain, rich = network_of(*texts), network_of(*texts, hypernyms=True)
    assert plain.links.query("synonym or hypernym")[["word_a", "word_b"]].to_numpy().tolist()[0] == [
        "doctor",
        "physician",
    ]
    assert ("die", "go") not in links_of(rich)
    assert links_of(rich)["doctor", "surgeon"] == 0
    assert ("doctor", "surgeon") not in links_of(plain)
    assert rich.words.index.equals(plain.words.index)


@pytest.mark.parametrize(
    ("negation", "joy", "sadness"), [("drop", 0, 1), ("opposite", 0, 2), ("ignore", 1, 1)]
)
def test_negated_emotion_words(negation, joy, sadness):
    row = network_of("I don't feel happy. I am kind of sad.", negation=negation).texts.iloc[0]
    assert row[["n_words", "n_negated", "joy", "sadness"]].tolist() == [9, 1, joy, sadness]


def test_too_little_text_gives_no_rates(tmp_path):
    result = network_of("sad", "", "table", null="lexicon")
    assert set(result.emotions["status"]) == {"too little text"}
    assert result.emotions["per_100_words"].isna().all()
    assert result.tables["lexicon_null"]["z"].isna().all()
    assert result.texts["status"].tolist() == ["too little text", "empty", "too little text"]
    assert "too little text" in result.save(tmp_path / "out").read_text("utf-8")


def test_one_word_answers_have_emotions_but_no_links():
    answers = pd.DataFrame({"text": ["sad", "happy", "afraid", "cheerful"] * 8, "sex": ["f", "m"] * 16})
    result = word_network(answers, group="sex", targets=["sad"], permutations=199)
    assert result.links.empty
    assert result.emotions_of(group="m").at["joy", "per_100_words"] == 100
    assert set(result.figures) == {"flower", "group_flowers", "groups"}


def test_a_target_may_hold_digits_and_hyphens():
    texts = [
        f"{name} ruined the trip. SARS-CoV-2 spreads." for name in ("COVID-19", "Covid\u201119", "covid-19")
    ]
    result = network_of(*texts, targets="COVID-19,sars-cov-2")
    assert result.words.loc[list(result.targets), "n_texts"].to_dict() == {"covid-19": 3, "sars-cov-2": 3}


def test_no_finding_ranks_emotions_or_names_communities(result):
    described = [one for one in result.document.all_findings if one.code in ("emotions", "frame", "network")]
    assert len(described) == 3
    assert not any(word in one for one in described for word in ("sadness", "anticipation", "communit"))


def test_the_corpus_and_its_targets_are_one_family_of_tests(result):
    tests = result.comparisons
    assert len(tests) == 16
    assert tests["p_adjusted"].min() == pytest.approx(min(16 * tests["p"].min(), 1))


def test_private_details_never_become_nodes():
    text = "My friend Sarah Okafor emailed s@example.org, and @owlish called 555-010-2345 about x.org 😭"
    assert set(network_of(text).words.index) == {"I", "friend", "email", "call"}


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"targets": ["anxeity"]}, DataError, "Did you mean anxiety"),
        ({"targets": ["dog"], "min_posts": 2}, DataError, "only 1 text.*`min_posts=1`"),
        ({"targets": ["panic attack"]}, SettingError, "single words"),
        ({"paths": [("dog",)]}, SettingError, "two words"),
        ({"paths": [("dog", "dogs")]}, SettingError, "two different words"),
        ({"group": "wave"}, DataError, "from 2 to 12 groups"),
        ({"where": ["wave=2"]}, SettingError, "No row"),
        ({"text": "wave"}, DataError, "at least 1 English text"),
    ],
)
def test_what_cannot_be_shown_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        word_network(pd.DataFrame({"text": ["Anxiety hurts.", "Dogs ease anxiety."], "wave": 1}), **options)


def test_the_command_writes_a_report_without_posts(result, tmp_path):
    POSTS.to_json(tmp_path / "posts.jsonl", orient="records", lines=True)
    options = f"--group group --by author --target anxiety --path boss,rent --jobs 1 --out {tmp_path}/out"
    with pytest.raises(SystemExit, match="0"):
        main(["corpus", "network", str(tmp_path / "posts.jsonl"), *options.split()])
    out = tmp_path / "out"
    assert {file.stem for file in (out / "figures").iterdir()} == set(result.figures)
    assert len(result.figures) == 10
    graph = igraph.Graph.Read_GraphML(str(out / "graphs/words.graphml"))
    assert (graph.vcount(), graph.ecount()) == (len(result.words), len(result.links))
    assert pd.read_csv(out / "tables/texts.csv")["id"].tolist() == POSTS["id"].tolist()
    written = "".join(file.read_text("utf-8") for file in [out / "report.html", *(out / "tables").iterdir()])
    assert not any(text in written for text in POSTS["text"])


def test_an_absent_target_is_refused_before_parsing():
    steps = []
    with pytest.raises(
        DataError, match=r"No text uses 'anxeity', given with `targets=`\. Did you mean anxiety"
    ):
        network_of(
            *["Exams cause anxiety."] * 2, targets=["anxeity"], progress=lambda step, *_: steps.append(step)
        )
    assert "Parsing" not in steps


def test_one_condition_and_several_targets_need_no_list():
    posts = pd.DataFrame({"text": ["Exams cause panic.", "Holidays bring joy."], "wave": [1, 2]})
    result = word_network(posts, where="wave=1", targets="exam, panic")
    assert result.targets == ("exam", "panic")
    assert result.settings.where == ["wave=1"]


def test_a_pipeline_in_a_folder_is_recorded_without_its_path(tmp_path):
    (tmp_path / "ada-lovelace").mkdir()
    (folder := tmp_path / "ada-lovelace/parser").symlink_to(load_pipeline("en_core_web_md").path)
    out = network_of("Dogs bark.", pipeline=str(folder), parts=tmp_path / "out").save(tmp_path / "out").parent
    assert psyloom.load(out).settings.pipeline.startswith("en_core_web_md 3.")
    assert [file.name for file in out.rglob("*") if file.is_file() and b"lovelace" in file.read_bytes()] == []


def test_only_hidden_words_are_withheld_from_the_settings(result):
    assert result.recorded_settings == result.given
    paths = [["exam", "panic"], ["exam", "Okafor"]]
    hidden = network_of("Exams cause panic.", "I told Sarah Okafor.", targets="exam,Okafor", paths=paths)
    assert hidden.settings.targets == ["exam", HIDDEN]
    assert hidden.recorded_settings["paths"] == (("exam", "panic"), ("exam", HIDDEN))
    assert "okafor" not in str([hidden.settings, hidden.notes, hidden.findings]).lower()


def test_a_single_text_is_drawn_on_given_axes():
    ax = Figure().subplots()
    assert network_of("Joy, hope, fear, anger, grief, panic and love.").plot_text(1, ax) is ax.figure
    assert len(ax.patches) > 8


def test_a_negated_word_may_be_a_target():
    texts = pd.DataFrame(
        {"text": ["I cannot sleep at night.", "I do not sleep before exams.", "I eat well."]}
    )
    assert "not sleep" in word_network(texts, targets="not sleep", min_posts=1).tables["frames"].to_numpy()
