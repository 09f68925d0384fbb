"""Score texts with a model that `distress train` fitted to texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from psyloom.distress import scorer
from psyloom.distress.builtin.features import answers_in
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.distress.builtin.risk import marked
from psyloom.distress.responses import Response
from psyloom.distress.scorer import Scale, Scorer, Scores, tabulated
from psyloom.doors import command, option
from psyloom.errors import SettingError
from psyloom.language import cleaning
from psyloom.language.english import is_foreign
from psyloom.learning.text.model import TextModel
from psyloom.progress import Progress

_STATUSES = {cleaning.USED: scorer.SCORED, cleaning.NOT_ENGLISH: scorer.NOT_ENGLISH}


@dataclass(frozen=True, repr=False)
class TextScorer(Scorer):
    model: TextModel

    def __post_init__(self) -> None:
        if self.model.kind != "distress train":
            raise SettingError(
                f"This {option('model')} is from {command('corpus relate')}. Apply it with "
                f"{command('corpus predict')}."
            )

    @cached_property
    def about(self) -> dict[str, Any]:  # type: ignore[override]
        verdicts = {True: scorer.ABOVE_CHANCE, False: scorer.NOT_SHOWN}
        labels = {
            name: {
                "n": own["n_texts"],
                "r": own["r"],
                "rmse": own["rmse"],
                "verdict": verdicts[own["beats_baseline"]],
            }
            for name, own in self.model.about["outcomes"].items()
        }
        return {"labels": labels}

    @property
    def scales(self) -> list[Scale]:
        trained = self.model.about["outcomes"]
        return [
            Scale(name, f"units of {name}", trained[name]["mean"], one.link.lowest, one.link.highest)
            for name, one in self.model.predictors.items()
        ]

    @property
    def checksum(self) -> str:
        return self.model.checksum

    def fetch_models(self, has_texts: bool, progress: Progress) -> None:
        built_in_scorer().fetch_models(has_texts, progress)  # it marks risk language, with the same encoder

    def score_and_explain(self, rows: Sequence[Response]) -> Scores:
        """No single word carries such a model's score, so none is named."""
        model = self.model
        table = model.predict_cleaned(model.cleaned(row.by_column for row in rows))
        english = [text for row in rows for text in row.texts if not is_foreign(text)]
        looked, results = built_in_scorer().look_over(list(dict.fromkeys(english))), []
        for row, (_, line), is_familiar in zip(rows, table.iterrows(), model.is_familiar(table), strict=True):
            result = {
                "status": _STATUSES.get(line["status"], scorer.EMPTY),
                "recognised": line["known_words"],
            }
            if pd.notna(line["n_words"]):
                is_whole = len(row.texts) == len(model.columns)
                result |= {"use": scorer.ON_SCALE if is_familiar and is_whole else scorer.RANKING_ONLY}
                result["n_words"] = line["n_words"]
                for name in model.predictors:
                    result |= zip(
                        (name, f"{name}_low", f"{name}_high"), line[model.names_of(name)], strict=True
                    )
            chance = max((looked[text][1] for text in row.texts if text in looked), default=0.0)
            results.append(marked(result, answers_in(row), chance))
        return tabulated(results, self.scales)
