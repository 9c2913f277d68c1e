"""How work stops early, and how it reports progress."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the share of the work that is done. It raises Cancelled to stop the work."""


class InputError(Exception):
    """Input that cannot be used. The message is for the analyst: the place, the cause and the remedy."""


class Cancelled(Exception):
    """The analyst stopped the work."""


def unwatched(done: float) -> None:
    """The progress callback of work that nobody watches."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The callback for one of `count` equal steps."""
    return lambda done: progress((index + done) / count)
