import igraph
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from planted import partition

from psyloom.errors import DataError, SettingError
from psyloom.language import (
    closeness_by_community,
    compare_community_methods,
    detect_language,
    get_language,
    word_communities,
    word_network,
)
from psyloom.language.network import mentions_of, wordnet_links
from psyloom.language.pipelines import load_pipeline
from psyloom.language.tokens import parse, token_table
from psyloom.stats.louvain import best_louvain


def network_of(*texts, **options):
    return word_network(
        {f"Q{number}": text for number, text in enumerate(texts, 1)}, **{"language": "en"} | options
    )


def pairs(network, kind="syntactic"):
    return {(link.word_a, link.word_b) for link in network.links[network.links[kind]].itertuples()}


def test_links_reach_three_steps_and_dropped_words_count_as_steps():
    # dog - sleeps - in - garden - old
    links = pairs(network_of("The dog sleeps in the old garden."))
    assert links == {
        ("dog", "sleep"),
        ("dog", "garden"),
        ("garden", "sleep"),
        ("old", "sleep"),
        ("garden", "old"),
    }


def test_items_are_parsed_alone_and_links_are_traced_to_them():
    links = network_of("Dogs bark", "Birds sing", "My dog barks").links.set_index(["word_a", "word_b"])[
        "items"
    ]
    assert links["bark", "dog"] == ("Q1", "Q3")
    assert [pair for pair in links.index if "bird" in pair] == [("bird", "sing")]


def test_pronouns_fold_and_meaningful_stop_words_stay():
    words = network_of("My friends find me alone.", "I feel empty.", "I feel down.", "I blame myself.").words
    assert set(words.index) == {"I", "friend", "find", "alone", "feel", "empty", "down", "blame"}
    assert words.at["I", "n_items"] == 4


def test_nodes_are_lemmas_and_share_stems():
    words = network_of("I am happy.", "Happiness matters.", "I over-react.").words
    assert words.at["happy", "stem"] == words.at["happiness", "stem"]
    assert "over-react" in words.index


def test_synonyms_cross_items_but_not_negation():
    assert pairs(network_of("The task is hard.", "Life is difficult."), "synonym") == {("difficult", "hard")}
    assert not pairs(network_of("The task is hard.", "Life is not difficult."), "synonym")


def test_closeness_is_scaled_by_reach_and_an_isolated_word_has_no_community():
    network = network_of("Dogs chase cats.", "Birds sing.", "Rain.")
    assert network.words["closeness"][["dog", "bird", "rain"]].tolist() == pytest.approx([2 / 5, 1 / 5, 0])
    assert partition(word_communities(network).membership) == {
        frozenset({"dog", "chase", "cat"}),
        frozenset({"bird", "sing"}),
    }


def test_case_punctuation_and_order_change_nothing(demo):
    texts = demo[1].set_index("item")["text"]
    first, second = word_network(texts), word_network(texts.str.upper().str.rstrip(".").iloc[::-1])
    assert_frame_equal(first.words, second.words)
    assert_frame_equal(word_communities(first, runs=50).table, word_communities(second, runs=50).table)


def test_every_method_finds_separate_topics_and_reports_them():
    network = network_of("Dogs chase cats.", "Cats chase mice.", "Farmers grow wheat.", "Farmers sell wheat.")
    found = word_communities(network, runs=20)
    assert (found.agreement, found.share_best, found.modularity) == (1, 1, pytest.approx(0.5))
    assert set(found.table["name"].str.split(", ").str[0]) <= {"cat", "chase", "farmer", "wheat"}
    methods = compare_community_methods(network, found.membership)
    assert (
        methods[["modularity", "communities", "singletons"]].values.tolist()
        == [[pytest.approx(0.5), 2, 0]] * 5
    )


def test_the_closeness_test_finds_the_better_connected_community():
    network = network_of(
        "Dogs chase cats.", "Dogs bite thieves.", "Dogs guard sheep.", "Birds sing.", "Babies cry."
    )
    membership = pd.Series(1, index=network.words.index).mask(network.words["degree"] == 1, 2)
    first = closeness_by_community(network, membership).iloc[0]
    assert first["median_inside"] > first["median_outside"]
    assert first["p"] < 0.01


@pytest.mark.parametrize(
    ("code", "texts"),
    [
        ("en", ["Sad", "Alert", "Nervous"]),
        ("de", ["traurig", "nervös", "aktiv"]),
        ("es", ["Estoy triste", "No duermo"]),
        ("it", ["Sono triste.", "Non dormo."]),
        ("fr", ["Je suis triste.", "Je ne dors pas bien.", "J'aime mon travail."]),
    ],
)
def test_the_language_is_detected(code, texts):
    assert detect_language(texts).code == code


def test_english_lists_are_not_applied_to_german():
    texts = ("Das Kind ist fit.", "Ich will ein Gift.", "Ich bin cool.")
    network = network_of(*texts, language="German")
    assert network.words["valence"].isna().all()
    assert not network.links["synonym"].any()
    assert "`lexicon=`" in network.notes[-1]
    assert [note.code for note in network.notes] == ["no_synonyms", "no_valence"]
    assert network_of(*texts, language="de", lexicon={"gift": -0.8}).words.at["Gift", "tone"] == "negative"


def test_another_language_runs_on_general_rules_and_says_so():
    network = network_of("Je ne suis pas triste.", "Mon travail est difficile.", language="fr")
    assert {"pas triste", "travail", "difficile"} <= set(network.words.index)
    assert "general rules" in network.notes[0]
    assert network.notes[0].level == "warning"


def test_refusals():
    with pytest.raises(SettingError, match="klingon"):
        network_of("Hello.", language="klingon")
    with pytest.raises(DataError, match=r"Q1 .* limit is 1,000,000"):
        network_of("a" * 1_000_001)


def test_items_and_posts_differ_in_their_words_only_where_typing_does():
    english = get_language("en")
    docs = list(
        enumerate(parse(["I am kind of sad about the mp3."], english, load_pipeline(english.pipeline)))
    )
    item, post = (
        set(mentions_of(token_table(docs, english, informal=flag))["word"]) for flag in (False, True)
    )
    assert {"I", "sad"} <= item & post
    assert "mp3" in post - item
    assert "kind" not in post


def test_rare_senses_link_words_only_if_all_senses_count():
    words = [("go", "go", "VERB"), ("die", "die", "VERB"), ("not die", "die", "VERB")]
    assert wordnet_links(words)[["word_a", "word_b"]].to_numpy().tolist() == [["die", "go"]]
    assert wordnet_links(words, most_senses=2).empty


def test_the_best_louvain_run_heeds_weights_and_needs_no_links():
    ring = igraph.Graph.Ring(5)
    ring.es["weight"] = [9, 1, 9, 9, 1]
    found = best_louvain(ring, runs=5, seed=0)
    assert found.labels.tolist() == [2, 2, 1, 1, 1]
    assert found.agreement[found.best] == 1
    assert best_louvain(igraph.Graph(2), runs=2, seed=0).labels.tolist() == [1, 2]


def test_a_plural_has_the_singular_that_people_mean():
    words = word_network(pd.Series({"Q1": "The taxes on these houses are unfair."}), language="en").words
    assert {"tax", "house"} <= set(words.index)
