"""All the work that is done on single texts. It gives counts, which batches can add up in any order."""

import hashlib
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psyloom.corpus.network.adding import ALONE, add_up, added, count
from psyloom.corpus.network.options import Options
from psyloom.corpus.network.rates import FEWEST_EMOTION_WORDS, SCORED, TOO_LITTLE
from psyloom.corpus.posts.streaming import FOUND, PostStream, found_table
from psyloom.corpus.posts.tokens import parse_batch, parser, prepare_parser, release_parser
from psyloom.language.cleaning import USED, clean
from psyloom.language.lexicons.emotions import EMOTIONS, EmotionLexicon, opposites, unpack
from psyloom.language.network import mentions_of, syntactic_links, tree_reach
from psyloom.parallel.batches import PARSER_BATCH
from psyloom.parallel.parts import ROWS, Parts, Tables
from psyloom.privacy import Privacy, Shown, tally_uses
from psyloom.readers.study.study import leading_columns

WHOLE = ""  # the scope of a whole text. Any other scope is a word, and stands for its frame.
EVERYONE = "(all)"  # as a group; no label is spelt so
TALLIES = ("n_words", "n_emotion_words", "n_negated", *EMOTIONS)
TALLIED = "tallied"  # the table of each text's status, and its TALLIES in each scope
PARSER = "parser"
USES = "uses"  # the table of `tally_uses`

_CLITICS = ["n't", "nt", "'s", "'m", "'re", "'ve", "'ll", "'d", "m", "ve", "s"]  # "don't" is one word
# What needs support is counted in people too.
_SUPPORTED = {
    "words": ["group", "word"],
    "links": ["group", "word_a", "word_b"],
    "emotion_words": ["scope", "emotion", "word"],
}
_MENTIONED = {
    "forms": ["word", "word_class", "form"],
    "entries": ["scope", "group", "word", "entry", "emotions"],
}


class _Rules(NamedTuple):
    """What a worker needs of the options."""

    lexicon: EmotionLexicon
    frames: tuple[str, ...]
    max_distance: int
    negation: str
    pipeline: str
    privacy: Privacy


class Counts(NamedTuple):
    """A table with groups has rows for EVERYONE too, since a person may be in several."""

    words: pd.DataFrame  # group, word: n_texts, n_people, n_mentions, support
    links: pd.DataFrame  # group, word_a, word_b: likewise
    emotion_words: pd.DataFrame  # scope, emotion, word: likewise
    forms: pd.DataFrame  # word, word_class, form: n_mentions
    entries: pd.DataFrame  # scope, group, word, entry, emotions (as bits): n_mentions


def tally_column(scope: str, name: str) -> str:
    return f"{scope}: {name}" if scope else name


def count_corpus(
    stream: PostStream, lexicon: EmotionLexicon, frames: tuple[str, ...], privacy: Privacy, options: Options
) -> Parts:
    """`frames` are the nodes whose surroundings are tallied."""
    pipeline, progress = prepare_parser(options.pipeline, options.progress), options.progress
    rules = _Rules(lexicon, frames, options.max_distance, options.negation, pipeline, privacy)
    origin = {
        "emotions": _digest(repr(sorted(lexicon.entries.items()))),
        "targets": frames,
        "max_distance": options.max_distance,
        "negation": options.negation,
        "pipeline": _digest(pipeline) if Path(pipeline).is_dir() else pipeline,  # a path may name its user
    }
    task, folder, jobs = partial(_count_batch, rules=rules), options.parts, options.jobs
    people = stream.study.table["person"]
    beside = people.where(people.duplicated(keep=False), ALONE).to_frame()
    try:
        return stream.map(
            task,
            beside,
            PARSER_BATCH,
            folder,
            origin,
            jobs=jobs,
            processes=True,
            step="Parsing",
            progress=progress,
        )
    finally:
        release_parser()


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()


def _count_batch(batch: pd.DataFrame, rules: _Rules) -> Tables:
    """For a batch of a `PostStream`: the tables of `Counts`, and a row for each text in ROWS and TALLIED."""
    cleaned = [clean(text, rules.privacy) for text in batch["text"]]
    tokens = parse_batch([one.text for one in cleaned], rules.pipeline)
    nodes = mentions_of(tokens)
    reach = tree_reach(tokens, nodes, rules.max_distance)
    felt = _emotion_words(nodes, rules)

    is_counted = ((tokens["is_word"] | tokens["is_hidden"]) & ~tokens["form"].isin(_CLITICS)).to_numpy()
    scopes = {WHOLE: is_counted}
    for word in rules.frames:
        is_near = reach[(nodes["word"] == word).to_numpy()].sum(axis=0) > 0
        scopes[word] = is_counted & is_near & (tokens["node"] != word).to_numpy()
    table: dict[str, Any] = {"status": [one.status for one in cleaned]}
    in_scopes = []
    for scope, is_inside in scopes.items():
        inside = felt[is_inside[felt.index]]
        marks = [inside["emotions"] > 0, inside["negated"], *unpack(inside["emotions"]).T]
        posts = [tokens["post"][is_inside], *(inside["post"][np.asarray(mark)] for mark in marks)]
        for name, post in zip(TALLIES, posts, strict=True):
            table[tally_column(scope, name)] = np.bincount(post, minlength=len(batch)).astype(np.int32)
        in_scopes.append(inside[inside["emotions"] > 0].assign(scope=scope))

    felt = pd.concat(in_scopes, ignore_index=True)
    rows, emotions = np.nonzero(unpack(felt["emotions"]))
    mentions = {
        "words": _in_groups(nodes[["post", "word"]], batch),
        "links": _in_groups(syntactic_links(nodes, reach), batch),
        "emotion_words": felt.iloc[rows].assign(emotion=np.array(EMOTIONS)[emotions]),
        "forms": nodes,
        "entries": _in_groups(felt, batch),
    }
    meta, tallied = parser(rules.pipeline, "en").meta, pd.DataFrame(table)
    tables = {
        ROWS: _text_table(leading_columns(batch), tallied),
        TALLIED: tallied,
        FOUND: found_table(cleaned),
        USES: tally_uses((one.uses for one in cleaned), batch["typist"]),
        PARSER: pd.DataFrame({"name": [f"{meta['lang']}_{meta['name']} {meta['version']}"]}),
    }
    for name, keys in _SUPPORTED.items():
        people = batch["person"].to_numpy()[mentions[name]["post"]]
        tables |= count(name, mentions[name].assign(person=people), keys)
    for name, keys in _MENTIONED.items():
        sizes = mentions[name].groupby(keys).size().reset_index(name="n_mentions")
        tables[name] = sizes.astype({key: "str" for key in keys if key != "emotions"})
    return tables


def add_counts(parts: Parts, shown: Shown, is_by_people: bool) -> Counts:
    """Without the words that may not be shown."""
    tables = {name: add_up(parts.each(name), keys) for name, keys in _MENTIONED.items()}
    for name, keys in _SUPPORTED.items():
        table = added(parts, name, keys)
        tables[name] = table.assign(support=table["n_people" if is_by_people else "n_texts"])
    spelt = tables["forms"][["word", "form"]].drop_duplicates().itertuples(index=False)
    kept = {word for word, form in spelt if shown.shows_word(word, form)}
    return Counts(
        **{
            name: table[table.filter(["word", "word_a", "word_b"]).isin(kept).all(axis=1)]
            for name, table in tables.items()
        }
    )


def of_group(counts: pd.DataFrame, group: str = EVERYONE) -> pd.DataFrame:
    return counts[counts["group"] == group].drop(columns="group")


def per_100_words(tallies: pd.DataFrame) -> pd.DataFrame:
    """Each text's rates. One without emotion words has 0, since a gap would leave only the emotional ones."""
    return 100 * tallies[list(EMOTIONS)].div(tallies["n_words"].clip(lower=1), axis=0)


def _text_table(who: pd.DataFrame, tallied: pd.DataFrame) -> pd.DataFrame:
    is_used, is_scored = tallied["status"] == USED, tallied["n_emotion_words"] >= FEWEST_EMOTION_WORDS
    counts = tallied[list(TALLIES)].astype("Int32").where(is_used, axis=0)
    rates = per_100_words(tallied).where(is_used, axis=0)
    status = tallied["status"].mask(is_used, np.where(is_scored, SCORED, TOO_LITTLE))
    return pd.concat([who, status, counts, rates.add_suffix("_per_100_words")], axis=1)


def _in_groups(mentions: pd.DataFrame, batch: pd.DataFrame) -> pd.DataFrame:
    """Each once for EVERYONE, and again for its text's group if that has one."""
    everyone = mentions.assign(group=EVERYONE)
    if "group" not in batch:
        return everyone
    own = mentions.assign(group=batch["group"].array[mentions["post"].to_numpy()])
    return pd.concat([everyone, own.dropna(subset="group")], ignore_index=True)


def _emotion_words(nodes: pd.DataFrame, rules: _Rules) -> pd.DataFrame:
    """The tokens that the lexicon gives an emotion, with the emotions that are left after negation."""
    by_use = nodes.groupby(["lemma", "form", "word_class"])
    entries = [rules.lexicon.entry(*use) for use in by_use.size().index]
    bits = np.array([rules.lexicon.entries.get(entry, 0) for entry in entries], dtype=np.int64)
    use = by_use.ngroup().to_numpy(int)
    felt = nodes.assign(entry=np.array(entries, dtype=object)[use], emotions=bits[use])
    felt = felt[felt["emotions"] > 0]
    plain = felt["emotions"].to_numpy()
    when_negated = {"drop": 0 * plain, "opposite": opposites(plain), "ignore": plain}[rules.negation]
    return felt.assign(emotions=np.where(felt["negated"], when_negated, plain))
