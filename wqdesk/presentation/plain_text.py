"""A view as plain text: for the terminal, the clipboard and CSV."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from wqdesk.presentation.columns import Column
from wqdesk.presentation.views import View

_WIDEST = 70


def defused(text: str) -> str:
    """Text that a spreadsheet would run as a formula, when pasted or opened as CSV, gets a leading apostrophe."""
    return f"'{text}" if re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", text) else text


def as_lines(view: View) -> list[str]:
    columns = view.columns[: view.printed_columns]
    texts = [[column.header, *(column.text(row) for row in range(len(view)))] for column in columns]
    widths = [min(max(map(len, own)), _WIDEST) for own in texts]
    aligned = [
        [text.ljust(width) if column.kind == "text" else text.rjust(width) for text in own]
        for column, own, width in zip(columns, texts, widths, strict=True)
    ]
    return ["  ".join(row).rstrip() for row in zip(*aligned, strict=True)]


def write_delimited(
    stream: TextIO, columns: Sequence[Column], rows: Iterable[int], separator: str, point: str = "."
) -> None:
    """Numbers keep their full precision, and text stays text when a spreadsheet opens it."""

    def field(column: Column, row: int) -> str:
        text = column.text(row)
        if column.kind in {"text", "date"} or not text:
            return defused(text)
        return f"{column.values[row]:.12g}".replace(".", point)

    writer = csv.writer(stream, delimiter=separator, lineterminator="\n")
    writer.writerow(defused(column.header) for column in columns)
    writer.writerows([field(column, row) for column in columns] for row in rows)
