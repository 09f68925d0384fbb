"""Options that mean the same in several analyses."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Annotated

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import BaseOptions, Option, kinds

if TYPE_CHECKING:
    import pandas as pd

FilePath = str | PathLike[str]

Sheet = Annotated[
    str | None,
    Option(
        "Sheet",
        "Of an Excel workbook, or the data frame in an R workspace.",
        kinds.SHEET,
        empty="the one with the data",
    ),
]
By = Annotated[
    str | None,
    Option(
        "Person column",
        "Rows with the same value here are one person's, in folds, intervals and tests.",
        kinds.COLUMN,
        empty="recognised",
    ),
]
Text = Annotated[
    str | None, Option("Column of texts", "", kinds.TEXT_COLUMN, empty="the one called text, or the only one")
]
Covariates = Annotated[
    Sequence[str],
    Option("Covariates", "Numbers or labels that comparisons adjust for.", kinds.COLUMNS, empty="none"),
]
Outcome = Annotated[
    Sequence[str],
    Option("Outcomes", "Numbers, or two labels, to relate the scores to.", kinds.COLUMNS, empty="none"),
]
Where = Annotated[Sequence[str], Option("Use only these rows", "", kinds.CONDITIONS, empty="all rows")]
Language = Annotated[
    str | None,
    Option("Language", "Such as en, de, es or it.", kinds.LANGUAGE, empty="detected", is_advanced=True),
]
Pipeline = Annotated[
    str | None,
    Option(
        "spaCy pipeline",
        "The language model that parses the sentences, by its name or its folder.",
        kinds.RESOURCE,
        empty="the language's own",
    ),
]
EncoderModel = Annotated[
    str | None,
    Option(
        "Sentence encoder",
        "The built-in one as full-precision or 8-bit, or another sentence-transformers model by name or "
        "folder, which needs psyloom's multilingual extra.",
        kinds.RESOURCE,
        empty="the built-in one",
        choices={
            "full-precision": "The built-in one, in full precision",
            "8-bit": "The built-in one, in 8 bits (faster)",
            "all-mpnet-base-v2": "all-mpnet-base-v2 (larger and slower)",
        },
        is_advanced=True,
    ),
]
Parts = Annotated[
    FilePath | None,
    Option(
        "Folder for unfinished work",
        "The rows' results are kept there and not in memory, and an interrupted run resumes from them.",
        flag="--out",
        is_recorded=False,
    ),
]
KeepWords = Annotated[
    Sequence[str],
    Option(
        "Words to show",
        "They are shown even if they are rare or look like names.",
        kinds.WORDS,
        is_advanced=True,
    ),
]
HideWords = Annotated[
    Sequence[str],
    Option("Words to hide", "Words or phrases, such as the name of a school.", kinds.WORDS, is_advanced=True),
]
Dictionaries = Annotated[
    Sequence[FilePath],
    Option(
        "Dictionaries",
        "LIWC's .dic or .dicx, or a table of words, categories and any weights.",
        kinds.FILES,
        empty="the built-in lists, for English",
        flag="--dictionary",
    ),
]
VALENCE = Option(
    "Valence ratings",
    "Your own ratings of how pleasant words are, such as the NRC VAD lexicon or Warriner's norms.",
    kinds.FILE,
    empty="VADER's",
    is_advanced=True,
)
CORPUS = Option(
    "Your data",
    "CSV, Excel, SPSS, R or another table with a row for each text, JSON Lines, or a folder of text files.",
    kinds.CORPUS,
)


def group(most: int, use: str = "Up to {} groups are compared.", empty: str = "compare no groups") -> Option:
    return Option("Group column", use.format(most), kinds.GROUP_COLUMN, empty=empty, most_groups=most)


@dataclass(frozen=True, kw_only=True, eq=False)
class StudyOptions(BaseOptions):
    """For an analysis that reads participants. `readers.study` gives them their one meaning."""

    id: Annotated[
        str | None,
        Option(
            "ID column",
            "Rows that share it are one person's. Names are copied into the tables only if you name their "
            "column.",
            kinds.ID_COLUMN,
            empty="recognised",
        ),
    ] = None
    no_id: Annotated[
        bool, Option("Every row is another person", "No column is taken to mark people.", is_advanced=True)
    ] = False
    occasion: Annotated[
        str | None,
        Option(
            "Occasion column",
            "The wave, session or day.",
            kinds.COLUMN,
            empty="recognised where a person has several rows",
        ),
    ] = None
    where: Where = ()
    groups: Annotated[
        Sequence[str],
        Option(
            "Groups to compare",
            "Each is a value of the group column, with a label if you like, as in 1=Women. Values that get "
            "one label are merged. People with other values stay in all but the comparisons.",
            kinds.GROUPS,
            empty="all",
            is_advanced=True,
        ),
    ] = ()
    group_name: Annotated[
        str | None,
        Option(
            "Short name of the group column",
            "Sentences and figures use it.",
            kinds.GROUP_NAME,
            empty="its header",
            is_advanced=True,
        ),
    ] = None
    people: Annotated[
        "FilePath | pd.DataFrame | None",
        Option(
            "Table of people",
            "A second file, joined by the ID. Its columns can be named like those of the first.",
            kinds.FILE,
            is_advanced=True,
        ),
    ] = None
    missing: Annotated[
        Sequence[str | float],
        Option("Further codes for no answer", "Such as 0, 99 or Don't know.", kinds.CODES),
    ] = ()

    def shortcut(self) -> str:
        return f"For a quicker first look, take a part of the rows with {option('where')}."


@dataclass(frozen=True, kw_only=True, eq=False)
class EncoderOptions(BaseOptions):
    """For an analysis that can do without the sentence encoder, or with another."""

    encoder: Annotated[
        bool,
        Option(
            "Use the sentence encoder",
            "This language model judges how alike two texts are in meaning.",
            is_advanced=True,
        ),
    ] = True
    encoder_model: EncoderModel = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.encoder_model and not self.encoder:
            raise SettingError(
                f"{option('encoder_model')} has no use with {option('encoder', False)}. Leave one out."
            )


@dataclass(frozen=True, kw_only=True, eq=False)
class ShowingOptions(BaseOptions):
    """For an analysis whose report shows what people typed."""

    quotes: Annotated[
        bool,
        Option(
            "Let the report show what single people typed",
            "Names and contact details stay hidden, but it may still identify participants.",
            is_advanced=True,
        ),
    ] = False
    keep_words: KeepWords = ()
    hide_words: HideWords = ()
