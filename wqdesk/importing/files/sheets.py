"""Reading a workbook's sheets. All of this runs in a helper process, and imports as little as it can."""

import os
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import Any, NamedTuple

import python_calamine as calamine

from wqdesk.importing.files.coded_rows import MAX_CELLS, Cell, CodedRows, HugeRange, encode
from wqdesk.importing.files.formats import SheetFormats, read_formats
from wqdesk.runtime.progress import Progress

_MOST_SPARSE_CELLS = 5_000_000
_CELLS_AT_ONCE = 20_000


class BookSheet(NamedTuple):
    name: str
    rows: CodedRows
    """From cell A1."""
    hidden: bool
    formats: SheetFormats
    days_from_1904: bool


class Failure(Enum):
    DAMAGED = auto()
    LOCKED = auto()
    TOO_LARGE = auto()


Reader = Callable[[Path], Iterator[BookSheet]]


def silence_panics() -> None:
    """Keeps the reader's panics off the analyst's terminal."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def pieces(read: Reader, path: Path, progress: Progress) -> Iterator[BookSheet | list[Cell] | Failure]:
    """Each sheet comes without its distinct cells, which follow it."""
    try:
        for sheet in read(path):
            yield sheet._replace(rows=sheet.rows._replace(cells=[]))
            # In pieces, so that the window's thread gets its turns.
            for start in range(0, len(sheet.rows.cells), _CELLS_AT_ONCE):
                yield sheet.rows.cells[start : start + _CELLS_AT_ONCE]
    except (HugeRange, MemoryError):
        yield Failure.TOO_LARGE
    except BaseException as error:  # a panic in the reader is not an Exception
        if isinstance(error, calamine.PasswordError) or _is_encrypted(path):
            yield Failure.LOCKED
        else:
            yield Failure.TOO_LARGE if "limit exceeded" in str(error) else Failure.DAMAGED


def read_sheets(path: Path) -> Iterator[BookSheet]:
    # From a stream, the format is taken from the bytes: many an .xls is really an .xlsx.
    with path.open("rb") as stream:
        book = calamine.CalamineWorkbook.from_filelike(stream)
    book_formats = read_formats(path)
    for index, about in enumerate(book.sheets_metadata):
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        formats = book_formats.sheets.get(about.name, SheetFormats())
        load_merged = formats.may_have_merged and not book_formats.is_open_document
        sheet = book.get_sheet_by_index(index, load_merged_cells=load_merged)
        if sheet.start is None or sheet.end is None:
            continue
        if (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
            raise HugeRange
        if load_merged:
            formats.merged = sheet.merged_cell_ranges
        rows: Any = sheet.iter_rows(preserve_errors=True)
        # The reader drops leading empty columns; addresses in the receipt need them back.
        if margin := [""] * sheet.start[1]:
            rows = map(margin.__add__, rows)
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        yield BookSheet(about.name, encode(rows, typed=True), hidden, formats, book_formats.days_from_1904)


def read_sparse_sheets(path: Path) -> Iterator[BookSheet]:
    """Slower, but a stray space a million rows down costs no memory: calamine would hold every cell up to it."""
    from openpyxl import load_workbook

    book_formats = read_formats(path)
    with path.open("rb") as stream:
        for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = encode(_without_blank_edges(sheet.iter_rows(values_only=True)), typed=True)
            formats = book_formats.sheets.get(sheet.title, SheetFormats())
            yield BookSheet(sheet.title, rows, sheet.sheet_state != "visible", formats, book_formats.days_from_1904)


def _without_blank_edges(rows: Iterable[tuple[Any, ...]]) -> Iterator[list[Any]]:
    given = width = 0
    for number, row in enumerate(rows):
        cells = ["" if cell is None else cell for cell in row]
        while cells and not str(cells[-1]).strip():
            cells.pop()
        if not cells:
            continue
        width = max(width, len(cells))
        if (number + 1) * width > _MOST_SPARSE_CELLS:
            raise HugeRange
        yield from ([] for _ in range(number - given))
        yield cells
        given = number + 1


def _is_encrypted(path: Path) -> bool:
    """Excel wraps a protected workbook in a stream of this name."""
    return "EncryptedPackage".encode("utf-16-le") in path.read_bytes()
