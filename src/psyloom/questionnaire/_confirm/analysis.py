"""Test a questionnaire's model, feature by feature."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from psyloom.doors import option
from psyloom.errors import DataError, FitError
from psyloom.prose import coefficient
from psyloom.psychometrics import CFA, cfa, correlate
from psyloom.psychometrics.sem.indices import verdict_on
from psyloom.psychometrics.sem.syntax import REGRESSES
from psyloom.questionnaire._confirm.earlier import earlier_model
from psyloom.questionnaire._confirm.options import Options
from psyloom.questionnaire._confirm.report import report
from psyloom.questionnaire._confirm.result import Confirmation
from psyloom.questionnaire._confirm.scores import scores_component
from psyloom.questionnaire._confirm.sources import (
    Source,
    independent,
    read_source,
    source_component,
    without_predictors,
)
from psyloom.questionnaire.careless.analysis import rows_component, set_aside
from psyloom.questionnaire.confirmatory.analysis import model_component, model_reliability
from psyloom.questionnaire.confirmatory.comparison import compare_models
from psyloom.questionnaire.confirmatory.findings import Subject
from psyloom.questionnaire.confirmatory.models import Specification
from psyloom.questionnaire.confirmatory.scoring import Scorer, from_subscales, of_fitted
from psyloom.questionnaire.domains.report import TOTAL
from psyloom.questionnaire.groups.scores import groups_to_compare
from psyloom.questionnaire.invariance.analysis import analyse_invariance, invariance_component
from psyloom.questionnaire.presentation import FACTORS, Rank
from psyloom.questionnaire.sample import check_people, sample_component
from psyloom.questionnaire.scale_tables import scale_components
from psyloom.questionnaire.scales.records import Scale
from psyloom.questionnaire.scales.scoring import Scoring
from psyloom.readers import Survey
from psyloom.readers.study.study import unused_covariates
from psyloom.runs import analysis

_NOTABLE_CFI = 0.01


@analysis(Options, report)
def confirm(options: Options) -> Confirmation:
    """Test a questionnaire's model against its rivals, and its invariance across groups and occasions.

    `responses` may also be a `Survey`, and `model` may also be the text of a model.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> responses, items = questionnaire.simulate()
    >>> result = questionnaire.confirm(responses, items)
    >>> int(result.tables["fit"].at[0, "df"]), result.model.estimator
    (246, 'wlsmv')
    """
    source, doubt = independent(read_source(options))
    read, options = source.survey, source.options
    check_people(read)
    survey, careless, about_rows = set_aside(read, options)
    who = groups_to_compare(survey.study)
    scorer = Scorer(Scoring(survey, correlate(survey, method="pearson"), None, options))

    options.progress("Fitting the model", 0, 0)
    if source.statements:
        specification = Specification(source.statements, flipped=source.flipped)
    elif source.earlier:
        specification = earlier_model(source.earlier, source.names, scorer)
    else:
        specification = from_subscales(scorer)
    declared = _fit(survey, specification, options)
    if source.statements:
        specification = of_fitted(specification, declared, scorer)
    comparison = compare_models(declared, specification, survey.items["domain"], options.progress)
    tests = analyse_invariance(survey, who, specification, declared, options.progress)

    scales = list(specification.scales.values())
    # Factors that predict each other are no parts of one whole.
    is_structural = any(one.op == REGRESSES for one in specification.statements)
    scales += [] if is_structural else scorer.broader(scales)
    families = max(2 * sum(bool(one.result) for one in tests) + (not survey.study.outcomes.columns.empty), 1)
    name, origin = _origin(source)
    subject = Subject(
        name,
        FACTORS,
        Rank.STRUCTURE,
        doubt=doubt,
        caveat=doubt.partition(". ")[0] + "." if doubt else "",
        has_total=None if is_structural else _has_total(scales, len(survey.items)),
    )
    gaps = (
        "listwise"
        if options.listwise
        else "pairwise"
        if declared.estimator == "wlsmv"
        else "full information"
    )
    adjusted = without_predictors(source, survey)
    lacking = f"outcomes to adjust for them, which {option('outcome')} names"
    unused = unused_covariates(adjusted.study, lacking) if survey.study.outcomes.columns.empty else []
    components = [
        sample_component(survey, options, gaps),
        rows_component(read, careless, about_rows, partial(_changes, read, specification, declared, options)),
        source_component(source, unused),
        scores_component(specification, declared, scales, scorer),
        model := model_component(comparison, subject, survey.items["text"]),
        invariance_component(tests, survey, specification, model.tables, families),
        *scale_components(
            adjusted,
            options,
            scales,
            further=model_reliability(comparison),
            families=families,
        ),
    ]
    return Confirmation(
        options=options,
        source=survey.source,
        notes=tuple(note for component in components for note in component.notes),
        found=survey.study.found | {"estimator": declared.estimator},
        masked=survey.masked,
        components=tuple(components),
        survey=survey,
        models=comparison.fits,
        invariance={one.role: one.result for one in tests if one.result},
        flipped=specification.flipped,
        origin=origin,
    )


def _fit(survey: Survey, specification: Specification, options: Options) -> CFA:
    answers = specification.answers(survey)[survey.is_fitted]
    return cfa(answers, specification.statements, **options.pick("estimator", "listwise"))


def _has_total(scales: Sequence[Scale], items: int) -> bool | None:
    """None where domains, or a factor of the model's own, stand in its place."""
    if scales[-1].key == TOTAL:
        return True
    return None if any(len(one.items) == items or one.key.startswith("domain") for one in scales) else False


def _origin(source: Source) -> tuple[str, str]:
    """The model's name in a sentence, and where it came from."""
    if source.earlier:
        return "the {} model of the earlier analysis", source.name
    if source.statements:
        return "the declared {} model", source.name
    if source.survey.items["subscale"].notna().any():
        return "the declared {} model", "the declared subscales"
    return "the {} model", "all the items, since no subscales were declared"


def _changes(
    read: Survey, specification: Specification, declared: CFA, options: Options
) -> tuple[list[str], str]:
    """What the careless rows would do to the fit, and what to say if that is little."""
    try:
        other = _fit(read, specification, replace(options, estimator=declared.estimator))
    except (DataError, FitError):
        return ["the model could not be fitted"], ""
    text = (
        f"the CFI would be {coefficient(other.fit['cfi'], 3)} instead of "
        f"{coefficient(declared.fit['cfi'], 3)}"
    )
    matters = abs(other.fit["cfi"] - declared.fit["cfi"]) >= _NOTABLE_CFI or verdict_on(
        other.fit
    ) != verdict_on(declared.fit)
    return (
        [text] * bool(matters),
        f"the fit is much the same (χ² = {other.fit['chi_square']:,.2f}, CFI = "
        f"{coefficient(other.fit['cfi'], 3)})",
    )
