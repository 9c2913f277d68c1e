"""From a workbook's sheets to grids."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import python_calamine as calamine

from wqdesk.importing.files.formats import BookFormats, SheetFormats, read_formats
from wqdesk.importing.files.grid import MAX_CELLS, Grid, encode, sheet_place

_MOST_SPARSE_CELLS = 5_000_000


class HugeRange(Exception):
    """A sheet spans far more cells than it fills."""


def read_sheets(path: Path) -> Iterator[Grid]:
    # From a stream, the format is taken from the bytes: many an .xls is really an .xlsx.
    with path.open("rb") as stream:
        book = calamine.CalamineWorkbook.from_filelike(stream)
    formats = read_formats(path)
    for index, about in enumerate(book.sheets_metadata):
        if about.typ != calamine.SheetTypeEnum.WorkSheet:
            continue
        load_merged = formats.sheets.get(about.name, SheetFormats()).may_have_merged and not formats.is_open_document
        sheet = book.get_sheet_by_index(index, load_merged_cells=load_merged)
        if sheet.start is None or sheet.end is None:
            continue
        height, width = sheet.end[0] + 1, sheet.end[1] + 1
        if height * width > MAX_CELLS:
            raise HugeRange
        rows: Any = sheet.iter_rows(preserve_errors=True)
        codes, cells, _ = encode(rows, sheet_place(path.name, about.name), typed=True)
        # The reader drops leading empty columns; addresses in the receipt need them back.
        codes = np.pad(codes, ((height - len(codes), 0), (width - codes.shape[1], 0)))
        hidden = about.visible != calamine.SheetVisibleEnum.Visible
        merged = sheet.merged_cell_ranges if load_merged else []
        yield _formatted(Grid(about.name, codes, cells, hidden, merged), formats)


def read_sparse_sheets(path: Path) -> Iterator[Grid]:
    """Slower, but a stray space a million rows down costs no memory: calamine would hold every cell up to it."""
    from openpyxl import load_workbook

    formats = read_formats(path)
    with path.open("rb") as stream:
        for sheet in load_workbook(stream, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = _without_blank_edges(sheet.iter_rows(values_only=True))
            codes, cells, _ = encode(rows, sheet_place(path.name, sheet.title), typed=True)
            yield _formatted(Grid(sheet.title, codes, cells, sheet.sheet_state != "visible"), formats)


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


def _formatted(grid: Grid, book: BookFormats) -> Grid:
    formats = book.sheets.get(grid.name, SheetFormats())
    height, width = grid.codes.shape
    _show_percentages(grid, [(row, column) for row, column in formats.percentages if row < height and column < width])
    return replace(
        grid,
        merged=[*grid.merged, *formats.merged],
        hidden_rows=[row for rows in formats.hidden_rows for row in range(rows.start, min(rows.stop, height))],
        hidden_columns=[at for some in formats.hidden_columns for at in range(some.start, min(some.stop, width))],
        days_from_1904=book.days_from_1904,
    )


def _show_percentages(grid: Grid, places: list[tuple[int, int]]) -> None:
    """Replace each stored 0.95 by the “95%” that the analyst sees."""
    shown: dict[int, int] = {}
    for place in places:
        code = int(grid.codes[place])
        cell = grid.cells[code]
        if not isinstance(cell, float | int):
            continue
        if code not in shown:
            shown[code] = len(grid.cells)
            grid.cells.append(_as_percentage(cell))
        grid.codes[place] = shown[code]


def _as_percentage(share: float) -> str:
    whole, _, decimals = f"{share * 100:.10f}".rstrip("0").partition(".")
    if len(decimals) == 3:  # or they could be taken for thousands
        decimals += "0"
    return f"{whole}.{decimals}%" if decimals else f"{whole}%"
