"""Trials of `corpus relate`."""

import numpy as np
import pandas as pd
from scipy.special import expit

from claims import posts
from claims.trial import Trial, says
from psyloom.corpus import Relation, relate

PLANTED = "lantern"
PREDICTS = says("language_predicts", "language_predicts_borderline")
FALSE = {
    "a feature goes with it": says("associations", "associations_within"),
    "the language predicts": PREDICTS,
}


def texts(rng: np.random.Generator, people: int, most: int = 1) -> pd.DataFrame:
    """Of 1 to 8 sentences. Writers have 1 to `most` texts and a pet word, and older ones write on work."""
    whose = np.repeat(np.arange(people), rng.integers(1, most + 1, people))
    age, habits = rng.uniform(18, 70, people)[whose], rng.choice(posts.NOUNS[:27], people)[whose]
    pool = posts.posts(rng, 3_000, 1)
    on_work, others = (
        pool.loc[(pool["theme"] == "work") == side, "text"].to_numpy() for side in (True, False)
    )
    lengths = rng.integers(1, 9, len(whose))
    written = [
        " ".join(
            [
                *(rng.choice(on_work if rng.random() < years / 90 else others) for _ in range(length)),
                f"I saw my {habit}.",
            ]
        )
        for years, length, habit in zip(age, lengths, habits, strict=True)
    ]
    return pd.DataFrame({"participant": whose + 1, "age": age.round(), "text": written})


def noise(rng: np.random.Generator, table: pd.DataFrame) -> np.ndarray:
    """Normal, skewed, mostly at the floor, or two-valued. Half of it is the writer's own level."""
    level = rng.normal(size=table["participant"].max() + 1)[table["participant"]]
    z = (level + rng.normal(size=len(table))) / np.sqrt(2)
    return [z, np.exp(1.3 * z), (z - 0.6).clip(min=0), 1.0 * (z > 0.6)][rng.integers(4)]


def unrelated(rng: np.random.Generator) -> dict:
    table = (
        texts(rng, int(rng.integers(80, 250)))
        if rng.random() < 0.5
        else texts(rng, int(rng.integers(60, 90)), 6)
    )
    return {
        "data": table.assign(score=noise(rng, table), other=noise(rng, table)),
        "outcome": ["score", "other"],
    }


def confounded(rng: np.random.Generator) -> dict:
    table = texts(rng, int(rng.integers(100, 250)), rng.choice([1, 3]))
    cause = [table["age"], table["text"].str.len(), table["text"].str.count(" ")][rng.integers(3)]
    z, error = ((cause - cause.mean()) / cause.std()).to_numpy(), rng.normal(size=len(table))
    shapes = [z + error / 2, z**2 + error / 2, rng.poisson(np.exp(z)), rng.random(len(z)) < expit(3 * z)]
    return {
        "data": table.assign(score=1.0 * shapes[rng.integers(4)]),
        "outcome": "score",
        "covariates": "age",
    }


def planted(rng: np.random.Generator, *, level: str, most: int) -> dict:
    """A third of the people, or of each person's texts, have the word, and score an SD higher."""
    table = texts(rng, 200 if level == "between" else 60, most)
    people = table["participant"].to_numpy()
    has_word = (
        rng.random(people.max() + 1)[people] < 1 / 3 if level == "between" else rng.random(len(table)) < 1 / 3
    )
    # The others get as many words, or length would give the word away.
    ending = np.where(has_word, PLANTED, rng.choice(posts.NOUNS[28:], len(table)))
    own = rng.normal(size=people.max() + 1)[people] * (most > 1)
    score = has_word + 0.7 * own + rng.normal(size=len(table)) * (0.7 if most > 1 else 1)
    return {
        "data": table.assign(text=table["text"] + " There was a " + ending + ".", score=score),
        "outcome": "score",
    }


def found(result: Relation, level: str) -> pd.Series:
    return result.associations.query("p_adjusted < 0.05 and level == @level and effect > 0")["feature"]


def recovery(name: str, level: str, most: int) -> Trial:
    true = {
        f"the word, {level} people": lambda result: PLANTED in set(found(result, level)),
        "the language predicts": PREDICTS,
    }
    return Trial(
        f"Relate: {name}", relate, lambda rng: planted(rng, level=level, most=most), true=true, samples=30
    )


TRIALS = [
    Trial("Relate: two unrelated outcomes, often skewed, with or without diaries", relate, unrelated, FALSE),
    Trial("Relate: an outcome that follows only age or length, often on a curve", relate, confounded, FALSE),
    recovery("a word that a third of 200 people use, who score an SD higher", "between", 1),
    recovery("the same, with 1 to 4 texts each", "between", 4),
    recovery("a word that goes with an SD more in that text, in 60 diaries of 1 to 12 texts", "within", 12),
]
