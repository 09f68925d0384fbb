"""What the wording explains in real questionnaires, and what it seems to when it is dealt at random.

Usage: python benchmarks/meanings.py [DEALINGS]
"""

import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from peers import DATA

from psyloom import questionnaire
from psyloom.questionnaire.content.phrasing import coinciding, features_of
from psyloom.questionnaire.words.meanings import Meanings
from psyloom.stats import ALPHA

ZERO = {"missing": [0]}
# The responses, their wording if it is in another file, and what else reading them needs.
QUESTIONNAIRES = {
    "DASS-42": ("questionnaires/dass42/dass42.csv.gz", "items.csv", {}),
    "DASS-21, reworded": ("exports/googleforms_dass21_india.csv", None, {}),
    "Rosenberg self-esteem": ("questionnaires/rse/data.csv.gz", "codebook.txt", {}),
    "Future consequences": ("questionnaires/cfcs/data.csv", "codebook.txt", ZERO),
    "Short Dark Triad": ("questionnaires/sd3/data.csv.gz", "codebook.txt", {}),
    "Humor Styles": ("questionnaires/hsq/data.csv.gz", "codebook.txt", {}),
    "Mindfulness (KIMS)": ("questionnaires/kims/data.csv", "items.csv", ZERO),
    "IPIP, four scales": ("questionnaires/ipip_disc/data.csv", "codebook.txt", ZERO),
    "Woodworth inventory": ("questionnaires/wpi/data.csv", "codebook.html", {}),
    "bfi": ("reference/bfi/responses.csv", "items.csv", {}),
    "spi": ("reference/spi/responses.csv", "items.csv", {}),
    "UWES-17": ("exports/qualtrics_engagement_numeric.csv", None, {"columns": "Q14:Q28"}),
    "Connection to nature": ("exports/qualtrics_nature_wellbeing_numeric.csv", None, {"columns": "CTN_*"}),
}


@cache
def analysed(name: str) -> questionnaire.QuestionnaireResult:
    responses, items, options = QUESTIONNAIRES[name]
    return questionnaire.analyse(DATA / responses, items and (DATA / responses).with_name(items), **options)


def found(result: questionnaire.QuestionnaireResult) -> dict[str, object]:
    content, texts = result.tables["factor_content"], result.survey.items["text"].dropna()
    by_words = Meanings(replace(result.words, encoder=None, vectors=None), texts).vectors
    return {
        "Factors tested": content["p"].count(),
        "Significant": (content["p_adjusted"] < ALPHA).sum(),
        "Shared": (content["verdict"] == "shared").sum(),
        "By words alone": (
            questionnaire.factor_coherence(by_words, result.factors.membership)["p_adjusted"] < ALPHA
        ).sum(),
        "Loadings above chance": len(result.loadings.significant),
        "Residuals explained": int(result.residuals.p < ALPHA),
        "Paraphrases": len(result.residuals.paraphrases),
        "Keying": int((content["confounded_with"] == "keying").any()),
    }


def dealt(result: questionnaire.QuestionnaireResult, seed: int) -> dict[str, float]:
    """Whether each test makes any claim. Dealing the factors to the wording is the same as the reverse."""
    words, rng, quick = result.words, np.random.default_rng(seed), {"permutations": 399, "seed": seed}
    texts, factors = result.survey.items["text"].dropna(), result.factors.membership
    vectors = words.vectors.set_axis(rng.permutation(words.vectors.index))
    answers, known = result.survey.responses.head(2_000), {"correlations": result.ega.correlations}
    made = {
        "wording explains residuals": questionnaire.wording_residuals(
            answers, vectors, factors, **known, **quick
        ).p
        < ALPHA
    }
    if factors.nunique() > 1:
        mixed = factors.set_axis(rng.permutation(factors.index)).dropna()
        cells = questionnaire.semantic_loadings(words.network, words.membership, mixed, permutations=1)
        made["a loading is above chance"] = len(cells.significant) > 0
        made["a factor has a meaning"] = (
            questionnaire.factor_coherence(vectors, factors, **quick)["p_adjusted"] < ALPHA
        ).any()
        features = features_of(Meanings(words, texts), result.survey.items["reverse"])
        made["a factor coincides with a form"] = bool(coinciding(features, mixed))
    return made


if __name__ == "__main__":
    table = pd.DataFrame({name: found(analysed(name)) for name in QUESTIONNAIRES}).T
    print(pd.concat([table, table.sum().to_frame("All").T]).to_string(), flush=True)
    dealings = range(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
    claims = pd.concat(
        {
            name: pd.DataFrame(
                [dealt(analysed(name), 1_000 * place + seed) for seed in dealings], dtype=float
            )
            for place, name in enumerate(QUESTIONNAIRES)
        }
    )
    print(
        claims.groupby(level=0).mean().round(2).to_string(),
        claims.agg(["mean", "count"]).round(3).T,
        sep="\n",
    )
