"""From a file of posts to its themes, stressors and knowledge graph."""

from threadpoolctl import threadpool_limits

from psyloom.corpus.posts.reading import read_corpus
from psyloom.corpus.posts.targets import shown_targets
from psyloom.corpus.themes.assignment import cluster_posts
from psyloom.corpus.themes.clusters.analysis import tabulate_themes
from psyloom.corpus.themes.clusters.description import describe_clusters
from psyloom.corpus.themes.clusters.sample import parse_sample
from psyloom.corpus.themes.graph.analysis import link_targets
from psyloom.corpus.themes.ngrams import count_phrases
from psyloom.corpus.themes.non_answers import without_non_answers
from psyloom.corpus.themes.options import DEFAULT_TARGETS, Options
from psyloom.corpus.themes.report import report
from psyloom.corpus.themes.result import Themes
from psyloom.corpus.themes.shares import compare_shares
from psyloom.corpus.themes.stressors.analysis import count_stressors, stressor_dictionary, with_categories
from psyloom.corpus.themes.stressors.model import load_stressor_model
from psyloom.doors import renamed
from psyloom.language.encoders import load_encoder, load_same_encoder
from psyloom.privacy import Privacy
from psyloom.readers.lexicons.liwc import read_liwc
from psyloom.readers.study.design import Design
from psyloom.runs import analysis


@analysis(Options, report)
def find_themes(options: Options) -> Themes:
    """Cluster English posts, describe each cluster, label stressors, and link words to the `targets`.

    Clusters, phrases and the graph come from at most `sample` posts. Every post is then assigned.
    The clusters use `encoder_model`, and the stressors keep the encoder that they were fitted on.

    Examples
    --------
    >>> from psyloom import corpus
    >>> result = corpus.find_themes(corpus.simulate_posts(30), n_clusters=2, targets="anxiety")
    >>> result.themes["cluster"].tolist()
    [1, 2]
    """
    privacy, progress = Privacy.of(options.keep_words, options.hide_words, options.quotes), options.progress
    dictionary = stressor_dictionary() if options.dictionary is None else read_liwc(options.dictionary)
    posts = read_corpus(options.data, options.text, options.sheet, Design.of(options), privacy, progress)
    load_same_encoder(load_stressor_model().encoder, progress=progress)  # before any worker asks for it
    if not options.keep_non_answers:
        posts = without_non_answers(posts, options.missing)
    with renamed(k="n_clusters"):
        sample = parse_sample(posts, options)
        encoder = load_encoder(encoder_model=options.encoder_model, progress=progress)
        clusters, table = cluster_posts(posts, sample.texts, encoder, options)
    counts = count_phrases(runs := list(sample.runs.values()), sample.people)
    labels = clusters.labels[list(sample.runs)].tolist()
    settings = options.pick("keywords", "min_posts", "rank", "seed", "progress")
    with threadpool_limits(limits=1):
        description = describe_clusters(runs, labels, counts, **settings)
    description = description._replace(trigrams=with_categories(description.trigrams, dictionary))
    stressors = count_stressors(
        table.join(posts.people), description.trigrams, dictionary, encoder.identity, options
    )
    by_cluster = stressors.tables["stressors_by_cluster"]
    themes = tabulate_themes(table, posts.account, clusters, description, by_cluster, sample, options)
    targets = shown_targets(options.targets or DEFAULT_TARGETS, posts.shown)
    others = [word for word in description.words["word"].unique() if " " not in word]  # none that is negated
    graph, links = link_targets(targets, counts, others, options.min_posts)
    shares, on_shares = compare_shares(table, themes.tables["themes"], posts.study, options.seed)
    return Themes(
        options=options,
        source=posts.account.source,
        notes=(*posts.notes, *stressors.notes, *sample.notes, *links.notes, *on_shares),
        found={"text": posts.column, "targets": targets} | posts.study.found | encoder.identity.settings,
        masked={**posts.study.masked, "targets": targets if options.targets else ()},
        components=(themes, *shares, stressors, links),
        account=posts.account,
        reading=posts.summary | {"n_fitted": len(sample.texts), "n_copies": sample.n_copies},
        is_sampled=sample.is_partial,
        clusters=clusters,
        description=description,
        graph=graph,
        categories=dictionary.categories,
    )
