"""Trying a calendar on years whose results are known."""

import numpy as np

from wqdesk.engine.filling.record import MONTHS, Record
from wqdesk.engine.programme.calendars import Visit


def thinned(record: Record, measured: np.ndarray, first_row: int) -> Record:
    """The record as it would be had a calendar been followed from `first_row` on, which is a January.

    `measured` is months × stations × parameters, as `measured_by` gives it: one year that repeats, or every year.
    A replay fills this, with a calendar designed from `record.before(first_row)`. Neither holds a skipped value.
    """
    skipped = ~measured[(np.arange(len(record.dates)) - first_row) % len(measured)]
    skipped[:first_row] = False
    return record.hiding(skipped)


def as_followed(calendar: np.ndarray, today: np.ndarray, made: np.ndarray) -> np.ndarray:
    """The calendar on one past year's visits, which `made` marks as stations × 12.

    A station that is not visited monthly may have been visited in other months. Its planned visits then move to the
    nearest that were made, until it keeps the share of today's visits that it pays for.
    """
    followed, usual = calendar.copy(), np.count_nonzero(today, axis=1)
    for station in np.flatnonzero((usual > 0) & (usual < MONTHS)):
        row, own = followed[station], made[station]
        paid_for = np.count_nonzero(row) * min(own.sum(), usual[station]) // usual[station]
        lacking = min(paid_for, own.sum()) - np.count_nonzero(row[own])
        for month in np.argsort(-row * ~own, kind="stable")[: max(lacking, 0)]:
            free = np.flatnonzero(own & (row == Visit.NONE))
            row[free[np.abs(free - month).argmin()]], row[month] = row[month], Visit.NONE
    return followed
