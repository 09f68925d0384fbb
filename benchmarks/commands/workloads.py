"""What is timed: every command on an input of a usual size, and on one with ten times the rows."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from peers import DATA, load

from psyloom.language.english import split_sentences

SIZES = {"small": 1, "large": 10}
DASS = {
    "responses": DATA / "questionnaires/dass42/dass42.csv.gz",
    "items": DATA / "questionnaires/dass42/items.csv",
}


class Workload(NamedTuple):
    command: str
    data: Path
    options: dict[str, Any]  # by keyword
    model_of: str = ""  # the command whose saved model it needs


def every_command(folder: Path, times: int) -> list[Workload]:
    """The data is real, and none of it was profiled while psyloom was made faster."""
    survey, items = _survey(folder, 600 * times), DATA / "questionnaires/kims/items.csv"
    posts, text = _posts(folder, 300 * times), {"text": "text"}
    return [
        Workload("inspect", survey, {}),
        Workload("questionnaire", survey, {"items": items, "group": "gender"}),
        Workload("confirm", survey, {"items": items, "group": "gender"}),
        Workload("shorten", survey, {"items": items, "keep": 20}),
        Workload("wording", _draft(folder, 20 * times), {}),
        Workload("fluency", _lists(folder, 50 * times), {"group": "group"}),
        Workload("distress score", posts, text),
        Workload("distress train", posts, text | {"label": "rating"}),
        Workload("corpus relate", posts, text | {"outcome": "rating"}),
        Workload("corpus themes", posts, text),
        Workload("corpus network", posts, text | {"group": "label"}),
        Workload("corpus count", posts, text),
        Workload("corpus classify", posts, text | {"label": "label"}),
        Workload("corpus predict", posts, text, "corpus classify"),
    ]


def _survey(folder: Path, people: int) -> Path:
    """The KIMS has 601 people, so more are drawn from them, with a fifth of the answers moved by a step."""
    real = pd.read_csv(DATA / "questionnaires/kims/data.csv").query("gender in (1, 2)")
    items, rng = pd.read_csv(DATA / "questionnaires/kims/items.csv"), np.random.default_rng(0)
    table = real.sample(people, replace=people > len(real), random_state=0, ignore_index=True)
    answers = table[items["item"]].replace(0, np.nan)
    if people > len(real):
        slips = rng.choice(
            [-1, 0, 1], answers.shape, p=[0.1, 0.8, 0.1]
        )  # or they would be set aside as copies
        answers = (answers + slips).clip(1, 5)
    return _written(answers.astype("Int64").join(table["gender"]), folder / "survey.csv")


def _draft(folder: Path, items: int) -> Path:
    sentences = pd.read_csv(DATA / "text/sad_stressors.csv.gz")["sentence"].drop_duplicates()
    texts = sentences.sample(items, random_state=0, ignore_index=True)
    return _written(
        pd.DataFrame({"item": [f"q{at + 1}" for at in texts.index], "text": texts}), folder / "draft.csv"
    )


def _lists(folder: Path, people: int) -> Path:
    table = pd.read_csv(DATA / "fluency/lists/christensen2018_openness_wide_raw.csv").head(people)
    groups = np.random.default_rng(0).permutation(["a", "b"] * (people // 2))
    return _written(
        table.drop(columns=table.filter(regex="(?i)group")).assign(group=groups), folder / "lists.csv"
    )


def _posts(folder: Path, count: int) -> Path:
    """Runs of three sentences from the essays on depression and worry, and from Dreaddit's training file."""
    essays = pd.read_csv(DATA / "text/kjell_dep_wor_texts.csv.gz")
    posts = pd.read_csv(DATA / "text/dreaddit-train.csv.gz")
    sources = [*((text, 0) for text in essays["Wortext"]), *((text, 1) for text in essays["Deptext"])]
    sources += posts[["text", "label"]].itertuples(index=False)
    rows = [
        (" ".join(sentences[:3]), label)
        for text, label in sources
        if len(sentences := split_sentences(str(text))) > 2
    ]
    table = pd.DataFrame(rows, columns=["text", "label"]).sample(count, random_state=0)
    rating = (table["label"] + np.random.default_rng(0).normal(size=count)).round(2)
    return _written(table.assign(rating=rating), folder / "posts.csv")


def dreaddit(folder: Path) -> Path:
    parts = (pd.read_csv(DATA / f"text/dreaddit-{part}.csv.gz") for part in ("train", "test"))
    return _written(pd.concat(parts)[["text", "label"]], folder / "dreaddit.csv")


def eight_groups(folder: Path, differing: int) -> Path:
    """Of 300 DASS respondents each. In `differing` of them, four items are shuffled among the people."""
    rng = np.random.default_rng(1)
    table = load("dass42").sample(2_400, random_state=1, ignore_index=True)
    groups = pd.Series(np.repeat(list("abcdefgh"), 300))
    for place, label in enumerate(groups.unique()[:differing]):
        for item in table.columns[4 * place : 4 * place + 4]:
            table.loc[groups == label, item] = rng.permutation(table.loc[groups == label, item])
    return _written(table.assign(group=groups), folder / f"eight-{differing}.csv")


def many_items(folder: Path, items: int = 300, people: int = 1_000) -> Path:
    """Simulated: five categories, and fifteen factors that correlate .2."""
    rng = np.random.default_rng(1)
    factors = 0.9 * rng.normal(size=(people, 15)) + 0.45 * rng.normal(size=(people, 1))
    loadings = rng.uniform(0.45, 0.8, items)
    noise = np.sqrt(1 - loadings**2) * rng.normal(size=(people, items))
    values = factors[:, np.arange(items) % 15] * loadings + noise + rng.normal(0, 0.4, items)
    table = pd.DataFrame(1 + np.digitize(values, [-1.3, -0.45, 0.45, 1.3])).add_prefix("q")
    return _written(table, folder / "many-items.csv")


def _written(table: pd.DataFrame, path: Path) -> Path:
    table.to_csv(path, index=False)
    return path
