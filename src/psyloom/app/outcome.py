"""A finished run, as plain data that goes from its process to the page."""

from dataclasses import dataclass
from pathlib import Path

from psyloom.prose import listed


@dataclass(frozen=True)
class Nameable:
    row: dict[str, str]  # of tables/names.csv
    what: str  # such as "Factor 2"
    about: str


@dataclass(frozen=True)
class Outcome:
    report: Path
    archive: Path
    command: str
    python: str
    needs: list[str]  # the user's own files, which the archive does not hold
    names: list[Nameable]
    model: Path | None

    @property
    def where_to_repeat(self) -> str:
        needs = [
            "your .txt files in a folder called texts" if name == "texts" else name for name in self.needs
        ]
        copy = f" Copy into its folder: {listed(needs)}." if needs else ""
        return f"Unpack the zip.{copy} Then run either the command or repeat.py in that folder."
