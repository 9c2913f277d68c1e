"""A child process that runs one job at a time for a worker thread."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

from wqdesk.errors import InputError
from wqdesk.runtime.progress import Progress

_POLL_SECONDS = 0.05


class HelperProcess:
    def __init__(self, prepare: Callable[[], object]) -> None:
        self._prepare, self._ready = prepare, False
        self._process: Any = None
        self._pipe: Any = None

    def ready(self, while_: Callable[[], bool]) -> bool:
        """Start the process and wait for it, but only for as long as there is work left for it."""
        if self._process is None:
            time.sleep(_POLL_SECONDS)  # brief work is over before a process could start
            if not while_():
                return False
            context = multiprocessing.get_context("spawn")
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(target=_serve, args=(theirs, self._prepare), daemon=True)
            self._process.start()
            theirs.close()
        while not self._ready and while_():
            self._ready = self._pipe.poll(_POLL_SECONDS / 5) and self._receive()
        return self._ready

    def run(self, job: Callable[[Progress], Any], progress: Progress) -> Any:
        self._pipe.send(job)
        done = 0.0
        while True:
            progress(done)
            if self._pipe.poll(_POLL_SECONDS):
                kind, content = self._receive()
                if kind == "result":
                    return content
                if kind == "error":
                    raise content
                done = content

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._process.close()
            self._pipe.close()

    def _receive(self) -> Any:
        try:
            return self._pipe.recv()
        except (EOFError, OSError):
            raise InputError(
                "A worker stopped, probably for lack of memory. Choose fewer stations or parameters."
            ) from None


def _serve(pipe: Connection, prepare: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops us
    prepare()
    told = time.monotonic()

    def progress(done: float) -> None:
        nonlocal told
        if time.monotonic() - told > 4 * _POLL_SECONDS:
            told = time.monotonic()
            pipe.send(("progress", done))

    try:
        pipe.send(True)
        while True:
            job = pipe.recv()
            try:
                pipe.send(("result", job(progress)))
            except Exception as error:
                pipe.send(("error", error))
    except (EOFError, OSError):  # the parent has gone
        return
