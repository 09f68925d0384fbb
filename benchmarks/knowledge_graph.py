"""How many links the knowledge graph has on 300 posts of Dreaddit, and how often it marks one falsely.

python benchmarks/knowledge_graph.py [SAMPLES]
"""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.corpus import read_posts
from psyloom.corpus.posts.tokens import parse_posts, without_withheld
from psyloom.corpus.themes import build_knowledge_graph, count_phrases, runs_of
from psyloom.corpus.themes.words import Runs, Word

DATA = Path(os.environ.get("PSYLOOM_DATA", Path(__file__).parents[2] / "shared/data")) / "text"
POSTS, USERS = 300, (30, 50)
MADE_UP = [Word(name, name, "NN") for name in ("zorp", "quib")]
PLANTED = Word("blim", "blim", "NN")

Corpus = list[list[list[Word]]]
Study = tuple[Corpus, list[str], Sequence[int] | None]  # with its targets, and whose each post is
Design = Callable[[Corpus, np.random.Generator], Study]


def stress_posts() -> list[Runs]:
    """One for each person."""
    table = pd.concat(pd.read_csv(DATA / f"dreaddit-{part}.csv.gz") for part in ("train", "test"))
    posts = read_posts(table.query("label == 1").drop_duplicates("text").drop_duplicates("post_id")[["text"]])
    return runs_of(without_withheld(parse_posts(posts.texts), posts.shown), len(posts.texts))


def usual_targets(posts: Corpus) -> list[str]:
    counts = count_phrases(posts)
    nouns = (
        word
        for (word,), uses in counts.words.items()
        if uses.words[0].kind == "N" and not uses.words[0].is_vague
    )
    return [word for word in nouns if USERS[0] <= counts.posts_with(word) <= USERS[1]]


def replace_some(posts: Corpus, word: Word, count: int, rng: np.random.Generator) -> list[list[Word]]:
    """Put it in the place of random words, and give the runs that then have it."""
    places = [(run, at) for post in posts for run in post for at in range(len(run))]
    chosen = [places[number] for number in rng.choice(len(places), count, replace=False)]
    for run, at in chosen:
        run[at] = word
    return [run for run, _ in chosen]


def shuffled(posts: Corpus, rng: np.random.Generator) -> Study:
    words = [word for post in posts for run in post for word in run]
    dealt = (words[at] for at in rng.permutation(len(words)))
    mixed = [[[next(dealt) for _ in run] for run in post] for post in posts]
    return mixed, usual_targets(mixed)[:2], None


def made_up(posts: Corpus, rng: np.random.Generator) -> Study:
    for word in MADE_UP:
        replace_some(posts, word, 50, rng)
    return posts, [word.label for word in MADE_UP], None


def diarists(posts: Corpus, rng: np.random.Generator) -> Study:
    """Forty people of very unequal output, each with a favourite word that they use in every post."""
    people = rng.choice(40, len(posts), p=rng.dirichlet(np.full(40, 0.5)))
    favourites = rng.choice(usual_targets(posts) + [f"habit{number}" for number in range(10)], 40)
    for post, person in zip(posts, people, strict=True):
        replace_some([post], Word(*[str(favourites[person])] * 2, "NN"), min(3, len(post)), rng)
    return *made_up(posts, rng)[:2], people.tolist()


def planted(users: int) -> Design:
    def design(posts: Corpus, rng: np.random.Generator) -> Study:
        replace_some(posts, PLANTED, 10, rng)
        for run in replace_some(posts, MADE_UP[0], 45, rng)[:users]:
            run.append(PLANTED)
        return posts, [MADE_UP[0].label], None

    return design


NULL: dict[str, Design] = {"shuffled words": shuffled, "made-up targets": made_up, "diarists": diarists}


def measure(corpus: list[Runs], samples: int) -> None:
    def sample(seed: int) -> tuple[Corpus, np.random.Generator]:
        rng = np.random.default_rng(seed)
        return [
            [list(run) for run in corpus[at]] for at in rng.choice(len(corpus), POSTS, replace=False)
        ], rng

    sizes = []
    for seed in range(samples // 10):
        counts = count_phrases(posts := sample(seed)[0])
        for target in usual_targets(posts):
            edges = build_knowledge_graph(counts, [target]).edges
            sizes.append((len(edges), edges["above_chance"].sum(), (edges["trigram_posts"] > 1).sum()))
    table = pd.DataFrame(sizes, columns=["links", "above chance", "by trigrams alone"])
    print(table.describe().round(1), f"\nwith any above chance: {(table['above chance'] > 0).mean():.0%}")
    for name, design in (NULL | {f"planted in {users}": planted(users) for users in (3, 4, 6)}).items():
        found = 0
        for seed in range(count := samples if name in NULL else samples // 4):
            posts, targets, people = design(*sample(seed))
            edges = build_knowledge_graph(count_phrases(posts, people), targets).edges
            firm = edges.loc[edges["above_chance"], ["source", "target"]].to_numpy()
            found += bool(firm.size) if name in NULL else PLANTED.label in firm
        print(f"{name}: marked in {found} of {count}")


if __name__ == "__main__":
    measure(stress_posts(), int(sys.argv[1]) if sys.argv[1:] else 200)
