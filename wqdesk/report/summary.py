"""The workbook's first page: each question, its answer, the verdicts and the main caveats."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from openpyxl.utils import get_column_letter

from wqdesk.presentation.colours import WARNING
from wqdesk.presentation.views import Section, View
from wqdesk.report import cells
from wqdesk.report.cells import Look
from wqdesk.report.tables import ColumnCells, header_cells
from wqdesk.views.data import SIMULATED

_WIDTHS = (27, 19, 19, 19, 19)
_MOST_ROWS = 12
_MOST_CAVEATS = 8
_ON_THE_SUMMARY = {"Verdicts", "Recommendations", "Models", "Estimates", "Classifiers", "Grade counts"}


def write_summary(sheet: Any, sections: Sequence[Section], first_sheets: Sequence[str], simulated: bool) -> None:
    cells.set_up_page(sheet, landscape=False, pages_tall=1)
    for index, width in enumerate(_WIDTHS, 1):
        sheet.column_dimensions[get_column_letter(index)].width = width
    row = 0

    def line(text: str, look: Look = cells.PARAGRAPH, to_sheet: str = "") -> None:
        nonlocal row
        row += 1
        sheet.merged_cells.add(f"A{row}:{get_column_letter(len(_WIDTHS))}{row}")
        sheet.row_dimensions[row].height = cells.row_height(text, sum(_WIDTHS), look.size) if text else 7
        sheet.append(
            [cells.link_cell(sheet, text, to_sheet, look=look) if to_sheet else cells.text_cell(sheet, text, look)]
        )

    def table(view: View, rows: range) -> None:
        nonlocal row
        columns = view.columns[: len(_WIDTHS)]
        if view.title == "Estimates":
            columns = [*view.columns[:4], view["Unit"]]
        lines = [[one.header for one in columns], *([one.text(index) for one in columns] for index in rows)]
        for at, texts in enumerate(lines, row + 1):
            heights = (cells.row_height(text, width - 2) for text, width in zip(texts, _WIDTHS, strict=False))
            sheet.row_dimensions[at].height = max(heights)
        sheet.append(header_cells(sheet, columns))
        for found in zip(*(ColumnCells(sheet, column, wrap=True).cells(rows) for column in columns), strict=True):
            sheet.append(found)
        row += 1 + len(rows)

    line("Water-quality report", cells.TITLE)
    line(
        f"Made on {date.today()} with wqdesk. The evidence for every figure is listed under Contents.",
        Look(colour=cells.LINK),
        "Contents",
    )
    if simulated:
        line(SIMULATED, replace(cells.PARAGRAPH, bold=True, fill=WARNING))
    tabled = [section for section in sections if section.views[0].title in _ON_THE_SUMMARY and len(section.views[0])]
    for section, first_sheet in zip(sections, first_sheets, strict=True):
        line("")
        line(section.question, cells.HEADING, first_sheet)
        for sentence in section.answer[: 6 if len(sections) < 5 or section is sections[0] else 3]:
            line(sentence)
        if section in tabled[:1]:  # one page has room for one table
            view = section.views[0]
            table(view, range(min(len(view), _MOST_ROWS)))
            if len(view) > _MOST_ROWS or (view.title == "Verdicts" and len(view.columns) > len(_WIDTHS)):
                line(f"The table goes on in “{first_sheet}”.", Look(colour=cells.LINK), first_sheet)
    if caveats := list(dict.fromkeys(caveat for section in sections for caveat in section.caveats)):
        line("")
        line("Caveats", cells.HEADING)
        for caveat in caveats[:_MOST_CAVEATS]:
            line(f"• {caveat}")
        if len(caveats) > _MOST_CAVEATS:
            line(f"All {len(caveats)} caveats are listed in “Record”.", Look(colour=cells.LINK), "Record")
