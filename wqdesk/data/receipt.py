"""The account of an import: what was kept, and what happened to everything else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np
import pandas as pd

from wqdesk.data.measurements import Place

WHOLE = -1
"""In place of a row or column number: all of them."""


class Outcome(IntEnum):
    LEFT_OUT = 0
    MERGED = 1
    CONVERTED = 2
    FLAGGED = 3
    CONFLICT = 4
    NOT_DATA = 5

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


@dataclass(frozen=True, eq=False)
class Receipt:
    entries: pd.DataFrame
    """place, row, column (both from 0), text, outcome and reason of each cell that was not simply kept."""
    places: tuple[Place, ...]
    notes: tuple[str, ...] = ()

    def count(self, outcome: Outcome) -> int:
        return int((self.entries["outcome"] == outcome).sum())


def entries(place: Any, row: Any, column: Any, text: Any, outcome: Outcome, reason: Any) -> pd.DataFrame:
    """Receipt entries from arrays of one length; all but `row` may be a single value."""
    frame = pd.DataFrame({"row": np.asarray(row, np.int32)})
    frame = frame.assign(place=place, column=column, text=text, outcome=int(outcome), reason=reason)
    return frame.astype({"place": np.int32, "column": np.int32, "text": object, "outcome": np.int8, "reason": object})


def joined(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    frame = pd.concat([entries(0, [], 0, "", Outcome.LEFT_OUT, ""), *parts], ignore_index=True)
    return frame.astype({"text": "category", "reason": "category"})


def join_receipts(receipts: Sequence[Receipt]) -> Receipt:
    starts = np.cumsum([0, *(len(receipt.places) for receipt in receipts)])
    shifted = [
        receipt.entries.assign(place=receipt.entries["place"] + np.int32(start))
        for receipt, start in zip(receipts, starts, strict=False)
    ]
    places = tuple(place for receipt in receipts for place in receipt.places)
    return Receipt(joined(shifted), places, tuple(note for receipt in receipts for note in receipt.notes))


def extended(receipt: Receipt, more: Sequence[pd.DataFrame], notes: Sequence[str]) -> Receipt:
    return replace(receipt, entries=joined([receipt.entries, *more]), notes=(*receipt.notes, *notes))


def column_letters(column: int) -> str:
    rest, letter = divmod(column, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + letter)


def address(row: int, column: int) -> str:
    """A cell, row or column as a spreadsheet names it."""
    if column == WHOLE:
        return "whole sheet" if row == WHOLE else f"row {row + 1}"
    return f"column {column_letters(column)}" if row == WHOLE else f"{column_letters(column)}{row + 1}"
