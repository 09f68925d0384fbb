"""The word network of a corpus, from reading to the result."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from psyloom.corpus.network.counts import (
    EVERYONE,
    PARSER,
    TALLIED,
    USES,
    add_counts,
    count_corpus,
    per_100_words,
)
from psyloom.corpus.network.figures import draw_flowers
from psyloom.corpus.network.frames import check_present, find_nodes, frame_table, path_table, spellings
from psyloom.corpus.network.graph import build_network
from psyloom.corpus.network.groups import describe_groups
from psyloom.corpus.network.options import SMALL_CORPUS, Options
from psyloom.corpus.network.profiles import emotion_profiles, read_tallies
from psyloom.corpus.network.report import report
from psyloom.corpus.network.result import CorpusNetwork
from psyloom.corpus.posts.account import Account
from psyloom.corpus.posts.streaming import PostStream
from psyloom.corpus.posts.targets import shown_targets
from psyloom.corpus.posts.writers import compare_texts, support_of
from psyloom.doors import option
from psyloom.language.lexicons.emotions import EMOTIONS, NRC, EmotionLexicon, nrc_emotions
from psyloom.language.lexicons.valence import english_valence
from psyloom.notes import Note
from psyloom.parallel.parts import Parts, discarding_on_refusal
from psyloom.privacy import Privacy, add_tallies
from psyloom.prose import counted
from psyloom.readers.lexicons.emotions import read_emotions
from psyloom.readers.lexicons.ratings import read_lexicon
from psyloom.readers.study.design import Design
from psyloom.runs import analysis


@analysis(Options, report)
def word_network(options: Options) -> CorpusNetwork:
    """Link the words of the texts by syntax, weight each link by its people, and count Plutchik's emotions.

    Examples
    --------
    >>> import pandas as pd
    >>> from psyloom import corpus
    >>> posts = pd.DataFrame({"text": ["Exams cause panic.", "Holidays bring joy."]})
    >>> sorted(corpus.word_network(posts, targets="exams").frame_of("exam").index)
    ['cause', 'panic']
    """
    privacy = Privacy.of(options.keep_words, options.hide_words, options.quotes)
    frames = tuple(dict.fromkeys(word for typed in options.targets for word in spellings(typed)))
    if (file := options.emotions) is None:
        lexicon = nrc_emotions()
    else:
        lexicon = EmotionLexicon.of(Path(file).name, read_emotions(file, EMOTIONS))
    ratings, *notes = (english_valence(),) if options.lexicon is None else read_lexicon(options.lexicon)
    stream = PostStream(options.data, options.text, options.sheet, Design.of(options), privacy)
    if options.targets:
        check_present(options.targets, stream.texts(), privacy)
    parts = count_corpus(stream, lexicon, frames, privacy, options)
    with discarding_on_refusal(options.parts):
        result = _summarise(parts, *stream.account(parts, TALLIED), lexicon, ratings, privacy, options)
    if lexicon.name == NRC:
        text = "The NRC Emotion Lexicon is for research use only."
        notes.insert(0, Note("lexicon_licence", f"{text} {option('emotions')} takes a lexicon of your own."))
    return replace(result, notes=(*result.notes, *notes))


def _summarise(
    parts: Parts,
    account: Account,
    used: pd.Index,
    lexicon: EmotionLexicon,
    ratings: Mapping[str, float],
    privacy: Privacy,
    options: Options,
) -> CorpusNetwork:
    """The whole result, from the batches' counts and a few numbers for each text."""
    account.require(1, "A word network")
    shown = privacy.judge(add_tallies(parts.each(USES)))
    study, tallies = account.study, read_tallies(parts).loc[used]
    who = study.table.loc[used].filter(["person", "group"])
    labels = {emotion: f"{emotion} per 100 words" for emotion in EMOTIONS}
    compared, on_comparison = compare_texts(
        per_100_words(tallies), study, labels, "emotion rate", options.seed
    )
    is_by_people, on_support = support_of(who["person"])
    counts, notes = add_counts(parts, shown, is_by_people), [*account.notes, *shown.notes, *on_support]
    min_posts = options.min_posts or (1 if len(used) < SMALL_CORPUS else 2)
    options.progress("Finding communities", 0, 1)
    network = build_network(counts, ratings, min_posts, options)
    options.progress("Finding communities", 1, 1)
    if not network.links["n_texts"].any():
        needed = counted(min_posts, "person", "people") if is_by_people else counted(min_posts, "text")
        text = f"No link has the {needed} that it needs, so there is no network to draw."
        notes.append(Note("no_links", text + (f" Try {option('min_posts', 1)}." if min_posts > 1 else "")))
    named = shown_targets(options.targets, shown)
    paths = tuple(shown_targets(pair, shown) for pair in options.paths)
    targets, pairs, absences = find_nodes(named, paths, network.words, counts)
    notes += absences

    groups = None
    if "group" in who:
        texts = who.join(tallies["n_words"])
        groups = describe_groups(counts, network, texts, study.columns["group"], min_posts, is_by_people)
    links = {EVERYONE: network.links, **(groups.links if groups else {})}
    profiles = emotion_profiles(
        parts, study.table, counts, targets, list(links)[1:], lexicon, min_posts, options
    )
    found = {"text": account.column, "min_posts": min_posts} | study.found
    return CorpusNetwork(
        options=options,
        source=account.source,
        notes=(*notes, *profiles.notes, *on_comparison),
        found=found | {"pipeline": next(parts.each(PARSER)).at[0, "name"]},
        masked={**study.masked, "targets": named, "paths": paths},
        network=network,
        frames=frame_table(targets, links, network.words),
        paths=path_table(pairs, links, network.words.index),
        profiles=profiles,
        groups=groups,
        rows=parts,
        targets=tuple(targets),
        pairs=tuple(pairs),
        compared=compared,
        n_negated=int(tallies["n_negated"].sum()),
        n_units=who["person"].nunique(),
        is_by_people=is_by_people,
        lexicon=lexicon.name,
        account=account,
        draw_flowers=draw_flowers,
    )
