"""What the report says about the themes, their phrases and their number."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from psyloom.corpus.posts.account import CLEANING, Account, left_out_words, rows_section
from psyloom.corpus.themes.clusters.evidence import APART, RECURRING
from psyloom.corpus.themes.clusters.figures import draw_indices, draw_map, draw_words, theme_labels
from psyloom.corpus.themes.clusters.findings import about_saved_themes, about_themes, about_vote, has_repeats
from psyloom.corpus.themes.clusters.indices import INDICES, REPRODUCIBLE
from psyloom.corpus.themes.clusters.kmeans import Clusters
from psyloom.corpus.themes.clusters.partitions import FEWEST_IN_A_THEME
from psyloom.corpus.themes.clusters.sample import Sample
from psyloom.corpus.themes.clusters.subjects import LEVEL
from psyloom.corpus.themes.clusters.topics import MOST_TOPICS
from psyloom.corpus.themes.ngrams import support_column, supporters
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.words import NEGATIVE_TONE
from psyloom.downloads import EncoderId
from psyloom.language.encoders import card_of
from psyloom.prose import coefficient, counted, shortened
from psyloom.readers.study.study import WORDS_OF_A_COPY
from psyloom.report.columns import decimal, percentage, share
from psyloom.report.component import Chapter, Tables
from psyloom.report.document import Column, FigureView, Section, TableView, number, view
from psyloom.report.references import Citations, software

_THEME, _POSTS = Column("cluster", "Theme", "T{}".format), number("posts", "Posts")
_PEOPLE = number("people", "People")
_SHARE = percentage("share", "Share of posts")
_LONGEST_QUOTE = 1_500
_PHRASES_SUMMARISED, _PHRASES_LISTED = 6, 15


def describe(
    clusters: Clusters | None,
    encoder: EncoderId,
    sample: Sample,
    account: Account,
    options: Options,
    tables: Tables,
    cite: Citations,
) -> Iterator[Chapter]:
    themes = tables["themes"]
    finding = about_themes(themes, clusters, options) if clusters else about_saved_themes(themes)
    title, text = ("Clusters", [finding]) if clusters and clusters.is_unsteady else ("Themes", [])
    first, second = _methods(clusters, encoder, sample, account, tables["bigrams"], options, cite)
    yield Chapter([finding], [Section(title, text, _figures(tables), _views(tables))], [first], place=-2)
    yield Chapter(sections=[_phrases(tables, options, account.language.code == "en")], methods=[second])
    if clusters is None:
        yield Chapter(sections=[rows_section(tables["rows"])], place=1)
        return
    # The indices are those of k-means, and say nothing of groups of fine themes.
    used = (
        clusters.k if clusters.centroids.hierarchy is None and clusters.k in clusters.indices.index else None
    )
    line = ", and the dashed line is the number used" * (used is not None)
    caption = (
        f"A filled dot is an index's vote{line}. Lower is better for "
        "Davies–Bouldin, and higher for the rest. Agreement votes for the most clusters that reach "
        f"{coefficient(REPRODUCIBLE)}, and abstains if none does."
    )
    draw = partial(draw_indices, clusters.indices, clusters.votes, used)
    figure = FigureView("cluster_indices", "Six indices of the number of clusters", caption, draw)
    columns = [number("k", "Clusters"), *(decimal(name, title, 3) for name, title in INDICES.items())]
    table = view("The indices", "cluster_indices", tables["cluster_indices"], columns, folded=True)
    yield Chapter(
        sections=[
            Section("Number of clusters", [about_vote(clusters)], [figure], [table]),
            rows_section(tables["rows"]),
        ],
        place=1,
    )


def _figures(tables: Tables) -> list[FigureView]:
    words = FigureView(
        "theme_words",
        "The words that tell each theme from the others",
        "Bars show the share of a theme's posts that use the word, and ticks the share of all other posts."
        + " Each person has the same weight in a share." * ("people" in tables["theme_words"]),
        partial(draw_words, tables["theme_words"], tables["themes"]),
    )
    figures = [words] if len(tables["theme_words"]) else []
    if "theme_map" not in tables:
        return figures
    dots = FigureView(
        "theme_map",
        "A map of the posts",
        "Each dot is a post, on the first two principal components of its meaning. Themes that lie on top of "
        "each other here differ in other dimensions.",
        partial(draw_map, tables["theme_map"], theme_labels(tables["themes"])),
    )
    return [*figures, dots]


def _views(tables: Tables) -> list[TableView]:
    columns = [
        _THEME,
        Column("name", "Name"),
        _POSTS,
        *[_PEOPLE] * has_repeats(tables["themes"]),
        _SHARE,
    ]
    note = "Each post counts for its leading theme."
    if "stressor" in tables["themes"]:
        columns.append(Column("stressor", "Commonest stressor"))
    if "theme_map" in tables:
        columns += [share("silhouette", "Silhouette"), share("steadiness", "Steadiness")]
        note += (
            " Silhouette: near 0, a theme's posts are about as close to another theme as to their own. "
            "Steadiness: its overlap (Jaccard) with the same theme in half of the people. Those people are "
            "part of the whole, so stability, which compares two halves, is the stricter measure."
        )
    views = [view("Themes", "themes", tables["themes"], columns, note=note, for_manuscript=True)]
    if "examples" in tables:
        columns = [_THEME, Column("text", "Post", partial(shortened, width=_LONGEST_QUOTE))]
        note = "These are people's own words, with names and links hidden. Take care in sharing this report."
        views.append(view("Typical posts", "examples", tables["examples"], columns, note=note))
    return views


def _phrases(tables: Tables, options: Options, has_tone: bool) -> Section:
    """Without a tone, all trigrams stand in for the negative ones."""
    themes, bigrams, trigrams = tables["themes"], tables["bigrams"], tables["trigrams"]
    negative, unit = trigrams[trigrams["negative"]] if has_tone else trigrams, support_column(trigrams)
    kind = "negative trigram" if has_tone else "trigram"

    def best(phrases: pd.DataFrame) -> pd.Series:
        top = phrases.groupby("cluster").head(_PHRASES_SUMMARISED)
        shown = top["phrase"] + " (" + top[unit].astype("str") + ")"
        return themes["cluster"].map(shown.groupby(top["cluster"]).agg("; ".join))

    overview = themes.assign(key=best(bigrams), trigrams=best(negative))
    columns = [_THEME, Column("key", "Key bigrams"), Column("trigrams", f"{kind.capitalize()}s")]
    if has_tone:
        overview["bigrams"] = best(bigrams[bigrams["negative"]])
        columns.insert(2, Column("bigrams", "Negative bigrams"))
    overview = overview.dropna(subset=["key", "trigrams"], how="all")
    note = f"In brackets: the theme's {unit} with the phrase. Bigrams are in tables/bigrams.csv."
    title = "The leading phrases of each theme"
    views = [view(title, "trigrams", overview, columns, note=note, for_manuscript=True)]

    columns = [
        _THEME,
        Column("phrase", "Phrase"),
        _POSTS,
        _PEOPLE,
        decimal("ppmi", "pPMI", 1),
        *[share("tone", "Tone")] * has_tone,
    ]
    columns.append(Column("categories", "Dictionary"))
    note = f"The first {_PHRASES_LISTED} of each theme." + " Tone is VADER's, from −1 to 1." * has_tone
    for title, name, table in (
        ("Key bigrams", "bigrams", bigrams),
        (f"{kind.capitalize()}s", "trigrams", negative),
    ):
        first = table.groupby("cluster").head(_PHRASES_LISTED)
        views.append(view(title, name, first, columns, most=1_000, note=note, folded=True))

    topics = tables["keywords"].groupby(["cluster", "topic"])["keyword"].agg(tuple).reset_index()
    columns = [_THEME, number("topic", "Topic"), Column("keyword", "Keywords, the likeliest first")]
    title = "Topics within each theme"
    views.append(view(title, "keywords", topics, columns, folded=True, for_manuscript=True))

    ranking = "positive pointwise mutual information (pPMI) alone, which puts rare phrases first"
    if options.rank == "support":
        ranking = (
            f"their number of {unit} times their positive pointwise mutual information (pPMI), which says "
            "how much more often the words occur together than apart"
        )
    text = (
        "Phrases are runs of content words in their dictionary form, without the small words between them. "
        f"They are ranked by {ranking}. Of {counted(len(negative), kind)}, "
        f"{(negative[unit] > 1).sum():,} had more than {supporters(1, trigrams)} behind them. Treat the "
        "others as illustrations."
    )
    if bigrams.empty and trigrams.empty:
        needed = supporters(options.min_posts, bigrams)
        text = f"No phrase with a keyword has {needed} behind it. The texts may be too few or too short."
    return Section("Phrases", [text], tables=views)


def _clustering(
    clusters: Clusters, is_sampled: bool, is_english: bool, options: Options, cite: Citations
) -> str:
    fitted = f"{len(clusters.labels):,} posts"
    if is_sampled:
        fitted = f"a random sample of {fitted}, and every post was then assigned"
    choice, most = f"The number of clusters was set to {clusters.k}.", clusters.indices.index.max()
    if not options.n_clusters and options.clusters_by == "vote":
        choice = (
            f"The number of clusters, {clusters.k}, won a vote over 2 to {most} among the silhouette, "
            f"point-biserial, Davies–Bouldin and Krzanowski–Lai indices (see {cite('charrad2014')}), the "
            "elbow, and agreement between halves of the people."
        )
    elif not options.n_clusters:
        choice = (
            f"Of 2 to {most} clusters, we sought the most that had {FEWEST_IN_A_THEME} writers each, had "
            "centres unlike each other, and counted as themes."
        )
    choice += (
        " Clusters counted as themes if they recurred in random halves of the people (mean adjusted Rand "
        f"index and each cluster's mean Jaccard overlap at least {coefficient(RECURRING)}), and either lay "
        f"{APART:g} SDs apart or came from posts whose two halves were alike (t test, p < "
        f"{coefficient(LEVEL)})."
    )
    if clusters.centroids.hierarchy is not None:
        choice += " No number met these rules, so the broad themes that we give are groups of the fine ones."
    elif clusters.structure == "unclear" and not options.n_clusters and options.clusters_by == "evidence":
        choice += " No number counted as themes, so we give the most that met the other two rules."
    return (
        "The vectors were "
        + "freed of the direction that separates “he” from “she”, " * is_english
        + "centred and scaled to unit length, and k-means was started from a hierarchical tree and fitted to "
        f"{fitted}. {choice}"
    )


def _methods(
    clusters: Clusters | None,
    encoder: EncoderId,
    sample: Sample,
    account: Account,
    bigrams: pd.DataFrame,
    options: Options,
    cite: Citations,
) -> list[str]:
    card, is_english = card_of(encoder.name), account.language.code == "en"
    clustering = "The themes had been found in an earlier run, and were applied unchanged."
    if clusters:
        clustering = _clustering(clusters, sample.is_partial, is_english, options, cite)
    on_non_answers = (
        "Short texts that named no subject and were close in meaning to LLM-generated examples of "
        "non-answers were set aside. "
        if is_english
        else "Texts on an LLM-generated list of non-answers were set aside. "
    ) * (not options.keep_non_answers)
    on_tone = (
        f" A phrase was negative if its VADER score ({cite('hutto2014')}) was {coefficient(NEGATIVE_TONE)} "
        "or less."
        if is_english
        else ""
    )
    ranking = "positive PMI" + (
        f" times the number of supporting {support_column(bigrams)}" if options.rank == "support" else ""
    )
    left_out = left_out_words("keywords and phrases", options.quotes, len(options.hide_words))
    return [
        f"{software(options.seed)} The procedure was adapted from {cite.narrative('dyulicheva2022')}. "
        f"{CLEANING} "
        + (f"{account.on_people} " if account.on_people else "")
        + on_non_answers
        + f"Exact copies of a post of {WORDS_OF_A_COPY} words or more were left out of all fitting and "
        "phrase counts, and lightly edited copies out of the topics and phrase counts. Copies were still "
        f"assigned. Sentences were embedded with {card.title} ({cite(card.citation)}) and averaged within "
        f"each post. {clustering}",
        f"Within each cluster, latent Dirichlet allocation ({cite('blei2003')}) was fitted with up to "
        f"{MOST_TOPICS} topics, chosen by C_V coherence ({cite('roder2015')}). The {options.keywords} "
        f"likeliest nouns and verbs of each topic were its keywords.{left_out} Bigrams of lemmatised content "
        f"words that each came from at least {supporters(options.min_posts, bigrams)} were glued into "
        "trigrams, which were kept if they held a keyword and fitted a part-of-speech pattern. Phrases were "
        f"ranked by {ranking}.{on_tone}",
    ]
