"""A process that calls functions for the server. It can be stopped at any moment, with all it started."""

import multiprocessing
import os
import signal
import tempfile
import threading
import traceback
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import psutil

from psyloom.app.preview import Reply
from psyloom.errors import PsyloomError
from psyloom.progress import Progress
from psyloom.startup import keep_workers_off_the_users_files, spare_the_collector

_GRACE_SECONDS = 2


class WorkerError(Exception):
    """A message for the user. There are `details` if the fault is psyloom's own."""

    def __init__(self, message: str, details: str = "", replies: Sequence[Reply] = ()) -> None:
        super().__init__(message)
        self.details, self.replies = details, replies


class Worker:
    def __init__(self, scratch: Path, *names: str) -> None:
        """The process imports `names` while it waits, and keeps its temporary files in `scratch`."""
        context = multiprocessing.get_context("spawn")
        self._pipe, other_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(other_end, scratch, names))
        self._process.start()
        other_end.close()
        self._stopping = threading.Lock()

    @property
    def is_alive(self) -> bool:
        return not wait([self._process.sentinel], 0)

    def call(self, function: str, *arguments: Any, progress: Progress | None = None) -> Any:
        """`function` is given by its dotted name, so that the server imports no analysis."""
        try:
            self._pipe.send((function, arguments, progress is not None))
            while (message := self._pipe.recv())[0] == "progress" and progress:
                progress(*message[1:])
        except (EOFError, OSError) as reason:
            self.stop()
            raise WorkerError(
                "The work stopped without a message. Most often the computer has run out of memory. Close "
                "other programs, or try a part of the data."
            ) from reason
        if message[0] == "error":
            raise WorkerError(*message[1:])
        return message[1]

    def stop(self) -> None:
        with self._stopping:
            children = []
            if self._process.is_alive():
                with suppress(psutil.NoSuchProcess):
                    process = psutil.Process(self._process.pid)
                    process.suspend()  # so that it starts no child after they were listed
                    children = process.children(recursive=True)
                self._process.kill()
            self._process.join()
            _end(children)


def _end(processes: list[psutil.Process]) -> None:
    """Gently at first: a resource tracker ignores that, and tidies up after the others."""
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                end(process)
        _, processes = psutil.wait_procs(
            processes, timeout=_GRACE_SECONDS if end is psutil.Process.terminate else 0
        )


def _serve(pipe: Any, scratch: Path, names: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server, which stops this process
    threading.Thread(target=_end_with_server, daemon=True).start()
    tempfile.tempdir = str(scratch)
    os.environ |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
    keep_workers_off_the_users_files()
    os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"  # after a cancel, it reports what it tidied up
    spare_the_collector()
    for name in names:
        resolve_name(name)
    sending = threading.Lock()

    def progress(step: str, done: int, total: int) -> None:
        with sending:
            pipe.send(("progress", step, done, total))

    with suppress(EOFError, OSError):
        while True:
            function, arguments, has_progress = pipe.recv()
            pipe.send(_answer(function, arguments, {"progress": progress} if has_progress else {}))


def _answer(function: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> tuple[Any, ...]:
    try:
        return "value", resolve_name(function)(*arguments, **options)
    except WorkerError as problem:
        return "error", str(problem), problem.details, problem.replies
    except PsyloomError as problem:
        return "error", str(problem)
    except Exception:
        return (
            "error",
            "psyloom failed in a way that it should not. Please report it, with the details below.",
            traceback.format_exc(),
        )


def _end_with_server() -> None:
    """Should the server be killed, nobody else would stop this process."""
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
