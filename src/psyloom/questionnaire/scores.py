"""Each person's score on each factor."""

from collections.abc import Collection

import pandas as pd

from psyloom.readers import Survey

LEAST_ANSWERED = 0.8


def scale_scores(survey: Survey, factors: pd.Series, reverse: Collection[str] = ()) -> pd.DataFrame:
    """The mean of the answered items, with those in `reverse` flipped. Empty below 80% answered."""
    scores = {"id": survey.ids.array}
    assigned = factors.dropna()
    for factor, members in assigned.groupby(assigned):
        answers = survey.responses[members.index].copy()
        for item in members.index.intersection(list(reverse)):
            answers[item] = survey.items.at[item, "lowest"] + survey.items.at[item, "highest"] - answers[item]
        enough = answers.count(axis=1) >= LEAST_ANSWERED * len(members) - 1e-9
        scores[f"factor_{factor}"] = answers.mean(axis=1).where(enough).array
    return pd.DataFrame(scores)
