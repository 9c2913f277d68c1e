"""Imported results and their receipt as tables, for the import dialog and the Data page."""

import numpy as np
import pandas as pd

from wqdesk.data.measurements import BELOW, CENSOR_SIGNS, DETECTED, Measurements, Place
from wqdesk.data.names import station_name
from wqdesk.data.receipt import Outcome, Receipt, address
from wqdesk.language import tr, tr_noop, tr_plural, with_commas
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.depths import depth_column
from wqdesk.presentation.views import View

_OUTCOMES = {
    Outcome.LEFT_OUT: tr_noop("left out"),
    Outcome.MERGED: tr_noop("merged"),
    Outcome.CONVERTED: tr_noop("converted"),
    Outcome.FLAGGED: tr_noop("flagged"),
    Outcome.CONFLICT: tr_noop("conflict"),
    Outcome.NOT_DATA: tr_noop("not data"),
}


def simulated_notice() -> str:
    return tr("These are simulated data, made to demonstrate wqdesk. They describe no real river.")


def outcome_title(outcome: int) -> str:
    return tr(_OUTCOMES[Outcome(outcome)])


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


def source_columns(places: tuple[Place, ...], place: np.ndarray, cells: pd.DataFrame) -> list[Column]:
    return [
        column("file", tr("File"), _coded(place, [where.file for where in places])),
        column("sheet", tr("Sheet"), _coded(place, [where.sheet for where in places])),
        column("cell", tr("Cell"), _Addresses(cells["row"].to_numpy(), cells["column"].to_numpy())),
    ]


def result_columns(measurements: Measurements, results: pd.DataFrame, *more: Column) -> list[Column]:
    """What each result is, then `more`, then where it came from."""
    samples, parameter = results["sample"].to_numpy(), results["parameter"].to_numpy()
    signs = _coded(results["censor"].to_numpy(), list(CENSOR_SIGNS))
    columns = [
        column("station", tr("Station"), measurements.samples["station"].array.map(station_name).take(samples)),
        column("date", tr("Date"), measurements.samples["time"].to_numpy()[samples], "date"),
        column("parameter", tr("Parameter"), _coded(parameter, [known.name for known in measurements.parameters])),
        column("sign", tr("Sign"), signs, tip=tr("< is below the detection limit.")),
        column("value", tr("Value"), results["value"], "exact", tip=tr("After < or >, the limit.")),
        column("unit", tr("Unit"), _coded(parameter, [known.unit for known in measurements.parameters])),
        *more,
    ]
    depths = measurements.samples["depth"].to_numpy()
    if not np.isnan(depths).all():
        columns.append(depth_column(depths[samples]))
    return columns + source_columns(measurements.places, measurements.samples["place"].to_numpy()[samples], results)


def results_view(measurements: Measurements) -> View:
    columns, note = result_columns(measurements, measurements.results), tr("Every result, with the cell it came from.")
    return View("results", tr("Results"), columns, note, result_ids=measurements.results.index.to_numpy())


def parameters_view(measurements: Measurements) -> View:
    results = measurements.results.assign(
        station=measurements.of_results("station"), below=measurements.results["censor"] == BELOW
    )
    groups = results.groupby("parameter")
    detected = results["value"].where(results["censor"] == DETECTED).groupby(results["parameter"])
    present = [measurements.parameters[index] for index in groups.size().index]
    columns = [
        column("parameter", tr("Parameter"), [parameter.name for parameter in present]),
        column("unit", tr("Unit"), [parameter.unit for parameter in present]),
        column("results", tr("Results"), groups.size(), "count"),
        column("stations", tr("Stations"), groups["station"].nunique(), "count"),
        column("non_detects", tr("Non-detects"), groups["below"].mean(), "percent"),
        column("lowest", tr("Lowest"), detected.min(), "exact"),
        column("median", tr("Median"), detected.median(), "exact"),
        column("highest", tr("Highest"), detected.max(), "exact"),
    ]
    return View("parameters", tr("Parameters"), columns, tr("The lowest, median and highest are of detected values."))


_OUTCOME_COUNTS = {
    Outcome.CONVERTED: tr_noop("{count:,} converted"),
    Outcome.MERGED: tr_noop("{count:,} merged"),
    Outcome.LEFT_OUT: tr_noop("{count:,} left out"),
    Outcome.FLAGGED: tr_noop("{count:,} flagged"),
    Outcome.CONFLICT: tr_noop("{count:,} in conflict"),
}


def receipt_lines(receipt: Receipt, kept: int) -> list[str]:
    counts = {template: receipt.count(outcome) for outcome, template in _OUTCOME_COUNTS.items()}
    told = [tr(template, count=count) for template, count in counts.items() if count]
    first = tr("Import: {counts}.", counts=with_commas([tr("{count:,} kept", count=kept), *told]))
    return [first, *dict.fromkeys(map(str, receipt.notes))]


def parameter_lines(measurements: Measurements) -> list[str]:
    """Each parameter's count, range and share of non-detects, so that a misread shows."""
    results = measurements.results
    detected = results["value"].where(results["censor"] == DETECTED).groupby(results["parameter"]).agg(["min", "max"])
    below = (results["censor"] == BELOW).groupby(results["parameter"]).agg(["size", "mean"])
    lines = []
    for (index, low, high), (_, count, share) in zip(detected.itertuples(), below.itertuples(), strict=True):
        fields = {"name": measurements.parameters[index].title, "share": share}
        if np.isnan(low):
            line = tr_plural(
                "{name}: {count:,} result, none of them a plain number; {share:.0%} non-detects",
                "{name}: {count:,} results, none of them a plain number; {share:.0%} non-detects",
                count,
                **fields,
            )
        else:
            line = tr_plural(
                "{name}: {count:,} result, {low:g} to {high:g}; {share:.0%} non-detects",
                "{name}: {count:,} results, {low:g} to {high:g}; {share:.0%} non-detects",
                count,
                low=low,
                high=high,
                **fields,
            )
        lines.append(line)
    return lines


def receipt_view(receipt: Receipt) -> View:
    entries = receipt.entries.sort_values(["outcome", "place", "row", "column"], kind="stable")
    reasons = entries["reason"].cat
    columns = [
        *source_columns(receipt.places, entries["place"].to_numpy(), entries),
        column("content", tr("Content"), entries["text"].array),
        column("outcome", tr("Outcome"), _coded(entries["outcome"].to_numpy(), list(map(outcome_title, Outcome)))),
        column("reason", tr("Reason"), _coded(reasons.codes.to_numpy(), list(map(str, reasons.categories)))),
    ]
    return View("receipt", tr("Import receipt"), columns, tr("Every cell that was not kept unchanged, and why."))
