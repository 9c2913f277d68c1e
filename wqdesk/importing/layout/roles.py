"""Each column's role, from its cells and then from its header."""

from dataclasses import dataclass, replace

from wqdesk.importing import reasons
from wqdesk.importing.layout import detail_roles, key_roles, time_roles
from wqdesk.importing.layout.details import attach_details
from wqdesk.importing.layout.model import Column, Question, Role
from wqdesk.importing.layout.other_columns import other_column
from wqdesk.importing.layout.table import Relations, Roles, Table
from wqdesk.language import Reason


@dataclass(frozen=True)
class Guess:
    columns: tuple[Column, ...]
    questions: tuple[Question, ...]
    notes: tuple[Reason, ...]
    possible_stations: list[int]
    possible_dates: list[int]


def guess_roles(table: Table, stated: dict[int, Role], one_station: bool) -> Guess:
    """`stated` are the analyst's own. `one_station` is whether they named the station of the whole sheet."""
    roles = Roles(table, stated)
    time_roles.find_times(roles)
    relations = Relations(table, next(iter(roles.time_columns), None))
    detail_roles.find_details(roles)
    key_roles.find_parameter(roles, relations)
    key_roles.find_named_value(roles)
    key_roles.find_named_station(roles, relations, one_station)
    key_roles.find_parameter_within_visits(roles, relations)
    if roles.has(Role.PARAMETER, Role.VALUE):
        detail_roles.find_details_of_one_result(roles)
    if not one_station and not table.title.station:
        key_roles.find_station_by_cells(roles, relations)
    key_roles.find_value(roles, relations)
    detail_roles.find_layer(roles)
    owners = detail_roles.find_own_units(roles) | key_roles.find_second_parameter(roles, relations)

    columns = [
        Column(header.text, roles.found[index]) if index in roles.found else other_column(roles, relations, index)
        for index, header in enumerate(table.headers)
    ]
    for index, column in enumerate(columns):
        columns[index] = replace(column, of=owners.get(index), stated=index in stated)
    if not roles.has(Role.PARAMETER):
        columns = attach_details(columns, table)
    for index, column in enumerate(columns):
        why = reasons.SET_TO_IGNORE if column.role == Role.IGNORED else reasons.LABEL
        columns[index] = replace(column, unit=table.headers[index].unit, why=column.why or why)

    date = roles.first_with(Role.DATE)
    if date is not None and time_roles.holds_unix_times(table.contents[date]):
        roles.notes.append(reasons.UNIX_TIME)
    return Guess(
        tuple(columns),
        tuple(roles.questions),
        tuple(roles.notes),
        [] if roles.has(Role.STATION) else key_roles.possible_stations(roles, relations),
        [] if roles.time_columns else time_roles.possible_dates(roles),
    )
