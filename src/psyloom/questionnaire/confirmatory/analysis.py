"""The tables of a confirmatory model and its rivals."""

from functools import partial

import pandas as pd

from psyloom.prose import listed
from psyloom.psychometrics.sem.composites import composite
from psyloom.psychometrics.sem.indices import verdict_on
from psyloom.questionnaire.confirmatory.comparison import Comparison, General, loadings_of
from psyloom.questionnaire.confirmatory.findings import Subject
from psyloom.questionnaire.confirmatory.models import Specification, kind_of
from psyloom.questionnaire.confirmatory.report import describe
from psyloom.questionnaire.descriptives.report import Further
from psyloom.questionnaire.domains.report import TOTAL
from psyloom.report.columns import share
from psyloom.report.component import Component
from psyloom.report.document import Column, TableView, view

_FIRST = ["model", "estimator", "n", "chi_square", "df", "p", "cfi", "tli", "rmsea", "srmr"]
_MOST_SUGGESTIONS = 1_000


def model_component(comparison: Comparison, subject: Subject, texts: pd.Series) -> Component:
    declared, rows = comparison.declared, []
    for name, fit in comparison.fits.items():
        test = comparison.differences.get(name)
        change = dict(
            zip(("delta_chi_square", "delta_df", "delta_p"), test or [float("nan")] * 3, strict=True)
        )
        about = {"verdict": verdict_on(fit.fit), "proper": not fit.notes}
        rows.append({"model": name, "estimator": fit.estimator, **fit.fit, **change, **about})
    table = pd.DataFrame(rows).astype({"n": int, "df": int, "n_parameters": int})
    parameters = pd.concat(
        [fit.parameters.assign(model=name, group="") for name, fit in comparison.fits.items()],
        ignore_index=True,
    )
    tables = {
        "fit": table[[*_FIRST, *table.columns.drop(_FIRST)]],
        "parameters": parameters[["model", "group", *declared.parameters]],
        "residuals": declared.residuals,
        "modification_indices": declared.modification_indices.head(_MOST_SUGGESTIONS),
    }
    summary = {"fit": tables["fit"][[*_FIRST, "verdict"]].iloc[0].to_dict()}
    if general := comparison.general:
        summary["general_factor"] = {"model": general.model, "omega_h": general.omega_h, "ecv": general.ecv}
    return Component(
        tables, partial(describe, comparison, subject, texts), [*declared.notes, *comparison.notes], summary
    )


def model_reliability(comparison: Comparison) -> Further | None:
    """For the table of scales. An improper solution gives none."""
    specification, fit, rows = comparison.specification, comparison.declared, {}
    if fit.notes:
        return None
    loadings, is_bifactor = loadings_of(fit), kind_of(fit.statements) == "bifactor"
    for factor, scale in specification.scales.items():
        found = composite(fit, factor, scale.items, comparison.reversed_in(factor))
        own = {"composite_reliability": found.reliability, "ave": found.extracted}
        rows[scale.key] = dict.fromkeys(own, float("nan")) if is_bifactor else own
    note = (
        "CR is the share of a score's variance that its factor explains in the confirmatory model "
        f"({fit.estimator.upper()}), and AVE is the mean squared standardised loading."
    ) * (not is_bifactor)
    views = []
    if general := comparison.general:
        whole = next(
            (one.key for one in specification.scales.values() if len(one.items) == loadings["rhs"].nunique()),
            TOTAL,
        )
        rows[whole] = rows.get(whole, {}) | {"omega_h": general.omega_h, "ecv": general.ecv}
        for factor, size in general.specific.items():
            rows[specification.scales[factor].key]["omega_h"] = size
        views.append(_general_view(general, specification))
    columns = [share("composite_reliability", "CR"), share("ave", "AVE")]
    return Further(pd.DataFrame.from_dict(rows, orient="index"), columns, note, views)


def _general_view(general: General, specification: Specification) -> TableView:
    rows = [{"name": "All items, from the general factor", "omega_h": general.omega_h, "ecv": general.ecv}]
    rows += [
        {"name": f"{specification.scales[factor].heading}, from its own factor", "omega_h": size}
        for factor, size in general.specific.items()
    ]
    note = (
        "ωH is the share of the sum's variance that the factor explains, and ECV is the general factor's "
        "share of the items' common variance. They come from another model than ω does, so ωH can exceed it."
    )
    if general.turned:
        note += f" The sum of all items reverses {listed(map(specification.label, general.turned))}."
    columns = [Column("name", "Sum"), share("omega_h", "ωH"), share("ecv", "ECV")]
    return view(
        f"Omega hierarchical in the {general.model} model",
        "scale_statistics",
        pd.DataFrame(rows),
        columns,
        note=note,
        for_manuscript=True,
    )
