"""What a bug report needs: versions, models and a numerical self-check.

It holds no user data and no paths.
"""

import platform
import re
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

import numpy as np
import pandas as pd

from psyloom.downloads import ENGLISH_ENCODER
from psyloom.language import list_models
from psyloom.language.pipelines import model_status
from psyloom.parallel import available_cores
from psyloom.version import __version__


def versions() -> dict[str, str]:
    """Of psyloom, the machine, and each package that psyloom asks for."""
    found = {
        "psyloom": __version__,
        "Python": f"{platform.python_version()} ({sys.getfilesystemencoding()})",
        "System": f"{platform.platform()}, {available_cores()} cores",
    }
    for requirement in metadata.requires("psyloom") or ():
        name = re.split(r"[^\w.-]", requirement)[0]
        if name != "psyloom" and not re.search(r"extra == .(dev|docs).", requirement):
            try:
                found[name] = metadata.version(name)
            except metadata.PackageNotFoundError:
                found[name] = "not installed"
    return found


def self_check() -> pd.DataFrame:
    """Each check's `outcome`: ok, skipped, or FAILED with the cause. Nothing is downloaded."""
    outcomes = {}
    for name, check in _CHECKS.items():
        try:
            is_right = check()
        except Exception as reason:  # whatever broke is the finding
            outcomes[name] = f"FAILED: {type(reason).__name__}: {reason}".replace(str(Path.home()), "~")
        else:
            outcomes[name] = {True: "ok", False: "FAILED: a wrong number", None: "skipped: not fetched"}[
                is_right
            ]
    return pd.Series(outcomes, name="outcome").rename_axis("check").reset_index()


def describe() -> tuple[str, bool]:
    """The text for a bug report, and whether every check passed."""
    checks = self_check()
    parts = {
        "Versions": versions().items(),
        "Models": list_models()[["model", "status"]].itertuples(index=False),
        "Self-check": checks.itertuples(index=False),
    }
    text = "\n\n".join(
        "\n".join([title, *(f"  {name:<31} {value}" for name, value in rows)])
        for title, rows in parts.items()
    )
    return text, not checks["outcome"].str.startswith("FAILED").any()


def _polychoric() -> bool:
    """Split at the medians, two normal variables agree in a share of 1/2 + arcsin(rho) / pi."""
    from psyloom.psychometrics import correlate

    pairs = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], [200, 100, 100, 200], axis=0)
    return bool(abs(correlate(pd.DataFrame(pairs, columns=["a", "b"])).iloc[0, 1] - 0.5) < 1e-8)


def _planted() -> pd.DataFrame:
    """Scores whose correlations are exactly those of two factors with loadings of .7."""
    loadings = np.kron(np.eye(2), np.full((5, 1), 0.7))
    noise = np.random.default_rng(0).normal(size=(500, 10))
    white, _ = np.linalg.qr(noise - noise.mean(axis=0))
    return pd.DataFrame(
        20 * white @ np.linalg.cholesky(loadings @ loadings.T + 0.51 * np.eye(10)).T
    ).add_prefix("Q")


def _network() -> bool:
    from psyloom.psychometrics import bootstrap_ega, ega

    fit = ega(_planted())
    one, two = (bootstrap_ega(fit, draws=8, jobs=jobs).edges for jobs in (1, 2))
    return fit.factors.tolist() == [1] * 5 + [2] * 5 and one.equals(two)


def _factor_analysis() -> bool:
    from psyloom.psychometrics import efa

    loadings = efa(_planted(), n_factors=2, rotation="oblimin").pattern
    return bool(np.allclose(loadings.abs().max(axis=1), 0.7, atol=1e-3))


def _parser() -> bool | None:
    from psyloom.language import get_language
    from psyloom.language.negation import negated_tokens
    from psyloom.language.pipelines import load_pipeline

    english = get_language("en")
    if model_status(english.pipeline) == "not fetched":
        return None
    doc = load_pipeline(english.pipeline)("I do not feel happy.")
    return [doc[place].text for place in negated_tokens(doc, english)] == ["happy"]


def _encoder() -> bool | None:
    from psyloom.distress import score

    if model_status(ENGLISH_ENCODER) == "not fetched":
        return None
    low, high = score(pd.DataFrame({"text": ["I enjoy my days.", "I feel hopeless."]}), text="text").scores[
        "depression_z"
    ]
    return bool(high > low + 1)


_CHECKS: dict[str, Callable[[], bool | None]] = {
    "Polychoric correlation": _polychoric,
    "Network and bootstrap": _network,
    "Factor analysis": _factor_analysis,
    "Parser and negation": _parser,
    "Encoder and distress scorer": _encoder,
}
