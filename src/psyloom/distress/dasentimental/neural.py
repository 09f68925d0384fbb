"""The paper's two small neural networks, in NumPy.

Each `*_pass` gives the predictions, and a function that turns their errors into the parameters' gradients.
With a generator it drops out, as in training.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from psyloom.arrays import Vectors
from psyloom.distress.dasentimental.features import Inputs
from psyloom.distress.lstm import Parameters, lstm_layer, steps_through

Pass = tuple[Vectors, Callable[[Vectors], Parameters]]
Generator = np.random.Generator

DROPOUT = 0.2
HIDDEN_UNITS = 25
CELLS = 4


def new_perceptron(inputs: Inputs, generator: Generator) -> Parameters:
    return {
        "first": generator.normal(0, 0.05, (inputs.people.shape[1], HIDDEN_UNITS)),
        "first_bias": np.full(HIDDEN_UNITS, 0.05),
        "second": generator.normal(0, np.sqrt(2 / HIDDEN_UNITS), (HIDDEN_UNITS, HIDDEN_UNITS)),
        "second_bias": np.full(HIDDEN_UNITS, 0.05),
        **_new_output(HIDDEN_UNITS, generator),
    }


def perceptron_pass(parameters: Parameters, inputs: Inputs, generator: Generator | None = None) -> Pass:
    first = np.maximum(inputs.people @ parameters["first"] + parameters["first_bias"], 0)
    second = np.maximum(first @ parameters["second"] + parameters["second_bias"], 0)
    kept = _dropout(second.shape, generator)

    def gradients(errors: Vectors) -> Parameters:
        at_second = np.outer(errors, parameters["output"]) * kept * (second > 0)
        at_first = at_second @ parameters["second"].T * (first > 0)
        return {
            "first": inputs.people.T @ at_first,
            "first_bias": at_first.sum(axis=0),
            "second": first.T @ at_second,
            "second_bias": at_second.sum(axis=0),
            **_output_gradients(second * kept, errors),
        }

    return _output(parameters, second * kept), gradients


def new_lstm(inputs: Inputs, generator: Generator) -> Parameters:
    parameters = _new_output(CELLS, generator)
    for layer, width, spread in (("first", inputs.words.shape[1], 0.05), ("second", CELLS, 0.5)):
        parameters[layer] = generator.normal(0, spread, (width, 4 * CELLS))
        parameters[f"{layer}_recurrent"] = generator.normal(0, 0.2, (CELLS, 4 * CELLS))
        parameters[f"{layer}_bias"] = np.repeat([0.0, 2.0, 0.0, 0.0], CELLS)  # it starts out remembering
    return parameters


def lstm_pass(parameters: Parameters, inputs: Inputs, generator: Generator | None = None) -> Pass:
    """Two layers read the words in order, and the state after a person's last word gives the prediction."""
    ends, steps = np.cumsum(inputs.lengths), steps_through(inputs.lengths)
    first, through_first = lstm_layer(parameters, "first", inputs.words, steps)
    kept = _dropout(first.shape, generator)
    second, through_second = lstm_layer(parameters, "second", first * kept, steps)

    def gradients(errors: Vectors) -> Parameters:
        found = _output_gradients(second[ends - 1], errors)
        at_second = np.zeros_like(second)
        at_second[ends - 1] = np.outer(errors, parameters["output"])
        through_first(through_second(at_second, found) @ parameters["second"].T * kept, found)
        return found

    return _output(parameters, second[ends - 1]), gradients


def _dropout(shape: tuple[int, ...], generator: Generator | None) -> Any:
    return 1.0 if generator is None else (generator.random(shape) >= DROPOUT) / (1 - DROPOUT)


def _new_output(width: int, generator: Generator) -> Parameters:
    return {"output": generator.normal(0, 1 / np.sqrt(width), width), "output_bias": np.zeros(1)}


def _output(parameters: Parameters, hidden: Vectors) -> Vectors:
    return (hidden * parameters["output"]).sum(axis=1) + parameters["output_bias"]


def _output_gradients(hidden: Vectors, errors: Vectors) -> Parameters:
    return {"output": errors @ hidden, "output_bias": errors.sum(keepdims=True)}
