"""The analyst's changes to the imported data."""

from collections.abc import Sequence
from dataclasses import dataclass

from wqdesk.data.names import name_key
from wqdesk.data.parameters import Parameter


@dataclass(frozen=True)
class Edit:
    """One change by the analyst. The imported results are never altered, so any edit can be undone."""

    description: str
    exclude: tuple[int, ...] = ()
    station: tuple[str, str] | None = None
    """Old and new name. Taking another station's name merges the two."""
    parameter: tuple[Parameter, Parameter] | None = None


def renamed_station(name: str, edits: Sequence[Edit]) -> str:
    for edit in edits:
        if edit.station and name_key(edit.station[0]) == name_key(name):
            name = edit.station[1]
    return name


def renamed_parameter(parameter: Parameter, edits: Sequence[Edit]) -> Parameter:
    for edit in edits:
        if edit.parameter and edit.parameter[0].same_as(parameter):
            new = edit.parameter[1]
            parameter = Parameter(new.base, parameter.unit or new.unit, new.fraction)
    return parameter
