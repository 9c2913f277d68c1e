"""Settling a file's date order, year and decimal mark from its cells, or asking."""

import re
from dataclasses import replace

import numpy as np

from wqdesk.importing.cells.dates import NO_YEAR, ORDERS, Order, Readings, parse_year
from wqdesk.importing.cells.parsed import dates_in, values_in
from wqdesk.importing.files.grid import EMPTY, Grid, as_text
from wqdesk.importing.layout.model import RESULT_ROLES, Answers, Layout, Question, Role

_FIRSTS = {"dmy": "day", "mdy": "month", "ymd": "year"}


def _is_read(layout: Layout) -> bool:
    return not layout.skipped and bool(layout.all_with(*RESULT_ROLES))


def _asking(layout: Layout, answer: str, text: str) -> Layout:
    return replace(layout, questions=(*layout.questions, Question(answer, text)))


def _dates_of(grid: Grid, layout: Layout) -> dict[int, Readings]:
    date = layout.first_with(Role.DATE)
    codes = grid.codes[layout.header[1] + 1 :, date] if date is not None else [c.date for c in layout.columns]
    return dates_in(grid, np.asarray(codes, np.int32))


def _orders(grid: Grid, dates: dict[int, Readings]) -> tuple[set[Order], list[str]]:
    """The orders that the dates allow, and cells that show why more than one is left."""
    open_dates = {code: found for code, found in dates.items() if found and None not in found}
    misses = {order: [code for code, found in open_dates.items() if order not in found] for order in ORDERS}
    # Year first is rare with two digits, and fits most dates by chance: it needs the other two to fail or scatter.
    allowed = {order for order in ORDERS[:2] if not misses[order]} or ({ORDERS[2]} if not misses["ymd"] else set())
    if allowed and not misses["ymd"] and all(_scattered(open_dates, order) for order in allowed):
        allowed.add("ymd")
    if not allowed:
        return set(ORDERS[:2]), [as_text(grid.cells[misses[order][0]]) for order in ORDERS[:2]]
    differing = [code for code, found in open_dates.items() if len({found[order] for order in allowed}) > 1]
    return allowed, [as_text(grid.cells[code]) for code in differing[:1]]


def _scattered(dates: dict[int, Readings], order: Order) -> bool:
    """Days mistaken for years spread a few dates thinly over many years."""
    years, first_years = ([found[one].year for found in dates.values()] for one in (order, "ymd"))
    span = np.ptp(years) if years else 0
    return len(years) > 2 and span > max(3, len(years) / 4, np.ptp(first_years))


def settle_dates(grids: list[Grid], layouts: list[Layout], answers: Answers) -> list[Layout]:
    dates = [_dates_of(grid, layout) if _is_read(layout) else {} for grid, layout in zip(grids, layouts, strict=True)]
    orders = [_orders(grid, found) for grid, found in zip(grids, dates, strict=True)]
    shared = set(ORDERS).intersection(*(allowed for allowed, _ in orders))
    settled = []
    for grid, layout, found, (allowed, examples) in zip(grids, layouts, dates, orders, strict=True):
        if len(examples) == 1 and len(shared) == 1:  # another sheet of the file has settled it
            allowed, examples = shared, []
        order = answers.date_order or min(allowed)
        layout = replace(layout, date_order=order, year=answers.year)
        if len(examples) == 2 and not answers.date_order:
            text = f"The dates mix two orders, as in {examples[0]} and {examples[1]}. Correct them, or choose one."
            layout = _asking(layout, "date_order", text)
        elif examples and not answers.date_order:
            firsts = " or ".join(f"the {_FIRSTS[one]} ({one})" for one in sorted(allowed))
            text = f"Is {firsts} first in dates such as {examples[0]}?"
            layout = _asking(layout, "date_order", text)
        days = [day for readings in found.values() if (day := readings.get(None) or readings.get(order))]
        yearless = sum(day.year == NO_YEAR for day in days) > len(days) / 2 if days else layout.all_with(Role.MONTH)
        if _is_read(layout) and yearless and not layout.all_with(Role.YEAR):
            if re.fullmatch(r"(19|20)[0-9]{2}年?", grid.name.strip()):
                note = f"The year {grid.name} is taken from the name of its sheet."
                layout = replace(layout, year=parse_year(grid.name.strip()), notes=(*layout.notes, note))
            elif not answers.year:
                layout = _asking(layout, "year", "The dates have no year. Which year are they in?")
        settled.append(layout)
    return settled


def settle_decimal(grids: list[Grid], layouts: list[Layout], answers: Answers) -> list[Layout]:
    marks: set[str] = set()
    doubts = []
    for grid, layout in zip(grids, layouts, strict=True):
        columns = layout.all_with(*RESULT_ROLES, Role.LIMIT, Role.DEPTH) if _is_read(layout) else []
        values = values_in(grid, grid.codes[layout.header[1] + 1 :, columns])
        marks |= values.marks()
        doubts.append([as_text(grid.cells[code]) for code in np.flatnonzero(values.ambiguous) if code != EMPTY])
    settled = []
    for grid, layout, doubtful in zip(grids, layouts, doubts, strict=True):
        # With nothing to go by, 1.234 is what it seems, as is 1,234 typed among a workbook's real numbers.
        if not marks and not (doubtful and _points_may_group(grid, layout)):
            doubtful = [text for text in doubtful if "," in text and grid.separator]
        if doubtful and len(marks) != 1 and not answers.decimal and not _mostly_one_mark(grid, layout, marks):
            text = f"Is the decimal mark a point or a comma? {doubtful[0]} could be read either way."
            layout = _asking(layout, "decimal", text)
        settled.append(replace(layout, decimal=answers.decimal or _commoner_mark(grid, layout, marks)))
    return settled


def _points_may_group(grid: Grid, layout: Layout) -> bool:
    """Semicolons, and 1.250 in a column with 980: that is how German writes thousands."""
    codes = grid.codes[layout.header[1] + 1 :, layout.all_with(*RESULT_ROLES)]
    values = values_in(grid, codes)
    hundreds = (values.with_point == values.with_comma) & (values.with_point >= 100)
    return grid.separator == ";" and bool((values.ambiguous[codes].any(axis=0) & hundreds[codes].any(axis=0)).any())


def _mark_counts(grid: Grid, layout: Layout) -> tuple[int, int]:
    codes = grid.codes[layout.header[1] + 1 :, layout.all_with(*RESULT_ROLES)]
    values = values_in(grid, codes)
    return int(values.needs_point[codes].sum()), int(values.needs_comma[codes].sum())


def _mostly_one_mark(grid: Grid, layout: Layout, marks: set[str]) -> bool:
    """A slip of the finger in one cell in twenty does not put the whole sheet in doubt."""
    counts = _mark_counts(grid, layout) if marks else (0, 0)
    return min(counts) * 20 < max(counts)


def _commoner_mark(grid: Grid, layout: Layout, marks: set[str]) -> str:
    if len(marks) < 2:
        return next(iter(marks), ".")
    points, commas = _mark_counts(grid, layout)
    return "," if commas > points else "."
