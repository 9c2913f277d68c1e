"""One station's samples of a parameter, with the limit that applied to each."""

import numpy as np

from wqdesk.analyses.assessment.results import Assessment
from wqdesk.analyses.assessment.rows import item_of, worst_first
from wqdesk.analyses.assessment.tables import sampled
from wqdesk.analyses.assessment.words import grade_title, reason
from wqdesk.data.conditions import sampled_at
from wqdesk.data.grading.judging import in_item_unit
from wqdesk.data.grading.record import Periods
from wqdesk.data.names import station_in_words
from wqdesk.language import tr
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BLUE, GREY, RED
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.numbers import with_unit
from wqdesk.presentation.views import View, empty_view

_WIDE_RANGE = 50
"""Values that span this factor get a logarithmic axis."""


def samples_view(found: Assessment) -> View:
    """The chart of the chosen series, or else of the chosen station's worst, or else of the worst of all."""
    table, wanted = worst_first(found, sampled(found.by_parameter)), found.settings
    for name, value in (("station", wanted.station), ("parameter", wanted.parameter)):
        table = table[table[name] == value] if (table[name] == value).any() else table
    if table.empty:
        return empty_view()
    row, record, visits = next(table.itertuples()), found.record, found.record.visits
    rule, item = found.rules[row.rule], item_of(found, row)
    at = [one.name for one in visits.parameters].index(row.parameter)
    station = visits.samples["station"].cat.categories.get_loc(row.station)
    rows, _ = Periods(record, np.array([station]), np.array([found.year])).members(item)
    rows = rows[~np.isnan(visits.bounds.low[rows, at])]
    bounds = in_item_unit(visits.bounds.at((rows, at)), visits.parameters[at], rule, row.item)
    values = np.where(bounds.censored & (bounds.low <= 0), bounds.high, bounds.low)
    limits = record.conditions.limits(item, sampled_at(visits, rows, at))
    scale = np.ones(len(rows)) if limits.divisors is None else limits.divisors  # back to the water as it was
    ends = {"minimum": limits.minima[:, row.limit_of] * scale, "maximum": limits.maxima[:, row.limit_of] * scale}

    def numbers(key: str, title: str, own: np.ndarray) -> Column:
        return column(key, title, np.where(np.isfinite(own), own, np.nan), "number", item.unit)

    name = tr("Limit")
    if rule.standard.has_classes and rule.roles[row.item] != "extra":
        name = tr("Limit of {grade}", grade=grade_title(rule, row.limit_of))
    columns = [
        column("date", tr("Date"), record.times[rows], "date"),
        numbers("measured", tr("Measured"), np.where(bounds.censored, np.nan, values)),
    ]
    traces = [Trace(tr("Measured"), "date", "measured", "points")]
    if bounds.censored.any():
        columns.append(numbers("censored", tr("Limit of a < or > result"), np.where(bounds.censored, values, np.nan)))
        traces.append(Trace(tr("< or >, drawn at its limit"), "date", "censored", "hollow", GREY))
    for key, title in (("minimum", tr("Minimum")), ("maximum", tr("Maximum"))):
        if np.isfinite(ends[key]).any():
            columns.append(numbers(key, title, ends[key]))
            traces.append(Trace(name, "date", key, "dashed" if len(rows) > 1 else "crosses", RED))
    if not item.is_counted and limits.divisors is None:
        columns.append(numbers("statistic", item.rule_title, np.full(len(rows), row.value)))
        traces.append(Trace(item.rule_title, "date", "statistic", "line", BLUE))
    drawn = np.concatenate([own[np.isfinite(own)] for own in (values, *ends.values())])
    chart = Chart(
        tr("{parameter} at {station}", parameter=row.parameter, station=station_in_words(row.station)),
        tr("Date"),
        with_unit(row.parameter, item.unit),
        tuple(traces),
        log_y=bool(len(drawn) and 0 < drawn.min() * _WIDE_RANGE < drawn.max()),
    )
    return View("samples", tr("Samples"), columns, reason(found, row), [chart])
