"""Reading one result cell: a number, a non-detect, a gap or something else."""

import math
import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from wqdesk.data.measurements import ABOVE, BELOW, DETECTED
from wqdesk.importing.cells.vocabulary import cell_says
from wqdesk.importing.files.grid import Cell


class Form(IntEnum):
    NUMBER = 0
    MISSING = 1
    UNREADABLE = 2
    EMPTY = 3


class Value(NamedTuple):
    form: Form
    censor: int = DETECTED
    with_point: float = math.nan
    """The number if the point is the decimal mark, NaN if it cannot be read that way."""
    with_comma: float = math.nan


MISSING_CODES = (-999.0, -9999.0, -99999.0, -999.9, -9999.9, -999.99)

_CENSORED = re.compile(
    r"(?:(?P<below>(?:n\.?d\.?|bdl|未检出|未檢出)? ?\(? ?(?:<=?|≤|≦|less than)"
    r"|(?:n\.?d\.?|< ?(?:lo[dqr]|[mr]?dl)) ?\()|(?P<above>>=?|≥|≧))? ?"
    r"(?P<number>[-+]?[\d.,][\d.,' ]*?(?:e[-+]?\d{1,3})?) ?(?:(?P<after>l|\(l\)|u|nd)|%|\))?",
    re.IGNORECASE | re.ASCII,
)


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+)"
    return re.compile(rf"[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_WITH_POINT, _WITH_COMMA = _spelling(".", ","), _spelling(",", ".")
_AS_POINT = str.maketrans("", "", ",' ")
_AS_COMMA = str.maketrans(",", ".", ".' ")
_TIMES_TEN = re.compile(r"(?<=\d) ?[x×*] ?10((?:\^[-−+]?|[-−])\d\d?|⁻?[⁰¹²³⁴-⁹]{1,2})")
_PLAIN = re.compile(r"-?\d{1,15}\.(?:\d\d?|\d{4,20})", re.ASCII)


def parse_value(cell: Cell) -> Value:
    if isinstance(cell, float | int):
        return Value(Form.NUMBER, DETECTED, cell, cell) if math.isfinite(cell) else Value(Form.UNREADABLE)
    if not isinstance(cell, str):
        return Value(Form.UNREADABLE)
    if _PLAIN.fullmatch(cell):
        return Value(Form.NUMBER, DETECTED, float(cell))
    if not cell:
        return Value(Form.EMPTY)
    cell = _TIMES_TEN.sub(lambda power: "e" + unicodedata.normalize("NFKC", power[1]).lstrip("^"), cell)
    # Folding would turn 10³ into 103 and ① into 1.
    if not cell.isascii() and any(unicodedata.category(character) == "No" for character in cell):
        return Value(Form.UNREADABLE)
    text = unicodedata.normalize("NFKC", cell).replace("&lt;", "<").replace("&gt;", ">").replace("’", "'")
    text = " ".join(text.replace("\u200b", "").replace("\ufeff", "").split()).removeprefix("'")
    if len(text) > 60:
        return Value(Form.UNREADABLE)
    if match := _CENSORED.fullmatch(text.replace("−", "-").replace("–", "-")):
        number = match["number"]
        point = float(number.translate(_AS_POINT)) if _WITH_POINT.fullmatch(number) else math.nan
        comma = float(number.translate(_AS_COMMA)) if _WITH_COMMA.fullmatch(number) else math.nan
        if (math.isfinite(point) or math.isfinite(comma)) and not (match["above"] and match["after"]):
            censor = BELOW if match["below"] or match["after"] else ABOVE if match["above"] else DETECTED
            return Value(Form.NUMBER, censor, point, comma)
    if cell_says("non-detect", text):
        return Value(Form.NUMBER, BELOW)
    if cell_says("over-range", text):
        return Value(Form.NUMBER, ABOVE)
    return Value(Form.MISSING if not text or cell_says("missing", text) else Form.UNREADABLE)
