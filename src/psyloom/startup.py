"""Settings for a process that is psyloom's own. The library never changes them in a user's."""

import atexit
import gc
import os

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def keep_workers_off_the_users_files() -> None:
    """A new process would import a random.py that lies among the data, in place of Python's own."""
    os.environ["PYTHONSAFEPATH"] = "1"


def spare_the_collector() -> None:
    """Libraries and lexicons are a million objects that stay, and walking them takes a second a run."""
    gc.set_threshold(max(gc.get_threshold()[0], _OBJECTS_BETWEEN_COLLECTIONS))
    atexit.register(gc.freeze)
