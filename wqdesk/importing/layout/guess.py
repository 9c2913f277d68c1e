"""Guessing a file's layouts, and asking about whatever it truly leaves open."""

from collections import Counter
from dataclasses import replace

import numpy as np

from wqdesk.data.names import name_key
from wqdesk.data.parameters import known_kind
from wqdesk.data.receipt import column_letters
from wqdesk.errors import InputError
from wqdesk.importing.cells.content import Content
from wqdesk.importing.cells.dates import parse_date, parse_month
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.cells.vocabulary import header_is
from wqdesk.importing.files.grid import Cell, Grid, as_text
from wqdesk.importing.files.source import Source
from wqdesk.importing.layout.conventions import settle_dates, settle_decimal
from wqdesk.importing.layout.headers import Header, find_header_rows, read_headers, split_unit
from wqdesk.importing.layout.model import RESULT_ROLES, Answers, Column, Layout, Question, Role
from wqdesk.importing.layout.roles import guess_roles
from wqdesk.importing.rivers.networks import network_header_row
from wqdesk.language import listed

NETWORK = "a river network"


def guess_layouts(source: Source, answers: Answers, among_files: bool = False) -> list[Layout]:
    """A layout for each grid. `among_files` says that the file came with others, each perhaps of one station."""
    for name in answers.sheets or ():
        if name_key(name) not in [name_key(grid.name) for grid in source.grids]:
            names = [grid.name for grid in source.grids if grid.name]
            raise InputError(f"{source.path.name} has no sheet “{name}”. Its sheets: {listed(names) or 'none'}.")
    tables, station_headers = [], set[str]()
    for grid in source.grids:
        tables.append(_find_table(grid, answers, station_headers))
        station_headers |= {column.header for column in tables[-1][0].columns if column.role == Role.STATION}
    read = [not layout.skipped and not layout.questions for layout, _, _ in tables]
    examples = [header_is("example", grid.name) for grid in source.grids]
    if answers.sheets is None and any(one and not example for one, example in zip(read, examples, strict=True)):
        for index in np.flatnonzero(np.logical_and(read, examples)):
            read[index], tables[index] = False, (replace(tables[index][0], skipped="an example"), [], [])
    names = [grid.name for grid, one in zip(source.grids, read, strict=True) if one]
    layouts = []
    for grid, (layout, headers, contents) in zip(source.grids, tables, strict=True):
        if layout.questions and any(read) and answers.sheets is None:
            layout = replace(layout, skipped=f"no table of results ({layout.questions[0].text})", questions=())
        if not layout.skipped and not layout.questions:
            title = grid.name if sum(read) > 1 or not among_files else source.path.stem
            own = _answers_for(grid.name, names, answers) if len(names) > 1 else answers
            alike = [g.name for g, t in zip(source.grids, tables, strict=True) if t[0].signature == layout.signature]
            layout = _name_results(
                layout, headers, contents, own, [title, *alike], several=sum(read) > 1 or among_files
            )
            layout = replace(layout, fraction=grid.name if header_is("fraction", grid.name) else "")
        layouts.append(layout)
    return settle_decimal(source.grids, settle_dates(source.grids, layouts, answers), answers)


def _answers_for(sheet: str, sheets: list[str], answers: Answers) -> Answers:
    """Where one sheet's name is the station or the parameter, so is every sheet's."""
    keys = set(map(name_key, sheets))
    if name_key(answers.as_station) in keys:
        return replace(answers, as_station=sheet)
    return replace(answers, as_parameter=sheet) if name_key(answers.as_parameter) in keys else answers


def _find_table(grid: Grid, answers: Answers, station_headers: set[str]) -> tuple[Layout, list[Header], list[Content]]:
    rows = answers.header_rows.get(grid.name) or find_header_rows(grid)
    if rows is None or rows[1] >= len(grid.codes):
        question = Question("date_column", "There is no header row with a table below it.")
        return Layout(skipped=_why_skipped(grid, answers), questions=(question,)), [], []
    headers = read_headers(grid, *rows)
    contents = [Content(grid, codes) for codes in grid.codes[rows[1] + 1 :].T]
    layout = Layout(rows, tuple(Column(header.text, Role.IGNORED) for header in headers))
    fixed = dict(answers.roles.get(layout.signature, {}))
    questions = []
    for role, name in answers.named_columns.items():
        spellings = [[name_key(header.text) for header in headers], [name_key(header.name) for header in headers]]
        spellings.append([column_letters(index).casefold() for index in range(len(headers))])
        if found := [keys.index(name_key(name)) for keys in spellings if name_key(name) in keys]:
            fixed[found[0]] = role
        else:
            names = listed([header.text for header in headers if header.text], 20)
            questions.append(Question(f"{role}_column", f"There is no column “{name}”. The columns are {names}."))
    # A code on one sheet and a name on the next would make two stations of one.
    as_before = [index for index, header in enumerate(headers) if header.text in station_headers]
    if as_before and Role.STATION not in fixed.values():
        fixed.setdefault(as_before[0], Role.STATION)
    layout = replace(layout, columns=tuple(guess_roles(headers, contents, fixed)), skipped=_why_skipped(grid, answers))

    results = layout.all_with(*RESULT_ROLES)
    # A lone date in a header, with nothing to name the rows, is an example on a sheet of instructions.
    across = sum(bool(headers[index].date) for index in results) > (not layout.all_with(Role.STATION, Role.PARAMETER))
    dated = layout.all_with(Role.DATE, Role.MONTH) or across
    if not dated and not layout.skipped and network_header_row(grid) is not None:
        return replace(layout, skipped=NETWORK), headers, contents
    if not any(len(content.filled) for content in contents):
        questions.append(Question("date_column", "There is a header but no rows below it."))
    elif not dated and not layout.all_with(Role.YEAR):
        questions.append(Question("date_column", "There is no date column. Add one, or say which column it is."))
    elif (date := layout.first_with(Role.DATE)) is not None and contents[date].share(parse_date) < 0.2:
        example = as_text(contents[date].cells[0][0]) if contents[date].cells else ""
        text = f"The column “{headers[date].text}” holds no dates that can be read, such as “{example}”."
        questions.append(
            Question("date_column", f"{text} Write them as 2020-01-31, or say which column has the dates.")
        )
    elif not results or not any(contents[i].share(_is_result) for i in (*results, *layout.all_with(Role.LIMIT))):
        questions.append(Question("value_column", "No column holds numbers. Say which column has the results."))
    return replace(layout, questions=tuple(questions)), headers, contents


def _is_result(cell: Cell) -> bool:
    return parse_value(cell).form == Form.NUMBER


def _why_skipped(grid: Grid, answers: Answers) -> str:
    if answers.sheets is not None:
        return "" if name_key(grid.name) in map(name_key, answers.sheets) else "not chosen"
    return "hidden" if grid.hidden else ""


def _name_results(
    layout: Layout, headers: list[Header], contents: list[Content], answers: Answers, titles: list[str], several: bool
) -> Layout:
    """Work out which of station, date and parameter the headers of the result columns give.

    `titles` is the name of this sheet or file, then those of the sheets with the same header.
    """
    results = layout.all_with(*RESULT_ROLES)
    measured = {index: headers[index] for index in layout.all_with(Role.MEASURED)}
    has_station, has_parameter = bool(layout.all_with(Role.STATION)), bool(layout.all_with(Role.PARAMETER))
    columns = list(layout.columns)
    if not layout.all_with(Role.DATE, Role.MONTH) and any(header.date for header in measured.values()):
        for index, header in measured.items():
            columns[index] = _dated_column(columns[index], header, has_station, has_parameter)
    elif has_parameter and measured:
        if has_station and len(results) > 1:
            text = f"Which column holds the results: {listed([headers[index].text for index in results])}?"
            return replace(layout, questions=(Question("value_column", text),))
        for index, header in measured.items():
            columns[index] = replace(columns[index], station="" if has_station else header.text)
    elif measured:
        across = False if has_station else _stations_across(list(measured.values()), answers, titles)
        if across is None:
            text = "No column names the station. If the columns are parameters, name the station"
            return replace(
                layout,
                questions=(
                    Question("as_station", f"{text}{' (any one sheet’s name, if each sheet is one)' * several}."),
                    Question("as_parameter", "If instead each column is a station, name the parameter."),
                ),
            )
        for index, header in measured.items():
            columns[index] = _named_column(columns[index], header, list(measured.values()), has_station, across)
        if layout.all_with(Role.VALUE):  # “Concentration” beside other parameters is one of them
            for index in layout.all_with(Role.VALUE):
                columns[index] = replace(columns[index], parameter=answers.as_parameter or headers[index].name)
    layout = replace(layout, columns=tuple(columns))
    return _name_the_sheet(_told_apart(layout), contents, answers, titles, several)


def _told_apart(layout: Layout) -> Layout:
    """Two columns with one header may be air and water, or field and laboratory. They are not averaged unasked."""
    columns, notes, seen = list(layout.columns), list(layout.notes), set()
    for index in layout.all_with(Role.MEASURED):
        column = columns[index]
        key = name_key(column.parameter), column.unit, column.station, column.date
        if key in seen and column.parameter:
            columns[index] = replace(column, parameter=f"{column.parameter}, column {column_letters(index)}")
            notes.append(f"Two columns are headed “{column.header}”. The second is “{columns[index].parameter}”.")
        seen.add(key)
    return replace(layout, columns=tuple(columns), notes=tuple(notes))


def _dated_column(column: Column, header: Header, has_station: bool, has_parameter: bool) -> Column:
    if not header.date:
        return Column(column.header, Role.IGNORED, why="its header is not a date, as its neighbours' are")
    # A laboratory's report has a column per sample, with the station above or below its date.
    other = header.group if parse_date(header.text) else header.text
    column = replace(column, date=header.date)
    if not has_station and has_parameter:
        return replace(column, station=other)
    if not has_parameter and known_kind(split_unit(other)[0]):
        return replace(column, parameter=split_unit(other)[0], unit=split_unit(other)[1] or column.unit)
    return column


def _names_parameter(text: str) -> bool:
    name, unit = split_unit(text)
    return bool(unit or known_kind(name))


def _stations_across(headers: list[Header], answers: Answers, titles: list[str]) -> bool | None:
    """Whether the lowest headers are stations rather than parameters; None where nothing says."""
    if answers.as_station:
        return False
    if sum(bool(known_kind(header.name)) for header in headers) >= len(headers) / 2:
        return False
    if (
        answers.as_parameter
        or any(map(_names_parameter, titles))
        or all(_names_parameter(header.group) for header in headers)
    ):
        return True
    if len({header.unit for header in headers}) > 1 or any(known_kind(header.name) for header in headers):
        return False
    return None


def _named_column(column: Column, header: Header, headers: list[Header], has_station: bool, across: bool) -> Column:
    group, group_unit = split_unit(header.group)
    repeats = Counter((other.name, other.unit) for other in headers).most_common(1)[0][1] > 1
    if across:
        parameter = group if repeats or _names_parameter(header.group) else ""
        return replace(column, station=header.name, parameter=parameter, unit=header.unit or group_unit)
    if repeats and not has_station and group and not _names_parameter(header.group):
        return replace(column, station=header.group, parameter=header.name)
    needs_group = repeats or (known_kind(group) and not known_kind(header.name))
    name = f"{group} {header.name}" if group and needs_group else header.name
    return replace(column, parameter=name, unit=header.unit or group_unit)


def _name_the_sheet(
    layout: Layout, contents: list[Content], answers: Answers, titles: list[str], several: bool
) -> Layout:
    """Take a station or parameter that no column gives from the answers, or from the sheet's own name."""
    results = layout.all_with(*RESULT_ROLES)
    title = titles[0]
    telling = several and not (header_is("unnamed", title) or header_is("fraction", title) or parse_month(title))
    columns, questions, notes, station = list(layout.columns), [], [], ""
    unnamed = [] if layout.all_with(Role.PARAMETER) else [index for index in results if not columns[index].parameter]
    if unnamed:
        from_title = any(map(_names_parameter, titles)) or (telling and bool(layout.all_with(Role.STATION)))
        name, unit = split_unit(answers.as_parameter or (title if from_title else ""))
        for index in unnamed:
            columns[index] = replace(columns[index], parameter=name, unit=columns[index].unit or unit)
        if not name:
            questions.append(Question("as_parameter", "No header names the parameter. Give its name and unit."))
        elif not answers.as_parameter:
            notes.append(f"The parameter “{name}” is taken from the name of its sheet or file.")
    if not layout.all_with(Role.STATION) and not all(columns[index].station for index in results):
        station = answers.as_station or (title if telling and not _may_hide_stations(layout, contents) else "")
        if not station:
            questions.append(Question("as_station", "No column names the station. Give the station's name."))
            if layout.all_with(Role.LABEL, Role.IGNORED):
                questions.append(Question("station_column", "Or say which column holds it."))
        elif not answers.as_station:
            notes.append(f"The station “{station}” is taken from the name of its sheet or file.")
    return replace(
        layout, columns=tuple(columns), station=station, questions=tuple(questions), notes=(*layout.notes, *notes)
    )


def _may_hide_stations(layout: Layout, contents: list[Content]) -> bool:
    """Dates that repeat beside an unrecognised text column suggest that this column holds the stations."""
    date = layout.first_with(Role.DATE)
    if date is None or layout.all_with(Role.PARAMETER, Role.TIME, Role.DEPTH):
        return False
    varied = any(contents[index].distinct() > 1 for index in layout.all_with(Role.LABEL, Role.IGNORED))
    return varied and len(np.unique(contents[date].filled)) < 0.75 * len(contents[date].filled)
