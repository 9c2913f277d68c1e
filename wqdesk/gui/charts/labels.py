"""Texts beside points, which never cover a point or each other; and a map's scale bar."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QRegion

from wqdesk.gui.charts.scales import round_step
from wqdesk.gui.theme import Colours
from wqdesk.language import tr

_MOST_LABELS = 300
_CLEARANCE = 7


class Label(NamedTuple):
    at: QPointF
    text: str
    quiet: bool = False
    """It has no point of its own, and is written in grey."""


def place_labels(
    labels: Iterable[Label], room: QRect, metrics: QFontMetrics, taken: QRegion
) -> list[tuple[QRect, Label]]:
    """Each label takes the first free side of its point. One that has none hides until the analyst zooms in."""
    shown = [label for label in labels if QRectF(room).contains(label.at)][:_MOST_LABELS]
    for label in shown:
        if not label.quiet:
            taken = taken.united(QRect(round(label.at.x()) - 6, round(label.at.y()) - 6, 12, 12))
    placed = []
    for label in shown:
        width, height = metrics.horizontalAdvance(label.text) + 4, metrics.height()
        left, right, above, below = -width - _CLEARANCE, _CLEARANCE + 1, -height - _CLEARANCE, _CLEARANCE
        middle, level = -width // 2, -height // 2
        sides = [(middle, above), (middle, below), (right, level), (left, level)]
        sides += [(0, above), (-width, above), (0, below), (-width, below)]
        for x, y in sides:
            area = QRect(round(label.at.x()) + x, round(label.at.y()) + y, width, height)
            if room.contains(area) and not taken.intersects(area):
                taken = taken.united(area)
                placed.append((area, label))
                break
    return placed


def paint_labels(painter: QPainter, placed: list[tuple[QRect, Label]], colours: Colours) -> None:
    backing = QColor(colours.card)
    backing.setAlphaF(0.72)
    for area, label in placed:
        painter.fillRect(area, backing)
        painter.setPen(QColor(colours.muted if label.quiet else colours.text))
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, label.text)


def scale_bar_km(width: float, pixels_per_km: float) -> float:
    """A round length, between a tenth and a quarter of the map's width."""
    return round_step(0.1 * width / pixels_per_km)


def paint_scale_bar(painter: QPainter, room: QRect, pixels_per_km: float, colours: Colours) -> QRect:
    """In the bottom left corner. Gives the area that it covers."""
    km = scale_bar_km(room.width(), pixels_per_km)
    length = km * pixels_per_km
    text = tr("{length} km", length=f"{km:,.0f}" if km >= 1 else f"{km:g}")
    left, bottom, line = room.left() + 4, room.bottom() - 4, painter.fontMetrics().height()
    ink = QColor(colours.muted)
    painter.fillRect(QRectF(left, bottom - 1, length, 1.5), ink)
    for x in (left, left + length - 1):
        painter.fillRect(QRectF(x, bottom - 6, 1, 6), ink)
    painter.setPen(ink)
    painter.drawText(QPointF(left + length + 6, bottom), text)
    return QRect(left, bottom - line, round(length) + 8 + painter.fontMetrics().horizontalAdvance(text), line + 4)
