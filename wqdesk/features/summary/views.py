"""A summary as an answer, charts and tables."""

import numpy as np

from wqdesk.data.names import station_name
from wqdesk.features.summary.box_charts import part_boxes, profile_view, station_boxes
from wqdesk.features.summary.breach_views import breach_columns, breach_map, breach_table, limit_column
from wqdesk.features.summary.focus import Focus, focus_of
from wqdesk.features.summary.results import SEASONS, Summary
from wqdesk.features.summary.sample_charts import against_view, time_view
from wqdesk.language import tr, tr_plural
from wqdesk.presentation.columns import column, names_where
from wqdesk.presentation.numbers import amount, percent
from wqdesk.presentation.series_parts import parameter_column, station_column
from wqdesk.presentation.views import Figure, Section, View
from wqdesk.settings import setting_lines

_FEWEST_RANKED = 5


def summary_section(found: Summary) -> Section:
    focus = focus_of(found)
    by_station = station_boxes(found, focus)
    views = [*_breach_maps(found, focus), time_view(found, focus), by_station]
    views += [part_boxes(found, focus, "season"), part_boxes(found, focus, "year")]
    views += [profile_view(found, focus), against_view(found, focus)]
    views += [statistics_view(found), breach_table(found.samples, found.breaches)]
    medians = _median_sentence(by_station, focus)
    views = [view for view in views if len(view)]
    return Section(
        tr("Statistics"),
        tr("What are the usual values, and where were the limits breached?"),
        [*_breach_sentences(found, focus), medians, *_worst_sentences(found)],
        views,
        _caveats(found),
        setting_lines(found.settings),
        _methods(),
        _figures(found, focus, by_station),
        lead=_lead(found, [view.key for view in views]),
        in_brief=("all_breaches", "breaches", "time", "by_station", "profile"),
        suspects=[one for one in found.suspects if one.parameter == focus.parameter.name],
    )


def _lead(found: Summary, keys: list[str]) -> tuple[str, ...]:
    if found.settings.charts.first in keys:
        return (found.settings.charts.first,)
    return "time", "breaches" if "breaches" in keys else "by_station"


def statistics_view(found: Summary) -> View:
    samples, groups, statistics = found.samples, found.groups, found.groups.statistics
    columns = [station_column(samples, groups.series), parameter_column(samples, groups.series)]
    if found.settings.by == "year":
        columns.append(column("year", tr("Year"), groups.part.astype(str)))
    elif found.settings.by == "season":
        seasons = np.array([tr(title) for title in SEASONS.values()], object)
        columns.append(column("season", tr("Season"), seasons[groups.part]))
    columns += [
        column("unit", tr("Unit"), samples.units[groups.series]),
        column("results", tr("Results"), statistics.results, "count"),
        column("non_detects", tr("Non-detects"), statistics.non_detects / statistics.results, "percent"),
        column("mean", tr("Mean"), statistics.mean, "number"),
        column("deviation", tr("Deviation"), statistics.deviation, "number", tip=tr("The standard deviation.")),
    ]
    titles = {10: tr("10%"), 50: tr("Median"), 90: tr("90%"), 95: tr("95%")}
    for share, title in titles.items():
        tip = tr("{share}% of the results are at or under this value.", share=share)
        columns.append(column(f"p{share}", title, groups.percentile(share), "number", tip=tip))
    if statistics.mean_is_minimum.any():
        flags = np.column_stack([statistics.mean_is_minimum, *map(groups.is_minimum, titles)])
        tip = tr("A result such as >2400 counted as 2400, so the true statistic is higher.")
        columns.append(column("minima", tr("At least"), names_where(flags, [tr("Mean"), *titles.values()]), tip=tip))
    if len(found.breaches):
        columns += [limit_column(samples, groups.series), *breach_columns(groups.breaches, groups.undecided)]
    note = tr("A statistic is blank where too few results were detected.") if np.isnan(statistics.mean).any() else ""
    return View("statistics", tr("Statistics"), columns, note)


def _breach_maps(found: Summary, focus: Focus) -> list[View]:
    table, maps = found.breaches, []
    own = table[table["series"].isin(focus.everywhere)]
    if len(own):
        heading = tr("Breaches: {parameter}", parameter=focus.parameter.name)
        maps.append(breach_map("breaches", tr("Breaches"), heading, found.samples, own))
    if len(own) < len(table):
        maps.append(breach_map("all_breaches", tr("All breaches"), tr("Breaches of every limit"), found.samples, table))
    return maps


def _breach_sentences(found: Summary, focus: Focus) -> list[str]:
    own, name = found.breaches[found.breaches["series"].isin(focus.everywhere)], focus.parameter.name
    if own.empty:
        return []
    breaches, results = int(own["breaches"].sum()), int(own["results"].sum())
    if not breaches:
        return [tr("{parameter} shows no breach of its limit.", parameter=name)]
    return [
        tr_plural(
            "{parameter} breached its limit in {breaches:,} of {count:,} result ({share}).",
            "{parameter} breached its limit in {breaches:,} of {count:,} results ({share}).",
            results,
            parameter=name,
            breaches=breaches,
            share=percent(breaches / results),
        )
    ]


def _worst_sentences(found: Summary) -> list[str]:
    """Of every parameter."""
    samples, by_series = found.samples, found.breaches.groupby("series")[["results", "breaches"]].sum()
    if not by_series["breaches"].any():
        return []
    worst, sentences = int(by_series["breaches"].idxmax()), []
    if len(np.unique(samples.parameter[by_series.index])) > 1:
        totals = by_series.sum().to_dict()
        sentences.append(tr("Over all parameters, {breaches:,} of {results:,} results breached a limit.", **totals))
    sentences.append(
        tr(
            "The most breaches were of {parameter} at {station}: {breaches:,} of {results:,}.",
            parameter=samples.parameter_of(worst).name,
            station=station_name(samples.station_codes[worst]),
            breaches=by_series.at[worst, "breaches"],
            results=by_series.at[worst, "results"],
        )
    )
    return sentences


def _compared_medians(by_station: View) -> np.ndarray:
    """A station with a handful of results is not ranked beside those with more."""
    results = by_station["results"].values
    return np.where(results >= min(_FEWEST_RANKED, results.max()), by_station["median"].values, np.nan)


def _median_sentence(by_station: View, focus: Focus) -> str:
    medians, names, parameter = _compared_medians(by_station), by_station["station"].values, focus.parameter
    if np.isnan(medians).all():
        return tr("{parameter} was detected too seldom to give a median.", parameter=parameter.name)
    low, high = np.nanargmin(medians), np.nanargmax(medians)
    if np.isfinite(medians).sum() == 1:
        value = amount(medians[low], parameter.unit)
        return tr("{parameter}: the median at {at} is {value}.", parameter=parameter.name, at=names[low], value=value)
    return tr(
        "{parameter}: medians run from {low} at {lowest} to {high} at {highest}.",
        parameter=parameter.name,
        low=amount(medians[low], parameter.unit),
        lowest=names[low],
        high=amount(medians[high], parameter.unit),
        highest=names[high],
    )


def _figures(found: Summary, focus: Focus, by_station: View) -> list[Figure]:
    name, results = focus.parameter.name, by_station["results"].values
    non_detects = float(by_station["non_detects"].values @ results / results.sum())
    note = tr("{share} non-detects", share=percent(non_detects))
    figures = [Figure("results", tr("Results: {parameter}", parameter=name), f"{results.sum():,.0f}", note)]
    medians = _compared_medians(by_station)
    if np.isfinite(medians).any():
        is_lower = focus.parameter.worse == "lower"
        row = np.nanargmin(medians) if is_lower else np.nanargmax(medians)
        title = tr("Lowest median") if is_lower else tr("Highest median")
        value = amount(medians[row], focus.parameter.unit)
        figures.append(Figure("median", title, value, by_station["station"].values[row]))
    own = found.breaches[found.breaches["series"].isin(focus.everywhere)]
    if len(own):
        latest = int(own["year"].max())
        parts = {"breaches": (tr("Breaches: {parameter}", parameter=name), own)}
        if own["year"].min() < latest:
            parts["latest_breaches"] = tr("Of those, in {year}", year=latest), own[own["year"] == latest]
        for key, (title, part) in parts.items():
            breaches, tested = int(part["breaches"].sum()), int(part["results"].sum())
            note = tr_plural("of {count:,} result", "of {count:,} results", tested)
            figures.append(Figure(key, title, f"{breaches:,}", note, breaches > 0))
    return figures


def no_limits_notice() -> str:
    return tr("No limits are set, so no breaches are counted. Choose a standard, or type limits, in the set-up.")


def _caveats(found: Summary) -> list[str]:
    caveats = [no_limits_notice()] if found.breaches.empty else []
    if undecided := int(found.breaches["undecided"].sum()):
        caveats.append(
            tr_plural(
                "{count:,} result written with < or > may lie on either side of its limit, and is not a breach here.",
                "{count:,} results written with < or > may lie on either side of their limits, and are not breaches "
                "here.",
                undecided,
            )
        )
    if found.settings.year_starts > 1:
        caveats.append(tr("Each year is named for the calendar year in which it ends."))
    return caveats


def _methods() -> list[tuple[str, str]]:
    statistics = tr(
        "Means and percentiles are of single results. Where there are non-detects, they come from regression on order "
        "statistics. With over 80% non-detects, or under three detects, only percentiles above every limit are given."
    )
    return [(tr("Statistics"), statistics), breach_method()]


def breach_method() -> tuple[str, str]:
    return tr("Breaches"), tr(
        "A breach is a single result that is proved to lie outside its station's limit. A result at the limit meets it."
    )
