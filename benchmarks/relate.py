"""`corpus relate` on real texts: its accuracy beside plain ridge, its false findings, and its time.

Usage: python benchmarks/relate.py [accuracy | errors | time]
       python benchmarks/relate.py accuracy FILE TEXT_COLUMNS OUTCOME_COLUMNS [PERSON_COLUMN]
"""

import subprocess
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np
import pandas as pd
from peers import DATA, peak_memory
from scipy import stats
from scipy.special import expit
from sklearn.linear_model import RidgeCV

from psyloom.corpus import relate
from psyloom.corpus._relate.associations import associate
from psyloom.corpus._relate.features import features_of
from psyloom.corpus._relate.options import Options
from psyloom.corpus.posts.reading import study_of
from psyloom.language import load_encoder
from psyloom.language.dictionaries import load_dictionaries
from psyloom.learning.text.sample import read_sample
from psyloom.learning.text.training import read_texts, train
from psyloom.privacy import DEFAULT_PRIVACY
from psyloom.progress import silent
from psyloom.readers import read_records
from psyloom.readers.study.design import Design
from psyloom.stats import benjamini_hochberg
from psyloom.stats.regression import basis_of, beyond

KJELL, RUNS = DATA / "text/kjell_dep_wor_texts.csv.gz", 100


def dreaddit() -> pd.DataFrame:
    columns = ["post_id", "text", "label"]
    parts = (
        pd.read_csv(DATA / f"text/dreaddit-{part}.csv.gz", usecols=columns) for part in ("train", "test")
    )
    return pd.concat(parts, ignore_index=True)


def accuracy(table: pd.DataFrame, texts: list[str], outcomes: list[str], person: str | None = None) -> None:
    """The plain ridge has the same folds, and one vector for each whole text, as R's `text` has."""
    who = {"by": person} if person else {"no_id": True}
    table = table[[*texts, *outcomes, *[person] * bool(person)]].reset_index(drop=True)
    result = relate(table, text=texts, outcome=outcomes, jobs=2, **who)
    vectors = np.hstack([load_encoder().encode(table[name].fillna("").tolist(), jobs=2) for name in texts])
    for outcome, rows in result.predictions.groupby("outcome", sort=False):
        X, y, plain = vectors[rows["row"] - 1], rows["observed"].to_numpy(), np.empty(len(rows))
        for fold in rows["fold"].unique():
            test = (rows["fold"] == fold).to_numpy()
            plain[test] = RidgeCV(np.logspace(-2, 3, 16)).fit(X[~test], y[~test]).predict(X[test])
        own = result.validation.query("outcome == @outcome and method == 'union'").iloc[0]
        print(
            f"{outcome}, {len(rows):,} texts: r {own['r']:.3f} [{own['r_low']:.3f}, {own['r_high']:.3f}], "
            f"plain ridge {np.corrcoef(plain, y)[0, 1]:.3f}, intervals hold "
            f"{own.get('coverage', np.nan):.1%}",
            flush=True,
        )


def errors(table: pd.DataFrame, text: str, person: str | None = None) -> None:
    """The share of runs that find anything, beside t-tests of the same partial correlations.

    The covariate is the first principal component of the texts' meaning, so that the language reveals it.
    """
    records, encoder, dictionary = read_records(table), load_encoder(), load_dictionaries((), "en")
    rng, places = np.random.default_rng(1), [records.place(text, "text")]
    study = study_of([records], places, Design(by=person, no_id=not person), DEFAULT_PRIVACY, None)
    scores = pd.DataFrame({"y": rng.normal(size=len(table))})
    sample = read_sample(records, places, study, scores, "outcome", DEFAULT_PRIVACY, "en", silent)
    options = Options(table, outcome="y")
    readings = read_texts(sample, dictionary, encoder, options)
    features = features_of(sample, readings, dictionary, None, encoder, options.min_people, 0)
    meaning = readings[0].sentences.of_texts()
    age = stats.zscore(np.linalg.svd(meaning - meaning.mean(axis=0), full_matrices=False)[0][:, 0])
    sample = replace(sample, covariates=pd.DataFrame({"age": age}, sample.texts.index))
    words, characters, n = *sample.sizes.to_numpy().T, len(age)
    basis = basis_of(np.column_stack([age, words]))
    x = beyond(features.values.toarray(), basis)
    x, df = x / np.linalg.norm(x, axis=0).clip(min=1e-12), n - 4
    outcomes = {
        "normal": lambda: rng.normal(size=n),
        "skewed": lambda: rng.lognormal(size=n),
        "two values, one in ten": lambda: 1.0 * (rng.random(n) < 0.1),
        "follows length": lambda: np.log(characters) + rng.normal(0, 0.2, n),
        "follows the covariate": lambda: 1.0 * (rng.random(n) < expit(2 * age - 1)),
    }
    for name, draw in outcomes.items():
        found = []
        for _ in range(RUNS):
            own = replace(sample, outcomes=pd.DataFrame({"y": draw()}, sample.texts.index))
            has_feature = associate(own, features, options).tests["n_significant"].any()
            predicts = train(own, readings, dictionary, encoder, options).gains["is_clear"].any()
            left = beyond(own.outcomes["y"].to_numpy(), basis)
            r = x.T @ left / np.linalg.norm(left)
            p = 2 * stats.t.sf(np.abs(r) * np.sqrt(df / (1 - r**2)), df)
            found.append((has_feature or predicts, predicts, benjamini_hochberg(p).min() < 0.05))
        print(
            f"{text}, {name}: anything %.2f, prediction %.2f, t-tests %.2f" % tuple(np.mean(found, axis=0)),
            flush=True,
        )


def timed(rows: int) -> None:
    start = time.perf_counter()
    with tempfile.TemporaryDirectory() as folder:
        relate(dreaddit().head(rows), text="text", outcome="label", by="post_id", jobs=2).save(folder)
    print(
        f"Dreaddit, {rows:,} rows: {time.perf_counter() - start:.1f} s, {time.process_time():.1f} s of CPU, "
        f"{peak_memory():.2f} GB"
    )


if __name__ == "__main__":
    match sys.argv[1:] or ["accuracy"]:
        case ["accuracy"]:
            accuracy(pd.read_csv(KJELL), ["Deptext", "Wortext"], ["PHQ9tot", "GAD7tot"])
            accuracy(dreaddit(), ["text"], ["label"], "post_id")
        case ["accuracy", path, texts, outcomes, *person]:
            accuracy(pd.read_csv(path), texts.split(","), outcomes.split(","), *person)
        case ["errors"]:
            errors(pd.read_csv(KJELL), "Wortext")
            errors(dreaddit().sort_values("post_id").tail(600).reset_index(drop=True), "text", "post_id")
        case ["time"]:
            for count in (888, 1_776, 3_553):  # each in a process of its own, for its peak memory
                subprocess.run([sys.executable, __file__, "time", str(count)], check=True)
        case ["time", count]:
            timed(int(count))
        case _:
            raise SystemExit(__doc__)
