"""Reading a text file whose cells are separated by commas, semicolons, tabs, bars or spaces."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, filterfalse
from pathlib import Path
from typing import BinaryIO

import numpy as np

from wqdesk.errors import InputError
from wqdesk.importing.files.coded_rows import encode
from wqdesk.importing.files.encodings import WrongEncoding, decoded
from wqdesk.importing.files.gauge_exports import is_zrxp, with_hydstra_header, with_nrfa_header, zrxp_rows
from wqdesk.importing.files.grid import Grid, codes_of
from wqdesk.importing.files.spaced_text import is_spaced, spaced_rows
from wqdesk.language import tr
from wqdesk.runtime.progress import Progress

_SEPARATORS = "\t;,|"
"""A comma loses ties to those before it, because it is also a decimal mark."""
_BLOCK_BYTES = 2**18
_LINES_COMPARED = 200
_MOST_NULLS = 0.01
_DATE = re.compile(r"\d+([-/.])\d+\1\d+")


def read_text(path: Path, encoding: str, progress: Progress) -> Grid:
    try:
        with path.open("rb") as stream:
            pieces = decoded(_blocks(stream, path.stat().st_size, progress), encoding)
            batches = _whole_lines(map(_without_padding, pieces))
            first = next(batches)
            lines = chain(first, chain.from_iterable(batches))
            sample = [line[:100_000] for line in first if line.strip() and not line.startswith("#")]
            sample = sample[:_LINES_COMPARED]
            separator = _separator(sample)
            rows = _rows(lines, separator, path)
            if is_zrxp(first):
                rows = zrxp_rows(lines)
            elif is_spaced(sample, separator):
                rows, separator = spaced_rows(list(lines)), " "
            elif inner := _separator_inside_quotes(sample, separator):
                rows, separator = _unwrapped(rows, separator, inner), inner
            coded = encode(with_nrfa_header(with_hydstra_header(rows)), typed=False)
    except UnicodeError:
        raise WrongEncoding(path, encoding) from None
    return Grid("", codes_of(coded), coded.cells, separator=separator, widths=np.array(coded.widths, np.int32))


def _without_padding(text: str) -> str:
    """A logger may pad a name or the file with null characters. Many of them show that the encoding is wrong."""
    if text.rstrip("\0").count("\0") > len(text) * _MOST_NULLS:
        raise UnicodeError
    return text.replace("\0", " ")


def _blocks(stream: BinaryIO, size: int, progress: Progress) -> Iterator[bytes]:
    while block := stream.read(_BLOCK_BYTES):
        progress(min(stream.tell() / size, 1.0))
        yield block


def _whole_lines(pieces: Iterable[str]) -> Iterator[list[str]]:
    """The lines of a text that arrives in pieces, a batch at a time."""
    unfinished: list[str] = []
    for piece in pieces:
        unfinished.append(piece)
        if "\n" not in piece and "\r" not in piece:
            continue
        lines = io.StringIO("".join(unfinished), newline="").readlines()
        unfinished = [] if lines[-1].endswith("\n") else [lines.pop()]
        if lines:
            yield lines
    yield io.StringIO("".join(unfinished), newline="").readlines()


def _rows(lines: Iterable[str], separator: str, path: Path) -> Iterator[list[str]]:
    latest: deque[str] = deque(maxlen=1)
    passing = filterfalse(latest.append, lines)  # keeps each line at hand, in case the reader refuses it
    reader = csv.reader(passing, delimiter=separator, skipinitialspace=True, strict=True)
    done = 0
    while True:
        try:
            for row in reader:
                if reader.line_num > done + 1 and _swallows_rows(row, separator):
                    raise _misplaced_quote(path, done + 1)
                done = reader.line_num
                yield row
            return
        except csv.Error:
            line = latest[0]
            # A stray mark within one line is part of its cell. One that runs over lines would hide rows.
            if reader.line_num > done + 1 or len(line) > csv.field_size_limit():
                raise _misplaced_quote(path, done + 1) from None
            done = reader.line_num
            yield _split_leniently(line, separator)


def _swallows_rows(row: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds a whole row, because two stray quotation marks have paired up."""
    later_lines = [line for cell in row for line in cell.splitlines()[1:]]
    return any(line.count(separator) >= max(2, len(row) - 1) and _DATE.search(line) for line in later_lines)


def _misplaced_quote(path: Path, line: int) -> InputError:
    return InputError(
        tr(
            "{file}, line {line}: a quotation mark is unclosed or misplaced, or a cell is far too long. "
            "Correct that line.",
            file=path.name,
            line=line,
        )
    )


def _split_leniently(line: str, separator: str) -> list[str]:
    """A cell is quoted only if its marks enclose the whole of it."""
    mark = re.escape(separator)
    cell = re.compile(rf' *"((?:[^"]|"")*+)" *{mark}|([^{mark}]*){mark}')
    return [quoted.replace('""', '"') or plain for quoted, plain in cell.findall(line.rstrip("\r\n") + separator)]


def _separator(lines: list[str]) -> str:
    """The mark that splits most lines into the same number of cells."""

    def agreement(separator: str) -> int:
        try:
            widths = Counter(len(row) for row in csv.reader(lines, delimiter=separator) if len(row) > 1)
        except csv.Error:
            return 0
        return sum(widths.values()) + max(widths.values(), default=0)

    present = [mark for mark in _SEPARATORS if any(mark in line for line in lines)]
    return max(present, key=agreement, default=",")


def _separator_inside_quotes(lines: list[str], separator: str) -> str:
    """Some programs wrap each whole line in quotes, as if it were one cell. If so, the separator within them."""
    if sum(line.startswith('"') for line in lines) < len(lines) / 2:
        return ""
    rows = [_split_leniently(line, separator) for line in lines]
    alone = [row[0] for row in rows if not any(row[1:])]
    if len(alone) < 0.8 * len(rows):
        return ""
    inner = _separator(alone)
    return inner if any(inner in line for line in alone) else ""


def _unwrapped(rows: Iterable[list[str]], outer: str, inner: str) -> Iterator[list[str]]:
    for row in rows:
        if any(row[1:]) and outer == inner:  # a line that needed no wrapping
            yield row
        else:
            yield _split_leniently(outer.join(row).rstrip(outer) if outer != inner else "".join(row), inner)
