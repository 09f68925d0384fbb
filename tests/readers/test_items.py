"""Which columns are items."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import answers, factor_correlations

from psyloom.errors import DataError, SettingError
from psyloom.psychometrics import ega
from psyloom.readers import inspect_survey, read_survey

PEOPLE = 200


def block(prefix, items=6, categories=5, seed=0):
    frame = answers(factor_correlations((items,)), PEOPLE, categories, seed)
    return frame.rename(columns=lambda name: prefix + name[1:])


def beside(*frames):
    return pd.concat([pd.DataFrame(frame) for frame in frames], axis=1)


def chosen(frame, **options):
    return list(read_survey(frame, **options).items["column"])


def test_everything_but_the_items_stays_out_with_a_reason():
    rng, first, second = np.random.default_rng(0), block("a"), block("b", seed=1)
    before = {
        "ID": range(PEOPLE),
        "Started": ["03/05/2024 10:00"] * PEOPLE,
        "Gender": rng.integers(1, 4, PEOPLE),
    }
    between = {"a_total": first.sum(axis=1), "attn_check": np.where(rng.random(PEOPLE) < 0.95, 2, 4)}
    after = {
        "b_mean": second.mean(axis=1).round(),
        "education": rng.integers(1, 6, PEOPLE),
        "duration": rng.integers(60, 900, PEOPLE),
        "remarks": [f"remark {number}" for number in range(PEOPLE)],
    }
    survey = read_survey(beside(before, first, between, second, after))
    assert list(survey.responses) == [*first, *second]
    assert survey.excluded["reason"].str.split().str[1].tolist() == [
        *("ID", "date", "background", "total", "attention", "total", "background", "timing", "text")
    ]


def test_positions_and_times_between_the_answers_stay_out():
    rng, items = np.random.default_rng(0), block("Q")
    positions = rng.permuted(np.tile(np.arange(1, 7), (PEOPLE, 1)), axis=1)
    parts = [
        {
            f"{name}A": items[name],
            f"{name}I": positions[:, place],
            f"{name}E": rng.integers(500, 9_000, PEOPLE),
        }
        for place, name in enumerate(items)
    ]
    expected = [f"{name}A" for name in items]
    assert chosen(beside(*parts)) == chosen(beside(*parts), columns="Q*") == expected


@pytest.mark.parametrize("prefix", ["att", "score", "time", "work_group", "age"])
def test_a_numbered_series_is_items_whatever_its_name(prefix):
    assert len(chosen(block(prefix))) == 6


def test_items_named_by_words_are_all_kept():
    names = [
        "sad",
        "tired",
        "attention",
        "check",
        "income",
        "time_pressure",
        "group_support",
        "school_stress",
    ]
    assert chosen(block("Q", 8).set_axis(names, axis=1)) == names


def test_an_unnumbered_neighbour_is_left_out_and_named():
    survey = read_survey(beside(block("Q"), {"clinic": np.arange(PEOPLE) % 5 + 1}))
    assert "clinic" not in survey.responses
    assert "clinic" in survey.notes[0]


@given(st.integers(0, 999), st.integers(40, 300), st.integers(2, 7), st.floats(0, 1.3))
def test_skewed_items_with_unchosen_categories_stay_in_one_block(seed, people, categories, skew):
    rng = np.random.default_rng(seed)
    latent = answers(people=people, categories=None, seed=seed) - skew - rng.random(15) * skew / 2
    items = latent.apply(np.digitize, bins=np.linspace(-1.2, 1.4, categories + 1)[1:-1]) + 1
    survey = read_survey(items)
    assert list(survey.responses) == list(items)
    assert survey.n_missing == 0


def test_blocks_on_different_scales_are_listed_with_their_option():
    frame = beside(block("a"), block("b", 8, categories=7))
    with pytest.raises(DataError, match=r"\n  `columns='a1:a6'` .*\n  `columns='b1:b8'`"):
        read_survey(frame)
    assert len(chosen(frame, columns="a1:a6, B*")) == 14
    found = inspect_survey(frame)
    assert found.blocks["columns"].tolist() == ["a1:a6", "b1:b8"]
    assert len(found.items) == 14


def test_blocks_that_different_people_saw_are_listed():
    half = np.arange(PEOPLE) % 2 == 0
    with pytest.raises(DataError, match="100 people"):
        read_survey(beside(block("a")[half], block("b")[~half]))


def test_dropping_out_does_not_split_a_questionnaire():
    frame = beside(block("a"), block("b")).astype(float)
    frame.iloc[170:, 6:] = np.nan
    assert len(chosen(frame)) == 12


def test_continuous_items_are_found():
    assert len(chosen(answers(categories=None))) == 15


@pytest.mark.parametrize("item", ["Q1", "Q3", "Q6"])
@pytest.mark.parametrize(("value", "message"), [(3, "same answer to"), (np.nan, "Nobody answered")])
def test_a_constant_or_empty_item_is_not_quietly_dropped(item, value, message):
    with pytest.raises(DataError, match=f"{message} {item}"):
        ega(read_survey(block("Q").assign(**{item: value})).responses)


def test_a_repeated_name_is_refused_unless_the_wording_differs():
    with pytest.raises(DataError, match="Q2 is duplicated"):
        read_survey(block("Q").rename(columns={"Q5": "Q2"}))


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ("q2:Q4", "Q2 Q3 Q4"),
        ("Q5, Q1,Q2", "Q1 Q2 Q5"),
        ("2:4", "Q2 Q3 Q4"),
        ("col1,Q5:Q6", "Q1 Q5 Q6"),
        (["Q1", "Q2", "Q3"], "Q1 Q2 Q3"),
    ],
)
def test_columns(wanted, expected):
    assert chosen(block("Q"), columns=wanted) == expected.split()


@pytest.mark.parametrize(
    ("wanted", "message"), [("Q11", "Did you mean Q1"), ("Q4:Q2", "Swap"), ("X*", "matches no column")]
)
def test_columns_that_match_nothing(wanted, message):
    with pytest.raises(SettingError, match=message):
        read_survey(block("Q"), columns=wanted)


def test_qualtrics_headers_and_previews(tmp_path):
    items = block("Q1_", 4)
    frame = beside(
        {
            "StartDate": ["2024-01-01"] * PEOPLE,
            "Status": [1] + [0] * (PEOPLE - 1),
            "ResponseId": range(PEOPLE),
        },
        items,
    )
    wording = [
        "Start Date",
        "Response Type",
        "Response ID",
        *(f"How do you feel? - I feel {word}" for word in "abcd"),
    ]
    extra = pd.DataFrame([wording, [f'{{"ImportId":"{name}"}}' for name in frame]], columns=frame.columns)
    for rows in (1, 2):
        pd.concat([extra[:rows], frame]).to_csv(tmp_path / "export.csv", index=False)
        survey = read_survey(tmp_path / "export.csv")
        assert survey.items["text"].tolist() == [f"I feel {word}" for word in "abcd"]
        assert survey.responses.values.tolist() == items[1:].values.tolist()
        assert survey.study.table.loc[0, ["id", "row"]].tolist() == ["1", 2]


def test_empty_respondents_go_while_repeated_ids_are_reported():
    frame = beside({"participant": [1, 1, *range(2, PEOPLE)]}, answers(people=PEOPLE)).astype(float)
    frame.iloc[5:8, 1:] = np.nan
    survey = read_survey(frame)
    assert len(survey.responses) == PEOPLE - 3
    assert [note.code for note in survey.notes] == ["repeated_ids", "empty_respondents"]
    assert survey.study.account().to_numpy().tolist() == [["analysed", PEOPLE - 3], ["answered no item", 3]]


def test_reversed_copies_stay_out_and_waves_are_occasions():
    items = block("pss")
    assert chosen(items.assign(pss2_r=6 - items["pss2"], pss5R=6 - items["pss5"])) == list(items)
    words = dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"], 1))
    assert chosen(items.assign(pss2_r=6 - items["pss2"]).replace(words)) == list(items)
    waves = read_survey(beside(items.add_suffix("_pre"), block("pss", seed=1).add_suffix("_post")))
    assert (list(waves.responses), list(waves.study.table["occasion"].cat.categories)) == (
        list(items),
        ["pre", "post"],
    )


@pytest.mark.parametrize(
    "header",
    [
        "For quality control, please select Agree",
        "Bitte kreuzen Sie „stimme zu“ an",
        "Por favor, marque la opción 4",
    ],
)
def test_an_instruction_that_nearly_everyone_follows_is_a_check(header):
    items = block("Q").rename(columns=lambda name: f"I choose thing {name} gladly")
    assert chosen(
        beside(items.iloc[:, :3], {header: [4] * 195 + [1, 2, 3, 5, 5]}, items.iloc[:, 3:])
    ) == list(items)


def test_a_question_after_a_list_of_statements_stays_out_and_an_item_at_the_ceiling_stays_in():
    items = block("Q").rename(columns=lambda name: f"I like thing {name} a lot")
    items.iloc[:, 0] = items.iloc[:, 0].clip(4)
    assert chosen(beside(items, {"How many pets live with you?": np.arange(PEOPLE) % 5 + 1})) == list(items)


@pytest.mark.parametrize("is_grid", [True, False])
def test_surveymonkeys_two_header_rows(tmp_path, is_grid):
    texts = [f"I like {thing} a lot" for thing in ("tea", "rain", "dogs", "jazz", "snow", "figs")]
    rows = [["Do you agree?", *[""] * 5], texts] if is_grid else [texts, ["Response"] * 6]
    frame = pd.DataFrame([*rows, *block("Q").to_numpy()])
    frame.insert(0, "id", ["Respondent ID", "", *range(PEOPLE)])
    frame.to_csv(tmp_path / "export.csv", index=False, header=False)
    survey = read_survey(tmp_path / "export.csv")
    assert survey.items["text"].tolist() == texts
    assert survey.responses.values.tolist() == block("Q").values.tolist()


def test_an_unlabelled_row_of_means_is_no_respondent(tmp_path):
    pd.concat([block("Q"), block("Q").mean().to_frame().T]).to_excel(tmp_path / "data.xlsx", index=False)
    assert len(read_survey(tmp_path / "data.xlsx").responses) == PEOPLE


def test_a_data_dictionary_gives_codes_and_does_not_make_items_of_everything():
    frame = beside({"id": range(PEOPLE)}, block("Q").replace(2, 0), {"age": np.arange(PEOPLE) % 50 + 18})
    dictionary = pd.DataFrame(
        {"Variable": frame.columns, "Item content": [f"About {name} here" for name in frame], "Missing": 0}
    )
    survey = read_survey(frame, dictionary)
    assert survey.items["text"].tolist() == [f"About Q{number} here" for number in range(1, 7)]
    assert survey.n_missing == (block("Q") == 2).sum(axis=None)


def test_a_listed_item_is_kept_whatever_its_name():
    frame = block("Q").rename(columns={"Q1": "income", "Q6": "mean"})
    assert list(read_survey(frame, dict.fromkeys(frame, "I am content.")).responses) == list(frame)


def flagged(name="Version", drop_outs=10):
    """A randomiser's flag among items, with people who left before any item."""
    frame = block("a", 8, categories=7).astype(float)
    frame.iloc[:drop_outs] = np.nan
    frame.insert(4, name, np.random.default_rng(5).integers(1, 3, PEOPLE))
    return frame


@pytest.mark.parametrize("columns", [None, "a1:a8"])
def test_a_flag_among_the_items_is_left_out_unless_it_is_named(columns):
    survey = read_survey(flagged(), columns=columns)
    assert (survey.responses.shape, survey.n_missing) == ((PEOPLE - 10, 8), 0)
    assert survey.notes[0].code == "odd_column_left_out"
    assert "Version" in chosen(flagged(), columns="a*,Version")


def test_a_doubtful_column_is_asked_about_and_each_option_settles_it():
    frame = flagged("a9", drop_outs=0)
    with pytest.raises(DataError, match=r"a9 may not belong.*'a1,a2,a3,a4,a5,a6,a7,a8'.*'a1:a8'"):
        read_survey(frame)
    assert len(chosen(frame, columns="a1,a2,a3,a4,a5,a6,a7,a8")) == 8
    assert len(chosen(frame, columns="a1:a8")) == 9


@pytest.mark.parametrize("shares", [[0.2] * 5, [0.93, 0.07, 0, 0, 0], [0.7, 0.24, 0.06, 0, 0]])
def test_a_weak_or_skewed_item_stays_in_without_a_note(shares):
    frame = block("Q", 8).assign(Q4=np.random.default_rng(1).choice(5, PEOPLE, p=shares) + 1)
    survey = read_survey(frame)
    assert list(survey.responses) == list(frame)
    assert not survey.notes


@pytest.mark.parametrize("columns", [None, "Q*"])
@pytest.mark.parametrize(
    "cells",
    [
        ["ABCDEFG1", None],
        [2024],
        [np.inf, 1.5, -np.inf, 1e308],
        [[1, 2], {"a": 1}, b"x"],
        [pd.Timestamp("2024-01-01"), pd.NaT],
        [pd.Timedelta("1s"), pd.Timedelta("2s")],
        ["Low (1)", "High (1)", "Other (2)"],
        [f"remark {number}" for number in range(99)],
    ],
)
def test_a_column_that_is_not_analysed_never_stops_a_run(cells, columns):
    other = pd.Series((cells * PEOPLE)[:PEOPLE])
    frame = block("Q").assign(**{"Q7" if len(set(map(str, cells)) - {"None"}) == 1 else "extra": other})
    assert chosen(frame, columns=columns) == list(block("Q"))


def test_a_codebook_may_describe_a_duplicated_column_that_is_no_item(tmp_path):
    (tmp_path / "book.txt").write_text("".join(f"Q{n}. I am {n} tall\n" for n in range(1, 7)) + "age. Years")
    ages = {"age": np.arange(PEOPLE) % 50 + 18}
    assert read_survey(beside(block("Q"), ages, ages), tmp_path / "book.txt").counts["n_items"] == 6
