"""What the report says of the words, the semantic loadings, and wording against responses."""

from functools import partial

import pandas as pd

from psyloom.doors import option
from psyloom.language.communities import NEAR_BEST
from psyloom.language.encoders.registry import Card
from psyloom.notes import Note
from psyloom.prose import coefficient, counted, listed, percent, spanned
from psyloom.psychometrics.network.uva import NOTABLE_OVERLAP
from psyloom.questionnaire.presentation import (
    DETAIL,
    FACTOR,
    ITEM,
    TEXT,
    WORDED_PAIR,
    WORDS,
    Rank,
    labels,
    numbered,
    upper_first,
)
from psyloom.questionnaire.words.communities import Words
from psyloom.questionnaire.words.figures import MOST_WORDS_DRAWN, draw_word_network, heat_map
from psyloom.questionnaire.words.findings import about_loadings, about_overlap, about_words
from psyloom.questionnaire.words.loadings import SemanticLoadings
from psyloom.questionnaire.words.overlap import WordingOverlap
from psyloom.report.columns import P_ADJUSTED, P, decimal, percentage, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations

_COMMUNITY = numbered("community", "Community", "C")


def describe_words(
    words: Words, loadings: SemanticLoadings, scales: pd.DataFrame, tables: Tables, cite: Citations
) -> list[Chapter]:
    found = [*about_words(words), about_loadings(words, loadings, scales)]
    sections = word_sections(words, loadings, scales, tables)
    return [Chapter(found, sections, [word_methods(words, loadings, cite)], WORDS, Rank.SEMANTIC_LOADINGS)]


def describe_no_wording(tables: Tables, cite: Citations) -> list[Chapter]:
    text = "The items have no wording, so there are no semantic loadings. The notes say how to add it."
    return [Chapter([Note("no_wording", text)], rank=Rank.NO_WORDING, results=())]


def describe_overlap(overlap: WordingOverlap, card: Card, tables: Tables, cite: Citations) -> list[Chapter]:
    methods = (
        f"Items were also embedded with {card.title} ({cite(card.citation)}). Their cosine similarities were "
        "related to the absolute correlations of their answers by a Mantel test with "
        f"{overlap.permutations:,} permutations."
    )
    text = [
        "Items that say similar things tend to be answered alike. That is what a valid scale should show, "
        "but it is also what people do when they answer the phrasing instead of the question. So overlap "
        "can be an artefact as well as validity, and these numbers cannot tell which."
    ]
    columns = [Column("alike_in", "Alike in"), *WORDED_PAIR]
    columns += [share("similarity", "Cosine"), share("correlation", "r")]
    note = (
        f"Alike in wording: a cosine of {coefficient(overlap.thresholds.alike)} or more. Alike in "
        f"responses: a topological overlap of {coefficient(NOTABLE_OVERLAP)} or more in the network, and a "
        "correlation beyond their factor. Pairs alike in both are the first to consider for removal."
    )
    views = [
        view("Pairs that are alike", "wording_alike", tables["wording_alike"], columns, note=note),
        misplaced_view(tables, "Items whose wording points to another factor"),
    ]
    title, caption = (
        "Wording against responses",
        "Each point is a pair of items. The line is the least-squares fit.",
    )
    section = Section(
        title, text, [FigureView("wording_overlap", title, caption, overlap.plot)], views, folded=True
    )
    return [
        Chapter(about_overlap(overlap), methods=[methods], place=WORDS + 1, rank=Rank.WORDING_OVERLAP),
        Chapter(sections=[section], place=DETAIL + 2),
    ]


def misplaced_view(tables: Tables, title: str) -> TableView:
    columns = [ITEM, TEXT, FACTOR, numbered("points_to", "Nearer to")]
    columns += [share("similarity_own", "Own"), share("similarity_other", "Other")]
    note = "Mean cosine with the other items of its own factor, and with those of the nearest one."
    return view(title, "wording_misplaced", tables["wording_misplaced"], columns, note=note)


def word_sections(
    words: Words, loadings: SemanticLoadings, scales: pd.DataFrame, tables: Tables
) -> list[Section]:
    sections = []
    if len(words.network.words):
        sections.append(Section("Words", _about_louvain(words), [_network(words)], _views(words, tables)))
    if len(loadings.table):
        sections.append(_loadings_section(loadings, words.communities, scales, tables["semantic_loadings"]))
    return sections


def _about_louvain(words: Words) -> list[str]:
    if words.communities.empty:
        return []
    louvain = words.louvain
    suggested = "Names that are marked as suggested are a language model's, so judge them by the words "
    suggested = f"{suggested}beside them. " if words.encoder else ""
    return [
        f"The {words.network.language.name} wording makes a network of {len(words.network.words)} words in "
        f"{counted(len(words.communities), 'community', 'communities')}. "
        f"They are the best of {louvain.runs:,} Louvain runs (modularity "
        f"{coefficient(louvain.modularity)}). On average a run agrees with them at "
        f"{coefficient(louvain.agreement)} (adjusted Rand index), and {percent(louvain.share_best)} of the "
        "runs found exactly these. The semantic loadings were also computed on "
        f"{counted(louvain.near_best.shape[1], 'partition')} within {percent(NEAR_BEST)} of that modularity.",
        f"{suggested}To rename or merge communities or factors, copy "
        f"tables/names.csv, fill in its name column, and pass it with {option('names')}. Rows with one name "
        "are merged.",
    ]


def _network(words: Words) -> FigureView:
    network, count = words.network, len(words.network.words)
    colours = "Blue words are positive and orange words negative. " if words.valence_source else ""
    caption = (
        f"Words are linked if they are at most {network.max_distance} steps apart in an item's parse "
        f"tree{', or are synonyms' if network.language.code == 'en' else ''}. Larger words have higher "
        f"closeness, and the most central is framed. {colours}Each bubble is a community."
    )
    if count > MOST_WORDS_DRAWN:
        caption += f" Each shows only its main words: {MOST_WORDS_DRAWN} of {count:,} in all."
    draw = partial(draw_word_network, network, words.membership, words.communities)
    return FigureView("word_network", "The network of words", caption, draw)


def _views(words: Words, tables: Tables) -> list[TableView]:
    table = tables["communities"].assign(label=list(labels("C", words.communities, 80).values()))
    columns = [Column("label", "Community"), Column("words", "Words, the most telling first")]
    columns.append(share("stability", "Stability"))
    note = "Stability is the mean Jaccard index between the community and its best match in each Louvain run."
    views = [view("Communities of words", "communities", table, columns, note=note, for_manuscript=True)]

    def folded(title: str, source: str, columns: list[Column], note: str, **look: bool) -> TableView:
        return view(title, source, tables[source], columns, note=note, folded=True, **look)

    columns = [Column("word", "Word"), _COMMUNITY, share("valence", "Valence")]
    columns += [number("degree", "Links"), share("closeness", "Closeness")]
    views.append(folded("Words", "words", columns, "tables/word_links.csv traces each link to its items."))

    title = "Methods of community detection compared"
    columns = [Column("method", "Method", upper_first), share("modularity", "Modularity", 3)]
    columns += [number("communities", "Communities"), number("smallest", "Smallest")]
    columns += [number("median_size", "Median", "{:g}".format), number("largest", "Largest")]
    columns += [number("singletons", "Singletons"), share("agreement", "Agreement")]
    note = "Agreement is the adjusted Rand index with Louvain. "
    note += "Edge betweenness is skipped for very large networks."
    views.append(folded(title, "community_methods", columns, note, for_manuscript=True))

    title = "Closeness inside and outside each community"
    columns = [_COMMUNITY, share("median_inside", "Median inside"), share("median_outside", "Median outside")]
    columns += [decimal("h", "H"), P, P_ADJUSTED]
    note = "Kruskal–Wallis tests. Words in one network are not independent, so read these as descriptions."
    return [*views, folded(title, "community_closeness", columns, note)]


def _loadings_section(
    loadings: SemanticLoadings, communities: pd.DataFrame, scales: pd.DataFrame, table: pd.DataFrame
) -> Section:
    permuted, to = ("items", "factors") if loadings.test == "permutation" else ("words", "communities")
    marks = "Adjusted p: * < .05, ** < .01, *** < .001."
    note = "One-sided signed-rank tests, adjusted over all cells by the Benjamini–Hochberg method. "
    if loadings.test == "permutation":
        marks = f"Stars mark cells in which more items use the community than chance gives. {marks}"
        note = (
            "The exact one-sided test is of the number of the factor's items that use the community's words, "
            "adjusted over all cells for the false discovery rate. "
        )
    if loadings.untestable_reason:
        marks, note = f"No test is possible, because {loadings.untestable_reason}.", ""
    note += "The range holds the loadings of 90% of the near-best partitions of the words."
    note += " Holds is the share of those in which p is below .05." * bool(table["holds"].count())
    table = table.assign(
        range=[spanned(ends, opening="") for ends in table[["loading", "low", "high"]].to_numpy()],
        use=[
            f"{count} ({chance:.1f})"
            for count, chance in zip(table["items"], table["expected_items"], strict=True)
        ],
        shown_words=[
            listed(sorted(words, key=communities.at[one, "words"].index), most=5)
            for one, words in zip(table["community"], table["shared_words"], strict=True)
        ],
    )
    caption = (
        "Each cell is the Jaccard index between the word stems of a community and of a factor's items. In "
        f"brackets is its mean when {permuted} are assigned to the {to} at random. {marks}"
    )
    title, source = "Semantic loadings", "semantic_loadings"
    columns = [
        Column("community", "Community", labels("C", communities).__getitem__),
        FACTOR,
        share("loading", "Loading"),
    ]
    columns += [
        share("expected", "Chance"),
        number("range", "Range", str),
        number("use", "Items (chance)", str),
    ]
    columns += [P_ADJUSTED, percentage("holds", "Holds"), Column("shown_words", "Shared words")]
    views = [
        view(f"{title} above chance", source, table.loc[loadings.significant.index], columns, note=note),
        view(title, source, table, columns, note=note, folded=True, for_manuscript=True),
    ]
    text = [
        "A loading is high when a factor's items draw on a community's words. Common words such as “I” "
        "load everywhere, so compare each loading with its chance level."
    ]
    figure = FigureView(source, title, caption, heat_map({"": table}, communities, scales))
    return Section(title, text, [figure], views)


def word_methods(words: Words, loadings: SemanticLoadings, cite: Citations) -> str:
    network = words.network
    text = (
        f"The wording was turned into a textual forma mentis network ({cite('stella2020')}). Each item "
        f"was parsed with spaCy ({network.pipeline}), and lemmas at most {network.max_distance} steps apart "
        "in its dependency tree were linked. Negated words were nodes of their own. "
    )
    if network.language.code == "en":
        text += f"Synonyms were linked through WordNet ({cite('miller1995')}). "
    if words.valence_source == "VADER":
        text += f"Valence came from the VADER lexicon ({cite('hutto2014')}). "
    if loadings.table.empty:
        return text.strip()
    merged = (
        " Some were then merged by the authors." if len(words.communities) < len(words.louvain.table) else ""
    )
    text += (
        f"Communities were the best of {words.louvain.runs:,} Louvain runs ({cite('blondel2008')}; "
        f"modularity = {coefficient(words.louvain.modularity)}).{merged} A semantic loading is the Jaccard "
        f"index between the word stems of a community and of a factor's items ({cite('stanghellini2024')}). "
    )
    if loadings.untestable_reason:
        return text + f"The loadings could not be tested, because {loadings.untestable_reason}."
    if loadings.test == "permutation":
        return (
            f"{text}Its chance level was the mean of {loadings.permutations:,} random assignments of items "
            "to factors of the same sizes. For each loading, the number of the factor's items that used "
            "the community's words, pronouns apart, was tested one-sidedly against all such assignments "
            "(an exact hypergeometric test), and adjusted over the table by a false discovery rate for "
            f"discrete tests ({cite('heyse2011')})."
        )
    return (
        f"{text}Each was compared by a one-sided signed-rank test with {loadings.permutations:,} random "
        "assignments of words to communities, and adjusted over the table for the false discovery rate "
        f"({cite('benjamini1995')})."
    )
