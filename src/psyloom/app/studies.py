"""A study in the page: its files, forms and runs, and the edits that they share."""

import hashlib
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from psyloom.app.choices import Choices, Edits, Order, Upload, entries
from psyloom.app.forms import FILE_CONTROLS, Form
from psyloom.app.outcome import Outcome
from psyloom.app.preview import Preview
from psyloom.app.record import Record
from psyloom.app.worker import Worker, WorkerError
from psyloom.progress import ESTIMATE

_MOST_STEPS = 100


def new_id() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Reading:
    asked: Order
    fitted: Order  # with what fits the file, and with suggestions: this is what the form shows and runs
    seen: Preview

    @property
    def can_run(self) -> bool:
        return bool(self.seen.facts) and not self.seen.problem


@dataclass(eq=False)
class Draft:
    """A form that is being filled in."""

    study: "Study"
    form: Form
    choices: Choices
    id: str = field(default_factory=new_id)
    wants_demo: bool = False
    earlier: Path | None = None  # the results of the run that it was reopened from
    has_run: bool = False  # as it is now
    reading: Reading | None = None
    failure: WorkerError | None = None  # of the last reading or run
    notice: str = ""

    @property
    def uploads(self) -> dict[str, list[str]]:
        """Their IDs, by field."""
        return {
            name: [key for key in entries(self.choices.values.get(name)) if key in self.study.uploads]
            for name, control in self.form.fields.items()
            if control.kind.control in FILE_CONTROLS
        }

    @property
    def stamp(self) -> str:
        """A tab that last saw another one has missed a change."""
        return hashlib.sha256(ascii((self.choices, self.study.edits)).encode()).hexdigest()[:16]


@dataclass(eq=False)
class Run:
    study: "Study"
    number: int
    record: Record
    outcome: Outcome | None = None
    state: Literal["running", "done", "failed", "cancelled"] = "done"
    draft: Draft | None = None
    worker: Worker | None = None  # let go when it has ended, with its open files
    steps: dict[str, tuple[int, int]] = field(default_factory=dict)
    model: str = ""  # its ID among the uploads
    was_downloaded: bool = False
    id: str = field(default_factory=new_id)
    report_key: str = field(default_factory=lambda: secrets.token_urlsafe(24))  # opens this report alone

    @property
    def title(self) -> str:
        return f"{self.number}. {self.record.name or self.record.form.about.title}"

    @property
    def estimate(self) -> str:
        """The latest, of how long it will take."""
        return next((step for step in reversed(self.steps) if step.startswith(ESTIMATE)), "")

    @property
    def work(self) -> list[tuple[str, tuple[int, int]]]:
        return [(step, at) for step, at in self.steps.items() if not step.startswith(ESTIMATE)]

    @property
    def source(self) -> str:
        uploads = self.record.files("data")
        return (
            f"{len(uploads):,} files" if len(uploads) > 1 else uploads[0].label if uploads else "pasted items"
        )


@dataclass(frozen=True)
class Step:
    """The state on the other side of one edit."""

    what: str
    edits: Edits
    draft: str = ""
    ticks: dict[str, bool] = field(default_factory=dict)  # of that form


@dataclass(eq=False)
class Study:
    title: str = ""
    uploads: dict[str, Upload] = field(default_factory=dict)
    edits: Edits = field(default_factory=Edits)
    past: list[Step] = field(default_factory=list)
    future: list[Step] = field(default_factory=list)
    drafts: dict[str, Draft] = field(default_factory=dict)
    runs: list[Run] = field(default_factory=list)
    home: Path | None = None  # the user's folder, if it is kept
    trouble: str = ""  # with saving it there
    id: str = field(default_factory=new_id)
    lock: threading.RLock = field(default_factory=threading.RLock)

    @property
    def heading(self) -> str:
        given = (one.label for one in self.uploads.values())
        return self.title or Path(next(given, "New study")).stem

    @property
    def finished(self) -> list[Run]:
        return [run for run in self.runs if run.state == "done"]

    @property
    def unfinished(self) -> list[Draft]:
        return [
            draft
            for draft in self.drafts.values()
            if not draft.has_run and any(draft.choices.values.values())
        ]

    def add_draft(self, form: Form, choices: Choices, earlier: Path | None = None) -> Draft:
        """One that waits with these very choices serves again."""
        with self.lock:
            alike = (one for one in self.drafts.values() if (one.form, one.choices) == (form, choices))
            draft = next((one for one in alike if not self.running(one)), None) or Draft(self, form, choices)
            self.drafts[draft.id], draft.earlier = draft, earlier
            return draft

    def reopen(self, run: Run) -> Draft:
        """A form with the choices of a run, however its own form has changed since."""
        draft = self.add_draft(
            run.record.form, run.record.choices, run.outcome.folder if run.outcome else None
        )
        draft.has_run = run.state == "done"
        return draft

    def add_run(self, record: Record, outcome: Outcome | None = None) -> Run:
        with self.lock:
            run = Run(self, max((one.number for one in self.runs), default=0) + 1, record, outcome)
            self.runs.append(run)
            return run

    def running(self, draft: Draft) -> Run | None:
        return next((run for run in self.runs if run.draft is draft and run.state == "running"), None)

    def take_in(self, keys: list[str], offered: Mapping[str, Upload]) -> None:
        """A file that a reopened run lacked is known again by its contents."""
        for key in keys:
            if upload := self.uploads.get(key) or offered.get(key):
                known = [
                    own for own, one in self.uploads.items() if one.is_absent and one.sha256 == upload.sha256
                ]
                self.uploads |= dict.fromkeys([key, *known * bool(upload.sha256)], upload)

    def edit(
        self,
        what: str,
        edits: Edits,
        draft: Draft | None = None,
        ticks: dict[str, bool] | None = None,
        *,
        only_adds: bool = False,
    ) -> None:
        """More letters in the same place, which `only_adds` says, are no step of their own."""
        if edits == self.edits and (not draft or ticks == draft.choices.ticks):
            return
        if not (only_adds and self.past and self.past[-1].what == what and not self.future):
            self.past = [*self.past[1 - _MOST_STEPS :], self._now(what, draft)]
        self.future = []
        self._restore(Step(what, edits, draft.id if draft else "", ticks or {}))

    def undo(self) -> None:
        self._move(self.past, self.future)

    def redo(self) -> None:
        self._move(self.future, self.past)

    def _move(self, source: list[Step], target: list[Step]) -> None:
        if source:
            step = source.pop()
            target.append(self._now(step.what, self.drafts.get(step.draft)))
            self._restore(step)

    def _now(self, what: str, draft: Draft | None) -> Step:
        return Step(what, self.edits, draft.id, draft.choices.ticks) if draft else Step(what, self.edits)

    def _restore(self, step: Step) -> None:
        self.edits = step.edits
        if draft := self.drafts.get(step.draft):
            draft.choices, draft.has_run = replace(draft.choices, ticks=step.ticks), False
