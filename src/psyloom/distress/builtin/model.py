"""The scorer that needs no labels. scripts/build_scorer.py fits it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from psyloom.arrays import Vectors
from psyloom.distress.builtin.calibration import Calibration
from psyloom.distress.builtin.features import (
    FOR_SCALES,
    LIST,
    TEXT,
    UNTOLD,
    Answer,
    Piece,
    answers_in,
    brevity,
    features_of,
    inputs_of,
    leaning,
    read_pieces,
    states_of,
    word_shares,
)
from psyloom.distress.builtin.reader import Reader, Reading, in_portions
from psyloom.distress.builtin.ridge import ScaleModel
from psyloom.distress.builtin.risk import is_likely, marked, risk_chances
from psyloom.distress.responses import Response
from psyloom.distress.scorer import (
    EMPTY,
    NO_EMOTION,
    NOT_ENGLISH,
    ON_SCALE,
    RANKING_ONLY,
    SCORED,
    UNCLEAR,
    Scale,
    Scorer,
    Scores,
    moving_words,
    tabulated,
)
from psyloom.distress.sentences import is_first_person, is_known, names_a_feeling
from psyloom.downloads import EncoderId
from psyloom.language.encoders import load_same_encoder
from psyloom.language.english import is_foreign
from psyloom.language.folding import is_feeling
from psyloom.learning import LinearProbabilities, SavedModel, fingerprint, read_model, write_model
from psyloom.progress import Progress

FOLDER = Path(__file__).parents[1] / "data/scorer"
QUESTIONNAIRES = {"depression": ("PHQ-9", 27), "anxiety": ("GAD-7", 21)}
NAMES = (*QUESTIONNAIRES, "stress")
ANSWER, POST, OTHER = range(3)  # what a text is like: Kjell's answers, Dreaddit's posts, or neither

_KIND = "distress built-in"
_SURELY_EMOTIONAL = 0.9
_WORDS_AT_ONCE = 40_000
# Of the reader's leaning. A longer text may be mixed, and then its middling score is right.
_CLEAR, _SURE = 0.6, 0.85
_UNTOLD = 0.7  # the chance that a text is about other people, the past or a topic alone
_OPPOSED = 0.6  # in SDs of the score, against a sure leaning
_ESSAY = 0.1  # the brevity of about 45 words
_N_LINEAR = 5  # the last of the directions
_SCALE_ARRAYS = ("weights_", "centres_", "means_", "slopes_", "spreads_")
_CLASSIFIERS = ("stress", "emotion", "genre")
_READERS = ("writer", "risk")


class _Part(NamedTuple):
    """One of a row's answers, as it was read."""

    answer: Answer
    pieces: list[Piece]
    state: Reading | None
    features: Vectors
    risk: float  # the chance of risk language


def _for_totals(parts: Sequence[_Part]) -> Vectors:
    kinds = np.array([part.answer.kind for part in parts])
    return np.where((kinds == [[LIST], [TEXT]])[..., None], [part.features for part in parts], np.nan)[None]


@dataclass(frozen=True, repr=False)
class BuiltInScorer(Scorer):
    totals: ScaleModel
    stress: LinearProbabilities
    emotion: LinearProbabilities
    genre: LinearProbabilities
    writer: Reader  # how a text's writer is now
    risk: Reader
    stress_centre: Vectors
    about: dict[str, Any]  # the training data's ranges, and the accuracy that the model card shows
    encoder: EncoderId
    has_training_prompts: bool = False  # as the user states. No text shows what its writer was asked
    calibrations: Mapping[str, Calibration] = field(default_factory=dict)

    @cached_property
    def _columns(self) -> list[Scale]:
        """The standard scores, those in points, and stress."""
        standard, points = [], []
        for at, (name, (title, highest)) in enumerate(QUESTIONNAIRES.items()):
            mean, sd = float(self.totals.means_[at]), self.about["score_sd"][at]
            unit = "SDs of the training sample"
            standard.append(Scale(f"{name}_z", unit, 0, -mean / sd, (highest - mean) / sd, is_standard=True))
            if self.has_training_prompts or name in self._lines:
                points.append(Scale(name, f"{title} points", mean, 0, highest))
        unit, rate = "probability of Dreaddit's stress label", self.about["stress_rate"]
        return [*standard, *points, Scale("stress", unit, rate, 0, 1, is_probability=True)]

    @cached_property
    def _lines(self) -> dict[str, Calibration]:
        return {name: line for name, line in self.calibrations.items() if line.is_supported}

    @property
    def scales(self) -> list[Scale]:
        """In points where there are any."""
        return list({scale.subject: scale for scale in self._columns}.values())

    @property
    def checksum(self) -> str:
        lines = (
            [NAMES.index(name), *line[:3], line.margin, *line.span] for name, line in self._lines.items()
        )
        return fingerprint(
            self.totals.weights_,
            *self.stress,
            *self.emotion,
            self.writer.directions,
            self.risk.directions,
            self.has_training_prompts,
            *lines,
        )

    def fetch_models(self, has_texts: bool, progress: Progress) -> None:
        load_same_encoder(self.encoder, progress=progress)

    def score_and_explain(self, rows: Sequence[Response]) -> Scores:
        paired = [(row, answers_in(row)) for row in rows]
        sizes = (sum(answer.size for answer in answers) for _, answers in paired)
        results = [
            one for some in in_portions(paired, sizes, _WORDS_AT_ONCE) for one in self._score_some(some)
        ]
        return tabulated(results, self._columns)

    def _score_some(self, rows: list[tuple[Response, list[Answer]]]) -> Iterator[dict[str, Any]]:
        english = [[one for one in answers if not is_foreign(" ".join(one.pieces))] for _, answers in rows]
        every = [answer for answers in english for answer in answers]
        read = read_pieces(every, load_same_encoder(self.encoder), self._directions)
        found = zip(states_of(every, read, self.writer), self._read_risk(every, read), strict=True)
        for (row, given), kept in zip(rows, english, strict=True):
            parts = []
            for answer, (state, risk) in zip(kept, found, strict=False):
                pieces = [read[text] for text in answer.pieces]
                parts.append(_Part(answer, pieces, state, features_of(pieces, state), risk))
            result = self._score_one(row, parts) if parts else {"status": NOT_ENGLISH if given else EMPTY}
            yield marked(result, given, max((part.risk for part in parts), default=0.0))

    @cached_property
    def _directions(self) -> Vectors:
        """The two readers', and then the two totals' for lists, the two for texts, and stress's."""
        width = len(self.writer.directions)
        linear = [*self.totals.weights_[:, :width], self.stress.weights[:width, 1:]]
        return np.hstack([self.writer.directions, self.risk.directions, *linear])

    def _read_risk(self, answers: Sequence[Answer], read: dict[str, Piece]) -> list[float]:
        columns = slice(self.writer.directions.shape[1], -_N_LINEAR)
        found = iter(
            risk_chances(self.risk, [inputs_of(one, read, columns) for one in answers if one.kind == TEXT])
        )
        return [next(found) if answer.kind == TEXT else 0.0 for answer in answers]

    def look_over(self, texts: Sequence[str]) -> dict[str, tuple[bool, float]]:
        """For a trained model: whether each English text is emotional, and its chance of risk language."""
        found = dict.fromkeys(texts, (False, 0.0))
        given = [(text, answer) for text in texts if (answer := Answer.of_text(text)).pieces]
        for some in in_portions(given, (answer.size for _, answer in given), _WORDS_AT_ONCE):
            answers = [answer for _, answer in some]
            read = read_pieces(answers, load_same_encoder(self.encoder), self._directions)
            for (text, answer), risk in zip(some, self._read_risk(answers, read), strict=True):
                pieces = [read[sentence] for sentence in answer.pieces]
                found[text] = self._is_emotional(pieces, features_of(pieces)), risk
        return found

    def _is_emotional(self, pieces: Sequence[Piece], features: Vectors, kind: int = TEXT) -> bool:
        """One plain statement of feeling, or one emotion word in a list, is enough, however much else
        surrounds it.
        """
        if self.emotion.predict_proba(features[None])[0, 1] >= 0.5:
            return True
        if any(names_a_feeling(piece.words) for piece in pieces):
            return True
        rated = (word.form for piece in pieces for word in piece.words if word.valence)
        if kind == LIST and any(map(is_feeling, rated)):
            return True
        personal = [
            features_of([piece])
            for piece in pieces
            if any(word.valence for word in piece.words)
            and any(is_first_person(word.form) for word in piece.words)
        ]
        return (
            bool(personal) and self.emotion.predict_proba(np.array(personal))[:, 1].max() >= _SURELY_EMOTIONAL
        )

    def _score_one(self, row: Response, parts: list[_Part]) -> dict[str, Any]:
        forms = [word.form for part in parts for piece in part.pieces for word in piece.words if word.form]
        known = {"n_words": len(forms), "recognised": sum(map(is_known, forms)) / max(len(forms), 1)}
        # An answer that says nothing would only pull the score toward the middle.
        parts = [part for part in parts if self._has_feeling(part)]
        if not known["recognised"] or not parts:
            return {"status": NO_EMOTION if forms else EMPTY, **known}
        if not (parts := [part for part in parts if self._is_clear(part)]):
            return {"status": UNCLEAR, **known}

        kinds, features = (
            np.array([part.answer.kind for part in parts]),
            np.array([part.features for part in parts]),
        )
        # The stress model has seen only prose, so lists count only where there is no text.
        for_stress = kinds == kinds.max()
        genres = list(
            zip(
                parts,
                self.genre.predict_proba(np.array([features_of(part.pieces) for part in parts])),
                strict=True,
            )
        )
        like_answers, like_posts = (
            np.array([self._is_like(genre, part.answer, chances) for part, chances in genres])
            for genre in (ANSWER, POST)
        )
        effects = self._word_effects(parts, for_stress)
        return {
            "status": SCORED,
            **self._in_units(_for_totals(parts), effects, row, is_like_answers=all(like_answers)),
            "stress": self.stress.predict_proba(features[for_stress].mean(axis=0, keepdims=True))[0, 1],
            "stress_use": ON_SCALE if like_posts[for_stress].all() else RANKING_ONLY,
            "stress_words": moving_words(effects["stress"], row),
            **known,
        }

    def _has_feeling(self, part: _Part) -> bool:
        """Distress may show in deeds alone: "I have not left my bed for days"."""
        words = [word for piece in part.pieces for word in piece.words]
        is_shown = abs(leaning(part.state)) >= _SURE and any(is_first_person(word.form) for word in words)
        return is_shown or self._is_emotional(part.pieces, features_of(part.pieces), part.answer.kind)

    def _is_clear(self, part: _Part) -> bool:
        """Whether a text tells how its writer is now, and its score does not say the opposite."""
        if part.state is None:
            return True
        z = (self.totals.predict(_for_totals([part]))[0, 0] - self.totals.means_[0]) / self.about["score_sd"][
            0
        ]
        side, brief = leaning(part.state), brevity(part.answer.size)
        is_weak = abs(side) < min(_CLEAR, brief**2)
        is_stated = brief < 0.5 and any(names_a_feeling(piece.words) for piece in part.pieces)
        is_untold = part.state.chances[UNTOLD] >= _UNTOLD and not is_stated
        # A brief text that speaks of dying must not pass for a sign of health.
        is_opposed = z < 0 and brief > 0.5 and is_likely(part.answer, part.risk)
        # An essay may tell of some distress and still lie below a distressed sample's mean.
        is_opposed |= brief > _ESSAY and side * z < -_OPPOSED * (1 - brief)
        return not (is_weak or is_untold or is_opposed)

    def _in_units(
        self, X: Vectors, effects: dict[str, dict[str, float]], row: Response, *, is_like_answers: bool
    ) -> dict[str, Any]:
        """Depression and anxiety. A column's name always tells its unit."""
        found: dict[str, Any] = {}
        trained = np.vstack([self.totals.predict(X), *self.totals.predict_interval(X)]).T
        is_on_scale = bool(self._lines) or (self.has_training_prompts and is_like_answers)
        for at, (name, (_, highest)) in enumerate(QUESTIONNAIRES.items()):
            points, sd = trained[at], self.about["score_sd"][at]
            z = found[f"{name}_z"] = (points[0] - self.totals.means_[at]) / sd
            found[f"{name}_z_words"] = moving_words(effects[name], row, 1 / sd)
            if line := self._lines.get(name):
                points, is_on_scale = (
                    line.points(z, highest),
                    is_on_scale and line.span[0] <= z <= line.span[1],
                )
            if line or self.has_training_prompts:
                found |= zip((name, f"{name}_low", f"{name}_high"), points, strict=True)
                found[f"{name}_words"] = moving_words(effects[name], row, line.slope / sd if line else 1)
        return found | {"use": ON_SCALE if is_on_scale else RANKING_ONLY}

    def _is_like(self, genre: int, answer: Answer, probabilities: Vectors) -> bool:
        if answer.kind == LIST:
            fewest, most = self.about["list_sizes"]
            return bool(genre == ANSWER and fewest <= answer.size <= most)
        fewest, most = self.about["text_sizes"][genre]
        return bool(fewest <= answer.size <= most and probabilities.argmax() == genre)

    def _word_effects(self, parts: list[_Part], for_stress: Any) -> dict[str, dict[str, float]]:
        """Each word's share in the distance from the training mean: in points, and in log odds for stress."""
        counts = np.bincount([part.answer.kind for part in parts], minlength=2)
        slopes = self.totals.slopes_for(counts)
        effects: dict[str, Vectors] = defaultdict(lambda: np.zeros(len(NAMES)))
        for (answer, pieces, state, own, _), is_for_stress in zip(parts, for_stress, strict=True):
            kind, stress_weights = answer.kind, self.stress.weights[:, 1]
            distance = np.append(
                (own[FOR_SCALES] - self.totals.centres_[kind]) @ self.totals.weights_[kind],
                (own - self.stress_centre) @ stress_weights,
            )
            weights = np.column_stack([self.totals.weights_[kind], stress_weights[FOR_SCALES]])
            scaling = np.append(slopes[kind] / counts[kind], is_for_stress / for_stress.sum())
            directions = [place - _N_LINEAR for place in (2 * kind, 2 * kind + 1, 4)]
            for word, share in word_shares(answer, pieces, state, weights, directions, distance):
                effects[word] += scaling * share
        return {name: {word: effects[word][at] for word in effects} for at, name in enumerate(NAMES)}

    def save(self, folder: Path) -> Path:
        arrays = {name: getattr(self.totals, name) for name in _SCALE_ARRAYS}
        arrays["stress_centre"] = self.stress_centre
        for name in _CLASSIFIERS:
            arrays[f"{name}_weights"], arrays[f"{name}_intercepts"] = getattr(self, name)
        for name in _READERS:
            arrays |= {
                f"{name}.{key}": own.astype(np.float16) for key, own in getattr(self, name).parameters.items()
            }
        return write_model(folder, _KIND, self.about, arrays, self.encoder)


def _restore(saved: SavedModel) -> BuiltInScorer:
    totals = ScaleModel()
    for name in _SCALE_ARRAYS:
        setattr(totals, name, saved.arrays[name])
    stress, emotion, genre = (
        LinearProbabilities(saved.arrays[f"{name}_weights"], saved.arrays[f"{name}_intercepts"])
        for name in _CLASSIFIERS
    )
    writer, risk = (
        Reader(
            {
                key.partition(".")[2]: own.astype(float)
                for key, own in saved.arrays.items()
                if key.startswith(f"{name}.")
            }
        )
        for name in _READERS
    )
    centre = saved.arrays["stress_centre"]
    return BuiltInScorer(
        totals, stress, emotion, genre, writer, risk, centre, saved.about, saved.needed_encoder
    )


@cache
def built_in_scorer() -> BuiltInScorer:
    return read_model(FOLDER, _KIND, _restore)
