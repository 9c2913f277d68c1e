"""The question of which gauge a station's flow is from, to answer in one click."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from wqdesk.data.flow import Flows
from wqdesk.data.names import station_in_words, station_name
from wqdesk.gui.session import Session
from wqdesk.gui.widgets.basic import Banner, Choice, across, button, described
from wqdesk.language import tr


class GaugeOffer(QWidget):
    """The offer of a gauge, hidden unless the station has no daily flow and another has flow."""

    def __init__(self, session: Session, once_linked: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._once_linked = session, once_linked
        self._station = ""
        self._gauges: list[str] = []
        tip = tr("The station whose flow is used. It is kept in the set-up.")
        self.question = Banner()
        self.only = button("", lambda: self._link(self._gauges[0]), tip)
        self.several = described(Choice(), tr("Flow gauge"), tip)
        self.several.on_pick(lambda: self._link(self.several.value))
        self.setLayout(across(self.question, self.only, self.several, grow=self.question))
        self.hide()

    def offer(self, station: str) -> None:
        """Ask about this station, if there is anything to ask. An empty code asks nothing."""
        data = self._session.data
        self._station = station
        self._gauges = Flows(data).gauges_to_offer(station) if station and station in data.stations else []
        self.setVisible(bool(self._gauges))
        if not self._gauges:
            return
        question = tr(
            "{station} has no daily flow of its own. Link a gauge only if it is on the same river.",
            station=station_in_words(station),
        )
        self.question.say(question, problem=False)
        use_it = tr("Use the flow of {gauge}", gauge=station_in_words(self._gauges[0]))
        self.only.setText(use_it.replace("&", "&&"))
        self.only.setAccessibleName(use_it)
        self.only.setVisible(len(self._gauges) == 1)
        self.several.offer({"": tr("Choose a gauge")} | {code: station_name(code) for code in self._gauges})
        self.several.choose("")
        self.several.setVisible(len(self._gauges) > 1)

    def _link(self, gauge: str) -> None:
        if gauge:
            setup = self._session.project.setup.with_cells("stations", [(self._station, "gauge", gauge)])
            self._session.change_setup(tr("the change to the flow"), setup)
            if not self._session.runner.busy:
                self._once_linked()
