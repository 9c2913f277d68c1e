"""An adopted programme's months: each visit audits the estimate made without it, and then improves the next."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wqdesk.data.censoring import Bounds
from wqdesk.data.dataset import ImportedFile
from wqdesk.data.panel import Panel
from wqdesk.data.plausibility import implausible
from wqdesk.data.project_data import ProjectData
from wqdesk.engine.programme.calendars import Visit, measured_by
from wqdesk.engine.programme.constants import CONSTANTS
from wqdesk.engine.programme.design import extra_visit_gains
from wqdesk.engine.programme.expected_error import error_model
from wqdesk.engine.programme.fill import Estimates, Filled, fill
from wqdesk.engine.programme.record import MONTHS, Record, Status
from wqdesk.features.estimate import FEATURE, reasons
from wqdesk.features.estimate.alignment import Alignment
from wqdesk.features.estimate.inputs import input_to_check
from wqdesk.features.estimate.issued import Issuer, input_digests
from wqdesk.features.estimate.period_warnings import RECENT_CHECKS, Warnings, are_repeated
from wqdesk.features.estimate.results import EstimatedSeries, Estimation
from wqdesk.features.estimate.samples import PlanSamples, check_texts
from wqdesk.features.estimate.wanted import in_dates, in_scope, nothing_to_estimate, rows_of_files
from wqdesk.language import tr
from wqdesk.models.programme_record import VERSION, record_of
from wqdesk.project.adoption import FILL, Adoption, Calendar
from wqdesk.runtime.progress import Progress, part_of

_MOST_REFILLED = 4000
"""Visits × series."""
_MONTHS_CHARTED_BEFORE = 24


def follow_programme(
    data: ProjectData, adoption: Adoption, alignment: Alignment, new_files: tuple[ImportedFile, ...], progress: Progress
) -> tuple[Estimation, Adoption]:
    recipe = adoption.recipe
    assert recipe.calendar
    panel = _by_every_month(alignment.panel, recipe.calendar)
    wanted = _wanted_rows(data, adoption, alignment, panel, new_files)
    nothing_new = tr("There is no month of samples since the programme was adopted. Add the new data first.")
    if not wanted.any():
        raise nothing_to_estimate(data, nothing_new)

    wrong = _implausible_cells(panel, recipe.last_step)
    filled = fill(record_of(panel.hiding(wrong)), part_of(progress, 0, 3))
    estimates = _with_blind_audits(filled, part_of(progress, 1, 3))
    months = _Months(data, adoption, alignment, panel, wanted, wrong)
    series, unmodelled = [], []
    for index, adopted in enumerate(recipe.series):
        progress((2 + index / len(recipe.series)) / 3)
        station, parameter = panel.stations[adopted.series[0]], panel.parameters[adopted.series[1]]
        if not in_scope(data, station, parameter):
            continue
        if filled.statuses[adopted.series] == Status.ESTIMATED:
            series.append(months.estimate(index, estimates))
        else:
            unmodelled.append([parameter.name, station])
    notes = [reasons.not_modelled(inputs=unmodelled)] if unmodelled else []
    if not series:
        raise nothing_to_estimate(data, str(notes[0]) if notes else nothing_new)

    cells = np.argwhere(wrong & wanted[:, None, None]).tolist()
    gains = _visit_gains(filled, recipe.calendar, int(panel.steps[wanted][-1]) + 1)
    estimation = Estimation(
        panel.period,
        tuple(series),
        tuple(months.samples.breaches(panel.steps[wanted], {})),
        tuple(input_to_check(panel, row, (station, parameter)) for row, station, parameter in cells),
        (*adoption.notes, *notes),
        {panel.stations[station]: gain for station, gain in gains.items()},
    )
    return estimation, replace(adoption, issued=months.issuer.record())


def _by_every_month(panel: Panel, calendar: Calendar) -> Panel:
    """With a row for a month in which nobody went out, and none for a gauge's readings after the last visit."""
    sampled = ~np.isnan(panel.values[:, calendar.needed > Visit.NONE]).all(axis=1)
    if sampled.any():
        panel = panel.rows(slice(np.flatnonzero(sampled)[-1] + 1))
    record = record_of(panel)
    steps = np.arange(panel.steps[0], panel.steps[-1] + 1)
    bounds = Bounds(record.low, record.high)
    return replace(panel, values=record.values, bounds=bounds, non_detects=record.non_detects, steps=steps)


def _wanted_rows(
    data: ProjectData, adoption: Adoption, alignment: Alignment, panel: Panel, new_files: tuple[ImportedFile, ...]
) -> np.ndarray:
    """With new files: their months, and the months without a visit that led up to them."""
    assert adoption.recipe.calendar
    wanted = panel.steps > adoption.recipe.last_step
    if new_files:
        named = np.isin(panel.steps, alignment.panel.steps[rows_of_files(data, alignment, new_files)])
        empty = np.isnan(panel.values[:, adoption.recipe.calendar.needed > Visit.NONE]).all(axis=1)
        wanted = named | (wanted & empty & ~np.isin(panel.steps, adoption.issued["step"]))
    return wanted & in_dates(data.scope, panel.steps, panel.period)


def _implausible_cells(panel: Panel, last_step: int) -> np.ndarray:
    """Among the results since adoption, by each series' range before it. They would spoil every later estimate."""
    new, wrong = panel.steps > last_step, np.zeros(panel.values.shape, bool)
    history = np.ma.masked_invalid(panel.values[~new])
    if not len(history):
        return wrong
    known = history.count(axis=0) >= CONSTANTS.least_measurements
    lowest, highest = history.min(axis=0).filled(np.nan), history.max(axis=0).filled(np.nan)
    measured = np.where(panel.bounds.exact & known, panel.values, np.nan)[new]
    for at, parameter in enumerate(panel.parameters):
        wrong[new, :, at] = implausible(measured[:, :, at], lowest[:, at], highest[:, at], parameter)
    return wrong


def _with_blind_audits(filled: Filled, progress: Progress) -> Estimates:
    """The fill's estimate of a visit leaves its values out, but its model has learned a little from them.

    For the latest month's visits the model is learned again without each, unless the network is too large for that.
    """
    record: Record = filled.record
    visited = np.flatnonzero(filled.measured[-1].any(axis=1))
    if len(visited) * (filled.statuses == Status.ESTIMATED).sum() > _MOST_REFILLED:
        return filled.estimates
    estimates = Estimates(*(part.copy() for part in filled.estimates))
    for index, station in enumerate(visited):
        hidden = np.zeros(record.values.shape, bool)
        hidden[-1, station] = True
        blind = fill(record.hiding(hidden), part_of(progress, index, len(visited))).estimates
        measured = filled.measured[-1, station]
        for whole, own in zip(estimates, blind, strict=True):
            whole[-1, station, measured] = own[-1, station, measured]
    return estimates


def _visit_gains(filled: Filled, calendar: Calendar, step: int) -> dict[int, float]:
    model, month = error_model(filled, calendar.needed), step % MONTHS
    error = model.overall(calendar.visits)
    if not error:
        return {}
    gains = extra_visit_gains(model, calendar.visits)[:, month] / error
    skipped = (calendar.visits[:, month] < Visit.FULL) & calendar.needed.any(axis=1)
    return {int(station): float(gains[station]) for station in np.flatnonzero(skipped)}


class _Months:
    """Issues one series' estimates after another."""

    def __init__(
        self,
        data: ProjectData,
        adoption: Adoption,
        alignment: Alignment,
        panel: Panel,
        wanted: np.ndarray,
        wrong: np.ndarray,
    ) -> None:
        recipe = adoption.recipe
        assert recipe.calendar
        # Every visit since adoption counts toward a review, not only those of the months asked for.
        self._rows = wanted | (panel.steps > recipe.last_step)
        self._adoption, self._panel = adoption, panel.rows(self._rows)
        before = panel.rows(slice(max(wanted.argmax() - _MONTHS_CHARTED_BEFORE, 0), wanted.argmax()))
        self._earlier = np.where(before.bounds.exact, before.values, np.nan)
        self._wanted, self._wrong = wanted[self._rows], wrong[self._rows]
        self._planned = measured_by(recipe.calendar.visits, recipe.calendar.needed)[self._panel.months]
        self._digests = input_digests(self._panel)
        self.samples = PlanSamples(recipe, alignment)
        self.issuer = Issuer(adoption.issued, self._panel.steps, data.fingerprint(FEATURE.depends_on))

    def estimate(self, index: int, estimates: Estimates) -> EstimatedSeries:
        recipe, panel, rows = self._adoption.recipe, self._panel, self._wanted
        series = recipe.series[index].series
        own, parameter, limit = (slice(None), *series), panel.parameters[series[1]], self.samples.limit(series)
        proved, after = panel.bounds.at(own), panel.steps > recipe.last_step
        sampled, steps = ~np.isnan(proved.low), panel.steps[rows]
        found = [part[own][self._rows] for part in (estimates.value, estimates.lower, estimates.upper)]
        given = self.issuer.give(index, found, self._digests_of(index), VERSION, rows)

        audited = after & sampled & ~self._wrong[own]
        lower, upper = (given.in_every_period[end].to_numpy() for end in ("lower", "upper"))
        outside = audited & (proved.side(lower, upper) != 0)
        review = None
        # Of many series, some would otherwise be named by chance.
        if are_repeated(outside[audited], 0.05 / len(recipe.series)):
            recent = outside[audited][-RECENT_CHECKS:]
            review = reasons.drifting(missed=recent.sum(), checks=len(recent))

        warnings, checks = Warnings(steps), self.samples.of(series, steps)
        if limit:
            warnings.about_checks(checks, limit, parameter.unit)
            unsampled = given.wanted[["predicted", "lower", "upper"]].mask(pd.Series(sampled[rows]), axis=0)
            warnings.about_limit(unsampled, limit, parameter.unit)
        names = [[parameter.name, panel.stations[series[0]]]]
        warnings.add(self._wrong[own][rows], reasons.left_out_implausible(inputs=names))
        warnings.add(outside[rows], reasons.OUTSIDE_INTERVAL)
        warnings.add((after & self._planned[own] & ~sampled)[rows], reasons.NOT_AS_PLANNED)
        warnings.add(~after[rows], reasons.IN_TRAINING)
        warnings.about_revisions(given.wanted, given.earlier, parameter.unit)
        return EstimatedSeries(
            panel.stations[series[0]],
            parameter,
            FILL,
            limit,
            steps,
            *given.estimates,
            warnings.by_period(),
            np.where(proved.exact, panel.values[own], np.nan)[rows],
            check_texts(checks, steps),
            review,
            self._earlier[own],
        )

    def _digests_of(self, index: int) -> np.ndarray:
        """A result that comes late audits the estimate that was issued while it was awaited."""
        issued, steps = self._adoption.issued, self._panel.steps
        issued, digests = issued[issued["series"] == index], self._digests.copy()
        last_inputs = dict(zip(issued["step"].tolist(), issued["inputs"].tolist(), strict=True))
        for row in np.flatnonzero(~np.isnan(self._panel.values[:, *self._adoption.recipe.series[index].series])):
            digests[row] = last_inputs.get(int(steps[row]), digests[row])
        return digests
