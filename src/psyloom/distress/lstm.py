"""One layer of long short-term memory, in NumPy, over sequences that stand one after another in an array."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit

from psyloom.arrays import Vectors

Parameters = dict[str, Any]


def steps_through(lengths: Any) -> list[Any]:
    """Step t holds the rows of the t-th words. Whoever has finished falls off its end."""
    longest_first = np.argsort(-lengths, kind="stable")
    starts, lengths = (np.cumsum(lengths) - lengths)[longest_first], lengths[longest_first]
    return [starts[: np.count_nonzero(lengths > step)] + step for step in range(lengths[0])]


def lstm_layer(
    parameters: Parameters, layer: str, words: Any, steps: list[Any]
) -> tuple[Vectors, Callable[[Vectors, Parameters], Vectors]]:
    """The state at each word, and a function that takes gradients back through the layer."""
    drive = words @ parameters[layer] + parameters[f"{layer}_bias"]
    recurrent = parameters[f"{layer}_recurrent"]
    cells = len(recurrent)
    states, trail = np.empty((len(drive), cells)), []
    state = cell = np.zeros((len(steps[0]), cells))
    for rows in steps:
        last_state, last_cell = state[: len(rows)], cell[: len(rows)]
        total = drive[rows] + last_state @ recurrent
        gates, offered = expit(total[:, : 3 * cells]), np.tanh(total[:, 3 * cells :])
        cell = gates[:, cells : 2 * cells] * last_cell + gates[:, :cells] * offered
        shown = np.tanh(cell)
        states[rows] = state = gates[:, 2 * cells :] * shown
        trail.append((rows, last_state, last_cell, gates, offered, shown))

    def backward(at_states: Vectors, found: Parameters) -> Vectors:
        at_drive, at_recurrent = np.empty_like(drive), np.zeros_like(recurrent)
        carried_state, carried_cell = np.zeros((2, len(steps[0]), cells))
        for rows, last_state, last_cell, gates, offered, shown in reversed(trail):
            at_state = at_states[rows] + carried_state[: len(rows)]
            at_cell = at_state * gates[:, 2 * cells :] * (1 - shown**2) + carried_cell[: len(rows)]
            at_gates = (
                np.hstack([at_cell * offered, at_cell * last_cell, at_state * shown]) * gates * (1 - gates)
            )
            at_drive[rows] = at_total = np.hstack([at_gates, at_cell * gates[:, :cells] * (1 - offered**2)])
            at_recurrent += last_state.T @ at_total
            carried_state[: len(rows)] = at_total @ recurrent.T
            carried_cell[: len(rows)] = at_cell * gates[:, cells : 2 * cells]
        found[layer], found[f"{layer}_bias"] = words.T @ at_drive, at_drive.sum(axis=0)
        found[f"{layer}_recurrent"] = at_recurrent
        return at_drive

    return states, backward
