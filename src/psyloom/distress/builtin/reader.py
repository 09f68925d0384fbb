"""A small network that reads the encoder's word states in order, to tell whose feeling is meant, and when.

A mean of embeddings cannot: "she is sad and I am glad" has the same words as its opposite.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy.special import softmax

from psyloom.arrays import Vectors
from psyloom.distress.lstm import Parameters, lstm_layer, steps_through
from psyloom.distress.sentences import Word

N_CUES = 4

_WINDOW = 300  # words
_WORDS_AT_ONCE = 5_000
_DIGITS = 8  # further ones depend on which passages are read together

Thing = TypeVar("Thing")


class Reading(NamedTuple):
    chances: Vectors  # of each class
    attention: Vectors  # the share of each word in them


class Reader(NamedTuple):
    """A layer on each word, an LSTM in each direction, and a vote of the words that it attends to."""

    parameters: Parameters

    @property
    def directions(self) -> Vectors:
        """Those of the encoder's states that it needs."""
        return self.parameters["directions"]

    def read(self, passages: Sequence[Sequence[Vectors]]) -> list[Reading]:
        """A passage is its sentences' `word_inputs`. A long one is read in windows, which are averaged."""
        wholes = (np.vstack(sentences) for sentences in passages)
        split = [np.array_split(whole, -(-len(whole) // _WINDOW)) for whole in wholes]
        windows = [window for own in split for window in own]
        found: list[tuple[Vectors, Vectors]] = []
        for some in in_portions(windows, map(len, windows), _WORDS_AT_ONCE):
            lengths = np.array([len(window) for window in some])
            logits, attention, _ = reader_pass(self.parameters, np.vstack(some), lengths)
            found += zip(softmax(logits, axis=1), np.split(attention, np.cumsum(lengths)[:-1]), strict=True)
        readings, rest = [], iter(found)
        for own in split:
            chances, shares = zip(*islice(rest, len(own)), strict=True)
            mean, attention = np.mean(chances, axis=0), np.concatenate(shares) / len(own)
            readings.append(Reading(mean.round(_DIGITS), attention.round(_DIGITS)))
        return readings


def in_portions(things: Sequence[Thing], sizes: Iterable[int], most: int) -> Iterator[list[Thing]]:
    """In their order, with about `most` words in each, so that memory does not grow with the texts."""
    numbered = zip(things, accumulate(sizes), strict=True)
    for _, portion in groupby(numbered, lambda pair: pair[1] // most):
        yield [thing for thing, _ in portion]


def word_inputs(sentence: str, words: Sequence[Word], shares: Vectors) -> Vectors:
    """The words' `shares` in the sentence's vector, brought to one size, and then the cues."""
    cues = [
        (2 * word.valence, word.is_negated, chunk[-1] in ",;:", place == len(words))
        for place, (word, chunk) in enumerate(zip(words, sentence.split(), strict=True), 1)
    ]
    return np.hstack([shares * (len(words) + 2), cues])


def reader_pass(
    parameters: Parameters,
    inputs: Vectors,
    lengths: Any,
    kept: Callable[[Vectors], Vectors] = np.ones_like,
) -> tuple[Vectors, Vectors, Callable[[Vectors], tuple[Parameters, Vectors]]]:
    """The passages' logits, the words' attention, and a function from the logits' errors to the gradients of
    the parameters and of the first layer. In training, `kept` drops units out.
    """
    starts, owner = np.cumsum(lengths) - lengths, np.repeat(np.arange(len(lengths)), lengths)
    onward = steps_through(lengths)
    mirrored = (2 * starts + lengths - 1)[owner] - np.arange(len(owner))
    first = inputs[:, :-N_CUES] + inputs[:, -N_CUES:] @ parameters["cues"] + parameters["bias"]
    first_kept = kept(first) * (first > 0)
    ahead, through_ahead = lstm_layer(parameters, "ahead", first * first_kept, onward)
    back, through_back = lstm_layer(
        parameters, "back", first * first_kept, [mirrored[rows] for rows in onward]
    )
    states = np.hstack([ahead, back])
    states_kept, weights = kept(states), np.exp(states @ parameters["attention"])
    attention = weights / np.add.reduceat(weights, starts)[owner]
    votes = (states * states_kept) @ parameters["votes"]
    logits = np.add.reduceat(attention[:, None] * votes, starts)

    def gradients(errors: Vectors) -> tuple[Parameters, Vectors]:
        at_votes = errors[owner] * attention[:, None]
        at_weights = (at_votes * (votes - logits[owner])).sum(axis=1)
        found = {"votes": (states * states_kept).T @ at_votes, "attention": states.T @ at_weights}
        at_states = at_votes @ parameters["votes"].T * states_kept + np.outer(
            at_weights, parameters["attention"]
        )
        at_ahead, at_back = np.hsplit(at_states, 2)
        at_first = first_kept * (
            through_ahead(at_ahead, found) @ parameters["ahead"].T
            + through_back(at_back, found) @ parameters["back"].T
        )
        return found | {"cues": inputs[:, -N_CUES:].T @ at_first, "bias": at_first.sum(axis=0)}, at_first

    return logits, attention, gradients
