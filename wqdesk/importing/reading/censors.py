"""Reading each cell's number, and what its sign, qualifiers and limits say of it."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial

import numpy as np
import pandas as pd

from wqdesk.data.measurements import ABOVE, BELOW, DETECTED
from wqdesk.data.names import word_key
from wqdesk.data.receipt import Outcome
from wqdesk.data.units import converter
from wqdesk.importing import reasons
from wqdesk.importing.cells.codes import ANSWERS, Meaning, meaning_of
from wqdesk.importing.cells.header_units import split_unit
from wqdesk.importing.cells.parsed import each_text, values_in
from wqdesk.importing.cells.values import Form
from wqdesk.importing.cells.vocabulary import cell_says, header_hints, header_role
from wqdesk.importing.files.coded_rows import EMPTY
from wqdesk.importing.files.grid import as_text
from wqdesk.importing.layout.model import FLAG_ROLES, RESULT_ROLES, UNUSED_ROLES, Role
from wqdesk.importing.reading.cells import ResultCells
from wqdesk.language import Reason

_IF_YES = {Role.NON_DETECT: Meaning.NOT_DETECTED, Role.REJECTED: Meaning.REJECTED}
_ALWAYS_MISSING = (-999.0, -9999.0, -99999.0, -999.9, -9999.9, -999.99)


def read_values(cells: ResultCells) -> np.ndarray:
    """Set each value and censor, and drop the cells with neither. Returns where a limit overrules the value."""
    _replace_stand_ins(cells)
    values = values_in(cells.grid, cells.code)
    numbers = values.numbers(cells.layout.decimal)
    forms = np.where(np.isin(numbers, _ALWAYS_MISSING), Form.MISSING, values.form).astype(np.int8)
    form = forms[cells.code]
    cells.value = np.where(forms == Form.NUMBER, numbers, np.nan)[cells.code]
    cells.censor = values.censor[cells.code]

    by_column = {index: meanings_beside(cells, index) for index in cells.layout.all_with(*FLAG_ROLES)}
    meanings = np.zeros(len(cells), np.uint8)
    if said := words_among_results(cells):
        meanings = each_text(cells.grid, cells.code, lambda text: ANSWERS.get(said.get(text, ""), 0), np.uint8)
    for own in by_column.values():
        meanings |= own
    cells.drop(_has(meanings, Meaning.REJECTED), reasons.REJECTED)
    cells.drop(_has(meanings, Meaning.MISSING), reasons.NO_VALUE)

    # “Censored: yes” does not say on which side, so a sign beside it decides.
    above = _has(meanings, Meaning.ABOVE) | (cells.censor == ABOVE)
    below = _has(meanings, Meaning.LESS_THAN) | (_has(meanings, Meaning.NOT_DETECTED) & ~above)
    # After “<” the number is the limit. After “not detected” it may be anything.
    limit_first = below & (cells.censor == DETECTED) & ~_has(meanings, Meaning.LESS_THAN)
    cells.censor[above] = ABOVE
    cells.censor[below] = BELOW
    cells.drop((form == Form.UNREADABLE) & ~below & ~above, reasons.NOT_A_NUMBER)
    cells.drop((form != Form.NUMBER) & (cells.censor == DETECTED), reasons.NO_VALUE)
    cells.note(values.has_mark[cells.code], reasons.MARKED, Outcome.FLAGGED)
    for index, own in by_column.items():
        _list_codes(cells, index, own)
    cells.written = cells.value.copy() if cells.censor.any() else cells.value
    cells.value[(cells.censor == BELOW) & (cells.value <= 0)] = np.nan
    return limit_first


def _replace_stand_ins(cells: ResultCells) -> None:
    """Where the column that marks non-detects holds “<0.2”, that is the result."""
    for index in cells.layout.all_with(Role.NON_DETECT):
        beside = cells.beside(index)
        values = values_in(cells.grid, beside)
        signed = ((values.censor == BELOW) & np.isfinite(values.as_decimals()))[beside]
        cells.note(signed, reasons.LIMIT_INSTEAD, Outcome.CONVERTED)
        cells.code = np.where(signed, beside, cells.code)


def words_among_results(cells: ResultCells) -> dict[str, str]:
    """What the analyst said of words that stand in place of results."""
    return cells.layout.codes_of(cells.layout.all_with(*RESULT_ROLES)[0])


def _has(meanings: np.ndarray, meaning: Meaning) -> np.ndarray:
    return (meanings & int(meaning)) != 0


def meanings_beside(cells: ResultCells, index: int) -> np.ndarray:
    """The Meaning of this column's code beside each cell."""
    column, answered = cells.layout.columns[index], cells.layout.codes_of(index)

    def meaning(text: str) -> int:
        if answered.get(text) in ANSWERS:
            return ANSWERS[answered[text]]
        if column.role in _IF_YES:
            return _IF_YES[column.role] if cell_says("yes", text) else Meaning.FINE
        found = meaning_of(text, column.header, cells.layout.legend, column.format_codes)
        if found == Meaning.UNKNOWN and not column.format_codes and _is_run_of_letters(text, letters):
            for letter in text:
                found |= Meaning(meaning(letter)) & (Meaning.LESS_THAN | Meaning.NOT_DETECTED | Meaning.REJECTED)
        return found

    letters = cache(partial(_one_letter_codes, cells, answered))
    return each_text(cells.grid, cells.beside(index), meaning, np.uint8)


def _one_letter_codes(cells: ResultCells, answered: Iterable[str]) -> set[str]:
    """The letters that stand alone in any of the sheet's columns of codes, or that the analyst has explained."""
    used = pd.unique(cells.grid.codes[:, cells.layout.all_with(*FLAG_ROLES)].ravel())
    return {text for text in (*answered, *(as_text(cells.grid.cells[code]) for code in used)) if len(text) == 1}


def _is_run_of_letters(text: str, letters: Callable[[], set[str]]) -> bool:
    """Whether it is one-letter codes written together, as BR or UG. U takes any second letter."""
    if not re.fullmatch("[A-Z]{2,4}", text):
        return False
    return set(text) <= letters() or (len(text) == 2 and text[0] == "U" and "U" in letters())


def _list_codes(cells: ResultCells, index: int, meanings: np.ndarray) -> None:
    def unknown(code: int) -> Reason:
        return reasons.unknown_code(code=as_text(cells.grid.cells[code])[:60])

    def doubtful(code: int) -> Reason:
        return reasons.doubtful_code(code=as_text(cells.grid.cells[code])[:60])

    is_doubtful = _has(meanings, Meaning.DOUBTFUL)
    cells.note_by_group(is_doubtful, cells.beside(index), doubtful, Outcome.FLAGGED)
    cells.note_by_group(_has(meanings, Meaning.UNKNOWN) & ~is_doubtful, cells.beside(index), unknown, Outcome.FLAGGED)


def apply_limits(cells: ResultCells, limit_first: np.ndarray, units: np.ndarray) -> None:
    """Give a censored cell the limit that is stated beside it. `units` has the unit of each censored cell."""
    censored = np.flatnonzero(cells.censor != DETECTED)
    if not len(censored):
        return
    limits, unfit = np.full(len(censored), np.nan), np.zeros(len(censored), bool)
    written, is_a_limit = cells.value[censored], np.zeros(len(censored), bool)
    columns, chosen = cells.layout.columns, cells.layout.all_with(Role.LIMIT)
    unused = [index for index in cells.layout.all_with(*UNUSED_ROLES) if not columns[index].stated]
    spare = [index for index in unused if header_role(columns[index].header) == Role.LIMIT]
    for index in [*reversed(chosen), *spare]:
        own = _limits_in(cells, index, censored, units)
        is_written = np.isclose(own, written, atol=0)
        is_a_limit |= is_written
        stated = cells.beside(index)[censored] != EMPTY
        if index in spare:
            stated &= _names_the_limit(cells, censored, columns[index].header)
            if (stated | is_written).any():
                cells.other_limits.append(index)
        fits = _fits_its_side(cells, index, censored) & ~np.isinf(own)
        limits[stated] = np.where(fits, own, np.nan)[stated]
        unfit[stated] = ~fits[stated]
    # A written number stays where it is one of the row's limits, or is above the limit, as after a dilution.
    given = (limits > 0) & (np.isnan(written) | (limit_first[censored] & ~is_a_limit & (written < limits)))
    cells.value[censored[given]] = limits[given]
    changed = ~np.isnan(cells.written) & (cells.value != cells.written) & (cells.censor != DETECTED)
    cells.note(changed & ~np.isnan(cells.value), reasons.LIMIT_INSTEAD, Outcome.CONVERTED)
    cells.note(changed & np.isnan(cells.value), reasons.ZERO_LIMIT, Outcome.CONVERTED)
    cells.note(cells.marking(censored[unfit & np.isnan(cells.value[censored])]), reasons.UNFIT_LIMIT, Outcome.FLAGGED)


def _names_the_limit(cells: ResultCells, censored: np.ndarray, header: str) -> np.ndarray:
    """Where there is an LOD and an LOQ column, “<LOD” or a column of the limit's type says which one is meant."""
    naming = np.stack([cells.code[censored], cells.first_beside(Role.LIMIT_TYPE)[censored]])
    return (each_text(cells.grid, naming, word_key) == word_key(split_unit(header)[0])).any(axis=0)


def _limits_in(cells: ResultCells, index: int, censored: np.ndarray, units: np.ndarray) -> np.ndarray:
    """A column's limits in the units of their results. Infinite where the units do not convert."""
    codes = cells.beside(index)[censored]
    values = values_in(cells.grid, codes)
    limits = (values.as_decimals() if cells.layout.both_marks else values.numbers(cells.layout.decimal))[codes]
    own = each_text(cells.grid, cells.first_beside(Role.LIMIT_UNIT)[censored], str)
    own[own == ""] = cells.layout.columns[index].unit
    for source, target in set(zip(own, units, strict=True)):
        if source and target and source != target:
            these = (own == source) & (units == target)
            convert = converter(source, target, any_basis=True)
            limits[these] = convert(limits[these]) if convert else np.inf
    return limits


def _fits_its_side(cells: ResultCells, index: int, censored: np.ndarray) -> np.ndarray:
    """An upper limit says nothing of a non-detect, nor a detection limit of a result that was too high."""
    below = cells.censor[censored] == BELOW
    kinds = cells.first_beside(Role.LIMIT_TYPE)[censored]
    is_upper = each_text(cells.grid, kinds, lambda text: cell_says("upper-limit", text), bool)
    is_other = each_text(cells.grid, kinds, lambda text: cell_says("not-a-limit", text), bool)
    is_lower = header_hints("lower-limit", cells.layout.columns[index].header)
    return np.where(kinds == EMPTY, below | (not is_lower), (below != is_upper) & ~is_other)
