"""Each station's state, on the map and as a grid."""

import numpy as np
import pandas as pd

from wqdesk.data.names import station_name
from wqdesk.features.overview.results import Overview
from wqdesk.features.trend.results import IMPROVING, NO_CLEAR_TREND, WORSENING
from wqdesk.features.trend.words import COLOURS
from wqdesk.language import tr
from wqdesk.presentation.charts import HeatMap, KeyEntry
from wqdesk.presentation.colours import BAD, GOOD, GREEN, NEUTRAL, ORANGE, RED
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.river_map import river_map
from wqdesk.presentation.views import View, empty_view


def station_table(found: Overview) -> pd.DataFrame:
    """By code, the worst first. A count is NaN where there was nothing to count."""
    trends, samples = found.trends, found.trends.samples
    by_series = pd.DataFrame({code: trends.direction == code for code in (WORSENING, IMPROVING)}, dtype=float)
    by_series[~trends.is_tested] = np.nan
    by_series["breaches"] = found.breaches.set_index("series")["breaches"].astype(float)
    by_series["results"] = np.bincount(samples.series)
    table = by_series.groupby(samples.station_codes, sort=False).sum(min_count=1)
    table["polluted"] = pd.Series({code: own.polluted for code, own in found.classes.items()}, dtype=float)
    return table.sort_values(["polluted", "breaches", WORSENING], ascending=False, kind="stable")


def stations_view(found: Overview) -> View:
    table = station_table(found)
    columns = [_count_column("results", tr("Results"), table["results"], NEUTRAL)]
    if found.classes:
        year = next(iter(found.classes.values())).year
        titles = [found.classes[code].title if code in found.classes else "" for code in table.index]
        fills = np.select([table["polluted"] == 1, table["polluted"] == 0], [BAD, GOOD], "").astype(object)
        columns.append(column("class", tr("Class, {year}", year=year), titles, fills=fills))
    if len(found.breaches):
        title = tr("Breaches, {year}", year=found.breaches["year"].iloc[0])
        columns.append(_count_column("breaches", title, table["breaches"], BAD))
    if found.trends.is_tested.any():
        columns.append(_count_column(WORSENING, tr("Series worsening"), table[WORSENING], BAD))
        columns.append(_count_column(IMPROVING, tr("Series improving"), table[IMPROVING], GOOD))
    marks = np.array([[one.text(row) for one in columns] for row in range(len(table))], object)
    meanings = {BAD: tr("Needs checking"), GOOD: tr("Good"), NEUTRAL: tr("Nothing to report")}
    used = {fill for one in columns if one.fills is not None for fill in one.fills}
    key = tuple(KeyEntry(meaning, fill) for fill, meaning in meanings.items() if fill in used)
    names = column("station", tr("Station"), [station_name(code) for code in table.index])
    heat_map = HeatMap(tr("Stations"), key, marks)
    return View("stations", tr("Stations"), [names, *columns], heat_map=heat_map, names_aside=True)


def _count_column(key: str, title: str, counts: pd.Series, fill: str) -> Column:
    fills = np.select([counts > 0, counts == 0], [fill, NEUTRAL], "").astype(object)
    return column(key, title, counts, "count", fills=fills)


def map_topic(found: Overview) -> str:
    """The feature whose result colours the map."""
    if found.classes:
        return "grade"
    return "summary" if len(found.breaches) else "trend"


def map_view(found: Overview) -> View:
    network, table = found.trends.network, station_table(found)
    if network is None or not network.has_any(table.index):
        return empty_view()
    title, states = {"grade": _classes, "summary": _breaches, "trend": _trends}[map_topic(found)](found, table)
    labels = {code: station_name(code) for code in table.index}
    labels |= {code: tr("{name}: {mark}", name=labels[code], mark=mark) for code, (mark, _) in states.items() if mark}
    entries = {code: entry for code, (_, entry) in states.items()}
    return river_map(
        network,
        labels,
        {code: entry.colour for code, entry in entries.items()},
        key=list(dict.fromkeys(entries.values())),
        results={code: entry.name for code, entry in entries.items()},
        title=title if states else "",
    )


_States = dict[str, tuple[str, KeyEntry]]
"""By station: what follows its name, and its colour with what that means."""


def _classes(found: Overview, table: pd.DataFrame) -> tuple[str, _States]:
    missed, met = KeyEntry(tr("Missed its target"), RED), KeyEntry(tr("Met its target"), GREEN)
    states = {code: (own.title, missed if own.polluted else met) for code, own in found.classes.items()}
    return tr("Classes in {year}", year=next(iter(found.classes.values())).year), states


def _breaches(found: Overview, table: pd.DataFrame) -> tuple[str, _States]:
    states = {}
    for code, count in table["breaches"].dropna().items():
        states[str(code)] = "", KeyEntry(tr("No breach"), GREEN)
        if count:
            states[str(code)] = f"{count:,.0f}", KeyEntry(tr("Breached a limit"), RED)
    return tr("Breaches in {year}", year=found.breaches["year"].iloc[0]), states


def _trends(found: Overview, table: pd.DataFrame) -> tuple[str, _States]:
    entries = {
        (True, False): KeyEntry(tr("Some worsening"), RED),
        (True, True): KeyEntry(tr("Some of each"), ORANGE),
        (False, True): KeyEntry(tr("Some improving"), GREEN),
        (False, False): KeyEntry(tr("No clear trend"), COLOURS[NO_CLEAR_TREND]),
    }
    states = {}
    for code, worse, better in table[[WORSENING, IMPROVING]].dropna().itertuples():
        mark = tr("{better:.0f} better, {worse:.0f} worse", better=better, worse=worse) if worse or better else ""
        states[code] = mark, entries[worse > 0, better > 0]
    return tr("Trends by station"), states
