"""Charts as native Excel charts, tied to the cells of their table."""

import math
from dataclasses import replace
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from openpyxl.chart import BarChart, Reference, ScatterChart, Series
from openpyxl.chart.data_source import AxDataSource, StrRef
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.legend import LegendEntry
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.chart.text import RichText, Text
from openpyxl.chart.title import Title
from openpyxl.drawing.line import LineProperties
from openpyxl.drawing.text import CharacterProperties, Paragraph, ParagraphProperties, RegularTextRun
from openpyxl.worksheet.pagebreak import Break

from wqdesk.presentation.charts import Chart, Trace
from wqdesk.presentation.views import View
from wqdesk.report import cells
from wqdesk.report.tables import HEADER_ROW, MOST_ROWS, excel_days
from wqdesk.runtime.progress import Progress

MOST_CHARTS = 400
_MOST_LABELS = 120
_WIDTH_CM, _HEIGHT_CM, _ROWS_EACH = 18.5, 8.1, 16
_SLOTS_A_PAGE = 3
_POINT, _UPRIGHT = 12_700, -90 * 60_000
_AXIS_FORMATS = {"percent": "0%", "ratio": "0.00"}


class Placed(NamedTuple):
    chart: Chart
    view: View
    sheets: list[Any]
    """The view's table, which takes more than one sheet if it is very long."""


def write_charts(sheet: Any, title: str, charts: list[Placed], progress: Progress) -> None:
    """One below the other, three to a page, after a linked list where there are many."""
    shown = charts[:MOST_CHARTS]
    cells.set_up_page(sheet, landscape=False)
    sheet.column_dimensions["A"].width, sheet.sheet_format.defaultRowHeight = 98, 15
    sheet.sheet_format.customHeight = True
    sheet.row_dimensions[1].height = 22
    sheet.append([cells.link_cell(sheet, title, "Contents", look=cells.TITLE)])
    note = f"The first {MOST_CHARTS} of {len(charts):,} charts. The tables hold everything." * (
        len(charts) > len(shown)
    )
    sheet.append([cells.text_cell(sheet, note, cells.NOTE)])
    listed = len(shown) if len(shown) > 12 else 0
    first = 3 + listed
    slots = list(accumulate(map(_slots, shown), initial=0))
    for placed, slot in zip(shown[:listed], slots, strict=False):
        sheet.append([cells.link_cell(sheet, placed.chart.title, sheet.title, first + slot * _ROWS_EACH)])
    page_start = -_SLOTS_A_PAGE if listed else 0
    for placed, slot in zip(shown, slots, strict=False):
        progress(slot / slots[-1])
        row = first + slot * _ROWS_EACH
        if slot + _slots(placed) > page_start + _SLOTS_A_PAGE:
            sheet.row_breaks.append(Break(row - 1))
            page_start = slot
        sheet.add_chart(_native(placed), f"A{row}")
    sheet.print_area = f"A1:A{first + slots[-1] * _ROWS_EACH - 1}"


def _slots(placed: Placed) -> int:
    """A map, a diagram or a long list of bars takes the room of two charts."""
    chart = placed.chart
    return 1 + bool(chart.aspect or chart.bare or (chart.traces[0].style == "bars" and len(placed.view) > 10))


def _native(placed: Placed) -> Any:
    chart, view = placed.chart, placed.view
    bars = chart.traces[0].style == "bars"
    native = BarChart(barDir="bar") if bars else ScatterChart(scatterStyle="lineMarker")
    native.title, native.width, native.height = _title(chart.title, 1100), _WIDTH_CM, _HEIGHT_CM * _slots(placed)
    native.display_blanks, native.varyColors, native.roundedCorners = "gap", False, False
    in_legend = []
    for trace in chart.traces:
        for part, named in _parts(trace, view):
            native.series.append(_series(part, placed, labelled=bool(trace.labels) and not named))
            in_legend.append(named and bool(part.name))
    native.legend.position, native.legend.txPr = "b", _font(900)
    native.legend.legendEntry = [LegendEntry(index, delete=True) for index, named in enumerate(in_legend) if not named]
    if not any(in_legend):
        native.legend = None
    # For bars on their side, openpyxl's x axis is the upright one, of names.
    across, up = (native.y_axis, native.x_axis) if bars else (native.x_axis, native.y_axis)
    for axis, text, name in ((across, chart.x_title, chart.traces[0].x), (up, chart.y_title, chart.traces[0].y)):
        axis.delete, axis.tickLblPos = chart.bare and not text, "low"
        axis.title = _title(text, 900) if text else None
        axis.number_format = _AXIS_FORMATS.get(view[name].kind, "General")
        axis.txPr = _font(900)
    native.x_axis.majorGridlines = None
    native.y_axis.majorGridlines.spPr = GraphicalProperties(ln=LineProperties(solidFill="E4E4E4"))
    if bars:
        up.scaling.orientation, up.tickLblSkip, across.tickLblPos, across.crosses = "maxMin", 1, "nextTo", "max"
    else:
        _fit_axes(native, chart, view)
    if chart.bare:
        lowest = float(np.nanmin(view[chart.traces[-1].y].values))
        up.majorGridlines, across.crosses = None, "min"
        up.scaling.min, up.scaling.max = lowest - 0.5, max(1.0, -lowest / 5)
    return native


def _font(size: int) -> RichText:
    return RichText(p=[Paragraph(pPr=ParagraphProperties(defRPr=CharacterProperties(sz=size)))])


def _title(text: str, size: int) -> Title:
    font = CharacterProperties(sz=size, b=size > 1000)
    paragraph = Paragraph(pPr=ParagraphProperties(defRPr=font), r=[RegularTextRun(font, cells.writable(text)[:250])])
    return Title(tx=Text(rich=RichText(p=[paragraph])), overlay=False)


def _parts(trace: Trace, view: View) -> list[tuple[Trace, bool]]:
    """The Excel series that draw a trace, and whether each belongs in the legend."""
    rows = range(*trace.rows.indices(len(view)))
    if not rows:
        return []
    if trace.style == "band":
        return [(trace, True), (replace(trace, y=trace.upper), False)]
    if trace.labels and len(rows) <= _MOST_LABELS:  # a series can show its own name beside its one point
        return [(replace(trace, name=view[trace.labels].text(row), rows=slice(row, row + 1)), False) for row in rows]
    return [(replace(trace, labels=""), True)]


def _series(trace: Trace, placed: Placed, labelled: bool) -> Any:
    first, stop, _ = trace.rows.indices(len(placed.view))
    sheet, offset = placed.sheets[first // MOST_ROWS], first // MOST_ROWS * MOST_ROWS
    rows = {"min_row": first - offset + HEADER_ROW + 1, "max_row": min(stop - offset, MOST_ROWS) + HEADER_ROW}
    x, y = (
        Reference(sheet, min_col=placed.view.columns.index(placed.view[name]) + 1, **rows)
        for name in (trace.x, trace.y)
    )
    colour, name = trace.colour.removeprefix("#") or "222222", cells.writable(trace.name or trace.y)[:250]
    if trace.style == "bars":
        series = Series(x, title=trace.x)
        series.cat, series.graphicalProperties.solidFill = AxDataSource(strRef=StrRef(str(y))), colour
        series.invertIfNegative = False
        return series
    series = Series(y, x, title=name)
    line, marker, series.smooth = series.graphicalProperties.line, series.marker, False
    if trace.style in {"points", "hollow", "crosses"}:
        line.noFill = True
    else:
        line.solidFill, line.width = colour, round(_POINT * (0.5 if trace.style == "band" else 1.25))
        line.dashStyle = {"band": "sysDot", "dashed": "dash"}.get(trace.style)
    marker.symbol = {"points": "circle", "hollow": "diamond", "crosses": "x", "estimate": "diamond"}.get(
        trace.style, "none"
    )
    marker.size = {"points": 4, "estimate": 3}.get(trace.style, 5 if len(placed.view) > 1000 else 7)
    marker.graphicalProperties = GraphicalProperties(solidFill=colour, ln=LineProperties(solidFill=colour))
    if labelled:
        hidden = dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent"), False)
        series.dLbls = DataLabelList(
            showSerName=True, dLblPos="t" if trace.style == "points" else "b", txPr=_font(800), **hidden
        )
        if placed.chart.bare:  # upright, so that neighbours on one stem do not overlap
            series.dLbls.txPr.bodyPr.rot = _UPRIGHT
    return series


def _fit_axes(native: Any, chart: Chart, view: View) -> None:
    """Left alone, Excel often starts an axis at zero, which for dates is the year 1900."""
    x = np.concatenate([view[trace.x].values[trace.rows] for trace in chart.traces])
    y = np.concatenate([view[name].values[one.rows] for one in chart.traces for name in (one.y, one.upper) if name])
    if chart.aspect:  # the plot is about square, so a map needs the same length on both axes
        half = max(np.nanmax(x) - np.nanmin(x), (np.nanmax(y) - np.nanmin(y)) / chart.aspect) / 2
        x, y = ((np.nanmax(v) + np.nanmin(v)) / 2 + np.array([-h, h]) for v, h in ((x, half), (y, half * chart.aspect)))
    kind = view[chart.traces[0].x].kind
    if kind == "date":
        _fit_dates(native.x_axis, x[~np.isnat(x)])
    else:
        _fit_numbers(native.x_axis, x[np.isfinite(x)], bool(chart.aspect))
    if kind == "count" and np.ptp(x) < 12:
        native.x_axis.majorUnit = 1
    _fit_numbers(native.y_axis, y[np.isfinite(y)], bool(chart.aspect))


def _fit_dates(axis: Any, dates: np.ndarray) -> None:
    days = np.ptp(dates) / np.timedelta64(1, "D")
    unit, step, ticks, axis.number_format = ("Y", 365.25, 8, "yyyy") if days > 1100 else ("D", 1.0, 5, "yyyy-mm-dd")
    start, end = excel_days(dates.min().astype(f"M8[{unit}]")), excel_days(dates.max())
    axis.majorUnit = step * max(math.ceil(days / step / ticks), 1)
    # A day into the year, so that steps of 365.25 days never fall back into the year before.
    axis.scaling.min, axis.scaling.max = float(start + (unit == "Y")), float(end + days / 50 + 1)


def _fit_numbers(axis: Any, values: np.ndarray, tightly: bool) -> None:
    if not len(values) or not np.ptp(values):
        return
    if 0.9 <= values.max() <= 1 + 1e-9 and values.min() < 0.45 and not tightly:  # a share stops at 100%
        axis.scaling.max = 1
    elif tightly or np.ptp(values) < np.abs(values).min():
        step = 10.0 ** math.floor(math.log10(np.ptp(values) / 2))
        axis.scaling.min = float(math.floor(values.min() / step) * step)
        axis.scaling.max = float(math.ceil(values.max() / step) * step)
