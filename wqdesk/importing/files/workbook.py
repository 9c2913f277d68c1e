"""Reading a workbook in a child process, which can be stopped and held to a memory cap. A thread can be neither."""

import zipfile
from functools import partial
from pathlib import Path

from wqdesk.errors import InputError
from wqdesk.importing.files import sheets
from wqdesk.importing.files.grid import DAMAGED, MAX_UNPACKED_BYTES, Grid
from wqdesk.importing.files.sheet_grids import grid_of
from wqdesk.importing.files.sheets import BookSheet, Failure
from wqdesk.language import tr, tr_noop
from wqdesk.runtime.helper_process import HelperDied, HelperProcess
from wqdesk.runtime.progress import Progress

_BASE_MEMORY = 300 * 2**20
_MEMORY_PER_BYTE = 12
_MESSAGES = {
    Failure.DAMAGED: DAMAGED,
    Failure.LOCKED: tr_noop(
        "{file} is protected by a password. Open it in Excel, remove the password and save it again."
    ),
    Failure.TOO_LARGE: tr_noop(
        "{file} needs far more memory than a workbook of its size should: it declares a huge range of cells. "
        "Delete stray cells far from the table, or save the table as CSV."
    ),
}


def read_workbook(path: Path, progress: Progress) -> list[Grid]:
    cap = _BASE_MEMORY + _MEMORY_PER_BYTE * _unpacked_size(path)
    found = _read_in_child(sheets.read_sheets, path, cap, progress)
    if found == Failure.TOO_LARGE:
        sparse = _read_in_child(sheets.read_sparse_sheets, path, cap, progress)
        found = found if isinstance(sparse, Failure) else sparse
    if isinstance(found, Failure):
        raise InputError(tr(_MESSAGES[found], file=path.name))
    return [grid_of(sheet) for sheet in found]


def _read_in_child(read: sheets.Reader, path: Path, cap: int, progress: Progress) -> list[BookSheet] | Failure:
    found: list[BookSheet] = []
    try:
        with HelperProcess(sheets.silence_panics, most_bytes=cap) as helper:
            for piece in helper.stream(partial(sheets.pieces, read, path), progress):
                if isinstance(piece, Failure):
                    return piece
                if isinstance(piece, BookSheet):
                    found.append(piece)
                else:
                    found[-1].rows.cells.extend(piece)
    except HelperDied:  # the reader aborts when it cannot allocate a range
        return Failure.TOO_LARGE
    return found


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
