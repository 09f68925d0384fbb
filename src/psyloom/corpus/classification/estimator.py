"""The classifier as a scikit-learn estimator, and as files of data."""

from collections.abc import Iterable, Mapping
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from psyloom.corpus.classification.algorithms import METHODS, Method, method_name
from psyloom.corpus.classification.features import FeatureMap, Features, Numbers, extract_features
from psyloom.corpus.posts.reading import encode_posts
from psyloom.doors import option
from psyloom.errors import DataError, SettingError
from psyloom.language.cleaning import clean
from psyloom.language.encoders import Encoder, load_encoder_for_posts, load_same_encoder
from psyloom.language.encoders.registry import QUANTISED_ENCODER
from psyloom.learning import (
    Forest,
    LinearProbabilities,
    SavedModel,
    checked_targets,
    fingerprint,
    read_model,
    write_model,
)
from psyloom.parallel import DEFAULT_SEED
from psyloom.privacy import DEFAULT_PRIVACY, FEWEST_PEOPLE, Privacy, stand_ins, tally_uses, token_of
from psyloom.progress import Progress, silent
from psyloom.readers.tables.files import FilePath

TREES = 100
UNEVEN = 1.5  # the ratio of the largest class to the smallest past which a linear model weights them

CLASSIFY = "corpus classify"
_INVERSE_PENALTY = {"tfidf-linear": 4.0, "combined": 1.5}


class TextClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier that takes texts as people wrote them, and cleans them itself.

    Parameters
    ----------
    method
        "bag-of-words", "tfidf", "bigrams", "tfidf-linear", "embeddings" or "combined".
    encoder_model
        The sentence encoder of the last two methods, by its name on the hub or its folder.
    seed
        It fixes the forests.
    jobs
        The number of cores. It never changes a prediction.

    Attributes
    ----------
    classes_
        The labels, in the order of the columns of `predict_proba`.
    encoder_
        The name and revision of the encoder that it was fitted with, if any. It works with no other.
    about_
        What is known of its training.

    Examples
    --------
    >>> from psyloom.corpus import TextClassifier, simulate_posts
    >>> posts = simulate_posts(80)
    >>> model = TextClassifier("tfidf-linear").fit(posts["text"], posts["label"])
    >>> model.predict(["I dread the overdue rent."]).tolist()
    ['stress']
    """

    def __init__(
        self,
        method: str = "combined",
        *,
        encoder_model: str | None = None,
        seed: int = DEFAULT_SEED,
        jobs: int = 1,
    ) -> None:
        self.method = method
        self.encoder_model = encoder_model
        self.seed = seed
        self.jobs = jobs

    @property
    def recipe(self) -> Method:
        return METHODS[method_name(self.method)]

    @property
    def privacy(self) -> Privacy:
        """New texts are cleaned as the training texts were."""
        return Privacy.of(self.about_.get("keep_words", ()))

    def fit(self, X: Iterable[str] | Features, y: ArrayLike) -> Self:
        """Learn the labels `y` from a list or a column of texts."""
        texts = X if isinstance(X, Features) else _listed(X)
        labels = checked_targets(y, len(texts))
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise DataError("A classifier needs at least two classes, and the labels have 1 class.")
        features = texts if isinstance(texts, Features) else self._training_features(texts)
        self.classes_ = classes
        self.encoder_ = features.encoder if self.recipe.vectors else None
        self.features_ = FeatureMap.fit(self.recipe, features)
        matrix, sizes = self.features_.transform(features), np.bincount(codes)
        is_weighted = self.recipe.learner == "linear" and bool(sizes.max() > UNEVEN * sizes.min())
        self.model_: Forest | LinearProbabilities
        if self.recipe.learner == "forest":
            state = int(np.random.SeedSequence(self.seed).generate_state(1)[0])
            forest = RandomForestClassifier(TREES, random_state=state, n_jobs=self.jobs)
            self.model_ = Forest.of(forest.fit(matrix.toarray() if self.recipe.vectors else matrix, codes))
        else:
            linear = LogisticRegression(
                C=_INVERSE_PENALTY[method_name(self.method)],
                class_weight="balanced" if is_weighted else None,
                max_iter=2_000,
            )
            with threadpool_limits(limits=1):  # sums are then rounded alike on any number of cores
                self.model_ = LinearProbabilities.of(linear.fit(matrix, codes))
        self.about_: dict[str, Any] = {"class_sizes": sizes.tolist(), "weighted": is_weighted}
        return self

    def predict_proba(self, X: Iterable[str] | Features) -> Numbers:
        """For each text, the probability of each of `classes_`."""
        check_is_fitted(self)
        if not isinstance(X, Features):
            privacy = self.privacy
            cleaned = [clean(text, privacy).text for text in _listed(X)]
            X = self._extract(cleaned, self.features_.terms, self.own_encoder())
        return self.model_.predict_proba(self.features_.transform(X))

    def predict(self, X: Iterable[str] | Features) -> NDArray[Any]:
        """The likeliest class of each text."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def save(self, folder: FilePath) -> Path:
        """Write model.json and arrays.npz into `folder`, and return it."""
        check_is_fitted(self)
        method, classes = method_name(self.method), self.classes_.tolist()
        about = {"method": method, "seed": self.seed, "classes": classes, "training": self.about_}
        return write_model(folder, CLASSIFY, about, self._arrays(), self.encoder_)

    def own_encoder(self, progress: Progress = silent) -> Encoder | None:
        """Load the encoder that it was fitted with. An `encoder_model` that is another one is refused."""
        if self.encoder_ is None:
            return None
        return load_same_encoder(self.encoder_, encoder_model=self.encoder_model, progress=progress)

    def with_encoder(self, encoder_model: str | None, progress: Progress = silent) -> Self:
        """A copy that looks for its encoder under this name or in this folder, and has found it."""
        check_is_fitted(self)
        if encoder_model is not None and self.encoder_ is None:
            raise SettingError(
                f"This {self.method} model uses no sentence encoder. Leave out {option('encoder_model')}."
            )
        model = self if encoder_model is None else copy(self).set_params(encoder_model=encoder_model)
        model.own_encoder(progress)
        return model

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
    def load(cls, path: FilePath, *, encoder_model: str | None = None) -> Self:
        """Open the model's folder, or the output folder of `corpus classify`.

        A model whose encoder was a folder needs that folder as `encoder_model`. Others find their own.
        """
        loaded = read_model(path, CLASSIFY, cls.restore)
        return loaded if encoder_model is None else loaded.with_encoder(encoder_model)

    @classmethod
    def restore(cls, saved: SavedModel) -> Self:
        about, arrays = saved.about, saved.arrays
        model = cls(about["method"], seed=about["seed"])
        model.encoder_ = saved.needed_encoder if model.recipe.vectors else None
        if model.encoder_ and model.encoder_.name != QUANTISED_ENCODER:  # a clone is fitted with the same
            model.encoder_model = model.encoder_.name
        terms = pd.Index(arrays["terms"].tobytes().decode().splitlines(), dtype=object)
        model.classes_, model.about_ = np.array(about["classes"]), about["training"]
        model.features_ = _from_arrays(FeatureMap, arrays | {"terms": terms})
        learner = Forest if model.recipe.learner == "forest" else LinearProbabilities
        model.model_ = _from_arrays(learner, arrays)
        if isinstance(model.model_, Forest):
            model.model_.check(model.features_.width)
        return model

    def _arrays(self) -> dict[str, Any]:
        # As one run of bytes, since an array of strings pads each to the longest.
        terms = np.frombuffer("\n".join(self.features_.terms).encode(), dtype=np.uint8)
        return self.features_._asdict() | self.model_._asdict() | {"terms": terms}

    def _extract(self, cleaned: list[str], terms: pd.Index | None, encoder: Encoder | None) -> Features:
        return extract_features(cleaned, [self.recipe], terms, encoder, partial(encode_posts, jobs=self.jobs))

    def _training_features(self, texts: list[str]) -> Features:
        encoder = load_encoder_for_posts(encoder_model=self.encoder_model) if self.recipe.vectors else None
        cleaned = [clean(text, DEFAULT_PRIVACY) for text in texts]
        tally = tally_uses((one.uses for one in cleaned), (one.text for one in cleaned))
        features = self._extract([one.text for one in cleaned], None, encoder)
        return features.without_withheld(DEFAULT_PRIVACY.judge(tally))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _listed(texts: Iterable[str]) -> list[str]:
    """A missing text is an empty one."""
    is_column = not isinstance(texts, str) and getattr(texts, "ndim", 1) == 1
    cells = list(texts) if is_column else []
    if not is_column or not all(map(pd.api.types.is_scalar, cells)):
        raise DataError("The classifier takes a list or a column of texts, such as frame['text'].")
    if not cells:
        raise DataError("The classifier was given no texts.")
    return [cell if isinstance(cell, str) else "" for cell in cells]


def _from_arrays(kind: Any, arrays: Mapping[str, Any]) -> Any:
    return kind(*(arrays[name] for name in kind._fields))
