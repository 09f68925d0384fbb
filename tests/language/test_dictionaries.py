"""Dictionary scores, against counts that were worked out word by word."""

import json
import pickle
import re
from fnmatch import fnmatchcase
from unicodedata import normalize

import numpy as np
import pytest

from psyloom.errors import DataError
from psyloom.language.counting import tokenise
from psyloom.language.dictionaries import Dictionary, load_dictionaries
from psyloom.readers.lexicons.liwc import WordDictionary


@pytest.fixture
def load(tmp_path):
    def load(content, name="own.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return load_dictionaries([tmp_path / name], "de")

    return load


def of(**lists):
    entries = {}
    for category, words in lists.items():
        for word in words.split(","):
            entries[word] = entries.get(word, frozenset()) | {category}
    return Dictionary((WordDictionary("own", tuple(lists), entries),))


def counts(dictionary, text):
    """The words in the text, and those of each category that has any."""
    tokens = tokenise([text])
    own = dictionary.rates([text])[0] * tokens.n_words[0] / 100
    return tokens.n_words[0], {
        name: round(n, 9) for name, n in zip(dictionary.categories, own, strict=True) if n
    }


@pytest.mark.parametrize(
    ("text", "n_words", "expected"),
    [
        ("Anxious, ANXIETY and anxiolytics.", 4, {"worry": 2, "drug": 1}),
        ("kind of kind", 3, {"hedge": 2, "good": 1}),
        ("so kind. Of course", 4, {"good": 1}),
        ("kind\nof", 2, {"good": 1}),
        ("a kind of magic trick", 5, {"good": 3}),
        ("panicked attacks", 2, {"worry": 2}),
        ("sadness and fork", 3, {"noun": 2}),
        ("well-being isn’t well being", 4, {"good": 1, "no": 1}),
        ("3.5 or 1,000 at 10:30 -- really?!", 6, {}),
        ("fine :) 😢", 1, {"good": 1, "worry": 1}),
        ("<name> name <link> kind <name> of", 6, {"noun": 1, "good": 1}),
        ("?!", 0, {}),
    ],
)
def test_wildcards_phrases_and_marks(text, n_words, expected):
    dictionary = of(
        worry="anxi*,panic* attack*,😢",
        drug="anxiolytic*",
        hedge="kind of",
        good="kind,kind of magic,well-being,:)",
        noun="*ness,f*k,name*,*,attack*",
        no="isn't",
    )
    assert counts(dictionary, text) == (n_words, expected)


@pytest.mark.parametrize(
    ("entries", "text", "n_words", "n_matched"),
    [
        ("müde,straße,ängst*", normalize("NFD", "MÜDE, Ängste, STRASSE, mude"), 4, 3),
        ("j',l,anxiété,c'est,aujourd'hui", "J’ai l'anxiété, c'est aujourd'hui", 7, 6),
        ("ansia,amica", "dell'ansia di un'amica", 5, 2),
        ("i,m,all", "I'm y'all", 2, 0),
        ("φόβος,istanbul", "ΦΌΒΟΣ İstanbul", 2, 2),
        ("चिंता", "मुझे चिंता है", 3, 1),
        ("难过*,不,不错", "我很难过，今天不错", 8, 4),
        ("难过*,不", "我 很 难过 今天 不错", 5, 1),
        ("不安", "とても不安です", 7, 2),
        ("เศร้า", "ฉันเศร้ามาก", 9, 4),
    ],
)
def test_other_languages(entries, text, n_words, n_matched):
    found, matched = counts(of(own=entries), text)
    assert (found, matched.get("own", 0)) == (n_words, n_matched)


def naive(entries, words):
    found, at = [], 0
    while at < len(words):
        fits = [
            parts
            for parts in map(str.split, entries)
            if len(parts) <= len(words) - at and all(map(fnmatchcase, words[at:], parts))
        ]
        best = max(fits, key=lambda parts: (len(parts), [("*" not in p, len(p)) for p in parts]), default=[])
        found += [" ".join(best)] * len(best)
        at += len(best) or 1
    return found


def test_it_agrees_with_a_naive_matcher_whatever_the_other_texts():
    rng = np.random.default_rng(0)

    def word():
        return "".join(rng.choice(list("ab"), rng.integers(1, 4)))

    for _ in range(60):
        phrases = (
            [word() + "*" * (rng.random() < 0.4) for _ in range(rng.integers(1, 4))] for _ in range(12)
        )
        entries = {" ".join(parts): frozenset(rng.choice(list("xyz"), 2).tolist()) for parts in phrases}
        texts = [
            [word() if rng.random() < 0.9 else "." for _ in range(rng.integers(0, 25))] for _ in range(8)
        ]
        expected = [
            [
                100
                * sum(name in entries[one] for one in naive(entries, words))
                / max(len(words) - words.count("."), 1)
                for name in "xyz"
            ]
            for words in texts
        ]
        dictionary = Dictionary((WordDictionary("own", tuple("xyz"), entries),))
        np.testing.assert_allclose(dictionary.rates(map(" ".join, texts)), expected)


LAYOUTS = {
    "own.dic": "%\n1\tsad\n2\tfear\n%\ncry*\t1\nlost hope\t1\t2\nnull\t2\n",
    "liwc.txt": "%\n1 sad\n2 fear\n%\ncry* 1\nlost hope 1 2\nnull 2\n",
    "own.dicx": "DicTerm,sad,fear\ncry*,X,\nlost hope,X,x\nnull,,X\n",
    "entry.dicx": '"Entry","sad","fear"\r\n"cry*",1,\r\n"lost hope",1,1\r\n"null",,1\r\n',
    "wide.csv": "word;sad;fear\nCry*;1;0\nlost hope;1;1\nnull;0;1\ncrying;0;0\n",
    "pandas.csv": ",word,sad,fear\n0,cry*,True,False\n1,lost hope,True,True\n2,null,False,True\n",
    "long.csv": "category,term\nsad,cry*\nsad,lost_hope\nfear,lost hope\nfear,null\n",
    "nrc.txt": "cry*\tsad\t1\ncry*\tfear\t0\nlost hope\tsad\t1\nlost hope\tfear\t1\nnull\tfear\t1\n",
    "hashtag.txt": "sad\tcry*\t1\nsad\tlost hope\t1\nfear\tlost hope\t1\nfear\tnull\t1\n",
    "pairs.csv": "cry*,sad\nlost hope,sad\nlost hope,fear\nnull,fear\n",
    "translated.txt": "English Word\tsad\tfear\tOwn Word\na\t1\t0\tcry*\nb\t1\t1\tlost hope\nc\t0\t1\tnull\n",
}


@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_every_layout_gives_the_same_counts(load, name, encoding):
    dictionary = load(LAYOUTS[name], name, encoding)
    assert dictionary.categories == ("sad", "fear")
    assert counts(dictionary, "Crying, I lost hope: null null") == (6, {"sad": 3, "fear": 4})


@pytest.mark.parametrize("weight", ["", ",1"])
def test_a_first_row_that_is_data_is_no_header(load, weight):
    dictionary = load("".join(f"{row}{weight}\n" for row in ("cat,animal", "dog,animal", "word,speech")))
    assert counts(dictionary, "cat dog word") == (3, {"animal": 2, "speech": 1})


@pytest.mark.parametrize("typed", ["müde", "MÜDE", "Müde.", normalize("NFD", "Müde")])
def test_a_category_is_one_however_it_is_typed(load, typed):
    dictionary = load(f"term,category\nmatt,Müde\nschlapp,{typed}\ngut,+\nschlecht,-\n")
    assert counts(dictionary, "matt schlapp gut schlecht") == (4, {"Müde": 2, "+": 1, "-": 1})


def test_terms_may_look_like_marks(load):
    assert counts(load("DicTerm,answer\nyes,X\nno,X\n"), "Yes and no") == (3, {"answer": 2})


def test_a_list_may_hold_a_separator(load):
    dictionary = load("\n".join([";)", *(f"w{number}x" for number in range(12))]))
    assert counts(dictionary, "w1x ;) and w2x too") == (4, {"own": 3})


@pytest.mark.parametrize("content", ["cry*\nhope\n", "word\ncry*\nhope\n", "cry*\t1\nhope\t1\n"])
def test_a_plain_list_is_named_after_its_file(load, content):
    assert counts(load(content, "mood.txt"), "crying for hope, a word") == (5, {"mood": 2})


@pytest.mark.parametrize(
    "content",
    [
        "term,category,weight\ngood,tone,2\nbad,tone,-0.5\nso so,tone,0\n",
        "word;tone\ngood;2\nbad;-0,5\nso so;0\n",
        "word\tscore\tAffectDimension\ngood\t2\ttone\nbad\t-.5\ttone\nso so\t0\ttone\n",
    ],
)
def test_weights_are_summed_per_100_words_and_averaged_over_matches(load, content):
    scores = load(content).score(tokenise(["good good bad so so day x y z w", "day"]))
    np.testing.assert_allclose(scores.rates, [[35], [0]])
    np.testing.assert_allclose(scores.mean_weights, [[3.5 / 5], [np.nan]])


def test_a_regression_model_keeps_its_unit_and_its_terms_overlap(load):
    model = load('term,category,weight\n_intercept,age,20\nmy,age,4\nmy son,age,40\nson,age,8\n"!",age,-4\n')
    np.testing.assert_allclose(model.rates(["My son is here!", "hello", ""]), [[20 + 48 / 4], [20], [0]])


def test_files_keep_their_own_scores_and_get_distinct_names(load, tmp_path):
    first, second = load("word,sad\nfeel low,X\n", "a.csv"), load("word,Sad,low\nlow,2,X\n", "b.csv")
    both = load_dictionaries([tmp_path / "a.csv", tmp_path / "b.csv"], "en")
    texts = ["I feel low today", "low"]
    assert both.categories == ("sad_a", "Sad_b", "low")
    for copy in (both, pickle.loads(pickle.dumps(both))):
        np.testing.assert_array_equal(copy.rates(texts), np.hstack([first.rates(texts), second.rates(texts)]))
    stored = Dictionary.from_data(json.loads(json.dumps(both.as_data())))
    assert stored == both != first
    assert stored.parts[1].weights == {"Sad_b": {"low": 2}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("own.dic", "cry*\t1\n", "lacks the two lines with %"),
        ("own.dicx", "DicTerm,sad\n", "lists no words"),
        ("own.dicx", "DicTerm,sad\ncry,\n", "puts no word in any category"),
        ("own.dicx", "DicTerm,sad,sad\ncry,X,X\n", "two columns called sad"),
        (
            "own.dicx",
            "DicTerm,sad\ncry,X\nsob,X\nweep,often\n",
            "Row 4 of own.dicx gives 'weep' the weight 'often'",
        ),
        (
            "own.csv",
            "term,category,weight\ncry,sad,1\nsob,sad,\n",
            "Row 3 of own.csv gives 'sob' the weight ''",
        ),
        ("own.csv", "term,category\ncry,sad\nsob,\n", "Row 3 of own.csv gives 'sob' no category"),
        ("own.csv", "term,category\ncry,sad\n,sad\n", "Row 3 of own.csv has no term"),
        ("own.csv", "cry,1,0\nsob,0,1\n", "should name its columns"),
    ],
)
def test_a_faulty_file_is_explained(load, name, content, message):
    with pytest.raises(DataError, match=re.escape(message)):
        load(content, name)


def test_the_built_in_lists():
    english = load_dictionaries([], "en")
    assert load_dictionaries([], "de") is None
    assert counts(english, "I didnt know. My mother's bills will always worry them, so we cried.") == (
        13,
        {"i_words": 2, "we_words": 1, "they_words": 1, "negations": 1, "past_tense": 3, "future_tense": 1}
        | {"absolutist": 1, "anxiety": 1, "sadness": 1, "family": 1, "money": 1},
    )
    assert counts(english, "He wants to go. Well, no friends") == (
        7,
        {"he_she_words": 1, "present_tense": 1, "negations": 1, "loneliness": 2},
    )
