"""A kind of study whose truth is known, and the count of what psyloom claims of it."""

import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from psyloom.report.result import Result

Claim = Callable[[Any], bool]  # whether a result makes it
ANY_FALSE = "any false claim"


@dataclass(frozen=True)
class Trial:
    """`simulate` gives the arguments of `analyse`. They say what the data are, and change no default."""

    name: str
    analyse: Callable[..., Result]
    simulate: Callable[[np.random.Generator], Mapping[str, Any]]
    false: Mapping[str, Claim] = field(default_factory=dict)
    true: Mapping[str, Claim] = field(default_factory=dict)
    samples: int = 100
    is_seeded: bool = True  # whether `analyse` takes a seed


def says(*codes: str) -> Claim:
    """The claim of a finding with one of these codes, wherever in the report it stands."""
    return partial(_says, codes)


def _says(codes: tuple[str, ...], result: Result) -> bool:
    return any(finding.code in codes for finding in result.document.all_findings)


def claims_of(trial: Trial, sample: int, seed: int = 0, *, series: int = 0) -> dict[str, bool]:
    """What one analysis of one sample claims. Each `series` has samples of its own."""
    rng = np.random.default_rng([zlib.crc32(trial.name.encode()), series, sample])
    result = trial.analyse(**trial.simulate(rng), **({"seed": seed} if trial.is_seeded else {}))
    made = {name: bool(claim(result)) for name, claim in {**trial.false, **trial.true}.items()}
    if len(trial.false) > 1:
        made[ANY_FALSE] = any(made[name] for name in trial.false)
    is_borderline = any(one.code.endswith("_borderline") for one in result.document.all_findings)
    return made | {"borderline": is_borderline}


def measure(trial: Trial, samples: int, *, reseeded: int = 0, series: int = 0) -> pd.DataFrame:
    """A line for each claim. The first `reseeded` samples are analysed again at another seed.

    Two seeds agree if both make the claim, if neither does, or if one calls a finding borderline.
    """
    first = pd.DataFrame([claims_of(trial, sample, series=series) for sample in range(samples)])
    again = range(min(reseeded, samples) * trial.is_seeded)
    second = pd.DataFrame([claims_of(trial, one, 1, series=series) for one in again], columns=first.columns)
    pairs = first.head(len(second))
    agreed = (pairs == second).to_numpy() | (pairs["borderline"] | second["borderline"]).to_numpy(bool)[
        :, None
    ]
    table = pd.DataFrame(
        {"trial": trial.name, "samples": samples, "made": first.sum(), "reseeded": len(second)}
    ).assign(agreed=agreed.sum(axis=0))
    return table.assign(is_true=table.index.isin(trial.true)).drop("borderline").rename_axis("claim")
