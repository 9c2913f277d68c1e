"""How long work reports its progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share of the work that is done. It raises Cancelled to stop the work."""


def no_progress(done: float) -> None:
    """The progress callback of work that nobody watches."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The callback for one of `count` equal steps."""
    return lambda done: progress((index + done) / count)
