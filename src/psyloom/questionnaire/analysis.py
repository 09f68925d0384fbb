"""Run the whole analysis of a questionnaire, feature by feature."""

from typing import TypeVar

from psyloom.language import get_language
from psyloom.psychometrics import correlate, parallel_analysis
from psyloom.psychometrics.factor.multiple_group import common_factors
from psyloom.questionnaire.careless.analysis import careless_component, set_aside
from psyloom.questionnaire.confirmatory.after_exploring import confirm_explored
from psyloom.questionnaire.constructs.analysis import analyse_constructs, definitions_of
from psyloom.questionnaire.content.analysis import analyse_content
from psyloom.questionnaire.domains.analysis import analyse_domains
from psyloom.questionnaire.domains.report import TOTAL
from psyloom.questionnaire.duration import estimate_duration
from psyloom.questionnaire.efa.analysis import analyse_efa, compare_counts, efa_solution
from psyloom.questionnaire.factors.analysis import analyse_factors, scales_in_use
from psyloom.questionnaire.groups.analysis import analyse_groups
from psyloom.questionnaire.groups.fits import fit_groups
from psyloom.questionnaire.groups.scores import compare_scores, groups_to_compare
from psyloom.questionnaire.holdout.analysis import HELD_OUT, hold_out, holdout_component
from psyloom.questionnaire.network.analysis import analyse_network, ega_solution, fit_network
from psyloom.questionnaire.network.diagnostics import analyse_diagnostics
from psyloom.questionnaire.occasions.analysis import analyse_occasions, pair_occasions
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.overview.analysis import overview_component
from psyloom.questionnaire.paraphrases.analysis import analyse_paraphrases
from psyloom.questionnaire.presentation import labels
from psyloom.questionnaire.renaming import read_names
from psyloom.questionnaire.report import report
from psyloom.questionnaire.result import QuestionnaireResult
from psyloom.questionnaire.reuse import Draws
from psyloom.questionnaire.sample import check_people, read_sample, sample_component
from psyloom.questionnaire.scale_tables import scale_components
from psyloom.questionnaire.scales.basis import basis_of
from psyloom.questionnaire.scales.scoring import Scoring
from psyloom.questionnaire.scales.solutions import choose_solution, declared_solution
from psyloom.questionnaire.structure.analysis import structure_component
from psyloom.questionnaire.structure.verdict import judge_structure
from psyloom.questionnaire.verdicts.analysis import judge_items
from psyloom.questionnaire.verdicts.evidence import biased_items, gather
from psyloom.questionnaire.words.analysis import analyse_overlap, analyse_words, words_of
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.report.component import Component, merged
from psyloom.runs import analysis

Fit = TypeVar("Fit")


@analysis(Options, report)
def analyse(options: Options) -> QuestionnaireResult:
    """Find a questionnaire's factors, the network of its words, and the semantic loadings that join them.

    `responses` may also be a `Survey`, which brings its items and the options that it was read with.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> responses, items = questionnaire.simulate()
    >>> result = questionnaire.analyse(responses, items, bootstrap=0, encoder=False)
    >>> result.scales["name"].tolist()
    ['Sleep', 'Worry', 'Company', 'Drive']
    """
    if options.language:
        get_language(options.language)
    read, options = read_sample(options)
    check_people(read)
    survey, careless, about_rows = set_aside(read, options)
    components = [sample_component(survey, options)]

    def added(feature: tuple[Fit, Component]) -> Fit:
        components.append(feature[1])
        return feature[0]

    # What can refuse the input comes before the bootstraps, but for names of factors that those must settle.
    who = groups_to_compare(survey.study)
    renaming, declared = read_names(options.names, survey.items["column"]), declared_solution(survey, options)
    definitions, is_held = definitions_of(options, survey.items["text"]), hold_out(survey, options)
    explored = survey.without(is_held, HELD_OUT)
    fit = fit_network(explored.responses, options)
    group_fits = fit_groups(explored, options)
    words = words_of(survey, renaming, options)
    draws = Draws(options)
    if not draws.has_any(fit):
        estimate_duration(explored, fit, group_fits[0], options)
    parallel = parallel_analysis(explored, **options.pick("seed", "jobs", "progress"))
    efa = added(analyse_efa(explored, parallel, options))
    components.append(compare_counts(explored, efa, options, is_asked_for=options.holdout))

    bootstrap = added(analyse_network(fit, draws, options))
    found, scoring = (
        ega_solution(fit, bootstrap),
        Scoring(survey, correlate(explored, method="pearson"), words, options),
    )
    structure = judge_structure(
        explored.responses, scoring.pearson, fit, found, parallel, declared, draws, options
    )
    components.append(structure_component(structure, fit, bootstrap is not None))
    choice = choose_solution([found, efa_solution(efa), declared], structure.supported, renaming, options)
    domains = added(analyse_domains(scoring, fit, structure, choice))
    factors = added(analyse_factors(scoring, fit, structure, choice, domains, renaming, options.bootstrap))
    scales = scales_in_use(factors, domains, components[-1].tables["scores"])
    paired = pair_occasions(explored, fit, factors, draws, options)
    families = added(compare_scores(survey.study, who, scales, bool(group_fits[0]) + (paired[0] is not None)))
    confirmed = added(confirm_explored(scoring, scales, choice.chosen.is_estimated, is_held))
    if options.holdout:
        names = labels("F", factors.scales)
        components.append(holdout_component(survey, is_held, factors.membership, names, options))
    components += scale_components(survey, options, scales, further=confirmed.further, families=families)
    seen = read.responses.drop(survey.every_row.index[is_held], errors="ignore")
    components.insert(
        1, careless_component(read, careless, about_rows, seen, fit, structure, factors, options)
    )
    diagnostics = added(
        analyse_diagnostics(explored, fit, factors, structure.verdict == "none", draws, options)
    )
    loadings = added(analyse_words(survey, words, factors.membership, factors.scales, options))
    topological = diagnostics.dependent_overlap if diagnostics else 0 * fit.network
    overlap = added(analyse_overlap(explored, words, fit, topological, factors.membership, options))
    groups = added(analyse_groups(explored, group_fits, fit, factors, words, families, draws, options))
    occasions = added(analyse_occasions(explored, paired, fit, factors, families))

    meanings = Meanings(words, survey.items["text"].dropna()) if words else None
    basis = basis_of(factors, next((scale for scale in scales if scale.key == TOTAL), None))
    common = common_factors(fit.correlations, basis.membership, basis.reverse)
    residuals = added(
        analyse_paraphrases(explored, survey, meanings, fit, basis, confirmed.described, options)
    )
    content = added(analyse_content(survey, meanings, factors, common, residuals, options))
    constructs = added(analyse_constructs(definitions, words, factors.items, factors.scales))
    biased = biased_items(survey, who, confirmed.described, options.progress)
    tables = merged(component.tables for component in components)
    evidence = gather(
        explored, scoring.pearson, basis, factors.items["stability"], common, meanings, biased, tables
    )
    verdicts = added(judge_items(evidence, basis, len(explored.responses)))
    components.append(overview_component(meanings, content, factors, verdicts))

    return QuestionnaireResult(
        options=options,
        source=survey.source,
        notes=(*(note for one in components for note in one.notes), *renaming.notes(tables["names"])),
        found=survey.study.found | (words.found if words else {}),
        masked=survey.masked,
        components=tuple(components),
        survey=survey,
        ega=fit,
        bootstrap=bootstrap,
        efa=efa,
        cfa=confirmed.model,
        structure=structure,
        factors=factors,
        domains=domains,
        follow_ups=diagnostics,
        words=words,
        loadings=loadings,
        overlap=overlap,
        residuals=residuals,
        constructs=constructs,
        groups=groups,
        occasions=occasions,
        draws=draws.kept,
    )
