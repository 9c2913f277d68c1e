"""Tables and charts as plain data. The window, the terminal and the workbook all draw these."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from itertools import compress
from typing import Any, Literal

import numpy as np
import pandas as pd

from wqdesk.engine.preparation.gaps import distinct_rows

Kind = Literal["text", "number", "exact", "count", "percent", "ratio", "date"]
"""A number shows four significant digits, an exact value all of its own, and a ratio three decimals."""
Style = Literal["line", "dashed", "points", "hollow", "crosses", "estimate", "bars", "band"]
"""Bars lie on their side, one for each name of a text column."""

INK = ""
"""In place of a colour: the colour of text, which is kept for measurements."""
GREY, BLUE, ORANGE, RED, GREEN = "#999999", "#0077BB", "#E69F00", "#CC3311", "#009E73"
PALETTE = (BLUE, ORANGE, GREEN, "#CC79A7", "#56B4E9", RED, "#999933", "#7766CC")
GOOD, WARNING, BAD, NEUTRAL = "#BFE5D6", "#FBE7B2", "#F6C3B5", "#E3E3E3"
"""Cell fills. Text on a fill is always dark."""


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Any
    """An array, or a pandas Categorical for text that repeats."""
    kind: Kind = "text"
    unit: str = ""
    tip: str = ""
    estimate: bool = False
    fills: np.ndarray | None = None
    places: int | None = None
    """The decimals of a number column that is all in one unit, so that its figures line up."""
    counts: np.ndarray | None = None
    """How many values stand behind each figure."""

    @property
    def header(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    @cached_property
    def timed(self) -> bool:
        """Whether any of its dates has a time of day. If so, midnight is shown too."""
        pieces = np.array_split(self.values, len(self.values) // 50_000 + 1) if self.kind == "date" else []
        return any((dates[~np.isnat(dates)].astype(np.int64) % 86400).any() for dates in pieces)

    def text(self, row: int) -> str:
        text = format_value(self.values[row], self.kind, self.places)
        return f"{text} 00:00" if self.timed and len(text) == 10 else text


def column(name: str, values: Any, kind: Kind = "text", unit: str = "", tip: str = "", **more: Any) -> Column:
    if not hasattr(values, "codes"):
        values = np.asarray(values, object if kind == "text" else "M8[s]" if kind == "date" else float)
    if kind == "number" and unit and len(sizes := np.abs(values[np.isfinite(values) & (values != 0)])):
        most = decimals(float(np.median(sizes)))  # but a measurement of 2.7 should not claim to be 2.7000
        more["places"] = next((places for places in range(most) if (sizes.round(places) == sizes).all()), most)
    return Column(name, values, kind, unit, tip, **more)


def format_value(value: Any, kind: Kind, places: int | None = None) -> str:
    if kind == "text":
        return value if isinstance(value, str) else ""
    if kind == "date":
        moment = np.datetime64(value, "s").item()
        return (
            moment.isoformat(" ").removesuffix(" 00:00:00").removesuffix(":00") if isinstance(moment, datetime) else ""
        )
    if not math.isfinite(value):
        return ""
    if kind == "number":
        return f"{value:z,.{decimals(value) if places is None else places}f}"
    return format(value, {"exact": ".12g", "count": ",.0f", "percent": "z.1%", "ratio": "z.3f"}[kind])


def decimals(value: float) -> int:
    return min(max(3 - math.floor(math.log10(abs(value))), 0), 9) if abs(value) > 1e-9 else 0


def amount(value: float, unit: str) -> str:
    """For a sentence: three significant digits and the unit."""
    return f"{value:,.{max(decimals(value) - 1, 0)}f} {unit}".strip()


def percent(share: float) -> str:
    """For a sentence, where 99.9% must not read as all, nor 0.1% as none."""
    return "over 99%" if 0.99 < share < 1 else "under 1%" if 0 < share < 0.01 else f"{share:.0%}"


def defused(text: str) -> str:
    """Text that a spreadsheet would run as a formula, when pasted or opened as CSV, gets a leading apostrophe."""
    return f"'{text}" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", text) else text


@dataclass(frozen=True)
class Trace:
    name: str
    """For the legend; empty to stay out of it."""
    x: str
    y: str
    style: Style
    colour: str = INK
    rows: slice = field(default_factory=lambda: slice(None))
    upper: str = ""
    """The top of a band."""
    labels: str = ""
    """A text column to write beside the points."""


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    traces: tuple[Trace, ...]
    shade_from: np.datetime64 | None = None
    """The start of the test period."""
    aspect: float | None = None
    """Locks a unit of x to this many units of y, as on a map."""
    bare: bool = False
    """No axes: a diagram."""


@dataclass(frozen=True, eq=False)
class View:
    title: str
    columns: Sequence[Column]
    note: str = ""
    charts: Sequence[Chart] = ()
    compact: bool = False
    """Stations by periods, which the window draws as a map of coloured cells."""
    names_aside: bool = False
    """The first column names the rows, as the header names the columns."""
    chart_only: bool = False
    """The table is only there to feed its charts."""
    keys: np.ndarray | None = None
    """What each row stands for, where the analyst can act on rows."""

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __getitem__(self, name: str) -> Column:
        return next(found for found in self.columns if found.name == name)


@dataclass(frozen=True, eq=False)
class Section:
    """One question, its answer in sentences, and the evidence. The first view is the one to read first."""

    title: str
    question: str
    answer: Sequence[str]
    views: Sequence[View]
    caveats: Sequence[str] = ()
    settings: Sequence[tuple[str, str]] = ()


def stacked(parts: Sequence[tuple[dict[str, str], View]]) -> View:
    """Views of several series as one table, each row led by the names of its series. The units move there too."""
    if len(parts) == 1:
        return parts[0][1]
    lengths = [len(view) for _, view in parts]
    starts = np.cumsum([0, *lengths])
    columns = [
        column(name, pd.Categorical([names[name] for names, _ in parts]).repeat(lengths)) for name in parts[0][0]
    ]
    merged: dict[tuple[str, Kind], Column] = {}
    for (_, view), start in zip(parts, starts, strict=False):
        for own in view.columns:
            if (key := (own.name, own.kind)) not in merged:
                blank = column("", [None], own.kind).values.repeat(starts[-1])
                fills = None if own.fills is None else np.full(starts[-1], "", object)
                merged[key] = replace(own, values=blank, unit="", fills=fills, places=None, counts=None)
            whole, rows = merged[key], slice(start, start + len(view))
            whole.values[rows] = own.values
            if whole.fills is not None and own.fills is not None:
                whole.fills[rows] = own.fills
    charts = [
        replace(chart, traces=tuple(_moved(trace, int(start), len(view)) for trace in chart.traces))
        for (_, view), start in zip(parts, starts, strict=False)
        for chart in view.charts
    ]
    return replace(parts[0][1], columns=[*columns, *merged.values()], charts=charts)


def _moved(trace: Trace, start: int, length: int) -> Trace:
    first, stop, _ = trace.rows.indices(length)
    return replace(trace, rows=slice(start + first, start + stop))


def shades(values: np.ndarray, low: str, high: str, steps: int = 12) -> np.ndarray:
    """Fills from one colour at 0 to another at 1, and none for NaN."""
    ends = np.array([[int(colour[at : at + 2], 16) for at in (1, 3, 5)] for colour in (low, high)])
    scale = [
        "#{:02X}{:02X}{:02X}".format(*rgb)
        for rgb in np.linspace(ends[0], ends[1], steps + 1).round().astype(int).tolist()
    ]
    return np.array([*scale, ""], object)[np.nan_to_num((np.clip(values, 0, 1) * steps).round(), nan=-1).astype(int)]


def correlation_fills(r: np.ndarray) -> np.ndarray:
    return np.where(r < 0, shades(-r, "#FFFFFF", "#F0A860"), shades(r, "#FFFFFF", "#6FB1E0"))


def square(
    title: str, corner: str, names: Sequence[str], values: np.ndarray, kind: Kind, note: str, fills: Any = None
) -> View:
    columns = [
        column(name, values[:, i], kind, fills=None if fills is None else fills[:, i]) for i, name in enumerate(names)
    ]
    return View(title, [column(corner, names), *columns], note, names_aside=True)


def ticks(flags: Any, word: str = "yes", otherwise: str = "") -> np.ndarray:
    """Every row shares one of two strings, which np.where would copy for each."""
    return np.array([otherwise, word], object)[np.asarray(flags, int)]


def names_where(flags: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """For each row of flags, the flagged names with commas between."""
    patterns, which = distinct_rows(flags)
    texts = [", ".join(compress(names, pattern)) for pattern in patterns]
    return np.array(texts, object)[which]


def with_gaps(steps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The periods with one more at the start of each gap, so that a line breaks there, and where the old ones went."""
    everything = np.union1d(steps, steps[:-1] + 1)
    return everything, np.searchsorted(everything, steps)


def spread(values: Any, rows: np.ndarray, length: int) -> np.ndarray:
    """`values` at `rows`, and blanks elsewhere."""
    values = np.asarray(values)
    result = np.full(length, "", object) if values.dtype == object else np.full(length, np.nan)
    result[rows] = values
    return result
