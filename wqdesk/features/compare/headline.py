"""A comparison's answer: its headline, its figures and its sentences."""

from collections import Counter

import numpy as np

from wqdesk.analyses.comparison import words
from wqdesk.analyses.comparison.results import Comparison, ModelResult, SeriesComparison
from wqdesk.analyses.comparison.words import POOR_COVERAGE, main_inputs, model_title, part_year
from wqdesk.data.names import listed_stations, station_in_words, station_name
from wqdesk.language import duration, listed, tr, tr_plural
from wqdesk.presentation.numbers import amount, percent
from wqdesk.presentation.series_names import name_of, names_of
from wqdesk.presentation.views import Figure


def series_headline(series: SeriesComparison) -> str:
    if not series.recommended:
        if series.failures and not series.models:
            return tr("No model could estimate {series}", series=name_of(series))
        return tr("Comparing models for {series}…", series=name_of(series))
    names = {"series": name_of(series), "model": model_title(series.recommended)}
    if series.beats_seasonal_mean or series.gain is None:
        if months := part_year(series):
            return tr("For {series}, use {model}, but it is tested only for {months}", months=months, **names)
        return tr("For {series}, use {model}", **names)
    return tr("For {series}, {model} is not clearly better than the seasonal mean", **names)


def series_figures(series: SeriesComparison) -> list[Figure]:
    if not series.recommended:
        return []
    result, gain = series.best, series.gain
    tested = tr("RMSE over {tested} that it had not seen", tested=duration(series.scored.sum(), series.period))
    figures = [Figure("rmse", tr("Typical error"), amount(result.scores.rmse, series.parameter.unit), tested)]
    if gain is not None:
        note = tr("95% interval: {lower:z.0%} to {upper:z.0%}", lower=gain.lower, upper=gain.upper)
        figures.append(
            Figure("gain", tr("Error saved on the seasonal mean"), f"{gain.value:z.0%}", note, gain.lower <= 0)
        )
    poor = result.coverage < POOR_COVERAGE
    note = tr("of the test values; about 90% is right")
    figures.append(Figure("coverage", tr("Inside the 90% interval"), percent(result.coverage), note, poor))
    return [*figures, _inputs_figure(series, result)]


def _inputs_figure(series: SeriesComparison, result: ModelResult) -> Figure:
    count = tr_plural("{count:,} series", "{count:,} series", len(result.details.inputs))
    main, stations = main_inputs(series), series.depends_on
    if not stations:
        note = tr("only the station's own seasons")
    elif main and len(stations) > len(main):
        note = tr_plural(
            "at {count} station; closest is {closest}",
            "at {count} stations; closest is {closest}",
            len(stations),
            closest=station_in_words(main[0]),
        )
    else:
        note = tr("at {stations}", stations=listed_stations(stations, 3))
    return Figure("references", tr("Estimated from"), count, note)


def overview_headline(comparison: Comparison) -> str:
    return tr_plural(
        "A model is clearly better than the seasonal mean for {better:,} of {count:,} series",
        "A model is clearly better than the seasonal mean for {better:,} of {count:,} series",
        len(comparison.series),
        better=sum(series.beats_seasonal_mean for series in comparison.series),
    )


def overview_figures(comparison: Comparison) -> list[Figure]:
    gains = {series: series.gain.value for series in comparison.series if series.gain}
    if not gains:
        return []
    by_station: dict[str, list[float]] = {}
    for series, value in gains.items():
        by_station.setdefault(series.station, []).append(value)
    medians = {station: float(np.median(values)) for station, values in by_station.items()}
    model, count = Counter(series.recommended for series in gains).most_common(1)[0]
    median, how_often = (
        np.median(list(gains.values())),
        tr("for {count:,} of {total:,} series", count=count, total=len(gains)),
    )
    figures = [
        Figure("gain", tr("Error saved, median"), f"{median:z.0%}", tr("on the seasonal mean")),
        Figure("model", tr("Recommended most"), model_title(model), how_often),
    ]
    if len(medians) > 1:
        ranked = sorted(medians, key=lambda station: medians[station])
        for key, title, station in (("best", tr("Gains most"), ranked[-1]), ("worst", tr("Gains least"), ranked[0])):
            figures.append(
                Figure(key, title, station_name(station), tr("{gain:z.0%} saved, median", gain=medians[station]))
            )
    return figures


def answer(comparison: Comparison) -> list[str]:
    series, skipped = comparison.series, comparison.skipped
    if not series:
        return [
            tr("{series} cannot be judged. {reason}", series=name_of(one), reason=one.reason) for one in skipped[:3]
        ]
    if len(series) == 1 and not skipped:
        return [*words.conclusion(series[0]), *words.why_recommended(series[0])]
    done = [one for one in series if one.recommended]
    lines = [
        tr_plural(
            "{count:,} series compared, with its station closed alone. For {better:,} the recommended model is clearly "
            "better than the seasonal mean.",
            "{count:,} series compared, each with its station closed alone. For {better:,} the recommended model is "
            "clearly better than the seasonal mean.",
            len(series),
            better=sum(one.beats_seasonal_mean for one in done),
        )
    ]
    counts = Counter(one.recommended for one in done).most_common()
    if chosen := [tr("{model} for {count:,}", model=model_title(name), count=count) for name, count in counts]:
        lines.append(tr("Recommended: {models}.", models=listed(chosen, 5)))
    if partly := [one for one in done if part_year(one)]:
        lines.append(tr("Tested for part of the year only: {series}.", series=names_of(partly)))
    if skipped:
        lines.append(
            tr_plural("{count:,} series could not be judged.", "{count:,} series could not be judged.", len(skipped))
        )
    return lines
