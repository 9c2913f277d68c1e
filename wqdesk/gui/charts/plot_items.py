"""Drawing one trace of a chart with pyqtgraph."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QRegion

from wqdesk.presentation.charts import Trace

MOST_POINTS = 2400
_MOST_LABELS = 300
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
    if span is not None:
        rows = np.flatnonzero(~((x < span[0]) | (x > span[1])))
        return rows[visible_extremes(x, y[rows], None)]
    if len(y) <= MOST_POINTS:
        return np.arange(len(y))
    size = -(-2 * len(y) // MOST_POINTS)
    whole = len(y) // size * size
    runs = y[:whole].reshape(-1, size)
    ends = [(runs == bound.reduce(runs, axis=1, keepdims=True)).argmax(axis=1) for bound in (np.fmin, np.fmax)]
    return np.union1d(np.add(ends, np.arange(0, whole, size)), np.arange(whole, len(y)))


class Drawn:
    """A trace on a plot."""

    def __init__(self, plot: Any, trace: Trace, x: np.ndarray, y: np.ndarray, upper: np.ndarray, ink: QColor) -> None:
        self.trace, self.x, self.y, self.upper = trace, x, y, upper
        self.rows, self._ends = np.arange(0), (np.fmin.reduce(x, initial=np.inf), np.fmax.reduce(x, initial=-np.inf))
        self._span: object = ()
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
        if span and (unmarked or len(self.x) <= MOST_POINTS or (span[0] <= self._ends[0] and span[1] >= self._ends[1])):
            span = None
        if self.trace.style == "bars" or span == self._span:
            return
        self._span = span and tuple(span)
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


class Labels(pg.GraphicsObject):
    """Each label takes the first free side of its point, or hides until the analyst zooms in."""

    def __init__(self, view_box: Any, paper: QColor) -> None:
        super().__init__(view_box)
        self.view_box, self.backing = view_box, QColor(paper.red(), paper.green(), paper.blue(), 200)
        self.labels: list[tuple[QPointF, str, QColor]] = []
        self.setZValue(10)
        view_box.sigResized.connect(lambda: self.prepareGeometryChange())

    def add(self, drawn: Drawn, texts: Any, colour: QColor) -> None:
        """Those added later are placed first."""
        points = zip(drawn.x, drawn.y, texts, strict=True)
        self.labels[:0] = [(QPointF(x, y), text[:40], colour) for x, y, text in points if np.isfinite(x + y)]

    def boundingRect(self) -> QRectF:
        return self.view_box.rect()

    def paint(self, painter: QPainter, *_: object) -> None:
        to_box, metrics, room = self.view_box.childTransform(), painter.fontMetrics(), self.boundingRect()
        shown = [(at, text, colour) for point, text, colour in self.labels if room.contains(at := to_box.map(point))]
        taken = QRegion()
        for at, _text, _colour in shown[:_MOST_LABELS]:
            taken += QRect(round(at.x()) - 3, round(at.y()) - 3, 6, 6)
        for at, text, colour in shown[:_MOST_LABELS]:
            width, height = metrics.horizontalAdvance(text) + 2, metrics.height()
            sides = (-width // 2, -height - 5), (-width // 2, 5), (7, -height // 2), (-width - 7, -height // 2)
            areas = (QRect(round(at.x()) + x, round(at.y()) + y, width, height) for x, y in sides)
            if area := next((area for area in areas if not taken.intersects(area)), None):
                taken += area
                painter.fillRect(area, self.backing)
                painter.setPen(colour)
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, text)
