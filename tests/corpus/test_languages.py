"""Corpora in German, Spanish and Italian. Every text here is model-written."""

import pickle

import pandas as pd
import pytest

from psyloom.corpus import read_posts
from psyloom.corpus.posts import parse_posts
from psyloom.corpus.posts.streaming import PostStream
from psyloom.corpus.posts.targets import check_targets
from psyloom.corpus.themes import count_phrases, describe_clusters, runs_of
from psyloom.corpus.themes.graph.analysis import link_targets
from psyloom.corpus.themes.non_answers import are_non_answers
from psyloom.errors import DataError
from psyloom.language.cleaning import clean, language_of, privacy_for
from psyloom.language.encoders.sentences import readable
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


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("de", "Mit Sabine Stein und Dr. Fuchs rede ich nie.", "Mit <name> und Dr. <name> rede ich nie."),
        ("de", "Das macht meiner Frau Angst.", "Das macht meiner Frau Angst."),
        ("de", "Ich habe Morbus Crohn, sagen Kolleg_innen.", "Ich habe Morbus Crohn, sagen Kolleginnen."),
        (
            "de",
            "Geboren am 4. Mai 1990, wohne in der Goethestr. 5",
            "Geboren am <date>, wohne in der <address>",
        ),
        ("es", "Hablé con Rosa de una rosa en Sevilla.", "Hablé con <name> de una rosa en Sevilla."),
        ("es", "Dolores me dijo que maite tiene dolores.", "<name> me dijo que <name> tiene dolores."),
        ("es", "Mis amig@s viven en la calle Mayor, 5", "Mis amigos viven en la <address>"),
        ("it", "Sara mi ha detto che non sarà facile.", "<name> mi ha detto che non sarà facile."),
        ("it", "Vado via dal sig. Bianchi, in via Roma 5", "Vado via dal sig. <name>, in <address>"),
        ("fr", "Je parle avec Camille de mon travail.", "Je parle avec <name> de mon travail."),
    ],
)
def test_names_and_details_are_hidden(code, text, expected):
    assert clean(text, language=code).text == expected


def test_a_word_that_the_pipeline_lacks_needs_three_people_and_the_english_dictionary_shows_no_name():
    texts = [f"Die Grübelschleifen kommen {when}." for when in ("nachts", "morgens", "abends")]
    shown = [read_posts(pd.DataFrame({"text": texts[:n]}), language="de").shown for n in (2, 3)]
    assert ["Grübelschleifen" in one for one in shown] == [False, True]
    assert "Sabine" not in shown[1]


@pytest.mark.parametrize(
    ("code", "text", "labels", "target"),
    [
        (
            "de",
            "Die Prüfungen machen meinem Kind große Angst, aber <name> ist müde. "
            "Ich habe einfach kein Geld. Ich habe Schulden.",
            ["Prüfung, Kind, groß, Angst", "müde", "kein Geld", "Schulden"],
            ("ängste", "Angst"),
        ),
        (
            "es",
            "Tengo miedo de perder el trabajo, pero <name> no puede dormir.",
            ["miedo, perder, trabajo", "no dormir"],
            ("miedos", "miedo"),
        ),
        (
            "it",
            "Ho paura di perdere il lavoro, ma <name> non può dormire.",
            ["paura, perdere, lavoro", "non dormire"],
            ("paure", "paura"),
        ),
    ],
)
def test_phrases_and_the_graph_use_the_language_s_own_rules_and_have_no_tone(code, text, labels, target):
    posts = runs_of(parse_posts([text] * 2, language=code), 2, code)
    assert [", ".join(word.label for word in run) for run in posts[0]] == labels
    counts = count_phrases(posts)
    description = describe_clusters(posts, [1, 1], counts)
    assert len(description.trigrams)
    assert description.bigrams[["tone", "negative"]].isna().all(axis=None)
    check_targets(target[:1], [text], code)
    graph, _ = link_targets(target[:1], counts, [], 2)
    assert graph.targets == [target[1]]
    assert graph.edges["tone"].isna().all()


def test_non_answers_and_stand_ins_are_the_language_s_own():
    texts = ["Keine Ahnung!", "weiß nicht", "Keine Zeit", "Nothing much", "Nichts hilft"]
    assert are_non_answers(texts, "de").tolist() == [True, True, False, False, False]
    assert [readable("<name>", code) for code in ("en", "it", "fr")] == ["someone", "qualcuno", ""]


@pytest.mark.parametrize(
    ("code", "text", "others"),
    [
        ("fr", "Le travail me fatigue.", ["Le travail me plaît.", "Le travail me manque."]),
        ("zh", "我很担心工作。", None),
    ],
)
def test_in_further_languages_every_word_needs_three_people(code, text, others):
    word = "travail" if others else "工作"
    assert word not in read_posts(pd.DataFrame({"text": [text]}), language=code).shown
    three = read_posts(
        pd.DataFrame({"text": [text, *(others or ["工作很累。", "我没有工作。"])]}), language=code
    )
    assert (word in three.shown) == bool(others)


def test_what_is_no_word_keeps_its_spelling():
    [runs] = runs_of(parse_posts(["Los dragones de gameofthrones me asustan."], language="es"), 1, "es")
    assert {"dragón", "gameofthrones"} <= {word.lemma for run in runs for word in run}
