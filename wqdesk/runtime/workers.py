"""Running independent jobs on every core, with the same numbers however many cores there are."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any, TypeVar

from wqdesk.errors import Cancelled
from wqdesk.runtime.helper_process import HelperProcess
from wqdesk.runtime.progress import Progress

Result = TypeVar("Result")
Job = Callable[[Progress], Result]
_MOST_WORKERS = 6


def worker_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS)


@cache
def pin_blas() -> Any:
    """The number of BLAS threads changes the last bits of a product, and our matrices are too small to gain."""
    import numpy  # noqa: F401  # its BLAS must be loaded before it can be limited
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")


class WorkerPool:
    """Worker threads. With `processes`, all but one hand their jobs to a helper process of their own.

    Threads suit a few jobs of large arrays. Many small fits hold the interpreter's lock, and need processes.
    """

    def __init__(self, workers: int | None = None, processes: bool = False) -> None:
        others = range((workers or worker_count()) - 1)
        self._helpers = [None, *(HelperProcess(pin_blas) if processes else None for _ in others)]

    def __enter__(self) -> "WorkerPool":
        pin_blas()
        return self

    def __exit__(self, *_: object) -> None:
        for helper in filter(None, self._helpers):
            helper.stop()

    def run(
        self,
        jobs: Sequence[Job[Result]],
        progress: Progress,
        costs: Sequence[float] | None = None,
        finished: Callable[[int, Result], None] | None = None,
    ) -> list[Result]:
        """Start the jobs in order. `finished` hears of each, in the calling thread, as it ends."""
        costs = costs or [1.0] * len(jobs)
        total, done, overall, stopped = sum(costs), [0.0] * len(jobs), 0.0, Event()

        def report(index: int, share: float) -> None:
            nonlocal overall
            if stopped.is_set():
                raise Cancelled
            overall += (share - done[index]) * costs[index]
            done[index] = share
            progress(overall / total)

        def attempt(index: int, helper: HelperProcess | None) -> tuple[int, Result]:
            report(index, 0.0)
            result = (helper.run if helper else _here)(jobs[index], partial(report, index))
            report(index, 1.0)
            return index, result

        results: dict[int, Result] = {}
        with closing(self._outcomes(len(jobs), attempt, stopped)) as outcomes:
            for index, results[index] in outcomes:
                if finished:
                    finished(index, results[index])
        return [results[index] for index in range(len(jobs))]

    def _outcomes(self, count: int, attempt: Callable[[int, HelperProcess | None], Any], stopped: Event) -> Any:
        if len(self._helpers) == 1 or count == 1:
            yield from (attempt(index, None) for index in range(count))
            return
        waiting, ended = deque(range(count)), SimpleQueue[Any]()

        def work(helper: HelperProcess | None) -> None:
            try:
                if helper is None or helper.ready(while_=lambda: bool(waiting)):
                    for index in _drained(waiting):
                        ended.put(attempt(index, helper))
            except BaseException as error:
                ended.put(error)

        threads = [Thread(target=work, args=(helper,), name="wqdesk-worker") for helper in self._helpers]
        for thread in threads:
            thread.start()
        try:
            for _ in range(count):
                if isinstance(outcome := ended.get(), BaseException):
                    raise outcome
                yield outcome
        finally:
            stopped.set()
            waiting.clear()
            for thread in threads:
                thread.join()


def _here(job: Job[Result], progress: Progress) -> Result:
    return job(progress)


def _drained(waiting: deque[int]) -> Iterator[int]:
    try:
        while True:
            yield waiting.popleft()
    except IndexError:
        return


def run_all(jobs: Sequence[Job[Result]], progress: Progress, costs: Sequence[float] | None = None) -> list[Result]:
    with WorkerPool() as pool:
        return pool.run(jobs, progress, costs)
