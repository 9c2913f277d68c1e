"""What would the closed stations read now? An adopted plan applied to new data."""

from dataclasses import dataclass, replace

import numpy as np
from msgspec import Struct

from wqdesk.analysis.adopt import AdoptedSeries, Adoption
from wqdesk.analysis.plan import NEEDED_SHARE, Verdict
from wqdesk.data.censoring import Bounds
from wqdesk.data.dataset import ImportedFile
from wqdesk.data.edits import renamed_parameter, renamed_station
from wqdesk.data.names import name_key
from wqdesk.data.panel import Panel, Period, build_panel
from wqdesk.data.project_data import ProjectData
from wqdesk.data.units import alike_in_size, converter
from wqdesk.errors import InputError
from wqdesk.language import listed
from wqdesk.runtime.progress import Progress, no_progress
from wqdesk.runtime.workers import pin_blas

RECENT_CHECKS = 12


@dataclass(frozen=True, eq=False)
class EstimatedSeries:
    verdict: Verdict
    steps: np.ndarray
    predicted: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    warnings: tuple[tuple[str, ...], ...]
    checks: np.ndarray
    """What a check sample at the closed station read, or NaN."""
    review: str = ""
    """Why the plan needs review, if it does."""


class Estimation(Struct, frozen=True, eq=False, tag="estimation"):
    period: Period
    series: tuple[EstimatedSeries, ...]
    notes: tuple[str, ...] = ()


def estimate(
    data: ProjectData, adoption: Adoption, new: tuple[ImportedFile, ...] = (), progress: Progress = no_progress
) -> Estimation:
    """Estimate the periods of the `new` files or, without any, every period since each series was last measured."""
    pin_blas()
    panel, unknown = _as_adopted(data, data, adoption)
    wanted, notes = None, []
    if new:
        renames = tuple(replace(edit, exclude=()) for edit in data.edits)
        fresh, unknown = _as_adopted(ProjectData(new, renames), data, adoption)
        if np.isnan(fresh.without(adoption.closed).values).all():
            raise InputError(
                f"{listed([file.name for file in new])} holds none of the plan's open stations and parameters"
                + (f"; it has {listed(unknown)}." if unknown else ".")
                + " Check the names and units against the project's."
            )
        panel, wanted = _overlaid(panel, fresh), fresh.steps
    if unknown:
        notes.append(f"Not in the plan, and so not used: {listed(unknown)}.")
    open_data, series = panel.without(adoption.closed), []
    for index, adopted in enumerate(adoption.series):
        progress(index / len(adoption.series))
        rows = panel.steps > adopted.last_step if wanted is None else np.isin(panel.steps, wanted)
        if rows.any():
            series.append(_estimate_series(adopted, panel, open_data, np.flatnonzero(rows)))
    if not series:
        raise InputError(f"There is no {panel.period} after the closed stations' last results. Add the new data first.")
    return Estimation(panel.period, tuple(series), tuple(notes))


def _as_adopted(source: ProjectData, data: ProjectData, adoption: Adoption) -> tuple[Panel, list[str]]:
    """The data with the stations, parameters and units that the models know, and the names that they do not."""
    panel, later = build_panel(source.measurements, adoption.pairing), data.edits[adoption.edits :]
    stations = tuple(renamed_station(name, later) for name in adoption.stations)
    position = {name_key(name): index for index, name in enumerate(panel.stations)}
    found = np.array([position.get(name_key(name), -1) for name in stations])
    values = np.full((len(panel.steps), len(stations), len(adoption.parameters)), np.nan)
    unused = dict(enumerate(panel.parameters))
    for index, adopted in enumerate(adoption.parameters):
        wanted = renamed_parameter(adopted, later)
        alike = [at for at, parameter in enumerate(panel.parameters) if parameter.same_as(wanted)]
        # Without a unit, a name that the project uses twice could be either.
        rivals = sum(other.same_as(panel.parameters[at]) for other in adoption.parameters for at in alike[:1])
        exact = [at for at in alike if bool(panel.parameters[at].unit) == bool(wanted.unit)]
        sized = [at for at in alike if alike_in_size(panel.values[:, :, at], adoption.sizes[index : index + 1])]
        for at in exact[:1] or (sized if len(alike) == 1 and rivals <= 1 else []):
            convert = converter(panel.parameters[at].unit, wanted.unit) or np.asarray
            values[:, found >= 0, index] = convert(panel.values[:, found[found >= 0], at])
            unused.pop(at, None)
    unknown = [name for index, name in enumerate(panel.stations) if index not in found]
    aligned = Panel(
        values,
        Bounds(values, values),
        np.zeros_like(values, np.float32),
        panel.steps,
        panel.period,
        stations,
        adoption.parameters,
    )
    return aligned, unknown + [parameter.title for parameter in unused.values()]


def _overlaid(held: Panel, fresh: Panel) -> Panel:
    steps = np.union1d(held.steps, fresh.steps)
    values = np.full((len(steps), *held.values.shape[1:]), np.nan)
    values[np.searchsorted(steps, held.steps)] = held.values
    rows = np.searchsorted(steps, fresh.steps)
    values[rows] = np.where(np.isnan(fresh.values), values[rows], fresh.values)
    return replace(
        held, values=values, bounds=Bounds(values, values), non_detects=np.zeros_like(values, np.float32), steps=steps
    )


def _estimate_series(adopted: AdoptedSeries, panel: Panel, open_data: Panel, rows: np.ndarray) -> EstimatedSeries:
    verdict = replace(adopted.verdict, station=panel.stations[adopted.series[0]])
    predicted, lower, upper, _ = adopted.station.estimate(open_data)
    checks = np.where(panel.steps > adopted.last_step, panel.values[:, *adopted.series], np.nan)
    checked = ~np.isnan(checks + predicted)
    missed = checked & ~verdict.tolerance.met(predicted, checks)
    warnings: list[list[str]] = [[] for _ in rows]

    def warn(where: np.ndarray, text: str) -> None:
        for row in np.flatnonzero(where[rows]):
            warnings[row].append(text)

    unit = verdict.parameter.unit
    if limit := verdict.limit:
        warn(limit.side(checks) != 0, f"The check sample breaches the limit ({limit.words(unit)}).")
        warn(limit.side(predicted) != 0, f"The estimate breaches the limit ({limit.words(unit)}).")
        warn(limit.side(lower) != limit.side(upper), f"The interval crosses the limit ({limit.words(unit)}).")
    warn(missed, f"The check sample differs from the estimate by more than {verdict.tolerance.words(unit)}.")
    warn(np.isnan(predicted), "No estimate: none of its inputs was measured.")
    warn(panel.steps <= adopted.last_step, "This period is within the training years.")
    if verdict.outcome != "estimate":
        said = "keep measuring" if verdict.outcome == "keep" else "not enough evidence"
        warn(np.ones(len(predicted), bool), f"The plan's verdict was “{said}”.")
    for row, texts in zip(rows, warnings, strict=True):
        texts += _input_warnings(adopted, open_data, row)
    review = _review(missed[checked][-RECENT_CHECKS:])
    warn(checked & bool(review), review)
    return EstimatedSeries(
        verdict,
        panel.steps[rows],
        predicted[rows],
        lower[rows],
        upper[rows],
        tuple(map(tuple, warnings)),
        checks[rows],
        review,
    )


def _input_warnings(adopted: AdoptedSeries, open_data: Panel, row: int) -> list[str]:
    inputs = adopted.station.fitted.details.inputs
    if not inputs:
        return []
    values = open_data.rows(slice(row, row + 1)).columns(inputs)[0]
    low, high = adopted.input_ranges.T
    own = np.array([parameter == adopted.series[1] for _, parameter in inputs])
    # One of dozens of side inputs is often missing, or a little past its record. That would drown the warnings that
    # matter, so another parameter counts when it is far outside its range, or missing at every station.
    margin = np.where(own, 0.0, (high - low) / 4)

    def names(which: np.ndarray) -> str:
        found = [inputs[index] for index in np.flatnonzero(which)]
        return listed([f"{open_data.parameters[p].name} at {open_data.stations[s]}" for s, p in found], 3)

    outside, parameters = (values < low - margin) | (values > high + margin), np.array(inputs)[:, 1]
    missing = np.isnan(values) & (own | ~np.isin(parameters, parameters[~np.isnan(values)]))
    warnings = [f"Input missing: {names(missing)}."] if missing.any() else []
    return warnings + ([f"Input outside the training range: {names(outside)}."] if outside.any() else [])


def _review(missed: np.ndarray) -> str:
    """Misses are repeated when a plan that still held would give so many less than one time in twenty."""
    from scipy.special import bdtrc

    if missed.sum() < 2 or bdtrc(missed.sum() - 1, len(missed), 1 - NEEDED_SHARE) >= 0.05:
        return ""
    return f"{missed.sum()} of the last {len(missed)} check samples missed the tolerance: the plan needs review."
