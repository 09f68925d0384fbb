"""Encode posts beside sentence-transformers with the same model, on one core each, and compare the vectors.

Usage: ENCODER_PYTHON=path/to/python python benchmarks/encoder.py

That Python has sentence-transformers.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from peers import DATA

from psyloom.language.encoders import load_encoder, load_encoder_for_posts

PEER = """
import json, time, numpy, torch
from sentence_transformers import SentenceTransformer
torch.set_num_threads(1)
model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
texts = json.load(open("texts.json"))
model.encode(texts[:8])
start = time.process_time()
vectors = model.encode(texts)
print(time.process_time() - start)
numpy.save("vectors.npy", vectors)
"""

texts = pd.read_csv(DATA / "text/dreaddit-train.csv.gz")["text"].tail(250)
with tempfile.TemporaryDirectory() as folder:
    texts.to_json(Path(folder, "texts.json"), orient="values")
    one_core = os.environ | {"OMP_NUM_THREADS": "1", "TOKENIZERS_PARALLELISM": "false"}
    peer = float(
        subprocess.check_output([os.environ["ENCODER_PYTHON"], "-c", PEER], cwd=folder, env=one_core)
    )
    reference = np.load(Path(folder, "vectors.npy"))
print(f"sentence-transformers: {len(texts) / peer:.1f} posts a second")
for encoder in (load_encoder(), load_encoder_for_posts()):
    start = time.process_time()
    cosines = (encoder.encode(list(texts)) * reference).sum(axis=1)
    seconds = time.process_time() - start
    print(
        f"{encoder.card.title}: {len(texts) / seconds:.1f} posts a second, ratio {peer / seconds:.2f}, "
        f"median cosine with the peer {np.median(cosines):.4f}"
    )
