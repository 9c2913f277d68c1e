"""The Overview page, on which a project opens."""

from PySide6.QtCore import QModelIndex, Qt

from wqdesk.analyses.overview.results import OverviewSettings
from wqdesk.features.overview.findings import findings_of
from wqdesk.features.overview.stations import map_topic, station_table
from wqdesk.gui.pages.base import PageContext
from wqdesk.gui.pages.live_page import LivePage
from wqdesk.gui.pages.year_choice import YearChoice
from wqdesk.language import tr
from wqdesk.presentation.views import Evidence, Section
from wqdesk.project.run import Run

_PAGE_OF_COLUMN = {"results": "summary", "class": "assess", "breaches": "summary", "newer": "summary"}


class OverviewPage(LivePage):
    def __init__(self, context: PageContext) -> None:
        super().__init__(context)
        self.year = YearChoice(self)
        tip = tr("Write this page as a report of a few pages, in Word or PDF.")
        self.form.add_button(self.idle_button(tr("Yearly report…"), self.session.brief_wanted.emit, tip, primary=True))
        self.findings = self.body.lead.table
        self.findings.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.findings.table.clicked.connect(self._finding_picked)
        self.findings.table.activated.connect(self._finding_picked)
        self.body.lead.picked.connect(self._station_picked)
        self.body.lead.cell_picked.connect(self._cell_picked)

    def settings(self) -> OverviewSettings:
        return OverviewSettings()

    def presented(self, section: Section) -> None:
        found = self.result
        shown = found.assessment.year if found.assessment and found.all_breaches.empty else found.year
        has_year = found.assessment or len(found.all_breaches)
        self.year.show_years(range(found.first_day.year, found.last_day.year + 1) if has_year else (), shown)
        self.body.lead.share_width(9, 11)
        self.findings.note.setText(tr("Click a finding or a station to see its evidence."))

    def shown_runs(self) -> list[Run]:
        """The run, only while the page is in view: every project passes through it, which asks for no report."""
        return super().shown_runs() if self.isVisible() else []

    def _finding_picked(self, index: QModelIndex) -> None:
        if self.result and self.isVisible():
            finding = findings_of(self.result).leading[self.findings.model.rows[index.row()]]
            self.session.evidence_wanted.emit(finding.evidence)

    def _station_picked(self, key: str, row: int) -> None:
        if self.result and (station := self.body.lead.pictures[0].view["station"].values[row]):
            self._show_station(map_topic(self.result), station)

    def _cell_picked(self, key: str, row: int, column: int) -> None:
        if self.result:
            page = _PAGE_OF_COLUMN.get(self.body.lead.pictures[0].view.columns[column].key, "trend")
            self._show_station(page, station_table(self.result).index[row])

    def _show_station(self, page: str, station: str) -> None:
        """Go to a station on a page. For breaches, show its parameter that breached most in the year."""
        samples, table, parameter = self.result.judged, self.result.breaches, ""
        own = table[samples.station_codes[table["series"]] == station]
        if page == "summary" and len(own):
            parameter = samples.parameter_of(own.at[own["breaches"].idxmax(), "series"]).name
        self.session.evidence_wanted.emit(Evidence(page, station=station, parameter=parameter))
