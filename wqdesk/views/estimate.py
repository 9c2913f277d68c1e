"""Estimates for the closed stations."""

import numpy as np

from wqdesk.analysis.estimate import EstimatedSeries, Estimation
from wqdesk.data.names import counted
from wqdesk.data.panel import period_dates
from wqdesk.language import listed
from wqdesk.models.virtual_station.registry import MODELS
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import BAD, WARNING
from wqdesk.presentation.columns import spread, texts_where, with_gaps
from wqdesk.presentation.numbers import format_value
from wqdesk.presentation.views import Section, View
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column, stacked

NOT_MEASURED = "These values are estimates, not measurements."


def _breaches(series: EstimatedSeries, values: np.ndarray) -> np.ndarray:
    return series.verdict.limit.side(values) != 0 if series.verdict.limit else np.zeros(len(values), bool)


def estimates_view(estimation: Estimation) -> View:
    series = estimation.series
    lengths = [len(one.steps) for one in series]

    def each(texts: list[str]) -> np.ndarray:
        return np.repeat(np.array(texts, object), lengths)

    def joined(field: str) -> np.ndarray:
        return np.concatenate([getattr(one, field) for one in series])

    warnings = [" ".join(texts) for one in series for texts in one.warnings]
    breach = np.concatenate([_breaches(one, one.checks) | _breaches(one, one.predicted) for one in series])
    return titled_view(
        "Estimates",
        [
            column("Station", each([one.verdict.station for one in series])),
            column("Parameter", each([one.verdict.parameter.name for one in series])),
            column("Date", period_dates(joined("steps"), estimation.period), "date"),
            column("Estimate", joined("predicted"), "number", estimate=True),
            column("Low", joined("lower"), "number", tip="The low end of the 90% interval.", estimate=True),
            column("High", joined("upper"), "number", tip="The high end of the 90% interval.", estimate=True),
            column("Unit", each([one.verdict.parameter.unit for one in series])),
            column(
                "Check sample", joined("checks"), "number", tip="What was measured at the closed station, if anything."
            ),
            column(
                "Warnings",
                warnings,
                fills=np.where(breach, BAD, texts_where([bool(text) for text in warnings], WARNING)),
            ),
            column("Source", each([f"estimated by {MODELS[one.verdict.model].title}" for one in series])),
        ],
        f"{NOT_MEASURED} Low and high bound a 90% interval.",
    )


def series_view(estimation: Estimation, series: EstimatedSeries) -> View:
    steps, rows = with_gaps(series.steps)
    verdict, colour = series.verdict, MODELS[series.verdict.model].colour
    parts = {"Estimate": series.predicted, "Low": series.lower, "High": series.upper, "Check sample": series.checks}
    columns = [column("Date", period_dates(steps, estimation.period), "date")]
    columns += [
        column(
            name, spread(values, rows, len(steps)), "number", verdict.parameter.unit, estimate=name != "Check sample"
        )
        for name, values in parts.items()
    ]
    traces = [
        Trace("90% interval", "Date", "Low", "band", colour, upper="High"),
        Trace("Estimate", "Date", "Estimate", "estimate", colour),
    ]
    traces += [Trace("Check sample", "Date", "Check sample", "points")] * bool(np.isfinite(series.checks).any())
    chart = Chart(
        f"Estimated {verdict.parameter.name} at {verdict.station}", "Date", verdict.parameter.title, tuple(traces)
    )
    return titled_view("Estimated series", columns, NOT_MEASURED, [chart], chart_only=True)


def estimation_section(estimation: Estimation) -> Section:
    series = estimation.series
    dates = period_dates(np.concatenate([one.steps for one in series]), estimation.period)
    span = " to ".join(dict.fromkeys(format_value(date, "date") for date in (dates.min(), dates.max())))
    made, warned = (
        sum(int(np.isfinite(one.predicted).sum()) for one in series),
        sum(bool(w) for one in series for w in one.warnings),
    )
    stations = list(dict.fromkeys(one.verdict.station for one in series))
    named = {f"{one.verdict.parameter.name} at {one.verdict.station}": one for one in series}
    answer = [f"{counted(made, 'estimate')} for {listed(stations)}, {span}; {warned:,} with a warning. {NOT_MEASURED}"]
    for what, field in (("A check sample", "checks"), ("An estimate", "predicted")):
        if names := [name for name, one in named.items() if _breaches(one, getattr(one, field)).any()]:
            answer.append(f"{what} breaches the limit for {listed(names, 4)}.")
    answer += [f"{name}: {one.review}" for name, one in named.items() if one.review]
    charted = [
        ({"Station": one.verdict.station, "Parameter": one.verdict.parameter.name}, series_view(estimation, one))
        for one in series
        if len(one.steps) > 1
    ]
    views = [estimates_view(estimation), *([stacked(charted)] if charted else [])]
    return Section("Estimate", "What would the closed stations read now?", answer, views, estimation.notes)
