"""The options that the corpus commands share."""

from collections.abc import Iterable
from typing import Annotated

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import shared

MOST_GROUPS = 12

Group = Annotated[str | None, shared.group(MOST_GROUPS)]


def check_single_words(name: str, words: Iterable[str], *, may_be_negated: bool = False) -> None:
    for typed in words:
        parts = typed.lower().strip("\"'").split()
        if len(parts) != 1 and not (may_be_negated and len(parts) == 2 and parts[0] == "not"):
            negated = ", or a negated one such as 'not sleep'" * may_be_negated
            raise SettingError(
                f"{option(name)} takes single words{negated}, but it has {typed!r}. Keep the word that "
                "matters most, or put a comma between them."
            )
