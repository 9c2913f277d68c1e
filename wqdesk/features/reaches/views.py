"""The reaches as a section: one parameter down the river, one reach through time, and every finding."""

import numpy as np

from wqdesk.analyses.reaches.one_reach import LEAST_RISE, RECENT_YEARS
from wqdesk.analyses.reaches.results import Reach, Reaches
from wqdesk.data.names import station_name
from wqdesk.engine.reaches import MOST_DAYS_APART
from wqdesk.features.reaches import headline
from wqdesk.features.reaches.headline import VERDICTS, reach_name
from wqdesk.language import tr
from wqdesk.presentation.chart_parts import limit_lines
from wqdesk.presentation.charts import Chart, Limit, Trace
from wqdesk.presentation.colours import BLUE, GREY, ORANGE, RED
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.numbers import percent, with_unit
from wqdesk.presentation.severity import Severity
from wqdesk.presentation.views import Section, View

_SEVERITIES = {"enters": Severity.BAD, "probably-enters": Severity.WARNING, "concentrates": Severity.WARNING}
_MOST_DRAWN = 14


def reaches_section(found: Reaches) -> Section:
    answer, first = headline.answer(found), found.chosen[0]
    views = [
        _findings_view(found),
        _profile_view(found),
        _visits_view(headline.drawn_reach(found)),
        _unjudged_view(found),
    ]
    return Section(
        tr("Where it enters"),
        tr("In which reach does a pollutant enter the river?"),
        answer,
        [view for view in views if len(view)],
        headline.caveats(found),
        methods=[(tr("Reaches"), _method())],
        figures=headline.figures(found),
        lead=("profile", "visits"),
        suspects=found.suspects if headline.drawn_reach(found) is found.reaches[0] else (),
        risk=answer[0] if first.verdict == "enters" and first.current else "",
        in_brief=("profile", "visits", "reaches"),
    )


def _method() -> str:
    return tr(
        "Each station is compared with the nearest ones above it, on visits at most {days} days apart in the last "
        "{years} years. Branches are mixed by their flows. A pollutant enters where the median rises by {rise} or "
        "more, at 99% confidence, unless the river only loses water. A non-detect is a bound. Loads are means of the "
        "visits' days, so they miss floods that nobody sampled. With daily flow, high and low flows count as often "
        "as they occurred.",
        days=MOST_DAYS_APART,
        years=RECENT_YEARS,
        rise=percent(LEAST_RISE),
    )


def _finite(values: object) -> np.ndarray:
    numbers = np.array(values, float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _reach_column(reaches: list[Reach]) -> Column:
    return column("reach", tr("Reach"), list(map(reach_name, reaches)))


def _findings_view(found: Reaches) -> View:
    reaches = found.chosen
    ends = _finite(np.expm1([(one.change.lower, one.change.upper) for one in reaches])).T
    loads = np.array([one.load[:3] if one.load else [np.nan] * 3 for one in reaches]).T
    severities = [_SEVERITIES.get(one.verdict, Severity.NONE) for one in reaches]
    columns = [
        _reach_column(reaches),
        column("parameter", tr("Parameter"), [one.parameter.name for one in reaches]),
        column("verdict", tr("Finding"), [tr(VERDICTS[one.verdict]) for one in reaches], severities=severities),
        column("change", tr("Median change"), [one.ratio - 1 for one in reaches], "percent"),
        column("lower", tr("90% from"), ends[0], "percent"),
        column("upper", tr("90% to"), ends[1], "percent"),
        column("since", tr("Since"), list(map(headline.since_text, reaches))),
    ]
    if np.isfinite(loads).any():
        titles = {"kg": tr("Load gained (kg/day)"), "kg-lower": tr("90% from"), "kg-upper": tr("90% to")}
        columns += [column(*names, own, "number") for names, own in zip(titles.items(), loads, strict=True)]
    columns += [
        column("above", tr("Median above"), [one.typical_above for one in reaches], "number"),
        column("below", tr("Median below"), [one.typical_below for one in reaches], "number"),
        column("unit", tr("Unit"), [one.parameter.unit for one in reaches]),
        column(
            "years", tr("Years"), [tr("{first} to {last}", first=one.first.year, last=one.last.year) for one in reaches]
        ),
        column("months", tr("Months sampled"), [len(one.months) for one in reaches], "count"),
        column("km", tr("Length (km)"), [one.km for one in reaches], "number"),
    ]
    shown = ("reach", "parameter", "verdict", "change", "since", "kg")
    printed = 8 if np.isfinite(loads).any() else 7
    return View("reaches", tr("Reaches"), columns, printed_columns=printed, summary_columns=shown)


def profile_reaches(found: Reaches) -> list[Reach]:
    """The drawn parameter's reaches from the source down: of a long river, those that matter most."""
    parameter = headline.drawn_reach(found).parameter
    own = [one for one in found.reaches if one.parameter == parameter][:_MOST_DRAWN]
    return sorted(own, key=lambda one: found.downwards.index(one.station))


def _profile_view(found: Reaches) -> View:
    reaches = profile_reaches(found)
    ratios = np.array([one.ratio for one in reaches])
    enters = np.array([one.verdict == "enters" for one in reaches])
    lower, upper = np.exp(_finite([(one.change.lower, one.change.upper) for one in reaches])).T
    at_least = np.exp(_finite([one.change.least if np.isnan(one.ratio) else np.nan for one in reaches]))
    columns = [
        column("reach", tr("Reach"), [f"→ {station_name(one.station)}" for one in reaches]),
        column("enters", tr("Enters"), np.where(enters, ratios, np.nan), "number"),
        column("others", tr("Other reaches"), np.where(enters, np.nan, ratios), "number"),
        column("least", tr("At least"), at_least, "number"),
    ]
    traces = []
    for own, colour in zip(columns[1:3], (RED, BLUE), strict=True):
        if (drawn := np.isfinite(own.values)).any():
            columns.append(column(f"{own.key}-lower", tr("90% from"), np.where(drawn, lower, np.nan), "number"))
            columns.append(column(f"{own.key}-upper", tr("90% to"), np.where(drawn, upper, np.nan), "number"))
            ends = {"lower": columns[-2].key, "upper": columns[-1].key}
            traces.append(Trace(own.title, own.key, "reach", "points", colour, weight=1.5, **ends))  # type: ignore[arg-type]
    if np.isfinite(at_least).any():
        traces.append(Trace(tr("At least"), "least", "reach", "hollow", ORANGE, weight=1.5))
    title = tr("{parameter}, from the source down", parameter=reaches[0].parameter.name)
    no_change = (Limit(tr("No change"), 1.0, GREY),)
    chart = Chart(title, tr("Below ÷ above"), "", tuple(traces), limits=no_change, log_x=True)
    hint = tr("Click a reach to see its visits.")
    return View("profile", tr("Down the river"), columns, charts=[chart], chart_only=True, hint=hint)


def _visits_view(reach: Reach) -> View:
    visits, unit = reach.visits, reach.parameter.unit
    columns, traces = [column("date", tr("Date"), visits.days.astype("M8[D]"), "date")], []
    above = station_name(reach.above[0]) if len(reach.above) == 1 else tr("The branches, mixed")
    for key, name, (low, high), colour in (
        ("above", above, visits.above, BLUE),
        ("below", station_name(reach.station), visits.below, ORANGE),
    ):
        is_open = low < 0.95 * high
        columns.append(column(key, name, np.where(is_open, np.nan, (low + high) / 2), "number", unit))
        traces.append(Trace(name, "date", key, "points", colour))
        for end, title, values in (
            ("most", tr("{name}: at most", name=name), np.where(is_open, _finite(high), np.nan)),
            ("least", tr("{name}: at least", name=name), np.where(np.isinf(high) & (low > 0), low, np.nan)),
        ):
            if np.isfinite(values).any():
                columns.append(column(f"{key}-{end}", title, values, "number", unit))
                traces.append(Trace(title, "date", columns[-1].key, "hollow", colour))
    axis = with_unit(reach.parameter.name, unit)
    chart = Chart(reach_name(reach), "", axis, tuple(traces), limits=limit_lines(reach.limit, unit), log_y=True)
    return View("visits", tr("Shared visits"), columns, charts=[chart])


def _unjudged_view(found: Reaches) -> View:
    columns = [
        column("reach", tr("Reach"), list(map(reach_name, found.unjudged))),
        column("parameter", tr("Parameter"), [one.parameter.name for one in found.unjudged]),
        column("months", tr("Months sampled"), [one.months for one in found.unjudged], "count"),
    ]
    return View("unjudged", tr("Too few shared visits"), columns)
