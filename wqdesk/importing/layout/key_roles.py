"""Which columns name the parameter and the station, and which holds the results.

A header's word is taken where the cells allow it. Otherwise the cells decide, by how the columns go together: a
parameter has one unit and changes within a visit, and a station comes back on other dates and tells apart the rows of
one date. Where they do not decide, the best candidates are offered.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from wqdesk.importing import reasons
from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.header_units import split_unit
from wqdesk.importing.cells.parsed import values_in
from wqdesk.importing.cells.vocabulary import header_is, parameter_kind
from wqdesk.importing.files.coded_rows import EMPTY
from wqdesk.importing.layout import questions
from wqdesk.importing.layout.model import Role
from wqdesk.importing.layout.table import Relations, Roles

_SAMPLE_ROLES = (
    Role.PARAMETER,
    Role.FRACTION,
    Role.BASIS,
    Role.UNIT,
    Role.STATISTIC,
    Role.DEPTH,
    Role.LAYER,
    Role.KIND,
)
"""With the station and the time, these tell one result from another."""


def _holds_names(content: Content) -> bool:
    return content.textual or content.whole


def _known_share(content: Content) -> float:
    return content.text_share(lambda text: parameter_kind(split_unit(text)[0])) if content.textual else 0.0


def find_parameter(roles: Roles, relations: Relations) -> None:
    table = roles.table
    if roles.has(Role.PARAMETER):
        return
    if named := roles.named(Role.PARAMETER):
        column = _names_before_groups(roles, relations, named)
        roles.give_first(Role.PARAMETER, _names_before_numbers(roles, relations, column))
        return
    has_value = roles.has(Role.VALUE) or bool(roles.named(Role.VALUE))
    across = [index for index in roles.free(lambda content: content.numeric) if table.names_a_parameter(index)]
    if across and not (
        has_value or roles.dates_across or (roles.has(Role.UNIT) and len(across) < len(_numbers(roles)))
    ):
        return
    stations = {*roles.named(Role.STATION), *roles.hinted("station")}
    free = [index for index in roles.free(_holds_names) if index not in stations and not table.headers[index].date]
    hinted = [index for index in free if table.hints("parameter", index) and not table.names_a_parameter(index)]
    known = [index for index in free if _known_share(table.contents[index]) >= 0.5]
    if known or hinted:
        best = max(known or hinted, key=lambda index: _likeness_to_parameters(roles, index))
        finer = [index for index in hinted if relations.determines(index, best) and relations.repeats(index)]
        # A symbol may tell apart what shares a name, such as total and dissolved zinc.
        roles.give_first(Role.PARAMETER, [max([best, *finer], key=relations.count)])
    else:
        _find_parameter_by_unit(roles, relations, [index for index in free if table.contents[index].textual])
    if (found := roles.first_with(Role.PARAMETER)) is not None:
        roles.notes.append(reasons.parameter_column(header=table.names[found]))


def _likeness_to_parameters(roles: Roles, index: int) -> tuple[object, ...]:
    table, content = roles.table, roles.table.contents[index]
    return table.hints("parameter", index), content.textual, _known_share(content), table.hints("name", index)


def _names_before_groups(roles: Roles, relations: Relations, named: list[int]) -> int:
    """“Indicator” may hold “Metals”, beside a column that says which."""
    first = named[0]
    if _known_share(roles.table.contents[first]) >= 0.5:
        return first
    others = [index for index in (*named[1:], *roles.hinted("parameter")) if roles.table.contents[index].textual]
    finer = [
        index for index in others if relations.determines(index, first) and _known_share(roles.table.contents[index])
    ]
    return max([first, *finer], key=relations.count)


def find_second_parameter(roles: Roles, relations: Relations) -> dict[int, int]:
    """A column that names the quantity, such as pH, in the rows that name no substance. Returns it with the first."""
    first = roles.first_with(Role.PARAMETER)
    if first is None:
        return {}
    unnamed = relations.rows[relations.rows[:, first] == EMPTY]
    for index in roles.hinted("parameter", lambda content: content.textual) if len(unnamed) else []:
        if np.mean(unnamed[:, index] != EMPTY) > 0.9:
            roles.found[index] = Role.PARAMETER
            return {index: first}
    return {}


def _names_before_numbers(roles: Roles, relations: Relations, column: int) -> list[int]:
    """The column of names that goes with a column of numeric codes, and then that column itself."""
    if not roles.table.contents[column].numeric:
        return [column]
    texts = roles.free(lambda content: content.textual)
    likely = [index for index in texts if any(_likeness_to_parameters(roles, index)[::2])]
    return [*(index for index in likely if relations.equivalent(index, column)), column]


def _find_parameter_by_unit(roles: Roles, relations: Relations, texts: list[int]) -> None:
    unit = roles.first_with(Role.UNIT)
    if unit is None or len(roles.table.contents[unit].distinct) < 2:
        return
    fixing = [index for index in texts if relations.determines(index, unit)]
    fixing.sort(key=lambda index: (not relations.repeats(index), -relations.count(index)))
    if not fixing:
        return
    rivals = [index for index in fixing[1:] if relations.repeats(index) and not relations.determines(fixing[0], index)]
    if rivals or (len(fixing) > 1 and not relations.repeats(fixing[0])):
        roles.questions.append(questions.which_column(Role.PARAMETER, fixing, roles.table.names))
    roles.give_first(Role.PARAMETER, fixing)


def find_parameter_within_visits(roles: Roles, relations: Relations) -> None:
    """With no unit column: names that repeat within each visit, beside one column whose size depends on them."""
    table, numbers = roles.table, [*roles.all_with(Role.VALUE), *_numbers(roles)]
    if roles.has(Role.PARAMETER) or not roles.has(Role.STATION) or len(numbers) != 1:
        return
    visit = [*roles.time_columns, *roles.all_with(Role.STATION)]
    if table.names_a_parameter(numbers[0]) or relations.repeats(*visit) < len(relations) / 2:
        return
    texts = roles.free(lambda content: content.textual and len(content.distinct) > 2)
    found = [
        index
        for index in texts
        if relations.repeats(*visit, index) <= 0.1 * relations.repeats(*visit)
        and relations.repeats(index) >= len(relations) / 2
        and _spread_of_sizes(roles, relations, index, numbers[0]) >= 10
    ]
    if found and all(relations.equivalent(found[0], other) for other in found):
        roles.give_first(Role.PARAMETER, found)
        roles.notes.append(reasons.parameter_column(header=table.names[found[0]]))


def _values(roles: Roles, relations: Relations, column: int) -> pd.Series:
    codes = relations.rows[:, column]
    return pd.Series(values_in(roles.table.grid, codes).numbers(".")[codes])


def _spread_of_sizes(roles: Roles, relations: Relations, names: int, numbers: int) -> float:
    """The largest median of the numbers beside one name, over the smallest."""
    medians = _values(roles, relations, numbers).abs().groupby(relations.rows[:, names]).median()
    return float(medians.max() / medians[medians > 0].min())


def _numbers(roles: Roles) -> list[int]:
    """The free columns of numbers whose headers do not show them to be something other than results."""
    table = roles.table

    def is_something_else(index: int) -> bool:
        hinted = any(table.hints(name, index) for name in ("housekeeping", "limit", "station"))
        return hinted or bool(table.word(index)) or header_is("not-parameter", table.headers[index].name)

    own = [index for index in roles.free(lambda content: content.number_share >= 0.5) if index < table.own_width]
    return [index for index in own if table.names_a_parameter(index) or not is_something_else(index)]


def find_named_value(roles: Roles) -> None:
    if roles.dates_across:  # a laboratory's report heads each sample's column “Result”
        return
    named = roles.named(Role.VALUE, lambda content: content.number_share or not content.telling)
    # A column with no cells still holds the results, if they are all non-detects.
    words = [(roles.table.word(index), index) for index in range(len(roles.table.headers)) if index not in roles.found]
    empty = [index for word, index in words if word and word[0] == Role.VALUE and not roles.table.contents[index].count]
    roles.give_first(Role.VALUE, named, empty)


def find_value(roles: Roles, relations: Relations) -> None:
    """Where a column names the parameter and no header is a word for the results."""
    table, parameter = roles.table, roles.first_with(Role.PARAMETER)
    if parameter is None or roles.has(Role.VALUE, Role.MEASURED) or roles.dates_across:
        return
    numbers = [index for index in _numbers(roles) if table.contents[index].numeric]
    if len(numbers) > 1:
        numbers = [index for index in numbers if not _is_a_code(roles, relations, index, parameter)] or numbers
    hinted = [index for index in numbers if table.hints("value", index)]
    if len(numbers) > 1 and not hinted and not roles.has(Role.STATION) and _alike(roles, relations, numbers, parameter):
        roles.give_all(Role.MEASURED, numbers)  # a column for each station
        return
    candidates = sorted(hinted or numbers, key=lambda index: -relations.count(parameter, index))
    if any(_could_be_instead(roles, relations, candidates[0], other) for other in candidates[1:]):
        roles.questions.append(questions.which_column(Role.VALUE, candidates, table.names))
    roles.give_first(Role.VALUE, candidates)


def _could_be_instead(roles: Roles, relations: Relations, best: int, other: int) -> bool:
    """Not if it is the results again, as text, or hardly changes for a parameter, as a limit or a code does."""
    if _values(roles, relations, best).equals(_values(roles, relations, other)):
        return False
    parameter = roles.all_with(Role.PARAMETER)[0]
    changes = relations.count(parameter, other)
    return changes > 2 * relations.count(parameter) or 5 * changes > relations.count(parameter, best)


def _is_a_code(roles: Roles, relations: Relations, index: int, parameter: int) -> bool:
    """Whole numbers that stay the same for a whole visit, or for a parameter."""
    if not roles.table.contents[index].whole:
        return False
    visit = [*roles.time_columns, *roles.all_with(Role.STATION)]
    return any(
        relations.repeats(*key) >= len(relations) / 2 and relations.count(*key, index) == relations.count(*key)
        for key in (visit, [parameter])
    )


def _alike(roles: Roles, relations: Relations, columns: Sequence[int], parameter: int) -> bool:
    """Whether these could be one result each at several stations, and not a result, its limit and its error."""
    if relations.repeats(*roles.time_columns, parameter) > 0.1 * len(relations):
        return False
    if relations.repeats(parameter) and any(relations.determines(parameter, index) for index in columns):
        return False
    values = pd.DataFrame({index: _values(roles, relations, index).abs() for index in columns})
    ratios = values.div(values.median(axis=1), axis=0).median()
    return bool(np.all(ratios.between(1 / 3, 3))) and values.min(axis=1).div(values.max(axis=1)).median() > 0.3


def find_named_station(roles: Roles, relations: Relations, one_station: bool) -> None:
    """By the headers. `one_station` is whether the analyst named the station of the whole sheet."""
    table = roles.table
    if roles.has(Role.STATION):
        return
    named = roles.named(Role.STATION, lambda content: not content.dated or content.numeric)
    hinted = [index for index in roles.hinted("station", _holds_names) if not table.names_a_parameter(index)]
    if named:
        # A station's number in a workbook only points at its name in another sheet.
        looked_up = [index for index in hinted if index >= table.own_width and relations.equivalent(index, named[0])]
        ranked = sorted([*named, *looked_up], key=lambda index: _station_fitness(table.contents[index]))
        roles.give_first(Role.STATION, ranked)
        _ask_about_finer_stations(roles, relations, [*named, *hinted])
        return
    # “Name” or “ID” is a station's only if it comes back on other dates. A sample's does not.
    vague = [
        index
        for index in roles.free(_holds_names)
        if header_is("maybe-station", table.headers[index].text)
        and _known_share(table.contents[index]) < 0.5
        and (roles.dates_across or _recurs(roles, relations, index))
    ]
    candidates = list(dict.fromkeys(vague if one_station else [*hinted, *vague]))
    if not candidates:
        return
    key = _key_columns(roles)
    fewest = min(relations.repeats(*key, index) for index in candidates)
    best = [index for index in candidates if relations.repeats(*key, index) == fewest]
    best.sort(key=lambda index: (-table.contents[index].count, _station_fitness(table.contents[index])))
    if not all(relations.equivalent(best[0], other) for other in best[1:]):
        roles.questions.append(questions.which_column(Role.STATION, best, table.names))
    roles.give_first(Role.STATION, best)
    if best[0] not in vague:
        roles.notes.append(reasons.station_column(header=table.names[best[0]]))


def _station_fitness(content: Content) -> int:
    """Lower is better: a code is steadier than a name, and a name steadier than a running number."""
    if content.text_share(lambda text: re.fullmatch(r"\d{1,3}", text)) > 0.5:
        return 2
    return 0 if content.text_share(lambda text: " " not in text and re.search(r"\d", text)) > 0.8 else 1


def _ask_about_finer_stations(roles: Roles, relations: Relations, others: list[int]) -> None:
    """“Location” may be a lake, and “Point” one of several on it, never sampled at the same time."""
    table, station = roles.table, roles.all_with(Role.STATION)[0]
    if _station_fitness(table.contents[station]) == 0:  # the names beside a code vary only in their spelling
        return
    for index in others:
        if index in roles.found or not _recurs(roles, relations, index):
            continue
        if relations.count(station, index) >= 1.5 * relations.count(station) and len(relations) > 5:
            roles.questions.append(questions.finer_column(index, table.names[index], table.names[station]))
            return


def _key_columns(roles: Roles) -> list[int]:
    return [*roles.time_columns, *roles.all_with(*_SAMPLE_ROLES)]


def _recurs(roles: Roles, relations: Relations, index: int) -> bool:
    """Whether a column's cells come back at other times."""
    return relations.count(index, *roles.time_columns) > 1.2 * relations.count(index)


def possible_stations(roles: Roles, relations: Relations) -> list[int]:
    """The columns that could name the station, best first."""
    table, key = roles.table, _key_columns(roles)

    def rank(index: int) -> tuple[object, ...]:
        content = table.contents[index]
        separates = relations.repeats(*key, index) <= 0.1 * relations.repeats(*key)
        is_full = np.count_nonzero(relations.rows[:, index]) >= 0.9 * len(relations)
        is_fixed = len(content.distinct) == 1
        is_of_parameters = not is_fixed and any(
            relations.determines(at, index) for at in roles.all_with(Role.PARAMETER)
        )
        is_place = table.hints("latitude", index) or table.hints("longitude", index)
        is_unlikely = is_place or (is_of_parameters and bool(relations.repeats(index)))
        return (
            is_unlikely,
            not _recurs(roles, relations, index),
            not separates,
            not is_full,
            not content.textual,
            is_fixed,
        )

    unused = [index for index in roles.free(_holds_names) if not table.names_a_parameter(index)]
    unused = [index for index in unused if not table.headers[index].date and not table.headers[index].day]
    names = [
        index for index in unused if table.contents[index].textual or relations.repeats(index) > len(relations) / 2
    ]
    return sorted(names, key=rank)


def find_station_by_cells(roles: Roles, relations: Relations) -> None:
    """The one column of names that tells apart rows which are otherwise of the same sample."""
    table, key = roles.table, _key_columns(roles)
    repeats = relations.repeats(*key)
    if roles.has(Role.STATION) or repeats < max(1, len(relations) / 5):
        return
    texts = [index for index in possible_stations(roles, relations) if table.contents[index].textual]
    texts = [index for index in texts if np.count_nonzero(relations.rows[:, index]) >= 0.7 * len(relations)]
    if roles.dates_across:
        dated = [header for header in table.headers if header.date]
        # A laboratory's report has the station above each date, and then its rows are parameters.
        if any(header.group for header in dated) and roles.has(Role.PARAMETER):
            return
    else:
        texts = [index for index in texts if _recurs(roles, relations, index)]
        # Where no header is understood, the cells cannot tell results from other numbers either.
        numbers = _numbers(roles)
        if not roles.has(Role.PARAMETER) and sum(map(table.names_a_parameter, numbers)) < max(1, len(numbers) / 2):
            return
    found = [index for index in texts if relations.repeats(*key, index) <= 0.1 * repeats]
    if found and (roles.dates_across or all(relations.equivalent(found[0], other) for other in found[1:])):
        if not roles.dates_across:
            found.sort(key=lambda index: _station_fitness(table.contents[index]))
        roles.give_first(Role.STATION, found)
        roles.notes.append(reasons.station_column(header=table.names[found[0]]))
