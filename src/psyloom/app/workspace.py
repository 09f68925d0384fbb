"""What one start of the app holds: uploads, forms being filled in, and runs."""

import secrets
import shutil
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from psyloom.app.forms import FILE_CONTROLS, Choices, Form, Order, Upload
from psyloom.app.outcome import Outcome
from psyloom.app.preview import Preview
from psyloom.app.worker import Worker, WorkerError
from psyloom.progress import ESTIMATE

_PREVIEWING, _RUNNING = "psyloom.app.previewing", "psyloom.app.running"


def _new_id() -> str:
    return secrets.token_hex(8)


@dataclass
class Draft:
    form: Form
    choices: Choices
    wants_demo: bool = False
    earlier: Path | None = None  # the results of the run that it was reopened from
    seen: Preview | None = None  # None until the choices as they are now were read
    failure: WorkerError | None = None  # of the last reading or run
    was_cancelled: bool = False
    id: str = field(default_factory=_new_id)


@dataclass
class Run:
    number: int
    draft: Draft
    order: Order
    worker: Worker | None  # let go when it has ended, with its open files
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    steps: dict[str, tuple[int, int]] = field(default_factory=dict)
    outcome: Outcome | None = None
    model: str = ""  # its ID among the uploads
    was_downloaded: bool = False
    started: float = field(default_factory=time.time)
    report_key: str = field(default_factory=lambda: secrets.token_urlsafe(24))  # opens this report alone

    @property
    def title(self) -> str:
        return f"{self.number}. {self.order.form.about.title}"

    @property
    def estimate(self) -> str:
        """The latest, of how long it will take."""
        return next((step for step in reversed(self.steps) if step.startswith(ESTIMATE)), "")

    @property
    def work(self) -> list[tuple[str, tuple[int, int]]]:
        return [(step, at) for step, at in self.steps.items() if not step.startswith(ESTIMATE)]

    @property
    def source(self) -> str:
        uploads = self.order.files["data"]
        return uploads[0].label if len(uploads) == 1 else f"{len(uploads):,} files"


class Workspace:
    def __init__(self, folder: Path, jobs: int) -> None:
        self.uploads: dict[str, Upload] = {}
        self.batches: dict[str, list[str]] = {}  # the uploads of one drop, by the first of them
        self.drafts: dict[str, Draft] = {}
        self.runs: dict[int, Run] = {}
        self._folder, self._jobs = folder, jobs
        self._changing = threading.RLock()  # of workers and runs
        self._reading = threading.RLock()
        self.is_closed = False
        self._spare: Worker | None = None
        # A damaged file can crash a parser, but then not the server.
        self._reader = self._new_worker(_PREVIEWING)

    def new_folder(self) -> Path:
        folder = self._folder / _new_id()
        folder.mkdir()
        return folder

    def add_upload(self, upload: Upload) -> str:
        self.uploads[key := _new_id()] = upload
        return key

    def models(self, made_by: Collection[str]) -> dict[str, Upload]:
        return {key: upload for key, upload in list(self.uploads.items()) if upload.made_by in made_by}

    def files(self, draft: Draft) -> dict[str, list[Upload]]:
        return {
            name: [self.uploads[key] for key in keys if key in self.uploads]
            for name, control in draft.form.fields.items()
            if control.kind.control in FILE_CONTROLS
            and isinstance(keys := draft.choices.values.get(name, []), list)
        }

    def add_draft(self, draft: Draft) -> Draft:
        for name, control in draft.form.fields.items():
            if control.is_required and (models := self.models(control.made_by)):
                draft.choices.values.setdefault(name, [list(models)[-1]])
        self.drafts[draft.id] = draft
        return draft

    def reopen(self, run: Run) -> Draft:
        """A form with the choices of a run, however its own form has changed since."""
        earlier = run.outcome.report.parent if run.outcome else None
        return self.add_draft(Draft(run.order.form, run.order.choices, earlier=earlier))

    def read(self, draft: Draft, changes: Choices | None = None) -> None:
        """Take the changes in, and read the data if they make any difference."""
        with self._reading:
            if changes is not None:
                choices = replace(changes, values=draft.choices.values | changes.values)
                if choices != draft.choices:
                    draft.choices, draft.seen = choices, None
                draft.failure, draft.was_cancelled = None, False
            try:
                if draft.wants_demo:
                    self._add_demo(draft)
                if draft.seen is None:
                    draft.failure = None
                    order = Order(draft.form, draft.choices, self.files(draft))
                    draft.choices, draft.seen = self._live_reader().call(
                        "psyloom.app.previewing.preview", order
                    )
                    if draft.seen.facts and not draft.seen.problem:
                        self._keep_one_ready(draft.form)
            except WorkerError as failure:
                draft.failure = failure

    def _add_demo(self, draft: Draft) -> None:
        made, typed = self._live_reader().call("psyloom.app.demos.write_demo", draft.form, self.new_folder())
        uploads = {name: [self.add_upload(upload)] for name, upload in made.items()}
        draft.choices, draft.wants_demo = Choices(typed | uploads), False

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

    def running(self, draft: Draft) -> Run | None:
        return next(
            (run for run in list(self.runs.values()) if run.draft is draft and run.state == "running"), None
        )

    def start(self, draft: Draft, names: list[dict[str, str]] | None = None) -> Run:
        with self._changing:
            if run := self.running(draft):  # a second click, or a second tab
                return run
            order = Order(draft.form, draft.choices, self.files(draft), names or [], draft.earlier)
            spare, self._spare = self._spare, None
            worker = spare if spare and spare.is_alive else self._new_worker(_RUNNING)
            run = Run(len(self.runs) + 1, draft, order, worker)
            self.runs[run.number] = run
            threading.Thread(target=self._follow, args=(run, worker, self.new_folder()), daemon=True).start()
            return run

    def _follow(self, run: Run, worker: Worker, folder: Path) -> None:
        def progress(step: str, done: int, total: int) -> None:
            run.steps = {name: at for name, at in run.steps.items() if name != step} | {step: (done, total)}

        failure = None
        try:
            run.outcome = worker.call(
                "psyloom.app.running.run", run.order, folder, self._jobs, progress=progress
            )
        except WorkerError as error:
            failure = error
        with self._changing:
            if run.state == "running":
                if run.outcome and run.outcome.model:
                    label = f"The model of run {run.number} ({run.source})"
                    run.model = self.add_upload(
                        Upload(run.outcome.model, label, made_by=run.order.form.about.command)
                    )
                run.draft.failure, run.state = failure, "failed" if failure else "done"
        worker.stop()  # only now, since that can take seconds
        run.worker = None
        if run.outcome and run.outcome.names:
            self._keep_one_ready(run.order.form)
        if run.state != "done":
            shutil.rmtree(folder, ignore_errors=True)

    def cancel(self, run: Run) -> None:
        with self._changing:
            if run.state == "running":
                run.draft.was_cancelled, run.state = True, "cancelled"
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
