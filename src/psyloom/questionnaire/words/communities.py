"""The words of a questionnaire: their network, its communities, and the items' sentence vectors."""

import gc
from collections.abc import Mapping
from dataclasses import dataclass, field

import igraph
import numpy as np
import pandas as pd

from psyloom.doors import renamed
from psyloom.errors import ModelUnavailableError
from psyloom.language import (
    Encoder,
    WordCommunities,
    WordNetwork,
    closeness_by_community,
    compare_community_methods,
    load_encoder,
    word_communities,
    word_network,
)
from psyloom.language.communities import describe_communities
from psyloom.language.encoders import DEFAULT_THRESHOLDS, Thresholds
from psyloom.language.tokens import normalise
from psyloom.notes import Note
from psyloom.prose import listed
from psyloom.questionnaire.options import WordOptions
from psyloom.questionnaire.presentation import SUGGESTED
from psyloom.questionnaire.renaming import Renaming, unmerged_groups
from psyloom.questionnaire.words.concepts import name_topics
from psyloom.readers import read_lexicon

_WEIGHT_OF_WORDS = 0.35


@dataclass(frozen=True)
class Words:
    network: WordNetwork
    louvain: WordCommunities  # before any merging by the user
    membership: pd.Series = field(repr=False)  # by word
    communities: pd.DataFrame = field(repr=False)  # by community: name, suggested_name, top_words, words, ...
    methods: pd.DataFrame = field(repr=False)
    closeness_tests: pd.DataFrame = field(repr=False)
    encoder: Encoder | None = field(repr=False)
    vectors: pd.DataFrame | None = field(repr=False)  # item by dimension
    valence_source: str | None
    notes: tuple[Note, ...]

    @property
    def thresholds(self) -> Thresholds:
        return self.encoder.thresholds if self.encoder else DEFAULT_THRESHOLDS

    @property
    def found(self) -> dict[str, str]:
        """What was used, for the result's settings."""
        found = {"language": self.network.language.code}
        if self.encoder:
            found |= self.encoder.identity.settings
        return found

    def graph(self) -> igraph.Graph:
        """With the attributes that GraphML can hold. Community 0 is none."""
        graph, words, links = self.network.graph(), self.network.words, self.network.links
        graph.vs["community"] = self.membership.fillna(0).tolist()
        graph.vs["valence"], graph.vs["closeness"] = words["valence"].tolist(), words["closeness"].tolist()
        graph.es["syntactic"], graph.es["synonym"] = links["syntactic"].tolist(), links["synonym"].tolist()
        graph.es["items"] = ["; ".join(items) for items in links["items"]]
        return graph


def fit_words(texts: pd.Series, renaming: Renaming, options: WordOptions) -> Words:
    lexicon, progress = options.lexicon, options.progress
    notes, ratings, source = [], None, None
    if isinstance(lexicon, Mapping):
        ratings, source = lexicon, "the given lexicon"
    elif lexicon is not None:
        (ratings, note), source = read_lexicon(lexicon), "the given lexicon"
        notes.append(note)
    with renamed(texts="items"):
        network = word_network(
            texts, language=options.language, pipeline=options.pipeline, lexicon=ratings, progress=progress
        )
    gc.collect()  # frees the parser before the encoder loads
    notes += network.notes
    if len(wordless := texts.dropna().index.difference(network.mentions["item"], sort=False)):
        text = (
            f"The wording of {listed(wordless)} has no content word, so it adds nothing to the word network."
        )
        notes.append(Note("no_content_words", text))
    louvain = word_communities(network)  # a search for the best, which the seed should not change
    membership, given_names = renaming.apply("community", louvain.membership)
    communities = describe_communities(network, membership).rename(columns={"name": "top_words"})
    communities["stability"] = louvain.table["stability"].loc[unmerged_groups(louvain.membership, membership)]

    encoder = vectors = None
    suggested = pd.Series(None, index=communities.index, dtype="str")
    if options.encoder:
        try:
            encoder = load_encoder(network.language, encoder_model=options.encoder_model, progress=progress)
        except ModelUnavailableError as reason:
            if options.encoder_model is not None or options.constructs is not None:  # they were asked for
                raise
            left_out = (
                "Suggested names are left out, and the items' meanings are compared only by their words."
            )
            notes.append(Note("no_encoder", f"{left_out} {reason}", "warning"))
    if encoder:
        notes += encoder.threshold_notes
        wording = texts.dropna()
        sentences = [normalise(text, network.language) for text in wording]
        vectors = pd.DataFrame(encoder.encode(sentences), index=wording.index)
        meanings = _community_vectors(network, communities, vectors, encoder)
        suggested = name_topics(
            meanings, network.words["valence"].groupby(membership).mean(), encoder
        ).reindex(communities.index)
    communities.insert(0, "suggested_name", suggested)
    communities.insert(0, "name", given_names.reindex(communities.index).fillna(suggested + SUGGESTED))
    return Words(
        network=network,
        louvain=louvain,
        membership=membership,
        communities=communities,
        methods=compare_community_methods(network, louvain.membership),
        closeness_tests=closeness_by_community(network, membership),
        encoder=encoder,
        vectors=vectors,
        valence_source=source or ("VADER" if network.language.code == "en" else None),
        notes=tuple(notes),
    )


def _community_vectors(
    network: WordNetwork, communities: pd.DataFrame, vectors: pd.DataFrame, encoder: Encoder
) -> pd.DataFrame:
    """Mostly the items that draw on a community, since its bare words would lose "hard to" from "relax"."""
    pronouns = set(network.words.index[network.words["word_class"] == "PRON"])
    uses = network.mentions[~network.mentions["word"].isin(pronouns)]
    rows = {}
    for community, words in communities["words"].items():
        if own := [word for word in words if word not in pronouns]:
            shared = uses["word"].isin(own).groupby(uses["item"])
            context = (shared.sum() * shared.mean()).reindex(vectors.index, fill_value=0) @ vectors
            bare = encoder.encode([", ".join(own[:20])])[0]
            rows[community] = context / np.linalg.norm(context) + _WEIGHT_OF_WORDS * bare
    return pd.DataFrame.from_dict(rows, orient="index")
