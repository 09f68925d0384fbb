"""The paraphrases: what they add to reliability, and the model that allows for them."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.errors import DataError, FitError
from psyloom.psychometrics import EGA, cfa, reliability
from psyloom.psychometrics.factor.reliability import keyed_moments
from psyloom.psychometrics.sem.syntax import COVARIES, LOADS, Statement, observed_in, write
from psyloom.questionnaire.confirmatory.comparison import Comparison
from psyloom.questionnaire.confirmatory.files import write_models
from psyloom.questionnaire.confirmatory.models import unused
from psyloom.questionnaire.options import Options
from psyloom.questionnaire.paraphrases.report import MODEL, describe
from psyloom.questionnaire.paraphrases.residuals import FEWEST_ITEMS, WordingResiduals, wording_residuals
from psyloom.questionnaire.presentation import SUGGESTED, absent, with_texts
from psyloom.questionnaire.scales.basis import Basis
from psyloom.questionnaire.words.analysis import mantel_permutations
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.readers import Survey
from psyloom.report.component import Component


def analyse_paraphrases(
    explored: Survey,
    survey: Survey,
    meanings: Meanings | None,
    fit: EGA,
    basis: Basis,
    model: Comparison | None,
    options: Options,
) -> tuple[WordingResiduals | None, Component]:
    """The pairs are found among the `explored` people, and the reliability is that of the whole `survey`."""
    if (
        meanings is None
        or len(meanings.vectors) < FEWEST_ITEMS
        or not basis.membership.dropna().duplicated().any()
    ):
        return absent()
    found = wording_residuals(
        explored,
        meanings.vectors,
        basis.membership,
        correlations=fit.correlations,
        related=meanings.related,
        permutations=mantel_permutations(len(meanings.vectors), options),
        seed=options.seed,
    )
    statements = [Statement(pair.item_a, COVARIES, pair.item_b) for pair in found.paraphrases.itertuples()]
    lines = [write([one]) for one in statements]
    pairs = with_texts(found.pairs, survey.items["text"])
    tables = {
        "wording_residuals": pairs.assign(model_line=pd.Series(lines, found.paraphrases.index, dtype="str"))
    }
    if rows := [row for factor in basis.names if (row := _owed(factor, found.paraphrases, survey, basis))]:
        tables["paraphrase_reliability"] = pd.DataFrame(rows)
    summary = {"wording_residuals": {"r": found.r, "p": found.p, "n_paraphrases": len(lines)}}
    modelled = set(observed_in(model.declared.statements)) if model else set()
    added = [one for one in statements if {one.lhs, one.rhs} <= modelled]
    chapters = partial(describe, found, meanings.related, basis, bool(added))
    return found, Component(
        tables,
        chapters,
        summary=summary,
        attach=partial(_write_model, model, added) if model and added else None,
    )


def _write_model(model: Comparison, added: list[Statement], folder: Path) -> None:
    """For `psyloom confirm` and for lavaan. It is only written, so it needs no fit of its own."""
    names = {
        factor: unused(label, observed_in(model.declared.statements))
        for factor, label in model.specification.labels.items()
        if not label.endswith(SUGGESTED) and "," not in label  # a list of words is no name
    }
    named = [one._replace(lhs=names.get(one.lhs, one.lhs)) for one in model.declared.statements]
    widened = replace(model.declared, statements=(*named, *added))
    write_models(folder, {MODEL: widened}, model.specification.flipped, {}, {})


def _owed(factor: int, pairs: pd.DataFrame, survey: Survey, basis: Basis) -> dict[str, float] | None:
    """Alpha and omega count what a pair shares as true variance. Here it counts as error."""
    items = list(basis.membership.index[basis.membership.isin([factor])])
    own = pairs[pairs["item_a"].isin(items) & pairs["item_b"].isin(items)]
    if own.empty:
        return None
    answers, reverse = survey.responses[items], set(items).intersection(basis.reverse)
    moments, (alpha, omega) = keyed_moments(answers, reverse)[1], reliability(answers, reverse=reverse)
    first, second = (pd.Index(items).get_indexer(own[end]) for end in ("item_a", "item_b"))
    names = [f"item{place}" for place in range(len(items))]
    model = [Statement("factor", LOADS, name, is_freed=True) for name in names]
    model += [Statement("factor", COVARIES, "factor", 1.0)]
    model += [Statement(names[one], COVARIES, names[other]) for one, other in zip(first, second, strict=True)]
    row = {"factor": factor, "pairs": len(own), "alpha": alpha, "alpha_without": np.nan}
    row |= {"omega": omega, "omega_without": np.nan}
    try:
        fit = cfa(pd.DataFrame(moments.pearson, columns=names), model, n=len(survey.responses))
    except (DataError, FitError):  # too few items are left to anchor the factor
        return row
    if fit.notes:
        return row
    estimates = fit.parameters.set_index(["lhs", "op", "rhs"])["estimate"].to_dict()
    loadings = np.array([estimates["factor", LOADS, name] for name in names])
    shared = np.array([estimates[one[:3]] for one in model[-len(own) :]])
    unique, sd = (
        sum(estimates[name, COVARIES, name] for name in names),
        np.sqrt(moments.covariance.diagonal()),
    )
    owed = len(items) / (len(items) - 1) * 2 * shared @ (sd[first] * sd[second]) / moments.covariance.sum()
    common = loadings.sum() ** 2
    return row | {
        "alpha_without": alpha - owed,
        "omega_without": common / (common + unique + 2 * shared.sum()),
    }
