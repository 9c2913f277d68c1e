"""What the window and the report both work out about a chart."""

from collections.abc import Sequence

import numpy as np

from wqdesk.data import limits
from wqdesk.language import listed, tr, tr_plural
from wqdesk.presentation.charts import Chart, HeatMap, KeyEntry, Limit, Trace
from wqdesk.presentation.colours import GREY
from wqdesk.presentation.views import View


def pictures_of(view: View) -> list[Chart | HeatMap]:
    """What a view has to draw."""
    if not len(view):
        return []
    if view.heat_map is not None and len(view.columns) > 1:
        return [view.heat_map]
    return [chart for chart in view.charts if chart.traces]


def lies_down(chart: Chart, view: View) -> bool:
    """Whether names run down the side, and values across."""
    return any(view[trace.y].kind == "text" for trace in chart.traces)


def value_keys(trace: Trace, lying: bool) -> list[str]:
    """The columns that a trace draws along the axis of values, its own value first."""
    keys = [trace.x if lying else trace.y, trace.lower, trace.upper, *(trace.whiskers or ())]
    return [key for key in keys if key]


def plotted_values(chart: Chart, view: View) -> list[np.ndarray]:
    """Each trace's own values."""
    lying = lies_down(chart, view)
    return [np.asarray(view[value_keys(trace, lying)[0]].values[trace.rows], float) for trace in chart.traces]


def key_of(chart: Chart, view: View) -> list[KeyEntry]:
    """A chart's key. Where no trace is named, it names the column that is drawn, if that has one colour."""
    lying = lies_down(chart, view)
    entries = [KeyEntry(trace.name, trace.colour, trace.style) for trace in chart.traces if trace.name]
    entries += chart.key
    if not entries and chart.traces and not (first := chart.traces[0]).colours:
        entries.append(KeyEntry(view[value_keys(first, lying)[0]].title, first.colour, first.style))
    entries += [KeyEntry(limit.name, limit.colour, "dashed") for limit in chart.limits]
    if chart.shade_from is not None:
        entries.append(KeyEntry(tr("Test period"), GREY, "band"))
    logarithmic = chart.log_x if lying else chart.log_y
    if logarithmic and (lost := sum(int((values <= 0).sum()) for values in plotted_values(chart, view))):
        text = tr_plural(
            "{count:,} value of zero or less is not drawn", "{count:,} values of zero or less are not drawn", lost
        )
        entries.append(KeyEntry(text, "", "labels"))
    return list(dict.fromkeys(entries))


def read_out(chart: Chart, view: View, trace: Trace, row: int) -> str:
    """What is said of the point under the pointer, a line for each of its columns."""
    lying = lies_down(chart, view)
    keys = [*chart.hover]
    if not chart.is_map and not chart.bare:
        keys += [trace.y if lying else trace.x, *value_keys(trace, lying), trace.labels]
    lines = [chart.title, trace.name]
    for key in dict.fromkeys(filter(None, keys)):
        column = view[key]
        if text := column.text(row):
            value = f"{text} {column.unit}".strip()
            lines.append(tr("{name}: {value}", name=column.title, value=value))
    return "\n".join(filter(None, lines))


def limit_lines(limit: limits.Limit | None, unit: str, stations: Sequence[str] = ()) -> tuple[Limit, ...]:
    """A line for each end of a limit. Name the `stations` if it is not that of the whole chart."""
    if limit is None:
        return ()
    name = tr("Limit: {limit}", limit=limit.words(unit))
    if stations:
        name = tr("Limit at {stations}: {limit}", stations=listed(stations, 2), limit=limit.words(unit))
    return tuple(Limit(name, end) for end in (limit.minimum, limit.maximum) if np.isfinite(end))
