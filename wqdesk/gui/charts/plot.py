"""A chart in the window: it zooms, reads out under the pointer, copies and saves."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QAction, QColor, QImage, QKeySequence, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QMenu, QToolButton, QWidget

from wqdesk.errors import InputError
from wqdesk.gui.charts.plot_items import DateAxis, Drawn, Labels
from wqdesk.gui.charts.svg import with_plain_strokes
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import across, described, down, escaped, label
from wqdesk.presentation.charts import Chart
from wqdesk.presentation.views import View
from wqdesk.runtime.files import replacing

_REACH_PIXELS = 14
_HINT = "Scroll to zoom"


class Plot(QWidget):
    def __init__(self, chart: Chart, view: View) -> None:
        super().__init__()
        self.chart, self.view, self.drawn = chart, view, list[Drawn]()
        self.canvas = described(pg.GraphicsLayoutWidget(), f"Chart: {chart.title}")
        self.canvas.setMinimumSize(200, 150)
        self.canvas.ci.setContentsMargins(4, 2, 14, 0)
        self.canvas.ci.setSpacing(0)
        self.readout = label(_HINT, muted=True)
        self.readout.setWordWrap(False)
        menu = QMenu(self)
        for text, act, keys in (
            ("Reset zoom", self.reset, "Home"),
            ("Zoom in", lambda: self.plot.vb.scaleBy((0.7, 0.7)), "+"),
            ("Zoom out", lambda: self.plot.vb.scaleBy((1 / 0.7, 1 / 0.7)), "-"),
            ("Copy", lambda: QApplication.clipboard().setImage(self.picture()), "Ctrl+C"),
            ("Save as PNG…", lambda: self._choose_and_save("png"), ""),
            ("Save as SVG…", lambda: self._choose_and_save("svg"), ""),
        ):
            self._add_action(menu, text, act, keys)
        self.canvas.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        reset, more = described(QToolButton(), "Reset zoom"), described(QToolButton(), "Copy or save the chart")
        reset.setDefaultAction(menu.actions()[0])
        more.setText("Copy or save  ")
        more.setMenu(menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        layout = down(self.canvas, across(self.readout, reset, more, grow=self.readout), grow=self.canvas)
        layout.setSpacing(2)
        self.setLayout(layout)
        self.canvas.scene().sigMouseMoved.connect(self._read_out)
        self._draw()

    def _add_action(self, menu: QMenu, text: str, act: Callable[[], object], keys: str) -> None:
        action = QAction(text, self)
        action.triggered.connect(act)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        menu.addAction(action)
        self.canvas.addAction(action)

    def _draw(self) -> None:
        chart, view, palette = self.chart, self.view, QApplication.palette()
        ink, self._paper = palette.text().color(), palette.base().color()
        self.canvas.clear()
        self.canvas.setBackground(self._paper)
        across_axis = view[chart.traces[0].x] if chart.traces else view.columns[0]
        dated = across_axis.kind == "date"
        self.origin = int(across_axis.values[:1].astype(np.int64).sum()) if dated else 0
        self.plot = self.canvas.addPlot(
            0, 0, axisItems={"bottom": DateAxis(self.origin)} if dated else None, enableMenu=False
        )
        self.plot.hideButtons()
        self.plot.setTitle(escaped(chart.title[:110]), color=ink, size=f"{self.font().pointSize() + 1}pt")
        self.plot.titleLabel.setMinimumWidth(0)
        self._titles: dict[str, str] = {}
        up_axis = view[chart.traces[-1].y] if chart.traces else across_axis
        for side, title, column in (("bottom", chart.x_title, across_axis), ("left", chart.y_title, up_axis)):
            axis, percent = self.plot.getAxis(side), column.kind == "percent"
            axis.enableAutoSIPrefix(False)
            axis.setScale(100 if percent else 1)
            axis.setPen(palette.mid().color())
            axis.setTextPen(ink)
            axis.setStyle(maxTickLevel=1 if side == "left" else 0, maxTextLevel=1)
            axis.label.document().setDocumentMargin(6)  # or the title touches the longest number
            self._titles[side] = title + " (%)" * percent
            axis.setLabel(" ", color=ink.name())
            axis.setVisible(bool(title) or not chart.bare)
        self.plot.showGrid(x=up_axis.kind == "text", y=up_axis.kind != "text" and not chart.bare, alpha=0.35)
        if up_axis.kind == "text":
            names = [up_axis.text(row)[:36] for row in range(len(view))]
            self.plot.getAxis("left").setTicks([list(enumerate(names))])
            self.plot.getAxis("left").setWidth(max(map(self.fontMetrics().horizontalAdvance, names), default=0) + 40)
            self.plot.invertY()
        elif across_axis.kind == "count" and len(view) and np.ptp(across_axis.values) < 16:
            self.plot.getAxis("bottom").setTickSpacing(levels=[(1, 0)])
        if chart.aspect:
            self.plot.setAspectLocked(ratio=chart.aspect)
        self._draw_traces(ink)
        self.plot.sigXRangeChanged.connect(self._show_visible)
        self.plot.vb.sigResized.connect(self._fit_titles)
        self._fit_titles()
        self.reset()

    def _fit_titles(self) -> None:
        """A long title loses its middle, and keeps the unit at its end."""
        area = self.plot.vb.size()
        for side, room in (("bottom", area.width() + 20), ("left", area.height() + 50)):
            axis = self.plot.getAxis(side)
            text = self.fontMetrics().elidedText(self._titles[side], Qt.TextElideMode.ElideMiddle, int(room))
            if self._titles[side] and axis.labelText != escaped(text):
                axis.setLabel(escaped(text), **axis.labelStyle)

    def _draw_traces(self, ink: QColor) -> None:
        chart, self.drawn, self.labels = self.chart, [], Labels(self.plot.vb, self._paper)
        named = [trace for trace in chart.traces if trace.name]
        legend = pg.LegendItem(
            colCount=min(max(len(named) + (chart.shade_from is not None), 1), 4 if len(named) > 6 else 7),
            labelTextColor=ink,
            horSpacing=8,
            frame=False,
        )
        for trace in chart.traces:
            x, y, upper = (self._numbers(name, trace.rows) for name in (trace.x, trace.y, trace.upper or trace.y))
            self.drawn.append(drawn := Drawn(self.plot, trace, x, y, upper, ink))
            if trace.labels:
                # Names in ink; the lengths of links in their trace's quieter colour.
                colour = ink if trace.style == "points" else QColor(trace.colour)
                self.labels.add(drawn, self.view[trace.labels].values[trace.rows], colour)
            if trace.name:
                swatch = _swatch(drawn.item.opts["brush"]) if trace.style == "band" else drawn.item
                legend.addItem(swatch, escaped(trace.name))
        if chart.shade_from is not None:
            start, grey = float(chart.shade_from.astype(np.int64) - self.origin), QColor(128, 128, 128, 30)
            end = max(float(np.fmax.reduce(drawn.x)) for drawn in self.drawn)
            region = pg.LinearRegionItem((start, end), brush=grey, pen=pg.mkPen(None), movable=False)
            region.setZValue(-10)
            self.plot.addItem(region, ignoreBounds=True)
            legend.addItem(_swatch(QColor(128, 128, 128, 60)), "Test period")
        if named:  # below the plot, where it can cover no data
            legend.layout.setContentsMargins(50, 0, 0, 0)
            self.canvas.ci.addItem(legend, 1, 0)
            self.canvas.ci.layout.setRowMaximumHeight(1, 24 * legend.rowCount)
            self.canvas.ci.layout.setAlignment(legend, Qt.AlignmentFlag.AlignHCenter)
            legend.setMaximumWidth(legend.layout.preferredWidth())

    def _numbers(self, name: str, rows: slice) -> np.ndarray:
        column = self.view[name]
        if column.kind == "text":
            return np.arange(len(self.view), dtype=float)[rows]
        return column.values[rows].view(np.int64) - float(self.origin) if column.kind == "date" else column.values[rows]

    def reset(self) -> None:
        for drawn in self.drawn:
            drawn.show(None)
        self.plot.vb.autoRange(padding=0.12 if self.chart.bare or self.chart.aspect else None)
        if self.chart.bare:  # a river of few branches should not be stretched from top to bottom
            low, high = self.plot.vb.viewRange()[1]
            self.plot.setYRange(low - 1.2, high + 1.2)

    def _show_visible(self, _: object, span: tuple[float, float]) -> None:
        for drawn in self.drawn:
            drawn.show(span)

    def _read_out(self, position: QPointF) -> None:
        at, (width, height) = self.plot.vb.mapSceneToView(position), self.plot.vb.viewPixelSize()
        nearest, text = float(_REACH_PIXELS), _HINT
        for drawn in self.drawn:
            away = np.hypot((drawn.x[drawn.rows] - at.x()) / width, (drawn.y[drawn.rows] - at.y()) / height)
            if drawn.trace.style != "band" and (away < nearest).any():
                trace, nearest = drawn.trace, float(np.nanmin(away))
                row = range(len(self.view))[trace.rows][drawn.rows[np.nanargmin(away)]]
                parts = [trace.name, *(self.view[name].text(row) for name in (trace.labels, trace.x, trace.y) if name)]
                text = "   ".join(filter(None, parts))
        self.readout.setText(text)

    def _paint(self, device: Any, scale: float) -> None:
        with QPainter(device) as painter:
            area = QRectF(0, 0, self.canvas.width() * scale, self.canvas.height() * scale)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(area, self._paper)
            exporting = [item for item in self.canvas.scene().items() if hasattr(item, "setExportMode")]
            for item in exporting:  # so that symbols are drawn as shapes, not pasted as small pictures
                item.setExportMode(True, {"antialias": True, "resolutionScale": scale, "painter": painter})
            self.canvas.scene().render(painter, area, self.canvas.sceneRect())
            for item in exporting:
                item.setExportMode(False)

    def picture(self) -> QImage:
        image = QImage(self.canvas.size() * 2, QImage.Format.Format_RGB32)
        self._paint(image, 2)
        return image

    def save(self, path: Path) -> None:
        buffer = QBuffer()
        if path.suffix.lower() == ".svg":
            generator = QSvgGenerator()
            generator.setOutputDevice(buffer)
            generator.setResolution(self.logicalDpiX())
            generator.setSize(self.canvas.size())
            generator.setViewBox(self.canvas.rect())
            self._paint(generator, 1)
            content = with_plain_strokes(bytes(buffer.data().data()))
        else:
            self.picture().save(buffer, "PNG")  # type: ignore[call-overload]
            content = bytes(buffer.data().data())
        with replacing(path) as stream:
            stream.write(content)

    def _choose_and_save(self, kind: str) -> None:
        while path := dialogs.choose_destination(
            self, dialogs.Destination("Save the chart", f"chart.{kind}", f"{kind.upper()} (*.{kind})")
        ):
            try:
                return self.save(path)
            except InputError as error:
                if not dialogs.ask(self, str(error), {"again": "Try again"}):
                    return None
        return None

    def changeEvent(self, event: QEvent) -> None:
        if (
            event.type() == QEvent.Type.PaletteChange
            and self.drawn
            and QApplication.palette().base().color() != self._paper
        ):
            self._draw()
        super().changeEvent(event)


def _swatch(colour: Any) -> Any:
    return pg.ScatterPlotItem(symbol="s", size=14, pen=None, brush=colour)
