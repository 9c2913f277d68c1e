"""How a column's values become positions along an axis, and where that axis has its ticks."""

import math

import numpy as np
import pandas as pd

from wqdesk.presentation.columns import Column

Ticks = list[tuple[float, str]]
# Each calendar unit's steps, and the pixels that one of its labels needs.
_DATE_STEPS = (("h", (1, 3, 6, 12), 135), ("D", (1, 2, 7, 14), 95), ("M", (1, 3, 6), 75), ("Y", (1, 2, 5, 10, 50), 50))
_LONGEST_NAME = 40


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least * (1 - 1e-9))


class Scale:
    """A scale of plain numbers. `room` is the pixels that a tick's label needs."""

    def __init__(self, room: int, kind: str = "number") -> None:
        self.room, self.kind = room, kind

    def positions(self, values: np.ndarray) -> np.ndarray:
        numbers = np.asarray(values, float)
        return np.where(np.isinf(numbers), np.nan, numbers) if np.isinf(numbers).any() else numbers

    def ticks(self, low: float, high: float, pixels: float) -> Ticks:
        step = round_step(max(high - low, 1e-12) / max(pixels / self.room, 4))
        if self.kind == "count":
            step = max(step, 1)
        values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
        return [(value, self.text(value, step)) for value in values.tolist()]

    def text(self, value: float, step: float) -> str:
        if self.kind == "percent":
            return f"{value:z,.{max(-math.floor(math.log10(step * 100) + 1e-9), 0)}%}"
        if abs(value) >= 1e9 or step < 1e-7:
            return f"{value:z.6g}"
        places = max(-math.floor(math.log10(step) + 1e-9), 0)
        return f"{value:z,.{places}f}" if abs(value) >= 10_000 else f"{value:z.{places}f}"  # a year has no comma


class LogScale(Scale):
    def positions(self, values: np.ndarray) -> np.ndarray:
        return np.log10(np.where(np.isfinite(values) & (values > 0), values, np.nan))

    def ticks(self, low: float, high: float, pixels: float) -> Ticks:
        low, high = max(low, -300), min(high, 300)
        if high - low < 0.7:
            plain = super().ticks(10**low, 10**high, pixels / 2)
            return [(math.log10(value), text) for value, text in plain if value > 0]
        per_decade = pixels / (high - low)
        multiples = (1, 2, 5) if per_decade > 2.2 * self.room else (1,)
        powers = range(math.floor(low), math.ceil(high) + 1, math.ceil(0.6 * self.room / max(per_decade, 1)))
        ticks = [
            (power + math.log10(m), self.text(m * 10.0**power, 10.0**power)) for power in powers for m in multiples
        ]
        return [tick for tick in ticks if low <= tick[0] <= high]


class DateScale(Scale):
    """A scale of dates, as seconds since 1970."""

    def positions(self, values: np.ndarray) -> np.ndarray:
        seconds = np.asarray(values, "M8[s]").view(np.int64).astype(float)
        seconds[np.isnat(values)] = np.nan
        return seconds

    def ticks(self, low: float, high: float, pixels: float) -> Ticks:
        """Ticks at the finest calendar step whose labels fit."""
        ends = np.clip([low, high], -1e10, 1e10).astype(np.int64).astype("M8[s]")
        for unit, steps, room in _DATE_STEPS:
            first, last = ends.astype(f"M8[{unit}]").astype(np.int64).tolist()
            for step in steps:
                if (last - first + 1) / step * room <= max(pixels, 2 * room):
                    moments = np.arange(math.ceil(first / step) * step, last + 1, step).astype(f"M8[{unit}]")
                    shown = moments.astype("M8[m]") if unit == "h" else moments
                    texts = [str(moment).replace("T", " ") for moment in shown]
                    ticks = zip(self.positions(moments).tolist(), texts, strict=True)
                    return [tick for tick in ticks if tick[0] >= low]
        return []


class NameScale(Scale):
    """Names at 0, 1, 2 and so on, in the order in which they first come."""

    def __init__(self, room: int, column: Column) -> None:
        super().__init__(room)
        self.names = pd.Index(pd.unique(np.asarray(column.values, object)))

    def positions(self, values: np.ndarray) -> np.ndarray:
        return self.names.get_indexer(np.asarray(values, object)).astype(float)

    def ticks(self, low: float, high: float, pixels: float) -> Ticks:
        every = math.ceil(self.room * len(self.names) / max(pixels, 1)) or 1
        return [(at, shortened(str(self.names[at]))) for at in range(0, len(self.names), every)]


def shortened(name: str, most: int = _LONGEST_NAME) -> str:
    """A name short enough for an axis. A very long one loses its middle."""
    half = most // 2
    return name if len(name) <= most else f"{name[:half]}…{name[-half + 1 :]}"


def scale_of(column: Column, logarithmic: bool, room: int, line_height: int) -> Scale:
    if column.kind == "text":
        return NameScale(line_height, column)
    if column.kind == "date":
        return DateScale(room)
    is_whole = column.kind == "exact" and not np.any(column.values % 1 > 0)  # such as years, which have no halves
    return (LogScale if logarithmic else Scale)(room, "count" if is_whole else column.kind)
