"""Put an order's files into the current folder, under the names that its command and its Python use."""

import shutil
import zipfile
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from psyloom import limits
from psyloom.app.calls import Call
from psyloom.app.choices import Order, Upload
from psyloom.app.file_names import safe_name, unused_name
from psyloom.app.forms import FILE_CONTROLS
from psyloom.app.items import chosen_items
from psyloom.errors import DataError, SettingError
from psyloom.learning.model_files import model_files
from psyloom.options import Option
from psyloom.prose import listed
from psyloom.readers.tables.formats import explained
from psyloom.report.records import RESULTS, write_table

# What a download holds besides the inputs that the page made.
_RESERVED = (
    "report.html",
    "results.json",
    "tables.docx",
    "tables",
    "figures",
    "graphs",
    "model",
    "models",
    "repeat.txt",
    "repeat.py",
    "choices.json",
    "draws.json",
    "SHARING.txt",
)


@dataclass
class Inputs:
    """The files that a run reads."""

    uploaded: list[str] = field(default_factory=list)  # the user has these
    made: list[str] = field(default_factory=list)  # these go into the download
    copies: dict[Path, str] = field(default_factory=dict)  # those of them that are copies of uploads

    def claim(self, name: str, *, is_made: bool) -> str:
        name = unused_name(name, [*self.uploaded, *self.made, *_RESERVED])
        (self.made if is_made else self.uploaded).append(name)
        return name

    def write(self, name: str, table: pd.DataFrame) -> str:
        name = self.claim(name, is_made=True)
        write_table(Path(name), table)
        return name


def stage(order: Order) -> tuple[Call, Inputs]:
    inputs = Inputs()
    holder_of_items = "items" if order.form.about.layout == "survey" else "data"
    ticked, edited = chosen_items(order)
    options: dict[str, Any] = {}
    for name, control in order.form.fields.items():
        if edited is not None and name == holder_of_items:
            # The edits stand on the original, so a download holds that too if the user has none.
            stage_files(control, [one for one in order.files.get(name, []) if _is_made(one)], inputs)
            options[name] = inputs.write("edited-items.csv", edited)
        elif control.kind.control in FILE_CONTROLS:
            options[name] = stage_files(control, order.files.get(name, []), inputs)
        elif control.kind.control == "items":
            options[name] = ticked
        elif control.kind.control == "names":
            names = pd.DataFrame(order.names)
            options[name] = None if names.empty else inputs.write("edited-names.csv", names)
        else:
            options[name] = order.value(name)
    given = {name: value for name, value in options.items() if value is not None}
    needed = [control for control in order.form.fields.values() if control.is_required]
    if lacking := [f"“{control.label}”" for control in needed if control.name not in given]:
        raise SettingError(f"Still to choose: {listed(lacking)}.")
    return Call(order.form, given.pop("data"), given), inputs


def _is_made(upload: Upload) -> bool:
    return upload.is_simulated or upload.is_pasted or bool(upload.made_by)


def stage_files(control: Option, uploads: list[Upload], inputs: Inputs) -> str | None:
    if not uploads:
        return None
    if control.kind.control == "model":
        name = _stage_model(uploads, Path(inputs.claim("saved-model", is_made=True)))
        inputs.copies |= {upload.path: name for upload in uploads}
        return name
    if len(uploads) == 1:
        upload = uploads[0]
        if upload.path.is_dir():  # an earlier run's results
            name = inputs.claim(safe_name(upload.label.removeprefix("The ")).replace(" ", "-"), is_made=True)
            shutil.copytree(upload.path / "tables", Path(name, "tables"))
            shutil.copyfile(upload.path / RESULTS, Path(name, RESULTS))
        else:
            shutil.copyfile(upload.path, name := inputs.claim(upload.path.name, is_made=_is_made(upload)))
        inputs.copies |= {upload.path: name} if name in inputs.made else {}
        return name
    if control.kind.control != "data" or any(upload.path.suffix.lower() != ".txt" for upload in uploads):
        raise DataError(
            f"“{control.label}” takes one "
            f"file{', or several .txt files' if control.kind.control == 'data' else ''}, and "
            f"{len(uploads)} were given. Choose the one that holds the data."
        )
    folder = Path(inputs.claim("texts", is_made=False))
    folder.mkdir()
    names: list[str] = []
    for upload in uploads:
        names.append(unused_name(upload.path.name, names))
        shutil.copyfile(upload.path, folder / names[-1])
    return folder.name


def _stage_model(uploads: list[Upload], folder: Path) -> str:
    """From an earlier run, from its zip, or from the model's two files."""
    folder.mkdir()
    for target in model_files(folder):
        for source in (upload.path for upload in uploads):
            if source.is_dir() or source.name == target.name:
                shutil.copyfile(source / target.name if source.is_dir() else source, target)
            elif source.suffix.lower() == ".zip":
                _unpack(source, target)
        if not target.exists():
            raise DataError(
                f"There is no saved model in {listed(upload.label for upload in uploads)}. Give "
                "the zip that you downloaded after training, or both files in its folder “model”."
            )
    return folder.name


def _unpack(source: Path, target: Path) -> None:
    with explained(source), zipfile.ZipFile(source) as archive:
        for member in archive.infolist():
            if PurePosixPath(member.filename).name == target.name:
                limits.check_file_size(source.name, member.file_size)
                with archive.open(member) as packed, target.open("wb") as stream:
                    shutil.copyfileobj(packed, stream)
                return
