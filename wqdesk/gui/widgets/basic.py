"""Small building blocks. Each shows the analyst's text as typed, never as markup."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self, TypeVar

from PySide6.QtCore import QDate, QSize, Qt
from PySide6.QtGui import QFont, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QBoxLayout,
    QComboBox,
    QDateEdit,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSizePolicy,
    QSpinBox,
    QStyledItemDelegate,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from wqdesk.gui import icons
from wqdesk.gui.widgets.popups import SearchPopup
from wqdesk.language import tr

Widget = TypeVar("Widget", bound=QWidget)
Part = QWidget | QLayout | None
Margin = int | tuple[int, int, int, int]
"""On every side; or left, top, right and bottom."""
_USUAL_GAP = -1  # to Qt, that of the layout around it
_NARROWEST_CHOICE, _USUAL_CHOICE, _WIDEST_CHOICE, _AROUND_A_CHOICE = 130, 300, 720, 48
"""Pixels."""
_LONGEST_TEXT = 700


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def tooltip(text: str) -> str:
    """A text as a tooltip that wraps. It is escaped, since Qt guesses whether a tooltip is markup."""
    return f"<qt>{escaped(text)}</qt>".replace("\n", "<br>") if text else ""


def described(widget: Widget, name: str, tip: str = "") -> Widget:
    widget.setAccessibleName(name.replace("&", ""))
    widget.setAccessibleDescription(tip)
    widget.setToolTip(tooltip(tip))
    return widget


def styled(widget: Widget, look: str) -> Widget:
    """Give a widget one of the looks in resources/window/style.qss."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
    return widget


def scaled_font(scale: float = 1.0, bold: bool = False) -> QFont:
    font = QApplication.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def label(text: str = "", *, scale: float = 1.0, bold: bool = False, muted: bool = False, wrap: bool = True) -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    if wrap:
        made.setWordWrap(True)
        made.setMinimumWidth(1)  # or one long name would widen the window
    if scale != 1 or bold:
        made.setFont(scaled_font(scale, bold))
    if muted:
        styled(made, "muted")
    return made


def say_or_hide(made: QLabel, text: str) -> None:
    """Give a label its text, cut short if it is very long, or hide it if there is none."""
    made.setText(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")
    made.setHidden(not text)


def finish_typing() -> None:
    """Enter what is being typed. A button or a shortcut takes no focus, so the field would not notice it."""
    if isinstance(field := QApplication.focusWidget(), QLineEdit | QAbstractSpinBox):
        field.clearFocus()


def button(text: str, act: Callable[[], object], tip: str = "", primary: bool = False, icon: str = "") -> QPushButton:
    made = described(QPushButton(text), text, tip)
    made.clicked.connect(finish_typing)
    made.clicked.connect(lambda: act())
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the focus ring is for the keyboard
    if icon:
        made.setIcon(icons.icon(icon, "#FFFFFF" if primary else icons.GREY))
        made.setIconSize(QSize(16, 16))
    if primary:
        styled(made, "primary").setFont(scaled_font(bold=True))
    return made


def link(text: str, act: Callable[[], object], tip: str = "") -> QPushButton:
    """A quiet button, for what is seldom needed."""
    made = styled(button(text, act, tip), "link")
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    return made


def spin(low: int, high: int, value: int) -> QSpinBox:
    made = QSpinBox()
    made.setRange(low, high)
    made.setValue(value)
    made.setKeyboardTracking(False)
    return made


def _filled(layout: QBoxLayout, parts: Iterable[Part], grow: object, margin: Margin, gap: int) -> Any:
    layout.setContentsMargins(*(margin if isinstance(margin, tuple) else (margin,) * 4))
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
    return layout


def across(*parts: Part, grow: object = None, margin: Margin = 0, gap: int = _USUAL_GAP) -> QHBoxLayout:
    """A row of parts, in which None is empty space that stretches."""
    return _filled(QHBoxLayout(), parts, grow, margin, gap)


def down(*parts: Part, grow: object = None, margin: Margin = 0, gap: int = _USUAL_GAP) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, grow, margin, gap)


def holding(layout: QLayout) -> QWidget:
    made = QWidget()
    made.setLayout(layout)
    return made


def yielding(widget: Widget, least_height: int = 0) -> Widget:
    """A widget that takes whatever height is left. Beside wrapped text, Qt would insist on the height it prefers."""
    widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
    widget.setMinimumHeight(max(least_height, widget.minimumHeight()))
    return widget


def empty_out(layout: QLayout) -> None:
    """Delete a layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Banner(QLabel):
    """An inline message, hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setWordWrap(True)
        self.setMinimumWidth(1)
        self.setAccessibleName(tr("Message"))
        styled(self, "problem").hide()

    def say(self, text: str, problem: bool = True) -> None:
        styled(self, "problem" if problem else "caution")
        say_or_hide(self, text)


def date_input() -> QDateEdit:
    box = QDateEdit()
    box.setDisplayFormat("yyyy-MM-dd")
    box.setMinimumDate(QDate(1800, 1, 1))
    box.setKeyboardTracking(False)
    return box


class Choice(QComboBox):
    """One of several values, each with its words."""

    def __init__(self, options: Mapping[Any, str] | None = None) -> None:
        super().__init__()
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)
        self.setMaxVisibleItems(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setItemDelegate(QStyledItemDelegate(self))  # the usual one ignores the style sheet
        self._values: list[Any] = []
        self._search: SearchPopup | None = None
        self.offer(options or {})

    def offer(self, options: Mapping[Any, str], otherwise: Any = None) -> None:
        """Offer these options, keeping the current value if it is still there."""
        wanted = self.value if self._values and self.value in options else otherwise
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))
        self.choose(wanted)

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def choose(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def fitted(self) -> "Choice":
        """Make it as wide as its longest entry. If that is very long, it is as wide as the chosen one needs."""
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.currentIndexChanged.connect(self.updateGeometry)
        return self

    def sizeHint(self) -> QSize:
        size = super().sizeHint()
        chosen = self.fontMetrics().horizontalAdvance(self.currentText()) + _AROUND_A_CHOICE
        if self.currentText().endswith("）"):  # Qt measures the ink, and half of this bracket is blank
            size += QSize(self.fontMetrics().height() // 2, 0)
        return QSize(min(size.width(), max(_USUAL_CHOICE, chosen), _WIDEST_CHOICE), size.height())

    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().boundedTo(QSize(_NARROWEST_CHOICE, self.sizeHint().height()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Leave the wheel to the page, so that scrolling never changes a choice."""
        event.ignore()

    def showPopup(self) -> None:
        """Open the list, as wide as its longest entry however narrow the box. A long one has a search box."""
        if self.count() > self.maxVisibleItems():
            if self._search is None:
                self._search = SearchPopup(self)
                self._search.picked.connect(self._pick)
            self._search.offer([self.itemText(index) for index in range(self.count())], self.currentIndex())
            self._search.open()
        else:
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 700))
            super().showPopup()

    def _pick(self, index: int) -> None:
        self.setCurrentIndex(index)
        self.activated.emit(index)

    def on_pick(self, act: Callable[[], object]) -> Self:
        self.activated.connect(lambda _: act())
        return self


class CheckList(QListWidget):
    def __init__(self, rows: int = 6) -> None:
        super().__init__()
        self.row_height = self.fontMetrics().height() + 9
        self.setFixedHeight(rows * self.row_height + 4)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self._values: list[Any] = []

    def offer(self, options: Mapping[Any, str], ticked: bool = False, tips: Mapping[Any, str] | None = None) -> None:
        """Offer these options. Values that were there before keep their ticks."""
        before = dict.fromkeys(self._values, False) | dict.fromkeys(self.ticked(), True)
        self._values = list(options)
        self.clear()
        for value, text in options.items():
            item = QListWidgetItem(text, self)
            item.setToolTip(tooltip((tips or options)[value]))
            item.setSizeHint(QSize(0, self.row_height))
        self.tick([value for value in options if before.get(value, ticked)])

    @property
    def values(self) -> list[Any]:
        return self._values

    def ticked(self) -> tuple[Any, ...]:
        return tuple(v for row, v in enumerate(self._values) if self.item(row).checkState() == Qt.CheckState.Checked)

    def tick(self, values: Iterable[Any]) -> None:
        wanted = set(values)
        for row, value in enumerate(self._values):
            self.item(row).setCheckState(Qt.CheckState.Checked if value in wanted else Qt.CheckState.Unchecked)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """Tick a row on a click anywhere in it, not only on its small box."""
        if item := self.itemAt(event.position().toPoint()):
            ticked = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)


class Form(QWidget):
    """A narrow column of captioned choices."""

    def __init__(self) -> None:
        super().__init__()
        self.column = down(gap=5)
        self.setLayout(self.column)

    def add(self, caption: str, widget: Widget, tip: str, beside: bool = False) -> Widget:
        title = label(caption)
        title.setBuddy(described(widget, caption, tip))
        title.setToolTip(widget.toolTip())
        row = across(title, widget, grow=title) if beside else down(title, widget, gap=2)
        self.column.addWidget(holding(row))
        return widget


def children(item: QTreeWidgetItem | None) -> list[QTreeWidgetItem]:
    return [child for at in range(item.childCount()) if (child := item.child(at))] if item else []


def show_row(widget: QWidget, visible: bool) -> None:
    """Show or hide a form's choice together with its caption."""
    if row := widget.parentWidget():
        row.setVisible(visible)
