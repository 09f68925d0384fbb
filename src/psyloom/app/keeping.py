"""Keep a study in a folder of the user's own, and list such folders at the next start."""

import json
import os
import re
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_data_path

from psyloom.app.choices import ID, Choices, Edits, Id, Upload
from psyloom.app.file_names import safe_name
from psyloom.app.forms import forms
from psyloom.app.outcome import Outcome
from psyloom.app.record import FORMAT, RECORD, Record, as_json, from_json
from psyloom.app.studies import Draft, Run, Step, Study
from psyloom.errors import OutputError, SettingError

STUDY = "study.json"


@dataclass(frozen=True)
class _Stored:
    title: str
    uploads: dict[Id, Upload]
    edits: Edits
    past: list[Step]
    drafts: dict[Id, tuple[str, Choices]]
    runs: dict[int, Record]
    format: int = FORMAT


class Keeper:
    """It holds each folder's lock, so that two starts of psyloom cannot overwrite each other."""

    def __init__(self) -> None:
        self._locks: list[BaseFileLock] = []

    def keep(self, study: Study, typed: str) -> None:
        folder = folder_named(typed)
        try:
            if folder.exists() and (
                not folder.is_dir() or any(one.name[0] != "." for one in folder.iterdir())
            ):
                raise SettingError(f"{folder} already holds something. Name a new folder, or an empty one.")
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock(folder)
            with study.lock:
                study.title = study.heading
                _write(study, folder)
                study.home, study.trouble = folder, ""
                _list(folder, study.title)
        except OSError as reason:
            raise OutputError(
                f"The study cannot be saved in {folder} ({reason.strerror}). Name a folder where you may "
                "write."
            ) from reason

    def open(self, folder: Path) -> Study:
        try:
            stored = from_json(_Stored, (folder / STUDY).read_bytes(), f"The study in {folder}")
            self._lock(folder)
            _list(folder, stored.title)
        except OSError as reason:
            raise SettingError(
                f"There is no study to open in {folder} ({reason.strerror}). If it is on another drive, "
                f"connect that. If it was moved, type the folder that now holds its {STUDY}."
            ) from reason
        study = Study(stored.title, edits=stored.edits, past=stored.past, home=folder)
        for key, upload in stored.uploads.items():
            path = _place(folder, key, upload)
            study.uploads[key] = replace(upload, path=path, is_absent=not _is_inside(path, folder))
        for key, (analysis, choices) in stored.drafts.items():
            if analysis in forms():
                study.drafts[key] = Draft(study, forms()[analysis], choices, key)
        for number, record in stored.runs.items():
            study.runs.append(Run(study, number, record, Outcome(_run_folder(folder, number))))
        return study

    def close(self) -> None:
        for lock in self._locks:
            lock.release()

    def _lock(self, folder: Path) -> None:
        try:
            (lock := FileLock(folder / ".lock", blocking=False, thread_local=False)).acquire()
        except Timeout as reason:
            raise SettingError(
                f"The study in {folder} is open in another psyloom. Quit that one first."
            ) from reason
        self._locks.append(lock)


def save(study: Study) -> None:
    """After every change. A failure is shown on every page, and the next change tries again."""
    with study.lock:
        if study.home:
            try:
                _write(study, study.home)
                _list(study.home, study.title)
                study.trouble = ""
            except OSError as reason:
                study.trouble = (
                    f"The last change could not be saved in {study.home} ({reason.strerror}). It is still "
                    "here until you quit. Connect that drive or free some space, or keep the study in "
                    "another folder."
                )


def folder_named(typed: str) -> Path:
    with suppress(RuntimeError, ValueError, OSError):
        if (folder := Path(typed.strip().strip('"')).expanduser()).is_absolute():
            return folder.resolve()
    raise SettingError(f"Type the folder's whole path, such as {suggested_folder('My study')}.")


def suggested_folder(title: str) -> Path:
    """Not among the documents, which a cloud service often copies."""
    folder = Path.home() / "psyloom studies" / safe_name(title)
    numbered = (folder.with_name(f"{folder.name} {number}") for number in range(2, 1000))
    return next(one for one in (folder, *numbered) if not one.exists())


def kept_studies() -> dict[str, str]:
    """Their titles, by folder."""
    with suppress(OSError, ValueError, TypeError):
        return {
            str(folder): str(title) for folder, title in dict(json.loads(_list_file().read_bytes())).items()
        }
    return {}


def forget(folder: str) -> None:
    """Only the list changes."""
    if folder in (kept := kept_studies()):
        _replace(_list_file(), json.dumps({own: title for own, title in kept.items() if own != folder}))


def _list_file() -> Path:
    return Path(os.environ.get("PSYLOOM_STUDIES") or user_data_path("psyloom") / "studies.json")


def _list(folder: Path, title: str) -> None:
    if (kept := kept_studies()).get(str(folder)) != title:
        _list_file().parent.mkdir(parents=True, exist_ok=True)
        _replace(_list_file(), json.dumps(kept | {str(folder): title}))


def _place(home: Path, key: str, upload: Upload) -> Path:
    return home / "files" / key / safe_name(upload.path.name)


def _run_folder(home: Path, number: int) -> Path:
    return home / "runs" / str(number)


def _is_inside(path: Path, folder: Path) -> bool:
    """A colleague's folder may hold a link to anywhere."""
    return path.exists() and path.resolve().is_relative_to(folder)


def _write(study: Study, home: Path) -> None:
    """The files come first, so study.json never names one that a crash left half copied."""
    drafts, runs = study.unfinished, study.finished
    used = {key for draft in drafts for keys in draft.uploads.values() for key in keys}
    used |= {key for run in runs for key in run.record.uploads}
    uploads = {key: upload for key, upload in study.uploads.items() if key in used}
    for key, upload in uploads.items():
        if not upload.is_absent:
            _copy(upload.path, _place(home, key, upload))
    for run in runs:
        if run.outcome and _copy(run.outcome.folder, folder := _run_folder(home, run.number)):
            _replace(folder / RECORD, as_json(run.record))
    forms_begun = {draft.id: (draft.form.about.key, draft.choices) for draft in drafts}
    records = {run.number: run.record for run in runs}
    _replace(
        home / STUDY, as_json(_Stored(study.title, uploads, study.edits, study.past, forms_begun, records))
    )
    for copy in (home / "files").glob("*"):  # such as a file that was given by mistake
        if re.fullmatch(ID, copy.name) and copy.name not in used:
            shutil.rmtree(copy, ignore_errors=True)
            study.uploads.pop(copy.name, None)


def _copy(source: Path, target: Path) -> bool:
    """Whole or not at all. Returns whether it had to."""
    if target.exists() or source == target:
        return False
    target.parent.parent.mkdir(exist_ok=True)  # not the study's own folder: its drive may be gone
    target.parent.mkdir(exist_ok=True)
    partial = target.with_name(f".{target.name}.partial")
    if source.is_dir():
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(source, partial, copy_function=shutil.copyfile)
    else:
        shutil.copyfile(source, partial)
    partial.replace(target)
    return True


def _replace(path: Path, text: str) -> None:
    with (partial := path.with_name(f".{path.name}.partial")).open("w", encoding="ascii") as stream:
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(path)
