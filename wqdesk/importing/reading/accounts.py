"""The receipt's entries for whole columns and rows."""

import numpy as np
import pandas as pd

from wqdesk.data.receipt import WHOLE, Outcome, entries
from wqdesk.importing import reasons
from wqdesk.importing.cells.parsed import each_text
from wqdesk.importing.files.coded_rows import EMPTY
from wqdesk.importing.files.grid import Grid
from wqdesk.importing.layout.model import RESULT_ROLES, UNUSED_ROLES
from wqdesk.importing.reading.cells import ResultCells
from wqdesk.language import Reason


def account_for_columns(cells: ResultCells) -> list[pd.DataFrame]:
    """Every column that gives no results and says nothing about them."""
    columns, filled = cells.layout.columns, cells.rows.codes.max(axis=0, initial=EMPTY) != EMPTY
    by_reason: dict[Reason, list[int]] = {}
    for index in cells.layout.all_with(*UNUSED_ROLES, *RESULT_ROLES):
        column = columns[index]
        if not filled[index]:
            why = reasons.EMPTY_COLUMN if column.header else None
        else:
            why = column.why if column.role in UNUSED_ROLES else None
        if why and index < cells.layout.own_width:
            by_reason.setdefault(why, []).append(index)
    found = [_columns(cells, indexes, Outcome.NOT_DATA, why) for why, indexes in by_reason.items()]
    hidden = [index for index in cells.grid.hidden_columns if filled[index] and columns[index].role not in UNUSED_ROLES]
    return [*found, _columns(cells, hidden, Outcome.FLAGGED, reasons.HIDDEN_CELLS)]


def _columns(cells: ResultCells, indexes: list[int], outcome: Outcome, reason: Reason) -> pd.DataFrame:
    headers = [cells.layout.columns[index].header for index in indexes]
    return entries(0, np.full(len(indexes), WHOLE), indexes, headers, outcome, reason)


def account_for_rows(cells: ResultCells) -> list[pd.DataFrame]:
    """The title, rows that have something in them but no result, and hidden rows that were read."""
    grid, numbers = cells.grid, cells.rows.numbers
    bare = np.ones(len(numbers), bool)
    bare[cells.row] = False
    titles = np.flatnonzero(grid.codes[: cells.layout.header[0]].any(axis=1))
    hidden = np.intersect1d(grid.hidden_rows, numbers[cells.row[cells.kept]]) if grid.hidden_rows else numbers[:0]
    return [
        _rows(grid, titles, Outcome.NOT_DATA, reasons.ABOVE_HEADER),
        _rows(grid, numbers[bare], Outcome.NOT_DATA, reasons.NO_RESULTS),
        _rows(grid, hidden, Outcome.FLAGGED, reasons.HIDDEN_CELLS),
    ]


def _rows(grid: Grid, numbers: np.ndarray, outcome: Outcome, reason: Reason) -> pd.DataFrame:
    """Each row is shown by its first filled cell."""
    codes = grid.codes[numbers]
    texts = each_text(grid, codes[np.arange(len(codes)), (codes != EMPTY).argmax(axis=1)], str)
    return entries(0, numbers, WHOLE, texts, outcome, reason)
