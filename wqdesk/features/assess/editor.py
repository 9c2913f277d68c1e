"""The dialog in which the analyst edits a copy of a standard."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QDialog, QLineEdit, QWidget

from wqdesk.data.limit_rows import COLUMNS, Row
from wqdesk.data.standards import Standard
from wqdesk.errors import InputError
from wqdesk.gui.widgets.basic import Banner, across, button, described, down, label
from wqdesk.gui.widgets.editable_table import EditableTable, Field
from wqdesk.importing.limits import edited_standard, limit_rows
from wqdesk.language import paragraph, tr, tr_noop

_NUMBER = "row"
_TIPS = {
    "minimum": tr_noop("A number, or a formula such as exp(1.273 * ln(hardness) - 1.46)."),
    "maximum": tr_noop("A number, or a formula such as exp(1.273 * ln(hardness) - 1.46)."),
    "statistic": tr_noop("sample, mean, median, geometric mean, or a percentile such as p90."),
    "method": tr_noop("For a percentile: hazen, rank or lognormal."),
    "allowed": tr_noop("The share of samples that may be beyond the limit, such as 10%."),
    "years": tr_noop("The window's length."),
    "year_starts": tr_noop("The month in which a year starts, from 1 to 12."),
    "months": tr_noop("A season, such as 5-9."),
    "least_samples": tr_noop("With fewer samples there is no class."),
    "confidence": tr_noop("The level of a binomial test of the share allowed, such as 90%."),
    "non_detects": tr_noop("half, limit or zero. If empty, a non-detect counts only for what it proves."),
}


class StandardEditor(QDialog):
    """Its columns are those of a limits file, under the same names."""

    def __init__(self, parent: QWidget, standard: Standard, use: Callable[[Standard], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Edit the standard"))
        title = tr("{standard} (edited)", standard=standard.shown_title) if standard.key else standard.title
        about = standard.about_sentences
        if standard.is_gb_3838:
            about.append(tr("A copy does not put oxygen in class I by its saturation."))
        if standard.key:  # what was checked no longer holds once it is edited
            standard = replace(standard, about=(("source", title),))
        self._standard, self._use = standard, use
        self.name, self.banner = described(QLineEdit(title), tr("Name")), Banner()
        fields = [Field(name, name, tr(_TIPS[name]) if name in _TIPS else "") for name in COLUMNS]
        self.table = EditableTable(tr("Limits"), [Field(_NUMBER, tr("Row"), editable=False, numeric=True), *fields])
        self.table.refused.connect(self.banner.say)
        self._show(limit_rows(standard) if standard.items else [dict.fromkeys(COLUMNS, "")])
        buttons = across(
            button(tr("Add a row"), self._add_row, tr("Add a copy of the current row below it.")),
            button(tr("Remove the row"), self._remove_rows, tr("Remove the selected rows.")),
            None,
            button(tr("Cancel"), self.reject),
            button(tr("Use this standard"), self._try, tr("It is kept with the project. Ctrl+Z undoes it."), True),
        )
        named = across(label(tr("Name"), muted=True, wrap=False), self.name, grow=self.name)
        source = label(paragraph(about), muted=True)
        self.setLayout(down(named, source, self.table, self.banner, buttons, grow=self.table, margin=12))
        self.resize(1200, 620)

    def _rows(self) -> list[Row]:
        return list(self.table.rows.values())

    def _show(self, rows: Sequence[Row]) -> None:
        self.table.show_rows({str(at): row | {_NUMBER: str(at)} for at, row in enumerate(rows, 1)})

    def _add_row(self) -> None:
        rows = self._rows()
        at = self.table.currentIndex().row() % len(rows)
        self._show([*rows[: at + 1], *rows[at:]])
        self.table.selectRow(at + 1)

    def _remove_rows(self) -> None:
        chosen = {index.row() for index in self.table.selectedIndexes()}
        self._show([row for at, row in enumerate(self._rows()) if at not in chosen] or [dict.fromkeys(COLUMNS, "")])

    def _try(self) -> None:
        try:
            standard = edited_standard(self._standard, self._rows(), self.name.text().strip() or tr("My standard"))
        except InputError as error:
            self.banner.say(str(error))
            return
        self.accept()
        self._use(standard)
