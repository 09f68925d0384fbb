"""From simulated posts to the output folder."""

import json
import pickle
import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from claims.posts import mixed_sentences, unrelated_words
from matplotlib.figure import Figure
from sklearn.metrics import adjusted_rand_score

from psyloom.cli import main
from psyloom.corpus import relate
from psyloom.corpus.simulation import simulate_posts
from psyloom.corpus.themes import (
    assign_posts,
    build_knowledge_graph,
    count_phrases,
    find_themes,
    read_meanings,
)
from psyloom.errors import PsyloomError
from psyloom.privacy import HIDDEN

SECRETS = ("Priya", "Okonkwo", "grumpy_cat99", "hotmail", "555-0142", "helpline")
PRIVATE = (
    " Priya Okonkwo causes anxiety. Anxiety hurts u/grumpy_cat99. My anxiety needs jo@hotmail.com, "
    "212-555-0142 or https://helpline.example.org/anxiety."
)
UNUSABLE = ["", "#NAME?", "😭😭", "Ich habe große Angst vor der nächsten Prüfung und kann nicht schlafen."]


@pytest.fixture(scope="module")
def posts():
    return simulate_posts(240).query("label == 'stress'").reset_index(drop=True)


@pytest.fixture(scope="module")
def untidy(posts):
    texts = [text + PRIVATE * (row % 15 == 0) for row, text in enumerate(posts["text"])]
    return pd.DataFrame({"text": [*UNUSABLE, *texts, texts[1]], "town": "Quillhaven"})


@pytest.fixture(scope="module")
def result(untidy):
    return find_themes(untidy)


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    return result.save(tmp_path_factory.mktemp("themes") / "out").parent


def test_planted_themes_are_recovered_and_named(result, posts):
    found = result.posts[len(UNUSABLE) : -1].assign(theme=posts["theme"].to_numpy())
    assert result.clusters.k == 5
    assert adjusted_rand_score(found["cluster"], found["theme"]) > 0.9
    commonest = found.groupby("theme")["cluster"].agg(lambda clusters: clusters.mode()[0])
    described = result.themes.set_index("cluster").loc[commonest].set_axis(commonest.index)
    assert described["stressor"].to_dict() == {
        "health": "Health, Fatigue, or Physical Pain",
        "money": "Financial Problem",
        "relationship": "Social Relationships",
        "study": "School",
        "work": "Work",
    }
    assert "exam" in described.at["study", "name"]
    shares = result.dictionary_shares.pivot(index="cluster", columns="category", values="share")
    assert list(shares[["Money", "School", "Work"]].idxmax()) == list(commonest[["money", "study", "work"]])
    assert result.graph.targets == ["anxiety", "fear"]


def test_every_row_keeps_its_place_and_a_copy_counts_once(result, folder, untidy):
    table = pd.read_csv(folder / "tables/posts.csv")
    assert list(table["id"]) == list(range(1, len(untidy) + 1))
    assert list(table["status"][:5]) == ["empty", "spreadsheet error", "no words", "not English", "used"]
    assert list(table["cluster"].isna()) == list(table["stressor"].isna()) == list(table["status"] != "used")
    assert list(table.iloc[-1][["cluster", "probability"]]) == list(table.iloc[5][["cluster", "probability"]])
    assert not table["fitted"].iloc[-1]
    assert result.themes["posts"].sum() == len(untidy) - len(UNUSABLE)


def test_shares_sum_to_one_and_the_cluster_leads(result, folder):
    shares, posts = pd.read_csv(folder / "tables/theme_shares.csv"), result.posts.dropna(subset="cluster")
    assert list(shares)[:2] == ["row", "id"]
    assert np.allclose(shares.groupby(["row", "level"])["share"].sum(), 1)
    broad = shares[shares["level"] == "broad"].pivot(index="row", columns="theme", values="share")
    assert list(broad.idxmax(axis=1)) == [f"T{cluster}" for cluster in posts["cluster"]]
    assert list(broad.index) == list(posts["row"])
    assert (result.finer["people"] >= 5).all()
    assert result.findings[1].code.startswith("fine_themes")


def test_saved_themes_are_named_merged_and_related_to_an_outcome(result, folder, posts, tmp_path):
    names = pd.read_csv(folder / "tables/names.csv", dtype=str).set_index("theme")
    names.loc[["T1", "T2"], "name"] = "=Duty <b>"
    names.to_csv(tmp_path / "names.csv")
    before = result.posts["cluster"][len(UNUSABLE) : -1].to_numpy()
    some = posts.assign(score=5.0 * (before == 3) + np.arange(len(posts)) % 3, age=np.arange(len(posts)) % 7)
    some = some[some.index % 15 > 0].head(60)
    settings = {"group": "group", "outcome": "score", "covariates": "age", "no_id": True}
    applied = find_themes(some, model=folder, names=tmp_path / "names.csv", **settings)
    assert list(applied.posts["cluster"]) == [1 if one == 2 else one for one in before[some.index]]
    assert applied.findings[0].code == "saved_themes"
    assert "T1 =Duty <b>" in applied.findings[0]
    assert list(applied.themes["stability"].isna()) == [True, False, False, False]
    tests = applied.tables["associations"].query("adjusted_for == 'age'").set_index("measure")
    assert tests["r"].idxmax() == "theme_3"
    assert "T1 (=Duty &lt;b&gt;; merged, of unknown stability)" in applied.save(tmp_path / "o").read_text(
        "utf-8"
    )
    assert set(tests.index) == set(applied.tables["comparisons"]["measure"])
    assert "outcomes_related" in [finding.code for finding in applied.findings]


def test_saved_themes_take_any_few_texts_and_say_if_they_are_about_something_else(result, tmp_path):
    texts = ["The lemon rolled off the piano.", "Volcanoes erupt basalt.", "A tractor crossed the meadow."]
    applied = find_themes(pd.DataFrame({"text": texts}), model=result.model, hide_words="exam")
    assert [finding.code for finding in applied.findings[:2]] == ["themes_do_not_fit", "saved_themes"]
    assert applied.themes["posts"].sum() == 3
    assert "exam" not in applied.names.to_csv()
    assert (applied.save(tmp_path / "out").parent / "model/model.json").is_file()
    with pytest.raises(PsyloomError, match="found in English texts, and do not apply to German"):
        find_themes(pd.DataFrame({"text": texts}), model=result.model, language="de")
    german = ["Ich habe Angst vor der Arbeit und finde keine Kraft.", "Mein Mann und ich streiten über Geld."]
    with pytest.raises(PsyloomError, match="do not apply to German"):
        find_themes(pd.DataFrame({"text": [*german, texts[0]]}), model=result.model)


def test_relate_takes_saved_themes_and_says_if_they_are_about_something_else(result, posts):
    has_exam = posts["text"].str.contains("exam")
    table = pd.DataFrame({"text": posts["text"], "score": 3 * has_exam + np.arange(len(posts)) % 3})
    related = relate(table, outcome="score", themes=result.model)
    best = related.associations.query("kind == 'theme'").nlargest(1, "effect").iloc[0]
    assert "exam" in best["feature"]
    assert best["p_adjusted"] < 0.05
    assert "themes_do_not_fit" not in [finding.code for finding in related.findings]
    other = pd.DataFrame({"text": unrelated_words(np.random.default_rng(0), 40), "score": np.arange(40)})
    assert relate(other, outcome="score", themes=result.model).findings[0].code == "themes_do_not_fit"


def test_names_never_attach_to_other_themes(result, posts):
    names = result.names.assign(name="Mine")
    other = find_themes(posts[:25], names=names)
    assert other.names["name"].isna().all()
    assert [note.code for note in other.notes if "“Mine”" in note] == ["names_unused"]
    with pytest.raises(PsyloomError, match="needs the columns theme, name and key"):
        find_themes(posts, names=names.drop(columns="key"))
    with pytest.raises(PsyloomError, match="must have the code of a theme"):
        find_themes(posts, names=names.assign(theme="1"))


def test_nothing_private_and_no_whole_post_is_written(folder, posts):
    files = [
        path for path in folder.rglob("*") if path.suffix in (".html", ".csv", ".json", ".svg", ".graphml")
    ]
    written = re.sub(r"base64,[^\"]+", "", " ".join(path.read_text("utf-8") for path in files)).lower()
    assert [word for word in (*SECRETS, "Quillhaven", "alex") if word.lower() in written] == []
    assert not any(text.lower()[:40] in written for text in posts["text"])


def test_the_report_has_its_graph_and_its_cautions(folder):
    page = (folder / "report.html").read_text("utf-8")
    for part in (
        'type="search"',
        "measured on single sentences",
        "includes having no stressor",
        "Dyulicheva, Yu.",
    ):
        assert part in page
    assert (folder / "graphs/knowledge_graph.graphml").is_file()
    assert len(list(folder.glob("figures/*.svg"))) == 7


def test_a_sample_is_stated_and_every_post_is_assigned_as_one_batch_would(posts, tmp_path):
    posts.to_json(tmp_path / "posts.jsonl", orient="records", lines=True)
    options = {"id": "id", "sample": 40, "n_clusters": 5, "targets": "Fears,zebra", "min_posts": 1, "seed": 3}
    result = find_themes(tmp_path / "posts.jsonl", quotes=True, **options)
    assert result.posts["fitted"].sum() == 40
    assert any(f"random sample of 40 of the {len(posts)} posts" in note for note in result.notes)
    assert any("“zebra” is not in the knowledge graph" in note for note in result.notes)
    assert result.graph.targets == ["fear"]
    assert set(result.examples["text"]) < set(posts["text"])
    task = pickle.loads(pickle.dumps(partial(assign_posts, centroids=result.clusters.centroids)))
    alone = task(list(posts["text"][:30]))
    pd.testing.assert_frame_equal(alone, result.posts[list(alone)][:30], check_exact=True)
    again = find_themes(posts, quotes=True, jobs=2, names=result.names, **options)
    for name, table in result.tables.items():
        pd.testing.assert_frame_equal(table, again.tables[name], check_exact=True)


def test_default_targets_are_settings_but_no_options_to_repeat(result, folder):
    assert result.settings.targets == ("anxiety", "fear")
    repeat = json.loads((folder / "results.json").read_text("utf-8"))["repeat"]
    assert (repeat["options"]["targets"], repeat["withheld"]) == ([], [])


def test_only_hidden_targets_and_conditions_are_withheld(untidy):
    some = untidy[:40].assign(email="jo@hotmail.com")
    shown = find_themes(
        some, n_clusters=2, targets=["Fear"], where="town=Quillhaven", keep_words="Quillhaven"
    )
    assert shown.recorded_settings == shown.given
    hidden = find_themes(some, n_clusters=2, targets="Fear,Priya", where="email=jo@hotmail.com")
    assert (hidden.masked["targets"], hidden.masked["where"]) == (("fear", HIDDEN), (f"email={HIDDEN}",))
    assert not re.search("priya|hotmail", str([hidden.settings, hidden.document]), re.IGNORECASE)


def test_the_results_of_steps_can_be_drawn(result):
    for step in (result.clusters, result.graph):
        ax = Figure().subplots()
        assert step.plot(ax) is ax.figure
        assert ax.has_data()
    with pytest.raises(PsyloomError, match="no links"):
        build_knowledge_graph(count_phrases([]), ["anxiety"]).plot()


def test_texts_without_themes_are_described_as_a_whole(tmp_path):
    posts = pd.DataFrame({"text": mixed_sentences(np.random.default_rng(0), 60), "arm": ["a", "b"] * 30})
    result = find_themes(posts, group="arm")
    assert (result.findings[0].code, result.themes["name"].tolist()) == ("no_themes", ["all posts"])
    assert "comparisons" not in result.tables
    assert len(result.tables["bigrams"])
    assert result.save(tmp_path / "out").is_file()
    forced = find_themes(posts, n_clusters=12)
    assert forced.findings[0].startswith("The evidence does not support 12 themes")
    small = forced.themes.query("posts < 5")
    assert set(small["name"]) == {"too few for a theme"}
    assert not any(f"T{cluster} " in forced.findings[0] for cluster in small["cluster"])


def test_he_and_she_make_no_theme():
    he, she, other = read_meanings(
        ["He lied to me and he left.", "She lied to me and she left.", "He cooked for me and he stayed."]
    ).vectors
    assert he @ she > 0.93 > he @ other
    assert np.linalg.norm(he) == pytest.approx(1)


def test_the_command_takes_a_dictionary_and_survives_one_word_answers(tmp_path, capsys):
    words = "work money exams rent boss family health debt sleep school bills kids traffic deadlines divorce"
    answers = [*words.split(), "illness", "loneliness", "taxes", "weather", "grades"]
    pd.DataFrame({"Answer": answers * 2, "wave": 1}).to_csv(tmp_path / "answers.csv", sep=";", index=False)
    (tmp_path / "own.dic").write_text("%\n1\tcash\n%\nmoney\t1\n")
    files = [tmp_path / "answers.csv", "--dictionary", tmp_path / "own.dic", "--out", tmp_path / "out"]
    with pytest.raises(SystemExit, match="0"):
        main(["corpus", "themes", *map(str, files), "--text", "answer", "--where", "wave=1"])
    assert "supports no one number of themes" in capsys.readouterr().out
    summary = json.loads((tmp_path / "out/results.json").read_text("utf-8"))["summary"]
    assert (summary["n_fitted"], summary["n_graph_edges"]) == (40, 0)
    assert set(pd.read_csv(tmp_path / "out/tables/dictionary_shares.csv")["category"]) == {"cash"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"targets": "anxeity"}, "No text uses 'anxeity', given with `targets=`. Did you mean anxiety?"),
        ({"targets": "panic attack"}, "`targets=` takes single words, but it has 'panic attack'"),
        ({"targets": "a,b,c,d,e,f,g"}, "at most 6 targets"),
        ({"n_clusters": 1}, "`n_clusters=` must be from 2 to 40"),
        ({"n_clusters": 40}, "40 clusters need at least 200 different texts"),
        ({"n_clusters": 40}, "Ask for `n_clusters="),
        ({"n_clusters": 2, "model": "themes"}, "`n_clusters=` has no use with `model=`"),
        ({"model": "absent"}, "absent is no saved model"),
        ({"min_posts": 0}, "`min_posts=` must be at least 1"),
        ({"sample": 5}, "`sample=` must be at least 20"),
        ({"where": "author=1"}, "at least 20 English texts"),
        ({"dictionary": "absent.dic"}, "does not exist"),
    ],
)
def test_bad_input_is_explained(posts, options, message):
    with pytest.raises(PsyloomError, match=re.escape(message)):
        find_themes(posts, **options)
