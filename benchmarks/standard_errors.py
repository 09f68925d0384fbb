"""Check psyloom's and lavaan's oblimin standard errors against the spread over simulated samples."""

import numpy as np
import pandas as pd
from peers import DATA, load
from threadpoolctl import threadpool_limits

from psyloom.psychometrics import efa
from psyloom.psychometrics.factor.extraction import maximum_likelihood
from psyloom.psychometrics.factor.rotation import rotate
from psyloom.psychometrics.resampling import normal_sample_correlations

SAMPLES = 1_500
# Both programs give large-sample errors. Larger samples, scaled back, keep small-sample effects out.
ENLARGEMENT = 100


def compare(name: str, size: int) -> None:
    model, upper = efa(load(name).dropna(), n_factors=size, rotation="oblimin"), np.triu_indices(size, 1)
    pattern, phi = model.pattern.to_numpy(), np.eye(size)
    phi[upper] = phi[upper[::-1]] = model.factor_correlations["correlation"]
    root = np.linalg.cholesky(pattern @ phi @ pattern.T + np.diag(model.items["uniqueness"]))
    rng = np.random.default_rng(0)
    samples = (normal_sample_correlations(root, model.n * ENLARGEMENT, rng) for _ in range(SAMPLES))
    refits = [rotate(maximum_likelihood(sample, size)[0], "oblimin", pattern) for sample in samples]
    loadings, correlations = (np.std(part, axis=0) * ENLARGEMENT**0.5 for part in zip(*refits, strict=True))

    def lavaan(table: str) -> np.ndarray:
        return pd.read_csv(DATA / f"reference/{name}/efa{size}_{table}.csv", index_col=0).to_numpy()

    order = np.abs(np.corrcoef(pattern.T, lavaan("loadings_std").T)[:size, size:]).argmax(axis=1)
    claims = {
        "psyloom": (model.loadings["se"].to_numpy().reshape(-1, size), model.factor_correlations["se"]),
        "lavaan": (lavaan("loadings_std_se")[:, order], lavaan("phi_se")[np.ix_(order, order)][upper]),
    }
    for program, (of_loadings, of_correlations) in claims.items():
        print(
            f"{name}, {program}: loadings {np.abs(of_loadings / loadings - 1).max():.0%}, "
            f"factor correlations {np.abs(of_correlations / correlations[upper] - 1).max():.0%}"
        )


if __name__ == "__main__":
    with threadpool_limits(limits=1):
        compare("bfi", 5)
        compare("dass42", 4)
