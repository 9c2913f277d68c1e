"""Reading a workbook in a child process, which can be stopped and held to a memory cap. A thread can be neither."""

import os
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import python_calamine as calamine

from wqdesk.errors import InputError
from wqdesk.importing.files.grid import MAX_UNPACKED_BYTES, Grid, check_size, encode
from wqdesk.runtime.helper_process import HelperDied, HelperProcess
from wqdesk.runtime.progress import Progress

_BASE_MEMORY = 300 * 2**20
_MEMORY_PER_BYTE = 12
_CELLS_AT_ONCE = 20_000
_DAMAGED = "{} is damaged, or is not a workbook. Open it in Excel and save it again."
_TOO_LARGE = (
    "{} needs far more memory than a workbook of its size should: it declares a huge range of cells. "
    "Delete stray cells far from the table, or save the table as CSV."
)


def read_workbook(path: Path, progress: Progress) -> list[Grid]:
    cap = _BASE_MEMORY + _MEMORY_PER_BYTE * _unpacked_size(path)
    grids: list[Grid] = []
    try:
        with HelperProcess(_silence_panics, most_bytes=cap) as helper:
            for piece in helper.stream(partial(_pieces, path), progress):
                if isinstance(piece, Grid):
                    grids.append(piece)
                else:
                    grids[-1].cells.extend(piece)
    except HelperDied:  # the reader aborts when it cannot allocate a range
        raise InputError(_TOO_LARGE.format(path.name)) from None
    return grids


def _unpacked_size(path: Path) -> int:
    if not zipfile.is_zipfile(path):
        return path.stat().st_size
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        raise InputError(_DAMAGED.format(path.name)) from None
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path.name} unpacks to {size / 2**30:.1f} GB, which is past the limit of 1 GB. "
            "Split it, or save its tables as CSV."
        )
    return size


def _silence_panics() -> None:
    """Keeps the reader's panics off the analyst's terminal."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _pieces(path: Path, progress: Progress) -> Iterator[Grid | list[Any]]:
    """Runs in the helper process. Each sheet comes without its cells, which follow it."""
    try:
        # From a stream, the format is taken from the bytes: many an .xls is really an .xlsx.
        with path.open("rb") as stream:
            book = calamine.CalamineWorkbook.from_filelike(stream)
        for index, about in enumerate(book.sheets_metadata):
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                yield from _sheet_pieces(book, index, f"{path.name}, sheet “{about.name}”")
    except InputError:
        raise
    except MemoryError:
        raise InputError(_TOO_LARGE.format(path.name)) from None
    except BaseException as error:  # a panic in the reader is not an Exception
        locked = isinstance(error, calamine.PasswordError) or _is_encrypted(path)
        message = "{} is protected by a password. Open it in Excel, remove the password and save it again."
        message = message if locked else _TOO_LARGE if "limit exceeded" in str(error) else _DAMAGED
        raise InputError(message.format(path.name)) from None


def _is_encrypted(path: Path) -> bool:
    """Excel wraps a protected workbook in a stream of this name."""
    return "EncryptedPackage".encode("utf-16-le") in path.read_bytes()


def _sheet_pieces(book: calamine.CalamineWorkbook, index: int, where: str) -> Iterator[Grid | list[Any]]:
    sheet = book.get_sheet_by_index(index, load_merged_cells=True)
    if sheet.start is None or sheet.end is None:
        return
    check_size(sheet.end[0] + 1, sheet.end[1] + 1, where)
    rows: Any = sheet.iter_rows(preserve_errors=True)
    codes, cells, _ = encode(rows, where, typed=True)
    # The reader drops leading empty columns; addresses in the receipt need them back.
    codes = np.pad(codes, ((sheet.end[0] + 1 - len(codes), 0), (sheet.end[1] + 1 - codes.shape[1], 0)))
    try:
        merged = sheet.merged_cell_ranges
    except calamine.MergedCellsNotSupported:
        merged = []
    hidden = book.sheets_metadata[index].visible != calamine.SheetVisibleEnum.Visible
    yield Grid(sheet.name, codes, [], hidden, merged)
    for start in range(0, len(cells), _CELLS_AT_ONCE):  # in pieces, so that the window's thread gets its turns
        yield cells[start : start + _CELLS_AT_ONCE]
