"""Results that a monthly check suspected, by a closer test than the record's own rules."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

import pandas as pd

from wqdesk.data.dataset import ImportedFile
from wqdesk.language import fixed_reason, tr_noop

QUERIED = fixed_reason("suspect.queried", tr_noop("the monthly check found it far from the value expected"))


def _with_first_ids(files: Sequence[ImportedFile]) -> Iterator[tuple[ImportedFile, int]]:
    """Results are numbered through the files in order."""
    return zip(files, accumulate((len(file.measurements.results) for file in files), initial=0), strict=False)


def with_queries(files: Sequence[ImportedFile], ids: Collection[int]) -> tuple[ImportedFile, ...]:
    """The files, each noting its own of these results."""
    found = []
    for file, first in _with_first_ids(files):
        own = {key - first for key in ids if 0 <= key - first < len(file.measurements.results)}
        found.append(replace(file, queried=tuple(sorted({*file.queried, *own}))) if own else file)
    return tuple(found)


def with_queried(reasons: pd.Series, files: Sequence[ImportedFile], ids: pd.Index, decided: pd.Index) -> pd.Series:
    """The suspects' reasons, with the queried results among `ids` that no edit has `decided`."""
    queried = pd.Index([first + at for file, first in _with_first_ids(files) for at in file.queried], dtype="int64")
    if queried.empty:
        return reasons
    more = queried[queried.isin(ids)].difference(decided).difference(reasons.index)
    return pd.concat([reasons, pd.Series([QUERIED] * len(more), more, object)]).sort_index()
