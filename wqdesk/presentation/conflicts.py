"""Two results for one sample, side by side with their sources."""

import pandas as pd

from wqdesk.data.dataset import Dataset, result_texts
from wqdesk.data.measurements import Measurements
from wqdesk.data.names import station_name
from wqdesk.data.receipt import address
from wqdesk.language import tr
from wqdesk.presentation.columns import column
from wqdesk.presentation.depths import depth_words
from wqdesk.presentation.imported import result_columns
from wqdesk.presentation.views import View


def conflicts_view(dataset: Dataset, conflicts: pd.DataFrame | None = None) -> View:
    """All of the dataset's conflicts, or these. A row's id is that of its later result."""
    whole, later = dataset.measurements, dataset.conflicts if conflicts is None else conflicts
    held = whole.results.loc[later["held"]]

    about = {one.key: one for one in result_columns(whole, later)}
    columns = [
        *(about[key] for key in ("station", "date", "depth", "parameter", "unit") if key in about),
        column("held", tr("Earlier value"), result_texts(held)),
        column("value", tr("Later value"), result_texts(later)),
        column("held_source", tr("Earlier value's source"), sources_beside(whole, held, later)),
        column("source", tr("Later value's source"), sources_beside(whole, later, held)),
    ]
    note = tr("Two results for one sample differ. The earlier value is used until you choose.")
    return View("conflicts", tr("Conflicts"), columns, note, result_ids=later.index.to_numpy())


def sources_beside(whole: Measurements, results: pd.DataFrame, others: pd.DataFrame) -> list[str]:
    """Each result's file, sheet and cell, with its station, date or depth where the other result has another."""
    own, other = (whole.samples.iloc[part["sample"]] for part in (results, others))
    codes = zip(own["station"], other["station"], strict=True)
    stations = [station_name(code) if code != beside else "" for code, beside in codes]
    dates = zip(own["time"].dt.date, other["time"].dt.date, strict=True)
    days = [str(day) if day != beside else "" for day, beside in dates]
    layers = zip(map(depth_words, own["depth"]), map(depth_words, other["depth"]), strict=True)
    depths = [(depth or tr("no depth")) if depth != beside else "" for depth, beside in layers]
    cells = zip(own["place"], results["row"], results["column"], stations, days, depths, strict=True)
    return [", ".join(filter(None, [*whole.places[place], address(row, at), *rest])) for place, row, at, *rest in cells]
