"""What the form shows before a run, and the files that its choices become."""

from dataclasses import replace

import pandas as pd
import pyreadstat
import pytest
from studies import ITEMS, ratings, repeated, texts

from psyloom import corpus
from psyloom.app.demos import write_demo
from psyloom.app.forms import Choices, Order, forms
from psyloom.app.previewing import preview
from psyloom.app.staging import stage
from psyloom.readers import read_survey


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path_factory.mktemp("inputs"))


@pytest.fixture
def answers(demo):
    return demo[0].iloc[:200, :8].fillna(3).astype(int).set_axis([f"Q{n}" for n in range(1, 9)], axis=1)


def written(path, table):
    table.to_csv(path, index=False)
    return path


@pytest.mark.parametrize("form", forms().values(), ids=list(forms()))
def test_a_demo_is_ready_to_run(form, tmp_path):
    uploads, typed = write_demo(form, tmp_path)
    files = {name: [upload] for name, upload in uploads.items()}
    choices, seen = preview(Order(form, Choices(typed), files))
    assert (seen.problem, bool(seen.facts)) == ("", True)
    assert typed.items() <= choices.values.items()
    assert stage(Order(form, choices, files))[1].uploaded == []  # so its download repeats by itself


def test_an_untouched_form_is_the_plain_command(order_of, answers, tmp_path):
    order = order_of("questionnaire", {"bootstrap": "500"}, data=written(tmp_path / "a.csv", answers))
    choices, seen = preview(order)
    assert seen.blocks[0].n_ticked == 8
    assert stage(replace(order, choices=choices))[0].arguments == ["questionnaire", "a.csv"]


def test_an_outcome_is_no_item_and_keeps_its_labels_when_the_wording_is_edited(order_of, answers, tmp_path):
    data = written(tmp_path / "a.csv", answers.assign(ill=[1, 2] * 100))
    codebook = tmp_path / "codebook.txt"
    lines = [f"Q{n}. I often think about topic {'abcdefgh'[n - 1]} at night" for n in range(1, 9)]
    codebook.write_text("\n".join([*lines, "ill: Are you ill, 1=Yes, 2=No"]))
    edits = {"Q2": {"text": "I sleep well"}}
    order = order_of("questionnaire", {"outcome": ["ill", "Q8"]}, edits=edits, data=data, items=codebook)
    survey = stage(order)[0].read_by(read_survey)
    assert (len(survey.items), list(survey.study.outcomes["ill"].cat.categories)) == (7, ["No", "Yes"])


def test_editing_the_wording_keeps_the_codes_of_a_codebook(order_of, answers, tmp_path):
    data = written(tmp_path / "a.csv", answers.assign(sex=[1, 2] * 100))
    codebook = tmp_path / "codebook.txt"
    lines = [f"Q{n}. I often think about topic {'abcdefgh'[n - 1]} at night" for n in range(1, 9)]
    scale = "Items were rated 1=Never, 2=Rarely, 3=Sometimes, 4=Often, 5=Don't know."
    codebook.write_text("\n".join([scale, *lines, "sex: Your sex, 1=Male, 2=Female"]))
    edits = {"Q2": {"text": "=I sleep well", "subscale": "Sleep", "reverse": "yes"}}
    order = order_of("questionnaire", {"group": "sex"}, edits=edits, data=data, items=codebook)
    assert preview(order)[1].problem == ""
    call, inputs = stage(order)
    edited, original = call.read_by(read_survey), read_survey(data, codebook, group="sex")
    assert inputs.made == ["edited-items.csv"]
    assert edited.n_missing == (answers == 5).sum(axis=None) > 0
    assert edited.responses.equals(original.responses)
    assert set(edited.groups) == {"Male", "Female"}
    assert edited.items.loc["Q2", ["text", "subscale", "reverse"]].tolist() == [
        "=I sleep well",
        "Sleep",
        True,
    ]
    assert edited.items["text"].drop("Q2").equals(original.items["text"].drop("Q2"))


def test_edits_that_would_change_an_answer_are_refused(order_of, answers, tmp_path):
    data = written(tmp_path / "a.csv", answers)
    labelled = tmp_path / "labels.sav"
    labels = {name: f"I often think about {name}" for name in answers}
    ranges = {name: [{"lo": 5, "hi": 9}] for name in answers}
    pyreadstat.write_sav(answers, labelled, column_labels=labels, missing_ranges=ranges)
    order = order_of("questionnaire", edits={"Q1": {"text": "I sleep well"}}, data=data, items=labelled)
    assert "would be lost" in preview(order)[1].problem


def test_no_ticks_is_not_the_default(order_of, answers, tmp_path):
    _, seen = preview(order_of("questionnaire", ticked=[], data=written(tmp_path / "a.csv", answers)))
    assert "names no column" in seen.problem


def test_another_file_keeps_choices_by_name_but_not_by_position(order_of, answers, tmp_path):
    first = written(tmp_path / "a.csv", answers.assign(site=["x", "y"] * 100, **{"a long question": 1}))
    second = written(tmp_path / "b.csv", answers.assign(ward=["x", "y"] * 100, other=2))
    edits = {"Q1": {"text": "I sleep well"}, "col10": {"text": "I worry"}}
    order = order_of("questionnaire", {"group": "site", "seed": "3"}, ["Q1", "Q2", "Q3"], edits, data=first)
    kept, _ = preview(order)
    assert (kept.values["group"], kept.edits) == ("site", edits)
    kept, seen = preview(replace(order_of("questionnaire", data=second), choices=kept))
    assert ("group" in kept.values, kept.values["seed"]) == (False, "3")
    assert (kept.ticked, list(kept.edits)) == (["Q1", "Q2", "Q3"], ["Q1"])
    assert "other columns" in seen.notes[0]


def test_the_sheets_of_a_workbook_are_offered(order_of, answers, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "waves.xlsx") as workbook:
        answers.to_excel(workbook, sheet_name="Wave 1", index=False)
        answers.head(120).to_excel(workbook, sheet_name="Wave 2", index=False)
    _, seen = preview(order_of("questionnaire", data=path))
    assert (seen.sheets, "“Sheet”" in seen.problem) == (["Wave 1", "Wave 2"], True)
    assert preview(order_of("questionnaire", {"sheet": "Wave 2"}, data=path))[1].facts["People"] == "120"


def test_several_text_files_are_one_corpus(order_of, tmp_path):
    paths = [tmp_path / f"{number}.txt" for number in range(3)]
    for path, text in zip(paths, corpus.simulate_posts(3)["text"], strict=True):
        path.write_text(text, "utf-8")
    choices, seen = preview(order_of("corpus-network", data=paths))
    assert (choices.values["text"], seen.facts["Rows"]) == ("text", "3")
    assert "takes one file" in preview(order_of("questionnaire", data=paths))[1].problem


def test_a_file_that_is_no_model_is_refused_before_the_run(order_of, tmp_path):
    posts = written(tmp_path / "posts.csv", corpus.simulate_posts(5))
    assert "Still to choose: “Model”" in preview(order_of("corpus-predict", data=posts))[1].problem
    assert (
        "no saved model in posts.csv"
        in preview(order_of("corpus-predict", data=posts, model=posts))[1].problem
    )


def test_one_column_of_texts_with_commas_is_not_split_silently(order_of, tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("Answer\n" + "Well, I am tired, and sad\nI feel fine\nWork, and more work\n" * 4)
    choices, seen = preview(order_of("corpus-themes", data=path))
    assert ("text" in choices.values, seen.columns[0].key) == (False, "Answer")
    _, seen = preview(order_of("corpus-themes", {"text": "Answer"}, data=path))
    assert (seen.facts["Rows"], seen.sample[1]) == ("12", ["Well, I am tired, and sad"])


def test_half_an_emoji_does_not_stop_the_reading(order_of, tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_text('{"text": "I was cut off \\ud83d", "tags": [1, 2]}\n' * 3)
    assert preview(order_of("corpus-themes", data=path))[1].facts["Rows"] == "3"


@pytest.mark.parametrize(
    ("form", "content", "typed"),
    [("questionnaire", ratings, {}), ("corpus-network", texts, {"text": "text"})],
)
def test_people_occasions_and_a_second_table_reach_the_form(order_of, tmp_path, form, content, typed):
    table = repeated(40, 3, content)
    people = written(tmp_path / "people.csv", table[["person", "arm"]].drop_duplicates())
    data = written(tmp_path / "rows.csv", table.drop(columns="arm"))
    order = order_of(form, typed | {"group": "arm"}, data=data, people=people)
    choices, seen = preview(order)
    assert seen.problem == ""
    assert seen.facts["People"] == "40 by person, with 120 rows"
    assert (seen.facts["Occasions"], seen.facts["Groups"]) == (
        "1, 2 and 3 (wave)",
        "drug (20) and placebo (20)",
    )
    assert "arm" not in seen.options(order.form.fields["occasion"], choices.values)[""]
    assert stage(replace(order, choices=choices))[0].options["people"] == "people.csv"


def test_ids_that_start_again_can_be_settled_in_the_form(order_of, tmp_path):
    table = repeated(80, 1)[ITEMS].assign(id=[*range(1, 41)] * 2, site=["north"] * 40 + ["south"] * 40)
    data = written(tmp_path / "rows.csv", table)
    assert "“ID column” set to “site,id”" in preview(order_of("questionnaire", {}, data=data))[1].problem
    seen = preview(order_of("questionnaire", {"id": "site,id"}, data=data))[1]
    assert (seen.problem, seen.facts["People"]) == ("", "80")


def test_the_form_ticks_the_items_of_stacked_waves(order_of, tmp_path):
    long = repeated(60, 2)
    waves = [
        long.loc[long["wave"] == wave, ITEMS].reset_index(drop=True).add_suffix(f"_T{wave}")
        for wave in (1, 2)
    ]
    order = order_of("questionnaire", {}, data=written(tmp_path / "rows.csv", pd.concat(waves, axis=1)))
    choices, seen = preview(order)
    assert [item.key for item in seen.blocks[0].items] == ITEMS
    seen = preview(replace(order, choices=replace(choices, ticked=ITEMS[:5])))[1]
    assert (seen.facts["Items"], seen.facts["Occasions"]) == ("5", "T1 and T2 (occasion)")
