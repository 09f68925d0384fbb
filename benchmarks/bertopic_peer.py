"""BERTopic with its defaults, on given vectors. `themes_against_bertopic.py` runs it in its own environment.

Usage: python bertopic_peer.py JOBS.pickle RESULTS.pickle
"""

import pickle
import sys
import time
from pathlib import Path

import numpy as np
from bertopic import BERTopic


def topics(texts: list[str], vectors: list[list[float]], seed: int) -> tuple[list[int], list[int], float]:
    """Each text's topic, the same after BERTopic has placed its outliers, and the CPU seconds of the fit."""
    model, embeddings, start = BERTopic(), np.array(vectors, np.float32), time.process_time()
    model.umap_model.random_state = seed
    found = model.fit_transform(texts, embeddings)[0]
    seconds, placed = time.process_time() - start, found
    if min(found) < 0 <= max(found):
        placed = model.reduce_outliers(texts, found, strategy="embeddings", embeddings=embeddings)
    return list(map(int, found)), list(map(int, placed)), seconds


if __name__ == "__main__":
    jobs = pickle.loads(Path(sys.argv[1]).read_bytes())
    topics(*jobs[0])  # so that no time includes numba's compiling
    Path(sys.argv[2]).write_bytes(pickle.dumps([topics(*job) for job in jobs]))
