"""What an estimation leads with: a headline, a few figures, and the latest period's estimates."""

from collections import Counter
from dataclasses import replace

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.data.panel import period_dates
from wqdesk.features.compare.words import series_name
from wqdesk.features.estimate.results import EstimatedSeries, Estimation
from wqdesk.language import Reason, listed, month_text, tr, tr_plural
from wqdesk.presentation.charts import HeatMap, KeyEntry
from wqdesk.presentation.colours import BAD, NEUTRAL, WARNING
from wqdesk.presentation.columns import column
from wqdesk.presentation.heat_maps import heat_map_view
from wqdesk.presentation.numbers import amount, format_value
from wqdesk.presentation.views import Figure, View

_ESTIMATED = "#CFE5F5"


def estimate_breaches(series: EstimatedSeries) -> np.ndarray:
    return series.limit.side(series.predicted) != 0 if series.limit else np.zeros(len(series.steps), bool)


def _count_of_breaches(estimation: Estimation) -> int:
    return sum(int(estimate_breaches(series).sum()) for series in estimation.series)


def estimation_headline(estimation: Estimation) -> str:
    if estimation.breaches:
        return tr_plural(
            "{count:,} measured sample breaches its limit",
            "{count:,} measured samples breach their limits",
            len(estimation.breaches),
        )
    if count := _count_of_breaches(estimation):
        return tr_plural("{count:,} estimate breaches its limit", "{count:,} estimates breach their limits", count)
    stations = listed(dict.fromkeys(station_name(series.station) for series in estimation.series), 3)
    return tr(
        "Estimates for {stations}, up to {date}", stations=stations, date=_date_text(estimation, _last_step(estimation))
    )


def estimation_figures(estimation: Estimation) -> list[Figure]:
    series, measured, estimated = estimation.series, len(estimation.breaches), _count_of_breaches(estimation)
    predicted = np.concatenate([one.predicted for one in series])
    warned = sum(bool(found) for one in series for found in one.warnings)
    titles = tr("Measured breaches"), tr("Estimated breaches")
    if measured or any(one.limit for one in series):
        figures = [
            Figure("measured_breaches", titles[0], f"{measured:,}", tr("single samples beyond a limit"), measured > 0),
            Figure("estimated_breaches", titles[1], f"{estimated:,}", tr("a sample would settle each"), estimated > 0),
        ]
    else:
        figures = [Figure("measured_breaches", tr("Breaches"), "–", tr("the closed series have no limits"))]
    withheld = tr("{count:,} withheld or lacking", count=np.isnan(predicted).sum())
    causes = len({warning.code for warning in _causes(estimation)})
    return [
        *figures,
        Figure("estimates", tr("Estimates given"), f"{np.isfinite(predicted).sum():,}", withheld),
        Figure(
            "warned",
            tr("With a warning"),
            f"{warned:,}",
            tr_plural("from {count:,} cause", "from {count:,} causes", causes),
        ),
    ]


def _last_step(estimation: Estimation) -> int:
    return max(int(series.steps[-1]) for series in estimation.series)


def _date_text(estimation: Estimation, step: int) -> str:
    date = period_dates(np.array([step]), estimation.period)[0]
    return month_text(date.astype("M8[D]").item()) if estimation.period == "month" else format_value(date, "date")


def _grid_names(estimation: Estimation) -> tuple[list[str], list[str]]:
    """The parameters down, and the stations across."""
    parameters = dict.fromkeys(series.parameter.title for series in estimation.series)
    return list(parameters), list(dict.fromkeys(series.station for series in estimation.series))


def series_at(estimation: Estimation, row: int, place: int) -> EstimatedSeries | None:
    """The series behind a cell of the latest estimates."""
    parameters, stations = _grid_names(estimation)
    wanted = parameters[row : row + 1], stations[place : place + 1]
    return next((one for one in estimation.series if ([one.parameter.title], [one.station]) == wanted), None)


def latest_view(estimation: Estimation) -> View:
    parameters, stations = _grid_names(estimation)
    shape, last = (len(parameters), len(stations)), _last_step(estimation)
    texts, fills, marks = (np.full(shape, "", object) for _ in range(3))
    for series in estimation.series:
        if series.steps[-1] == last:
            cell = parameters.index(series.parameter.title), stations.index(series.station)
            texts[cell], fills[cell], marks[cell] = _latest_cell(series)
    key = (
        KeyEntry(tr("Estimated"), _ESTIMATED),
        KeyEntry(tr("? Its interval crosses the limit"), WARNING),
        KeyEntry(tr("! Beyond the limit"), BAD),
        KeyEntry(tr("– Withheld"), NEUTRAL),
    )
    title = tr("Estimates for {date}", date=_date_text(estimation, last))
    heat_map = HeatMap(title, tuple(entry for entry in key if (fills == entry.colour).any()), marks)
    names = column("parameter", tr("Parameter"), parameters)
    titles = {f"at:{code}": station_name(code) for code in stations}
    view = heat_map_view("latest", heat_map, names, titles, texts, "text", fills)
    return replace(view, hint=tr("Click an estimate to see its chart."))


def _latest_cell(series: EstimatedSeries) -> tuple[str, str, str]:
    """Its words, its fill and its mark."""
    if np.isnan(series.predicted[-1]):
        return tr("withheld"), NEUTRAL, "–"
    value, low, high = (amount(part[-1], "") for part in (series.predicted, series.lower, series.upper))
    text = tr("estimated {value} ({low} to {high})", value=value, low=low, high=high)
    if estimate_breaches(series)[-1]:
        return text, BAD, f"{value} !"
    if series.limit and series.limit.side(np.array([series.lower[-1], series.upper[-1]])).any():
        return text, WARNING, f"{value} ?"
    return text, _ESTIMATED, value


def _causes(estimation: Estimation) -> dict[Reason, Counter[str]]:
    """For each warning, how many of each series' estimates carry it."""
    causes: dict[Reason, Counter[str]] = {}
    for series in estimation.series:
        name = series_name(series.parameter.name, series.station)
        for warning in (warning for found in series.warnings for warning in found):
            causes.setdefault(warning, Counter())[name] += 1
    return causes


def warnings_view(estimation: Estimation) -> View:
    causes = sorted(_causes(estimation).items(), key=lambda cause: -cause[1].total())
    columns = [
        column("warning", tr("Warning"), [str(warning) for warning, _ in causes]),
        column("count", tr("Estimates"), [counts.total() for _, counts in causes], "count"),
        column("series", tr("Series"), [listed(counts, 4) for _, counts in causes]),
    ]
    return View("warnings", tr("Warnings"), columns, tr("Each warning once, with the estimates that carry it."))
