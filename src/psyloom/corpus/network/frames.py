"""What surrounds a word in the network, and the shortest ways from one word to another."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from itertools import chain, pairwise

import pandas as pd

from psyloom.corpus.network.counts import Counts, of_group
from psyloom.corpus.network.graph import NEGATED, PRONOUNS, SIZES, as_graph, links_among
from psyloom.corpus.posts.targets import check_targets, hidden_target_note
from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.language.cleaning import clean
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.language.rules import get_language
from psyloom.notes import Note
from psyloom.privacy import HIDDEN, Privacy
from psyloom.prose import counted, listed

PATHS_KEPT = 50


def spellings(typed: str) -> list[str]:
    """The nodes that a typed word may mean, the likeliest first: "Exams" may be "exams" or "exam"."""
    word = " ".join(typed.lower().split()).strip("\"'")
    lemma = word.removeprefix(NEGATED)
    if person := get_language("en").pronouns.get(word):
        return [person, word]
    prefix = word.removesuffix(lemma)
    return [prefix + form for form in dict.fromkeys([lemma, *wordnet().base_forms(lemma)])]


def check_present(targets: Sequence[str], texts: Iterable[str], privacy: Privacy) -> None:
    """Refuse before any parsing if none of the uncleaned `texts` has any of the targets."""
    words = [spellings(typed)[0].removeprefix(NEGATED) for typed in targets]
    if all(word.isalpha() and word not in PRONOUNS for word in words):  # of others, only the parser can tell
        check_targets(words, (clean(text, privacy).text for text in texts))


def find_nodes(
    targets: Sequence[str], paths: Sequence[Sequence[str]], words: pd.DataFrame, counts: Counts
) -> tuple[list[str], list[tuple[str, str]], list[Note]]:
    """The targets and the ends of paths, as nodes. An absent one is noted, or refused if none is left."""
    nodes, absences = {}, []
    for typed in dict.fromkeys(chain(targets, *paths)):
        if typed == HIDDEN:
            absences.append(hidden_target_note())
        elif word := _find_word(spellings(typed), words, counts.forms):
            nodes[typed] = word
        else:
            absences.append(
                Note("absent_target", _explain_absence(spellings(typed), words, of_group(counts.words)))
            )
    found = list(dict.fromkeys(nodes[typed] for typed in targets if typed in nodes))
    pairs = [(nodes[start], nodes[end]) for start, end in paths if start in nodes and end in nodes]
    if (targets and not found) or (paths and not pairs):
        raise DataError(" ".join(absences))
    if same := [start for start, end in pairs if start == end]:
        raise SettingError(f"{option('paths')} needs two different words, and both are “{same[0]}”.")
    return found, list(dict.fromkeys(pairs)), absences


def _find_word(candidates: Sequence[str], words: pd.DataFrame, forms: pd.DataFrame) -> str | None:
    """The node of the network that the corpus most often writes in the typed way."""
    present = [word for word in candidates if word in words.index]
    written = forms[(forms["form"] == candidates[0].removeprefix(NEGATED)) & forms["word"].isin(present)]
    uses = written.groupby("word")["n_mentions"].sum()
    return max(present, key=lambda word: uses.get(word, 0), default=None)


def _explain_absence(candidates: Sequence[str], words: pd.DataFrame, counted_words: pd.DataFrame) -> str:
    typed = candidates[0]
    if len(rare := counted_words[counted_words["word"].isin(candidates)]):
        word, n_texts, support = rare.loc[rare["support"].idxmax(), ["word", "n_texts", "support"]]
        amount = f"in only {counted(n_texts, 'text')}"
        if support < n_texts:
            amount = f"used by only {counted(support, 'person', 'people')}"
        return (
            f"“{word}” is {amount}, too few for the network. To include it, use "
            f"{option('min_posts', int(support))}."
        )
    alike = [NEGATED + word for word in candidates if NEGATED + word in words.index]
    alike = list(dict.fromkeys(alike + get_close_matches(typed, words.index.tolist(), 4, 0.75)))
    commonest = words.index[words["word_class"] == "NOUN"][:6]
    advice = f" The commonest nouns are {listed(commonest)}." if len(commonest) else ""
    advice = f" Did you mean {listed(alike, last='or')}?" if alike else advice
    return (
        f"“{typed}” is not a word of the network: no text uses it, it is a function word, or it is hidden "
        f"(see {option('keep_words')}).{advice}"
    )


def frame_table(
    targets: Sequence[str], links: Mapping[str, pd.DataFrame], words: pd.DataFrame
) -> pd.DataFrame:
    """Each target's neighbours, in each group's `links`, the most closely associated first."""
    parts = []
    for target in targets:
        for group, table in links.items():
            own = table[(table["word_a"] == target) | (table["word_b"] == target)]
            other = own["word_a"].where(own["word_b"] == target, own["word_b"])
            own = own.assign(target=target, group=group, word=other).drop(columns=["word_a", "word_b"])
            parts.append(own.sort_values("association", ascending=False, kind="stable"))
    columns = ["target", "group", "word", *SIZES, "association", "synonym", "hypernym"]
    frames = pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)
    return frames.join(words[["valence", "tone"]], on="word")


def path_table(
    pairs: Sequence[tuple[str, str]], links: Mapping[str, pd.DataFrame], words: pd.Index
) -> pd.DataFrame:
    """The shortest paths, those whose weakest link has most support first. None leads through a pronoun, or
    nearly every word would be two steps from every other."""
    rows = []
    for start, end in pairs:
        stops = words[~words.isin(PRONOUNS) | words.isin([start, end])]
        for group, table in links.items():
            graph = as_graph(stops, table)
            names = graph.vs["name"]
            sizes = links_among(stops, table)[SIZES].to_numpy()
            found = []
            for path in graph.get_all_shortest_paths(start, end):
                counts = sizes[graph.get_eids(list(pairwise(path)))].T.tolist()
                found.append((tuple(names[stop] for stop in path), *map(tuple, counts)))
            found.sort(key=lambda path: (-min(path[-1]), -sum(path[-1]), path[0]))
            rows += [
                (start, end, group, len(path[-1]), len(found), *path, min(path[-1]))
                for path in found[:PATHS_KEPT]
            ]
    columns = ["start", "end", "group", "steps", "n_paths", "path", *SIZES, "weakest"]
    return pd.DataFrame(rows, columns=columns)
