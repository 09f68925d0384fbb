"""How alike the items' wordings are, and how much of a scale's meaning a form covers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from psyloom.doors import option, renamed
from psyloom.errors import DataError, ModelUnavailableError
from psyloom.language import Encoder, load_encoder
from psyloom.language.detection import choose_language
from psyloom.language.tokens import normalise
from psyloom.notes import Note
from psyloom.prose import listed
from psyloom.questionnaire._shorten.options import Options
from psyloom.questionnaire._shorten.subscales import Subscales


@dataclass(frozen=True, eq=False)
class Meaning:
    cosines: Mapping[str, pd.DataFrame] = field(default_factory=dict)  # by subscale, if all of it is worded
    encoder: Encoder | None = None
    found: Mapping[str, str] = field(default_factory=dict)  # for the result's settings
    notes: Sequence[Note] = ()

    def breadth(self, name: str, kept: Sequence[str]) -> float:
        """The mean, over all of a subscale's items, of the cosine with the nearest kept item."""
        return float(self.cosines[name][list(kept)].max(axis=1).mean()) if name in self.cosines else np.nan


def read_meaning(texts: pd.Series, subscales: Subscales, options: Options) -> Meaning:
    """An item without wording would seem to cover nothing, so its whole subscale goes without breadth."""
    worded = {
        name: sorted(one.items)
        for name, one in subscales.full.items()
        if texts[list(one.items)].notna().all()
    }
    if not options.encoder:
        return _without(f"{option('encoder', False)} turned the sentence encoder off.")
    bare = subscales.membership.index.difference(texts.dropna().index, sort=False)
    lacking = f"There is no wording for {listed(bare)}. Give it in a text column of {option('items')}."
    if not worded:
        return _without(lacking)
    try:
        with renamed(texts="items"):
            language = choose_language(options.language, texts.dropna())
        encoder = load_encoder(language, encoder_model=options.encoder_model, progress=options.progress)
    except (DataError, ModelUnavailableError) as reason:
        if options.encoder_model is not None:  # who names a model wants its results
            raise
        return _without(str(reason))
    cosines = {}
    for name, items in worded.items():
        vectors = encoder.encode([normalise(text, language) for text in texts[items]])
        cosines[name] = pd.DataFrame((vectors @ vectors.T).clip(-1, 1), items, items)
    notes = list(encoder.threshold_notes)
    if others := [label for name, label in subscales.labels.items() if name not in worded]:
        notes.append(
            Note("no_breadth", f"Breadth was not weighed for {listed(others)}. {lacking}", "warning")
        )
    return Meaning(cosines, encoder, {"language": language.code} | encoder.identity.settings, notes)


def _without(why: str) -> Meaning:
    return Meaning(notes=[Note("no_breadth", f"Breadth of meaning was not weighed. {why}", "warning")])
