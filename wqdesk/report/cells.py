"""Cells for the workbook. Every piece of text goes through here, so that it stays text."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._write_only import WriteOnlyWorksheet
from openpyxl.worksheet.hyperlink import Hyperlink

from wqdesk.language import tr

NAVY, MUTED, LINK, ESTIMATE = "1F3A54", "666666", "0563C1", "1F5C99"
_MOST_CHARACTERS = 32_767
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def contents_title() -> str:
    """The name of the sheet that lists the others."""
    return tr("Contents")


def writable(text: str) -> str:
    """XML cannot hold control characters, so they become their visible symbols. Excel would decode a typed _x000A_."""

    def stand_in(match: re.Match[str]) -> str:
        return "_x005F_" if match[0] == "_" else chr(0x2400 + ord(match[0])) if match[0] < " " else "\ufffd"

    return _UNWRITABLE.sub(stand_in, text)[:_MOST_CHARACTERS]


class ReusableCell:
    """What openpyxl's writer reads from a cell, and no more. A real cell costs three times as much to write."""

    has_style, hyperlink, _comment = True, None, None

    def __init__(self, styled: Any) -> None:
        self.style_id, self.coordinate = styled.style_id, ""
        self.data_type: str
        self._value: float | str

    def number(self, value: float) -> "ReusableCell":
        self.data_type, self._value = "n", value
        return self

    def text(self, text: str) -> "ReusableCell":
        self.data_type, self._value = "s", writable(text)
        return self


class Sheet(WriteOnlyWorksheet):
    """Takes rows of real cells as lists, and rows of reusable cells as tuples."""

    def _values_to_row(self, values: Any, row_idx: int) -> Iterator[Any]:
        if isinstance(values, list):
            yield from super()._values_to_row(values, row_idx)
            return
        row = str(row_idx)
        for column, cell in enumerate(values, 1):
            if cell is not None:
                cell.coordinate = get_column_letter(column) + row
                yield cell


@dataclass(frozen=True)
class Look:
    number_format: str = "General"
    colour: str = "000000"
    fill: str = ""
    size: int = 10
    bold: bool = False
    italic: bool = False
    wrap: bool = False
    align: str | None = None
    in_table: bool = False


TITLE, HEADING = Look(colour=NAVY, size=15, bold=True), Look(colour=NAVY, size=11, bold=True, wrap=True)
PARAGRAPH, NOTE = Look(wrap=True), Look(colour=MUTED, wrap=True)


def blank_cell(sheet: Any, look: Look) -> Any:
    cell = WriteOnlyCell(sheet)
    cell.font = Font(name="Calibri", size=look.size, bold=look.bold, italic=look.italic, color=look.colour)
    cell.alignment = Alignment(horizontal=look.align, vertical="top", wrap_text=look.wrap, indent=look.align == "left")
    if look.in_table:
        cell.border = Border(bottom=Side("thin", color="DDDDDD"))
    cell.number_format = look.number_format
    if look.fill:
        cell.fill = PatternFill("solid", start_color=look.fill.removeprefix("#"))
    return cell


def text_cell(sheet: Any, text: str, look: Look) -> Any:
    cell = blank_cell(sheet, look)
    cell.value = writable(text)
    cell.data_type = "s"  # or =1+1 would be a formula, and #N/A an error
    return cell


def link_cell(sheet: Any, text: str, to_sheet: str, row: int = 1, look: Look | None = None) -> Any:
    cell = text_cell(sheet, text, look or Look(colour=LINK))
    cell.hyperlink = Hyperlink(ref="", location=f"'{to_sheet}'!A{row}")
    return cell


def text_width(text: str) -> int:
    """In the width of a digit. Chinese characters take two."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def row_height(text: str, width: float, size: int = 10) -> float:
    """Spreadsheets do not size a row to the text of merged cells."""
    return min(409, (int(text_width(text) * size / 10 / (width * 1.02)) + 1) * (size + 3.5) + 2)


def set_up_page(sheet: Any, landscape: bool, pages_wide: int = 1, pages_tall: int = 0) -> None:
    sheet.sheet_view.showGridLines = False
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    setup, margins = sheet.page_setup, sheet.page_margins
    setup.paperSize, setup.orientation = 9, "landscape" if landscape else "portrait"  # 9 is A4
    setup.fitToWidth, setup.fitToHeight = pages_wide, pages_tall
    margins.left = margins.right = margins.top = 0.5
    margins.bottom, margins.footer = 0.7, 0.35
    sheet.oddFooter.left.text, sheet.oddFooter.right.text = "&A", tr("Page {page} of {pages}", page="&P", pages="&N")
