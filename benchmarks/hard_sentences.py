"""Measure the distress scorer on hard sentences, and its marks of risk language. It prints only aggregates.

Usage: python benchmarks/hard_sentences.py [SENTENCES RISK]

The files in held_out/ are model-written and model-labelled, without sight of the scorer. They measure it only
while nobody who changes it reads them, or looks at a single prediction.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

from psyloom import distress

HELD_OUT = Path(__file__).with_name("held_out")
DRAWS = 1_000


def scored(path: Path) -> pd.DataFrame:
    rows = pd.read_csv(path, keep_default_na=False)
    scores = distress.score(rows[["text"]], text="text", no_id=True, jobs=1).scores
    return rows[["kind", "expected"]].join(scores)


def auc(rows: pd.DataFrame, score: str = "depression_z") -> float:
    is_high = rows["expected"] == "high"
    return roc_auc_score(is_high, rows[score]) if is_high.nunique() == 2 else np.nan


def by_kind(rows: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    return [*rows.groupby("kind", sort=False), ("all", rows)]


def sides(rows: pd.DataFrame) -> pd.DataFrame:
    """The right side is above the training mean for a high sentence, and below it for a low one."""
    lines = {}
    for kind, some in by_kind(rows):
        given = some[some["status"] == "scored"]
        lines[kind] = {
            "n": len(some),
            "scored": len(given) / len(some),
            "right side": ((given["depression_z"] > 0) == (given["expected"] == "high")).mean(),
            "AUC": auc(given),
            "AUC, anxiety": auc(given, "anxiety_z"),
            "AUC, stress": auc(given, "stress"),
        }
    return pd.DataFrame.from_dict(lines, orient="index")


def marks(rows: pd.DataFrame) -> pd.DataFrame:
    lines = {}
    for kind, some in by_kind(rows):
        risk, other = (some[some["expected"] == side] for side in ("risk", "none"))
        lines[kind] = {
            "n": len(some),
            "missed": (~risk["risk_language"]).mean(),
            "called no_emotion": (risk["status"] == "no_emotion").mean(),
            "falsely marked": other["risk_language"].mean(),
        }
    return pd.DataFrame.from_dict(lines, orient="index")


def main(sentences: Path = HELD_OUT / "sentences.csv", risk: Path = HELD_OUT / "risk.csv") -> None:
    rows = scored(sentences)
    print(sides(rows).round(2).to_string(na_rep=""))
    given = rows[rows["status"] == "scored"]
    again = [auc(given.sample(frac=1, replace=True, random_state=draw)) for draw in range(DRAWS)]
    print("95% interval of the AUC:", np.quantile(again, [0.025, 0.975]).round(2))
    print(marks(scored(risk)).round(2).to_string(na_rep=""))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
