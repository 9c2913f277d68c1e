"""The chosen calendar as the field crew needs it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from wqdesk.analyses.programme.results import Programme
from wqdesk.engine.programme.calendars import Visit, first_of_the_year


class StationVisits(NamedTuple):
    """One station's visits of one kind."""

    station: str
    visit: str
    """full or field; or the analyses that join some of those: added in their usual months, or yearly in the first."""
    months: list[int]
    """1 for January."""
    parameters: list[str]
    round: str
    times: int = 1
    """In each of those months."""


def schedule(found: Programme) -> list[StationVisits]:
    """Every station that is sampled today has a row of full samples, with no months if it gets none."""
    rows, names = [], np.array([one.name for one in found.parameters], object)
    yearly, occasional = found.yearly, found.occasional
    planned = np.where(yearly, first_of_the_year(found.planned), found.planned)
    for at, (code, own_round) in enumerate(zip(found.stations, found.round_of, strict=True)):
        needed = np.where(yearly[at] | occasional[at], Visit.NONE, found.needed[at])
        times = int(found.times_a_month[at])
        for visit in (Visit.FULL, Visit.FIELD):
            months = (np.flatnonzero(found.chosen.calendar[at] == visit) + 1).tolist()
            wanted = names[(needed > Visit.NONE) & (needed <= visit)].tolist()
            if months or (found.needed[at].any() and visit == Visit.FULL):
                rows.append(StationVisits(code, visit.name.lower(), months, wanted, own_round, times))
        added = defaultdict(list)
        for parameter in np.flatnonzero((yearly[at] | occasional[at]) & planned[:, at].any(axis=0)):
            months = (np.flatnonzero(planned[:, at, parameter]) + 1).tolist()
            added["yearly" if yearly[at, parameter] else "added", tuple(months)].append(names[parameter])
        rows += [StationVisits(code, kind, list(when), own, own_round) for (kind, when), own in added.items()]
    return rows


def with_next_visit(
    found: Programme, own: dict[str, tuple[int, ...]], station: int, month: int
) -> dict[str, tuple[int, ...]]:
    """`own`, or else the chosen calendar, with one entry moved on: none, a full sample, field readings, none."""
    calendar = own or dict(zip(found.stations, map(tuple, found.chosen.calendar.tolist()), strict=True))
    cycle: list[int] = [Visit.NONE, Visit.FULL]
    if {Visit.FIELD, Visit.FULL} <= set(found.needed[station]):
        cycle.append(Visit.FIELD)
    visits = list(calendar[found.stations[station]])
    visits[month] = int(cycle[(cycle.index(visits[month]) + 1) % len(cycle)]) if visits[month] in cycle else 0
    return calendar | {found.stations[station]: tuple(visits)}
