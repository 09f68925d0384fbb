"""Sentence vectors, computed on this machine."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from psyloom.downloads import ENGLISH_ENCODER, MULTILINGUAL_ENCODER, fetch_model
from psyloom.errors import ModelUnavailableError
from psyloom.language.rules import Language
from psyloom.progress import Progress, silent

Vectors = NDArray[np.float64]

_MOST_TOKENS = 256  # what the English model was trained on


@dataclass(frozen=True)
class Encoder:
    name: str
    _embed: Callable[[Sequence[str]], Vectors]

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One vector of length 1 for each text, so that a dot product is a cosine."""
        vectors = np.asarray(self._embed(texts), dtype=float)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def load_encoder(language: Language, *, progress: Progress = silent) -> Encoder:
    """The English encoder is never applied to another language."""
    if language.code == "en":
        return _load_onnx(fetch_model(ENGLISH_ENCODER, progress=progress))
    if find_spec("sentence_transformers") is None:
        raise ModelUnavailableError(
            f"{language.name} wording needs the multilingual sentence encoder, which is an extra because it "
            'brings PyTorch. Install psyloom with it: pip install ".[multilingual]" in the project\'s folder.'
        )
    return _load_multilingual(fetch_model(MULTILINGUAL_ENCODER, progress=progress))


@lru_cache(maxsize=1)
def _load_onnx(folder: Path) -> Encoder:
    import onnxruntime
    from tokenizers import Tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # sums are then rounded alike on any number of cores
    options.log_severity_level = 3
    try:
        session = onnxruntime.InferenceSession(folder / "onnx/model.onnx", options, ["CPUExecutionProvider"])
        recipe = json.loads((folder / "tokenizer.json").read_text("utf-8"))
        truncation = recipe["truncation"] | {"max_length": _MOST_TOKENS}
        rules: Any = Tokenizer.from_str(json.dumps(recipe | {"padding": None, "truncation": truncation}))
    except Exception as reason:  # neither library's errors have a narrower base
        raise ModelUnavailableError(
            f"The sentence encoder in {folder} is damaged. Delete that folder."
        ) from reason
    # tokenizers 1.0 has a compile step, and the older release that sentence-transformers needs has none.
    tokenizer = rules.compile() if hasattr(rules, "compile") else rules

    def embed_one(text: str) -> Vectors:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, inputs)[0][0].mean(axis=0)

    # One text at a time needs no padding, so a text's vector does not depend on its neighbours.
    return Encoder(ENGLISH_ENCODER, lambda texts: np.array([embed_one(text) for text in texts]))


@lru_cache(maxsize=1)
def _load_multilingual(folder: Path) -> Encoder:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(folder), device="cpu", local_files_only=True)
    return Encoder(
        MULTILINGUAL_ENCODER, lambda texts: model.encode(list(texts), batch_size=1, show_progress_bar=False)
    )
