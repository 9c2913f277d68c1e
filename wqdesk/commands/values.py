"""Reading an option's value from its text, and writing a Python value as that text."""

import calendar
import os
import re
from collections.abc import Callable, Sequence
from datetime import date, datetime
from numbers import Number
from pathlib import Path
from typing import Any

from wqdesk.data.names import name_key
from wqdesk.errors import InputError
from wqdesk.language import tr


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def rejoined(pieces: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    """Put back together the names that had a comma in them, such as “Nitrogen, total”."""
    keys, found, start = set(map(name_key, known)), [], 0
    while start < len(pieces):
        ends = [end for end in range(start + 1, len(pieces) + 1) if name_key(",".join(pieces[start:end])) in keys]
        end = max(ends, default=start + 1)
        found.append(", ".join(pieces[start:end]))
        start = end
    return tuple(found)


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals or not name.strip():
        raise InputError(tr("“{text}” should be written NAME=VALUE", text=text))
    return name.strip(), value.strip()


def between(kind: type, low: float, high: float) -> Callable[[str], float]:
    """A reader of numbers of this kind, in this range."""

    def parse(text: str) -> float:
        try:
            number = kind(text)
        except ValueError:
            number = float("nan")
        if low <= number <= high:
            return number
        if kind is int:
            message = tr(
                "“{text}” should be a whole number from {low:.0f} to {high:.0f}", text=text, low=low, high=high
            )
        else:
            message = tr("“{text}” should be a number from {low:g} to {high:g}", text=text, low=low, high=high)
        raise InputError(message)

    return parse


year = between(int, 1800, 2199)


def first_day(text: str) -> date:
    """The first day of a year, a month or a day."""
    try:
        return date.fromisoformat(text + "-01-01"[max(len(text) - 4, 0) :])
    except ValueError:
        raise InputError(tr("“{text}” should be a date such as 2015-01-31", text=text)) from None


def last_day(text: str) -> date:
    """The last day of a year, a month or a day."""
    day = first_day(text)
    if len(text) == len("2015"):
        return day.replace(month=12, day=31)
    return day.replace(day=calendar.monthrange(day.year, day.month)[1]) if len(text) == len("2015-01") else day


def row_range(text: str) -> tuple[int, int]:
    """The first and last of rows such as 3-4, counted from 0."""
    first, _, last = text.partition("-")
    number = between(int, 1, 100_000)
    rows = int(number(first)) - 1, int(number(last or first)) - 1
    return min(rows), max(rows)


def path(text: str) -> Path:
    """The path, with ~ for the home folder. Path.expanduser would raise for a name such as ~$book.xlsx."""
    given = Path(os.path.expanduser(text))  # noqa: PTH111
    try:
        given.absolute()
    except FileNotFoundError:
        raise InputError(tr("The current folder no longer exists. Give the whole path of {name}.", name=text)) from None
    return given


def project_path(text: str) -> Path:
    """The path with a project's suffix, unless a file already has the name as it is given."""
    from wqdesk.project.saving import SUFFIX  # loads numpy

    given = path(text)
    is_whole = given.suffix.lower() == SUFFIX or given.name in ("", "..") or os.path.isfile(given)  # noqa: PTH113
    return given if is_whole else given.with_name(given.name + SUFFIX)


def table(given: Any) -> Any:
    """A table's path, or a DataFrame as it is."""
    return path(given) if isinstance(given, str) else given


def table_or_text(value: Any) -> Any:
    return value if hasattr(value, "columns") else as_text(value)


def limit_text(value: Any) -> str:
    """A limit as it would be typed. A pair is a minimum and a maximum, of which one may be None."""
    if not isinstance(value, list | tuple):
        return as_text(value)
    match value:
        case (minimum, None):
            return f"min {as_text(minimum)}"
        case (None, maximum):
            return f"max {as_text(maximum)}"
    return " to ".join(map(as_text, value))


def matching_files(pattern: Path) -> list[Path]:
    """The files that `*.csv` stands for, which Windows's shells and Python leave to the program.

    As on Windows, square brackets are part of a name.
    """
    if not {"*", "?"} & set(str(pattern)) or pattern.is_file():
        return [pattern]
    plain = re.sub(r"\*+", "*", str(pattern.relative_to(pattern.anchor)).replace("[", "[[]"))
    # Excel keeps a marker whose name starts with ~$ beside each open workbook.
    found = [match for match in Path(pattern.anchor).glob(plain) if match.is_file() and not match.name.startswith("~$")]
    return sorted(found) or [pattern]


def as_text(value: Any) -> str:
    """One name, number, date or path, as it would be typed. Raises TypeError for anything else."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, float) and value.is_integer():  # pandas holds years and ids as floats beside a gap
        return str(int(value))
    if isinstance(value, str | Number | date) and not isinstance(value, bool):
        return str(value)
    raise TypeError(type(value).__name__)


def time_text(value: Any) -> str:
    """A time as it would be typed, with its time of day."""
    return f"{value:%Y-%m-%d %H:%M:%S}" if isinstance(value, datetime) else as_text(value)


def rows_text(value: Any) -> str:
    """A row's number, or a pair of them, as it would be typed."""
    return "-".join(map(as_text, value)) if isinstance(value, list | tuple) else as_text(value)


def printable(text: str) -> str:
    """The text without control characters: a name from a file must not be able to send commands to a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)
