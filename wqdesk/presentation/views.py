"""A view is one table with its charts. A section is one question, its answer and the views that support it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from wqdesk.data.named_suspects import Suspect
from wqdesk.language import tr
from wqdesk.presentation.charts import Chart, HeatMap, Trace
from wqdesk.presentation.columns import Column, column
from wqdesk.presentation.numbers import Kind

SUSPECTS_NAMED = 3


@dataclass(frozen=True, eq=False)
class View:
    key: str
    """What code calls it, in every language."""
    title: str
    columns: Sequence[Column]
    note: str = ""
    charts: Sequence[Chart] = ()
    heat_map: HeatMap | None = None
    names_aside: bool = False
    """The first column names the rows, as the header names the columns."""
    chart_only: bool = False
    """The table is only there to feed its charts."""
    result_ids: np.ndarray | None = None
    """The imported result behind each row, where the analyst can act on rows."""
    printed_columns: int | None = None
    """How many columns the terminal prints, if not all."""
    summary_columns: Sequence[str] = ()
    """The keys of the five or so columns that a brief shows of the table, and a workbook's first page."""
    hint: str = ""
    """What a click on its picture does. The window adds it to the note, and a report does not."""
    topic: str = ""
    """The title of a tab and of a sheet that it shares with other views. A page has at most six tabs."""

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __getitem__(self, key: str) -> Column:
        return next(found for found in self.columns if found.key == key)

    def at(self, rows: np.ndarray) -> "View":
        """The table with only these rows."""
        return replace(self, columns=[one.at(rows) for one in self.columns])

    def summary(self) -> list[Column]:
        """Those of the summary's columns that this result has."""
        return [found for key in self.summary_columns for found in self.columns if found.key == key]

    def series_at(self, row: int, column: int) -> int | None:
        """The position of the series behind a cell of a `series_grid`, if any. Column 0 holds the rows' names."""
        if self.heat_map is None or self.heat_map.series is None or column < 1:
            return None
        position = int(self.heat_map.series[row, column - 1])
        return position if position >= 0 else None


def under(topic: str, views: Iterable[View]) -> list[View]:
    """The views, sharing one tab and one sheet."""
    return [replace(view, topic=topic) for view in views]


def empty_view(note: str = "") -> View:
    """A stand-in for a view that has nothing to show. The note says why, or what to do next."""
    return View("", "", [], note)


class Evidence(NamedTuple):
    """Where a finding can be checked. A page uses the parts that mean something to it."""

    page: str
    """A feature's key."""
    view: str = ""
    station: str = ""
    parameter: str = ""
    time: np.datetime64 | None = None


class Figure(NamedTuple):
    """One headline number."""

    key: str
    title: str
    value: str
    note: str = ""
    needs_action: bool = False


class FinePrint(NamedTuple):
    """A setting or a method that the workbook records, and a brief leaves out."""

    name: str
    text: str


class Chapter(NamedTuple):
    """A part of a brief, under its own heading."""

    title: str
    sentences: Sequence[str]
    views: Sequence[View] = ()


class Document(NamedTuple):
    """A section as a brief tells it, where that is not as its page shows it."""

    title: str
    summary: Sequence[str]
    """What follows the section's answer, less any of its sentences that a chapter has."""
    chapters: Sequence[Chapter]
    data: Sequence[str] = ()
    """What it says of the data, beside the section's caveats."""
    omitted: Sequence[str] = ()
    """The answer's sentences that its figures or its tables already give."""


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    question: str
    answer: Sequence[str]
    """The most important sentence first."""
    views: Sequence[View]
    """The one to read first comes first."""
    caveats: Sequence[str] = ()
    settings: Sequence[tuple[str, str]] = ()
    methods: Sequence[tuple[str, str]] = ()
    """A topic and a few sentences each, for a report."""
    figures: Sequence[Figure] = ()
    headline: Sequence[str] = ()
    """The answer in a few words, for large type, then what the figures do not say. Without it, `answer` serves."""
    lead: Sequence[str] = ()
    """The keys of the views that the window shows at once: up to two with pictures, and one table."""
    suspects: Sequence[Suspect] = ()
    """The suspect values that the answer rests on. Every front names the first few beside it."""
    risk: str = ""
    """The worst thing that the result shows, in one sentence. A report sets it apart on its first page."""
    in_brief: Sequence[str] = ()
    """The keys of the views that a brief shows, in order; without them it takes the first few. A view gives its heat
    map or its first two charts, and its table if it has `summary_columns` or no picture."""
    notes: Sequence[str] = ()
    """Those of the caveats that are the run's: the depth used, and the results held out. A brief leads with them."""
    is_record: bool = False
    """It lists what went in. As a workbook's background, its tables join the Record sheet."""
    document: Callable[[], Document] | None = None
    """It takes the place of `in_brief`, and is worked out only for a brief."""

    def suspect_sentences(self, rest: str = "") -> list[str]:
        """A sentence for each of the first few suspects. `rest` says where the others are, if not on the Data page."""
        sentences = [suspect.sentence() for suspect in self.suspects[:SUSPECTS_NAMED]]
        if len(self.suspects) > SUSPECTS_NAMED:
            sentences.append(rest or tr("It depends on other suspect values too. The Data page lists them."))
        return sentences


def square(key: str, title: str, names: Column, values: np.ndarray, kind: Kind, note: str, fills: Any = None) -> View:
    """A table with the same names down and across."""
    columns = [
        column(f"to:{name}", name, values[:, index], kind, fills=None if fills is None else fills[:, index])
        for index, name in enumerate(names.values)
    ]
    return View(key, title, [names, *columns], note, names_aside=True)


def stacked(views: Sequence[View], names: Sequence[Column]) -> View:
    """Views of several series as one table. `names` has a row for each view, which then leads each of its rows."""
    if len(views) == 1:
        return views[0]
    lengths = [len(view) for view in views]
    starts = np.cumsum([0, *lengths]).tolist()
    leading = [replace(name, values=pd.Categorical(name.values).repeat(lengths)) for name in names]
    merged: dict[tuple[str, Kind], Column] = {}
    charts = []
    for view, start in zip(views, starts, strict=False):
        rows = slice(start, start + len(view))
        for own in view.columns:
            if (own.key, own.kind) not in merged:
                merged[own.key, own.kind] = _blank_like(own, starts[-1])
            whole = merged[own.key, own.kind].per_row()
            for field in whole.keys() & own.per_row().keys():
                whole[field][rows] = getattr(own, field)
        for chart in view.charts:
            charts.append(replace(chart, traces=tuple(_moved(trace, start, len(view)) for trace in chart.traces)))
    return replace(views[0], columns=[*leading, *merged.values()], charts=charts, heat_map=None)


def _blank_like(own: Column, length: int) -> Column:
    """An empty column like this one. It loses its unit, which differs from series to series."""
    blank = column("", "", [None], own.kind).values.repeat(length)
    fills = None if own.fills is None else np.full(length, "", object)
    severities = None if own.severities is None else np.zeros(length, np.int8)
    bounds = None if own.bounds is None else np.full(length, "", object)
    return replace(
        own, values=blank, unit="", fills=fills, severities=severities, bounds=bounds, places=None, counts=None
    )


def _moved(trace: Trace, start: int, length: int) -> Trace:
    first, stop, _ = trace.rows.indices(length)
    return replace(trace, rows=slice(start + first, start + stop))
