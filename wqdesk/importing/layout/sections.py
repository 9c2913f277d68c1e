"""Reports that name each station in a row of its own, above its results."""

from itertools import pairwise

import numpy as np

from wqdesk.importing.cells.dates import parse_date
from wqdesk.importing.cells.parsed import dates_in
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.files.grid import as_text
from wqdesk.importing.layout.model import Layout, Role
from wqdesk.importing.layout.table import Table


def station_sections(table: Table, layout: Layout) -> dict[int, str]:
    """The name in each such row, by the row's number. Sections of different months are seasons or years instead."""
    date, body = layout.first_with(Role.DATE), table.body
    filled = np.count_nonzero(body, axis=1)
    if date is None or filled[np.argmax(filled > 0)] != 1:
        return {}
    alone = {row: table.grid.cells[body[row].max()] for row in np.flatnonzero(filled == 1).tolist()}
    names = {
        row: cell for row, cell in alone.items() if parse_value(cell).form == Form.UNREADABLE and not parse_date(cell)
    }
    months = []
    for start, end in pairwise([*names, len(body)]):
        found = dates_in(table.grid, body[start:end, date]).values()
        months.append({day[:2] for readings in found for day in readings.values()})
    months = [some for some in months if some]
    if len(months) < 2 or any(
        len(first & second) < min(len(first), len(second)) / 2 for first, second in pairwise(months)
    ):
        return {}
    return {table.header_rows[1] + 1 + row: as_text(cell) for row, cell in names.items()}
