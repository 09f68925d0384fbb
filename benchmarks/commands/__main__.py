"""Wall time, peak memory and the longest steps of every command, through every door, at two sizes.

Usage: PYTHONPATH=benchmarks python -m commands [--door NAME] [--size NAME] [--command WORDS]
       PYTHONPATH=benchmarks python -m commands rename
       EARLIER_PYTHON=path/to/python PYTHONPATH=benchmarks python -m commands demos|posts|groups|items

Run each command once beforehand, so that models are fetched and kernels compiled.
"""

import argparse
import tempfile
from pathlib import Path

from commands import released
from commands.doors import PSYLOOM, App, command_line, in_a_process, python
from commands.renaming import rename
from commands.workloads import SIZES, every_command
from psyloom.catalogue import ANALYSES

DOORS = ("command line", "Python", "app")
OTHERS = {
    work.__name__: work for work in (rename, released.demos, released.posts, released.groups, released.items)
}


def everything(folder: Path, size: str, doors: list[str], wanted: str) -> None:
    (folder := folder / size).mkdir()
    workloads = every_command(folder, SIZES[size])
    assert {work.command for work in workloads} >= set(ANALYSES), "A command is not timed."
    with App() as app:
        for work in (work for work in workloads if wanted in work.command):
            for door, run in zip(DOORS, (command_line, python, app), strict=True):
                if door in doors and (work.command in ANALYSES or run is command_line):
                    model = {"model": folder / door / work.model_of} if work.model_of else {}
                    timing = run(work._replace(options=work.options | model), folder / door / work.command)
                    print(f"{work.command:16} {size} {door:12} {timing}", flush=True)
    if DOORS[0] in doors and (earlier := folder / DOORS[0] / "confirm").exists():
        inputs = (workloads[2].data, workloads[2].options["items"])
        timing = in_a_process(*PSYLOOM, "repeat", earlier, *inputs, "--out", folder / "repeat")
        print(f"{'repeat confirm':16} {size} {DOORS[0]:12} {timing}", flush=True)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("others", nargs="*", metavar="|".join(OTHERS))
parser.add_argument("--door", action="append", choices=DOORS)
parser.add_argument("--size", action="append", choices=list(SIZES))
parser.add_argument("--command", default="")
asked = parser.parse_args()
with tempfile.TemporaryDirectory() as scratch:
    for name in asked.others:
        OTHERS[name](Path(scratch))
    for size in () if asked.others else asked.size or SIZES:
        everything(Path(scratch), size, asked.door or list(DOORS), asked.command)
