"""A stray quotation mark swallows no row, and a quoted text of several lines stays whole."""

import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom.errors import DataError
from psyloom.readers import read_records, read_table


def unescaped(tmp_path, comments, rows=40):
    said = [comments.get(row, "fine") for row in range(1, rows + 1)]
    lines = [f"{row},{text},{row % 5},2,3\n" for row, text in enumerate(said, 1)]
    (tmp_path / "a.csv").write_text("".join(["id,comment,q1,q2,q3\n", *lines]))
    return tmp_path / "a.csv", said


@pytest.mark.parametrize(
    "comments",
    [
        {5: '"too long'},
        {5: '"too long', 30: 'only 5" wide'},
        {5: '"too long', 30: 'only 5"'},
        {1: '"too long', 40: 'only 5"'},
        {5: '"too long', 6: 'only 5"'},
        {5: '"too long', 9: '"so is this', 30: '"and this'},
        {5: '"', 6: '"', 7: '"'},
    ],
    ids=str,
)
def test_a_stray_mark_is_part_of_its_text(tmp_path, comments):
    path, said = unescaped(tmp_path, comments)
    table = read_table(path)
    assert list(table.frame["comment"]) == said
    assert [note.code for note in table.notes] == ["stray_quote"]


@pytest.mark.parametrize("later", ["fine", 'only 5"', 'only 5" wide', '"well, yes"'])
def test_a_row_that_cannot_be_mended_is_named(tmp_path, later):
    with pytest.raises(DataError, match="quotation mark in row 6"):
        read_table(unescaped(tmp_path, {5: '"too long, really', 30: later})[0])


def test_a_stray_mark_swallows_no_cell_of_its_own_row(tmp_path):
    (tmp_path / "a.csv").write_text('id,a,q,b\n1,x,2,y\n2,"too long,3,"yes, it is"\n3,x,4,y\n')
    assert list(read_table(tmp_path / "a.csv").frame.iloc[1]) == ["2", '"too long', "3", "yes, it is"]


PIECES = [
    "Dear all,",
    "I slept, maybe 4 hours",
    "1, tired",
    '"no"',
    '"',
    "",
    "a, b, c",
    "7",
    "I rate it, 7",
    "ok",
]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=3).map("\n".join), min_size=1, max_size=8),
    st.sampled_from([["text"], ["id", "text"], ["text", "label"], ["id", "text", "label"]]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_properly_quoted_texts_stay_whole(tmp_path_factory, texts, columns, quoting):
    texts = [f"Well {text} then" for text in texts]
    frame = pd.DataFrame({"id": range(len(texts)), "text": texts, "label": 1})
    frame[columns].to_csv(path := tmp_path_factory.mktemp("quoted") / "a.csv", index=False, quoting=quoting)
    assert read_records(path, texts=["text"]).texts("text") == texts


@pytest.mark.parametrize("blanks", [1, 30, 500])
def test_a_text_may_have_any_number_of_blank_lines(tmp_path, blanks):
    texts = ["First" + "\n" * blanks + "last", "Fine"]
    pd.DataFrame({"id": [1, 2], "text": texts}).to_csv(tmp_path / "a.csv", index=False)
    assert read_records(tmp_path / "a.csv", texts=["text"]).texts("text") == texts


def test_marks_after_a_backslash_as_r_writes_them(tmp_path):
    (tmp_path / "a.csv").write_text('"id","text"\n1,"she said \\"no\\", twice"\n2,"a 5\\" screen"\n')
    assert list(read_table(tmp_path / "a.csv").frame["text"]) == ['she said "no", twice', 'a 5" screen']
