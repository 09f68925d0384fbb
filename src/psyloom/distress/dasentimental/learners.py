"""The five regressions. Each is fitted to a standardised target, and is a dictionary of plain arrays."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LassoCV, Ridge
from sklearn.tree import DecisionTreeRegressor

from psyloom.arrays import Vectors
from psyloom.distress.dasentimental import neural
from psyloom.distress.dasentimental.features import Inputs
from psyloom.distress.dasentimental.neural import Generator, Pass
from psyloom.distress.lstm import Parameters
from psyloom.learning import Forest, grouped_folds

TREE_DEPTH = 8

_INNER_FOLDS = 5
_RIDGE_PENALTIES = 3.0 ** np.arange(-2, 6)
_BATCH, _MOST_STEPS, _STEPS_A_CHECK, _PATIENCE = 512, 2_000, 2, 6
_WEIGHT_DECAY = 1.0  # as a ridge penalty, so that it fades as the rows grow

_Create = Callable[[Inputs, Generator], Parameters]


class Method(NamedTuple):
    fit: Callable[[Inputs, Vectors, Any, Generator], Parameters]  # the third argument groups the rows
    predict: Callable[[Parameters, Inputs], Vectors]


def _inner_folds(groups: Any, generator: Generator) -> list[tuple[Any, Any]]:
    count, seed = min(_INNER_FOLDS, len(set(groups))), int(generator.integers(2**31))
    return [(fold.train, fold.test) for fold in grouped_folds(groups, folds=count, seed=seed)]


def _fit_ridge(inputs: Inputs, y: Vectors, groups: Any, generator: Generator) -> Parameters:
    X, errors = inputs.people, np.zeros(len(_RIDGE_PENALTIES))
    for train, test in _inner_folds(groups, generator):
        copies = np.tile(y[train, None], len(_RIDGE_PENALTIES))  # one for each penalty
        trial = Ridge(_RIDGE_PENALTIES, solver="lsqr").fit(X[train], copies)
        errors += ((trial.predict(X[test]) - y[test, None]) ** 2).sum(axis=0)
    ridge = Ridge(_RIDGE_PENALTIES[errors.argmin()], solver="lsqr", tol=1e-8).fit(X, y)
    return {"weights": ridge.coef_, "intercept": np.atleast_1d(ridge.intercept_)}


def _fit_lasso(inputs: Inputs, y: Vectors, groups: Any, generator: Generator) -> Parameters:
    search = LassoCV(alphas=12, eps=0.01, tol=1e-3, max_iter=10_000, cv=_inner_folds(groups, generator))
    search.fit(_for_scikit_learn(inputs), y)
    return {"weights": search.coef_, "intercept": np.atleast_1d(search.intercept_)}


def _predict_linear(parameters: Parameters, inputs: Inputs) -> Vectors:
    return inputs.people @ parameters["weights"] + parameters["intercept"]


def _fit_tree(inputs: Inputs, y: Vectors, groups: Any, generator: Generator) -> Parameters:
    grower = DecisionTreeRegressor(max_depth=TREE_DEPTH, random_state=int(generator.integers(2**31)))
    tree = grower.fit(_for_scikit_learn(inputs), y).tree_
    children = np.column_stack([tree.children_left, tree.children_right])
    values = tree.value.ravel()
    return {"children": children, "feature": tree.feature, "threshold": tree.threshold, "value": values}


def _predict_tree(parameters: Parameters, inputs: Inputs) -> Vectors:
    # Each node gets a column of its own, since a tree asks for few of the vocabulary's words.
    asked = parameters["feature"]
    columns = np.where(asked < 0, -1, np.arange(len(asked), dtype=np.int32))
    root = np.zeros(1, dtype=np.int32)
    tree = Forest(
        root, columns, parameters["threshold"], parameters["children"], parameters["value"][:, None]
    )
    tree.check(len(asked))
    return tree.predict_proba(inputs.people[:, asked.clip(min=0)])[:, 0]


def _for_scikit_learn(inputs: Inputs) -> Any:
    X = inputs.people.tocsc()
    X.indices, X.indptr = X.indices.astype(np.int32), X.indptr.astype(np.int32)
    return X


def _fit_network(
    create: _Create,
    run: Callable[..., Pass],
    rate: float,
    inputs: Inputs,
    y: Vectors,
    groups: Any,
    generator: Generator,
) -> Parameters:
    """Adam, for as long as the error falls on a fifth of the rows that are held back."""
    train, held = _inner_folds(groups, generator)[0]
    parts = np.array_split(generator.permutation(train), -(-len(train) // _BATCH))
    batches, held_inputs = [(inputs.take(rows), y[rows]) for rows in parts], inputs.take(held)
    parameters = create(inputs, generator)
    means, squares = ({name: np.zeros_like(values) for name, values in parameters.items()} for _ in range(2))
    best, lowest, misses = parameters, np.inf, 0
    for step in range(1, _MOST_STEPS + 1):
        batch, truth = batches[step % len(batches)]
        predicted, gradients = run(parameters, batch, generator)
        pace, updated = rate * np.sqrt(1 - 0.999**step) / (1 - 0.9**step), {}
        for name, gradient in gradients((predicted - truth) / len(truth)).items():
            if gradient.ndim == 2:
                gradient += _WEIGHT_DECAY / len(train) * parameters[name]
            means[name] += 0.1 * (gradient - means[name])
            squares[name] += 0.001 * (gradient**2 - squares[name])
            updated[name] = parameters[name] - pace * means[name] / (np.sqrt(squares[name]) + 1e-4)
        parameters = updated
        if step % (_STEPS_A_CHECK * min(len(batches), 10)) == 0:
            error = ((run(parameters, held_inputs)[0] - y[held]) ** 2).mean()
            best, lowest, misses = (parameters, error, 0) if error < lowest else (best, lowest, misses + 1)
            if misses > _PATIENCE:
                break
    return best


def _network(create: _Create, run: Callable[..., Pass], rate: float) -> Method:
    fit = partial(_fit_network, create, run, rate)
    return Method(fit, lambda parameters, inputs: run(parameters, inputs)[0])


METHODS = {
    "perceptron": _network(neural.new_perceptron, neural.perceptron_pass, 0.01),
    "tree": Method(_fit_tree, _predict_tree),
    "lstm": _network(neural.new_lstm, neural.lstm_pass, 0.03),
    "ridge": Method(_fit_ridge, _predict_linear),
    "lasso": Method(_fit_lasso, _predict_linear),
}
