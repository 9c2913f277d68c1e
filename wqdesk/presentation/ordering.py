"""Sorting and filtering a view's rows."""

from typing import Any

import numpy as np
import pandas as pd

from wqdesk.data.names import natural_key
from wqdesk.presentation.columns import Column
from wqdesk.presentation.numbers import format_value
from wqdesk.presentation.views import View
from wqdesk.runtime.progress import Progress, no_progress

_AT_ONCE = 5000


def _distinct(column: Column) -> tuple[np.ndarray, Any]:
    """Each row's position among the column's distinct values, in their order; blanks get −1."""
    values = column.values
    if isinstance(values, pd.Categorical):
        return values.codes, values.categories
    return pd.factorize(values, sort=True)


def ordered_rows(
    view: View, wanted: str, by: int | None, descending: bool, progress: Progress = no_progress
) -> np.ndarray:
    """The rows that show every word of `wanted` somewhere, sorted by a column with its blanks last."""
    keep = np.ones(len(view), bool)
    searchable = [column for column in view.columns if isinstance(column.values, np.ndarray | pd.Categorical)]
    for word in wanted.casefold().split():
        found = np.zeros(len(view), bool)
        for column in searchable:
            if column.kind == "text" or not word.strip("0123456789.,-:%"):
                found |= _shows(column, word, progress)
        keep &= found
    rows = np.flatnonzero(keep)
    if by is None or by >= len(view.columns):
        return rows
    column = view.columns[by]
    if column not in searchable:
        return rows[np.argsort(column.values.sort_keys()[rows] * (-1 if descending else 1), kind="stable")]
    codes, distinct = _distinct(column)
    ranks = np.arange(len(distinct))
    if column.kind == "text":
        ranks = np.argsort(sorted(ranks, key=lambda at: natural_key(distinct[at])))
    return rows[np.argsort(np.append(-ranks if descending else ranks, len(ranks))[codes[rows]], kind="stable")]


def _shows(column: Column, word: str, progress: Progress) -> np.ndarray:
    codes, distinct = _distinct(column)
    matches = []
    for index, value in enumerate(distinct):
        if index % _AT_ONCE == 0:
            progress(0.0)
        matches.append(word in format_value(value, column.kind, column.places).casefold())
    return np.array([*matches, False])[codes]
