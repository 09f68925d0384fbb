"""Distress in studies with groups, occasions and a table of people."""

from functools import partialmethod

import pandas as pd
import pytest

from psyloom import distress
from psyloom.errors import OutputError
from psyloom.parallel.parts import Parts

PEOPLE = distress.simulate(60)
BEFORE = PEOPLE[["id", "group", "words"]].assign(wave="pre")
AFTER = BEFORE.assign(
    wave="post", words=BEFORE["words"].mask(BEFORE["group"] == "clinic", "calm, happy, glad")
)
WAVES = pd.concat([BEFORE, AFTER], ignore_index=True)


def test_scores_keep_the_files_ids_and_rows():
    shuffled = PEOPLE[:20].assign(id=range(1, 21)).sample(frac=1, random_state=0)
    result = distress.score(shuffled, words="words", where="group=clinic")
    assert (
        result.scores["id"].astype(int).tolist()
        == shuffled["id"].to_numpy()[result.scores["row"] - 1].tolist()
    )
    assert dict(result.tables["rows"].to_numpy()) == {"scored": 10, "not chosen with --where": 10}


def test_a_change_in_one_group_is_found():
    people = PEOPLE[["id", "group", "stress"]]
    result = distress.score(
        WAVES.drop(columns="group"), words="words", group="group", people=people, covariates="stress"
    )
    assert list(result.scores)[:5] == ["id", "row", "occasion", "group", "status"]
    assert (result.summary["n_rows"], result.summary["n_people"]) == (120, 60)
    assert result.summary["scores"]["depression_z"]["n"] == 60
    crossed = result.changes.query("score == 'depression_z' and group_a == 'clinic'")
    assert crossed["adjusted_for"].tolist() == ["", "stress"]
    assert (crossed["difference"] < -0.6).all()
    assert "changes_differ" in [finding.code for finding in result.findings]
    assert {"groups", "occasions"} <= set(result.figures)


@pytest.mark.parametrize(("most", "people"), [(80, 60), (40, 40)])
def test_a_sample_takes_whole_people(monkeypatch, most, people):
    monkeypatch.setattr(Parts, "sample", partialmethod(Parts.sample, most=most))
    result = distress.score(WAVES, words="words")
    assert (len(result.sample), len(result.people)) == (most, people)
    assert set(result.changes["n_a"]) == {people}


def test_parts_from_another_table_of_people_are_refused(tmp_path):
    options = {"words": "words", "group": "arm", "parts": tmp_path / "parts"}
    people = PEOPLE[["id"]].assign(arm=PEOPLE["group"])
    distress.score(BEFORE, people=people, **options)
    with pytest.raises(OutputError, match="differs in its `people=`"):
        distress.score(BEFORE, people=people.assign(arm=people["arm"].to_numpy()[::-1]), **options)


def test_training_takes_labels_from_the_table_of_people():
    long = BEFORE.assign(word=BEFORE["words"].str.split(", ")).explode("word")[["id", "word"]]
    people = PEOPLE[["id", "group", "stress"]].astype(object)
    people.loc[0, "stress"], people.loc[1:3, "group"] = "not asked", "other"
    options = {"people": people, "label": "stress", "group": "group", "missing": "not asked"}
    result = distress.train(long, words="word", **options, folds=2, repeats=1, method="ridge")
    for name in ("predictions", "walks"):
        assert result.tables[name].iloc[0, :3].to_dict() == {"id": "S002", "row": 6, "group": "other"}
    assert result.predictions["observed"].tolist() == PEOPLE["stress"][1:].tolist()
    assert dict(result.tables["rows"].to_numpy()) == {
        "analysed": 59,
        "joined with an earlier row": 240,
        "no label": 1,
    }
    within = result.group_accuracy.set_index("group")
    errors = (
        result.predictions.eval("(predicted - observed) ** 2").groupby(result.predictions["group"]).mean()
    )
    assert within["n"].to_dict() == {"clinic": 28, "community": 28, "other": 3}
    assert within["mse"].dropna().to_dict() == pytest.approx(errors.drop("other").to_dict())
    assert "Within each group" in [table.title for table in result.document.sections[0].tables]
