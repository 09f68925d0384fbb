"""Every door runs behind a proxy that refuses everything, in a home folder of its own."""

import os
import socketserver
import subprocess
import sys
import threading

import pytest

from psyloom.downloads import cache_folder

# ONNX Runtime's first report goes out about 9 seconds after it is loaded.
LINGER_SECONDS = 15

# Python code could ignore the proxy, so every process also refuses and records its own sockets.
WATCH = """
import os, sys

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        address = arguments[:1] if event.startswith("socket.get") else arguments[1]
        if isinstance(address, tuple) and address[0] not in ("127.0.0.1", "localhost", "::1", None):
            with open(os.environ["ATTEMPTS"], "a") as log:
                print(event, address, file=log)
            raise OSError("refused by the test")

sys.addaudithook(watch)
"""
COMMAND = """
from psyloom.cli import main
try:
    main({!r}.split())
except SystemExit as end:
    assert not end.code
"""
POSTS = "from psyloom import corpus; corpus.simulate_posts({}).to_csv('posts.csv')\n"
APP = """
import io, subprocess, sys, time, zipfile, httpx
server = subprocess.Popen([sys.executable, "-m", "psyloom", "app", "--no-browser"], stdout=subprocess.PIPE)
try:
    origin, token = next(line for line in server.stdout if b"http" in line).decode().strip().split("/?token=")
    page = httpx.Client(base_url=origin, timeout=300, trust_env=False)
    def ask(method, path, body=None, form=None, **query):
        query["token"] = token
        return page.request(method, httpx.URL(path).path, params=query, content=body, json=form)
    upload = ask("POST", "/uploads", b"text\\nI feel sad.\\nI feel glad.", name="a.csv").json()["id"]
    draft = ask("POST", "/drafts", analysis="distress-score", files=upload).headers["location"]
    run = ask("POST", draft, form={"values": {"text": ["text"]}}, run=1).json()["go"]
    for _ in range(1_500):
        if (archive := ask("GET", httpx.URL(run).path + "/download")).content.startswith(b"PK"):
            break
        time.sleep(0.2)
    zipfile.ZipFile(io.BytesIO(archive.content)).extractall("out")
finally:
    server.terminate()
    server.wait()
"""
DOORS = {
    **{
        f"demo {name}": COMMAND.format(f"demo {name} {options} --out out --jobs 1")
        for name, options in {
            "questionnaire": "--bootstrap 20",
            "wording": "",
            "distress": "",
            "fluency": "--permutations 19",
            "corpus": "",
        }.items()
    },
    "library": "import psyloom, pandas\n"
    "psyloom.distress.score(pandas.DataFrame({'text': ['I feel sad.']}), text='text').save('out')",
    "workers": POSTS.format(20)
    + COMMAND.format("distress score posts.csv --text text --out out --cluster local --jobs 1"),
    "app": APP,
}
# These show that the test can fail. They ask for a name that is reserved never to exist.
CONTROLS = {
    "by proxy": "import urllib.request as r\ntry: r.urlopen('https://control.invalid')\nexcept OSError: pass",
    "directly": "import socket\ntry: socket.getaddrinfo('control.invalid', 80)\nexcept OSError: pass",
}


class Refusal(socketserver.StreamRequestHandler):
    def handle(self):
        with self.server.log.open("ab") as log:
            log.write(self.rfile.readline() or b"a connection\n")
        self.wfile.write(b"HTTP/1.1 403 Forbidden\r\n\r\n")


def run_behind_a_proxy(code, folder):
    """Returns the process and its proxy. Nothing is inherited: under CI=true, ONNX Runtime keeps quiet."""
    for name in ("home", "temporary", "work", "site"):
        (folder / name).mkdir()
    (folder / "site/sitecustomize.py").write_text(WATCH)
    proxy = socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusal)
    proxy.log = folder / "attempts"
    proxy.log.touch()
    threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
    names = ("http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY")
    environment = {
        **{
            name: value
            for name, value in os.environ.items()
            if name.startswith(("PATH", "OPENBLAS", "SYSTEMROOT"))
        },
        **dict.fromkeys(names, f"http://127.0.0.1:{proxy.server_address[1]}"),
        **dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(folder / "home")),
        **dict.fromkeys(("TMPDIR", "TEMP"), str(folder / "temporary")),
        "PSYLOOM_CACHE": str(cache_folder()),
        "PYTHONPATH": str(folder / "site"),
        "ATTEMPTS": str(proxy.log),
        "OMP_NUM_THREADS": "1",
    }
    lingering = f"{code}\nimport time; time.sleep({LINGER_SECONDS})"
    return subprocess.Popen([sys.executable, "-c", lingering], cwd=folder / "work", env=environment), proxy


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """All at once, so that they linger together."""
    folders = {name: tmp_path_factory.mktemp("door") for name in DOORS | CONTROLS}
    started = {name: run_behind_a_proxy(code, folders[name]) for name, code in (DOORS | CONTROLS).items()}
    codes = {name: process.wait(900) for name, (process, _) in started.items()}
    for _, proxy in started.values():
        proxy.shutdown()
        proxy.server_close()
    assert codes == dict.fromkeys(started, 0)
    return folders


def files_in(folder):
    return [path.relative_to(folder) for path in folder.rglob("*") if path.is_file()]


@pytest.mark.parametrize("door", DOORS)
def test_nothing_tries_to_connect(runs, door):
    assert (runs[door] / "work/out/report.html").exists()
    assert (runs[door] / "attempts").read_text() == ""


@pytest.mark.parametrize("door", DOORS)
def test_no_device_id_and_no_copy_is_left(runs, door):
    assert [path for path in files_in(runs[door] / "home") if not path.name.startswith("fontlist")] == []
    assert [path for path in files_in(runs[door] / "temporary") if path.suffix != ".lock"] == []
    assert {path.parts[0] for path in files_in(runs[door] / "work")} <= {"out", "posts.csv"}


@pytest.mark.parametrize("control", CONTROLS)
def test_an_attempt_would_be_seen(runs, control):
    assert "control.invalid" in (runs[control] / "attempts").read_text()


def test_the_cache_holds_only_models_kernels_and_the_public_network(runs):
    assert {path.name for path in cache_folder().iterdir()} <= {
        "encoders",
        "pipelines",
        "kernels",
        "built",
        "associations-1.npz",
    }
    public = ("concepts-", "largest-product", "minilm-int8-", "py3langid-", "wordnet-")
    assert [path for path in (cache_folder() / "built").iterdir() if not path.name.startswith(public)] == []


def test_importing_onnxruntime_first_is_pointed_out():
    code = "import sys; sys.modules['onnxruntime'] = sys; import psyloom"
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert "Import psyloom first" in done.stderr
