"""The classifier as a scikit-learn estimator, and as files of data."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from psyloom.corpus.classification.features import FeatureMap
from psyloom.corpus.classification.forest import Forest
from psyloom.corpus.classification.methods import METHODS, Method, method_name
from psyloom.corpus.classification.readings import Numbers, Readings, read_texts
from psyloom.corpus.cleaning import clean
from psyloom.corpus.posts import encode_posts
from psyloom.errors import DataError
from psyloom.learning import LinearProbabilities, SavedModel, fingerprint, read_model, write_model
from psyloom.parallel import DEFAULT_SEED
from psyloom.privacy import DEFAULT_PRIVACY, FEWEST_PEOPLE, Privacy, stand_ins, tally_uses, token_of
from psyloom.readers.files import FilePath

TREES = 100
UNEVEN = 1.5  # the ratio of the largest class to the smallest past which a linear model weights them

_KIND = "corpus classify"
_INVERSE_PENALTY = {"tfidf-linear": 4.0, "combined": 1.5}


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Takes texts as people wrote them, and cleans them itself. `method` is a key of `METHODS`.

    `about_` holds what is known of its training, and is saved with it.
    """

    def __init__(self, method: str = "combined", *, seed: int = DEFAULT_SEED, jobs: int = 1) -> None:
        self.method = method
        self.seed = seed
        self.jobs = jobs

    @property
    def recipe(self) -> Method:
        return METHODS[method_name(self.method)]

    @property
    def privacy(self) -> Privacy:
        """New texts are cleaned as the training texts were."""
        return Privacy.of(self.about_.get("keep_words", ()))

    def fit(self, X: Iterable[str] | Readings, y: ArrayLike) -> Self:
        classes, codes = np.unique(np.asarray(y), return_inverse=True)
        if len(classes) < 2:
            raise DataError(f"A classifier needs at least two classes, and the labels have {len(classes)}.")
        readings = self._read(X, None)
        self.classes_ = classes
        self.features_ = FeatureMap.fit(self.recipe, readings)
        features, sizes = self.features_.transform(readings), np.bincount(codes)
        is_weighted = self.recipe.learner == "linear" and bool(sizes.max() > UNEVEN * sizes.min())
        self.model_: Forest | LinearProbabilities
        if self.recipe.learner == "forest":
            state = int(np.random.SeedSequence(self.seed).generate_state(1)[0])
            forest = RandomForestClassifier(TREES, random_state=state, n_jobs=self.jobs)
            self.model_ = Forest.of(
                forest.fit(features.toarray() if self.recipe.vectors else features, codes)
            )
        else:
            linear = LogisticRegression(
                C=_INVERSE_PENALTY[method_name(self.method)],
                class_weight="balanced" if is_weighted else None,
                max_iter=2_000,
            )
            with threadpool_limits(limits=1):  # sums are then rounded alike on any number of cores
                self.model_ = LinearProbabilities.of(linear.fit(features, codes))
        self.about_: dict[str, Any] = {"class_sizes": sizes.tolist(), "weighted": is_weighted}
        return self

    def predict_proba(self, X: Iterable[str] | Readings) -> Numbers:
        check_is_fitted(self)
        return self.model_.predict_proba(self.features_.transform(self._read(X, self.features_.terms)))

    def predict(self, X: Iterable[str] | Readings) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def save(self, folder: FilePath) -> None:
        """Write model.json and arrays.npz."""
        check_is_fitted(self)
        about = {
            "method": method_name(self.method),
            "seed": self.seed,
            "classes": self.classes_.tolist(),
            "training": self.about_,
        }
        write_model(folder, _KIND, about, self._arrays())

    def with_hidden_classes(self, privacy: Privacy) -> Self:
        """A copy that is fit for a report. `fit` takes any labels, and so did the first saved models."""
        names = self.classes_.astype(str).tolist()
        hidden = stand_ins(
            dict.fromkeys(names, FEWEST_PEOPLE), self.about_.get("label", ""), privacy, "class"
        )
        if not hidden or self.about_.get("hidden_classes"):
            return self
        model = copy(self)
        model.classes_ = np.array([hidden.get(name, name) for name in names])
        model.about_ = self.about_ | {"hidden_classes": {token_of(name): hidden[name] for name in hidden}}
        if (positive := self.about_.get("positive")) in hidden:
            model.about_["positive"] = hidden[positive]
        return model

    def checksum(self) -> str:
        """Tells one fitted model from another."""
        check_is_fitted(self)
        return fingerprint(self.classes_.astype(str), *self._arrays().values())

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """`path` is the model's folder, or the output folder of `corpus classify`."""

        def build(saved: SavedModel) -> Any:
            about, arrays = saved.about, saved.arrays
            model = cls(about["method"], seed=about["seed"])
            terms = pd.Index(arrays["terms"].tobytes().decode().splitlines(), dtype=object)
            model.classes_, model.about_ = np.array(about["classes"]), about["training"]
            model.features_ = _from_arrays(FeatureMap, arrays | {"terms": terms})
            model.model_ = _from_arrays(
                Forest if model.recipe.learner == "forest" else LinearProbabilities, arrays
            )
            if isinstance(model.model_, Forest):
                model.model_.check(model.features_.width)
            return model

        return read_model(path, _KIND, build)

    def _arrays(self) -> dict[str, Any]:
        # As one run of bytes, since an array of strings pads each to the longest.
        terms = np.frombuffer("\n".join(self.features_.terms).encode(), dtype=np.uint8)
        return self.features_._asdict() | self.model_._asdict() | {"terms": terms}

    def _read(self, texts: Iterable[str] | Readings, terms: pd.Index | None) -> Readings:
        if isinstance(texts, Readings):
            return texts
        if isinstance(texts, str | pd.DataFrame):
            raise DataError("The classifier takes a list or a column of texts, such as frame['text'].")
        privacy = self.privacy if terms is not None else DEFAULT_PRIVACY
        cleaned = [clean(text if isinstance(text, str) else "", privacy) for text in texts]
        if not cleaned:
            raise DataError("The classifier was given no texts.")
        encode = partial(encode_posts, jobs=self.jobs)
        readings = read_texts([one.text for one in cleaned], [self.recipe], terms, encode)
        if terms is not None:
            return readings
        tally = tally_uses((one.uses for one in cleaned), (one.text for one in cleaned))
        return readings.without_withheld(privacy.judge(tally))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _from_arrays(kind: Any, arrays: Mapping[str, Any]) -> Any:
    return kind(*(arrays[name] for name in kind._fields))
