"""Rows of cells as small integers into a list of the distinct ones.

The process that reads a workbook does this. It imports no numpy, which would take longer than most workbooks do.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from itertools import count, islice
from typing import Any, NamedTuple

Cell = str | float | date | time | timedelta
Span = tuple[tuple[int, int], tuple[int, int]]

EMPTY = 0
MAX_CELLS = 100_000_000
_ROWS_AT_ONCE = 100
_PLAIN = {str, float, int, date, datetime, time, timedelta}


class HugeRange(Exception):
    """A table spans too many cells, filled or not."""


class CodedRows(NamedTuple):
    codes: array
    """One row after another, each an index into `cells`."""
    widths: array
    cells: list[Cell]


def encode(rows: Iterable[list[Any]], typed: bool) -> CodedRows:
    """`typed` rows may hold more than text."""
    index: defaultdict[Any, int] = defaultdict(count(EMPTY + 1).__next__, {"": EMPTY})
    rows = iter(rows)
    codes, widths, widest = array("I"), array("I"), 0
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        widths.extend(map(len, batch))
        widest = max(widest, *widths[-len(batch) :])
        if len(widths) * widest > MAX_CELLS:
            raise HugeRange
        cells = []
        for row in batch:
            cells += row
        if typed and not _PLAIN.issuperset(map(type, cells)):
            cells = [cell if type(cell) in _PLAIN else _as_plain(cell) for cell in cells]
        codes.fromlist(list(map(index.__getitem__, cells)))
    return CodedRows(codes, widths, list(index))


def _as_plain(cell: Any) -> str:
    # TRUE would share the code of the number 1; an error cell keeps its text, such as #DIV/0!.
    return str(cell).upper() if isinstance(cell, bool) else cell.value
