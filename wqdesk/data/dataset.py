"""Joining imported files and the analyst's edits into the one set of measurements that is analysed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from wqdesk.data.changes import Action, changes_made, with_new_values
from wqdesk.data.edits import Edit, renamed_station
from wqdesk.data.measurements import CENSOR_SIGNS, Measurements, has_id_in
from wqdesk.data.merging import MergedParameters, merge_parameters
from wqdesk.data.names import name_key, natural_key
from wqdesk.data.receipt import Outcome, Receipt, entries, extended, join_receipts
from wqdesk.data.resent import sent_again
from wqdesk.data.substances import ParameterRole
from wqdesk.data.suspects import CONFIRMED
from wqdesk.data.unit_steps.holding import holding_out_steps
from wqdesk.data.unit_steps.step import UnitStep
from wqdesk.language import Reason, fixed_reason, listed, reason, tr, tr_noop

ALREADY_IMPORTED = fixed_reason("merge.already-imported", tr_noop("already imported: counted once"))
EARLIER_FILE_DIFFERS = fixed_reason(
    "merge.earlier-file-differs", tr_noop("differs from a result in an earlier file, which is kept")
)
OTHER_UNIT_AGREES = fixed_reason("merge.other-unit-agrees", tr_noop("also given in another unit: counted once"))
OTHER_UNIT_DIFFERS = fixed_reason(
    "merge.other-unit-differs", tr_noop("differs from the same result in another unit, which is kept")
)


@dataclass(frozen=True, eq=False)
class ImportedFile:
    name: str
    sha256: str
    measurements: Measurements
    receipt: Receipt
    answers: str = ""
    """What the analyst told the importer, for repeating the import."""
    simulated: bool = False
    by_name_only: bool = False
    """Its parameters join earlier ones only by name, as they did when a version 1 project fitted its models."""
    layout: str = ""
    """The analyst's answers about its columns, as a layout file says them, for the next file from its source."""
    queried: tuple[int, ...] = ()
    """The positions of the results that its monthly check suspected. They stay suspect until they are decided."""


@dataclass(frozen=True, eq=False)
class Dataset:
    measurements: Measurements
    receipt: Receipt
    conflicts: pd.DataFrame
    """Results that disagree with the `held` one, from an earlier file or in another unit. They are not analysed."""
    changes: pd.DataFrame
    """What each edit did to each result, as data/changes.py describes it. The imported values are here."""
    unit_steps: tuple[UnitStep, ...] = ()
    """Those that the analyst has neither kept nor converted."""

    @property
    def imported_count(self) -> int:
        """How many results the files gave, with those that have since been excluded."""
        return len(self.measurements.results) + self.changes.index[self.changes["action"] == Action.EXCLUDED].nunique()


def combine(
    files: Sequence[ImportedFile], edits: Sequence[Edit] = (), roles: Mapping[str, ParameterRole] = {}
) -> Dataset:
    """The files as one set of measurements, with the edits made. `roles` are the analyst's, by parameter."""
    notes: list[Reason] = []
    raw = _one_name_per_station(stack([file.measurements for file in files]), edits, notes)
    file_of_parameter = [index for index, file in enumerate(files) for _ in file.measurements.parameters]
    by_name_only = [files[index].by_name_only for index in file_of_parameter]
    merged = merge_parameters(raw, file_of_parameter, by_name_only, edits)
    found = [_entries_for(raw, raw.results.iloc[rows], Outcome.CONVERTED, why) for rows, why in merged.converted]

    edits = _following_moves(merged.measurements.results, edits)
    changes = changes_made(merged.measurements, edits)
    excluded = changes.index[changes["action"].isin([Action.EXCLUDED, Action.REPLACED])].to_numpy()
    whole, twins = _once_per_unit(raw, merged, excluded, found)
    file_of_place = np.repeat(np.arange(len(files)), [len(file.measurements.places) for file in files])
    whole, conflicts = _once_each(whole, file_of_place, excluded, changes, found)
    conflicts = pd.concat([conflicts, twins[whole.results.index.get_indexer(twins["held"]) >= 0]])
    if kept := [result for edit in edits for result in edit.keep]:
        whole = replace(whole, results=whole.results.assign(**{CONFIRMED: has_id_in(whole.results, kept)}))
    whole = replace(whole, parameters=tuple(replace(one, chosen_role=roles.get(one.name)) for one in whole.parameters))
    whole, steps = holding_out_steps(whole, edits)
    notes += merged.notes
    receipt = extended(join_receipts([file.receipt for file in files]), found, notes)
    return Dataset(whole, receipt, conflicts, changes, steps)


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


def _one_name_per_station(whole: Measurements, edits: Sequence[Edit], notes: list[Reason]) -> Measurements:
    column = whole.samples["station"]
    codes = column.cat.codes.to_numpy()
    names = [renamed_station(name, edits) for name in column.cat.categories]
    spellings: dict[str, Counter[str]] = {}
    for code, count in pd.Series(codes).value_counts(sort=False).items():
        spellings.setdefault(name_key(names[code]), Counter())[names[code]] += count
    chosen = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    notes += [one_station(names=list(counts), kept=chosen[key]) for key, counts in spellings.items() if len(counts) > 1]
    stations = sorted(chosen.values(), key=natural_key)
    position = {name_key(name): index for index, name in enumerate(stations)}
    recode = np.array([position.get(name_key(name), -1) for name in names], np.int32)
    return replace(whole, samples=whole.samples.assign(station=pd.Categorical.from_codes(recode[codes], stations)))


def _following_moves(imported: pd.DataFrame, edits: Sequence[Edit]) -> Sequence[Edit]:
    """The edits, where those of a result that was replaced by its own value, at another date or place, go with it."""
    edits = list(edits)
    for position, edit in enumerate(edits):
        if edit.instead and max(edit.instead) < len(imported):
            old, new = np.array(edit.exclude), np.array(edit.instead)
            same = same_values(imported.iloc[old], imported.iloc[new])
            if moves := dict(zip(old[same].tolist(), new[same].tolist(), strict=True)):
                edits[:position] = [earlier.moved(moves) for earlier in edits[:position]]
    return edits


def _once_per_unit(
    raw: Measurements, merged: MergedParameters, excluded: np.ndarray, found: list[pd.DataFrame]
) -> tuple[Measurements, pd.DataFrame]:
    """Drop a result that its sample also gives in another unit, and set it aside if the two disagree."""
    results, twins = merged.measurements.results, merged.twins
    copies = twins.index[twins["agrees"]]
    # Excluding the held result lets one that disagrees with it take its place.
    differing = twins[~twins["agrees"] & ~twins["held"].isin(excluded) & ~twins.index.isin(excluded)]
    conflicts = results.loc[differing.index].assign(held=differing["held"])
    if twins.empty:
        return merged.measurements, conflicts
    found.append(_entries_for(raw, raw.results.loc[copies], Outcome.MERGED, OTHER_UNIT_AGREES))
    found.append(_entries_for(raw, raw.results.loc[conflicts.index], Outcome.CONFLICT, OTHER_UNIT_DIFFERS))
    return replace(merged.measurements, results=results.drop(copies.union(conflicts.index))), conflicts


def _once_each(
    whole: Measurements,
    file_of_place: np.ndarray,
    excluded: np.ndarray,
    changes: pd.DataFrame,
    found: list[pd.DataFrame],
) -> tuple[Measurements, pd.DataFrame]:
    """Drop results that an earlier sheet already gave, and set aside those that contradict an earlier file.

    Results are compared as imported and only then given their new values, so a correction outlasts a second import.
    A visit that comes again with another time of day is the same. With another date or station, it is in conflict.
    """
    results, edited = whole.results, with_new_values(whole.results, changes)
    keep = ~has_id_in(results, excluded)
    conflicts = results.iloc[:0].assign(held=0)
    if len(whole.places) > 1:
        visits = whole.samples.groupby(["station", "time", "depth", "replicate"], dropna=False, observed=True).ngroup()
        key = visits.to_numpy()[results["sample"]] * len(whole.parameters) + results["parameter"].to_numpy()
        moved = pd.Series(np.zeros(0, np.int64))
        if file_of_place[-1]:
            retimed, moved = sent_again(whole, visits.to_numpy(), file_of_place[whole.samples["place"]])
            key[retimed.index] = key[retimed]
        shared = _repeated(key)
        shared[moved.index] = shared[moved] = True
        earlier = pd.Series(results.index[moved], results.index[moved.index])
        frame = results[shared].assign(key=key[shared], place=whole.of_results("place")[shared], kept=keep[shared])
        first = frame.groupby(["key", "value", "censor"], dropna=False)["place"].transform("min")
        # An exclusion outlasts a new date, too.
        is_again = (frame["place"] > first) | frame.index.isin(
            earlier.index[earlier.isin(changes.index[changes["action"] == Action.EXCLUDED])]
        )
        again = frame[is_again]
        frame.loc[earlier.index, "key"] = key[moved]
        found.append(_entries_for(whole, again, Outcome.MERGED, ALREADY_IMPORTED))
        # Excluding the held result lets the later one take its place.
        frame = frame.assign(file=file_of_place[frame["place"]])
        conflicts = _contradictions(frame[~is_again & frame["kept"]], frame[is_again])[conflicts.columns]
        keep &= ~has_id_in(results, again.index.union(conflicts.index))
        as_corrected = same_values(conflicts, edited.loc[conflicts["held"]]) & ~conflicts.index.isin(earlier.index)
        found.append(_entries_for(whole, conflicts[as_corrected], Outcome.MERGED, ALREADY_IMPORTED))
        conflicts = conflicts[~as_corrected]
        found.append(_entries_for(whole, conflicts, Outcome.CONFLICT, EARLIER_FILE_DIFFERS))
    return replace(whole, results=edited if keep.all() else edited[keep]), conflicts


def _contradictions(results: pd.DataFrame, again: pd.DataFrame) -> pd.DataFrame:
    """The results of later files, each with the `held` one that it disputes: one that its file does not give `again`.

    A result that disputes none is a further replicate, and is held from then on.
    """
    is_later = results["file"] > results.groupby("key")["file"].transform("first")
    later, columns = results[is_later], ["key", "value", "censor"]
    held = results.loc[~is_later & results["key"].isin(later["key"]), columns]
    found = [later.iloc[:0].assign(held=0)]
    for file, own in later.groupby("file"):
        rivals = held.rename_axis("held").reset_index()
        rivals = rivals.merge(again.loc[again["file"] == file, columns], how="left", indicator=True)
        rivals = rivals[rivals["_merge"] == "left_only"]
        # A moved visit's replicates each face their own earlier value.
        equal = own[columns].merge(rivals.drop_duplicates(columns), how="left")["held"].set_axis(own.index)
        rival = equal.fillna(own["key"].map(rivals.groupby("key")["held"].first()))
        found.append(own[rival.notna()].assign(held=rival.dropna().astype(np.int64)))
        held = pd.concat([held, own.loc[rival.isna(), columns]])
    return pd.concat(found)


def same_values(results: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    """Mark the rows in which two tables of results have the same value and sign."""
    close = np.isclose(results["value"].to_numpy(), others["value"].to_numpy(), rtol=1e-12, atol=0, equal_nan=True)
    return np.asarray(close & (results["censor"].to_numpy() == others["censor"].to_numpy()))


def _repeated(keys: np.ndarray) -> np.ndarray:
    """Mark the keys that occur more than once. pandas' `duplicated` takes five times the memory."""
    ordered = np.sort(keys)
    return pd.Series(keys, copy=False).isin(ordered[1:][ordered[1:] == ordered[:-1]]).to_numpy(copy=True)


def result_texts(results: pd.DataFrame) -> list[str]:
    """Results as an analyst writes them: 7.5, <0.01, or ND where there is no limit."""
    signs = CENSOR_SIGNS[results["censor"].to_numpy()]
    return [
        f"{sign}{value:.12g}" if value == value else "ND" if sign == "<" else tr("too high to measure")
        for sign, value in zip(signs, results["value"].tolist(), strict=True)
    ]


def _entries_for(whole: Measurements, results: pd.DataFrame, outcome: Outcome, why: Reason) -> pd.DataFrame:
    places = whole.samples["place"].to_numpy()[results["sample"].to_numpy()]
    return entries(places, results["row"], results["column"].to_numpy(), result_texts(results), outcome, why)


@reason("merge.one-station")
def one_station(names: list[str], kept: str) -> str:
    quoted = listed(tr("“{name}”", name=name) for name in names)
    return tr("{names} differ only in case or spaces: one station, “{kept}”.", names=quoted, kept=kept)
