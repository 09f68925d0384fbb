"""The English sentence encoder, run through ONNX."""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from psyloom.arrays import Vectors
from psyloom.doors import is_in_page
from psyloom.downloads import EncoderId, built_once
from psyloom.errors import ModelUnavailableError
from psyloom.language.encoders.encoder import Encoder
from psyloom.language.encoders.registry import QUANTISED_ENCODER, UNRELATED

_DIMENSIONS = 384
_MOST_TOKENS = 254  # with the two marks around them, what the model was trained on
_TOKENS_A_BATCH = 384  # larger batches fall out of the processor's cache
_QUANTISED_EDITION = 1  # saved models rest on it, so another way of rounding needs another encoder's name


class MiniLM(Encoder):
    """A text is read in windows, and its vector is the mean state of all their tokens.

    Only windows of one length share a batch. Nothing is padded, so no vector depends on its neighbours.
    """

    def __init__(self, identity: EncoderId, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        super().__init__(identity, _DIMENSIONS)
        onnxruntime.disable_telemetry_events()  # for Windows' own tracing, which has no other switch
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # sums are then rounded alike on any number of cores
        options.log_severity_level = 3
        try:
            recipe = json.loads((folder / "tokenizer.json").read_text("utf-8"))
            rules: Any = Tokenizer.from_str(json.dumps(recipe | {"padding": None, "truncation": None}))
            # tokenizers 1.0 has a compile step, and the older one that sentence-transformers needs has none.
            self._tokenizer = rules.compile() if hasattr(rules, "compile") else rules
            model: Path | bytes = folder / "onnx/model.onnx"
            if self.name == QUANTISED_ENCODER:
                options.add_session_config_entry("session.x64quantprecision", str(int(_does_overflow())))
                name = f"minilm-int8-{self.revision[:12]}-{_QUANTISED_EDITION}"
                model = built_once(name, partial(self._quantised, folder / "onnx/model.onnx"))
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        except Exception as reason:  # neither library's errors have a narrower base
            raise ModelUnavailableError(
                f"The sentence encoder in {folder} cannot be loaded ({reason}). "
                + (
                    "Delete that folder, and it is fetched again."
                    if is_in_page()
                    else "Run `psyloom doctor`."
                )
            ) from reason
        self._start, self._end = self._tokenizer.encode("").ids
        self._count_tokens = lru_cache(maxsize=100_000)(lambda word: len(self._tokens(word)))

    def _quantised(self, path: Path) -> bytes:
        from psyloom.language.encoders.quantising import quantise

        return quantise(path, [_inputs([self._tokenizer.encode(text).ids]) for text in UNRELATED])

    def _embed(self, texts: Sequence[str], jobs: int) -> list[Vectors]:
        return [
            np.average([mean for mean, _ in windows], axis=0, weights=[size for _, size in windows])
            for windows in self._read(texts, lambda states: (states.mean(axis=0), len(states)), jobs)
        ]

    def encode_and_explain(
        self, texts: Sequence[str], directions: Vectors, jobs: int = 1
    ) -> tuple[Vectors, list[Vectors]]:
        """The marks around a window belong to no word."""

        def summarise(states: Any) -> tuple[Vectors, Vectors]:
            return states.sum(axis=0, dtype=float), states[1:-1] @ directions

        vectors, shares = np.empty((len(texts), self.dimensions)), []
        for row, windows in enumerate(self._read(texts, summarise, jobs)):
            total = np.sum([total for total, _ in windows], axis=0)
            length = np.sqrt((total**2).sum())
            vectors[row] = total / length
            sizes = [self._count_tokens(word) for word in texts[row].split()]
            by_token = np.concatenate([np.zeros((1, directions.shape[1])), *(part for _, part in windows)])
            ends = np.minimum(np.cumsum([0, *sizes]), len(by_token) - 1)
            shares.append(np.diff(by_token.cumsum(axis=0)[ends], axis=0) / length)
        return vectors, shares

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _read(self, texts: Sequence[str], summarise: Callable[[Any], Any], jobs: int) -> list[list[Any]]:
        """For each text, what `summarise` makes of the token states of each of its windows."""
        results: list[list[Any]] = []
        by_length = defaultdict(list)
        for row, text in enumerate(texts):
            tokens = np.array(self._tokens(text), dtype=np.int32)
            windows = np.array_split(tokens, max(-(-len(tokens) // _MOST_TOKENS), 1))
            results.append([None] * len(windows))
            for place, window in enumerate(windows):
                by_length[len(window) + 2].append((row, place, window))

        def run(batch: list[tuple[int, int, Any]]) -> None:
            inputs = _inputs([[self._start, *window, self._end] for *_, window in batch])
            for (row, place, _), states in zip(batch, self._session.run(None, inputs)[0], strict=True):
                results[row][place] = summarise(states)

        batches = [
            alike[start : start + size]
            for length, alike in by_length.items()
            for size in [_TOKENS_A_BATCH // length]
            for start in range(0, len(alike), size)
        ]
        pool = ThreadPoolExecutor(jobs)
        try:
            list(pool.map(run, batches))
        finally:
            pool.shutdown(cancel_futures=True)
        return results


def _does_overflow() -> bool:
    """Older processors clip sums of 8-bit products. The way around that is slow, so others are spared it."""
    import onnxruntime

    def build() -> bytes:
        return import_module("psyloom.language.encoders.quantising").largest_product(_DIMENSIONS)

    session = onnxruntime.InferenceSession(
        built_once("largest-product", build), providers=["CPUExecutionProvider"]
    )
    return bool(
        (
            session.run(None, {"x": np.full((8, _DIMENSIONS), 255, np.uint8)})[0] != 255 * 127 * _DIMENSIONS
        ).any()
    )


def _inputs(tokens: list[list[int]]) -> dict[str, Any]:
    ids = np.array(tokens, dtype=np.int64)
    return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
