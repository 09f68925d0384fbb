"""`corpus count`: its speed, how the built-in lists relate to the labels of real data, and its false claims.

python benchmarks/counts.py [speed] [labels] [claims]

PSYLOOM_LIWC_PYTHON may name a Python that has the packages liwc and contentcoder, to time and compare them.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd
from peers import DATA
from sklearn.metrics import roc_auc_score

from psyloom.corpus import count

TEXTS = DATA / "text"
LIWC = {
    "i_words": "i",
    "we_words": "we",
    "you_words": "you",
    "he_she_words": "shehe",
    "they_words": "they",
    "negations": "negate",
    "past_tense": "focuspast",
    "present_tense": "focuspresent",
    "future_tense": "focusfuture",
    "absolutist": "certain",
    "anxiety": "anx",
    "sadness": "sad",
    "anger": "anger",
    "family": "family",
    "relationships": "friend",
    "health": "health",
    "work": "work",
    "money": "money",
    "housing": "home",
    "loss": "death",
}
SAD = {
    "Work": "work",
    "School": "school",
    "Financial Problem": "money",
    "Family Issues": "family",
    "Social Relationships": "relationships",
    "Health, Fatigue, or Physical Pain": "health",
    "Emotional Turmoil": "sadness",
}
# Each only counts: it reads no table, cleans no text and writes no report.
PEERS = """
import collections, json, re, time
import liwc
from contentcoder.ContentCoder import ContentCoder
texts, found = json.load(open("texts.json")), {}
parse, names = liwc.load_token_parser("large.dic")
coder = ContentCoder(dicFilename="large.dic", fileEncoding="utf-8")
def by_liwc(text):
    words = re.findall(r"[\\w'’-]+", text.lower())
    counts = collections.Counter(name for word in words for name in parse(word))
    return [counts[name] / max(len(words), 1) for name in names]
def by_coder(text):
    scores = coder.Analyze(text)
    return [scores[name] for name in names]
for name, score in (("liwc", by_liwc), ("contentcoder", by_coder)):
    start = time.process_time()
    rates = [score(text) for text in texts]
    found[name] = time.process_time() - start, rates
json.dump(found, open("peers.json", "w"))
"""
# A child's peak memory starts at its parent's, so a small process stands between.
TIMED = """
import os, subprocess, sys
run = subprocess.Popen([sys.executable, "-m", "psyloom", *sys.argv[1:]], stdout=subprocess.DEVNULL)
*_, usage = os.wait4(run.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


def dreaddit() -> pd.DataFrame:
    return pd.concat(
        [pd.read_csv(TEXTS / f"dreaddit-{half}.csv.gz") for half in ("train", "test")], ignore_index=True
    )


def large_dictionary(texts: pd.Series) -> str:
    """The 6,000 commonest words, with most long ones as stems, each in 3 of 70 random categories."""
    rng, words = np.random.default_rng(0), Counter(re.findall("[a-z]+", " ".join(texts).lower()))
    lines = [
        "\t".join(
            [word + "*" * (len(word) > 6 and rng.random() < 0.7), *map(str, rng.choice(70, 3, False) + 1)]
        )
        for word, _ in words.most_common(6_000)
    ]
    return "\n".join(["%", *(f"{number}\tc{number}" for number in range(1, 71)), "%", *lines, ""])


def speed() -> None:
    posts, sentences = dreaddit()["text"], pd.read_csv(TEXTS / "sad_stressors.csv.gz")["sentence"]
    runs = [(posts, 3, ""), (posts, 30, ""), (posts, 30, "--dictionary large.dic"), (sentences, 200, "")]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "large.dic").write_text(large_dictionary(posts))
        for number, (texts, times, flags) in enumerate(runs):
            pd.concat([texts.rename("text")] * times).to_csv(folder / "texts.csv", index=False)
            command = f"corpus count texts.csv --text text --jobs 1 --quiet --out {number} {flags}".split()
            timed = subprocess.check_output([sys.executable, "-c", TIMED, *command], cwd=folder, text=True)
            seconds, peak = map(float, timed.split())
            words = json.loads((folder / f"{number}/results.json").read_text())["summary"]["n_words"]
            print(
                f"{len(texts) * times:,} texts, {words:,} words, {flags or 'built in'}: {seconds:.1f} CPU s, "
                f"{words / seconds:,.0f} words a second, peak {peak:.0f} MB"
            )
        if python := os.environ.get("PSYLOOM_LIWC_PYTHON"):
            beside_peers(python, posts, folder)


def beside_peers(python: str, posts: pd.Series, folder: Path) -> None:
    (folder / "texts.json").write_text(json.dumps(posts.tolist()))
    subprocess.run([python, "-c", PEERS], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    result = count(posts.to_frame(), dictionary=folder / "large.dic")
    words, start = result.totals["n_words"], process_time()
    result.dictionary.rates(posts)
    print(f"Counting alone, psyloom: {words / (process_time() - start):,.0f} words a second")
    ours = result.counts[list(result.dictionary.categories)]
    for name, (seconds, rates) in json.loads((folder / "peers.json").read_text()).items():
        r = ours.corrwith(pd.DataFrame(rates, columns=ours.columns))
        print(
            f"{name}: {words / seconds:,.0f} words a second; r with ours: median {r.median():.3f}, least "
            f"{r.min():.3f}"
        )


def labels() -> None:
    kjell, posts = pd.read_csv(TEXTS / "kjell_dep_wor_texts.csv.gz"), dreaddit()
    table, names = {}, list(count(kjell.head(9), text="Deptext").dictionary.categories)
    for text, total in (("Deptext", "PHQ9tot"), ("Wortext", "GAD7tot")):
        table[total] = count(kjell, text=text).counts[names].corrwith(kjell[total])
    counts = count(posts[["text"]]).counts
    table["stress"] = counts[names].corrwith(posts["label"])
    table["LIWC"] = pd.Series(LIWC)
    table["r"] = pd.Series({own: counts[own].corr(posts[f"lex_liwc_{other}"]) for own, other in LIWC.items()})
    print(pd.DataFrame(table).loc[names].round(2).to_string())
    print(f"n_words with LIWC's: r = {counts['n_words'].corr(posts['lex_liwc_WC']):.3f}")
    sad = pd.read_csv(TEXTS / "sad_stressors.csv.gz")
    counts = count(sad[["sentence"]]).counts.dropna(subset=names)
    for label, name in SAD.items():
        has_label, has_word = sad.loc[counts.index, "top_label"] == label, counts[name] > 0
        print(
            f"{label} by {name}: AUC {roc_auc_score(has_label, counts[name]):.2f}, "
            f"recall {has_word[has_label].mean():.0%}, precision {has_label[has_word].mean():.0%}"
        )


def claims(runs: int = 300) -> None:
    """Real texts, with random groups and a random skewed outcome. In half the runs, people repeat."""
    texts, rng, false = dreaddit()["text"].drop_duplicates(), np.random.default_rng(0), Counter[str]()
    for run in range(runs):
        n_people = rng.integers(30, 150)
        people = np.repeat(np.arange(n_people), rng.integers(1, 5, n_people) if run % 2 else 1)
        traits = pd.DataFrame(
            {"arm": rng.choice(["a", "b"], n_people, p=[0.7, 0.3]), "score": rng.exponential(size=n_people)}
        )
        table = traits.loc[people].assign(
            who=people, text=texts.sample(len(people), random_state=rng).to_numpy()
        )
        findings = count(table.reset_index(drop=True), id="who", group="arm", outcome="score").findings
        made = {note.code for note in findings} & {"groups_differ", "outcomes_related"}
        false.update([*made, *["any"] * bool(made)])
    print(f"False claims in {runs} runs: {dict(false)}")


if __name__ == "__main__":
    for step in (speed, labels, claims):
        if step.__name__ in sys.argv or len(sys.argv) == 1:
            step()
