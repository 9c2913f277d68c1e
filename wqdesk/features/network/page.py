"""The page of correlations between stations."""

from dataclasses import replace
from functools import partial

from wqdesk.analyses.correlation.analysis import CorrelateSettings, Correlations, correlate
from wqdesk.data.data_notes import data_notes
from wqdesk.data.measurements import usual_parameter
from wqdesk.data.network import RiverNetwork
from wqdesk.data.project_data import ProjectData
from wqdesk.features.network import views
from wqdesk.features.network.headline import closest_pair
from wqdesk.gui.pages.base import Page, PageContext
from wqdesk.gui.pages.setting_inputs import SettingInputs
from wqdesk.gui.panels.view_tabs import Tab
from wqdesk.gui.runner import Runner
from wqdesk.gui.widgets.basic import Choice, link, show_row
from wqdesk.language import tr
from wqdesk.presentation.views import Section, View
from wqdesk.runtime.progress import Progress


def _beside_the_heat_map(found: Correlations, network: RiverNetwork | None, station: int | None = None) -> View:
    """The map, or without a network the closest pair's scatter plot."""
    first, second = closest_pair(found) or (0, 1)
    if network is None or not network.has_any(found.stations):
        return views.pair_scatter(found, first, second)
    return views.correlation_map(found, network, first if station is None else station)


def _correlations(
    data: ProjectData, settings: CorrelateSettings, progress: Progress
) -> tuple[Correlations, Section, list[str]]:
    """The correlations, the page's section, and the notes on the results that they leave out."""
    found, network = correlate(data, settings, progress), data.named_network
    section = views.correlation_section(found)
    leading = [replace(section.views[0], note=""), _beside_the_heat_map(found, network)]
    headline = [*section.headline, tr("Click a cell to see its scatter plot.")]
    section = replace(section, headline=headline, views=leading, lead=[view.key for view in leading])
    return found, section, list(map(str, data_notes(data)))


class CorrelationsPage(Page):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context, tr("Update"), tr(context.feature.title))
        self.primary.hide()
        tip = tr("The parameter to correlate.")
        self.parameter = self.form.add(tr("Parameter"), Choice(), tip).on_pick(self._remember_choices)
        self.method = SettingInputs(self.form, CorrelateSettings)
        self.method.on_pick(self._remember_choices)
        self.map_link = link(tr("Show the map"), self._show_map)
        self.headline.actions_row.addWidget(self.map_link)
        self._found: Correlations | None = None
        self._worker = Runner(self)
        self.body.lead.cell_picked.connect(self._show_pair)
        self.body.lead.picked.connect(self._select_station)

    def forget(self) -> None:
        super().forget()
        self._found = None
        self._worker.drop()

    def release(self) -> None:
        super().release()
        self._found = None
        self._worker.drop()
        self.show_nothing()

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

    def _remember_choices(self) -> None:
        """The report uses them too."""
        project = self.session.project
        choices = project.choices | {
            self.feature.key: self.method.values()["method"],
            views.VIEWED_KEY: self.parameter.value,
        }
        self.session.update(replace(project, choices=choices))
        self.run()

    def show_results(self, data_changed: bool) -> None:
        if data_changed:
            self.run()

    def run(self) -> None:
        data, settings = self.session.data, CorrelateSettings(self.parameter.value, **self.method.values())
        self._found = None
        self._worker.drop()
        self.map_link.hide()
        for choice in (self.parameter, self.method.inputs["method"]):
            show_row(choice, self.session.has_data)
        if self.session.has_data:
            self._worker.start(partial(_correlations, data, settings), self._show, self._show_none)
        else:
            self.show_nothing(tr("Which stations follow each other?"), tr("Import a spreadsheet of results first."))

    def _show(self, worked_out: tuple[Correlations, Section, list[str]]) -> None:
        found, section, notes = worked_out
        self._found, network = found, self.session.data.named_network
        tabs = [
            Tab("correlations", tr("Correlations"), lambda: replace(views.correlation_view(found), heat_map=None)),
            Tab("station_pairs", tr("Against distance") if network else tr("Pairs"), lambda: views.pair_list(found)),
        ]
        self.show_section(section, tabs)
        self.show_notes(notes)

    def _show_none(self, why: str) -> None:
        self.show_nothing(why, tr("Choose another parameter."))

    def _show_pair(self, key: str, row: int, column: int) -> None:
        if self._found:
            self.body.lead.show_beside(views.pair_scatter(self._found, row, column - 1))
            self.map_link.setVisible(self.session.data.named_network is not None)

    def _select_station(self, key: str, row: int) -> None:
        pictures = self.body.lead.pictures_with("river")
        if self._found and pictures and key == "river":
            self._show_map(self._found.stations.index(pictures.view["station"].text(row)))

    def _show_map(self, station: int | None = None) -> None:
        self.map_link.hide()
        if self._found:
            self.body.lead.show_beside(_beside_the_heat_map(self._found, self.session.data.named_network, station))
