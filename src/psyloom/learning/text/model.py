"""A fitted model of one or more outcomes, as data."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psyloom.arrays import Vectors
from psyloom.doors import option
from psyloom.downloads import EncoderId
from psyloom.errors import DataError, SettingError
from psyloom.language.cleaning import USED, Cleaned, clean, privacy_for
from psyloom.language.dictionaries import Dictionary
from psyloom.language.encoders import Encoder, load_same_encoder
from psyloom.learning.model_files import SavedModel, fingerprint, read_model, write_model
from psyloom.learning.text.calibration import Link, Margins
from psyloom.learning.text.features import FeatureMap, Reading
from psyloom.learning.text.sample import status_of
from psyloom.privacy import Privacy
from psyloom.progress import Progress, silent
from psyloom.prose import counted, listed
from psyloom.readers.tables.files import FilePath

RELATE = "corpus relate"

Blocks = Mapping[tuple[int, str], Any]  # by the place of the column of texts, and the family


class Predictor(NamedTuple):
    """The linear model of one outcome."""

    coefficients: Blocks
    offset: float
    link: Link
    margins: Margins | None  # a probability has none

    def raw(self, blocks: Blocks) -> Vectors:
        return sum(
            (blocks[key] @ self.coefficients[key] for key in sorted(self.coefficients)), np.array(self.offset)
        )


@dataclass(frozen=True, repr=False, eq=False)
class TextModel:
    """What `relate` learnt. It predicts from the texts alone, and needs no covariates.

    Attributes
    ----------
    columns
        The names of the columns of texts that it was trained on.
    language
        The code of their language.
    encoder
        The name and revision of its sentence encoder, if it has one. It works with no other.
    about
        What is known of its training, with each outcome's held-out accuracy.

    Examples
    --------
    >>> from psyloom.corpus import relate, simulate_posts
    >>> model = relate(simulate_posts(120), outcome="label", no_id=True, encoder=False).model
    >>> bool(model.predict(["I dread the overdue rent."]).at[0, "predicted"] > 0.5)
    True
    """

    columns: tuple[str, ...]
    language: str
    encoder: EncoderId | None
    about: dict[str, Any]
    maps: Sequence[FeatureMap]
    dictionary: Dictionary | None
    predictors: Mapping[str, Predictor]
    kind: str = RELATE
    encoder_model: str | None = field(default=None)  # where its encoder is, if that is a folder

    def __repr__(self) -> str:
        return f"TextModel({', '.join(self.predictors)} from {', '.join(self.columns)})"

    @property
    def privacy(self) -> Privacy:
        """New texts are cleaned as the training texts were."""
        return privacy_for(Privacy.of(self.about["keep_words"]), self.language)

    def own_encoder(self, progress: Progress = silent) -> Encoder | None:
        if self.encoder is None:
            return None
        return load_same_encoder(self.encoder, encoder_model=self.encoder_model, progress=progress)

    def with_encoder(self, encoder_model: str | None, progress: Progress = silent) -> "TextModel":
        """A copy that looks for its encoder under this name or in this folder, and has found it."""
        if encoder_model is not None and self.encoder is None:
            raise SettingError(f"This model uses no sentence encoder. Leave out {option('encoder_model')}.")
        model = self if encoder_model is None else replace(self, encoder_model=encoder_model)
        model.own_encoder(progress)
        return model

    def columns_for(self, typed: Sequence[str]) -> list[str]:
        """Which of a file's columns stand for its own, in their order. The user named the `typed` ones."""
        if len(self.columns) == 1 and len(typed) == 1:
            return list(typed)
        names = [
            name.strip()
            for entry in typed
            for name in ([entry] if entry in self.columns else entry.split(","))
        ]
        if not names or sorted(map(str.casefold, names)) == sorted(map(str.casefold, self.columns)):
            return list(self.columns)
        if len(names) != len(self.columns):
            raise SettingError(
                f"The model was trained on the {_columns(self.columns)}. With {option('text')}, name "
                f"{counted(len(self.columns), 'column')} in that order, or leave it out if yours have those "
                "names."
            )
        own = {name.casefold(): place for place, name in enumerate(self.columns)}
        if moved := [name for place, name in enumerate(names) if own.get(name.casefold(), place) != place]:
            raise SettingError(
                f"{option('text')} has {moved[0]} in another place than {listed(self.columns)} have."
            )
        return names

    def is_familiar(self, predicted: pd.DataFrame) -> pd.Series:
        """Whether each row of `predict` is like the training texts in its length and its words."""
        fewest, most = self.about["n_words"]
        is_usual = predicted["n_words"].between(fewest / 2, 2 * most).fillna(False).astype(bool)
        return is_usual & (predicted["known_words"] >= self.about["known_words"] / 2)

    def names_of(self, outcome: str) -> list[str]:
        """The columns of `predict` for an outcome: the prediction, and the ends of any interval."""
        parts = ["predicted", *["low", "high"] * (self.predictors[outcome].margins is not None)]
        return parts if len(self.predictors) == 1 else [f"{part}_{outcome}" for part in parts]

    def predict(self, texts: Iterable[str] | pd.DataFrame) -> pd.DataFrame:
        """Give each row its status, the prediction, its 90% interval, and its share of known words.

        For an outcome with two values, the prediction is the probability of the second.

        Parameters
        ----------
        texts
            Texts as people wrote them, or a data frame with the model's `columns`.
        """
        if isinstance(texts, pd.DataFrame):
            if not set(self.columns) <= set(texts):
                raise DataError(
                    f"The model needs the {_columns(self.columns)}, and was given {listed(texts)}."
                )
            table = texts[list(self.columns)]
        elif len(self.columns) > 1 or isinstance(texts, str):
            raise DataError(
                f"The model takes a data frame with the {_columns(self.columns)}, or a list for one."
            )
        else:
            table = pd.Series(texts if isinstance(texts, pd.Series) else list(texts), dtype=object).to_frame()
        return self.predict_cleaned(self.cleaned(table.to_numpy(object))).set_axis(table.index)

    def cleaned(self, rows: Iterable[Iterable[Any]]) -> list[list[Cleaned]]:
        privacy = self.privacy
        return [
            [clean(text if isinstance(text, str) else "", privacy, self.language) for text in row]
            for row in rows
        ]

    def predict_cleaned(self, rows: Sequence[Sequence[Cleaned]]) -> pd.DataFrame:
        """A row's results do not depend on the other rows."""
        table = pd.DataFrame({"status": pd.Series(map(status_of, rows), dtype="str")})
        used = np.flatnonzero(table["status"] == USED).tolist()
        names = [name for outcome in self.predictors for name in self.names_of(outcome)]
        numbers = np.full((len(rows), len(names) + 2), np.nan)
        if used:
            readings = self.read([[one.text for one in rows[row]] for row in used])
            blocks, gaps, columns = blocks_of(self.maps, readings), gaps_of(readings), []
            for predictor in self.predictors.values():
                columns.append(predicted := predictor.link(predictor.raw(blocks) + np.zeros(len(used))))
                columns += [*predictor.margins(predicted, gaps, predictor.link)] if predictor.margins else []
            numbers[used] = np.column_stack([*columns, *familiarity(self.maps, readings)])
        table[[*names, "n_words", "known_words"]] = numbers.round(6)  # further digits differ between batches
        return table.astype({"n_words": "Int64"})

    def read(self, rows: Sequence[Sequence[str]]) -> list[Reading]:
        encoder = self.own_encoder()
        return [
            Reading.of(texts, self.language, self.dictionary, encoder) for texts in zip(*rows, strict=True)
        ]

    def save(self, folder: FilePath) -> Path:
        """Write model.json and arrays.npz into `folder`, and return it."""
        return write_model(folder, self.kind, self._description(), self._arrays(), self.encoder)

    @classmethod
    def load(cls, path: FilePath, *, encoder_model: str | None = None) -> "TextModel":
        """Open the model's folder, or the output folder of `corpus relate`.

        A model whose encoder was a folder needs that folder as `encoder_model`. Others find their own.
        """
        return replace(read_model(path, RELATE, cls.restore), encoder_model=encoder_model)

    @property
    def checksum(self) -> str:
        """Tells one fitted model from another."""
        described = json.dumps(self._description(), default=lambda value: value.tolist()).encode()
        return fingerprint(described, *self._arrays().values())

    def _description(self) -> dict[str, Any]:
        return {
            "columns": self.columns,
            "language": self.language,
            "made_by": self.kind,
            "training": self.about,
            "links": [[name, one.offset, *one.link] for name, one in self.predictors.items()],
        }

    def _arrays(self) -> dict[str, Any]:
        lists = json.dumps(self.dictionary and self.dictionary.as_data())
        arrays = {"dictionary": np.frombuffer(lists.encode(), dtype=np.uint8)}
        for place, features in enumerate(self.maps):
            arrays |= {f"text{place}.{name}": values for name, values in features.arrays().items()}
        for number, predictor in enumerate(self.predictors.values()):
            own = {f"{place}.{family}": values for (place, family), values in predictor.coefficients.items()}
            arrays |= {f"weights{number}.{name}": values for name, values in own.items()}
            margins = predictor.margins._asdict() if predictor.margins else {}
            arrays |= {f"margins{number}.{name}": values for name, values in margins.items()}
        return dict(sorted(arrays.items()))

    @classmethod
    def restore(cls, saved: SavedModel) -> "TextModel":
        def under(prefix: str) -> dict[str, Any]:
            pairs = ((*name.partition("."), values) for name, values in saved.arrays.items())
            return {name: values for first, _, name, values in pairs if first == prefix}

        about, predictors = saved.about, {}
        for number, (name, offset, *link) in enumerate(about["links"]):
            weights = ((*key.split("."), values) for key, values in under(f"weights{number}").items())
            coefficients = {(int(place), family): values for place, family, values in weights}
            margins = under(f"margins{number}")
            predictors[name] = Predictor(
                coefficients, offset, Link(*link), Margins(**margins) if margins else None
            )
        lists = json.loads(saved.arrays["dictionary"].tobytes())
        return cls(
            tuple(about["columns"]),
            about["language"],
            saved.encoder,
            about["training"],
            [FeatureMap.from_arrays(under(f"text{place}")) for place in range(len(about["columns"]))],
            lists and Dictionary.from_data(lists),
            predictors,
            about["made_by"],
        )


def blocks_of(maps: Sequence[FeatureMap], readings: Sequence[Reading]) -> Blocks:
    pairs = enumerate(zip(maps, readings, strict=True))
    return {
        (place, name): block for place, (own, read) in pairs for name, block in own.transform(read).items()
    }


def gaps_of(readings: Sequence[Reading]) -> Vectors:
    return 1 - np.mean([reading.is_given for reading in readings], axis=0)


def familiarity(maps: Sequence[FeatureMap], readings: Sequence[Reading]) -> tuple[Vectors, Vectors]:
    """Each row's number of words, and the share of them that the model knows."""
    pairs = zip(maps, readings, strict=True)
    known = np.sum([read.words.of(own.terms["words"]).sum(axis=1) for own, read in pairs], axis=0)
    lengths = np.sum([reading.lengths for reading in readings], axis=0)
    return lengths, known / np.maximum(lengths, 1)


def _columns(names: Sequence[str]) -> str:
    return f"{counted(len(names), 'column').partition(' ')[2]} {listed(names)}"
