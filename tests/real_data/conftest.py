import json
from types import SimpleNamespace

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def reference(data_folder):
    """Open one of the sets for which R's results are known."""

    def open_set(name):
        folder = data_folder / "reference" / name

        def read_json(stem):
            return json.loads((folder / f"{stem}.json").read_text())

        path = (
            data_folder / "questionnaires/dass42/dass42.csv.gz"
            if name == "dass42"
            else folder / "responses.csv"
        )
        everything = pd.read_csv(path)
        return SimpleNamespace(
            name=name,
            folder=folder,
            everything=everything,
            responses=everything.iloc[:, : read_json("auto_ega")["p"]],
            json=read_json,
            table=lambda stem: pd.read_csv(folder / f"{stem}.csv", index_col=0),
        )

    return open_set


@pytest.fixture(scope="module", params=["dass42", "bfi", "spi", "wmt2", "depression", "optimism"])
def r(request, reference):
    return reference(request.param)
