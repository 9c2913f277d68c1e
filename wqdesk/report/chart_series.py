"""The Excel series that draw a chart's traces, limits and key."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from openpyxl.chart import Reference
from openpyxl.chart.data_source import AxDataSource, NumDataSource, NumRef, StrRef
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.marker import DataPoint, Marker
from openpyxl.chart.series import Series, SeriesLabel, XYSeries
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties

from wqdesk.presentation.chart_parts import lies_down, value_keys
from wqdesk.presentation.charts import Chart, KeyEntry, Limit, Trace
from wqdesk.presentation.colours import INK
from wqdesk.presentation.views import View
from wqdesk.report import cells
from wqdesk.report.tables import HEADER_ROW, MOST_ROWS, excel_days

_MOST_LABELS = 120
_POINT, _UPRIGHT = 12_700, -90 * 60_000
_SYMBOLS = {"points": "circle", "hollow": "diamond", "crosses": "x", "estimate": "diamond", "boxes": "dash"}


class Placed(NamedTuple):
    chart: Chart
    view: View
    sheets: list[Any]
    """The view's table, which takes more than one sheet if it is very long."""


class SpareCells:
    """Numbers that a chart needs and its table lacks, such as a limit. LibreOffice only plots what is in cells."""

    FIRST_COLUMN = 27
    _MOST = 16_000

    def __init__(self, sheet: Any, first_row: int) -> None:
        self.sheet, self.first_row = sheet, first_row
        self.rows: list[list[float | None]] = []

    def holding(self, values: np.ndarray) -> NumRef:
        """Each set of values gets a row, far to the right of what is printed."""
        numbers = [value if np.isfinite(value) else None for value in values[: self._MOST].tolist()] or [None]
        row, last = self.first_row + len(self.rows), self.FIRST_COLUMN + len(numbers) - 1
        self.rows.append([None] * (self.FIRST_COLUMN - 1) + numbers)
        return NumRef(str(Reference(self.sheet, self.FIRST_COLUMN, row, last, row)))


def font(size: int) -> RichText:
    return RichText(p=[Paragraph(pPr=ParagraphProperties(defRPr=CharacterProperties(sz=size)))])


def trace_series(trace: Trace, placed: Placed, by_name: bool, spare: SpareCells) -> list[Any]:
    view = placed.view
    rows = range(len(view))[trace.rows]
    own = value_keys(trace, lies_down(placed.chart, view))[0]
    if not rows:
        return []
    if trace.labels and not by_name and len(rows) <= _MOST_LABELS:
        return [_labelled_point(trace, row, placed) for row in rows]
    series = _series(trace, own, placed, by_name)
    series.dPt = [_coloured_point(trace, index, fill) for index, fill in enumerate(_fills(trace, view)) if fill]
    if trace.style == "band":
        return [series, _series(replace(trace, name=""), trace.upper, placed, by_name)]

    def error_bars(low: str, high: str, line: LineProperties) -> ErrorBars:
        values = {key: view[key].values[trace.rows] for key in (own, low, high)}
        return ErrorBars(
            errDir=None if by_name else "y",
            errValType="cust",
            noEndCap=True,
            plus=NumDataSource(spare.holding(values[high] - values[own])),
            minus=NumDataSource(spare.holding(values[own] - values[low])),
            spPr=GraphicalProperties(ln=line),
        )

    thin = LineProperties(w=_POINT, solidFill=_hex(INK))
    if trace.style == "boxes":  # the box is a very thick error bar, and the whiskers a thin one
        thick = LineProperties(w=12 * _POINT, cap="flat", solidFill=_hex(trace.colour))
        series.errBars = error_bars(trace.lower, trace.upper, thick)
        median = _series(replace(trace, name="", colour=INK), own, placed, by_name)
        median.errBars = error_bars(*trace.whiskers, thin) if trace.whiskers else None
        return [series, median]
    if trace.lower:
        series.errBars = error_bars(trace.lower, trace.upper, thin)
    return [series]


def limit_series(limit: Limit, names: int, x: np.ndarray | None, spare: SpareCells) -> Any:
    """Across `x`, or without it across a chart of `names` names."""
    if x is None:
        series = Series(val=NumDataSource(spare.holding(np.full(names, limit.value))))
    else:
        ends = np.array([x.min(), x.max()]) if len(x) else x
        ends = excel_days(ends) if ends.dtype.kind == "M" else ends
        series = XYSeries(
            xVal=AxDataSource(spare.holding(ends)), yVal=NumDataSource(spare.holding(np.full(2, limit.value)))
        )
    return _styled(series, Trace(limit.name, "", "", "dashed", limit.colour))


def key_series(entry: KeyEntry, spare: SpareCells) -> Any:
    """A series without points, which only shows in the legend."""
    series = XYSeries(yVal=NumDataSource(spare.holding(np.full(1, np.nan))))
    return _styled(series, Trace(entry.name, "", "", "points", entry.colour, weight=2))


def _series(trace: Trace, value_key: str, placed: Placed, by_name: bool) -> Any:
    view = placed.view
    place_key = trace.y if lies_down(placed.chart, view) else trace.x
    first, stop, _ = trace.rows.indices(len(view))
    sheet, offset = placed.sheets[first // MOST_ROWS], first // MOST_ROWS * MOST_ROWS
    rows = {"min_row": first - offset + HEADER_ROW + 1, "max_row": min(stop - offset, MOST_ROWS) + HEADER_ROW}
    places, values = (
        str(Reference(sheet, min_col=view.columns.index(view[key]) + 1, **rows)) for key in (place_key, value_key)
    )
    along = AxDataSource(strRef=StrRef(places)) if view[place_key].kind == "text" else AxDataSource(NumRef(places))
    source = NumDataSource(NumRef(values))
    series = Series(cat=along, val=source) if by_name else XYSeries(xVal=along, yVal=source)
    return _styled(series, replace(trace, name=trace.name or view[value_key].title))


def _styled(series: Any, trace: Trace) -> Any:
    colour = _hex(trace.colour)
    series.tx = SeriesLabel(v=cells.writable(trace.name)[:250])
    if trace.style == "bars":
        series.graphicalProperties.solidFill, series.invertIfNegative = colour, False
        return series
    line, series.smooth = series.graphicalProperties.line, False
    if trace.style in {"line", "dashed", "estimate", "band"}:
        line.solidFill = colour
        line.width = round(_POINT * (0.5 if trace.style == "band" else 1.25 * trace.weight))
        line.dashStyle = {"band": "sysDot", "dashed": "dash"}.get(trace.style)
    else:
        line.noFill = True
    series.marker = _marker(trace, trace.colour)
    return series


def _marker(trace: Trace, colour: str) -> Marker:
    size = {"points": 4, "estimate": 3, "boxes": 16}.get(trace.style, 6) * trace.weight
    look = GraphicalProperties(solidFill=_hex(colour), ln=LineProperties(solidFill=_hex(colour)))
    return Marker(_SYMBOLS.get(trace.style, "none"), max(round(size), 2), look)


def _labelled_point(trace: Trace, row: int, placed: Placed) -> Any:
    """A series can show its own name beside its one point."""
    point = replace(trace, name=placed.view[trace.labels].text(row) or " ", rows=slice(row, row + 1))
    point = replace(point, colour=next(filter(None, _fills(point, placed.view)), trace.colour))
    series = _series(point, trace.y, placed, by_name=False)
    hidden = dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent"), False)
    side = "b" if trace.style == "labels" else "t"
    series.dLbls = DataLabelList(showSerName=True, dLblPos=side, txPr=font(800), **hidden)
    if placed.chart.bare and not placed.chart.is_map:  # upright, so that neighbours on one stem do not overlap
        series.dLbls.txPr.bodyPr.rot = _UPRIGHT
    return series


def _coloured_point(trace: Trace, index: int, fill: str) -> DataPoint:
    if trace.style == "bars":
        return DataPoint(index, invertIfNegative=False, spPr=GraphicalProperties(solidFill=_hex(fill)))
    return DataPoint(index, marker=_marker(trace, fill))


def _fills(trace: Trace, view: View) -> list[str]:
    fills = view[trace.colours].fills if trace.colours else None
    return [] if fills is None else list(fills[trace.rows])


def _hex(colour: str) -> str:
    return colour.removeprefix("#") or "222222"
