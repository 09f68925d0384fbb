import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom.corpus import read_posts, simulate_posts
from psyloom.corpus.posts import parse_posts
from psyloom.corpus.posts.reading import encode_posts
from psyloom.errors import DataError, SettingError
from psyloom.language import load_encoder
from psyloom.language.cleaning import STATUSES, clean


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("  ", "empty"),
        ("[deleted]", "empty"),
        ("N/A", "empty"),
        ("#NAME?", "spreadsheet error"),
        ("#VALUE!", "spreadsheet error"),
        ("😭😭", "no words"),
        ("<p><br></p>", "no words"),
        ("https://example.org/a?b=1", "no words"),
        ("Sarah", "no words"),
        ("Estoy muy cansada y no puedo dormir por las noches.", "not English"),
        ("Ich habe große Angst vor der Prüfung.", "not English"),
        ("我最近压力很大", "not English"),
        ("sad", "used"),
        ("I am so tired", "used"),
        ("idk lol cant sleep tbh", "used"),
    ],
)
def test_each_row_gets_a_status(text, status):
    cleaned = clean(text)
    assert cleaned.status == status
    assert bool(cleaned.text) == (status == "used")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("<div class='x'>I am <b>so</b> tired</div><div>It hurts</div>", "I am so tired\nIt hurts"),
        ("**Really** _tired_ &amp;amp; ~~fine~~&#x200B;", "Really tired & fine"),
        ("> quoted line\n- first thing\n- second thing", "quoted line\nfirst thing\nsecond thing"),
        ("I cannot\r\nsleep at night", "I cannot sleep at night"),
        ("I canâ€™t sleep", "I can't sleep"),
        ("I <3 naps, and 2 < 3 is true", "I <3 naps, and 2 < 3 is true"),
        ("So tired😭 #burnout", "So tired 😭 burnout"),
        ("Read [my story](https://example.org/x_y) now", "Read my story <link> now"),
        ("See www.example.org, example.com or bit.ly/abc.", "See <link>, <link> or <link>."),
        ("Write to jo.b+x@mail.example.org today", "Write to <email> today"),
        ("Write to jbloggs at example dot com today", "Write to <email> today"),
        ("Ask u/night-owl, @owl.99 or night_owl about it", "Ask <user>, <user> or <user> about it"),
        ("Call +1 (555) 010-2345 or 07700 900123 now", "Call <phone> or <phone> now"),
        (
            "From 2019-2021 I owed $1,200,000 until 2022-01-05",
            "From 2019-2021 I owed $1,200,000 until 2022-01-05",
        ),
        ("Call 9123-4567, 555–010–2345 or tel.07700900123", "Call <phone>, <phone> or tel.<phone>"),
        ("Write to jo.bloggs @ example.org or jbloggs at gmail.com", "Write to <email> or <email>"),
        ("Write to o'neil.pat@example.org today", "Write to <email> today"),
        ("Read quietowl.de, quietowl.me or quietowl.online/post", "Read <link>, <link> or <link>"),
        ("I am so sad.Me too.It hurts", "I am so sad.Me too.It hurts"),
        ("I follow nightowl98 since covid19, and take B12", "I follow <user> since covid19, and take B12"),
        ("I told sarah and PRIYA about it", "I told <name> and <name> about it"),
        ("My boss, Heather Wood, hates Oluwaseun's work", "My boss, <name>, hates <name>'s work"),
        ("Mark hit me, so I saw Dr. Hill", "<name> hit me, so I saw Dr. <name>"),
        ("Hope you are well. The bill left a mark.", "Hope you are well. The bill left a mark."),
        ("Lexapro helped my PTSD on Monday", "Lexapro helped my PTSD on Monday"),
        ("Joy, Hope, Anger", "Joy, Hope, Anger"),
    ],
)
def test_markup_goes_and_private_details_are_hidden(written, expected):
    assert clean(written).text == expected


@given(
    st.lists(
        st.sampled_from([*"<>[]()*_#@/\\&;:.\n 1😭é", "tired", "<b>", "http://", "&amp;", "\x00", "Anna"])
    ).map("".join)
    | st.text()
)
def test_any_text_is_cleaned_without_failing(text):
    cleaned = clean(text)
    assert cleaned.status in STATUSES
    assert cleaned.text == cleaned.text.strip()


def test_every_row_is_accounted_for():
    texts = [
        "I feel <b>awful</b> 😭",
        None,
        "#NAME?",
        "No puedo dormir por las noches",
        "Ask Sarah: s@example.org",
    ]
    posts = read_posts(pd.DataFrame({"Answer": texts}))
    assert posts.table["id"].tolist() == [1, 2, 3, 4, 5]
    assert posts.used.tolist() == [0, 4]
    assert posts.summary["left_out"] == {"empty": 1, "spreadsheet error": 1, "no words": 0, "not English": 1}
    found = {kind for kind, count in posts.summary["texts_with"].items() if count}
    assert found == {"markup", "emoji", "names", "e-mail addresses"}
    with pytest.raises(DataError, match=r"at least 3 English texts.*has 2.*1 not in English"):
        posts.require(3, "This")


def test_a_table_json_lines_and_a_folder_read_alike(tmp_path):
    posts = simulate_posts(12)
    posts.to_csv(tmp_path / "posts.csv", sep=";", index=False)
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, posts.to_dict("records"))))
    (tmp_path / "folder").mkdir()
    for post in posts.itertuples():
        (tmp_path / "folder" / f"{post.id}.txt").write_text(post.text)
    for name in ("posts.csv", "posts.jsonl", "folder"):
        assert read_posts(tmp_path / name).texts == posts["text"].tolist()


def test_a_lone_text_file_is_one_text_unless_it_has_a_header(tmp_path):
    (tmp_path / "essay.txt").write_text("I was sad, tired and cold.\nThen, at last, I slept.")
    (tmp_path / "table.txt").write_text("id\tText\n1\tI was sad\n2\tI slept")
    assert read_posts(tmp_path / "essay.txt").texts == ["I was sad, tired and cold.\nThen, at last, I slept."]
    assert read_posts(tmp_path / "table.txt").texts == ["I was sad", "I slept"]


def test_the_text_column_must_be_clear():
    with pytest.raises(SettingError, match="may be a text and no header"):
        read_posts(pd.DataFrame({"I was sad all week": ["I slept"]}))
    with pytest.raises(SettingError, match=r"`text=`.*title and body"):
        read_posts(pd.DataFrame({"title": ["a"], "body": ["b"]}))


def test_tokens_hide_what_cleaning_hid():
    tokens = parse_posts(
        [clean("I do not trust Sarah. See https://example.org").text, clean("My friend mark lied.").text]
    )
    assert tokens.loc[tokens["node"] != "", "node"].tolist() == [
        "I",
        "not trust",
        "see",
        "I",
        "friend",
        "lie",
    ]
    assert tokens.loc[tokens["is_hidden"], "form"].tolist() == ["", "", ""]
    assert tokens.groupby("post")["sentence"].max().tolist() == [1, 0]


def test_a_long_text_is_read_whole():
    long = "The bus was late again today. " * 150 + "and so on " * 300 + "finally a giraffe appeared"
    tokens = parse_posts([long])
    assert tokens["is_word"].sum() == len(long.split())
    assert "giraffe" in set(tokens["node"])
    start = "The bus was late again today. " * 50
    plain, longer, again = encode_posts(
        [start, start + "A giraffe ate my homework. " * 50, start], load_encoder()
    )
    assert plain @ longer < 0.9
    assert (plain == again).all()


def test_simulated_posts_depend_on_the_seed_alone():
    assert simulate_posts(50, seed=1).equals(simulate_posts(50, seed=1))
    assert not simulate_posts(50, seed=1).equals(simulate_posts(50, seed=2))
