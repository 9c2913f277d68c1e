"""`wqdesk summary`, and its JSON."""

from typing import TYPE_CHECKING

import numpy as np

from wqdesk.analyses.statistics.results import SEASONS, STATISTICS, ChartChoices, Summary, SummarySettings
from wqdesk.commands.answer import Answer
from wqdesk.commands.options import Option, flag, given_settings, grouped, setting_options
from wqdesk.commands.request import Request
from wqdesk.data.parameters import parameter_named
from wqdesk.language import tr_noop
from wqdesk.presentation.as_json import Json, flagged_names, records, whole_numbers
from wqdesk.presentation.breaches import breach_records
from wqdesk.presentation.sampled_months import month_numbers

if TYPE_CHECKING:  # it loads SciPy, which reading the command line does without
    from wqdesk.engine.trends.order_statistics import Summaries


OPTIONS = (
    *setting_options(SummarySettings),
    *grouped(
        tr_noop("the report's charts"),
        Option("chart", "P", tr_noop("the parameter to chart (default: the one most often in breach)"), default=""),
        Option("against", "Q", tr_noop("the parameter to plot it against"), default=""),
        flag("log", tr_noop("use logarithmic axes")),
    ),
)


def run(request: Request) -> Answer:
    given, project = request.given, request.load()
    parameters = project.data.measurements.parameters
    parameter, against = (name and parameter_named(name, parameters).name for name in (given.chart, given.against))
    charts = ChartChoices(parameter, against=against, logarithmic=given.log or None)
    settings = SummarySettings(charts=charts, **given_settings(given, SummarySettings))
    return Answer.of_last_run(request.run(project, settings), ("statistics", "part_years"))


def summary_json(found: Summary) -> Json:
    samples, groups, statistics = found.samples, found.groups, found.groups.statistics
    part: Json = {}
    if found.settings.by == "year":
        own = iter(records(**_statistics_json(statistics.at(found.is_part_year))))
        part = {
            "year": groups.part,
            "withheld": ["a quarter was not sampled" if is_part else None for is_part in found.is_part_year.tolist()],
            "part_year": [next(own) if is_part else None for is_part in found.is_part_year.tolist()],
        }
    elif found.settings.by == "season":
        part = {"season": np.array(list(SEASONS))[groups.part]}
    summaries = records(
        station=samples.station_codes[groups.series],
        parameter=samples.parameter_names[groups.series],
        unit=samples.units[groups.series],
        **part,
        months=month_numbers(groups.months),
        all_seasons=groups.all_seasons,
        n=statistics.results,
        non_detects=statistics.non_detects,
        **_statistics_json(statistics.without(found.is_part_year)),
        modelled=statistics.modelled,
        judged=whole_numbers(groups.judged),
        breaches=whole_numbers(groups.breaches),
        undecided=whole_numbers(groups.undecided),
    )
    return {
        "summaries": summaries,
        "breaches_by_year": breach_records(found.judged, found.breaches),
        "not_judged": found.unlimited._asdict(),
        "suspects": found.suspects,
    }


def _statistics_json(statistics: "Summaries") -> Json:
    ranges: list[Json] = [{} for _ in statistics.results]
    for row, place in np.argwhere(~np.isnan(statistics.lowest)).tolist():
        ends = statistics.lowest[row, place], statistics.highest[row, place]
        ranges[row][STATISTICS[place]] = [float(f"{end:.12g}") for end in ends]  # “<1” ends just under 1
    return {
        **dict(zip(STATISTICS, statistics.values.T, strict=True)),
        "sd": statistics.deviation,
        "minima": flagged_names(statistics.is_minimum, STATISTICS),
        "ranges": ranges,
    }
