"""Fit a `Reader` to labelled texts."""

import numpy as np
from scipy.special import softmax

from psyloom.arrays import Vectors
from psyloom.distress.builtin.reader import N_CUES, Reader, reader_pass, word_inputs
from psyloom.distress.sentences import sentences_of, words_of
from psyloom.language import load_encoder

UNITS, CELLS = 96, 48
SMOOTHING, DECAY = 0.05, 0.05
BATCH, RATE = 64, 3e-3


def whole_inputs(texts: list[str]) -> list[Vectors]:
    """With all the encoder's dimensions, since the directions are still to be learnt."""
    encoder, split, read = load_encoder(), [sentences_of(text) for text in texts], {}
    distinct = list(dict.fromkeys(sentence for sentences in split for sentence in sentences))
    for start in range(0, len(distinct), 4_000):
        some = distinct[start : start + 4_000]
        _, shares = encoder.encode_and_explain(some, np.eye(encoder.dimensions))
        for sentence, own in zip(some, shares, strict=True):
            read[sentence] = word_inputs(sentence, words_of(sentence), own).astype(np.float16)
    return [np.vstack([read[sentence] for sentence in sentences]) for sentences in split]


def fit_reader(texts: list[str], labels: Vectors, *, epochs: int, dropout: float, seed: int = 0) -> Reader:
    """By AdamW, with a rate that falls to 0."""
    inputs = whole_inputs(texts)
    generator, targets = np.random.default_rng(seed), np.eye(labels.max() + 1)[labels]
    targets = (1 - SMOOTHING) * targets + SMOOTHING / targets.shape[1]
    shapes = {"directions": (inputs[0].shape[1] - N_CUES, UNITS), "cues": (N_CUES, UNITS), "bias": (UNITS,)}
    shapes |= {"attention": (2 * CELLS,), "votes": (2 * CELLS, targets.shape[1])}
    for way in ("ahead", "back"):
        shapes |= {
            way: (UNITS, 4 * CELLS),
            f"{way}_recurrent": (CELLS, 4 * CELLS),
            f"{way}_bias": (4 * CELLS,),
        }
    parameters = {name: generator.normal(0, 0.6 / np.sqrt(shape[0]), shape) for name, shape in shapes.items()}
    parameters["directions"] *= 8  # a word's inputs have a length of about 2
    moments = {name: np.zeros((2, *shape)) for name, shape in shapes.items()}

    def kept(values: Vectors) -> Vectors:
        return (generator.random(values.shape, np.float32) >= dropout) / np.float32(1 - dropout)

    lengths, batches = np.array([len(each) for each in inputs]), []
    for _ in range(epochs):  # texts of about one length share a batch, which saves steps
        order = np.argsort(lengths * generator.uniform(0.6, 1.4, len(lengths)))
        alike = np.array_split(order, len(order) // BATCH)
        batches += [alike[place] for place in generator.permutation(len(alike))]
    for step, rows in enumerate(batches, 1):
        words = np.vstack([inputs[row] for row in rows]).astype(np.float32)
        states = words[:, :-N_CUES] * kept(words[:, :-N_CUES])
        projected = np.hstack([states @ parameters["directions"].astype(np.float32), words[:, -N_CUES:]])
        logits, _, gradients = reader_pass(parameters, projected, lengths[rows], kept)
        found, at_first = gradients((softmax(logits, axis=1) - targets[rows]) / len(rows))
        found["directions"] = states.T @ at_first.astype(np.float32)
        rate = RATE * (1 - step / len(batches))
        for name, (mean, square) in moments.items():
            mean += 0.1 * (found[name] - mean)
            square += 0.001 * (found[name] ** 2 - square)
            change = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)
            parameters[name] -= rate * (
                (4 if name == "directions" else 1) * change + DECAY * parameters[name]
            )
    return Reader({name: values.astype(np.float16).astype(float) for name, values in parameters.items()})
