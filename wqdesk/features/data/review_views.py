"""The groups of suspect values in words and tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wqdesk.analyses.review.results import Effect, Kind, Ranked, Review
from wqdesk.data.dataset import result_texts
from wqdesk.data.names import listed_stations, station_in_words
from wqdesk.data.project_data import ProjectData
from wqdesk.data.sensors.open_faults import faults_in
from wqdesk.features.data.fault_views import events_view, fault_title
from wqdesk.features.data.views import series_view
from wqdesk.language import day_text, listed, paragraph, tr, tr_noop, tr_plural, with_commas
from wqdesk.presentation.charts import Trace
from wqdesk.presentation.colours import BLUE
from wqdesk.presentation.columns import column
from wqdesk.presentation.imported import result_columns
from wqdesk.presentation.severity import Severity, severity_where
from wqdesk.presentation.views import View

_EFFECTS_NAMED = 2
_MOST_RINGED = 50
_FEWEST_ZOOMED = 1000
"""A chart of a longer series shows only the days about the marked values."""
_LEAST_MARGIN = np.timedelta64(3, "D")
_DIRECTIONS = {
    "worsening": tr_noop("worsening"),
    "improving": tr_noop("improving"),
    "rising": tr_noop("rising"),
    "falling": tr_noop("falling"),
    None: tr_noop("no clear trend"),
}


def extent(data: ProjectData, ids: np.ndarray) -> dict[str, Any]:
    """The `stations` and `parameters` of these results, and the days `from` and `to`."""
    measurements = data.measurements
    results = measurements.results.loc[ids]
    samples = measurements.samples.iloc[results["sample"].unique()]
    return {
        "stations": list(samples["station"].unique()),
        "parameters": [measurements.parameters[code].name for code in results["parameter"].unique()],
        "from": samples["time"].min().date(),
        "to": samples["time"].max().date(),
    }


def extent_words(data: ProjectData, ids: np.ndarray) -> str:
    """What, where and when these results are."""
    found = extent(data, ids)
    first, last = day_text(found["from"]), day_text(found["to"])
    return tr_plural(
        "{count:,} result of {parameters} at {stations}, {days}",
        "{count:,} results of {parameters} at {stations}, {days}",
        len(ids),
        parameters=listed(found["parameters"], 2),
        stations=listed_stations(found["stations"], 2),
        days=first if first == last else tr("{first} to {last}", first=first, last=last),
    )


def review_sentences(review: Review) -> list[str]:
    """How many of the groups need a decision."""
    if not review.groups:
        return [tr_plural("{count:,} value is suspect.", "{count:,} values are suspect.", 0)]
    sentence = tr("Excluding these suspect values would change no class, breach, trend or load.")
    if deciding := sum(one.needs_decision for one in review.groups):
        sentence = tr_plural(
            "{count:,} group of suspect values needs a decision.",
            "{count:,} groups of suspect values need a decision.",
            deciding,
        )
    return [sentence] if review.has_limits else [sentence, tr("No limits are set, so no class or breach was tried.")]


def groups_view(data: ProjectData, review: Review) -> View:
    groups = [one.group for one in review.groups]
    severities = severity_where([one.needs_decision for one in review.groups], Severity.WARNING)
    tip = tr("What would change if the group were excluded.")
    parameters = [extent(data, group.results)["parameters"] for group in groups]
    names = [
        tr_plural("{count:,} parameter", "{count:,} parameters", len(own)) if own[1:] else own[0] for own in parameters
    ]
    columns = [
        column("changes", tr("Would change"), list(map(_counted, review.groups)), tip=tip, severities=severities),
        column("parameter", tr("Parameter"), names),
        column("values", tr("Values"), [len(group.results) for group in groups], "count"),
    ]
    if any(kinds := [fault_title(group.cause) for group in groups]):
        columns.insert(2, column("fault", tr("Fault"), kinds))
    return View("suspects", tr("Suspect values"), columns, paragraph(review_sentences(review)))


def _counted(ranked: Ranked) -> str:
    counts = Counter[Kind]()
    for effect in ranked.effects:
        counts[effect.kind] += effect.now - effect.without if effect.kind == Kind.BREACH else 1
    words = {
        Kind.CLASS: tr_plural("{count:,} class", "{count:,} classes", counts[Kind.CLASS]),
        Kind.BREACH: tr_plural("{count:,} breach", "{count:,} breaches", counts[Kind.BREACH]),
        Kind.TREND: tr_plural("{count:,} trend", "{count:,} trends", counts[Kind.TREND]),
        Kind.LOAD: tr_plural("{count:,} load", "{count:,} loads", counts[Kind.LOAD]),
    }
    held = [tr("held out")] if ranked.group.steps else []
    return with_commas([*held, *(words[kind] for kind in sorted(counts))]) or (
        tr("daily values") if ranked.group.is_lasting else tr("nothing")
    )


def group_sentences(data: ProjectData, ranked: Ranked) -> list[str]:
    """The group and its cause, and then the first things that excluding it would change."""
    group, effects = ranked.group, ranked.effects
    sentences = [tr("{results}: {why}.", results=extent_words(data, group.results), why=group.cause)]
    sentences += map(effect_sentence, effects[:_EFFECTS_NAMED])
    if more := len(effects[_EFFECTS_NAMED:]):
        sentences.append(tr_plural("{count:,} more would change.", "{count:,} more would change.", more))
    return sentences


def effect_sentence(effect: Effect) -> str:
    names = {"station": station_in_words(effect.station), "parameter": effect.parameter, "year": effect.year}
    now, without = effect.now, effect.without
    if effect.kind == Kind.CLASS:
        template = tr_noop("The class of {station} in {year} would go from {now} to {without}.")
        if effect.parameter:
            template = tr_noop("The class of {parameter} at {station} in {year} would go from {now} to {without}.")
        now, without = now or tr("none"), without or tr("none")
    elif effect.kind == Kind.BREACH:
        template = tr_noop("Breaches of {parameter} at {station} in {year} would go from {now} to {without}.")
    elif effect.kind == Kind.TREND:
        template = tr_noop("{parameter} at {station} would go from “{now}” to “{without}”.")
        now, without = tr(_DIRECTIONS[now]), tr(_DIRECTIONS[without])
    else:
        template = tr_noop("The load of {parameter} at {station} in {year} would change by {without}.")
        without = f"{without / now - 1:+.0%}"
    sentence = tr(template, now=now, without=without, **names)
    return paragraph([sentence, tr("That takes its other suspect values too.")]) if effect.is_joint else sentence


def members(data: ProjectData, ranked: Ranked) -> tuple[View, Sequence[np.ndarray]]:
    """A table of a group's faults, or else of its values; and the ids that each row stands for."""
    if faults := faults_in(data, ranked.group):
        return events_view(faults), [fault.results for fault in faults]
    view = _values_view(data, ranked)
    assert view.result_ids is not None
    return view, list(view.result_ids[:, None])


def _values_view(data: ProjectData, ranked: Ranked) -> View:
    """A group's values, with any that its cause proposes. Stations come in the order of the effects on them."""
    group, results = ranked.group, data.measurements.results.loc[ranked.group.results]
    affected = pd.Index(list(dict.fromkeys(effect.station for effect in ranked.effects)), object)
    places = affected.get_indexer(data.measurements.samples["station"].to_numpy()[results["sample"].to_numpy()])
    order = np.argsort(np.where(places < 0, len(affected), places), kind="stable")
    results = results.iloc[order]
    found = {one.key: one for one in result_columns(data.measurements, results)}
    keys = ["station", "date", *(["parameter"] if results["parameter"].nunique() > 1 else [])]
    columns = [*(found[key] for key in keys), column("value", tr("Value"), result_texts(results)), found["unit"]]
    if group.proposed is not None:
        columns.append(column("proposed", tr("Corrected value"), group.proposed[order], "number"))
    return View("members", tr("Suspect values"), [*columns, found["cell"]], result_ids=group.results[order])


def marked_series_view(data: ProjectData, result_id: int, marked: np.ndarray) -> View:
    """One result's series, with those among `marked` set off."""
    measurements = data.measurements
    sample, parameter = (int(measurements.results.at[result_id, name]) for name in ("sample", "parameter"))
    station = measurements.stations.index(measurements.samples["station"].iloc[sample])
    view = series_view(data, station, parameter)
    if len(view) > _FEWEST_ZOOMED and view.result_ids is not None:
        times = view["date"].values[np.isin(view.result_ids, marked)]
        margin = max(times[-1] - times[0], _LEAST_MARGIN)
        view = series_view(data, station, parameter, (times[0] - margin, times[-1] + margin))
    assert view.result_ids is not None
    values, is_marked = measurements.results.loc[view.result_ids, "value"], np.isin(view.result_ids, marked)
    chosen = column("chosen", tr("To decide"), values.where(is_marked), "exact")
    (chart,) = view.charts
    set_off = Trace(chosen.title, "date", "chosen", "hollow", BLUE, weight=2.5)
    if is_marked.sum() > _MOST_RINGED:  # rings would hide the fault's shape
        set_off = replace(set_off, style="points", weight=1.5)
    # On an even axis, one huge value would flatten the rest of the series.
    spans_decades = bool(0 < 100 * values.min() < values.max())
    chart = replace(chart, traces=(*chart.traces, set_off), log_y=spans_decades)
    return replace(view, columns=[*view.columns, chosen], charts=[chart], note="", hint="")
