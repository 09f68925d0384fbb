"""Corpora in German, Spanish and Italian. Every text here is model-written."""

import pickle

import pandas as pd
import pytest

from psyloom.corpus import read_posts
from psyloom.corpus.posts.streaming import PostStream
from psyloom.errors import DataError
from psyloom.language.cleaning import clean, language_of, privacy_for
from psyloom.privacy import DEFAULT_PRIVACY, Privacy
from psyloom.readers.study.design import Design

TEXTS = {
    "en": ["I cannot sleep before an exam.", "My rent is far too high.", "Work makes me so tired."],
    "de": [
        "Ich habe Angst vor der Arbeit und finde keine Kraft.",
        "Die Sorge um mein Herz raubt mir den Schlaf.",
        "Mein Mann und ich streiten über Geld.",
    ],
    "es": [
        "El trabajo me quita la paz y no puedo dormir.",
        "Tengo dolores de cabeza y mucha pena.",
        "Me siento sola desde que cambió mi vida.",
    ],
    "it": [
        "Il lavoro mi toglie la gioia e sono stanca.",
        "Non sono serena e ho gli occhi rossi.",
        "Ho attacchi d'ansia prima dell'esame.",
    ],
}
OTHERS = ["de", "es", "it"]


@pytest.mark.parametrize("code", TEXTS)
def test_a_corpus_has_the_language_of_most_of_its_texts(code):
    strays = [TEXTS["de" if code == "en" else "en"][0], "😀", "", "[deleted]", "https://example.org/a/b"]
    assert language_of(None, [*TEXTS[code], *strays]).code == code


@pytest.mark.parametrize(
    ("texts", "code"),
    [
        (["work", "money", "exams", "sertraline", "covid", "my mum", "😀 😀", "idk"], "en"),
        (["Arbeit", "Geld", "Prüfungen", "meine Mutter", "Gesundheit", "Zeitdruck", "Miete"], "de"),
        (["asdf", "qwerty", "xxx", "jkjkjk", "zzz"], "en"),
        (["😀", ""], "en"),
        ([], "en"),
        # They are most of the characters, and come first in the alphabet.
        (["Aber " + "ich habe große Angst vor der Prüfung. " * 600, *TEXTS["en"]], "en"),
    ],
)
def test_short_answers_and_one_long_text_do_not_mislead(texts, code):
    assert language_of(None, texts).code == code


def test_a_language_without_a_pipeline_is_refused_in_a_corpus_s_words():
    turkish = ["Sınavdan önce hiç uyuyamıyorum ve çok yorgunum.", "Kira çok yüksek olduğu için endişeliyim."]
    with pytest.raises(DataError, match="The texts seem to be in the language 'tr'"):
        language_of(None, turkish)


@pytest.mark.parametrize("code", OTHERS)
def test_ordinary_words_are_kept_and_shown_and_another_language_is_set_aside(code):
    posts = read_posts(pd.DataFrame({"text": [*TEXTS[code], TEXTS["en"][0]]}), language=None)
    assert posts.texts == TEXTS[code]
    assert all(text in posts.shown for text in posts.texts)
    assert posts.summary["left_out"] == {
        "empty": 0,
        "spreadsheet error": 0,
        "no words": 0,
        "other language": 1,
    }
    name = posts.language.name
    assert posts.notes[0] == f"1 row had no text to analyse: 1 not in {name}."
    with pytest.raises(DataError, match=f"needs at least 9 {name} texts"):
        posts.require(9, "This")


def test_a_stream_detects_the_language_and_its_rule_can_go_to_a_worker():
    stream = PostStream(pd.DataFrame({"text": TEXTS["de"]}), None, None, Design(), Privacy(), language=None)
    sent = pickle.loads(pickle.dumps(stream.privacy))
    assert stream.language.code == "de"
    assert sent == privacy_for(Privacy(), "de")
    assert clean("Angst vor Frau Vogel", sent, "de").text == "Angst vor Frau <name>"
    assert privacy_for(DEFAULT_PRIVACY, "en") is DEFAULT_PRIVACY
