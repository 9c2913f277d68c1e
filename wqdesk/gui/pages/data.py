"""Data: what was imported, and the analyst's edits to it."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDoubleSpinBox

from wqdesk.analysis import edits
from wqdesk.data.edits import Edit
from wqdesk.data.panel import PERIODS, Pairing
from wqdesk.errors import InputError
from wqdesk.gui.pages.base import Page
from wqdesk.gui.rename_dialog import ask_new_name
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Choice
from wqdesk.importing.layout.headers import split_unit
from wqdesk.views import data as views

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

_SHALLOWEST = -0.5


class DataPage(Page):
    def __init__(self, window: "Window") -> None:
        super().__init__(window, "Add files…", "Merge more spreadsheets, such as next month's, into the project.")
        add, put = self.form.add, self.form.put
        self.station = add("Station", Choice(), "The station of the Series tab.").on_pick(self._show_series)
        put(
            self.idle_button(
                "Rename or merge station…", self.rename_station, "Give it another station's name to merge the two."
            )
        )
        self.parameter = add("Parameter", Choice(), "The parameter of the Coverage and Series tabs.").on_pick(
            self._offer_views
        )
        put(
            self.idle_button(
                "Rename or merge parameter…",
                self.rename_parameter,
                "Give it another parameter's name to merge the two.",
            )
        )
        self.form.column.addSpacing(10)
        tip = "Stations are visited on different days, so their results are averaged and paired by this period."
        self.period = add("Pair stations by", Choice({period: period for period in PERIODS}), tip).on_pick(
            self._set_pairing
        )
        self.sample_depth = add(
            "Depth", QDoubleSpinBox(), "Where a visit has several depths, use the results nearest to this one."
        )
        self.sample_depth.setRange(_SHALLOWEST, 11_000)
        self.sample_depth.setSingleStep(0.5)
        self.sample_depth.setSuffix(" m")
        self.sample_depth.setSpecialValueText("the shallowest")
        self.sample_depth.setKeyboardTracking(False)
        self.sample_depth.editingFinished.connect(self._set_pairing)
        self.form.column.addSpacing(10)
        self.exclude = put(
            self.idle_button(
                "Exclude selected values",
                self.exclude_selected,
                "Select rows in a table of results first. Ctrl+Z undoes it.",
            )
        )
        tip = "Take the file that was added last out of the project. Ctrl+Z undoes it."
        self.remove = put(self.idle_button("Remove the last file…", self.remove_last_file, tip))
        self.tabs.shown.connect(self.enable_buttons)
        self.tabs.panel.table.table.selectionModel().selectionChanged.connect(self.enable_buttons)

    def enable_buttons(self) -> None:
        super().enable_buttons()
        panel, idle = self.tabs.panel, not self.session.runner.busy
        self.exclude.setEnabled(
            idle and panel.view.result_ids is not None and panel.table.table.selectionModel().hasSelection()
        )
        self.exclude.setText(
            "Use the later values instead" if panel.view.title == "Conflicts" else "Exclude selected values"
        )
        self.remove.setEnabled(idle and len(self.session.data.files) > 1)
        self.period.setEnabled(idle)
        self.sample_depth.setEnabled(idle)

    def fill_choices(self) -> None:
        data = self.session.data
        self.station.offer({name: name for name in data.measurements.stations})
        self.parameter.offer({None: "All parameters"} | {known: known.title for known in data.measurements.parameters})
        self.period.choose(data.pairing.period)
        self.sample_depth.setValue(_SHALLOWEST if data.pairing.depth is None else data.pairing.depth)

    def show_results(self, data_changed: bool) -> None:
        if data_changed:
            data = self.session.data
            receipt = views.receipt_lines(data.dataset.receipt, len(data.measurements.results))
            self.say([views.overview(data), *receipt[:3], *[views.SIMULATED] * data.simulated])
            conflicts = len(data.dataset.conflicts)
            self.banner.say(
                f"{conflicts:,} results differ from ones already held. See the Conflicts tab." * bool(conflicts), False
            )
            self._offer_views()

    def _offer_views(self) -> None:
        data = self.session.data
        dataset, measurements = data.dataset, data.measurements
        station, parameter = self.station.currentIndex(), self.parameter.currentIndex() - 1
        self.tabs.offer(
            {
                "Coverage": lambda: views.coverage_view(measurements, parameter if parameter >= 0 else None),
                "Series": lambda: views.series_view(measurements, station, max(parameter, 0)),
                "Results": lambda: views.results_view(measurements),
                "Parameters": lambda: views.parameters_view(measurements),
                "Suspect values": lambda: views.suspects_view(measurements),
                "Conflicts": lambda: views.conflicts_view(dataset),
                "Receipt": lambda: views.receipt_view(dataset.receipt),
                "Edits": lambda: views.edits_view(data),
            }
        )

    def _show_series(self) -> None:
        self._offer_views()
        self.tabs.go("Series")

    def run(self) -> None:
        self.main.files.choose_and_import()

    def _set_pairing(self) -> None:
        pairing = Pairing(self.period.value, None if self.sample_depth.value() < 0 else self.sample_depth.value())
        if pairing != self.session.data.pairing and not self.session.runner.busy:
            self.session.change("the period or depth", pairing=pairing)

    def _apply(self, what: str, *more: Edit) -> None:
        self.session.change(what, edits=(*self.session.data.edits, *more))

    def exclude_selected(self) -> None:
        view, rows, measurements = (
            self.tabs.panel.view,
            self.tabs.panel.table.selected_rows(),
            self.session.data.measurements,
        )
        if view.result_ids is not None and len(rows):
            keys = view.result_ids[rows]
            self.session.run(
                "Excluding",
                lambda progress: edits.exclusions(measurements, keys),
                lambda found: self._apply("the exclusion", *found),
            )

    def remove_last_file(self) -> None:
        data = self.session.data
        if dialogs.ask(self, f"Remove the results of {data.files[-1].name} from the project?", ["Remove"]):
            self.session.change("the removal", **edits.without_last_file(data))

    def rename_station(self) -> None:
        measurements, old = self.session.data.measurements, self.station.value
        if new := ask_new_name(self, old, measurements.stations):
            self._apply("the renaming", edits.station_rename(measurements, old, new))

    def rename_parameter(self) -> None:
        measurements, old = self.session.data.measurements, self.parameter.value
        if old is None:
            self.banner.say("Choose the parameter to rename first.", problem=False)
        elif new := ask_new_name(self, old.title, [known.title for known in measurements.parameters]):
            try:
                self._apply("the renaming", edits.parameter_rename(measurements, old, new, *split_unit(new)))
            except InputError as error:
                self.banner.say(str(error))
