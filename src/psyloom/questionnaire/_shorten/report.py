"""The report on a short form. Each feature writes its own chapters."""

from psyloom.prose import listed
from psyloom.questionnaire._shorten.result import ShortForm
from psyloom.questionnaire.sample import sample_facts
from psyloom.report.component import compose, merged
from psyloom.report.document import Document


def report(result: ShortForm) -> Document:
    survey, summary = result.survey, merged(component.summary for component in result.components)
    facts = {
        "Scales": listed(result.tables["scales"]["name"], most=5),
        "Halves": f"{summary['n_choosing']:,} people to choose, and {summary['n_held_out']:,} to test",
    }
    items = len(survey.items)
    subtitle = f"{result.source}: {len(survey.responses):,} respondents, {summary['n_kept']} of {items} items"
    return compose(result.components, "Short form", subtitle, sample_facts(survey, facts), result.notes)
