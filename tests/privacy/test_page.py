"""Researchers quote docs/privacy.md to their ethics boards."""

import re
import runpy
import tomllib
from pathlib import Path

import pandas as pd
import privacy_languages
import pytest

from psyloom import corpus, distress

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/privacy.md").read_text("utf-8")
PROMISES = tomllib.loads(Path(__file__).with_name("promises.toml").read_text("utf-8"))


def test_every_sentence_has_a_test():
    plain = re.sub(r"^#.*|^\d\. |[*`\[]|\]\(.*?\)", "", PAGE, flags=re.MULTILINE)
    pieces = (" ".join(piece.split()) for piece in re.split(r"(?<=\.)\s|\||\n\n", plain))
    sentences = [piece for piece in pieces if piece.endswith(".")]
    assert [sentence for sentence in sentences if not sentence.startswith(tuple(PROMISES))] == []
    assert [opening for opening in PROMISES if not any(one.startswith(opening) for one in sentences)] == []
    code = "".join(path.read_text("utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    assert [name for names in PROMISES.values() for name in names.split() if f"def {name}(" not in code] == []


def test_the_page_gives_the_measured_rates():
    measured = runpy.run_path(str(ROOT / "benchmarks/privacy.py"))["measure"]()
    assert measured["cases"].sum() == 200
    others = privacy_languages.measured().set_index(["kind", "written"]).sort_index(kind="stable")
    counts = [*measured.to_numpy(), *others.loc[["word", "name", "detail"], ["wrong", "of"]].to_numpy()]
    assert re.findall(r"\| (\d+ of \d+)(?= \|)", PAGE) == [f"{count} of {cases}" for count, cases in counts]


def test_what_the_rule_misses(tmp_path):
    pd.DataFrame({"Ida Voss": ["i miss hope"]}).to_csv(tmp_path / "Ida Voss.csv", index=False)
    posts = corpus.read_posts(tmp_path / "Ida Voss.csv", text="Ida Voss")
    assert posts.shown.quote(posts.texts[0]) == "i miss hope"
    assert posts.facts["Source"] == "Ida Voss.csv, column Ida Voss"


@pytest.mark.parametrize("analyse", [corpus.word_network, lambda rows: distress.score(rows, text="text")])
def test_workers_get_only_the_columns_that_are_analysed(analyse, monkeypatch):
    import cloudpickle

    sent = []

    def record(task, items, **_):
        for item in items:
            sent.append(cloudpickle.dumps((task, item)))
            yield task(item)

    monkeypatch.setattr("psyloom.parallel.parts.stream_map", record)
    analyse(pd.DataFrame({"text": ["I feel wretched today."], "name": ["Ida Voss"], "note": ["a secret"]}))
    assert b"wretched" in b"".join(sent)
    assert not re.search(rb"(?i)ida voss|a secret", b"".join(sent))
