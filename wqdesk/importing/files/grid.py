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

Cell = str | float | date | time | timedelta
Span = tuple[tuple[int, int], tuple[int, int]]

EMPTY = 0
MAX_FILE_BYTES = 200 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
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

    def text(self, row: int, column: int) -> str:
        return as_text(self.cells[self.codes[row, column]])

    def texts(self, row: int) -> list[str]:
        return [as_text(self.cells[code]) for code in self.codes[row]]


def as_text(cell: Cell) -> str:
    if isinstance(cell, str):
        return " ".join(cell.replace("\ufeff", "").replace("\u200b", "").split())
    if isinstance(cell, float | int):
        return f"{cell:.15g}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def encode(rows: Iterable[list[Any]], where: str, typed: bool) -> tuple[np.ndarray, list[Cell], np.ndarray]:
    """The codes, distinct cells and row widths of a grid. `typed` rows may hold more than text."""
    index: defaultdict[Any, int] = defaultdict(count().__next__)
    assert index[""] == EMPTY
    rows, flats, widths = iter(rows), [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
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
    codes = np.zeros((height, width), np.int32)
    codes[np.arange(width) < lengths[:, None]] = np.concatenate(flats)
    distinct = list(index)
    blank = np.fromiter((isinstance(cell, str) and not cell.strip(_SPACES) for cell in distinct), bool, len(distinct))
    if blank[1:].any():
        codes[blank[codes]] = EMPTY
    return codes, distinct, lengths


def check_size(height: int, width: int, where: str) -> None:
    if height * width > MAX_CELLS:
        raise InputError(
            f"{where} spans more than {MAX_CELLS:,} cells, which is past the limit. "
            "Delete stray cells far from the table, or split the file."
        )


_SPACES = " \t\r\n\xa0\u3000\u200b\ufeff"
_PLAIN = {str, float, int, date, datetime, time, timedelta}


def _as_plain(cell: Any) -> str:
    # TRUE would share the code of the number 1; an error cell keeps its text, such as #DIV/0!.
    return str(cell).upper() if isinstance(cell, bool) else cell.value
