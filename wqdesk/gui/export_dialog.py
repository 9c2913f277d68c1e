"""Asking for a report's title, author, format and sections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QRadioButton, QWidget

from wqdesk.gui import preferences
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import across, button, described, down, label, link, say_or_hide
from wqdesk.language import tr, tr_noop
from wqdesk.report.contents import Part
from wqdesk.report.formats import PDF, WORD, WORKBOOK
from wqdesk.report.lettering import clipped
from wqdesk.report.stationery import Stationery

CHOICES_KEY = "report"
FILE_KINDS = {WORD: tr_noop("Word documents"), PDF: tr_noop("PDF documents"), WORKBOOK: tr_noop("Excel workbooks")}
_FORMATS = {
    WORD: tr_noop("Brief in Word: a few pages to edit and send"),
    PDF: tr_noop("Brief as a PDF: the same pages, to send as they are"),
    WORKBOOK: tr_noop("Excel workbook: every table behind the brief"),
}
_LONGEST_LINE, _LONGEST_TITLE = 70, 200


@dataclass(frozen=True)
class ExportChoices:
    title: str = ""
    author: str = ""
    format: str = WORD
    ticks: dict[str, bool] = field(default_factory=dict)
    """Only the sections that the analyst ticked or unticked. The rest follow the page that the export starts from."""


def remembered_choices(choices: Mapping[str, Any]) -> ExportChoices:
    try:
        return msgspec.convert(choices.get(CHOICES_KEY, {}), ExportChoices)
    except msgspec.ValidationError:  # from a damaged or newer project
        return ExportChoices()


class _FileChoice(QWidget):
    """A file that may be left out. This computer remembers it, since its path means nothing on another."""

    def __init__(self, key: str, title: str, kinds: str) -> None:
        super().__init__()
        self._key, self._name = f"report {key}", label(wrap=False)
        choose = link(tr("Choose…"), lambda: self.use(dialogs.choose_file(self, title, kinds) or self.path), title)
        self._remove = link(tr("Remove"), lambda: self.use(None), title)
        self.setLayout(across(self._name, choose, self._remove, None))
        self.use(Path(name) if (name := preferences.text(self._key)) else None)

    def use(self, path: Path | None) -> None:
        self.path = path
        preferences.remember(self._key, str(path or ""))
        say_or_hide(self._name, clipped(path.name, _LONGEST_LINE // 2) if path else "")
        self._remove.setVisible(path is not None)


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, parts: Sequence[Part], remembered: ExportChoices) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Export the report"))
        self.setMinimumWidth(540)
        self.remembered = remembered
        self.title = described(QLineEdit(remembered.title, maxLength=_LONGEST_TITLE), tr("Title"))
        self.title.setPlaceholderText(tr("If left empty, one that suits the findings"))
        self.author = described(QLineEdit(remembered.author, maxLength=_LONGEST_TITLE), tr("Author"))
        self.formats = {suffix: QRadioButton(tr(words)) for suffix, words in _FORMATS.items()}
        self.formats.get(remembered.format, self.formats[WORD]).setChecked(True)
        self.template = _FileChoice("template", tr("Word template"), f"{tr(FILE_KINDS[WORD])} (*.dotx *.docx)")
        self.logo = _FileChoice("logo", tr("Logo"), f"{tr('Pictures')} (*.png *.jpg *.jpeg)")
        for radio in self.formats.values():
            radio.toggled.connect(self._allow_export)
        self.ticks = {part: self._tick_box(part) for part in parts}
        self.export = button(tr("Export…"), self.accept, primary=True)
        self.export.setDefault(True)

        form = QFormLayout()
        form.setSpacing(14)
        form.addRow(tr("&Title"), self.title)
        form.addRow(tr("&Author"), self.author)
        form.addRow(tr("Word template"), self.template)
        form.addRow(tr("Logo"), self.logo)
        groups: dict[str, list[QWidget]] = {
            tr("Format"): list(self.formats.values()),
            tr("Findings"): [box for part, box in self.ticks.items() if part.is_finding],
            tr("Background"): [box for part, box in self.ticks.items() if not part.is_finding],
        }
        for name, boxes in groups.items():
            if boxes:
                column = down(*boxes, gap=4)
                heading = label(name, wrap=False)
                heading.setAlignment(Qt.AlignmentFlag.AlignTop)
                form.addRow(heading, column)
        self.setLayout(
            down(form, None, across(None, button(tr("Cancel"), self.reject), self.export), margin=16, gap=12)
        )
        self._allow_export()

    def chosen_parts(self) -> list[Part]:
        return [part for part, box in self.ticks.items() if box.isChecked()]

    def choices(self) -> ExportChoices:
        ticks = dict(self.remembered.ticks)
        for part, box in self.ticks.items():
            if box.isChecked() != self._starts_ticked(part):
                ticks[part.key] = box.isChecked()
                if box.isChecked() == part.usual:
                    del ticks[part.key]
        suffix = next(suffix for suffix, radio in self.formats.items() if radio.isChecked())
        return ExportChoices(self.title.text().strip(), self.author.text().strip(), suffix, ticks)

    def offer_a_brief(self) -> None:
        if self.formats[WORKBOOK].isChecked():
            self.formats[WORD].setChecked(True)

    def stationery(self) -> Stationery:
        return Stationery(*(one.path if one.isEnabled() else None for one in (self.template, self.logo)))

    def _starts_ticked(self, part: Part) -> bool:
        return self.remembered.ticks.get(part.key, part.usual)

    def _tick_box(self, part: Part) -> QCheckBox:
        box = described(QCheckBox(clipped(part.title, _LONGEST_LINE).replace("&", "&&")), part.title, part.title)
        box.setChecked(self._starts_ticked(part))
        box.toggled.connect(self._allow_export)
        return box

    def _allow_export(self) -> None:
        self.export.setEnabled(bool(self.chosen_parts()))
        self.template.setEnabled(self.formats[WORD].isChecked())
        self.logo.setEnabled(not self.formats[WORKBOOK].isChecked())
