"""Review a draft scale from its wording alone, before any data exists."""

from dataclasses import replace
from os import PathLike
from pathlib import Path

import igraph
import numpy as np
import pandas as pd

from psyloom.arrays import strongest_pairs
from psyloom.doors import renamed
from psyloom.language.detection import choose_language
from psyloom.language.pipelines import load_pipeline
from psyloom.notes import Note
from psyloom.questionnaire.constructs.analysis import analyse_constructs, definitions_of
from psyloom.questionnaire.renaming import read_names
from psyloom.questionnaire.scales.naming import name_factors, names_to_edit
from psyloom.questionnaire.scales.solutions import numbered_subscales
from psyloom.questionnaire.wording.item_checks import check_items
from psyloom.questionnaire.wording.options import Options
from psyloom.questionnaire.wording.report import report
from psyloom.questionnaire.wording.result import UNNAMED, WordingReview
from psyloom.questionnaire.words.communities import fit_words
from psyloom.questionnaire.words.loadings import semantic_loadings
from psyloom.questionnaire.words.overlap import misplaced_items
from psyloom.readers import read_wording
from psyloom.runs import analysis
from psyloom.stats.louvain import best_louvain

_LOUVAIN_RUNS = 100


@analysis(Options, report)
def review_wording(options: Options) -> WordingReview:
    """Review a draft scale from its wording alone. The subscales of its item table are the intended ones.

    Examples
    --------
    >>> from psyloom import questionnaire
    >>> items = ["I sleep well.", "My desk is tidy and my boss is friendly.", "I do not feel rested."]
    >>> questionnaire.review_wording(items, language="en", encoder=False).items["flags"].tolist()
    [(), ('double-barrelled',), ('negated',)]
    """
    table, notes = read_wording(options.items)
    renaming = read_names(options.names, table["text"][table.index.str.isdecimal()])  # numbers shift
    definitions = definitions_of(options, table["text"])
    with renamed(texts="items"):
        rules = choose_language(options.language, table["text"])
    # While it is held here, the word network uses this parser instead of loading its own.
    parser = load_pipeline(options.pipeline or rules.pipeline, progress=options.progress)
    words = fit_words(table["text"], renaming, replace(options, language=rules.code))
    intended, vectors = numbered_subscales(table["subscale"]), words.vectors
    table = table.assign(predicted=pd.Series(pd.NA, index=table.index, dtype="Int64"))
    similarity = near_duplicates = misplaced = None
    if vectors is not None:
        similarity = vectors @ vectors.T
        cosines = similarity.to_numpy()
        near_duplicates = strongest_pairs(
            table.index, cosines, cosines >= words.thresholds.alike, "similarity"
        )
        table["predicted"] = _predict_structure(vectors, options.seed)
    is_declared = intended.notna().any()
    unmerged = intended if is_declared else table["predicted"]
    membership, given_names = renaming.apply("factor", unmerged)
    scales = name_factors(membership, table["subscale"], words, given_names)
    names = names_to_edit(unmerged, scales, words, renaming)
    if is_declared:
        predicted = name_factors(table["predicted"], pd.Series(None, table.index, dtype="str"), words)
    else:  # the user's names and mergers are then those of the predicted groups
        table["predicted"], predicted = membership, scales.copy()
    members = table.groupby("predicted").groups
    predicted["items"] = [tuple(members[group]) for group in predicted.index]
    if not is_declared:
        text = "Add a subscale column to the item table to test the intended structure."
        notes.append(Note("no_subscales", f"No subscales were declared. {text}"))
    elif vectors is not None:
        misplaced = misplaced_items(vectors, membership, words.thresholds)
    # Predicted groups overlap with the words by construction, so only intended ones are tested.
    tested = membership.where(intended.notna())
    constructs, about_constructs = analyse_constructs(
        definitions, words, table.assign(factor=membership), scales
    )
    return WordingReview(
        options=options,
        source=Path(options.items).name if isinstance(options.items, str | PathLike) else UNNAMED,
        notes=(*notes, *words.notes, *renaming.notes(names)),
        found=words.found,
        items=table.assign(factor=membership).join(check_items(table["text"], rules, parser)),
        scales=scales,
        predicted=predicted,
        words=words,
        loadings=semantic_loadings(
            words.network, words.membership, tested, near_best=words.louvain.near_best, seed=options.seed
        ),
        similarity=similarity,
        near_duplicates=near_duplicates,
        misplaced=misplaced,
        constructs=constructs,
        components=(about_constructs,),
        names=names,
    )


def _predict_structure(vectors: pd.DataFrame, seed: int) -> pd.Series:
    """Group items by what sets them apart from the rest of the scale.

    All items of one scale are alike, so their mean vector is taken away first (as in SQuID; Pellert and
    colleagues). The groups are Louvain communities of the positive cosines that remain.
    """
    ordered = vectors.sort_index()
    centred = (ordered - ordered.mean()).to_numpy()
    centred = centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-9)
    weights = np.triu(np.maximum(centred @ centred.T, 0), 1)
    graph = igraph.Graph.Weighted_Adjacency(weights + weights.T, mode="undirected")
    louvain = best_louvain(graph, runs=_LOUVAIN_RUNS, seed=seed)
    found = pd.Series(louvain.partitions[louvain.best], index=ordered.index).reindex(vectors.index)
    return numbered_subscales(found.where(found.duplicated(keep=False)))
