"""What a workbook says about its cells that python-calamine does not pass on, read from the workbook's own XML."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from wqdesk.importing.files.coded_rows import Span

_BLOCK_BYTES = 2**20
_PERCENT_FORMATS = {"9", "10"}
"""The numbers of Excel's built-in formats 0% and 0.00%."""
_XLS_1904 = b"\x22\x00\x02\x00\x01\x00\x0e\x00\x02\x00"
"""The record Date1904 when it is set, and the start of CalcPrecision, which always follows it."""
_HIDDEN_TAG = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*\bhidden="(?:1|true)"[^>]*)>')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class SheetFormats:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    percentages: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each cell that holds 0.95 and shows 95%."""
    merged: list[Span] = field(default_factory=list)
    """Read here only from OpenDocument files: calamine gives those of the others."""
    may_have_merged: bool = True
    """False once a search has found no merged cell. To list them, calamine would parse the sheet a second time."""


@dataclass
class BookFormats:
    sheets: dict[str, SheetFormats] = field(default_factory=dict)
    days_from_1904: bool = False
    is_open_document: bool = False


def read_formats(path: Path) -> BookFormats:
    if not zipfile.is_zipfile(path):
        return BookFormats(days_from_1904=_XLS_1904 in path.read_bytes())
    with zipfile.ZipFile(path) as archive:
        members = set(archive.namelist())
        try:
            if "content.xml" in members:
                return BookFormats(_open_document_sheets(archive), is_open_document=True)
            if {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= members:
                return _excel_formats(archive, members)
        except ElementTree.ParseError:  # calamine forgives XML that this parser does not
            pass
    return BookFormats(is_open_document="content.xml" in members)


def _parsed(archive: zipfile.ZipFile, member: str) -> ElementTree.Element:
    return ElementTree.fromstring(archive.read(member))


def _excel_formats(archive: zipfile.ZipFile, members: set[str]) -> BookFormats:
    book = _parsed(archive, "xl/workbook.xml")
    targets = {link.get("Id"): link.get("Target", "") for link in _parsed(archive, "xl/_rels/workbook.xml.rels")}
    percent_styles = _percent_styles(_parsed(archive, "xl/styles.xml")) if "xl/styles.xml" in members else []
    sheets = {}
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next((value for name, value in sheet.items() if name.endswith("}id")), "")
        member = str(PurePosixPath("/xl") / targets.get(link, "")).lstrip("/")
        if member in members:
            sheets[sheet.get("name", "")] = _excel_sheet(archive, member, percent_styles)
    from_1904 = any(about.get("date1904") in {"1", "true"} for about in book.iterfind("{*}workbookPr"))
    return BookFormats(sheets, from_1904)


def _percent_styles(styles: ElementTree.Element) -> list[int]:
    formats = set(_PERCENT_FORMATS)
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        # A sign in quotes, or after a backslash, is only shown: it does not multiply the number.
        if "%" in re.sub(r'"[^"]*"|[\\_*].', "", custom.get("formatCode", "")):
            formats.add(custom.get("numFmtId", ""))
    return [at for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in formats]


def _excel_sheet(archive: zipfile.ZipFile, member: str, percent_styles: list[int]) -> SheetFormats:
    """The XML is searched, not parsed: parsing it a second time would double the time of an import."""
    found = SheetFormats(may_have_merged=False)
    styles = b"|".join(b"%d" % style for style in percent_styles)
    percent_cell = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*? s="(?:%b)"' % styles)
    for block in _whole_tags(archive, member):
        if b"mergeCell" in block:
            found.may_have_merged = True
        if b'hidden="' in block and (b'hidden="1"' in block or b'hidden="true"' in block):
            for tag, attributes in _HIDDEN_TAG.findall(block):
                numbers = {name: int(number) for name, number in re.findall(rb'(\w+)="(\d+)"', attributes)}
                if tag == b"row" and b"r" in numbers:
                    found.hidden_rows.append(range(numbers[b"r"] - 1, numbers[b"r"]))
                elif b"min" in numbers and b"max" in numbers:
                    found.hidden_columns.append(range(numbers[b"min"] - 1, numbers[b"max"]))
        if percent_styles:
            found.percentages += [(int(row) - 1, _column(letters)) for letters, row in percent_cell.findall(block)]
    return found


def _whole_tags(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A member in blocks, none of which ends within a tag."""
    rest = b""
    with archive.open(member) as stream:
        while block := stream.read(_BLOCK_BYTES):
            start, end = block.find(b"<"), block.rfind(b"<")
            yield rest + block[: max(start, 0)]
            yield block[start:end]
            rest = block[end:]
    yield rest


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = number * 26 + letter - ord("A") + 1
    return number - 1


def _open_document_sheets(archive: zipfile.ZipFile) -> dict[str, SheetFormats]:
    sheets: dict[str, SheetFormats] = {}
    found, row, column = SheetFormats(), 0, 0
    tags = {f"{_TABLE}table", f"{_TABLE}table-column", f"{_TABLE}table-row"}
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag not in tags:
                continue
            hidden = element.get(f"{_TABLE}visibility", "visible") != "visible"
            if element.tag == f"{_TABLE}table":
                sheets[element.get(f"{_TABLE}name", "")] = found
                found, row, column = SheetFormats(), 0, 0
            elif element.tag == f"{_TABLE}table-column":
                columns = range(column, column + _count(element, "columns-repeated"))
                column = columns.stop
                if hidden:
                    found.hidden_columns.append(columns)
            else:
                rows = range(row, row + _count(element, "rows-repeated"))
                row = rows.stop
                if hidden:
                    found.hidden_rows.append(rows)
                _add_open_document_cells(found, element, rows)
            element.clear()
    return sheets


def _add_open_document_cells(found: SheetFormats, row: ElementTree.Element, rows: range) -> None:
    start = 0
    for cell in row:
        columns = range(start, start + _count(cell, "columns-repeated"))
        if cell.get(f"{_OFFICE}value-type") == "percentage":
            found.percentages += [(down, across) for down in rows for across in columns]
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if height > 1 or width > 1:
            found.merged.append(((rows.start, start), (rows.start + height - 1, start + width - 1)))
        start = columns.stop


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", "1"))
