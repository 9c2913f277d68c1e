"""Small imported files, built without the importer."""

import numpy as np
import pandas as pd

from wqdesk.data.dataset import ImportedFile
from wqdesk.data.measurements import BELOW, DETECTED, Measurements, Place
from wqdesk.data.parameters import Parameter
from wqdesk.data.receipt import Receipt, joined


def parameter(header):
    """From “name|unit|fraction”."""
    return Parameter(*header.split("|"))


def file_of(columns, start="2020-01-15", stations=("A",), name="results.csv", **fields):
    """A monthly row for each station in turn. A cell is a number, None, or a text such as “<0.1”."""
    length = len(next(iter(columns.values()))) // len(stations)
    days = pd.date_range(start, periods=length, freq="30D").to_numpy("M8[s]")
    samples = pd.DataFrame(
        {"station": pd.Categorical(np.repeat(stations, length)), "time": np.tile(days, len(stations))}
    )
    samples = samples.assign(timed=False, depth=np.nan, replicate=False, place=np.int32(0), row=samples.index + 1)
    cells = [
        (row, column, float(str(cell).lstrip("<")), BELOW if isinstance(cell, str) else DETECTED, row + 1, column + 2)
        for column, values in enumerate(columns.values())
        for row, cell in enumerate(values)
        if cell is not None
    ]
    results = pd.DataFrame(sorted(cells), columns=["sample", "parameter", "value", "censor", "row", "column"])
    places = (Place(name, ""),)
    parameters = tuple(map(parameter, columns))
    measurements = Measurements(samples, samples[[]], results.astype({"censor": np.int8}), parameters, places)
    return ImportedFile(name, name, measurements, Receipt(joined([]), places), **fields)
