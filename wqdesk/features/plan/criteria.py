"""What a plan's typed settings mean for one panel."""

from wqdesk.data.limits import Limit, Tolerance
from wqdesk.data.names import find_name
from wqdesk.data.panel import Panel, Series
from wqdesk.data.parameters import find_parameter
from wqdesk.features.plan.results import PlanSettings, Stop


def closed_series(panel: Panel, stops: tuple[Stop, ...]) -> list[Series]:
    closed: set[Series] = set()
    for stop in stops:
        station = find_name(stop.station, panel.stations, "station")
        if stop.parameter:
            closed.add((station, find_parameter(stop.parameter, panel.parameters)))
        else:
            closed.update(panel.whole_station(station))
    return sorted(closed)


def tolerances_of(panel: Panel, settings: PlanSettings) -> list[Tolerance]:
    """By parameter."""
    typed = {find_parameter(name, panel.parameters): text for name, text in settings.tolerances.items()}
    return [Tolerance.parse(typed.get(index, ""), parameter) for index, parameter in enumerate(panel.parameters)]


def limits_of(panel: Panel, settings: PlanSettings) -> dict[int, Limit]:
    """By parameter, for those that have one."""
    typed = {find_parameter(name, panel.parameters): text for name, text in settings.limits.items()}
    return {index: Limit.parse(text, panel.parameters[index]) for index, text in typed.items() if text}
