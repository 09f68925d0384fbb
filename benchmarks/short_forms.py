"""Short forms beside the published DASS-21 and beside simpler ways of choosing, and how long they take.

Name the parts to run, or none for all: dass, times, others, paraphrases.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from psyloom.errors import FitError
from psyloom.language import get_language, load_encoder
from psyloom.language.tokens import normalise
from psyloom.psychometrics import cfa, keyed_loadings, reliability
from psyloom.questionnaire import ShortForm, shorten
from psyloom.readers import read_survey

Form = Mapping[str, Sequence[str]]

# The responses, their wording and the length.
SETS = {
    "dass42": ("questionnaires/dass42/dass42.csv.gz", "items.csv", 21),
    "spi": ("reference/spi/responses.csv", "items.csv", 81),
    "kims": ("questionnaires/kims/data.csv", "items.csv", 20),
    "sd3": ("questionnaires/sd3/data.csv.gz", "codebook.txt", 12),
    "hsq": ("questionnaires/hsq/data.csv.gz", "codebook.txt", 16),
    "rse": ("questionnaires/rse/data.csv.gz", "codebook.txt", 5),
    "wpi": ("questionnaires/wpi/data.csv", "codebook.html", 40),
}
_NUMBERS = {
    "Depression": (3, 10, 17, 26, 31, 38, 42),
    "Anxiety": (2, 4, 20, 25, 28, 40, 41),
    "Stress": (6, 8, 12, 18, 22, 35, 39),
}
DASS_21 = {name: [f"Q{number}A" for number in numbers] for name, numbers in _NUMBERS.items()}

PARAPHRASES = [
    "I often feel sad.",
    "I feel sad much of the time.",
    "I am often sad.",
]
OTHERS = [
    "I have little appetite.",
    "Small tasks take great effort.",
    "I blame myself when things go wrong.",
    "The future looks bleak to me.",
    "I wake long before the alarm.",
    "My hobbies no longer interest me.",
    "I lose the thread when I read.",
]


class Yardstick:
    """Measures any form on the people that a run held out, without that run's own figures."""

    def __init__(self, result: ShortForm) -> None:
        table, survey = result.tables["short_form"].dropna(subset="factor").set_index("item"), result.survey
        self.full = {name: list(own.index) for name, own in table.groupby("factor", sort=False)}
        self.chosen = {name: [item for item in own if item in result.kept] for name, own in self.full.items()}
        keyed = survey.responses[table.index].copy()
        for item in table.index[table["reversed"]]:
            keyed[item] = survey.items.loc[item, ["lowest", "highest"]].sum() - keyed[item]
        is_held = (result.tables["halves"]["half"] == "held out").to_numpy()[survey.is_fitted]
        self.choosing, self.held = keyed[~is_held], keyed[is_held]
        vectors = load_encoder("en").encode([normalise(text, get_language("en")) for text in table["text"]])
        self.cosines = pd.DataFrame(vectors @ vectors.T, table.index, table.index)

    def scales(self, form: Form) -> pd.DataFrame:
        rows = {
            name: {
                "omega": reliability(self.held[own]).omega,
                "r_with_full": self.held[own].mean(axis=1).corr(self.held[self.full[name]].mean(axis=1)),
                "breadth": self.cosines.loc[self.full[name], own].max(axis=1).mean(),
            }
            for name, own in form.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index")

    def cfi(self, form: Form) -> float:
        with suppress(FitError):
            return cfa(self.held, {f"F{place}": own for place, own in enumerate(form.values())}).fit["cfi"]
        return np.nan

    def overall(self, form: Form) -> pd.Series:
        return pd.concat([self.scales(form).mean(), pd.Series({"cfi": self.cfi(form)})])


def files_of(name: str) -> tuple[str, str, int]:
    from peers import DATA  # it needs Unix, and the tests import this file on any system

    path, items, keep = SETS[name]
    return str(DATA / path), str((DATA / path).with_name(items)), keep


def dass(seeds: range = range(100, 120)) -> bool:
    """The weights were set on other seeds of these same data."""
    survey, ours, theirs, forms = read_survey(*files_of("dass42")[:2]), [], [], []
    for seed in seeds:
        yardstick = Yardstick(result := shorten(survey, keep=21, seed=seed))
        forms.append(" ".join(result.kept))
        for rows, form in ((ours, yardstick.chosen), (theirs, DASS_21)):
            rows.append(yardstick.scales(form).assign(cfi=yardstick.cfi(form)).loc[list(DASS_21)])
    found, published = pd.concat(ours), pd.concat(theirs)
    summaries = {"psyloom": found.groupby(level=0).mean(), "DASS-21": published.groupby(level=0).mean()}
    summaries["least difference"] = least = (found - published).groupby(level=0).min()
    print(f"DASS, {len(seeds)} seeds", pd.concat(summaries).round(4), sep="\n")
    print(pd.Series(forms).value_counts().to_string(), flush=True)
    return bool((least >= [0, -0.005, 0, -0.005]).all(axis=None))


def times() -> bool:
    for name in ("dass42", "spi"):
        responses, items, keep = files_of(name)
        with tempfile.TemporaryDirectory() as folder:
            command = ["shorten", responses, "--items", items, "--keep", str(keep), "--out", folder]
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "psyloom", *command, "--jobs", "1", "--quiet"], check=True)
        print(f"{name}: {time.perf_counter() - start:.1f} s for the whole command", flush=True)
    return True


def others(names: Iterable[str] = SETS, draws: int = 20) -> bool:
    """The simpler ways get the same number of items in each scale, and are free to ignore the keys."""
    for name in names:
        responses, items, keep = files_of(name)
        survey = read_survey(responses, items, missing=[0] * (name == "kims"))
        if name == "wpi":  # its structure is unclear, so it is declared to be one scale
            survey = replace(survey, items=survey.items.assign(subscale="Total"))
        yardstick, rng = Yardstick(result := shorten(survey, keep=keep)), np.random.default_rng(0)
        counts = {factor: len(own) for factor, own in yardstick.chosen.items()}
        highest = {
            factor: list(keyed_loadings(yardstick.choosing[own].corr()).nlargest(counts[factor]).index)
            for factor, own in yardstick.full.items()
        }
        drawn = [
            {
                factor: list(rng.choice(own, counts[factor], replace=False))
                for factor, own in yardstick.full.items()
            }
            for _ in range(draws)
        ]
        rows = {
            "psyloom": yardstick.overall(yardstick.chosen),
            "highest loadings": yardstick.overall(highest),
            "at random": pd.DataFrame(map(yardstick.overall, drawn)).mean(),
        }
        size = f"{keep} of {len(result.survey.items)} items in {len(counts)} scales"
        print(
            f"{name}, {size}, {len(yardstick.held):,} held out\n{pd.DataFrame(rows).T.round(3)}", flush=True
        )
    return True


def with_paraphrases(count: int, errors: float, people: int, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Eight items of one factor. The first `count` load most, and their errors correlate."""
    rng = np.random.default_rng(seed)
    loadings = np.append([0.75] * count, rng.uniform(0.55, 0.72, 8 - count))
    correlations = np.outer(loadings, loadings)
    correlations[:count, :count] += errors * (1 - 0.75**2)
    np.fill_diagonal(correlations, 1.0)
    values = rng.multivariate_normal(np.zeros(8), correlations, people, method="cholesky")
    names, texts = [f"Q{number}" for number in range(1, 9)], [*PARAPHRASES[:count], *OTHERS[: 8 - count]]
    responses = pd.DataFrame(np.digitize(values, [-1, -0.3, 0.3, 1]) + 1, columns=names)
    return responses, pd.DataFrame({"item": names, "text": texts, "subscale": "Mood"})


def by_alpha(responses: pd.DataFrame, keep: int) -> tuple[str, ...]:
    covariances = responses.cov()

    def alpha(items: tuple[str, ...]) -> float:
        own = covariances.loc[list(items), list(items)].to_numpy()
        return -np.trace(own) / own.sum()

    return max(combinations(responses, keep), key=alpha)


def paraphrases(samples: int = 50) -> bool:
    print("Paraphrases, errors, people: more than one kept by alpha, with wording, without; a false overlap")
    for count, errors, people in [
        (1, 0.0, 300),
        (2, 0.3, 300),
        (2, 0.3, 1000),
        (2, 0.5, 300),
        (2, 0.5, 1000),
        (3, 0.4, 1000),
    ]:
        rows = []
        for seed in range(samples):
            responses, items = with_paraphrases(count, errors, people, seed)
            cluster = set(items["item"][:count])
            worded, bare = (shorten(responses, items, keep=4, encoder=one) for one in (True, False))
            forms = by_alpha(responses, 4), worded.kept, bare.kept
            pairs = worded.tables["overlapping_pairs"][["item_a", "item_b"]]
            rows.append(
                [
                    *(len(cluster.intersection(one)) > 1 for one in forms),
                    not pairs.isin(cluster).all(axis=None),
                ]
            )
        print(count, errors, people, *(f"{share:.0%}" for share in np.mean(rows, axis=0)), flush=True)
    return True


PARTS = {"dass": dass, "times": times, "others": others, "paraphrases": paraphrases}

if __name__ == "__main__":
    passed = [PARTS[part]() for part in sys.argv[1:] or PARTS]
    sys.exit(not all(passed))
