"""The themes beside BERTopic's topics, on the same vectors of SAD's sentences and Dreaddit's posts.

Usage: BERTOPIC_PYTHON=path/to/python python benchmarks/themes_against_bertopic.py

That Python has BERTopic. Without it, only psyloom's rows are printed.
"""

import os
import pickle
import subprocess
import tempfile
import time
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from peers import DATA
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from psyloom.corpus import read_posts
from psyloom.corpus.themes.fitting import find_hierarchy
from psyloom.language.encoders import load_encoder_for_posts
from psyloom.language.encoders.sentences import Sentences, encode_sentences

SEEDS, RESAMPLED, MOST_TEXTS = 3, 0.8, 2_000
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")


class Fit(NamedTuple):
    labels: pd.Series  # by the texts' places, and -1 for a text that is left out
    seconds: float


def corpora() -> dict[str, pd.DataFrame]:
    """Each has text, label and person."""
    sad = pd.read_csv(DATA / "text/sad_stressors.csv.gz").query("is_stressor == 1")
    posts = pd.concat(pd.read_csv(DATA / f"text/dreaddit-{part}.csv.gz") for part in ("train", "test"))
    tables = {
        "SAD": {"text": sad["sentence"], "label": sad["top_label"], "person": range(len(sad))},
        "Dreaddit": {"text": posts["text"], "label": posts["subreddit"], "person": posts["post_id"]},
    }
    return {name: cleaned(pd.DataFrame(columns)) for name, columns in tables.items()}


def cleaned(table: pd.DataFrame) -> pd.DataFrame:
    table = table.drop_duplicates("text").sample(MOST_TEXTS, random_state=0, ignore_index=True)
    posts = read_posts(table[["text"]])
    return table.loc[posts.used].assign(text=posts.texts).reset_index(drop=True)


def ours(sentences: Sentences, people: np.ndarray, rows: np.ndarray, seed: int) -> dict[str, Fit]:
    """A text counts for the theme with most of its words. The time includes the stabilities."""
    own, encoder, start = sentences.take(rows), load_encoder_for_posts(), time.process_time()
    model = find_hierarchy(own, people[rows], encoder, "en", p_subjects=0, seed=seed).model
    shares, seconds = model.shares(own), time.process_time() - start
    return {
        f"psyloom, {level} themes": Fit(
            pd.Series(shares[list(codes)].to_numpy().argmax(axis=1), rows), seconds
        )
        for level, codes in model.table.groupby("level")["theme"]
    }


def theirs(texts: pd.Series, vectors: np.ndarray, runs: list[tuple[np.ndarray, int]]) -> list[dict[str, Fit]]:
    if not (python := os.environ.get("BERTOPIC_PYTHON")):
        return [{} for _ in runs]
    with tempfile.TemporaryDirectory() as folder:
        jobs, results = Path(folder, "jobs.pickle"), Path(folder, "results.pickle")
        jobs.write_bytes(pickle.dumps([(list(texts[rows]), vectors[rows].tolist(), at) for rows, at in runs]))
        script = Path(__file__).with_name("bertopic_peer.py")
        subprocess.run([python, script, jobs, results], env=os.environ | ONE_THREAD, check=True)
        found = pickle.loads(results.read_bytes())
    return [
        {
            "BERTopic": Fit(pd.Series(topics, rows), seconds),
            "BERTopic, outliers placed": Fit(pd.Series(placed, rows), seconds),
        }
        for (rows, _), (topics, placed, seconds) in zip(runs, found, strict=True)
    ]


def alike(fits: list[Fit]) -> float:
    """The mean adjusted Rand index of two fits, on the texts that both have."""
    pairs = (first.labels.align(second.labels, join="inner") for first, second in combinations(fits, 2))
    return float(np.mean([adjusted_rand_score(*pair) for pair in pairs]))


def scores(fits: list[Fit], truth: pd.Series) -> dict[str, float]:
    """The texts that are left out count as one more topic."""
    whole, resampled = fits[:SEEDS], fits[SEEDS:]
    each = pd.DataFrame(
        {
            "themes": labels[labels >= 0].nunique(),
            "AMI": adjusted_mutual_info_score(truth, labels),
            "ARI": adjusted_rand_score(truth, labels),
            "left out": (labels < 0).mean(),
            "CPU seconds": seconds,
        }
        for labels, seconds in whole
    )
    return each.mean().to_dict() | {"across seeds": alike(whole), "across resamples": alike(resampled)}


def compare(table: pd.DataFrame) -> pd.DataFrame:
    """psyloom's seed draws only the halves that judge its themes, so resamples are the harder test."""
    sentences, size = (
        encode_sentences(list(table["text"]), load_encoder_for_posts()),
        round(RESAMPLED * len(table)),
    )
    runs = [(np.arange(len(table)), seed) for seed in range(SEEDS)]
    runs += [(np.random.default_rng(seed).permutation(len(table))[:size], seed) for seed in range(SEEDS)]
    peer = theirs(table["text"], sentences.of_texts(), runs)
    fits = [
        ours(sentences, table["person"].to_numpy(), *run) | fit for run, fit in zip(runs, peer, strict=True)
    ]
    rows = pd.DataFrame({name: scores([fit[name] for fit in fits], table["label"]) for name in fits[0]}).T
    return rows.assign(**{"time over psyloom's": rows["CPU seconds"] / rows["CPU seconds"].iloc[0]})


if __name__ == "__main__":
    for name, table in corpora().items():
        print(f"{name}: {len(table):,} texts, {table['label'].nunique()} classes")
        print(compare(table).round(2).to_string(), flush=True)
