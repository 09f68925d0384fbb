"""From a file of posts to its themes, stressors and knowledge graph."""

from functools import partial

from threadpoolctl import threadpool_limits

from psyloom.corpus.posts.reading import Posts, encode_posts, read_corpus
from psyloom.corpus.posts.targets import shown_targets
from psyloom.corpus.themes.assignment import assign_rows
from psyloom.corpus.themes.clusters.analysis import tabulate_themes
from psyloom.corpus.themes.clusters.description import describe_clusters
from psyloom.corpus.themes.clusters.evidence import numbered_people
from psyloom.corpus.themes.clusters.sample import Sample, parse_sample
from psyloom.corpus.themes.clusters.subjects import subjects_p
from psyloom.corpus.themes.fitting import Fit, find_hierarchy
from psyloom.corpus.themes.graph.analysis import link_targets
from psyloom.corpus.themes.levels.analysis import tabulate_levels
from psyloom.corpus.themes.levels.names import read_names
from psyloom.corpus.themes.levels.saved import about_distance, check_language, saved_themes
from psyloom.corpus.themes.levels.words import fine_words, with_words
from psyloom.corpus.themes.ngrams import count_phrases
from psyloom.corpus.themes.non_answers import without_non_answers
from psyloom.corpus.themes.options import Options
from psyloom.corpus.themes.report import report
from psyloom.corpus.themes.result import Themes
from psyloom.corpus.themes.shares import analyse_shares
from psyloom.corpus.themes.stressors.analysis import (
    count_categories,
    count_stressors,
    stressor_dictionary,
    with_categories,
)
from psyloom.corpus.themes.stressors.model import load_stressor_model
from psyloom.corpus.themes.words import plain_words
from psyloom.doors import renamed
from psyloom.language.encoders import Encoder, load_encoder_for_posts, load_same_encoder
from psyloom.language.encoders.sentences import Sentences, encode_sentences, readable
from psyloom.parallel.maps import workers
from psyloom.privacy import Privacy
from psyloom.readers.lexicons.liwc import read_liwc
from psyloom.readers.study.design import Design
from psyloom.runs import analysis
from psyloom.runs.forecast import forecast, seconds_for

_TIMED_POSTS, _LONGEST_TIMED = 20, 2_000  # the latter in characters
_SECONDS_FOR_THE_REST = 15  # finding and drawing the themes, which is done on a sample


@analysis(Options, report)
def find_themes(options: Options) -> Themes:
    """Find broad themes with finer ones inside, describe them, label stressors, and link the `targets`.

    Themes, phrases and the graph come from at most `sample` posts. Every post then gets its share of each
    theme. With a `model`, its themes are applied, and none are sought. The themes use `encoder_model`. The
    stressors keep the encoder that they were fitted on, and are only for English.

    Examples
    --------
    >>> from psyloom import corpus
    >>> result = corpus.find_themes(corpus.simulate_posts(30), n_clusters=2, targets="anxiety")
    >>> result.themes["cluster"].tolist()
    [1, 2]
    """
    privacy, progress = Privacy.of(options.keep_words, options.hide_words, options.quotes), options.progress
    dictionary = None if options.dictionary is None else read_liwc(options.dictionary)
    renaming, saved = (
        None if options.names is None else read_names(options.names),
        saved_themes(options, privacy),
    )
    posts = read_corpus(
        options.data,
        options.text,
        options.sheet,
        Design.of(options),
        privacy,
        progress,
        language=options.language,
        jobs=options.jobs,
    )
    if saved:
        check_language(saved, posts.language)
    language, chosen = posts.language.code, options.pick("encoder_model", "progress")
    encoder = (
        load_same_encoder(saved.encoder, **chosen) if saved else load_encoder_for_posts(language, **chosen)
    )
    if is_english := language == "en":
        dictionary = dictionary or stressor_dictionary()
        load_stressor_model().own_encoder(encoder, progress)  # before any worker asks for it
    if not options.keep_non_answers:
        posts = without_non_answers(posts, options.missing, encoder)
    forecast().after("Parsing", partial(_seconds_after_parsing, posts, encoder, options.jobs))
    with renamed(k="n_clusters"):
        sample = parse_sample(posts, options)
        sentences = encode_sentences(
            list(sample.texts), encoder, language=language, **options.pick("jobs", "progress")
        )
        model, clusters = (saved, None) if saved else _fit(posts, sample, sentences, encoder, options)
    reading = model.read(sentences)
    words = fine_words(sample, sentences, reading.labels, language, options.min_posts)
    if clusters:
        model = with_words(model, reading, sample, words, clusters.small, options.min_posts)
    model, on_names = (renaming.apply(model), renaming.notes(model)) if renaming else (model, [])
    table, shares, n_far = assign_rows(posts, sample.texts, sentences, model, encoder, options)

    counts = count_phrases(runs := list(sample.runs.values()), sample.people)
    labels = table.loc[sample.texts.index[list(sample.runs)], "cluster"].tolist()
    settings = options.pick("keywords", "min_posts", "rank", "seed", "progress")
    with threadpool_limits(limits=1):
        description = describe_clusters(runs, labels, counts, **settings)
    stressors, by_cluster = [], None
    if dictionary is not None:
        description = description._replace(trigrams=with_categories(description.trigrams, dictionary))
        if is_english:
            everyone = table.join(posts.people)
            stressors = [
                count_stressors(everyone, description.trigrams, dictionary, encoder.identity, options)
            ]
            by_cluster = stressors[0].tables["stressors_by_cluster"]
        else:
            stressors = [count_categories(description.trigrams, dictionary, sorted(set(labels)))]
    themes = tabulate_themes(
        table, posts.account, clusters, model.table, model.encoder, description, by_cluster, sample, options
    )
    levels = tabulate_levels(model, table, shares, posts.people, words, is_saved=clusters is None)
    tests, on_shares = analyse_shares(shares, levels.tables["theme_tree"], posts.study, options.seed)
    targets = shown_targets(options.targets or plain_words(language).targets, posts.shown)
    others = [word for word in description.words["word"].unique() if " " not in word]  # none that is negated
    graph, links = link_targets(targets, counts, others, options.min_posts)
    far = [] if clusters else about_distance(n_far, len(shares))
    on_stressors = [note for one in stressors for note in one.notes]
    return Themes(
        options=options,
        source=posts.account.source,
        notes=(*posts.notes, *on_stressors, *sample.notes, *links.notes, *on_names, *on_shares),
        found={"text": posts.column, "targets": targets, "language": language}
        | posts.study.found
        | encoder.identity.settings,
        masked={**posts.study.masked, "targets": targets if options.targets else ()},
        components=(*far, themes, levels, *tests, *stressors, links),
        account=posts.account,
        reading=posts.summary | {"n_fitted": len(sample.texts), "n_copies": sample.n_copies},
        is_sampled=sample.is_partial,
        clusters=clusters,
        model=model,
        description=description,
        graph=graph,
        categories=() if dictionary is None else dictionary.categories,
    )


def _seconds_after_parsing(posts: Posts, encoder: Encoder, jobs: int) -> float:
    """All posts are encoded, so a few are timed."""
    texts = posts.texts
    few = [text[:_LONGEST_TIMED] for text in texts[:: max(len(texts) // _TIMED_POSTS, 1)]]
    seconds = seconds_for(partial(encode_sentences, few, encoder, language=posts.language.code))
    return _SECONDS_FOR_THE_REST + seconds * sum(map(len, texts)) / sum(map(len, few)) / workers(jobs)


def _fit(posts: Posts, sample: Sample, sentences: Sentences, encoder: Encoder, options: Options) -> Fit:
    people, language = numbered_people(posts.people[sample.texts.index]), posts.language.code
    texts = [readable(text, language) for text in sample.texts]
    p = subjects_p(texts, people.tolist(), partial(encode_posts, encoder=encoder, jobs=options.jobs))
    settings = options.pick("n_clusters", "clusters_by", "seed", "jobs", "progress")
    return find_hierarchy(sentences, people, encoder, language, p_subjects=p, **settings)
