"""Count one batch of texts, and add the batches up."""

import numpy as np
import pandas as pd

from psyloom.corpus.posts.streaming import FOUND, found_table
from psyloom.language.cleaning import NOT_ENGLISH, USED, tidy
from psyloom.language.counting import Tokens, tokenise
from psyloom.language.dictionaries import Dictionary, Scores
from psyloom.language.english import is_foreign
from psyloom.parallel.parts import ROWS, Parts, Tables
from psyloom.privacy import PLACEHOLDER, Privacy

OWN_COLUMNS = ("id", "row", "occasion", "group", "status", "n_words")
MATCHES, WITNESSES = "matches", "witnesses"
MEAN_WEIGHT = "{}_mean_weight"

_SUMS, _TOTALS = "sums", "totals"
_MOST_WITNESSES = 8  # people, for the privacy rule to judge a match by


def count_batch(batch: pd.DataFrame, dictionary: Dictionary, privacy: Privacy, language: str) -> Tables:
    """For a batch of a `PostStream`. A text's row does not depend on the other texts."""
    tidied = [tidy(text, privacy, language) for text in batch["text"]]
    statuses = np.array([one.status for one in tidied], dtype=object)
    is_other = np.array(
        [language == "en" and is_foreign(PLACEHOLDER.sub(" ", one.text)) for one in tidied], dtype=bool
    )
    if dictionary.is_built_in:
        statuses[is_other] = NOT_ENGLISH
    is_used = statuses == USED
    tokens = tokenise([one.text if used else "" for one, used in zip(tidied, is_used, strict=True)])
    scores = dictionary.score(tokens)
    rates, weighted = np.where(is_used[:, None], scores.rates, np.nan), dictionary.weighted
    means = pd.DataFrame(scores.mean_weights, columns=dictionary.categories)[list(weighted)]
    rows = [
        batch.drop(columns=["text", "typist", "place"]).assign(
            status=pd.array(statuses, dtype="str"), n_words=tokens.n_words
        ),
        pd.DataFrame(rates, columns=dictionary.categories),
        means.rename(columns=MEAN_WEIGHT.format),
    ]
    sums = {
        "n_texts": (scores.matched > 0).sum(axis=0),
        "n_words": scores.matched.sum(axis=0).astype(int),
        "mean": (centre := scores.rates[is_used].sum(axis=0) / max(is_used.sum(), 1)),
        "squares": ((scores.rates[is_used] - centre) ** 2).sum(axis=0),
    }
    totals = {
        "n_texts": is_used.sum(),
        "n_words": tokens.n_words.sum(),
        "n_matched": _n_matched(tokens, scores),
        "n_not_english": (is_other & is_used).sum(),
        "n_by_characters": tokens.by_characters.sum(),
    }
    return {
        ROWS: pd.concat(rows, axis=1),
        FOUND: found_table(tidied),
        _SUMS: pd.DataFrame(sums),
        _TOTALS: pd.DataFrame([totals]),
        **_match_tables(batch, dictionary, tokens, scores),
    }


def _n_matched(tokens: Tokens, scores: Scores) -> int:
    """The words that are in any category."""
    edges = np.zeros(len(tokens.codes) + 1, dtype=int)
    for matches in scores.matches:
        np.add.at(edges, matches.starts, 1)
        np.add.at(edges, matches.starts + matches.lengths, -1)
    return int((tokens.is_word & (edges.cumsum()[:-1] > 0)).sum())


def _match_tables(batch: pd.DataFrame, dictionary: Dictionary, tokens: Tokens, scores: Scores) -> Tables:
    """How often each was found, and the first texts in which different people used it."""
    found = dictionary.match_table(tokens, scores)
    texts = found.pop("text").to_numpy()
    uses = found.assign(place=batch["place"].to_numpy()[texts], typist=batch["typist"].to_numpy()[texts])
    counts = uses.groupby(["part", "entry", "match"], observed=True)["size"].agg(n="size", n_words="sum")
    first = uses.sort_values("place", kind="stable").drop_duplicates(["match", "typist"])
    witnesses = first.groupby("match", observed=True).head(_MOST_WITNESSES)[["match", "place", "typist"]]
    return {MATCHES: counts.reset_index().astype({"match": "str"}), WITNESSES: witnesses}


def witnesses_of(rows: Parts, matches: set[str]) -> pd.DataFrame:
    """For each match, the `place` among the texts and the `typist` of its first uses by different people."""
    kept: list[pd.DataFrame] = []
    for part in rows.each(WITNESSES):
        both = pd.concat([*kept, part[part["match"].isin(matches)].astype({"match": "str"})])
        kept = [both.drop_duplicates(["match", "typist"]).groupby("match").head(_MOST_WITNESSES)]
    return kept[0]


def totals_of(rows: Parts) -> dict[str, int]:
    return {str(name): int(total) for name, total in pd.concat(rows.each(_TOTALS)).sum().items()}


def coverage_of(rows: Parts, dictionary: Dictionary) -> pd.DataFrame:
    """A row for each category."""
    done, total_words = 0, 0
    n_texts, n_words, mean, squares = np.zeros((4, len(dictionary.categories)))
    for sums, totals in zip(rows.each(_SUMS), rows.each(_TOTALS), strict=True):
        size, shift = totals.at[0, "n_texts"], sums["mean"].to_numpy() - mean
        weight = size / max(done + size, 1)
        mean, squares = mean + shift * weight, squares + sums["squares"].to_numpy() + shift**2 * done * weight
        n_texts, n_words = n_texts + sums["n_texts"].to_numpy(), n_words + sums["n_words"].to_numpy()
        done, total_words = done + size, total_words + totals.at[0, "n_words"]
    about = [
        (
            category,
            part.name,
            "model" if part.intercepts else "weights" if category in part.weights else "words",
        )
        for part in dictionary.parts
        for category in part.categories
    ]
    return pd.DataFrame(about, columns=["category", "dictionary", "kind"]).assign(
        n_texts=n_texts.astype(int),
        share_of_texts=n_texts / done,
        n_words=n_words.astype(int),
        share_of_words=n_words / total_words,
        mean=mean,
        sd=np.sqrt(squares / (done - 1)) if done > 1 else np.nan,
    )
