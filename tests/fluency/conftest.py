import pandas as pd
import pytest

from psyloom.fluency import analyse, simulate
from psyloom.language.vectors import load_word_vectors


@pytest.fixture(scope="session")
def space():
    return load_word_vectors("en_core_web_lg")


@pytest.fixture(scope="session")
def said():
    return simulate(60)


@pytest.fixture(scope="session")
def fluency_result(said, space):
    return analyse(said, group="group", covariates="age", vectors=space)


@pytest.fixture
def one_cell():
    """A table with a list in each cell."""
    return lambda *lists, **columns: pd.DataFrame({"id": range(1, len(lists) + 1), "words": lists, **columns})
