"""Simulated rivers, and ways to put them through the importer."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

from wqdesk.data.project_data import ProjectData
from wqdesk.features.data.results_csv import ordered_results
from wqdesk.importing.layout.model import Answers
from wqdesk.importing.pipeline import import_files
from wqdesk.importing.rivers.networks import network_of_table

REAL_DATA = Path(os.environ.get("WQDESK_REAL_DATA") or Path(__file__).parents[2] / "shared" / "data")
needs_real_data = pytest.mark.skipif(
    not REAL_DATA.is_dir(), reason="the real data is not ours to ship: set WQDESK_REAL_DATA"
)
PARAMETERS = ["temperature", "conductivity", "nitrate", "phosphorus", "oxygen", "chloride", "turbidity", "sulphate"]


def river(seed=0, stations=6, periods=144, parameters=2, step="MS", gaps=0.02):
    """One row per visit. Neighbours share more of their noise than distant stations do."""
    rng = np.random.default_rng(seed)
    dates = pd.date_range("2000-01-01" if periods < 300 or step != "MS" else "1820-01-01", periods=periods, freq=step)
    season = np.sin(2 * np.pi * dates.day_of_year.to_numpy() / 365)[:, None]
    near = np.linalg.cholesky(np.exp(-np.abs(np.subtract.outer(range(stations), range(stations))) / 5))
    table = {
        "station": np.tile([f"S{number + 1}" for number in range(stations)], periods),
        "date": dates.repeat(stations),
    }
    for index in range(parameters):
        noise = rng.standard_normal((periods, stations)) @ near.T + rng.uniform(
            0.1, 0.6, stations
        ) * rng.standard_normal((periods, stations))
        values = (
            15 + 7 * season + noise if index == 0 else rng.uniform(2, 6, stations) * np.exp(0.2 * season + 0.25 * noise)
        )
        name = (
            PARAMETERS[index]
            if index < len(PARAMETERS)
            else f"compound {chr(97 + index // 26)}{chr(97 + index % 26)} (mg/L)"
        )
        table[name] = np.where(rng.random(values.shape) < gaps, np.nan, values).round(3).ravel()
    return pd.DataFrame(table)


def stem(stations):
    return network_of_table([("station", "river_km"), *((f"S{n + 1}", str(7 * n)) for n in range(stations))], "stem")


def saved(table, path):
    table.to_csv(path, index=False)
    return path


def data_of(table, folder, network=None):
    return ProjectData(import_files([saved(table, folder / "river.csv")]).files, network=network)


def set_up(data, **parts):
    return data.with_setup(replace(data.setup, **parts))


def write_workbook(path, sheets, merged=(), hidden=()):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(path)
    return path


def read(*paths, **answers):
    return ProjectData(import_files(paths, Answers(**answers)).files)


def rows_of(data):
    """Each result as (station, date, parameter, unit, value, censor), with None for an unknown limit."""
    columns = [np.array(field.distinct, object)[field.codes] for field in ordered_results(data.measurements).values()]
    return [tuple(None if cell != cell else cell for cell in row) for row in zip(*columns, strict=True)]
