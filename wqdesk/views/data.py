"""The data as imported: results, coverage, single series, the receipt and the edits."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wqdesk.data.dataset import Dataset, result_texts
from wqdesk.data.measurements import ABOVE, BELOW, CENSOR_SIGNS, DETECTED, Measurements, Place
from wqdesk.data.names import counted
from wqdesk.data.project_data import ProjectData
from wqdesk.data.receipt import Outcome, Receipt, address
from wqdesk.data.suspects import suspect_reasons
from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.colours import ORANGE, RED, shades
from wqdesk.presentation.columns import Column
from wqdesk.presentation.views import Section, View
from wqdesk.views.table import View as titled_view
from wqdesk.views.table import column

SIMULATED = "These are simulated data, made to demonstrate wqdesk. They describe no real river."
_MOST_MAP_COLUMNS = 400


class _Addresses:
    """A column of cell addresses, written out only when they are shown."""

    codes = None

    def __init__(self, rows: np.ndarray, columns: np.ndarray) -> None:
        self.rows, self.columns = rows, columns

    def __len__(self) -> int:
        return len(self.rows)

    def sort_keys(self) -> np.ndarray:
        return self.rows.astype(np.int64) * 2**20 + self.columns

    def __getitem__(self, index: int) -> str:
        return address(int(self.rows[index]), int(self.columns[index]))


def _coded(codes: np.ndarray, texts: list[str]) -> pd.Categorical:
    return pd.Categorical(texts).take(codes)


def _source_columns(places: tuple[Place, ...], place: np.ndarray, cells: pd.DataFrame) -> list[Column]:
    return [
        column("File", _coded(place, [where.file for where in places])),
        column("Sheet", _coded(place, [where.sheet for where in places])),
        column("Cell", _Addresses(cells["row"].to_numpy(), cells["column"].to_numpy())),
    ]


def result_columns(measurements: Measurements, results: pd.DataFrame) -> list[Column]:
    samples, parameter = results["sample"].to_numpy(), results["parameter"].to_numpy()
    depths = measurements.samples["depth"].to_numpy()
    return [
        column("Station", measurements.samples["station"].array.take(samples)),
        column("Date", measurements.samples["time"].to_numpy()[samples], "date"),
        column("Parameter", _coded(parameter, [known.name for known in measurements.parameters])),
        column("Sign", _coded(results["censor"].to_numpy(), list(CENSOR_SIGNS)), tip="< is below the detection limit."),
        column("Value", results["value"], "exact", tip="After < or >, the limit."),
        column("Unit", _coded(parameter, [known.unit for known in measurements.parameters])),
        *([column("Depth", depths[samples], "exact", "m")] if not np.isnan(depths).all() else []),
        *_source_columns(measurements.places, measurements.samples["place"].to_numpy()[samples], results),
    ]


def results_view(measurements: Measurements) -> View:
    columns, note = result_columns(measurements, measurements.results), "Every result, with the cell it came from."
    return titled_view("Results", columns, note, result_ids=measurements.results.index.to_numpy())


def suspects_view(measurements: Measurements) -> View:
    reasons = suspect_reasons(measurements)
    columns = result_columns(measurements, measurements.results.loc[reasons.index])
    note = "These values look unlikely. They are kept and used, unless you exclude them."
    return titled_view(
        "Suspect values",
        [*columns[:6], column("Why", reasons), *columns[6:]],
        note,
        result_ids=reasons.index.to_numpy(),
    )


def conflicts_view(dataset: Dataset) -> View:
    columns = result_columns(dataset.measurements, dataset.conflicts)
    held = column("Held instead", result_texts(dataset.measurements.results.loc[dataset.conflicts["held"]]))
    note = "These results differ from one already imported for the same sample. The earlier one is used."
    return titled_view(
        "Conflicts", [*columns[:6], held, *columns[6:]], note, result_ids=dataset.conflicts["held"].to_numpy()
    )


def series_view(measurements: Measurements, station: int, parameter: int) -> View:
    own = (measurements.of_results("station") == station) & (measurements.results["parameter"].to_numpy() == parameter)
    results = measurements.results[own]
    results = results.iloc[np.argsort(measurements.samples["time"].to_numpy()[results["sample"]], kind="stable")]
    about, value = measurements.parameters[parameter], results["value"]
    kinds = {"Measured": DETECTED, "Below this limit": BELOW, "Above this limit": ABOVE}
    plotted = {name: value.where(results["censor"] == censor) for name, censor in kinds.items()}
    plotted["Suspect"] = value.where(results.index.isin(suspect_reasons(replace(measurements, results=results)).index))
    styles = [("points", ""), ("hollow", ORANGE), ("hollow", RED), ("crosses", RED)]
    traces = tuple(
        Trace(name, "Date", name, style, colour)  # type: ignore[arg-type]
        for (name, values), (style, colour) in zip(plotted.items(), styles, strict=True)
        if values.notna().any()
    )
    columns = result_columns(measurements, results)
    columns = [columns[1], *(column(name, values, "exact") for name, values in plotted.items()), *columns[6:]]
    below = (results["censor"] == BELOW).sum()
    note = f"{counted(len(results), 'result')}, {below / max(len(results), 1):.0%} of them non-detects."
    chart = Chart(f"{about.name} at {measurements.stations[station]}", "Date", about.title, traces)
    return titled_view("Series", columns, note, [chart], result_ids=results.index.to_numpy())


def time_bins(times: np.ndarray, most: int) -> tuple[np.ndarray, list[str]]:
    """The finest of days, months and years that needs at most `most` columns: each time's column, and their names."""
    for unit in "DMY":
        binned = times.astype(f"M8[{unit}]")
        first, last = binned.min(), binned.max()
        if (last - first).astype(int) < (min(most, 100) if unit == "D" else most):
            break
    return (binned - first).astype(int), [str(moment) for moment in np.arange(first, last + 1)]


def coverage_view(measurements: Measurements, parameter: int | None = None, most: int = _MOST_MAP_COLUMNS) -> View:
    bins, names = time_bins(measurements.samples["time"].to_numpy(), most)
    sample = measurements.results["sample"].to_numpy()
    sample = sample if parameter is None else sample[measurements.results["parameter"].to_numpy() == parameter]
    cells = measurements.samples["station"].cat.codes.to_numpy().astype(np.int64) * len(names) + bins
    counts = np.bincount(cells[sample], minlength=len(measurements.stations) * len(names)).reshape(-1, len(names))
    counts = np.where(counts > 0, counts, np.nan)
    fills = shades(counts / np.fmax.reduce(counts, axis=None, initial=1), "#DCECF8", "#5FA8DC")
    columns = [column(name, counts[:, i], "count", fills=fills[:, i]) for i, name in enumerate(names)]
    note = "How many results each station has in each period. An empty cell is a gap."
    return titled_view(
        "Coverage", [column("Station", measurements.stations), *columns], note, compact=True, names_aside=True
    )


def parameters_view(measurements: Measurements) -> View:
    results = measurements.results.assign(
        station=measurements.of_results("station"), below=measurements.results["censor"] == BELOW
    )
    groups = results.groupby("parameter")
    detected = results["value"].where(results["censor"] == DETECTED).groupby(results["parameter"])
    present = [measurements.parameters[index] for index in groups.size().index]
    return titled_view(
        "Parameters",
        [
            column("Parameter", [parameter.name for parameter in present]),
            column("Unit", [parameter.unit for parameter in present]),
            column("Results", groups.size(), "count"),
            column("Stations", groups["station"].nunique(), "count"),
            column("Non-detects", groups["below"].mean(), "percent"),
            *(
                column(name, detected.agg(how), "exact")
                for name, how in (("Lowest", "min"), ("Median", "median"), ("Highest", "max"))
            ),
        ],
        "The lowest, median and highest are of detected values.",
    )


def receipt_lines(receipt: Receipt, kept: int) -> list[str]:
    counts = [
        f"{receipt.count(outcome):,} {outcome.words}"
        for outcome in (Outcome.CONVERTED, Outcome.MERGED, Outcome.LEFT_OUT)
    ]
    counts += [
        f"{count:,} {word}"
        for word, outcome in (("flagged", Outcome.FLAGGED), ("in conflict", Outcome.CONFLICT))
        if (count := receipt.count(outcome))
    ]
    return [f"Import: {kept:,} kept; {', '.join(counts)}.", *dict.fromkeys(receipt.notes)]


def receipt_view(receipt: Receipt) -> View:
    entries = receipt.entries.sort_values(["outcome", "place", "row", "column"], kind="stable")
    return titled_view(
        "Import receipt",
        [
            *_source_columns(receipt.places, entries["place"].to_numpy(), entries),
            column("Content", entries["text"].array),
            column("Outcome", _coded(entries["outcome"].to_numpy(), [outcome.words for outcome in Outcome])),
            column("Reason", entries["reason"].array),
        ],
        "Every cell that was not simply kept as it stood, and why.",
    )


def edits_view(data: ProjectData) -> View:
    changes = [edit.description for edit in data.edits]
    changes.append(f"Stations are paired by {data.pairing.period}.")
    depth = data.pairing.depth
    changes.append(
        "The shallowest depth of each visit is used." if depth is None else f"Results near {depth:g} m are used."
    )
    return titled_view(
        "Edits", [column("Edit or choice", changes)], "What the analyst changed or chose after import, in order."
    )


def overview(data: ProjectData) -> str:
    measurements = data.measurements
    times = measurements.samples["time"]
    return (
        f"{counted(len(measurements.results), 'result')} of {counted(len(measurements.parameters), 'parameter')} at "
        f"{counted(len(measurements.stations), 'station')}, {times.min():%Y-%m-%d} to {times.max():%Y-%m-%d}."
    )


def data_section(data: ProjectData) -> Section:
    dataset, measurements = data.dataset, data.measurements
    views = [parameters_view(measurements), coverage_view(measurements, most=32), receipt_view(dataset.receipt)]
    views += [suspects_view(measurements), conflicts_view(dataset), edits_view(data)]
    answer = [overview(data), *receipt_lines(dataset.receipt, len(measurements.results))[:6]]
    conflicts = [f"{counted(len(dataset.conflicts), 'result')} conflict with earlier files and were not used."]
    return Section("Data", "What data is this based on?", answer, views, conflicts * bool(len(dataset.conflicts)))
