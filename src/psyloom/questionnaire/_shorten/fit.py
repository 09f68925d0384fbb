"""The confirmatory fit of the short form and of the full one, among the held-out people."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from psyloom.errors import DataError, FitError
from psyloom.notes import Note
from psyloom.progress import Progress, silent
from psyloom.psychometrics import cfa
from psyloom.psychometrics.sem.indices import verdict_on
from psyloom.questionnaire._shorten.quality import Items
from psyloom.questionnaire._shorten.subscales import Subscales
from psyloom.questionnaire.confirmatory.comparison import Comparison, compare_models
from psyloom.questionnaire.confirmatory.findings import Subject, about_fit, indices
from psyloom.questionnaire.confirmatory.methods import methods_of
from psyloom.questionnaire.confirmatory.models import of_scales
from psyloom.questionnaire.confirmatory.report import fit_view
from psyloom.questionnaire.presentation import FACTORS, Rank
from psyloom.readers import Survey
from psyloom.report.component import Chapter, Component, Tables
from psyloom.report.document import Section, TableView
from psyloom.report.references import Citations

SHORT, FULL = "short form", "full form"

_CAUTION = "The two models have different items, so no test compares them, and the indices depend on length."
_SUBJECT = Subject(
    "the short form's {} model", FACTORS + 2, Rank.RIVALS, "in the held-out half", is_brief=True
)


def fit_forms(
    held: Survey, subscales: Subscales, form: Items, pearson: pd.DataFrame, progress: Progress
) -> tuple[dict[str, Comparison], list[Note]]:
    """`pearson`, from the choosing half, tells which items can set their factors' units."""
    whole = {name: one.items for name, one in subscales.full.items()}
    fits, notes, estimator = dict[str, Comparison](), [], None
    progress("Fitting both forms", 0, 0)
    for model, items in ((FULL, whole), (SHORT, form)):
        scales = {
            name: replace(one, items=items[name], reverse=tuple(i for i in one.reverse if i in items[name]))
            for name, one in subscales.full.items()
        }
        specification = of_scales(scales.items(), pearson)
        try:
            fit = cfa(
                specification.answers(held)[held.is_fitted], specification.statements, estimator=estimator
            )
            fits[model] = compare_models(fit, specification, held.items["domain"], silent, only=())
        except (DataError, FitError) as problem:
            text = f"The {model}'s model could not be fitted in the held-out half, so its fit is unknown."
            notes.append(
                Note(_code(model), f"{text} {str(problem).partition('. ')[0].rstrip('.')}.", "warning")
            )
        else:
            estimator = fit.estimator  # only indices from one estimator can be compared
            notes += [note.prefixed(f"In the {model}: ") for note in fit.notes]
    return dict(reversed(fits.items())), notes


def fit_component(fits: Mapping[str, Comparison], notes: list[Note]) -> Component:
    rows = [
        {
            "model": model,
            "estimator": fit.estimator,
            **fit.fit,
            "verdict": verdict_on(fit.fit),
            "proper": not fit.notes,
        }
        for model, fit in ((model, one.declared) for model, one in fits.items())
    ]
    tables = {"fit": pd.DataFrame(rows).astype({"n": int, "df": int, "n_parameters": int})} if rows else {}
    summary = {"fit": rows[0]} if SHORT in fits else {}
    failures = [note for note in notes if note.code == _code(SHORT)]
    return Component(tables, partial(_describe, fits, failures), notes, summary)


def _code(model: str) -> str:
    return f"{model.replace(' ', '_')}_not_fitted"


def _view(table: pd.DataFrame) -> TableView:
    """Someone may have answered only items that were dropped."""
    shown, sizes = fit_view(table), table["n"]
    return replace(
        shown, note=shown.note + f" The full form has n = {sizes.max():,}." * (sizes.nunique() > 1)
    )


def _describe(
    fits: Mapping[str, Comparison], failures: list[Note], tables: Tables, cite: Citations
) -> list[Chapter]:
    sections = (
        [Section("Fit in the held-out half", [_CAUTION], tables=[_view(tables["fit"])])] if fits else []
    )
    if SHORT not in fits:
        return [Chapter(failures, sections, place=_SUBJECT.place, rank=_SUBJECT.rank)]
    finding, methods = about_fit(fits[SHORT], _SUBJECT), methods_of(fits[SHORT], _SUBJECT, cite)
    if FULL in fits:
        full = fits[FULL].declared
        methods += " The full form was fitted in the same way, to the same held-out half."
        if fits[SHORT].declared.fit["df"] and not full.notes:
            text = f"{finding} The full form's scaled indices were {indices(full.fit)}."
            finding = Note(finding.code, text, finding.level)
    return [Chapter([finding], sections, [methods], _SUBJECT.place, _SUBJECT.rank)]
