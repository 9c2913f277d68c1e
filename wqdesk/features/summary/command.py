"""`wqdesk summary`, and its JSON."""

import numpy as np
import pandas as pd

from wqdesk.cli import options
from wqdesk.cli.request import Request
from wqdesk.data.parameters import parameter_named
from wqdesk.data.series_samples import SeriesSamples
from wqdesk.features.summary.results import PERCENTS, SEASONS, ChartChoices, Summary, SummarySettings
from wqdesk.language import tr
from wqdesk.presentation.as_json import Json, flagged_names, records, whole_numbers


def add_options(parser: options.Parser) -> None:
    options.add_usual(parser, ("network", "limits"))
    options.add_settings(parser, SummarySettings)
    add = parser.add_argument_group(tr("the report's charts")).add_argument
    add("--chart", default="", metavar="P", help=tr("the parameter to chart (default: the one most often in breach)"))
    add("--against", default="", metavar="Q", help=tr("the parameter to plot it against"))
    add("--log", action="store_true", help=tr("use logarithmic axes"))


def run(request: Request) -> None:
    given, project = request.options, request.load_and_tell()
    parameters = project.data.measurements.parameters
    parameter, against = (name and parameter_named(name, parameters).name for name in (given.chart, given.against))
    charts = ChartChoices(parameter, against=against, logarithmic=given.log or None)
    settings = SummarySettings(charts=charts, **options.given_settings(given, SummarySettings))
    request.finish(request.run(project, settings), views=("statistics",))


def summary_json(found: Summary) -> Json:
    samples, groups, statistics = found.samples, found.groups, found.groups.statistics
    part = {}
    if found.settings.by == "year":
        part = {"year": groups.part}
    elif found.settings.by == "season":
        part = {"season": np.array(list(SEASONS))[groups.part]}
    names = ["median" if percent == 50 else f"p{percent}" for percent in PERCENTS]
    minima = np.column_stack([statistics.mean_is_minimum, statistics.percentile_is_minimum])
    summaries = records(
        station=samples.station_codes[groups.series],
        parameter=samples.parameter_names[groups.series],
        unit=samples.units[groups.series],
        **part,
        n=statistics.results,
        non_detects=statistics.non_detects,
        mean=statistics.mean,
        sd=statistics.deviation,
        **dict(zip(names, statistics.percentiles.T, strict=True)),
        modelled=statistics.modelled,
        minima=flagged_names(minima, ["mean", *names]),
        breaches=whole_numbers(groups.breaches),
        undecided=whole_numbers(groups.undecided),
    )
    by_year = breach_records(samples, found.breaches)
    return {"summaries": summaries, "breaches_by_year": by_year, "suspects": found.suspects}


def breach_records(samples: SeriesSamples, table: pd.DataFrame) -> list[Json]:
    return records(
        station=samples.station_codes[table["series"]],
        parameter=samples.parameter_names[table["series"]],
        year=table["year"],
        n=table["results"],
        breaches=table["breaches"],
        undecided=table["undecided"],
    )
