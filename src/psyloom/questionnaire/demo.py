"""Simulated answers to an invented questionnaire. No real person gave them."""

from dataclasses import replace
from importlib.resources import files

import numpy as np
import pandas as pd

from psyloom.errors import check_at_least
from psyloom.parallel import DEFAULT_SEED
from psyloom.progress import Progress, silent
from psyloom.questionnaire.analysis import analyse
from psyloom.questionnaire.draft import review_wording
from psyloom.questionnaire.draft_result import WordingReview
from psyloom.questionnaire.result import QuestionnaireResult
from psyloom.readers import read_survey

_FACTOR_CORRELATIONS = np.array(
    [[1.0, 0.45, -0.2, -0.25], [0.45, 1.0, -0.3, -0.25], [-0.2, -0.3, 1.0, 0.3], [-0.25, -0.25, 0.3, 1.0]]
)
# This item is about worry at night, so it also reflects sleep and bridges the two factors.
_BRIDGE, _BRIDGE_LOADING = "W6", 0.36
_THRESHOLDS = np.array([-1.2, -0.4, 0.4, 1.2])
_MISSING_SHARE = 0.005


def simulate(people: int = 800, *, seed: int = DEFAULT_SEED) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Answers from 1 to 5 to 24 items with four planted factors, and their item table."""
    check_at_least("seed", seed, 0)
    with files("psyloom.questionnaire").joinpath("data/demo_items.csv").open("rb") as stream:
        items = pd.read_csv(stream)
    loadings = np.eye(4)[pd.factorize(items["subscale"])[0]] * items[["loading"]].to_numpy()
    loadings[items["item"] == _BRIDGE, 0] = _BRIDGE_LOADING
    correlations = loadings @ _FACTOR_CORRELATIONS @ loadings.T
    np.fill_diagonal(correlations, 1.0)
    rng = np.random.default_rng(seed)
    latent = rng.multivariate_normal(rng.normal(0, 0.25, len(items)), correlations, people, method="cholesky")
    answers = np.where(
        rng.random(latent.shape) < _MISSING_SHARE, np.nan, np.digitize(latent, _THRESHOLDS) + 1
    )
    return pd.DataFrame(answers, columns=list(items["item"])), items[["item", "subscale", "text"]]


def run_demo(
    *,
    wording_only: bool = False,
    bootstrap: int = 500,
    encoder: bool = True,
    seed: int = 0,
    jobs: int = 1,
    progress: Progress = silent,
) -> QuestionnaireResult | WordingReview:
    responses, items = simulate(seed=seed)
    result: QuestionnaireResult | WordingReview
    if wording_only:
        result = review_wording(items, encoder=encoder, seed=seed, progress=progress)
    else:
        survey = replace(read_survey(responses, items), source="Simulated data")
        result = analyse(
            survey, bootstrap=bootstrap, encoder=encoder, seed=seed, jobs=jobs, progress=progress
        )
    note = "These data are simulated: the questionnaire is invented, and no real person answered it."
    return replace(result, notes=(note, *result.notes), is_demo=True)
