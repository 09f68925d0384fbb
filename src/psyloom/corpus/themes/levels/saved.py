"""Themes from an earlier run, and whether they suit the new texts."""

from dataclasses import replace

from scipy.stats import binom

from psyloom.corpus.themes.levels.words import UNNAMED
from psyloom.corpus.themes.model import FAR, ThemeModel
from psyloom.corpus.themes.options import Options
from psyloom.doors import option
from psyloom.errors import SettingError
from psyloom.language.rules import Language, get_language
from psyloom.notes import Note
from psyloom.privacy import Privacy
from psyloom.prose import counted, percent
from psyloom.report.component import Chapter, Component
from psyloom.stats import ALPHA

# New texts of the same kind lie somewhat further out than those that the themes were fitted to.
_USUALLY_FAR = 0.2


def saved_themes(options: Options, privacy: Privacy) -> ThemeModel | None:
    """Those of `model`, without the words that this run hides."""
    if options.model is None:
        return None
    model = options.model if isinstance(options.model, ThemeModel) else ThemeModel.load(options.model)

    def shown(words: str) -> str:
        return ", ".join(word for word in words.split(", ") if not privacy.hides(word)) or UNNAMED

    return replace(model, found=model.found.assign(words=model.found["words"].map(shown)))


def check_language(model: ThemeModel, language: Language) -> None:
    """`language` is that of the new texts, as it was named or detected."""
    if language.code != model.language:
        own = get_language(model.language)
        raise SettingError(
            f"The saved themes were found in {own.name} texts, and do not apply to {language.name} ones. "
            f"Leave them out, to find themes in these. To use only the {own.name} texts among them, "
            f"add {option('language', own.code)}."
        )


def about_distance(n_far: int, n_texts: int) -> list[Component]:
    """A finding that comes before all others, since any text gets shares, whatever it is about."""
    if binom.sf(n_far - 1, n_texts, _USUALLY_FAR) >= ALPHA:
        return []
    text = (
        f"The saved themes may not suit these texts. Of {counted(n_texts, 'text')}, "
        f"{percent(n_far / n_texts)} lie further from their leading theme than {percent(1 - FAR)} of those "
        "that the themes were found in. Every text gets shares, even if it is about something else."
    )
    return [Component({}, lambda *_: [Chapter([Note("themes_do_not_fit", text, "warning")], place=-3)])]
