"""Finding a sheet's header rows, and reading each column's name and unit from them."""

import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wqdesk.data.parameters import known_kind
from wqdesk.data.units import parse_unit
from wqdesk.importing.cells.dates import NO_YEAR, parse_date
from wqdesk.importing.cells.values import Form, parse_value
from wqdesk.importing.cells.vocabulary import header_word
from wqdesk.importing.files.grid import EMPTY, Cell, Grid, as_text

_ROWS_SEARCHED = 80
_AT_DEGREES = re.compile(r"(?:\s(?:at|a|à|bei)\s|@)\s*\d+\s*$")
_BRACKETED = re.compile(r"(.*?)\s*[(（\[]((?:[^()（）\[\]]|\([^()]*\))*)[)）\]]\s*(as \w+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    text: str
    """As written, in the lowest header row that names the column."""
    name: str
    unit: str = ""
    group: str = ""
    """The heading above it, which may span several columns."""
    date: int = EMPTY
    """The code of a header cell that reads as a date."""


@lru_cache(maxsize=10_000)
def split_unit(text: str) -> tuple[str, str]:
    """“Nitrate (mg/L)”, “Nitrate, mg/L” and “Nitrate_mgl” each give the name and the unit."""
    match = _BRACKETED.fullmatch(text)
    if match and match[1] and _is_unit_of(match[1], match[2], bracketed=True):
        return match[1].rstrip(",_ "), " ".join(filter(None, [match[2].strip(), match[3]]))
    if known_kind(text) and "/" not in text and "%" not in text:
        return text, ""
    for gap in re.finditer(r"[\s,_+]+(?:in )?|(?=[°℃%])", text[:200]):
        name, rest = text[: gap.start()], text[gap.end() :]
        if name and rest and not _AT_DEGREES.search(name) and _is_unit_of(name, rest, bracketed=False):
            return name, _respelled(rest)
    return text, ""


def is_unit(text: str) -> bool:
    return bool(text) and parse_unit(text).known


def _is_unit_of(name: str, text: str, bracketed: bool) -> bool:
    unit = parse_unit(text)
    if unit.measure in {"degC", "degF"} and len(text) < 3 and text.isascii():  # or C is carbon and F fluoride
        return "temp" in name.casefold() or "temperature" in (known_kind(name) or "")
    if not bracketed:
        return unit.known and bool(unit.measure)
    is_hint = bool(re.search(r"dd|yy", text, re.IGNORECASE))
    return bool(text.strip()) and (unit.known or (("/" in text or "%" in text) and not is_hint))


def _respelled(unit: str) -> str:
    """MGL and US_CM are how a column name has to spell a unit, not how a person does."""
    if not re.fullmatch(r"[A-Za-z_]+", unit) or not (parse_unit(unit).converts or parse_unit(unit).measure == "%"):
        return unit
    measure, basis = parse_unit(unit)[:2]
    spelled = measure.replace("deg", "°").replace("**3", "³").replace("uS", "µS").replace("ug", "µg")
    return unit if "count" in spelled else spelled + (f" as {basis.upper()}" if basis else "")


def _is_number(cell: Cell) -> bool:
    return parse_value(cell).form == Form.NUMBER


def _is_date(cell: Cell, plain_numbers: bool = False) -> bool:
    if _is_number(cell) and not (plain_numbers and re.fullmatch(r"\d{4,8}", as_text(cell))):
        return False
    return bool(parse_date(cell))


def _has_year(cell: Cell) -> bool:
    return any(day.year != NO_YEAR for day in parse_date(cell).values())


def _cells(grid: Grid, row: int) -> list[Cell]:
    return [grid.cells[code] for code in grid.codes[row] if code != EMPTY]


def _score(cells: list[Cell]) -> float:
    """How much a row looks like a header."""
    dates = sum(_is_date(cell) for cell in cells)
    words = {
        cell
        for cell in cells
        if isinstance(cell, str) and parse_value(cell).form == Form.UNREADABLE and len(cell) < 120
    }
    score = 0.0
    for word in map(as_text, words):
        name, unit = split_unit(word)
        score += (
            4 if header_word(name) else 0.5 if _is_date(word) or is_unit(word) else 2 if unit or known_kind(name) else 1
        )
    # Rows of results hold a date or two as well, but with numbers beside them.
    return score + (dates if not any(map(_is_number, cells)) else 0) if len(cells) > 1 else 0.0


def find_header_rows(grid: Grid) -> tuple[int, int] | None:
    filled = np.flatnonzero(grid.codes[:20_000].any(axis=1))[:_ROWS_SEARCHED].tolist()
    scores = [_score(_cells(grid, row)) for row in filled]
    if not any(scores):
        return None
    # The earliest of the best: a header may be repeated, or a legend be wordier.
    at = next(index for index, score in enumerate(scores) if score >= 0.9 * max(scores))
    first = last = filled[at]
    dated = any((header_word(text) or [""])[0] == "date" for text in grid.texts(first))
    while first - 1 in filled and last - first < 2 and _is_header_part(grid, first - 1, dated, above=True):
        first -= 1
    while last + 1 in filled and last - first < 4 and _is_header_part(grid, last + 1, dated, above=False):
        last += 1
    return first, last


def _is_header_part(grid: Grid, row: int, dated: bool, above: bool) -> bool:
    cells = _cells(grid, row)
    texts = [as_text(cell) for cell in cells]
    dates, numbers = sum(map(_is_date, cells)), sum(map(_is_number, cells))
    if dates >= max(2, len(cells) / 2) and not numbers:  # dates across, unless they run down a date column
        return not dated
    named_dates = len(cells) > 1 and (header_word(texts[0]) or [""])[0] == "date"
    if not dated and named_dates and all(_is_date(cell, plain_numbers=True) for cell in cells[1:]):
        return True
    if above:
        # A title fills the first cell alone, and “Station:” beside its value is a note.
        spans = any(start[0] == row < end[0] for start, end in grid.merged)
        is_note = texts[0].endswith((":", "：")) or texts[0].startswith("#")
        first_filled = grid.codes[row + 1].nonzero()[0][0]
        return spans or (not is_note and (len(cells) > 1 or grid.codes[row, first_filled] == EMPTY))
    if dates or numbers:
        return False
    telling = [text for text in texts if parse_value(text).form != Form.MISSING]
    named = sum(is_unit(text.strip("()[]")) or bool(known_kind(split_unit(text)[0])) for text in telling)
    beneath_a_span = ((grid.codes[row - 1] == EMPTY) & (grid.codes[row] != EMPTY)).any()
    return bool(telling) and (named >= len(telling) / 2 or bool(beneath_a_span and len(telling) > 1))


def read_headers(grid: Grid, first: int, last: int) -> list[Header]:
    rows = [grid.texts(row) for row in range(first, last + 1)]
    width = grid.codes.shape[1]
    unit_rows = [index for index, texts in enumerate(rows) if index and _is_unit_row(texts)]
    units = [text.strip("()[]（） ") for text in rows[unit_rows[-1]]] if unit_rows else [""] * width
    name_rows = [texts for index, texts in enumerate(rows) if index not in unit_rows]
    headers, spanning = list[Header](), [""] * len(name_rows)
    for column in range(width):
        own = [texts[column] for texts in name_rows]
        lowest = max((index for index, text in enumerate(own) if text), default=-1)
        # A merged heading fills only its first cell: it covers the named columns to its right.
        spanning = [text or spanning[index] if index < lowest else "" for index, text in enumerate(own)]
        if lowest < 0 and units[column] and headers:
            lowest, own = 0, [headers[-1].name]
        text = own[lowest] if lowest >= 0 else ""
        name, unit = ("", text) if "/" in text and is_unit(text) else split_unit(text)
        group = next((heading for heading in reversed(spanning) if heading), "")
        dated = [code for code in grid.codes[first : last + 1, column] if code and _is_date(grid.cells[code], True)]
        date = max(reversed(dated), key=lambda code: _has_year(grid.cells[code]), default=EMPTY)
        below = units[column] if is_unit(units[column]) or parse_value(units[column]).form != Form.MISSING else ""
        headers.append(Header(text, name, unit or ("" if below.strip("-") == "" else below), group, int(date)))
    return headers


def _is_unit_row(texts: list[str]) -> bool:
    filled = [text.strip("()[]（） ") for text in texts if text and not header_word(text)]
    units = [
        text for text in filled if is_unit(text) or ("/" in text and not parse_date(text) and not split_unit(text)[1])
    ]
    return any(parse_unit(unit).measure for unit in units) and len(units) > 0.6 * len(filled)
