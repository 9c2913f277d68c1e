"""Network: which stations follow each other, and how far apart they are."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from wqdesk.analysis.correlate import METHODS, Correlations, correlate
from wqdesk.data.measurements import usual_parameter
from wqdesk.data.network import RiverNetwork
from wqdesk.gui.network_editor import NetworkEditor
from wqdesk.gui.pages.base import Page
from wqdesk.gui.widgets import dialogs
from wqdesk.gui.widgets.basic import Choice, across, down, label
from wqdesk.gui.widgets.view_tabs import ViewPanel
from wqdesk.importing.rivers.river_lines import along_river_lines
from wqdesk.presentation.views import View, empty_view
from wqdesk.runtime.progress import Progress
from wqdesk.views import network as views

if TYPE_CHECKING:
    from wqdesk.gui.window import Window

_NO_NETWORK = "There is no river network yet. Import one, or type it in, with the buttons on the left."
_LINES = "River lines (*.gpkg *.shp *.geojson *.json)"


class NetworkPage(Page):
    def __init__(self, window: "Window") -> None:
        super().__init__(window, "Import a network…", "A table of river kilometres, links, distances or coordinates.")
        self.parameter = self.form.add("Parameter", Choice(), "The parameter to correlate.").on_pick(self._offer_views)
        tip = "Temperatures always correlate through the seasons. Remove the seasons to see what else stations share."
        self.method = self.form.add("Correlation", Choice(METHODS), tip).on_pick(self._offer_views)
        self.form.column.addSpacing(10)
        self.form.put(label("River network", bold=True))
        self.about = self.form.put(label(muted=True))
        self.form.put(self.idle_button("Type or edit…", self.edit, "Enter the network in a table."))
        self.lines = self.form.put(
            self.idle_button(
                "Add river lines…", self.add_lines, "Measure along mapped rivers. The network needs coordinates first."
            )
        )
        self.remove = self.form.put(self.idle_button("Remove", lambda: self._use(None), "Work without a network."))
        self._found: Callable[[], Correlations] | None = None
        self.scatter = ViewPanel()
        self.scatter.setFixedSize(330, 370)
        self.right.removeWidget(self.tabs)
        self.right.addLayout(across(self.tabs, down(self.scatter, None), grow=self.tabs), 1)
        self.tabs.shown.connect(self._shown)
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
        parameters = self.session.data.measurements.parameters if self.session.has_data else ()
        self.parameter.offer(
            {known.name: known.title for known in parameters},
            usual_parameter(self.session.data.measurements) if parameters else None,
        )

    def show_results(self, data_changed: bool) -> None:
        if data_changed:
            network = self.session.data.named_network
            notes = views.network_notes(network, self._stations()) if network else []
            self.about.setText("\n\n".join([network.source, *notes])[:700] if network else "None yet.")
            self.banner.say(
                " ".join(views.network_warnings(network, self._stations())) if network else "", problem=False
            )
            self._offer_views()

    def _stations(self) -> tuple[str, ...]:
        return self.session.data.measurements.stations if self.session.has_data else ()

    def _offer_views(self) -> None:
        data, parameter, method = self.session.data, self.parameter.value, self.method.value
        network = data.named_network
        found = self._found = cache(lambda: correlate(data.panel, parameter, method))
        builders = dict[str, Callable[[], View]]()
        if self.session.has_data:
            builders["Correlations"] = lambda: views.correlation_view(found())
            builders["Against distance" if network else "Pairs"] = lambda: views.pair_list(
                found(), network.kind if network else ""
            )
        builders["Distances"] = lambda: views.distance_view(network) if network else empty_view(_NO_NETWORK)
        builders["River"] = lambda: views.river_view(network) if network else empty_view(_NO_NETWORK)
        if network and network.snap_metres is not None:
            builders["Snapping"] = lambda: views.snaps_view(network)
        self.tabs.offer(builders)

    def _shown(self) -> None:
        on_correlations, network = self.tabs.panel.view.title == "Correlations", self.session.data.network
        self.scatter.setVisible(on_correlations)
        if on_correlations and self._found:
            self.say([views.correlation_answer(self._found()), "Click a cell to see its scatter plot."])
            self._show_pair(*views.closest_pair(self._found()))
        else:
            self.say([views.network_answer(network)] if network else [])

    def _show_pair(self, first: int, second: int) -> None:
        if self.tabs.panel.view.title == "Correlations" and self._found and not self.tabs.runner.busy:
            self.scatter.show_view(views.pair_scatter(self._found(), first, second))

    def run(self) -> None:
        if path := dialogs.choose_file(self, "Import a river network"):
            self.main.files.import_paths([path], lambda: self.tabs.go("River"))

    def edit(self) -> None:
        NetworkEditor(self, self.session.data.named_network, self._stations(), self._use).open()

    def add_lines(self) -> None:
        network, path = self.session.data.network, dialogs.choose_file(self, "Add river lines", _LINES)

        def work(progress: Progress) -> RiverNetwork:
            assert network is not None and path is not None
            return along_river_lines(network, path, progress)

        if network and path:
            self.session.run("Measuring along the river", work, self._use, self.banner.say)

    def _use(self, network: RiverNetwork | None) -> None:
        self.session.change("the network", lambda: self.tabs.go("River"), network=network)
