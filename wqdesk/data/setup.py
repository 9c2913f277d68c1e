"""What the analyst has said about the river, apart from its data."""

from dataclasses import dataclass, field, replace
from typing import Any

from wqdesk.data.edits import Edit
from wqdesk.data.measurements import Measurements
from wqdesk.data.names import find_name
from wqdesk.data.parameters import find_parameter
from wqdesk.data.standards import Standard


@dataclass(frozen=True)
class Setup:
    tolerances: dict[str, str] = field(default_factory=dict)
    """By parameter, as typed. So are the limits."""
    limits: dict[str, str] = field(default_factory=dict)
    costs: dict[str, str] = field(default_factory=dict)
    """Each station's yearly cost, as typed."""
    required: tuple[str, ...] = ()
    """Stations that must stay open."""
    standard: str | Standard = "gb3838"
    """A built-in standard's key, or the analyst's own limits."""
    target: str = ""
    """The worst grade that is not polluted; empty for the standard's usual one."""
    matches: dict[str, str] = field(default_factory=dict)
    """The parameter that stands for an item of the standard, where the analyst has said."""
    near_matches: dict[str, dict[str, bool]] = field(default_factory=dict)
    """By item and parameter: whether the analyst accepts a near match."""
    inputs: dict[str, str] = field(default_factory=dict)
    """By a classifier's input: the parameter of new files that stands for it, where the analyst has said."""
    choices: dict[str, Any] = field(default_factory=dict)
    """What a page remembers with the project, as plain values under its feature's key."""

    def typed_over(
        self,
        measurements: Measurements,
        tolerances: dict[str, str],
        limits: dict[str, str],
        costs: dict[str, str],
        required: tuple[str, ...],
    ) -> "Setup":
        """With these added, whose names may be in any letter case, and with or without a unit."""

        def parameter(name: str) -> str:
            return measurements.parameters[find_parameter(name, measurements.parameters)].name

        def station(name: str) -> str:
            return measurements.stations[find_name(name, measurements.stations, "station")]

        return replace(
            self,
            tolerances=self.tolerances | {parameter(name): text for name, text in tolerances.items()},
            limits=self.limits | {parameter(name): text for name, text in limits.items()},
            costs=self.costs | {station(name): text for name, text in costs.items()},
            required=tuple(dict.fromkeys([*self.required, *map(station, required)])),
        )

    def with_answer(self, item: str, parameter: str, accepted: bool) -> "Setup":
        answers = self.near_matches.get(item, {}) | {parameter: accepted}
        return replace(self, near_matches=self.near_matches | {item: answers})

    def following(self, rename: Edit) -> "Setup":
        """What was typed for an old name also stands under the new one. The old stays, in case the rename is undone."""

        def copied(typed: dict[str, Any], old: str, new: str) -> dict[str, Any]:
            return {new: typed[old]} | typed if old in typed else typed

        if rename.station:
            old, new = rename.station
            required = (*self.required, new) if old in self.required else self.required
            return replace(self, costs=copied(self.costs, old, new), required=required)
        if rename.parameter and rename.parameter[0].unit == rename.parameter[1].unit:
            old, new = (parameter.name for parameter in rename.parameter)
            return replace(
                self,
                tolerances=copied(self.tolerances, old, new),
                limits=copied(self.limits, old, new),
                near_matches={item: copied(own, old, new) for item, own in self.near_matches.items()},
            )
        return self
