import csv
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import chdir, suppress
from pathlib import Path

import httpx
import psutil
import pytest

import psyloom
from psyloom.app.choices import Choices, Edits, Order, Upload
from psyloom.app.forms import forms
from psyloom.cli import main
from psyloom.questionnaire import simulate
from psyloom.repeating import arguments_of
from psyloom.report.records import write_table

_FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
_FLAGS += " --disable-component-update --disable-sync"
_ANSWERS = ("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")


class Server:
    """`psyloom app` in a process of its own, in an ASCII locale and with its own temporary folder."""

    def __init__(self, temporary, *options, **variables):
        self.temporary = temporary
        environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
        environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(temporary))
        environment |= {"PSYLOOM_STUDIES": f"{temporary}-studies.json"} | variables
        command = [sys.executable, "-m", "psyloom", "app", *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        self.address = next(line.strip() for line in self.process.stdout if "http" in line)
        self.origin, self.token = self.address.split("/?token=")
        self.client = httpx.Client(base_url=self.origin, timeout=300, trust_env=False)

    def ask(self, method, path, **options):
        options["params"] = options.get("params", {}) | {"token": self.token}
        return self.client.request(method, path, **options)

    def upload(self, name, content):
        return self.ask("POST", "/uploads", params={"name": name}, content=content).json()["id"]

    def begin(self, analysis, path):
        """Returns the path of the form."""
        query = {"analysis": analysis, "files": self.upload(path.name, path.read_bytes())}
        return httpx.URL(self.ask("POST", "/drafts", params=query).headers["location"]).path

    def start(self, analysis, path, **values):
        """Returns the path of the run's page."""
        draft = self.begin(analysis, path)
        return httpx.URL(
            self.ask("POST", draft, params={"run": 1}, json={"values": values}).json()["go"]
        ).path

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def job(self):
        """The process of the one run that is under way, or None. It works among its inputs."""
        with suppress(psutil.Error):
            own = psutil.Process(self.process.pid).children()
            return next((child for child in own if Path(child.cwd()).name == "inputs"), None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        self.process.terminate()
        self.process.communicate(timeout=60)


@pytest.fixture(scope="session")
def start_server():
    return Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("temporary"), "--no-browser", "--jobs", "1") as running:
        yield running


@pytest.fixture(scope="session")
def eventually():
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return value

    return wait


@pytest.fixture(scope="module")
def chromium():
    path = os.environ.get("PSYLOOM_CHROMIUM") or shutil.which("chromium")
    if not path:
        message = "There is no chromium on PATH. Install it, or set PSYLOOM_CHROMIUM."
        pytest.fail(message) if os.environ.get("CI") == "true" else pytest.skip(message)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=_FLAGS.split())


@pytest.fixture
def page(chromium, server):
    """The start page on a laptop. A test fails if a script does, or if anything is asked of another host."""
    with chromium.new_context(viewport={"width": 1366, "height": 768}, reduced_motion="reduce") as context:
        context.set_default_timeout(120_000)
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on(
            "request",
            lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent.url),
        )
        page.goto(server.address)
        yield page
        assert faults == []


@pytest.fixture(scope="session")
def qualtrics(tmp_path_factory):
    """Three header rows, a preview, twelve worded items (one with markup), and six items on another scale."""
    responses, items = simulate(150)
    texts = [*items["text"][:11], 'I fear </textarea>" & <script>alert(1)</script> at night']
    names = ["StartDate", "Status", "ResponseId", "Gender", *(f"Q1_{n}" for n in range(1, 13))]
    names += [f"Q2_{n}" for n in range(1, 7)]
    labels = ["Start Date", "Response Type", "Response ID", "What is your gender?"]
    labels += [f"How far do you agree? - {text}" for text in texts]
    labels += [f"How often is this so? - {text}" for text in items["text"][12:18]]
    rows = [names, labels, [f'{{"ImportId":"{name}"}}' for name in names]]
    for person, answers in enumerate(responses.fillna(3).astype(int).to_numpy()):
        worded = [_ANSWERS[answer - 1] for answer in answers[:12]]
        worded[0] = "Skip me" if person % 30 == 1 else worded[0]
        status = "IP Address" if person else "Survey Preview"
        gender = ("Woman", "Man")[person % 2]
        rows.append(["2025-03-01 10:00:00", status, f"R_{person:04}", gender, *worded, *answers[12:18]])
    path = tmp_path_factory.mktemp("export") / "Sleep study's (1).csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return path


@pytest.fixture(scope="session")
def order_of():
    def build(analysis, values=None, ticks=None, edits=None, labels=None, **files):
        uploads = {
            name: [Upload(path, path.name) for path in (paths if isinstance(paths, list) else [paths])]
            for name, paths in files.items()
        }
        return Order(
            forms()[analysis], Choices(values or {}, ticks or {}), uploads, Edits(edits or {}, labels or {})
        )

    return build


def _tables(folder):
    return {path.name: path.read_bytes() for path in (folder / "tables").iterdir()}


def _save_tables(result, out, **_):
    """Drawing would take most of these tests' time."""
    Path(out).mkdir()
    for name, table in {**result.long_tables, **result.tables}.items():
        write_table(Path(out, "tables", f"{name}.csv"), table)


@pytest.fixture
def check_repeats(tmp_path_factory, monkeypatch):
    """Do as repeat.txt says, with the command and with the Python. Each must give the archive's tables."""
    monkeypatch.setattr("psyloom.report.result.Result.save", _save_tables)
    monkeypatch.setattr("psyloom.parallel.available_cores", lambda: 1)

    def check(archive, *own_files):
        folder = tmp_path_factory.mktemp("unpacked")
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        instruction, _, command = (folder / "repeat.txt").read_text("utf-8").splitlines()
        for path in own_files:
            assert path.name in instruction
            assert not (folder / path.name).exists()
            shutil.copy(path, folder)
        script = (folder / "repeat.py").read_text("utf-8")
        out = Path(re.search(r"save\('(.*)'\)", script)[1])
        with chdir(folder):
            with arguments_of(psyloom.load("."), Path(), (), {}) as arguments:
                assert arguments  # `psyloom repeat .` finds its inputs
            exec(script, {})
            assert _tables(out) == _tables(folder)
            shutil.rmtree(out)
            with pytest.raises(SystemExit) as ended:
                main([*shlex.split(command)[1:], "--quiet"])
            assert not ended.value.code
            assert _tables(out) == _tables(folder)
        return folder

    return check
