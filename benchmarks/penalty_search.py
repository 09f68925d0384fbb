"""How often the quick search that resamples use picks another penalty than the thorough one."""

import numpy as np
import pandas as pd
from peers import DATA

from psyloom.psychometrics import ega
from psyloom.psychometrics.kernels.ebic import select_network
from psyloom.readers import read_survey

NO_ANSWER = {
    "kims/data.csv": [0],
    "cfcs/data.csv": [0],
    "ipip_disc/data.csv": [0],
    "phq9_gad7_mexico/data.csv": [10],
    "wpi/data.csv": [-1],
}

rng, rows = np.random.default_rng(0), []
for file, codes in NO_ANSWER.items():
    estimator = ega(read_survey(DATA / "questionnaires" / file, missing=codes)).estimator
    items = len(estimator.correlator.responses.items)
    for size in np.geomspace(5 * items, 5_000, 1_000 if items < 100 else 100).astype(int):
        quick = estimator.from_rows(people := rng.integers(estimator.people, size=size))
        thorough = select_network(quick.correlations, estimator.sample_size(people))
        rows.append((quick.lasso.grid_position != thorough.grid_position, quick.lasso.ebic - thorough.ebic))
found = pd.DataFrame(rows, columns=["differs", "excess"])
print(
    f"{found['differs'].sum()} of {len(found):,} differ, by at most {found['excess'].max():.1f} in the EBIC"
)
