"""Run an order, and put beside its results what repeats it. This runs in a worker process."""

import shutil
from contextlib import chdir
from pathlib import Path

from psyloom.app.choices import Order
from psyloom.app.forms import TITLES
from psyloom.app.outcome import REPEAT_COMMAND, REPEAT_SCRIPT
from psyloom.app.replies import Listener
from psyloom.app.staging import stage
from psyloom.app.worker import WorkerError
from psyloom.doors import through
from psyloom.errors import PsyloomError
from psyloom.progress import Progress
from psyloom.prose import listed
from psyloom.report.folder import parts_folder
from psyloom.report.plot.printing import printers


def run(
    order: Order, folder: Path, jobs: int, earlier: Path | None, *, progress: Progress
) -> tuple[Path, dict[Path, str]]:
    """Returns the results' folder, and the names there of the uploads that it holds.

    It works among its inputs, so that no message and no result names a temporary folder.
    """
    inputs_folder, out = folder / "inputs", folder / "results"
    inputs_folder.mkdir(parents=True)
    with chdir(inputs_folder), through(listener := Listener(order.form), TITLES), printers(jobs):
        progress("Loading the analysis and reading the data", 0, 0)
        call, inputs = stage(order)
        with parts_folder(out) as parts:
            try:
                result = call.make(jobs=jobs, progress=progress, parts=parts, reuse=earlier)
            except PsyloomError as problem:
                raise WorkerError(str(problem), replies=listener.replies(order)) from problem
        result.save(out, progress=progress)
    for name in inputs.made:
        shutil.move(inputs_folder / name, out / name)
    needs = ["your .txt files in a folder called texts" if one == "texts" else one for one in inputs.uploaded]
    copy = f" Copy into its folder: {listed(needs)}." if needs else ""
    how = f"Unpack the zip.{copy} Then run either the command or {REPEAT_SCRIPT} in that folder."
    (out / REPEAT_COMMAND).write_bytes(f"{how}\n\n{call.command()}\n".encode(errors="replace"))
    (out / REPEAT_SCRIPT).write_bytes(call.python().encode(errors="replace"))
    shutil.rmtree(inputs_folder, ignore_errors=True)
    return out, inputs.copies
