"""From a workbook's sheet to its grid, as the analyst sees it."""

from wqdesk.importing.files.grid import Grid, codes_of
from wqdesk.importing.files.sheets import BookSheet


def grid_of(sheet: BookSheet) -> Grid:
    codes, formats = codes_of(sheet.rows), sheet.formats
    height, width = codes.shape
    grid = Grid(
        sheet.name,
        codes,
        sheet.rows.cells,
        sheet.hidden,
        formats.merged,
        hidden_rows=[row for rows in formats.hidden_rows for row in range(rows.start, min(rows.stop, height))],
        hidden_columns=[at for some in formats.hidden_columns for at in range(some.start, min(some.stop, width))],
        days_from_1904=sheet.days_from_1904,
    )
    _show_percentages(grid, [(row, column) for row, column in formats.percentages if row < height and column < width])
    return grid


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
