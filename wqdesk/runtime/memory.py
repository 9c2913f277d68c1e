"""Giving freed memory back to the system. glibc otherwise keeps hundreds of megabytes of it on a sensor record."""

import ctypes
import sys

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def give_back_large_arrays() -> None:
    """From now on, as soon as each is freed. glibc would keep each thread's arrays of up to 32 MB."""
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 4 * 2**20)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 32 * 2**20)


def give_back_the_rest() -> None:
    """The gaps that smaller arrays have left."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
