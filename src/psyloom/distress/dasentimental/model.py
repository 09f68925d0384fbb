"""What `distress train` saves: a model for each label, with all that scoring needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from psyloom.arrays import Vectors
from psyloom.distress.builtin.features import answers_in
from psyloom.distress.builtin.model import built_in_scorer
from psyloom.distress.builtin.risk import marked
from psyloom.distress.dasentimental.features import FEATURE_SETS, FINAL, RecallFeatures
from psyloom.distress.dasentimental.regressor import RecallRegressor
from psyloom.distress.dasentimental.text_mapping import TextMapper
from psyloom.distress.dasentimental.walks import Walk, take_walks
from psyloom.distress.responses import Response
from psyloom.distress.scorer import (
    EMPTY,
    NO_EMOTION,
    NOT_ENGLISH,
    ON_SCALE,
    RANKING_ONLY,
    SCORED,
    UNKNOWN_WORDS,
    Scale,
    Scorer,
    Scores,
    moving_words,
    tabulated,
)
from psyloom.downloads import fetch_model
from psyloom.language.associations import AssociationNetwork
from psyloom.language.english import is_foreign
from psyloom.language.pipelines import model_status
from psyloom.language.rules import get_language
from psyloom.language.vectors import load_word_vectors
from psyloom.learning import SavedModel, fingerprint, write_model
from psyloom.progress import Progress
from psyloom.readers.tables.files import FilePath

KIND = "distress train"
_FEATURE_ARRAYS = ("position_weights", "means", "spreads")
_MOST_WORDS_TRIED = 15  # of a row, for its explanation


@dataclass(frozen=True, repr=False)
class TrainedModel(Scorer):
    """What `train` learnt from recalled words. Pass it to `score` as `model`.

    Attributes
    ----------
    regressors
        A fitted regressor for each label. They share `features`.
    features
        The vocabulary, the weights of positions and the scaling of the distances.
    network
        The association network on which distances are measured.
    spellings
        Each word as it was given, and its form in the vocabulary.
    about
        The usual sizes of the training rows, and each label's held-out accuracy.

    Examples
    --------
    >>> from psyloom.distress import score, simulate, train
    >>> model = train(simulate(60), words="words", label="stress", folds=2, repeats=1).model
    >>> list(score(simulate(5, seed=1), words="words", model=model).scores)[:4]
    ['id', 'row', 'status', 'stress']
    """

    regressors: dict[str, RecallRegressor]
    features: RecallFeatures
    network: AssociationNetwork
    spellings: dict[str, str]
    about: dict[str, Any]

    def __repr__(self) -> str:
        return f"TrainedModel({', '.join(self.regressors)}; {len(self.features.vocabulary):,} words)"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_mapper"}

    @property
    def scales(self) -> list[Scale]:
        targets = ((label, map(float, regressor.target_)) for label, regressor in self.regressors.items())
        return [Scale(label, f"units of {label}", mean, low, high) for label, (mean, _, low, high) in targets]

    @property
    def checksum(self) -> str:
        regressors = self.regressors.values()
        return fingerprint(*(values for each in regressors for values in each.parameters_.values()))

    def fetch_models(self, has_texts: bool, progress: Progress) -> None:
        if has_texts:
            built_in_scorer().fetch_models(has_texts, progress)  # it tells which texts are emotional
            for name in (get_language("en").pipeline, self.about["vectors"]):
                if model_status(name) != "installed":
                    fetch_model(name, progress=progress)

    @cached_property
    def _mapper(self) -> TextMapper:
        return TextMapper(self.spellings, load_word_vectors(self.about["vectors"]))

    def score_and_explain(self, rows: Sequence[Response]) -> Scores:
        texts = list(dict.fromkeys(text for row in rows for text in row.texts if not is_foreign(text)))
        mapped = dict(zip(texts, self._mapper.map_texts(texts), strict=True)) if texts else {}
        looked = built_in_scorer().look_over(texts)
        recalls = [[*row.lists, *(mapped[text][0] for text in row.texts if text in mapped)] for row in rows]
        walks = take_walks(recalls, self.network)

        results = []
        for row, walk in zip(rows, walks, strict=True):
            english = [text for text in row.texts if text in mapped]
            n_words = sum(map(len, row.lists)) + sum(mapped[text][1] for text in english)
            n_known = sum(form in self.features.column_of for form in walk.forms)
            if not row.lists and not any(letter.isalpha() for text in row.texts for letter in text):
                status = EMPTY
            elif not n_known and not english and is_foreign(" ".join([*walk.entries, *row.texts])):
                status = NOT_ENGLISH
            elif not row.lists and not any(looked[text][0] for text in english):
                status = NO_EMOTION
            else:
                status = SCORED if n_known else UNKNOWN_WORDS
            result = {
                "status": status,
                "use": self._use(row, n_known / n_words) if status == SCORED else None,
                "n_words": n_words,
                "recognised": n_known / n_words if n_words else None,
                "n_not_in_network": walk.nodes.count(None),
                "n_unreachable": walk.n_unreachable,
            }
            chance = max((looked[text][1] for text in english), default=0.0)
            results.append(marked(result, answers_in(row), chance))
        scored = [place for place, result in enumerate(results) if result["status"] == SCORED]
        if scored:
            predicted = self._predict([rows[place] for place in scored], [walks[place] for place in scored])
            for place, found in zip(scored, predicted, strict=True):
                results[place] |= found
        return tabulated(results, self.scales, ["n_not_in_network", "n_unreachable"])

    def _use(self, row: Response, recognised: float) -> str:
        fewest, most = self.about["sizes"]
        is_alike = not row.texts and fewest <= sum(map(len, row.lists)) <= most and recognised >= 0.5
        return ON_SCALE if is_alike else RANKING_ONLY

    def _predict(self, rows: list[Response], walks: list[Walk]) -> list[dict[str, Any]]:
        """A word's effect is how far the score would move if the word were not there."""
        known = (Counter(form for form in walk.forms if form in self.features.column_of) for walk in walks)
        tried = [[form for form, _ in counts.most_common(_MOST_WORDS_TRIED)] for counts in known]
        without = [walk.without(form, self.network) for at, walk in enumerate(walks) for form in tried[at]]
        cases = walks + [walk for walk in without if walk.forms]
        inputs = self.features.inputs(cases, FEATURE_SETS[FINAL])
        results: list[dict[str, Any]] = [{} for _ in walks]
        for label, regressor in self.regressors.items():
            predicted: Vectors = regressor.predict_inputs(inputs)
            mean, _, lowest, highest = regressor.target_
            shortened = iter(predicted[len(walks) :])
            others = iter([next(shortened) if walk.forms else mean for walk in without])
            margin = self.about["labels"][label]["margin"]
            for row, walk, result, value, forms in zip(rows, walks, results, predicted, tried, strict=False):
                result[label] = value
                result[f"{label}_low"] = max(value - margin, lowest)
                result[f"{label}_high"] = min(value + margin, highest)
                effects = {form: value - next(others) for form in forms}
                for entry, form in zip(walk.entries, walk.forms, strict=True):
                    if row.is_private(entry):  # a hidden "sad" must not come back as "sadness"
                        effects.pop(form, None)
                result[f"{label}_words"] = moving_words(effects, row)
        return results

    def save(self, folder: FilePath) -> Path:
        """Write model.json and arrays.npz into `folder`, and return it."""
        about = self.about | {
            "methods": {label: regressor.method for label, regressor in self.regressors.items()},
            "vocabulary": self.features.vocabulary,
            "spellings": self.spellings,
            "length": self.features.length,
            "network": self.network.name,
        }
        arrays = {name: getattr(self.features, name) for name in _FEATURE_ARRAYS}
        arrays |= {"network_words": np.array(self.network.words), "network_links": self.network.links}
        for number, regressor in enumerate(self.regressors.values()):
            own = regressor.parameters_ | {"target": regressor.target_}
            arrays |= {f"{number}.{name}": values for name, values in own.items()}
        return write_model(folder, KIND, about, arrays)


def restore(saved: SavedModel) -> TrainedModel:
    about, arrays = dict(saved.about), saved.arrays
    words, links = arrays["network_words"].tolist(), arrays["network_links"]
    network = AssociationNetwork(about.pop("network"), words, links)
    learnt = {name: arrays[name] for name in _FEATURE_ARRAYS}
    features = RecallFeatures(about.pop("vocabulary"), length=about.pop("length"), **learnt)
    regressors = {}
    for number, (label, method) in enumerate(about.pop("methods").items()):
        own = {name.partition(".")[2]: arrays[name] for name in arrays if name.startswith(f"{number}.")}
        regressor = regressors[label] = RecallRegressor(method, network=network)
        regressor.features_, regressor.target_, regressor.parameters_ = features, own.pop("target"), own
    return TrainedModel(regressors, features, network, about.pop("spellings"), about)
