"""New names that may stand for a known station or parameter.

Two names that were measured side by side, with values of their own, are two things, however alike they are.
"""

import re
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from wqdesk.analyses.check import reasons
from wqdesk.analyses.check.new_results import NewResults
from wqdesk.analyses.check.results import Question
from wqdesk.analyses.check.routine import Routine
from wqdesk.analyses.check.spelling import Likeness, likeness
from wqdesk.data.editing import parameter_rename
from wqdesk.data.names import word_key
from wqdesk.data.network import straight_lines
from wqdesk.data.parameters import Parameter
from wqdesk.data.stations import Station
from wqdesk.errors import InputError
from wqdesk.importing.cells.vocabulary import header_hints, plain_words
from wqdesk.language import Reason
from wqdesk.runtime.progress import Progress

Place = tuple[float, float]
"""A latitude and a longitude."""
_MOST_CHOICES = 3
_METRES = {Likeness.STRONG: 15, Likeness.CLOSE: 100, Likeness.WEAK: 400}
"""How near two positions are for each likeness. A hand-held receiver is good to about the first."""
_MONTHLY_DAYS = 20
_COPIED = 0.8
"""The share of equal values at which two names hold copies of one set of results."""
_USUAL_UNLIKENESS = np.log(3)
"""A visit's values are on average within this of its own station's, even with a slip among them."""
_CODE_HEADER = re.compile(r"\b(id|code|codigo|wiski|notation)\b|编码|編碼|代码|代碼|编号|編號")


def metres_between(one: Place, other: Place) -> float:
    return 1000 * float(straight_lines(np.array([one[::-1], other[::-1]]))[0, 1])


def station_questions(
    new: NewResults,
    routine: Routine | None,
    known: Mapping[str, Station],
    places: Mapping[str, Place],
    progress: Progress,
) -> Iterator[Question]:
    """A question for each new station that may be a `known` one. `places` are those that the new files give.

    With no `routine`, a weak likeness is not asked about.
    """
    fresh, codes = new.first_seen(new.station).tolist(), new.whole.stations
    if not fresh:
        return
    held = np.unique(new.station[~new.is_new]).tolist()
    aliases, rows = _aliases(new, held), pd.Series(new.station).groupby(new.station).indices
    # A file for one new station alone says nothing of who is missing.
    is_round = len(held) == 1 or np.isin(new.station[new.is_new], held).any() or len(fresh) > len(held) / 2
    for station in fresh:
        progress(0.0)
        name, own = codes[station], rows[station]
        due = routine.may_be_due(int(new.months[own].min())) if routine and is_round else np.zeros(len(codes), bool)
        found = []
        for other in held:
            about = known.get(codes[other], Station(codes[other]))
            alike, why = _station_likeness(name, places.get(name), about, aliases[station] & aliases[other])
            if not alike or (alike == Likeness.WEAK and not due[other]):
                continue
            # Whether a gauge belongs to a station is asked where its flow is used.
            is_gauge = not new.is_quality[own].any() and new.is_quality[rows[other]].any()
            when = new.times.astype(f"M8[{_same_round(new.times[rows[other]], alike)}]")
            if not is_gauge and not _side_by_side(new, own, rows[other], when, new.parameter):
                found.append((-alike, _unlikeness(new, own, rows[other]), codes[other], why))
        if found:
            found.sort(key=lambda one: one[:2])
            choices = tuple(one[2] for one in found[:_MOST_CHOICES] if one[0] == found[0][0])
            is_likely = -found[0][0] > Likeness.WEAK or found[0][1] < _USUAL_UNLIKENESS
            yield Question("station", name, choices, found[0][3], is_likely)


def _same_round(times: np.ndarray, alike: Likeness) -> str:
    """The unit of time in which two stations count as visited together, given the known one's times."""
    gaps = np.diff(np.unique(times))
    days = np.median(gaps / np.timedelta64(1, "D")) if len(gaps) else np.inf
    if alike == Likeness.WEAK or (alike == Likeness.CLOSE and days >= _MONTHLY_DAYS):
        return "M"
    return "D" if days >= 1 else "h"


def _station_likeness(name: str, place: Place | None, known: Station, shared: set[str]) -> tuple[Likeness, Reason]:
    if shared:
        return Likeness.STRONG, reasons.same_code(known=known.code, code=min(shared))
    spelt = max(likeness(name, known.code), likeness(name, known.name))
    if place and known.has_place:
        metres = metres_between(place, (known.latitude, known.longitude))
        near = next((alike for alike, most in _METRES.items() if metres <= most), Likeness.NONE)
        if near > spelt:
            return near, reasons.same_place(known=known.code, metres=round(metres))
        if spelt < Likeness.STRONG and not near:
            spelt = Likeness.NONE
    return spelt, (reasons.takes_place if spelt == Likeness.WEAK else reasons.spelt_alike)(known=known.code)


def _aliases(new: NewResults, held: list[int]) -> list[set[str]]:
    """By station: what the columns that tell the record's stations apart call it, such as its code."""
    whole = new.whole
    stations, names = whole.samples["station"].cat.codes.to_numpy(), whole.stations
    found: list[set[str]] = [set() for _ in names]
    for header, labels in whole.labels.items():
        if header_hints("station", header) or _CODE_HEADER.search(plain_words(header)):
            pairs = pd.DataFrame({"station": stations, "label": labels}).dropna().drop_duplicates()
            pairs = pairs[[bool(word_key(label)) for label in pairs["label"]]]
            known = pairs[pairs["station"].isin(held)]
            own = known[~known["label"].duplicated(keep=False) & ~known["station"].duplicated(keep=False)]
            if len(own) > len(known) / 2:
                for station, label in pd.concat([own, pairs[~pairs["station"].isin(held)]]).itertuples(index=False):
                    found[station].add(label)
    # One file may give the code where another gives the name. Bare numbers are too often something else.
    return [own | ({name} if not name.isdigit() else set()) for name, own in zip(names, found, strict=True)]


def _side_by_side(new: NewResults, own: np.ndarray, others: np.ndarray, *keys: np.ndarray) -> bool:
    """Whether two sets of results meet under these keys, and are not copies of each other there."""
    values = new.whole.results["value"].to_numpy()
    first, second = (
        pd.Series(values[rows]).groupby([key[rows] for key in keys]).first().fillna(-np.inf) for rows in (own, others)
    )
    first, second = first.align(second, join="inner")
    return bool(len(first)) and bool((first == second).mean() < _COPIED)


def _unlikeness(new: NewResults, own: np.ndarray, others: np.ndarray) -> float:
    """How far two stations' usual values differ: the mean size of the logarithms of their ratios."""
    values = new.whole.results["value"].to_numpy()
    first, second = (pd.Series(values[rows]).groupby(new.parameter[rows]).median() for rows in (own, others))
    ratios = (first / second).loc[lambda ratio: (ratio > 0) & (ratio < np.inf)]
    return float(np.abs(np.log(ratios)).mean()) if len(ratios) else np.inf


def parameter_questions(new: NewResults) -> Iterator[Question]:
    """A question for each new parameter that could be merged into a known one that it is like."""
    for parameter, alike in likely_parameters(new):
        if choices := [one for one in alike if can_merge(new, parameter, one)]:
            describe = reasons.same_substance if parameter.resembles(choices[0]) else reasons.spelt_alike
            titles = tuple(one.title for one in choices[:_MOST_CHOICES])
            yield Question("parameter", parameter.title, titles, describe(known=titles[0]))


def likely_parameters(new: NewResults) -> Iterator[tuple[Parameter, list[Parameter]]]:
    """Each new parameter, with the known ones that it is like and that no visit measured beside it."""
    parameters, held = new.whole.parameters, np.unique(new.parameter[~new.is_new]).tolist()
    for at in new.first_seen(new.parameter).tolist():
        own, days = np.flatnonzero(new.parameter == at), new.times.astype("M8[D]")
        yield (
            parameters[at],
            [
                parameters[other]
                for other in held
                if _is_like(parameters[at], parameters[other])
                and not _side_by_side(new, own, np.flatnonzero(new.parameter == other), days, new.station)
            ],
        )


def _is_like(one: Parameter, other: Parameter) -> bool:
    if word_key(one.base) == word_key(other.base):
        return len({word_key(one.fraction), word_key(other.fraction)} - {""}) < 2
    if one.resembles(other):
        return True
    # Nitrate and nitrite are a letter apart.
    are_two = one.identity.is_exact and other.identity.is_exact
    return not are_two and likeness(one.base, other.base) >= Likeness.CLOSE


def can_merge(new: NewResults, parameter: Parameter, known: Parameter) -> bool:
    if parameter.same_name(known):  # namesakes are apart only where their values show them to differ
        return False
    try:
        parameter_rename(new.whole, parameter, known.title, known.base, "")
    except InputError:
        return False
    return True
