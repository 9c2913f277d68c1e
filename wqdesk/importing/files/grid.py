"""A sheet's cells, held as small integers into a list of the distinct ones.

Everything downstream parses each distinct cell once, which is what makes large files quick and small.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import chain, count, islice
from typing import Any

import numpy as np

from wqdesk.errors import InputError
from wqdesk.language import tr, tr_noop

Cell = str | float | date | time | timedelta
Span = tuple[tuple[int, int], tuple[int, int]]

EMPTY = 0
MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
DAMAGED = tr_noop("{file} is damaged, or is not a workbook. Open it in Excel and save it again.")
MAX_CELLS = 100_000_000
MAX_RESULTS = 5_000_000
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Grid:
    name: str
    codes: np.ndarray
    """Rows × columns from cell A1, each an index into `cells`."""
    cells: list[Cell]
    hidden: bool = False
    merged: Sequence[Span] = ()
    separator: str = ""
    """Empty for a workbook."""
    widths: np.ndarray | None = None
    """In a text file, how many fields each line has."""
    hidden_rows: Sequence[int] = ()
    hidden_columns: Sequence[int] = ()
    days_from_1904: bool = False
    """Old Mac workbooks count their days from 1904, not from 1900."""

    def text(self, row: int, column: int) -> str:
        return as_text(self.cells[self.codes[row, column]])

    def texts(self, row: int) -> list[str]:
        return [as_text(self.cells[code]) for code in self.codes[row]]


def sheet_place(file: str, sheet: str) -> str:
    """Where a message says that something is."""
    return tr("{file}, sheet “{sheet}”", file=file, sheet=sheet) if sheet else file


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        if cell.startswith('="') and cell.endswith('"'):  # ="0061" keeps Excel from dropping the zeros
            cell = cell[2:-1]
        return " ".join(cell.replace("\ufeff", "").replace("\u200b", "").split())
    if isinstance(cell, float | int):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def encode(rows: Iterable[list[Any]], where: str, typed: bool) -> tuple[np.ndarray, list[Cell], np.ndarray]:
    """The codes, distinct cells and row widths of a grid. `typed` rows may hold more than text."""
    index: defaultdict[Any, int] = defaultdict(count(EMPTY + 1).__next__, {"": EMPTY})
    rows = iter(rows)
    flats, widths = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    height = width = 0
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        widths.append(np.fromiter(map(len, batch), np.int32, len(batch)))
        height, width = height + len(batch), max(width, int(widths[-1].max()))
        check_size(height, width, where)
        cells = list(chain.from_iterable(batch))
        if typed and not _PLAIN.issuperset(map(type, cells)):
            cells = [cell if type(cell) in _PLAIN else _as_plain(cell) for cell in cells]
        flats.append(np.fromiter(map(index.__getitem__, cells), np.int32, len(cells)))
    lengths = np.concatenate(widths)
    if (lengths == width).all():
        codes = np.concatenate(flats).reshape(height, width)
    else:
        codes = np.zeros((height, width), np.int32)
        codes[np.arange(width) < lengths[:, None]] = np.concatenate(flats)
    distinct = list(index)
    blanks = [code for code, cell in enumerate(distinct) if type(cell) is str and not cell.strip(_SPACES)]
    if len(blanks) > 1:
        codes[np.isin(codes, blanks)] = EMPTY
    return codes, distinct, lengths


def check_size(height: int, width: int, where: str) -> None:
    if height * width > MAX_CELLS:
        raise InputError(
            tr(
                "{where} spans more than {most:,} cells, which is past the limit. "
                "Delete stray cells far from the table, or split the file.",
                where=where,
                most=MAX_CELLS,
            )
        )


_SPACES = " \t\r\n\xa0\u3000\u200b\ufeff"
_PLAIN = {str, float, int, date, datetime, time, timedelta}


def _as_plain(cell: Any) -> str:
    # TRUE would share the code of the number 1; an error cell keeps its text, such as #DIV/0!.
    return str(cell).upper() if isinstance(cell, bool) else cell.value
