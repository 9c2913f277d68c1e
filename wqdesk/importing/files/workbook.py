"""Reading a workbook in a child process, which can be stopped and held to a memory cap. A thread can be neither."""

import os
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import Enum
from functools import partial
from pathlib import Path

import python_calamine as calamine

from wqdesk.errors import InputError
from wqdesk.importing.files.grid import DAMAGED, MAX_UNPACKED_BYTES, Cell, Grid
from wqdesk.importing.files.sheets import HugeRange, read_sheets, read_sparse_sheets
from wqdesk.language import tr, tr_noop
from wqdesk.runtime.helper_process import HelperDied, HelperProcess
from wqdesk.runtime.progress import Progress

_BASE_MEMORY = 300 * 2**20
_MEMORY_PER_BYTE = 12
_CELLS_AT_ONCE = 20_000

Reader = Callable[[Path], Iterator[Grid]]


class _Failure(Enum):
    DAMAGED = DAMAGED
    LOCKED = tr_noop("{file} is protected by a password. Open it in Excel, remove the password and save it again.")
    TOO_LARGE = tr_noop(
        "{file} needs far more memory than a workbook of its size should: it declares a huge range of cells. "
        "Delete stray cells far from the table, or save the table as CSV."
    )


def read_workbook(path: Path, progress: Progress) -> list[Grid]:
    cap = _BASE_MEMORY + _MEMORY_PER_BYTE * _unpacked_size(path)
    found = _read_in_child(read_sheets, path, cap, progress)
    if found == _Failure.TOO_LARGE:
        sparse = _read_in_child(read_sparse_sheets, path, cap, progress)
        found = found if isinstance(sparse, _Failure) else sparse
    if isinstance(found, _Failure):
        raise InputError(tr(found.value, file=path.name))
    return found


def _read_in_child(read: Reader, path: Path, cap: int, progress: Progress) -> list[Grid] | _Failure:
    grids: list[Grid] = []
    try:
        with HelperProcess(_silence_panics, most_bytes=cap) as helper:
            for piece in helper.stream(partial(_pieces, read, path), progress):
                if isinstance(piece, _Failure):
                    return piece
                if isinstance(piece, Grid):
                    grids.append(piece)
                else:
                    grids[-1].cells.extend(piece)
    except HelperDied:  # the reader aborts when it cannot allocate a range
        return _Failure.TOO_LARGE
    return grids


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise InputError(tr(DAMAGED, file=path.name)) from None
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            tr(
                "{file} unpacks to {size:.1f} GB, which is past the limit of 1 GB. "
                "Split it, or save its tables as CSV.",
                file=path.name,
                size=size / 2**30,
            )
        )
    return size


def _silence_panics() -> None:
    """Keeps the reader's panics off the analyst's terminal."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _pieces(read: Reader, path: Path, progress: Progress) -> Iterator[Grid | list[Cell] | _Failure]:
    """Runs in the helper process. Each sheet comes without its cells, which follow it."""
    try:
        for grid in read(path):
            yield replace(grid, cells=[])
            # In pieces, so that the window's thread gets its turns.
            for start in range(0, len(grid.cells), _CELLS_AT_ONCE):
                yield grid.cells[start : start + _CELLS_AT_ONCE]
    except (HugeRange, MemoryError):
        yield _Failure.TOO_LARGE
    except BaseException as error:  # a panic in the reader is not an Exception
        if isinstance(error, calamine.PasswordError) or _is_encrypted(path):
            yield _Failure.LOCKED
        else:
            yield _Failure.TOO_LARGE if "limit exceeded" in str(error) else _Failure.DAMAGED


def _is_encrypted(path: Path) -> bool:
    """Excel wraps a protected workbook in a stream of this name."""
    return "EncryptedPackage".encode("utf-16-le") in path.read_bytes()
