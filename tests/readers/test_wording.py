import pandas as pd
import pytest
from planted import answers, factor_correlations

from psyloom.errors import DataError
from psyloom.readers import read_survey, read_wording
from psyloom.readers.items.wording import clean_wording

TEXTS = ["I feel calm.", "I can’t sleep - not at all.", "I worry, or fret."]
RESPONSES = answers(factor_correlations((3,)), people=100)


@pytest.mark.parametrize(
    "form",
    [
        "{n}) {text}",
        "Q{n}. {text}",
        "({n}) {text} (R)",
        "PHQ-9 {n}. {text}",
        "BFI_{n} - {text}",
        "DASS: {text}",
        "WBQ {n} - {text}",
        "Sleep quality {n}: {text}",
        "Rate-{text}",
        "How well does each fit you?-{text}",
        "PHQ-9 item {n}: {text}",
        "PSS[SQ00{n}]. How often? [{text}]",
        "How much do you agree?.{text}",
        "In the last month, how often did you think {text}",
        "{text} (1 = never, 5 = always)",
        "{text} (PSS{n})",
        "Item {n}: {text} (-)",
        "How much do you agree? [{text}]",
        "Read each line. Be honest. - {n}. {text}",
        "Over the last two weeks: {text}",
        '<p><span style="color:red">{text}</span>&nbsp;</p>',
        "&lt;b&gt;{text}&lt;/b&gt;<br/>",
    ],
)
def test_only_the_item_is_left(form):
    assert (
        clean_wording([form.format(n=n, text=text) for n, text in enumerate(TEXTS, 1)], ["a", "b", "c"])
        == TEXTS
    )


def test_the_items_own_words_are_kept():
    texts = [
        "I feel sad.",
        "I feel sad.",
        "I feel glad.",
        "10 hours of sleep suit me.",
        "<script>alert(1)</script>",
        "=1+1 is easy",
        "COVID-19 scares me.",
    ]
    assert clean_wording(texts, list("abcdefg")) == texts


def test_garbled_letters_are_mended_and_bare_labels_are_no_wording():
    assert clean_wording(["SerÃ¡ por mi culpa", "Q2", "Item 3", "BFI 4"], ["Q1", "Q2", "Q3", "Q4"]) == [
        "Será por mi culpa",
        "",
        "",
        "",
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("items.csv", 'Item,Text\nq1,{0}\nQ02,{1}\nQ3,"{2}"\n'),
        ("items.csv", "My scale\n\nwording;Variable\n{2};Q3\n{0};Q1\n{1};Q2\n"),
        ("items.csv", 'id,item\nQ1,{0}\nQ2,{1}\nQ3,"{2}"\n'),
        ("items.csv", 'Q1,{0}\nQ2,{1}\nQ3,"{2}"\n'),
        ("items.txt", "item\ttext\nQ1\t{0}\nQ2\t{1}\nQ3\t{2}\n"),
        ("codebook.txt", "Collected in 2020.\n\nQ1\t{0}\nQ2. {1}\nQ3 {2}\n\nage. In years.\n"),
        ("codebook.html", "<h1>Items</h1><ol><li>{0}<li><b>{1}</b><li>{2}</ol><script>Q1. x</script>"),
        ("codebook.htm", "<p>Q1. {0}<br>Q2.\n{1}</p><dl><dt>Q3</dt><dd>{2}</dd></dl>"),
        ("codebook.html", "<table><tr><td>Q1<td>int<td>{0}<tr><td>Q2<td>int<td>{1}<tr><td>Q3<td>int<td>{2}"),
        (
            "codebook.html",
            "<table><tr><th>Item<th>Text<th>Subscale<tr><td>Q1<td>{0}<td>A<tr><td>Q2<td>{1}<td>A"
            "<tr><td>Q3<td>{2}<td>B</table>",
        ),
        ("codebook.txt", "1. {0}\n2. {1}\n3. {2}\n"),
        (
            "redcap.csv",
            "Variable / Field Name,Form Name,Field Type,Field Label\nrecord_id,f,text,Record ID\n"
            'q1,f,radio,{0}\nq2,f,radio,{1}\nq3,f,radio,"{2}"\n',
        ),
    ],
)
def test_every_kind_of_item_file(tmp_path, name, content):
    (tmp_path / name).write_text(content.format(*TEXTS), "utf-8")
    assert read_survey(RESPONSES, tmp_path / name).items["text"].tolist() == TEXTS
    assert sorted(read_wording(tmp_path / name)[0]["text"]) == sorted(TEXTS)


def test_q1_matches_q1a():
    assert (
        read_survey(RESPONSES.add_suffix("A"), dict(zip(RESPONSES, TEXTS, strict=True)))
        .items["text"]
        .tolist()
        == TEXTS
    )


def test_a_plain_list_is_a_draft_but_cannot_be_tied_to_columns(tmp_path):
    (tmp_path / "draft.txt").write_text("\n".join(TEXTS), "utf-8")
    assert read_wording(tmp_path / "draft.txt")[0]["text"].tolist() == TEXTS
    with pytest.raises(DataError, match="Start each line with the column's name"):
        read_survey(RESPONSES, tmp_path / "draft.txt")


@pytest.mark.parametrize(
    ("prose", "code"),
    [
        ("Rated from 1=never to 5=always (0=no answer):", 0),
        ("1 = Never\n3 = Sometimes\n5 = Always", 0),
        ("Items were rated on a scale from 1 to 5.", 0),
        ("Missing values are coded as 6.", 6),
        ("A value of 0 means that the item was not answered.", 0),
        ("Note: 6 indicates a skipped item.", 6),
    ],
)
def test_a_codebooks_prose_declares_missing_codes(tmp_path, prose, code):
    lines = "".join(f"Q{n}. {text}\n" for n, text in enumerate(TEXTS, 1))
    (tmp_path / "codebook.txt").write_text(f"{prose}\n\n{lines}\nage. In years (3=no answer)\n", "utf-8")
    responses = RESPONSES.copy()
    responses.iloc[:20, 1] = code
    assert read_survey(responses, tmp_path / "codebook.txt").n_missing == 20


def test_a_codebooks_last_label_loses_its_lists_bracket(tmp_path):
    lines = "".join(f"Q{n}. {text}\n" for n, text in enumerate(TEXTS, 1))
    (tmp_path / "codebook.txt").write_text(f"{lines}site. Where (1=north (old), 2=south)\n", "utf-8")
    survey = read_survey(
        RESPONSES.assign(site=RESPONSES.index % 2 + 1), tmp_path / "codebook.txt", group="site"
    )
    assert set(survey.groups) == {"north (old)", "south"}


def test_data_recoded_from_zero_survives_its_old_codebook(tmp_path):
    (tmp_path / "codebook.txt").write_text("1=never, 5=always\nQ1. I am a.\nQ2. I am b.\nQ3. I am c.\n")
    survey = read_survey(RESPONSES - 1, tmp_path / "codebook.txt")
    assert survey.n_missing == 0
    assert "recoded" in survey.notes[0]


def test_redcap_choices_order_worded_answers():
    choices = "0, Zebra | 1, Yak | 2, Xerus | 3, Wolf | 4, Vole"
    dictionary = pd.DataFrame(
        {"Variable / Field Name": RESPONSES.columns, "Field Type": "radio", "Field Label": TEXTS}
    )
    dictionary["Choices, Calculations, OR Slider Labels"] = choices
    worded = RESPONSES.map(lambda code: choices.split(" | ")[code - 1][3:])
    assert read_survey(worded, dictionary).responses.values.tolist() == (RESPONSES - 1).values.tolist()


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        (["", "R", ""], [False, True, False]),
        (["no", "Yes", ""], [False, True, pd.NA]),
        ([0, 1, 0], [False, True, False]),
    ],
)
def test_reverse_keys(keys, expected):
    table = pd.DataFrame({"item": RESPONSES.columns, "text": TEXTS, "reverse": keys})
    assert read_survey(RESPONSES, table).items["reverse"].tolist() == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"item": ["Q1", "Q2", "Q9"], "text": TEXTS}, "matches no column .*: Q9"),
        ({"item": ["x", "y", "z"], "text": TEXTS}, "match no column"),
        ({"item": ["Q1", "Q2", "Q2"], "text": TEXTS}, "Q2 is duplicated"),
        ({"item": ["Q1", "Q2", "Q3"], "text": TEXTS, "reverse": [1, -1, 0]}, "'-1' for Q2"),
        ({"a": [1], "b": [2]}, "the columns item"),
    ],
)
def test_a_faulty_item_table_is_refused(table, message):
    with pytest.raises(DataError, match=message):
        read_survey(RESPONSES, pd.DataFrame(table))


@pytest.mark.parametrize(
    "prose",
    [
        "1 = Never, 3 = Sometimes, 5 = Always. Missing values are coded -99.",
        "1 = Never, 5 = Always (blank if missing)",
        "Participants with 3 or more missing answers were excluded.",
        "When missing items are 2 or fewer, use the mean.",
    ],
)
def test_other_talk_of_missing_answers_removes_none(tmp_path, prose):
    (tmp_path / "codebook.txt").write_text(
        f"{prose}\n\nQ1. I am not\n   as good as others.\nQ2. Uncertain\nQ3. I am c.\n"
    )
    survey = read_survey(RESPONSES, tmp_path / "codebook.txt")
    assert survey.n_missing == 0
    assert survey.items["text"].tolist() == ["I am not as good as others.", "Uncertain", "I am c."]


@pytest.mark.parametrize(
    "texts",
    [
        ["Self-confident", "Self-critical", "Self-aware"],
        ["Corona-Regeln sind gut", "Corona-Regeln nerven", "Corona-Regeln helfen"],
        ["E-Mails stören mich", "E-Mails helfen mir", "E-Mails kosten Zeit", "Ich lese gern"],
    ],
)
def test_a_compound_is_no_stem(texts):
    assert clean_wording(texts, [""] * len(texts)) == texts


def test_headers_without_spaces_are_wording():
    texts = ["我常常觉得很累", "我喜欢一个人散步", "我很少感到担心"]
    headers = [f"5、以下说法符合吗？—{texts[0]}", f"5、{texts[1]}", f"5、{texts[2]}"]
    assert read_survey(RESPONSES.set_axis(headers, axis=1)).items["text"].tolist() == texts
    names = [f"焦虑自评量表{number}" for number in (1, 2, 3)]
    assert read_survey(RESPONSES.set_axis(names, axis=1)).items["text"].isna().all()


def test_a_description_gives_its_quoted_wording_and_its_codes(tmp_path):
    rows = "".join(
        f'<tr><td>Q{n}<td>number<td>"{text}" Stored with "true" = 1 and "false" = 2.'
        for n, text in enumerate(TEXTS, 1)
    )
    (tmp_path / "book.html").write_text(f"<table><tr><th>Field<th>Type<th>Description{rows}", "utf-8")
    survey = read_survey((RESPONSES > 3) + 1, tmp_path / "book.html")
    assert survey.items["text"].tolist() == TEXTS
    assert "1 = true and 2 = false" in survey.notes[0]


@pytest.mark.parametrize("page", ["<!-- nothing -->", "<table></table>", "<table><tr></table>"])
def test_an_empty_page_is_refused(tmp_path, page):
    (tmp_path / "book.html").write_text(page)
    with pytest.raises(DataError, match="holds no wording"):
        read_survey(RESPONSES, tmp_path / "book.html")


@pytest.mark.parametrize(
    ("book", "code", "named"),
    [
        ("Q1. I am a.\nQ2. Item 2\n", "unusable_wording", "Q2 and Q3"),
        (
            "1=low, 2=some, 2=more, 5=high\nQ1. I am a.\nQ2. I am b.\nQ3. I am c.",
            "code_with_two_labels",
            "(2)",
        ),
        ("1 = low\n4 = more\n4 = high\nQ1. I am a.\nQ2. I am b.\nQ3. I am c.", "code_with_two_labels", "(4)"),
    ],
)
def test_a_codebooks_faults_are_noted(tmp_path, book, code, named):
    (tmp_path / "book.txt").write_text(book)
    survey = read_survey(RESPONSES, tmp_path / "book.txt", scale=(1, 5))
    assert named in {note.code: note for note in survey.notes}[code]


@pytest.mark.parametrize(
    ("cells", "expected", "is_noted"),
    [
        ("PA NA NA NA", "PA NA NA NA", False),
        ("SI NA NA NA", "SI NA NA NA", True),
        ("Mood Mood NA NA", "Mood Mood - -", True),
        ("NA NA NA NA", "- - - -", False),
    ],
)
def test_na_is_a_subscale_unless_it_marks_an_empty_cell(tmp_path, cells, expected, is_noted):
    rows = "".join(f"Q{n},I am {'abcd'[n]} today,{cell}\n" for n, cell in enumerate(cells.split()))
    (tmp_path / "items.csv").write_text(f"item,text,subscale\n{rows}")
    table, notes = read_wording(tmp_path / "items.csv")
    assert table["subscale"].fillna("-").tolist() == expected.split()
    assert bool(notes) == is_noted


@pytest.mark.parametrize(
    "columns", ["text subscale", "subscale text", "item text subscale reverse", "item text"]
)
@pytest.mark.parametrize("separator", "\t;,")
@pytest.mark.parametrize("title", ["", "Our new scale\n\n"])
def test_columns_without_a_header_stay_apart(tmp_path, columns, separator, title):
    table = pd.DataFrame(
        {
            "item": ["a1", "a2", "b1", "b2"],
            "text": ["I sleep well", "I lie awake, for hours", "I enjoy parties", "I avoid other people"],
            "subscale": ["Good sleep", "Good sleep", "Company", "Company"],
            "reverse": ["", "R", "", "R"],
        }
    )
    text = table[columns.split()].to_csv(sep=separator, header=False, index=False)
    (path := tmp_path / "pasted.txt").write_text(title + text)
    read, notes = read_wording(path)
    read = read.reset_index()
    assert ["Our new scale" in note for note in notes] == [True] * bool(title)
    table["reverse"] = table["reverse"] == "R"
    assert read[columns.split()].to_numpy().tolist() == table[columns.split()].to_numpy().tolist()


@pytest.mark.parametrize("separator", "\t;,")
def test_a_header_in_unknown_words_is_no_item(tmp_path, separator):
    rows = [("Kürzel", "Was gefragt wird"), *((f"F{n}", f"Ich schlafe {n} Stunden") for n in (4, 6, 8))]
    (path := tmp_path / "items.csv").write_text("\n".join(map(separator.join, rows)), "utf-8")
    assert read_wording(path)[0]["text"].to_dict() == dict(rows[1:])


@pytest.mark.parametrize("between", ["", "Then came some further questions.\n"])
@pytest.mark.parametrize("tabs", ["\t", "\t\t\t"])
def test_a_codebook_with_tabs_is_not_taken_for_pasted_columns(tmp_path, between, tabs):
    items = {f"Q{n}": f"I sleep {n} hours a night" for n in range(1, 6)}
    lines = "".join(f"{name}\t{text}\n" for name, text in items.items())
    (path := tmp_path / "codebook.txt").write_text(f"From 2020.\n{lines}{between}age{tabs}How old are you?\n")
    assert read_wording(path)[0]["text"].to_dict() == items


@pytest.mark.parametrize("cell", ['"I lie awake\nfor hours"', '"I lie awake for hours'])
def test_a_line_break_or_a_stray_quote_in_a_pasted_cell_makes_no_other_item(tmp_path, cell):
    (path := tmp_path / "pasted.txt").write_text(f"I nap\tSleep\n{cell}\tSleep\nI doze off\tSleep\n")
    texts = read_wording(path)[0]["text"].tolist()
    assert (len(texts), texts[1][:21], texts[2]) == (3, "I lie awake for hours", "I doze off")


def test_commas_in_plain_sentences_make_no_columns(tmp_path):
    lines = ["When I am sad, I cry", "At night, I lie awake; then I read", "I would give 1,000 euros, gladly"]
    (path := tmp_path / "items.txt").write_text("\n".join(lines))
    assert read_wording(path)[0]["text"].tolist() == lines


def test_a_short_name_stands_for_an_item_and_must_be_its_own():
    responses = answers(factor_correlations([4]), 100).set_axis(list("abcd"), axis=1)
    items = pd.DataFrame({"item": list("abcd"), "text": "", "Short name": ["calm", "", "tense", ""]})
    assert read_survey(responses, items).items["column"].to_dict() == {
        "calm": "a",
        "b": "b",
        "tense": "c",
        "d": "d",
    }
    with pytest.raises(DataError, match="a and b would all be called b"):
        read_survey(responses, items.assign(**{"Short name": ["b", "", "", ""]}))
