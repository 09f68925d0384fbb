"""Choose a short form on half of the people, and test it on the others."""

from functools import partial

from psyloom.language import get_language
from psyloom.prose import coefficient
from psyloom.psychometrics import correlate, reliability
from psyloom.questionnaire._shorten.criterion import build_criterion
from psyloom.questionnaire._shorten.curve import curve_component
from psyloom.questionnaire._shorten.fit import fit_component, fit_forms
from psyloom.questionnaire._shorten.form import form_component
from psyloom.questionnaire._shorten.groups import groups_component
from psyloom.questionnaire._shorten.halves import split
from psyloom.questionnaire._shorten.lengths import read_wishes, share_out
from psyloom.questionnaire._shorten.meaning import read_meaning
from psyloom.questionnaire._shorten.options import Options
from psyloom.questionnaire._shorten.outcomes import outcome_component, with_items
from psyloom.questionnaire._shorten.quality import Items, Judge
from psyloom.questionnaire._shorten.report import report
from psyloom.questionnaire._shorten.result import ShortForm
from psyloom.questionnaire._shorten.search import Search
from psyloom.questionnaire._shorten.subscales import Subscales, find_subscales
from psyloom.questionnaire.careless.analysis import NOTABLE_ALPHA, rows_component, set_aside
from psyloom.questionnaire.groups.scores import groups_to_compare
from psyloom.questionnaire.sample import check_people, read_sample, sample_component
from psyloom.readers import Survey
from psyloom.runs import analysis


@analysis(Options, report)
def shorten(options: Options) -> ShortForm:
    """Build a short form that keeps precision, fit and breadth of meaning, and test it on held-out people.

    `responses` may also be a `Survey`.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> responses, items = questionnaire.simulate()
    >>> result = questionnaire.shorten(responses, items, keep=16, include="S6")
    >>> result.tables["short_form_quality"]["n_items"].tolist(), "S6" in result.kept
    ([4, 4, 4, 4], True)
    """
    if options.language:
        get_language(options.language)
    return _shortened(*read_sample(options))


def _shortened(read: Survey, options: Options) -> ShortForm:
    check_people(read)
    wishes = read_wishes(read.items, options)
    survey, careless, about_rows = set_aside(read, options)
    who, halves = groups_to_compare(survey.study), split(survey, options.seed)

    choosing = halves.choosing
    pearson, outcomes = correlate(choosing, method="pearson"), with_items(choosing)
    subscales = find_subscales(choosing, pearson, options)
    meaning = read_meaning(survey.items["text"], subscales, options)
    options.progress("Choosing the items", 0, 0)
    criterion = build_criterion(choosing.responses, subscales, meaning, outcomes)
    neediest = sorted(criterion.pools, key=lambda name: criterion.pools[name].precision)
    shares, search = (
        share_out(subscales, wishes, neediest, options.keep),
        Search(criterion, subscales, wishes),
    )
    form = search.form(shares[options.keep])

    kept, judge = search.items_of(form), Judge(halves.held, subscales, meaning, options.min_answered)
    fits, about_fits = fit_forms(halves.held, subscales, kept, pearson, options.progress)
    components = [
        sample_component(survey, options),
        rows_component(read, careless, about_rows, partial(_changes, read, survey, subscales, kept)),
        form_component(survey, halves, search, form, judge),
        fit_component(fits, about_fits),
        curve_component(search, shares, judge, options),
        outcome_component(judge, kept),
        groups_component(judge, kept, who),
    ]
    return ShortForm(
        options=options,
        source=survey.source,
        notes=tuple(note for component in components for note in component.notes),
        found={**survey.study.found, **meaning.found},
        masked=survey.masked,
        components=tuple(components),
        survey=survey,
        models={name: one.declared for name, one in fits.items()},
    )


def _changes(read: Survey, survey: Survey, subscales: Subscales, kept: Items) -> tuple[list[str], str]:
    """What the careless rows would do to the chosen form, and what to say if that is little."""
    changes = []
    for name, items in kept.items():
        reverse = set(items).intersection(subscales.reverse)
        other, own = (
            reliability(one.responses[list(items)], reverse=reverse).alpha for one in (read, survey)
        )
        text = (
            f"the short form's alpha for {subscales.labels[name]} in the whole sample would be "
            f"{coefficient(other)} instead of {coefficient(own)}"
        )
        changes.append((abs(other - own), text))
    size, text = max(changes)
    return [text] * (size >= NOTABLE_ALPHA), "the alpha of the chosen items is much the same"
