"""Runs of words, phrases, topics and the knowledge graph, on posts that are written out word by word."""

import math
import re

import igraph
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psyloom.corpus.posts.reading import parse_posts
from psyloom.corpus.themes import (
    build_knowledge_graph,
    count_phrases,
    find_topics,
    key_phrases,
    runs_of,
    telling_words,
)
from psyloom.corpus.themes.graph.analysis import link_targets
from psyloom.corpus.themes.graph.trigram_links import link_of
from psyloom.corpus.themes.ngrams import near_copies, pattern_of
from psyloom.corpus.themes.words import Word, tone
from psyloom.report.references import Citations


def run(text):
    """A word is a noun unless it is tagged, as in severe/JJ. A * marks the root."""
    parts = [(*entry.strip("*").partition("/"), "*" in entry) for entry in text.split()]
    return [Word(lemma, lemma, tag or "NN", is_root) for lemma, _, tag, is_root in parts]


def posts(*texts):
    return [[run(part) for part in text.split("|")] for text in texts]


def phrases(corpus, keywords, **options):
    return key_phrases(count_phrases(corpus), set(range(len(corpus))), keywords, **options)


def test_runs_keep_negation_and_stop_at_clauses_and_hidden_words():
    expected = {
        "I don't have any money for rent.": ["no money, rent"],
        "I can't sleep at night.": ["not sleep, night"],
        "I was not able to sleep.": ["not sleep"],
        "I was unable to sleep.": ["unable, not sleep"],
        "I do not feel safe.": ["feel, not safe"],
        "I have no friends or family.": ["no friend, no family"],
        "I have never had panic attacks.": ["no panic, no attack"],
        "I am not sure what happened.": ["happen"],
        "The stress might ruin my health.": ["stress", "ruin, health"],
        "My boss shouted. Rent is high.": ["boss, shout", "rent, high"],
        "My friend <name> hates exams.": ["friend", "hate, exam"],
        "I hate exams but I love school.": ["hate, exam", "love, school"],
        "She texted my boss.": ["text, boss"],
        "It is.": [],
    }
    found = runs_of(parse_posts(list(expected)), len(expected))
    assert [[", ".join(word.label for word in part) for part in post] for post in found] == list(
        expected.values()
    )


@pytest.mark.parametrize(
    ("trigram", "pattern"),
    [
        ("panic occur/VB attack", "NVN"),
        ("attack affect/VBP traumatic/JJ", "NVJ"),
        ("wedding chronic/JJ anxiety", "NJN"),
        ("stomach physically/RB sick/JJ", "NRJ"),
        ("slowly/RB *lose/VB control/VB", "ROOT"),
        ("slowly/RB lose/VB control/VB", None),
        ("horribly/RB *tired/JJ sad/JJ", None),
        ("panic *might/MD attack", None),
    ],
)
def test_patterns_and_filters(trigram, pattern):
    assert pattern_of(run(trigram)) == pattern


def test_pmi_is_the_papers_formula_and_support_counts_posts():
    corpus = posts("severe/JJ panic attack|severe/JJ panic attack", "severe/JJ panic attack", "panic|rain")
    bigrams, trigrams = phrases(corpus, {"panic"})
    assert trigrams[["phrase", "posts", "negative"]].to_numpy().tolist() == [["severe panic attack", 2, True]]
    assert trigrams["ppmi"][0] == pytest.approx(math.log2((3 / 11) / (3 / 11 * 4 / 11 * 3 / 11)))
    assert list(bigrams["ppmi"]) == pytest.approx([math.log2((3 / 11) / (3 / 11 * 4 / 11))] * 2)


def test_only_bigrams_of_two_posts_are_glued_and_support_outranks_rarity():
    corpus = posts(
        *["bad/JJ panic attack"] * 4, "odd/JJ panic attack", "mild/JJ panic|panic fit", "mild/JJ panic fit"
    )
    assert list(phrases(corpus, {"panic"}).trigrams["phrase"]) == ["bad panic attack", "mild panic fit"]
    as_the_paper = phrases(corpus, {"panic"}, min_posts=1, rank="pmi").trigrams
    assert list(as_the_paper["phrase"]) == ["mild panic fit", "bad panic attack", "odd panic attack"]
    assert list(phrases(corpus, {"fit"}).bigrams["phrase"]) == ["panic fit"]


def test_tone_of_two_negated_words_is_not_that_of_the_plain_ones():
    sad, lonely = (Word(word, word, "JJ", negator="not") for word in ("sad", "lonely"))
    assert tone([sad, lonely]) > tone([sad]) > 0


def test_tone_reads_negation_and_no_chat_senses():
    assert (
        tone([Word("feel", "feel", "VB", negator="not"), *run("safe/JJ")]) < 0 < tone(run("feel/VB safe/JJ"))
    )
    assert tone(run("heart attack")) < 0


@given(st.lists(st.lists(st.sampled_from("abcde"), max_size=8).map(" ".join), min_size=1, max_size=12))
def test_support_is_what_a_plain_search_finds(texts):
    corpus = posts(*texts)
    for table in phrases(corpus, set("abcde"), min_posts=1):
        assert list(table["posts"]) == [sum(phrase in text for text in texts) for phrase in table["phrase"]]
        assert (table["ppmi"] > 0).all()
    edges = build_knowledge_graph(count_phrases(corpus), ["a", "b"]).edges
    assert edges["posts"].is_monotonic_decreasing
    assert len({frozenset(pair) for pair in edges[["source", "target"]].to_numpy()}) == len(edges)
    for edge in edges.itertuples():
        assert edge.trigram_posts == sum(any(phrase in text for phrase in edge.phrases) for text in texts)
        near = re.compile(f"{edge.source}.{{1,11}}{edge.target}|{edge.target}.{{1,11}}{edge.source}")
        assert edge.posts == sum(bool(near.search(text)) for text in texts) >= max(2, edge.trigram_posts)


def test_an_edited_copy_is_found_but_a_common_saying_is_not():
    story, saying = "a b c d e f g h i j", "p q r s t u v w"
    assert near_copies(posts(story, "z y x", story.replace("j", "k"), *[saying] * 6)) == {2}


def test_one_answer_that_was_sent_in_seven_times_counts_once():
    assert near_copies(posts(*(f"a b c d e f g h i j {end}" for end in "klmnopq"))) == set(range(1, 7))


def test_coherence_finds_planted_topics_and_keywords_are_nouns_and_verbs():
    generator = np.random.default_rng(0)
    lists = [[f"{letter}{number}" for number in range(10)] for letter in "abc"]
    texts = [" ".join([*generator.choice(lists[row % 3], 12), "awful/JJ"]) for row in range(90)]
    keywords, coherence = find_topics(posts(*texts), keywords=10)
    assert list(coherence.loc[coherence["chosen"], "topics"]) == [3]
    assert sorted(keywords.groupby("topic")["keyword"].agg(sorted)) == lists


def test_a_negated_word_is_a_keyword_of_its_own():
    corpus = runs_of(parse_posts(["I have no money for food."] * 3 + ["Money buys food."] * 3), 6)
    keywords = find_topics(corpus).keywords.set_index("keyword")["posts"]
    assert keywords[["money", "no money"]].tolist() == [3, 3]
    words = telling_words(corpus, [1, 1, 1, 2, 2, 2])
    assert words.groupby("cluster")["word"].agg(set).tolist() == [{"no money"}, {"money", "buy"}]


def test_a_label_counts_only_those_who_used_it_in_that_direction():
    def edge(*texts, people=None):
        others = posts(*["cause/VB", "reduce/VB", "worsen/VB"] * 2)
        whose = people and [*people, *range(10, 16)]
        counts = count_phrases(posts(*texts) + others, whose)
        return build_knowledge_graph(counts, ["anxiety"]).around("pill").iloc[0]

    causes, reduces, worsens = (f"pill {verb}/VB anxiety" for verb in ("cause", "reduce", "worsen"))
    sizes = ["label", "label_posts", "posts"]
    assert edge(causes, reduces, worsens)[sizes].tolist() == ["", 0, 3]
    assert edge(causes, reduces, reduces, "anxiety reduce/VB pill")[sizes].tolist() == ["reduce", 2, 4]
    by_people = edge(causes, causes, causes, reduces, reduces, people=[0, 0, 0, 1, 2])
    assert by_people[["label", "label_people", "people"]].tolist() == ["reduce", 2, 3]


def test_telling_words_are_not_the_commonest():
    words = telling_words(posts(*["worry rent"] * 3, *["worry exam"] * 3), [1, 1, 1, 2, 2, 2])
    assert words[["cluster", "word", "posts"]].to_numpy().tolist() == [[1, "rent", 3], [2, "exam", 3]]


@pytest.mark.parametrize(
    ("trigram", "edge"),
    [  # the first four are the paper's own
        ("wedding chronic/JJ anxiety", "wedding chronic anxiety"),
        ("anxiety *affect/VBP fear", "anxiety affect fear"),
        ("*rushing/VBG constant/JJ anxiety", "rushing constant anxiety"),
        ("anxiety numbers/NNS drama", "anxiety numbers drama"),
        ("severe/JJ anxiety attack", "anxiety severe attack"),
        ("constant/JJ health anxiety", "health constant anxiety"),
        ("severe/JJ social/JJ anxiety", None),
    ],
)
def test_the_papers_rules_for_nodes_and_edges(trigram, edge):
    words = run(trigram)
    link = link_of(words, [word.lemma for word in words].index("anxiety"))
    assert (link and " ".join(word.lemma for word in link)) == edge


def test_trigrams_are_pooled_and_graphml_keeps_them(tmp_path):
    corpus = posts(
        *["debt cause/VB anxiety"] * 2,
        "debt cause/VB anxiety|debt severe/JJ anxiety",
        "anxiety severe/JJ debt",
        *["anxiety ruin/VB sleep"] * 2,
        "exam cause/VB anxiety|exam",
    )
    graph = build_knowledge_graph(count_phrases(corpus), ["anxiety", "fear"])
    papers = graph.edges.query("trigram_posts > 1")
    assert papers[["source", "label", "target", "trigram_posts", "trigrams"]].to_numpy().tolist() == [
        ["debt", "cause", "anxiety", 4, 3],
        ["anxiety", "ruin", "sleep", 2, 1],
    ]
    assert graph.targets == ["anxiety"]
    assert (
        len(
            build_knowledge_graph(count_phrases(corpus), ["anxiety"], min_posts=1).edges.query("trigrams > 0")
        )
        == 3
    )
    graph.to_igraph().write_graphml(str(tmp_path / "graph.graphml"))
    read = igraph.Graph.Read_GraphML(str(tmp_path / "graph.graphml"))
    edge = read.es.find(label="cause")
    assert read.is_directed()
    assert (edge.source_vertex["name"], edge["labels"], edge["posts"]) == ("debt", "cause; severe", 4)


def everyday_posts(generator, count):
    """Three clauses each, of 200 words with Zipf's frequencies. w0 is the commonest."""
    rates = 1 / np.arange(1, 201)
    drawn = generator.choice(200, (count, 3, 4), p=rates / rates.sum())
    return posts(*("|".join(" ".join(f"w{word}" for word in part) for part in post) for post in drawn))


def test_only_a_planted_link_is_above_chance_though_common_words_have_more_people():
    corpus = everyday_posts(np.random.default_rng(0), 300)
    for number, post in enumerate(corpus[:40]):
        post[0] = run("insomnia" * (number < 6)) + post[0] + run("anxiety")
    graph, component = link_targets(["anxiety", "w60"], count_phrases(corpus), [], 2)
    links = graph.around("anxiety").set_index("neighbour")
    assert list(links.index[links["above_chance"]]) == ["insomnia"]
    assert links.loc["insomnia", ["source", "posts"]].tolist() == ["insomnia", 6]
    assert links.at["w0", "posts"] > 15
    assert links.at["w0", "expected"] == pytest.approx(40 * (1 - (1 - 0.17) ** 4), rel=0.1)
    firm, weak = next(component.describe(component.tables, Citations())).findings
    assert (firm.code, weak.code) == ("target_links", "target_links_within_chance")
    assert "“insomnia” (6 posts" in firm
    assert "w0" not in firm


def test_one_person_s_habit_is_no_link_and_two_people_s_is_not_tested():
    corpus = everyday_posts(np.random.default_rng(1), 100) + posts(*["anxiety owl"] * 20)

    def owl(writers):
        graph = build_knowledge_graph(count_phrases(corpus, [*range(100, 200), *writers]), ["anxiety"])
        return graph.around("owl")[["people", "above_chance"]].to_numpy().tolist()

    assert owl([0] * 20) == []
    assert owl([0, 1] * 10) == [[2, False]]
    assert owl(range(20)) == [[20, True]]


def test_unrelated_words_are_seldom_above_chance():
    corpora = (everyday_posts(np.random.default_rng(seed), 120) for seed in range(30))
    graphs = [build_knowledge_graph(count_phrases(corpus), ["w5", "w8"]).edges for corpus in corpora]
    assert min(map(len, graphs)) > 10
    assert sum((edges["p"] < 0.05).any() for edges in graphs) > 10  # so the adjustment is needed
    assert sum(edges["above_chance"].any() for edges in graphs) <= 3
