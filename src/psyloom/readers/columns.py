"""Find columns by what the user typed: names, patterns, ranges and positions."""

import difflib
import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from psyloom.doors import is_in_page, option
from psyloom.errors import SettingError
from psyloom.prose import listed, shortened


class Selection(NamedTuple):
    places: list[int]  # from 0, in the file's order
    named: set[int]  # those asked for one by one, not through a pattern or a range


def select_columns(wanted: str | Sequence[str], names: Sequence[str], keyword: str = "columns") -> Selection:
    """Resolve comma-separated names, globs and first:last ranges. col7, or 7, is the seventh column.

    `keyword` is the option that a refusal names.
    """
    if isinstance(wanted, str):
        wanted = [wanted] if _matches(wanted, names) else wanted.split(",")
    places: set[int] = set()
    named: set[int] = set()
    for part in filter(None, (str(part).strip() for part in wanted)):
        if _matches(part, names) or not re.search(r"[*?:]", part):
            named.add(find_column(part, names, keyword))
        elif part.count(":") == 1 and not re.search(r"[*?]", part):
            first, last = (find_column(end.strip(), names, keyword) for end in part.split(":"))
            if first > last:
                raise SettingError(
                    f"In {option(keyword, part)}, the first column comes after the last. Swap them."
                )
            places.update(range(first, last + 1))
        else:
            pattern = part.casefold().replace("[", "[[]")
            found = [place for place, name in enumerate(names) if fnmatchcase(name.casefold(), pattern)]
            if not found:
                raise SettingError(f"{option(keyword, part)} matches no column. {_suggestion(part, names)}")
            places.update(found)
    if not places | named:
        raise SettingError(
            f"{option(keyword)} names no column. Give names, patterns such as Q*, or first:last."
        )
    return Selection(sorted(places | named), named)


def find_column(name: str, names: Sequence[str], keyword: str) -> int:
    found = _matches(name, names)
    if len(found) > 1:
        positions = listed((f"col{place + 1}" for place in found), last="or")
        raise SettingError(
            f"{len(found)} columns are named {name}. For {option(keyword)}, say which: {positions}."
        )
    if found:
        return found[0]
    if (position := re.fullmatch(r"(?:col)?(\d{1,6})", name.lower())) and 1 <= int(position[1]) <= len(names):
        return int(position[1]) - 1
    raise SettingError(
        f"{option(keyword)} asks for {name!r}, but no column has that name. {_suggestion(name, names)}"
    )


def is_named(cells: Iterable[object], wanted: Sequence[str]) -> list[bool]:
    """Which cells of a row are a name that `wanted` asks for, alone, in a list or range, or by a pattern."""
    parts = {
        " ".join(part.split()).casefold() for entry in wanted for part in (entry, *re.split("[,:]", entry))
    }
    patterns = [part.replace("[", "[[]") for part in parts if "*" in part]
    names = (" ".join(str(cell).split()).casefold() for cell in cells)
    # A title, or a whole line that was not split, may fit a pattern too.
    return [
        name in parts
        or (not re.search(r"[\s,;|]", name) and any(fnmatchcase(name, each) for each in patterns))
        for name in names
    ]


def reference(place: int, names: Sequence[str]) -> str:
    """The shortest safe way to name a column on the command line."""
    name = names[place]
    is_safe = re.fullmatch(r"[^\W\d][\w.]{0,23}", name) and len(_matches(name, names)) == 1
    return name if is_safe else f"col{place + 1}"


def _matches(name: str, names: Sequence[str]) -> list[int]:
    name = " ".join(name.split())
    return [place for place, other in enumerate(names) if other == name] or [
        place for place, other in enumerate(names) if other.casefold() == name.casefold()
    ]


def _suggestion(name: str, names: Sequence[str]) -> str:
    close = difflib.get_close_matches(name, dict.fromkeys(names), n=3)
    if close:
        return f"Did you mean {listed((shortened(other, 40) for other in close), last='or')}?"
    more = " `psyloom inspect` shows them all." if len(names) > 9 and not is_in_page() else ""
    return f"The columns are {listed(shortened(other, 30) for other in names)}.{more}"
