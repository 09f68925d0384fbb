"""Themes as data: what it takes to give any text its share of each, with the user's names for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import sem
from sklearn.preprocessing import normalize

from psyloom.arrays import Vectors
from psyloom.corpus.themes.hierarchy import Broad, Division, Hierarchy, Labels, shares_of
from psyloom.downloads import EncoderId
from psyloom.language.encoders.sentences import Sentences
from psyloom.learning import SavedModel, read_model, write_model

BROAD, FINE = "broad", "fine"
FAR = 0.05  # the share of the fitted texts that count as far from their theme

_KIND = "corpus themes"
_TYPES = {"theme": "str", "parent": "str", "words": "str", "key": "str", "stability": float, "se": float}


class Reading(NamedTuple):
    shares: pd.DataFrame  # texts by themes
    leading: Labels  # each text's broad theme, as the number in its code
    is_far: np.ndarray  # from its broad theme
    labels: Labels  # each sentence's fine theme before any merging, from 0


@dataclass(frozen=True, repr=False, eq=False)
class ThemeModel:
    """Broad themes with finer ones inside. `find_themes` gives one, and takes one as `model`.

    It holds numbers and the themes' names, and no text.

    Attributes
    ----------
    found
        The themes before any merging, with their telling `words` and a `key` that stands for their members.
    names
        The user's names, by the themes' codes. Themes of one level that share a name are merged.
    encoder
        The name and revision of the only sentence encoder that it works with.
    language
        The code of the texts' language, if it was given.
    hierarchy, ignored, typical, reach
        The numbers: the themes, a direction that they ignore, each broad theme's mean text, and the cosine
        with it that most fitted texts reach.
    halvings
        How often the people were halved for the stabilities.

    Examples
    --------
    >>> from psyloom.corpus.themes import ThemeModel
    >>> ThemeModel.load("themes/model").table  # doctest: +SKIP
    """

    found: pd.DataFrame
    encoder: EncoderId
    language: str
    hierarchy: Hierarchy
    ignored: Vectors
    typical: Vectors
    reach: float
    halvings: int
    names: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        hierarchy: Hierarchy,
        sentences: Sentences,
        draws: Vectors,
        ignored: Vectors,
        encoder: EncoderId,
        language: str,
    ) -> "ThemeModel":
        """From a fit to `sentences`. `draws` has each halving's stabilities, the broad themes' first."""
        labels, parents = hierarchy.of_sentences(sentences), hierarchy.parents
        broad = [f"T{number + 1}" for number in range(parents.max() + 1)]
        places = np.arange(len(parents)) - np.searchsorted(parents, parents) + 1
        fine = [f"{broad[parent]}.{place}" for parent, place in zip(parents, places, strict=True)]
        found = pd.DataFrame(
            {
                "theme": broad + fine,
                "parent": [None] * len(broad) + [broad[parent] for parent in parents],
                "words": "",
                "key": "",
                "stability": draws.mean(axis=0) if len(broad) > 1 else np.nan,
                "se": sem(draws) if len(broad) > 1 else np.nan,
            }
        ).astype(_TYPES)
        texts, leading = sentences.of_texts(), hierarchy.leading(sentences, labels)
        typical = normalize((leading == np.arange(len(broad))[:, None]) @ texts)
        reach = float(np.quantile((texts * typical[leading]).sum(axis=1), FAR))
        is_divided = len(fine) > len(broad)
        return cls(
            found if is_divided else found[: len(broad)],
            encoder,
            language,
            hierarchy,
            ignored,
            typical,
            reach,
            len(draws),
        )

    @cached_property
    def merged(self) -> pd.Series:
        """For the code of each theme that was found, the code that it now has: the first of its name."""
        codes = self.found["theme"]
        names = codes.map(lambda code: f" {self.names[code].casefold()}" if code in self.names else code)
        return codes.groupby([self.found["parent"].isna(), names]).transform("first").set_axis(codes)

    @cached_property
    def _paths(self) -> pd.DataFrame:
        """Where each of the hierarchy's fine themes counts. A merged one lies where its first part did."""
        fine = self.found.dropna(subset="parent").set_index("theme")["parent"]
        if fine.empty:
            return pd.DataFrame({BROAD: self.merged.to_numpy()})
        codes = self.merged[fine.index]
        return pd.DataFrame({BROAD: self.merged[fine[codes]].to_numpy(), FINE: codes.to_numpy()})

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each theme, broad ones first: theme, level, parent, name, stability and its standard error `se`.

        A theme whose members were changed by merging has no stability.
        """
        found, rows = self.found.set_index("theme"), []
        before = {FINE: found.index[found["parent"].notna()], BROAD: found["parent"].dropna()}
        before[BROAD] = before[BROAD] if FINE in self._paths else found.index
        for level, codes in self._paths.items():
            for code in found.index.intersection(codes):
                own, is_own = found.loc[code], (codes == code).to_numpy()
                parent = self._paths[BROAD][is_own].iloc[0] if level == FINE else None
                is_same = (is_own == np.asarray(before[level] == code)).all()
                stability = own[["stability", "se"]] if is_same else (np.nan, np.nan)
                rows.append((code, level, parent, self.names.get(code, own["words"]), *stability))
        table = pd.DataFrame(rows, columns=["theme", "level", "parent", "name", "stability", "se"])
        return table.astype({"parent": "str"})

    @property
    def moved(self) -> dict[str, str]:
        """The fine themes that merging took out of their broad theme, each with the one that it is now in."""
        fine = self.found.dropna(subset="parent")
        paths = zip(fine["theme"], fine["parent"], self._paths[BROAD], strict=False)
        return {theme: now for theme, parent, now in paths if self.merged[parent] != now}

    def shares(self, sentences: Sentences) -> pd.DataFrame:
        """Texts by themes: the share of a text's words that are in sentences of the theme.

        A text's shares of one level sum to 1, and an empty text's are 0.
        """
        return self.read(sentences).shares

    def read(self, sentences: Sentences) -> Reading:
        """The shares, and each text's leading broad theme."""
        sentences = without_direction(sentences, self.ignored)
        labels, levels = self.hierarchy.of_sentences(sentences), []
        for level, codes in self._paths.items():
            themes = pd.Index(self.table.loc[self.table["level"] == level, "theme"]).rename(None)
            shares = shares_of(sentences.weights, themes.get_indexer(codes)[labels], len(themes))
            levels.append(pd.DataFrame(shares.clip(max=1), columns=themes))
        numbers = levels[0].columns.str[1:].astype(int).to_numpy()
        typical = self.typical[self.hierarchy.leading(sentences, labels)]
        is_far = (sentences.of_texts() * typical).sum(axis=1) < self.reach
        return Reading(
            pd.concat(levels, axis=1), numbers[levels[0].to_numpy().argmax(axis=1)], is_far, labels
        )

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write model.json and arrays.npz into the `folder`, and return it."""
        fine, parents, broad = self.hierarchy
        arrays = {"parents": parents, "ignored": self.ignored, "typical": self.typical} | fine._asdict()
        themes = self.found.astype(object).where(self.found.notna(), None).to_dict("list")
        about = {
            "themes": themes,
            "names": dict(self.names),
            "reach": self.reach,
            "halvings": self.halvings,
            "language": self.language,
        }
        return write_model(folder, _KIND, about, arrays | (broad._asdict() if broad else {}), self.encoder)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "ThemeModel":
        """Read a model's folder, or the output folder of `corpus themes`."""

        def build(saved: SavedModel) -> "ThemeModel":
            about, arrays, _ = saved
            broad = Broad(*(arrays[name] for name in Broad._fields)) if "centres" in arrays else None
            fine = Division(*(arrays[name] for name in Division._fields))
            return cls(
                pd.DataFrame(about["themes"]).astype(_TYPES),
                saved.needed_encoder,
                about["language"],
                Hierarchy(fine, arrays["parents"], broad),
                arrays["ignored"],
                arrays["typical"],
                about["reach"],
                about["halvings"],
                about["names"],
            )

        return read_model(path, _KIND, build)

    def __repr__(self) -> str:
        return f"ThemeModel({', '.join(self.table['theme'])})"


def without_direction(sentences: Sentences, direction: Vectors) -> Sentences:
    """Only the vectors that these texts use are kept."""
    weights = sentences.weights
    used, places = np.unique(weights.indices, return_inverse=True)
    vectors = sentences.vectors[used]
    vectors = (vectors - np.outer(vectors @ direction, direction)).astype(np.float32)
    weights = type(weights)((weights.data, places, weights.indptr), shape=(weights.shape[0], len(used)))
    return sentences._replace(vectors=vectors, weights=weights)
