"""Starting and stopping: nothing of the user's stays on disk, and no process stays behind."""

import signal
import socket
import sys

import psutil
import pytest

from psyloom import corpus
from psyloom.app.server import private_folder
from psyloom.cli import main

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals.")


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


@posix_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "Quit"])
def test_stopping_deletes_the_uploads(start_server, tmp_path, eventually, ending):
    with start_server(tmp_path, "--no-browser") as server:
        server.upload("answers.csv", b"a,b\n1,2\n")
        children = server.children()
        assert children
        assert list(tmp_path.rglob("answers.csv"))
        if ending == "Quit":
            assert "has stopped" in server.ask("POST", "/quit").text
        else:
            server.process.send_signal(signal.Signals[ending])
        assert server.process.wait(60) == 0
    assert list(tmp_path.iterdir()) == []
    eventually(lambda: have_ended(children))


def test_cancelling_ends_the_processes_that_a_run_started(start_server, tmp_path_factory, eventually):
    posts = tmp_path_factory.mktemp("data") / "posts.csv"
    corpus.simulate_posts(20_000).to_csv(posts, index=False)
    with start_server(tmp_path_factory.mktemp("temporary"), "--no-browser", "--jobs", "2") as server:
        run = server.start("corpus-network", posts)
        job = eventually(server.job)
        eventually(lambda: len(job.children()) >= 2)
        family = [job, *job.children(recursive=True)]
        server.ask("POST", f"{run}/cancel")
        assert have_ended(family)


def test_a_killed_app_leaves_no_process_and_is_cleared_up_by_the_next(
    start_server, tmp_path, eventually, monkeypatch
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with start_server(tmp_path, "--no-browser") as server:
        server.upload("answers.csv", b"a,b\n1,2\n")
        with private_folder():
            assert list(tmp_path.rglob("answers.csv"))  # it is still running
        children = server.children()
        server.process.kill()
        eventually(lambda: have_ended(children))
    with private_folder() as folder:
        assert list(tmp_path.iterdir()) == [folder]


def test_a_worker_that_dies_is_reported_and_replaced(start_server, tmp_path, qualtrics, eventually):
    with start_server(tmp_path, "--no-browser") as server:
        for child in server.children():
            if "spawn_main" in " ".join(child.cmdline()):
                child.kill()
                eventually(lambda child=child: have_ended([child]))
        draft = server.ask("POST", "/drafts", params={"analysis": "questionnaire"}).headers["location"]
        assert "Nothing yet" in server.client.post(draft).json()["html"]
        run = server.start("distress-score", qualtrics, text=["Gender"])
        job = eventually(server.job)
        job.kill()
        draft = eventually(lambda: server.ask("GET", run).headers.get("location"))
        assert "run out of memory" in server.client.post(draft).json()["html"]


@posix_only
def test_the_browser_gets_a_link_that_works_once_and_not_the_token(start_server, tmp_path, eventually):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{opened}"\n')
    browser.chmod(0o700)
    with start_server(tmp_path, BROWSER=str(browser)) as server:
        link = eventually(lambda: opened.exists() and opened.read_text().strip())
        assert server.token not in link
        assert server.client.get(link).headers["location"] == f"/?token={server.token}"
        assert server.client.get(link).status_code == 403
        listening = [one.laddr.ip for one in psutil.Process(server.process.pid).net_connections()]
        assert set(listening) == {"127.0.0.1"}


def test_a_port_in_use_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SystemExit) as ended:
        main(["app", "--no-browser", "--port", str(taken.getsockname()[1])])
    assert ended.value.code == 2
    assert "is in use" in capsys.readouterr().err


def test_a_question_that_only_the_run_finds_has_its_button_too(start_server, tmp_path, eventually):
    corpus.simulate_posts(60, sentences=1).assign(rating=[*range(6)] * 10).to_csv(
        path := tmp_path / "a.csv", index=False
    )
    with start_server(tmp_path, "--no-browser") as server:
        run = server.start("corpus-classify", path, label="rating", no_id=True)
        draft = eventually(lambda: server.ask("GET", run).headers.get("location"))
        assert """data-sets='{"as_classes": true}'""" in server.client.post(draft).json()["html"]
