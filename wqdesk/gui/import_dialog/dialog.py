"""The import dialog: each file's cells and guessed roles, beside the tidy result as it will be."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QProgressBar,
    QSplitter,
    QStackedWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from wqdesk.data.dataset import Dataset
from wqdesk.errors import InputError
from wqdesk.gui import preferences
from wqdesk.gui.import_dialog.encodings import EncodingChoices
from wqdesk.gui.import_dialog.offers import Offers
from wqdesk.gui.import_dialog.questions import ImportQuestions
from wqdesk.gui.import_dialog.raw_grid import RawGrid
from wqdesk.gui.manual import Manual
from wqdesk.gui.panels.view_tabs import Tab, ViewTabs
from wqdesk.gui.runner import Runner, hand_over_runners
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import (
    Banner,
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
from wqdesk.importing.draft import Draft
from wqdesk.importing.layout.model import SINGLE_ROLES, Answers, Layout, Role, Skipped
from wqdesk.importing.layout.saved import read_layouts, write_layouts
from wqdesk.importing.pipeline import SKIPPED_REASONS, Imported, together
from wqdesk.importing.rivers.line_files import without_side_files
from wqdesk.language import paragraph, tr
from wqdesk.presentation import imported as views
from wqdesk.presentation.network_notes import distance_view
from wqdesk.runtime.progress import Progress, part_of

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_MOST_REMEMBERED = 100
_MOST_NOTES = 8
_FILES_IN_SIGHT = 6
_MOST_PARAMETERS = 4


def remembered_roles() -> dict[str, dict[int, Role]]:
    try:
        stored = json.loads(preferences.text("roles", "{}"))
        return {header: {int(at): Role(role) for at, role in roles.items()} for header, roles in stored.items()}
    except (ValueError, AttributeError):  # preferences are a convenience, and a damaged one must not stop an import
        return {}


def _layout_kind() -> str:
    return tr("Layouts") + " (*.toml)"


def _is_ticked(layout: Layout) -> bool:
    return layout.skipped in {None, Skipped.NETWORK, Skipped.LOOKUP}


def _first_of(lines: list[str]) -> list[str]:
    """The first few parameters' lines, so that the tables keep their room."""
    if len(lines) <= _MOST_PARAMETERS:
        return lines
    rest = tr("The Parameters tab has all {count:,} parameters.", count=len(lines))
    return [*lines[: _MOST_PARAMETERS - 1], rest]


def _mark(draft: Draft) -> str:
    if draft.imported:
        return "✓"
    return "?" if draft.problem else "…"


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, paths: Sequence[Path], use: Callable[[Imported], object], answers: Answers | None = None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Import"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(parent.size() * 0.95)
        answers = replace(answers or Answers(), roles=remembered_roles())
        paths = without_side_files(list(dict.fromkeys(paths)))
        self.drafts = [Draft(path, answers, len(paths) > 1) for path in paths]
        self._parameter_lines: dict[Dataset, list[str]] = {}
        self.use, self.runner, self.file, self.sheet = use, Runner(self), 0, -1

        self.files = described(QTreeWidget(), tr("Files and sheets"), tr("Untick a sheet to leave it out."))
        self.files.setHeaderHidden(True)
        self.files.currentItemChanged.connect(self._pick)
        self.files.itemChanged.connect(self._tick_sheet, Qt.ConnectionType.QueuedConnection)
        self.questions = ImportQuestions()
        self.questions.answered.connect(self.answer)
        tip = tr("The rows that hold the column names and units.")
        self.header_rows = [
            self.questions.add(name, spin(1, 100_000, 1), tip)
            for name in (tr("Header starts in row"), tr("Header ends in row"))
        ]
        for box in self.header_rows:
            box.valueChanged.connect(self._move_header)
        self.leave_out = button(tr("Leave this file out"), self._leave_out)
        self.save_layout = button(tr("Save this layout…"), self._save_layout)
        buttons = self.leave_out, button(tr("Use a saved layout…"), self._use_layout), self.save_layout
        self.files.setFixedWidth(280)

        self.raw, self.tidy, self.banner, self.summary = RawGrid(), ViewTabs(), Banner(), label()
        self.account = label()
        self.raw.role_chosen.connect(self.set_role)
        self.offers, self.encodings = Offers(), EncodingChoices()
        self.offers.answered.connect(self.answer)
        self.offers.role_chosen.connect(self.set_role)
        self.encodings.chosen.connect(lambda encoding: self.answer("encoding", encoding))
        splitter = QSplitter()
        splitter.addWidget(holding(down(label(tr("As it is in the file"), bold=True), self.raw, grow=self.raw)))
        self.preview = holding(down(label(tr("As it will be imported"), bold=True), self.tidy, grow=self.tidy))
        splitter.addWidget(self.preview)
        splitter.setSizes([1000, 1000])
        self.tables = QStackedWidget()
        self.tables.addWidget(splitter)
        self.tables.addWidget(self.encodings)
        self.bar = described(QProgressBar(), tr("Progress"))
        self.bar.setRange(0, 0)
        self.bar.setFixedWidth(160)
        self.import_button = button(tr("Import"), self.accept, primary=True)
        self.import_button.setDefault(True)
        self.import_button.setMinimumWidth(110)
        about = down(self.banner, self.offers, self.account, None)
        top = across(down(self.files, None), about, grow=about, gap=10)
        last = button(tr("Cancel"), self.reject), self.import_button
        bottom = across(self.summary, self.bar, *buttons, *last, grow=self.summary)
        self.setLayout(down(top, self.questions, self.tables, bottom, grow=self.tables, margin=10, gap=8))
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
        own = roles.get(layout.signature, {})
        if role in SINGLE_ROLES:
            own = {at: held for at, held in own.items() if held != role}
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
            if first > last:  # the box that was moved takes the other along
                first = last = first if first != self.sheet_layout.header[0] else last
            name = self.draft.source.grids[self.sheet].name
            self.answer("header_rows", self.draft.answers.header_rows | {name: (first, last)})

    def _tick_sheet(self) -> None:
        for index, draft in enumerate(self.drafts):
            ticks = [child.checkState(0) == _ON for child in children(self.files.topLevelItem(index))]
            if ticks and draft.source and ticks != list(map(_is_ticked, draft.layouts)):
                self.file = index
                self.answer(
                    "sheets", tuple(grid.name for grid, on in zip(draft.source.grids, ticks, strict=True) if on)
                )

    def _leave_out(self) -> None:
        del self.drafts[self.file]
        self.file, self.sheet = 0, -1
        self._attempt(jump=True)

    def _use_layout(self) -> None:
        if path := dialogs.choose_file(self, tr("Use a saved layout"), _layout_kind()):
            try:
                layouts = read_layouts(path)
            except InputError as error:
                self.banner.say(str(error))
                return
            self.drafts = [draft.answered(layouts=layouts) for draft in self.drafts]
            self._attempt(jump=True)

    def _save_layout(self) -> None:
        destination = dialogs.Destination(tr("Save this layout"), f"{self.draft.path.stem}.toml", _layout_kind())
        if self.draft.imported and (path := dialogs.choose_destination(self, destination)):
            try:
                write_layouts(self.draft.imported.layout, path)
            except InputError as error:
                self.banner.say(str(error))

    def _attempt(self, jump: bool = False) -> None:
        drafts, known = list(self.drafts), self._parameter_lines

        def work(progress: Progress) -> tuple[list[Draft], dict[Dataset, list[str]]]:
            found = [draft.attempt(part_of(progress, at, len(drafts))) for at, draft in enumerate(drafts)]
            previews = [draft.preview for draft in found if draft.preview]
            return found, {one: known.get(one) or views.parameter_lines(one.measurements) for one in previews}

        def settled(outcome: tuple[list[Draft], dict[Dataset, list[str]]]) -> None:
            self.drafts, self._parameter_lines = outcome
            if jump:
                self.file = next((index for index, draft in enumerate(self.drafts) if draft.problem), 0)
            self._list_files()

        self.runner.start(work, settled, self.banner.say)
        self.import_button.setEnabled(False)
        self.bar.show()
        if jump:
            self._list_files()

    def _list_files(self) -> None:
        layouts = self.draft.layouts
        asking = [at for at, layout in enumerate(layouts) if layout.questions and not layout.skipped]
        if asking and self.sheet not in asking:
            self.sheet = asking[0]
        elif not 0 <= self.sheet < len(layouts):
            self.sheet = min(range(len(layouts)), key=lambda at: bool(layouts[at].skipped), default=-1)
        self.files.blockSignals(True)
        self.files.clear()
        for index, draft in enumerate(self.drafts):
            item = QTreeWidgetItem(self.files, [f"{_mark(draft)}  {draft.path.name}"])
            item.setToolTip(0, tooltip(draft.problem or str(draft.path)))
            for grid, layout in draft.sheets if len(draft.sheets) > 1 else ():
                child = QTreeWidgetItem(item, [grid.name])
                child.setCheckState(0, _ON if _is_ticked(layout) else _OFF)
                if layout.skipped in SKIPPED_REASONS:
                    child.setToolTip(0, tooltip(str(SKIPPED_REASONS[layout.skipped])))
            if index == self.file:
                self.files.setCurrentItem(item.child(self.sheet) or item)
        self.files.expandAll()
        self.files.blockSignals(False)
        rows = sum(1 + len(children(self.files.topLevelItem(at))) for at in range(len(self.drafts)))
        self.files.setFixedHeight(min(rows, _FILES_IN_SIGHT) * self.files.sizeHintForRow(0) + 8)
        self.files.setVisible(rows > 1)
        self.setWindowTitle(
            tr("Import") if rows > 1 else tr("{name}: {value}", name=tr("Import"), value=self.draft.path.name)
        )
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
        grids = [sheet.grid for sheet in draft.sheets] or (draft.source.grids if draft.source else [])
        self._show_result()
        self.raw.show_sheet(grids[max(self.sheet, 0)] if grids else None, layout)
        self.questions.show_for(draft)
        self.offers.show_for(layout, draft.answers)
        self.encodings.show_words(draft.words_by_encoding)
        self.tables.setCurrentIndex(int(draft.undecodable))
        for box, row in zip(self.header_rows, layout.header, strict=True):
            box.blockSignals(True)
            box.setValue(row + 1)
            box.blockSignals(False)
            show_row(box, bool(draft.layouts))
        self._say_what_is_open()
        self.leave_out.setVisible(len(self.drafts) > 1)
        self.save_layout.setEnabled(bool(draft.imported and draft.imported.layout))
        self.bar.setVisible(self.runner.busy)
        self.import_button.setEnabled(all(other.imported for other in self.drafts))

    def _say_what_is_open(self) -> None:
        draft = self.draft
        waiting = [other.path.name for other in self.drafts if other.problem]
        if draft.problem:
            self.banner.say(draft.problem, problem=not (draft.questions or draft.undecodable))
        elif waiting:
            self.banner.say(tr("{file} needs an answer. Select it on the left.", file=waiting[0]), problem=False)
        else:
            self.banner.say("")

    def _show_result(self) -> None:
        draft = self.draft
        preview, network = draft.preview, draft.network
        tabs = []
        if preview:
            tabs = [
                Tab("results", tr("Results"), lambda: replace(views.results_view(preview.measurements), note="")),
                Tab("parameters", tr("Parameters"), lambda: views.parameters_view(preview.measurements)),
                Tab("receipt", tr("Receipt"), lambda: views.receipt_view(preview.receipt)),
            ]
        if network:
            tabs.append(Tab("distances", tr("Distances"), lambda: distance_view(network)))
        # While a question is open, the file's own cells have the whole width.
        self.preview.setVisible(not draft.problem)
        otherwise = tr("Reading…")
        if draft.imported and draft.imported.river_lines:
            otherwise = tr("These river lines will give the distances between the stations.")
        self.tidy.offer(tabs, otherwise)
        counts, *notes = views.receipt_lines(preview.receipt, len(preview.measurements.results)) if preview else [""]
        self.summary.setText(counts)
        if preview:
            notes = [paragraph(notes[:_MOST_NOTES]), *_first_of(self._parameter_lines[preview])]
        self.account.setText("\n".join(notes))
        self.account.setVisible(bool(notes))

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
