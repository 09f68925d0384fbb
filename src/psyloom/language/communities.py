"""Communities of words: the best of many Louvain runs, each named by its most distinctive words.

The paper checks them in two ways: against other methods, and by closeness inside against outside.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations

import igraph
import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import squareform
from scipy.stats import kruskal

from psyloom.errors import check_at_least
from psyloom.language.network import WordNetwork
from psyloom.parallel import DEFAULT_SEED, seeded_igraph
from psyloom.stats import adjusted_rand, benjamini_hochberg
from psyloom.stats.louvain import best_louvain

_WORDS_IN_A_NAME = 3
_MOST_NEAR_BEST = 200

NEAR_BEST = 0.02
"""A partition is nearly the best if its modularity falls short by no more than this share."""

MOST_LINKS_FOR_BETWEENNESS = 1_500
"""Edge betweenness takes time with the cube of the network's size, so a larger one goes without."""


@dataclass(frozen=True)
class WordCommunities:
    """The best of many Louvain runs on a word network, as `word_communities` gives it.

    Attributes
    ----------
    membership
        Each word's community. 1 is the largest, and an isolated word has none.
    table
        A row for each community: name, n_words, words (the most distinctive first) and stability, which is
        its mean Jaccard index with its best match in each run.
    modularity
        That of the best run.
    runs
        The number of runs.
    agreement
        The mean adjusted Rand index between each run and the best.
    share_best
        The share of runs that found the best partition itself.
    near_best
        Words by partitions: the best 200 different ones whose modularity is within 2% of the highest.

    Examples
    --------
    >>> from psyloom.language import word_communities, word_network
    >>> network = word_network({"q1": "Dogs chase cats.", "q2": "Rain floods rivers."}, language="en")
    >>> word_communities(network, runs=10).share_best
    1.0
    """

    membership: pd.Series = field(repr=False)
    table: pd.DataFrame = field(repr=False)
    modularity: float
    runs: int
    agreement: float
    share_best: float
    near_best: pd.DataFrame = field(repr=False)


def word_communities(network: WordNetwork, *, runs: int = 1_000, seed: int = DEFAULT_SEED) -> WordCommunities:
    """Find communities of words by Louvain's method.

    One run depends on luck, so this keeps the best of many and reports how well they agree.

    Parameters
    ----------
    network
        The result of `word_network`.
    runs
        The number of runs.
    seed
        The same seed gives the same communities.

    Examples
    --------
    >>> from psyloom.language import word_communities, word_network
    >>> network = word_network({"q1": "Dogs chase cats.", "q2": "Rain floods rivers."}, language="en")
    >>> word_communities(network, runs=10).table["n_words"].tolist()
    [3, 3]
    """
    check_at_least("runs", runs, 1)
    linked = network.words.index[network.words["degree"] > 0]
    if linked.empty:
        membership = pd.Series(pd.NA, index=network.words.index, name="community", dtype="Int64")
        table = describe_communities(network, membership).assign(stability=np.nan)
        return WordCommunities(membership, table, np.nan, runs, np.nan, np.nan, pd.DataFrame(index=linked))

    found = best_louvain(network.linked_graph(), runs=runs, seed=seed)
    membership = pd.Series(found.labels, index=linked, name="community", dtype="Int64")
    membership = membership.reindex(network.words.index)
    table = describe_communities(network, membership)
    table["stability"] = [
        _stability(found.labels == community, found.partitions) for community in table.index
    ]
    is_best = (found.partitions == found.partitions[found.best]).all(axis=1)
    ranked = np.argsort(-found.modularities, kind="stable")
    near = ranked[found.modularity - found.modularities[ranked] <= NEAR_BEST * abs(found.modularity) + 1e-12]
    near_best = pd.DataFrame(found.partitions[near], columns=linked).drop_duplicates(ignore_index=True)
    agreement, share_best = float(found.agreement.mean()), float(is_best.mean())
    return WordCommunities(
        membership, table, found.modularity, runs, agreement, share_best, near_best.head(_MOST_NEAR_BEST).T
    )


def describe_communities(network: WordNetwork, membership: pd.Series) -> pd.DataFrame:
    """Each community's words, the most distinctive first.

    Those have many links, most of them inside it, and a strong valence. "I" and "feel" tell little.
    """
    links = network.links
    inside = links[(links["word_a"].map(membership) == links["word_b"].map(membership)).fillna(False)]
    words = network.words.assign(community=membership)
    links_inside = pd.concat([inside["word_a"], inside["word_b"]]).value_counts()
    words["distinctiveness"] = links_inside.reindex(words.index, fill_value=0) ** 2 / words["degree"]
    words["distinctiveness"] *= 1 + 3 * words["valence"].abs().fillna(0)
    words.loc[words.index.isin(network.language.light_words), "distinctiveness"] = 0.0
    words.loc[words["word_class"] == "PRON", "distinctiveness"] = -1.0
    ranked = words.sort_values(["distinctiveness", "n_items"], ascending=False, kind="stable").groupby(
        "community"
    )
    rows = [
        (community, ", ".join(group.index[:_WORDS_IN_A_NAME]), len(group), tuple(group.index))
        for community, group in ranked
    ]
    return pd.DataFrame(rows, columns=["community", "name", "n_words", "words"]).set_index("community")


def _stability(members: np.ndarray, partitions: np.ndarray) -> float:
    """The mean, over runs, of the Jaccard index between a community and its best match in that run."""
    matches = []
    for partition in partitions:
        sizes = np.bincount(partition)
        shared = np.bincount(partition[members], minlength=len(sizes))
        matches.append((shared / (sizes + members.sum() - shared)).max())
    return float(np.mean(matches))


def compare_community_methods(network: WordNetwork, louvain: pd.Series) -> pd.DataFrame:
    """Compare Louvain's communities with those of four other methods.

    The table gives each method's modularity, the sizes of its communities, and its adjusted Rand index with
    Louvain. Isolated words are left out, and so is edge betweenness above 1,500 links.

    Parameters
    ----------
    network
        The result of `word_network`.
    louvain
        Each word's Louvain community.

    Examples
    --------
    >>> from psyloom.language import compare_community_methods, word_communities, word_network
    >>> network = word_network({"q1": "Dogs chase cats.", "q2": "Rain floods rivers."}, language="en")
    >>> membership = word_communities(network, runs=10).membership
    >>> compare_community_methods(network, membership)["communities"].tolist()
    [2, 2, 2, 2, 2]
    """
    graph = network.linked_graph()
    of_sizes = ["communities", "smallest", "median_size", "largest", "singletons"]
    columns = ["method", "modularity", *of_sizes, "agreement"]
    if not graph.vcount():
        return pd.DataFrame(columns=columns)
    partitions = {"Louvain": louvain[graph.vs["name"]].tolist()}
    with seeded_igraph(0):
        if graph.ecount() <= MOST_LINKS_FOR_BETWEENNESS:
            partitions["edge betweenness"] = graph.community_edge_betweenness().as_clustering().membership
        partitions["clique percolation"] = _clique_percolation(graph)
        partitions["hierarchical"] = _average_linkage(graph)
    partitions["spectral"] = _spectral(graph)
    rows = []
    for method, labels in partitions.items():
        codes = pd.factorize(np.array(labels))[0]
        sizes = np.bincount(codes)
        agreement = adjusted_rand(pd.Series(codes), pd.Series(partitions["Louvain"]))
        described = (len(sizes), sizes.min(), np.median(sizes), sizes.max(), (sizes == 1).sum())
        rows.append((method, graph.modularity(codes.tolist()), *described, agreement))
    return pd.DataFrame(rows, columns=columns)


def closeness_by_community(network: WordNetwork, membership: pd.Series) -> pd.DataFrame:
    """Test each community's closeness against that of all other linked words.

    The table gives both medians, the Kruskal-Wallis H, and p before and after the Benjamini-Hochberg
    adjustment.

    Parameters
    ----------
    network
        The result of `word_network`.
    membership
        Each word's community.

    Examples
    --------
    >>> from psyloom.language import closeness_by_community, word_communities, word_network
    >>> network = word_network({"q1": "Dogs chase cats.", "q2": "Rain floods rivers."}, language="en")
    >>> membership = word_communities(network, runs=10).membership
    >>> closeness_by_community(network, membership)["community"].tolist()
    [1, 2]
    """
    assigned = membership.dropna()
    closeness = network.words["closeness"][assigned.index].round(12)
    rows = []
    for community in sorted(assigned.unique()):
        inside, outside = closeness[assigned == community], closeness[assigned != community]
        statistic, p = (
            kruskal(inside, outside) if len(outside) and closeness.nunique() > 1 else (np.nan, np.nan)
        )
        rows.append((community, inside.median(), outside.median() if len(outside) else np.nan, statistic, p))
    table = pd.DataFrame(rows, columns=["community", "median_inside", "median_outside", "h", "p"])
    return table.assign(p_adjusted=benjamini_hochberg(table["p"]))


def _clique_percolation(graph: igraph.Graph) -> Sequence[int]:
    """Chains of triangles that share a link. A word in several goes to the one where it has most."""
    triangles = graph.list_triangles()
    links = {link: number for number, link in enumerate(graph.get_edgelist(), len(triangles))}
    joins = [
        (one, links[link])
        for one, corners in enumerate(triangles)
        for link in combinations(sorted(corners), 2)
    ]
    chains = igraph.Graph(len(triangles) + len(links), joins).connected_components().membership
    memberships = pd.DataFrame(
        [(word, chains[one]) for one, corners in enumerate(triangles) for word in corners],
        columns=["word", "chain"],
    )
    best = memberships.value_counts().reset_index().drop_duplicates("word").set_index("word")["chain"]
    return [best.get(word, -1 - word) for word in range(graph.vcount())]


def _average_linkage(graph: igraph.Graph) -> Sequence[int]:
    """On the lengths of shortest paths, cut where modularity is highest."""
    distances = np.minimum(np.array(graph.distances(), dtype=float), graph.vcount())
    tree = linkage(squareform(distances), "average")
    cuts = cut_tree(tree, n_clusters=np.arange(1, min(graph.vcount(), 100)))
    return max(cuts.T.tolist(), key=graph.modularity)


def _spectral(graph: igraph.Graph) -> Sequence[int]:
    """Newman's leading eigenvector. igraph's own version uses ARPACK, which often fails on small networks."""
    adjacency = np.array(graph.get_adjacency().data, dtype=float)
    degrees = adjacency.sum(axis=0)
    surplus = adjacency - np.outer(degrees, degrees) / degrees.sum()
    labels = np.array(graph.connected_components().membership)
    waiting = list(range(labels.max() + 1))
    while waiting:
        members = np.flatnonzero(labels == (label := waiting.pop()))
        block = surplus[np.ix_(members, members)]
        block -= np.diag(block.sum(axis=0))
        sides = np.where(np.linalg.eigh(block).eigenvectors[:, -1] > 0, 1.0, -1.0)
        if sides @ block @ sides > 1e-9:
            labels[members[sides > 0]] = labels.max() + 1
            waiting += [label, int(labels.max())]
    return labels.tolist()
