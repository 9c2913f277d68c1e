"""The analyst's changes to the imported data, each with the words that the report lists it by."""

import getpass
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from wqdesk.data.names import name_key
from wqdesk.data.parameters import Parameter
from wqdesk.data.substances import with_basis
from wqdesk.data.units import parse_unit
from wqdesk.language import Reason, listed, reason, tr, tr_plural


@dataclass(frozen=True, eq=False)
class NewValues:
    """New values for results of one parameter."""

    parameter: Parameter
    """As it was then. The values are in its unit."""
    ids: np.ndarray
    values: np.ndarray
    censors: np.ndarray
    is_conversion: bool = False
    """They are the old values in another unit."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NewValues) and self.digest() == other.digest()

    def __hash__(self) -> int:
        return hash(self.digest())

    def digest(self) -> str:
        arrays = b"".join(array.tobytes() for array in (self.ids, self.values, self.censors))
        return hashlib.sha256(self.parameter.unit.encode() + arrays).hexdigest()


@dataclass(frozen=True)
class Edit:
    """One change by the analyst. The imported results are never altered, so any edit can be undone."""

    description: Reason
    exclude: tuple[int, ...] = ()
    station: tuple[str, str] | None = None
    """Old and new name. Taking another station's name merges the two."""
    parameter: tuple[Parameter, Parameter] | None = None
    needs_files: int = 0
    """The edit lapses when the project has fewer files than this."""
    keep: tuple[int, ...] = ()
    """Suspect results that the analyst has checked. They are no longer named as suspect."""
    convert: tuple[int, ...] = ()
    factor: float = 1.0
    """The results in `convert` are multiplied by this. With 1, they are confirmed to be in their series' unit."""
    instead: tuple[int, ...] = ()
    """For each excluded result, the one in conflict with it that takes its place."""
    new_values: NewValues | None = None
    made: datetime | None = None
    """With the time zone. Releases before 3.0 recorded no time, author or reason."""
    by: str = ""
    why: str = ""
    """The analyst's own words."""
    undone: bool = False
    """It only records an edit that was undone, or the undoing."""

    @cached_property
    def results(self) -> np.ndarray:
        """The ids of the results that it excludes, keeps or gives new values."""
        if self.new_values:
            return self.new_values.ids
        return np.array(self.exclude or self.keep or self.convert, np.int64)

    @cached_property
    def effect(self) -> bytes:
        """What it does to the numbers, for a digest. Saved runs hold such digests, so the form never changes."""
        if self.keep or self.undone:
            return b""
        names = [f"{one.base} {one.unit} {one.fraction}" for one in self.parameter or ()]
        lines = [f"{self.exclude} {self.station} {names}"]
        lines += [f"{self.convert} {self.factor}"] if self.convert else []
        lines += [self.new_values.digest()] if self.new_values else []
        return "".join(f"{line}\n" for line in lines).encode()

    def signed(self, why: str = "") -> "Edit":
        """The edit as made now, by the user who is logged in. A front puts the analyst's own name in its place."""
        now = datetime.now().astimezone().replace(microsecond=0)
        return replace(self, made=now, by=login_name(), why=" ".join(why.split()))

    def before(self, end: int) -> "Edit | None":
        """The edit with only its results whose ids are under `end`. None if it had results, and has none left."""
        left = self.results < end
        if left.all() or not left.any():
            return self if left.all() else None
        if new := self.new_values:
            new = replace(new, ids=new.ids[left], values=new.values[left], censors=new.censors[left])
        exclude, keep, convert = (
            tuple(key for key in ids if key < end) for ids in (self.exclude, self.keep, self.convert)
        )
        return replace(self, exclude=exclude, keep=keep, convert=convert, new_values=new)

    def moved(self, successors: Mapping[int, int]) -> "Edit":
        """The edit with what it keeps, converts or corrects passed on to these results' successors."""
        if self.exclude or not np.isin(self.results, list(successors)).any():
            return self
        ids = tuple(successors.get(key, key) for key in self.results.tolist())
        if self.new_values:
            return replace(self, new_values=replace(self.new_values, ids=np.array(ids, np.int64)))
        return replace(self, keep=ids) if self.keep else replace(self, convert=ids)


def login_name() -> str:
    """The user's name on this computer. Empty if the system has none."""
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        return ""


def renamed_station(name: str, edits: Sequence[Edit]) -> str:
    for edit in edits:
        if edit.station and name_key(edit.station[0]) == name_key(name):
            name = edit.station[1]
    return name


def renamed_parameter(parameter: Parameter, edits: Sequence[Edit]) -> Parameter:
    for edit in edits:
        if edit.parameter and edit.parameter[0].same_name(parameter):
            old, new = edit.parameter
            # Merging “mg/L” with “mg/L as N” says that both have one basis.
            unit = with_basis(parameter.unit, parse_unit(new.unit).basis) if old.unit and new.unit else parameter.unit
            parameter = Parameter(new.base, unit or new.unit, new.fraction)
    return parameter


@reason("edit.excluded")
def excluded(result: str, station: str, date: str, cell: str) -> str:
    return tr(
        "Excluded {result} at {station} on {date} ({cell}).", result=result, station=station, date=date, cell=cell
    )


@reason("edit.kept")
def kept(result: str, station: str, date: str, cell: str) -> str:
    return tr(
        "Checked and kept {result} at {station} on {date} ({cell}).",
        result=result,
        station=station,
        date=date,
        cell=cell,
    )


@reason("edit.value-corrected")
def value_corrected(result: str, new: str, station: str, date: str, cell: str) -> str:
    return tr(
        "Corrected {result} to {new} at {station} on {date} ({cell}).",
        result=result,
        new=new,
        station=station,
        date=date,
        cell=cell,
    )


def _several(count: int, parameters: list[str], stations: list[str], first: str, last: str) -> str:
    return tr_plural(
        "{count:,} result of {parameters} at {stations}, from {first} to {last}",
        "{count:,} results of {parameters} at {stations}, from {first} to {last}",
        count,
        parameters=listed(parameters, 3),
        stations=listed(stations, 3),
        first=first,
        last=last,
    )


@reason("edit.several-excluded")
def several_excluded(**about: Any) -> str:
    return tr("Excluded {results}.", results=_several(**about))


@reason("edit.several-kept")
def several_kept(**about: Any) -> str:
    return tr("Checked and kept {results}.", results=_several(**about))


@reason("edit.several-corrected")
def several_corrected(**about: Any) -> str:
    return tr("Corrected {results}.", results=_several(**about))


@reason("edit.several-converted")
def several_converted(old: str, new: str, **about: Any) -> str:
    return tr("Converted {results} ({old} → {new}).", results=_several(**about), old=old, new=new)


@reason("edit.later-rejected")
def later_rejected(count: int, file: str) -> str:
    return tr_plural(
        "Kept the earlier value, and excluded {count:,} result in {file} that differs from it.",
        "Kept the earlier values, and excluded {count:,} results in {file} that differ from them.",
        count,
        file=file,
    )


@reason("edit.undid")
def undid(code: str, values: dict[str, Any]) -> str:
    return tr("Undid this edit: {edit}", edit=Reason(code, values))


@reason("edit.corrected")
def corrected(count: int, file: str) -> str:
    return tr_plural(
        "Replaced {count:,} result by the corrected one in {file}.",
        "Replaced {count:,} results by the corrected ones in {file}.",
        count,
        file=file,
    )


@reason("edit.file-removed")
def file_removed(file: str) -> str:
    return tr("Removed the file {file}, and the edits to its results.", file=file)


@reason("edit.station-merged")
def station_merged(old: str, new: str) -> str:
    return tr("Merged station {old} into {new}.", old=old, new=new)


@reason("edit.station-renamed")
def station_renamed(old: str, new: str) -> str:
    return tr("Renamed station {old} to {new}.", old=old, new=new)


@reason("edit.parameter-merged")
def parameter_merged(old: str, new: str) -> str:
    return tr("Merged {old} into {new}.", old=old, new=new)


@reason("edit.parameter-renamed")
def parameter_renamed(old: str, new: str) -> str:
    return tr("Renamed {old} to {new}.", old=old, new=new)


DRIFT_CORRECTED = "edit.drift-corrected"


@reason(DRIFT_CORRECTED)
def drift_corrected(
    count: int, parameter: str, station: str, first: str, last: str, largest: float, checks: list[list], constant: bool
) -> str:
    """`checks` are each a time, a true value and what the sensor read."""
    read = [tr("{read:g} for {true:g} at {time}", time=time, true=true, read=read) for time, true, read in checks]
    words = {
        "results": _several(count, [parameter], [station], first, last),
        "largest": largest,
        "checks": listed(read),
    }
    if constant:
        return tr("Corrected an offset in {results}, by up to {largest:+.3g}. The sensor read {checks}.", **words)
    return tr("Corrected drift in {results}, by up to {largest:+.3g}. The sensor read {checks}.", **words)
