"""Grading samples by a standard's rule."""

from dataclasses import replace

import numpy as np

from wqdesk.data import matching
from wqdesk.data.matching import Match, match_items, to_item_unit
from wqdesk.data.named_suspects import Suspect, suspects_in
from wqdesk.data.parameters import Parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.data.setup import Setup
from wqdesk.data.standards import REPORTED_APART, RPI_BANDS, RPI_POINTS, Item, Standard, built_in_standard
from wqdesk.data.units import significant
from wqdesk.data.visits import Visits
from wqdesk.errors import InputError
from wqdesk.features.grade import ccme
from wqdesk.features.grade.results import NOT_MEASURED, UNCLEAR, GradeSettings, Grading
from wqdesk.language import listed, tr
from wqdesk.runtime.progress import Progress, no_progress

_CLASS_I_SATURATION = 90.0


def settings_of(setup: Setup, parameters: tuple[Parameter, ...]) -> GradeSettings:
    standard = setup.own_standard() if setup.standard else built_in_standard("gb3838")
    matches, answers = setup.corrections(standard, parameters)
    return GradeSettings(standard, setup.target, matches, near_matches=answers)


def grade(data: ProjectData, settings: GradeSettings, progress: Progress = no_progress) -> Grading:
    visits, standard, target = data.visits, settings.standard, settings.item_target
    matches = match_items(standard, visits.parameters, settings.matches, settings.near_matches)
    if not any(match.parameter for match in matches):
        raise InputError(_nothing_matches(standard, matches))
    is_rpi = standard.key == "rpi"
    classes = np.full((len(visits.samples), len(matches)), NOT_MEASURED, np.int8)
    excursions = np.zeros(classes.shape)
    for index, match in enumerate(matches):
        for parameter in match.used:
            found, excursion = _judge_item(visits, parameter, match.item, target, rounded=is_rpi)
            worse = _severity(found) > _severity(classes[:, index])
            classes[worse, index], excursions[worse, index] = found[worse], excursion[worse]
        if standard.key in REPORTED_APART and match.item.name == "Dissolved oxygen":
            classes[_saturated(visits) & (classes[:, index] == 1), index] = 0

    apart = tuple(
        index for index, item in enumerate(standard.items) if item.name in REPORTED_APART.get(standard.key, ())
    )
    grades, points = np.delete(classes, apart, axis=1).max(axis=1).clip(NOT_MEASURED), np.full(len(classes), np.nan)
    if is_rpi:
        complete = (classes >= 0).all(axis=1)
        points[complete] = RPI_POINTS[classes[complete]].mean(axis=1)
        grades = np.where(complete, np.searchsorted(list(RPI_BANDS.values()), points), NOT_MEASURED).astype(np.int8)
    doubted = np.column_stack([_doubted(visits, *one, target) for one in zip(matches, classes.T, strict=True)])
    doubted[:, apart] = False
    grades[doubted.any(axis=1) & (grades <= settings.target_index)] = NOT_MEASURED
    first, last = settings.years or (0, 9999)
    chosen = visits.samples[visits.samples["time"].dt.year.between(first, last)]
    indices = tuple(
        ccme.station_index(station, classes[rows.index], excursions[rows.index], target)
        for station, rows in chosen.groupby("station", observed=True)
    )
    grading = Grading(settings, matches, visits.samples, classes, grades, points, indices, apart, doubted=doubted)
    return replace(grading, suspects=_deciding_suspects(data, grading))


def _nothing_matches(standard: Standard, matches: tuple[Match, ...]) -> str:
    why = [str(match.note) for match in matches if match.note != matching.NOT_MEASURED]
    return tr(
        "None of the parameters matches an item of {standard}: {details}. Match them yourself (--match "
        "ITEM=PARAMETER).",
        standard=standard.shown_title,
        details=listed(why, 3) if why else listed([item.name for item in standard.items]),
    )


def _severity(classes: np.ndarray) -> np.ndarray:
    """Any class comes before an unclear result, and that before none."""
    return np.where(classes == NOT_MEASURED, UNCLEAR - 1, classes)


def _doubted(visits: Visits, match: Match, classes: np.ndarray, target: int) -> np.ndarray:
    """The visits where an unanswered near match would fail the item, or where a likely one is all that they have."""
    doubted = np.zeros(len(classes), bool)
    for offer in match.near:
        found, _ = _judge_item(visits, offer.parameter, match.item, target, rounded=False)
        doubted |= found > target
        if offer.likely:
            doubted |= (found != NOT_MEASURED) & (classes < 0)
    return doubted


def _saturated(visits: Visits) -> np.ndarray:
    """GB 3838 lets 90% saturation stand for class I's oxygen, since warm water cannot hold 7.5 mg/L."""
    columns = [index for index, parameter in enumerate(visits.parameters) if parameter.kind == "oxygen-saturation"]
    return np.any(visits.bounds.low[:, columns] >= _CLASS_I_SATURATION, axis=1)


def _judge_item(
    visits: Visits, parameter: Parameter, item: Item, target: int, rounded: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Each visit's class, and its CCME excursion."""
    to_unit = to_item_unit(parameter, item)
    assert to_unit is not None

    def as_compared(values: np.ndarray) -> np.ndarray:
        values = significant(to_unit(values), 12)
        if rounded:  # half up, as a person would
            return np.floor(significant(values * 10**item.decimals, 12) + 0.5) / 10**item.decimals
        return values

    bounds = visits.bounds.at((slice(None), visits.parameters.index(parameter))).converted(as_compared)
    minimum, maximum = item.minima[target], item.maxima[target]
    side, ends = bounds.side(minimum, maximum), np.array([item.class_of(end) for end in bounds])
    # A censored result is no better than it is proved to be, and fails by no more than it is proved to.
    classes = np.where(side != 0, ends.min(axis=0), ends.max(axis=0))
    unclear = bounds.undecided(minimum, maximum)
    if rounded:  # an index needs the very band
        unclear = bounds.censored & (ends[0] != ends[1])
    classes = np.where(np.isnan(bounds.low), NOT_MEASURED, np.where(unclear, UNCLEAR, classes))
    nearest_end = np.where(side > 0, bounds.low, np.where(side < 0, bounds.high, 0.0))
    return classes, np.where(classes > target, ccme.excursions(nearest_end, item, target), 0.0)


def _deciding_suspects(data: ProjectData, grading: Grading) -> tuple[Suspect, ...]:
    measurements, decides = data.measurements, grading.deciding & grading.polluted[:, None]
    stations, days = grading.samples["station"].to_numpy(), grading.samples["time"].dt.date.to_numpy()
    series, deciding = set(), set()
    for index, match in enumerate(grading.matches):
        for used in match.used:
            rows, parameter = decides[:, index], measurements.parameters.index(used)
            series |= {(measurements.stations.index(station), parameter) for station in set(stations[rows])}
            deciding |= {(station, day, used.name) for station, day in zip(stations[rows], days[rows], strict=True)}
    return tuple(one for one in suspects_in(data, series) if (one.station, one.day, one.parameter) in deciding)
