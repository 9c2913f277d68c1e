"""Stations by periods as a map of coloured cells, however many there are."""

import numpy as np
import pandas as pd
from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QColor, QHelpEvent, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from wqdesk.gui.widgets.basic import tooltip
from wqdesk.presentation.views import View

_NAMES_WIDTH = 150


class CellMap(QWidget):
    def __init__(self, view: View) -> None:
        super().__init__()
        self.view = view
        self.setAccessibleName(f"{view.title}, as a picture. The Table button gives its values.")
        fills = np.column_stack([column.fills for column in view.columns[1:] if column.fills is not None])
        codes, colours = pd.factorize(fills.ravel())
        pixels = np.array([QColor(colour).rgba() if colour else 0 for colour in colours], np.uint32)[codes]
        self.image = QImage(pixels.tobytes(), fills.shape[1], fills.shape[0], QImage.Format.Format_ARGB32).copy()
        self.line = self.fontMetrics().height()
        names = max(
            self.fontMetrics().horizontalAdvance(view.columns[0].text(row)) for row in range(min(len(view), 500))
        )
        self.left = min(names, _NAMES_WIDTH) + 14
        self.setMinimumHeight((len(view) + 2) * (self.line + 1))

    def _area(self) -> QRect:
        row_height = min((self.height() - 2 * self.line) // len(self.view), 2 * self.line)
        width = min(self.width() - self.left - 8, 90 * self.image.width())
        return QRect(self.left, self.line + 8, width, row_height * len(self.view))

    def paintEvent(self, event: QPaintEvent) -> None:
        area, metrics, columns = self._area(), self.fontMetrics(), self.view.columns[1:]
        height, width = area.height() // len(self.view), area.width() / len(columns)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().base())
            painter.drawImage(area, self.image)
            first, last = (max((y - area.top()) // height, 0) for y in (event.rect().top(), event.rect().bottom()))
            for row in range(first, min(last + 1, len(self.view))):
                top = area.top() + row * height
                painter.fillRect(area.left(), top, area.width(), 2, self.palette().base())
                name = metrics.elidedText(self.view.columns[0].text(row), Qt.TextElideMode.ElideRight, self.left - 10)
                painter.drawText(
                    QRect(0, top, self.left - 6, height),
                    Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
                    name,
                )
            # Over many months, mark the years.
            by_year = len(columns) > 36 and len(columns[0].title) == len("2020-01")
            free = 0.0
            for index, column in enumerate(columns):
                x, text = area.left() + index * width, column.title[:4] if by_year else column.title
                if (
                    x >= free
                    and (not by_year or column.title.endswith("-01"))
                    and x + metrics.horizontalAdvance(text) < self.width()
                ):
                    painter.drawText(round(x) + 3, self.line + 1, text)
                    painter.fillRect(round(x), 6, 1, area.bottom() - 6, self.palette().mid())
                    free = x + metrics.horizontalAdvance(text) + 14

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (area := self._area()).contains(event.pos()):
            row = (event.y() - area.top()) * len(self.view) // area.height()
            column = self.view.columns[1 + (event.x() - area.left()) * self.image.width() // area.width()]
            text = f"{self.view.columns[0].text(row)}, {column.title}: {column.text(row) or 'nothing'}"
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().event(event)
