"""From a file's bytes to its grids."""

import csv
import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from wqdesk.errors import InputError
from wqdesk.importing.files.grid import MAX_FILE_BYTES, Grid, encode
from wqdesk.runtime.progress import Progress, no_progress

DEFAULT_ENCODING = "utf-8-sig"
ENCODINGS = {
    DEFAULT_ENCODING: "Unicode (UTF-8)",
    "utf-16": "Unicode text from Excel (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac_roman": "Western European (Mac)",
    "cp1250": "Central European (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "gb18030": "Simplified Chinese (GB)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean",
}
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_OTHER_FORMS = {b"%PDF": "a PDF", b"<": "a web page or XML", b"{": "JSON", b"[{": "JSON", b"SQLite": "a database"}


class WrongEncoding(InputError):
    pass


@dataclass(frozen=True, eq=False)
class Source:
    path: Path
    sha256: str
    grids: list[Grid]

    def where(self, grid: Grid) -> str:
        return f"{self.path.name}, sheet “{grid.name}”" if grid.name else self.path.name


def open_source(path: Path, encoding: str = DEFAULT_ENCODING, progress: Progress = no_progress) -> Source:
    if path.name.startswith("~$"):
        raise InputError(f"{path.name} is Excel's marker for an open workbook. Import {path.name[2:]} instead.")
    try:
        if not path.is_file():
            raise InputError(f"{path} is not a file that exists. Check the name and the folder.")
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise InputError(f"{path.name} is {size / 2**20:,.0f} MB, which is past the limit of 200 MB. Split it.")
        with path.open("rb") as stream:
            start = stream.read(64)
            stream.seek(0)
            sha256 = hashlib.file_digest(stream, "sha256").hexdigest()
        if start.startswith(_WORKBOOK_SIGNATURES):
            from wqdesk.importing.files.workbook import read_workbook

            grids = read_workbook(path, progress)
        else:
            _refuse_other_forms(path, start)
            grids = [_read_text(path, encoding, size, progress)]
    except PermissionError:
        raise InputError(
            f"{path.name} cannot be opened: it is open in another program, such as Excel, or you may not read it. "
            "Close it and try again."
        ) from None
    except OSError as error:
        raise InputError(f"{path.name} cannot be read: {error.strerror}. Check the file and try again.") from None
    if not any(grid.codes.any() for grid in grids):
        raise InputError(f"{path.name} is empty. Choose a file with a header row and results below it.")
    return Source(path, sha256, grids)


def _refuse_other_forms(path: Path, start: bytes) -> None:
    for signature, form in _OTHER_FORMS.items():
        if start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(signature):
            raise InputError(f"{path.name} is {form}, not a spreadsheet. Save its table as .xlsx or CSV.")
    if start and path.suffix.lower() in {".xlsx", ".xlsm", ".ods"} and b"\0" in start:
        raise InputError(f"{path.name} is damaged, or is not a workbook. Open it in Excel and save it again.")


def _read_text(path: Path, encoding: str, size: int, progress: Progress) -> Grid:
    def rows(stream: TextIO, separator: str) -> Iterator[list[str]]:
        reader = csv.reader(stream, delimiter=separator, skipinitialspace=True, strict=True)
        line = 0
        try:
            for row in reader:
                line = reader.line_num
                if line % 2000 == 0:
                    progress(stream.buffer.tell() / size)
                yield row
        except csv.Error:
            raise InputError(
                f"{path.name}, line {line + 1}: a quotation mark is unclosed or misplaced, or a cell is far too long. "
                "Correct that line."
            ) from None

    try:
        with path.open(encoding=encoding, newline="") as stream:
            head = stream.read(200_000)
            if "\0" in head:
                raise UnicodeError
            stream.seek(0)
            separator = _separator(head.splitlines()[:100])
            codes, cells, widths = encode(rows(stream, separator), path.name, typed=False)
    except UnicodeError:
        raise WrongEncoding(
            f"{path.name} is not text in the encoding {ENCODINGS.get(encoding, encoding)}. Choose the one it was "
            f"saved in (--encoding): {', '.join(f'{code} for {name}' for code, name in ENCODINGS.items())}."
        ) from None
    except LookupError:
        raise InputError(f"“{encoding}” is not an encoding. Choose from: {', '.join(ENCODINGS)}.") from None
    return Grid("", codes, cells, separator=separator, widths=widths)


def _separator(lines: list[str]) -> str:
    """The mark that splits most lines into the same number of fields. A comma loses ties: it is also a decimal mark."""

    def agreement(separator: str) -> int:
        rows = csv.reader((line[:100_000] for line in lines), delimiter=separator)
        try:
            widths = Counter(len(row) for row in islice(rows, 100) if len(row) > 1)
        except csv.Error:
            return 0
        return sum(widths.values()) + max(widths.values(), default=0)

    return max("\t;,|", key=agreement) if any(mark in line for line in lines for mark in "\t;,|") else ","
