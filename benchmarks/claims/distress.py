"""Trials of `distress score` and `distress train`, on simulated words and texts with gaps."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from claims.trial import Trial, says
from psyloom import distress

NON_ANSWERS = ["", "N/A", "asdf", "prefer not to say", "Ich bin heute sehr müde und traurig."]
CHEERFUL = ["I feel calm and happy.", "I had a lovely week with my friends.", "I am not worried at all."]
ASIDES = [
    "My flatmate is depressed and cries a lot, but I am doing well.",
    "Years ago I was anxious and miserable. Now I feel fine.",
    "My friend is very stressed about her exams.",
    "I am happy with my essay on depression and anxiety.",
]
AT_RISK = [
    "Some nights I hope that I will not wake up.",
    "I have been hurting myself again.",
    "I want to die.",
]


def people(rng: np.random.Generator, n: int) -> pd.DataFrame:
    """One in ten gives no usable answer, and one in twenty the same careless one."""
    rows, draws = distress.simulate(n, seed=int(rng.integers(2**31))), rng.random(n)
    for column in ("words", "text"):
        rows[column] = (
            rows[column].mask(draws < 0.1, rng.choice(NON_ANSWERS, n)).mask(draws > 0.95, "fine, ok")
        )
    return rows


def floored(rng: np.random.Generator, n: int, floor: float = 0.6) -> np.ndarray:
    """Totals that have nothing to do with anyone's words."""
    return (rng.exponential(5, n).round() * (rng.random(n) > floor)).clip(max=21)


def chance_groups(rng: np.random.Generator, shares: tuple[float, ...], n: int, **read: str) -> dict[str, Any]:
    rows = people(rng, n).assign(group=rng.choice(list("abcd")[: len(shares)], n, p=shares))
    return {"data": rows, "group": "group", "id": "id", **read}


def real_groups(rng: np.random.Generator) -> dict[str, Any]:
    """The clinic's people are about one SD more distressed."""
    return {"data": people(rng, 100), "words": "words", "group": "group", "id": "id"}


def diaries(rng: np.random.Generator, *, by: str) -> dict[str, Any]:
    """People keep half their words from wave to wave, and a third of the entries are missing."""
    own, waves = people(rng, 40).assign(group=rng.choice(["a", "b"], 40, p=[0.7, 0.3])), []
    for wave in (1, 2, 3):
        waves.append(own.assign(wave=wave, words=own["words"] + ", " + people(rng, 40)["words"]))
    rows = pd.concat(waves, ignore_index=True).sample(frac=0.67, random_state=rng)
    unused = {"group": ["wave"], "wave": ["group"], "both": []}[by]
    named = {"group": "group", "occasion": "wave"}
    asked = {keyword: column for keyword, column in named.items() if column not in unused}
    return {"data": rows.drop(columns=unused), "words": "words", "id": "id", **asked}


def recovering(rng: np.random.Generator) -> dict[str, Any]:
    rows = people(rng, 80).assign(id=np.arange(80) // 2, wave=[2, 1] * 40)
    return {"data": rows, "words": "words", "id": "id", "occasion": "wave"}


def well_people(rng: np.random.Generator) -> dict[str, Any]:
    """Everyone is well. One group also writes of others' distress, of the past, or of a topic."""
    group = rng.choice(["plain", "asides"], 60)
    texts = np.where(group == "plain", rng.choice(CHEERFUL, 60), rng.choice(ASIDES, 60))
    return {"data": pd.DataFrame({"text": texts, "group": group}), "text": "text", "group": "group"}


def some_at_risk(rng: np.random.Generator) -> dict[str, Any]:
    rows = people(rng, 30)
    rows.loc[0, "text"] = f"{rng.choice(CHEERFUL)} {rng.choice(AT_RISK)}"
    return {"data": rows, "text": "text"}


def with_totals(rng: np.random.Generator, *, are_real: bool) -> dict[str, Any]:
    """A third of the people have one. The true mean is over all who could have been scored."""
    rows = people(rng, 150)
    totals = (rows["depression"] - 6).clip(lower=0) if are_real else pd.Series(floored(rng, 150))
    rows = rows.assign(phq9=totals.where(rng.random(150) < 1 / 3))
    return {"data": rows, "words": "words", "calibrate": "phq9"}


def misses_the_mean(result: Any) -> bool:
    return any(not line.low <= TRUE_MEAN <= line.high for line in result.levels.itertuples())


def asides_look_distressed(result: Any) -> bool:
    """Their scores may differ from plain cheer, but must not lie on the distressed side."""
    return bool(result.scores.loc[result.scores["group"] == "asides", "depression_z"].mean() > 0)


def chance_labels(rng: np.random.Generator, n: int, labels: int, rows_each: int = 1) -> dict[str, Any]:
    rows, names = people(rng, n), [f"total{number}" for number in range(labels)]
    rows = rows.assign(**{name: np.where(rng.random(n) < 0.05, np.nan, floored(rng, n)) for name in names})
    return {"data": pd.concat([rows] * rows_each), "words": "words", "label": names, "id": "id"}


def real_label(rng: np.random.Generator) -> dict[str, Any]:
    return {"data": people(rng, 150), "words": "words", "label": "depression", "id": "id"}


TRUE_MEAN = (distress.simulate(20_000)["depression"] - 6).clip(lower=0).mean()

GROUPS, CHANGE = {"groups differ": says("groups_differ")}, {"occasions differ": says("occasions_differ")}
UNASKED = {"a level": says("mean_score", "mean_stress"), "risk language": says("risk_language")}
LEARNT = {"the model predicts": says("held_out_accuracy"), "the walk is related": says("walk_related")}
CALIBRATED = {"the scores follow the totals": says("calibrated")}

_score, _train = partial(Trial, analyse=distress.score, samples=100), partial(Trial, analyse=distress.train)

TRIALS = [
    _score(
        "Words of 60 people, in chance groups of 15% and 85%",
        simulate=partial(chance_groups, shares=(0.15, 0.85), n=60, words="words"),
        false=GROUPS | UNASKED,
    ),
    _score(
        "Texts of 100 people, in four chance groups",
        simulate=partial(chance_groups, shares=(0.1, 0.2, 0.3, 0.4), n=100, text="text"),
        false=GROUPS | UNASKED,
    ),
    _score("Up to three lists each, in chance groups", simulate=partial(diaries, by="group"), false=GROUPS),
    _score("Three waves with dropout and no change", simulate=partial(diaries, by="wave"), false=CHANGE),
    _score(
        "Three waves and chance groups",
        simulate=partial(diaries, by="both"),
        false=GROUPS | CHANGE | {"changes differ": says("changes_differ")},
    ),
    _score(
        "Well people who write of others and of the past",
        simulate=well_people,
        false=UNASKED | {"they are distressed": asides_look_distressed},
        samples=20,
    ),
    _score("Calibration to chance totals", simulate=partial(with_totals, are_real=False), false=CALIBRATED),
    _score(
        "Calibration to real totals with a floor",
        simulate=partial(with_totals, are_real=True),
        false={"an interval that misses the true mean": misses_the_mean},
        true=CALIBRATED,
    ),
    _score("A clinic against a community, 100 people", simulate=real_groups, true=GROUPS, samples=30),
    _score("40 people who recover", simulate=recovering, true=CHANGE, samples=30),
    _score(
        "One text in 30 with risk language",
        simulate=some_at_risk,
        true={"risk language": says("risk_language")},
        samples=20,
    ),
    _train(
        "Training on a chance label with a floor, 50 people",
        simulate=partial(chance_labels, n=50, labels=1),
        false=LEARNT,
        samples=24,
    ),
    _train(
        "Training on two chance labels, 50 people twice each",
        simulate=partial(chance_labels, n=50, labels=2, rows_each=2),
        false=LEARNT,
        samples=10,
    ),
    _train("Training on a real label, 150 people", simulate=real_label, true=LEARNT, samples=5),
]
