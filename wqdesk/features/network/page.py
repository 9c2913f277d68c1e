"""The Network page."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from wqdesk.data.measurements import usual_parameter
from wqdesk.data.network import RiverNetwork
from wqdesk.features.network import distance_views, views
from wqdesk.features.network.analysis import CorrelateSettings, Correlations, correlate
from wqdesk.features.network.editor import NetworkEditor
from wqdesk.gui.pages.base import Page, PageContext
from wqdesk.gui.pages.setting_inputs import SettingInputs
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Choice, across, down, label
from wqdesk.gui.widgets.view_panel import ViewPanel
from wqdesk.gui.widgets.view_tabs import Tab
from wqdesk.importing.rivers.river_lines import along_river_lines
from wqdesk.language import tr
from wqdesk.presentation.network_notes import distance_view, network_notes, network_warnings
from wqdesk.presentation.views import empty_view


class NetworkPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(
            context, tr("Import a network…"), tr("A table of river kilometres, links, distances or coordinates.")
        )
        put = self.form.put
        self.parameter = self.form.add(tr("Parameter"), Choice(), tr("The parameter to correlate.")).on_pick(
            self._offer_views
        )
        self.method = SettingInputs(self.form, CorrelateSettings)
        self.method.on_pick(self._remember_method)
        self.form.column.addSpacing(10)
        put(label(tr("River network"), bold=True))
        self.about = put(label(muted=True))
        put(self.idle_button(tr("Type or edit…"), self.edit, tr("Enter the network in a table.")))
        tip = tr("Measure along mapped rivers. The network needs coordinates first.")
        self.lines = put(self.idle_button(tr("Add river lines…"), self.add_lines, tip))
        self.remove = put(self.idle_button(tr("Remove"), lambda: self._use(None), tr("Work without a network.")))
        self._found: Callable[[], Correlations] | None = None
        self.scatter = ViewPanel()
        self.scatter.setFixedSize(330, 370)
        self.right.removeWidget(self.tabs)
        self.right.addLayout(across(self.tabs, down(self.scatter, None), grow=self.tabs), 1)
        self.tabs.shown.connect(self._view_shown)
        self.tabs.panel.table.picked.connect(lambda row, column: self._show_pair(row, column - 1))

    def enable_buttons(self) -> None:
        super().enable_buttons()
        network, idle = self.session.data.network, not self.session.runner.busy
        self.lines.setEnabled(idle and network is not None and network.places is not None)
        self.remove.setEnabled(idle and network is not None)

    def forget(self) -> None:
        super().forget()
        self._found = None

    def fill_choices(self) -> None:
        if self.session.has_data:
            measurements = self.session.data.measurements
            self.parameter.offer(
                {known.name: known.title for known in measurements.parameters}, usual_parameter(measurements)
            )
        else:
            self.parameter.offer({})

    def show_setup(self) -> None:
        self.method.set("method", self.session.project.choices.get(self.feature.key, CorrelateSettings.method))

    def _remember_method(self) -> None:
        """The report uses it too."""
        project = self.session.project
        choices = project.choices | {self.feature.key: self.method.values()["method"]}
        self.session.update(replace(project, choices=choices))
        self._offer_views()

    def show_results(self, data_changed: bool) -> None:
        if not data_changed:
            return
        network = self.session.data.named_network
        if network:
            self.about.setText("\n\n".join([network.source, *network_notes(network, self._stations())])[:700])
            self.banner.say(" ".join(network_warnings(network, self._stations())), problem=False)
        else:
            self.about.setText(tr("None yet."))
        self._offer_views()

    def _stations(self) -> tuple[str, ...]:
        return self.session.data.measurements.stations if self.session.has_data else ()

    def _offer_views(self) -> None:
        data, settings = self.session.data, CorrelateSettings(self.parameter.value, **self.method.values())
        network, tabs = data.named_network, []
        found = self._found = cache(lambda: correlate(data, settings))
        if self.session.has_data:
            tabs.append(Tab("correlations", tr("Correlations"), lambda: views.correlation_view(found())))
            tabs.append(
                Tab(
                    "station_pairs",
                    tr("Against distance") if network else tr("Pairs"),
                    lambda: views.pair_list(found()),
                )
            )
        none = empty_view(tr("There is no river network yet. Import one, or type it in, with the buttons on the left."))
        tabs.append(Tab("distances", tr("Distances"), lambda: distance_view(network) if network else none))
        tabs.append(Tab("river", tr("River"), lambda: distance_views.river_view(network) if network else none))
        if network and network.snap_metres is not None:
            tabs.append(Tab("snapping", tr("Snapping"), lambda: distance_views.snaps_view(network)))
        self.tabs.offer(tabs)

    def _view_shown(self) -> None:
        on_correlations, network = self.tabs.panel.view.key == "correlations", self.session.data.network
        self.scatter.setVisible(on_correlations)
        if on_correlations and self._found:
            self.say([views.correlation_answer(self._found()), tr("Click a cell to see its scatter plot.")])
            self.suspects.name(self._found().suspects)
            self._show_pair(*views.closest_pair(self._found()))
        else:
            self.say(distance_views.network_answer(network) if network else [])
            self.suspects.name(())

    def _show_pair(self, first: int, second: int) -> None:
        if self.tabs.panel.view.key == "correlations" and self._found and not self.tabs.runner.busy:
            self.scatter.show_view(views.pair_scatter(self._found(), first, second))

    def run(self) -> None:
        if path := dialogs.choose_file(self, tr("Import a river network")):
            self.importer.import_paths([path], lambda: self.tabs.go("river"))

    def edit(self) -> None:
        NetworkEditor(self, self.session.data.named_network, self._stations(), self._use).open()

    def add_lines(self) -> None:
        network = self.session.data.network
        path = dialogs.choose_file(self, tr("Add river lines"), tr("River lines") + " (*.gpkg *.shp *.geojson *.json)")
        if network and path:
            doing = tr("Measuring along the river")
            self.session.run(
                doing, lambda progress: along_river_lines(network, path, progress), self._use, self.banner.say
            )

    def _use(self, network: RiverNetwork | None) -> None:
        self.session.change_data(
            tr("the network"), replace(self.session.data, network=network), lambda: self.tabs.go("river")
        )
