"""A child process that runs one job at a time. Unlike a thread, it can be stopped at once and held to a memory cap.

It is not built on loky: loky 3.7 runs `sys.executable -m …`, and the installed program is not a Python. Loky also has
no progress from a running job, and no memory cap during one.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from multiprocessing import connection
from typing import Any, TypeVar

from wqdesk.errors import InputError
from wqdesk.language import tr
from wqdesk.language.choice import choose_language, current_language
from wqdesk.language.translation import STATION_NAMES
from wqdesk.runtime.progress import Progress

Result = TypeVar("Result")
HELPER_ARGUMENT = "--helper-process"
"""Makes the installed program, which is not a Python, serve as a helper."""
_HELPER_CODE = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(int(sys.argv[1]))"
_POLL_SECONDS = 0.01
_PROGRESS_SECONDS = 0.2


class HelperDied(InputError):
    """The process ended by itself, or went past its memory cap."""

    def __init__(self) -> None:
        super().__init__(tr("A worker stopped, probably for lack of memory. Choose fewer stations or parameters."))


class HelperNotStarted(InputError):
    """The system refused to start the process, or ended it before it took any work."""

    def __init__(self) -> None:
        super().__init__(tr("The system did not let wqdesk start a worker. Close other programs, and try again."))


class _Message(Enum):
    READY = auto()
    PROGRESS = auto()
    ITEM = auto()
    DONE = auto()
    ERROR = auto()


class HelperProcess:
    """A child that starts when first needed, calls `prepare`, and lives until `stop` or the end of a `with` block.

    Jobs, their results and their errors must be picklable. After a job is cancelled, stop the helper.
    """

    def __init__(self, prepare: Callable[[], object], most_bytes: int | None = None) -> None:
        self._prepare, self._most_bytes = prepare, most_bytes
        self._process: Any = None
        self._pipe: Any = None
        self._pid: int | None = None
        """Known once it is ready. In a virtual environment on Windows, `_process` is only its launcher."""

    def __enter__(self) -> "HelperProcess":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def started(self) -> bool:
        return self._process is not None

    def is_ready(self) -> bool:
        """Start the process if need be, and wait a moment for it."""
        try:
            if not self.started:
                self._start()
            if self._pid is None and (ready := self._receive()):
                _, self._pid = ready
        except (OSError, HelperDied):
            self.stop()
            raise HelperNotStarted from None
        return self._pid is not None

    def _start(self) -> None:
        self._pipe, childs_end = connection.Pipe()
        with childs_end:
            self._process = _start_child(childs_end.fileno())
        self._pipe.send((self._prepare, current_language(), dict(STATION_NAMES.get())))

    def run(self, job: Callable[[Progress], Result], progress: Progress) -> Result:
        (result,) = self.stream(partial(_as_one_item, job), progress)
        return result

    def stream(self, job: Callable[[Progress], Iterable[Result]], progress: Progress) -> Iterator[Result]:
        """The items of a job that gives them one by one. `progress` is called throughout, and raises to cancel."""
        done = 0.0
        while not self.is_ready():
            progress(done)
        try:
            self._pipe.send(job)
        except OSError:
            raise HelperDied from None
        while True:
            progress(done)
            match self._receive():
                case (_Message.PROGRESS, share):
                    done = share
                case (_Message.ITEM, item):
                    yield item
                case (_Message.ERROR, error):
                    raise error
                case (_Message.DONE, _):
                    return

    def stop(self) -> None:
        process, self._process, self._pid = self._process, None, None
        if process is not None:
            with suppress(PermissionError):  # Windows refuses to end a process that is already ending
                process.kill()
            process.wait()
            self._pipe.close()

    def _receive(self) -> tuple[_Message, Any] | None:
        """The next message, or None if there is none within a moment."""
        try:
            if self._pipe.poll(_POLL_SECONDS):
                return self._pipe.recv()
        except (EOFError, OSError):
            raise HelperDied from None
        self._check_memory()
        return None

    def _check_memory(self) -> None:
        if self._most_bytes is None or self._pid is None:
            return
        import psutil

        try:
            used = psutil.Process(self._pid).memory_info().rss
        except psutil.Error:
            raise HelperDied from None
        if used > self._most_bytes:
            self.stop()
            raise HelperDied


def _as_one_item(job: Callable[[Progress], Result], progress: Progress) -> list[Result]:
    return [job(progress)]


def _start_child(handle: int) -> subprocess.Popen[bytes]:
    """Start a process that serves its end of the pipe. multiprocessing would run the caller's script again in it."""
    command = [sys.executable, "-c", _HELPER_CODE, str(handle), *map(str, sys.path)]
    if getattr(sys, "frozen", False):
        command = [sys.executable, HELPER_ARGUMENT, str(handle)]
    inherited: dict[str, Any] = {"pass_fds": [handle]}
    if sys.platform == "win32":
        os.set_handle_inheritable(handle, True)
        startup = subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]})
        inherited = {"startupinfo": startup, "creationflags": subprocess.CREATE_NO_WINDOW}
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, **inherited)


def serve(handle: int) -> None:
    """Do the jobs that come through the pipe, until the parent goes. This is the child's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then stops the child
    if sys.platform == "win32":
        pipe = connection.PipeConnection(handle)
    else:
        pipe = connection.Connection(handle)
    try:
        prepare, language, station_names = pipe.recv()
        choose_language(language)
        STATION_NAMES.set(station_names)
        prepare()
        pipe.send((_Message.READY, os.getpid()))
        while True:
            _serve_one_job(pipe)
    except (EOFError, OSError):  # the parent has gone
        return


def _serve_one_job(pipe: connection.Connection) -> None:
    """Do the next job. It and its results are freed on return, so the child never holds two jobs' data."""
    job = pipe.recv()
    last_report = time.monotonic()

    def progress(done: float) -> None:
        nonlocal last_report
        if time.monotonic() - last_report > _PROGRESS_SECONDS:
            last_report = time.monotonic()
            pipe.send((_Message.PROGRESS, done))

    try:
        for item in job(progress):
            pipe.send((_Message.ITEM, item))
    except Exception as error:
        pipe.send((_Message.ERROR, error))
    else:
        pipe.send((_Message.DONE, None))
