"""Guessing each column's role from its header and a sample of its cells."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wqdesk.data.names import word_key
from wqdesk.data.parameters import known_kind
from wqdesk.importing.dates import NO_YEAR, parse_date
from wqdesk.importing.grid import EMPTY, Cell, Grid, as_text
from wqdesk.importing.headers import Header, is_unit, split_unit
from wqdesk.importing.layout import RESULT_ROLES, Column, Role
from wqdesk.importing.values import Form, parse_value
from wqdesk.importing.vocabulary import cell_says, header_is, header_word, pattern

_REPEATABLE = {Role.KIND, Role.QUALIFIER}
_RESULT_DETAILS = {Role.QUALIFIER, Role.NON_DETECT, Role.REJECTED, Role.LIMIT, Role.UNIT}


class Content:
    """A spread sample of a column's filled cells."""

    def __init__(self, grid: Grid, codes: np.ndarray) -> None:
        self.filled = codes[codes != EMPTY]
        counts = Counter(self.filled[:: len(self.filled) // 150 + 1].tolist())
        self.cells = [(grid.cells[code], count) for code, count in counts.items()]
        self.telling = [(cell, count) for cell, count in self.cells if parse_value(cell).form != Form.MISSING]

    def share(self, test: Callable[[Cell], object]) -> float:
        total = sum(count for _, count in self.telling)
        return sum(count for cell, count in self.telling if test(cell)) / total if total else 0.0

    def distinct(self) -> int:
        return len(np.unique(self.filled))

    @property
    def numeric(self) -> bool:
        return self.share(lambda cell: parse_value(cell).form == Form.NUMBER) >= 0.5

    @property
    def dated(self) -> bool:
        return self.share(lambda cell: parse_value(cell).form != Form.NUMBER and _is_full_date(cell)) >= 0.7


def _is_full_date(cell: Cell) -> bool:
    return any(day.year != NO_YEAR or day.seconds >= 0 for day in parse_date(cell).values())


def guess_roles(headers: list[Header], contents: list[Content], fixed: dict[int, Role]) -> list[Column]:
    roles = _named_roles(headers, contents, fixed)
    _roles_from_content(roles, headers, contents)
    per_result = Role.VALUE in roles.values() and Role.PARAMETER in roles.values()
    columns = [
        Column(header.text, roles[index]) if index in roles else _other_column(header, content, per_result)
        for index, (header, content) in enumerate(zip(headers, contents, strict=True))
    ]
    if not per_result:
        columns = _attach_details(columns, headers, contents, fixed)
    return [
        replace(column, unit=header.unit, why=column.why or "set to be ignored")
        for column, header in zip(columns, headers, strict=True)
    ]


def _named_roles(headers: list[Header], contents: list[Content], fixed: dict[int, Role]) -> dict[int, Role]:
    candidates: dict[Role, list[tuple[tuple[object, ...], int]]] = {}
    for index, (header, content) in enumerate(zip(headers, contents, strict=True)):
        word = header_word(header.text) or header_word(header.name)
        if index in fixed or not word or not len(content.filled):
            continue
        role, rank = Role(word[0]), word[1]
        if role in {Role.TIME, Role.MONTH, Role.DAY} and content.dated:
            role, rank = Role.DATE, rank + 1000
        if role == Role.MONTH and header.unit:  # Mo (µg/L) is molybdenum
            continue
        fitness = _station_fitness(content) if role == Role.STATION else 0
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


def _other_column(header: Header, content: Content, per_result: bool) -> Column:
    def ignored(why: str) -> Column:
        return Column(header.text, Role.IGNORED, why=why)

    known = known_kind(header.name) or (header.unit and not header_word(header.name))
    if not len(content.filled):
        return Column(header.text, Role.MEASURED) if known and not per_result else ignored("empty")
    if not header.text:
        return ignored("no header")
    if not per_result and not known_kind(header.name):
        if header_is("quality-control", header.text):
            return ignored("quality control")
        word = header_word(header.name)
        is_key = bool(word and word[0] != Role.VALUE and not (word[0] == Role.MONTH or word[0] in _RESULT_DETAILS))
        if content.numeric and (is_key or header_is("not-parameter", header.name)):
            return ignored("a coordinate, number, time or code: not a parameter")
    is_result = known or header.date or content.numeric or not content.telling
    if is_result and not per_result and not header_is("remarks", header.text):
        return Column(header.text, Role.MEASURED)
    if content.distinct() <= 500 or header_word(header.name):
        return Column(header.text, Role.LABEL)
    return ignored("not needed for the results")


def _attach_details(
    columns: list[Column], headers: list[Header], contents: list[Content], fixed: dict[int, Role]
) -> list[Column]:
    """With several result columns, a sign, limit or unit column belongs to the one it names or stands beside."""
    columns = list(columns)
    named = {word_key(headers[i].name): i for i, column in enumerate(columns) if column.role in RESULT_ROLES}
    for index, (header, content) in enumerate(zip(headers, contents, strict=True)):
        for role in (Role.QUALIFIER, Role.LIMIT, Role.UNIT):
            match = pattern("headers", f"{role}-of").fullmatch(header.name)
            if match and word_key(match[1]) in named and fixed.get(index, role) == role:
                columns[index] = Column(header.text, role, of=named[word_key(match[1])])
        word = header_word(header.name)
        if index in fixed or columns[index].of is not None:
            continue
        if content.cells and all(as_text(cell) in {"<", ">", "=", "＜", "<=", "≤"} for cell, _ in content.cells):
            columns[index] = Column(header.text, Role.QUALIFIER)
        elif word and word[0] in _RESULT_DETAILS:
            columns[index] = Column(header.text, Role(word[0]))
    results = [index for index, column in enumerate(columns) if column.role in RESULT_ROLES]
    if any(headers[index].date for index in results) or any(column.role == Role.PARAMETER for column in columns):
        return columns
    for index, column in enumerate(columns):
        if column.role in _RESULT_DETAILS - {Role.REJECTED} and column.of is None and len(results) > 1:
            columns[index] = replace(column, of=_neighbour(index, columns, contents[index], results))
    return columns


def _neighbour(index: int, columns: list[Column], content: Content, results: list[int]) -> int | None:
    role = columns[index].role
    siblings = [at for at, column in enumerate(columns) if column.role == role]
    before = [at for at in results if at < index]
    after = [at for at in results if at > index]
    if len(siblings) > 1:  # a pattern that repeats either opens or closes each parameter
        leads = siblings[0] < results[0] or (siblings[-1] < results[-1] and role == Role.QUALIFIER)
    elif role == Role.QUALIFIER and content.share(lambda cell: cell_says("below", as_text(cell))):
        leads = True
    else:
        return None
    return (after or before[::-1])[0] if leads else (before[::-1] or after)[0]
