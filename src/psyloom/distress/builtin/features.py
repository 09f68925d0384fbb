"""Turn one answer into the numbers that the built-in scorer weighs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from psyloom.arrays import Vectors
from psyloom.distress.builtin.reader import Reader, Reading, word_inputs
from psyloom.distress.responses import Response
from psyloom.distress.sentences import Word, is_first_person, is_known, is_topical, sentences_of, words_of
from psyloom.language.encoders import Encoder

LIST, TEXT = 0, 1
BETTER, WORSE, UNTOLD = range(3)  # how a text's writer is now

# The encoder's dimensions come first. The numbers are each cue's size beside that unit vector.
_CUES = {
    "balance": 0.5,
    "bare negation": 0.3,
    "present state": 0.2,
    "present state, if terse": 2,
    "terseness": 2,
    "strongest valence": 0.5,
    "valence density": 1,
    "first person": 1,
}
# The encoder's dimensions and the first five cues. The others only decide on stress, and on abstaining.
FOR_SCALES = slice(5 - len(_CUES))
_STATE = slice(2 - len(_CUES), 4 - len(_CUES))

# In valence. One mild word says less than several strong ones.
_BALANCE_DAMPING = 0.5
_BRIEF = 30  # words. In a text of about this length or less, one misread clause decides the mean embedding
_YIELDED = 0.7


class Answer(NamedTuple):
    """A list's distinct entries, or a text's distinct sentences."""

    kind: int
    pieces: list[str]

    @classmethod
    def of_list(cls, entries: Sequence[str]) -> "Answer":
        return cls(LIST, list(dict.fromkeys(entries)))

    @classmethod
    def of_text(cls, text: str) -> "Answer":
        return cls(TEXT, sentences_of(text))

    @property
    def size(self) -> int:
        return len(self.pieces) if self.kind == LIST else sum(len(piece.split()) for piece in self.pieces)


def answers_in(row: Response) -> list[Answer]:
    """Those with something in them."""
    answers = (*map(Answer.of_list, row.lists), *map(Answer.of_text, row.texts))
    return [answer for answer in answers if answer.pieces]


class Piece(NamedTuple):
    vector: Vectors
    words: list[Word]
    shares: Vectors  # of each word, in the vector's product with each direction that was asked for


def read_pieces(
    answers: Sequence[Answer], encoder: Encoder, directions: Vectors | None = None, jobs: int = 1
) -> dict[str, Piece]:
    """Each distinct piece is encoded once."""
    texts = list(dict.fromkeys(piece for answer in answers for piece in answer.pieces))
    if directions is None:
        directions = np.zeros((encoder.dimensions, 0))
    vectors, shares = encoder.encode_and_explain(texts, directions, jobs)
    return {
        text: Piece(vector, words_of(text), share)
        for text, vector, share in zip(texts, vectors, shares, strict=True)
    }


def inputs_of(answer: Answer, read: Mapping[str, Piece], columns: slice) -> list[Vectors]:
    """For a reader whose directions are these `columns` of the shares."""
    return [word_inputs(text, read[text].words, read[text].shares[:, columns]) for text in answer.pieces]


def states_of(answers: Sequence[Answer], read: Mapping[str, Piece], writer: Reader) -> list[Reading | None]:
    """How each text's writer is now. A list has None. The `writer`'s directions are the first shares."""
    columns = slice(writer.directions.shape[1])
    readings = iter(writer.read([inputs_of(one, read, columns) for one in answers if one.kind == TEXT]))
    return [next(readings) if answer.kind == TEXT else None for answer in answers]


def leaning(state: Reading | None) -> float:
    """From -1, surely well, to 1, surely distressed."""
    return 0.0 if state is None else float(state.chances[WORSE] - state.chances[BETTER])


def brevity(n_words: int) -> float:
    """From 1 for a few words to 0 for a paragraph."""
    return float(np.exp(-((n_words / _BRIEF) ** 2)))


def _trust(state: Reading | None, n_words: int) -> float:
    """How much of what the bare words say is kept, once their order has been read."""
    return 1.0 if state is None else 1 - _YIELDED * brevity(n_words)


def features_of(pieces: Sequence[Piece], state: Reading | None = None) -> Vectors:
    total = np.sum([piece.vector for piece in pieces], axis=0)
    words = [word for piece in pieces for word in piece.words]
    valences = np.array([word.valence for word in words])
    # "I cannot sleep" is a complaint, though none of its words is rated.
    bare_negations = [
        any(word.is_negated for word in piece.words)
        and not any(word.is_negated and word.valence for word in piece.words)
        for piece in pieces
    ]
    trust = _trust(state, len(words))
    # Hardly any training answer is this short, so the model-written passages set these two weights.
    terse = 0.0 if state is None else brevity(len(words)) ** 3
    cues = [
        trust * valences.sum() * _balance_per_valence(words) / _CUES["balance"],
        trust * sum(bare_negations) / len(pieces),
        leaning(state),
        leaning(state) * terse,
        terse,
        np.abs(valences).max(),
        np.abs(valences).mean(),
        sum(is_first_person(word.form) for word in words) / len(words),
    ]
    return np.concatenate(
        [trust * total / np.sqrt((total**2).sum()), np.multiply(cues, list(_CUES.values()))]
    )


def _balance_per_valence(words: Sequence[Word]) -> float:
    """The balance is the words' summed valence times this, so each word's share in it is known."""
    return _CUES["balance"] / (sum(abs(word.valence) for word in words) + _BALANCE_DAMPING)


def word_shares(
    answer: Answer,
    pieces: Sequence[Piece],
    state: Reading | None,
    weights: Vectors,
    directions: list[int],
    total: Vectors,
) -> Iterator[tuple[str, Vectors]]:
    """Divide `total` among the words, and give those that may be named.

    `weights` are features by scores, and `directions` says which of the pieces' shares belong to these
    scores. What belongs to no single word is spread evenly.
    """
    length = np.sqrt((np.sum([piece.vector for piece in pieces], axis=0) ** 2).sum())
    dimensions = len(pieces[0].vector)  # the balance comes next
    words = [word for piece in pieces for word in piece.words]
    trust = _trust(state, len(words))
    per_valence = weights[dimensions] * _balance_per_valence(words)
    by_piece = []
    for piece in pieces:
        own = piece.shares[:, directions] / length
        marks = piece.vector @ weights[:dimensions] / length - own.sum(axis=0)
        balance = np.outer([word.valence for word in piece.words], per_valence)
        by_piece.append(trust * (own + marks / len(own) + balance))
    if state is not None:
        of_state = features_of(pieces, state)[_STATE] @ weights[-3:-1]
        # Attention often rests on "don't" or "am", so the rated words on that side take half.
        agreeing = np.array([word.valence * leaning(state) < 0 for word in words])
        parts = (state.attention + agreeing / agreeing.sum()) / 2 if agreeing.any() else state.attention
        attended = np.split(parts, np.cumsum([len(piece.words) for piece in pieces])[:-1])
        by_piece = [shares + np.outer(own, of_state) for shares, own in zip(by_piece, attended, strict=True)]
    rest = (total - np.vstack(by_piece).sum(axis=0)) / len(pieces)
    for text, piece, shares in zip(answer.pieces, pieces, by_piece, strict=True):
        if answer.kind == TEXT:
            for word, share in zip(piece.words, shares + rest / len(shares), strict=True):
                if is_topical(word.form):
                    yield f"not {word.form}" if word.is_negated else word.form, share
        elif all(is_known(word.form) for word in piece.words):
            yield text, shares.sum(axis=0) + rest


def feature_table(
    answers: Sequence[Answer], encoder: Encoder, writer: Reader | None, jobs: int = 1
) -> Vectors:
    """A row for each answer, and NaN for one with nothing in it."""
    table = np.full((len(answers), encoder.dimensions + len(_CUES)), np.nan)
    given = {place: answer for place, answer in enumerate(answers) if answer.pieces}
    read = read_pieces([*given.values()], encoder, writer and writer.directions, jobs)
    states = states_of([*given.values()], read, writer) if writer else [None] * len(given)
    for (place, answer), state in zip(given.items(), states, strict=True):
        table[place] = features_of([read[text] for text in answer.pieces], state)
    return table
