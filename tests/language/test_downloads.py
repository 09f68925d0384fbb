import hashlib
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from psyloom.cli import main
from psyloom.downloads import ENGLISH_ENCODER, fetch_model, models
from psyloom.downloads.transfer import Transfer
from psyloom.errors import ModelUnavailableError, SettingError
from psyloom.language import get_language, word_network
from psyloom.questionnaire import analyse

WEIGHTS = bytes(range(256)) * 400


class Hub(BaseHTTPRequestHandler):
    """A hub and a proxy. It treats each request as the next of `server.script` says, and then as the last."""

    def do_GET(self):
        server = self.server
        act = server.script[min(len(server.asked), len(server.script) - 1)]
        server.asked.append((self.path, self.headers))
        if isinstance(act, int):
            return self.send_error(act)
        if act == "stall":
            return server.is_over.wait(60)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if act != "no ranges" else 0
        body = (WEIGHTS[::-1] if act == "other weights" else WEIGHTS)[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(body[:20_000] if act in ("break off", "stall midway") else body)
        return act == "stall midway" and server.is_over.wait(60)

    do_CONNECT = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PSYLOOM_CACHE", str(tmp_path))
    return tmp_path


@pytest.fixture
def hub(monkeypatch):
    """Everything goes to this server: the encoder directly, and any other download as to a proxy."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.script, server.asked, server.is_over = ["serve"], [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in ("HF_ENDPOINT", "https_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{server.server_port}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "127.0.0.1")
        monkeypatch.setenv("PSYLOOM_DOWNLOAD_TIMEOUT", "4")
        pinned = models._ENCODERS[ENGLISH_ENCODER]
        monkeypatch.setitem(pinned, "files", {"onnx/model.onnx": hashlib.sha256(WEIGHTS).hexdigest()})
        yield server
        server.is_over.set()
        server.shutdown()


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_first_use_is_announced_and_the_second_needs_no_network(cache, request, capsys):
    said = []
    folder = fetch_model("en_core_web_sm", progress=lambda step, done, total: said.append(step))
    assert "Fetching the spaCy pipeline en_core_web_sm" in said[0]
    request.getfixturevalue("hub").script = [403]
    network = word_network({"a": "Dogs bark."}, language="en", pipeline="en_core_web_sm")
    assert network.pipeline.startswith("en_core_web_sm 3.8")
    with pytest.raises(SystemExit, match="0"):
        main(["models", "fetch", "en_core_web_sm"])
    assert str(folder) in capsys.readouterr().out


def test_a_pipeline_with_a_wrong_checksum_leaves_nothing(cache, monkeypatch):
    monkeypatch.setattr(Transfer, "download", lambda self, url, target: target.write_bytes(WEIGHTS))
    with pytest.raises(ModelUnavailableError, match=r"checksum of .* is wrong"):
        fetch_model("en_core_web_sm")
    assert not files_in(cache)


def test_the_encoder_is_pinned_and_the_request_tells_nothing_of_the_user(cache, hub):
    fetch_model(ENGLISH_ENCODER)
    ((path, headers),) = hub.asked
    assert path == f"/{ENGLISH_ENCODER}/resolve/751bff37182d3f1213fa05d7196b954e230abad9/onnx/model.onnx"
    assert set(headers) == {"Host", "User-Agent", "Accept-Encoding", "Connection"}
    assert headers["User-Agent"] == "psyloom"
    fetch_model(ENGLISH_ENCODER)
    assert len(hub.asked) == 1


def test_other_weights_are_refused(cache, hub):
    hub.script = ["other weights"]
    with pytest.raises(ModelUnavailableError, match=r"checksum of model.onnx is wrong"):
        fetch_model(ENGLISH_ENCODER)
    assert not files_in(cache)


def test_other_weights_in_the_cache_are_never_used(cache, hub):
    weights = fetch_model(ENGLISH_ENCODER) / "onnx/model.onnx"
    weights.write_bytes(WEIGHTS[:-1])
    hub.script = [403]
    with pytest.raises(ModelUnavailableError, match="in the cache has a wrong SHA-256"):
        fetch_model(ENGLISH_ENCODER)
    hub.script = ["serve"]
    assert (fetch_model(ENGLISH_ENCODER) / "onnx/model.onnx").read_bytes() == WEIGHTS


@pytest.mark.parametrize(
    "script",
    [
        [503, 429, "serve"],
        ["stall", "serve"],
        ["stall midway", "serve"],
        ["break off"],
        ["break off", "no ranges"],
    ],
)
def test_a_download_retries_and_resumes(cache, hub, script):
    hub.script = script
    assert (fetch_model(ENGLISH_ENCODER) / "onnx/model.onnx").read_bytes() == WEIGHTS
    assert len(hub.asked) > 1


@pytest.mark.parametrize("name", ["en_core_web_md", ENGLISH_ENCODER])
@pytest.mark.parametrize(("act", "cause"), [("stall", "stalled"), (407, "407"), (503, "503")])
def test_a_failure_is_announced_first_and_names_its_cause(cache, hub, name, act, cause):
    hub.script, said = [act], []
    with pytest.raises(ModelUnavailableError, match=f"{cause}.*psyloom models fetch {name}"):
        fetch_model(name, progress=lambda step, done, total: said.append((step, len(hub.asked))))
    assert said[0][0].startswith("Fetching the")
    assert said[0][1] == 0
    assert not files_in(cache)


def test_work_that_hangs_outside_any_socket_is_given_up(cache, hub, monkeypatch):
    monkeypatch.setenv("PSYLOOM_DOWNLOAD_TIMEOUT", "1")
    monkeypatch.setattr("socket.getaddrinfo", lambda *_: hub.is_over.wait(60) and [])
    with pytest.raises(ModelUnavailableError, match="nothing came for 1 second"):
        fetch_model(ENGLISH_ENCODER)


def test_by_default_a_stall_is_given_up_within_a_minute(monkeypatch):
    monkeypatch.delenv("PSYLOOM_DOWNLOAD_TIMEOUT", raising=False)
    assert Transfer()._patience < 60


def test_only_languages_that_can_be_fetched_are_offered():
    with pytest.raises(SettingError, match="ro, sl, sv, zh"):
        get_language("tlh")


def test_a_missing_encoder_costs_only_what_needs_it(demo, request):
    pipeline = str(fetch_model("en_core_web_md"))
    request.getfixturevalue("cache")
    request.getfixturevalue("hub").script = [403]
    result = analyse(*demo, bootstrap=0, pipeline=pipeline)
    assert result.overlap is None
    assert len(result.loadings.significant) >= 3
    assert any("psyloom models fetch" in note for note in result.notes)


def test_a_name_cannot_lead_out_of_the_cache():
    with pytest.raises(SettingError):
        fetch_model("../../elsewhere")
