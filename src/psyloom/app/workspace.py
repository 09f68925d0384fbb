"""What one start of the app holds: its studies, and the processes that read and run for them."""

import hashlib
import shutil
import threading
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

from psyloom.app import archives, keeping
from psyloom.app.choices import PASTED, Choices, Edits, Order, Upload
from psyloom.app.file_names import safe_name
from psyloom.app.forms import Form
from psyloom.app.outcome import Outcome
from psyloom.app.record import Record, settings_of
from psyloom.app.studies import Draft, Reading, Run, Study, new_id
from psyloom.app.worker import Worker, WorkerError
from psyloom.errors import DataError, SettingError

_PREVIEWING, _RUNNING = "psyloom.app.previewing", "psyloom.app.running"


class Workspace:
    def __init__(self, folder: Path, jobs: int) -> None:
        self.uploads: dict[str, Upload] = {}  # any study may take these in
        self.batches: dict[str, dict[str, str]] = {}  # of one drop, by its first: the browser's names by ID
        self.studies: dict[str, Study] = {}
        self._folder, self._jobs, self._keeper = folder, jobs, keeping.Keeper()
        self._changing = threading.RLock()  # of workers and runs
        self._reading = threading.RLock()
        self.is_closed = False
        self._spare: Worker | None = None
        # A damaged file can crash a parser, but then not the server.
        self._reader = self._new_worker(_PREVIEWING)

    @property
    def drafts(self) -> dict[str, Draft]:
        return {key: draft for study in [*self.studies.values()] for key, draft in [*study.drafts.items()]}

    @property
    def runs(self) -> dict[str, Run]:
        return {run.id: run for study in [*self.studies.values()] for run in study.runs}

    def new_folder(self) -> Path:
        folder = self._folder / new_id()
        folder.mkdir()
        return folder

    def add_upload(self, upload: Upload) -> str:
        self.uploads[key := new_id()] = upload
        return key

    def models(self, made_by: Collection[str]) -> dict[str, Upload]:
        return {key: upload for key, upload in list(self.uploads.items()) if upload.made_by in made_by}

    def add_study(self, study: Study) -> Study:
        self.studies[study.id] = study
        return study

    def begin(self, form: Form, data: list[str]) -> Draft:
        """A new study."""
        values: dict[str, Any] = {"data": data}
        for name, control in form.fields.items():
            if control.is_required and (models := self.models(control.made_by)):
                values[name] = [list(models)[-1]]
        study = self.add_study(Study())
        study.take_in([key for keys in values.values() for key in keys], self.uploads)
        return study.add_draft(form, Choices(values))

    def keep(self, study: Study, folder: str) -> None:
        if keeping.folder_named(folder).is_relative_to(self._folder.resolve()):
            raise SettingError("That folder is deleted when you quit. Name another.")
        self._keeper.keep(study, folder)

    def open_kept(self, typed: str) -> Study:
        folder = keeping.folder_named(typed)
        with self._changing:
            if study := next((one for one in self.studies.values() if one.home == folder), None):
                return study
            study = self.add_study(self._keeper.open(folder))
        for run in study.runs:
            self._offer_model(run)
        return study

    def open_results(self, files: dict[str, Path], study: Study | None) -> Run:
        """From a zip or a folder. Its edits join the study's, which go first."""
        parent = self.new_folder()
        try:
            folder = archives.unpack(files, parent)
            with self._reading:
                record: Record = self._live_reader().call("psyloom.app.reopening.record_of", folder)
        except (DataError, WorkerError) as reason:
            shutil.rmtree(parent, ignore_errors=True)
            raise DataError(str(reason)) from reason
        study = study or self.add_study(Study(folder.name.removesuffix(".zip")))
        with study.lock:
            for key, upload in record.uploads.items():
                path = folder / safe_name(upload.path.name)
                study.uploads.setdefault(key, replace(upload, path=path, is_absent=not path.exists()))
            study.take_in([key for key, one in study.uploads.items() if not one.is_absent], {})
            own, given = study.edits, record.edits
            study.edits = Edits(given.items | own.items, given.labels | own.labels, given.names | own.names)
            run = study.add_run(record, Outcome(folder))
        run.was_downloaded = True
        self._offer_model(run)
        keeping.save(study)
        return run

    def files(self, draft: Draft) -> dict[str, list[Upload]]:
        files = {name: [draft.study.uploads[key] for key in keys] for name, keys in draft.uploads.items()}
        if not files["data"] and isinstance(text := draft.choices.values.get(PASTED), str) and text.strip():
            digest = hashlib.sha256(content := text.encode(errors="replace")).hexdigest()
            (path := self._folder / digest / "pasted-items.txt").parent.mkdir(exist_ok=True)
            if not path.exists():
                path.write_bytes(content)
            files["data"] = [Upload(path, f"Pasted items ({digest[:4]})", digest, is_pasted=True)]
        return files

    def read(self, draft: Draft) -> Reading | None:
        """Read the data, unless that was done for the choices as they are. None if it fails."""
        with self._reading:
            try:
                if draft.wants_demo:
                    self._add_demo(draft)
                order = Order(draft.form, draft.choices, self.files(draft), draft.study.edits)
                if not draft.reading or draft.reading.asked != order:
                    choices, seen = self._live_reader().call("psyloom.app.previewing.preview", order)
                    draft.reading = Reading(order, replace(order, choices=choices), seen)
                    if draft.reading.can_run:
                        self._keep_one_ready(draft.form)
            except WorkerError as failure:
                draft.failure, draft.reading = failure, None
            return draft.reading

    def _add_demo(self, draft: Draft) -> None:
        made, typed = self._live_reader().call("psyloom.app.demos.write_demo", draft.form, self.new_folder())
        keys = {name: new_id() for name in made}
        draft.study.uploads |= {keys[name]: upload for name, upload in made.items()}
        draft.study.title = f"Demo: {draft.form.about.title}"
        draft.choices, draft.wants_demo = Choices(typed | {name: [key] for name, key in keys.items()}), False

    def _live_reader(self) -> Worker:
        with self._changing:
            if not self._reader.is_alive:
                self._reader = self._new_worker(_PREVIEWING)
            return self._reader

    def _keep_one_ready(self, form: Form) -> None:
        """A run's process loads the libraries while the user fills in the form, or reads the last report."""
        with self._changing:
            if not (self.is_closed or (self._spare and self._spare.is_alive)):
                self._spare = self._new_worker(_RUNNING, form.about.function)

    def _new_worker(self, *names: str) -> Worker:
        if self.is_closed:
            raise WorkerError("psyloom is closing.")
        return Worker(self._folder, *names)

    def start(self, draft: Draft, reading: Reading) -> Run:
        study, order = draft.study, reading.fitted
        items = [item.name for item in reading.seen.items if item.is_ticked]
        uploads = {key: study.uploads[key] for keys in draft.uploads.values() for key in keys}
        settings, choices = settings_of(order, items), reading.asked.choices
        record = Record(draft.form.about.key, choices, order.edits, uploads, settings, time.time(), items)
        with self._changing, study.lock:
            if run := study.running(draft):  # a second click, or a second tab
                return run
            spare, self._spare = self._spare, None
            worker = spare if spare and spare.is_alive else self._new_worker(_RUNNING)
            run = study.add_run(record)
            run.state, run.draft, run.worker, draft.has_run = "running", draft, worker, False
            threading.Thread(target=self._follow, args=(run, draft, order, worker), daemon=True).start()
        keeping.save(study)
        return run

    def _follow(self, run: Run, draft: Draft, order: Order, worker: Worker) -> None:
        def progress(step: str, done: int, total: int) -> None:
            run.steps = {name: at for name, at in run.steps.items() if name != step} | {step: (done, total)}

        folder, failure = self.new_folder(), None
        try:
            arguments = order, folder, self._jobs, draft.earlier
            results, names = worker.call("psyloom.app.running.run", *arguments, progress=progress)
            run.outcome, uploads = Outcome(results), run.record.uploads.items()
            run.record.uploads = {
                key: replace(one, path=Path(names.get(one.path, key))) for key, one in uploads
            }
        except WorkerError as error:
            failure = error
        with self._changing, run.study.lock:
            if run.state == "running":
                self._offer_model(run)
                draft.failure, run.state = failure, "failed" if failure else "done"
                draft.has_run = not failure and draft.choices == run.record.choices
                keeping.save(run.study)
        worker.stop()  # only now, since that can take seconds
        run.worker = None
        if run.outcome and run.outcome.names:
            self._keep_one_ready(order.form)
        if run.state != "done":
            shutil.rmtree(folder, ignore_errors=True)

    def _offer_model(self, run: Run) -> None:
        if run.outcome and run.outcome.model:
            label, command = (
                f"The model of run {run.number} in {run.study.heading}",
                run.record.form.about.command,
            )
            run.model = self.add_upload(Upload(run.outcome.model, label, made_by=command))

    def cancel(self, run: Run) -> None:
        with self._changing:
            if run.state == "running" and run.draft:
                run.draft.notice = "The run was cancelled. Your choices, edits and names are kept."
                run.state = "cancelled"
        if worker := run.worker:
            worker.stop()

    def close(self) -> None:
        with self._changing:
            self.is_closed = True
        for run in self.runs.values():
            self.cancel(run)
        self._reader.stop()
        if self._spare:
            self._spare.stop()
        self._keeper.close()
