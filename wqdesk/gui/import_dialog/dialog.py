"""The import dialog: each file's cells and guessed roles, beside the tidy result as it will be."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QLineEdit, QProgressBar, QSplitter, QTreeWidget, QTreeWidgetItem, QWidget

from wqdesk.errors import InputError
from wqdesk.gui import preferences
from wqdesk.gui.import_dialog.questions import ImportQuestions
from wqdesk.gui.import_dialog.raw_grid import RawGrid
from wqdesk.gui.manual import Manual
from wqdesk.gui.runner import Runner, hand_over_runners
from wqdesk.gui.widgets.basic import (
    Banner,
    Form,
    across,
    button,
    children,
    described,
    down,
    holding,
    label,
    show_row,
    spin,
    tooltip,
)
from wqdesk.gui.widgets.view_tabs import Tab, ViewTabs
from wqdesk.importing.draft import Draft
from wqdesk.importing.layout.guess import NETWORK
from wqdesk.importing.layout.model import Answers, Layout, Role
from wqdesk.importing.pipeline import Imported, together
from wqdesk.language import tr
from wqdesk.presentation import imported as views
from wqdesk.presentation.network_notes import distance_view
from wqdesk.runtime.progress import part_of

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_REMEMBERED = 100


def remembered_roles() -> dict[str, dict[int, Role]]:
    try:
        stored = json.loads(preferences.text("roles", "{}"))
        return {header: {int(at): Role(role) for at, role in roles.items()} for header, roles in stored.items()}
    except (ValueError, AttributeError):  # preferences are a convenience, and a damaged one must not stop an import
        return {}


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, paths: Sequence[Path], use: Callable[[Imported], object], answers: Answers | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size() * 0.95)
        answers = replace(answers or Answers(), roles=remembered_roles())
        self.drafts = [Draft(path, answers, len(paths) > 1) for path in dict.fromkeys(paths)]
        self.use, self.runner, self.file, self.sheet = use, Runner(self), 0, -1

        self.files = described(QTreeWidget(), "Files and sheets", "Untick a sheet to leave it out.")
        self.files.setHeaderHidden(True)
        self.files.currentItemChanged.connect(self._pick)
        self.files.itemChanged.connect(self._tick_sheet, Qt.ConnectionType.QueuedConnection)
        self.questions, rows = ImportQuestions(), Form()
        self.questions.answered.connect(self.answer)
        tip = "The rows that hold the column names and units."
        self.header_rows = [
            rows.add(name, spin(1, 100_000, 1), tip, beside=True)
            for name in ("Header starts in row", "Header ends in row")
        ]
        for box in self.header_rows:
            box.valueChanged.connect(self._move_header)
        self.leave_out = button("Leave this file out", self._leave_out)
        left = holding(down(self.files, self.questions, rows, self.leave_out, grow=self.files))
        left.setFixedWidth(250)

        self.raw, self.tidy, self.banner, self.summary = RawGrid(), ViewTabs(), Banner(), label()
        self.raw.role_chosen.connect(self.set_role)
        splitter = QSplitter()
        splitter.addWidget(holding(down(label("As it is in the file", bold=True), self.raw, grow=self.raw)))
        splitter.addWidget(holding(down(label("As it will be imported", bold=True), self.tidy, grow=self.tidy)))
        splitter.setSizes([1000, 1000])
        self.bar = described(QProgressBar(), "Progress")
        self.bar.setRange(0, 0)
        self.bar.setFixedWidth(160)
        self.import_button = button("Import", self.accept, primary=True)
        self.import_button.setDefault(True)
        self.import_button.setMinimumWidth(110)
        right = down(self.banner, splitter, grow=splitter)
        body = across(left, right, grow=right)
        bottom = across(self.summary, self.bar, button("Cancel", self.reject), self.import_button, grow=self.summary)
        self.setLayout(down(body, bottom, grow=body, margin=10))
        QShortcut(
            QKeySequence("F1"), self, lambda: (self.findChild(Manual) or Manual(self)).show_topic("preparing-data.md")
        )
        self._attempt(jump=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after an answer should show its effect, not import unseen."""
        if event.key() in {Qt.Key.Key_Return, Qt.Key.Key_Enter} and isinstance(self.focusWidget(), QLineEdit):
            self.import_button.setFocus()
        else:
            super().keyPressEvent(event)

    @property
    def draft(self) -> Draft:
        return self.drafts[self.file]

    @property
    def sheet_layout(self) -> Layout:
        return self.draft.layouts[self.sheet] if 0 <= self.sheet < len(self.draft.layouts) else Layout()

    def answer(self, name: str, value: object) -> None:
        # Files that came together and would not decode were most likely saved alike.
        alike = name == "encoding" and self.draft.undecodable
        self.drafts = [
            d.answered(**{name: value}) if d is self.draft or (alike and d.undecodable) else d for d in self.drafts
        ]
        self._attempt()

    def set_role(self, column: int, role: str) -> None:
        roles, layout = self.draft.answers.roles, self.sheet_layout
        only_one = role not in {
            Role.MEASURED,
            Role.LABEL,
            Role.IGNORED,
            Role.KIND,
            Role.QUALIFIER,
            Role.LIMIT,
            Role.UNIT,
        }
        own = {at: held for at, held in roles.get(layout.signature, {}).items() if not (only_one and held == role)}
        roles = roles | {layout.signature: own | {column: Role(role)}}
        self.drafts = [
            draft.answered(roles=roles)
            if any(other.signature == layout.signature for other in draft.layouts)
            else draft
            for draft in self.drafts
        ]
        self._attempt()

    def _move_header(self) -> None:
        first, last = (box.value() - 1 for box in self.header_rows)
        if self.draft.source and self.sheet >= 0:
            moved = (
                (first, first) if first != self.sheet_layout.header[0] and first > last else (min(first, last), last)
            )
            self.answer(
                "header_rows", self.draft.answers.header_rows | {self.draft.source.grids[self.sheet].name: moved}
            )

    def _tick_sheet(self) -> None:
        for index, draft in enumerate(self.drafts):
            ticks = [child.checkState(0) == _ON for child in children(self.files.topLevelItem(index))]
            if ticks and draft.source and ticks != [layout.skipped in {"", NETWORK} for layout in draft.layouts]:
                self.file = index
                self.answer(
                    "sheets", tuple(grid.name for grid, on in zip(draft.source.grids, ticks, strict=True) if on)
                )

    def _leave_out(self) -> None:
        del self.drafts[self.file]
        self.file, self.sheet = 0, -1
        self._attempt(jump=True)

    def _attempt(self, jump: bool = False) -> None:
        drafts = list(self.drafts)

        def settled(found: list[Draft]) -> None:
            self.drafts = found
            if jump:
                self.file = next((index for index, draft in enumerate(found) if draft.problem), 0)
            self._list_files()

        self.runner.start(
            lambda progress: [draft.attempt(part_of(progress, at, len(drafts))) for at, draft in enumerate(drafts)],
            settled,
            self.banner.say,
        )
        self.import_button.setEnabled(False)
        self.bar.show()
        if jump:
            self._list_files()

    def _list_files(self) -> None:
        layouts = self.draft.layouts
        if not 0 <= self.sheet < len(layouts):
            self.sheet = min(
                range(len(layouts)), key=lambda at: (bool(layouts[at].skipped), not layouts[at].questions), default=-1
            )
        self.files.blockSignals(True)
        self.files.clear()
        for index, draft in enumerate(self.drafts):
            mark = "✓" if draft.imported else "?" if draft.problem else "…"
            item = QTreeWidgetItem(self.files, [f"{mark}  {draft.path.name}"])
            item.setToolTip(0, tooltip(draft.problem or str(draft.path)))
            for grid, layout in zip(
                draft.source.grids if draft.source and len(draft.layouts) > 1 else [], draft.layouts, strict=False
            ):
                child = QTreeWidgetItem(item, [grid.name])
                child.setCheckState(0, _ON if layout.skipped in {"", NETWORK} else _OFF)
                child.setToolTip(0, tooltip(layout.skipped.capitalize()))
            if index == self.file:
                self.files.setCurrentItem(item.child(self.sheet) or item)
        self.files.expandAll()
        self.files.blockSignals(False)
        self._show()

    def _pick(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            parent = item.parent()
            self.file, self.sheet = (
                self.files.indexOfTopLevelItem(parent or item),
                parent.indexOfChild(item) if parent else 0,
            )
            self._show()

    def _show(self) -> None:
        draft, layout = self.draft, self.sheet_layout
        self.raw.show_sheet(draft.source.grids[max(self.sheet, 0)] if draft.source else None, layout)
        self.questions.show_for(draft)
        for box, row in zip(self.header_rows, layout.header, strict=True):
            box.blockSignals(True)
            box.setValue(row + 1)
            box.blockSignals(False)
            show_row(box, bool(draft.layouts))
        waiting = [other.path.name for other in self.drafts if other.problem]
        elsewhere = f"{waiting[0]} needs an answer. Select it on the left." if waiting else ""
        hint = " To say what a column holds, click its role." * any(
            q.answer.endswith("_column") for q in draft.questions
        )
        self.banner.say(
            draft.problem + hint or elsewhere, problem=not (draft.questions or draft.undecodable or not draft.problem)
        )
        self.leave_out.setVisible(len(self.drafts) > 1)
        self.bar.setVisible(self.runner.busy)
        self.import_button.setEnabled(all(other.imported for other in self.drafts))
        preview, network = draft.preview, draft.imported and draft.imported.network
        tabs = []
        if preview:
            tabs = [
                Tab("results", tr("Results"), lambda: replace(views.results_view(preview.measurements), note="")),
                Tab("parameters", tr("Parameters"), lambda: views.parameters_view(preview.measurements)),
                Tab("receipt", tr("Receipt"), lambda: views.receipt_view(preview.receipt)),
            ]
        if network:
            tabs.append(Tab("distances", tr("Distances"), lambda: distance_view(network)))
        otherwise = "The result will show here once the file can be read." if draft.settled else "Reading…"
        self.tidy.offer(tabs, otherwise)
        lines = views.receipt_lines(preview.receipt, len(preview.measurements.results))[:2] if preview else []
        self.summary.setText(" ".join(lines).replace("Import:", "This file:", 1))

    def accept(self) -> None:
        try:
            imported = together([draft.imported for draft in self.drafts if draft.imported])
        except InputError as error:
            self.banner.say(str(error))
            return
        if self.import_button.isEnabled():
            roles = {header: own for draft in self.drafts for header, own in draft.answers.roles.items()}
            preferences.remember("roles", json.dumps(dict(list(roles.items())[-_MOST_REMEMBERED:])))
            super().accept()
            self.use(imported)

    def done(self, result: int) -> None:
        hand_over_runners(self)
        super().done(result)
