"""What becomes of a column with no special role: it holds results, is kept as a label, or is ignored."""

import numpy as np

from wqdesk.data.names import word_key
from wqdesk.importing import reasons
from wqdesk.importing.cells.dates import parse_date
from wqdesk.importing.cells.header_units import split_unit
from wqdesk.importing.cells.parsed import values_in
from wqdesk.importing.cells.vocabulary import cell_says, header_is, parameter_kind
from wqdesk.importing.layout.model import Column, Role
from wqdesk.importing.layout.table import Relations, Roles, Table
from wqdesk.language import Reason

_MOST_LABELS = 500
_ENOUGH_ROWS = 12
"""Fewer rows could count up, or stay the same, by chance."""


def other_column(roles: Roles, relations: Relations, index: int) -> Column:
    table = roles.table
    header, content = table.headers[index], table.contents[index]

    def ignored(why: Reason) -> Column:
        return Column(header.text, Role.IGNORED, why=why)

    def label(why: Reason, otherwise: Reason) -> Column:
        if len(content.distinct) <= _MOST_LABELS or _is_of_the_station(roles, relations, index):
            return Column(header.text, Role.LABEL, why=why)
        return ignored(otherwise)

    # With a column of parameters, only dates or stations can head results.
    may_be_results = index < table.own_width and (not roles.has(Role.PARAMETER) or roles.dates_across)
    if not content.count:
        is_known = may_be_results and (table.names_a_parameter(index) or header.date)
        return Column(header.text, Role.MEASURED) if is_known else ignored(reasons.EMPTY_COLUMN)
    if not header.text:
        return ignored(reasons.NO_HEADER)
    if not may_be_results or header_is("remarks", header.text):
        return label(reasons.LABEL, reasons.NOT_NEEDED)
    if _is_quality_control(table, index):
        return ignored(reasons.QUALITY_CONTROL)
    if header_is("spread", header.name):
        return ignored(reasons.SPREAD)
    if cell_says("summary", header.name) and not header.group and not roles.has(Role.STATION):
        return ignored(reasons.SUMMARY)
    if parameter_kind(header.name) and not table.word(index) and (content.number_share or not content.telling):
        return Column(header.text, Role.MEASURED)
    is_dated = bool(header.date or header.day) and roles.dates_across
    if content.numeric and not is_dated and _is_housekeeping(roles, relations, index):
        return label(reasons.IDENTIFIER, reasons.HOUSEKEEPING)
    has_numbers = content.number_share >= 0.5 or (content.number_share > 0 and table.names_a_parameter(index))
    if has_numbers or is_dated or not content.telling:
        return Column(header.text, Role.MEASURED)
    return label(reasons.LABEL, reasons.NOT_NEEDED)


def _is_quality_control(table: Table, index: int) -> bool:
    """“TP_calc” is a check beside “TP”, but a parameter where it stands alone."""
    text = table.headers[index].text
    if not header_is("quality-control", text):
        return False
    if not header_is("calculated", text):
        return True
    stem = word_key(text.replace("_", " ").replace(".", " ").replace("-", " ").rpartition(" ")[0])
    return sum(word_key(other.text).startswith(stem) for other in table.headers) > 1


def _is_housekeeping(roles: Roles, relations: Relations, index: int) -> bool:
    table = roles.table
    header, word = table.headers[index], table.word(index)
    if word and word[0] == Role.MONTH and not table.contents[index].within(1, 12):  # Mo is also molybdenum
        return False
    if word:
        return word[0] != Role.VALUE
    if header_is("not-parameter", header.name):
        return True
    if table.hints("housekeeping", index) and (not header.unit or len(header.name.split()) == 1):
        return True
    if header.unit or parameter_kind(split_unit(header.group)[0]):
        return roles.has(Role.VALUE) and bool(table.title.parameter)
    # Beside a column that is headed “Value”, other plain numbers describe that column.
    return roles.has(Role.VALUE) or _cells_show_housekeeping(roles, relations, index)


def _cells_show_housekeeping(roles: Roles, relations: Relations, index: int) -> bool:
    """Numbers that count the rows, belong to the station, repeat a part of the date, or are codes of many digits."""
    content = roles.table.contents[index]
    if len(relations) < _ENOUGH_ROWS or len(content.numbers) < len(content.telling):
        return False
    if roles.has(Role.STATION) and _is_of_the_station(roles, relations, index):
        # A class of 0 or 1 is still something that was found there, and so is 0.01 everywhere.
        is_result = set(content.numbers) == {0, 1} or (len(content.distinct) == 1 and not content.whole)
        return relations.repeats(*roles.all_with(Role.STATION)) >= _ENOUGH_ROWS and not is_result
    if not content.whole:
        return False
    first = content.codes[:500]
    numbers = values_in(content.grid, first).numbers(".")[first]
    if np.mean(np.diff(numbers) == 1) > 0.9:
        return True
    low, high = min(content.numbers), max(content.numbers)
    is_long_code = low >= 100_000 and len(f"{low:.0f}") == len(f"{high:.0f}") and np.mean(numbers % 10 == 0) < 0.3
    return is_long_code or _repeats_the_date(roles, numbers)


def _is_of_the_station(roles: Roles, relations: Relations, index: int) -> bool:
    station = roles.first_with(Role.STATION)
    if station is None:
        return False
    filled = np.count_nonzero(relations.rows[:, index]) >= 0.8 * len(relations)
    return bool(filled) and relations.determines(station, index)


def _repeats_the_date(roles: Roles, numbers: np.ndarray) -> bool:
    date = roles.first_with(Role.DATE)
    if date is None:
        return False
    content = roles.table.contents[date]
    step = len(numbers) // 20 + 1
    readings = [parse_date(content.grid.cells[code]).values() for code in content.codes[: len(numbers) : step]]
    for part in range(3):
        same = [
            any(day[part] == number for day in days) for days, number in zip(readings, numbers[::step], strict=True)
        ]
        if np.mean(same) > 0.9:
            return True
    return False
