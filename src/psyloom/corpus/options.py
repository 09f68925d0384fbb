"""The options that the corpus commands share."""

from collections.abc import Iterable
from typing import Annotated

from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.options import shared

MOST_GROUPS = 12

Group = Annotated[str | None, shared.group(MOST_GROUPS)]


def check_single_words(targets: Iterable[str]) -> None:
    for target in targets:
        if " " in target:
            raise SettingError(
                f"{option('targets')} takes single words, but it is {target!r}. Keep the word that matters "
                f"most, or write {option('targets', target.replace(' ', ','))}."
            )
