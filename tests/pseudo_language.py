"""A language that puts every template in brackets, so that text which escaped translation stands out."""

import calendar
import html
import re
from gettext import NullTranslations

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QListWidget, QTabBar, QWidget

from wqdesk.gui.charts.card import ChartCard
from wqdesk.gui.widgets.choices import DropDown
from wqdesk.gui.widgets.table_panel import TablePanel

SAME_IN_EVERY_LANGUAGE = {"wqdesk", "and", "ctrl", "yyyy", "iii", "english", "csv"}
OF_THE_LIBRARIES = {"Scroll Left", "Scroll Right", "Export...", *calendar.month_name}
"""Qt and Babel translate their own, and pyqtgraph's menu is never shown."""


class PseudoLanguage(NullTranslations):
    def gettext(self, message):
        return f"⟦{message}⟧"

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)


def view_texts(view):
    yield from (view.title, view.note)
    for column in view.columns:
        yield from (column.title, column.tip)
        if column.kind == "text":
            yield from (column.text(row) for row in range(min(len(view), 40)))
    for chart in view.charts:
        yield from (chart.title, chart.x_title, chart.y_title, *(trace.name for trace in chart.traces))


def widget_texts(window):
    for widget in window.findChildren(QWidget):
        in_drop_down = isinstance(widget.window().parent(), DropDown)
        if widget.objectName().startswith("qt_") or not (widget.window() is window or in_drop_down):
            continue
        yield from (widget.toolTip(), widget.accessibleName())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QListWidget):
            yield from (widget.item(row).text() for row in range(widget.count()))
        elif isinstance(widget, TablePanel | ChartCard):
            yield from view_texts(widget.view)
    yield from (action.text() for action in window.findChildren(QAction))


def words_in(text):
    return set(re.findall(r"[a-z]{3,}", text.lower()))


def escaped(texts, users_own):
    """The texts with a word outside every bracket that is not one of the analyst's own."""
    allowed, found = SAME_IN_EVERY_LANGUAGE | words_in(" ".join(users_own)), set()
    for text in set(texts) - OF_THE_LIBRARIES:
        outside, before = html.unescape(re.sub(r"</?qt>|<br>", "", text)), None
        while outside != before:
            outside, before = re.sub(r"⟦[^⟦⟧]*⟧", "", outside), outside
        if words_in(re.sub(r"⟦.*", "", outside, flags=re.DOTALL)) - allowed:  # a long text may have been cut short
            found.add(text)
    return sorted(found)
