"""How closely stations follow one another."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from wqdesk.data.named_suspects import Suspect, suspects_in
from wqdesk.data.parameters import Parameter, find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.statistics.correlation import monthly_means, pearson
from wqdesk.errors import InputError
from wqdesk.language import tr, tr_noop
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.settings import setting

MAX_STATIONS = 1000


@dataclass(frozen=True)
class CorrelateSettings:
    parameter: str
    method: Literal["pearson", "spearman", "deseasonalised"] = setting(
        "pearson",
        tr_noop("Correlation"),
        tr_noop(
            "Temperatures always correlate through the seasons. Remove the seasons to see what else stations share."
        ),
        choices={
            "pearson": tr_noop("Pearson"),
            "spearman": tr_noop("Spearman (ranks)"),
            "deseasonalised": tr_noop("Pearson, seasons removed"),
        },
    )


@dataclass(frozen=True, eq=False)
class Correlations:
    settings: CorrelateSettings
    parameter: Parameter
    stations: tuple[str, ...]
    r: np.ndarray
    """NaN where there are under three pairs, or a series is constant."""
    pairs: np.ndarray
    values: np.ndarray
    """Periods × stations, as correlated."""
    km: np.ndarray | None
    distance_kind: str
    non_detects: np.ndarray
    """Each station's share of them."""
    suspects: tuple[Suspect, ...]


def correlate(data: ProjectData, settings: CorrelateSettings, progress: Progress = no_progress) -> Correlations:
    panel = data.panel
    index = find_parameter(settings.parameter, panel.parameters)
    stations, name = np.flatnonzero(~np.isnan(panel.values[:, :, index]).all(axis=0)), panel.parameters[index].name
    if len(stations) < 2:
        raise InputError(
            tr("{name} is measured at one station only. Correlations need two: import another station.", name=name)
        )
    if len(stations) > MAX_STATIONS:
        raise InputError(
            tr(
                "{name} is measured at {count:,} stations. Correlations take up to {most:,}.",
                name=name,
                count=len(stations),
                most=MAX_STATIONS,
            )
        )
    values = panel.values[:, stations, index]
    if settings.method == "deseasonalised":
        departures = values - monthly_means(values, panel.months)[panel.months]
        values = np.where(np.abs(departures) < 1e-12 * np.abs(values), 0.0, departures)
    r, pairs = pearson(values, values)
    if settings.method == "spearman":
        r = np.where(np.isnan(r), np.nan, pd.DataFrame(values).corr("spearman"))  # ranked pair by pair
    series = [(station, index) for station in stations.tolist()]
    return Correlations(
        settings,
        panel.parameters[index],
        tuple(panel.stations[station] for station in stations),
        r,
        pairs,
        values,
        None if panel.km is None else panel.km[np.ix_(stations, stations)],
        data.distance_kind,
        np.array([panel.non_detect_share(one) for one in series]),
        suspects_in(data, series),
    )
