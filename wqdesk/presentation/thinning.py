"""Choosing few enough of a trace's rows to draw."""

import numpy as np

from wqdesk.presentation.charts import Style

MOST_POINTS = 2400
_GRID = (180, 60)
_ROWS_AT_ONCE = 16_000
"""Arrays this small stay in the cache, which is several times quicker on a million rows."""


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
    shown = (x >= span[0]) & (x <= span[1]) & np.isfinite(y)
    if shown.sum() <= MOST_POINTS:
        return np.flatnonzero(shown)
    low, high = np.min(y, where=shown, initial=np.inf), np.max(y, where=shown, initial=-np.inf)
    chosen = np.full(_GRID, -1)
    for start in range(0, len(y), _ROWS_AT_ONCE):
        rows = start + np.flatnonzero(shown[start : start + _ROWS_AT_ONCE])
        across = ((x[rows] - span[0]) / (span[1] - span[0]) * (_GRID[0] - 1)).astype(int)
        up = ((y[rows] - low) / (high - low or 1) * (_GRID[1] - 1)).astype(int)
        chosen[across, up] = rows
    return np.union1d(chosen[chosen >= 0], [np.argmax(shown & (y == end)) for end in (low, high)])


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
