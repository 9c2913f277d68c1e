"""A chart or a heat map on a card, with its key, Copy and Save."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeySequence, QPainter, QPaintEvent, QPen, QShortcut
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from wqdesk.errors import InputError
from wqdesk.gui import theme
from wqdesk.gui.charts.canvas import Canvas
from wqdesk.gui.charts.document import Document
from wqdesk.gui.charts.heat_map import HeatMapArea
from wqdesk.gui.charts.key import Key, KeyStrip
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import described, down, empty_out, label, link, say_or_hide
from wqdesk.gui.widgets.cards import Card
from wqdesk.gui.widgets.scrolling import Sideways
from wqdesk.language import tr
from wqdesk.presentation.chart_parts import key_of, lies_down, plotted_values
from wqdesk.presentation.charts import Chart, HeatMap
from wqdesk.presentation.views import View
from wqdesk.report.drawing import as_png
from wqdesk.runtime.files import replacing

_WIDE_RANGE = 30
"""A logarithmic axis is offered where the highest value is this many times the lowest."""
_TALL = 420
"""Pixels. A taller picture has its key above it, where that is seen without scrolling."""
_ROOM_FOR_A_STATION, _TALLEST_MAP = 3, 380
"""Pixels of a map's height."""


class ChartCard(Card):
    picked = Signal(int)
    """The view's row whose point, bar or station was clicked."""
    spanned = Signal(object)
    """The view's rows that were double-clicked or dragged across, in a chart of single results."""
    cell_picked = Signal(int, int)
    """The view's row and column whose cell of a heat map was clicked."""

    def __init__(self, shown: Chart | HeatMap, view: View, least_height: int = 0) -> None:
        self.body, self.key, self._least_height = down(), KeyStrip(), least_height
        super().__init__(body=self.body)
        self.note = label(scale=0.94, muted=True)
        self.note.hide()
        self.column.addWidget(self.note)
        self.picture, self._colours = QWidget(), theme.current()
        self.reset_link = link(tr("Reset zoom"), self._reset_zoom, tr("Show the whole chart (Home)."))
        self.log_link = link(tr("Log"), self._toggle_log, tr("Use a logarithmic axis."))
        self.log_link.setCheckable(True)
        self.copy_link = link(tr("Copy"), self.copy, tr("Copy the chart as a picture for a document."))
        self.save_link = link(tr("Save"), self._offer_formats, tr("Save the chart as a PNG or an SVG file."))
        self.save_link.setAccessibleName(tr("Save the chart"))
        for made in (self.reset_link, self.log_link, self.copy_link, self.save_link):
            self.links.addWidget(made)
        self.formats = QMenu(self)
        self.formats.addAction(tr("As PNG…"), lambda: self._choose_and_save("png"))
        self.formats.addAction(tr("As SVG…"), lambda: self._choose_and_save("svg"))
        QShortcut(QKeySequence.StandardKey.Copy, self, self.copy, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.show_chart(shown, view)

    def show_chart(self, shown: Chart | HeatMap, view: View) -> None:
        self.chart, self.view, self._colours = shown, view, theme.current()
        had_focus = self.picture.hasFocus()
        self.set_title(shown.title)
        empty_out(self.body)
        self.reset_link.hide()
        self.picture = self._cells() if isinstance(shown, HeatMap) else self._canvas(shown)
        self.picture.setAccessibleName(tr("Chart: {title}", title=shown.title))
        self.picture.setAccessibleDescription(tr("The arrow keys read out each value, and Enter picks it."))
        self.picture.installEventFilter(self)
        held = self._sideways(self.picture) if isinstance(self.picture, HeatMapArea) else self.picture
        self.body.addWidget(held)
        held.show()  # at once, or the page would shrink for a moment and lose its place
        self.column.removeWidget(self.key)
        is_tall = self.picture.minimumHeight() > _TALL
        self.column.insertWidget(self.column.indexOf(self.body) + (not is_tall), self.key)
        if had_focus:
            self.picture.setFocus()

    def set_note(self, text: str) -> None:
        say_or_hide(self.note, text)

    def document(self) -> Document:
        """The chart as a picture for a document, zoomed in if the analyst has zoomed in."""
        if isinstance(self.picture, Canvas) and not self.reset_link.isHidden():
            return Document(self.chart, self.view, self.picture.box.viewRect())
        return Document(self.chart, self.view)

    def copy(self) -> None:
        QApplication.clipboard().setImage(self.document().image())

    def save(self, path: Path) -> None:
        content = self.document().svg() if path.suffix.lower() == ".svg" else as_png(self.document().image())
        with replacing(path) as stream:
            stream.write(content)

    def _cells(self) -> HeatMapArea:
        area = HeatMapArea(self.view)
        area.picked.connect(self.cell_picked)
        self.key.show_key(Key(self.chart.key, of_cells=True))
        self.log_link.hide()
        return area

    def _sideways(self, area: HeatMapArea) -> Sideways:
        scroll = described(Sideways(area), self.chart.title)
        if area.cells.periods:  # the latest are in sight first
            bar = scroll.horizontalScrollBar()
            bar.rangeChanged.connect(lambda _, end: bar.setValue(end))
        return scroll

    def _canvas(self, chart: Chart) -> Canvas:
        canvas = Canvas(chart, self.view, self._colours)
        canvas.setMinimumHeight(max(canvas.minimumHeight(), self._least_height))
        if chart.is_map and self._least_height:
            stations = sum(len(drawn.labels) for drawn in canvas.drawn if drawn.labels is not None)
            canvas.setMinimumHeight(min(self._least_height + _ROOM_FOR_A_STATION * stations, _TALLEST_MAP))
        canvas.picked.connect(self.picked)
        canvas.spanned.connect(self.spanned)
        canvas.zoomed.connect(self.reset_link.setVisible)
        self.key.show_key(Key(key_of(chart, self.view)))
        self.log_link.setChecked(chart.log_x if canvas.lying else chart.log_y)
        self.log_link.setVisible(self.log_link.isChecked() or _spans_decades(chart, self.view))
        return canvas

    def _reset_zoom(self) -> None:
        if isinstance(self.picture, Canvas):
            self.picture.reset()

    def _toggle_log(self) -> None:
        assert isinstance(self.chart, Chart)
        wanted = self.log_link.isChecked()
        if lies_down(self.chart, self.view):
            self.show_chart(replace(self.chart, log_x=wanted), self.view)
        else:
            self.show_chart(replace(self.chart, log_y=wanted), self.view)
        self.log_link.show()

    def _offer_formats(self) -> None:
        self.formats.popup(self.save_link.mapToGlobal(self.save_link.rect().bottomLeft()))

    def _choose_and_save(self, kind: str) -> None:
        destination = dialogs.Destination(tr("Save the chart"), f"chart.{kind}", f"{kind.upper()} (*.{kind})")
        while path := dialogs.choose_destination(self, destination):
            try:
                self.save(path)
                return
            except InputError as error:
                if not dialogs.ask(self, str(error), {"again": tr("Try again")}):
                    return

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self._colours != theme.current():
            self._colours = theme.current()
            QTimer.singleShot(0, self, lambda: self.show_chart(self.chart, self.view))  # Qt is still restyling
        super().changeEvent(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in {QEvent.Type.FocusIn, QEvent.Type.FocusOut}:
            self.update()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.picture.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.current().focus), 2))
                painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 7, 7)


def _spans_decades(chart: Chart, view: View) -> bool:
    if chart.bare or any(trace.style == "bars" for trace in chart.traces):
        return False
    measured = view[chart.traces[0].x if lies_down(chart, view) else chart.traces[0].y].kind in {"number", "exact"}
    parts = plotted_values(chart, view)
    if not measured or any((values < 0).any() for values in parts):
        return False
    least = min(np.min(values, where=values > 0, initial=np.inf) for values in parts)
    return any((values > _WIDE_RANGE * least).any() for values in parts)
