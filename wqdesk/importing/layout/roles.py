"""Guessing each column's role from its header and a sample of its cells."""

import re
from collections.abc import Callable
from dataclasses import replace

from wqdesk.data.parameters import known_kind
from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.dates import parse_date
from wqdesk.importing.cells.vocabulary import cell_says, header_is, header_word
from wqdesk.importing.files.grid import Cell, as_text
from wqdesk.importing.layout.details import RESULT_DETAILS, attach_details
from wqdesk.importing.layout.headers import Header, is_unit, split_unit
from wqdesk.importing.layout.model import Column, Role

_REPEATABLE = {Role.KIND, Role.QUALIFIER}


def guess_roles(headers: list[Header], contents: list[Content], fixed: dict[int, Role]) -> list[Column]:
    roles = _named_roles(headers, contents, fixed)
    _roles_from_content(roles, headers, contents)
    per_result = Role.VALUE in roles.values() and Role.PARAMETER in roles.values()
    columns = [
        Column(header.text, roles[index]) if index in roles else _other_column(header, content, per_result)
        for index, (header, content) in enumerate(zip(headers, contents, strict=True))
    ]
    if not per_result:
        columns = attach_details(columns, headers, contents, fixed)
    return [
        replace(column, unit=header.unit, why=column.why or "set to be ignored")
        for column, header in zip(columns, headers, strict=True)
    ]


def _named_roles(headers: list[Header], contents: list[Content], fixed: dict[int, Role]) -> dict[int, Role]:
    candidates: dict[Role, list[tuple[tuple[object, ...], int]]] = {}
    for index, (header, content) in enumerate(zip(headers, contents, strict=True)):
        word = header_word(header.text) or header_word(header.name)
        if index in fixed or not word or not (len(content.filled) or word[0] == Role.VALUE):
            continue
        role, rank = Role(word[0]), word[1]
        if role in {Role.TIME, Role.MONTH, Role.DAY} and content.dated:
            role, rank = Role.DATE, rank + 1000
        if role == Role.MONTH and header.unit:  # Mo (µg/L) is molybdenum
            continue
        fitness = _station_fitness(content) if role == Role.STATION else int(not len(content.filled))
        if role == Role.DATE and not content.share(parse_date):
            if any(other.date for other in headers):  # it heads a row of dates, not a column
                continue
            fitness = 1
        candidates.setdefault(role, []).append(((fitness, rank), index))
    roles = dict(fixed)
    for role, found in candidates.items():
        if role in _REPEATABLE:
            roles |= {index: role for _, index in found}
        elif role not in fixed.values():
            roles[min(found)[1]] = role
    if Role.DATE in roles.values():
        # Beside a full date these only repeat it; “Mo” there is more likely a metal than a month.
        for index in [index for index, role in roles.items() if role in {Role.MONTH, Role.DAY} and index not in fixed]:
            if contents[index].share(lambda cell: not re.search(r"[.,<]\d", as_text(cell))) == 1:
                roles[index] = Role.LABEL
            else:
                del roles[index]
    return roles


def _station_fitness(content: Content) -> int:
    """Lower is better: a code is steadier than a name, and a name steadier than a running number."""
    if content.share(lambda cell: re.fullmatch(r"\d{1,3}", as_text(cell))) > 0.5:
        return 2
    return 0 if content.share(lambda cell: " " not in as_text(cell) and re.search(r"\d", as_text(cell))) > 0.8 else 1


def _roles_from_content(roles: dict[int, Role], headers: list[Header], contents: list[Content]) -> None:
    def take(role: Role, test: Callable[[Header, Content], object]) -> None:
        found = (index for index in range(len(headers)) if index not in roles and test(headers[index], contents[index]))
        if role not in roles.values() and (index := next(found, None)) is not None:
            roles[index] = role

    def names_parameters(header: Header, content: Content) -> bool:
        return content.share(lambda cell: known_kind(split_unit(as_text(cell))[0])) >= 0.5 and not header.unit

    if Role.MONTH not in roles.values():
        take(Role.DATE, lambda header, content: content.dated and not header_is("later-date", header.text))
        take(Role.DATE, lambda header, content: content.dated)
    dates_across = Role.DATE not in roles.values() and any(header.date for header in headers)
    take(
        Role.STATION,
        lambda header, content: (
            header_is("maybe-station", header.text)
            and not names_parameters(header, content)
            and (dates_across or content.distinct() < len(content.filled))
        ),
    )
    if dates_across or Role.VALUE in roles.values() or not any(known_kind(header.name) for header in headers):
        take(Role.PARAMETER, names_parameters)
    if dates_across and not any(header.group for header in headers if header.date):
        take(Role.STATION, lambda header, content: not header.date and content.telling and not content.numeric)
    if Role.PARAMETER in roles.values():
        take(Role.UNIT, lambda header, content: content.share(lambda cell: is_unit(as_text(cell))) > 0.5)


def _is_a_qualifier(cell: Cell) -> bool:
    return cell_says("any-sign", as_text(cell)) or cell_says("non-detect", as_text(cell))


def _other_column(header: Header, content: Content, per_result: bool) -> Column:
    def ignored(why: str) -> Column:
        return Column(header.text, Role.IGNORED, why=why)

    known = known_kind(header.name) or (header.unit and not header_word(header.name))
    if not len(content.filled):
        return Column(header.text, Role.MEASURED) if known and not per_result else ignored("empty")
    if not header.text and not (per_result and content.share(_is_a_qualifier) == 1):
        return ignored("no header")
    if not per_result and not known_kind(header.name):
        if header_is("quality-control", header.text):
            return ignored("quality control")
        word = header_word(header.name)
        is_key = bool(word and word[0] != Role.VALUE and not (word[0] == Role.MONTH or word[0] in RESULT_DETAILS))
        if content.numeric and (is_key or header_is("not-parameter", header.name)):
            return ignored("a coordinate, number, time or code: not a parameter")
    if per_result and content.telling and content.share(_is_a_qualifier) == 1:
        return Column(header.text, Role.QUALIFIER)
    is_result = known or header.date or content.numeric or not content.telling
    if is_result and not per_result and not header_is("remarks", header.text):
        return Column(header.text, Role.MEASURED)
    if content.distinct() <= 500 or header_word(header.name):
        return Column(header.text, Role.LABEL)
    return ignored("not needed for the results")
