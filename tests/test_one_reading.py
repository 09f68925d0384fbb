"""One untidy file gives every analysis the same rows, people, occasions and groups."""

import pandas as pd
import pytest
from studies import ITEMS, repeated, texts

from psyloom import corpus, distress, fluency, questionnaire

ANIMALS = ["dog", "cat", "cow", "lion", "owl", "ant", "bee", "fox", "pig", "elk", "rat"]
FEELINGS = ["sad", "happy", "calm", "afraid", "tired", "angry", "lonely", "proud", "bored"]
WHO = ["id", "row", "occasion", "group"]


def some(pool, row, count):
    return ", ".join(pool[(row + step) % len(pool)] for step in range(count + row % 3))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The file, and the lines that every analysis must give for it."""
    table = repeated(40, 2).rename(columns={"person": "Kennung"}).assign(Status=0, site="north")
    table["text"] = repeated(40, 2, texts)["text"] + [f" That was day {row}." for row in table.index]
    table["animals"] = [some(ANIMALS, row, 4) for row in table.index]
    table["feelings"] = [some(FEELINGS, row, 3) for row in table.index]
    table = table.assign(label=["a", "a", "b", "b"] * 20, score=table[ITEMS].sum(axis=1), IPAddress="")
    table = table.assign(RecordedDate="2024-05-01")[
        ["Status", "IPAddress", *table.columns.drop(["Status", "IPAddress"]), "RecordedDate"]
    ]
    table.loc[[2, 3], "Kennung"] = "k000"  # not K000
    table.loc[[4, 5], "site"] = "south"
    expected = table.assign(row=table.index + 1 + 2 * (table.index >= 10))[table["site"] == "north"]
    expected = expected.rename(columns={"Kennung": "id", "wave": "occasion", "arm": "group"})[WHO]
    expected.loc[[8, 9], "group"] = None
    table.loc[[6, 7, 8, 9], "arm"] = ["Drug.", "DRUG", "Prefer not to say", "-99"]
    lines = table.to_csv(index=False, sep=";").splitlines()
    preview = "1" + lines[1][1:]
    path = tmp_path_factory.mktemp("study") / "export.csv"
    path.write_text("\n".join(["Study of 2024", *lines[:11], "", preview, *lines[11:], ""]), "utf-8")
    return path, expected.astype({"occasion": "str"}).reset_index(drop=True)


def classifier(path):
    table = pd.read_csv(path, sep=";", skiprows=1)
    return corpus.TextClassifier("tfidf-linear").fit(table["text"], table["label"])


RUNS = {
    "questionnaire": lambda path, **study: questionnaire.analyse(path, bootstrap=0, **study),
    "fluency": lambda path, **study: fluency.analyse(path, words="animals", vectors="none", **study),
    "distress score": lambda path, **study: distress.score(path, words="feelings", **study),
    "distress train": lambda path, **study: distress.train(
        path, words="feelings", label="score", method="ridge", folds=2, repeats=1, **study
    ),
    "corpus classify": lambda path, **study: corpus.classify(
        path, label="label", method="tfidf-linear", compare=False, **study
    ),
    "corpus predict": lambda path, **study: corpus.predict(path, classifier(path), **study),
    "corpus count": corpus.count,
    "corpus relate": lambda path, **study: corpus.relate(path, outcome="score", encoder=False, **study),
    "corpus network": lambda path, **study: corpus.word_network(path, permutations=199, **study),
    "corpus themes": lambda path, **study: corpus.find_themes(path, n_clusters=2, **study),
}


@pytest.mark.parametrize("run", RUNS.values(), ids=RUNS)
def test_every_analysis_reads_the_same_study(study, run):
    path, expected = study
    result = run(path, group="arm", where="site=north")
    tables = {**result.tables, **{name: parts.whole() for name, parts in result.long_tables.items()}}
    name = next(
        name for name in ("scores", "people", "predictions", "counts", "texts", "posts") if name in tables
    )
    pd.testing.assert_frame_equal(tables[name][WHO].reset_index(drop=True), expected, check_dtype=False)
    assert (result.summary["n_rows"], result.summary["n_people"]) == (78, 39)
    rows = tables["rows"].set_index("status")["rows"]
    assert rows.sum() == 82
    assert rows[["empty", "a preview or a test", "not chosen with --where"]].tolist() == [1, 1, 2]
    assert {"people_found", "ids_differ_in_case"} <= {note.code for note in result.notes}
