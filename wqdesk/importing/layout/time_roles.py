"""Which columns say when a sample was taken."""

from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.dates import (
    NO_TIME,
    is_unix_time,
    parse_date,
    parse_day,
    parse_month,
    parse_time,
    parse_year,
)
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.files.coded_rows import Cell
from wqdesk.importing.layout import questions
from wqdesk.importing.layout.model import Role
from wqdesk.importing.layout.table import Relations, Roles


def find_times(roles: Roles) -> None:
    if not roles.has(Role.DATE, Role.MONTH):
        _find_date(roles)
    roles.give_first(Role.YEAR, roles.named(Role.YEAR, lambda content: content.text_share(parse_year) >= 0.5))
    if not roles.has(Role.DATE):
        _find_date_parts(roles)
    _find_time_of_day(roles)


def possible_dates(roles: Roles) -> list[int]:
    """Columns to offer where nothing shows the date: their cells could be years or day counts."""
    table = roles.table
    return [index for index in roles.free(_could_be_dates) if not table.names_a_parameter(index)]


def _could_be_dates(content: Content) -> bool:
    return content.share(parse_date) >= 0.7


def _find_date(roles: Roles) -> None:
    table = roles.table
    named = roles.named(Role.DATE, lambda content: content.share(parse_date) >= 0.2)
    shown = roles.free(lambda content: content.dated)
    # A column of numbers needs its header's word to be dates: 43831 could be a count of bacteria.
    hinted = roles.hinted("date", lambda content: _could_be_dates(content) and not content.within(0, 9999))
    candidates = [index for index in dict.fromkeys([*named, *shown, *hinted]) if not table.hints("later", index)]
    if roles.named(Role.MONTH, lambda content: content.text_share(parse_month) >= 0.5) and not named:
        candidates = [index for index in candidates if table.hints("sampling", index)]
    elif not candidates and not any(header.date for header in table.headers):
        candidates = [*named, *shown]
    if not candidates:
        if not any(header.date for header in table.headers) and not roles.named(Role.MONTH):
            roles.give_first(Role.DATE, roles.named(Role.DATE))  # so that the message names it
        return
    if candidates[0] not in named:
        worded = [index for index in candidates if table.hints("sampling", index)]
        candidates = worded or [index for index in candidates if table.hints("date", index)] or candidates
        if not worded and not all(_on_the_same_days(roles, candidates[0], other) for other in candidates[1:]):
            roles.questions.append(questions.which_column(Role.DATE, candidates, table.names))
    roles.give_first(Role.DATE, candidates)


def _on_the_same_days(roles: Roles, first: int, second: int) -> bool:
    """As a local and a universal time are, or a start and an end."""
    cells = roles.table.grid.cells
    rows = Relations(roles.table, first).rows[:200, [first, second]]
    rows = rows[rows.all(axis=1)].tolist()
    same = sum(bool(_days(cells[one]) & _days(cells[other])) for one, other in rows)
    return same >= 0.7 * len(rows)


def _days(cell: Cell) -> set[tuple[int, ...]]:
    return {day[:3] for day in parse_date(cell).values()}


def _find_date_parts(roles: Roles) -> None:
    table = roles.table

    def holds_months(content: Content) -> bool:
        return content.text_share(parse_month) >= 0.5

    def holds_days(content: Content) -> bool:
        return content.text_share(parse_day) >= 0.5

    # Mo (µg/L) is molybdenum.
    months = [index for index in roles.named(Role.MONTH, holds_months) if not table.headers[index].unit]
    month_names = roles.free(lambda content: not content.numeric and content.text_share(parse_month) >= 0.7)
    roles.give_first(Role.MONTH, months, month_names)
    roles.give_first(Role.DAY, roles.named(Role.DAY, holds_days))
    unknown = [index for index in roles.free() if not table.names_a_parameter(index) and not table.word(index)]
    years = [index for index in unknown if table.contents[index].within(1900, 2100) and not table.headers[index].date]
    months_across = [header for header in table.headers if header.date and parse_month(header.text)]
    if roles.has(Role.MONTH) or months_across:
        roles.give_first(Role.YEAR, years)
    if months_across and not roles.has(Role.MONTH):
        counting = [index for index in unknown if not table.headers[index].date and _counts_days(table.contents[index])]
        roles.give_first(Role.DAY, counting)
    elif not roles.has(Role.MONTH):
        _find_three_parts(roles, roles.all_with(Role.YEAR) or years, unknown)


def _counts_days(content: Content) -> bool:
    days = {parse_day(text) for text in content.few_texts}
    return days >= set(range(1, 29))


def _find_three_parts(roles: Roles, years: list[int], unknown: list[int]) -> None:
    """A year, then a column of 1 to 12, then one that goes past 12, are a date in any language."""
    contents = roles.table.contents
    for year in years:
        for step in (1, -1):
            month, day = year + step, year + 2 * step
            if month not in unknown or day not in unknown:
                continue
            if contents[month].within(1, 12) and contents[day].within(1, 31) and not contents[day].within(1, 12):
                roles.found |= {year: Role.YEAR, month: Role.MONTH, day: Role.DAY}
                return


def _find_time_of_day(roles: Roles) -> None:
    table = roles.table

    def could_be_times(content: Content) -> bool:
        return not content.dated and content.share(lambda cell: parse_time(cell) != NO_TIME) >= 0.5

    def packed_times(content: Content) -> bool:
        return content.whole and could_be_times(content) and max(content.numbers) > 24

    named = roles.named(Role.TIME, lambda content: not content.dated)
    hinted = [index for index in roles.hinted("time", packed_times) if not table.names_a_parameter(index)]
    shown = [
        index for index in (*roles.free(lambda content: content.timed), *hinted) if not table.hints("later", index)
    ]
    shown.sort(key=lambda index: not table.hints("sampling", index))
    roles.give_first(Role.TIME, named, shown, _whole_moments(roles))
    if roles.has(Role.TIME):
        roles.give_first(Role.MINUTE, roles.named(Role.MINUTE, lambda content: content.within(0, 59)))


def _whole_moments(roles: Roles) -> list[int]:
    """Columns that give the time of day together with the date again, or with a spreadsheet's day zero."""
    date = roles.first_with(Role.DATE)
    if date is None or roles.table.contents[date].share(_has_time) >= 0.5:
        return []
    others = [index for index in roles.free(lambda content: content.dated) if not roles.table.hints("later", index)]
    timed = [index for index in others if roles.table.contents[index].share(_has_time) >= 0.5]
    return [index for index in timed if roles.table.word(index) or _on_the_same_days(roles, date, index)]


def _has_time(cell: Cell) -> bool:
    return any(day.seconds > 0 for day in parse_date(cell).values())


def holds_unix_times(content: Content) -> bool:
    def is_one(cell: Cell) -> bool:
        value = parse_value(cell)
        return value.form == Form.NUMBER and is_unix_time(value.with_point)

    return content.share(is_one) >= 0.5
