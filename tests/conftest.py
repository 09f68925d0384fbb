import gc
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

import psyloom
from psyloom.language import detection

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
gc.set_threshold(50_000)

SLOWEST_FIRST = (
    "test_browser.py",
    "test_browser_studies.py",
    "test_contract.py",
    "test_nothing_leaves.py",
    "test_reports.py",
)


def pytest_collection_modifyitems(items):
    """Files are dealt out in order, so a slow one at the end would leave the other workers idle."""
    items.sort(key=lambda item: (item.path.name not in SLOWEST_FIRST, "real_data" not in item.path.parts))


@pytest.fixture(scope="session")
def data_folder():
    folder = Path(os.environ.get("PSYLOOM_DATA", Path(__file__).parents[2] / "shared/data"))
    if not folder.is_dir():
        message = f"The real data is not in {folder}. Set PSYLOOM_DATA."
        pytest.fail(message) if os.environ.get("CI") == "true" else pytest.skip(message)
    return folder


@pytest.fixture(scope="session", autouse=True)
def _keep_pipelines_loaded():
    """The product lets go of its language models after each use, which would cost each test two seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("psyloom.language.pipelines._IN_USE", {})
        patch.setattr(detection, "load_identifier", cache(detection.load_identifier))
        yield


@pytest.fixture(scope="session", autouse=True)
def _draw_few_pixels():
    """No test looks at a PNG's pixels. Processes that a test starts still draw for print, side by side."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("psyloom.report.plot.printing.PRINT_DPI", 40)
        patch.setattr("psyloom.report.plot.printing._MOST_PRINTERS", 0)
        yield


@pytest.fixture
def without_drawing(monkeypatch):
    """For a test of what is saved beside the figures and the page, which would take most of its time."""
    monkeypatch.setattr("psyloom.report.result.write_figures", lambda *_: dict)
    monkeypatch.setattr("psyloom.report.result.render_page", lambda *_: "")


@pytest.fixture(scope="module", autouse=True)
def _spare_the_collector():
    """What earlier modules loaded stays, and each collection would take a second to walk through it."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def as_a_user():
    """Runs Python in a process that permissions apply to, even under root."""
    if os.name == "nt":
        pytest.skip("Windows has no permission bits.")
    limited = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []

    def run(*arguments, **variables):
        command = [*limited, sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def demo():
    return psyloom.questionnaire.simulate()


@pytest.fixture(scope="session")
def demo_result(demo):
    return psyloom.questionnaire.analyse(*demo, bootstrap=40)
