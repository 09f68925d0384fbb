"""The paper's check: do high scorers use more negative or more aroused words, by other ratings?"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from psyloom.distress._score.options import Options
from psyloom.distress.builtin.features import answers_in
from psyloom.distress.contrasts import high_against_low
from psyloom.distress.responses import Response
from psyloom.distress.scorer import Scale
from psyloom.distress.sentences import is_topical, words_of
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.language.lexicons.wordnet import wordnet
from psyloom.learning import fingerprint
from psyloom.notes import Note
from psyloom.options.declaration import several
from psyloom.prose import listed
from psyloom.readers import read_lexicon
from psyloom.readers.cells import to_numbers
from psyloom.readers.tables.files import FilePath
from psyloom.stats import holm

DIMENSIONS = ("valence", "arousal")


@dataclass(frozen=True)
class Norms:
    ratings: dict[str, tuple[float, float]]  # from -1 to 1
    notes: tuple[Note, ...]

    @classmethod
    def read(cls, path: FilePath) -> "Norms":
        (valence, about_valence), (arousal, about_arousal) = (read_lexicon(path, name) for name in DIMENSIONS)
        ratings = {word: (value, arousal[word]) for word, value in valence.items() if word in arousal}
        return cls(ratings, (about_valence, about_arousal))

    @property
    def checksum(self) -> str:
        return fingerprint(np.array(list(self.ratings.values())))

    def rate(self, rows: Sequence[Response]) -> pd.DataFrame:
        """One mean for each row, since a person's words are not independent. Negated words are left out."""
        means = []
        for row in rows:
            pieces = (piece for answer in answers_in(row) for piece in answer.pieces)
            words = (word for piece in pieces for word in words_of(piece))
            forms = (word.form for word in words if not word.is_negated and is_topical(word.form))
            rated = [next(filter(None, map(self.ratings.get, _bases(form))), None) for form in forms]
            means.append(np.mean([pair for pair in rated if pair] or [(np.nan, np.nan)], axis=0))
        return pd.DataFrame(means, columns=list(DIMENSIONS))


@lru_cache(maxsize=100_000)
def _bases(form: str) -> list[str]:
    return [form, *wordnet().base_forms(form)]


def read_cuts(options: Options, scales: Sequence[Scale]) -> dict[str, float]:
    """Each is SCORE=VALUE. A bare number applies to every score on whose scale it lies."""
    cut = options.cut
    entries = [f"{name}={cut[name]}" for name in cut] if isinstance(cut, Mapping) else map(str, several(cut))
    cuts: dict[str, float] = {}
    for entry in entries:
        name, _, text = entry.rpartition("=")
        value = float(to_numbers(pd.Series([text])).iloc[0])
        asked = name.strip().casefold()
        named = [
            scale for scale in scales if asked in (scale.name.casefold(), *[""] * (not scale.is_standard))
        ]
        if not (within := [scale.name for scale in named if scale.lowest <= value < scale.highest]):
            if lacking := [one.name for one in scales if one.is_standard and asked in ("", one.subject)]:
                raise SettingError(
                    f"{option('cut')} is {entry!r}, but there are no points to cut. Give a standard score, "
                    f"as in {lacking[0]}=0.5, or get points with {option('points')} or "
                    f"{option('calibrate')}."
                )
            ranges = listed(
                f"{scale.name} from {scale.lowest:.4g} to {scale.highest:.4g}" for scale in scales
            )
            raise SettingError(
                f"{option('cut')} needs SCORE=VALUE with a value inside that score's range, but it is "
                f"{entry!r}. The scores are {ranges}."
            )
        cuts |= dict.fromkeys(within, value)
    if cuts and options.lexicon is None:
        raise SettingError(
            f"{option('cut')} splits the scores for the check of valence and arousal. Give a file of ratings "
            f"with {option('lexicon')}."
        )
    return cuts


def circumplex_check(rows: pd.DataFrame, scores: Sequence[str], cuts: Mapping[str, float]) -> pd.DataFrame:
    table = pd.DataFrame(
        {"score": score, "dimension": name} | high_against_low(rows[name], rows[score], cuts.get(score))
        for score in scores
        for name in DIMENSIONS
    )
    return table.assign(p_adjusted=holm(table["p"]))
