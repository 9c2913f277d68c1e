"""Choosing few enough of a trace's rows to draw."""

import numpy as np

from wqdesk.presentation.charts import Style

MOST_POINTS = 2400
_GRID = (180, 60)


def thinned(style: Style, x: np.ndarray, y: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    if style in {"points", "hollow", "crosses"}:
        return spread_sample(x, y, span)
    return visible_extremes(x, y, span)


def visible_extremes(x: np.ndarray, y: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    """Few enough rows to draw at once, without losing a spike: the lowest and highest of each run within the span."""
    if len(y) <= MOST_POINTS:
        return np.arange(len(y))
    rows = np.flatnonzero(~((x < span[0]) | (x > span[1])))
    if len(rows) <= MOST_POINTS:
        return rows
    size = -(-2 * len(rows) // MOST_POINTS)
    whole = len(rows) // size * size
    runs = y[rows[:whole]].reshape(-1, size)
    ends = [(runs == bound.reduce(runs, axis=1, keepdims=True)).argmax(axis=1) for bound in (np.fmin, np.fmax)]
    return rows[np.union1d(np.add(ends, np.arange(0, whole, size)), np.arange(whole, len(rows)))]


def spread_sample(x: np.ndarray, y: np.ndarray, span: tuple[float, float]) -> np.ndarray:
    """Few enough points to draw at once, with the cloud's shape: one from each cell of a grid, and the two extremes."""
    if len(y) <= MOST_POINTS:
        return np.arange(len(y))
    rows = np.flatnonzero((x >= span[0]) & (x <= span[1]) & np.isfinite(y))
    if len(rows) <= MOST_POINTS:
        return rows
    x, y = x[rows], y[rows]
    across = ((x - span[0]) / (span[1] - span[0]) * (_GRID[0] - 1)).astype(int)
    up = ((y - y.min()) / (np.ptp(y) or 1) * (_GRID[1] - 1)).astype(int)
    chosen = np.full(_GRID, -1)
    chosen[across, up] = rows
    return np.union1d(chosen[chosen >= 0], rows[[y.argmin(), y.argmax()]])


def simplified_lines(x: np.ndarray, y: np.ndarray, cell: float) -> np.ndarray:
    """The rows of lines, parted by NaN, at which they enter another cell of a grid. The grid grows until few remain."""
    rows = np.arange(len(x))
    while len(rows) > MOST_POINTS:
        cells = np.floor(x[rows] / cell) + 1j * np.floor(y[rows] / cell)
        rows = rows[np.append(True, cells[1:] != cells[:-1])]
        known = np.pad(np.isfinite(x[rows] + y[rows]), 1)
        rows = rows[~known[1:-1] | known[:-2] | known[2:]]  # a line within one cell is lost
        known = np.isfinite(x[rows] + y[rows])
        rows = rows[known | np.append(False, known[:-1])]
        cell *= 1.5
    return rows
