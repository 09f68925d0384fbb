"""Link the user's target words, and say why one has no place in the graph."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from psyloom.corpus.posts.targets import base_forms, hidden_target_note
from psyloom.corpus.themes.graph.knowledge_graph import KnowledgeGraph, build_knowledge_graph
from psyloom.corpus.themes.graph.neighbours import neighbourhoods
from psyloom.corpus.themes.graph.report import describe
from psyloom.corpus.themes.ngrams import PhraseCounts
from psyloom.doors import option
from psyloom.notes import Note
from psyloom.privacy import HIDDEN
from psyloom.prose import counted
from psyloom.report.component import Component

_SUGGESTIONS = 2


def link_targets(
    targets: Sequence[str], counts: PhraseCounts, others: Sequence[str], min_posts: int
) -> tuple[KnowledgeGraph, Component]:
    """If no target has an edge, the best linked of `others` are suggested."""
    lemmas = _as_lemmas([target for target in targets if target != HIDDEN], counts)
    graph = build_knowledge_graph(counts, lemmas, min_posts=min_posts)
    notes = [hidden_target_note()] if HIDDEN in targets else []
    absent = (word for word in lemmas if word not in graph.targets)
    notes += [_absence(word, counts, min_posts) for word in absent]
    if not graph.targets:
        possible = Counter(
            target
            for target, own in neighbourhoods(counts, set(others)).items()
            for posts in own.words.values()
            if counts.support(posts) >= min_posts
        )
        if best := ",".join(word for word, _ in possible.most_common(_SUGGESTIONS)):
            text = f"There is no knowledge graph. For one, try {option('targets', best)}."
            notes.append(Note("no_knowledge_graph", text))
    nodes, edges = graph.nodes, graph.edges
    tables = {"graph_nodes": nodes, "graph_edges": edges}
    summary = {"graph_targets": graph.targets, "n_graph_nodes": len(nodes), "n_graph_edges": len(edges)}
    summary["n_graph_edges_above_chance"] = int(edges["above_chance"].sum())
    graphs = {"knowledge_graph": graph.to_igraph()} if len(edges) else {}
    return graph, Component(tables, partial(describe, graph, min_posts), notes, summary, graphs)


def _as_lemmas(targets: Sequence[str], counts: PhraseCounts) -> list[str]:
    """A target may be typed in any form that the posts use, such as a plural."""
    forms: Counter[tuple[str, str]] = Counter()
    for uses in counts.words.values():
        for (word,), count in uses.forms.items():
            forms[word.typed, word.lemma] += count
    language = next((uses.words[0].language for uses in counts.words.values()), "en")
    rarest_first = [pair for pair, _ in reversed(forms.most_common())]
    of_lemma, of_form = {lemma.lower(): lemma for _, lemma in rarest_first}, dict(rarest_first)
    of_stem = of_lemma
    if language != "en":
        of_stem = {stem: lemma for _, lemma in rarest_first for stem in base_forms(lemma, language)}

    def lemma(target: str) -> str:
        options = (of_lemma.get(target), of_form.get(target), *map(of_stem.get, base_forms(target, language)))
        return next(filter(None, options), target)

    return list(dict.fromkeys(map(lemma, targets)))


def _absence(target: str, counts: PhraseCounts, min_posts: int) -> Note:
    unit = "posts" if counts.people is None else "people"
    if not (count := counts.posts_with(target)):
        why = "no post has it as a noun, verb, adjective or adverb"
    elif min_posts > 1:
        why = (
            f"it is in {counted(count, 'post')}, and fewer than {min_posts} {unit} link it to any one word. "
            f"{option('min_posts', 1)} admits the links of single {unit}"
        )
    else:
        why = f"it is in {counted(count, 'post')}, but shares a clause with no word that carries a topic"
    return Note("absent_target", f"“{target}” is not in the knowledge graph: {why}.")
