"""Drawing one trace of a chart with pyqtgraph."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from wqdesk.views.table import Trace

MOST_POINTS = 2400
_MOST_LABELS = 100
# Each calendar unit's steps, and the room that one of its labels needs.
_DATE_STEPS = (("h", (1, 3, 6, 12), 135), ("D", (1, 2, 7, 14), 95), ("M", (1, 3, 6), 75), ("Y", (1, 2, 5, 10, 50), 50))


class DateAxis(pg.AxisItem):
    """Seconds from a nearby origin: counted from 1970, they are too large for an SVG's precision."""

    def __init__(self, origin: int) -> None:
        super().__init__("bottom")
        self.origin, self.unit = origin, "Y"

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        """The finest calendar step whose labels fit."""
        ends = np.clip([minVal + self.origin, maxVal + self.origin], -1e10, 1e10).astype(np.int64).astype("M8[s]")
        for unit, steps, pixels in _DATE_STEPS:
            first, last = ends.astype(f"M8[{unit}]").astype(np.int64).tolist()
            for step in steps:
                if (last - first + 1) / step * pixels <= max(size, 2 * pixels):
                    ticks = np.arange(-(-first // step) * step, last + 1, step).astype(f"M8[{unit}]")
                    self.unit = "m" if unit == "h" else unit
                    seconds: list[float] = (ticks.astype("M8[s]").astype(float) - self.origin).tolist()
                    return [(1.0, seconds)]
        return []

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        moments = (np.array(values) + self.origin).astype(np.int64).astype("M8[s]")
        return [str(moment).replace("T", " ") for moment in moments.astype(f"M8[{self.unit}]")]


def visible_extremes(x: np.ndarray, y: np.ndarray, span: tuple[float, float] | None) -> np.ndarray:
    """Few enough points to draw at once, without losing a spike: the lowest and highest of each run."""
    rows = np.arange(len(x)) if span is None else np.flatnonzero(~((x < span[0]) | (x > span[1])))
    if len(rows) <= MOST_POINTS:
        return rows
    size = -(-2 * len(rows) // MOST_POINTS)
    runs = np.append(rows, np.full(-len(rows) % size, rows[-1])).reshape(-1, size)
    values = y[runs]
    gaps = np.isnan(values)
    ends = [np.where(gaps, np.inf, values).argmin(axis=1), np.where(gaps, -np.inf, values).argmax(axis=1)]
    return np.unique(np.take_along_axis(runs, np.column_stack(ends), axis=1))


class Drawn:
    """A trace on a plot."""

    def __init__(self, plot: Any, trace: Trace, x: np.ndarray, y: np.ndarray, upper: np.ndarray, ink: QColor) -> None:
        self.trace, self.x, self.y, self.upper = trace, x, y, upper
        self.rows = np.arange(0)
        colour = QColor(trace.colour) if trace.colour else ink
        if trace.colour and trace.style != "band" and ink.lightness() > 128:  # on dark paper
            colour = colour.lighter(135)
        # A pen's width is in the screen's own pixels, and one wider than a pixel draws a long line slowly.
        line = pg.mkPen(colour, width=1.5 * plot.getViewWidget().devicePixelRatioF() if len(x) < 1000 else 1)
        if trace.style == "bars":
            self.item = pg.BarGraphItem(x0=0, width=x, y=y, height=0.7, brush=colour, pen=None)
        elif trace.style == "band":
            colour.setAlpha(55 if ink.lightness() < 128 else 105)
            self.item = pg.PlotCurveItem(pen=None, brush=colour, fillLevel="enclosed")
        else:
            line.setStyle(Qt.PenStyle.DashLine if trace.style == "dashed" else Qt.PenStyle.SolidLine)
            marks: dict[str, dict[str, Any]] = {
                "points": {
                    "symbol": "o",
                    "symbolSize": 9 if trace.labels else 5,
                    "symbolPen": None,
                    "symbolBrush": colour,
                },
                "hollow": {
                    "symbol": "d",
                    "symbolSize": 0 if trace.labels else 8,
                    "symbolPen": colour,
                    "symbolBrush": None,
                },
                "crosses": {"symbol": "x", "symbolSize": 9, "symbolPen": None, "symbolBrush": colour},
                "estimate": {"symbol": "d", "symbolSize": 5, "symbolPen": None, "symbolBrush": colour},
            }
            joined = trace.style in {"line", "dashed", "estimate"}
            self.item = pg.PlotDataItem(
                pen=line if joined else None, connect="finite", antialias=len(x) < 1000, **marks.get(trace.style, {})
            )
        plot.addItem(self.item)
        self.show(None)

    def show(self, span: tuple[float, float] | None) -> None:
        unmarked = self.trace.style in {"line", "dashed"}
        if self.trace.style == "bars" or (span and (unmarked or len(self.x) <= MOST_POINTS)):
            return
        self.rows = np.arange(len(self.x)) if unmarked else visible_extremes(self.x, self.y, span)
        x, y = self.x[self.rows], self.y[self.rows]
        if self.trace.style != "band":
            self.item.setData(x, y) if np.isfinite(x + y).any() else self.item.clear()
            return
        # One outline, along the top and back along the bottom, pinched shut across each gap.
        known, top = np.isfinite(y), self.upper[self.rows]
        x, low, high = (np.repeat(values[known], 3) for values in (x, y, top))
        opens, closes = ~np.append(False, known[:-1])[known], ~np.append(known[1:], False)[known]
        high[0::3][opens], high[2::3][closes] = low[0::3][opens], low[2::3][closes]
        self.item.setData(np.concatenate([x, x[::-1]]), np.concatenate([high, low[::-1]]))

    def labels(self, texts: Any, ink: QColor, paper: QColor) -> list[Any]:
        """Names in ink; the lengths of links in their trace's quieter colour."""
        colour, made = ink if self.trace.style == "points" else QColor(self.trace.colour), []
        backing = QColor(paper.red(), paper.green(), paper.blue(), 200)
        for x, y, text in zip(self.x[:_MOST_LABELS], self.y, texts, strict=False):
            if np.isfinite(x + y):
                made.append(pg.TextItem(text[:40], colour, fill=backing))
                made[-1].textItem.document().setDocumentMargin(0)
                made[-1].setPos(x, y)
        return made


def place_labels(labels: list[Any], view_box: Any) -> None:
    """Each label takes the first free side of its point, or hides until the analyst zooms in."""
    points = [view_box.mapViewToScene(item.pos()) for item in labels]
    taken = [QRectF(at.x() - 3, at.y() - 3, 6, 6) for at in points]
    for item, at in zip(labels, points, strict=True):
        size = item.textItem.boundingRect().size()
        item.hide()
        gap = 7 / max(size.width(), 1)
        for x, y in ((0.5, 1.4), (0.5, -0.4), (-gap, 0.5), (1 + gap, 0.5)):
            area = QRectF(at - QPointF(x * size.width(), y * size.height()), size)
            if not any(area.intersects(other) for other in taken):
                taken.append(area)
                item.setAnchor((x, y))
                item.show()
                break
