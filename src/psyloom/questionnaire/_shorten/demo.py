"""The simulated questionnaire with two paraphrases added, shortened to 16 items."""

from typing import Any

import numpy as np
import pandas as pd

from psyloom.questionnaire._shorten.analysis import shorten
from psyloom.questionnaire.simulation import SIMULATED, simulate
from psyloom.runs import Demo

_PARAPHRASES = {
    "S1": ("S7", "At night I lie in bed awake for hours."),
    "W1": ("W7", "My mind is crowded with worries about the future."),
}


def _inputs(seed: int) -> dict[str, Any]:
    responses, items = simulate(1_000, seed=seed)
    rng, subscales = np.random.default_rng(seed), items.set_index("item")["subscale"]
    for original, (name, text) in _PARAPHRASES.items():
        responses[name] = (responses[original] + rng.normal(0, 0.8, len(responses))).round().clip(1, 5)
        added = pd.DataFrame({"item": [name], "subscale": subscales[original], "text": text})
        items = pd.concat([items, added], ignore_index=True)
    return {"responses": responses, "items": items}


DEMO = Demo(shorten, _inputs, SIMULATED, {"keep": 16})
