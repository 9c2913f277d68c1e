"""Seeded random use of the real window. WQDESK_RANDOM_ACTIONS=2000 makes the long run."""

import os
import random
from functools import partial

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QTabBar, QTableView

from tests.driver import can_be_reached, wait_until
from tests.rivers import river, saved
from wqdesk.analyses.closure.results import Stop
from wqdesk.features.data import page as data_page
from wqdesk.features.registry import FEATURES
from wqdesk.gui import theme
from wqdesk.gui.charts.card import ChartCard
from wqdesk.gui.pages.live_page import LivePage
from wqdesk.gui.pages.result_page import ResultPage
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import CheckList, Choice
from wqdesk.gui.widgets.editable_table import EditableTable
from wqdesk.language import tr
from wqdesk.project.state import Project

ACTIONS = int(os.environ.get("WQDESK_RANDOM_ACTIONS", "200"))
SEED = int(os.environ.get("WQDESK_RANDOM_SEED", "0"))
MENUS = ["import_", "import_", "undo", "undo", "redo", "save", "export", "open", "cancel", "run", "run", "run", "run"]


class Monkey:
    def __init__(self, app, folder, monkeypatch):
        self.app, self.window, self.random, self.folder = app, app.window, random.Random(SEED), folder
        table = river(stations=4, periods=72, parameters=5).assign(phosphorus=lambda table: table["phosphorus"] / 20)
        days = pd.date_range("2000-01-01", "2005-12-31")
        flow = pd.DataFrame({"station": "S1", "date": days, "Flow (m3/s)": 1 + days.day_of_year % 37})
        table = table.rename(columns={"nitrate": "nitrate (mg/L)"})
        self.files = [
            saved(table[:240], folder / "old.csv"),
            saved(table[200:].query("station != 'S2'"), folder / "new.csv"),
        ]
        self.files += [
            saved(flow, folder / "flow.csv"),
            saved(river(1, 3, 30), folder / "other.csv"),
            saved(table[:0], folder / "empty.csv"),
            folder / "net.csv",
        ]
        self.files[-1].write_text("station,river_km\nS1,0\nS2,4\nS3,9\n")
        choice = self.random.choice
        monkeypatch.setattr(dialogs, "choose_files", lambda *_: [choice(self.files)])
        monkeypatch.setattr(dialogs, "choose_file", lambda *_: choice([*self.files[-2:], *folder.glob("*.wqdesk")]))
        monkeypatch.setattr(dialogs, "choose_destination", lambda parent, destination: folder / destination.suggested)
        monkeypatch.setattr(dialogs, "ask", lambda parent, text, answers: choice([*answers, None]))
        monkeypatch.setattr(
            data_page, "ask_new_name", lambda parent, old, names: choice([*set(names) - {old}, "北門", None])
        )

    def any(self, kind, usable=lambda widget: True):
        inside = self.app.dialog() or self.window
        found = [one for one in inside.findChildren(kind) if can_be_reached(one) and one.isEnabled() and usable(one)]
        return self.random.choice(found) if found else None

    def act(self):
        rng = self.random
        if dialog := self.app.dialog():
            action = rng.choice([self.pick, self.tab, self.app.settle, dialog.reject, *[self.accept] * 5])
        elif not self.app.session.has_data and not self.window.busy:
            action = lambda: self.app.load(self.files[0], self.files[2])  # noqa: E731
        else:
            action = rng.choice(
                [
                    self.page,
                    *[self.menu, self.press] * 2,
                    self.pick,
                    self.tab,
                    self.tick,
                    self.cell,
                    self.chart,
                    self.set_up,
                ]
            )
        action()
        # Often the next action comes while this one is still running.
        self.app.settle() if rng.random() < 0.6 else wait_until(lambda: True)

    def accept(self):
        self.app.settle()
        self.app.dialog().accept()

    def page(self):
        key = self.random.choice(["start", *(feature.key for feature in FEATURES if feature.sidebar)])
        self.window.go(key)
        page = self.window.page
        if page and key in {"compare", "plan"}:
            page.choices.models.tick(["blend", "linear", "idw", "elm"])
        if page and key == "classify":
            page.models.tick(["logistic", "trees"])
        if page and key == "programme":
            page.slider.setValue(self.random.randint(page.slider.minimum(), page.slider.maximum()))
        if page and key == "plan":
            page.stops.tick([Stop(self.random.choice(["S1", "S2"]))])
        if page and key == "grade":
            self.app.settle()
            page.choices.standard.choose("gb3838")
            page.choices.standard.activated.emit(page.choices.standard.currentIndex())
        if isinstance(page, ResultPage):  # or a walk through so many pages may never see a result
            self.app.settle()
            self.window.menus.run.trigger()
        if self.random.random() < 0.05:
            theme.apply(self.random.choice(["light", "dark"]))

    def compare(self):
        self.app.go("compare").choices.models.tick(["linear"])
        self.app.click("Compare")

    def set_up(self):
        """Narrow the scope, or type in a set-up table."""
        if table := self.any(EditableTable, lambda one: one.row_keys):
            row, column = self.random.randrange(len(table.row_keys)), self.random.randrange(len(table.fields))
            texts = list(table.fields[column].choices or ["", "2", "min 3", "20%", "北"])
            table.change({(row, column): self.random.choice(texts)})
        elif self.app.session.has_data:
            ticks = self.random.choice([self.window.scope.stations, self.window.scope.parameters])
            ticks.tick([value for value in ticks.list.values if self.random.random() < 0.8])
            ticks.changed.emit()

    def menu(self):
        getattr(self.window.menus, self.random.choice(MENUS)).trigger()

    def press(self):
        if button := self.any(
            QAbstractButton, lambda one: one.text() and "save" not in one.text() and one.text() != tr("Open the sample")
        ):
            button.click()
        if popup := QApplication.activePopupWidget():
            popup.close()

    def chart(self):
        if card := self.any(ChartCard):
            keys = [Qt.Key.Key_Right, Qt.Key.Key_Down] * self.random.randrange(3)
            for key in (self.random.choice([Qt.Key.Key_Plus, Qt.Key.Key_Down]), *keys, Qt.Key.Key_Return):
                QTest.keyClick(card.picture, key)

    def pick(self):
        if choice := self.any(Choice, lambda one: one.count() and one.accessibleName() != tr("Preset")):
            choice.setCurrentIndex(self.random.randrange(choice.count()))
            choice.activated.emit(choice.currentIndex())

    def tab(self):
        if bar := self.any(QTabBar):
            bar.setCurrentIndex(self.random.randrange(bar.count()))

    def tick(self):
        if ticks := self.any(
            CheckList, lambda one: one.count() and one.accessibleName() not in {tr("Models"), tr("Classifiers")}
        ):
            ticks.item(self.random.randrange(ticks.count())).setCheckState(self.random.choice(list(Qt.CheckState)[::2]))

    def cell(self):
        if table := self.any(QTableView, lambda one: one.model().rowCount() and one.model().columnCount()):
            row, column = (
                self.random.randrange(count) for count in (table.model().rowCount(), table.model().columnCount())
            )
            table.setCurrentIndex(table.model().index(row, column))
            if self.random.random() < 0.3:
                table.horizontalHeader().sectionClicked.emit(column)


def test_random_use_raises_nothing_and_shows_nothing_stale_as_current(app, tmp_path, monkeypatch, qtbot):
    monkey, made_from, results_seen = Monkey(app, tmp_path, monkeypatch), {}, 0
    with_result, live_seen = Project.with_result, 0

    def recording(project, feature, result, data=None):
        made_from[result] = data or project.data
        return with_result(project, feature, result, data)

    monkeypatch.setattr(Project, "with_result", recording)
    # The walk's path depends on timing, so it opens with both kinds of result on show for its edits to outdate.
    opening = [partial(app.load, monkey.files[0]), partial(app.go, "overview"), monkey.compare]
    for step, act in enumerate([*opening, *[monkey.act] * ACTIONS]):
        with qtbot.capture_exceptions() as raised:
            act()
        if raised:
            raise AssertionError(f"action {step}") from raised[0][1]
        for page in app.window.findChildren(ResultPage):
            if page.isVisible() and page.run_on_show and not page.stale.isVisible():
                assert page.run_on_show in app.session.project.runs
                if then := made_from.get(page.run_on_show.result):
                    results_seen += 1
                    now = app.session.data
                    assert now.scope == then.scope, step
                    assert (now.edits, [f.sha256 for f in now.files]) == (then.edits, [f.sha256 for f in then.files]), (
                        step
                    )
        for page in app.window.findChildren(LivePage):
            if page.isVisible() and page.result:
                live_seen += 1
                # A page's own method may also keep a current run out of reports, as an empty forecast does.
                assert LivePage.shown_runs(page) == [page.run_on_show], step
    if app.dialog():
        app.dialog().reject()
    app.settle()
    assert results_seen and live_seen
