"""Lists, dates and durations as the current language writes them. Babel loads only when one is needed."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Literal

from wqdesk.language.spacing import spaced
from wqdesk.language.translation import current_locale, fill, is_chinese, tr, tr_noop, tr_plural

_IN_ALL = tr_noop("{names} ({count:,} in all)")


def listed(names: Iterable[str], most: int = 8, in_all: str = _IN_ALL) -> str:
    """“A, B and C”, cut to `most` where that leaves out two or more.

    English then counts the rest. Chinese counts them all, by the template `in_all`, which can name their kind.
    """
    from babel.lists import format_list

    shown = list(names)
    is_long = len(shown) > most + 1
    if is_long and is_chinese():
        return tr(in_all, names=with_commas(shown[:most]), count=len(shown))
    if is_long:
        shown[most:] = [tr_plural("{count:,} more", "{count:,} more", len(shown) - most)]
    fields = {f"name{index}": name for index, name in enumerate(shown)}
    return fill(format_list([f"{{{field}}}" for field in fields], locale=current_locale()), fields)


def with_commas(names: Iterable[str]) -> str:
    """“A, B, C”, for a table's cell."""
    return ("、" if is_chinese() else ", ").join(names)


def with_semicolons(clauses: Iterable[str]) -> str:
    return ("；" if is_chinese() else "; ").join(clauses)


def gap_after(sentence: str) -> str:
    """Chinese punctuation holds its own space."""
    return "" if sentence.endswith(tuple("。？！：；）")) and is_chinese() else " "


def paragraph(sentences: Iterable[str]) -> str:
    return "".join(sentence + gap_after(sentence) for sentence in sentences if sentence).removesuffix(" ")


def unit_text(unit: str) -> str:
    """A unit with its basis, such as “as N”, in the current language."""
    amount, _, basis = unit.partition(" as ")
    return tr("{unit} as {basis}", unit=amount, basis=basis) if basis and is_chinese() else unit


def day_text(day: date) -> str:
    """For a sentence. Tables and JSON keep ISO dates."""
    from babel.dates import format_date

    return _numbers_apart(format_date(day, "medium", locale=current_locale()))


def month_text(day: date) -> str:
    from babel.dates import format_skeleton

    return _numbers_apart(format_skeleton("yMMM", day, locale=current_locale()))


def duration(count: int, unit: str) -> str:
    """“18 months”. The unit is year, month, week, day or hour, or a period such as 4h or 15min."""
    from babel.units import format_unit

    if several := re.fullmatch(r"(\d+)(h|min)", unit):
        length = duration(int(several[1]), "hour" if several[2] == "h" else "minute")
        return tr_plural("{count:,} period of {length}", "{count:,} periods of {length}", count, length=length)
    return _numbers_apart(format_unit(int(count), f"duration-{unit}", locale=current_locale()))


def month_names(width: Literal["abbreviated", "wide"] = "abbreviated") -> list[str]:
    """January first."""
    from babel.dates import get_month_names

    names = get_month_names(width, "stand-alone", current_locale())
    return [names[month] for month in range(1, 13)]


def _numbers_apart(text: str) -> str:
    """Babel writes 2020年1月, and the sentences around it 2020 年."""
    return spaced(re.split(r"(\d+)", text)) if is_chinese() else text
