"""A real scheduler and worker processes, on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd
import pytest

from psyloom import distress
from psyloom.cli import main
from psyloom.corpus import find_themes, simulate_posts
from psyloom.errors import ClusterError, DataError
from psyloom.parallel import cluster, ordered_map, seeded_map, use_cluster
from psyloom.psychometrics import bootstrap_ega, compare_groups, ega


@contextmanager
def dask(*arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
    process = subprocess.Popen([*command, "--dashboard-address", "127.0.0.1:0"], stderr=subprocess.DEVNULL)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def worker(address, *options):
    return dask("worker", address, "--nthreads", 1, "--no-nanny", "--memory-limit", 0, *options)


def wait_for(count, address):
    from distributed import Client

    with Client(address, set_as_default=False) as client:
        deadline = time.monotonic() + 60
        while len(client.nthreads()) != count:
            assert time.monotonic() < deadline
            time.sleep(0.1)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    file = tmp_path_factory.mktemp("dask") / "scheduler.json"
    with dask("scheduler", "--port", 0, "--scheduler-file", file) as process:
        while not (file.exists() and file.read_text().endswith("}")):
            assert process.poll() is None
            time.sleep(0.1)
        yield json.loads(file.read_text())["address"]


def test_tables_are_those_of_one_machine_also_when_a_worker_is_killed(scheduler, demo):
    responses = demo[0].select_dtypes("number")
    fit, people = ega(responses), distress.simulate(600)
    groups = pd.Series(["a", "b"] * (len(responses) // 2))
    with worker(scheduler) as first, worker(scheduler) as second:
        wait_for(2, scheduler)
        with use_cluster(scheduler):
            places = seeded_map(lambda _: time.sleep(0.02) or os.getpid(), 64, seed=0)
            comparison = compare_groups(fit, groups, permutations=39)
            scores = distress.score(people, words="words").scores

            def kill_midway(step, done, total):
                if done > total / 4 and first.poll() is None:
                    first.send_signal(signal.SIGKILL)

            stability = bootstrap_ega(fit, draws=400, progress=kill_midway)
        assert set(places) == {first.pid, second.pid}
        assert first.poll() is not None
    pd.testing.assert_frame_equal(stability.edges, bootstrap_ega(fit, draws=400).edges, check_exact=True)
    pd.testing.assert_frame_equal(
        comparison.tests, compare_groups(fit, groups, permutations=39).tests, check_exact=True
    )
    pd.testing.assert_frame_equal(scores, distress.score(people, words="words").scores, check_exact=True)


def test_the_data_reaches_a_worker_once_and_errors_come_back_as_they_are(scheduler, tmp_path):
    class Data:
        def __reduce__(self):
            return (lambda: (tmp_path / "arrivals").open("a").write("x")), ()

    def refuse(_):
        raise DataError("Row 3 is wrong.")

    data = Data()
    with worker(scheduler):
        wait_for(1, scheduler)
        with use_cluster(scheduler):
            assert ordered_map(lambda item: data and item, [(len, "text")] * 20) == [(len, "text")] * 20
            with pytest.raises(DataError, match="Row 3"):
                ordered_map(refuse, [1])
    assert (tmp_path / "arrivals").read_text() == "x"


def test_a_worker_with_another_version_is_refused(scheduler):
    with worker(scheduler, "--preload", "import psyloom; psyloom.__version__ = '0.0.1'"):
        wait_for(1, scheduler)
        with (
            pytest.raises(ClusterError, match=r"another version \(0.0.1 at tcp://127"),
            use_cluster(scheduler),
        ):
            pass


def test_a_scheduler_without_workers_is_refused(scheduler, monkeypatch):
    wait_for(0, scheduler)
    monkeypatch.setattr(cluster, "_WAIT_FOR_WORKERS_SECONDS", 0)
    with pytest.raises(ClusterError, match="no workers"), use_cluster(scheduler):
        pass


def test_an_unreachable_scheduler_is_refused(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 1)
    distress.simulate(5).to_csv(tmp_path / "words.csv")
    with socket.socket() as unused, pytest.raises(SystemExit, match="2"):  # noqa: PT012
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        main(
            [
                "distress",
                "score",
                str(tmp_path / "words.csv"),
                "--words",
                "words",
                "--cluster",
                address,
                "--out",
                str(tmp_path / "out"),
            ]
        )
    assert f"No Dask scheduler answers at {address}" in capsys.readouterr().err


def test_themes_are_those_of_one_machine(scheduler):
    posts = simulate_posts(40)
    with worker(scheduler):
        wait_for(1, scheduler)
        with use_cluster(scheduler):
            there = find_themes(posts, n_clusters=2).tables
    for name, table in find_themes(posts, n_clusters=2).tables.items():
        pd.testing.assert_frame_equal(there[name], table, check_exact=True, obj=name)


def test_a_local_cluster_needs_no_scheduler():
    def draw(generator):
        return generator.random(), os.getpid()

    with use_cluster("local"):
        there = seeded_map(draw, 9, seed=3)
    assert [value for value, _ in there] == [value for value, _ in seeded_map(draw, 9, seed=3)]
    assert os.getpid() not in {place for _, place in there}
