"""The options of `psyloom corpus relate`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psyloom.corpus.options import MOST_GROUPS
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import About, Option, kinds, shared
from psyloom.options.shared import FilePath

if TYPE_CHECKING:
    from psyloom.corpus.posts.reading import Data
    from psyloom.corpus.themes.model import ThemeModel


@dataclass(frozen=True, eq=False)
class Options(shared.StudyOptions, shared.EncoderOptions, shared.ShowingOptions):
    about = About(
        "corpus relate",
        "psyloom.corpus.relate",
        "Relate language to scores",
        "Which words, themes and categories go with a score, and how well the texts predict it.",
        family="Posts and open answers",
        layout="records",
    )

    data: Annotated["Data", shared.CORPUS]
    _: KW_ONLY
    sheet: shared.Sheet = None
    text: Annotated[
        Sequence[str],
        Option(
            "Columns of texts",
            "Several are used together.",
            kinds.TEXT_COLUMNS,
            empty="the one called text",
        ),
    ] = ()
    outcome: Annotated[
        Sequence[str], Option("Outcomes", "Numbers, or two labels, to relate the language to.", kinds.COLUMNS)
    ]
    covariates: Annotated[
        Sequence[str],
        Option(
            "Covariates",
            "Numbers or labels to adjust for. Text length and the occasion always are.",
            kinds.COLUMNS,
            empty="none",
        ),
    ] = ()
    group: Annotated[
        str | None,
        shared.group(
            MOST_GROUPS, "The held-out accuracy is also given within each of up to {} groups.", "no groups"
        ),
    ] = None
    by: shared.By = None
    dictionary: shared.Dictionaries = ()
    themes: Annotated[
        "ThemeModel | FilePath | None",
        Option("Your own themes", "", kinds.MODEL, empty="found in these texts", made_by=("corpus themes",)),
    ] = None
    min_people: Annotated[
        int,
        Option(
            "People that a word needs",
            "A word, phrase or category that fewer people used is not tested.",
            least=3,
            is_advanced=True,
        ),
    ] = 10
    language: shared.Language = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.themes is not None and not self.encoder:
            raise SettingError(
                f"{option('themes')} needs the sentence encoder. Leave out {option('encoder', False)}."
            )

    def shortcut(self) -> str:
        if not self.encoder:
            return super().shortcut()
        return f"For a quicker first look, give {option('encoder', False)}."
