"""Today's psyloom beside an earlier release, taking turns so that the machine's moods fall on both."""

import os
import subprocess
from pathlib import Path
from statistics import median
from tempfile import mkdtemp
from typing import Any

from commands.doors import PSYLOOM, Timing, in_a_process
from commands.workloads import DASS, dreaddit, eight_groups, many_items

DEMOS = ("questionnaire", "wording", "distress", "fluency", "corpus")
_TURNS = 3
_FEW, _MORE = 19, 59  # permutations

_DRAW = """
import sys, time, pandas
from psyloom.psychometrics import bootstrap_ega, ega
fit = ega(pandas.read_csv(sys.argv[1]))
start = time.process_time()
bootstrap_ega(fit, draws=16)
print((time.process_time() - start) / 16)
"""


def _pythons() -> list[str]:
    if not (earlier := os.environ.get("EARLIER_PYTHON")):
        raise SystemExit("Set EARLIER_PYTHON to a Python that has the earlier psyloom.")
    return [earlier, PSYLOOM[0]]


def _run(python: str, folder: Path, *arguments: Any) -> Timing:
    return in_a_process(python, *PSYLOOM[1:], *arguments, "--out", mkdtemp(dir=folder))


def _compare(title: str, folder: Path, *arguments: Any, turns: int = 1) -> None:
    runs = [[_run(python, folder, *arguments) for python in _pythons()] for _ in range(turns)]
    (then, now), (was, takes) = (
        [median(getattr(run, name) for run in own) for own in zip(*runs, strict=True)]
        for name in ("seconds", "gigabytes")
    )
    print(
        f"{title}: {then:.1f} s in {was:.2f} GB then, {now:.1f} s in {takes:.2f} GB now, ratio "
        f"{then / now:.2f}"
    )
    print(f"  {runs[-1][1]}", flush=True)


def demos(folder: Path) -> None:
    for name in DEMOS:
        _compare(f"demo {name}", folder, "demo", name, turns=_TURNS)
    _compare("DASS", folder, "questionnaire", DASS["responses"], "--items", DASS["items"], turns=_TURNS)


def posts(folder: Path) -> None:
    for command in ("themes", "network"):
        _compare(f"corpus {command}", folder, "corpus", command, dreaddit(folder))


def groups(folder: Path) -> None:
    """The earlier release always makes all 999 permutations, so two short runs give its time."""
    earlier, own = _pythons()
    studies = {n: ("questionnaire", eight_groups(folder, n), "--group", "group") for n in (0, 1, 4)}
    for python in (earlier, own):  # a first run compiles, which would spoil the difference of two runs
        _run(python, folder, *studies[0], "--group-permutations", _FEW)
    for differing, given in studies.items():
        few, more = (
            _run(earlier, folder, *given, "--group-permutations", count).seconds for count in (_FEW, _MORE)
        )
        then, now = few + (more - few) * (999 - _FEW) / (_MORE - _FEW), _run(own, folder, *given)
        print(f"Eight groups, {differing} unlike the rest: {then:.0f} s then, ratio {then / now.seconds:.1f}")
        print(f"  {now}", flush=True)


def items(folder: Path) -> None:
    path = many_items(folder)
    then, now = (float(subprocess.check_output([python, "-c", _DRAW, path])) for python in _pythons())
    print(f"A draw of 300 items: {1000 * then:.0f} ms then, {1000 * now:.0f} ms now, ratio {then / now:.1f}")
