"""The analyst's edits, each with the words that the report will list it by."""

from typing import Any

import numpy as np

from wqdesk.data.dataset import result_texts
from wqdesk.data.edits import Edit
from wqdesk.data.measurements import Measurements
from wqdesk.data.names import name_key
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.receipt import address
from wqdesk.data.units import converter
from wqdesk.errors import InputError

MOST_EXCLUDED_AT_ONCE = 20_000


def exclusions(measurements: Measurements, keys: np.ndarray) -> list[Edit]:
    """One edit for each result, so that the report names every one."""
    results = measurements.results.loc[measurements.results.index.intersection(np.unique(keys))]
    if len(results) > MOST_EXCLUDED_AT_ONCE or len(results) == len(measurements.results):
        raise InputError(f"That is every result, or over {MOST_EXCLUDED_AT_ONCE:,} of them. Select fewer rows.")
    samples, edits = measurements.samples.iloc[results["sample"]], []
    for result, sample, text in zip(results.itertuples(), samples.itertuples(), result_texts(results), strict=True):
        parameter, place = measurements.parameters[result.parameter], measurements.places[sample.place]
        what = f"{parameter.name} {text} {parameter.unit}".strip()
        when = f"{sample.time:%Y-%m-%d %H:%M}" if sample.timed else f"{sample.time:%Y-%m-%d}"
        where = ", ".join(filter(None, [*place, address(result.row, result.column)]))
        edits.append(Edit(f"Excluded {what} at {sample.station} on {when} ({where}).", exclude=(int(result.Index),)))
    return edits


def without_last_file(data: ProjectData) -> dict[str, Any]:
    """The files and edits that remain. Results are numbered through the files, so only the last can go."""
    files = data.files[:-1]
    held = sum(len(file.measurements.results) for file in files)
    kept = [
        Edit(f"{edit.description} Its file was removed.") if edit.exclude and edit.exclude[0] >= held else edit
        for edit in data.edits
    ]
    return {"files": files, "edits": (*kept, Edit(f"Removed the file {data.files[-1].name}."))}


def station_rename(measurements: Measurements, old: str, new: str) -> Edit:
    others = [name for name in measurements.stations if name_key(name) == name_key(new) and name != old]
    if others:
        return Edit(f"Merged station {old} into {others[0]}.", station=(old, others[0]))
    return Edit(f"Renamed station {old} to {new}.", station=(old, new))


def parameter_rename(measurements: Measurements, old: Parameter, typed: str, name: str, unit: str) -> Edit:
    """`typed` is an existing parameter to merge into, or else a new `name` and `unit`."""
    others = [known for known in measurements.parameters if name_key(known.title) == name_key(typed) and known != old]
    new = others[0] if others else Parameter(name, unit, old.fraction)
    if old.unit and new.unit and converter(old.unit, new.unit) is None:
        raise InputError(f"{old.title} cannot become {new.title}: the units do not convert.")
    if not others and old.unit and unit and converter(old.unit, unit) is not np.asarray:
        raise InputError(f"Renaming does not change a unit. Keep {old.unit}, or merge into a parameter in {unit}.")
    return Edit(
        f"Merged {old.title} into {new.title}." if others else f"Renamed {old.title} to {new.title}.",
        parameter=(old, new),
    )
