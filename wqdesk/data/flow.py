"""Each station's flow in m³/s, from its own readings or from a gauge. The scope never narrows it."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from wqdesk.data.censoring import stand_ins
from wqdesk.data.edits import renamed_station
from wqdesk.data.measurements import is_context, is_held
from wqdesk.data.names import as_spelt, listed_stations, name_key, station_in_words
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.units import converter
from wqdesk.errors import InputError
from wqdesk.language import Reason, fixed_reason, listed, reason, tr, tr_noop

_NAMED_AFTER_FILE = "import.station-from-sheet"
"""The code of the importer's note on a file that names no station."""


class FlowRecord(NamedTuple):
    times: np.ndarray
    """In order."""
    values: np.ndarray
    """In m³/s, already multiplied by `area_ratio`. NaN where `held`."""
    gauge: str
    """The code of the station that recorded it."""
    parameter: Parameter
    area_ratio: float
    """The station's catchment area over the gauge's. 1 unless both are known."""
    held: np.ndarray
    """Marks the readings beyond a step by a unit's factor, which await the analyst's word."""


class NoFlowError(InputError):
    """The data does not settle a station's flow."""

    def __init__(self, why: Reason) -> None:
        super().__init__(str(why))
        self.reason = why


class Flows:
    """Each station's flow. Make one for a run, and ask it about each station."""

    def __init__(self, data: ProjectData) -> None:
        self._data = data
        self._whole = whole = data.dataset.measurements
        self._station = whole.of_results("station")
        self._parameter = whole.results["parameter"].to_numpy()
        self._time = whole.of_results("time")
        self._sampled = ~is_context(whole)
        said = [data.setup.parameters.get(one.name, {}).get("is_flow") for one in whole.parameters]
        self._chosen = {index for index, answer in enumerate(said) if answer == "yes"}
        known = {index for index, one in enumerate(whole.parameters) if one.kind == "flow" and said[index] != "no"}
        self._is_flow = np.isin(self._parameter, list(known | self._chosen))
        self._sampled &= ~self._is_flow
        self._rows_of = pd.Series(self._station).groupby(self._station).indices
        self._held = is_held(whole.results)
        self._is_daily = cache(self._records_between_visits)
        self.gauges = self._codes(self._is_flow)
        """The stations that have any flow."""
        self.sampled = self._codes(self._sampled)
        """The stations that have any result other than context."""

    def gauge_of(self, station: str) -> str:
        """The gauge in the set-up, or else the one that the data leaves no doubt about.

        A gauge of another name may be on another river, so only the analyst links it.
        """
        if typed := self._data.stations[station].gauge:
            stations = self._whole.stations
            gauge = as_spelt(renamed_station(typed, self._data.edits), stations, "station")
            if gauge not in self.gauges:
                raise NoFlowError(gauge_has_no_flow(gauge=gauge, station=station))
            return gauge
        if not self.gauges:
            raise NoFlowError(NO_FLOW)
        others = self._candidates(station)
        if own := self._own_under_another_code(station, others):
            return own
        if station in self.gauges:
            return station
        raise NoFlowError(which_gauge(station=station, gauges=others))

    def gauges_to_offer(self, station: str) -> list[str]:
        """The gauges that the analyst could link to a station. Empty if it has a gauge or a daily flow already."""
        others = [] if self._data.stations[station].gauge else self._candidates(station)
        return [] if self._own_under_another_code(station, others) else list(filter(self._is_daily, others))

    def of(self, station: str, needs_unit: bool = True) -> FlowRecord:
        """A station's flow. Raises NoFlowError, whose message says what to do.

        Without `needs_unit`, a flow that has no unit is given as it was written.
        """
        gauge = self.gauge_of(station)
        at_gauge = self._at(gauge, self._is_flow)
        index = self._flow_parameter(gauge, at_gauge)
        parameter = self._whole.parameters[index]
        if needs_unit and not parameter.identity.unit:
            raise NoFlowError(no_unit(parameter=parameter.name))
        convert = converter(parameter.identity.unit or "m3/s", "m3/s")
        if convert is None:
            raise NoFlowError(not_a_flow_unit(parameter=parameter.name, unit=parameter.identity.unit))
        rows = at_gauge[self._parameter[at_gauge] == index]
        rows = rows[np.argsort(self._time[rows], kind="stable")]
        values = convert(stand_ins(self._whole.results.iloc[rows], np.zeros(len(rows)), self._time[rows]))
        own_area, gauge_area = (self._data.stations[code].catchment_area for code in (station, gauge))
        ratio = own_area / gauge_area if own_area and gauge_area else 1.0
        held = self._held[rows]
        return FlowRecord(self._time[rows], np.where(held, np.nan, values * ratio), gauge, parameter, ratio, held)

    def own(self, station: str) -> FlowRecord | None:
        """A station's flow, if the data settles it and it is not another station's reading taken as it is."""
        try:
            record = self.of(station)
        except NoFlowError:
            return None
        is_borrowed = record.gauge != station and record.gauge in self.sampled and record.area_ratio == 1
        is_shared = (
            sum(one.gauge == record.gauge for one in self._data.stations.values()) > 1 and record.area_ratio == 1
        )
        return None if is_borrowed or (is_shared and record.gauge != station) or record.held.all() else record

    def _candidates(self, station: str) -> list[str]:
        """The other stations with flow. Empty if the station is a gauge itself."""
        others = [gauge for gauge in self.gauges if gauge != station]
        return others if others and not self._is_daily(station) else []

    def _own_under_another_code(self, station: str, gauges: list[str]) -> str:
        """The one gauge with the station's name, or a lone station's lone gauge if its file names none. Else empty."""
        namesakes = [gauge for gauge in gauges if self._names(gauge) & self._names(station)]
        if len(namesakes) == 1:
            return namesakes[0]
        unnamed = [note.values["name"] for note in self._data.dataset.receipt.notes if note.code == _NAMED_AFTER_FILE]
        return gauges[0] if self.sampled == (station,) and len(gauges) == 1 and gauges[0] in unnamed else ""

    def _names(self, station: str) -> set[str]:
        return {name_key(station), name_key(self._data.stations[station].name or station)}

    def _flow_parameter(self, gauge: str, rows: np.ndarray) -> int:
        """Of a gauge's flows, the one that the set-up names, or the one with over twice the days of any other."""
        present = set(np.unique(self._parameter[rows]).tolist())
        candidates = sorted(present & self._chosen or present)
        days = {index: len(self._days(rows[self._parameter[rows] == index])) for index in candidates}
        rivals = [index for index in candidates if 2 * days[index] >= max(days.values())]
        if len(rivals) > 1:
            names = [self._whole.parameters[index].name for index in rivals]
            raise NoFlowError(which_flow(gauge=gauge, parameters=names))
        return rivals[0]

    def _records_between_visits(self, station: str) -> bool:
        """Whether most of its flow is from days without a sample, as a gauge's is."""
        flow_days = self._days(self._at(station, self._is_flow))
        on_visits = np.isin(flow_days, self._days(self._at(station, self._sampled)))
        return 2 * int(on_visits.sum()) < len(flow_days)

    def _at(self, station: str, among: np.ndarray) -> np.ndarray:
        """The rows of a station's results, of those that are marked."""
        rows = self._rows_of.get(self._whole.stations.index(station), np.zeros(0, int))
        return rows[among[rows]]

    def _days(self, rows: np.ndarray) -> np.ndarray:
        return np.unique(self._time[rows].astype("M8[D]"))

    def _codes(self, rows: np.ndarray) -> tuple[str, ...]:
        stations = self._whole.stations
        return tuple(stations[index] for index in np.flatnonzero(np.bincount(self._station[rows])))


NO_FLOW = fixed_reason(
    "flow.none", tr_noop("The data holds no flow. Import a file of daily flow, with a heading such as “Flow (m³/s)”.")
)


@reason("flow.which-gauge")
def which_gauge(station: str, gauges: list[str]) -> str:
    return tr(
        "{station} has no flow of its own. Choose its flow gauge in the set-up, or with --gauge, from: {gauges}.",
        station=station_in_words(station),
        gauges=listed_stations(gauges, 30),
    )


@reason("flow.gauge-has-none")
def gauge_has_no_flow(gauge: str, station: str) -> str:
    return tr(
        "{gauge} is the flow gauge of {station}, but has no flow. Import its flow, or choose another gauge.",
        gauge=station_in_words(gauge),
        station=station_in_words(station),
    )


@reason("flow.which-parameter")
def which_flow(gauge: str, parameters: list[str]) -> str:
    return tr(
        "{gauge} has more than one flow: {parameters}. Mark one as the flow in the set-up, or with --flow.",
        gauge=station_in_words(gauge),
        parameters=listed(parameters),
    )


@reason("flow.no-unit")
def no_unit(parameter: str) -> str:
    return tr(
        "{parameter} has no unit. Give it one by renaming it on the Data page, as “{parameter} (m³/s)” or "
        "“{parameter} (ft³/s)”, or with --unit.",
        parameter=parameter,
    )


@reason("flow.wrong-unit")
def not_a_flow_unit(parameter: str, unit: str) -> str:
    return tr(
        "{parameter} is in {unit}, which is not a unit of flow such as m³/s, L/s, ft³/s or ML/d.",
        parameter=parameter,
        unit=unit,
    )
