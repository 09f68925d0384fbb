"""Simulated posts for the trials of the corpus commands. Every part of them is model-written."""

import numpy as np
import pandas as pd

from psyloom.corpus import simulate_posts

_NOUNS = (
    "window garden letter bottle ticket river pencil kitchen mirror basket engine jacket candle bridge "
    "market island blanket ladder camera pillow forest button carpet wallet station helmet lemon piano "
    "tunnel curtain hammer village parcel statue bicycle saucer meadow lantern poster tractor shelf coin "
    "harbour drawer balloon cabinet feather kettle magnet notebook orchard puzzle ribbon suitcase tower"
)
_VERBS = (
    "moved found painted noticed carried opened watched cleaned dropped described passed covered touched "
    "measured borrowed followed counted checked"
)
_ADJECTIVES = "old small green heavy quiet round plain narrow bright wooden distant empty tall usual"
_NON_ANSWERS = (
    "No comment|nothing|None|n/a|idk|Not sure.|I'd rather not say|nope|Nothing comes to mind|no idea|"
    "Can't think of anything|Don't know|I have nothing to add|pass|nothing really|not applicable|-|asdf"
)
NOUNS, VERBS, ADJECTIVES = _NOUNS.split(), _VERBS.split(), _ADJECTIVES.split()
NON_ANSWERS = _NON_ANSWERS.split("|")


def posts(rng: np.random.Generator, count: int, sentences: int = 2) -> pd.DataFrame:
    return simulate_posts(count, sentences=sentences, seed=int(rng.integers(2**31)))


def unrelated_words(rng: np.random.Generator, count: int) -> list[str]:
    """Sentences whose words have nothing to do with each other. Some words are far commoner than others."""

    def draw(words: list[str]) -> str:
        weights = 1 / (np.arange(len(words)) + 5)
        return rng.choice(words, p=weights / weights.sum())

    def sentence() -> str:
        return f"The {draw(ADJECTIVES)} {draw(NOUNS)} {draw(VERBS)} the {draw(NOUNS)} near the {draw(NOUNS)}."

    return [" ".join(sentence() for _ in range(rng.integers(1, 4))) for _ in range(count)]


def mixed_sentences(rng: np.random.Generator, count: int) -> list[str]:
    """Each post draws its sentences from all topics at random."""
    lengths = rng.integers(3, 7, count)
    sentences = posts(rng, lengths.sum(), 1)["text"].to_numpy()
    return [" ".join(post) for post in np.split(sentences, lengths.cumsum()[:-1])]


def on_topics(rng: np.random.Generator, sizes: list[int], sentences: int = 3) -> pd.DataFrame:
    """Stress posts on as many topics as there are `sizes`."""
    pool = posts(rng, 20 * max(sizes), sentences).query("label == 'stress'")
    topics = rng.permutation(pool["theme"].unique())
    parts = [pool[pool["theme"] == topic].head(size) for topic, size in zip(topics, sizes, strict=False)]
    return pd.concat(parts).sample(frac=1, random_state=rng)[["theme", "text"]].reset_index(drop=True)


def diaries(rng: np.random.Generator, people: int, most: int) -> pd.DataFrame:
    """Writers with 2 to `most` posts each, and a pet sentence that is theirs alone."""
    writers = np.repeat(np.arange(people), rng.integers(2, most + 1, people))
    habits = [f"I {rng.choice(VERBS)} my {rng.choice(ADJECTIVES)} {noun}." for noun in rng.permutation(NOUNS)]
    texts = [
        f"{text} {habits[who]}" for who, text in zip(writers, unrelated_words(rng, len(writers)), strict=True)
    ]
    return pd.DataFrame({"participant": writers + 1, "text": texts})


def with_non_answers(rng: np.random.Generator, table: pd.DataFrame, share: float) -> pd.DataFrame:
    extra = pd.DataFrame({"text": rng.choice(NON_ANSWERS, round(share * len(table)))})
    return pd.concat([table, extra]).sample(frac=1, random_state=rng).reset_index(drop=True)
