"""A browser says what a file was called. That becomes a name which is harmless on any system."""

import re
import sys
from collections.abc import Collection

from psyloom.errors import DataError

_MOST_BYTES = 150
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(?:\.|$)", re.IGNORECASE)
_NOT_DATA = {
    "spv": "SPSS output. Use the data file, which ends in .sav",
    "sps": "SPSS syntax. Use the data file, which ends in .sav",
    "qsf": "a Qualtrics survey with no responses. Export them under Data & Analysis",
    "docx": "a Word document. Save its contents as plain text or CSV",
}


def safe_name(given: str) -> str:
    """No folder, nothing that a file system or a command treats specially, and the same ending."""
    name = re.split(r"[/\\]", given)[-1]
    name = "".join(letter if letter.isprintable() else "_" for letter in name)
    encoding = sys.getfilesystemencoding()
    name = re.sub(r'[<>:"|?*]', "_", name.encode(encoding, "replace").decode(encoding)).strip(". ")
    if len(name.encode()) > _MOST_BYTES:
        name = name[:20] + name[-15:]
    return f"_{name}" if name.startswith(("-", "~")) or _DEVICE.match(name) else name or "data"


def refuse_other_than_data(name: str) -> None:
    if what := _NOT_DATA.get(name.rpartition(".")[2].lower()):
        raise DataError(f"{name} is {what}.")


def unused_name(name: str, taken: Collection[str]) -> str:
    """Letter case does not tell files apart on Windows and macOS."""
    folded = {other.casefold() for other in taken}
    candidates = (name, *(f"{number}-{name}" for number in range(2, len(folded) + 2)))
    return next(candidate for candidate in candidates if candidate.casefold() not in folded)
