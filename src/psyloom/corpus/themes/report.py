"""The report on a corpus's themes."""

from psyloom.corpus.themes.result import Themes
from psyloom.prose import counted
from psyloom.report.component import compose
from psyloom.report.document import Document


def report(result: Themes) -> Document:
    fitted = counted(result.reading["n_fitted"], "post") + (", a sample" if result.is_sampled else "")
    dictionary = result.settings.dictionary or "built in"
    facts = result.facts | {"Clusters fitted on" if result.clusters else "Phrases counted in": fitted}
    has_stressors = "stressors" in result.tables
    facts |= {"Dictionary": dictionary} if "dictionary_shares" in result.tables else {}
    title, subtitle = (
        "Themes" + " and stressors" * has_stressors,
        f"{result.source}: {result.themes['posts'].sum():,} posts",
    )
    return compose(result.components, title, subtitle, facts, result.notes)
