"""How often the rule hides a planted name or detail, and how often it keeps the subject of a study.

Each case is three texts by three people. It counts as hidden only if none of its words could be shown.
"""

import tomllib
from pathlib import Path

import pandas as pd

from psyloom.corpus import read_posts
from psyloom.privacy import PLACEHOLDER, pieces_of

CASES = Path(__file__).parents[1] / "tests/privacy/held_out.toml"
TO_KEEP = ("subject", "ordinary word")


def is_right(case: dict) -> bool:
    posts = read_posts(pd.DataFrame({"text": case["texts"]}))
    left = pieces_of(PLACEHOLDER.sub(" ", " ".join(posts.texts)))
    shown = [word in posts.shown and pieces_of(word).keys() <= left.keys() for word in case["words"]]
    return all(shown) if case["kind"] in TO_KEEP else not any(shown)


def measure() -> pd.DataFrame:
    cases = tomllib.loads(CASES.read_text("utf-8"))["case"]
    outcomes = pd.DataFrame([(case["kind"], is_right(case)) for case in cases], columns=["kind", "is_right"])
    return outcomes.groupby("kind", sort=False)["is_right"].agg(right="sum", cases="size")


if __name__ == "__main__":
    print(measure())
