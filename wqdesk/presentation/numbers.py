"""Numbers and dates as text."""

import math
from datetime import datetime
from typing import Any, Literal

import numpy as np

from wqdesk.language import tr

Kind = Literal["text", "number", "exact", "count", "percent", "ratio", "date"]
"""A number shows four significant digits, an exact value all of its own, and a ratio three decimals."""


def format_value(value: Any, kind: Kind, places: int | None = None) -> str:
    if kind == "text":
        return value if isinstance(value, str) else ""
    if kind == "date":
        return _date_text(value)
    if not math.isfinite(value):
        return ""
    if kind == "number":
        return f"{value:z,.{decimals(value) if places is None else places}f}"
    return format(value, {"exact": ".12g", "count": ",.0f", "percent": "z.1%", "ratio": "z.3f"}[kind])


def _date_text(value: Any) -> str:
    moment = np.datetime64(value, "s").item()
    if not isinstance(moment, datetime):
        return ""
    return moment.isoformat(" ").removesuffix(" 00:00:00").removesuffix(":00")


def decimals(value: float) -> int:
    """How many decimals give four significant digits."""
    if abs(value) <= 1e-9:
        return 0
    return min(max(3 - math.floor(math.log10(abs(value))), 0), 9)


def amount(value: float, unit: str) -> str:
    """For a sentence: three significant digits and the unit."""
    return f"{value:,.{max(decimals(value) - 1, 0)}f} {unit}".strip()


def percent(share: float) -> str:
    """For a sentence, where 99.9% must not read as all, nor 0.1% as none."""
    if 0.99 < share < 1:
        return tr("over 99%")
    if 0 < share < 0.01:
        return tr("under 1%")
    return f"{share:.0%}"


def with_unit(title: str, unit: str) -> str:
    return f"{title} ({unit})" if unit else title
