"""Joining imported files and the analyst's edits into the one set of measurements that is analysed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wqdesk.data.edits import Edit, renamed_parameter, renamed_station
from wqdesk.data.measurements import CENSOR_SIGNS, Measurements
from wqdesk.data.names import counted, name_key, natural_key
from wqdesk.data.parameters import Parameter
from wqdesk.data.receipt import Outcome, Receipt, entries, extended, join_receipts
from wqdesk.data.units import alike_in_size, converter, parse_unit
from wqdesk.language import listed


@dataclass(frozen=True, eq=False)
class ImportedFile:
    name: str
    sha256: str
    measurements: Measurements
    receipt: Receipt
    answers: str = ""
    """What the analyst told the importer, for repeating the import."""
    simulated: bool = False


@dataclass(frozen=True, eq=False)
class Dataset:
    measurements: Measurements
    receipt: Receipt
    conflicts: pd.DataFrame
    """Results that disagree with one from an earlier file, which is `held`. They are not analysed."""


def combine(files: Sequence[ImportedFile], edits: Sequence[Edit] = ()) -> Dataset:
    notes: list[str] = []
    found: list[pd.DataFrame] = []
    whole = stack([file.measurements for file in files])
    whole = _one_name_per_station(whole, edits, notes)
    file_of_parameter = [index for index, file in enumerate(files) for _ in file.measurements.parameters]
    whole = _one_unit_per_parameter(whole, file_of_parameter, edits, notes, found)
    file_of_place = np.repeat(np.arange(len(files)), [len(file.measurements.places) for file in files])
    excluded = [result for edit in edits for result in edit.exclude]
    whole, conflicts = _once_each(whole, file_of_place, excluded, found)
    return Dataset(whole, extended(join_receipts([file.receipt for file in files]), found, notes), conflicts)


def stack(parts: Sequence[Measurements]) -> Measurements:
    """Put tables one below the other, with nothing merged."""
    if len(parts) == 1:
        return parts[0]
    samples, results = [], []
    first_sample = first_parameter = first_place = 0
    for part in parts:
        samples.append(part.samples.assign(place=part.samples["place"] + first_place))
        moved = {"sample": first_sample, "parameter": first_parameter}
        results.append(part.results.assign(**{name: part.results[name] + step for name, step in moved.items()}))
        first_sample += len(part.samples)
        first_parameter += len(part.parameters)
        first_place += len(part.places)
    return Measurements(
        pd.concat(samples, ignore_index=True).astype({"station": "category"}),
        pd.concat([part.labels for part in parts], ignore_index=True).astype("category"),
        pd.concat(results, ignore_index=True),
        tuple(parameter for part in parts for parameter in part.parameters),
        tuple(place for part in parts for place in part.places),
    )


def _one_name_per_station(whole: Measurements, edits: Sequence[Edit], notes: list[str]) -> Measurements:
    column = whole.samples["station"]
    codes = column.cat.codes.to_numpy()
    names = [renamed_station(name, edits) for name in column.cat.categories]
    spellings: dict[str, Counter[str]] = {}
    for code, count in pd.Series(codes).value_counts(sort=False).items():
        spellings.setdefault(name_key(names[code]), Counter())[names[code]] += count
    chosen = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    notes += [
        f"{listed([f'“{name}”' for name in counts])} differ only in case or spaces: one station, “{chosen[key]}”."
        for key, counts in spellings.items()
        if len(counts) > 1
    ]
    stations = sorted(chosen.values(), key=natural_key)
    position = {name_key(name): index for index, name in enumerate(stations)}
    recode = np.array([position.get(name_key(name), -1) for name in names], np.int32)
    return replace(whole, samples=whole.samples.assign(station=pd.Categorical.from_codes(recode[codes], stations)))


def _one_unit_per_parameter(
    whole: Measurements, file: list[int], edits: Sequence[Edit], notes: list[str], found: list[pd.DataFrame]
) -> Measurements:
    raw = [renamed_parameter(parameter, edits) for parameter in whole.parameters]
    merged: list[Parameter] = []
    by_name: dict[str, list[int]] = {}
    recode = np.full(len(raw), -1, np.int32)
    # The unit kept is the commonest of the earliest file; a parameter with no unit comes last, and joins the others.
    counts = np.bincount(whole.results["parameter"], minlength=len(raw))
    for index in sorted(range(len(raw)), key=lambda index: (not raw[index].unit, file[index], -counts[index])):
        namesakes = by_name.setdefault(name_key(raw[index].base), [])
        alike = [known for known in namesakes if merged[known].same_as(raw[index])]
        if (
            alike
            and not raw[index].unit
            and merged[alike[0]].unit
            and (len(alike) > 1 or _is_something_else(whole, index, recode, alike[0]))
        ):
            notes.append(f"{raw[index].base} with no unit is kept apart from {merged[alike[0]].title}.")
            alike = [known for known in alike if not merged[known].unit]
        if not alike:
            namesakes.append(len(merged))
            merged.append(raw[index])
        recode[index] = alike[0] if alike else len(merged) - 1
    order = pd.unique(recode)  # back into the order of the files
    parameters = _told_apart([merged[index] for index in order])
    recode = np.argsort(order).astype(np.int32)[recode]

    codes, values = whole.results["parameter"].to_numpy(), whole.results["value"].to_numpy()
    converted = []
    for index, parameter in enumerate(raw):
        target = parameters[recode[index]]
        if parse_unit(parameter.unit) == parse_unit(target.unit):
            continue
        rows = np.flatnonzero(codes == index)
        convert = converter(parameter.unit or target.unit, target.unit)
        assert convert is not None
        converted.append((rows, convert(values[rows])))
        reason = f"from {parameter.unit} to {target.unit}" if parameter.unit else f"no unit: taken as {target.unit}"
        found.append(_entries_for(whole, whole.results.iloc[rows], Outcome.CONVERTED, reason))
        notes.append(f"{target.name}: {counted(len(rows), 'result')} converted, {reason}.")
    # What does not change stays shared with the imported file.
    results = whole.results if (recode == range(len(raw))).all() else whole.results.assign(parameter=recode[codes])
    if converted:
        values = values.copy()
        for rows, in_unit in converted:
            values[rows] = in_unit
        results = results.assign(value=values)
    return replace(whole, results=results, parameters=parameters)


def _is_something_else(whole: Measurements, index: int, recode: np.ndarray, merged: int) -> bool:
    """A result with no unit beside its namesake in one sample, or of another size: oxygen in % beside mg/L."""
    codes, samples = whole.results["parameter"].to_numpy(), whole.results["sample"].to_numpy()
    own, other, values = codes == index, recode[codes] == merged, whole.results["value"].to_numpy()
    return bool(np.isin(samples[own], samples[other]).any()) or not alike_in_size(values[own], values[other])


def _told_apart(parameters: list[Parameter]) -> tuple[Parameter, ...]:
    """Add the fraction or the unit to a name only where two would otherwise collide."""
    namesakes: dict[str, list[Parameter]] = {}
    for parameter in parameters:
        namesakes.setdefault(name_key(parameter.base), []).append(parameter)
    named = []
    for parameter in parameters:
        others = [other for other in namesakes[name_key(parameter.base)] if other is not parameter]
        same_fraction = [name_key(other.fraction) == name_key(parameter.fraction) for other in others]
        suffix = f", {parameter.fraction}" if parameter.fraction and not all(same_fraction) else ""
        suffix += f" ({parameter.unit})" if parameter.unit and any(same_fraction) else ""
        named.append(replace(parameter, suffix=suffix))
    return tuple(named)


def _once_each(
    whole: Measurements, file_of_place: np.ndarray, excluded: list[int], found: list[pd.DataFrame]
) -> tuple[Measurements, pd.DataFrame]:
    """Drop results that an earlier sheet already gave, and set aside those that contradict an earlier file."""
    results = whole.results
    keep = ~results.index.isin(excluded)
    conflicts = results.iloc[:0].assign(held=0)
    if len(whole.places) > 1:
        visits = whole.samples.groupby(["station", "time", "depth", "replicate"], dropna=False, observed=True).ngroup()
        key = visits.to_numpy()[results["sample"]] * len(whole.parameters) + results["parameter"].to_numpy()
        frame = results.assign(key=key, place=whole.of_results("place"), kept=keep)
        frame = frame[frame.duplicated("key", keep=False)]
        first = frame.groupby(["key", "value", "censor"], dropna=False)["place"].transform("min")
        again = frame[frame["place"] > first]
        found.append(_entries_for(whole, again, Outcome.MERGED, "already imported: counted once"))
        # Excluding the held result lets the later one take its place.
        frame = frame[(frame["place"] == first) & frame["kept"]]
        frame = frame.assign(file=file_of_place[frame["place"]], held=frame.index)
        held = frame.groupby("key")[["file", "held"]].transform("first")
        conflicts = frame.assign(held=held["held"]).loc[frame["file"] > held["file"], conflicts.columns]
        reason = "differs from a result in an earlier file, which is kept"
        found.append(_entries_for(whole, conflicts, Outcome.CONFLICT, reason))
        keep &= ~results.index.isin(again.index.union(conflicts.index))
    return replace(whole, results=results if keep.all() else results[keep]), conflicts


def result_texts(results: pd.DataFrame) -> list[str]:
    """Results as an analyst writes them: 7.5, <0.01, or ND where there is no limit."""
    signs = CENSOR_SIGNS[results["censor"].to_numpy()]
    return [
        f"{sign}{value:.12g}" if value == value else "ND" if sign == "<" else "too high to measure"
        for sign, value in zip(signs, results["value"].tolist(), strict=True)
    ]


def _entries_for(whole: Measurements, results: pd.DataFrame, outcome: Outcome, reason: str) -> pd.DataFrame:
    places = whole.samples["place"].to_numpy()[results["sample"].to_numpy()]
    return entries(places, results["row"], results["column"].to_numpy(), result_texts(results), outcome, reason)
