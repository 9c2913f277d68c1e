"""A page grows with its content and scrolls as a whole. These keep the parts of a tall page usable."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QHBoxLayout, QLayout, QScrollArea, QScrollBar, QWidget

from wqdesk.gui.widgets.basic import described, holding, styled
from wqdesk.gui.widgets.cards import GAP

_SHARE_KEPT_IN_SIGHT = 0.62
"""Of the height of the page's window, for a card beside a much taller one."""
_LEAST_SHARE = 0.45


class PageScroll(QScrollArea):
    def __init__(self, content: QLayout, name: str) -> None:
        super().__init__()
        described(self, name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidgetResizable(True)
        page = styled(holding(content), "clear")
        self.setWidget(page)
        page.setAutoFillBackground(False)
        self.verticalScrollBar().setSingleStep(30)
        self._edge = styled(QFrame(self), "edge")
        self._edge.hide()
        self.verticalScrollBar().rangeChanged.connect(self._mark_edge)

    def _mark_edge(self) -> None:
        """Draw a line where the page is cut off."""
        self._edge.setGeometry(0, self.height() - 1, self.width(), 1)
        self._edge.setVisible(self.is_needed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._mark_edge()

    @property
    def is_needed(self) -> bool:
        return self.verticalScrollBar().maximum() > 0

    def to_top(self) -> None:
        self.verticalScrollBar().setValue(0)


def page_scroll(widget: QWidget) -> PageScroll | None:
    """The scrolling page that holds a widget, if one does."""
    above = None if widget.isWindow() else widget.parentWidget()
    return above if above is None or isinstance(above, PageScroll) else page_scroll(above)


def in_sight(widget: QWidget) -> QRect:
    """The part of a widget that has not been scrolled away."""
    part, above = widget.rect(), widget
    while not above.isWindow() and (parent := above.parentWidget()):
        above = parent
        part &= above.rect().translated(-widget.mapTo(above, QPoint()))
    return part


def reveal(widget: QWidget, at: QPoint, margin: int) -> None:
    """Scroll the page up or down, until a point of a widget is at least `margin` pixels inside it."""
    if (scroll := page_scroll(widget)) and (page := scroll.widget()):
        scroll.ensureVisible(scroll.horizontalScrollBar().value(), widget.mapTo(page, at).y(), 0, margin)


class Sight(QObject):
    """Signals when another part of a widget may have come into sight."""

    changed = Signal()

    def __init__(self, widget: QWidget) -> None:
        super().__init__(widget)
        self._scroll: PageScroll | None = None
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Show and self._scroll is None and isinstance(watched, QWidget):
            self._scroll = page_scroll(watched)
            if self._scroll:
                self._scroll.verticalScrollBar().valueChanged.connect(self.changed)
                self._scroll.verticalScrollBar().rangeChanged.connect(self.changed)
        if kind in {QEvent.Type.Show, QEvent.Type.Resize, QEvent.Type.Move}:
            self.changed.emit()
        return False


class RowInSight(QHBoxLayout):
    """A widget's row of cards. Beside something far taller, they keep a usual height and stay in sight."""

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(GAP)
        Sight(owner).changed.connect(self._follow)

    def _follow(self) -> None:
        if owner := self.parentWidget():
            self.setGeometry(owner.rect())

    def setGeometry(self, rect: QRect) -> None:
        owner = self.parentWidget()
        scroll = page_scroll(owner) if owner else None
        if owner and scroll and rect.height() > (usual := _usual_height(owner, scroll)):
            needed = max(self.minimumSize().height(), self.minimumHeightForWidth(rect.width()))
            height = min(max(needed, usual), rect.height())
            scrolled_past = GAP - owner.mapTo(scroll, QPoint()).y()
            rect = QRect(rect.left(), min(max(scrolled_past, 0), rect.height() - height), rect.width(), height)
        super().setGeometry(rect)


def _usual_height(row: QWidget, scroll: PageScroll) -> int:
    """What is left of the page's first screen at a row, if a chart fits there, or else a share of a screen."""
    top = row.mapTo(scroll, QPoint()).y() + scroll.verticalScrollBar().value()
    left = scroll.height() - top
    return left if left >= _LEAST_SHARE * scroll.height() else round(_SHARE_KEPT_IN_SIGHT * scroll.height())


class SidewaysBar(QScrollBar):
    """The horizontal bar of an area that is as tall as its content. It stays at the foot of the part in sight."""

    def __init__(self, area: QAbstractScrollArea) -> None:
        super().__init__(Qt.Orientation.Horizontal, area)
        styled(self, "floating")
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._hidden_bar = area.horizontalScrollBar()
        self._hidden_bar.rangeChanged.connect(self._follow)
        self._hidden_bar.valueChanged.connect(self._follow)
        self.sliderMoved.connect(self._hidden_bar.setValue)
        self.actionTriggered.connect(self._steer)
        Sight(area).changed.connect(self._follow)
        self.hide()

    def _steer(self) -> None:
        self._hidden_bar.setValue(self.sliderPosition())

    def _follow(self) -> None:
        own, area = self._hidden_bar, self.parentWidget()
        self.setRange(own.minimum(), own.maximum())
        self.setPageStep(own.pageStep())
        self.setValue(own.value())
        self.setVisible(own.maximum() > 0)
        if area and own.maximum() > 0:
            height = self.sizeHint().height()
            self.setGeometry(0, in_sight(area).bottom() + 1 - height, area.width(), height)


class Sideways(QScrollArea):
    """Holds a picture at its whole height. One that is too wide scrolls sideways."""

    def __init__(self, picture: QWidget) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidgetResizable(True)
        self.setWidget(styled(picture, "clear"))
        picture.setAutoFillBackground(False)
        self.bar = SidewaysBar(self)
        self._fit()

    def sizeHint(self) -> QSize:
        return self.minimumSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if picture := self.widget():
            too_wide = picture.minimumWidth() > self.width()
            self.setMinimumHeight(picture.minimumHeight() + too_wide * self.bar.sizeHint().height())
