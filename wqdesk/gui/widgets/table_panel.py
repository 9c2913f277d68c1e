"""A view's table: it sorts, filters and copies."""

import io
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QLocale, QModelIndex, QPersistentModelIndex, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QColor, QFont, QKeySequence, QPainter
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QStyle, QStyledItemDelegate, QTableView, QWidget

from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets.basic import across, button, described, down, label, tooltip
from wqdesk.presentation.ordering import ordered_rows
from wqdesk.presentation.plain_text import write_delimited
from wqdesk.presentation.views import View, empty_view

Index = QModelIndex | QPersistentModelIndex
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_ON_FILL = QColor("#1B1F24")
_WIDEST = 520
_FITTED_COLUMNS, _FITTED_ROWS = 60, 30
_MOST_COPIED_CELLS = 3_000_000
_WRAPPED_WITHIN = 800
"""Pixels. Long text that starts further right is out of sight, and must not make every row tall."""
_NO_PARENT = QModelIndex()


class ViewModel(QAbstractTableModel):
    """Where a view's first column names its rows, it becomes the row headers, which stay in sight."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.view, self.rows, self.first = empty_view(), np.zeros(0, int), 0

    def show(self, view: View, rows: np.ndarray) -> None:
        self.beginResetModel()
        self.view, self.rows, self.first = view, rows, int(view.names_aside)
        self.endResetModel()

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return max(len(self.view.columns) - self.first, 0)

    def text(self, row: int, column: int) -> str:
        own, at = self.view.columns[column + self.first], self.rows[row]
        return own.text(at) if own.counts is None else f"{own.text(at) or '–'}\nn = {own.counts[at]:,}"

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if role in {_Role.DisplayRole, _Role.AccessibleTextRole}:
            return self.text(index.row(), index.column())
        if role == _Role.ToolTipRole:
            where = (
                f"{self.text(index.row(), -1)}, {self.view.columns[index.column() + 1].header}: " if self.first else ""
            )
            return tooltip(where + self.text(index.row(), index.column()))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return (
                self.text(section, -1)[:40]
                if role == _Role.DisplayRole and self.first and section < len(self.rows)
                else None
            )
        if section >= self.columnCount():
            return None
        column = self.view.columns[section + self.first]
        if role == _Role.DisplayRole:
            return column.header
        return tooltip(column.tip or column.header) if role == _Role.ToolTipRole else None


class _Painter(QStyledItemDelegate):
    """Paints straight from the view: Qt's own delegate would ask Python seven questions about every cell."""

    def __init__(self, table: QTableView, model: ViewModel) -> None:
        super().__init__(table)
        self.model, self.wrapped = model, list[int]()

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        model, rect, palette = self.model, option.rect, option.palette
        column = model.view.columns[index.column() + model.first]
        fill = "" if column.fills is None else column.fills[model.rows[index.row()]]
        ink = _ON_FILL if fill else palette.link().color() if column.estimate else palette.text().color()
        if option.state & QStyle.StateFlag.State_Selected:
            fill, ink = palette.highlight().color(), palette.highlightedText().color()
        if fill:
            painter.fillRect(rect, QColor(fill))
        font = QFont(option.font)
        font.setItalic(column.estimate)
        painter.setFont(font)
        painter.setPen(ink)
        side = _Align.AlignHCenter if model.first else _Align.AlignLeft if column.kind == "text" else _Align.AlignRight
        text, inner = model.text(index.row(), index.column()), rect.adjusted(5, 0, -5, 0)
        wraps = index.column() in self.wrapped
        if not wraps and "\n" not in text:
            text = option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, inner.width() + 2)
        painter.drawText(inner, side | _Align.AlignVCenter | Qt.TextFlag.TextWordWrap * wraps, text)


class TablePanel(QWidget):
    picked = Signal(int, int)
    """The view's own row and column."""

    def __init__(self) -> None:
        super().__init__()
        self.view, self.runner = empty_view(), Runner(self)
        self._copier, self._sort_by, self._descending = Runner(self), -1, False
        self.table, self.model = QTableView(), ViewModel(self)
        self.table.setModel(self.model)
        self._painter = _Painter(self.table, self.model)
        self.table.setItemDelegate(self._painter)
        self.table.setAlternatingRowColors(True)
        self.table.setTabKeyNavigation(False)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header = self.table.horizontalHeader()
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.sectionClicked.connect(self.sort_by)
        self.table.selectionModel().currentChanged.connect(self._current_changed)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act, keys in (
            ("Copy", self.copy, QKeySequence(QKeySequence.StandardKey.Copy)),
            (
                "Sort by this column",
                lambda: self.sort_by(self.table.currentIndex().column()),
                QKeySequence("Ctrl+Down"),
            ),
        ):
            action = QAction(text, self.table)
            action.setShortcut(keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(act)
            self.table.addAction(action)
        self.note = label(muted=True)
        self.filter = described(QLineEdit(), "Filter", "Show only the rows that contain these words.")
        self.filter.setPlaceholderText("Filter")
        self.filter.setFixedWidth(130)
        self.filter.textChanged.connect(self._reorder)
        self.copy_button = button("Copy", self.copy, "Copy the selected cells, or the whole table, for Excel.")
        self.setLayout(
            down(across(self.note, self.filter, self.copy_button, grow=self.note), self.table, grow=self.table)
        )

    def show_view(self, view: View) -> None:
        if view.key != self.view.key:
            self._sort_by = -1
            self.filter.clear()
        self.runner.drop()
        self.view = view
        self.note.setText(view.note if len(view) or not view.columns else "There is nothing to list here.")
        self.table.setAccessibleName(view.title or "Table")
        self._show_rows(np.arange(len(view)))
        if self._sort_by >= 0 or self.filter.text():
            self._reorder()

    def sort_by(self, column: int) -> None:
        self._descending, self._sort_by = column == self._sort_by and not self._descending, column
        self._reorder()

    def selected_rows(self) -> np.ndarray:
        """The view's own rows, in the order shown."""
        return self.model.rows[self._selected(lambda span: (span.top(), span.bottom()), len(self.model.rows))]

    def select_row(self, row: int) -> None:
        for position in np.flatnonzero(self.model.rows == row):
            self.table.selectRow(int(position))
        QTimer.singleShot(0, self, lambda: self.table.scrollTo(self.table.currentIndex()))  # once it has its size

    def copy(self) -> None:
        rows, first, columns = self.selected_rows(), self.model.first, list(self.view.columns)
        if len(rows):
            chosen = self._selected(lambda span: (span.left(), span.right()), self.model.columnCount())
            columns = columns[:first] + [columns[first + index] for index in np.flatnonzero(chosen)]
        rows, point = rows if len(rows) else self.model.rows, QLocale.system().decimalPoint()
        if len(rows) * len(columns) > _MOST_COPIED_CELLS:
            self.note.setText("That is too much for the clipboard. Filter the table, or select fewer rows.")
            return

        def work(progress: Any) -> str:
            text = io.StringIO()
            write_delimited(text, columns, (progress(0.0) or row for row in rows), "\t", point)
            return text.getvalue()

        self._copier.start(work, QApplication.clipboard().setText, self.note.setText)

    def _selected(self, ends: Any, count: int) -> np.ndarray:
        chosen = np.zeros(count, bool)
        selection = self.table.selectionModel().selection()
        for span in map(selection.at, range(selection.size())):
            chosen[ends(span)[0] : ends(span)[1] + 1] = True
        return chosen

    def _current_changed(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(int(self.model.rows[index.row()]), index.column() + self.model.first)

    def _reorder(self) -> None:
        view, wanted, descending = self.view, self.filter.text(), self._descending
        by = self._sort_by + self.model.first if self._sort_by >= 0 else None
        self.runner.start(
            lambda progress: ordered_rows(view, wanted, by, descending, progress), self._show_rows, self.note.setText
        )

    def _show_rows(self, rows: np.ndarray) -> None:
        view, metrics, header = self.view, self.fontMetrics(), self.table.horizontalHeader()
        two_lines = any(column.counts is not None for column in view.columns[:2])
        self.table.verticalHeader().setDefaultSectionSize(metrics.height() * (1 + two_lines) + 7)
        self.model.show(view, rows)
        self.table.verticalHeader().setVisible(view.names_aside)
        header.setSortIndicator(
            self._sort_by, Qt.SortOrder.DescendingOrder if self._descending else Qt.SortOrder.AscendingOrder
        )
        sample = range(0, len(rows), len(rows) // _FITTED_ROWS + 1)
        longest = [
            max((metrics.size(0, self.model.text(row, column)[:300]).width() for row in sample), default=0)
            for column in range(min(self.model.columnCount(), _FITTED_COLUMNS))
        ]
        header.setDefaultSectionSize(96)
        for column, width in enumerate(longest):
            title = metrics.horizontalAdvance(view.columns[column + self.model.first].header)
            header.resizeSection(column, min(max(width + 16, min(title, 220) + 14), _WIDEST))
        long = [at for at, width in enumerate(longest) if width > _WIDEST - 16 and len(rows) <= 400]
        wrapped = self._painter.wrapped = [at for at in long if header.sectionPosition(at) < _WRAPPED_WITHIN]
        for at in wrapped:  # it ends in sight, if that leaves it room
            room = self.table.viewport().width() - header.sectionPosition(at)
            header.resizeSection(at, min(max(room, 300), _WIDEST))
        header.setStretchLastSection(len(view.columns) == 1)
        for row in range(len(rows) if wrapped else 0):
            heights = [
                metrics.boundingRect(
                    QRect(0, 0, header.sectionSize(at) - 12, 0), Qt.TextFlag.TextWordWrap, self.model.text(row, at)
                ).height()
                for at in wrapped
            ]
            self.table.setRowHeight(row, max(*heights, metrics.height()) + 7)
