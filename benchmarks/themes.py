"""The figures in docs/validation/texts.md: non-answers, turmoil in SAD, and Dreaddit's stress posts.

Usage: python benchmarks/themes.py [DATA_FOLDER]
"""

import re
import runpy
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from sklearn.metrics import adjusted_mutual_info_score

from psyloom.corpus.posts.reading import encode_posts
from psyloom.corpus.themes import find_themes, load_stressor_model
from psyloom.corpus.themes.non_answers import are_non_answers
from psyloom.corpus.themes.stressors.model import OTHER, TURMOIL
from psyloom.language.encoders import load_encoder, load_encoder_for_posts
from psyloom.learning import LinearProbabilities, grouped_folds

# A rough check, as a forum does not fix a post's stressor.
EXPECTED = {
    **dict.fromkeys(["assistance", "food_pantry", "almosthomeless"], ("Financial",)),
    **dict.fromkeys(["anxiety", "ptsd"], ("Emotional", "Health")),
    "relationships": ("Social", "Family"),
}


# Model-written after the rule was fixed, and never used to change it.
DECLINING = """
Nothing I want to go into | no, sorry | I'll leave this one | Can't think of one right now
not answering that | I have no comments to make | Not too sure really | nothing at this point
don't really have anything | No more to say | rather not answer thanks | None to speak of
It does not apply in my case | I'm not certain | nah nothing | skip this | Nothing new
I do not know how to respond | no real thoughts | same as my last answer | I'd like to skip | ???no
Nothing stands out | not a thing | couldn't say | I wish not to say | sdlkfj | Haven't got one | no views
dont no | Nothing that I am aware of | Not willing to share | I've nothing to write here
none at the minute | pass, thanks | I already told you | What? | Nothing of note
I don't get the question | I plead the fifth
"""
ANSWERING = """
No holidays | nothing in the fridge | I don't know anyone here | Not sure I'll graduate
no answer from the doctor | I can't say no to my boss | none of my friends call | Nothing is ever enough
I'd rather be dead | not knowing my results | no idea how to cope | my driving test | people's comments
I can't think clearly | Nothing feels real | no privacy | I don't want to go out | nobody to share it with
Not being heard | passing exams | my memory | rent | my ex | IVF | I don't understand maths
no help at home | can't sleep | I have nothing to live for | the news | being alone | not much money
I don't like myself | what others think | same old job | no car | I'm not coping | skipping meals | kids
anxiety | life
"""


def non_answers() -> None:
    for name, texts in (("non-answers", DECLINING), ("answers", ANSWERING)):
        found = are_non_answers(re.split(r" \| |\n", texts.strip()))
        print(f"Set aside: {found.sum()} of {len(found)} {name}")


def turmoil(data: pd.DataFrame) -> pd.DataFrame:
    """Held-out sentences of SAD, alone and joined. `before` is the share of turmoil without rereading."""
    script = runpy.run_path(str(Path(__file__).parents[1] / "scripts/build_stressors.py"))
    encode, generator = partial(encode_posts, encoder=load_encoder_for_posts()), np.random.default_rng(1)
    texts, labels = data["sentence"].to_numpy(dtype=object), data["top_label"].to_numpy(dtype=object)
    vectors = encode_posts(list(texts), load_encoder())  # fitted in full precision, as the shipped model is
    has_one = data["is_stressor"].to_numpy(dtype=bool)
    is_plain = (labels == TURMOIL) & data["second_label"].str.strip().isin([OTHER, ""]).to_numpy()
    is_named, parts = has_one & ~np.isin(labels, [TURMOIL, OTHER]), []
    copies = connected_components(vectors @ vectors.T >= script["NEAR_COPY"])[1]
    for _, train, test in grouped_folds(copies, folds=5, classes=labels):
        fitted = script["classifier"]().fit(vectors[train], labels[train])
        model = replace(load_stressor_model(), linear=LinearProbabilities.of(fitted))
        cases = [("as written", [texts[row]], labels[row]) for row in test[has_one[test]]]
        for row in test[is_named[test]][::4]:
            first, second, third = texts[generator.choice(test[is_plain[test]], 3, replace=False)]
            cases += [
                ("one joined sentence", [f"{first.rstrip('.!? ')} and {texts[row]}"], labels[row]),
                ("between two of turmoil", [first, texts[row], second], labels[row]),
                ("three of turmoil", [first, second, third], TURMOIL),
            ]
        kinds, posts, truth = zip(*cases, strict=True)
        own = np.split(encode([one for post in posts for one in post]), np.cumsum(list(map(len, posts)))[:-1])
        found = model.label(posts, own, encode)["stressor"].to_numpy()
        before = np.array([model.names[model.probabilities(post).argmax()] for post in own])
        outcomes = {"right": found == truth, "turmoil": found == TURMOIL, "before": before == TURMOIL}
        parts.append(pd.DataFrame(outcomes | {"right_before": before == truth}, index=list(kinds)))
    by_kind = pd.concat(parts).groupby(level=0)
    return by_kind.mean().assign(n=by_kind.size())


def dreaddit(folder: Path) -> None:
    posts = pd.concat(pd.read_csv(folder / f"text/dreaddit-{part}.csv.gz") for part in ("train", "test"))
    result = find_themes(posts, where=["label=1"], jobs=1)
    print(*result.findings, result.summary, result.graph.around("anxiety").head(), sep="\n")
    table = result.posts.assign(forum=posts.loc[posts["label"] == 1, "subreddit"].to_numpy()).dropna()
    print(
        "Adjusted mutual information with forums: "
        f"{adjusted_mutual_info_score(table.forum, table.cluster):.2f}"
    )
    table = table[table["forum"].isin(EXPECTED)]
    fits = [row.stressor.startswith(EXPECTED[row.forum]) for row in table.itertuples()]
    print(table.assign(fits=fits).groupby("confident")["fits"].agg(["size", "mean"]))


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data")
    non_answers()
    print(turmoil(pd.read_csv(folder / "text/sad_stressors.csv.gz")).round(3))
    dreaddit(folder)
