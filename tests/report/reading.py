"""Reading a report back, with libraries and calls that did not write it."""

import unicodedata
import zipfile
from xml.etree import ElementTree

from pypdf import PdfReader
from python_calamine import CalamineWorkbook

SUFFIXES = (".docx", ".pdf", ".xlsx")


def squeezed(text):
    """Lines break differently in each format, and a PDF may give a ligature for its letters."""
    return "".join(unicodedata.normalize("NFKC", text).split())


def text_of(path, first_page=False):
    if path.suffix == ".pdf":
        return squeezed("".join(page.extract_text() for page in PdfReader(path).pages[: 1 if first_page else None]))
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            document = ElementTree.fromstring(archive.read("word/document.xml"))
        return squeezed("".join(text.text or "" for text in document.iterfind(".//{*}t")))
    book = CalamineWorkbook.from_path(path)
    names = book.sheet_names[: 1 if first_page else None]
    sheets = [book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in names]
    return squeezed("".join(str(cell) for rows in sheets for row in rows for cell in row))
