"""How often the tests fire when there is nothing to find."""

import numpy as np
import pandas as pd
from peers import DATA, load

from psyloom.language import word_communities, word_network
from psyloom.parallel import available_cores
from psyloom.psychometrics import compare_groups, ega
from psyloom.questionnaire import semantic_loadings
from psyloom.readers import read_wording

ASSIGNMENTS, SPLITS, PEOPLE = 500, 400, 600


def semantic_tests(rng: np.random.Generator) -> None:
    network = word_network(read_wording(DATA / "questionnaires/dass42/items.csv")[0]["text"])
    communities, factors = word_communities(network).membership, ega(load("dass42")).factors
    permuted = [
        pd.Series(rng.permutation(factors.to_numpy()), index=factors.index) for _ in range(ASSIGNMENTS)
    ]
    for test in ("permutation", "signed-rank"):
        tables = [
            semantic_loadings(network, communities, one, test=test, permutations=999, seed=seed).table
            for seed, one in enumerate(permuted)
        ]
        real = semantic_loadings(network, communities, factors, test=test)
        print(
            f"{test}: p < .05 in {(pd.concat(tables)['p'] < 0.05).mean():.1%} of cells; something "
            f"significant in {np.mean([table['significant'].any() for table in tables]):.1%} of tables; "
            f"{len(real.significant)} significant with the real factors"
        )


def group_tests(rng: np.random.Generator) -> None:
    fit, fired = ega(load("bfi").head(PEOPLE)), []
    for seed in range(SPLITS):
        result = compare_groups(
            fit, pd.Series(rng.random(PEOPLE) < 1 / 3), permutations=39, seed=seed, jobs=available_cores()
        )
        smallest = [table["p_adjusted"].min() for table in (result.edges, result.loadings)]
        fired.append(np.array([*result.tests["p"][:2], *smallest]) <= 0.05)
    for name, share in zip(
        ("networks", "loadings", "any edge", "any item"), np.mean(fired, axis=0), strict=True
    ):
        print(f"random splits, {name}: {share:.1%}")


def several_groups(rng: np.random.Generator) -> None:
    """With enough permutations for the tests to stop early."""
    fit, fired = ega(load("bfi").head(PEOPLE)), []
    for seed in range(SPLITS // 2):
        groups = pd.Series(rng.integers(4, size=PEOPLE))
        result = compare_groups(fit, groups, permutations=499, seed=seed, jobs=available_cores())
        is_found = result.tests["p_adjusted"] < 0.05
        details = pd.concat([result.edges, result.loadings])["p_adjusted"] < 0.05
        fired.append(
            (
                is_found[result.tests["overall"]].any(),
                is_found[~result.tests["overall"]].any() or details.any(),
            )
        )
    print(
        "four random groups: either overall test {:.1%}, anything in a pair {:.1%}".format(
            *np.mean(fired, axis=0)
        )
    )


if __name__ == "__main__":
    semantic_tests(np.random.default_rng(0))
    group_tests(np.random.default_rng(0))
    several_groups(np.random.default_rng(0))
