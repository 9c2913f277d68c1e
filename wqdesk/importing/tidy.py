"""From a grid and its layout to measurements, with a receipt entry for every cell that is not simply kept."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from wqdesk.data.measurements import ABOVE, BELOW, DETECTED, Measurements, Place
from wqdesk.data.names import word_key
from wqdesk.data.parameters import Parameter, known_kind
from wqdesk.data.receipt import WHOLE, Outcome, Receipt, entries, joined
from wqdesk.data.units import converter, parse_unit
from wqdesk.errors import InputError
from wqdesk.importing.cells.dates import NO_TIME
from wqdesk.importing.cells.parsed import each_text, values_in
from wqdesk.importing.cells.values import MISSING_CODES, Form
from wqdesk.importing.cells.vocabulary import cell_says, header_word, qualifier_says
from wqdesk.importing.files.grid import EMPTY, MAX_RESULTS, Grid, as_text
from wqdesk.importing.layout.headers import split_unit
from wqdesk.importing.layout.model import RESULT_ROLES, Layout, Role
from wqdesk.importing.rows import Rows

_FRACTIONS = {"t": "total", "d": "dissolved"}


def tidy(grid: Grid, layout: Layout, place: Place, where: str) -> tuple[Measurements, Receipt]:
    cells = _ResultCells(Rows(grid, layout, where), where)
    rows = cells.rows
    for left_out, reason in rows.reasons():
        cells.drop(left_out[cells.row], reason)
    times, timed = cells.times()
    cells.drop(np.isnat(times), "no date that can be read")
    cells.drop(rows.repeats()[cells.row], "the same row again: counted once", Outcome.MERGED)
    cells.read_values()
    parameter, parameters = cells.parameters()
    cells.check_ranges(parameter, parameters)

    kept = cells.kept
    row, column = cells.row[kept], cells.column[kept]
    station, stations = cells.stations()
    samples = pd.DataFrame(
        {
            "station": station[kept],
            "time": times[kept],
            "timed": timed[kept],
            "depth": rows.depths()[row],
            "replicate": rows.replicates()[row],
            "place": np.int32(0),
            "row": rows.numbers[row],
        }
    )
    per_result = layout.first_with(Role.PARAMETER) is not None
    keys = ["station", "time", "depth", "replicate"] if per_result else ["row", "station", "time"]
    sample = samples.groupby(keys, dropna=False, sort=False).ngroup().to_numpy(np.int32)
    first = np.flatnonzero(np.diff(np.maximum.accumulate(sample), prepend=-1))
    samples = samples.iloc[first].reset_index(drop=True)
    samples["station"] = pd.Categorical.from_codes(samples["station"], stations).remove_unused_categories()
    labels = pd.DataFrame(index=samples.index)
    for index in layout.all_with(Role.LABEL, Role.KIND):
        code, found = pd.factorize(rows.codes[row[first], index])
        texts = [as_text(grid.cells[cell]) for cell in found]
        labels[layout.columns[index].header] = pd.Categorical([text or None for text in texts]).take(code)
    parameter, used = pd.factorize(parameter[kept], sort=True)
    results = pd.DataFrame(
        {
            "sample": sample,
            "parameter": parameter.astype(np.int32),
            "value": cells.value[kept],
            "censor": cells.censor[kept],
            "row": rows.numbers[row],
            "column": column,
        }
    )
    measurements = Measurements(samples, labels, results, tuple(parameters[index] for index in used), (place,))
    listed = joined([*_not_data(rows, cells.row), *cells.listed])
    return measurements, Receipt(listed, (place,), (*layout.notes, *cells.notes))


def _not_data(rows: Rows, with_results: np.ndarray) -> list[pd.DataFrame]:
    """Ignored columns, and rows that have something in them but no result."""
    grid, layout = rows.grid, rows.layout
    ignored = [index for index in layout.all_with(Role.IGNORED) if rows.codes[:, index].any()]
    headers, reasons = [layout.columns[i].header for i in ignored], [layout.columns[i].why for i in ignored]
    bare = np.ones(len(rows), bool)
    bare[with_results] = False
    titles = np.flatnonzero(grid.codes[: layout.header[0]].any(axis=1))
    found = [entries(0, [WHOLE] * len(ignored), ignored, headers, Outcome.NOT_DATA, reasons)]
    for numbers, reason in ((titles, "above the header"), (rows.numbers[bare], "no results in this row")):
        codes = grid.codes[numbers]
        texts = each_text(grid, codes[np.arange(len(codes)), (codes != EMPTY).argmax(axis=1)], str)
        found.append(entries(0, numbers, WHOLE, texts, Outcome.NOT_DATA, reason))
    if (time := layout.first_with(Role.TIME)) is not None:
        given = each_text(grid, rows.codes[:, time], lambda text: text and not cell_says("missing", text), bool)
        unread = given & (rows.clocks == NO_TIME) & ~bare & ~rows.header_again
        texts = each_text(grid, rows.codes[unread, time], str)
        found.append(
            entries(0, rows.numbers[unread], time, texts, Outcome.FLAGGED, "not a time: the date alone is used")
        )
    return found


class _ResultCells:
    """The cells that should hold a result, in reading order, thinned out one reason at a time."""

    def __init__(self, rows: Rows, where: str) -> None:
        self.rows, self.grid, self.layout = rows, rows.grid, rows.layout
        columns = np.array(self.layout.all_with(*RESULT_ROLES), np.int32)
        present = rows.codes[:, columns] != EMPTY
        # An empty cell counts where its row is about it alone, or something beside it may say “not detected”.
        for position, column in enumerate(columns):
            about = self._details(column, Role.QUALIFIER, Role.NON_DETECT)
            about = [index for index in about if len(columns) == 1 or self.layout.columns[index].of is not None]
            about += self.layout.all_with(Role.PARAMETER) if len(columns) == 1 else []
            present[:, position] |= rows.codes[:, about].any(axis=1)
        if present.sum() > MAX_RESULTS:
            raise InputError(f"{where} holds more than {MAX_RESULTS:,} results, which is past the limit. Split it.")
        row, which = np.nonzero(present)
        self.row, self.column = row.astype(np.int32), columns[which]
        self.code = rows.codes[self.row, self.column]
        self.kept = np.ones(len(row), bool)
        self.value, self.censor = np.zeros(0), np.zeros(0, np.int8)
        self.listed: list[pd.DataFrame] = []
        self.notes: list[str] = []

    def note(self, mask: np.ndarray, reason: Any, outcome: Outcome) -> None:
        if (mask := mask & self.kept).any():
            texts = each_text(self.grid, self.code[mask], str)
            reason = reason if isinstance(reason, str) else reason[mask]
            self.listed.append(entries(0, self.rows.numbers[self.row[mask]], self.column[mask], texts, outcome, reason))

    def drop(self, mask: np.ndarray, reason: Any, outcome: Outcome = Outcome.LEFT_OUT) -> None:
        self.note(mask, reason, outcome)
        self.kept &= ~mask

    def times(self) -> tuple[np.ndarray, np.ndarray]:
        across = np.array([column.date for column in self.layout.columns], np.int32)
        if across.any():
            return self.rows.times(self.rows.days(across)[self.column], self.row)
        times, timed = self.rows.times(self.rows.own_days(), slice(None))
        return times[self.row], timed[self.row]

    def stations(self) -> tuple[np.ndarray, Any]:
        if self.layout.first_with(Role.STATION) is not None:
            of_rows, self.notes = self.rows.stations()
            code, names = pd.factorize(of_rows)
            return code.astype(np.int32)[self.row], names
        code, names = pd.factorize(np.array([c.station or self.layout.station for c in self.layout.columns], object))
        return code.astype(np.int32)[self.column], names

    def read_values(self) -> None:
        values, decimal = values_in(self.grid, self.code), self.layout.decimal
        form = values.form[self.code]
        self.value, self.censor = values.numbers(decimal)[self.code], values.censor[self.code]
        form[np.isin(self.value, MISSING_CODES)] = Form.MISSING
        self.value[form != Form.NUMBER] = np.nan
        self.drop(self._say("rejected", Role.QUALIFIER) | self._say("yes", Role.REJECTED), "marked as rejected")

        below = self._say("below", Role.QUALIFIER) | self._say("yes", Role.NON_DETECT)
        self.censor[self._say("above", Role.QUALIFIER) & ~below] = ABOVE
        # After “<” the number is the limit. After “not detected” it may be anything, so a stated limit comes first.
        unsigned = below & (self.censor == DETECTED) & ~self._say("sign", Role.QUALIFIER)
        self.censor[below] = BELOW
        self.value[(self.censor == BELOW) & (self.value <= 0)] = np.nan
        limits = self._limits()
        at_limit = (self.censor != DETECTED) & (unsigned | np.isnan(self.value)) & (limits > 0)
        self.value[at_limit] = limits[at_limit]

        self.drop((form == Form.UNREADABLE) & ~below, "not a number")
        self.drop((form != Form.NUMBER) & (self.censor == DETECTED), "no value")
        unknown = self._say("unknown-code", Role.QUALIFIER) & (self.censor == DETECTED)
        self.note(unknown, "has a qualifier that is not understood: kept as measured", Outcome.FLAGGED)
        other_mark = values.needs_comma if decimal == "." else values.needs_point
        grouped = values.ambiguous & (values.numbers(decimal) == np.fmax(values.with_point, values.with_comma))
        self.note(other_mark[self.code], "read with the other decimal mark", Outcome.CONVERTED)
        self.note(grouped[self.code], "read as thousands", Outcome.CONVERTED)

    def parameters(self) -> tuple[np.ndarray, list[Parameter]]:
        parts = {"column": self.column, "name": self.rows.of(Role.PARAMETER)[self.row], "unit": self._units()}
        parts |= {role: self.rows.of(Role(role))[self.row] for role in ("fraction", "basis")}
        varied = {name: codes for name, codes in parts.items() if name == "column" or codes.any()}
        group = pd.DataFrame(varied).groupby(list(varied), sort=False).ngroup().to_numpy()
        first = np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))
        found: dict[Parameter, int] = {}
        recode = np.zeros(len(first), np.int32)
        for index in sorted(range(len(first)), key=lambda index: self.column[first[index]]):
            column = self.layout.columns[self.column[first[index]]]
            name, unit, fraction, basis = (as_text(self.grid.cells[parts[p][first[index]]]) for p in list(parts)[1:])
            short, own_unit = split_unit(name) if name else (column.parameter, "")
            # Beside a unit column, “O Diss %sat” is a name.
            name = name if name[-1:].isalpha() and self.layout.all_with(Role.UNIT) and not known_kind(short) else short
            unit = unit or own_unit or column.unit
            unit = f"{unit} {basis}" if unit and basis and not parse_unit(unit).basis else unit
            fraction = (fraction or self.layout.fraction).lower() if Parameter(name, unit).has_fractions else ""
            recode[index] = found.setdefault(Parameter(name, unit, _FRACTIONS.get(fraction, fraction)), len(found))
        parameter = recode[group]
        self.drop(np.array([not known.base for known in found], bool)[parameter], "no parameter")
        return parameter, list(found)

    def check_ranges(self, parameter: np.ndarray, parameters: list[Parameter]) -> None:
        def outside(ranges: list[tuple[float, float]]) -> np.ndarray:
            low, high = np.reshape(ranges, (-1, 2)).T
            return (self.value < low[parameter]) | (self.value > high[parameter])

        def reasons(word: str) -> np.ndarray:
            return np.array([f"{word} for {known.title}" for known in parameters], object)[parameter]

        self.drop(outside([known.possible() for known in parameters]), reasons("impossible"))
        self.note(outside([known.likely() for known in parameters]), reasons("unlikely"), Outcome.FLAGGED)

    def _details(self, column: int, *roles: Role) -> list[int]:
        return [index for index in self.layout.all_with(*roles) if self.layout.columns[index].of in {None, column}]

    def _beside(self, index: int) -> np.ndarray:
        """The cells of one detail column that go with each result cell."""
        codes, owner = self.rows.codes[self.row, index], self.layout.columns[index].of
        return codes if owner is None else np.where(self.column == owner, codes, EMPTY)

    def _first_beside(self, role: Role) -> np.ndarray:
        codes = np.zeros(len(self.row), np.int32)
        for index in self.layout.all_with(role):
            codes = np.where(codes == EMPTY, self._beside(index), codes)
        return codes

    def _say(self, word: str, role: Role) -> np.ndarray:
        says = np.zeros(len(self.row), bool)
        for index in self.layout.all_with(role):
            read = partial(qualifier_says, word, self.layout.columns[index].header)
            says |= each_text(self.grid, self._beside(index), read, bool)
        return says

    def _units(self) -> np.ndarray:
        """A non-detect with no value often has no unit but its limit's."""
        units = self._first_beside(Role.UNIT)
        return np.where((units == EMPTY) & (self.censor != DETECTED), self._first_beside(Role.LIMIT_UNIT), units)

    def _limits(self) -> np.ndarray:
        """Each censored cell's stated limit, in the unit of its result."""
        limits, censored = np.full(len(self.row), np.nan), np.flatnonzero(self.censor != DETECTED)
        columns, code = self.layout.columns, self.code[censored]
        says = each_text(self.grid, code, word_key)
        own, wanted = (
            each_text(self.grid, u[censored], str) for u in (self._first_beside(Role.LIMIT_UNIT), self._units())
        )
        wanted = np.where(wanted == "", np.array([c.unit for c in columns], object)[self.column[censored]], wanted)
        spare = [i for i in self.layout.all_with(Role.LABEL, Role.IGNORED) if _names_a_limit(columns[i].header)]
        for index in [*reversed(self.layout.all_with(Role.LIMIT)), *spare]:
            codes = self._beside(index)[censored]
            # Where there is an LOD and an LOQ column, “<LOD” says which one it means.
            stated = (codes != EMPTY) & (index not in spare or says == word_key(split_unit(columns[index].header)[0]))
            numbers = values_in(self.grid, codes).numbers(self.layout.decimal)[codes]
            units = np.where(own == "", columns[index].unit, own)
            for source, target in set(zip(units[stated], wanted[stated], strict=True)):
                convert = converter(source or target, target or source, any_basis=True)
                these = stated & (units == source) & (wanted == target)
                limits[censored[these]] = convert(numbers[these]) if convert else np.nan
        return limits


def _names_a_limit(header: str) -> bool:
    return (header_word(header) or [""])[0] == Role.LIMIT
