"""What every benchmark needs: the real data sets, and a way to call R on one core."""

import os
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

DATA = Path(os.environ.get("PSYLOOM_DATA", "../shared/data"))
SETS = {
    "dass42": ("questionnaires/dass42/dass42.csv.gz", 42),
    "bfi": ("reference/bfi/responses.csv", 25),
    "spi": ("reference/spi/responses.csv", 135),
}


def load(name: str) -> pd.DataFrame:
    path, items = SETS[name]
    return pd.read_csv(DATA / path).iloc[:, :items]


def call_r(script: str, responses: pd.DataFrame, *arguments: object) -> list[str]:
    """Run a script from this folder on `responses`, and return the words of its last line."""
    with tempfile.TemporaryDirectory() as folder:
        responses.to_csv(Path(folder, "responses.csv"), index=False)
        finished = subprocess.run(
            ["Rscript", Path(__file__).resolve().with_name(script), "responses.csv", *map(str, arguments)],
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
        )
    if finished.returncode:
        raise SystemExit(f"{script} failed. Is the peer installed, and on R_LIBS?\n{finished.stderr}")
    return finished.stdout.splitlines()[-1].split()
