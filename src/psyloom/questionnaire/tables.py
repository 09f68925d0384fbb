"""A result as flat tables, and as the summary in results.json."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from psyloom.psychometrics import EFA
from psyloom.questionnaire.loadings import SemanticLoadings
from psyloom.questionnaire.scores import scale_scores
from psyloom.questionnaire.words import Words

if TYPE_CHECKING:
    from psyloom.questionnaire.result import QuestionnaireResult

Tables = dict[str, pd.DataFrame]


def all_tables(result: "QuestionnaireResult") -> Tables:
    survey, factors, bootstrap = result.survey, result.factors, result.bootstrap
    items = factors.items.assign(
        factor_name=factors.membership.map(factors.scales["name"]), column=survey.items["column"]
    )
    answers = survey.responses
    described = pd.DataFrame(
        {
            "answers": answers.count(),
            "missing": answers.isna().sum(),
            "mean": answers.mean(),
            "sd": answers.std(),
        }
    )
    tables = {
        "factors": items[
            ["factor", "stability", "text", "factor_name", "reversed", "subscale", "column"]
        ].reset_index(),
        "scales": factors.scales.reset_index(),
        "scores": scale_scores(survey, factors.membership, items.index[items["reversed"].fillna(False)]),
        "item_statistics": survey.items[["lowest", "highest"]].join(described).reset_index(),
        "correlations_spearman": matrix_table(result.spearman),
        "correlations_used": matrix_table(result.ega.correlations),
        "edges": bootstrap.edges if bootstrap else result.ega.edges,
        "solutions": result.solutions.summary,
        "solution_items": result.solutions.items.join(survey.items["text"]).reset_index(),
        "excluded_columns": survey.excluded,
        "recoded_cells": survey.recoded,
        "names": result.names,
    }
    if bootstrap and bootstrap.is_summarised:
        tables["factor_counts"] = bootstrap.frequencies
        tables["item_allocation"] = bootstrap.allocation.reset_index()
    if follow_ups := result.follow_ups:
        tables["network_loadings"] = follow_ups.loadings.stack().rename("loading").reset_index()
        tables["centrality"] = follow_ups.centrality.reset_index()
        tables["redundant_pairs"] = with_texts(follow_ups.redundancy.pairs, survey.items["text"])
        if follow_ups.stability:
            tables["centrality_stability"] = follow_ups.stability.cs.dropna().reset_index()
            tables["case_dropping"] = follow_ups.stability.levels
    if result.efa:
        tables |= _efa_tables(result.efa)
    if result.words and result.loadings:
        tables |= word_tables(result.words, result.loadings, factors.scales["name"])
    if overlap := result.overlap:
        tables["wording_pairs"] = overlap.pairs
        alike = overlap.pairs[overlap.pairs["alike_in"] != "neither"].sort_values(
            ["alike_in", "similarity"], ascending=[True, False]
        )
        tables["wording_alike"] = with_texts(alike, survey.items["text"])
        tables["wording_misplaced"] = overlap.misplaced.join(survey.items["text"], on="item")
    return tables | (result.groups.tables if result.groups else {})


def word_tables(words: Words, loadings: SemanticLoadings, factor_names: pd.Series) -> Tables:
    table, communities = loadings.table, words.communities
    named = table.assign(
        community_name=table["community"].map(communities["name"].fillna(communities["top_words"])),
        factor_name=table["factor"].map(factor_names),
    )
    return words.tables | {"semantic_loadings": named}


def with_texts(pairs: pd.DataFrame, texts: pd.Series) -> pd.DataFrame:
    return pairs.assign(text_a=pairs["item_a"].map(texts), text_b=pairs["item_b"].map(texts))


def matrix_table(matrix: pd.DataFrame) -> pd.DataFrame:
    return matrix.rename_axis("item").reset_index(allow_duplicates=True)


def _efa_tables(efa: EFA) -> Tables:
    adequacy = efa.adequacy._asdict()
    del adequacy["kmo_by_item"]
    tables = {
        "efa_loadings": efa.loadings,
        "efa_items": efa.items.reset_index(),
        "efa_factors": efa.variance.reset_index(),
        "efa_factor_correlations": efa.factor_correlations,
        "efa_fit": pd.DataFrame([{"n": efa.n, "n_factors": efa.n_factors} | efa.fit | adequacy]),
    }
    return tables | ({"parallel_analysis": efa.parallel.eigenvalues} if efa.parallel else {})


def summarise(result: "QuestionnaireResult") -> dict[str, Any]:
    fit, bootstrap = result.ega, result.bootstrap
    network = {
        "model": fit.model,
        "correlation": fit.correlation,
        "n": fit.n,
        "edges": len(fit.edges),
        "repaired": fit.repaired,
    }
    if fit.lasso:
        network |= {
            name: getattr(fit.lasso, name)
            for name in ("gamma", "penalty", "grid_position", "ebic", "violation")
        }
    summary: dict[str, Any] = {
        **result.survey.counts,
        "n_factors": len(result.factors.scales),
        "purity": result.factors.purity,
        "network": network | {"n_factors": fit.n_factors, "unidimensional": fit.unidimensional},
    }
    if bootstrap:
        shares = dict(zip(bootstrap.frequencies["n_factors"], bootstrap.frequencies["share"], strict=True))
        summary["bootstrap"] = {"draws": bootstrap.draws, "failures": bootstrap.failures, "n_factors": shares}
    if result.efa:
        summary["efa"] = result.tables["efa_fit"].to_dict("records")[0]
    if result.words and result.loadings:
        summary |= summarise_words(result.words, result.loadings)
    if result.overlap:
        summary["wording_overlap"] = {"r": result.overlap.correlation, "p": result.overlap.p}
    if result.groups:
        summary["groups"] = {label: group.people for label, group in result.groups.by_label.items()}
    return summary | {"findings": result.findings}


def summarise_words(words: Words, loadings: SemanticLoadings) -> dict[str, Any]:
    return {
        "language": words.network.language.code,
        "pipeline": words.network.pipeline,
        "encoder": words.encoder and words.encoder.name,
        "n_words": len(words.network.words),
        "n_links": len(words.network.links),
        "n_communities": len(words.communities),
        "modularity": words.louvain.modularity,
        "louvain_agreement": words.louvain.agreement,
        "n_significant_loadings": None if loadings.obstacle else len(loadings.significant),
    }
