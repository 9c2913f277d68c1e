"""Lists, dates and durations as the current language writes them. Babel loads only when one is needed."""

from collections.abc import Iterable
from datetime import date
from typing import Literal

from wqdesk.language.translation import current_locale, tr_plural


def listed(names: Iterable[str], most: int = 8) -> str:
    """“A, B and C”, cut short where there are more than `most`."""
    from babel.lists import format_list

    shown = list(names)
    if len(shown) > most:
        shown[most:] = [tr_plural("{count:,} more", "{count:,} more", len(shown) - most)]
    return format_list(shown, locale=current_locale())


def day_text(day: date) -> str:
    """For a sentence. Tables and JSON keep ISO dates."""
    from babel.dates import format_date

    return format_date(day, "medium", locale=current_locale())


def month_text(day: date) -> str:
    from babel.dates import format_skeleton

    return format_skeleton("yMMM", day, locale=current_locale())


def duration(count: int, unit: str) -> str:
    """“18 months”. The unit is year, month, week, day or hour."""
    from babel.units import format_unit

    return format_unit(int(count), f"duration-{unit}", locale=current_locale())


def month_names(width: Literal["abbreviated", "wide"] = "abbreviated") -> list[str]:
    """January first."""
    from babel.dates import get_month_names

    names = get_month_names(width, "stand-alone", current_locale())
    return [names[month] for month in range(1, 13)]
