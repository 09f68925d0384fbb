"""Run a workload through the command line, Python or the app, and watch its time, memory and steps."""

import re
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil

from commands.workloads import Workload
from psyloom.app.forms import forms
from psyloom.catalogue import ANALYSES
from psyloom.parallel import available_cores
from psyloom.progress import ESTIMATE

PSYLOOM = (sys.executable, "-m", "psyloom")
START = "Starting and reading"

_SCRIPT = """
import sys, psyloom
seen = set()
def progress(step, done, total):
    if step not in seen:
        seen.add(step)
        print(step, file=sys.stderr, flush=True)
{function}({data!r}, **{options!r}, jobs={jobs}, progress=progress).save({out!r}, progress=progress)
"""


class Timing(NamedTuple):
    seconds: float
    gigabytes: float  # the peak of all its processes together, with shared pages counted once
    steps: Counter[str]  # the seconds from each announcement to the next
    estimates: list[str]

    def __str__(self) -> str:
        longest = "; ".join(f"{step} {seconds:.1f}" for step, seconds in self.steps.most_common(4))
        return f"{self.seconds:6.1f} s {self.gigabytes:5.2f} GB  {longest}" + "".join(
            f"\n    {one}" for one in self.estimates
        )


@contextmanager
def _watching(pid: int) -> Iterator[list[float]]:
    peak, is_over = [0.0], threading.Event()

    def watch() -> None:
        while not is_over.wait(0.5):
            with suppress(psutil.Error):
                family = [root := psutil.Process(pid), *root.children(recursive=True)]
                peak[0] = max(peak[0], sum(one.memory_full_info().pss for one in family) / 1024**3)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        is_over.set()


def _timed(pid: int, announcements: Iterable[str]) -> Timing:
    steps, estimates, current = Counter[str](), [], START
    start = since = time.perf_counter()
    with _watching(pid) as peak:
        for step in announcements:
            if step.startswith(ESTIMATE):
                estimates.append(f"After {time.perf_counter() - start:.0f} s: {step}")
                continue
            steps[current] += (now := time.perf_counter()) - since
            current, since = step, now
    steps[current] += time.perf_counter() - since
    return Timing(time.perf_counter() - start, peak[0], steps, estimates)


def in_a_process(*command: Any) -> Timing:
    words = list(map(str, command))
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        timing = _timed(process.pid, (line.strip() for line in process.stderr or ()))
    if process.returncode:
        raise SystemExit(f"{' '.join(words)} failed: {list(timing.steps)[-1]}")
    return timing


def arguments(work: Workload) -> list[Any]:
    flags = [word for name, value in work.options.items() for word in (f"--{name.replace('_', '-')}", value)]
    return [*work.command.split(), work.data, *flags]


def command_line(work: Workload, out: Path) -> Timing:
    return in_a_process(*PSYLOOM, *arguments(work), "--out", out)


def python(work: Workload, out: Path) -> Timing:
    """A script, with its imports and with saving."""
    options = {name: str(value) if isinstance(value, Path) else value for name, value in work.options.items()}
    function = ANALYSES[work.command].about.function
    blanks = {"data": str(work.data), "out": str(out), "jobs": available_cores()}
    return in_a_process(sys.executable, "-c", _SCRIPT.format(function=function, options=options, **blanks))


class App:
    """A run is timed from the click on Run until its result can be shown. The memory is the whole app's."""

    def __init__(self) -> None:
        command = [*PSYLOOM, "app", "--no-browser"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        address = next(line.strip() for line in self._server.stdout or () if "http" in line)
        origin, token = address.split("/?token=")
        self._client = httpx.Client(base_url=origin, params={"token": token}, timeout=600, trust_env=False)
        self._runs: dict[str, str] = {}

    def __enter__(self) -> "App":
        return self

    def __exit__(self, *_: object) -> None:
        self._server.terminate()
        self._server.communicate()

    def __call__(self, work: Workload, out: Path) -> Timing:
        """The form offers the last model that was trained in the page."""
        given = {name: value for name, value in work.options.items() if name != "model"}
        values = {
            name: [self._upload(one)] if isinstance(one, Path) else str(one) for name, one in given.items()
        }
        form = forms()[ANALYSES[work.command].about.key]
        values |= {name: [one] for name, one in given.items() if form.fields[name].kind.control == "ticks"}
        query = {"analysis": form.about.key, "files": self._upload(work.data)}
        draft = httpx.URL(self._client.post("/drafts", params=query).headers["location"]).path
        self._client.post(draft, json={"values": values})
        self._wait_until_idle()
        return self._follow(work.command, draft, params={"run": 1}, json={"values": values})

    def rename(self, command: str, name: str) -> Timing:
        """Give the first factor of that command's last run a name."""
        run = self._runs[command]
        self._wait_until_idle()
        return self._follow(command, f"{run}/names", params={"run": 1}, json={"names": {0: name}})

    def _follow(self, command: str, address: str, **request: Any) -> Timing:
        def steps() -> Iterator[str]:
            answer = self._client.post(address, **request)
            if "go" not in answer.json():
                raise SystemExit(
                    f"The app refused {command}: {re.findall('role=.{1,2}alert.{0,400}', answer.text)}"
                )
            run = self._runs[command] = httpx.URL(answer.json()["go"]).path
            while "html" in (state := self._client.get(f"{run}/progress").json()):
                yield re.findall(r'id="step"[^>]*>([^<]*)', state["html"])[0]
                time.sleep(0.1)
            if self._client.get(run).is_redirect:
                raise SystemExit(f"{command} failed in the app.")

        return _timed(self._server.pid, steps())

    def _upload(self, path: Path) -> str:
        return self._client.post("/uploads", params={"name": path.name}, content=path.read_bytes()).json()[
            "id"
        ]

    def _wait_until_idle(self) -> None:
        """As it is while someone reads the page."""
        family = psutil.Process(self._server.pid).children(recursive=True)
        before = -1.0
        while (used := sum(one.cpu_times().user for one in family if one.is_running())) > before + 0.05:
            before = used
            time.sleep(0.3)
