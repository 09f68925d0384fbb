"""What runs inside a worker process. It is given its task once."""

import os
import threading
import time
from collections.abc import Callable
from typing import Any

import psutil
from threadpoolctl import threadpool_limits

from psyloom.startup import spare_the_collector

_TASK: list[Callable[[Any], Any]] = []


def start(task: Callable[[Any], Any]) -> None:
    spare_the_collector()
    threadpool_limits(limits=1)
    _TASK.append(task)
    threading.Thread(target=_end_with, args=(psutil.Process().parent(),), daemon=True).start()


def run(item: Any) -> Any:
    return _TASK[0](item)


def _end_with(parent: psutil.Process) -> None:
    """A run that is killed would otherwise leave its workers behind, each with a model in memory."""
    try:
        while parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    finally:
        os._exit(1)
