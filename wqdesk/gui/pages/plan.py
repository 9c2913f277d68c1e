"""Plan: which stations can close?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QTreeWidget, QTreeWidgetItem

from wqdesk.analysis.adopt import Adoption, adopt
from wqdesk.analysis.plan import Plan, PlanSettings, Stop, plan
from wqdesk.analysis.suggest import Suggestion, SuggestSettings, suggest
from wqdesk.data.names import name_key
from wqdesk.data.parameters import Parameter
from wqdesk.errors import InputError
from wqdesk.gui.pages.base import ResultPage
from wqdesk.gui.pages.model_choices import ModelChoices
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import CheckList, Form, TickBoxes, across, children, spin, tooltip
from wqdesk.views.sections import plan_in

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class StopTree(QTreeWidget):
    """Stations to tick. A station's parameters are listed when it is opened, since there may be thousands."""

    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setItemDelegate(TickBoxes(self))
        self.setUniformRowHeights(True)
        self.setFixedHeight(8 * (self.fontMetrics().height() + 1) + 6)
        self.parameters: Sequence[str] = ()
        self.stations: dict[str, QTreeWidgetItem] = {}
        self.itemExpanded.connect(self._list_parameters)

    def offer(self, stations: Sequence[str], parameters: Sequence[str]) -> None:
        before, self.parameters = self.stops(), parameters
        self.clear()
        self.stations = {name: QTreeWidgetItem(self, [name]) for name in stations}
        for item in self.stations.values():
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsAutoTristate)
            item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        self.tick(before)

    def tick(self, stops: Sequence[Stop]) -> None:
        for name, item in self.stations.items():
            item.setCheckState(0, _ON if Stop(name) in stops else _OFF)
        for station, parameter in stops:
            if station in self.stations and parameter in self.parameters:
                self._list_parameters(self.stations[station])
                children(self.stations[station])[self.parameters.index(parameter)].setCheckState(0, _ON)

    def stops(self) -> tuple[Stop, ...]:
        found = []
        for name, item in self.stations.items():
            ticked = [child.text(0) for child in children(item) if child.checkState(0) == _ON]
            found += [Stop(name)] if item.checkState(0) == _ON else [Stop(name, parameter) for parameter in ticked]
        return tuple(found)

    def _list_parameters(self, item: QTreeWidgetItem) -> None:
        state = item.checkState(0)
        for name in () if item.childCount() else self.parameters:
            QTreeWidgetItem(item, [name]).setCheckState(0, state)


class TypedTable(QTableWidget):
    """A row for each name, with cells to type in. What was typed outlives a change of the names."""

    def __init__(self, headers: dict[str, str], rows: int) -> None:
        super().__init__(0, len(headers))
        for index, (text, tip) in enumerate(headers.items()):
            header = QTableWidgetItem(text)
            header.setToolTip(tooltip(tip))
            self.setHorizontalHeaderItem(index, header)
            self.setColumnWidth(index, self.fontMetrics().horizontalAdvance(f"{text}") + 22)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.setFixedHeight((rows + 1) * (self.fontMetrics().height() + 6) + 6)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.names: list[str] = []

    def offer(self, rows: dict[str, Sequence[str]]) -> None:
        """Each name's title, then its usual entries."""
        typed = [self.typed(column) for column in range(self.columnCount())]
        self.names = list(rows)
        self.setRowCount(len(rows))
        for row, (name, texts) in enumerate(rows.items()):
            for column, text in enumerate(texts):
                item = QTableWidgetItem(typed[column].get(name, text) if column else text)
                if not column:
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                    item.setToolTip(tooltip(text))
                self.setItem(row, column, item)

    def retype(self, column: int, texts: dict[str, str]) -> None:
        for row, name in enumerate(self.names):
            self.setItem(row, column, QTableWidgetItem(texts.get(name, "")))

    def typed(self, column: int) -> dict[str, str]:
        self.setCurrentCell(-1, -1)  # ends the edit of a cell that is still being typed in
        items = {name: self.item(row, column) for row, name in enumerate(self.names)}
        return {name: item.text().strip() for name, item in items.items() if item and item.text().strip()}


def _as_named(typed: dict[str, str], parameters: Sequence[Parameter]) -> dict[str, str]:
    """The command line takes a name in any case, and with its unit."""
    names = {name_key(text): known.name for known in parameters for text in (known.title, known.name)}
    return {names.get(name_key(name), name): text for name, text in typed.items()}


class PlanPage(ResultPage):
    kinds = (Plan, Suggestion)
    invitation = (
        "Tick the stations to close, check the error you can accept, then press Judge this plan. Or let wqdesk suggest."
    )

    def __init__(self, window: "Window") -> None:
        super().__init__(window, "Judge this plan", "Test whether the ticked stations could have been estimated.", 330)
        self.stops = self.form.add(
            "Stations to close together", StopTree(), "Open a station to stop only some of its parameters."
        )
        tips = {
            "Parameter": "",
            "Accept ±": "The error you can accept: 2 in the parameter's unit, or 20%.",
            "Limit   ": "Optional: a limit whose breaches must not be missed, as 10, min 5 or 6 to 9.",
        }
        self.criteria = self.form.add(
            "Error accepted, and limits", TypedTable(tips, 9), "Double-click a cell to change it."
        )
        more = self.form.fold("Stations that must stay open, and costs")
        search = Form()
        self.count = search.add(
            "Or find the best", spin(1, 999, 2), "The search finds the set of this size that loses least.", beside=True
        )
        self.required = more.add("Must stay open", CheckList(5), "The search never closes these.")
        self.costs = more.add(
            "Costs (optional)",
            TypedTable({"Station": "", "Cost a year": "In any currency."}, 4),
            "With costs, the saving is shown.",
        )
        self.suggest_button = self.idle_button(
            "Suggest stations", self.suggest, "Search within the training years, then judge on the test years."
        )
        self.left.addLayout(across(search, self.suggest_button, grow=search))
        self.choices = ModelChoices(self.form.fold("Advanced"))
        self.adopt_button = self.idle_button(
            "Adopt this plan", self.adopt, "Refit on the whole record, and freeze the models for the Estimate page."
        )
        self.header.insertWidget(1, self.adopt_button)

    def enable_buttons(self) -> None:
        super().enable_buttons()
        run, project = self.run_on_show, self.session.project
        self.adopt_button.setEnabled(not self.session.runner.busy and run is not None and not project.is_stale(run))

    def forget(self) -> None:
        super().forget()
        for table in (self.criteria, self.costs):
            table.offer({})
        self.stops.tick(())
        self.required.tick(())

    def recall(self, result: Plan | Suggestion) -> None:
        settings = result.settings.plan if isinstance(result, Suggestion) else result.settings
        known = self.session.data.measurements.parameters
        usual = {parameter.name: parameter.usual_tolerance() for parameter in known}
        self.criteria.retype(1, usual | _as_named(settings.tolerances, known))
        self.criteria.retype(2, _as_named(settings.limits, known))
        self.choices.show_settings(settings.compare)
        if isinstance(result, Suggestion):
            self.count.setValue(result.settings.count)
            self.required.tick(result.settings.required)
            self.costs.retype(1, result.settings.costs)

    def fill_choices(self) -> None:
        measurements = self.session.data.measurements
        stations, parameters = measurements.stations, measurements.parameters
        self.stops.offer(stations, [known.name for known in parameters])
        self.criteria.offer({known.name: (known.title, known.usual_tolerance(), "") for known in parameters})
        self.required.offer({name: name for name in stations})
        self.costs.offer({name: (name, "") for name in stations})
        self.count.setMaximum(max(len(stations) - 1, 1))
        self.choices.fill(self.session.data)

    def _settings(self) -> PlanSettings | None:
        try:
            return PlanSettings(
                self.stops.stops(), self.criteria.typed(1), self.criteria.typed(2), self.choices.settings()
            )
        except InputError as error:
            self.fail(str(error))
            return None

    def run(self) -> None:
        data = self.session.data
        if settings := self._settings():
            self.start("Judging the plan", lambda progress: plan(data, settings, progress))

    def suggest(self) -> None:
        data = self.session.data
        if criteria := self._settings():
            settings = SuggestSettings(self.count.value(), self.required.ticked(), self.costs.typed(1), criteria)
            self.start("Searching", lambda progress: suggest(data, settings, progress))

    def _plan(self) -> Plan | None:
        return plan_in(self.run_on_show.result) if self.run_on_show else None

    def present(self, result: Plan | Suggestion | None) -> None:
        super().present(result)
        if shown := self._plan():
            self.stops.tick(shown.settings.stops)

    def adopt(self) -> None:
        data, shown = self.session.data, self._plan()
        if shown is None:
            return
        doubtful = sum(verdict.outcome != "estimate" for verdict in shown.verdicts)
        doubts = [f"{doubtful} of these series did not pass; their estimates will carry a warning."] * bool(doubtful)
        doubts += ["This replaces the plan that is adopted now."] * bool(self.session.project.adoption)
        if not doubts or dialogs.ask(self, " ".join(doubts), ["Adopt"]):
            self.session.run(
                "Adopting the plan", lambda progress: adopt(data, shown, progress), self._adopted, self.fail
            )

    def _adopted(self, adoption: Adoption) -> None:
        self.session.update(adoption=adoption)
        self.main.go("Estimate")
