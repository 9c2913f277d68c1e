"""What a column's cells look like."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from wqdesk.importing.cells.dates import NO_YEAR, parse_date
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.files.grid import EMPTY, Cell, Grid


class Content:
    """A spread sample of a column's filled cells."""

    def __init__(self, grid: Grid, codes: np.ndarray) -> None:
        self.grid, self.codes, self.filled = grid, codes, codes[codes != EMPTY]
        counts = Counter(self.filled[:: len(self.filled) // 150 + 1].tolist())
        self.cells = [(grid.cells[code], count) for code, count in counts.items()]
        self.telling = [(cell, count) for cell, count in self.cells if parse_value(cell).form != Form.MISSING]

    def share(self, test: Callable[[Cell], object]) -> float:
        total = sum(count for _, count in self.telling)
        return sum(count for cell, count in self.telling if test(cell)) / total if total else 0.0

    def distinct(self) -> int:
        return len(np.unique(self.filled))

    @property
    def numeric(self) -> bool:
        return self.share(lambda cell: parse_value(cell).form == Form.NUMBER) >= 0.5

    @property
    def dated(self) -> bool:
        return self.share(lambda cell: parse_value(cell).form != Form.NUMBER and _is_full_date(cell)) >= 0.7


def _is_full_date(cell: Cell) -> bool:
    return any(day.year != NO_YEAR or day.seconds >= 0 for day in parse_date(cell).values())
