"""Run an order, and pack its results. This runs in a worker process."""

import csv
import shutil
import zipfile
from contextlib import chdir
from pathlib import Path

from psyloom.app.forms import Order
from psyloom.app.outcome import Nameable, Outcome
from psyloom.app.staging import stage
from psyloom.doors import through
from psyloom.progress import Progress
from psyloom.prose import shortened
from psyloom.report.folder import parts_folder
from psyloom.report.manifest import MANIFEST
from psyloom.report.plot.printing import printers


def run(order: Order, folder: Path, jobs: int, *, progress: Progress) -> Outcome:
    """It works among its inputs, so that no message and no result names a temporary folder."""
    inputs_folder, out = folder / "inputs", folder / "results"
    inputs_folder.mkdir(parents=True)
    with chdir(inputs_folder), through(order.form.spell), printers(jobs):
        progress("Loading the analysis and reading the data", 0, 0)
        call, inputs = stage(order)
        with parts_folder(out) as parts:
            result = call.make(jobs=jobs, progress=progress, parts=parts, reuse=order.earlier)
        report = result.save(out, progress=progress)
    progress("Packing the results", 0, 0)
    outcome = Outcome(
        report,
        folder / "results.zip",
        call.command(),
        call.python(),
        inputs.uploaded,
        nameables(out),
        out / "model" if (out / "model").is_dir() else None,
    )
    with zipfile.ZipFile(outcome.archive, "w", zipfile.ZIP_DEFLATED) as archive:
        made = [
            path
            for name in inputs.made
            for path in (inputs_folder / name, *(inputs_folder / name).rglob("*"))
        ]
        for root, paths in ((out, sorted(out.rglob("*"))), (inputs_folder, made)):
            for path in paths:
                if path.is_file() and path.name != MANIFEST:
                    archive.write(
                        path, path.relative_to(root), compresslevel=1 if path.suffix == ".png" else None
                    )
        archive.writestr("repeat.txt", f"{outcome.where_to_repeat}\n\n{outcome.command}\n")
        archive.writestr("repeat.py", outcome.python)
    shutil.rmtree(inputs_folder, ignore_errors=True)
    return outcome


_WORDS_SHOWN = 8
_ITEMS_SHOWN = 2


def nameables(out: Path) -> list[Nameable]:
    """names.csv lists a group's first members. Its central words and its items' wording say more."""
    rows = _table(out, "names")
    if not rows:
        return []
    if "theme" in rows[0]:
        return [Nameable(row, f"Theme {row['theme']}", row["shown_as"]) for row in rows]
    words = sorted(_table(out, "words"), key=lambda word: -float(word["closeness"] or 0))
    community_of = {word["word"]: word["community"] for word in words}
    texts = {item["item"]: item["text"] for item in _table(out, "factors") or _table(out, "item_review")}

    def describe(row: dict[str, str]) -> str:
        members = row["members"].split("; ")
        if row["kind"] == "community" and community_of.get(members[0]) == row["number"]:
            return ", ".join(
                [word["word"] for word in words if word["community"] == row["number"]][:_WORDS_SHOWN]
            )
        if row["kind"] == "factor" and (worded := [texts[item] for item in members if texts.get(item)]):
            return " ".join(f"“{shortened(text, 60)}”" for text in worded[:_ITEMS_SHOWN])
        return ", ".join(members)

    return [Nameable(row, f"{row['kind'].capitalize()} {row['number']}", describe(row)) for row in rows]


def _table(out: Path, name: str) -> list[dict[str, str]]:
    path = out / "tables" / f"{name}.csv"
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", newline="") as stream:
        rows = csv.DictReader(stream)
        return [{column: cell.removeprefix("'") for column, cell in row.items()} for row in rows]
