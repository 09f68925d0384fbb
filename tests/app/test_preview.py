"""What the form shows before a run, and the files that its choices become."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from studies import ITEMS, ratings, repeated, texts

from psyloom import corpus
from psyloom.app.choices import Choices, Order
from psyloom.app.demos import write_demo
from psyloom.app.forms import forms
from psyloom.app.preview import replies_to
from psyloom.app.previewing import preview
from psyloom.app.staging import stage
from psyloom.cli import main
from psyloom.readers import read_survey

STORED = Path(__file__).parents[1] / "stored"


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
    _, seen = preview(
        order_of(
            "questionnaire", ticks=dict.fromkeys(answers, False), data=written(tmp_path / "a.csv", answers)
        )
    )
    assert "names no column" in seen.problem


def staged(order):
    choices, seen = preview(order)
    assert seen.problem == ""
    return stage(replace(order, choices=choices))[0]


def test_edits_and_ticks_follow_questions_that_have_no_name_but_their_wording(order_of, answers, tmp_path):
    questions = [f"How often do you think about topic {letter} at night?" for letter in "abcdefgh"]
    edits = {questions[2]: {"subscale": "Sleep", "short_name": "topic_c"}}
    for name, before in (("a.csv", {}), ("b.csv", {"Site": ["x", "y"] * 100})):
        table = pd.concat([pd.DataFrame(before), answers.set_axis(questions, axis=1)], axis=1)
        order = order_of(
            "questionnaire", {}, {questions[0]: False}, edits, data=written(tmp_path / name, table)
        )
        items = staged(order).read_by(read_survey).items
        assert items["column"].tolist() == questions[1:]
        assert items.loc["topic_c", ["column", "subscale"]].tolist() == [questions[2], "Sleep"]


def test_a_choice_that_the_file_lacks_is_not_in_force_and_is_named(order_of, answers, tmp_path):
    values = {"group": "site", "id": "person", "seed": "3", "outcome": ["col9"], "columns_seen": "another"}
    data = written(tmp_path / "b.csv", answers.assign(ward=["x", "y"] * 100))
    choices, seen = preview(order_of("questionnaire", values, edits={"S1": {"text": "I sleep"}}, data=data))
    assert (seen.problem, choices.values.keys() & {"group", "id", "outcome", "seed"}) == ("", {"seed"})
    assert "has no site, col9 or person" in " ".join(seen.notes)
    assert "1 item that the present items do not include" in " ".join(seen.notes)


def test_what_only_the_command_line_could_choose_stays_in_force_and_is_shown(order_of, answers, tmp_path):
    data = written(
        tmp_path / "a.csv", answers.assign(Age=[*range(20, 70), *range(20, 70)] * 2, Sex=[1, 2] * 100)
    )
    values = {
        "columns": "Q2:Q7",
        "group": "sex",
        "groups": "2=Women\n1",
        "where": [f"age={n}" for n in range(20, 50)],
    }
    order = order_of("questionnaire", values, data=data)
    survey = staged(order).read_by(read_survey)
    assert (survey.responses.shape, list(survey.study.table["group"].cat.categories)) == (
        (120, 6),
        ["Women", "1"],
    )
    assert "age=20" in preview(order)[1].options(order.form.fields["where"], values)["As you gave them"]


def test_groups_are_chosen_from_many_and_labelled(order_of, answers, tmp_path):
    header = "Please select your country of residence from the list below, whatever your nationality"
    countries = ["Peru"] * 50 + ["Chad"] * 50 + [f"Land {number}" for number in range(100)]
    data = written(tmp_path / "a.csv", answers.assign(**{header: countries}))
    seen = preview(order_of("questionnaire", {"group": header}, data=data))[1]
    ticks = {group.key: group.rows == 50 for group in seen.groups}
    labels = {header: "country", f"{header}=Peru": "South"}
    survey = staged(order_of("questionnaire", {"group": header}, ticks, None, labels, data=data)).read_by(
        read_survey
    )
    assert (len(survey.responses), survey.groups.name) == (200, "country")
    assert survey.groups.value_counts().to_dict() == {"South": 50, "Chad": 50}


def test_the_form_shows_rows_and_answers_as_they_were_read(order_of, answers, tmp_path):
    words = dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"], 1))
    table = answers.map(words.get).assign(ResponseId=[f"R_{number}" for number in range(200)])
    seen = preview(order_of("questionnaire", data=written(tmp_path / "a.csv", table)))[1]
    assert seen.answers["Q1"] == "1 Never < 2 Rarely < 3 Sometimes < 4 Often < 5 Always"
    assert seen.sample[:2] == [["ID", "Q1", "Q2", "Q3", "Q4", "Q5"], ["R_0", *map(str, answers.iloc[0, :5])]]
    assert (seen.recognised["id"], seen.recognised["occasion"]) == ("Recognised: ResponseId", "None found")


@pytest.mark.parametrize(
    ("form", "values", "refusal"),
    [
        ("distress-score", {"words": ["text"]}, "holds sentences"),
        ("distress-train", {"words": ["text"], "label": ["rating"]}, "holds sentences"),
        ("corpus-network", {"targets": "panic attack"}, "single words"),
        ("corpus-themes", {"targets": "panic attack"}, "single words"),
        ("distress-score", {"group": "place"}, "100"),
        ("distress-train", {"group": "place", "label": ["rating"]}, "100"),
        ("corpus-relate", {"group": "place", "outcome": ["rating"]}, "100"),
        ("corpus-classify", {"group": "place", "label": "label"}, "100"),
        *((f"corpus-{name}", {"group": "place"}, "100") for name in ("themes", "network", "count")),
        *((name, {"group": "place"}, "100") for name in ("questionnaire", "confirm")),
        ("shorten", {"group": "place", "keep": "4"}, "100"),
    ],
)
def test_what_cannot_work_is_caught_before_run_and_in_a_terminal(
    order_of, answers, tmp_path, capsys, form, values, refusal
):
    posts = corpus.simulate_posts(200, sentences=2)[["text", "label"]].assign(rating=[*range(25)] * 8)
    table = answers if forms()[form].about.layout == "survey" else posts
    data = written(tmp_path / "a.csv", table.assign(place=[f"place {number % 100}" for number in range(200)]))
    order = order_of(form, values | {"no_id": True}, data=data)
    choices, seen = preview(order)
    assert refusal in seen.problem
    with pytest.raises(SystemExit) as ended:
        main([*stage(replace(order, choices=choices))[0].arguments, "--quiet", "--jobs", "1"])
    assert (ended.value.code, refusal in capsys.readouterr().err) == (2, True)


def test_a_model_of_the_wrong_kind_is_caught_before_run(order_of, tmp_path):
    posts, model = written(tmp_path / "posts.csv", corpus.simulate_posts(5)), STORED / "format-2/bigrams"
    problem = preview(order_of("distress-score", data=posts, model=model))[1].problem
    assert "made by “Train a text classifier”" in problem
    assert "from “Train a distress model”" in problem


def test_the_sheets_of_a_workbook_are_offered(order_of, answers, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "waves.xlsx") as workbook:
        answers.to_excel(workbook, sheet_name="Wave 1", index=False)
        answers.head(120).to_excel(workbook, sheet_name="Wave 2", index=False)
    _, seen = preview(order_of("questionnaire", data=path))
    assert (seen.sheets, "“Sheet”" in seen.problem) == (["Wave 1", "Wave 2"], True)
    assert [reply.values["sheet"] for reply in replies_to(seen.problem, seen.replies)] == seen.sheets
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
    seen = preview(order_of("questionnaire", {}, data=data))[1]
    assert {"id": "site,id"} in [reply.values for reply in replies_to(seen.problem, seen.replies)]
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
    seen = preview(replace(order, choices=replace(choices, ticks=dict.fromkeys(ITEMS[5:], False))))[1]
    assert (seen.facts["Items"], seen.facts["Occasions"]) == ("5", "T1 and T2 (occasion)")
