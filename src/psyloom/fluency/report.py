"""The report on fluency lists."""

from psyloom.fluency.result import FluencyResult
from psyloom.language.rules import get_language
from psyloom.prose import counted, listed, shortened
from psyloom.readers.lists.layouts import LAYOUTS
from psyloom.report.component import compose
from psyloom.report.document import Document


def report(result: FluencyResult) -> Document:
    summary, settings, study = result.summary, result.settings, result.study
    columns = "; ".join(f"{role}: {shortened(name, 60)}" for role, name in settings["columns"].items())
    groups = (f"{name} ({size:,})" for name, size in summary["groups"].items())
    categories = (
        f"{name} ({known.source or ('a letter task' if known.letter else 'no member list')})"
        for name, known in result.categories.items()
    )
    facts = {
        "Layout": LAYOUTS[settings["layout"]] + (f" ({columns})" if columns else ""),
        **study.without(~study.table["row"].isin(result.people["row"]).to_numpy(), "another category").facts,
        "Lists": f"{summary['n_lists']:,}, with {counted(summary['n_responses'], 'response')}",
        "Groups": listed(groups, most=12) or "none",
        "Categories": listed(categories, most=30),
        "Language": get_language(settings["language"]).name,
        "Vectors": listed(settings["vectors"]) or "none",
    }
    people = counted(summary["n_people"], "person", "people")
    subtitle = f"{result.source}: {people}. For research, not diagnosis."
    return compose(result.components, "Verbal fluency", subtitle, facts, result.notes)
