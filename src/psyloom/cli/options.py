"""Options that mean the same in every command."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from psyloom.errors import SettingError

Out = Annotated[Path, Option(metavar="DIR", help="The folder for the results.")]
Seed = Annotated[int, Option(help="The same input and seed give the same tables.")]
Jobs = Annotated[int | None, Option(help="Cores to use. It never changes the results.  [default: up to 8]")]
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Work on this Dask cluster, or on 'local' processes. Its workers see the data.",
    ),
]
Quiet = Annotated[bool, Option("--quiet", help="Print nothing but errors.")]
Bootstrap = Annotated[int, Option(metavar="N", help="Bootstrap draws. 0 skips every bootstrap.")]

Id = Annotated[
    str | None, Option("--id", metavar="COL", help="The column that identifies a row or a person.")
]
Group = Annotated[str | None, Option(metavar="COL", help="Compare the groups in this column.")]
By = Annotated[str | None, Option(metavar="COL", help="Rows with the same value here stay in one fold.")]
Where = Annotated[list[str] | None, Option(metavar="COL=VALUE", help="Use only these rows. May be repeated.")]
Quotes = Annotated[
    bool,
    Option(
        "--quotes", help="Let the report show what single people typed, except names and contact details."
    ),
]
KeepWords = Annotated[
    list[str] | None, Option(metavar="WORDS", help="Show these, though they are rare or look like names.")
]
HideWords = Annotated[list[str] | None, Option(metavar="WORDS", help="Hide these words or phrases too.")]

Items = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="The wording: a table (item, text, subscale, reverse), a codebook or a REDCap dictionary.",
    ),
]
Columns = Annotated[
    str | None,
    Option(metavar="LIST", help="The items, as names, patterns or ranges: Q1,Q3 or 'Q*' or Q1:Q20."),
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of an Excel workbook.")]
Missing = Annotated[
    list[str] | None,
    Option(metavar="CODES", help="Codes or a label that mean no answer: 0,99. May be repeated."),
]
Scale = Annotated[
    str | None, Option(metavar="LOW:HIGH", help="The lowest and highest answer. Anything outside is missing.")
]
Order = Annotated[
    list[str] | None,
    Option(metavar="LABELS", help="Worded answers from low to high: 'Never < Often < Always'."),
]

Language = Annotated[
    str | None,
    Option(metavar="CODE", help="The wording's language, such as en, de, es or it.  [default: detected]"),
]
Pipeline = Annotated[str | None, Option(metavar="NAME", help="Another spaCy pipeline, by name or folder.")]
Lexicon = Annotated[
    Path | None, Option(metavar="FILE", help="Your own valence ratings, such as NRC VAD or Warriner's.")
]
Names = Annotated[
    Path | None, Option(metavar="FILE", help="An edited copy of tables/names.csv, to rename or merge.")
]
Encoder = Annotated[bool, Option(help="Use the sentence encoder, for names and for comparing meanings.")]

_MOST_JOBS_BY_DEFAULT = 8  # the share of each draw that holds the interpreter lock makes more threads useless
_NUMBER = r"\s*-?\d+(?:\.\d+)?\s*"


def jobs_or_default(jobs: int | None) -> int:
    from psyloom.parallel import available_cores

    return min(available_cores(), _MOST_JOBS_BY_DEFAULT) if jobs is None else jobs


def reading_options(
    columns: str | None,
    sheet: str | None,
    missing: list[str] | None,
    scale: str | None,
    order: list[str] | None,
) -> dict[str, Any]:
    """As `read_survey` takes them."""
    # A label may have a comma in it, so it counts both whole and in parts.
    codes = list(dict.fromkeys(part.strip() for entry in missing or () for part in _whole_and_parts(entry)))
    ends = None
    if scale is not None:
        if not (match := re.fullmatch(rf"({_NUMBER})(?::|-|\.\.|,)({_NUMBER})", scale)):
            raise SettingError(
                f"--scale needs the lowest and highest answer, as in --scale 1:5, but it is {scale!r}."
            )
        ends = float(match[1]), float(match[2])
    return {"columns": columns, "sheet": sheet, "missing": codes, "scale": ends, "order": order or ()}


def _whole_and_parts(entry: str) -> list[str]:
    parts = entry.split(",")
    return parts if any(re.fullmatch(_NUMBER, part) for part in parts) else [entry, *parts]
