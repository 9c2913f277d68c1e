"""A sheet of charts."""

from itertools import accumulate
from typing import Any

from openpyxl.worksheet.pagebreak import Break

from wqdesk.language import tr
from wqdesk.presentation.chart_parts import lies_down
from wqdesk.report import cells
from wqdesk.report.chart_series import Placed, SpareCells
from wqdesk.report.native_chart import native_chart
from wqdesk.runtime.progress import Progress

MOST_CHARTS = 400
_WIDTH_CM, _HEIGHT_CM, _ROWS_EACH = 18.5, 8.1, 16
_SLOTS_A_PAGE = 3


def write_charts(sheet: Any, title: str, charts: list[Placed], progress: Progress) -> None:
    """One below the other, three to a page, after a linked list where there are many."""
    shown = charts[:MOST_CHARTS]
    cells.set_up_page(sheet, landscape=False)
    sheet.column_dimensions["A"].width, sheet.sheet_format.defaultRowHeight = 98, 15
    sheet.sheet_format.customHeight = True
    sheet.row_dimensions[1].height = 22
    sheet.append([cells.link_cell(sheet, title, "Contents", look=cells.TITLE)])
    note = ""
    if len(charts) > len(shown):
        note = tr(
            "The first {shown} of {count:,} charts. The tables hold everything.", shown=MOST_CHARTS, count=len(charts)
        )
    sheet.append([cells.text_cell(sheet, note, cells.NOTE)])
    listed = len(shown) if len(shown) > 12 else 0
    first = 3 + listed
    slots = list(accumulate(map(_slots, shown), initial=0))
    for placed, slot in zip(shown[:listed], slots, strict=False):
        sheet.append([cells.link_cell(sheet, placed.chart.title, sheet.title, first + slot * _ROWS_EACH)])
    spare = SpareCells(sheet, first)
    page_start = -_SLOTS_A_PAGE if listed else 0
    for placed, slot in zip(shown, slots, strict=False):
        progress(slot / slots[-1])
        row = first + slot * _ROWS_EACH
        if slot + _slots(placed) > page_start + _SLOTS_A_PAGE:
            sheet.row_breaks.append(Break(row - 1))
            page_start = slot
        native = native_chart(placed, spare)
        native.width, native.height = _WIDTH_CM, _HEIGHT_CM * _slots(placed)
        sheet.add_chart(native, f"A{row}")
    for numbers in spare.rows:
        sheet.append(numbers)
    sheet.print_area = f"A1:A{first + slots[-1] * _ROWS_EACH - 1}"


def _slots(placed: Placed) -> int:
    """A map, a diagram or a long list of bars takes the room of two charts."""
    long_list = lies_down(placed.chart, placed.view) and len(placed.view) > 10
    return 2 if placed.chart.bare or long_list else 1
