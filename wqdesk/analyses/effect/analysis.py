"""The change in one series after a date: what was measured, against what its controls say it would have read."""

from datetime import date

import numpy as np
import pandas as pd
from scipy.special import ndtri

from wqdesk.analyses.effect import reasons
from wqdesk.analyses.effect.controls import FEW_CONTROLS, FEWEST_MEASURED, as_control, barred_stations
from wqdesk.analyses.effect.monthly import Monthly, monthly_means
from wqdesk.analyses.effect.results import Change, Control, Effect, EffectSettings
from wqdesk.analyses.effect.unit_steps import as_written, on_one_scale, stepped_with
from wqdesk.data.coverage import coverage_of
from wqdesk.data.named_suspects import suspects_in
from wqdesk.data.names import find_name, listed_stations
from wqdesk.data.panel import Series, period_dates
from wqdesk.data.parameters import find_parameter
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.effect.anomalies import Anomalies, anomalies
from wqdesk.engine.effect.comparison import Comparison, compare
from wqdesk.engine.regression.censored import Censored
from wqdesk.engine.statistics import COVERAGE
from wqdesk.errors import InputError, NeedsAnswer
from wqdesk.language import Reason, day_text, listed, tr
from wqdesk.presentation.series_names import series_name
from wqdesk.runtime.progress import Progress, no_progress

YEARS_BEFORE = 8
_FEWEST_BEFORE, _SPAN_BEFORE = 12, 21
"""Sampled months, and the months from the first to the last: two years, less a quarter."""
_FEWEST_AFTER = 4
_LEAST_MEASURED_SHARE = 0.2
"""Of the months after the date. With fewer, the size of the change would rest on the shape of a tail."""
_MOSTLY_HIDDEN = 0.7
_MOVED_HOURS = 3


def measure_effect(data: ProjectData, settings: EffectSettings, progress: Progress = no_progress) -> Effect:
    (station, parameter), at = _asked(data, settings)
    codes, about = data.measurements.stations, data.measurements.parameters[parameter]
    name = series_name(about.name, codes[station])
    month = int(np.datetime64(at, "M").astype(np.int64))
    first_after = month + (at.day > 1)  # a month that the date cuts is on neither side
    span = np.concatenate([month - np.arange(12 * YEARS_BEFORE, 0, -1), first_after + np.arange(12 * settings.years)])
    step = next((one for one in data.unit_steps if (one.station, one.parameter) == (codes[station], about.name)), None)
    samples = (as_written(data, step, first_after) if step else data).series_samples
    record = monthly_means(samples, parameter, station, span, first_after)
    record = on_one_scale(record, station, step, first_after) if step else record
    rows = _usable_months(record, station, first_after, name, at)
    months, values = span[rows], record.values.at(rows)
    before = months < first_after

    def series(index: int) -> Censored:
        return Censored(values.value[:, index], values.side[:, index])

    others = [
        index for index in np.flatnonzero(~np.isnan(record.values.value).all(axis=0)).tolist() if index != station
    ]
    candidates = {codes[index]: as_control(series(index), months, before) for index in others}
    why_not = {code: reasons.TOO_FEW for code, found in candidates.items() if found is None}
    barred, cautions = barred_stations(
        data, settings, codes[station], [code for code in candidates if code not in why_not]
    )
    offered: dict[str, Anomalies] = {code: one for code, one in candidates.items() if one and code not in barred}
    found = compare(anomalies(series(station), months, before), list(offered.values()), months, before, progress)

    controls = _controls(found, list(offered), barred | why_not)
    used = [codes.index(one.station) for one in controls if one.why_not is None]
    alike = [one.station for one in stepped_with(data, step, first_after) if one.station not in barred] if step else []
    change = _change(found, ~before, months)
    # The controls cancel only part of a step that they share, so what is left of it is no finding.
    if len(alike) > 1 and (change.lower > 0 or change.upper < 0):
        raise InputError(
            tr(
                "{series} steps by a unit's factor at that date, and so does that parameter at {stations}. The "
                "laboratory may have changed its unit or method. Keep or convert those suspect values first.",
                series=name,
                stations=listed_stations(alike, FEW_CONTROLS),
            )
        )
    cautions = [*record.cautions, *_cautions(found, controls, months, before), *(cautions if used else [])]
    cautions += _moved_hour(record.hours[rows], before, station, used)
    back = np.exp if record.in_logarithms else np.asarray
    return Effect(
        settings,
        codes[station],
        about,
        at,
        record.in_logarithms,
        change,
        float(back(found.expected.mean[~before].mean())),
        _plain_change(series(station), months, before),
        _yearly_changes(found, months, first_after),
        _month_table(found, series(station), months, before, record.in_logarithms),
        controls,
        data.limits.of(codes[station], about),
        tuple(cautions),
        suspects_in(data, [(station, parameter)]),
    )


def _asked(data: ProjectData, settings: EffectSettings) -> tuple[Series, date]:
    stations, parameters = data.measurements.stations, data.measurements.parameters
    names = [one.name for one in parameters]
    if not settings.station and len(stations) > 1:
        message = tr("Choose the station where the change was made (--station): {names}.", names=listed(stations, 30))
        raise NeedsAnswer(message, "station", stations)
    if not settings.parameter and len(names) > 1:
        message = tr("Choose the parameter that should have changed (--parameter): {names}.", names=listed(names, 30))
        raise NeedsAnswer(message, "parameter", names)
    if settings.at is None:
        raise NeedsAnswer(tr("Give the date of the change, such as 2015-01-31 (--at)."), "at")
    station = find_name(settings.station or stations[0], stations, "station")
    return (station, find_parameter(settings.parameter or names[0], parameters)), settings.at


def _usable_months(record: Monthly, station: int, first_after: int, name: str, at: date) -> np.ndarray:
    """Mark the station's sampled months, less those after the date in a season that was not seen before it."""
    sampled, before = ~np.isnan(record.values.value[:, station]), record.months < first_after
    earlier, names = record.months[sampled & before], {"series": name, "date": day_text(at)}
    if _too_few(earlier):
        raise InputError(
            tr(
                "{series} was sampled in {count} of the {total} months before {date}. Learning what it would have "
                "read takes {least}, over two years or more.",
                total=12 * YEARS_BEFORE,
                count=len(earlier),
                least=_FEWEST_BEFORE,
                **names,
            )
        )
    sampled &= record.months > _end_of_high_limit(record, station, sampled & before)
    if _too_few(earlier := record.months[sampled & before]):
        raise InputError(
            tr(
                "A detection limit hid most results of {series} before {date}. Learning what it would have read takes "
                "{least} months with mostly measured values, over two years or more.",
                least=_FEWEST_BEFORE,
                **names,
            )
        )
    if (measured := int((sampled & before & (record.values.side[:, station] == 0)).sum())) < FEWEST_MEASURED:
        raise InputError(
            tr(
                "{series} has a measured value in only {count} of the months before {date}; the rest are non-detects "
                "or over a limit. Learning what it would have read takes {least}.",
                count=measured,
                least=FEWEST_MEASURED,
                **names,
            )
        )
    seen = _seen_months(earlier)[record.months % 12]
    if (count := int((sampled & ~before & seen).sum())) < _FEWEST_AFTER:
        raise InputError(
            tr(
                "{series} was sampled in {count} of the months after {date}, counting the seasons that were sampled "
                "before it. Measuring a change takes {least}.",
                count=count,
                least=_FEWEST_AFTER,
                **names,
            )
        )
    hidden = record.values.side[:, station] < 0
    if all(hidden[sampled & side].mean() > _MOSTLY_HIDDEN for side in (before, ~before & seen)):
        raise InputError(
            tr(
                "Most results of {series} are non-detects, both before and after {date}. A change would rest on a few "
                "peaks, so none is measured.",
                **names,
            )
        )
    return sampled & (before | seen)


def _too_few(months: np.ndarray) -> bool:
    return len(months) < _FEWEST_BEFORE or bool(np.ptp(months) < _SPAN_BEFORE)


def _end_of_high_limit(record: Monthly, station: int, rows: np.ndarray) -> float:
    """The last month of an opening stretch whose detection limit hid nearly all that later months measured."""
    value, side, months = record.values.value[rows, station], record.values.side[rows, station], record.months[rows]
    if not (side == 0).any():
        return -np.inf
    hidden = (side < 0) & (value > np.median(value[side == 0]))
    ends = hidden & (np.cumsum(hidden) > _MOSTLY_HIDDEN * np.arange(1, len(hidden) + 1))
    return float(months[ends][-1]) if ends.any() else -np.inf


def _seen_months(months: np.ndarray) -> np.ndarray:
    return coverage_of(np.ones((len(months), 1), bool), period_dates(months, "month")).seen_months[0]


def _change(found: Comparison, rows: np.ndarray, months: np.ndarray) -> Change:
    """The change in these months. With too few measured, it is a bound that takes each limit as a value."""
    side = found.differences.side[rows]
    if (side == 0).mean() >= _LEAST_MEASURED_SHARE:
        difference = found.over(rows, months)
        return Change(difference.value, *difference.interval)
    at_limits = found._replace(differences=found.differences._replace(side=np.zeros(len(months), int)))
    lower, upper = at_limits.over(rows, months).interval
    return Change(np.nan, np.nan if (side < 0).any() else lower, np.nan if (side > 0).any() else upper)


def _yearly_changes(found: Comparison, months: np.ndarray, first_after: int) -> tuple[tuple[date, int, Change], ...]:
    year, changes = (months - first_after) // 12, []
    for one in np.unique(year[year >= 0]).tolist():
        if (count := int((year == one).sum())) > 1:
            first = np.datetime64(first_after + 12 * one, "M").item()
            changes.append((first, count, _change(found, year == one, months)))
    return tuple(changes)


def _plain_change(values: Censored, months: np.ndarray, before: np.ndarray) -> float:
    """The mean over the year's quarters of after less before. NaN if any value is censored."""
    means = pd.Series(values.value).groupby([before, months % 12 // 3]).mean()
    return np.nan if values.side.any() else float((means[False] - means[True]).mean())


def _controls(found: Comparison, offered: list[str], why_not: dict[str, Reason]) -> tuple[Control, ...]:
    checks = {offered[index]: Change(one.value, *one.interval) for index, one in found.checks.items()}
    correlations = zip(found.expected.controls.tolist(), found.expected.correlations.tolist(), strict=True)
    used = {offered[index]: r for index, r in correlations}
    why_not = {offered[index]: reasons.CHANGED for index in found.changed} | why_not
    why_not |= {code: reasons.LESS_ALIKE for code in offered if code not in used and code not in why_not}
    return tuple(
        Control(code, used.get(code, np.nan), checks.get(code), why_not.get(code)) for code in [*used, *why_not]
    )


def _cautions(found: Comparison, controls: tuple[Control, ...], months: np.ndarray, before: np.ndarray) -> list[Reason]:
    cautions = []
    if len(found.expected.controls) < FEW_CONTROLS:
        cautions.append(reasons.FEW_CONTROLS if len(found.expected.controls) else reasons.NO_CONTROLS)
    if not _seen_months(months[~before]).all():
        cautions.append(reasons.some_months(months=np.unique(months[~before] % 12)))
    if found.expected.trend_chance > 0.5:
        cautions.append(reasons.OWN_TREND)
    if changed := [one.station for one in controls if one.why_not == reasons.CHANGED]:
        cautions.append(reasons.changed_controls(stations=changed))
    return cautions


def _moved_hour(hours: np.ndarray, before: np.ndarray, station: int, controls: list[int]) -> list[Reason]:
    usual = pd.DataFrame(hours).groupby(before).median()
    moves = usual.loc[False] - usual.loc[True]
    if not abs(moves[station]) >= _MOVED_HOURS or abs(moves[station] - moves[controls].median()) < _MOVED_HOURS:
        return []
    return [reasons.moved_hour(before=float(usual[station][True]), after=float(usual[station][False]))]


def _month_table(
    found: Comparison, values: Censored, months: np.ndarray, before: np.ndarray, in_logarithms: bool
) -> pd.DataFrame:
    mean, margin = found.expected.mean, ndtri((1 + COVERAGE) / 2) * np.sqrt(found.expected.covariance.diagonal())
    amounts = {"value": values.value, "expected": mean, "lower": mean - margin, "upper": mean + margin}
    if in_logarithms:
        amounts = {key: np.exp(logs) for key, logs in amounts.items()}
    return pd.DataFrame({"date": period_dates(months, "month"), "after": ~before, "censor": values.side, **amounts})
