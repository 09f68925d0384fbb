"""Measure the privacy rule in German, Spanish and Italian, on texts that played no part in making it.

    python benchmarks/privacy_languages.py

Each sentence is one person's, so no word is shown for being shared. A name or a detail gets through if a
report could show any word of it.
"""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from psyloom.corpus import read_posts
from psyloom.privacy import PLACEHOLDER

HELD_OUT = Path(__file__).parents[1] / "tests/privacy/held_out_languages.toml"
PLANTED = re.compile(r"\[(?P<name>.*?)\]|\{(?P<detail>.*?)\}")
PARTICLES = {"de", "del", "la", "am", "via", "calle", "corso", "avenida"}  # alone, they give nobody away


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", PLACEHOLDER.sub(" ", text).lower())


def judged(sentences: Sequence[str], language: str) -> pd.DataFrame:
    """A row for each name, detail and ordinary word, with whether a report could show it."""
    texts = [re.sub(r"[\[\]{}]", "", sentence) for sentence in sentences]
    posts, rows = read_posts(pd.DataFrame({"text": texts}), language=language), []
    for sentence, cleaned in zip(sentences, posts.table["text"], strict=True):
        shown = {word for word in words_of(cleaned) if word in posts.shown}
        rows += [("word", word, word in shown) for word in words_of(PLANTED.sub(" ", sentence))]
        for match in PLANTED.finditer(sentence):
            rows.append((match.lastgroup, match[0], bool(shown & set(words_of(match[0])) - PARTICLES)))
    return pd.DataFrame(rows, columns=["kind", "text", "is_shown"])


def measured(path: Path = HELD_OUT) -> pd.DataFrame:
    rows = []
    for language, lines in tomllib.loads(path.read_text("utf-8")).items():
        for case, written in (("as usual", lines), ("in lower case", lines.lower())):
            table = judged(written.splitlines(), language)
            wrong = (table["is_shown"] != (table["kind"] == "word")).groupby(table["kind"])
            rows += [(language, case, kind, own.sum(), len(own)) for kind, own in wrong]
    return pd.DataFrame(rows, columns=["language", "written", "kind", "wrong", "of"])


if __name__ == "__main__":
    print(measured().to_string(index=False))
