"""Send work to a Dask cluster. This is the only code that lets participants' data leave the machine."""

import logging
import time
import uuid
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from typing import Any

from threadpoolctl import ThreadpoolController

from psyloom.errors import ClusterError, check_at_least
from psyloom.prose import listed
from psyloom.version import __version__

LOCAL = "local"

_CONNECT_SECONDS = 5
_WAIT_FOR_WORKERS_SECONDS = 20

_CLIENT: ContextVar[Any] = ContextVar("client", default=None)
_UNPACKED: dict[str, tuple[Callable[[Any], Any], ThreadpoolController]] = {}  # on a worker


@contextmanager
def use_cluster(address: Any, *, jobs: int = 1) -> Iterator[None]:
    """Inside the block, bootstraps, permutations and per-text work run on a Dask cluster.

    Parameters
    ----------
    address
        A scheduler's address, a Dask cluster object, "local" for a cluster on this machine, or None for no
        cluster.
    jobs
        The number of processes in a local cluster.

    Examples
    --------
    >>> from psyloom.parallel import ordered_map, use_cluster
    >>> with use_cluster(None):  # or "tcp://10.0.0.5:8786"
    ...     ordered_map(len, ["sad", "tired"])
    [3, 5]
    """
    if address is None:
        yield
        return
    if find_spec("distributed") is None:
        raise ClusterError(
            'A cluster needs Dask. Install psyloom with it: pip install ".[cluster]" in its folder.'
        )
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        if address == LOCAL:
            check_at_least("jobs", jobs, 1)
            address = stack.enter_context(
                LocalCluster(
                    n_workers=jobs,
                    threads_per_worker=1,
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",  # else its web server takes a fixed port
                    scheduler_kwargs={"dashboard": False},
                    memory_limit=0,
                    silence_logs=logging.CRITICAL,
                )
            )
        try:
            with warnings.catch_warnings(action="ignore"):  # about versions, which are checked below
                client = stack.enter_context(Client(address, timeout=_CONNECT_SECONDS, set_as_default=False))
        except (OSError, ValueError, TypeError, RuntimeError) as reason:
            raise ClusterError(
                f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` printed, "
                'such as tcp://10.0.0.5:8786, and check that it is running. The address "local" needs none.'
            ) from reason
        _wait_for_workers(client)
        _check_versions(client)
        stack.callback(_CLIENT.reset, _CLIENT.set(client))
        yield


def active_cluster() -> Any:
    return _CLIENT.get()


def _wait_for_workers(client: Any) -> None:
    deadline = time.monotonic() + _WAIT_FOR_WORKERS_SECONDS
    while not client.nthreads():
        if time.monotonic() > deadline:
            raise ClusterError(
                f"The Dask scheduler has had no workers for {_WAIT_FOR_WORKERS_SECONDS} seconds. Start some "
                f"with `dask worker {client.scheduler.address}`, or wait until the queued ones run, and try "
                "again."
            )
        time.sleep(0.2)


def _check_versions(client: Any) -> None:
    def installed() -> str:  # nested, so that it travels whole to a worker that has no psyloom
        try:
            import psyloom
        except ImportError:
            return "none"
        return psyloom.__version__

    others = {worker: found for worker, found in client.run(installed).items() if found != __version__}
    if others:
        raise _version_error(listed(f"{found} at {worker}" for worker, found in others.items()), __version__)


def _version_error(found: str, wanted: str) -> ClusterError:
    return ClusterError(
        f"This is psyloom {wanted}, but some workers have another version ({found}), which could give other "
        f"numbers. Install {wanted} on every worker, and restart them."
    )


class ClusterPool:
    """Runs one task on many items. The task, with the data that it holds, goes to each worker once."""

    def __init__(self, client: Any, task: Callable[[Any], Any]) -> None:
        import cloudpickle

        self._client, self._name = client, uuid.uuid4().hex
        # The scheduler keeps a call's arguments, so this outlives a worker, as scattered data would not.
        self._packed = self._send(bytes, cloudpickle.dumps(task))

    def submit(self, item: Any) -> Callable[[], Any]:
        future = self._send(_run, __version__, self._name, self._packed, _Opaque(item))
        return lambda: self._result(future)

    def _send(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the data is large
            return self._client.submit(function, *arguments, pure=False)

    def _result(self, future: Any) -> Any:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            while True:
                try:
                    return future.result(timeout=2)
                except TimeoutError:
                    _wait_for_workers(self._client)
        except KilledWorker as reason:
            raise ClusterError(
                "Several workers in a row died on the same piece of work, most likely for want of memory. "
                "Give each worker at least 2 GB, and run the command again."
            ) from reason
        except (FutureCancelledError, OSError) as reason:
            raise ClusterError(
                f"The connection to the Dask cluster was lost ({reason}). Start it again, and repeat the "
                "command."
            ) from reason


class _Opaque:
    """Dask searches lists and tuples for tasks, and must not read users' data as one."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _run(version: str, name: str, packed: bytes, item: _Opaque) -> Any:
    import cloudpickle

    if version != __version__:  # it joined after the check
        raise _version_error(__version__, version)
    if (unpacked := _UNPACKED.get(name)) is None:
        unpacked = cloudpickle.loads(packed), ThreadpoolController()
        _UNPACKED.clear()
        _UNPACKED[name] = unpacked
    task, libraries = unpacked
    libraries.limit(limits=1)  # each time, since OpenMP's limit holds for one thread only
    return task(item.value)
