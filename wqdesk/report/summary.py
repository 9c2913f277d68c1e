"""The workbook's first page: each question, its answer, the verdicts and the main caveats."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from openpyxl.utils import get_column_letter

from wqdesk.language import day_text, tr
from wqdesk.presentation.colours import WARNING
from wqdesk.presentation.imported import simulated_notice
from wqdesk.presentation.views import Section, View
from wqdesk.report import cells
from wqdesk.report.cells import Look
from wqdesk.report.tables import ColumnCells, header_cells

_WIDTHS = (27, 19, 19, 19, 19)
_MOST_ROWS = 12
_MOST_CAVEATS = 8


def write_summary(
    sheet: Any, sections: Sequence[Section], first_sheets: Sequence[str], record_sheet: str, simulated: bool
) -> None:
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
        columns = [view[key] for key in view.summary_columns[: len(_WIDTHS)]]
        lines = [[one.header for one in columns], *([one.text(index) for one in columns] for index in rows)]
        for at, texts in enumerate(lines, row + 1):
            heights = (cells.row_height(text, width - 2) for text, width in zip(texts, _WIDTHS, strict=False))
            sheet.row_dimensions[at].height = max(heights)
        sheet.append(header_cells(sheet, columns))
        for found in zip(*(ColumnCells(sheet, column, wrap=True).cells(rows) for column in columns), strict=True):
            sheet.append(found)
        row += 1 + len(rows)

    link = Look(colour=cells.LINK)
    line(tr("Water-quality report"), cells.TITLE)
    made = tr(
        "Made on {day} with wqdesk. The evidence for every figure is listed under Contents.", day=day_text(date.today())
    )
    line(made, link, cells.contents_title())
    if simulated:
        line(simulated_notice(), replace(cells.PARAGRAPH, bold=True, fill=WARNING))
    tabled = [section for section in sections if section.views[0].summary_columns and len(section.views[0])]
    for section, first_sheet in zip(sections, first_sheets, strict=True):
        line("")
        line(section.question, cells.HEADING, first_sheet)
        most = 6 if len(sections) < 5 or section is sections[0] else 3
        for sentence in [*section.answer[:most], *section.suspect_sentences()]:
            line(sentence)
        if section in tabled[:1]:  # one page has room for one table
            view = section.views[0]
            table(view, range(min(len(view), _MOST_ROWS)))
            if len(view) > _MOST_ROWS or len(view.summary_columns) > len(_WIDTHS):
                line(tr("The table goes on in “{sheet}”.", sheet=first_sheet), link, first_sheet)
    if caveats := list(dict.fromkeys(caveat for section in sections for caveat in section.caveats)):
        line("")
        line(tr("Caveats"), cells.HEADING)
        for caveat in caveats[:_MOST_CAVEATS]:
            line(f"• {caveat}")
        if len(caveats) > _MOST_CAVEATS:
            line(tr("All the caveats are listed in “{sheet}”.", sheet=record_sheet), link, record_sheet)
