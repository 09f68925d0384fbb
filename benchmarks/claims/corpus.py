"""Trials of `corpus classify`, `predict`, `themes` and `network`."""

from functools import cache

import numpy as np
import pandas as pd

from claims import posts
from claims.trial import Trial, says
from psyloom.corpus import TextClassifier, classify, find_themes, predict, simulate_posts, word_network

THEMES, ABOVE_CHANCE, GROUPS_DIFFER = (
    says(code, f"{code}_borderline") for code in ("themes", "above_chance", "groups_differ")
)


def with_gaps(rng: np.random.Generator, table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(text=table["text"].mask(rng.random(len(table)) < 0.05, ""))


def random_labels(rng: np.random.Generator) -> dict:
    """Two or three unequal classes. In half the samples they are those of diarists with habits."""
    shares = [(0.5, 0.5), (0.75, 0.25), (0.5, 0.3, 0.2)][rng.integers(3)]
    table = (
        posts.diaries(rng, 40, 4) if rng.random() < 0.5 else posts.posts(rng, rng.integers(50, 150))[["text"]]
    )
    people = pd.factorize(table.get("participant", table.index))[0]
    ranks = (rng.permutation(people.max() + 1) + 0.5) / (people.max() + 1)
    labels = np.array(["a", "b", "c"])[np.searchsorted(np.cumsum(shares), ranks)]
    return {"data": with_gaps(rng, table.assign(label=labels[people])), "label": "label"}


def true_labels(rng: np.random.Generator) -> dict:
    table = posts.posts(rng, 120, 3)[["text", "label"]]
    wrong = table["label"].map({"calm": "stress", "stress": "calm"})
    labels = table["label"].mask(rng.random(len(table)) < 0.1, wrong)
    return {"data": with_gaps(rng, table.assign(label=labels)), "label": "label"}


@cache
def model() -> TextClassifier:
    known = simulate_posts(300)
    return TextClassifier("tfidf-linear").fit(known["text"], known["label"])


def writers(rng: np.random.Generator, *, is_planted: bool) -> pd.DataFrame:
    """Unequal groups of people, each with a mood and a vocabulary of their own, and 1 to 6 posts."""
    count = int(rng.integers(30, 80))
    pool = posts.posts(rng, 60 * count)
    is_second = rng.random(count) < 0.3
    is_second[:6], is_second[6:12] = True, False
    kinds = is_second if is_planted else rng.random(count) < 0.5
    moods = np.where(is_second, 0.8, 0.45) if is_planted else rng.beta(1, 1, count)
    people = np.repeat(np.arange(count), rng.integers(1, 7, count))
    table = pd.DataFrame(
        {
            "participant": people + 1,
            "arm": np.where(is_second, "second", "first")[people],
            "group": np.where(kinds, "workers", "students")[people],
            "label": np.where(rng.random(len(people)) < moods[people], "stress", "calm"),
        }
    )
    table, pool = (one.assign(turn=one.groupby(["group", "label"]).cumcount()) for one in (table, pool))
    return with_gaps(rng, table.merge(pool)[["participant", "arm", "label", "text"]])


def predictions(rng: np.random.Generator, *, is_planted: bool) -> dict:
    table = writers(rng, is_planted=is_planted)
    if not is_planted:
        table["label"] = rng.choice(["calm", "stress"], table["participant"].max() + 1)[table["participant"]]
    return {"data": table, "model": model(), "label": "label", "group": "arm"}


def emotions(rng: np.random.Generator, *, is_planted: bool) -> dict:
    table = writers(rng, is_planted=is_planted).drop(columns="label")
    return {"data": table, "group": "arm", "targets": ["anxiety", "feel"]}


def themeless(rng: np.random.Generator) -> dict:
    """Unrelated words, sentences of all topics mixed, one topic, or diarists' habits, with non-answers."""
    count, kind = int(rng.integers(30, 250)), rng.integers(4)
    if kind == 3:
        table = posts.diaries(rng, 14, 14)
        return {
            "data": table.assign(text=table["text"].mask(rng.random(len(table)) < 0.15, "Nothing to add."))
        }
    make = (posts.unrelated_words, posts.mixed_sentences, lambda *_: posts.on_topics(rng, [count])["text"])[
        kind
    ]
    return {"data": posts.with_non_answers(rng, pd.DataFrame({"text": make(rng, count)}), 0.3)}


def topics(rng: np.random.Generator, *, count: int, has_groups: bool = False) -> dict:
    table = posts.on_topics(rng, list(rng.integers(12, 60, count)), int(rng.integers(2, 5)))[["text"]]
    table = posts.with_non_answers(rng, table, 0.3)
    if has_groups:
        table["arm"] = rng.choice(["a", "b"], len(table), p=[0.7, 0.3])
        return {
            "data": table.assign(score=rng.lognormal(size=len(table))),
            "group": "arm",
            "outcome": "score",
        }
    return {"data": table}


def planted_themes(count: int, *, has_groups: bool) -> Trial:
    false = {"another number of themes": lambda result: THEMES(result) and result.clusters.k != count}
    if has_groups:
        false |= {"groups differ": GROUPS_DIFFER, "a share goes with the outcome": says("outcomes_related")}
    return Trial(
        f"Themes: {count} topics of 12 to 59 posts, with non-answers"
        + ", random groups and a random outcome" * has_groups,
        find_themes,
        lambda rng: topics(rng, count=count, has_groups=has_groups),
        false=false,
        true={f"{count} themes": lambda result: THEMES(result) and result.clusters.k == count},
        samples=20,
    )


TRIALS = [
    Trial(
        "Classify: random labels, of texts or of diarists",
        classify,
        random_labels,
        false={
            "better than chance": ABOVE_CHANCE,
            "a telling phrase": says("distinctive_phrases"),
            "one method is ahead": says("clearly_best"),
        },
        samples=50,
    ),
    Trial(
        "Classify: 120 texts, a tenth mislabelled",
        classify,
        true_labels,
        true={"better than chance": ABOVE_CHANCE, "a telling phrase": says("distinctive_phrases")},
        samples=10,
    ),
    Trial(
        "Predict: diarists with random labels and groups",
        predict,
        lambda rng: predictions(rng, is_planted=False),
        false={"better than chance": ABOVE_CHANCE, "groups differ": GROUPS_DIFFER},
        samples=200,
    ),
    Trial(
        "Predict: true labels, and one group more often stressed",
        predict,
        lambda rng: predictions(rng, is_planted=True),
        true={"better than chance": ABOVE_CHANCE, "groups differ": GROUPS_DIFFER},
        samples=40,
    ),
    Trial(
        "Network: diarists in random groups, with two targets",
        word_network,
        lambda rng: emotions(rng, is_planted=False),
        false={"groups differ": GROUPS_DIFFER},
        samples=50,
    ),
    Trial(
        "Network: one group more often upset, and angry where the other is afraid",
        word_network,
        lambda rng: emotions(rng, is_planted=True),
        true={"groups differ": GROUPS_DIFFER},
        samples=15,
    ),
    Trial(
        "Themes: texts without themes, with non-answers",
        find_themes,
        themeless,
        false={"themes": THEMES, "stable fine themes": says("fine_themes")},
        samples=50,
    ),
    planted_themes(3, has_groups=True),
    planted_themes(5, has_groups=False),
]
