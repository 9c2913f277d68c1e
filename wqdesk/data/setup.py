"""What the analyst has said about the river, apart from its data. Cells are kept as they were typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypeVar

from wqdesk.data.edits import Edit
from wqdesk.data.parameters import Parameter
from wqdesk.data.scope import Scope
from wqdesk.data.standards import Standard, built_in_standard
from wqdesk.errors import InputError
from wqdesk.language import tr

Rows = dict[str, dict[str, str]]
Table = Literal["stations", "parameters", "station_limits"]
Cell = tuple[str, str, str]
"""A row, a column and the text."""
Answers = dict[str, dict[str, bool]]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Setup:
    scope: Scope = field(default_factory=Scope)
    stations: Rows = field(default_factory=dict)
    """By code, then by a key of setup_fields.STATION_FIELDS."""
    parameters: Rows = field(default_factory=dict)
    """By name, then by a key of setup_fields.PARAMETER_FIELDS."""
    station_limits: Rows = field(default_factory=dict)
    """By code, then by the parameter's name."""
    standard: str | Standard = ""
    """A built-in standard's key, or one from the analyst's file. Empty for none."""
    target: str = ""
    """The worst grade that is not polluted; empty for the standard's usual one."""
    matches: dict[str, str] = field(default_factory=dict)
    """The parameter that stands for an item of the standard, where the analyst has said."""
    near_matches: Answers = field(default_factory=dict)
    """By item and parameter: whether the analyst accepts a near match."""
    inputs: dict[str, str] = field(default_factory=dict)
    """By a classifier's input: the parameter of new files that stands for it, where the analyst has said."""
    day_cost: str = ""
    """Of a day out, whatever is visited."""

    def with_cells(self, table: Table, cells: Iterable[Cell]) -> "Setup":
        """Empty text clears a cell."""
        rows = {name: dict(row) for name, row in getattr(self, table).items()}
        for name, column, text in cells:
            rows.setdefault(name, {})[column] = text
        filled = {name: {column: text for column, text in row.items() if text} for name, row in rows.items()}
        return replace(self, **{table: {name: row for name, row in filled.items() if row}})  # type: ignore[arg-type]

    def typed(self, table: Table, *columns: str) -> list[Cell]:
        """The filled cells of these columns, or of all."""
        cells = [(name, column, text) for name, row in getattr(self, table).items() for column, text in row.items()]
        return sorted(cell for cell in cells if not columns or cell[1] in columns)

    def own_standard(self) -> Standard:
        if not self.standard:
            raise InputError(tr("No standard is chosen. Choose one in the set-up, or with --standard."))
        return built_in_standard(self.standard) if isinstance(self.standard, str) else self.standard

    def with_standard(self, standard: str | Standard) -> "Setup":
        """Targets and matches belong to the standard before, so they go."""
        if standard == self.standard:
            return self
        following = [code for code, row in self.stations.items() if "standard" not in row]
        cleared = self.with_cells("stations", [(code, "target", "") for code in following])
        return replace(cleared, standard=standard, target="", matches={}, near_matches={})

    def corrections(self, standard: Standard, parameters: Sequence[Parameter]) -> tuple[dict[str, str], Answers]:
        """The matches and near matches whose item the standard has, and whose parameter the data has."""
        items, names = {item.name for item in standard.items}, {"", *(one.name for one in parameters)}
        matches = {item: name for item, name in self.matches.items() if item in items and name in names}
        answers = {
            item: {name: accepted for name, accepted in own.items() if name in names}
            for item, own in self.near_matches.items()
            if item in items
        }
        return matches, answers

    def with_answer(self, item: str, parameter: str, accepted: bool) -> "Setup":
        answers = self.near_matches.get(item, {}) | {parameter: accepted}
        return replace(self, near_matches=self.near_matches | {item: answers})

    def following(self, rename: Edit) -> "Setup":
        """What was typed for an old name moves to the new one. In a merge, the new name's own cells stay."""
        if rename.station:
            old, new = rename.station
            return replace(
                self,
                scope=replace(self.scope, stations=_renamed(self.scope.stations, old, new)),
                stations=_moved_row(self.stations, old, new),
                station_limits=_moved_row(self.station_limits, old, new),
            )
        if rename.parameter is None:
            return self
        old, new = (parameter.name for parameter in rename.parameter)
        scope = replace(self.scope, parameters=_renamed(self.scope.parameters, old, new))
        if rename.parameter[0].unit not in ("", rename.parameter[1].unit):  # the typed numbers are in the old unit
            return replace(self, scope=scope)
        return replace(
            self,
            scope=scope,
            parameters=_moved_row(self.parameters, old, new),
            station_limits={code: _moved(row, old, new) for code, row in self.station_limits.items()},
            matches={item: new if name == old else name for item, name in self.matches.items()},
            near_matches={item: _moved(answers, old, new) for item, answers in self.near_matches.items()},
        )


def _renamed(names: tuple[str, ...], old: str, new: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(new if name == old else name for name in names))


def _moved(values: dict[str, Value], old: str, new: str) -> dict[str, Value]:
    if old not in values:
        return values
    return {new: values[old]} | {name: value for name, value in values.items() if name != old}


def _moved_row(rows: Rows, old: str, new: str) -> Rows:
    if old not in rows:
        return rows
    return _moved(rows, old, new) | {new: rows[old] | rows.get(new, {})}
