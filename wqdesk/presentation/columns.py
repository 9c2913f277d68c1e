"""A table's columns, and ways to fill them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from wqdesk.data.names import station_name
from wqdesk.engine.preparation.gaps import distinct_rows
from wqdesk.language import tr, with_commas
from wqdesk.presentation.numbers import Kind, decimals, format_value, with_unit
from wqdesk.presentation.severity import severity_fills


@dataclass(frozen=True, eq=False)
class Column:
    key: str
    """What code and charts call it, in every language."""
    title: str
    values: Any
    """An array, or a pandas Categorical for text that repeats."""
    kind: Kind = "text"
    unit: str = ""
    tip: str = ""
    estimate: bool = False
    severities: np.ndarray | None = None
    """A `Severity` for each row. A brief that has no room for every row keeps the most severe."""
    fills: np.ndarray | None = None
    """Each row's colour, or "". Give it only for colours that are no severity's, such as a correlation's shade."""
    places: int | None = None
    """The decimals of a number column that is all in one unit, so that its figures line up."""
    counts: np.ndarray | None = None
    """How many values stand behind each figure."""
    bounds: np.ndarray | None = None
    """For each row of a number column, "" or the text to show where no number is known, such as "<1" or "17 to 18".

    The value of such a row is only charted, and is usually NaN. In a workbook that cell is text, not a number.
    """

    @property
    def header(self) -> str:
        return with_unit(self.title, self.unit)

    @cached_property
    def timed(self) -> bool:
        """Whether any of its dates has a time of day. If so, midnight is shown too."""
        if self.kind != "date":
            return False
        pieces = np.array_split(self.values, len(self.values) // 50_000 + 1)
        return any((dates[~np.isnat(dates)].astype(np.int64) % 86400).any() for dates in pieces)

    def text(self, row: int) -> str:
        """A row's value as it is shown."""
        if self.bounds is not None and self.bounds[row]:
            return str(self.bounds[row])
        text = format_value(self.values[row], self.kind, self.places)
        return f"{text} 00:00" if self.timed and len(text) == 10 else text

    def at(self, rows: np.ndarray) -> "Column":
        """The column with only these rows."""
        return replace(self, **{name: own[rows] for name, own in self.per_row().items()})

    def per_row(self) -> dict[str, Any]:
        """Those of its fields that have an entry for each row, by name."""
        names = ("values", "severities", "fills", "counts", "bounds")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}


def column(
    key: str, title: str, values: Any, kind: Kind = "text", unit: str = "", tip: str = "", **more: Any
) -> Column:
    """A column from any sequence of values. `more` are the other fields of a `Column`.

    With `severities`, a row has its severity's colour, unless `fills` gives it another.
    """
    if not hasattr(values, "codes"):
        values = np.asarray(values, {"text": "O", "date": "M8[s]"}.get(kind, "f8"))
    if kind == "number" and unit:
        more["places"] = _shared_decimals(values)
    if more.get("severities") is not None:
        more["severities"] = np.asarray(more["severities"], np.int8)
        own, usual = more.get("fills"), severity_fills(more["severities"])
        more["fills"] = usual if own is None else np.where(np.asarray(own, object) == "", usual, own)
    return Column(key, title, values, kind, unit, tip, **more)


def text_columns(titles: Mapping[str, str], rows: Sequence[Sequence[str]]) -> list[Column]:
    """Columns from rows of texts. `titles` are by the columns' keys."""
    return [column(key, title, [row[at] for row in rows]) for at, (key, title) in enumerate(titles.items())]


def station_column(codes: Iterable[str], key: str = "station", title: str = "") -> Column:
    """A column of stations by name. Each name is looked up once, however long the table."""
    which, distinct = pd.factorize(codes if isinstance(codes, pd.Series) else np.array(list(codes), object))
    return column(key, title or tr("Station"), np.array(list(map(station_name, distinct)), object)[which])


def _shared_decimals(values: np.ndarray) -> int | None:
    """The decimals that give the median four digits, or fewer: a measurement of 2.7 is not 2.700."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not len(sizes):
        return None
    most = decimals(float(np.median(sizes)))
    return next((places for places in range(most) if (sizes.round(places) == sizes).all()), most)


def texts_where(flags: Any, text: str, otherwise: str = "") -> np.ndarray:
    """`text` for the flagged rows and `otherwise` for the rest, without the copies that np.where would make."""
    return np.array([otherwise, text], object)[np.asarray(flags, int)]


def names_where(flags: np.ndarray, names: Sequence[str]) -> np.ndarray:
    """For each row of flags, the flagged names with commas between."""
    patterns, which = distinct_rows(flags)
    texts = [with_commas(compress(names, pattern)) for pattern in patterns]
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
