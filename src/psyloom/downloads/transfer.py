"""Fetch files over a network that may fail, refuse or stall."""

import os
import ssl
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from typing import Any, TypeVar
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

import truststore

from psyloom.errors import SettingError
from psyloom.progress import Progress
from psyloom.prose import counted

Outcome = TypeVar("Outcome")

_TRIES = 3  # in a row that bring nothing
_PATIENCE_SECONDS = 45
_WORTH_RETRYING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_MEGABYTE = 10**6


class NetworkError(Exception):
    """Its message is the cause, in a few words."""


class Transfer:
    """The work runs on a thread of its own, so that it can be given up wherever it hangs.

    A socket's timeout is not enough: it does not cover looking up a name, and starts again for each address.
    """

    def __init__(self) -> None:
        self.size = 0  # in bytes, once it is known
        self._received = 0
        self._patience = _patience()
        self._last_sign = time.monotonic()
        self._is_given_up = False

    def run(self, work: Callable[[], Outcome], progress: Progress) -> Outcome:
        future: Future[Outcome] = Future()

        def settle() -> None:
            try:
                future.set_result(work())
            except Exception as reason:  # raised again in the caller's thread
                future.set_exception(reason)

        threading.Thread(target=settle, daemon=True).start()
        try:
            while not wait([future], 0.2).done:
                if time.monotonic() - self._last_sign > self._patience:
                    raise NetworkError(
                        f"the network stalled: nothing came for {counted(self._patience, 'second')}"
                    )
                if self.size >= _MEGABYTE:
                    progress("Megabytes fetched", self._received // _MEGABYTE, self.size // _MEGABYTE)
            return future.result()
        finally:
            self._is_given_up = True

    def retrying(self, attempt: Callable[[], Outcome]) -> Outcome:
        failures, most_received = 0, self._received
        while True:
            try:
                return attempt()
            except NetworkError as failure:
                failures = 1 if self._received > most_received else failures + 1
                most_received = max(most_received, self._received)
                cause = failure.__cause__
                is_final = (
                    isinstance(cause, HTTPError) and cause.code < 500 and cause.code not in _WORTH_RETRYING
                )
                if failures == _TRIES or is_final or self._is_given_up:
                    raise
                time.sleep(failures * min(self._patience / _PATIENCE_SECONDS, 1))

    def reach(self, url: str) -> None:
        self._open(Request(url, method="HEAD")).close()

    def download(self, url: str, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        target.touch()
        self.retrying(lambda: self._resume(url, target))

    def _resume(self, url: str, target: Path) -> None:
        start = target.stat().st_size
        with self._open(Request(url, headers={"Range": f"bytes={start}-"} if start else {})) as response:
            goes_on = response.status == HTTPStatus.PARTIAL_CONTENT
            self._received -= 0 if goes_on else start
            with target.open("ab" if goes_on else "wb") as stream:
                while piece := self._on_network(lambda: response.read1(_MEGABYTE)):
                    stream.write(piece)
                    self._received += len(piece)
            if response.length:
                raise NetworkError("the connection broke off")

    def _open(self, request: Request) -> Any:
        request.add_header("User-Agent", "psyloom")
        # The system's certificates, which include those of a university's proxy.
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        timeout = self._patience / (_TRIES + 1)
        return self._on_network(lambda: urlopen(request, timeout=timeout, context=context))

    def _on_network(self, step: Callable[[], Outcome]) -> Outcome:
        if self._is_given_up:
            raise NetworkError("it was given up")
        try:
            outcome = step()
        except (OSError, HTTPException, ValueError) as failure:
            reason = failure.reason if type(failure) is URLError else failure
            is_stall = isinstance(reason, TimeoutError)
            raise NetworkError("the network stalled" if is_stall else str(reason)[:160]) from failure
        self._last_sign = time.monotonic()
        return outcome


def _patience() -> int:
    typed = os.environ.get("PSYLOOM_DOWNLOAD_TIMEOUT") or str(_PATIENCE_SECONDS)
    if not typed.isdecimal() or not int(typed):
        raise SettingError(f"PSYLOOM_DOWNLOAD_TIMEOUT needs a whole number of seconds, but it is {typed!r}.")
    return int(typed)
