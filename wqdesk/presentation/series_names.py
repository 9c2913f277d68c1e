"""Naming results that each belong to one station and parameter, in sentences and in tables."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from wqdesk.data.names import station_in_words, station_name
from wqdesk.language import listed, tr
from wqdesk.presentation.columns import Column, column

OfSeries = Any
"""Anything with a `station`, which is a code, and a `parameter`."""


def series_name(parameter: str, station: str) -> str:
    """“Ammonia at Lower Ford”, from a parameter's name and a station's code."""
    return tr("{parameter} at {station}", parameter=parameter, station=station_in_words(station))


def name_of(one: OfSeries) -> str:
    return series_name(one.parameter.name, one.station)


def names_of(series: Iterable[OfSeries], most: int = 4) -> str:
    return listed(map(name_of, series), most)


def name_columns(series: Sequence[OfSeries], which: Any = slice(None)) -> list[Column]:
    """The station and the parameter of each row. `which` gives each row's position in `series`, if they differ."""
    stations = pd.Categorical([station_name(one.station) for one in series])
    parameters = pd.Categorical([one.parameter.name for one in series])
    return [column("station", tr("Station"), stations[which]), column("parameter", tr("Parameter"), parameters[which])]


def unit_column(series: Sequence[OfSeries], which: Any = slice(None)) -> Column:
    return column("unit", tr("Unit"), pd.Categorical([one.parameter.unit for one in series])[which])
