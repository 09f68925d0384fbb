"""Hand over the verdict on the structure, with its evidence."""

from functools import partial

import pandas as pd

from psyloom.prose import coefficient
from psyloom.psychometrics import EGA
from psyloom.psychometrics.factor.figures import draw_scree
from psyloom.psychometrics.factor.parallel import MOST_ROWS
from psyloom.psychometrics.network.boot_ega import STABLE
from psyloom.questionnaire.presentation import FACTORS, SAMPLE
from psyloom.questionnaire.structure.findings import about_evidence
from psyloom.questionnaire.structure.verdict import CLEAR, LEAST_STABILITY_OF_A_FACTOR, Structure
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import FigureView, Section
from psyloom.report.references import Citations


def structure_component(structure: Structure, fit: EGA, has_bootstrap: bool) -> Component:
    parallel, second = structure.parallel, structure.second
    evidence = {
        "ega": fit.n_factors,
        "parallel_analysis": parallel.n_factors,
        "p_first": parallel.p,
        "second_eigenvalue": second and second.observed,
        "second_with_one_factor": second and second.chance,
        "is_borderline": structure.is_borderline,
    }
    summary = {"structure": structure.verdict, "structure_evidence": evidence}
    tables: dict[str, pd.DataFrame] = {"parallel_analysis": parallel.eigenvalues}
    return Component(tables, partial(_describe, structure, fit, has_bootstrap), summary=summary)


def _describe(
    structure: Structure, fit: EGA, has_bootstrap: bool, tables: Tables, cite: Citations
) -> list[Chapter]:
    some = f" Draws had {MOST_ROWS:,} of the rows." * (fit.estimator.people > MOST_ROWS)
    methods = (
        f"Whether the items had a structure was judged by parallel analysis ({cite('horn1965')}) of the "
        "components of their Pearson correlations, against the 95th percentile of "
        f"{structure.parallel.draws:,} shuffles of each item's answers ({cite('buja1992')})."
    )
    if structure.second:
        methods += (
            " Further dimensions were tested against simulated samples with one factor fewer and the same "
            f"distributions of answers ({cite('green2012')}), at p < {coefficient(CLEAR)}."
        )
    methods += some
    if has_bootstrap and (structure.verdict == "several" or structure.doubt == "no grouping"):
        methods += (
            f" A grouping of the items had to have a mean item stability of {coefficient(STABLE)} overall, "
            f"and of {coefficient(LEAST_STABILITY_OF_A_FACTOR)} in each factor."
        )
    caption = (
        "Leading components above the line of chance count as dimensions. Chance is the answers shuffled."
    )
    figure = FigureView(
        "parallel_analysis", "Parallel analysis", caption, partial(draw_scree, structure.parallel.eigenvalues)
    )
    section = Section("Is there a structure?", about_evidence(structure, fit), [figure])
    return [Chapter(methods=[methods], place=SAMPLE + 2), Chapter(sections=[section], place=FACTORS - 2)]
