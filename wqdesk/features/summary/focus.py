"""Which series the charts show, where the analyst has not chosen."""

from typing import NamedTuple

import numpy as np

from wqdesk.data.measurements import usual_parameter
from wqdesk.data.parameters import Parameter
from wqdesk.features.summary.results import Summary

_USUAL_STATIONS = 4
_FEW_STATIONS = 8
"""As many as there are colours, so all of them are shown."""


class Focus(NamedTuple):
    parameter: Parameter
    everywhere: np.ndarray
    """Its series."""
    chosen: np.ndarray
    """Those at the chosen stations."""
    against: Parameter | None


def focus_of(found: Summary) -> Focus:
    """By default: the parameter and the stations with most breaches, against flow if there is any."""
    samples, choices = found.samples, found.settings.charts
    breaches = np.bincount(found.breaches["series"], found.breaches["breaches"], samples.count)
    name = choices.parameter
    if name not in samples.parameter_names:
        name = _usual_parameter(found, breaches)
    everywhere = samples.of_parameter(name)
    chosen = everywhere[np.isin(samples.station_codes[everywhere], choices.stations)]
    if not len(chosen):
        results = np.bincount(samples.series)
        ranked = everywhere[np.lexsort((-results[everywhere], -breaches[everywhere]))]
        chosen = everywhere if len(everywhere) <= _FEW_STATIONS else np.sort(ranked[:_USUAL_STATIONS])

    parameter = samples.parameter_of(everywhere[0])
    beside = np.unique(samples.parameter[np.isin(samples.station, samples.station[chosen])])
    others = [samples.measurements.parameters[index] for index in beside]
    others = [other for other in others if other != parameter]
    named = [other for other in samples.measurements.parameters if other.name == choices.against and other != parameter]
    flows = [other for other in others if other.kind == "flow"]
    return Focus(parameter, everywhere, chosen, next(iter(named + flows + others), None))


def _usual_parameter(found: Summary, breaches: np.ndarray) -> str:
    samples = found.samples
    if breaches.any():
        return samples.measurements.parameters[np.bincount(samples.parameter, breaches).argmax()].name
    name = usual_parameter(samples.measurements)
    return name if name in samples.parameter_names else samples.parameter_of(0).name
