"""The tables and the summary of the words, for a study and for a draft."""

from typing import Any

import pandas as pd

from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.loadings import SemanticLoadings

_WORD_COLUMNS = ["community", "valence", "closeness", "degree", "tone", "negated", "stem", "items"]


def word_tables(words: Words, loadings: SemanticLoadings, scales: pd.DataFrame) -> dict[str, pd.DataFrame]:
    nodes, communities = words.network.words.assign(community=words.membership), words.communities
    nodes["items"] = words.network.mentions.groupby("word")["item"].agg(tuple)
    nodes = nodes[_WORD_COLUMNS].sort_values(["community", "closeness"], ascending=[True, False])
    named = loadings.table.assign(
        community_name=loadings.table["community"].map(communities["name"].fillna(communities["top_words"])),
        factor_name=loadings.table["factor"].map(scales["name"]),
    )
    return {
        "words": nodes.reset_index(),
        "word_links": words.network.links,
        "communities": communities.reset_index(),
        "community_methods": words.methods,
        "community_closeness": words.closeness_tests,
        "semantic_loadings": named,
    }


def word_summary(words: Words, loadings: SemanticLoadings) -> dict[str, Any]:
    return {
        "language": words.network.language.code,
        "pipeline": words.network.pipeline,
        "encoder": words.encoder and words.encoder.name,
        "n_words": len(words.network.words),
        "n_links": len(words.network.links),
        "n_communities": len(words.communities),
        "modularity": words.louvain.modularity,
        "louvain_agreement": words.louvain.agreement,
        "n_significant_loadings": None if loadings.untestable_reason else len(loadings.significant),
    }
